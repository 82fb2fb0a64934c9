use serde_json::{Value, json};

use crate::support::{Folder, run};

fn map(namespace: &str, mode: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app", "namespace": namespace}, "data": {"mode": mode}})
}

fn drift(wanted: &Value, live: &[Value], options: &str) -> (Option<i32>, String, String) {
    let live = json!({"apiVersion": "v1", "kind": "List", "items": live});
    let outcome = Folder::with(&[("wanted.json", &wanted.to_string())])
        .run(&format!("drift wanted.json - {options}"), live.to_string());
    (outcome.code, String::from_utf8(outcome.stdout).unwrap(), outcome.stderr)
}

#[test]
fn objects_pair_by_namespace_and_name() {
    let live = [map("a", "fast"), map("b", "slow")];
    assert_eq!(drift(&map("a", "fast"), &live, ""), (Some(0), String::new(), String::new()));
    let changed = "ConfigMap b/app: change data.mode: \"slow\" -> \"fast\"\n";
    assert_eq!(drift(&map("b", "fast"), &live, ""), (Some(3), changed.into(), String::new()));
    assert_eq!(drift(&map("c", "fast"), &live, "").1, "ConfigMap c/app: there is no live object\n");
}

#[test]
fn an_object_without_a_namespace_pairs_by_name_if_that_is_unambiguous() {
    assert_eq!(drift(&map("", "fast"), &[map("a", "fast")], "").0, Some(0));
    let (code, _, errors) = drift(&map("", "fast"), &[map("a", "fast"), map("b", "fast")], "");
    assert!(code == Some(1) && errors.contains("several namespaces"), "{errors}");
}

#[test]
fn a_manager_needs_managed_fields() {
    let (code, _, errors) = drift(&map("a", "fast"), &[map("a", "fast")], "--manager us");
    assert!(code == Some(1) && errors.contains("--show-managed-fields"), "{errors}");
    let mut live = map("a", "fast");
    live["data"]["old"] = "1".into();
    let fields = json!({"f:data": {"f:mode": {}, "f:old": {}}});
    live["metadata"]["managedFields"] =
        json!([{"manager": "us", "operation": "Apply", "apiVersion": "v1", "fieldsV1": fields}]);
    assert_eq!(drift(&map("a", "fast"), &[live.clone()], "").0, Some(3));
    assert_eq!(drift(&map("a", "fast"), &[live], "--manager us").1, "ConfigMap a/app: remove data.old: \"1\"\n");
}

#[test]
fn protobuf_is_compared_too() {
    let wanted = run("convert deployment.pb --to yaml --neat", "").text();
    assert_eq!(run("drift - deployment.pb", wanted).text(), "");
}

#[test]
fn defaults_are_filled_in_and_neat_takes_them_out() {
    let written = r#"{"kind":"Service","apiVersion":"v1","metadata":{"name":"db"},"spec":{"ports":[{"port":80}],"clusterIP":"None"}}"#;
    for (input, is_list) in
        [(written.to_owned(), false), (format!(r#"{{"kind":"List","apiVersion":"v1","items":[{written}]}}"#), true)]
    {
        let stored = run("convert --to json --defaults", &input).text();
        assert!(stored.contains(r#"{"protocol":"TCP","port":80,"targetPort":80}"#), "{is_list} {stored}");
        assert_eq!(run("convert --to json --neat", stored).text().trim(), input);
    }
}

#[test]
fn a_kind_without_rules_says_so() {
    let custom = r#"{"apiVersion":"a.b/v1","kind":"A","metadata":{"name":"a","uid":"1"},"status":{"up":true}}"#;
    assert!(run("convert --to json --defaults", custom).warnings().contains("the defaults of a.b/v1 A are not known"));
    let outcome = run("convert --to json --neat", custom);
    assert!(outcome.warnings().contains("are not known"));
    assert_eq!(outcome.stdout, b"{\"apiVersion\":\"a.b/v1\",\"kind\":\"A\",\"metadata\":{\"name\":\"a\"}}\n");
}

#[test]
fn extra_objects_are_listed_on_request() {
    let live = [map("a", "fast"), map("b", "slow")];
    let listed = "ConfigMap b/app: it is not among the wanted objects\n";
    assert_eq!(drift(&map("a", "fast"), &live, "--extra"), (Some(3), listed.into(), String::new()));
}

#[test]
fn a_change_that_a_server_would_refuse_says_so() {
    let mut live = map("a", "slow");
    (live["immutable"], live["metadata"]["uid"]) = (true.into(), "1".into());
    let (code, lines, _) = drift(&map("a", "fast"), &[live], "");
    assert!(
        code == Some(3) && lines.contains("ConfigMap a/app: a server refuses this: data: cannot be changed"),
        "{lines}"
    );
}
