//! Generates our own definitions, and those in the folder that `MORE_CRDS` names. It lists every kind for the tests.

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let folders = Vec::from_iter(["crds".into()].into_iter().chain(std::env::var("MORE_CRDS")));
    println!("cargo::rerun-if-env-changed=MORE_CRDS");
    folders.iter().for_each(|folder| println!("cargo::rerun-if-changed={folder}"));
    let mut kinds = String::new();
    for (path, text) in k8s_types_generate::generate(&folders, out.join("crds"))?.files {
        let module =
            Vec::from_iter(path.with_extension("").iter().map(|it| it.to_string_lossy().into_owned())).join("::");
        for name in text.split("\ncustom_kind! {").skip(1).filter_map(|rest| rest.split_whitespace().next()) {
            kinds += &format!("Generated::of::<{module}::{name}>(),");
        }
    }
    Ok(std::fs::write(out.join("kinds.rs"), format!("vec![{kinds}]"))?)
}
