use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{ConfigMap, Namespace, Pod};
use k8s_types::{AnyObject, ApiMessage, EncodeOptions, Error, json, yaml};
use serde_json::Value;

const TIDY: EncodeOptions = EncodeOptions::new().tidy(true);

#[test]
fn objects_have_kubectls_look() {
    let data = [("script", "echo a\necho b\n"), ("port", "8080"), ("debug", "no"), ("mode", "0o644"), ("glob", "*")];
    let map = ConfigMap { data: data.into(), ..Default::default() };
    let expected = r#"apiVersion: v1
data:
  debug: "no"
  glob: '*'
  mode: "0o644"
  port: "8080"
  script: |
    echo a
    echo b
kind: ConfigMap
metadata: {}
"#;
    assert_eq!(yaml::to_string(&map).unwrap(), expected);
    assert_eq!(yaml::to_string_with(&map, &EncodeOptions::new().pretty(true)).unwrap(), expected);
}

#[test]
fn text_cannot_add_a_field_or_a_document() {
    for text in ["a\n---\nkind: Secret\n", "a\nkind: Secret", "---", "a: b # c", "\n...\n", "*a", "{{ a }}", "<<"] {
        let map = ConfigMap { data: [(text, text)].into(), ..Default::default() };
        assert_eq!(yaml::from_str::<ConfigMap>(&yaml::to_string(&map).unwrap()).unwrap(), map, "{text:?}");
    }
}

#[test]
fn a_stream_has_separators_only_between_documents() {
    let two = [Namespace::default(), Namespace::default()];
    let (full, tidy) =
        ("apiVersion: v1\nkind: Namespace\nmetadata: {}\nspec: {}\nstatus: {}\n", "apiVersion: v1\nkind: Namespace\n");
    assert_eq!(yaml::stream_to_string(&two).unwrap(), format!("{full}---\n{full}"));
    assert_eq!(yaml::stream_to_string_with(&two, &TIDY).unwrap(), format!("{tidy}---\n{tidy}"));
    assert_eq!(yaml::stream_to_string(&two[..0]).unwrap(), "");
}

#[test]
fn tidy_drops_noise_and_keeps_what_means_something() {
    let text = "apiVersion: apps/v1
kind: Deployment
spec:
  replicas: 0
  selector: {}
  template:
    metadata:
      labels:
        empty: \"\"
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - \"\"
        name: web
      tolerations:
      - {}
      volumes:
      - emptyDir: {}
        name: scratch
";
    let deployment: Deployment = yaml::from_str(text).unwrap();
    let full = yaml::to_string(&deployment).unwrap();
    assert!(["status: {}", "resources: {}", "strategy: {}"].iter().all(|noise| full.contains(noise)), "{full}");
    assert_eq!(yaml::to_string_with(&deployment, &TIDY).unwrap(), text);
    let tidy_json = json::to_string_with(&deployment, &TIDY).unwrap();
    assert_eq!(json::from_str::<Value>(&tidy_json).unwrap(), yaml::from_str::<Value>(text).unwrap());
}

#[test]
fn what_a_server_sent_survives_yaml_tidy_or_not() {
    for name in ["deployment", "daemonset", "service", "configmap", "crd", "status-invalid", "empty-list"] {
        let sent = std::fs::read(format!("{}/tests/data/captures/{name}.json", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let object = AnyObject::from_slice(&sent).unwrap();
        for options in [EncodeOptions::new(), TIDY] {
            let again: AnyObject = yaml::from_str(&yaml::to_string_with(&object, &options).unwrap()).unwrap();
            let again: Value = json::from_slice(&json::to_vec(&again).unwrap()).unwrap();
            assert_eq!(again, json::from_slice::<Value>(&sent).unwrap(), "{name}");
        }
    }
}

#[test]
fn unknown_fields_pass_through_whole() {
    let text = "apiVersion: v1
kind: Pod
spec:
  containers:
  - future:
      empty: {}
      id: 9007199254740993
      nothing: null
      zero: 0
    name: web
";
    let pod: Pod = yaml::from_str(text).unwrap();
    assert_eq!(pod.list_unknown_fields()[0].path, "spec.containers[0].future");
    assert_eq!(yaml::to_string_with(&pod, &TIDY).unwrap(), text);
}

#[test]
fn a_custom_resource_passes_through_whole() {
    let text = "apiVersion: example.com/v1
kind: Gadget
metadata:
  future: 1
  name: g1
spec:
  largest: 18446744073709551615
  odd: 9007199254740993
  ratio: 0.1
  smallest: -9223372036854775808
  text: \"9007199254740993\"
status: {}
";
    let gadget: AnyObject = yaml::from_str(text).unwrap();
    assert_eq!(yaml::to_string(&gadget).unwrap(), text);
    assert_eq!(yaml::to_string_with(&gadget, &TIDY).unwrap(), text);
}

#[test]
fn a_number_that_yaml_cannot_hold_is_an_error_with_its_path() {
    let gadget: AnyObject = json::from_str(r#"{"apiVersion":"a.b/v1","kind":"G","spec":{"sizes":[1,1e400]}}"#).unwrap();
    let error = yaml::to_string(&gadget).unwrap_err();
    assert!(matches!(error, Error::InvalidValue { .. }));
    assert_eq!(error.to_string(), "spec.sizes[1]: the number is too large for a 64-bit float");
}
