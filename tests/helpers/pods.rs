use k8s_types::api::core::v1::{Pod, ServicePort};
use k8s_types::pods::{PortError, ResourceOptions};
use k8s_types::{Map, Quantity};
use serde_json::{Value, json};

use crate::read;

fn container(cpu: &str) -> Value {
    json!({"name": "c", "resources": {"requests": {"cpu": cpu}, "limits": {"cpu": cpu}}})
}

fn sidecar(cpu: &str) -> Value {
    let mut container = container(cpu);
    container["restartPolicy"] = "Always".into();
    container
}

#[test]
fn an_init_container_runs_beside_the_sidecars_before_it() {
    for (init, expected) in [
        (json!([]), "3"),
        (json!([container("5"), container("4")]), "5"),
        (json!([container("5"), sidecar("1")]), "5"),
        (json!([sidecar("1"), container("5")]), "6"),
        (json!([sidecar("1"), container("1"), sidecar("500m")]), "4500m"),
    ] {
        let pod: Pod = read(json!({"spec": {"initContainers": init, "containers": [container("1"), container("2")]}}));
        assert_eq!(json!([pod.requests(), pod.limits()]), json!([{"cpu": expected}, {"cpu": expected}]));
    }
}

#[test]
fn pod_level_resources_override_and_overhead_spares_missing_limits() {
    let pod: Pod = read(json!({"spec": {
        "containers": [container("1")],
        "resources": {"requests": {"cpu": "4", "acme.io/gpu": "1"}},
        "overhead": {"cpu": "100m", "memory": "1Mi"},
    }}));
    assert_eq!(json!([pod.requests(), pod.limits()]), json!([{"cpu": "4100m", "memory": "1Mi"}, {"cpu": "1100m"}]));
    assert_eq!(
        json!(pod.requests_with(&ResourceOptions::default().overhead(false).pod_level(false))),
        json!({"cpu": "1"})
    );
}

#[test]
fn a_resize_counts_the_larger_side_unless_it_is_infeasible() {
    for (spec, reason, expected) in [("1", "", "2"), ("8", "Deferred", "8"), ("8", "Infeasible", "2")] {
        let conditions = json!([{"type": "PodResizePending", "reason": reason}]);
        let status = json!({"conditions": conditions, "containerStatuses": [container("2")]});
        let pod: Pod = read(json!({"spec": {"containers": [container(spec)]}, "status": status}));
        let options = ResourceOptions::default().container_status(true);
        assert_eq!(
            json!([pod.requests_with(&options), pod.limits_with(&options)]),
            json!([{"cpu": expected}, {"cpu": expected}])
        );
        assert_eq!(json!(pod.requests()), json!({"cpu": spec}));
    }
}

#[test]
fn resource_lists_obey_their_laws() {
    let rng = &mut fastrand::Rng::with_seed(4);
    let mut list = || -> Map<Quantity> {
        (0..rng.u8(..4)).map(|_| (rng.choice(["a", "b", "c"]).unwrap(), Quantity::from_milli(rng.i64(0..4)))).collect()
    };
    for _ in 0..2000 {
        let (left, right) = (list(), list());
        let (mut sum, mut most) = (left.clone(), left.clone());
        sum.add_resources(&right);
        most.raise_to(&right);
        assert!(left.fits_within(&most) && right.fits_within(&most) && most.fits_within(&sum));
        assert_eq!(most.fits_within(&left), right.fits_within(&left));
        sum.subtract_resources(&right);
        assert!(sum.fits_within(&left) && left.fits_within(&sum));
    }
}

#[test]
fn ports_resolve_by_name_and_protocol_among_what_keeps_running() {
    let port = |name, number, protocol| json!({"name": name, "containerPort": number, "protocol": protocol});
    let pod: Pod = read(json!({"spec": {
        "initContainers": [
            {"ports": [port("setup", 1, "")]},
            {"restartPolicy": "Always", "ports": [port("proxy", 2, "TCP"), port("dns", 3, "TCP")]},
        ],
        "containers": [{"ports": [port("dns", 4, "UDP"), port("dns", 5, ""), port("", 6, "")]}],
    }}));
    let resolve = |name: &str, protocol| pod.resolve_port(&name.into(), protocol).ok();
    assert_eq!([resolve("dns", "UDP"), resolve("dns", "TCP"), resolve("proxy", "")], [Some(4), Some(5), Some(2)]);
    assert_eq!([resolve("setup", ""), resolve("proxy", "UDP"), resolve("", ""), resolve("80", "")], [None; 4]);
    assert!(matches!(pod.resolve_port(&65536.into(), ""), Err(PortError::OutOfRange { number: 65536, .. })));
    assert_eq!(ServicePort { port: 80, ..Default::default() }.resolve_target_port(&pod), Ok(80));
}

#[test]
fn a_limit_that_only_some_containers_have_has_no_total_unless_asked_for() {
    let containers =
        json!([{"resources": {"limits": {"cpu": "1", "memory": "1Mi"}}}, {"resources": {"limits": {"cpu": "2"}}}]);
    let pod: Pod = serde_json::from_value(json!({"spec": {"containers": containers}})).unwrap();
    assert_eq!(json!(pod.limits()), json!({"cpu": "3"}));
    let older = k8s_types::pods::ResourceOptions::default().partial_limits(true);
    assert_eq!(json!(pod.limits_with(&older)), json!({"cpu": "3", "memory": "1Mi"}));
}

#[test]
fn claims_count_as_either_release_reports_them() {
    let older = json!({"nodeAllocatableResourceClaimStatuses": [{"mapping": [{"name": "cpu", "quantity": "2"}]}]});
    let newer = json!({"extraNodeAllocatableResources": [{"requests": {"cpu": "2"}}]});
    for status in [older, newer] {
        let pod: Pod = serde_json::from_value(json!({"status": status})).unwrap();
        let with_claims = k8s_types::pods::ResourceOptions::default().claims(true);
        assert_eq!(json!(pod.requests_with(&with_claims)), json!({"cpu": "2"}));
    }
}
