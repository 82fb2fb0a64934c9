//! Debug build times, each as a user's project with one dependency meets them.
//!
//! As in the other benchmarks, contestants take turns and each one's best time counts.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use crate::shell::{cargo, execute, root};

const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
struct Times {
    clean: f64,
    /// With the dependencies built. Ours includes compiling and running `build.rs`.
    alone: f64,
}

pub fn run() -> Result<()> {
    let ours = |more: &str| format!("{{ path = {:?}{more} }}", root());
    let contestants = [
        ("k8s-openapi", r#"{ version = "0.29", features = ["latest"] }"#.to_owned()),
        ("k8s-types", ours("")),
        ("k8s-types", ours(r#", default-features = false, features = ["apps"]"#)),
    ];
    let mut best = [Times { clean: f64::INFINITY, alone: f64::INFINITY }; 3];
    for _ in 0..ROUNDS {
        for ((package, dependency), best) in contestants.iter().zip(&mut best) {
            let times = measure(package, dependency)?;
            *best = Times { clean: best.clean.min(times.clean), alone: best.alone.min(times.alone) };
        }
    }
    let [peer, default, apps] = best;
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
