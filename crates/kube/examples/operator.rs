//! An operator: each `Database` gets a PostgreSQL StatefulSet, a Service and a password, and reports whether it is ready.
//!
//! `--crd` prints the CustomResourceDefinition. Otherwise it runs against the current kubeconfig context.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use futures::StreamExt;
use k8s_types::api::apps::v1::{StatefulSet, StatefulSetSpec};
use k8s_types::api::core::v1::{
    Container, ContainerPort, EnvVar, PersistentVolumeClaim, PodSpec, PodTemplateSpec, Probe, Secret, Service,
    ServicePort, ServiceSpec, VolumeMount,
};
use k8s_types::api::meta::v1::{Condition, LabelSelector, ObjectMeta};
use k8s_types::patch::Override;
use k8s_types::{NamespaceScope, Quantity, RolloutStatus, Time, boxed, new, prelude::*};
use k8s_types_kube::{Action, Api, Controller, KubeMetadataExt};
use kube::api::{ListParams, PatchParams};
use kube::runtime::events::{Event, EventType, Recorder};
use kube::runtime::watcher::Config;
use kube::{Client, CustomResource, CustomResourceExt, Resource as _, ResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MANAGER: &str = "database-operator";
pub const FINALIZER: &str = "example.com/volumes";
/// On all that belongs to a Database, with its uid as the value.
pub const LABEL: &str = "example.com/database";

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Database", namespaced, status = "DatabaseStatus")]
pub struct DatabaseSpec {
    /// A tag of the postgres image.
    pub version: String,
    /// The size of the volume.
    pub storage: Quantity,
    /// Changes to the Pod. Its container is named postgres.
    #[serde(default, skip_serializing_if = "Override::is_empty")]
    pub template: Override<PodTemplateSpec>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct DatabaseStatus {
    #[serde(default)]
    #[schemars(schema_with = "k8s_types::json_schema::conditions")]
    pub conditions: Vec<Condition>,
}

/// The runtime wants a `std::error::Error`, which `anyhow::Error` is not.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Request(#[from] kube::Error),
    #[error("{0:#}")]
    Other(#[from] anyhow::Error),
}

struct Operator {
    client: Client,
    recorder: Recorder,
}

/// The Secret, the Service and the StatefulSet all have the Database's name.
fn metadata(database: &Database) -> ObjectMeta {
    ObjectMeta::named(database.name_any()).with_labels([(LABEL, database.uid().unwrap_or_default())])
}

fn secret(database: &Database, live: Option<&Secret>) -> anyhow::Result<Secret> {
    let password = match live.and_then(|live| live.data.get("password")) {
        Some(password) => password.clone(),
        None => format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?).into(),
    };
    Ok(new!(Secret { metadata: metadata(database), data: [("password", password)].into() }))
}

fn service(database: &Database) -> Service {
    let spec = new!(ServiceSpec { selector: metadata(database).labels, ports: vec![ServicePort::named("sql", 5432)] });
    new!(Service { metadata: metadata(database), spec })
}

fn stateful_set(database: &Database) -> anyhow::Result<StatefulSet> {
    let ObjectMeta { name, labels, .. } = metadata(database);
    let postgres = new!(Container {
        env: vec![EnvVar::new("PGDATA", "/data/pg"), EnvVar::from_secret("POSTGRES_PASSWORD", &name, "password")],
        ports: vec![ContainerPort::named("sql", 5432)],
        readiness_probe: boxed(Probe::command(["pg_isready"])),
        volume_mounts: vec![VolumeMount::new("data", "/data")],
        ..Container::new("postgres", format!("postgres:{}", database.spec.version))
    });
    let claim = PersistentVolumeClaim::requesting("data", "ReadWriteOnce", database.spec.storage.clone());
    let mut spec = new!(StatefulSetSpec {
        replicas: Some(1),
        service_name: name,
        selector: boxed(LabelSelector::matching(&labels)),
        template: PodTemplateSpec { metadata: ObjectMeta { labels }, spec: PodSpec { containers: vec![postgres] } },
        volume_claim_templates: vec![claim],
    });
    database.spec.template.apply_to(&mut spec.template).context("spec.template")?;
    Ok(new!(StatefulSet { metadata: metadata(database), spec }))
}

impl Operator {
    fn api<T: Resource<Scope = NamespaceScope> + ApiMessage>(&self, database: &Database) -> Api<T> {
        Api::namespaced(self.client.clone(), &database.namespace().unwrap_or_default())
    }

    /// Makes one object what `build` wants, given the live one. It writes only if the two differ.
    async fn ensure<T: Resource<Scope = NamespaceScope> + ApiMessage>(
        &self,
        database: &Database,
        build: impl FnOnce(Option<&T>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let live = self.api::<T>(database).get_opt(&database.name_any()).await?;
        // Taking over someone else's object would get it deleted with the Database.
        anyhow::ensure!(
            live.as_ref().is_none_or(|it| it.is_controlled_by(database)),
            "the {}'s name is taken",
            T::KIND
        );
        let (mut wanted, params) = (build(live.as_ref())?, PatchParams::apply(MANAGER).force());
        wanted.set_controller(database)?;
        let applied = self.api(database).apply_if_changed(&params, &wanted, live.as_ref()).await?;
        if applied.is_some() {
            let reason = format!("{}{}", if live.is_some() { "Updated" } else { "Created" }, T::KIND);
            let event = Event { type_: EventType::Normal, reason, note: None, action: "Apply".into(), secondary: None };
            self.recorder.publish(&event, &database.object_ref(&())).await?;
        }
        applied.map(|applied| applied.object).or(live).context("it was neither there nor applied")
    }

    async fn ensure_all(&self, database: &Database) -> anyhow::Result<RolloutStatus> {
        self.ensure(database, |live| secret(database, live)).await?;
        self.ensure(database, |_| Ok(service(database))).await?;
        Ok(self.ensure(database, |_| stateful_set(database)).await?.rollout_status())
    }
}

async fn reconcile(database: Arc<Database>, operator: Arc<Operator>) -> Result<Action, Error> {
    let api = Api::<Database>::namespaced(operator.client.clone(), &database.namespace().unwrap_or_default());
    let (name, params) = (database.name_any(), PatchParams::default());
    if database.is_being_deleted() {
        // The garbage collector takes what the Database owns, but a StatefulSet leaves its claims behind.
        let its_own = ListParams::default().labels(&format!("{LABEL}={}", database.uid().unwrap_or_default()));
        operator.api::<StatefulSet>(&database).delete_collection(&Default::default(), &its_own).await?;
        operator.api::<PersistentVolumeClaim>(&database).delete_collection(&Default::default(), &its_own).await?;
        api.edit(&name, &params, |stored| _ = stored.remove_finalizer(FINALIZER)).await?;
        return Ok(Action::await_change());
    }
    if !database.has_finalizer(FINALIZER) {
        api.edit(&name, &params, |stored| _ = stored.add_finalizer(FINALIZER)).await?;
    }
    let outcome = operator.ensure_all(&database).await;
    let ready = match &outcome {
        Ok(RolloutStatus::Complete) => Condition::new("Ready", true, "Running", ""),
        Ok(rollout) => Condition::new("Ready", false, "RollingOut", rollout.to_string()),
        Err(error) => Condition::new("Ready", false, "Failed", format!("{error:#}")),
    };
    let ready = ready.with_observed_generation(database.metadata.generation.unwrap_or(0));
    let report =
        |it: &mut Database| _ = it.status.get_or_insert_default().conditions.set_condition(ready.clone(), Time::now());
    api.edit_status(&name, &params, report).await?;
    Ok(outcome.map(|_| Action::await_change())?)
}

pub async fn run(client: Client) {
    let labelled = || Config::default().labels(LABEL);
    let operator = Operator { client: client.clone(), recorder: Recorder::new(client.clone(), MANAGER.into()) };
    Controller::new(Api::<Database>::all(client.clone()), Config::default())
        .owns(Api::<Secret>::all(client.clone()), labelled())
        .owns(Api::<Service>::all(client.clone()), labelled())
        .owns(Api::<StatefulSet>::all(client), labelled())
        .run(reconcile, |_, _, _| Action::requeue(Duration::from_secs(5)), Arc::new(operator))
        .for_each(async |outcome| _ = outcome.map_err(|error| eprintln!("{:#}", anyhow::Error::new(error))))
        .await;
}

#[tokio::main(flavor = "current_thread")]
pub async fn main() -> anyhow::Result<()> {
    if std::env::args().any(|argument| argument == "--crd") {
        println!("{}", k8s_types::json::to_string_pretty(&Database::crd())?);
    } else {
        run(Client::try_default().await?).await;
    }
    Ok(())
}
