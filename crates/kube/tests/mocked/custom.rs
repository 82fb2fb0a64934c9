//! A type that derives `CustomResource`, on our `Api` and watcher.

use futures::StreamExt;
use k8s_types::Format;
use k8s_types::api::core::v1::ServicePort;
use k8s_types_kube::{Api, watcher};
use kube::api::PatchParams;
use kube::runtime::reflector::{reflector, store};
use kube::{CustomResource, ResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::objects::expect;
use crate::server::{Reply, Server};

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Queue", namespaced)]
pub struct QueueSpec {
    pub depth: u8,
    #[serde(default)]
    pub ports: Vec<ServicePort>,
    pub memory: Option<k8s_types::Quantity>,
}

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Region")]
pub struct RegionSpec {}

const TOO_DEEP: u32 = 300;

pub fn queue(name: &str, version: &str, depth: u32) -> Value {
    let metadata = json!({"name": name, "namespace": "shop", "uid": "7", "resourceVersion": version});
    json!({"apiVersion": "example.com/v1", "kind": "Queue", "metadata": metadata, "spec": {"depth": depth}})
}

/// As a server writes it: the items come before the kind and the metadata.
fn list(version: &str, items: &[Value]) -> Reply {
    let rest = format!(r#""kind":"QueueList","metadata":{{"resourceVersion":"{version}"}}"#);
    Reply::new(200, Format::Json, format!(r#"{{"apiVersion":"example.com/v1","items":{},{rest}}}"#, json!(items)))
}

fn watch(events: &[(&str, Value)]) -> Reply {
    let lines = events.iter().map(|(name, object)| json!({"type": name, "object": object}).to_string() + "\n");
    Reply::new(200, Format::Json, lines.collect::<String>()).then_hang()
}

pub fn queues(server: &Server) -> Api<Queue> {
    Api::default_namespaced(server.client.clone())
}

#[tokio::test(start_paused = true)]
async fn every_call_goes_as_json_to_the_kinds_url() {
    let success = json!({"apiVersion": "v1", "kind": "Status", "status": "Success"});
    let stored = || Reply::json(&queue("a", "1", 3));
    let server = Server::new([stored(), stored(), stored(), stored(), stored(), Reply::json(&success)]);
    let api = queues(&server);
    let queue = api.get("a").await.unwrap();
    assert_eq!((queue.name_any(), queue.spec.depth), ("a".into(), 3));
    api.create(&Default::default(), &queue).await.unwrap();
    api.replace("a", &Default::default(), &queue).await.unwrap();
    api.apply(&PatchParams::apply("me"), &queue).await.unwrap();
    assert!(api.delete("a", &Default::default()).await.unwrap().is_left());
    assert_eq!(api.delete("a", &Default::default()).await.unwrap().unwrap_right().status, "Success");

    let calls = [("GET", "/a"), ("POST", ""), ("PUT", "/a"), ("PATCH", "/a"), ("DELETE", "/a"), ("DELETE", "/a")];
    assert_eq!(
        server.calls(),
        calls.map(|(verb, end)| format!("{verb} /apis/example.com/v1/namespaces/shop/queues{end}"))
    );
    assert!(server.seen().iter().all(|seen| seen.header("accept") == "application/json"));
    assert_eq!(server.seen()[1].json(), json!(queue));
    assert_eq!(server.seen()[3].json()["metadata"], json!(queue.metadata));
    assert_eq!(Api::<Region>::all(server.client).to_stock().resource_url(), "/apis/example.com/v1/regions");
}

#[tokio::test(start_paused = true)]
async fn a_list_names_what_it_cannot_decode_and_has_the_rest() {
    let items = [queue("bad", "1", TOO_DEEP), queue("good", "2", 1)];
    let api = queues(&Server::new([list("5", &items), list("5", &items), list("5", &items), list("5", &items)]));
    assert!(api.list(&Default::default()).await.unwrap_err().to_string().contains("shop/bad"));
    let listed = api.list_lenient(&Default::default()).await.unwrap();
    let deleted = api.delete_collection(&Default::default(), &Default::default()).await.unwrap().unwrap_left();
    for list in [listed, deleted] {
        assert_eq!((list.items.len(), list.undecodable.len(), &*list.metadata.resource_version), (1, 1, "5"));
        let error = list.undecodable[0].to_string();
        assert!(error.contains("shop/bad") && error.contains("spec.depth"), "{error}");
    }
    let paged: Vec<_> = api.list_paged(&Default::default()).collect().await;
    assert!(matches!(&paged[..], [Err(error), Ok(_)] if error.to_string().contains("shop/bad")), "{paged:?}");
}

#[tokio::test(start_paused = true)]
async fn a_list_that_is_broken_as_a_whole_is_an_error() {
    for body in [r#"{"kind":"QueueList","items":["#, "[]", "", r#"{"kind":"Queue"}"#] {
        let api = queues(&Server::new([Reply::new(200, Format::Json, body)]));
        assert!(api.list(&Default::default()).await.is_err(), "{body}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_watcher_goes_past_a_bad_object_and_lists_again_when_one_is_deleted() {
    let server = Server::new([
        list("5", &[queue("bad", "1", TOO_DEEP), queue("a", "2", 1)]),
        watch(&[
            ("MODIFIED", queue("a", "6", TOO_DEEP)),
            ("ADDED", queue("b", "7", 1)),
            ("DELETED", queue("a", "8", TOO_DEEP)),
        ]),
        list("8", &[queue("b", "7", 1)]),
    ]);
    let ((store, writer), report) = (store(), "watch failed: cannot decode shop/a");
    let mut events = Box::pin(reflector(writer, watcher(queues(&server), Default::default())));
    expect(&mut events, &["init", "list failed: cannot decode shop/bad", "has a", "done", report, "apply b"]).await;
    assert_eq!(store.len(), 2);
    expect(&mut events, &[report, "init", "has b", "done"]).await;
    assert_eq!(store.len(), 1);
}
