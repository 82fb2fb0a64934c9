//! Two quantities, a line each.

use std::hash::{BuildHasher, RandomState};

use k8s_types::prost::Message;
use k8s_types::quantity::{Format, Scale};
use k8s_types::{Quantity, json};

use crate::support::{accepted, halves, json_is_stable, texts};

pub fn seeds() -> Vec<Vec<u8>> {
    let texts = [texts("quantity", "input"), texts("quantity", "json")].concat();
    texts.iter().zip(texts.iter().rev()).map(|(left, right)| [left, &b"\n"[..], right].concat()).collect()
}

pub fn check(input: &[u8]) -> bool {
    let (left, right) = halves(input);
    let (left, right) = (one(left), one(right));
    if let Some((left, right)) = left.as_ref().zip(right.as_ref()) {
        pair(left, right);
    }
    left.or(right).is_some()
}

fn one(input: &[u8]) -> Option<Quantity> {
    accepted(input, json::from_slice::<Quantity>(input)).iter().for_each(json_is_stable);
    Quantity::decode(input).iter().for_each(prints_its_value);
    let quantity: Quantity = str::from_utf8(input).ok()?.parse().map_err(|error| format!("{error}")).ok()?;
    let first = quantity.to_string();
    assert_eq!(first.parse::<Quantity>().unwrap().to_string(), first, "a second round trip gives the same text");
    prints_its_value(&quantity);
    json_is_stable(&quantity);
    assert_eq!(Quantity::decode(&quantity.encode_to_vec()[..]).unwrap(), quantity, "protobuf keeps the value");
    for format in [Format::DecimalSI, Format::BinarySI, Format::DecimalExponent] {
        prints_its_value(&quantity.with_format(format));
    }
    if let Ok(nanos) = quantity.to_scaled(Scale::Nano) {
        assert_eq!(Quantity::from_scaled(nanos, Scale::Nano), quantity, "a count of nanos is exact");
    }
    if let Ok(whole) = quantity.to_i64() {
        let rounded = Quantity::from(whole);
        assert!(if quantity.is_negative() { rounded <= quantity } else { rounded >= quantity }, "rounding is outward");
    }
    assert_eq!(quantity.to_approximate_f64() < 0.0, quantity.is_negative(), "a float has the same sign");
    Some(quantity)
}

fn prints_its_value(quantity: &Quantity) {
    let (text, hasher) = (quantity.to_string(), RandomState::new());
    let again: Quantity = text.parse().unwrap_or_else(|error| panic!("a printed quantity parses\n{text}: {error}"));
    let cap = Quantity::from(i64::MAX);
    if text.ends_with('i') && !(-&cap..=cap.clone()).contains(quantity) {
        return assert!(again == cap || again == -cap, "as in Go, parsing caps a number with a binary suffix");
    }
    assert_eq!(again, *quantity, "a printed quantity has the same value");
    assert_eq!(hasher.hash_one(&again), hasher.hash_one(quantity), "equal quantities have one hash");
}

fn pair(left: &Quantity, right: &Quantity) {
    assert_eq!((left - right).cmp(&Quantity::ZERO), left.cmp(right), "order is the sign of the difference");
    assert_eq!(left + right, right + left, "addition commutes");
    if let Ok(sum) = left.checked_add(right) {
        prints_its_value(&sum);
        assert!(sum.checked_sub(right).ok().is_none_or(|back| back == *left), "subtraction undoes addition");
    }
    if let Ok(double) = left.checked_mul(2) {
        assert_eq!(double, left + left, "twice is the sum with itself");
    }
    right.to_i64().into_iter().for_each(|factor| prints_its_value(&(left * factor)));
}
