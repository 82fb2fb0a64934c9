use crate::support::{Folder, run};

const HIVE: &str = "apiVersion: a.b/v1\nkind: Hive\nmetadata: {name: east}\nspec:\n  frames: 40\n";
const DEFINITION: &str = "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hives.a.b}
spec:
  group: a.b
  names: {kind: Hive, plural: hives}
  versions:
  - name: v1
    served: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {frames: {type: integer, maximum: 12}}}}}}
";

#[test]
fn it_gives_what_check_does_and_what_a_server_would_refuse() {
    let text = "apiVersion: v1\nkind: Pod\nmetadata: {name: Web}\nspec:\n  containers:\n  - name: a\n    imag: a\n";
    let errors = run("validate", text).errors();
    let places: Vec<_> =
        errors.lines().map(|line| line.splitn(3, ": ").take(2).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(
        places,
        ["<stdin>:3:12 metadata.name", "<stdin>:6:5 spec.containers[0].image", "<stdin>:7:5 spec.containers[0].imag"]
    );
    assert_eq!(run("check", text).errors().lines().count(), 1);
    assert_eq!(run("validate deployment.pb configmap.json", "").text(), "");
}

#[test]
fn a_definition_may_be_anywhere_among_the_inputs_or_under_crd() {
    let folder = Folder::with(&[("app/a.yaml", HIVE), ("crds/hives.yaml", DEFINITION), ("broken.yaml", "a: [")]);
    let refusal = "app/a.yaml:5:3: spec.frames: must be at most 12\n";
    assert_eq!(folder.run("validate app --crd crds", "").errors().replace('\\', "/"), refusal);
    folder.run("validate app crds", "").assert_refused("spec.frames: must be at most 12");
    folder.run("validate", format!("{HIVE}---\n{DEFINITION}")).assert_refused("spec.frames: must be at most 12");
    assert!(folder.run("validate app", "").warnings().contains("warning: not checked beyond its metadata"));
    assert_eq!(folder.run("validate app --deny-warnings", "").code, Some(1));
    folder.run("validate app --crd broken.yaml", "").assert_refused("broken.yaml:");
}
