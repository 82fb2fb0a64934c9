//! Decodes a Deployment as an API server sent it in protobuf, and prints that server's JSON.
//!
//! Run it with `cargo run --example protobuf_to_json`.

use k8s_types::api::apps::v1::Deployment;
use k8s_types::{Error, json, protobuf};

const REPLY: &[u8] = include_bytes!("data/deployment.pb");

fn main() -> Result<(), Error> {
    let deployment: Deployment = protobuf::from_slice(REPLY)?;
    let text = json::to_string(&deployment)?;
    println!("{text}");

    let again: Deployment = json::from_str(&text)?;
    assert_eq!(protobuf::to_vec(&again), REPLY, "the way back gives the server's bytes");
    let (name, image) = (&again.metadata.name, &again.spec.template.spec.containers[0].image);
    eprintln!("{name} runs {image}: {} bytes of protobuf, {} of JSON, and back", REPLY.len(), text.len());
    Ok(())
}
