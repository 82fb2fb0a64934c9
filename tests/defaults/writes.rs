use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::server::{Schemas, Write, WriteError};
use serde_json::{Value, json};

use crate::{answers, replay};

#[test]
fn replies_are_the_servers_but_for_the_known_misses() {
    let (mut schemas, lines) = (Schemas::new(), answers("writes"));
    lines.iter().filter_map(|line| line.get("definition")).for_each(|crd| schemas.add_crd(crd).unwrap());
    for line in lines.iter().filter(|line| line.get("sent").is_some()) {
        let (ours, theirs) = replay::outcomes(&schemas, line);
        assert_eq!(line["is_known_miss"], ours != theirs, "{line}\n{ours}");
    }
}

fn apply(live: Option<&Value>, data: Value, write: Write) -> Result<Value, WriteError> {
    let manifest = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": data});
    Schemas::new().apply(live, &ApplyConfiguration::from_manifest(manifest).unwrap(), &write)
}

#[test]
fn a_forced_apply_is_stable_and_leaves_no_conflict() {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut live = apply(None, json!({"z": "1"}), Write::by("other")).unwrap();
    for _ in 0..300 {
        let data: Value =
            (0..rng.u8(1..4)).map(|_| (rng.char('a'..='d').to_string(), rng.u8(..2).to_string())).collect();
        let write = Write::by(["a", "b", "c"][rng.usize(..3)]);
        live = apply(Some(&live), data.clone(), write.clone().force()).unwrap();
        assert!(
            data.as_object().unwrap().iter().all(|(key, value)| live["data"][key] == *value)
                && live["data"]["z"] == "1"
        );
        assert_eq!(apply(Some(&live), data, write).unwrap(), live);
    }
}

#[test]
fn kubectl_takes_over_from_a_client_side_apply() {
    let mut sent =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": "1", "b": "2"}});
    sent["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] = sent.to_string().into();
    let live = Schemas::new().create(&sent, &Write::by("kubectl-client-side-apply")).unwrap();
    assert!(matches!(apply(Some(&live), json!({"a": "3"}), Write::by("other")), Err(WriteError::Conflicts(_))));
    let moved = apply(Some(&live), json!({"a": "3"}), Write::by("kubectl").like_kubectl()).unwrap();
    assert_eq!(moved["data"], json!({"a": "3"}));
}

#[test]
fn what_is_not_modelled_is_an_error() {
    let create = |api_version: &str, kind: &str| {
        Schemas::new()
            .create(&json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}}), &Write::default())
    };
    assert!(matches!(create("a.b/v1", "Hive"), Err(WriteError::UnknownKind(_))));
    if cfg!(feature = "prerelease") {
        assert!(matches!(create("resource.k8s.io/v1beta2", "DeviceClass"), Err(WriteError::Prerelease(_))));
    }
}
