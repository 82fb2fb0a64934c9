//! What a user pays: a clean build, with all dependencies, of a program that decodes, clones and encodes a Deployment.
//!
//! As in the other benchmarks, contestants take turns and each one's best time counts.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use crate::shell::{cargo, execute, root};

const PROGRAM: &str = r#"
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let deployment: api::apps::v1::Deployment = json::from_str(&text)?;
    println!("{}", json::to_string(&deployment.clone())?);
    Ok(())
}
"#;

struct Contestant {
    imports: &'static str,
    dependencies: String,
    profile: &'static str,
}

pub fn run(rounds: usize) -> Result<()> {
    let peer = |profile| Contestant {
        imports: "use {k8s_openapi::api, serde_json as json};",
        dependencies: "k8s-openapi = { version = \"0.29\", features = [\"latest\"] }\nserde_json = \"1\"".into(),
        profile,
    };
    let ours = |profile, more: &str| Contestant {
        imports: "use k8s_types::{api, json};",
        dependencies: format!("k8s-types = {{ path = {:?}{more} }}", root()),
        profile,
    };
    let only_apps = r#", default-features = false, features = ["apps"]"#;
    let contestants = [peer("dev"), ours("dev", only_apps), ours("dev", ""), peer("release"), ours("release", "")];
    let mut best = [f64::INFINITY; 5];
    for _ in 0..rounds {
        for (contestant, best) in contestants.iter().zip(&mut best) {
            *best = best.min(measure(contestant)?);
        }
    }
    let [debug_peer, debug_apps, debug, release_peer, release] = best;
    for (what, ours, peer) in [
        ("debug, only `apps`", debug_apps, debug_peer),
        ("debug, default features", debug, debug_peer),
        ("release, default features", release, release_peer),
    ] {
        println!("{what:<26} {ours:.1} s | k8s-openapi {peer:.1} s = {:.2} times", ours / peer);
    }
    Ok(())
}

fn measure(Contestant { imports, dependencies, profile }: &Contestant) -> Result<f64> {
    let project = root().join("target/build-times");
    if project.exists() {
        fs::remove_dir_all(&project)?;
    }
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("src/main.rs"), format!("{imports}{PROGRAM}"))?;
    let manifest =
        format!("[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependencies}\n");
    fs::write(project.join("Cargo.toml"), manifest)?;
    fs::copy(root().join("Cargo.lock"), project.join("Cargo.lock"))?;
    seconds(&project, &["fetch"])?;
    seconds(&project, &["build", "--profile", profile])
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
