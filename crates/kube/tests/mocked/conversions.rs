//! To and from k8s-openapi.

use k8s_openapi::api::apps::v1 as their_apps;
use k8s_openapi::api::core::v1 as theirs;
use k8s_openapi::apimachinery::pkg::{api::resource, apis::meta::v1 as their_meta};
use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{Pod, Secret};
use k8s_types::{Error, Quantity, Time};
use k8s_types_kube::{from_openapi, to_openapi};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

trait Twin: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug {}
impl<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug> Twin for T {}

fn assert_twins<Ours: Twin, Theirs: Twin>(text: Value) {
    let (ours, theirs): (Ours, Theirs) = (from_value(text.clone()).unwrap(), from_value(text).unwrap());
    assert_eq!(to_openapi::<Theirs>(&ours).unwrap(), theirs);
    assert_eq!(from_openapi::<Ours>(&theirs).unwrap(), ours);
}

#[test]
fn objects_convert_both_ways() {
    let container = json!({
        "name": "web", "resources": {"limits": {"memory": "1536Mi"}}, "readinessProbe": {"httpGet": {"port": "http"}},
    });
    assert_twins::<Deployment, their_apps::Deployment>(json!({
        "metadata": {"name": "a", "creationTimestamp": "2031-07-09T14:05:33Z"},
        "spec": {
            "replicas": 0, "selector": {}, "strategy": {"rollingUpdate": {"maxSurge": 0}},
            "template": {"spec": {"containers": [container], "volumes": [{"name": "tmp", "emptyDir": {}}]}},
        },
    }));
    assert_twins::<Secret, theirs::Secret>(json!({"data": {"a": "AP8=", "empty": ""}}));
    assert_twins::<Pod, theirs::Pod>(json!({}));
    assert_twins::<Quantity, resource::Quantity>(json!("1536Mi"));
    assert_twins::<Time, their_meta::Time>(json!("2031-07-09T14:05:33Z"));
}

#[test]
fn another_kind_is_an_error() {
    assert!(matches!(from_openapi::<Secret>(&theirs::Pod::default()), Err(Error::WrongKind { .. })));
    assert!(to_openapi::<theirs::Secret>(&Pod::default()).is_err());
}

#[test]
fn a_quantity_that_does_not_parse_is_a_located_error() {
    let theirs: theirs::Pod = from_value(json!({"spec": {"containers": [], "overhead": {"cpu": "lots"}}})).unwrap();
    let error = from_openapi::<Pod>(&theirs).unwrap_err();
    assert!(error.location().unwrap().path().starts_with("spec.overhead"), "{error}");
    assert_eq!(error.location().unwrap().line(), None);
}
