use serde_json::Value;

use crate::support::{capture, captures, envelope, field, run};

const NAMESPACE: &str = "apiVersion: v1\nkind: Namespace\n";

#[test]
fn every_capture_converts_in_all_directions() {
    let names = captures().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> = names.filter_map(|name| name.strip_suffix(".pb").map(Into::into)).collect();
    assert!(names.len() >= 18);
    for name in names {
        let (json, protobuf) = (capture(&format!("{name}.json")), capture(&format!("{name}.pb")));
        assert_eq!(run(&format!("convert {name}.pb --to json --strict"), "").bytes(), json, "{name}");
        assert_eq!(run("convert --to json", &json).bytes(), json, "{name}");
        // The schema has gained fields since the capture, and protobuf writes their zeros.
        for input in [&protobuf, &json] {
            assert_eq!(run("convert --to json", run("convert - --to protobuf", input).bytes()).bytes(), json, "{name}");
        }

        let yaml = run("convert --to yaml", &protobuf).text();
        assert_eq!(run("convert --to yaml", &json).text(), yaml, "{name}");
        assert_eq!(run("convert --to yaml", &yaml).text(), yaml, "{name}");
        // YAML sorts the keys inside raw JSON.
        let value = |json: &[u8]| serde_json::from_slice::<Value>(json).unwrap();
        for again in [yaml.clone().into_bytes(), run("convert --to protobuf", &yaml).bytes()] {
            assert_eq!(value(&run("convert --to json", again).bytes()), value(&json), "{name}");
        }
    }
}

#[test]
fn protobuf_has_the_servers_bytes() {
    assert_eq!(run("convert status-invalid.json --to protobuf", "").bytes(), capture("status-invalid.pb"));
}

#[test]
fn an_etcd_value_is_read_with_or_without_etcdctls_newline() {
    let json = run("convert etcd-deployment.value --to json", "").text();
    assert!(json.starts_with(r#"{"kind":"Deployment","apiVersion":"apps/v1","metadata":{"name":"web""#), "{json}");
    assert_eq!(run("convert --to json", [capture("etcd-deployment.value"), b"\n".into()].concat()).text(), json);
}

#[test]
fn input_that_cannot_be_read_is_named() {
    for (input, words) in [
        (&b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0\0\0\0\0\0\0\0\0"[..], "gzip data; decompress it"),
        (b"k8s:enc:aescbc:v1:key1:\x93\x01", "encrypted etcd value (k8s:enc:aescbc)"),
        (b"", "no document"),
        (b"# only a comment\n", "no document"),
        (&capture("deployment.pb")[..100], "<stdin>: byte "),
        (&field(1, &field(1, b"bare")), "does not start with `k8s\\0`"),
        (&envelope("example.com/v1", "Gadget", b""), "example.com/v1 Gadget"),
    ] {
        run("convert --to json", input).assert_refused(words);
    }
    assert!(run("convert absent.yaml --to json", "").errors().starts_with("absent.yaml: "));
}

#[test]
fn pretty_and_tidy_shape_the_output() {
    let full = "{\"kind\":\"Namespace\",\"apiVersion\":\"v1\",\"metadata\":{},\"spec\":{},\"status\":{}}\n";
    assert_eq!(run("convert --to json", NAMESPACE).text(), full);
    assert_eq!(run("convert --to yaml --tidy", full).text(), NAMESPACE);
    let pretty = "{\n  \"kind\": \"Namespace\",\n  \"apiVersion\": \"v1\"\n}\n";
    assert_eq!(run("convert --to json --pretty --tidy", full).text(), pretty);
}

#[test]
fn several_documents_stay_several_and_cannot_become_protobuf() {
    let bundle = format!("{NAMESPACE}---\napiVersion: example.com/v1\nkind: Gadget\nsize: 9007199254740993\n");
    let lines = run("convert --to json --tidy", &bundle).text();
    assert_eq!(lines.lines().count(), 2);
    assert_eq!(run("convert --to yaml --tidy", lines).text(), bundle);
    run("convert --to protobuf", &bundle).assert_refused("several documents cannot become one protobuf body");
    run("convert --to protobuf", format!("a: '\n---\n{NAMESPACE}")).assert_refused("several documents");
}

#[test]
fn a_bad_document_fails_the_run_and_hides_no_other() {
    let outcome =
        run("convert --to yaml --tidy", format!("{NAMESPACE}---\n{NAMESPACE}metadata: {{name: 7}}\n---\n{NAMESPACE}"));
    assert_eq!(
        outcome.stderr,
        "<stdin>:6:18: metadata.name: expected a string, found a number; quote it (document 2)\n"
    );
    assert_eq!((outcome.code, outcome.stdout), (Some(1), format!("{NAMESPACE}---\n{NAMESPACE}").into()));
}

#[test]
fn a_custom_resource_has_no_protobuf() {
    let gadget = "{apiVersion: example.com/v1, kind: Gadget}";
    run("convert --to protobuf", gadget).assert_refused("example.com/v1 Gadget has no protobuf form");
}

#[test]
fn unknown_text_fields_are_kept_warned_of_refused_or_dropped() {
    let text = format!("{NAMESPACE}spec:\n  future: 1\n");
    assert_eq!(run("convert --to yaml --tidy", &text).text(), text);
    assert_eq!(run("convert --to yaml --tidy --drop-unknown", &text).text(), NAMESPACE);
    assert_eq!(run("convert --to yaml --strict", &text).errors(), "<stdin>:4:3: spec.future: unknown field\n");

    let crossed = run("convert --to protobuf", &text);
    let warning = "<stdin>:4:3: spec.future: warning: this unknown field cannot cross to protobuf, and is left out\n";
    assert_eq!(crossed.warnings(), warning);
    assert_eq!(crossed.stdout, run("convert --to protobuf --drop-unknown", &text).bytes());
    assert_eq!(crossed.stdout, run("convert --to protobuf", NAMESPACE).bytes());
}

#[test]
fn unknown_protobuf_fields_are_kept_warned_of_refused_or_dropped() {
    let body = envelope("v1", "Namespace", &field(2, &field(99, b"future")));
    let has_field = |arguments| run(arguments, &body).bytes().windows(6).any(|bytes| bytes == b"future");
    assert!(has_field("convert --to protobuf") && !has_field("convert --to protobuf --drop-unknown"));
    run("convert --to protobuf --strict", &body).assert_refused("spec.#99: unknown field");

    let crossed = run("convert --to yaml --tidy", &body);
    let warning = "<stdin>: warning: the unknown field spec.#99 cannot cross to JSON or YAML, and is left out\n";
    assert_eq!((crossed.warnings(), &crossed.stdout[..]), (warning, NAMESPACE.as_bytes()));
    assert_eq!(run("convert --to yaml --tidy --drop-unknown", &body).text(), NAMESPACE);
}

#[test]
fn strict_refuses_duplicates() {
    let text = r#"{"apiVersion":"v1","kind":"Namespace","spec":{},"spec":{}}"#;
    assert_eq!(run("convert --to yaml --tidy", text).text(), NAMESPACE);
    assert_eq!(run("convert --to yaml --strict", text).errors(), "<stdin>:1:49: spec: duplicate field\n");
}

#[test]
fn the_options_reach_the_items_of_a_list() {
    let list = |fields| format!("apiVersion: v1\nitems:\n- apiVersion: v1\n{fields}kind: List\n");
    let text = list("  future: 1\n  kind: Namespace\n  status: {}\n");
    assert_eq!(run("convert --to yaml", &text).text(), format!("{text}metadata: {{}}\n"));
    assert_eq!(run("convert --to yaml --tidy", &text).text(), list("  future: 1\n  kind: Namespace\n"));
    assert_eq!(run("convert --to yaml --tidy --drop-unknown", &text).text(), list("  kind: Namespace\n"));
    assert_eq!(run("convert --to yaml --strict", &text).errors(), "<stdin>:4:3: items[0].future: unknown field\n");
}

#[test]
fn windows_files_are_read_and_lost_characters_are_reported() {
    let yaml = "apiVersion: v1\ndata:\n  city: Orléans\nkind: ConfigMap\n";
    for text in [yaml.to_owned(), run("convert --to json --pretty", yaml).text()] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(run("convert --to yaml --tidy", windows).text(), yaml);
        assert_eq!(run("convert --to yaml --tidy", utf16).text(), yaml);

        let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
        assert!(
            run("convert --to yaml", &latin1).warnings().contains("data.city: warning: this text is not valid UTF-8")
        );
        run("convert --to yaml --strict", &latin1).assert_refused("data.city: this text is not valid UTF-8");
        run("check", &latin1).assert_refused("save the file as UTF-8");
    }
}

#[test]
fn a_misspelt_kind_passes_with_a_warning_unless_strict() {
    let (text, problem) = ("apiVersion: v1\nkind: POD\n", "v1 POD is not a kind of Kubernetes");
    let outcome = run("convert --to yaml", text);
    assert!(outcome.warnings().starts_with(&format!("<stdin>:2:7: kind: warning: {problem}")));
    assert_eq!(outcome.stdout, text.as_bytes());
    run("convert --to yaml --strict", text).assert_refused(problem);
}

#[test]
fn drop_unknown_reaches_the_metadata_of_custom_resources() {
    let gadget = r#"{"apiVersion":"a.b/v1","kind":"Gadget","metadata":{"name":"g","colour":1},"spec":{"x":1}}"#;
    let list =
        format!(r#"{{"apiVersion":"a.b/v1","kind":"GadgetList","metadata":{{"continue":"c"}},"items":[{gadget}]}}"#);
    for input in [gadget, &list] {
        assert_eq!(run("convert --to json --drop-unknown", input).text().trim(), input.replace(r#","colour":1"#, ""));
    }
}
