//! A controller's own writes, shards and leader election, on the in-memory server. The live tests play the same scenes.

mod link;
mod scenes;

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
