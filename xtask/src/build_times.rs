//! Debug build times, each as a user's project with one dependency meets them.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use crate::shell::{cargo, root, run as execute};

struct Times {
    clean: f64,
    /// With the dependencies built. Ours includes compiling and running `build.rs`.
    alone: f64,
}

pub fn run() -> Result<()> {
    let ours = |more: &str| format!("{{ path = {:?}{more} }}", root());
    let peer = measure("k8s-openapi", r#"{ version = "0.29", features = ["latest"] }"#)?;
    let default = measure("k8s-types", &ours(""))?;
    let apps = measure("k8s-types", &ours(r#", default-features = false, features = ["apps"]"#))?;
    for (what, ours, peer, most) in [
        ("the crate alone, default features", default.alone, peer.alone, 1.0),
        ("the crate alone, only `apps`", apps.alone, peer.alone, 0.5),
        ("a clean build with all dependencies", default.clean, peer.clean, 2.0),
    ] {
        let verdict = if ours <= peer * most { "meets" } else { "MISSES" };
        println!(
            "{what:<38} {ours:.1} s | k8s-openapi {peer:.1} s = {:.2} of it ({verdict} at most {most})",
            ours / peer
        );
    }
    Ok(())
}

fn measure(package: &str, dependency: &str) -> Result<Times> {
    let project = root().join("target/build-times");
    if project.exists() {
        fs::remove_dir_all(&project)?;
    }
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("src/lib.rs"), "")?;
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{package} = {dependency}\n"
    );
    fs::write(project.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), project.join("Cargo.lock"))?;
    seconds(&project, &["fetch"])?;
    let clean = seconds(&project, &["build"])?;
    seconds(&project, &["clean", "--package", package])?;
    Ok(Times { clean, alone: seconds(&project, &["build"])? })
}

fn seconds(project: &Path, arguments: &[&str]) -> Result<f64> {
    let start = Instant::now();
    // A crate from a registry is never built incrementally, so ours, from a path, must not be either.
    let mut command = cargo();
    command
        .args(arguments)
        .arg("--quiet")
        .current_dir(project)
        .env("CARGO_INCREMENTAL", "0")
        .env_remove("CARGO_TARGET_DIR");
    execute(&mut command)?;
    Ok(start.elapsed().as_secs_f64())
}
