//! A live object and a configuration, a line each: managedFields, an apply, drift and `neat`.

use k8s_types::defaults::{self, SetDefaults};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::server::{Schemas, Write};
use k8s_types::{AnyObject, json};
use serde_json::Value;

use crate::support::{files, halves};

pub fn seeds() -> Vec<Vec<u8>> {
    let with_configuration = |text: Vec<u8>| {
        let mut wanted = AnyObject::from_slice(&text).ok()?;
        defaults::neat(&mut wanted).ok()?;
        Some([text.trim_ascii(), b"\n", &serde_json::to_vec(&wanted).ok()?].concat())
    };
    files(&["json"]).into_iter().filter_map(with_configuration).collect()
}

pub fn check(input: &[u8]) -> bool {
    let (live, wanted) = halves(input);
    neat(live);
    let (Ok(live), Ok(wanted)) = (json::from_slice::<Value>(live), json::from_slice(wanted)) else { return false };
    let (Ok(wanted), schemas) = (ApplyConfiguration::from_manifest(wanted), Schemas::new()) else { return false };
    for manager in [None, Some("ours")] {
        _ = schemas.drift(&wanted, &live, manager).map(|verdict| format!("{verdict:?}"));
    }
    let Ok(applied) = schemas.apply(Some(&live), &wanted, &Write::by("ours").force()) else { return false };
    schemas.update(&applied, &applied, &Write::by("theirs")).expect("what a write stores can be written again");
    true
}

fn neat(live: &[u8]) {
    let Ok(mut stored) = json::from_slice::<AnyObject>(live) else { return };
    let mut manifest = stored.clone();
    if defaults::neat(&mut manifest).is_err() || stored.metadata().is_none() {
        return;
    }
    defaults::strip_server_fields(&mut stored);
    assert_eq!((stored.set_defaults().is_ok(), manifest.set_defaults().is_ok()), (true, true));
    assert_eq!(manifest, stored, "a neat manifest recreates its object");
}
