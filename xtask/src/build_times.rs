//! What a user pays: a clean build, with all dependencies, of a program that decodes, clones and encodes a Deployment,
//! and of a controller.
//!
//! As in the other benchmarks, contestants take turns and each one's median time counts.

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

const CONTROLLER: &str = r#"
#[tokio::main(flavor = "current_thread")]
async fn main() -> kube::Result<()> {
    use futures::StreamExt;
    let client = kube::Client::try_default().await?;
    let reconcile = |deployment: std::sync::Arc<Watched>, services: std::sync::Arc<Api<api::core::v1::Service>>| async move {
        let (name, params) = (kube::ResourceExt::name_any(&*deployment), Default::default());
        services.replace(&name, &params, &services.get(&name).await?).await.map(|_| Action::await_change())
    };
    Controller::new(Api::<api::apps::v1::Deployment>::all(client.clone()), Default::default())
        .owns(Api::<api::core::v1::Service>::all(client.clone()), Default::default())
        .run(reconcile, |_, _, _| Action::await_change(), Api::default_namespaced(client).into())
        .for_each(|outcome| async move { println!("{}", outcome.is_ok()) })
        .await;
    Ok(())
}
"#;
const OPENAPI: &str = "k8s-openapi = { version = \"0.29\", features = [\"latest\"] }\n";
const KUBE: &str = r#"futures = "0.3"
kube = { version = "5.3", features = ["runtime"] }
tokio = { version = "1", features = ["macros", "rt"] }
"#;

struct Contestant {
    program: String,
    dependencies: String,
    profile: &'static str,
}

pub fn run(rounds: usize) -> Result<()> {
    let library = |more: &str| format!("k8s-types = {{ path = {:?}{more} }}\n", root());
    let peer = |profile| Contestant {
        program: format!("use {{k8s_openapi::api, serde_json as json}};{PROGRAM}"),
        dependencies: format!("{OPENAPI}serde_json = \"1\""),
        profile,
    };
    let ours = |profile, more: &str| Contestant {
        program: format!("use k8s_types::{{api, json}};{PROGRAM}"),
        dependencies: library(more),
        profile,
    };
    let controller = |imports: &str, more: &str| Contestant {
        program: format!("{imports}{CONTROLLER}"),
        dependencies: format!("{OPENAPI}{KUBE}{more}"),
        profile: "dev",
    };
    let adapter = format!("{}k8s-types-kube = {{ path = {:?} }}", library(""), root().join("crates/kube"));
    let contestants = [
        peer("dev"),
        ours("dev", r#", default-features = false, features = ["apps"]"#),
        ours("dev", ""),
        peer("release"),
        ours("release", ""),
        controller(
            "use {k8s_openapi::api, kube::Api, kube::runtime::{Controller, controller::Action}};\
             type Watched = api::apps::v1::Deployment;",
            "",
        ),
        controller(
            "use {k8s_types::api, k8s_types_kube::{Action, Api, Controller, Kube}};\
             type Watched = Kube<api::apps::v1::Deployment>;",
            &adapter,
        ),
    ];
    let mut times: [Vec<f64>; 7] = Default::default();
    for _ in 0..rounds {
        for (contestant, times) in contestants.iter().zip(&mut times) {
            times.push(measure(contestant)?);
            times.sort_by(f64::total_cmp);
        }
    }
    let [debug_peer, debug_apps, debug, release_peer, release, stock, adapted] = times.map(|times| times[rounds / 2]);
    for (what, ours, peer) in [
        ("debug, only `apps`", debug_apps, debug_peer),
        ("debug, default features", debug, debug_peer),
        ("release, default features", release, release_peer),
        ("debug, a controller", adapted, stock),
    ] {
        println!("{what:<26} {ours:.1} s | k8s-openapi {peer:.1} s = {:.2} times", ours / peer);
    }
    Ok(())
}

fn measure(Contestant { program, dependencies, profile }: &Contestant) -> Result<f64> {
    let project = root().join("target/build-times");
    if project.exists() {
        fs::remove_dir_all(&project)?;
    }
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("src/main.rs"), program)?;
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
