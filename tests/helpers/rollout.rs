use k8s_types::PercentError;
use k8s_types::api::apps::v1::{DaemonSet, Deployment, StatefulSet};
use serde_json::{Value, json};

use crate::read;

fn resolve(spec: Value) -> Result<(i32, i32), PercentError> {
    let deployment: Deployment = read(json!({"spec": spec}));
    Ok((deployment.resolve_max_surge()?, deployment.resolve_max_unavailable()?))
}

#[test]
fn surge_rounds_up_and_unavailable_down_but_never_both_to_zero() {
    for (replicas, surge, unavailable, expected) in [
        (10, json!("25%"), json!("25%"), Ok((3, 2))),
        (10, json!(0), json!("5%"), Ok((0, 1))),
        (10, json!("0%"), json!(0), Ok((0, 1))),
        (10, json!("1%"), json!(0), Ok((1, 0))),
        (2, json!(5), json!(5), Ok((5, 2))),
        (0, json!("25%"), json!("25%"), Ok((0, 0))),
        (10, json!(1), json!("3"), Err(PercentError::MissingPercentSign)),
    ] {
        let strategy = json!({"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}});
        assert_eq!(resolve(json!({"replicas": replicas, "strategy": strategy})), expected, "{strategy}");
    }
}

#[test]
fn unset_fields_have_a_servers_defaults() {
    assert_eq!(resolve(json!({})), Ok((1, 0)));
    assert_eq!(resolve(json!({"replicas": 8, "strategy": {"rollingUpdate": {"maxSurge": 0}}})), Ok((0, 2)));
    assert_eq!(resolve(json!({"replicas": 8, "strategy": {"type": "Recreate"}})), Ok((0, 0)));
}

#[test]
fn the_status_is_kubectls() {
    let vectors = crate::data("rollouts.jsonl");
    assert_eq!(vectors.lines().count(), 192);
    for line in vectors.lines() {
        let [kubectl, workload]: [Value; 2] = serde_json::from_str(line).unwrap();
        let status = match workload["kind"].as_str().unwrap() {
            "Deployment" => read::<Deployment>(workload).rollout_status(),
            "StatefulSet" => read::<StatefulSet>(workload).rollout_status(),
            _ => read::<DaemonSet>(workload).rollout_status(),
        };
        assert_eq!(format!("{status:?}"), kubectl["status"], "{line}");
        assert_eq!(status.is_in_progress(), kubectl["action"] == "wait", "{line}");
        assert_eq!(status.is_complete(), kubectl["action"] == "succeed", "{line}");
    }
}
