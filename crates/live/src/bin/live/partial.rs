//! A patch made from a partial struct, for every kind that the server stores.

use crate::Cluster;
use anyhow::{Context, Result, ensure};
use http::header::CONTENT_TYPE;
use k8s_types::patch::{Patch, PatchType};
use k8s_types::{AnyObject, KindInfo, json};
use serde_json::{Value, json};

use crate::kinds::{allows, send, served, stored_example};

const LABEL: &str = "example.com/partial";

type MakePatch = fn(&AnyObject) -> Result<Patch, k8s_types::Error>;

pub async fn one_label_changes_nothing_else(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    let (mut kinds, mut harmed_by_go) = (0, 0);
    // What can be created but not read, such as a TokenReview, is never stored.
    let served = served(&client).await?;
    let stored = served.iter().filter(|(_, it)| allows(it, "create") && allows(it, "list"));
    for (base, resource) in stored {
        let api_version = base.trim_start_matches("/apis/").trim_start_matches("/api/");
        let kind = KindInfo::find(api_version, &resource.kind).with_context(|| format!("{base} {}", resource.kind))?;
        let attempt = async |make, query| label_one(&client, base, &resource.name, kind, make, query).await;
        let plain: MakePatch = |partial| Ok(Patch::new(PatchType::Merge, json!(partial)));
        for make in [Patch::merge, Patch::strategic, plain] {
            // The server keeps some objects up to date itself, now and then between the two requests.
            if attempt(make, "").await.is_err() {
                attempt(make, "").await.with_context(|| format!("{base} {}", resource.kind))?;
            }
        }
        let as_in_go: MakePatch =
            |partial| Ok(Patch::new(PatchType::Merge, json::from_slice(&json::to_vec(partial)?)?));
        harmed_by_go += usize::from(attempt(as_in_go, "?dryRun=All").await.is_err());
        kinds += 1;
    }
    println!("  {kinds} kinds; Go's JSON as a patch harms {harmed_by_go}, or is refused");
    ensure!(kinds >= 60, "too few kinds were tried");
    ensure!(harmed_by_go >= 20, "the comparison misses what nulls and zeros do");
    Ok(())
}

async fn label_one(
    client: &kube::Client,
    base: &str,
    plural: &str,
    kind: &'static KindInfo,
    make: MakePatch,
    query: &str,
) -> Result<()> {
    let (path, mut expected) = stored_example(client, base, plural).await?;
    // The versions of a kind share their objects, so only this is sure to be a new value.
    let value = expected["metadata"]["resourceVersion"].as_str().context("no version")?.to_owned();
    let mut partial = kind.new_object();
    partial.metadata_mut().context("no metadata")?.labels.insert(LABEL, value.as_str().into());
    let patch = make(&partial)?;
    let request = http::Request::patch(format!("{path}{query}")).header(CONTENT_TYPE, patch.content_type());
    let mut patched: Value = json::from_slice(&send(client, request.body(patch.to_vec())?).await?)?;

    expected["metadata"]["labels"][LABEL] = value.into();
    // An EndpointSlice counts its labels as its spec.
    let generation = (kind.kind == "EndpointSlice").then_some("generation");
    for key in ["resourceVersion", "managedFields"].into_iter().chain(generation) {
        (expected["metadata"][key], patched["metadata"][key]) = (Value::Null, Value::Null);
    }
    ensure!(patched == expected, "{} made {patched}\nand not {expected}", patch.as_value());
    Ok(())
}
