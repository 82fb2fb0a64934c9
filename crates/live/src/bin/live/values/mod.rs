//! Our schemas admit exactly what we can read: generated values of every type, both ways.

mod generate;

use crate::Cluster;
use anyhow::{Result, ensure};
use futures::{StreamExt, stream};
use http::header::CONTENT_TYPE;
use k8s_types::api::apiextensions::v1::JSONSchemaProps;
use k8s_types::api::core::v1::{DaemonEndpoint, RangeAllocation, Toleration};
use k8s_types::api::meta::v1::{GroupVersion, Verbs};
use k8s_types::api::runtime::RawExtension;
use k8s_types::patch::{self, PatchType};
use k8s_types::{ByteString, Duration, Format, IntOrString, Map, MicroTime, Quantity, Str, Time, json};
use kube::CustomResource;
use kube::api::ListParams;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::custom::install;
use crate::kinds::send;

/// The numbers are in our structs, since a bare `i32` has schemars' schema.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Specimen", namespaced)]
#[serde(default)]
struct SpecimenSpec {
    times: Vec<Time>,
    micro_times: Vec<MicroTime>,
    durations: Vec<Duration>,
    quantities: Vec<Quantity>,
    ports: Vec<IntOrString>,
    bytes: Vec<ByteString>,
    int32s: Vec<DaemonEndpoint>,
    int64s: Vec<Toleration>,
    doubles: Vec<JSONSchemaProps>,
    kinds: Vec<RangeAllocation>,
    versions: Vec<GroupVersion>,
    verbs: Vec<Verbs>,
    labels: Vec<Map<Str>>,
    timeouts: Vec<Map<Duration>>,
    raw: Vec<RawExtension>,
    own: Vec<Own>,
}

/// As the documentation of `json_schema` advises.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
struct Own {
    #[schemars(range(min = i32::MIN, max = i32::MAX))]
    count: i32,
}

async fn installed(cluster: &Cluster) -> Result<kube::Client> {
    let client = cluster.client()?;
    install::<Specimen>(&client).await?;
    Ok(client)
}

/// The spec is text, so that each number keeps its spelling.
async fn create(client: &kube::Client, query: &str, spec: &str) -> Result<Vec<u8>> {
    let head = r#""apiVersion":"example.com/v1","kind":"Specimen","metadata":{"generateName":"s"}"#;
    let request = http::Request::post(format!("/apis/example.com/v1/namespaces/default/specimens{query}"));
    let request = request.header(CONTENT_TYPE, Format::Json.content_type());
    send(client, request.body(format!(r#"{{{head},"spec":{spec}}}"#).into())?).await
}

pub async fn whatever_is_stored_decodes(cluster: &Cluster) -> Result<()> {
    let client = &installed(cluster).await?;
    let (mut tried, mut stored, mut faults) = (0, 0, Vec::new());
    for (field, items) in generate::hostile() {
        let attempt = async |item| (create(client, "?dryRun=All", &format!(r#"{{"{field}":[{item}]}}"#)).await, item);
        let outcomes: Vec<_> = stream::iter(items.iter().map(String::as_str)).map(attempt).buffered(4).collect().await;
        let mut accepted = Vec::new();
        for (outcome, item) in outcomes {
            match outcome.map(|reply| json::from_slice::<Specimen>(&reply)) {
                Ok(Ok(_)) => accepted.push(item),
                Ok(Err(error)) => faults.push(format!("{item}: {error}")),
                Err(refusal) => ensure!(refusal.to_string().contains("code: 422"), "{item}: {refusal}"),
            }
        }
        ensure!(!accepted.is_empty(), "no item of {field} was accepted");
        create(client, "", &format!(r#"{{"{field}":[{}]}}"#, accepted.join(","))).await?;
        (tried, stored) = (tried + items.len(), stored + accepted.len());
    }
    println!("  {tried} values, {stored} stored");
    ensure!(faults.is_empty(), "{} do not decode:\n{}", faults.len(), faults.join("\n"));
    // As a controller reads them: from etcd, in one list, with serde_json.
    kube::Api::<Specimen>::default_namespaced(client.clone()).list(&ListParams::default()).await?;

    let nearly_whole = create(client, "?dryRun=All", r#"{"ports":[2000000000.5]}"#).await;
    ensure!(nearly_whole.is_ok(), "the server refuses a fraction; take that limit out of the documentation");
    Ok(())
}

pub async fn all_that_we_write_is_accepted(cluster: &Cluster) -> Result<()> {
    let spec = generate::written()?;
    let reply = create(&installed(cluster).await?, "", &json::to_string(&spec)?).await?;
    let stored = json::from_slice::<Specimen>(&reply)?.spec;
    ensure!(stored == spec, "the server changed {}", patch::diff(PatchType::Json, &spec, &stored)?.as_value());
    Ok(())
}
