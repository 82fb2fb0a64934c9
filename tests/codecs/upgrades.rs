//! What Kubernetes 1.38 changed under the released types.

use k8s_types::api::core::v1::{PodSpec, PodStatus};
use k8s_types::api::resource::v1::{CounterSet, DeviceCounterConsumption};
use k8s_types::api::version::Info;
use k8s_types::prost::Message;
use k8s_types::{ApiMessage, json};

/// The map `counters`, with one entry whose field 2 is an empty message.
const COUNTERS: &[u8] = b"\x12\x0c\x0a\x01a\x12\x07\x0a\x03\x0a\x011\x12\x00";

#[test]
fn a_stock_and_a_draw_on_it_are_two_types() {
    let name: &[u8] = b"\x0a\x00";
    for bytes in [[name, COUNTERS].concat(), [COUNTERS, name].concat()] {
        let (set, draw) = (CounterSet::decode(&*bytes).unwrap(), DeviceCounterConsumption::decode(&*bytes).unwrap());
        assert!(set.counters["a"].consumption_policy.is_some() && draw.counters["a"].value_from.is_some());
        assert_eq!(set.encode_to_vec(), [name, COUNTERS].concat());
        assert_eq!(DeviceCounterConsumption::decode(&*draw.encode_to_vec()).unwrap(), draw);
    }
}

#[test]
fn a_field_that_was_unknown_is_known_with_the_same_bytes() {
    let text = r#"{"containers":[{"name":"a","resources":{},"hostCgroupNamespace":true}]}"#;
    let spec: PodSpec = json::from_str(text).unwrap();
    assert!(spec.list_unknown_fields().is_empty() && spec.containers[0].host_cgroup_namespace == Some(true));
    assert_eq!(json::to_string(&spec).unwrap(), text);
}

#[test]
fn the_reply_of_version_is_read_and_written_as_it_came() {
    let text = concat!(
        r#"{"major":"1","minor":"37","emulationMajor":"1","emulationMinor":"37","gitVersion":"v1.37.3","gitCommit":"","#,
        r#""gitTreeState":"","buildDate":"1970-01-01T00:00:00Z","goVersion":"go1.26.1","compiler":"gc","platform":"linux/amd64"}"#
    );
    let info: Info = json::from_str(text).unwrap();
    assert_eq!((&*info.minor, &*info.git_version), ("37", "v1.37.3"));
    assert_eq!(json::to_string(&info).unwrap(), text);
}

#[test]
#[expect(deprecated)]
fn a_field_that_upstream_dropped_is_still_read() {
    let status: PodStatus = json::from_str(r#"{"volumeHealth":[{"name":"data"}]}"#).unwrap();
    assert_eq!(PodStatus::decode(&*status.encode_to_vec()).unwrap().volume_health[0].name, "data");
}

#[test]
fn a_counter_with_a_source_has_no_zero_value() {
    let text = r#"{"counterSet":"a","counters":{"a":{"valueFrom":{"capacityName":"b"}},"b":{"value":"0"},"c":{"value":"0","valueFrom":{"capacityName":"b"}}}}"#;
    let draw: DeviceCounterConsumption = k8s_types::json::from_str(text).unwrap();
    assert_eq!(k8s_types::json::to_string(&draw).unwrap(), text);
    assert_eq!(serde_json::to_string(&draw).unwrap(), text);
    let neither = r#"{"counterSet":"a","counters":{"a":{}}}"#;
    assert_eq!(json::to_string(&json::from_str::<DeviceCounterConsumption>(neither).unwrap()).unwrap(), neither);
    assert_eq!(draw.counters["a"].encode_to_vec(), b"\x12\x03\x0a\x01b");
    assert_eq!(draw.counters["b"].encode_to_vec(), b"\x0a\x03\x0a\x010");
}
