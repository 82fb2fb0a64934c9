//! The JSON and protobuf columns of the tables of Go's results.

use std::fmt::Debug;

use k8s_types::prost::Message;
use k8s_types::{AnyObject, Duration, IntOrString, MicroTime, Quantity, Time, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::wire::{field, unhex};

fn table(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/data/cases/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn check_row<T: Message + Default + Serialize + DeserializeOwned + PartialEq + Debug>(row: &Value) {
    let decoded = match row["proto"].as_str() {
        Some(hex) => T::decode(&unhex(hex)[..]).ok(),
        None => {
            let input = row["json"].as_str().map_or_else(|| row["input"].to_string(), str::to_owned);
            let ours = json::from_str::<T>(&input).ok();
            assert_eq!(serde_json::from_str::<T>(&input).ok(), ours, "{row}");
            ours
        }
    };
    assert_eq!(decoded.is_none(), row["error"] == true, "{row}");
    let Some(value) = decoded else { return };
    // Go keeps this half second until it writes, so for Go the time is not zero.
    if row["input"] == "0001-01-01T00:00:00.5Z" {
        return assert_eq!(value, T::default());
    }
    assert_eq!(json::to_string(&value).unwrap(), row["out_json"], "{row}");
    assert_eq!(serde_json::to_string(&value).unwrap().replace('<', r"\u003c"), row["out_json"], "{row}");
    assert_eq!(value.encode_to_vec(), unhex(row["out_proto"].as_str().unwrap()), "{row}");
    assert_eq!(value.encoded_len(), value.encode_to_vec().len(), "{row}");
}

#[test]
fn times_match_go() {
    let rows = table("time");
    rows.iter()
        .for_each(|row| if row["type"] == "Time" { check_row::<Time>(row) } else { check_row::<MicroTime>(row) });
    assert_eq!(rows.len(), 48);
}

#[test]
fn durations_match_go() {
    assert_eq!(table("duration").iter().map(check_row::<Duration>).count(), 47);
}

#[test]
fn ints_or_strings_match_go() {
    assert_eq!(table("intstr").iter().map(check_row::<IntOrString>).count(), 40);
}

#[test]
fn an_int_or_string_of_type_2_is_refused() {
    let error = IntOrString::decode(&unhex("080210001a00")[..]).unwrap_err();
    assert!(error.to_string().contains("neither an integer nor a string"), "{error}");
}

#[test]
fn quantities_in_json_match_go() {
    let rows: Vec<_> = table("quantity").into_iter().filter(|row| row["json"].is_string()).collect();
    for row in &rows {
        let decoded = json::from_str::<Quantity>(row["json"].as_str().unwrap()).ok();
        let expected = row.get("string").map(Value::to_string);
        assert_eq!(decoded.map(|quantity| json::to_string(&quantity).unwrap()), expected, "{row}");
    }
    assert_eq!(rows.len(), 15);
}

/// `tests/values` holds the parser to Go's text.
#[test]
fn quantities_in_protobuf_are_the_parsers_text() {
    let rows = table("quantity");
    let inputs: Vec<_> = rows.iter().filter_map(|row| row["input"].as_str()).collect();
    for input in &inputs {
        let written = Quantity::decode(&field(1, input)[..]).ok().map(|quantity| quantity.encode_to_vec());
        assert_eq!(written, input.parse::<Quantity>().ok().map(|quantity| field(1, quantity.to_string())), "{input}");
    }
    assert_eq!(inputs.len(), 177);
    assert_eq!(Quantity::decode(&[][..]).unwrap().encode_to_vec(), unhex("0a0130"));
}

#[test]
fn json_manifests_that_broke_other_clients_match_go() {
    let rows: Vec<_> =
        table("manifest").into_iter().filter(|row| row["input"].as_str().unwrap().starts_with('{')).collect();
    for row in &rows {
        let object = AnyObject::from_slice(row["input"].as_str().unwrap().as_bytes()).unwrap();
        let (go_json, go_protobuf) = (row["json"].as_str().unwrap(), unhex(row["proto"].as_str().unwrap()));
        if row["name"] == "null map value" {
            assert_eq!(json::to_string(&object).unwrap(), go_json.replace("null", "\"\""));
        } else {
            assert_eq!(json::to_string(&object).unwrap(), go_json, "{}", row["name"]);
            assert_eq!(object.to_protobuf().unwrap(), go_protobuf, "{}", row["name"]);
        }
        assert_eq!(AnyObject::from_slice(&go_protobuf).unwrap(), object, "{}", row["name"]);
    }
    assert_eq!(rows.len(), 10);
}
