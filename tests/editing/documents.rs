use k8s_types::api::core::v1::{Container, EnvVar, Pod, Secret, Service, ServicePort};
use k8s_types::patch::edit::Editor;
use k8s_types::{AnyObject, Error, IntOrString};
use serde_json::{Value, json};

use crate::support::edit;

const POD: &str = r#"{
  "spec": {
    "hostPID": false, "hostIPC": true, "nodeSelector": {}, "volumes": [], "affinity": null,
    "activeDeadlineSeconds": 9223372036854775807,
    "containers": [
      {"name": "a", "image": "a\u003a1", "resources": {"limits": {"cpu": 0.50, "memory": 1e3}, "requests": {}}},
      {"name": "b", "tty": false, "future": 123456789012345678901234567890, "resources": {"limits": {"cpu": "1000m"}}}
    ]
  },
  "metadata": {"creationTimestamp": null}
}
"#;

#[test]
fn no_edit_changes_nothing() {
    assert_eq!(edit(POD, |_: &mut Pod| {}), (POD.into(), json!([])));
    assert!(!Editor::<Pod>::from_slice(POD.as_bytes()).unwrap().is_changed().unwrap());
}

#[test]
fn one_edit_leaves_every_other_byte() {
    let (text, patch) = edit(POD, |pod: &mut Pod| pod.spec.containers[0].image = "a:2".into());
    assert_eq!(text, POD.replace(r"a\u003a1", "a:2"));
    assert_eq!(patch, json!([{"op": "replace", "path": "/spec/containers/0/image", "value": "a:2"}]));
}

#[test]
fn a_field_edited_to_zero_goes() {
    assert_eq!(edit(POD, |pod: &mut Pod| pod.spec.host_ipc = false).0, POD.replace(r#" "hostIPC": true,"#, ""));
    let service = r#"{"spec":{"ports":[{"port":80,"targetPort":81}]}}"#;
    let (text, _) = edit(service, |it: &mut Service| it.spec.ports[0].target_port = IntOrString::Int(0));
    assert_eq!(text, r#"{"spec":{"ports":[{"port":80}]}}"#);
}

#[test]
fn a_required_field_edited_to_zero_is_written() {
    let service = r#"{"status":{"conditions":[{"type":"A","message":"m"}]}}"#;
    let (text, _) = edit(service, |it: &mut Service| it.status.conditions[0].message = "".into());
    assert_eq!(text, service.replace(r#""m""#, r#""""#));
}

#[test]
fn emptying_a_struct_keeps_its_explicit_members() {
    let (text, _) = edit(POD, |pod: &mut Pod| pod.spec.containers[0].resources.limits.clear());
    assert_eq!(text, POD.replace(r#""limits": {"cpu": 0.50, "memory": 1e3},"#, ""));
}

#[test]
fn new_parts_have_no_zero_fields() {
    for original in ["{}", r#"{"spec":null}"#, r#"{"spec":{"ports":[]}}"#, r#"{"spec":{"ports":null}}"#] {
        let port = ServicePort { port: 80, ..Default::default() };
        assert_eq!(
            edit(original, |it: &mut Service| it.spec.ports.push(port)).0,
            r#"{"spec":{"ports":[{"port":80}]}}"#
        );
    }
    let (text, _) = edit("{}", |pod: &mut Pod| {
        pod.spec.security_context = Some(Box::default());
        pod.spec.host_users = Some(false);
    });
    assert_eq!(text, r#"{"spec":{"securityContext":{},"hostUsers":false}}"#);
}

#[test]
fn pointers_escape_keys() {
    let (_, patch) = edit(POD, |pod: &mut Pod| drop(pod.spec.node_selector.insert("a/b~c", "".into())));
    assert_eq!(patch, json!([{"op": "add", "path": "/spec/nodeSelector/a~1b~0c", "value": ""}]));
}

#[test]
fn items_keep_their_text_when_moved_and_edited() {
    let original =
        r#"{"spec":{"containers":[{"name":"a","tty":false},{"name":"b","args":[]},{"name":"c","env":null}]}}"#;
    let (text, _) = edit(original, |pod: &mut Pod| {
        let containers = &mut pod.spec.containers;
        containers.reverse();
        containers[0].image = "i".into();
        containers[1] = Container { name: "d".into(), image: "j".into(), args: vec!["x".into()], ..Default::default() };
        containers[2].image = "k".into();
    });
    let items = r#"{"name":"c","env":null,"image":"i"},{"name":"d","image":"j","args":["x"]},{"name":"a","tty":false,"image":"k"}"#;
    assert_eq!(text, format!(r#"{{"spec":{{"containers":[{items}]}}}}"#));
}

#[test]
fn items_that_share_a_merge_key_are_told_apart() {
    let original = r#"{"spec":{"ports":[{"port":53,"protocol":"TCP","name":""},{"port":53,"protocol":"UDP"}]}}"#;
    let (text, _) = edit(original, |service: &mut Service| {
        service.spec.ports.remove(0);
        service.spec.ports[0].node_port = 1;
    });
    assert_eq!(text, r#"{"spec":{"ports":[{"port":53,"protocol":"UDP","nodePort":1}]}}"#);
}

#[test]
fn a_long_list_gets_the_fewest_operations() {
    let env: Vec<_> = (0..10_000).map(|at| json!({"name": format!("v{at}"), "value": ""})).collect();
    let original = json!({"spec": {"containers": [{"env": env}]}}).to_string();
    let count = |change: fn(&mut Vec<EnvVar>)| {
        let (text, patch) = edit(&original, |pod: &mut Pod| change(&mut pod.spec.containers[0].env));
        (patch.as_array().unwrap().len(), text.matches(r#""value":"""#).count())
    };
    assert_eq!(count(|env| env.rotate_left(1)), (1, 10_000));
    assert_eq!(count(|env| env.reverse()), (9_999, 10_000));
    assert_eq!(count(|env| env.iter_mut().for_each(|it| it.name = format!("{}x", it.name).into())), (10_000, 10_000));
}

#[test]
fn a_repeated_key_is_written_once_when_edited() {
    let original = r#"{"metadata":{"name":"a"},"spec":{"hostPID":true,"hostPID":true},"metadata":{"uid":"u"}}"#;
    let (text, _) = edit(original, |pod: &mut Pod| {
        pod.metadata.name = "b".into();
        pod.spec.host_pid = false;
    });
    assert_eq!(text, r#"{"metadata":{"name":"b","uid":"u"},"spec":{}}"#);
}

#[test]
fn a_dynamic_object_keeps_its_explicit_metadata() {
    let original = r#"{"apiVersion":"a/v1","kind":"G","metadata":{"creationTimestamp":null,"labels":{}},"spec":1.0}"#;
    let (text, _) = edit(original, |object: &mut AnyObject| object.metadata_mut().unwrap().name = "g".into());
    assert_eq!(text, original.replace("{}", r#"{},"name":"g""#));
}

#[test]
fn values_and_byte_order_marks_pass() {
    let mut editor = Editor::<Pod>::from_value(&json!({"future": [u64::MAX, 1.0]})).unwrap();
    editor.metadata.name = "a".into();
    let expected = json!({"future": [u64::MAX, 1.0], "metadata": {"name": "a"}});
    assert_eq!(editor.to_value().unwrap(), expected);
    assert_eq!(serde_json::to_value(&editor).unwrap(), expected);
    assert_eq!(
        edit("\u{feff} {} ", |pod: &mut Pod| pod.spec.host_pid = true).0,
        "\u{feff} {\"spec\":{\"hostPID\":true}} "
    );
}

#[test]
fn nesting_is_bounded() {
    let nested = |levels: usize, leaf: &str| format!("{}{leaf}{}", r#"{"a":"#.repeat(levels), "}".repeat(levels));
    let (text, _) = edit(&nested(128, "1"), |it: &mut Value| *it.pointer_mut(&"/a".repeat(128)).unwrap() = 2.into());
    assert_eq!(text, nested(128, "2"));
    assert!(matches!(Editor::<Value>::from_slice(nested(129, "1").as_bytes()), Err(Error::Limit { .. })));
    let mut editor = Editor::<Value>::from_slice(nested(128, "1").as_bytes()).unwrap();
    *editor = json!([editor.take()]);
    assert!(editor.to_json().unwrap_err().to_string().contains("limit of 128"));
}

#[test]
fn debug_and_errors_show_no_values() {
    let editor = Editor::<Secret>::from_value(&json!({"stringData": {"key": "hunter2"}})).unwrap();
    assert!(!format!("{editor:?}").contains("hunter2"));
    let error = Editor::<Secret>::from_value(&json!({"data": {"key": "hunter2!"}})).unwrap_err();
    assert_eq!(error.location().unwrap().path(), "data.key");
    assert!(!format!("{error} {error:?}").contains("hunter2"));
}

#[cfg(feature = "yaml")]
#[test]
fn yaml_keeps_values_and_locates_errors() {
    use k8s_types::{DecodeOptions, yaml};

    let text = "metadata:\n  managedFields:\n  - manager: m\nspec:\n  hostPID: false\n  overhead:\n    cpu: 0.5\n";
    let options = DecodeOptions::new().skip_managed_fields(true);
    let document = yaml::Documents::with_options(text.as_bytes(), &options).next().unwrap().unwrap();
    let mut pod = Editor::<Pod>::from_document(&document).unwrap();
    pod.spec.subdomain = "on".into();
    assert_eq!(pod.to_yaml().unwrap(), format!("{text}  subdomain: \"on\"\n"));

    let document = yaml::Documents::new(&b"spec:\n  hostPID: 3\n"[..]).next().unwrap().unwrap();
    assert_eq!(Editor::<Pod>::from_document(&document).unwrap_err().location().unwrap().line(), Some(2));
}
