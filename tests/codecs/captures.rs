//! Replies of a real API server.

use std::collections::BTreeSet;

use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::meta::v1::Table;
use k8s_types::api::*;
use k8s_types::{AnyObject, ApiMessage, Error, Kind, json, protobuf};
use serde_json::Value;

use crate::STRICT;
use crate::support::{capture, hash_of, text, wire};

fn check_pair<T: Kind + ApiMessage + k8s_types::prost::Message>(name: &str) {
    let (body, reply) = (capture(&format!("{name}.pb")), capture(&format!("{name}.json")));
    let line = text(&reply).strip_suffix('\n').unwrap();
    let from_protobuf: T = protobuf::from_slice_with(&body, STRICT).unwrap();
    assert_eq!(json::to_string(&from_protobuf).unwrap(), line, "{name}");

    let from_json: T = json::from_slice_with(&reply, STRICT).unwrap();
    let crossed: T = protobuf::from_slice(&protobuf::to_vec(&from_json)).unwrap();
    assert_eq!(json::to_string(&crossed).unwrap(), line, "{name}");
    assert_eq!((&from_json, hash_of(&from_json)), (&from_protobuf, hash_of(&from_protobuf)), "{name}");

    assert_eq!(serde_json::from_str::<T>(line).unwrap(), from_json, "{name}");
    assert_eq!(serde_json::from_value::<T>(serde_json::to_value(&from_json).unwrap()).unwrap(), from_json, "{name}");
    assert_eq!(json::from_slice::<T>(&json::to_vec_pretty(&from_json).unwrap()).unwrap(), from_json, "{name}");

    for input in [&body, &reply] {
        let any = AnyObject::from_slice(input).unwrap();
        assert_eq!(json::to_string(&any.clone()).unwrap(), line, "{name}");
        assert_eq!(any.to_protobuf().unwrap(), protobuf::to_vec(&from_json), "{name}");
        assert_eq!(any.downcast::<T>().unwrap(), from_json, "{name}");
    }
}

#[test]
fn every_pair_gives_the_servers_json_in_both_directions() {
    type Check = fn(&str);
    let pairs: &[(&str, Check)] = &[
        ("admission-policy", check_pair::<admissionregistration::v1::ValidatingAdmissionPolicy>),
        ("api-resources", check_pair::<meta::v1::APIResourceList>),
        ("api-service", check_pair::<apiregistration::v1::APIService>),
        ("api-versions", check_pair::<meta::v1::APIVersions>),
        ("autoscaler", check_pair::<autoscaling::v2::HorizontalPodAutoscaler>),
        ("cluster-role", check_pair::<rbac::v1::ClusterRole>),
        ("configmap", check_pair::<core::v1::ConfigMap>),
        ("crd", check_pair::<apiextensions::v1::CustomResourceDefinition>),
        ("daemonset", check_pair::<apps::v1::DaemonSet>),
        ("deployment", check_pair::<Deployment>),
        ("disruption-budget", check_pair::<policy::v1::PodDisruptionBudget>),
        ("empty-list", check_pair::<batch::v1::JobList>),
        ("flowschema", check_pair::<flowcontrol::v1::FlowSchema>),
        ("metadata-only", check_pair::<meta::v1::PartialObjectMetadata>),
        ("priority-class", check_pair::<scheduling::v1::PriorityClass>),
        ("service", check_pair::<core::v1::Service>),
        ("status-invalid", check_pair::<meta::v1::Status>),
        ("status-not-found", check_pair::<meta::v1::Status>),
    ];
    pairs.iter().for_each(|(name, check)| check(name));

    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/captures")).unwrap();
    let names = files.filter_map(|file| Some(file.unwrap().file_name().to_str()?.strip_suffix(".pb")?.to_owned()));
    assert_eq!(BTreeSet::from_iter(names), pairs.iter().map(|(name, _)| name.to_string()).collect());
}

#[test]
fn protobuf_of_kinds_that_gained_no_field_since_the_server_is_written_back_exactly() {
    for name in ["api-versions", "cluster-role", "configmap", "deployment", "metadata-only", "status-invalid"] {
        let body = capture(&format!("{name}.pb"));
        assert_eq!(AnyObject::from_slice(&body).unwrap().to_protobuf().unwrap(), body, "{name}");
    }
}

#[test]
fn an_etcd_value_is_the_object_without_its_resource_version() {
    let mut served: Deployment = protobuf::from_slice(&capture("deployment.pb")).unwrap();
    served.metadata.resource_version.clear();
    assert_eq!(protobuf::from_slice::<Deployment>(&capture("etcd-deployment.value")).unwrap(), served);
}

#[test]
fn a_table_exists_only_as_json() {
    let reply = concat!(
        r#"{"kind":"Table","apiVersion":"meta.k8s.io/v1","metadata":{"resourceVersion":"7"},"columnDefinitions":["#,
        r#"{"name":"Name","type":"string","format":"name","description":"","priority":0}],"rows":["#,
        r#"{"cells":["web",3,0.5,true,null],"object":{"kind":"PartialObjectMetadata","metadata":{"name":"web"}}},"#,
        r#"{"cells":["db"],"object":null}]}"#,
    );
    let table: Table = json::from_str_with(reply, STRICT).unwrap();
    assert_eq!(json::to_string(&table).unwrap(), reply);
    assert_eq!(table.rows[0].cells[1].decode::<Value>().unwrap(), 3);

    let any = AnyObject::from_slice(reply.as_bytes()).unwrap();
    assert!(matches!(any.to_protobuf(), Err(Error::NoProtobuf(name)) if name.kind() == "Table"));
    let claimed = wire::envelope("meta.k8s.io/v1", "Table", "");
    assert!(matches!(AnyObject::from_slice(&claimed), Err(Error::NoProtobuf(_))));
}
