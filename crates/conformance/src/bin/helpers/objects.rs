//! Names, conditions and statuses.

use anyhow::Result;
use fastrand::Rng;
use k8s_types::api::meta::v1::{Condition, Status};
use k8s_types::prelude::*;
use k8s_types::{Time, metadata};
use serde_json::{Value, json};

use crate::{Suite, pick, read, several};

pub const NAMES: Suite = Suite {
    title: "names",
    name: "names",
    generate: name,
    answer: name_answer,
    difference: |request, go| {
        let (difference, check) = match request.as_str()? {
            "" => ("no_part_can_lead_to_another_resource", "segment"),
            name if name.contains(['\u{212a}', '\u{130}']) => {
                ("annotation_keys_are_ascii_and_annotations_are_bounded", "annotationKey")
            }
            _ => return None,
        };
        let mut expected = go.clone();
        expected[check] = false.into();
        Some((difference, expected))
    },
};

pub const CONDITIONS: Suite = Suite {
    title: "conditions",
    name: "conditions",
    generate: condition_request,
    answer: condition_answer,
    difference: |_, _| None,
};

pub const STATUSES: Suite =
    Suite { title: "statuses", name: "statuses", generate: status, answer: status_answer, difference: |_, _| None };

fn name(rng: &mut Rng) -> Value {
    let piece = |rng: &mut Rng| match rng.u8(..30) {
        0 => pick(rng, &[" ", "%", "é", "\n", ":", "\u{212a}", "\u{130}"]).into(),
        1 => "a".repeat(rng.usize(59..65)),
        2 => "a".repeat(rng.usize(249..255)),
        _ => pick(rng, &["a", "b", "web", "z9", "0", "7", "Z", "-", ".", "_", "/"]).to_owned(),
    };
    (0..rng.usize(..200).div_ceil(30)).map(|_| piece(rng)).collect::<String>().into()
}

fn name_answer(request: &Value) -> Result<Value> {
    let name: String = read(request)?;
    Ok(json!({
        "subdomain": metadata::check_dns_subdomain(&name).is_ok(),
        "label": metadata::check_dns_label(&name).is_ok(),
        "rfc1035": metadata::check_rfc1035_label(&name).is_ok(),
        "segment": metadata::check_path_segment(&name).is_ok(),
        "labelKey": metadata::check_label_key(&name).is_ok(),
        "labelValue": metadata::check_label_value(&name).is_ok(),
        "annotationKey": metadata::check_annotation_key(&name).is_ok(),
    }))
}

fn time(rng: &mut Rng) -> Time {
    Time::from_unix_seconds(rng.i64(0..1000))
}

fn condition(rng: &mut Rng) -> Value {
    json!({
        "type": pick(rng, &["Ready", "Ready", "Synced", "ready", ""]),
        "status": pick(rng, &["True", "True", "True", "False", "False", "Unknown", "true", ""]),
        "reason": pick(rng, &["A", "A", "A", ""]),
        "message": pick(rng, &["", "", "", "m"]),
        "observedGeneration": pick(rng, &[0, 1, 1, 1, 2]),
        "lastTransitionTime": rng.bool().then(|| time(rng)),
    })
}

fn condition_request(rng: &mut Rng) -> Value {
    let step = |rng: &mut Rng| json!({"remove": rng.u8(..6) == 0, "condition": condition(rng), "now": time(rng)});
    let steps: Value = (0..rng.u8(1..9)).map(|_| step(rng)).collect();
    json!({"conditions": several::<_, Value>(rng, 4, condition), "steps": steps})
}

fn condition_answer(request: &Value) -> Result<Value> {
    let mut conditions: Vec<Condition> = read(&request["conditions"])?;
    let mut outcomes = Vec::new();
    for step in read::<Vec<Value>>(&request["steps"])? {
        let condition: Condition = read(&step["condition"])?;
        outcomes.push([
            if read(&step["remove"])? {
                conditions.remove_condition(&condition.type_)
            } else {
                conditions.set_condition(condition, read(&step["now"])?)
            },
            conditions.condition("Ready").is_some(),
            conditions.is_condition_true("Ready"),
            conditions.is_condition_false("Ready"),
        ]);
    }
    // Plain serde writes what is set, and the comparison is with Go's JSON.
    let conditions: Value = k8s_types::json::from_slice(&k8s_types::json::to_vec(&conditions)?)?;
    Ok(json!({"conditions": conditions, "outcomes": outcomes}))
}

type StatusTest = fn(&Status) -> bool;

/// In the oracle's order.
const STATUS_TESTS: [(&str, StatusTest); 19] = [
    ("NotFound", Status::is_not_found),
    ("AlreadyExists", Status::is_already_exists),
    ("Conflict", Status::is_conflict),
    ("Invalid", Status::is_invalid),
    ("Expired", Status::is_expired),
    ("Gone", Status::is_gone),
    ("BadRequest", Status::is_bad_request),
    ("Unauthorized", Status::is_unauthorized),
    ("Forbidden", Status::is_forbidden),
    ("MethodNotAllowed", Status::is_method_not_allowed),
    ("NotAcceptable", Status::is_not_acceptable),
    ("UnsupportedMediaType", Status::is_unsupported_media_type),
    ("InternalError", Status::is_internal_error),
    ("ServiceUnavailable", Status::is_service_unavailable),
    ("Timeout", Status::is_timeout),
    ("ServerTimeout", Status::is_server_timeout),
    ("StorageReadError", Status::is_storage_read_error),
    ("TooManyRequests", Status::is_too_many_requests),
    ("RequestEntityTooLarge", Status::is_request_entity_too_large),
];

fn status(rng: &mut Rng) -> Value {
    json!({
        "reason": if rng.u8(..4) == 0 { pick(rng, &["", "Novel", "notfound"]) } else { pick(rng, &STATUS_TESTS).0 },
        "code": pick(rng, &[0, 200, 400, 401, 403, 404, 405, 406, 409, 410, 413, 415, 422, 429, 500, 503, 504]),
        "details": rng.bool().then(|| json!({"retryAfterSeconds": rng.u8(..3)})),
    })
}

fn status_answer(request: &Value) -> Result<Value> {
    let status: Status = read(request)?;
    let tests = STATUS_TESTS.map(|(_, test)| test(&status));
    Ok(json!({"tests": tests, "delay": status.retry_after().map(|delay| delay.as_secs())}))
}
