//! The obvious call does what it seems to.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::Cluster;
use anyhow::{Context, Result, ensure};
use futures::StreamExt;
use k8s_types::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_types::api::core::v1::{ConfigMap, PodSpec, PodTemplate, Secret, Service};
use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::api::networking::v1::NetworkPolicy;
use k8s_types::api::rbac::v1::{ClusterRoleBinding, RoleRef, Subject};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::patch::{Override, Patch, PatchType};
use k8s_types::{DecodeOptions, new, yaml};
use k8s_types_kube::{Action, Api, Controller};
use k8s_types_live::PATIENCE;
use kube::CustomResource;
use kube::api::{PatchParams, PostParams};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::controllers::while_running;
use crate::custom::install;
use crate::kinds::sample;

#[derive(CustomResource, Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Tweak", namespaced)]
struct TweakSpec {
    pod: Override<PodSpec>,
}

fn forced() -> PatchParams {
    PatchParams::apply("ours").force()
}

fn merge(body: serde_json::Value) -> Patch {
    Patch::new(PatchType::Merge, body)
}

pub async fn a_written_zero_undoes_anothers_write(cluster: &Cluster) -> Result<()> {
    let (client, theirs) = (cluster.client()?, PatchParams::default());
    let policies = Api::<NetworkPolicy>::default_namespaced(client.clone());
    let closed: NetworkPolicy = yaml::from_str("metadata: {name: closed}\nspec: {podSelector: {}, ingress: []}")?;
    let stored = policies.apply(&forced(), &closed).await?;
    ensure!(policies.apply_if_changed(&forced(), &closed, Some(&stored)).await?.is_none());
    let open = policies.patch("closed", &theirs, &merge(json!({"spec": {"ingress": [{}]}}))).await?;
    let applied = policies.apply_if_changed(&forced(), &closed, Some(&open)).await?.context("it saw no drift")?;
    ensure!(applied.spec.ingress.is_empty() && applied.changes()[0].path == "spec.ingress", "{applied:?}");

    let deployments = Api::<Deployment>::default_namespaced(client.clone());
    deployments.create(&PostParams::default(), &sample("paused")?).await?;
    let running = new!(Deployment { metadata: ObjectMeta::named("paused"), spec: DeploymentSpec { paused: false } });
    let pause = async || deployments.patch("paused", &theirs, &merge(json!({"spec": {"paused": true}}))).await;
    ensure!(
        pause().await?.spec.paused
            && !deployments.apply(&forced(), &ApplyConfiguration::new(&running)?).await?.spec.paused
    );
    ensure!(
        pause().await?.spec.paused
            && !deployments.patch("paused", &theirs, &Patch::merge(&running)?).await?.spec.paused
    );

    let lean = deployments.with_decode_options(DecodeOptions::new().skip_managed_fields(true));
    let cached = lean.apply(&forced(), &running).await?;
    ensure!(lean.apply_if_changed(&forced(), &running, Some(&cached)).await?.is_none());

    install::<Tweak>(&client).await?;
    let pod = json!({"hostNetwork": false, "affinity": null});
    let tweak = Tweak::new("null", TweakSpec { pod: serde_json::from_value(pod.clone())? });
    ensure!(*Api::<Tweak>::default_namespaced(client).apply(&forced(), &tweak).await?.spec.pod.as_value() == pod);
    Ok(())
}

pub async fn a_stale_object_is_refused(cluster: &Cluster) -> Result<()> {
    let api = Api::<Deployment>::default_namespaced(cluster.client()?);
    let mut stale = api.create(&PostParams::default(), &sample("stale")?).await?;
    api.edit("stale", &PatchParams::default(), |newer| newer.spec.replicas = Some(7)).await?;
    ensure!(api.apply(&forced(), &stale).await.is_err(), "it overwrote a newer object");
    api.delete("stale", &Default::default()).await?;
    ensure!(api.apply(&forced(), &stale).await.is_err() && api.get_opt("stale").await?.is_none(), "it came back");
    api.create(&PostParams::default(), &sample("stale")?).await?;
    stale.status.replicas = 3;
    ensure!(api.apply_status(&forced(), &stale).await.is_err(), "it wrote the successor's status");
    stale.metadata.resource_version.clear();
    ensure!(api.apply_status(&forced(), &stale).await.is_err(), "the uid alone did not stop it");
    Ok(())
}

/// No server that we run has the field yet.
pub async fn a_field_that_the_server_lacks_is_a_warning(cluster: &Cluster) -> Result<()> {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&warnings);
    let note = move |text: &str| log.lock().iter_mut().for_each(|log| log.push(text.to_owned()));
    let (client, params) = (cluster.client()?, PostParams::default());
    let secret = new!(Secret { metadata: ObjectMeta::named("quiet"), string_data: [("a", "b")].into() });
    Api::default_namespaced(client.clone()).on_warning(note.clone()).create(&params, &secret).await?;
    let mut template: PodTemplate = sample("newer")?;
    template.template.spec.containers[0].host_cgroup_namespace = Some(true);
    Api::default_namespaced(client).on_warning(note).create(&params, &template).await?;
    let warnings = warnings.lock().map(|log| log.clone()).unwrap_or_default();
    ensure!(matches!(&warnings[..], [only] if only.contains("containers[0].hostCgroupNamespace")), "{warnings:?}");
    Ok(())
}

pub async fn a_controller_and_a_wait_outlast_a_restart(cluster: &mut Cluster) -> Result<()> {
    let binding = new!(ClusterRoleBinding {
        metadata: ObjectMeta::named("user"),
        role_ref: RoleRef { kind: "ClusterRole".into(), name: "cluster-admin".into() },
        subjects: vec![Subject { kind: "User".into(), name: "user".into() }],
    });
    Api::all(cluster.client()?).create(&PostParams::default(), &binding).await?;
    let user = cluster.user_client()?;
    let maps = Api::<ConfigMap>::default_namespaced(user.clone());
    let (sender, mut reconciled) = futures::channel::mpsc::unbounded();
    let controller = Controller::new(maps.clone(), Default::default())
        .owns(Api::<Secret>::all(user.clone()), Default::default())
        .owns(Api::<Service>::all(user.clone()), Default::default())
        .watches(Api::<Deployment>::all(user), Default::default(), |_| None)
        .run(
            |_, _| async { kube::Result::<_>::Ok(Action::await_change()) },
            |_, _, _| Action::await_change(),
            Arc::new(()),
        )
        .for_each(|outcome| {
            outcome
                .into_iter()
                .filter(|(map, _)| map.name == "after-restart")
                .for_each(|_| _ = sender.unbounded_send(()));
            async {}
        });
    let restart = async {
        tokio::time::sleep(Duration::from_secs(2)).await;
        cluster.stop();
        tokio::time::sleep(Duration::from_secs(10)).await;
        cluster.restart().await?;
        let (ready, map) = (Instant::now(), new!(ConfigMap { metadata: ObjectMeta::named("after-restart") }));
        Api::default_namespaced(cluster.client()?).create(&PostParams::default(), &map).await?;
        reconciled.next().await;
        ensure!(ready.elapsed() < Duration::from_secs(30), "it took {:?}", ready.elapsed());
        Ok(())
    };
    let wait = async { Ok(maps.wait_until("after-restart", PATIENCE, |map| map.is_some()).await?) };
    while_running(controller, async { futures::try_join!(restart, wait).map(drop) }).await
}
