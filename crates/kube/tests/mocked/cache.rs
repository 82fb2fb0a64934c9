use std::sync::Arc;

use futures::StreamExt;
use k8s_types::api::core::v1::{Namespace, Pod, Secret};
use k8s_types::prost::Message;
use k8s_types::{Packed, WatchEvent, json};
use k8s_types_kube::{CacheWriter, Cached, Kube, KubePacked, packed_watcher};
use kube::runtime::controller::Action;
use kube::runtime::watcher::Event;
use kube::runtime::{Controller, WatchStreamExt, reflector};

use crate::custom::{Queue, queue};
use crate::objects::{list, pod, watch};
use crate::server::Server;

fn placed(namespace: &str, name: &str, labels: &str, node: &str) -> Kube<Pod> {
    let mut pod = pod(name, "1");
    (pod.metadata.namespace, pod.spec.node_name) = (namespace.into(), node.into());
    labels
        .split(',')
        .filter_map(|pair| pair.split_once('='))
        .for_each(|(key, value)| _ = pod.metadata.labels.set(key, value));
    pod.into()
}

fn names<T>(objects: Vec<Cached<T>>) -> String {
    objects.iter().map(Cached::name).collect::<Vec<_>>().join(" ")
}

fn filled() -> CacheWriter<Pod> {
    let mut writer = CacheWriter::new();
    for (namespace, name, labels, node) in [
        ("shop", "c", "app=db,size=3", "n2"),
        ("shop", "a", "app=web,tier=front", "n1"),
        ("shop-2", "d", "app=web", "n1"),
        ("shop", "b", "", "n1"),
    ] {
        writer.apply(&Event::Apply(placed(namespace, name, labels, node))).unwrap();
    }
    writer
}

#[test]
fn objects_are_found_by_name_namespace_and_selector() {
    let cache = filled().cache();
    assert_eq!(cache.get(Some("shop"), "c").unwrap().decode().unwrap(), *placed("shop", "c", "app=db,size=3", "n2"));
    assert!(cache.get(Some("shop"), "d").is_none() && cache.get(None, "a").is_none());
    assert_eq!((names(cache.list(Some("shop"))), cache.list(None).len(), cache.len()), ("a b c".into(), 4, 4));
    for (selector, found) in [
        ("", "a b c"),
        ("app=web", "a"),
        ("app in (web,db,db)", "a c"),
        ("app!=web", "b c"),
        ("app,tier notin (front)", "c"),
        ("!app", "b"),
        ("size>2", "c"),
        ("app=web,tier=back", ""),
    ] {
        assert_eq!(names(cache.select(Some("shop"), &selector.parse().unwrap())), found, "{selector}");
    }
    assert_eq!(cache.select(None, &"app=web".parse().unwrap()).len(), 2);
}

#[test]
fn indexes_and_labels_follow_every_change() {
    let mut writer = filled();
    let (by_node, cache) = (writer.add_index(|pod| [pod.spec.node_name.clone()]), writer.cache());
    assert_eq!((by_node.get("n1").len(), names(by_node.get("n2"))), (3, "c".into()));
    writer.apply(&Event::Apply(placed("shop", "a", "app=db", "n2"))).unwrap();
    writer.apply(&Event::Delete(placed("shop", "c", "", ""))).unwrap();
    assert_eq!((by_node.get("n1").len(), names(by_node.get("n2"))), (2, "a".into()));
    assert_eq!(names(cache.select(None, &"app=db".parse().unwrap())), "a");
    assert_eq!(names(cache.select(None, &"app=web".parse().unwrap())), "d");
}

#[tokio::test]
async fn a_new_list_shows_all_at_once() {
    let mut writer = filled();
    let cache = writer.cache();
    for event in [
        Event::Init,
        Event::InitApply(placed("shop", "x", "", "")),
        Event::Init,
        Event::InitApply(placed("shop", "e", "", "")),
    ] {
        writer.apply(&event).unwrap();
        assert_eq!(names(cache.list(Some("shop"))), "a b c");
    }
    assert!(futures::FutureExt::now_or_never(cache.wait_until_ready()).is_none());
    writer.apply(&Event::<Kube<Pod>>::InitDone).unwrap();
    assert_eq!((cache.wait_until_ready().await, names(cache.list(None))), (Ok(()), "e".into()));
    let abandoned = CacheWriter::<Pod>::new().cache();
    assert!(abandoned.wait_until_ready().await.is_err());
}

#[test]
fn nothing_is_lost_in_either_encoding() {
    let text =
        r#"{"metadata":{"name":"a","labels":{"a":"1"},"managedFields":[{"fieldsV1":{"f:spec":{}}}]},"future":1}"#;
    let from_json: Namespace = json::from_str(text).unwrap();
    let from_protobuf = Namespace::decode(&b"\x0a\x03\x0a\x01b\xf8\x07\x01"[..]).unwrap();
    let mut writer = CacheWriter::new();
    writer.apply(&Event::Apply(Kube::new(from_json.clone()))).unwrap();
    writer.apply(&Event::Apply(KubePacked::from(Packed::new(&from_protobuf)))).unwrap();
    let cached = writer.cache().list(None);
    assert_eq!([cached[0].decode().unwrap(), cached[1].decode().unwrap()], [from_json, from_protobuf.clone()]);
    assert_eq!(cached[1].packed().unwrap(), Packed::new(&from_protobuf));
    assert_eq!(names(writer.cache().select(None, &"a".parse().unwrap())), "a");
}

#[test]
fn a_custom_resource_is_cached_too() {
    let queue: Queue = serde_json::from_value(queue("a", "1", 7)).unwrap();
    let mut writer = CacheWriter::<Queue>::new();
    let by_depth = writer.add_index(|queue| [queue.spec.depth.to_string()]);
    writer.apply(&Event::Apply(queue)).unwrap();
    assert_eq!(by_depth.get("7")[0].decode().unwrap().metadata.uid.as_deref(), Some("7"));
}

#[test]
fn a_handle_shows_no_data() {
    let secret: Secret =
        json::from_str(r#"{"metadata":{"namespace":"shop","name":"a"},"stringData":{"a":"hunter2"}}"#).unwrap();
    let event = CacheWriter::<Secret>::new().apply(&Event::Apply(Kube::new(secret))).unwrap();
    assert_eq!(format!("{event:?}"), r#"Apply(Cached("shop/a"))"#);
}

#[tokio::test(start_paused = true)]
async fn it_drives_a_controller() {
    let server = Server::new([list("1", &[pod("a", "1")]), watch(&[WatchEvent::Added(pod("b", "2"))]).then_hang()]);
    let (store, handles) = reflector::store();
    let events = CacheWriter::new().reflect(packed_watcher(server.pods(), Default::default()));
    let reconcile = |handle: Arc<Cached<Pod>>, _| async move {
        let whole = handle.decode()?;
        assert_eq!(whole, pod(handle.name(), if handle.name() == "a" { "1" } else { "2" }));
        kube::Result::<_>::Ok(Action::await_change())
    };
    let controller = Controller::for_stream(events.reflect(handles).applied_objects(), store);
    let outcomes = controller.run(reconcile, |_, _, _| Action::await_change(), Arc::new(()));
    let mut done: Vec<String> = outcomes.take(2).map(|outcome| outcome.unwrap().0.name).collect().await;
    done.sort();
    assert_eq!(done, ["a", "b"]);
}
