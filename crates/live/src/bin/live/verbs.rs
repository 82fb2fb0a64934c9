//! The calls of `Api`.

use crate::Cluster;
use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt};
use k8s_types::api::admissionregistration::v1::ValidatingAdmissionPolicy;
use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::autoscaling::v2::HorizontalPodAutoscaler;
use k8s_types::api::core::v1::ConfigMap;
use k8s_types::api::flowcontrol::v1::FlowSchema;
use k8s_types::api::policy::v1::PodDisruptionBudget;
use k8s_types::api::scheduling::v1::PriorityClass;
use k8s_types::patch::{self, Patch, PatchType};
use k8s_types::prelude::*;
use k8s_types::{Format, WatchEvent};
use k8s_types_kube::Api;
use k8s_types_live::eventually;
use kube::api::{DeleteParams, ListParams, PatchParams, PostParams, WatchParams};
use serde_json::json;

use crate::kinds::sample;
use crate::tap::Tap;

pub async fn seven_groups_over_protobuf(cluster: &Cluster) -> Result<()> {
    let tap = Tap::default();
    let client = || Ok::<_, anyhow::Error>(tap.around(cluster.client()?));
    life_cycle(Api::<ConfigMap>::default_namespaced(client()?)).await?;
    life_cycle(Api::<Deployment>::default_namespaced(client()?)).await?;
    life_cycle(Api::<FlowSchema>::all(client()?)).await?;
    life_cycle(Api::<ValidatingAdmissionPolicy>::all(client()?)).await?;
    life_cycle(Api::<PodDisruptionBudget>::default_namespaced(client()?)).await?;
    life_cycle(Api::<PriorityClass>::all(client()?)).await?;
    life_cycle(Api::<HorizontalPodAutoscaler>::default_namespaced(client()?)).await?;
    let protobuf = Format::Protobuf.content_type();
    for (method, sent, received) in &tap.switches().exchanges {
        let has_object = method == "POST" || method == "PUT";
        ensure!(
            received == protobuf && (!has_object || sent == protobuf),
            "{method} sent {sent} and received {received}"
        );
    }
    Ok(())
}

async fn life_cycle<T: k8s_types::Resource + k8s_types::ApiMessage>(api: Api<T>) -> Result<()> {
    let created = api.create(&PostParams::default(), &sample("cycle")?).await.context(T::KIND)?;
    ensure!(!created.metadata().uid.is_empty());
    // The server itself updates a FlowSchema's status, so a replace may meet a conflict.
    let replace = async || {
        let mut object = api.get("cycle").await?;
        object.set_label("step", "replaced");
        Ok(Some(api.replace("cycle", &PostParams::default(), &object).await?))
    };
    let mut current = eventually(T::KIND, replace).await?;
    ensure!(current.label("step") == Some("replaced"));
    for patch_type in [PatchType::Strategic, PatchType::Merge, PatchType::Json] {
        let (mut wanted, step) = (current.clone(), format!("{patch_type:?}"));
        wanted.set_label("step", &step);
        current = api.patch("cycle", &PatchParams::default(), &patch::diff(patch_type, &current, &wanted)?).await?;
        ensure!(current.label("step") == Some(&step), "{} after {step}", T::KIND);
    }
    api.delete("cycle", &DeleteParams::default()).await?;
    ensure!(api.get_opt("cycle").await?.is_none());
    Ok(())
}

pub async fn subresources(cluster: &Cluster) -> Result<()> {
    let api = Api::<Deployment>::default_namespaced(cluster.client()?);
    api.create(&PostParams::default(), &sample("scaled")?).await?;
    let mut scale = api.get_scale("scaled").await?;
    scale.spec.replicas = 4;
    ensure!(api.replace_scale("scaled", &PostParams::default(), &scale).await?.spec.replicas == 4);
    let to_zero = Patch::new(PatchType::Merge, json!({"spec": {"replicas": 0}}));
    api.patch_scale("scaled", &PatchParams::default(), &to_zero).await?;
    let mut deployment = api.get_status("scaled").await?;
    ensure!(deployment.spec.replicas == Some(0));
    deployment.status.replicas = 2;
    ensure!(api.replace_status("scaled", &PostParams::default(), &deployment).await?.status.replicas == 2);
    let mut partial = Deployment::default();
    (partial.metadata.name, partial.status.ready_replicas) = ("scaled".into(), 1);
    let status = api.apply_status(&PatchParams::apply("tests"), &partial).await?.status;
    ensure!((status.replicas, status.ready_replicas) == (2, 1));
    Ok(())
}

pub async fn pages_metadata_and_collections(cluster: &Cluster) -> Result<()> {
    let api = Api::<ConfigMap>::default_namespaced(cluster.client()?);
    let (selection, names) = (ListParams::default().labels("set=paged"), ["p0", "p1", "p2", "p3", "p4"]);
    let start = api.list(&selection).await?.metadata.resource_version;
    for name in names {
        let mut map: ConfigMap = sample(name)?;
        map.set_label("set", "paged");
        api.create(&PostParams::default(), &map).await?;
    }
    let page = api.list(&selection.clone().limit(2)).await?;
    ensure!(page.items.len() == 2 && !page.metadata.continue_.is_empty());
    let all: Vec<_> = api.list_paged(&selection.clone().limit(2)).try_collect().await?;
    ensure!(all.iter().map(MetadataExt::name).eq(names));
    ensure!(api.get_metadata("p3").await?.metadata == all[3].metadata);
    ensure!(
        api.list_metadata(&selection)
            .await?
            .items
            .iter()
            .map(|item| &item.metadata)
            .eq(all.iter().map(|map| &map.metadata))
    );
    let params = WatchParams::default().labels("set=paged");
    ensure!(api.watch(&params, &start).await?.next().await.context("no event")?? == WatchEvent::Added(all[0].clone()));
    let first = api.watch_metadata(&params, &start).await?.next().await.context("no event")??;
    ensure!(first.object().is_some_and(|object| object.metadata == all[0].metadata));
    let labelled = Patch::new(PatchType::Merge, json!({"metadata": {"labels": {"a": "b"}}}));
    ensure!(api.patch_metadata("p1", &PatchParams::default(), &labelled).await?.metadata.labels["a"] == "b");
    ensure!(api.get_metadata_opt("absent").await?.is_none());
    let deleted = api.delete_collection(&DeleteParams::default(), &selection).await?.left().context("no list")?;
    ensure!(deleted.items.len() == names.len() && api.list(&selection).await?.items.is_empty());
    Ok(())
}

pub async fn errors_are_kubes(cluster: &Cluster) -> Result<()> {
    let api = Api::<ConfigMap>::default_namespaced(cluster.client()?);
    let status = |outcome: kube::Result<ConfigMap>| match outcome {
        Err(kube::Error::Api(status)) => Ok(status),
        other => anyhow::bail!("{other:?}"),
    };
    ensure!(status(api.get("absent").await)?.is_not_found());
    let stored = api.create(&PostParams::default(), &sample("errors")?).await?;
    ensure!(status(api.create(&PostParams::default(), &sample("errors")?).await)?.is_already_exists());
    let invalid = status(api.create(&PostParams::default(), &sample("Not_A_Name")?).await)?;
    ensure!(invalid.is_invalid() && invalid.details.context("no details")?.causes[0].field == "metadata.name");
    let mut edited = stored.clone();
    edited.set_label("a", "b");
    for patch_type in [PatchType::Strategic, PatchType::Merge, PatchType::Json] {
        let stale = patch::diff(patch_type, &stored, &edited)?.with_resource_version("1");
        ensure!(status(api.patch("errors", &PatchParams::default(), &stale).await)?.is_conflict(), "{patch_type:?}");
    }
    Ok(())
}
