//! Seeded objects of every generated kind, and the samples beside the definitions, come back as they were.

use k8s_types::server::Schemas;
use k8s_types::{AnyObject, Quantity, Time, json};
use k8s_types_generate_test::Generated;
use k8s_types_oracle::{Generator, text};
use k8s_types_validate::Validator;
use serde_json::{Value, json};

const SEEDED: usize = 1000;

/// The path of a difference, but for the spelling of numbers, quantities and times.
fn difference(left: &Value, right: &Value, counts_null: bool) -> Option<String> {
    let quantity = |it: &Value| serde_json::from_value::<Quantity>(it.clone()).ok().filter(|_| !it.is_null());
    let time = |it: &Value| text(it).parse::<Time>().ok();
    match (left, right) {
        (Value::Object(one), Value::Object(other)) => one.keys().chain(other.keys()).find_map(|key| {
            let is_missing = counts_null && one.contains_key(key) != other.contains_key(key);
            let inner = difference(&left[key], &right[key], counts_null && key != "metadata");
            inner.or(is_missing.then(String::new)).map(|path| format!(".{key}{path}"))
        }),
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            one.iter().zip(other).find_map(|(left, right)| difference(left, right, counts_null))
        }
        _ if left == right || left.is_number() && left.as_f64() == right.as_f64() => None,
        _ if right.is_string() && quantity(left).is_some() && quantity(left) == quantity(right) => None,
        _ if time(left).is_some() && time(left) == time(right) => None,
        _ => Some(format!(": {left} became {right}")),
    }
}

/// The pattern of a quantity allows `1e.5`, which is none, in Go or here.
fn has_fraction_in_exponent(object: &Value) -> bool {
    let is_odd = |text: &str| text.split_once(['e', 'E']).is_some_and(|(_, exponent)| exponent.contains('.'));
    let is_numeric = |text: &&str| text.chars().all(|it| "0123456789+-.eE".contains(it));
    object.to_string().split('"').filter(is_numeric).any(is_odd)
}

fn samples() -> Vec<Value> {
    let more =
        option_env!("MORE_CRDS").map(|folder| std::fs::read_to_string(format!("{folder}/samples.jsonl")).unwrap());
    more.iter().flat_map(|text| text.lines()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn nothing_is_lost_or_added() {
    let (all, samples, mut counts, mut faults) = (Generated::all(), samples(), [0, 0], Vec::new());
    for it in &all {
        let (mut definition, mut schemas): (Value, _) = (json::from_str(it.definition).unwrap(), Schemas::new());
        schemas.add_crd(&definition).unwrap();
        let (validator, mut shapes) = (Validator::from(schemas), k8s_types_oracle::Schemas::default());
        let is_valid = |object: &Value| {
            json::from_str::<AnyObject>(&object.to_string()).is_ok_and(|it| !validator.validate(it).is_refused())
        };
        definition["spec"]["versions"]
            .as_array_mut()
            .unwrap()
            .retain(|version| it.api_version.ends_with(&format!("/{}", text(&version["name"]))));
        let empty = shapes.add_definition(&definition);
        let mut generator = Generator::new(&shapes, &[], 4);
        let wanted = 2 * SEEDED / all.len();
        let candidates = (0..10 * wanted).map(|_| {
            let object = generator.with_spec(&empty);
            generator.with_status(&object)
        });
        let seeded = Vec::from_iter(candidates.filter(|it| !has_fraction_in_exponent(it) && is_valid(it)).take(wanted));
        let is_its_own =
            |object: &&Value| json!([object["apiVersion"], object["kind"]]) == json!([it.api_version, it.kind]);
        let own = Vec::from_iter(samples.iter().filter(is_its_own).filter(|object| is_valid(object)));
        counts = [counts[0] + seeded.len(), counts[1] + own.len()];
        let kind = validator.schemas().find(it.api_version, it.kind).unwrap();
        for before in seeded.iter().chain(own) {
            // Only a `null` that a server would keep has to come back.
            let stored = |object: &Value| kind.with_defaults(object.clone()).unwrap();
            let compare = |after: &Value| {
                difference(before, after, false).or_else(|| difference(&stored(before), &stored(after), true))
            };
            let fault = (it.round_trip)(before)
                .map_or_else(|error| Some(error.to_string()), |both| both.iter().find_map(compare));
            faults.extend(fault.map(|fault| format!("{} {} {fault}", it.api_version, it.kind)));
        }
    }
    println!("{} kinds and versions, {} seeded objects, {} valid samples", all.len(), counts[0], counts[1]);
    assert!(faults.is_empty() && counts[0] >= SEEDED, "{faults:#?}");
}
