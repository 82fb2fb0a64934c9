use fastrand::Rng;
use k8s_types::api::meta::v1::LabelSelector;
use k8s_types::selector::{Operator, Requirement, Selector, SelectorError};
use k8s_types::{Map, Str};
use serde_json::json;

use crate::{awkward_text, read, table};

#[test]
fn every_row_of_gos_table() {
    let rows = table("label_selector");
    assert_eq!(rows.len(), 49);
    for row in rows {
        let selector = match row["input"].as_str() {
            Some(text) => text.parse(),
            None => Selector::try_from(read::<Option<LabelSelector>>(&row["selector"]).as_ref()),
        };
        assert_eq!(selector.is_err(), row["error"] == true, "{row}");
        let Ok(selector) = selector else { continue };
        let matches: Vec<_> = read::<Vec<Map<Str>>>(&row["sets"]).iter().map(|set| selector.matches(set)).collect();
        assert_eq!(json!(matches), row["matches"], "{row}");
        let is_absent = row.get("selector").is_some_and(|selector| selector.is_null());
        assert_eq!(selector.to_string(), if is_absent { "nothing,!nothing" } else { row["string"].as_str().unwrap() });
    }
}

#[test]
fn an_absent_selector_matches_nothing_in_every_form() {
    let absent = Selector::try_from(None::<&LabelSelector>).unwrap();
    for labels in [Map::new(), Map::from([("nothing", "")])] {
        assert!(!absent.matches(&labels));
        assert!(!absent.to_string().parse::<Selector>().unwrap().matches(&labels));
        assert_eq!(LabelSelector::try_from(&absent).unwrap().matches(&labels), Ok(false));
        assert_eq!(LabelSelector::default().matches(&labels), Ok(true));
    }
}

#[test]
fn a_nul_does_not_end_the_text() {
    assert!("a=b\0,c=d".parse::<Selector>().is_err());
    assert!("\0a=b".parse::<Selector>().is_err());
}

#[test]
fn requirements_of_one_key_keep_their_order() {
    let terms = |key| (0..30).rev().map(|number| format!("{key}!={number}")).collect::<Vec<_>>().join(",");
    let selector: Selector = format!("{},{}", terms("b"), terms("a")).parse().unwrap();
    assert_eq!(selector.to_string(), format!("{},{}", terms("a"), terms("b")));
}

#[test]
fn converting_to_a_label_selector_loses_no_requirement() {
    let expected = json!({"matchLabels": {"a": "1"}, "matchExpressions": [
        {"key": "a", "operator": "In", "values": ["2"]},
        {"key": "b", "operator": "NotIn", "values": ["3"]},
    ]});
    assert_eq!("a=1,a=2,b!=3".parse::<LabelSelector>(), Ok(read(expected)));
    assert!(matches!("a>1".parse::<LabelSelector>(), Err(SelectorError::Comparison { key, .. }) if key == "a"));
}

#[test]
fn errors_say_what_and_where() {
    for (text, message) in [
        ("a=b,", "byte 4: expected a key"),
        ("a in (b c)", "byte 8: expected ',' or ')'"),
        ("a=b c", "byte 4: expected ',' or the end"),
        ("a, b>x", "byte 3: \"x\" is not a 64-bit integer"),
        ("a=b-", "byte 0: a label value cannot have '-' at its end (at byte 1)"),
    ] {
        assert_eq!(text.parse::<Selector>().unwrap_err().to_string(), format!("invalid selector at {message}"));
    }
    let selector: LabelSelector = read(json!({"matchExpressions": [{"key": "a", "operator": "In"}]}));
    assert_eq!(
        selector.validate().unwrap_err().to_string(),
        "invalid selector at matchExpressions[0]: the operator takes at least one value, and has 0"
    );
}

#[test]
fn whatever_can_be_built_parses_back_and_converts_to_the_same_matches() {
    use Operator::*;
    let operators = [Equals, DoubleEquals, NotEquals, In, NotIn, Exists, DoesNotExist, GreaterThan, LessThan];
    let (rng, mut built) = (&mut Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut selector = Selector::everything();
        for _ in 0..40 {
            let values: std::collections::BTreeSet<_> = (0..rng.u8(..3)).map(|_| awkward_text(rng)).collect();
            if let Ok(requirement) = Requirement::new(awkward_text(rng), rng.choice(operators).unwrap(), values) {
                selector = selector.and(requirement);
                built += 1;
            }
        }
        assert_eq!(selector.to_string().parse(), Ok(selector.clone()));
        let labels: Map<Str> = (0..20).map(|_| (awkward_text(rng), awkward_text(rng))).collect();
        match LabelSelector::try_from(&selector) {
            Ok(converted) => assert_eq!(converted.matches(&labels), Ok(selector.matches(&labels))),
            Err(_) => assert!(selector.to_string().contains(['<', '>'])),
        }
    }
    assert!(built > 1000, "{built}");
}
