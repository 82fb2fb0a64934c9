use k8s_types::api::core::v1::{Node, NodeAffinity, NodeSelector, NodeSelectorTerm, PodSpec, Taint, Toleration};
use serde_json::{Value, json};

use crate::read;

fn node() -> Node {
    read(json!({
        "metadata": {"name": "n1", "labels": {"cores": "8", "disk": "ssd"}},
        "spec": {"taints": [{"key": "a", "effect": "NoSchedule"}, {"key": "b", "effect": "NoExecute"}]},
    }))
}

fn term(list: &str, key: &str, operator: &str, value: &str) -> Value {
    json!({list: [{"key": key, "operator": operator, "values": [value]}]})
}

#[test]
fn terms_match_labels_and_the_name() {
    for (list, key, operator, value, expected) in [
        ("matchExpressions", "cores", "Gt", "7", Some(true)),
        ("matchExpressions", "cores", "Gt", "8", Some(false)),
        ("matchExpressions", "cores", "Lt", "10", Some(true)),
        ("matchExpressions", "disk", "Lt", "10", Some(false)),
        ("matchExpressions", "zone", "NotIn", "a", Some(true)),
        ("matchExpressions", "cores", "Gt", "many", None),
        ("matchExpressions", "cores", "Exists", "8", None),
        ("matchFields", "metadata.name", "In", "n1", Some(true)),
        ("matchFields", "metadata.name", "NotIn", "n1", Some(false)),
        ("matchFields", "metadata.name", "Gt", "1", None),
    ] {
        let term: NodeSelectorTerm = read(term(list, key, operator, value));
        assert_eq!(term.matches(&node()).ok(), expected, "{term:?}");
    }
    assert_eq!(NodeSelectorTerm::default().matches(&node()), Ok(false));
}

#[test]
fn an_invalid_term_is_an_error_unless_another_matches() {
    let terms = [term("matchExpressions", "disk", "In", "ssd"), term("matchFields", "metadata.name", "Is", "n1")];
    let selector: NodeSelector = read(json!({"nodeSelectorTerms": terms}));
    assert_eq!(selector.matches(&node()), Ok(true));
    let error = selector.matches(&Node::default()).unwrap_err();
    assert!(error.to_string().starts_with("invalid selector at nodeSelectorTerms[1].matchFields[0]: the operator"));
    assert_eq!(selector.validate(), Err(error));
}

#[test]
fn a_pod_needs_both_its_selector_and_its_affinity() {
    for (disk, cores, expected) in [("ssd", "4", true), ("hdd", "4", false), ("ssd", "16", false)] {
        let required = json!({"nodeSelectorTerms": [term("matchExpressions", "cores", "Gt", cores)]});
        let affinity = json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}});
        let spec: PodSpec = read(json!({"nodeSelector": {"disk": disk}, "affinity": affinity}));
        assert_eq!(spec.matches_node(&node()), Ok(expected));
    }
}

#[test]
fn preferences_add_up() {
    let terms = [(1, "ssd"), (10, "hdd"), (100, "ssd")]
        .map(|(weight, disk)| json!({"weight": weight, "preference": term("matchExpressions", "disk", "In", disk)}));
    let affinity: NodeAffinity = read(json!({"preferredDuringSchedulingIgnoredDuringExecution": terms}));
    assert_eq!(affinity.preference_score(&node()), Ok(101));
}

#[test]
fn tolerations() {
    let taint: Taint = read(json!({"key": "sla", "value": "950", "effect": "NoSchedule"}));
    for (toleration, expected) in [
        (json!({"operator": "Exists"}), true),
        (json!({"operator": "Exists", "effect": "NoExecute"}), false),
        (json!({"operator": "Exists", "key": "other"}), false),
        (json!({"key": "sla", "value": "950"}), true),
        (json!({"key": "sla", "operator": "Equal"}), false),
        (json!({"key": "sla", "operator": "Gt", "value": "-1"}), true),
        (json!({"key": "sla", "operator": "Gt", "value": "0900"}), false),
        (json!({"key": "sla", "operator": "Lt", "value": "950"}), false),
        (json!({"key": "sla", "operator": "Lt", "value": "1000"}), true),
        (json!({"key": "sla", "operator": "In", "value": "950"}), false),
    ] {
        assert_eq!(read::<Toleration>(&toleration).tolerates(&taint), expected, "{toleration}");
    }
    let (spec, node): (PodSpec, _) = (read(json!({"tolerations": [{"key": "a"}]})), node());
    assert!(spec.untolerated_taints(&node).eq(&node.spec.taints[1..]));
}
