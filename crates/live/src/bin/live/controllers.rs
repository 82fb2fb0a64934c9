//! Whole controllers.

use std::sync::Arc;

use crate::Cluster;
use anyhow::{Result, bail, ensure};
use futures::StreamExt;
use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::{core::v1::ConfigMap, events::v1::Event};
use k8s_types::prelude::*;
use k8s_types_kube::{Api, Kube};
use k8s_types_live::eventually;
use kube::Resource as _;
use kube::api::{DeleteParams, ListParams, PostParams};
use kube::runtime::controller::{Action, Controller};
use kube::runtime::events::{self, EventType, Recorder};
use kube::runtime::{finalizer, watcher};

pub async fn while_running(controller: impl Future, test: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::select! {
        _ = controller => bail!("the controller stopped"),
        outcome = test => outcome,
    }
}

/// kube's own `Controller`, `owns`, `finalizer`, `Recorder` and `entry`, on wrapped types.
pub async fn stock_runtime_takes_the_wrapper(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    let maps = Api::<ConfigMap>::default_namespaced(client.clone()).to_stock();
    let children = kube::Api::<Kube<Deployment>>::default_namespaced(client.clone());
    let reconcile = |map: Arc<Kube<ConfigMap>>, context: Arc<(kube::Api<Kube<ConfigMap>>, Recorder)>| async move {
        finalizer(&context.0, "example.com/stock", map, |event| async {
            let (finalizer::Event::Apply(map) | finalizer::Event::Cleanup(map)) = event;
            let event = events::Event {
                type_: EventType::Normal,
                reason: "Seen".into(),
                note: None,
                action: "Look".into(),
                secondary: None,
            };
            context.1.publish(&event, &map.object_ref(&())).await.map(|()| Action::await_change())
        })
        .await
    };
    let controller = Controller::new(maps.clone(), watcher::Config::default().fields("metadata.name=stock"))
        .owns(children, watcher::Config::default())
        .run(
            reconcile,
            |_, _, _| Action::await_change(),
            Arc::new((maps.clone(), Recorder::new(client.clone(), "tests".into()))),
        )
        .count();
    let test = async {
        let mut entry = maps.entry("stock").await?.or_insert(Kube::default);
        entry.get_mut().data.insert("a", "b".into());
        entry.commit(&PostParams::default()).await?;
        let map = eventually("the finalizer", async || {
            Ok(Some(maps.get("stock").await?).filter(|map| map.has_finalizer("example.com/stock")))
        })
        .await?;
        ensure!(map.data["a"] == "b");
        let (events, about_it) =
            (Api::<Event>::default_namespaced(client.clone()), ListParams::default().fields("regarding.name=stock"));
        let event = eventually("an event", async || Ok(events.list(&about_it).await?.items.pop())).await?;
        ensure!(event.regarding.uid == map.metadata.uid);
        maps.delete("stock", &DeleteParams::default()).await?;
        eventually("the ConfigMap to go", async || Ok(maps.get_opt("stock").await?.is_none().then_some(()))).await
    };
    while_running(controller, test).await
}
