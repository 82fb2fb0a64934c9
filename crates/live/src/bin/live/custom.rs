//! A CRD that embeds our types.

use crate::Cluster;
use anyhow::{Result, ensure};
use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::api::apps::v1::{Deployment, StatefulSet};
use k8s_types::api::coordination::v1::Lease;
use k8s_types::api::core::v1::{Node, Pod, PodTemplateSpec, Secret, Service};
use k8s_types::api::meta::v1::Condition;
use k8s_types::api::resource::v1::ResourceSlice;
use k8s_types::api::runtime::RawExtension;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::patch::{self, PatchType};
use k8s_types::prelude::*;
use k8s_types::{IntOrString, NamespaceScope, Quantity, Time};
use k8s_types_kube::{Api, from_openapi};
use k8s_types_live::PATIENCE;
use kube::api::{Patch, PatchParams, PostParams};
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kinds::sample;

#[derive(CustomResource, Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Embedding", namespaced)]
struct EmbeddingSpec {
    template: PodTemplateSpec,
    memory: Quantity,
    limit: Option<Quantity>,
    ports: Vec<IntOrString>,
    extra: RawExtension,
    #[serde(default)]
    #[schemars(schema_with = "k8s_types::json_schema::conditions")]
    conditions: Vec<Condition>,
}

/// Whole kinds, with metadata, statuses, bytes, times, raw JSON and a struct that holds itself.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Assortment", namespaced)]
struct AssortmentSpec {
    definition: Option<CustomResourceDefinition>,
    lease: Lease,
    node: Node,
    pod: Pod,
    secret: Secret,
    service: Service,
    set: StatefulSet,
    slice: ResourceSlice,
}

pub async fn install<K: CustomResourceExt>(client: &kube::Client) -> Result<()> {
    let api = Api::<CustomResourceDefinition>::all(client.clone());
    if api.get_opt(K::crd_name()).await?.is_none() {
        api.create(&PostParams::default(), &from_openapi(&K::crd())?).await?;
    }
    api.wait_until(K::crd_name(), PATIENCE, |crd| crd.is_some_and(|crd| crd.is_condition_true("Established"))).await?;
    Ok(())
}

pub async fn nothing_is_pruned(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    install::<Embedding>(&client).await?;
    let mut template = sample::<Deployment>("")?.spec.template;
    template.set_annotation("a/b", "c");
    template.metadata.name = "named".into();
    let mut conditions = Vec::new();
    conditions.set_condition(Condition::new("Ready", true, "Fine", ""), Time::now());
    let mut spec = EmbeddingSpec {
        template,
        memory: "1536Mi".parse()?,
        limit: Some("100m".parse()?),
        ports: vec![80.into(), "http".into()],
        extra: RawExtension::from_bytes(r#"{"deep":{"n":9007199254740993}}"#),
        conditions,
    };
    let api = kube::Api::<Embedding>::default_namespaced(client);
    api.create(&PostParams::default(), &Embedding::new("whole", spec.clone())).await?;
    let stored = api.get("whole").await?.spec;
    // The key of a list needs a default, and that is the only thing that the server adds.
    spec.template.spec.containers[0].ports[1].protocol = "TCP".into();
    ensure!(stored == spec, "it came back as {stored:?}");

    patches_apply(&api, spec.clone()).await?;

    let mut twice = Embedding::new("twice", spec);
    twice.spec.conditions.extend_from_within(..);
    let refusal = api.create(&PostParams::default(), &twice).await;
    ensure!(
        matches!(&refusal, Err(kube::Error::Api(status)) if status.is_invalid()),
        "two conditions of one type: {refusal:?}"
    );
    Ok(())
}

/// The stored object lacks zero structs, and the schema requires a condition's empty message.
async fn patches_apply(api: &kube::Api<Embedding>, spec: EmbeddingSpec) -> Result<()> {
    for (name, patch_type) in [("merge", PatchType::Merge), ("json", PatchType::Json)] {
        let mut bare = Embedding::new(name, EmbeddingSpec { conditions: Vec::new(), ..spec.clone() });
        bare.spec.template.metadata = Default::default();
        let configuration = ApplyConfiguration::new(&bare)?;
        let stored = api.patch(name, &PatchParams::apply("test"), &Patch::Apply(configuration)).await?;
        let wanted = Embedding { spec: spec.clone(), ..stored.clone() };
        let body = patch::diff(patch_type, &stored, &wanted)?.into_value();
        let patch =
            if patch_type == PatchType::Json { Patch::Json(serde_json::from_value(body)?) } else { Patch::Merge(body) };
        let patched = api.patch(name, &PatchParams::default(), &patch).await?;
        ensure!(patched.spec == spec, "a {name} patch gave {:?}", patched.spec);
    }
    let configuration = ApplyConfiguration::new(&Embedding::new("applied", spec.clone()))?;
    ensure!(api.patch("applied", &PatchParams::apply("test"), &Patch::Apply(configuration)).await?.spec == spec);
    Ok(())
}

async fn stored_seed<T: k8s_types::Resource<Scope = NamespaceScope> + k8s_types::ApiMessage>(
    client: &kube::Client,
) -> Result<T> {
    Ok(Api::default_namespaced(client.clone()).get("seed").await?)
}

pub async fn whole_objects_embed(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    install::<Assortment>(&client).await?;
    let spec = AssortmentSpec {
        definition: Some(from_openapi(&Embedding::crd())?),
        lease: stored_seed(&client).await?,
        node: Api::all(client.clone()).get("seed").await?,
        pod: stored_seed(&client).await?,
        secret: stored_seed(&client).await?,
        service: stored_seed(&client).await?,
        set: stored_seed(&client).await?,
        slice: Api::all(client.clone()).get("seed").await?,
    };
    let api = kube::Api::<Assortment>::default_namespaced(client);
    for (name, spec) in [("filled", spec), ("zero", AssortmentSpec::default())] {
        let stored = api.create(&PostParams::default(), &Assortment::new(name, spec.clone())).await?.spec;
        let (sent, stored) = (serde_json::to_value(spec)?, serde_json::to_value(stored)?);
        let changes = patch::diff_values(PatchType::Json, &sent, &stored)?;
        ensure!(changes.is_empty(), "the server changed {name}: {}", changes.as_value());
    }
    Ok(())
}
