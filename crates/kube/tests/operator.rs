//! The example operator, on the in-memory server.

#[allow(dead_code, reason = "its `main` is for users")]
#[path = "../examples/operator.rs"]
mod operator;

use std::time::Duration;

use k8s_types::api::apps::v1::StatefulSet;
use k8s_types::api::core::v1::{Secret, Service};
use k8s_types::patch::{Patch, PatchType};
use k8s_types_kube::Api;
use k8s_types_testing::Server;
use kube::CustomResourceExt;
use kube::api::{DeleteParams, PatchParams};
use operator::Database;
use serde_json::json;

/// Time is paused, so this returns once the operator has nothing left to do. It gives the writes since the last call.
async fn settle(server: &Server) -> Vec<String> {
    tokio::time::sleep(Duration::from_secs(120)).await;
    server.take_requests().iter().filter(|request| request.is_write()).map(ToString::to_string).collect()
}

#[tokio::test(start_paused = true)]
async fn it_creates_outlasts_a_rival_and_a_restart_and_cleans_up() {
    let server = Server::new();
    server.load_objects([Database::crd()]).unwrap();
    server
        .load("{apiVersion: example.com/v1, kind: Database, metadata: {name: db}, spec: {version: '17', storage: 1Gi}}")
        .unwrap();
    let (databases, sets) =
        (Api::<Database>::default_namespaced(server.client()), Api::<StatefulSet>::default_namespaced(server.client()));
    let (secrets, services) =
        (Api::<Secret>::default_namespaced(server.client()), Api::<Service>::default_namespaced(server.client()));
    server.fail(1, 500, |request| request.resource == "services" && request.is_write());
    let first = tokio::spawn(operator::run(server.client()));
    settle(&server).await;
    let password = secrets.get("db").await.unwrap().data;
    assert_eq!(databases.get("db").await.unwrap().status.unwrap().conditions[0].reason, "RollingOut");

    let scale =
        Patch::new(PatchType::Apply, json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "spec": {"replicas": 5}}));
    sets.patch("db", &PatchParams::apply("rival").force(), &scale).await.unwrap();
    settle(&server).await;
    assert_eq!(sets.get("db").await.unwrap().spec.replicas, Some(1));

    // The operator misses this event, and has to list again.
    services.delete("db", &DeleteParams::default()).await.unwrap();
    server.expire_watches();
    sets.delete("db", &DeleteParams::default()).await.unwrap();
    settle(&server).await;
    assert!(services.get_opt("db").await.unwrap().is_some());

    first.abort();
    tokio::spawn(operator::run(server.client()));
    assert_eq!(settle(&server).await, [""; 0]);
    assert_eq!(secrets.get("db").await.unwrap().data, password);

    databases.delete("db", &DeleteParams::default()).await.unwrap();
    settle(&server).await;
    assert!(databases.get_opt("db").await.unwrap().is_none() && sets.get_opt("db").await.unwrap().is_none());
    assert!(secrets.get_opt("db").await.unwrap().is_none() && services.get_opt("db").await.unwrap().is_none());
}

#[test]
fn a_server_takes_its_definition() {
    assert!(k8s_types_validate::validate_crd(&Database::crd()).is_valid());
}
