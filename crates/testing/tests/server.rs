//! The server through stock kube. `cargo xtask oracle requests` compares its replies with a real one's.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use k8s_openapi::api::core::v1::{ConfigMap, Namespace, Pod, Service};
use k8s_types::Time;
use k8s_types_testing::{Server, Verb};
use kube::api::{
    Api, ApiResource, DeleteParams, DynamicObject, GroupVersionKind, ListParams, Patch, PatchParams, PostParams,
    WatchEvent, WatchParams,
};
use kube::{Discovery, ResourceExt};
use serde_json::{Value, json};

const HIVES: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: hives.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Hive, plural: hives}, versions: [
    {name: v1, served: true, storage: true, schema: &schema {openAPIV3Schema: {type: object, properties: {frames: {type: integer, default: 8}}}}},
    {name: v2, served: true, storage: false, schema: *schema}]}}";

fn maps(server: &Server) -> Api<ConfigMap> {
    Api::default_namespaced(server.client())
}

fn hives(server: &Server, version: &str) -> Api<DynamicObject> {
    Api::default_namespaced_with(
        server.client(),
        &ApiResource::from_gvk(&GroupVersionKind::gvk("example.com", version, "Hive")),
    )
}

async fn create(api: &Api<ConfigMap>, metadata: Value) -> ConfigMap {
    api.create(&PostParams::default(), &serde_json::from_value(json!({"metadata": metadata})).unwrap()).await.unwrap()
}

async fn edit(api: &Api<ConfigMap>, name: &str, metadata: Value) -> ConfigMap {
    api.patch(name, &PatchParams::default(), &Patch::Merge(json!({"metadata": metadata}))).await.unwrap()
}

async fn names(api: &Api<ConfigMap>) -> String {
    Vec::from_iter(api.list(&ListParams::default()).await.unwrap().iter().map(ResourceExt::name_any)).join(" ")
}

fn code<T: std::fmt::Debug>(outcome: kube::Result<T>) -> u16 {
    let kube::Error::Api(status) = outcome.unwrap_err() else { panic!("no Status") };
    status.code
}

fn owned_by(owners: &[&ConfigMap]) -> Value {
    owners.iter().map(|it| json!({"apiVersion": "v1", "kind": "ConfigMap", "name": it.name_any(), "uid": it.uid(), "blockOwnerDeletion": true})).collect()
}

/// `root` owns `child`, which owns `leaf`, which has a finalizer. `shared` has `other` as an owner too.
async fn family() -> (Server, Api<ConfigMap>) {
    let server = Server::new();
    let api = maps(&server);
    let (root, other) = (create(&api, json!({"name": "root"})).await, create(&api, json!({"name": "other"})).await);
    let child = create(&api, json!({"name": "child", "ownerReferences": owned_by(&[&root])})).await;
    create(&api, json!({"name": "leaf", "ownerReferences": owned_by(&[&child]), "finalizers": ["example.com/a"]}))
        .await;
    create(&api, json!({"name": "shared", "ownerReferences": owned_by(&[&root, &other])})).await;
    (server, api)
}

#[tokio::test]
async fn dependents_go_in_the_background_the_foreground_or_not_at_all() {
    for (params, held, left) in [
        (DeleteParams::background(), "leaf other shared", "other shared"),
        (DeleteParams::foreground(), "child leaf other root shared", "other shared"),
        (DeleteParams::orphan(), "child leaf other shared", "child leaf other shared"),
    ] {
        let (_, api) = family().await;
        api.delete("root", &params).await.unwrap();
        assert_eq!(names(&api).await, held);
        edit(&api, "leaf", json!({"finalizers": null})).await;
        assert_eq!(names(&api).await, left);
        assert_eq!(api.get("shared").await.unwrap().owner_references().len(), 1);
    }
}

#[tokio::test]
async fn a_child_that_comes_after_its_owner_went_is_collected() {
    let (_, api) = family().await;
    let other = api.get("other").await.unwrap();
    api.delete("other", &DeleteParams::default()).await.unwrap();
    create(&api, json!({"name": "late", "ownerReferences": owned_by(&[&other])})).await;
    assert_eq!(names(&api).await, "child leaf root shared");
}

#[tokio::test]
async fn a_namespace_waits_for_its_contents_and_takes_no_more() {
    let server = Server::new();
    let (namespaces, api) =
        (Api::<Namespace>::all(server.client()), Api::<ConfigMap>::namespaced(server.client(), "shop"));
    let another = serde_json::from_value(json!({"metadata": {"name": "b"}})).unwrap();
    assert_eq!(code(api.create(&PostParams::default(), &another).await), 404);
    server.load("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}").unwrap();
    create(&api, json!({"name": "a", "finalizers": ["example.com/a"]})).await;
    namespaces.delete("shop", &DeleteParams::default()).await.unwrap();
    assert_eq!(code(api.create(&PostParams::default(), &another).await), 403);
    edit(&api, "a", json!({"finalizers": null})).await;
    assert_eq!((names(&api).await, code(namespaces.get("shop").await)), (String::new(), 404));
}

#[tokio::test]
async fn a_definition_is_served_until_it_is_deleted_with_its_objects() {
    let server = Server::new();
    server.load(&format!("{{apiVersion: example.com/v1, kind: Hive, metadata: {{name: a}}}}\n---\n{HIVES}")).unwrap();
    assert_eq!(hives(&server, "v1").get("a").await.unwrap().data["frames"], 8);
    assert!(Discovery::new(server.client()).run().await.unwrap().has_group("example.com"));
    let definitions =
        Api::<k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition>::all(
            server.client(),
        );
    let conditions = definitions.get("hives.example.com").await.unwrap().status.unwrap().conditions.unwrap();
    assert!(conditions.iter().any(|it| it.type_ == "Established" && it.status == "True"));
    definitions.delete("hives.example.com", &DeleteParams::default()).await.unwrap();
    assert_eq!(code(hives(&server, "v1").list(&ListParams::default()).await), 404);
    server.load(HIVES).unwrap();
    assert!(hives(&server, "v1").list(&ListParams::default()).await.unwrap().items.is_empty());
}

#[tokio::test]
async fn a_custom_resource_keeps_a_repeated_owner_once() {
    let server = Server::new();
    server.load(HIVES).unwrap();
    let [a, b] = ["a", "b"].map(|name| json!({"apiVersion": "v1", "kind": "ConfigMap", "name": name, "uid": name}));
    let hive = json!({"apiVersion": "example.com/v1", "kind": "Hive", "metadata": {"name": "a", "ownerReferences": [a, b, a]}});
    let created =
        hives(&server, "v1").create(&PostParams::default(), &serde_json::from_value(hive).unwrap()).await.unwrap();
    assert_eq!(json!(created.owner_references()), json!([a, b]));
}

#[tokio::test]
async fn what_is_not_modelled_is_an_error() {
    let server = Server::new();
    server.load(&format!("{HIVES}\n---\n{{apiVersion: example.com/v1, kind: Hive, metadata: {{name: a}}}}")).unwrap();
    assert_eq!(code(hives(&server, "v2").get("a").await), 501);
    assert_eq!(code(hives(&server, "v2").list(&ListParams::default()).await), 501);
    assert_eq!(code(Api::<Pod>::default_namespaced(server.client()).logs("a", &Default::default()).await), 501);
    let large = ConfigMap { data: Some([("a".into(), "a".repeat(3 << 20))].into()), ..Default::default() };
    assert_eq!(code(maps(&server).create(&PostParams::default(), &large).await), 413);
}

#[tokio::test]
async fn a_load_keeps_the_status_and_names_what_it_refuses() {
    let server = Server::new();
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a, uid: u, resourceVersion: '9'}, spec: {containers: [{name: a, image: a}]}, status: {phase: Running}}";
    server.load(pod).unwrap();
    let running =
        Api::<Pod>::all(server.client()).list(&ListParams::default().fields("status.phase=Running")).await.unwrap();
    assert_eq!(running.items[0].uid().unwrap(), "u");
    let refusal = server.load(&pod.replace("image", "picture")).unwrap_err().to_string();
    assert!(
        refusal.starts_with(r#"cannot load Pod "a""#) && refusal.contains("spec.containers[0].picture"),
        "{refusal}"
    );
}

fn summary(event: WatchEvent<ConfigMap>) -> String {
    match event {
        WatchEvent::Added(it) => format!("+{}", it.name_any()),
        WatchEvent::Modified(it) => format!("~{}", it.name_any()),
        WatchEvent::Deleted(it) => format!("-{}", it.name_any()),
        WatchEvent::Bookmark(_) => "bookmark".into(),
        WatchEvent::Error(status) => status.code.to_string(),
    }
}

async fn events(api: &Api<ConfigMap>, params: &WatchParams, version: &str) -> String {
    api.watch(params, version).await.unwrap().map_ok(summary).try_collect::<Vec<_>>().await.unwrap().join(" ")
}

#[tokio::test(start_paused = true)]
async fn a_watch_follows_its_selector_and_expires() {
    let server = Server::new();
    let api = maps(&server);
    let start = create(&api, json!({"name": "a"})).await.resource_version().unwrap();
    for labels in [json!({"app": "web"}), json!({"app": "web"}), json!({"tier": "1"}), json!({"app": null})] {
        edit(&api, "a", json!({"labels": labels})).await;
    }
    let params = WatchParams::default().labels("app=web").timeout(90);
    assert_eq!(events(&api, &params, &start).await, "+a ~a -a bookmark bookmark");
    assert_eq!(events(&api, &WatchParams::streaming_lists().timeout(1), "").await, "+a bookmark bookmark");
    let mut open = api.watch(&params, "0").await.unwrap().boxed();
    server.break_watches();
    assert!(open.next().await.is_none());
    server.expire_watches();
    assert_eq!(events(&api, &params, &start).await, "410");
}

#[tokio::test]
async fn the_history_is_bounded() {
    let server = Server::new();
    let api = maps(&server);
    let start = create(&api, json!({"name": "a"})).await.resource_version().unwrap();
    let map = |number| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("m{number}")}});
    server.load_objects((0..10_001).map(map)).unwrap();
    assert_eq!(events(&api, &WatchParams::default(), &start).await, "410");
}

#[tokio::test]
async fn pages_show_one_version_whatever_happens_between_them() {
    let (server, mut rng) = (Server::new(), fastrand::Rng::with_seed(3));
    let api = maps(&server);
    let mut churn = async || {
        for name in (0..6).map(|_| format!("m{}", rng.u8(..20))).collect::<Vec<_>>() {
            match (api.get_opt(&name).await.unwrap(), rng.bool()) {
                (None, _) => _ = create(&api, json!({"name": name})).await,
                (_, true) => _ = edit(&api, &name, json!({"labels": {"n": rng.u8(..).to_string()}})).await,
                (_, false) => _ = api.delete(&name, &DeleteParams::default()).await.unwrap(),
            }
        }
    };
    for _ in 0..20 {
        churn().await;
        let (whole, mut paged) = (api.list(&ListParams::default()).await.unwrap().items, Vec::new());
        let mut params = Some(ListParams::default().limit(3));
        while let Some(current) = params {
            let page = api.list(&current).await.unwrap();
            params = page.metadata.continue_.map(|token| current.continue_token(&token));
            paged.extend(page.items);
            churn().await;
        }
        assert_eq!(paged, whole);
    }
}

#[tokio::test(start_paused = true)]
async fn names_uids_and_times_are_the_same_on_each_run() {
    let run = async || {
        let server = Server::new();
        server.set_clock(Time::from_unix_seconds(1_900_000_000));
        tokio::time::sleep(Duration::from_secs(60)).await;
        create(&maps(&server), json!({"generateName": "a-"})).await
    };
    let first = run().await;
    assert_eq!(first.creation_timestamp().unwrap().0.as_second(), 1_900_000_060);
    assert_eq!(first, run().await);
}

#[tokio::test]
async fn chosen_requests_fail_and_all_are_logged() {
    let server = Server::new();
    let api = maps(&server);
    server.fail(1, 409, |request| request.verb == Verb::Delete);
    create(&api, json!({"name": "a"})).await;
    assert_eq!(code(api.delete("a", &DeleteParams::default()).await), 409);
    api.delete("a", &DeleteParams::default()).await.unwrap();
    let log = Vec::from_iter(server.take_requests().iter().map(|it| format!("{it} {}", it.code)));
    assert_eq!(
        log,
        ["Create configmaps default 201", "Delete configmaps default/a 409", "Delete configmaps default/a 200"]
    );
    assert!(server.take_requests().is_empty());
}

#[tokio::test]
async fn an_address_or_a_port_is_taken_until_its_service_goes() {
    let api = Api::<Service>::default_namespaced(k8s_types_testing::client());
    let create = async |name: &str, address: Option<String>, port: Option<i32>| {
        let service = json!({"metadata": {"name": name}, "spec": {"type": "NodePort", "clusterIP": address, "ports": [{"port": 80, "nodePort": port}]}});
        api.create(&PostParams::default(), &serde_json::from_value(service).unwrap()).await
    };
    let spec = create("a", None, None).await.unwrap().spec.unwrap();
    let (address, port) = (spec.cluster_ip, spec.ports.unwrap()[0].node_port);
    assert_eq!([code(create("b", address.clone(), None).await), code(create("b", None, port).await)], [422; 2]);
    api.delete("a", &DeleteParams::default()).await.unwrap();
    assert_eq!(create("b", address.clone(), port).await.unwrap().spec.unwrap().cluster_ip, address);
}
