//! The two laws of `neat`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use k8s_types::defaults::{self, SetDefaults};
use k8s_types::patch::{Patch, PatchType};
use k8s_types_oracle::{Client, type_name};
use serde_json::{Value, json};

use crate::Options;
use crate::defaults::{NOT_REPEATED, accepted_cases, comparable, decode, edits, tidy};

pub fn run(client: &Client, options: &Options) -> Result<()> {
    let (schemas, cases) = accepted_cases(client, options.count.unwrap_or(1000), options.seed)?;
    let (mut failures, mut values) = (BTreeMap::new(), 0);
    let cases: Vec<_> =
        cases.iter().filter(|(sent, _)| !NOT_REPEATED.iter().any(|kind| sent["kind"] == *kind)).collect();
    for (_, live) in &cases {
        let mut object = decode(live)?;
        defaults::neat(&mut object)?;
        let manifest = tidy(&object)?;
        let mut fail = |class: String| _ = failures.insert(format!("{}: {class}", type_name(live)), manifest.clone());

        match client.dry_create(&manifest)?.accepted() {
            Ok(again) => {
                let differences = edits(&comparable(decode(live)?)?, &comparable(decode(&again)?)?)?;
                differences.iter().for_each(|edit| fail(format!("creating it again gives {edit}")));
            }
            Err(refusal) => fail(refusal.to_string()),
        }

        let stored = defaulted(&manifest)?;
        for place in schemas.places(&manifest).iter().skip(1).filter(|place| !is_empty_selector(place)) {
            let mut shorter = manifest.clone();
            Patch::new(PatchType::Json, json!([{"op": "remove", "path": place.pointer}]))
                .apply_to_value(&mut shorter)?;
            values += 1;
            if defaulted(&shorter)? == stored {
                fail(format!("{} could go too", place.pointer));
            }
        }
    }
    failures.iter().for_each(|(class, example)| println!("{class}\n    {example}"));
    ensure!(failures.is_empty(), "{} breaches of the laws", failures.len());
    println!("{} manifests recreate their objects, and need each of their {values} values", cases.len());
    Ok(())
}

/// Tidy output always spells out that a NetworkPolicy selects every Pod.
fn is_empty_selector(place: &k8s_types_oracle::Place<'_>) -> bool {
    place.field.ends_with(".NetworkPolicySpec.podSelector") && *place.value == json!({})
}

fn defaulted(manifest: &Value) -> Result<k8s_types::AnyObject> {
    let mut object = decode(manifest)?;
    object.set_defaults()?;
    Ok(object)
}
