use k8s_types::api::core::v1::{List, PersistentVolumeClaimSpec, Pod, PodList, PodTemplateSpec};
use k8s_types::defaults::{NoDefaults, strip_server_fields};
use k8s_types::patch::{Patch, PatchType};
use k8s_types::prelude::*;
use k8s_types::{AnyObject, KindInfo};
use serde_json::{Value, json};

use crate::{answers, read, tidy};

fn without_allocated(mut object: AnyObject) -> Value {
    strip_server_fields(&mut object);
    tidy(&object)
}

#[test]
fn objects_become_what_the_server_stored() {
    for case in answers("defaults") {
        let sent: AnyObject = read(&case["sent"]);
        let mut expected = without_allocated(sent.clone());
        Patch::new(PatchType::Json, case["stored"].clone()).apply_to_value(&mut expected).unwrap();
        let mut ours = sent.clone();
        assert_eq!(ours.set_defaults().unwrap(), ours != sent, "{case}");
        assert_eq!(ours.set_defaults(), Ok(false), "{case}");
        assert_eq!(without_allocated(ours), expected);
    }
}

#[test]
fn a_template_does_not_get_what_only_a_pod_does() {
    let written =
        json!({"spec": {"containers": [{"name": "a", "image": "a:1", "resources": {"limits": {"cpu": "1"}}}]}});
    let (mut pod, mut template): (Pod, PodTemplateSpec) = (read(&written), read(&written));
    assert_eq!((pod.set_defaults(), template.set_defaults()), (Ok(true), Ok(true)));
    assert_eq!((pod.spec.enable_service_links, pod.spec.containers[0].resources.requests.len()), (Some(true), 1));
    assert_eq!((template.spec.enable_service_links, template.spec.containers[0].resources.requests.len()), (None, 0));
    assert_eq!(template.spec.containers[0].image_pull_policy, "IfNotPresent");

    let mut claim = PersistentVolumeClaimSpec::default();
    assert_eq!((claim.set_defaults(), claim.volume_mode.as_deref()), (Ok(true), Some("Filesystem")));
}

#[test]
fn only_stable_kinds_have_rules() {
    for kind in KindInfo::all() {
        let is_stable = !kind.api_version.contains("alpha") && !kind.api_version.contains("beta");
        assert_eq!(kind.new_object().set_defaults().is_ok(), is_stable, "{kind:?}");
    }
    let mut custom: AnyObject = read(&json!({"apiVersion": "example.com/v1", "kind": "Gadget"}));
    assert!(custom.set_defaults().unwrap_err().to_string().contains("example.com/v1 Gadget"));
}

#[test]
fn a_list_is_defaulted_whole_or_not_at_all() {
    let mut pods: PodList = read(&json!({"items": [{}]}));
    assert_eq!((pods.set_defaults(), &*pods.items[0].spec.dns_policy), (Ok(true), "ClusterFirst"));

    let secret = json!({"apiVersion": "v1", "kind": "Secret"});
    let mut list: List = read(&json!({"items": [secret]}));
    assert_eq!(list.set_defaults(), Ok(true));
    assert_eq!(list.items[0].decode::<Value>().unwrap()["type"], "Opaque");

    let list_with = |item| read::<List>(&json!({"items": [secret, item]}));
    let (mut mixed, mut broken) = (list_with(json!({"apiVersion": "a.b/v1", "kind": "A"})), list_with(json!(7)));
    assert!(matches!(mixed.set_defaults(), Err(NoDefaults::Kind(_))));
    assert!(matches!(broken.set_defaults(), Err(NoDefaults::UnreadableItem { index: 1, .. })));
    assert_eq!(broken, list_with(json!(7)));
}

#[test]
fn a_field_whose_feature_gate_is_off_is_kept() {
    let mut pod: Pod = read(&json!({"spec": {"containers": [{"name": "a", "lifecycle": {"stopSignal": "SIGINT"}}]}}));
    pod.set_defaults().unwrap();
    assert_eq!(pod.spec.containers[0].lifecycle.as_ref().unwrap().stop_signal.as_deref(), Some("SIGINT"));
}

#[test]
fn a_newer_servers_volume_is_not_made_an_empty_dir() {
    let mut pod: Pod = read(&json!({"spec": {"volumes": [{"name": "a", "tape": {}}, {"name": "b"}]}}));
    pod.set_defaults().unwrap();
    assert_eq!(Vec::from_iter(pod.spec.volumes.iter().map(|volume| volume.empty_dir.is_some())), [false, true]);
}
