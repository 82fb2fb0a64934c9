//! Unknown fields from protobuf outlive a patch, or the patch fails.

use k8s_types::api::core::v1::{Container, EnvVar, Pod, Toleration};
use k8s_types::patch::{Patch, PatchError, PatchType};
use k8s_types::prost::Message;
use k8s_types::{AnyObject, ApiMessage};
use serde_json::{Value, json};

/// A message with an unknown varint field, whose number is from 16 to 2047.
fn marked<T: ApiMessage + Message>(fields: Value, number: u16) -> T {
    let mut bytes = serde_json::from_value::<T>(fields).unwrap().encode_to_vec();
    bytes.extend([(number << 3) as u8 | 0x80, (number >> 4) as u8, 1]);
    T::decode(&bytes[..]).unwrap()
}

fn pod() -> Pod {
    let mut pod: Pod = marked(json!({}), 900);
    pod.spec.containers = vec![marked::<Container>(json!({"name": "a"}), 901), marked(json!({"name": "b"}), 902)];
    pod.spec.containers[1].env = vec![marked::<EnvVar>(json!({"name": "A"}), 903), marked(json!({"name": "A"}), 904)];
    pod.spec.tolerations = vec![marked::<Toleration>(json!({"key": "x"}), 905), marked(json!({"key": "y"}), 906)];
    pod
}

/// The paths of the unknown fields with a number, after the patch, which a Pod and an AnyObject must agree on.
fn after(patch_type: PatchType, body: Value, numbers: &[u16]) -> Result<Vec<String>, PatchError> {
    let (patch, mut typed, mut any) = (Patch::new(patch_type, body), pod(), AnyObject::from(pod()));
    let outcome = patch.apply_to(&mut typed);
    assert_eq!(patch.apply_to(&mut any).is_ok(), outcome.is_ok());
    assert_eq!(any.downcast_ref(), Some(&typed));
    assert_eq!(typed == pod(), outcome.is_err());
    let paths = typed.list_unknown_fields().into_iter().map(|field| field.path);
    outcome.map(|_| paths.filter(|path| numbers.iter().any(|number| path.ends_with(&format!("#{number}")))).collect())
}

#[test]
fn an_edit_elsewhere_keeps_them_all() {
    let (mut target, mut expected) = (pod(), pod());
    expected.metadata.name = "n".into();
    assert!(Patch::new(PatchType::Merge, json!({"metadata": {"name": "n"}})).apply_to(&mut target).unwrap());
    assert_eq!(target, expected);
    assert_eq!(target.list_unknown_fields().len(), 7);
}

#[test]
fn items_are_found_by_key_content_or_position() {
    let containers = json!([{"name": "b", "image": "i"}, {"name": "c"}, {"name": "a", "$patch": "delete"}]);
    let paths = after(PatchType::Strategic, json!({"spec": {"containers": containers}}), &[900, 901, 902, 904]);
    assert_eq!(paths.unwrap(), ["spec.containers[0].env[1].#904", "spec.containers[0].#902", "#900"]);

    let paths = after(PatchType::Merge, json!({"spec": {"tolerations": [{"key": "y"}]}}), &[905, 906]);
    assert_eq!(paths.unwrap(), ["spec.tolerations[0].#906"]);

    let paths =
        after(PatchType::Json, json!([{"op": "add", "path": "/spec/tolerations/1/value", "value": "v"}]), &[906]);
    assert_eq!(paths.unwrap(), ["spec.tolerations[1].#906"]);
}

#[test]
fn an_item_that_cannot_be_found_again_is_an_error() {
    for (operations, item) in [
        (json!([{"op": "replace", "path": "/spec/containers/0/name", "value": "z"}]), "spec.containers[0]"),
        (json!([{"op": "remove", "path": "/spec/containers/1/env/0"}]), "spec.containers[1].env[0]"),
        (json!([{"op": "replace", "path": "/spec/tolerations", "value": [{"key": "z"}]}]), "spec.tolerations[0]"),
    ] {
        let error = after(PatchType::Json, operations, &[]).unwrap_err();
        assert!(matches!(&error, PatchError::UnknownFieldsLost { path, .. } if path == item), "{error}");
    }
}

#[test]
fn a_struct_that_is_not_a_kind_and_a_boxed_kind_keep_them() {
    let mut expected = pod();
    expected.spec.node_name = "n".into();
    let (mut spec, mut boxed) = (pod().spec, Box::new(pod()));
    assert!(Patch::new(PatchType::Merge, json!({"nodeName": "n"})).apply_to(&mut spec).unwrap());
    assert_eq!(spec, expected.spec);
    assert!(Patch::new(PatchType::Strategic, json!({"spec": {"nodeName": "n"}})).apply_to(&mut boxed).unwrap());
    assert_eq!(*boxed, expected);
}

#[test]
fn structs_in_your_own_type_keep_them_or_the_patch_fails() {
    #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Runner {
        #[serde(flatten)]
        main: Container,
        tolerations: Vec<Toleration>,
    }
    let mut runner = Runner { main: pod().spec.containers.remove(1), tolerations: pod().spec.tolerations };
    let mut expected = runner.clone();
    expected.main.image = "i".into();
    expected.tolerations.reverse();
    let patch = Patch::new(PatchType::Merge, json!({"image": "i", "tolerations": [{"key": "y"}, {"key": "x"}]}));
    assert!(patch.apply_to(&mut runner).unwrap());
    assert_eq!(runner, expected);

    let patch = Patch::new(PatchType::Merge, json!({"tolerations": [{"key": "y"}, {"key": "z"}]}));
    assert!(matches!(patch.apply_to(&mut runner), Err(PatchError::UnknownFieldsLost { .. })));
    assert_eq!(runner, expected);
}
