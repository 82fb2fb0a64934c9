use k8s_types::yaml::{self, Documents};
use k8s_types::{AnyObject, DecodeOptions};

use crate::support::place;

#[test]
fn errors_say_where_and_what_to_do() {
    let map = |rest| format!("apiVersion: v1\nkind: ConfigMap\n{rest}\n");
    for (text, at, advice) in [
        (map("data:\n  debug: yes"), "1:4:10 data.debug", "found a boolean; quote it"),
        (map("data:\n  port: 8080"), "1:4:9 data.port", "found a number; quote it"),
        (map("data:\n  version: 1.10"), "1:4:12 data.version", "found a number; quote it"),
        (map("data:\n\ta: b"), "1:4:1 data", "a tab cannot indent YAML; use spaces"),
        (map("data:\n  a: {{ .Values.a }}"), "1:4:6 data.a", "unrendered `{{ }}` template"),
        (map("binaryData:\n  a: not base64"), "1:4:6 binaryData.a", "base64; encode it"),
        ("{{- if .Values.on }}\nkind: Pod\n".into(), "1:1:1", "unrendered `{{ }}` template"),
        ("{\"kind\": {{ .Kind }}}".into(), "1:1:10", "unrendered `{{ }}` template"),
        ("```yaml\nkind: Pod\n```\n".into(), "1:1:1", "Markdown code fence"),
        (map("data: {}\n```"), "1:4:1", "Markdown code fence"),
        ("// note\n{\n  \"kind\": \"Pod\"\n}\n".into(), "1:1:1", "remove the comment"),
        ("apiVersion:\u{a0} v1\nkind: Pod\n".into(), "1:2:5", "no-break space"),
        ("kind: Pod\r---\rkind: Pod\r".into(), "1:1:11", "save the file with LF or CRLF"),
        ("\napiVersion: v1\n".into(), "1:2:1", "no `kind`; add one"),
        ("kind: Pod\n".into(), "1:1:1", "no `apiVersion`; add one"),
    ] {
        let error = yaml::from_str::<AnyObject>(&text).unwrap_err();
        assert_eq!(place(error.location().unwrap()), at, "{error}");
        assert!(error.message().contains(advice), "{error}");
    }
}

/// The plain text, its base64, and a PIN, each also as the bytes that a derived `Debug` would list.
fn assert_hides_the_data(shown: &str) {
    for data in ["hunter2", "aHVudGVyMg", "31415926", "104, 117, 110", "97, 72, 86", "51, 49, 52"] {
        assert!(!shown.contains(data), "{shown}");
    }
}

#[test]
fn no_error_has_a_secrets_data() {
    for rest in [
        "data: {a: hunter2}",
        "data: {a: 31415926}",
        "data: hunter2",
        "data: [aHVudGVyMg==]",
        "data: {a: aHVudGVyMg==, a: aHVudGVyMg==}",
        "dta: {a: aHVudGVyMg==}",
        "stringData: {a: 31415926}",
        "stringData: {a: [hunter2]}",
        "stringData:\n  a:hunter2",
        "stringData:\n  a: \"hunter2",
        "stringData:\n  a: \"\\qhunter2\"",
        "stringData:\n  a: *hunter2",
        "stringData:\n  a: @hunter2",
        "stringData:\n  a: !hunter2!x y",
        "stringData:\n  a: |hunter2",
        "stringData:\n  a: hunter2: x",
        "stringData:\n  a: {{ hunter2 }}",
        "stringData:\n  a: !!int hunter2",
        "immutable: hunter2",
        "--- hunter2",
    ] {
        let text = format!("apiVersion: v1\nkind: Secret\n{rest}\n");
        let error = yaml::from_str_with::<AnyObject>(&text, &DecodeOptions::new().strict(true)).expect_err(rest);
        assert_hides_the_data(&format!("{error} {error:?}"));
    }
}

#[test]
fn no_debug_output_has_a_secrets_data() {
    let item = "{data: {a: aHVudGVyMg==}, stringData: {b: hunter2}}";
    let text = format!("apiVersion: v1\nkind: SecretList\nitems: [{item}, {item}]\n");
    let mut documents = Documents::new(text.as_bytes()).flatten_lists();
    let before = format!("{documents:?}");
    let document = documents.next().unwrap().unwrap();
    let object: AnyObject = document.decode().unwrap();
    assert_eq!(object.kind(), "Secret");
    assert_hides_the_data(&format!("{before} {documents:?} {document:?} {object:?}"));
}
