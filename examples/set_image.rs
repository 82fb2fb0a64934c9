//! Sets the image of every Deployment's containers in a YAML bundle, and changes no other line.
//!
//! `cargo run --example set_image --features yaml -- [IMAGE [FILE]]`

use std::error::Error;
use std::io::Write;
use std::process::ExitCode;

use k8s_types::AnyObject;
use k8s_types::api::apps::v1::Deployment;
use k8s_types::patch::edit::{Bundle, Editor};

const SAMPLE: &str = include_str!("data/bundle.yaml");

fn set_image(file: &[u8], image: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut bundle = Bundle::new(file)?;
    for document in bundle.objects() {
        let mut object = Editor::<AnyObject>::from_document(&document)?;
        if let Some(deployment) = object.downcast_mut::<Deployment>() {
            for container in &mut deployment.spec.template.spec.containers {
                container.image = image.into();
            }
            bundle.set(&document, &object)?;
        }
    }
    Ok(bundle.to_vec()?)
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let image = arguments.next().unwrap_or_else(|| "example.com/shop:2.0".into());
    let bundle = match arguments.next() {
        Some(path) => std::fs::read(&path).map_err(|error| format!("{path}: {error}"))?,
        None => SAMPLE.into(),
    };
    Ok(std::io::stdout().write_all(&set_image(&bundle, &image)?)?)
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[test]
fn no_other_line_differs() {
    let edited = String::from_utf8(set_image(SAMPLE.as_bytes(), "new:2").unwrap()).unwrap();
    let changed: Vec<_> = edited.lines().zip(SAMPLE.lines()).filter(|(new, old)| new != old).collect();
    assert_eq!((edited.lines().count(), changed.len()), (SAMPLE.lines().count(), 2));
    assert!(changed.iter().all(|(new, _)| new.contains("image: ") && new.contains("new:2")), "{changed:?}");
}
