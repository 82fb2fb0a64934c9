//! The heart of a mutating webhook for Pods: an AdmissionReview in, an AdmissionReview out. Serve `answer` with any
//! HTTPS server.
//!
//! `cargo run --example webhook` answers a bundled sample; add `-- -` to read a review from standard input.

use std::error::Error;
use std::io::Read;
use std::process::ExitCode;

use k8s_types::admission::{AdmissionError, Request, Response};
use k8s_types::api::admission::v1::{AdmissionReview, Operation};
use k8s_types::api::core::v1::Pod;
use k8s_types::json;

const SAMPLE: &[u8] = include_bytes!("data/review.json");

fn decide(request: Request<'_>) -> Result<Response, AdmissionError> {
    if request.operation != Operation::CREATE {
        return Ok(request.allow());
    }
    let mut pod = request.edit::<Pod>()?;
    if pod.spec.host_network {
        return Ok(request.deny("Pods may not use the host's network"));
    }
    pod.metadata.labels.insert("example.com/checked", "true".into());

    let mut response = request.allow_edited(&pod)?;
    for container in pod.spec.containers.iter().filter(|container| container.image.ends_with(":latest")) {
        response = response.warn(format!("container {} uses the tag `latest`", container.name));
    }
    Ok(response)
}

fn answer(body: &[u8]) -> Result<String, Box<dyn Error>> {
    let review: AdmissionReview = json::from_slice(body)?;
    let request = Request::new(&review)?;
    let response = decide(request).unwrap_or_else(|error| request.deny(error.to_string()));
    Ok(json::to_string_pretty(&response.into_review())?)
}

fn run() -> Result<String, Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        None => answer(SAMPLE),
        Some("-") => {
            let mut body = Vec::new();
            std::io::stdin().read_to_end(&mut body)?;
            answer(&body)
        }
        Some(_) => Err("give `-` to read standard input, or nothing for the sample".into()),
    }
}

fn main() -> ExitCode {
    match run() {
        Ok(review) => println!("{review}"),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn the_sample_gets_one_label_and_a_warning() {
    let review: AdmissionReview = json::from_str(&answer(SAMPLE).unwrap()).unwrap();
    let response = review.response.unwrap();
    assert!(response.allowed);
    assert_eq!(
        json::from_slice::<serde_json::Value>(response.patch.as_slice()).unwrap(),
        serde_json::json!([{"op": "add", "path": "/metadata/labels", "value": {"example.com/checked": "true"}}])
    );
    assert_eq!(response.warnings, ["container web uses the tag `latest`"]);
}
