use crate::support::{Folder, capture, envelope, field, run};

const OLD: &str = "apiVersion: v1
kind: Pod
spec:
  hostNetwork: false
  future: 9007199254740993
  containers:
  - {name: web, image: 'web:1'}
  - {name: log}
";
const NEW: &str = r#"{"apiVersion":"v1","kind":"Pod","spec":{"containers":[{"image":"web:2","name":"web"},{"name":"log"}],"future":9007199254740993,"hostNetwork":false}}"#;
const GADGET: &str = "apiVersion: example.com/v1\nkind: Gadget\nsize: 1\n";

fn folder() -> Folder {
    Folder::with(&[("old.yaml", OLD), ("new.json", NEW), ("gadget.yaml", GADGET)])
}

#[test]
fn each_type_of_diff_patches_the_old_object_into_the_new_and_adds_no_zero_field() {
    let strategic = r#"{"spec":{"$setElementOrder/containers":[{"name":"web"},{"name":"log"}],"containers":[{"image":"web:2","name":"web"}]}}"#;
    let folder = folder();
    for (option, patch, empty) in [
        ("", strategic, "{}\n"),
        ("--type strategic", strategic, "{}\n"),
        ("--type merge", r#"{"spec":{"containers":[{"image":"web:2","name":"web"},{"name":"log"}]}}"#, "{}\n"),
        ("--type json", r#"[{"op":"replace","path":"/spec/containers/0/image","value":"web:2"}]"#, "[]\n"),
    ] {
        assert_eq!(folder.run(&format!("diff old.yaml new.json {option}"), "").text(), format!("{patch}\n"));
        assert_eq!(folder.run(&format!("patch old.yaml - {option}"), patch).text(), format!("{NEW}\n"));
        assert_eq!(folder.run(&format!("diff - old.yaml {option}"), OLD).text(), empty);
    }
}

#[test]
fn a_patch_may_be_yaml() {
    let operations = "- {op: replace, path: /spec/containers/0/image, value: 'web:2'}\n";
    let folder = folder();
    assert_eq!(folder.run("patch old.yaml - --type json", operations).text().trim_end(), NEW);
    assert_eq!(
        folder.run("patch old.yaml -", "spec:\n  containers:\n  - {name: web, image: 'web:2'}").text().trim_end(),
        NEW
    );
}

#[test]
fn a_json_patch_may_use_every_escape_of_json() {
    let patch = r#"[{"op":"add","path":"\/size","value":"\ud83d\ude42"}]"#;
    assert!(folder().run("patch gadget.yaml - --type json", patch).text().ends_with("\"size\":\"🙂\"}\n"));
}

#[test]
fn an_object_may_be_protobuf() {
    assert_eq!(run("diff deployment.pb deployment.json", "").text(), "{}\n");
    let patched = run("patch configmap.pb -", "data: {empty: full}").bytes();
    assert_eq!(run("diff configmap.json -", patched).text(), "{\"data\":{\"empty\":\"full\"}}\n");
    let outcome = run("diff - configmap.json", envelope("v1", "ConfigMap", &field(99, b"")));
    assert!(outcome.warnings().contains("the unknown field #99 cannot cross"));
}

#[test]
fn the_wrong_type_of_patch_is_an_error_that_names_the_right_one() {
    let folder = folder();
    let custom = "gadget.yaml: example.com/v1 Gadget is not a built-in kind, so it has no strategic merge; \
        use a merge patch (--type merge)\n";
    assert_eq!(folder.run("patch gadget.yaml - --type strategic", "size: 2").errors(), custom);
    assert_eq!(folder.run("diff gadget.yaml - --type strategic", GADGET).errors(), custom);
    assert!(folder.run("patch gadget.yaml -", "size: 2").text().ends_with("\"size\":2}\n"));
    folder.run("patch old.yaml -", "[]").assert_refused("use --type json");
    folder.run("patch old.yaml - --type merge", "[]").assert_refused("use --type json");
    folder.run("patch old.yaml - --type json", "{}").assert_refused("a list of operations");
    folder.run("diff gadget.yaml - --type merge", GADGET.replace(": 1", ": null")).assert_refused("(--type json)");
}

#[test]
fn bad_input_is_blamed_on_its_file() {
    let folder = folder();
    folder.run("patch old.yaml -", "spec: {$patch: swap}").assert_refused("<stdin>: spec.$patch: ");
    let test = r#"[{"op":"test","path":"/kind","value":"Node"}]"#;
    folder.run("patch old.yaml - --type json", test).assert_refused("<stdin>: /kind: the test of operation 0 failed");
    folder.run("patch old.yaml -", "spec:\n\ta: 1").assert_refused("<stdin>:2:1: ");
    folder.run("patch old.yaml -", "").assert_refused("<stdin>: the input has no document");
    folder.run("patch old.yaml absent.yaml", "").assert_refused("absent.yaml: ");
    folder.run("diff - old.yaml", format!("{OLD}---\n{OLD}")).assert_refused("needs a `kind` and a name");
    folder.run("diff - old.yaml --type merge", "just text").assert_refused("<stdin>: expected an object");
    folder.run("diff old.yaml -", capture("service.pb")).assert_refused("<stdin>: expected v1 Pod, found v1 Service");
}
