//! `kind` and `apiVersion`, and what is known of each kind.

use k8s_types::api::apps::v1::{Deployment, DeploymentList, StatefulSet};
use k8s_types::api::core::v1::{Node, Pod, PodList, PodPhase};
use k8s_types::api::meta::v1::{DeleteOptions, Status};
use k8s_types::api::testapigroup::v1::{Carp, CarpList};
use k8s_types::prelude::*;
use k8s_types::prost::Name;
use k8s_types::{AnyObject, EncodeOptions, Error, KindInfo, Scope, json, protobuf};

use crate::STRICT;
use crate::support::wire::envelope;
use crate::support::{capture, hash_of};

#[test]
fn input_may_leave_out_its_type_but_not_contradict_it() {
    for (api_version, kind, is_accepted) in [
        ("apps/v1", "Deployment", true),
        ("", "Deployment", true),
        ("apps/v1", "", true),
        ("", "", true),
        ("apps/v1beta1", "Deployment", false),
        ("apps/v1", "DaemonSet", false),
        ("apps/v1", "deployment", false),
    ] {
        let text = format!(r#"{{"spec":{{}},"kind":"{kind}","apiVersion":"{api_version}"}}"#);
        assert_eq!(serde_json::from_str::<Deployment>(&text).is_ok(), is_accepted, "{text}");
        for outcome in [json::from_str::<Deployment>(&text), protobuf::from_slice(&envelope(api_version, kind, ""))] {
            match outcome {
                Ok(deployment) => assert!(is_accepted && deployment == Deployment::default(), "{text}"),
                Err(Error::WrongKind { expected, found, .. }) if !is_accepted => {
                    assert_eq!((expected.kind(), found.api_version(), found.kind()), ("Deployment", api_version, kind));
                }
                Err(error) => panic!("{text}: {error}"),
            }
        }
    }
}

#[test]
fn the_wrong_kind_is_reported_before_a_field_that_does_not_fit() {
    let error = json::from_str::<Pod>(r#"{"spec":7,"kind":"Gadget","apiVersion":"example.com/v1"}"#).unwrap_err();
    assert_eq!(error.message(), "expected v1 Pod, found example.com/v1 Gadget");
}

#[test]
fn a_status_in_place_of_the_object_is_the_error() {
    let status: Status = json::from_slice(&capture("status-not-found.json")).unwrap();
    let sorted = serde_json::to_vec(&serde_json::to_value(&status).unwrap()).unwrap();
    for error in [
        protobuf::from_slice::<Pod>(&capture("status-not-found.pb")).unwrap_err(),
        protobuf::from_slice::<DeploymentList>(&capture("status-not-found.pb")).unwrap_err(),
        json::from_slice::<Pod>(&capture("status-not-found.json")).unwrap_err(),
        json::from_slice::<DeploymentList>(&sorted).unwrap_err(),
    ] {
        assert_eq!(error.to_string(), r#"pods "none" not found (404 NotFound)"#);
        assert!(matches!(error, Error::Status(found) if *found == status));
    }
}

#[test]
fn items_and_nested_kinds_write_their_type_only_if_their_json_had_it() {
    let text = r#"{"items":[{"kind":"Pod","apiVersion":"v1"},{"apiVersion":"v1"},{}]}"#;
    let list: PodList = json::from_str_with(text, STRICT).unwrap();
    let tidy = |list: &PodList| json::to_string_with(list, &EncodeOptions::new().tidy(true)).unwrap();
    assert_eq!(tidy(&list), format!(r#"{{"kind":"PodList","apiVersion":"v1",{}"#, &text[1..]));
    assert!(list.list_unknown_fields().is_empty());
    let crossed: PodList = protobuf::from_slice(&protobuf::to_vec(&list)).unwrap();
    assert!(tidy(&crossed).ends_with(r#""items":[{},{},{}]}"#));
    assert_eq!((hash_of(&crossed), &crossed), (hash_of(&list), &list));

    let set: StatefulSet = json::from_str(r#"{"spec":{"volumeClaimTemplates":[{}]}}"#).unwrap();
    assert!(!json::to_string(&set).unwrap().contains("PersistentVolumeClaim"));
    assert!(json::to_string(&set.spec.volume_claim_templates[0]).unwrap().contains("PersistentVolumeClaim"));
}

#[test]
fn request_options_keep_the_version_that_they_came_with() {
    let text = r#"{"kind":"DeleteOptions","apiVersion":"apps/v1"}"#;
    let options: DeleteOptions = json::from_str(text).unwrap();
    let crossed = AnyObject::from_slice(&protobuf::to_vec(&options)).unwrap();
    assert_eq!((crossed.api_version(), &*json::to_string(&crossed).unwrap()), ("apps/v1", text));
}

#[test]
fn traits_and_constants_state_the_facts() {
    fn facts<T: ListableResource>() -> ([&'static str; 6], bool) {
        ([T::GROUP, T::VERSION, T::API_VERSION, T::KIND, T::PLURAL, T::List::KIND], T::Scope::NAMESPACED)
    }
    assert_eq!(facts::<Deployment>(), (["apps", "v1", "apps/v1", "Deployment", "deployments", "DeploymentList"], true));
    assert_eq!(facts::<Node>(), (["", "v1", "v1", "Node", "nodes", "NodeList"], false));
    assert_eq!(Pod::full_name(), "k8s.io.api.core.v1.Pod");
    assert!(matches!(&*crate::support::pod().status.phase, PodPhase::RUNNING));

    let info = KindInfo::find("v1", "Pod").unwrap();
    assert_eq!((info.plural, info.namespaced, info.short_names), (Some("pods"), true, &["po"][..]));
    assert!(info.subresources.contains(&"status") && KindInfo::find("v2", "Pod").is_none());
}

#[test]
fn every_kind_is_found_again_by_what_it_writes() {
    for info in KindInfo::all() {
        let object = info.new_object();
        let text = json::to_vec(&object).unwrap();
        assert_eq!(AnyObject::from_slice(&text).unwrap(), object, "{info:?}");
        let crossed = object.to_protobuf().ok().map(|body| AnyObject::from_slice(&body).unwrap());
        assert_eq!(crossed, info.has_protobuf.then_some(object), "{info:?}");
    }
    assert!(KindInfo::all().len() > 100);
}

#[test]
fn an_added_api_package_works_like_the_others() {
    let text = concat!(
        r#"{"kind":"CarpList","apiVersion":"testapigroup.apimachinery.k8s.io/v1","metadata":{},"items":[{"metadata":"#,
        r#"{"name":"koi"},"spec":{"hostPID":true},"status":{"infos":[{"a":1,"b":"","c":"","data":"d"}]}}]}"#
    );
    let body = AnyObject::from_slice_with(text.as_bytes(), STRICT).unwrap().to_protobuf().unwrap();
    let list: CarpList = protobuf::from_slice(&body).unwrap();
    assert_eq!(json::to_string(&list).unwrap(), text);
    let carp: Carp = list.into_parts().1.remove(0);
    assert!(carp.spec.host_pid && carp.metadata().name == "koi");
}
