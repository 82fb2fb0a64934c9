//! Whole controllers.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use futures::StreamExt;
use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{ConfigMap, Event};
use k8s_types::prelude::*;
use k8s_types_kube::{Api, Kube};
use k8s_types_live::{Cluster, eventually};
use kube::Resource as _;
use kube::api::{DeleteParams, ListParams, Patch, PatchParams, PostParams};
use kube::runtime::controller::{Action, Controller};
use kube::runtime::events::{self, EventType, Recorder};
use kube::runtime::{finalizer, watcher};

use crate::kinds::sample;
use crate::operator::{self, FINALIZER, Website, WebsiteSpec};

async fn while_running(controller: impl Future, test: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::select! {
        _ = controller => bail!("the controller stopped"),
        outcome = test => outcome,
    }
}

pub async fn the_operator_converges(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    crate::custom::install::<Website>(&client).await?;
    let (websites, deployments) = (
        kube::Api::<Website>::default_namespaced(client.clone()),
        Api::<Deployment>::default_namespaced(client.clone()),
    );
    let has_ready = async |status: &str| {
        let website = websites.get("shop").await?;
        let conditions = website.status.clone().unwrap_or_default().conditions;
        let is_current = conditions.is_condition_current_for("Ready", website.metadata.generation.unwrap_or(0));
        Ok((is_current && conditions.condition("Ready").is_some_and(|ready| ready.status == status)).then_some(website))
    };
    let test = async {
        let spec = WebsiteSpec { replicas: 2, template: sample::<Deployment>("")?.spec.template };
        websites.create(&PostParams::default(), &Website::new("shop", spec)).await?;
        let website = eventually("Ready=False", async || has_ready("False").await).await?;
        ensure!(website.metadata.finalizers == Some(vec![FINALIZER.into()]));

        // There is no Deployment controller here, so the test plays it.
        let mut deployment = deployments.get("shop").await?;
        ensure!(
            deployment.spec.replicas == Some(2) && deployment.controller().is_some_and(|owner| owner.kind == "Website")
        );
        let status = &mut deployment.status;
        (status.replicas, status.ready_replicas, status.available_replicas) = (2, 2, 2);
        status.observed_generation = deployment.metadata.generation;
        deployments.replace_status("shop", &PostParams::default(), &deployment).await?;
        eventually("Ready=True", async || has_ready("True").await).await?;

        websites
            .patch("shop", &PatchParams::default(), &Patch::Merge(serde_json::json!({"spec": {"replicas": 3}})))
            .await?;
        eventually("Ready=False again", async || has_ready("False").await).await?;
        deployments.delete("shop", &DeleteParams::default()).await?;
        eventually("a new Deployment", async || {
            Ok(deployments.get_opt("shop").await?.filter(|new| new.spec.replicas == Some(3)))
        })
        .await?;

        websites.delete("shop", &DeleteParams::default()).await?;
        eventually("the Website to go", async || Ok(websites.get_opt("shop").await?.is_none().then_some(()))).await?;
        ensure!(deployments.get_opt("shop").await?.is_none());
        Ok(())
    };
    while_running(operator::run(client.clone()), test).await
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
        let (events, about_it) = (
            Api::<Event>::default_namespaced(client.clone()),
            ListParams::default().fields("involvedObject.name=stock"),
        );
        let event = eventually("an event", async || Ok(events.list(&about_it).await?.items.pop())).await?;
        ensure!(event.involved_object.uid == map.metadata.uid);
        maps.delete("stock", &DeleteParams::default()).await?;
        eventually("the ConfigMap to go", async || Ok(maps.get_opt("stock").await?.is_none().then_some(()))).await
    };
    while_running(controller, test).await
}
