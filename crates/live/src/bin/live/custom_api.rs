//! A custom resource on our `Api` and watchers.

use crate::Cluster;
use anyhow::{Context, Result, ensure};
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt};
use k8s_types::api::core::v1::ServicePort;
use k8s_types::patch::{Patch, PatchType};
use k8s_types::{Format, Quantity, json};
use k8s_types_kube::{Api, metadata_watcher, watcher};
use k8s_types_live::PATIENCE;
use kube::api::{DeleteParams, ListParams, PatchParams, PostParams};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{Config, Event};
use kube::{CustomResource, ResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::custom::install;
use crate::kinds::get;
use crate::tap::Tap;

#[derive(CustomResource, Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Queue", namespaced, status = "QueueStatus")]
#[kube(scale(spec_replicas_path = ".spec.replicas", status_replicas_path = ".status.replicas"))]
#[serde(default)]
struct QueueSpec {
    replicas: i32,
    ports: Vec<ServicePort>,
    memory: Option<Quantity>,
    /// Its schema admits any text.
    address: Option<std::net::IpAddr>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
struct QueueStatus {
    replicas: i32,
}

async fn queues(client: kube::Client) -> Result<Api<Queue>> {
    install::<Queue>(&client).await?;
    Ok(Api::default_namespaced(client))
}

/// Stores a spec as it is written, and labels the object with its set.
async fn store(api: &Api<Queue>, name: &str, set: &str, spec: Value) -> Result<()> {
    let metadata = json!({"name": name, "labels": {"set": set}});
    let object = json!({"apiVersion": "example.com/v1", "kind": "Queue", "metadata": metadata, "spec": spec});
    api.patch_metadata(name, &PatchParams::apply("user"), &Patch::new(PatchType::Apply, object)).await?;
    Ok(())
}

pub async fn every_call_works(cluster: &Cluster) -> Result<()> {
    let (api, post, patch) = (queues(cluster.client()?).await?, PostParams::default(), PatchParams::apply("tests"));
    let mut queue = api.create(&post, &Queue::new("calls", QueueSpec::default())).await?;
    queue.spec.replicas = 1;
    queue = api.replace("calls", &post, &queue).await?;
    queue.spec.replicas = 2;
    queue = api.apply(&patch.clone().force(), &queue).await?;
    ensure!(queue.spec.replicas == 2);
    queue.status = Some(QueueStatus { replicas: 1 });
    api.apply_status(&patch, &queue).await?;
    api.edit_status("calls", &patch, |queue| queue.status.get_or_insert_default().replicas += 1).await?;
    ensure!(api.edit("calls", &patch, |queue| queue.status = None).await.is_err());
    ensure!(api.edit_status("calls", &patch, |queue| queue.spec.replicas = 9).await.is_err());

    let mut scale = api.get_scale("calls").await?;
    ensure!((scale.spec.replicas, scale.status.replicas) == (2, 2));
    scale.spec.replicas = 3;
    api.replace_scale("calls", &post, &scale).await?;
    api.wait_until("calls", PATIENCE, |queue| queue.is_some_and(|queue| queue.spec.replicas == 3)).await?;

    let only_it = Config::default().fields("metadata.name=calls");
    let whole =
        std::pin::pin!(watcher(api.clone(), only_it.clone().streaming_lists()).applied_objects()).try_next().await?;
    let tap = Tap::default();
    let tapped = Api::<Queue>::default_namespaced(tap.around(cluster.client()?));
    let mut partial = std::pin::pin!(metadata_watcher(tapped, only_it).touched_objects());
    ensure!(partial.try_next().await?.context("no event")?.metadata == whole.context("no event")?.metadata);

    ensure!(api.delete("calls", &DeleteParams::default()).await?.is_right());
    ensure!(partial.try_next().await?.is_some() && api.get_opt("calls").await?.is_none());
    ensure!(
        tap.switches().exchanges.iter().all(|(_, _, received)| received.starts_with(Format::Protobuf.content_type()))
    );
    Ok(())
}

pub async fn an_edit_changes_nothing_else(cluster: &Cluster) -> Result<()> {
    let (api, params) = (queues(cluster.client()?).await?, PatchParams::default());
    store(&api, "edited", "edit", json!({"ports": [{"port": 80}], "memory": "1024Mi"})).await?;
    let path = "/apis/example.com/v1/namespaces/default/queues/edited";
    let stored = async || anyhow::Ok(json::from_slice::<Value>(&get(api.client(), path, Format::Json).await?)?);
    let before = stored().await?;
    api.edit("edited", &params, |_| {}).await?;
    ensure!(stored().await? == before);

    api.edit("edited", &params, |queue| queue.spec.ports[0].name = "http".into()).await?;
    let mut spec = before["spec"].clone();
    spec["ports"][0]["name"] = "http".into();
    ensure!(stored().await?["spec"] == spec && spec["memory"] == "1024Mi");

    api.replace("edited", &PostParams::default(), &api.get("edited").await?).await?;
    ensure!(stored().await?["spec"]["memory"] == "1Gi", "a replace is no longer a full write");
    Ok(())
}

/// Those that lose the race meet a conflict, or find that the item that they remove is gone.
pub async fn edits_at_the_same_time_are_all_kept(cluster: &Cluster) -> Result<()> {
    const EDITS: i32 = 6;
    let (api, params) = (queues(cluster.client()?).await?, PatchParams::default());
    let ports: Vec<_> = (0..=EDITS).map(|port| json!({"port": port})).collect();
    store(&api, "raced", "race", json!({"ports": ports})).await?;
    try_join_all((0..EDITS).map(|_| api.edit("raced", &params, |queue| queue.spec.replicas += 1))).await?;
    try_join_all((0..EDITS).map(|_| api.edit("raced", &params, |queue| _ = queue.spec.ports.pop()))).await?;
    let spec = api.get("raced").await?.spec;
    ensure!(spec.replicas == EDITS && spec.ports.len() == 1, "{spec:?}");
    Ok(())
}

pub async fn one_bad_object_stops_nothing(cluster: &Cluster) -> Result<()> {
    let (api, bad) = (queues(cluster.client()?).await?, json!({"address": "nowhere"}));
    let names_it = |error: &dyn std::fmt::Display, name: &str| {
        let message = error.to_string();
        ensure!(message.contains(&format!("default/{name}")) && message.contains("spec.address"), "{message}");
        Ok(())
    };
    store(&api, "bad", "mixed", bad.clone()).await?;
    store(&api, "good", "mixed", json!({})).await?;
    let selection = ListParams::default().labels("set=mixed");
    ensure!(api.to_stock().list(&selection).await.is_err(), "the object is not bad");
    names_it(&api.list(&selection).await.err().context("the list hides an object")?, "bad")?;
    let list = api.list_lenient(&selection).await?;
    ensure!(list.items.len() == 1 && list.undecodable.len() == 1);
    names_it(&list.undecodable[0], "bad")?;

    let mut events = watcher(api.clone(), Config::default().labels("set=mixed"));
    let first: Vec<_> = events.by_ref().take(4).collect().await;
    let [Ok(Event::Init), Err(error), Ok(Event::InitApply(_)), Ok(Event::InitDone)] = &first[..] else {
        anyhow::bail!("{first:?}")
    };
    names_it(error, "bad")?;
    store(&api, "worse", "mixed", bad).await?;
    store(&api, "bad", "mixed", json!({})).await?;
    let later: Vec<_> = events.take(2).collect().await;
    let [Err(error), Ok(Event::Apply(mended))] = &later[..] else { anyhow::bail!("{later:?}") };
    names_it(error, "worse")?;
    ensure!(mended.name_any() == "bad");

    // The reply to a deletion is a Status, so even a bad object can be deleted.
    api.delete("worse", &DeleteParams::default()).await?;
    ensure!(api.delete_collection(&DeleteParams::default(), &selection).await?.unwrap_left().items.len() == 2);
    Ok(())
}
