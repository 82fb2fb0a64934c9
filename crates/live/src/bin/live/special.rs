//! Calls that only some kinds have, and what comes back beside an object.

use std::sync::mpsc;

use crate::Cluster;
use anyhow::{Result, ensure};
use k8s_types::Quantity;
use k8s_types::api::apps::v1::{DaemonSet, Deployment, ReplicaSet, StatefulSet};
use k8s_types::api::authentication::v1::{TokenRequest, TokenReview};
use k8s_types::api::core::v1::{ConfigMap, EphemeralContainer, Node, Pod, ServiceAccount};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types_kube::{Api, Kube};
use k8s_types_live::PATIENCE;
use kube::api::{AttachParams, Patch, PatchParams, PostParams};

use crate::kinds::sample;

/// The Pod has no Node, so the server answers by itself and dials nothing.
pub async fn pods_without_a_kubelet(cluster: &Cluster) -> Result<()> {
    let api = Api::<Pod>::default_namespaced(cluster.client()?);
    let (pods, name) = (api.to_stock(), "unplaced");
    let mut pod: Pod = sample(name)?;
    pod.spec.containers.truncate(1);
    api.create(&PostParams::default(), &pod).await?;

    ensure!(pods.logs(name, &Default::default()).await?.is_empty());
    let params = AttachParams::default();
    for refusal in [
        pods.exec(name, ["true"], &params).await.err(),
        pods.attach(name, &params).await.err(),
        pods.portforward(name, &[80]).await.err(),
    ] {
        let lacks_a_host =
            matches!(&refusal, Some(kube::Error::Api(status)) if status.message.contains("host assigned"));
        ensure!(lacks_a_host, "{refusal:?}");
    }

    let mut partial = Kube::<Pod>::default();
    let debugger = EphemeralContainer { name: "debug".into(), image: "example.com/sh:1".into(), ..Default::default() };
    partial.spec.ephemeral_containers.push(debugger);
    pods.patch_ephemeral_containers(name, &PatchParams::default(), &Patch::Strategic(partial)).await?;
    let mut pod = pods.get_ephemeral_containers(name).await?;
    ensure!(pod.spec.ephemeral_containers[0].name == "debug");

    let half: Quantity = "500m".parse()?;
    pod.spec.containers[0].resources.requests.insert("cpu", half.clone());
    pods.replace_resize(name, &PostParams::default(), &pod).await?;
    ensure!(pods.get_resize(name).await?.spec.containers[0].resources.requests["cpu"] == half);

    let evict = async { Ok(pods.evict(name, &Default::default()).await?) };
    let (_, status) =
        tokio::try_join!(async { anyhow::Ok(api.wait_until(name, PATIENCE, |pod| pod.is_none()).await?) }, evict)?;
    ensure!(status.is_success() && api.get_opt(name).await?.is_none());
    Ok(())
}

pub async fn restarts_cordons_and_tokens(cluster: &Cluster) -> Result<()> {
    let (client, params) = (cluster.client()?, PostParams::default());
    macro_rules! restart {
        ($($kind:ty),*) => {$(
            let api = Api::<$kind>::default_namespaced(client.clone());
            api.create(&params, &sample("restarted")?).await?;
            ensure!(api.to_stock().restart("restarted").await?.spec.template.metadata.annotations.len() == 1);
        )*};
    }
    restart!(DaemonSet, Deployment, ReplicaSet, StatefulSet);

    // Each way to say "false on purpose", after the way that does not.
    let (nodes, forced) = (Api::<Node>::all(client.clone()), PatchParams::apply("tests").force());
    let mut node = Node::default();
    node.metadata.name = "cordoned".into();
    nodes.create(&params, &node).await?;
    let cordon = async || {
        ensure!(nodes.cordon("cordoned").await?.spec.unschedulable);
        Ok(())
    };
    cordon().await?;
    ensure!(nodes.apply(&forced, &node).await?.spec.unschedulable);
    ensure!(!nodes.uncordon("cordoned").await?.spec.unschedulable);
    cordon().await?;
    let edited = nodes.edit("cordoned", &PatchParams::default(), |node| node.spec.unschedulable = false).await?;
    ensure!(!edited.spec.unschedulable);
    cordon().await?;
    let claim = ApplyConfiguration::new(&node)?.claim("spec.unschedulable")?.into_patch();
    ensure!(!nodes.patch("cordoned", &forced, &claim).await?.spec.unschedulable);

    let accounts = Api::<ServiceAccount>::default_namespaced(client.clone());
    let mut review = TokenReview::default();
    review.spec.token = accounts.create_token_request("default", &params, &TokenRequest::default()).await?.status.token;
    let user = Api::<TokenReview>::all(client).create(&params, &review).await?.status.user;
    ensure!(user.username == "system:serviceaccount:default:default");
    Ok(())
}

pub async fn warnings_arrive(cluster: &Cluster) -> Result<()> {
    let (sender, warnings) = mpsc::channel();
    let api = Api::<ConfigMap>::default_namespaced(cluster.client()?);
    let api = api.on_warning(move |text| _ = sender.send(text.to_owned()));
    let misspelt = k8s_types::json::from_str(r#"{"metadata":{"name":"warned"},"daat":{},"é":1}"#)?;
    api.create(&PostParams::default(), &misspelt).await?;
    let warnings: Vec<_> = warnings.try_iter().collect();
    ensure!(warnings == [r#"unknown field "daat""#, r#"unknown field "é""#], "{warnings:?}");
    Ok(())
}
