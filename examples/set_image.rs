//! Sets the image of every Deployment's containers in a YAML bundle, and changes no other value.
//!
//! `cargo run --example set_image --features yaml -- [IMAGE [FILE]]`

use std::error::Error;
use std::process::ExitCode;

use k8s_types::api::apps::v1::Deployment;
use k8s_types::patch::edit::Editor;
use k8s_types::{AnyObject, yaml};

const SAMPLE: &str = include_str!("data/bundle.yaml");

fn set_image(bundle: &[u8], image: &str) -> Result<String, Box<dyn Error>> {
    let mut texts = Vec::new();
    for document in yaml::Documents::new(bundle).flatten_lists() {
        let mut object = Editor::<AnyObject>::from_document(&document?)?;
        if let Some(deployment) = object.downcast_mut::<Deployment>() {
            for container in &mut deployment.spec.template.spec.containers {
                container.image = image.into();
            }
        }
        texts.push(object.to_yaml()?);
    }
    Ok(texts.join("---\n"))
}

fn run() -> Result<String, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let image = arguments.next().unwrap_or_else(|| "example.com/shop:2.0".into());
    let bundle = match arguments.next() {
        Some(path) => std::fs::read(&path).map_err(|error| format!("{path}: {error}"))?,
        None => SAMPLE.into(),
    };
    set_image(&bundle, &image)
}

fn main() -> ExitCode {
    match run() {
        Ok(bundle) => print!("{bundle}"),
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[test]
fn no_other_value_differs() {
    let values = |text: &str| -> Vec<serde_json::Value> {
        yaml::Documents::new(text.as_bytes()).map(|document| document.unwrap().decode().unwrap()).collect()
    };
    let mut expected = values(SAMPLE);
    assert_eq!(expected.len(), 4);
    for deployment in [0, 2] {
        expected[deployment]["spec"]["template"]["spec"]["containers"][0]["image"] = "new:2".into();
    }
    assert_eq!(values(&set_image(SAMPLE.as_bytes(), "new:2").unwrap()), expected);
}
