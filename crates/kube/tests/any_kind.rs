//! Kinds of other crates, and those that are known only at run time, on the in-memory server.

use futures::{StreamExt, TryStreamExt};
use k8s_openapi::api::core::v1::ConfigMap;
use k8s_types::AnyObject;
use k8s_types_kube::{Api, status_of, watcher};
use k8s_types_testing::Server;
use kube::api::{DynamicObject, GroupVersionKind, PatchParams};
use kube::runtime::WatchStreamExt;

const DEFINITION: &str =
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: hives.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Hive, plural: hives}, versions: [{name: v1, served: true,
  storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}";

#[tokio::test(start_paused = true)]
async fn a_discovered_kind_is_applied_listed_watched_and_deleted() {
    let server = Server::new();
    server.load(DEFINITION).unwrap();
    let discovery = kube::Discovery::new(server.client()).run().await.unwrap();
    for (group, kind) in [("", "ConfigMap"), ("example.com", "Hive")] {
        let (resource, _) = discovery.resolve_gvk(&GroupVersionKind::gvk(group, "v1", kind)).unwrap();
        let api = Api::<AnyObject>::namespaced_with(server.client(), "default", &resource);
        let text =
            format!("{{apiVersion: {}, kind: {kind}, metadata: {{name: a}}, data: {{a: b}}}}", resource.api_version);
        let stored =
            api.apply(&PatchParams::apply("test"), &AnyObject::from_slice(text.as_bytes()).unwrap()).await.unwrap();
        assert_eq!((stored.kind(), stored.kind_info().is_some()), (kind, group.is_empty()));
        assert_eq!(api.replace("a", &Default::default(), &stored).await.unwrap(), stored);
        assert_eq!(api.list(&Default::default()).await.unwrap().items, std::slice::from_ref(&stored));
        assert_eq!(
            watcher(api.clone(), Default::default()).applied_objects().boxed().try_next().await.unwrap(),
            Some(stored)
        );

        let stock = Api::<DynamicObject>::all_with(server.client(), &resource);
        assert_eq!(stock.list(&Default::default()).await.unwrap().items[0].data["data"]["a"], "b");
        assert!(api.delete("a", &Default::default()).await.unwrap().is_right());
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_of_another_crates_type_has_its_causes() {
    let mut map = ConfigMap::default();
    map.metadata.name = Some("Not a name".into());
    let api = Api::<ConfigMap>::default_namespaced(k8s_types_testing::client());
    let status = status_of(&api.create(&Default::default(), &map).await.unwrap_err()).unwrap();
    assert_eq!((&*status.causes()[0].field, status.retry_after()), ("metadata.name", None));
}
