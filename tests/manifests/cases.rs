//! Manifests that have broken other clients, with what Go makes of them.

use k8s_types::{AnyObject, Error, json, yaml};
use serde_json::Value;

#[test]
fn every_row_gives_gos_json_and_protobuf() {
    let rows: Vec<Value> =
        include_str!("../data/cases/manifest.jsonl").lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    assert_eq!(rows.len(), 15);
    for row in rows {
        let (name, input) = (row["name"].as_str().unwrap(), row["input"].as_str().unwrap());
        for outcome in [yaml::from_str(input), AnyObject::from_slice(input.as_bytes())] {
            if row["error"] == true {
                assert!(matches!(outcome, Err(Error::InvalidValue { .. })), "{name}");
                continue;
            }
            let (object, expected) = (outcome.expect(name), row["json"].as_str().unwrap());
            if object.kind_info().is_none() {
                // The kind's feature is off, so the object passes through as it is.
                let is_off = (object.kind() == "Event" && cfg!(not(feature = "events")))
                    || (object.kind() == "CustomResourceDefinition" && cfg!(not(feature = "apiextensions")));
                assert!(is_off, "{name}");
                assert_eq!(json::to_string(&object).unwrap(), input, "{name}");
                continue;
            }
            let hex: String = object.to_protobuf().unwrap().iter().map(|byte| format!("{byte:02x}")).collect();
            let (mut expected, mut expected_hex) = (expected.to_owned(), row["proto"].as_str().unwrap().to_owned());
            if name == "null map value" {
                // Nil and empty bytes are one thing here: the entry gains an empty value, and two lengths grow.
                expected = expected.replace(r#""a":null"#, r#""a":"""#);
                expected_hex = expected_hex.replace("12220a10", "12240a10").replace("12030a0161", "12050a01611200");
            }
            assert_eq!((json::to_string(&object).unwrap(), hex), (expected, expected_hex), "{name}");
            assert_eq!(yaml::from_str::<AnyObject>(&yaml::to_string(&object).unwrap()).unwrap(), object, "{name}");
        }
    }
}
