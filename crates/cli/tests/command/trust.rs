//! No false pass, no false error in a repository, and no leak.

use serde_json::Value;

use crate::support::{Folder, run};

const GOOD: &str = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n";
const BAD: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndta: {}\n";
const BARE: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec:\n  template:\n    spec: {containers: [{name: c, image: i}]}\n";

pub fn definition(properties: &str) -> String {
    let schema = format!("{{type: object, properties: {{spec: {{type: object, properties: {properties}}}}}}}");
    let version = format!("{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema}}}}}");
    let spec =
        format!("{{group: a.b, scope: Namespaced, names: {{kind: Hive, plural: hives}}, versions: [{version}]}}");
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: hives.a.b}}\nspec: {spec}\n"
    )
}

pub fn hive(name: &str, spec: &str) -> String {
    format!("---\napiVersion: a.b/v1\nkind: Hive\nmetadata: {{name: {name}}}\nspec: {spec}\n")
}

#[test]
fn a_run_that_meets_no_object_fails() {
    for input in ["", "# nothing\n", "apiVersion: v1\nkind: List\nitems: []"] {
        run("check", input).assert_refused("nothing was checked");
        assert_eq!(run("validate --allow NoObject", input).code, Some(0));
    }
}

#[test]
fn only_a_near_miss_of_a_group_is_refused() {
    let check = |api_version: &str, kind: &str| run("check", format!("apiVersion: {api_version}/v1\nkind: {kind}"));
    for (group, kind, meant) in [
        ("networking.k8s.com", "Thing", "networking.k8s.io"),
        ("netwroking.k8s.io", "Ingress", "networking.k8s.io"),
        ("rbac.k8s.io", "Role", "rbac.authorization.k8s.io"),
        ("apps.k8s.io", "Deployment", "apps"),
    ] {
        check(group, kind).assert_refused(&format!("did you mean `{meant}`?"));
    }
    for (group, kind) in [
        ("scheduling.x-k8s.io", "PodGroup"),
        ("networking.k8s.aws", "PolicyEndpoint"),
        ("autoscaling.k8s.io", "VerticalPodAutoscaler"),
        ("apps.kruise.io", "StatefulSet"),
    ] {
        assert_eq!(check(group, kind).text(), "");
    }
}

#[test]
fn definitions_that_differ_are_reported_unless_one_outranks_them() {
    let [text, number] = ["{a: {type: string}}", "{a: {type: integer}}"].map(definition);
    let folder = Folder::with(&[("r/1.yaml", &text), ("r/2.yaml", &number), ("r/h.yaml", &hive("h", "{a: x}"))]);
    assert!(folder.run("validate r", "").warnings().contains("differs from the one in r/1.yaml, which is used"));
    folder.run("validate r --crd r/2.yaml", "").assert_refused("spec.a: must be of the type integer");
}

#[test]
fn one_reason_can_fail_or_go_quiet_and_repeats_are_summed_up() {
    let hives: String = (0..50).map(|number| hive(&format!("h{number}"), "{}")).collect();
    let outcome = run("validate", &hives);
    assert!(
        outcome.warnings().lines().count() == 4 && outcome.stderr.contains("47 more warnings"),
        "{}",
        outcome.stderr
    );
    assert_eq!(run("validate --deny NoDefinition", &hives).errors().lines().count(), 50);
    assert_eq!(run("validate --deny-warnings --allow NoDefinition", &hives).text(), "");
    assert_eq!(run("check --allow UnknownField", BAD).text(), "");
    assert_eq!(run("check --deny Nothing", GOOD).code, Some(2));
}

#[test]
fn sarif_has_rules_regions_and_fingerprints_that_outlast_a_shift() {
    let log = |text: String| serde_json::from_slice::<Value>(&run("check --output sarif", text).stdout).unwrap();
    let (first, shifted) = (log(BAD.into()), log(format!("# a comment\n{BAD}")));
    let (result, rules) = (&first["runs"][0]["results"][0], &first["runs"][0]["tool"]["driver"]["rules"]);
    assert!(first["$schema"].is_string() && rules.as_array().unwrap().iter().any(|it| it["id"] == result["ruleId"]));
    let region = serde_json::json!({"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 4});
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], region);
    assert!(result["partialFingerprints"].is_object());
    assert_eq!(result["partialFingerprints"], shifted["runs"][0]["results"][0]["partialFingerprints"]);
}

#[test]
fn a_base_is_checked_with_what_its_overlay_adds() {
    let overlay =
        "resources: [../base]\ncommonLabels: {app: a}\nconfigMapGenerator: [{name: a, files: [key=data.yaml]}]";
    let tree = |base: &str| {
        let files = [("r/base/a.yaml", base), ("r/base/kustomization.yaml", "resources: [a.yaml]")];
        Folder::with(&[&files[..], &[("r/live/kustomization.yaml", overlay), ("r/live/data.yaml", BAD)]].concat())
    };
    assert_eq!(tree(BARE).run("validate r", "").warnings().matches("validate the rendered form").count(), 1);
    tree(&format!("{BARE}  replicas: -1")).run("validate r", "").assert_refused("spec.replicas");
    tree(&format!("{BARE}  selector: {{matchLabels: {{b: c}}}}")).run("validate r", "").assert_refused("labels");
}

#[test]
fn a_variable_excuses_only_its_own_value() {
    let text = "apiVersion: v1\nkind: Service\nmetadata:\n  name: ${NAME}\nspec:\n  ports:\n  - port: ";
    for port in ["80", "${PORT:=80}"] {
        assert_eq!(run("validate", format!("{text}{port}")).warnings().matches("rendered form").count(), 1);
    }
    run("validate", format!("{text}0")).assert_refused("spec.ports[0].port");
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_read() {
    let folder = Folder::with(&[("r/a.yaml", GOOD)]);
    for name in ["r/pipe.yaml", "r/kustomization.yaml"] {
        nix::unistd::mkfifo(&folder.0.join(name), nix::sys::stat::Mode::S_IRWXU).unwrap();
    }
    std::os::unix::fs::symlink("/dev/zero", folder.0.join("r/zero.yaml")).unwrap();
    assert!(folder.run("check r", "").warnings().contains("skipped 3 files"));
    folder.run("check r/zero.yaml", "").assert_refused("a device");
}

#[test]
fn diff_takes_folders_and_custom_resources_and_withholds_secrets() {
    let secret =
        |value: &str| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData: {{a: {value}}}\n");
    let (old, new) = (hive("h", "{a: 1}"), hive("h", "{a: 2}"));
    let files = [("a/h.yaml", &*old), ("a/s.yaml", &secret("x")), ("b/all.yaml", &(secret("hunter2") + &new))];
    let folder = Folder::with(&[&files[..], &[("b/settings.json", "{}")]].concat());
    let outcome = folder.run("diff a b", "");
    let patches = String::from_utf8(outcome.stdout).unwrap();
    assert!(outcome.code == Some(1) && outcome.stderr.contains("Secret s differs"), "{}", outcome.stderr);
    assert!(patches.lines().count() == 1 && patches.contains(r#""spec":{"a":2}"#), "{patches}");
    assert!(folder.run("patch a/h.yaml -", patches).text().contains(r#""a":2"#));
    assert!(folder.run("diff a b --show-secrets", "").text().contains("hunter2"));
    assert_eq!(folder.run("drift b a", "").code, Some(3));
}

#[test]
fn drift_escapes_what_would_drive_a_terminal() {
    let map = |value: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata: {{a: \"{value}\"}}");
    let shown = Folder::with(&[("live.yaml", &map("\\u202e\\u009b"))]).run("drift - live.yaml", map("b")).stdout;
    assert!(shown.is_ascii() && shown.ends_with(b"-> \"b\"\n"), "{}", String::from_utf8_lossy(&shown));
}

#[cfg(unix)]
#[test]
fn an_edit_in_place_keeps_the_attributes_and_spares_a_read_only_file() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with(&[("a.yaml", GOOD)]);
    let (path, label) = (folder.0.join("a.yaml"), |value: &str| format!("metadata: {{labels: {{a: {value}}}}}"));
    xattr::set(&path, "user.origin", b"here").unwrap();
    assert_eq!(folder.run("patch a.yaml - --in-place", label("b")).text(), "");
    assert_eq!(xattr::get(&path, "user.origin").unwrap().unwrap(), b"here");
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o444)).unwrap();
    folder.run("patch a.yaml - --in-place", label("c")).assert_refused("read-only");
}

#[test]
fn an_edit_ends_a_last_block_and_says_when_it_writes_out_an_alias() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {labels: &l {a: b}, annotations: *l}\ndata:\n  a: b";
    let folder = Folder::with(&[("a.yaml", text)]);
    assert!(
        folder.run("patch a.yaml - --to yaml", r#"{"data": {"a": "x\ny\n"}}"#).text().ends_with("|\n    x\n    y\n")
    );
    assert!(folder.run("patch a.yaml - --to yaml", r#"{"data": {"a": "c"}}"#).text().ends_with("a: c"));
    assert!(folder.run("patch a.yaml - --to yaml", "metadata: {labels: {a: c}}").warnings().contains("an alias"));
}

#[test]
fn the_findings_of_one_object_are_capped_and_large_classes_are_cheap() {
    let names = (0..1000).map(|number| format!("n{number}")).collect::<Vec<_>>().join(",");
    let crd = definition(&format!("{{a: {{type: array, items: {{type: object, required: [{names}]}}}}}}"));
    let errors = run("validate", crd + &hive("h", &format!("{{a: [{}]}}", "{},".repeat(10_000)))).errors();
    assert!(errors.lines().count() < 600 && errors.contains("only the first 500"));

    let field = |number| format!(r"p{number}: {{type: string, pattern: '^[\p{{L}}\p{{N}}_.-]{{1,30}}$|^{number}$'}},");
    let values: String =
        (0..50).map(|number| format!("p{number}: {},", ["größe", "size", "'a b'"][number % 3])).collect();
    let crd = definition(&format!("{{{}}}", (0..50).map(field).collect::<String>()));
    assert_eq!(run("validate", crd + &hive("h", &format!("{{{values}}}"))).errors().matches("must match").count(), 16);
}

#[test]
fn the_aliases_of_many_documents_share_a_limit() {
    let document = format!("---\n{GOOD}a: &a {}\nb: [{}]\n", "x".repeat(1000), "*a,".repeat(3000));
    let folder = Folder::with(&[("a.yaml", GOOD)]);
    for arguments in ["validate", "patch - a.yaml", "diff - a.yaml", "drift - a.yaml"] {
        assert!(folder.run(arguments, document.repeat(100)).stderr.contains("all documents together"), "{arguments}");
    }
}
