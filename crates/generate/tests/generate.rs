//! The generator's files and errors. `crates/generate-test` compiles and uses what it writes.

use std::fs;

use k8s_types_generate::{Code, generate};
use serde_json::{Value, json};

fn definition(group: &str, kind: &str, spec: Value) -> Value {
    let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}});
    json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "things"},
        "spec": {"group": group, "scope": "Cluster", "names": {"kind": kind, "plural": "things"}, "versions": [version]}})
}

fn plain(group: &str, kind: &str) -> Value {
    definition(group, kind, json!({"type": "object", "properties": {"size": {"type": "integer"}}}))
}

#[test]
fn the_order_of_the_inputs_and_equal_copies_change_nothing() {
    let (one, other) = (plain("a.io", "Ant"), plain("a.io", "Bee"));
    let code = Code::new([&one, &other]).unwrap();
    assert_eq!(code, Code::new([&other, &json!({"kind": "Pod"}), &one, &other]).unwrap());
    assert!(code.files[std::path::Path::new("a_io/v1.rs")].contains("pub type BeeSpec = AntSpec;"));
}

#[test]
fn what_cannot_be_expressed_is_named() {
    let untyped =
        definition("a.io", "Ant", json!({"type": "array", "items": {"type": "object", "properties": {"a": {}}}}));
    for (objects, words) in [
        (vec![], "there is no CustomResourceDefinition"),
        (
            vec![untyped.clone()],
            "things: spec.versions.0.schema.openAPIV3Schema.properties.spec.items.properties.a.type",
        ),
        (vec![untyped, plain("a.io", "Ant")], "another definition of this kind differs"),
        (vec![plain("a.b.io", "Ant"), plain("a-b.io", "Ant")], "spec.group: its module would be that of a.b.io"),
        (vec![plain("../a", "Ant")], "spec.group"),
        (vec![plain("a.io", "Ant {}")], "spec.names.kind"),
    ] {
        let error = Code::new(&objects).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn only_generated_files_are_replaced_or_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (input, out) = (folder.path().join("a.yaml"), folder.path().join("out"));
    for group in ["a.io", "b.io"] {
        fs::write(&input, plain(group, "Ant").to_string()).unwrap();
        generate(&[&input], &out).unwrap();
    }
    assert!(out.join("b_io/v1.rs").exists() && !out.join("a_io").exists());
    fs::write(out.join("mod.rs"), "mine").unwrap();
    assert!(generate(&[&input], &out).unwrap_err().to_string().contains("mod.rs: this file was not generated"));
    assert_eq!(fs::read_to_string(out.join("mod.rs")).unwrap(), "mine");

    fs::write(&input, format!("kind: Pod\n---\n{}", plain("A", "Ant"))).unwrap();
    assert!(generate(&[&input], &out).unwrap_err().to_string().contains("a.yaml:3: things: spec.group"));
}
