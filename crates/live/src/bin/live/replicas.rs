//! The scenes of the adapter's tests of replicas.

#[path = "../../../../kube/tests/replicas/link.rs"]
mod link;
#[path = "../../../../kube/tests/replicas/scenes.rs"]
mod scenes;

use anyhow::Result;

use crate::Cluster;
use crate::kinds::wait_for_the_default_namespace;

/// On a server of its own, which has sharded watches if its release can.
pub async fn own_writes_shards_and_leaders(cluster: &Cluster) -> Result<()> {
    let has_shards = cluster.client()?.apiserver_version().await?.minor.parse::<u32>()? >= 37;
    let own = Cluster::real(if has_shards { &["--feature-gates=ShardedListAndWatch=true"] } else { &[] }).await?;
    wait_for_the_default_namespace(&own.client()?).await?;
    scenes::own_writes_are_read(own.client()?).await?;
    scenes::leaders_take_turns(own.client()?).await?;
    scenes::four_shards_divide_the_work(own.client()?, has_shards).await
}
