use k8s_types::api::core::v1::{ConfigMap, Pod, PodList};
use k8s_types::yaml::{self, Documents};
use k8s_types::{AnyObject, DecodeOptions, Error};
use serde_json::{Value, json};

use crate::support::{documents, objects, place, summary};

#[test]
fn yaml_1_1_scalars_anchors_and_keys_reach_typed_fields() {
    let pod: Pod = yaml::from_str(
        "metadata:
  labels: &labels {app: web, 8080: http, yes: 'no'}
  annotations: {<<: *labels, app: other, since: 2026-01-02}
spec:
  hostNetwork: on
  automountServiceAccountToken: N
  terminationGracePeriodSeconds: 1e3
  volumes:
  - {name: keys, secret: {defaultMode: 0644}}
  containers:
  - &web {name: web, image: 'web:1', resources: {limits: {cpu: 0.5}}}
  - {<<: *web, name: log}
",
    )
    .unwrap();
    assert_eq!(pod.metadata.labels, [("app", "web"), ("8080", "http"), ("true", "no")].into());
    let annotations = [("app", "other"), ("8080", "http"), ("true", "no"), ("since", "2026-01-02")];
    assert_eq!(pod.metadata.annotations, annotations.into());
    assert_eq!((pod.spec.host_network, pod.spec.automount_service_account_token), (true, Some(false)));
    assert_eq!(pod.spec.termination_grace_period_seconds, Some(1000));
    assert_eq!(pod.spec.volumes[0].secret.as_ref().unwrap().default_mode, Some(0o644));
    let log = &pod.spec.containers[1];
    assert_eq!((&*log.name, &*log.image, &*log.resources.limits["cpu"].to_string()), ("log", "web:1", "500m"));
}

#[test]
fn any_serde_type_can_be_read() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Settings {
        enabled: bool,
        mode: u32,
    }
    assert_eq!(yaml::from_str::<Settings>("enabled: yes\nmode: 010").unwrap(), Settings { enabled: true, mode: 8 });
}

#[test]
fn one_document_is_asked_for_and_none_is_lost() {
    assert!(yaml::from_str::<Pod>("---\n# note\n---\nkind: Pod\n---\n").is_ok());
    assert!(yaml::from_str::<Pod>("# note\n").unwrap_err().to_string().contains("no document"));
    let error = yaml::from_str::<Pod>("kind: Pod\n---\nkind: Pod\n").unwrap_err();
    assert_eq!(place(error.location().unwrap()), "2:3:1");
    assert!(matches!(yaml::from_str::<Pod>("apiVersion: v1\nkind: Service"), Err(Error::WrongKind { .. })));
}

#[test]
fn json_streams_are_read_too() {
    let pod = |name| json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}});
    assert_eq!(summary(format!("{}{}\n{:#}", pod("a"), pod("b"), pod("c"))), ["Pod/a", "Pod/b", "Pod/c"]);
    assert_eq!(summary(format!("{}\n---\n{}\n", pod("a"), pod("b"))), ["Pod/a", "Pod/b"]);
}

const LISTS: &str = "apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: a}}
- apiVersion: apps/v1
  kind: DeploymentList
  items:
  - metadata: {name: b}
  - spec: {replicas: many}
  - metadata: {name: c}
- {metadata: {name: nameless}}
---
{apiVersion: v1, kind: List, items: []}
---
{apiVersion: v1, kind: PodList, items: null}
---
{apiVersion: example.com/v1, kind: GadgetList, items: [{metadata: {name: d}}]}
";

#[test]
fn lists_flatten_in_order_and_a_bad_item_hides_no_other() {
    let bad_replicas = "1:9:22 items[1].items[1].spec.replicas";
    assert_eq!(
        summary(LISTS),
        ["Service/a", "Deployment/b", bad_replicas, "Deployment/c", "1:11:3 items[2]", "Gadget/d"]
    );
}

#[test]
fn lists_stay_whole_unless_flattened() {
    let lists = documents(LISTS);
    let kinds: Vec<_> = lists.iter().map(|list| list.type_name().kind().to_owned()).collect();
    assert_eq!(kinds, ["List", "List", "PodList", "GadgetList"]);
    assert_eq!(lists[2].decode::<PodList>().unwrap(), PodList::default());

    let items = lists[0].items().unwrap();
    assert!(items[0].items().is_none());
    let deployment = &items[1].items().unwrap()[0];
    assert_eq!(deployment.as_json(), br#"{"metadata":{"name":"b"},"apiVersion":"apps/v1","kind":"Deployment"}"#);
    assert_eq!(place(&deployment.location()), "1:8:5 items[1].items[0]");
    assert_eq!(place(&items[1].location_of("kind").unwrap()), "1:6:9 items[1].kind");
    assert_eq!(items[1].location_of("spec"), None);
}

#[test]
fn encodings_and_line_ends_give_the_same_object() {
    let expected = ConfigMap { data: [("motd", "café\n🙂\n")].into(), ..Default::default() };
    for text in
        ["kind: ConfigMap\ndata:\n  motd: |\n    café\n    🙂\n", "{\n\"data\": {\"motd\": \"café\\n🙂\\n\"}\n}\n"]
    {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for input in [text.as_bytes(), windows.as_bytes(), &little, &big] {
            assert_eq!(
                yaml::from_slice_with::<ConfigMap>(input, &DecodeOptions::new().strict(true)).unwrap(),
                expected
            );
        }
        assert!(yaml::from_slice::<ConfigMap>(&little[2..]).unwrap_err().to_string().contains("UTF-16"));
    }
}

#[test]
fn malformed_text_is_read_as_kubectl_does_and_refused_in_strict_mode() {
    let strict = DecodeOptions::new().strict(true);
    for (input, at) in
        [(&b"data:\n  city: Orl\xe9ans\n"[..], "1:2:9"), (b"{\"data\":{\"city\":\"Orl\xe9ans\"}}", "1:1:21")]
    {
        assert_eq!(yaml::from_slice::<ConfigMap>(input).unwrap().data["city"], "Orl\u{fffd}ans");
        let error = yaml::from_slice_with::<ConfigMap>(input, &strict).unwrap_err();
        assert_eq!(place(error.location().unwrap()), format!("{at} data.city"));
        assert!(error.message().contains("save the file as UTF-8"));
    }
    for harmless in [&b"# Orl\xe9ans\ndata: {}\n"[..], "data: {a: \u{fffd}}".as_bytes()] {
        assert!(yaml::from_slice_with::<ConfigMap>(harmless, &strict).is_ok());
    }
}

#[test]
fn a_bad_document_is_named_and_hides_no_other() {
    let pod = |name| format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\n");
    let text = [&pod("a"), "# empty\n", "a: 'open\n", &pod("b"), &pod("7"), "just text\n", &pod("c")].join("---\n");
    assert_eq!(summary(&text), ["Pod/a", "2:7:4 a", "Pod/b", "4:15:18 metadata.name", "5:17:1", "Pod/c"]);
    assert_eq!(
        objects(&text)[3].as_ref().unwrap_err().to_string(),
        "document 4, line 15, column 18: metadata.name: expected a string, found a number; quote it"
    );
}

#[test]
fn binary_input_is_named() {
    assert!(matches!(objects(b"\x1f\x8b\x08\0")[..], [Err(Error::Gzip)]));
    assert!(matches!(objects(b"k8s:enc:aescbc:v1:key:\x01")[..], [Err(Error::Encrypted { .. })]));
    assert!(yaml::from_slice::<AnyObject>(b"k8s\0\n\0").unwrap_err().to_string().contains("protobuf"));
}

#[test]
fn the_streams_options_reach_each_document() {
    let options = DecodeOptions::new().skip_managed_fields(true);
    let text = "metadata: {name: a, managedFields: [{manager: m}]}";
    let document = Documents::with_options(text.as_bytes(), &options).next().unwrap().unwrap();
    assert!(document.decode::<Pod>().unwrap().metadata.managed_fields.is_empty());
    assert_eq!(document.decode_with::<Pod>(&DecodeOptions::new()).unwrap().metadata.managed_fields.len(), 1);
    assert_eq!(document.decode::<Value>().unwrap()["metadata"]["name"], "a");
}

#[test]
fn a_json_manifest_is_read_as_kubectl_applies_it() {
    let text = "{\"spec\":{\"hostNetwork\":true,\"é\":1,\"é\":2},\n \"spec\":{\"nodeName\":\"n\",\"priority\":3.0,\
        \"containers\":[{\"livenessProbe\":{\"tcpSocket\":{\"port\":8e1}}}]}}";
    let pod: Pod = yaml::from_str(text).unwrap();
    assert_eq!((pod.spec.host_network, pod.spec.node_name.as_str(), pod.spec.priority), (false, "n", Some(3)));
    assert_eq!(pod.spec.containers[0].liveness_probe.as_ref().unwrap().tcp_socket.as_ref().unwrap().port, 80.into());
    assert!(k8s_types::json::from_str::<Pod>(text).is_err());
    assert!(k8s_types::json::from_str::<Pod>(&text.replace("3.0", "3").replace("8e1", "8")).unwrap().spec.host_network);
    assert!(yaml::from_str::<Pod>(&text.replace("3.0", "3.5")).is_err());
    assert_eq!(yaml::from_str::<std::collections::BTreeMap<String, u8>>(r#"{"a":3.0}"#).unwrap()["a"], 3);

    let Err(Error::Strict(findings)) = yaml::from_str_with::<Pod>(text, &DecodeOptions::new().strict(true)) else {
        panic!()
    };
    let places: Vec<_> = findings.iter().map(|finding| place(&finding.location)).collect();
    assert_eq!(places, ["1:1:35 spec[\"é\"]", "1:2:2 spec"]);

    let mut editor = k8s_types::patch::edit::Editor::<Pod>::from_document(&documents(text)[0]).unwrap();
    editor.spec.node_name = "m".into();
    assert_eq!(editor.to_value().unwrap()["spec"]["priority"], 3.0);
}
