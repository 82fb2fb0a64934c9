use crate::support::{Folder, capture, run};

const BUNDLE: &str = "# The shop.
apiVersion: v1
kind: ConfigMap
metadata: {name: app, namespace: a}
data:
    mode: 'slow'  # for now
---
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: app, namespace: b}
- {apiVersion: a.b/v1, kind: Gadget, metadata: {name: app}, size: 0440}
";
const FAST: &str = "kind: ConfigMap\nmetadata: {name: app, namespace: a}\ndata: {mode: fast}\n";

fn folder() -> Folder {
    Folder::with(&[("app.yaml", BUNDLE)])
}

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.0.join(name)).unwrap()
}

#[test]
fn yaml_keeps_every_line_that_was_not_edited() {
    let folder = folder();
    assert_eq!(folder.run("patch app.yaml - --to yaml", FAST).text(), BUNDLE.replace("slow", "fast"));
    let item = "kind: Gadget\nmetadata: {name: app}\nnew: 1";
    assert_eq!(
        folder.run("patch app.yaml - --to yaml --type merge", item).text(),
        BUNDLE.replace("0440", "0440, new: 1")
    );
    assert!(
        folder
            .run("patch app.yaml - --type merge", item)
            .text()
            .ends_with("\"new\":1,\"size\":288}],\"kind\":\"List\"}\n")
    );
}

#[test]
fn a_patch_must_name_exactly_one_object() {
    for (patch, words) in [
        ("kind: ConfigMap\nmetadata: {name: app}", "<stdin>:1:1: several objects match ConfigMap app"),
        ("kind: ConfigMap\nmetadata: {name: app, namespace: c}", "no object matches ConfigMap c/app"),
        ("apiVersion: c.d/v1\nkind: Gadget\nmetadata: {name: app}", "no object matches"),
        ("data: {a: b}", "needs the `kind` and `metadata.name`"),
    ] {
        folder().run("patch app.yaml -", patch).assert_refused(words);
    }
}

#[test]
fn each_type_of_diff_patches_one_bundle_into_the_other() {
    let new = BUNDLE.replace("slow", "fast").replace("namespace: b}", "namespace: b}\n  immutable: true");
    let folder = Folder::with(&[("app.yaml", BUNDLE), ("new.yaml", &new)]);
    for type_ in ["strategic", "merge", "json"] {
        let patches = folder.run(&format!("diff app.yaml new.yaml --type {type_}"), "").text();
        assert_eq!(patches.lines().count(), 2);
        assert_eq!(folder.run(&format!("patch app.yaml - --to yaml --type {type_}"), patches).text(), new);
    }
    let outcome = folder.run("diff app.yaml -", BUNDLE.replace("namespace: b", "namespace: c"));
    assert_eq!((outcome.warnings(), outcome.stdout.len()), ("removed: ConfigMap b/app\nadded: ConfigMap c/app\n", 0));
    folder.run("diff app.yaml -", BUNDLE.replace("namespace: b", "namespace: a")).assert_refused("more than once");
}

#[test]
fn in_place_keeps_the_format_and_after_an_error_the_file() {
    let json = "{\n    \"apiVersion\": \"v1\",\n    \"kind\": \"ConfigMap\",\n    \"data\": {\"mode\": \"slow\"}\n}\n";
    let folder = Folder::with(&[("app.yaml", BUNDLE), ("app.json", json)]);
    std::fs::write(folder.0.join("app.pb"), capture("configmap.pb")).unwrap();
    folder
        .run("patch app.yaml - --in-place", format!("{FAST}---\nkind: Pod\nmetadata: {{name: a}}"))
        .assert_refused("no object");
    folder.run("patch app.pb - --in-place", "future: 1").assert_refused("the file is as it was");
    assert_eq!((read(&folder, "app.yaml"), read(&folder, "app.pb")), (BUNDLE.into(), capture("configmap.pb")));

    for (name, patch) in [("app.yaml", FAST), ("app.json", "data: {mode: fast}"), ("app.pb", "data: {mode: fast}")] {
        assert_eq!(folder.run(&format!("patch {name} - --in-place"), patch).text(), "");
    }
    assert_eq!(read(&folder, "app.yaml"), BUNDLE.replace("slow", "fast").as_bytes());
    assert_eq!(read(&folder, "app.json"), json.replace("slow", "fast").as_bytes());
    let body = read(&folder, "app.pb");
    assert!(
        body.starts_with(b"k8s\0") && run("diff configmap.pb -", body).text() == "{\"data\":{\"mode\":\"fast\"}}\n"
    );
    assert_eq!(
        (folder.0.read_dir().unwrap().count(), folder.run("patch - app.yaml --in-place", "").code),
        (3, Some(2))
    );
}

#[cfg(unix)]
#[test]
fn in_place_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder();
    std::fs::set_permissions(folder.0.join("app.yaml"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("app.yaml", folder.0.join("link.yaml")).unwrap();
    folder.run("patch link.yaml - --in-place", FAST).bytes();
    assert!(folder.0.join("link.yaml").is_symlink() && read(&folder, "app.yaml") != BUNDLE.as_bytes());
    assert_eq!(folder.0.join("app.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_file_keeps_its_objects() {
    let folder = Folder::with(&[("app.yaml", BUNDLE), ("one.yaml", &format!("apiVersion: v1\n{FAST}"))]);
    for (file, patch, words) in [
        ("one.yaml", "kind: Service\nmetadata: {name: app}", "no object matches Service app"),
        ("one.yaml", &FAST.replace("name: app", "name: other"), "no object matches ConfigMap a/other"),
        ("one.yaml", "$patch: delete", "leaves nothing of its object"),
        ("app.yaml", &format!("{FAST}$patch: delete"), "leaves nothing of its object"),
    ] {
        let before = read(&folder, file);
        folder.run(&format!("patch {file} - --in-place"), patch).assert_refused(words);
        assert_eq!(read(&folder, file), before);
    }
    let no_change = folder.run("diff app.yaml app.yaml", "").bytes();
    assert_eq!(folder.run("patch app.yaml - --to yaml", no_change).text(), BUNDLE);
}

#[test]
fn two_short_documents_are_compared_as_they_are_though_they_have_items() {
    let menu = "{apiVersion: example.com/v1, kind: Menu, metadata: {name: m}, items: [a, b], spec: {size: 1}}";
    let list = "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Pod, metadata: {generateName: a}}]}";
    let folder = Folder::with(&[("menu.yaml", menu), ("list.yaml", list)]);
    assert_eq!(folder.run("diff menu.yaml -", menu.replace("size: 1", "size: 2")).text(), "{\"spec\":{\"size\":2}}\n");
    assert_eq!(folder.run("diff list.yaml -", list).text(), "{}\n");
}
