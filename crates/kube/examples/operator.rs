//! An operator: each `Website` owns a Deployment, has a finalizer, and reports a `Ready` condition.
//!
//! `--crd` prints the CustomResourceDefinition. Otherwise it runs against the current kubeconfig context.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use futures::StreamExt;
use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::PodTemplateSpec;
use k8s_types::api::meta::v1::Condition;
use k8s_types::conditions::{HasConditions, StatusCondition};
use k8s_types::{Map, Time};
use k8s_types_kube::{Api, from_openapi, watcher};
use kube::api::{DeleteParams, Patch, PatchParams};
use kube::runtime::controller::{self, Action, Controller};
use kube::runtime::{WatchStreamExt, finalizer};
use kube::{Client, CustomResource, CustomResourceExt, Resource, ResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const FINALIZER: &str = "example.com/website";

#[derive(CustomResource, Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Website", namespaced, status = "WebsiteStatus")]
pub struct WebsiteSpec {
    pub replicas: i32,
    pub template: PodTemplateSpec,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct WebsiteStatus {
    #[serde(default)]
    #[schemars(schema_with = "k8s_types::json_schema::conditions")]
    pub conditions: Vec<Condition>,
}

/// The runtime wants a `std::error::Error`, which `anyhow::Error` is not.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
struct Error(#[from] anyhow::Error);

fn desired_deployment(website: &Website) -> anyhow::Result<Deployment> {
    let labels = Map::from([("example.com/website", website.name_any())]);
    let mut deployment = Deployment::default();
    deployment.metadata.name = website.name_any().into();
    deployment.metadata.owner_references.push(from_openapi(&website.controller_owner_ref(&()).context("no uid")?)?);
    deployment.spec.replicas = Some(website.spec.replicas);
    deployment.spec.template = website.spec.template.clone();
    deployment.spec.template.metadata.labels.extend(&labels);
    deployment.spec.selector.get_or_insert_default().match_labels = labels;
    Ok(deployment)
}

async fn converge(
    website: &Website,
    websites: &kube::Api<Website>,
    deployments: &Api<Deployment>,
) -> anyhow::Result<()> {
    let deployment = deployments.apply(&PatchParams::apply("website").force(), &desired_deployment(website)?).await?;
    let is_current = deployment.status.observed_generation == deployment.metadata.generation;
    let ready = match is_current && deployment.status.available_replicas >= website.spec.replicas {
        true => Condition::new("Ready", true, "Available", "every replica is available"),
        false => Condition::new("Ready", false, "Waiting", "the Deployment is rolling out"),
    };
    let mut status = website.status.clone().unwrap_or_default();
    if status
        .conditions
        .set_condition(ready.with_observed_generation(website.metadata.generation.unwrap_or(0)), Time::now())
    {
        let patch = Patch::Merge(serde_json::json!({"status": status}));
        websites.patch_status(&website.name_any(), &PatchParams::default(), &patch).await?;
    }
    Ok(())
}

async fn clean_up(website: &Website, deployments: &Api<Deployment>) -> anyhow::Result<()> {
    deployments.delete_opt(&website.name_any(), &DeleteParams::default()).await?;
    Ok(())
}

async fn reconcile(website: Arc<Website>, client: Arc<Client>) -> Result<Action, finalizer::Error<Error>> {
    let namespace = website.namespace().unwrap_or_default();
    let websites = kube::Api::<Website>::namespaced(Client::clone(&client), &namespace);
    let deployments = Api::<Deployment>::namespaced(Client::clone(&client), &namespace);
    finalizer(&websites, FINALIZER, website, |event| async {
        match event {
            finalizer::Event::Apply(website) => converge(&website, &websites, &deployments).await?,
            finalizer::Event::Cleanup(website) => clean_up(&website, &deployments).await?,
        }
        Ok(Action::await_change())
    })
    .await
}

pub async fn run(client: Client) {
    // The custom resource comes through kube's own JSON watcher, and its children through ours.
    let deployments = watcher(Api::<Deployment>::all(client.clone()), Default::default()).touched_objects();
    Controller::new(kube::Api::<Website>::all(client.clone()), Default::default())
        .owns_stream(deployments)
        .run(reconcile, |_, _, _| Action::requeue(Duration::from_secs(1)), Arc::new(client))
        .for_each(|outcome| async move {
            match outcome {
                // A Deployment's last event may come after its Website is gone.
                Ok(_) | Err(controller::Error::ObjectNotFound(_)) => {}
                Err(error) => eprintln!("{error}"),
            }
        })
        .await;
}

#[tokio::main(flavor = "current_thread")]
pub async fn main() -> anyhow::Result<()> {
    if std::env::args().any(|argument| argument == "--crd") {
        println!("{}", k8s_types::json::to_string_pretty(&Website::crd())?);
    } else {
        run(Client::try_default().await?).await;
    }
    Ok(())
}
