use std::error::Error;
use std::time::Duration;

use k8s_types::api::meta::v1::Status;
use k8s_types::json;
use serde_json::json;

use crate::{data, read};

fn status(reason: &str, code: i32) -> Status {
    Status { reason: reason.into(), code, ..Default::default() }
}

#[test]
fn a_servers_not_found_is_an_error() {
    let status: Status = json::from_str(&data("captures/status-not-found.json")).unwrap();
    assert!(status.is_not_found() && !status.is_invalid() && status.causes().is_empty());
    let error: Box<dyn Error + Send + Sync> = status.into();
    assert_eq!(error.to_string(), "pods \"none\" not found (404 NotFound)");
    assert_eq!(Status { code: 502, ..Default::default() }.to_string(), "the server gave no message (502)");
}

#[test]
fn a_servers_invalid_has_causes() {
    let status: Status = json::from_str(&data("captures/status-invalid.json")).unwrap();
    assert!(status.is_invalid() && status.retry_after().is_none());
    assert!(status.causes().iter().map(|cause| cause.field.as_str()).eq(["metadata.name", "spec.containers"]));
    assert_eq!(status.cause("FieldValueRequired").unwrap().field, "spec.containers");
}

#[test]
fn the_code_decides_only_without_a_known_reason() {
    assert!(status("", 409).is_conflict() && status("Novel", 409).is_conflict() && status("Conflict", 0).is_conflict());
    assert!(status("AlreadyExists", 409).is_already_exists() && !status("AlreadyExists", 409).is_conflict());
    assert!(!status("", 409).is_already_exists());
    assert!(status("Expired", 410).is_expired() && !status("Expired", 410).is_gone());
    assert!(status("", 410).is_gone() && !status("", 410).is_expired());
    assert!(status("Forbidden", 429).is_too_many_requests() && status("Invalid", 413).is_request_entity_too_large());
}

#[test]
fn the_delay_is_never_negative() {
    for (reason, seconds, expected) in [
        ("TooManyRequests", 7, Some(7)),
        ("TooManyRequests", 0, None),
        ("TooManyRequests", -1, None),
        ("ServerTimeout", 0, Some(0)),
        ("ServerTimeout", -1, Some(0)),
    ] {
        let status: Status = read(json!({"reason": reason, "details": {"retryAfterSeconds": seconds}}));
        assert_eq!(status.retry_after(), expected.map(Duration::from_secs));
    }
}
