//! A controller's own writes, shards and leader election, on the in-memory server. The live tests play the same scenes.

mod link;
mod scenes;

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, future::ready};
use k8s_types::api::core::v1::ConfigMap;
use k8s_types_kube::{Action, Api, Controller};
use k8s_types_testing::client;

#[tokio::test(start_paused = true)]
async fn no_child_is_created_twice() {
    scenes::own_writes_are_read(client()).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn each_object_has_one_shard() {
    scenes::four_shards_divide_the_work(client(), false).await.unwrap();
}

/// A lease goes by the system's clock, so time is not paused.
#[tokio::test]
async fn there_is_never_more_than_one_leader() {
    scenes::leaders_take_turns(client()).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_list_that_comes_in_pieces_is_reconciled_once_the_store_has_it() {
    let server = k8s_types_testing::Server::new();
    let slow = Arc::new(link::Link { delay: Duration::from_secs(1), ..Default::default() }).to(&server.client());
    let outcomes = Controller::new(Api::<ConfigMap>::all(slow), Default::default()).run(
        |_, _| async { kube::Result::<_>::Ok(Action::await_change()) },
        |_, _, _| Action::await_change(),
        Arc::new(()),
    );
    let task = tokio::spawn(outcomes.filter(|outcome| ready(outcome.is_ok())).take(250).count());
    tokio::time::sleep(Duration::from_secs(10)).await;
    let maps = (0..250)
        .map(|at| serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": format!("m{at}")}}));
    server.load_objects(maps).unwrap();
    server.expire_watches();
    assert_eq!(tokio::time::timeout(Duration::from_secs(600), task).await.unwrap().unwrap(), 250);
}
