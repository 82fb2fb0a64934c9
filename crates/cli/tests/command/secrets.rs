use crate::support::{Folder, Outcome, envelope, field};

const SECRET: &str = "apiVersion: v1\nkind: Secret\n";

#[track_caller]
fn assert_complains_without_the_data(outcome: Outcome) {
    let messages = outcome.stderr;
    assert!(!messages.is_empty());
    assert!(["hunter2", "aHVudGVyMg", "31415926"].iter().all(|data| !messages.contains(data)), "{messages}");
}

#[test]
fn no_message_about_a_secret_has_its_data() {
    let folder = Folder::with(&[("secret.yaml", &format!("{SECRET}data: {{a: aHVudGVyMg==}}\n"))]);
    let body = envelope("v1", "Secret", &field(2, &[field(1, b"a"), field(2, b"hunter2!")].concat()));
    let mut inputs = vec![body[..body.len() - 1].to_vec(), envelope("v1", "Secret", &field(99, b"hunter2"))];
    let texts =
        ["data: {a: hunter2}", "stringData: {a: 31415926}", "dta: {a: hunter2}", "data: 'hunter2", "data: *hunter2"];
    inputs.extend(texts.map(|rest| format!("{SECRET}{rest}").into_bytes()));
    inputs.push(br#"{"apiVersion":"v1","kind":"Secret","stringData":{"a":"hunter2" "b"}}"#.into());
    inputs.push([SECRET.as_bytes(), b"stringData: {a: hunter2\xe9}"].concat());
    inputs.push(b"k8s:enc:aescbc:v1:key1:hunter2".into());
    for input in inputs {
        assert_complains_without_the_data(folder.run("check", &input));
        assert_complains_without_the_data(folder.run("convert --to json --strict", &input));
    }
    for (arguments, input) in [
        ("convert --to protobuf", &*format!("{SECRET}dta: {{a: hunter2}}")),
        ("patch secret.yaml -", "data: {$patch: hunter2}"),
        ("patch secret.yaml -", "stringData: {a: 'hunter2"),
        ("patch secret.yaml - --type json", "[{op: test, path: /data/a, value: hunter2}]"),
        ("patch secret.yaml - --type json", "[{op: add, path: /data/a/b, value: hunter2}]"),
        ("diff secret.yaml - --type merge", &format!("{SECRET}data: {{a: null, b: hunter2}}")),
        (r#"patch secret.yaml {"stringData":{"a":"hunter2"}}"#, ""),
    ] {
        assert_complains_without_the_data(folder.run(arguments, input));
    }
}

#[test]
fn diff_withholds_a_secret_whose_kind_is_mistyped() {
    for (kind, padding) in [("secret", 0), ("Secrt", 0), ("secret", 1 << 20), ("Secrt", 1 << 20)] {
        let list = |value: &str| {
            let other = serde_json::json!({"metadata": {"name": "b"}, "stringData": {"a": "x".repeat(padding)}});
            let item = serde_json::json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "a"}, "stringData": {"a": value}});
            format!(r#"{{"apiVersion":"v1","kind":"SecretList","items":[{item},{other}]}}"#)
        };
        let outcome = Folder::with(&[("old.json", &list("x"))]).run("diff old.json -", list("hunter2"));
        assert!(outcome.stdout.is_empty() && outcome.stderr.contains("--show-secrets"), "{kind}: {}", outcome.stderr);
    }
}
