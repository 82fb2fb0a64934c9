use k8s_types::defaults::{self, SetDefaults};
use k8s_types::{AnyObject, json};
use serde_json::{Value, json};

use crate::{answers, data, read, tidy};

fn neat(live: &Value) -> Value {
    let mut object = read(live);
    defaults::neat(&mut object).unwrap();
    tidy(&object)
}

fn defaulted(manifest: &Value) -> Option<AnyObject> {
    let mut object: AnyObject = json::from_str(&manifest.to_string()).ok()?;
    object.set_defaults().ok().map(|_| object)
}

/// Each copy of a value that lacks one member or item, at any depth.
fn shorter(value: &Value) -> Vec<Value> {
    let mut copies = Vec::new();
    for (key, member) in value.as_object().into_iter().flatten() {
        let mut copy = value.clone();
        copy.as_object_mut().unwrap().remove(key);
        // Tidy output always spells out that a NetworkPolicy selects every Pod.
        copies.extend((key != "podSelector" || *member != json!({})).then(|| copy.clone()));
        copies.extend(shorter(member).into_iter().map(|inner| (copy[key] = inner, copy.clone()).1));
    }
    for (at, item) in value.as_array().into_iter().flatten().enumerate() {
        let mut copy = value.clone();
        copies.extend(shorter(item).into_iter().map(|inner| (copy[at] = inner, copy.clone()).1));
        copy.as_array_mut().unwrap().remove(at);
        copies.push(copy);
    }
    copies
}

#[test]
fn a_manifest_gives_the_stored_object_and_needs_every_value() {
    for case in answers("defaults") {
        let stored = tidy(&defaulted(&case["sent"]).unwrap());
        let manifest = neat(&stored);
        let (mut expected, again) = (read(&stored), defaulted(&manifest));
        defaults::strip_server_fields(&mut expected);
        assert_eq!(again.as_ref().map(tidy), Some(tidy(&expected)), "{manifest}");
        for copy in shorter(&manifest) {
            assert!(defaulted(&copy) != again, "{manifest} can be {copy}");
        }
    }
}

#[test]
fn a_live_deployment_loses_what_the_server_added() {
    let live: Value = json::from_str(&data("captures/deployment.json")).unwrap();
    let manifest = neat(&live).to_string();
    for added in ["\"status\"", "managedFields", "\"uid\"", "resourceVersion", "schedulerName", "dnsPolicy"] {
        assert!(live.to_string().contains(added) && !manifest.contains(added), "{added}");
    }
}

#[test]
fn allocated_addresses_go_and_a_headless_service_stays_one() {
    let service = |spec| json!({"apiVersion": "v1", "kind": "Service", "spec": spec});
    let ports = json!([{"port": 80, "targetPort": 80, "nodePort": 30080}]);
    let live =
        service(json!({"type": "NodePort", "clusterIP": "10.0.0.1", "clusterIPs": ["10.0.0.1"], "ports": ports}));
    assert_eq!(neat(&live), service(json!({"type": "NodePort", "ports": [{"port": 80}]})));
    let live = service(json!({"clusterIP": "None", "clusterIPs": ["None"], "ipFamilies": ["IPv4"]}));
    assert_eq!(neat(&live), service(json!({"clusterIP": "None"})));
}

#[test]
fn a_long_list_keeps_only_the_values_that_are_no_defaults() {
    let service = |port: fn(i32) -> Value| json!({"apiVersion": "v1", "kind": "Service", "spec": {"ports": Value::from_iter((1..500).map(port))}});
    let live = service(|n| json!({"port": n, "protocol": "TCP", "targetPort": n + n % 2}));
    let manifest = service(|n| if n % 2 == 0 { json!({"port": n}) } else { json!({"port": n, "targetPort": n + 1}) });
    assert_eq!(neat(&live), manifest);
}

fn pod(spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "labels": {"a": "1", "b": "2", "c": "3"}}, "spec": spec})
}

#[test]
fn a_default_goes_though_a_later_rule_adds_to_its_map() {
    let limits = json!({"cpu": "1", "memory": "1Gi", "hugepages-2Mi": "4Mi"});
    let manifest = pod(
        json!({"containers": [{"name": "a", "resources": {"limits": limits}}], "resources": {"requests": {"cpu": "2"}}}),
    );
    assert_eq!(neat(&manifest), manifest);
}

#[test]
fn hundreds_of_values_that_only_look_like_defaults_stay() {
    let requirement = |key, value| json!({"key": key, "operator": "In", "values": [value]});
    let spread = json!({"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule", "matchLabelKeys": ["a", "b", "c"],
        "labelSelector": {"matchExpressions": [requirement("c", "3"), requirement("b", "2"), requirement("a", "1")]}});
    let live = pod(json!({"containers": [{"name": "a"}], "topologySpreadConstraints": vec![spread; 100]}));
    assert!(defaulted(&neat(&live)).unwrap() == defaulted(&live).unwrap());
}
