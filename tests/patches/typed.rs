//! Patches of structs.

use k8s_types::api::core::v1::{ConfigMap, Container, Pod, Secret, Service, ServicePort};
use k8s_types::patch::{self, Patch, PatchError, PatchType};
use k8s_types::{AnyObject, ApiMessage, Error, json};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{TYPES, inexpressible_at};

/// The three patches of an edit, each shown to make it.
fn patches<T: ApiMessage>(original: &T, edit: impl Fn(&mut T)) -> [Value; 3] {
    let mut modified = original.clone();
    edit(&mut modified);
    TYPES.map(|patch_type| {
        let (patch, mut target) = (patch::diff(patch_type, original, &modified).unwrap(), original.clone());
        assert_eq!(patch.apply_to(&mut target).unwrap(), !patch.is_empty());
        assert_eq!(target, modified);
        patch.into_value()
    })
}

fn pod() -> Pod {
    let container = json!({"name": "a", "args": ["x"], "resources": {"limits": {"cpu": "1"}}});
    let spec = json!({"containers": [container, {"name": "b"}], "volumes": [{"name": "v", "emptyDir": {}}]});
    serde_json::from_value(json!({"metadata": {"labels": {"a/b": "c"}}, "spec": spec})).unwrap()
}

#[test]
fn no_edit_is_an_empty_patch() {
    assert_eq!(patches(&pod(), |_| {}), [json!({}), json!({}), json!([])]);
}

#[test]
fn an_added_item_has_no_zero_fields() {
    let [strategic, merge, json] =
        patches(&pod(), |pod| pod.spec.containers.push(Container { name: "c".into(), ..Default::default() }));
    let order = json!([{"name": "a"}, {"name": "b"}, {"name": "c"}]);
    assert_eq!(strategic, json!({"spec": {"$setElementOrder/containers": order, "containers": [{"name": "c"}]}}));
    assert_eq!(merge["spec"]["containers"][2], json!({"name": "c"}));
    assert_eq!(json, json!([{"op": "add", "path": "/spec/containers/2", "value": {"name": "c"}}]));
}

#[test]
fn a_merge_key_stays_even_at_zero() {
    let service: Service = json::from_str(r#"{"spec":{"ports":[{"port":80}]}}"#).unwrap();
    let [strategic, ..] = patches(&service, |service| service.spec.ports.push(ServicePort::default()));
    assert_eq!(strategic["spec"]["ports"], json!([{"port": 0}]));
}

#[test]
fn directives_appear_only_where_they_matter() {
    let [strategic, ..] = patches(&pod(), |pod| drop(pod.spec.containers.remove(0)));
    assert_eq!(strategic, json!({"spec": {"containers": [{"name": "a", "$patch": "delete"}]}}));

    let [strategic, ..] = patches(&pod(), |pod| pod.spec.volumes[0].empty_dir.as_mut().unwrap().medium = "M".into());
    assert_eq!(strategic, json!({"spec": {"volumes": [{"name": "v", "emptyDir": {"medium": "M"}}]}}));

    let [strategic, ..] = patches(&pod(), |pod| {
        (pod.spec.volumes[0].empty_dir, pod.spec.volumes[0].secret) = (None, Some(Box::default()));
    });
    let volume = json!({"name": "v", "emptyDir": null, "secret": {}, "$retainKeys": ["name", "secret"]});
    assert_eq!(strategic, json!({"spec": {"volumes": [volume]}}));
}

#[test]
fn emptying_clears_the_list_or_map_and_nothing_around_it() {
    let [strategic, merge, json] = patches(&pod(), |pod| pod.metadata.labels.clear());
    assert_eq!([&strategic, &merge], [&json!({"metadata": {"labels": null}}); 2]);
    assert_eq!(json, json!([{"op": "remove", "path": "/metadata/labels"}]));

    let [strategic, merge, _] = patches(&pod(), |pod| pod.spec.containers.clear());
    assert_eq!([&strategic, &merge], [&json!({"spec": {"containers": null}}); 2]);

    let [strategic, ..] = patches(&pod(), |pod| pod.spec.containers[0].resources.limits.clear());
    assert_eq!(strategic, json!({"spec": {"containers": [{"name": "a", "resources": {"limits": null}}]}}));
}

#[test]
fn a_patch_that_only_spells_out_a_zero_is_no_change() {
    assert!(!Patch::new(PatchType::Merge, json!({"spec": {"hostNetwork": false}})).apply_to(&mut pod()).unwrap());
}

#[test]
fn a_result_of_the_wrong_type_changes_nothing_and_quotes_nothing() {
    let mut secret = Secret::default();
    let patch = Patch::new(PatchType::Strategic, json!({"type": "a", "data": {"key": "hunter2!"}}));
    let error = patch.apply_to(&mut secret).unwrap_err();
    assert!(!format!("{error} {error:?}").contains("hunter2"));
    assert!(error.to_string().starts_with("data.key: "), "{error}");
    assert_eq!(secret, Secret::default());

    let error = Patch::new(PatchType::Merge, json!({"kind": "Pod"})).apply_to(&mut ConfigMap::default()).unwrap_err();
    assert!(matches!(error, PatchError::Codec(Error::WrongKind { .. })));
}

#[test]
fn raw_json_and_unknown_json_fields_keep_their_text() {
    let text = r#"{"metadata":{"managedFields":[{"fieldsV1":{"z":1.0,"a":{}}}]},"spec":{"containers":null,"new":{"z":1e2,"a":0}}}"#;
    let original: Pod = json::from_str(text).unwrap();
    patches(&original, |pod| (pod.metadata.name, pod.spec.hostname) = ("a".into(), "b".into()));
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Gadget {
    api_version: String,
    kind: String,
    size: Option<u32>,
    helpers: Vec<Container>,
    extra: Value,
}

#[test]
fn custom_resources() {
    let (api_version, kind) = ("example.com/v1".into(), "Gadget".into());
    let original = Gadget { api_version, kind, size: Some(1), helpers: Vec::new(), extra: json!({"a": 1}) };
    let helpers = vec![Container { name: "c".into(), ..Default::default() }];
    let modified = Gadget { size: None, helpers, ..original.clone() };

    let patch = patch::diff(PatchType::Merge, &original, &modified).unwrap();
    assert_eq!(patch.as_value(), &json!({"size": null, "helpers": [{"name": "c"}]}));
    let mut target = original.clone();
    assert!(patch.apply_to(&mut target).unwrap());
    assert_eq!(target, modified);

    let with_null = Gadget { extra: json!({"a": null}), ..original.clone() };
    assert_eq!(inexpressible_at(patch::diff(PatchType::Merge, &original, &with_null).unwrap_err()), "extra.a");
    assert!(matches!(patch::diff(PatchType::Strategic, &original, &modified), Err(PatchError::CustomResource(_))));

    let mut any = AnyObject::from_slice(&json::to_vec(&original).unwrap()).unwrap();
    assert!(patch.apply_to(&mut any).unwrap());
    assert_eq!(json::from_slice::<Gadget>(&json::to_vec(&any).unwrap()).unwrap(), modified);
}
