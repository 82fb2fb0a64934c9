//! A Secret's data stays out of `Debug` output and errors.

use std::fmt::Debug;

use futures::StreamExt;
use k8s_types::api::core::v1::{Secret, SecretList};
use k8s_types::{Format, LAST_APPLIED_ANNOTATION, WatchEvent, protobuf};
use k8s_types_kube::{Api, Kube, from_openapi, metadata_watcher, packed_watcher, to_openapi, watcher};
use kube::runtime::reflector::ObjectRef;
use kube::runtime::watcher::Config;
use kube::{Resource, ResourceExt};
use serde_json::{Value, json};

use crate::server::{Reply, Server};

const PASSWORD: &str = "hunter2";
const IN_BASE64: &str = "aHVudGVyMg==";
const AS_NUMBERS: &str = "104, 117, 110";

fn secret_json() -> Value {
    let last_applied = json!({"kind": "Secret", "data": {"password": IN_BASE64}}).to_string();
    json!({
        "metadata": {"name": "login", "resourceVersion": "6", "annotations": {LAST_APPLIED_ANNOTATION: last_applied}},
        "data": {"password": IN_BASE64},
        "stringData": {"again": PASSWORD},
    })
}

fn secret() -> Secret {
    serde_json::from_value(secret_json()).unwrap()
}

fn shows_data(value: &impl Debug) -> bool {
    let text = format!("{value:?} {value:#?}");
    [PASSWORD, IN_BASE64, AS_NUMBERS].iter().any(|form| text.contains(form))
}

fn secrets(script: impl IntoIterator<Item = Reply>) -> Api<Secret> {
    Api::all(Server::new(script).client)
}

#[test]
fn the_wrapper_hides_it_in_every_state() {
    let mut wrapper = Kube::new(secret());
    assert!(format!("{wrapper:?}").contains("login") && !shows_data(&wrapper));
    assert!(!shows_data(&ObjectRef::from_obj(&wrapper)) && !shows_data(&wrapper));
    wrapper.meta_mut().name = Some("other".into());
    assert!(!shows_data(&wrapper) && !shows_data(&kube::api::Patch::Apply(&wrapper)));
}

#[tokio::test(start_paused = true)]
async fn the_events_of_both_watchers_hide_it() {
    let api = || {
        let mut list = SecretList { items: vec![secret()], ..Default::default() };
        list.metadata.resource_version = "5".into();
        let mut events = Vec::new();
        protobuf::encode_watch_event(&WatchEvent::Modified(secret()), &mut events).unwrap();
        // It cannot be decoded, so an error and a stand-in with its metadata come.
        let mut bad = secret_json();
        bad["data"]["password"] = format!("{PASSWORD}!").into();
        let deletion = json!({"type": "DELETED", "object": bad}).to_string();
        let bodies =
            [(Format::Protobuf, protobuf::to_vec(&list)), (Format::Protobuf, events), (Format::Json, deletion.into())];
        secrets(bodies.map(|(format, body)| Reply::new(200, format, body)))
    };
    let whole: Vec<_> = watcher(api(), Config::default()).take(6).collect().await;
    let packed: Vec<_> = packed_watcher(api(), Config::default()).take(6).collect().await;
    assert!(whole[4].is_err() && whole[5].is_ok() && !shows_data(&whole), "{whole:?}");
    assert!(packed[4].is_err() && packed[5].is_ok() && !shows_data(&packed), "{packed:?}");
}

#[tokio::test(start_paused = true)]
async fn errors_hide_it() {
    for bad in [
        json!({"data": {"a": format!("{PASSWORD}!")}}),
        json!({"data": PASSWORD}),
        json!({"stringData": {"a": [PASSWORD]}}),
    ] {
        let body = bad.to_string();
        assert!(!shows_data(&secrets([Reply::new(200, Format::Json, &body)]).get("login").await.unwrap_err()), "{bad}");
        assert!(!shows_data(&from_openapi::<Secret>(&bad).unwrap_err()), "{bad}");
        assert!(!shows_data(&serde_json::from_str::<Kube<Secret>>(&body).unwrap_err()), "{bad}");
    }
    assert!(!shows_data(&to_openapi::<k8s_openapi::api::core::v1::Pod>(&secret()).unwrap_err()));
}

#[test]
fn no_view_of_the_annotations_shows_it_and_none_loses_it() {
    let mut wrapper = Kube::new(secret());
    assert!(!shows_data(&wrapper.metadata.annotations) && !shows_data(&wrapper.metadata.annotations.iter()));
    assert!(!shows_data(wrapper.meta()) && !shows_data(wrapper.annotations()) && !shows_data(wrapper.meta_mut()));
    wrapper.annotations_mut().insert("a".into(), "b".into());
    let mut expected = secret();
    expected.metadata.annotations.insert("a", "b".into());
    assert_eq!(json!(wrapper), json!(expected));
}

#[tokio::test(start_paused = true)]
async fn the_metadata_watcher_hides_it() {
    let list = json!({"metadata": {"resourceVersion": "7"}, "items": [{"metadata": secret_json()["metadata"]}]});
    let events: Vec<_> = metadata_watcher(secrets([Reply::json(&list)]), Config::default()).take(3).collect().await;
    assert!(format!("{events:?}").contains("login") && !shows_data(&events), "{events:?}");
}
