use k8s_types::drift::{Reason, Verdict};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::{AnyObject, Error};
use serde_json::{Value, json};

use crate::{answers, read};

fn object(kind: &str, mut content: Value) -> Value {
    let (api_version, kind) = kind.split_once(' ').unwrap();
    (content["apiVersion"], content["kind"], content["metadata"]["name"]) =
        (api_version.into(), kind.into(), "a".into());
    content
}

fn owned(mut object: Value, owners: &[(&str, Value)]) -> Value {
    let version = object["apiVersion"].clone();
    let entry = |(name, set): &(&str, Value)| json!({"manager": name, "operation": "Apply", "apiVersion": version, "fieldsV1": set});
    object["metadata"]["managedFields"] = owners.iter().map(entry).collect();
    object
}

fn verdict(wanted: &Value, live: &Value) -> Verdict {
    ApplyConfiguration::new(wanted).unwrap().drift(live, "ours").unwrap()
}

#[track_caller]
fn assert_changes(wanted: &Value, live: &Value, expected: &[&str]) {
    let verdict = verdict(wanted, live);
    assert_eq!(Vec::from_iter(verdict.changes().iter().map(ToString::to_string)), expected);
    assert_eq!(verdict.is_in_sync(), expected.is_empty());
}

#[test]
fn verdicts_are_what_the_server_did() {
    for case in answers("drift") {
        let found = verdict(&case["wanted"], &case["live"]);
        let effect = match found.changes() {
            _ if found.is_in_sync() => "Nothing",
            [] => "unknown",
            changes if changes.iter().all(|change| change.is_ownership_only()) => "Owners",
            _ => "Values",
        };
        let has_conflict = found.changes().iter().any(|change| !change.conflicts.is_empty());
        assert_eq!(
            (case["effect"] != effect, &case["conflict"]),
            (case["is_known_miss"] == true, &has_conflict.into()),
            "{case}: {found:?}"
        );

        let configuration = ApplyConfiguration::new(&case["wanted"]).unwrap();
        let mut decoded: AnyObject = read(&case["live"]);
        assert_eq!(configuration.drift(&decoded, "ours").unwrap(), found, "{case}");
        decoded.metadata_mut().unwrap().managed_fields.clear();
        let is_bare = configuration.as_value().as_object().unwrap().len() == 3;
        assert!(is_bare || !configuration.drift(&decoded, "ours").unwrap().is_in_sync(), "{case}");
    }
}

#[test]
fn each_change_has_its_path_its_values_and_its_conflicts() {
    let map = |data| object("v1 ConfigMap", json!({"data": data}));
    let ours = json!({"f:data": {"f:dropped": {}, "f:left": {}, "f:same": {}}});
    let theirs = json!({"f:data": {"f:left": {}, "f:shared": {}, "f:taken": {}, "f:theirs": {}}});
    let live = map(json!({"dropped": "1", "left": "1", "same": "1", "shared": "1", "taken": "1", "theirs": "1"}));
    let wanted = map(json!({"new.txt": "1", "same": "1", "shared": "1", "taken": "2"}));
    let expected = [
        r#"remove data.dropped: "1""#,
        "release data.left: ownership only",
        "claim data.shared: ownership only",
        r#"change data.taken: "1" -> "2" (conflicts with "theirs")"#,
        r#"add data["new.txt"]: "1""#,
    ];
    assert_changes(&wanted, &owned(live, &[("ours", ours), ("theirs", theirs)]), &expected);
}

#[test]
fn a_custom_resource_goes_by_its_managed_fields() {
    let gadget =
        |ports, tags, selector| object("a.b/v1 Gadget", json!({"ports": ports, "tags": tags, "selector": selector}));
    let ports = json!([{"port": 1, "protocol": "UDP"}, {"port": 1, "protocol": "TCP"}]);
    let ours = json!({"f:ports": {r#"k:{"port":1,"protocol":"TCP"}"#: {".": {}, "f:port": {}}},
        "f:tags": {r#"v:"a""#: {}, r#"v:"b""#: {}}, "f:selector": {}});
    let theirs = json!({"f:ports": {r#"k:{"port":1,"protocol":"UDP"}"#: {".": {}, "f:port": {}, "f:protocol": {}}}});
    let live =
        owned(gadget(ports, json!(["a", "x", "b"]), json!({"a": 1, "b": 2})), &[("ours", ours), ("theirs", theirs)]);
    assert_changes(&gadget(json!([{"port": 1}]), json!(["a", "b"]), json!({"a": 1.0, "b": 2})), &live, &[]);
    let expected = [
        r#"remove ports[port=1,protocol="TCP"]: {"port":1,"protocol":"TCP"}"#,
        "remove selector.b: 2",
        r#"reorder tags: ["a","x","b"] -> ["x","b","a"]"#,
    ];
    assert_changes(&gadget(json!([]), json!(["b", "a"]), json!({"a": 1})), &live, &expected);
}

#[test]
fn a_secret_shows_its_keys_and_never_its_values() {
    let wanted = object("v1 Secret", json!({"stringData": {"a": "hunter2", "b": "hunter2"}}));
    let fields = json!({"f:stringData": {"f:a": {}, "f:b": {}}});
    let live = |data| owned(object("v1 Secret", json!({"data": data, "type": "Opaque"})), &[("ours", fields.clone())]);
    assert_changes(&wanted, &live(json!({"a": "aHVudGVyMg==", "b": "aHVudGVyMg=="})), &[]);
    let edited = live(json!({"a": "b3RoZXI="}));
    assert_changes(&wanted, &edited, &["change data.a: the value is hidden", "add data.b: the value is hidden"]);
    assert!(verdict(&wanted, &edited).changes().iter().all(|it| it.live.is_none() && it.wanted.is_none()));
}

#[test]
fn a_default_that_an_older_server_lacks_is_no_drift() {
    let claim =
        |size| object("v1 PersistentVolumeClaim", json!({"spec": {"resources": {"requests": {"storage": size}}}}));
    let live = owned(claim("1Gi"), &[("ours", json!({"f:spec": {"f:resources": {"f:requests": {"f:storage": {}}}}}))]);
    assert_changes(&claim("1024Mi"), &live, &[]);
    assert_changes(&claim("2048Mi"), &live, &[r#"change spec.resources.requests.storage: "1Gi" -> "2Gi""#]);
}

#[test]
fn a_status_is_compared_with_its_own_entry() {
    let wanted = |replicas| object("apps/v1 Deployment", json!({"status": {"replicas": replicas}}));
    let mut live = owned(wanted(1), &[("ours", json!({"f:status": {"f:replicas": {}}}))]);
    let is_in_sync = |replicas, live: &Value| {
        ApplyConfiguration::status(&wanted(replicas)).unwrap().drift(live, "ours").unwrap().is_in_sync()
    };
    assert!(!is_in_sync(1, &live));
    live["metadata"]["managedFields"][0]["subresource"] = "status".into();
    assert!(is_in_sync(1, &live) && !is_in_sync(2, &live));
}

#[test]
fn what_cannot_be_known_is_never_in_sync() {
    let map = |value| object("v1 ConfigMap", json!({"data": {"a": value}}));
    assert_eq!(verdict(&map("1"), &map("1")), Verdict::Unknown(Reason::NoManagedFields));
    assert_changes(&map("2"), &map("1"), &[r#"change data.a: "1" -> "2""#]);
    for (pointer, value, reason) in [
        ("/metadata/name", "b", Reason::OtherObject),
        ("/kind", "Secret", Reason::OtherObject),
        ("/apiVersion", "v2", Reason::OtherVersion),
        ("/metadata/managedFields/0/apiVersion", "v2", Reason::OtherVersion),
    ] {
        let mut live = owned(map("1"), &[("ours", json!({"f:data": {"f:a": {}}}))]);
        assert!(verdict(&map("1"), &live).is_in_sync());
        *live.pointer_mut(pointer).unwrap() = value.into();
        assert_eq!(verdict(&map("1"), &live), Verdict::Unknown(reason));
    }
}

#[test]
fn a_stale_precondition_is_drift() {
    let map = |version| object("v1 ConfigMap", json!({"metadata": {"resourceVersion": version}}));
    let live = owned(map("2"), &[("theirs", json!({}))]);
    let claimed = |version| ApplyConfiguration::new(&map(version)).unwrap().claim("metadata.resourceVersion").unwrap();
    assert_eq!(["1", "2"].map(|version| claimed(version).drift(&live, "ours").unwrap().is_in_sync()), [false, true]);
}

#[test]
fn bad_input_is_an_error_with_a_path() {
    let map = |value: Value| object("v1 ConfigMap", json!({"data": {"a": value}}));
    let path = |wanted: &Value, live: &Value| {
        let error = ApplyConfiguration::new(wanted).unwrap().drift(live, "ours").unwrap_err();
        error.location().unwrap().path().to_owned()
    };
    assert_eq!(path(&map(1.into()), &map("1".into())), "data.a");
    let live = owned(map("1".into()), &[("ours", json!({"f:data": 1}))]);
    assert_eq!(path(&map("1".into()), &live), "metadata.managedFields[0].fieldsV1.data");
    let configuration = ApplyConfiguration::new(&map("1".into())).unwrap();
    assert!(matches!(configuration.changed_values(&json!(7)), Err(Error::WrongKind { .. })));
}
