//! The rules name fields in text, so a typo would pass in silence.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use k8s_types::server::{Schema, Schemas};
use k8s_types::{AnyObject, KindInfo, json};
use serde_json::Value;

use super::{Step, Walk};
use crate::Validator;

/// A server reports some values under names that no field has. It writes the keys of two annotations as fields too.
const SERVER_SPELLINGS: &str = "HostIPC;HostPID;JSONPath;LoadBalancerSourceRanges;attachedRequired;cephFS;initiatorname;\
    persistentDisk;persistentvolumesource;targetportal;validation;webhookClientConfig;{topologyKey, whenUnsatisfiable};\
    kubernetes.io/ingress.class;seccomp.security.alpha.kubernetes.io/pod";

thread_local!(static REACHED: RefCell<BTreeSet<(String, bool)>> = RefCell::default());

pub(super) fn note_unknown_names(walk: &Walk<'_>) {
    for (outer, step) in walk.steps.borrow().iter() {
        if let Step::Field(name) = step {
            REACHED.with_borrow_mut(|it| it.insert((name.to_string(), walk.schema_at(*outer).field(name).is_some())));
        }
    }
}

fn is_spelling(name: &str) -> bool {
    SERVER_SPELLINGS.split(';').any(|known| known == name)
}

/// Rules are shared between structs, so a name need not be in each one that it is asked of.
#[test]
fn each_name_that_the_answers_reach_is_a_field_where_it_is_asked_for() {
    for line in include_str!("../../tests/answers/validate.jsonl").lines() {
        let case: Value = json::from_str(line).unwrap();
        if let Some(object) =
            json::from_str::<AnyObject>(&case["sent"].to_string()).ok().filter(|it| it.kind_info().is_some())
        {
            _ = Validator::new().validate_update(&object, &object);
            _ = Validator::new().validate(object);
        }
    }
    // The other group's Event is reported under these names, and no rule asks the core Event for them.
    super::walk_object(&Schemas::new().find("v1", "Event").unwrap(), &Value::Null, None, |_, it| {
        _ = it.all("firstTimestamp lastTimestamp").count()
    });
    let reached = REACHED.take();
    let is_never_found = |name: &String| !reached.contains(&(name.clone(), true)) && !is_spelling(name);
    let unknown: Vec<_> = reached.iter().map(|(name, _)| name).filter(|name| is_never_found(name)).collect();
    assert!(reached.len() > 400 && unknown.is_empty(), "{unknown:?}");
}

fn collect_names<'a>(schema: Schema<'a>, seen: &mut BTreeSet<Option<String>>, names: &mut BTreeSet<&'a str>) {
    for part in [schema, schema.item(), schema.values().unwrap_or_default()] {
        if seen.insert(part.rust_type()) {
            for (name, inner) in part.fields() {
                names.insert(name);
                collect_names(inner, seen, names);
            }
        }
    }
}

#[test]
fn each_name_in_the_rules_is_a_field_of_some_kind() {
    let (schemas, mut names) = (Schemas::new(), BTreeSet::new());
    for info in KindInfo::all() {
        collect_names(schemas.find(info.api_version, info.kind).unwrap().schema, &mut BTreeSet::new(), &mut names);
    }
    let words = "at|has|all|each_of|requires|count_of|choice|exactly_one|not_below_zero|distinct|texts|tagged|is_changed_besides";
    let naming = regex::Regex::new(&format!(r#"\.(?:{words})\(\s*"([^"]*)""#)).unwrap();
    let (mut folders, mut unknown, mut count) =
        (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules")], Vec::new(), 0);
    while let Some(path) = folders.pop() {
        if path.is_dir() {
            folders.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let source = std::fs::read_to_string(&path).unwrap();
        for found in naming.captures_iter(&source) {
            let used = found[1].split([' ', '.', '\\', '\n']).filter(|name| !name.is_empty()).inspect(|_| count += 1);
            unknown.extend(used.filter(|name| !names.contains(name) && !is_spelling(name)).map(String::from));
        }
    }
    assert!(count > 800 && unknown.is_empty(), "{count}: {unknown:?}");
}
