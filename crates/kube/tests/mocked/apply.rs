//! `Api::apply_if_changed` skips only what is known to be needless.

use k8s_types::DecodeOptions;
use k8s_types::api::core::v1::ConfigMap;
use k8s_types_kube::{Api, Kube};
use k8s_types_testing::Server;
use kube::api::PatchParams;
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

fn map(mode: &str) -> ConfigMap {
    serde_json::from_value(json!({"metadata": {"name": "a"}, "data": {"mode": mode}})).unwrap()
}

/// The verbs since the last call, with a dry run in brackets.
fn verbs(server: &Server) -> String {
    let spell = |it: k8s_types_testing::Request| {
        if it.parameter("dryRun").is_empty() { format!("{:?}", it.verb) } else { "(Patch)".into() }
    };
    Vec::from_iter(server.take_requests().into_iter().map(spell)).join(" ")
}

#[tokio::test]
async fn it_sends_nothing_only_when_the_cached_object_is_in_sync() {
    for (manager, mode, namespace, expected) in [
        ("us", "fast", "default", ""),
        ("us", "slow", "default", "Patch"),
        ("them", "fast", "default", "Patch"),
        ("us", "fast", "kube-public", "Patch"),
    ] {
        let server = Server::new();
        let cached =
            Api::namespaced(server.client(), namespace).apply(&PatchParams::apply(manager), &map(mode)).await.unwrap();
        verbs(&server);
        let api = Api::<ConfigMap>::default_namespaced(server.client());
        let reply = api.apply_if_changed(&PatchParams::apply("us"), &map("fast"), Some(&cached)).await.unwrap();
        assert_eq!((&*verbs(&server), reply.is_none()), (expected, expected.is_empty()), "{cached:?}");
    }
}

#[tokio::test]
async fn without_managed_fields_it_reads_and_does_not_write() {
    let (server, params) = (Server::new(), PatchParams::apply("us"));
    let api = Api::<ConfigMap>::default_namespaced(server.client())
        .with_decode_options(DecodeOptions::new().skip_managed_fields(true));
    let wanted = std::sync::Arc::new(Kube::new(map("fast")));
    let cached = api.apply_if_changed(&params, &wanted, None).await.unwrap().unwrap();
    assert!(api.apply_if_changed(&params, &wanted, Some(&cached)).await.unwrap().is_none());
    assert_eq!(verbs(&server), "Patch Get");
}

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Route", namespaced)]
struct RouteSpec {
    backends: Vec<Backend>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
struct Backend {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("default" = 1))]
    weight: Option<i32>,
}

#[tokio::test]
async fn a_default_in_a_custom_resources_atomic_list_is_no_drift_and_a_dropped_value_is() {
    let (server, params) = (Server::new(), PatchParams::apply("us").force());
    server.load_objects([Route::crd()]).unwrap();
    let (api, route) = (Api::<Route>::default_namespaced(server.client()), |weight| {
        Route::new("a", RouteSpec { backends: vec![Backend { weight }] })
    });
    // As if an earlier process had applied it.
    let mut live = api.apply(&params, &route(None)).await.unwrap();
    verbs(&server);
    for (weight, expected) in
        [(None, "(Patch)"), (None, ""), (Some(5), "Patch"), (Some(5), ""), (None, "Patch"), (None, "")]
    {
        live = api
            .apply_if_changed(&params, &route(weight), Some(&live))
            .await
            .unwrap()
            .map_or(live, |applied| applied.object);
        assert_eq!((&*verbs(&server), live.spec.backends[0].weight), (expected, weight.or(Some(1))));
    }
}
