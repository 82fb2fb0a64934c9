//! The example operator, through all that can happen to one of its resources.

use std::time::Duration;

use crate::Cluster;
use anyhow::{Context, Result, ensure};
use k8s_types::api::apps::v1::StatefulSet;
use k8s_types::api::core::v1::{PersistentVolumeClaim, Secret, Service};
use k8s_types::api::events::v1::Event;
use k8s_types::patch::{Patch, PatchType};
use k8s_types::prelude::*;
use k8s_types_kube::Api;
use k8s_types_live::{PATIENCE, eventually};
use kube::api::{DeleteParams, ListParams, PatchParams, PostParams};
use serde_json::{Value, json};

use crate::controllers::while_running;
use crate::kinds::sample;
use crate::operator::{self, Database, FINALIZER, LABEL};
use crate::tap::Tap;

const NAME: &str = "orders";

struct Scene {
    /// Around the operator's client only.
    tap: Tap,
    client: kube::Client,
    databases: Api<Database>,
    sets: Api<StatefulSet>,
}

pub async fn the_operator_converges(cluster: &mut Cluster) -> Result<()> {
    let (client, tap) = (cluster.client()?, Tap::default());
    crate::custom::install::<Database>(&client).await?;
    let operator = operator::run(tap.around(cluster.client()?));
    let (databases, sets) = (Api::default_namespaced(client.clone()), Api::default_namespaced(client.clone()));
    let scene = Scene { tap, client, databases, sets };
    let test = async {
        scene.create().await.context("create")?;
        scene.stays_quiet().await.context("after the create")?;
        scene.edit().await.context("edit")?;
        scene.outside_edits().await.context("outside edits")?;
        scene.stays_quiet().await.context("after the edits")?;
        cluster.restart().await?;
        scene.stays_quiet().await.context("after a killed server")?;
        scene.outside_edits().await.context("outside edits after a killed server")?;
        scene.delete().await.context("delete")?;
        scene.taken_names().await.context("taken names")
    };
    while_running(operator, test).await
}

impl Scene {
    fn api<T: k8s_types::Resource<Scope = k8s_types::NamespaceScope> + k8s_types::ApiMessage>(&self) -> Api<T> {
        Api::default_namespaced(self.client.clone())
    }

    async fn apply(&self, version: &str, template: Value) -> Result<Database> {
        let spec = json!({"version": version, "storage": "1024Mi", "template": template});
        let object =
            json!({"apiVersion": "example.com/v1", "kind": "Database", "metadata": {"name": NAME}, "spec": spec});
        let params = PatchParams::apply("user").validation_strict();
        let stored = self.databases.patch(NAME, &params, &Patch::new(PatchType::Apply, object)).await?;
        ensure!(*stored.spec.template.as_value() == template, "stored as {}", stored.spec.template.as_value());
        Ok(stored)
    }

    async fn wait_for_reason(&self, reason: &str) -> Result<Database> {
        let has_it = |database: Option<&Database>| {
            let ready = database.and_then(|database| database.status.as_ref()?.conditions.condition("Ready"));
            let generation = database.and_then(|database| database.metadata.generation);
            ready.is_some_and(|ready| ready.reason == reason && Some(ready.observed_generation) == generation)
        };
        self.databases
            .wait_until(NAME, PATIENCE, has_it)
            .await
            .with_context(|| reason.to_owned())?
            .context("it is gone")
    }

    /// There is no StatefulSet controller here, so the test plays it.
    async fn roll_out(&self) -> Result<Database> {
        self.wait_for_reason("RollingOut").await?;
        let finish = |set: &mut StatefulSet| {
            let status = &mut set.status;
            (status.replicas, status.ready_replicas, status.updated_replicas) = (1, 1, 1);
            status.observed_generation = set.metadata.generation;
        };
        self.sets.edit_status(NAME, &PatchParams::default(), finish).await?;
        self.wait_for_reason("Running").await
    }

    async fn create(&self) -> Result<()> {
        self.apply("17", json!({})).await?;
        let database = self.roll_out().await?;
        ensure!(database.metadata.finalizers == Some(vec![FINALIZER.into()]));
        let (service, secret) = (self.api::<Service>().get(NAME).await?, self.api::<Secret>().get(NAME).await?);
        ensure!(secret.is_controlled_by(&database) && secret.data["password"].len() == 32);
        ensure!(service.is_controlled_by(&database) && self.sets.get(NAME).await?.is_controlled_by(&database));
        let events = self.api::<Event>().list(&ListParams::default().fields("regarding.kind=Database")).await?;
        let reasons: Vec<_> = events.items.iter().map(|event| event.reason.as_str()).collect();
        ensure!(reasons == ["CreatedSecret", "CreatedService", "CreatedStatefulSet"], "{reasons:?}");
        Ok(())
    }

    /// Someone else's annotation makes the operator look, and is no drift.
    async fn stays_quiet(&self) -> Result<()> {
        self.tap.switches().writes.clear();
        let poke = |set: &mut StatefulSet| {
            // Here, since the pass may be over before the edit's reply comes.
            self.tap.switches().paths.clear();
            set.set_annotation("poked", set.metadata.resource_version.clone());
        };
        eventually("the server", async || Ok(Some(self.sets.edit(NAME, &PatchParams::default(), poke).await?))).await?;
        // A whole pass ends with a read of the Database itself.
        let has_passed =
            async || Ok(self.tap.switches().paths.iter().any(|path| path.ends_with("/databases/orders")).then_some(()));
        eventually("a pass", has_passed).await?;
        tokio::time::sleep(Duration::from_secs(1)).await;
        let writes = &self.tap.switches().writes;
        ensure!(writes.is_empty(), "it wrote: {writes:?}");
        Ok(())
    }

    async fn edit(&self) -> Result<()> {
        // The schema admits it, and the StatefulSet's rules do not.
        self.apply("17", json!({"spec": {"containers": [{"name": "no-image"}]}})).await?;
        self.wait_for_reason("Failed").await?;

        let postgres = json!({
            "name": "postgres",
            "readinessProbe": null,
            "env": [{"name": "PGDATA", "$patch": "delete"}],
            "ports": [{"containerPort": 5432, "name": "pg"}],
            "resources": {"limits": {"memory": "1024Mi"}},
        });
        self.apply("18", json!({"spec": {"hostNetwork": false, "containers": [postgres]}})).await?;
        self.roll_out().await?;
        let containers = self.sets.get(NAME).await?.spec.template.spec.containers;
        let [postgres] = &containers[..] else { anyhow::bail!("{containers:?}") };
        ensure!(postgres.image == "postgres:18" && postgres.readiness_probe.is_none() && postgres.env.len() == 1);
        ensure!(postgres.ports[0].name == "pg" && postgres.resources.limits["memory"].to_string() == "1Gi");
        Ok(())
    }

    async fn outside_edits(&self) -> Result<()> {
        let (params, services, secrets) = (PatchParams::default(), self.api::<Service>(), self.api::<Secret>());
        let password = secrets.get(NAME).await?.data;
        self.sets.edit(NAME, &params, |set| set.spec.replicas = Some(5)).await?;
        self.sets.wait_until(NAME, PATIENCE, |set| set.is_some_and(|set| set.spec.replicas == Some(1))).await?;
        secrets.edit(NAME, &params, |secret| secret.metadata.labels.clear()).await?;
        let secret = secrets.wait_until(NAME, PATIENCE, |secret| secret.is_some_and(|it| it.label(LABEL).is_some()));
        ensure!(secret.await?.context("no Secret")?.data == password, "the password changed");
        services.delete(NAME, &DeleteParams::default()).await?;
        services.wait_until(NAME, PATIENCE, |service| service.is_some()).await?;
        self.roll_out().await.map(drop)
    }

    async fn delete(&self) -> Result<()> {
        let (claims, mut claim) =
            (self.api::<PersistentVolumeClaim>(), sample::<PersistentVolumeClaim>("data-orders-0")?);
        claim.metadata.labels = self.sets.get(NAME).await?.spec.selector.context("no selector")?.match_labels;
        claims.create(&PostParams::default(), &claim).await?;
        self.databases.delete(NAME, &DeleteParams::default()).await?;
        self.databases.wait_until(NAME, PATIENCE, |database| database.is_none()).await?;
        ensure!(self.sets.get_opt(NAME).await?.is_none());
        // A real server gives a claim a finalizer, and no controller is here to lift it.
        ensure!(claims.get_opt("data-orders-0").await?.is_none_or(|claim| claim.is_being_deleted()));
        ensure!(!claims.get("seed").await?.is_being_deleted());
        Ok(())
    }

    /// No garbage collector is here, so the Secret of the first Database is left, and is not the second's.
    async fn taken_names(&self) -> Result<()> {
        let secret = self.api::<Secret>().get(NAME).await?;
        let set = self.sets.create(&PostParams::default(), &sample(NAME)?).await?;
        self.apply("17", json!({})).await?;
        self.wait_for_reason("Failed").await?;
        self.databases.delete(NAME, &DeleteParams::default()).await?;
        self.databases.wait_until(NAME, PATIENCE, |database| database.is_none()).await?;
        ensure!(self.api::<Secret>().get(NAME).await? == secret && self.sets.get(NAME).await? == set);
        Ok(())
    }
}
