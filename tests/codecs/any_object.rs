use k8s_types::api::core::v1::{Pod, Service};
use k8s_types::{AnyObject, DynamicObject, Error, HasMetadata, json};
use serde_json::{Value, json};

use crate::support::wire::envelope;
use crate::support::{capture, hash_of, path_of, pod};

const GADGET: &str = r#"{"spec":{"z":1.50,"a":12345678901234567890123},"kind":"Gadget","apiVersion":"example.com/v1","metadata":{"name":"g","creationTimestamp":null}}"#;

#[test]
fn the_metadata_and_the_typed_value_are_in_reach() {
    let mut object = AnyObject::from_slice(&capture("service.pb")).unwrap();
    assert_eq!((object.api_version(), object.kind()), ("v1", "Service"));
    assert_eq!(object.kind_info().unwrap().plural, Some("services"));
    object.metadata_mut().unwrap().name = "renamed".into();
    object.downcast_mut::<Service>().unwrap().spec.ports.clear();
    assert!(object.is::<Service>() && object.downcast_ref::<Pod>().is_none() && !object.is::<DynamicObject>());
    let service: Service = object.downcast::<Pod>().unwrap_err().downcast().unwrap();
    assert!(service.metadata.name == "renamed" && service.spec.ports.is_empty());

    for name in ["empty-list.json", "status-invalid.pb", "api-versions.json"] {
        assert!(AnyObject::from_slice(&capture(name)).unwrap().metadata().is_none(), "{name}");
    }
}

#[test]
fn it_clones_compares_and_prints_as_its_value_does() {
    let object = AnyObject::from(pod());
    assert_eq!(object.clone().downcast::<Pod>().unwrap(), pod());
    assert_eq!((hash_of(&object.clone()), format!("{object:#?}")), (hash_of(&object), format!("{:#?}", pod())));
    assert_ne!(object, Pod::default().into());
    assert_ne!(AnyObject::from(Service::default()), Pod::default().into());
}

#[test]
fn a_custom_resource_keeps_its_text_until_it_is_changed() {
    let mut object = AnyObject::from_slice(GADGET.as_bytes()).unwrap();
    assert!(object.kind() == "Gadget" && object.metadata_mut().unwrap().name == "g");
    assert_eq!(json::to_string(&object).unwrap(), GADGET);

    let mut gadget: DynamicObject = object.downcast().unwrap();
    gadget.metadata_mut().namespace = "shop".into();
    gadget.set("status", &json!({"ready": true})).unwrap();
    let edited = GADGET.replace(r#""creationTimestamp":null}"#, r#""namespace":"shop"},"status":{"ready":true}"#);
    assert_eq!(json::to_string(&gadget).unwrap(), edited);
    assert_eq!(gadget.get::<Value>("metadata").unwrap().unwrap()["namespace"], "shop");

    gadget.remove("spec").unwrap();
    gadget.set("kind", "Widget").unwrap();
    assert_eq!((gadget.get::<Value>("spec").unwrap(), gadget.kind()), (None, "Widget"));
    assert!(matches!(gadget.remove("kind"), Err(Error::MissingKind { field: "kind", .. })));
    assert_eq!(path_of(&gadget.set("metadata", &json!({"name": 1})).unwrap_err()), "metadata.name");
    assert_eq!(gadget.decode::<Value>().unwrap()["metadata"]["namespace"], "shop");
}

#[test]
fn a_dynamic_object_is_written_with_gos_spacing_and_escapes() {
    let compact = r#"{"apiVersion":"example.com/v1","kind":"Gadget","spec":{"note":"a \" <b> & c","sizes":[1,2]}}"#;
    let expected = compact.replace('<', r"\u003c").replace('>', r"\u003e").replace('&', r"\u0026");
    for space in ["", " ", "\t", "\n", "\r\n"] {
        let gadget: DynamicObject = json::from_str(&compact.replace("1,2", &format!("1,{space}2"))).unwrap();
        assert_eq!(json::to_string(&[&gadget, &gadget]).unwrap(), format!("[{expected},{expected}]"));
        assert_eq!(serde_json::to_string(&gadget).unwrap(), compact);
    }
}

#[test]
fn dynamic_objects_are_equal_whatever_their_key_order() {
    let read = |text: &str| json::from_str::<DynamicObject>(text).unwrap();
    let left = read(r#"{"apiVersion":"a/v1","kind":"K","spec":{"x":1,"y":2}}"#);
    let right = read(r#"{"spec": {"y":2, "x":1}, "metadata":{}, "kind":"K", "apiVersion":"a/v1"}"#);
    assert_eq!((hash_of(&left), &left), (hash_of(&right), &right));
    assert_ne!(left, read(r#"{"apiVersion":"a/v1","kind":"K","spec":{"x":1,"y":3}}"#));
    assert_ne!(
        read(r#"{"apiVersion":"a/v1","kind":"K","Kind":"L"}"#),
        read(r#"{"apiVersion":"a/v1","Kind":"L","kind":"K"}"#)
    );
}

#[test]
fn a_custom_resource_may_share_its_name_with_a_built_in_kind() {
    for kind in ["Service", "Status"] {
        let text = format!(r#"{{"apiVersion":"example.com/v1","kind":"{kind}","spec":7}}"#);
        assert!(AnyObject::from_slice(text.as_bytes()).unwrap().is::<DynamicObject>());
    }
}

#[test]
fn protobuf_of_a_custom_resource_is_an_error_that_names_it() {
    let error = AnyObject::from_slice(GADGET.as_bytes()).unwrap().to_protobuf().unwrap_err();
    assert_eq!(error.to_string(), "example.com/v1 Gadget has no protobuf form here; use JSON");
    let error = AnyObject::from_slice(&envelope("example.com/v1", "Gadget", "")).unwrap_err();
    assert!(error.to_string().starts_with("example.com/v1 Gadget is not compiled in, and this release"), "{error}");
}

#[test]
fn a_kind_behind_a_feature_is_known_exactly_when_it_is_on() {
    let from_protobuf = AnyObject::from_slice(&envelope("coordination.k8s.io/v1", "Lease", ""));
    let from_json = AnyObject::from_slice(br#"{"apiVersion":"coordination.k8s.io/v1","kind":"Lease"}"#).unwrap();
    if cfg!(feature = "coordination") {
        return assert_eq!(from_protobuf.unwrap(), from_json);
    }
    assert!(from_json.is::<DynamicObject>());
    for error in [from_protobuf.unwrap_err(), from_json.to_protobuf().unwrap_err()] {
        assert!(
            error.to_string().ends_with("Lease is not compiled in; turn on the feature `coordination` of k8s-types")
        );
    }
}

#[test]
fn input_that_does_not_say_what_it_is_names_the_missing_field() {
    for (api_version, kind, missing) in [("v1", "", "kind"), ("", "Pod", "apiVersion"), ("", "", "kind")] {
        let text = json!({"apiVersion": api_version, "kind": kind}).to_string();
        for error in [
            AnyObject::from_slice(text.as_bytes()).unwrap_err(),
            AnyObject::from_slice(&envelope(api_version, kind, "")).unwrap_err(),
            json::from_str::<DynamicObject>(&text).unwrap_err(),
        ] {
            assert!(matches!(error, Error::MissingKind { field, .. } if field == missing), "{error:?}");
        }
    }
    for error in [json::from_str::<AnyObject>("[]").unwrap_err(), json::from_str::<DynamicObject>("7").unwrap_err()] {
        assert_eq!(error.message(), "expected an object with an apiVersion and a kind");
    }
}

#[test]
fn an_error_in_a_dynamic_objects_metadata_has_its_whole_place() {
    let text = "[\n {\"apiVersion\":\"a/v1\",\"kind\":\"K\",\n  \"metadata\":{\"name\":7}}]";
    let error = json::from_str::<Vec<AnyObject>>(text).unwrap_err();
    assert_eq!(error.to_string(), "line 3, column 22: [0].metadata.name: expected a string, found a number; quote it");
    assert_eq!((path_of(&error), error.location().unwrap().offset()), ("[0].metadata.name", text.find('7')));
}

#[test]
fn it_works_under_other_deserializers() {
    #[derive(Debug, serde::Deserialize)]
    struct Request {
        #[serde(flatten)]
        object: AnyObject,
    }
    let text = json::to_string(&pod()).unwrap();
    assert_eq!(serde_json::from_str::<AnyObject>(&text).unwrap(), pod().into());
    assert_eq!(json::from_str::<Request>(&text).unwrap().object, pod().into());
    let gadget: AnyObject = serde_json::from_value(serde_json::from_str(GADGET).unwrap()).unwrap();
    assert_eq!(gadget, AnyObject::from_slice(GADGET.as_bytes()).unwrap());

    let bad = r#"{"apiVersion":"v1","kind":"Pod","spec":{"nodeName":7}}"#;
    assert_eq!(path_of(&json::from_str::<Request>(bad).unwrap_err()), "spec.nodeName");
    assert!(serde_json::from_str::<AnyObject>(bad).unwrap_err().to_string().starts_with("spec.nodeName: expected"));
}
