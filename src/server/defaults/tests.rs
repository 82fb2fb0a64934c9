use std::any::Any;
use std::cell::RefCell;

use super::rules;
use super::walk::{RuleSet, set_schema_defaults};
use crate::objects::{AnyObject, json};
use crate::schema::Reflect;

/// The first rule never reports a change. A server refuses every create that has one of the other types.
const UNPROVEN: [&str; 4] = [
    "StatefulSetSpec: any(&mut it.volume_claim_templates",
    "EphemeralContainer:",
    "ExemptPriorityLevelConfiguration:",
    "ExemptPriorityLevelConfiguration:",
];

/// `tests/defaults` checks the answers. This shows that they leave no other rule unproven.
#[test]
fn every_rule_changes_an_object_that_the_server_has_answered_for() {
    let idle = RefCell::new(Vec::from_iter(rules::defaults()));
    let run_rules = |part: &mut dyn Reflect| {
        set_schema_defaults(part);
        let subject = (&*part as &dyn Any).type_id();
        for rule in rules::defaults().filter(|rule| (rule.subject)() == subject && (rule.apply)(part)) {
            idle.borrow_mut().retain(|other| !std::ptr::eq(*other, rule));
        }
        false
    };
    let answers = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/server/defaults.jsonl");
    for line in std::fs::read_to_string(answers).unwrap().lines() {
        let case: serde_json::Value = json::from_str(line).unwrap();
        let mut object: AnyObject = json::from_str(&case["sent"].to_string()).unwrap();
        object.message_mut().map(|message| RuleSet::new(std::iter::empty()).apply(message, &run_rules));
    }
    let idle: Vec<_> = idle.borrow().iter().map(|rule| rule.text).collect();
    assert!(
        idle.len() == UNPROVEN.len() && idle.iter().zip(UNPROVEN).all(|(rule, start)| rule.starts_with(start)),
        "{idle:?}"
    );
}
