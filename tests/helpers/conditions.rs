use k8s_types::api::apps::v1::{Deployment, DeploymentCondition};
use k8s_types::api::core::v1::{ComponentCondition, ComponentStatus, Node, NodeCondition, Pod, PodCondition};
use k8s_types::api::meta::v1::Condition;
use k8s_types::prelude::*;
use k8s_types::{AnyObject, KindInfo, Time, api};
use serde_json::json;

use crate::read;

fn at(seconds: i64) -> Time {
    Time::from_unix_seconds(seconds)
}

#[test]
fn the_transition_time_moves_only_with_the_status() {
    let mut conditions = Vec::new();
    let steps = [
        (Some(false), "A", true, 0),
        (Some(false), "A", false, 0),
        (Some(false), "B", true, 0),
        (Some(true), "B", true, 3),
        (None, "B", true, 4),
    ];
    for (now, (status, reason, changed, transition)) in (0..).zip(steps) {
        assert_eq!(conditions.set_condition(Condition::new("Ready", status, reason, ""), at(now)), changed);
        assert_eq!((conditions.len(), conditions[0].last_transition_time), (1, at(transition)));
    }
    let dated = |status| Condition { last_transition_time: at(50), ..Condition::new("Ready", status, "B", "") };
    assert!(!conditions.set_condition(dated(None), at(9)));
    assert!(conditions.set_condition(dated(Some(true)), at(9)));
    assert_eq!(conditions[0].last_transition_time(), Some(at(50)));
}

#[test]
fn the_update_time_moves_with_any_change() {
    let mut deployment = Deployment::default();
    let mut set = |message, given, now| {
        let condition =
            DeploymentCondition { last_update_time: given, ..DeploymentCondition::new("A", true, "", message) };
        let changed = deployment.set_condition(condition, at(now));
        let stored = &deployment.status.conditions[0];
        (changed, stored.last_transition_time, stored.last_update_time)
    };
    assert_eq!(set("x", Time::default(), 1), (true, at(1), at(1)));
    assert_eq!(set("x", Time::default(), 2), (false, at(1), at(1)));
    assert_eq!(set("y", Time::default(), 3), (true, at(1), at(3)));
    assert_eq!(set("z", at(3), 4), (true, at(1), at(4)));
    assert_eq!(set("z", at(9), 5), (true, at(1), at(9)));
}

#[test]
fn probe_and_heartbeat_times_change_only_when_given() {
    let mut node = Node::default();
    let beat = |time| NodeCondition { last_heartbeat_time: time, ..NodeCondition::new("Ready", true, "", "") };
    assert!(node.set_condition(beat(at(1)), at(1)));
    assert!(node.set_condition(beat(at(2)), at(2)));
    assert!(!node.set_condition(beat(Time::default()), at(3)));
    let stored = node.condition("Ready").unwrap();
    assert_eq!((stored.last_transition_time, stored.last_heartbeat_time), (at(1), at(2)));

    let mut pod = Pod::default();
    pod.set_condition(PodCondition::new("Ready", true, "", ""), at(1));
    assert!(pod.status.conditions[0].last_probe_time.is_zero());
}

#[test]
fn a_condition_without_times_works_and_its_other_fields_count() {
    let mut component = ComponentStatus::default();
    let healthy = ComponentCondition::new("Healthy", true, "", "ok");
    assert!(component.set_condition(healthy.clone(), at(1)));
    assert!(!component.set_condition(healthy.clone(), at(2)));
    assert!(component.set_condition(ComponentCondition { error: "slow".into(), ..healthy }, at(3)));
    assert_eq!(component.conditions[0].last_transition_time(), None);
}

#[test]
fn a_newer_servers_fields_survive_and_are_not_a_change() {
    let mut conditions: Vec<Condition> = read(json!([{"type": "Ready", "status": "True", "severity": "low"}]));
    assert!(!conditions.set_condition(Condition::new("Ready", true, "", ""), at(1)));
    assert!(conditions.set_condition(Condition::new("Ready", false, "", ""), at(1)));
    assert_eq!(conditions[0].list_unknown_fields()[0].path, "severity");
}

#[test]
fn exactly_one_of_true_false_and_unknown_holds() {
    let conditions: Vec<Condition> =
        read(json!(["True", "False", "Unknown", "true"].map(|status| json!({"type": status, "status": status}))));
    for name in ["True", "False", "Unknown", "true", "Absent"] {
        assert_eq!(conditions.is_condition_true(name), name == "True");
        assert_eq!(conditions.is_condition_false(name), name == "False");
        assert_eq!(conditions.is_condition_unknown(name), name != "True" && name != "False");
    }
}

#[test]
fn removing_takes_every_copy() {
    let mut conditions = ["A", "B", "A"].map(|name| Condition::new(name, true, "", "")).to_vec();
    assert!(conditions.remove_condition("A") && !conditions.remove_condition("A"));
    assert_eq!(conditions, [Condition::new("B", true, "", "")]);
}

#[test]
fn a_conditions_own_generation_comes_before_the_statuss() {
    for (own, status, current) in [(5, 4, true), (4, 5, false), (0, 5, true), (0, 4, false), (0, 0, true), (6, 0, true)]
    {
        let mut pod = Pod::default();
        (pod.metadata.generation, pod.status.observed_generation) = (5, status);
        pod.set_condition(PodCondition::new("Ready", true, "", "").with_observed_generation(own), at(1));
        assert_eq!(pod.is_condition_current("Ready"), current, "{own} {status}");
        assert!(!pod.is_condition_current("Absent"));
    }
}

#[cfg(all(feature = "resource", feature = "prerelease"))]
#[test]
fn an_absent_status_is_made_only_to_set_a_condition() {
    let mut request = api::resource::v1alpha3::ResourcePoolStatusRequest::default();
    assert!(!request.remove_condition("Complete") && request.status.is_none());
    assert!(request.set_condition(Condition::new("Complete", true, "", ""), at(1)));
    assert!(request.is_condition_true("Complete"));
}

/// Says whether the object is a `T`, and then tries the helpers on it.
fn exercise<T: HasConditions + Clone + 'static>(object: &AnyObject) -> bool {
    let Some(mut object) = object.downcast_ref::<T>().cloned() else { return false };
    assert!(object.is_condition_true("Ready"));
    assert!(object.set_condition(StatusCondition::new("Ready", false, "", "down"), at(1)));
    assert!(object.is_condition_false("Ready") && object.remove_condition("Ready"));
    true
}

#[test]
fn every_stable_kind_with_conditions_has_the_helpers() {
    macro_rules! kinds {
        ($($feature:literal $module:ident::$version:ident: $($kind:ident)*;)*) => {
            [$($(#[cfg(feature = $feature)] exercise::<api::$module::$version::$kind>,)*)*]
        };
    }
    let listed = kinds! {
        "admissionregistration" admissionregistration::v1: ValidatingAdmissionPolicy;
        "apiextensions" apiextensions::v1: CustomResourceDefinition;
        "apiregistration" apiregistration::v1: APIService;
        "apps" apps::v1: DaemonSet Deployment ReplicaSet StatefulSet;
        "autoscaling" autoscaling::v2: HorizontalPodAutoscaler;
        "batch" batch::v1: Job;
        "certificates" certificates::v1: CertificateSigningRequest PodCertificateRequest;
        "core" core::v1: ComponentStatus Namespace Node PersistentVolumeClaim Pod ReplicationController Service;
        "flowcontrol" flowcontrol::v1: FlowSchema PriorityLevelConfiguration;
        "networking" networking::v1: ServiceCIDR;
        "policy" policy::v1: PodDisruptionBudget;
        "resource" resource::v1: DeviceTaintRule;
        "storagemigration" storagemigration::v1: StorageVersionMigration;
    };
    let conditions = json!({"conditions": [{"type": "Ready", "status": "True"}]});
    let is_stable =
        |info: &&KindInfo| !["alpha", "beta", "testapigroup"].iter().any(|word| info.api_version.contains(word));
    let mut found = 0;
    for info in KindInfo::all().filter(is_stable).filter(|info| info.plural.is_some()) {
        for mut document in [conditions.clone(), json!({"status": conditions})] {
            (document["apiVersion"], document["kind"]) = (info.api_version.into(), info.kind.into());
            let object = AnyObject::from_slice(document.to_string().as_bytes());
            if let Some(object) = object.ok().filter(|object| object.list_unknown_fields().is_empty()) {
                assert!(listed.iter().any(|exercise| exercise(&object)), "{info:?} is not listed");
                found += 1;
            }
        }
    }
    assert_eq!(found, listed.len());
}
