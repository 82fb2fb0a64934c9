//! `Api::apply_if_changed` skips only what is known to be needless.

use k8s_types::api::core::v1::Pod;
use kube::api::PatchParams;
use serde_json::{Value, json};

use crate::server::{Reply, Server};

fn pod(namespace: &str, node: &str, manager: Option<&str>) -> Value {
    let fields = json!({"f:spec": {"f:nodeName": {}}});
    let entry = |name| json!({"manager": name, "operation": "Apply", "apiVersion": "v1", "fieldsV1": fields});
    let metadata = json!({"name": "a", "namespace": namespace, "managedFields": Vec::from_iter(manager.map(entry))});
    json!({"metadata": metadata, "spec": {"nodeName": node}})
}

#[tokio::test(start_paused = true)]
async fn it_sends_nothing_only_when_the_cached_object_is_in_sync() {
    let wanted: Pod = serde_json::from_value(json!({"metadata": {"name": "a"}, "spec": {"nodeName": "n"}})).unwrap();
    for (cached, requests) in [
        (Some(pod("shop", "n", Some("us"))), 0),
        (Some(pod("shop", "m", Some("us"))), 1),
        (Some(pod("shop", "n", Some("them"))), 1),
        (Some(pod("elsewhere", "n", Some("us"))), 1),
        (None, 1),
    ] {
        let server = Server::new([Reply::json(&pod("shop", "n", Some("us")))]);
        let cached: Option<Pod> = cached.map(|cached| serde_json::from_value(cached).unwrap());
        let reply = server.pods().apply_if_changed(&PatchParams::apply("us"), &wanted, cached.as_ref()).await.unwrap();
        assert_eq!((server.seen().len(), reply.is_some()), (requests, requests == 1), "{cached:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn without_managed_fields_it_reads_and_does_not_write() {
    let wanted: Pod = serde_json::from_value(json!({"metadata": {"name": "a"}, "spec": {"nodeName": "n"}})).unwrap();
    let server = Server::new([(); 2].map(|()| Reply::json(&pod("shop", "n", Some("us")))));
    let api = server.pods().with_decode_options(k8s_types::DecodeOptions::new().skip_managed_fields(true));
    let cached = api.get("a").await.unwrap();
    let wanted = std::sync::Arc::new(k8s_types_kube::Kube::new(wanted));
    assert!(api.apply_if_changed(&PatchParams::apply("us"), &wanted, Some(&cached)).await.unwrap().is_none());
    assert_eq!(server.calls(), ["GET /api/v1/namespaces/shop/pods/a"; 2]);
}
