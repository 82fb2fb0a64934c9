//! Generated code beside kopium's for the same definitions: lines, compile time, heap and decoding.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::shell::{built_like_the_tests, cargo, execute, root};

/// Each has one version, since kopium writes only one. With the kind, and the module that we put it in.
const DEFINITIONS: [(&str, &str, &str); 3] = [
    ("prometheuses.monitoring.coreos.com", "Prometheus", "monitoring_coreos_com"),
    ("clusters.postgresql.cnpg.io", "Cluster", "postgresql_cnpg_io"),
    ("certificates.cert-manager.io", "Certificate", "cert_manager_io"),
];
const PROGRAM: &str = include_str!("../data/generate_bench.rs");
const THEIR_DEPENDENCIES: &str = r#"k8s-openapi = { version = "0.29", features = ["latest"] }
kube = { version = "5.3", default-features = false, features = ["derive"] }"#;

pub fn run() -> Result<()> {
    let (project, definitions) = (root().join("target/generate-bench"), root().join("target/real-crds"));
    ensure!(definitions.exists(), "run `cargo xtask oracle generate` first");
    let mut install = cargo();
    // It has an older k8s-openapi than this workspace.
    install.env_remove("K8S_OPENAPI_ENABLED_VERSION").env("CARGO_PROFILE_DEV_DEBUG", "false");
    execute(install.args(["install", "--quiet", "--debug", "kopium@0.24.1", "--root"]).arg(&project))?;
    let (mut ours, mut theirs) =
        ("mod crds;\nuse k8s_types::json;\n".to_owned(), "use serde_json as json;\n".to_owned());
    let mut generate = built_like_the_tests("k8s-types")?;
    generate.args(["generate", "--out"]).arg(project.join("ours/src/crds"));
    fs::create_dir_all(project.join("theirs/src"))?;
    for (name, kind, module) in DEFINITIONS {
        let file = definitions.join(format!("{name}.json"));
        let output = Command::new(project.join("bin/kopium")).args(["--docs", "--filename"]).arg(&file).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        fs::write(project.join(format!("theirs/src/{module}.rs")), output.stdout)?;
        generate.arg(file);
        ours += &format!("use crds::{module}::v1::{kind};\n");
        theirs += &format!("#[allow(warnings)]\nmod {module};\nuse {module}::{kind};\n");
    }
    execute(&mut generate)?;
    let library = format!(
        "k8s-types = {{ path = {:?}, default-features = false, features = [\"autoscaling\", \"core\", \"rbac\"] }}",
        root()
    );
    for (name, imports, dependencies) in [("ours", ours, &*library), ("theirs", theirs, THEIR_DEPENDENCIES)] {
        let shared = "serde = { version = \"1\", features = [\"derive\"] }\nserde_json = \"1\"";
        let manifest =
            format!("[package]\nname = {name:?}\nedition = \"2024\"\n[dependencies]\n{shared}\n{dependencies}\n");
        fs::write(project.join(name).join("Cargo.toml"), manifest)?;
        fs::write(project.join(name).join("src/imports.rs"), imports)?;
        fs::write(project.join(name).join("src/main.rs"), "")?;
    }
    fs::write(project.join("Cargo.toml"), "[workspace]\nmembers = [\"ours\", \"theirs\"]\nresolver = \"3\"\n")?;
    fs::copy(root().join("Cargo.lock"), project.join("Cargo.lock"))?;
    for name in ["ours", "theirs"] {
        let [debug, release] = ["dev", "release"].map(|profile| rebuild(&project, name, profile));
        let [all, code] = count_lines(&project.join(name).join("src"))?;
        println!(
            "{name}: {all} lines, {code} without comments; builds in {:.1} s, or {:.1} s for release",
            debug?, release?
        );
        execute(Command::new(project.join("target/release").join(name)).arg(definitions.join("samples.jsonl")))?;
    }
    Ok(())
}

/// Seconds, once the dependencies are built.
fn rebuild(project: &Path, name: &str, profile: &str) -> Result<f64> {
    let build = |program: &str| {
        fs::write(project.join(name).join("src/main.rs"), program)?;
        let (mut command, start) = (cargo(), Instant::now());
        command.args(["build", "--quiet", "--profile", profile, "--package", name]).current_dir(project);
        execute(command.env("CARGO_INCREMENTAL", "0").env_remove("CARGO_TARGET_DIR"))
            .map(|()| start.elapsed().as_secs_f64())
    };
    build("fn main() {}")?;
    build(PROGRAM)
}

/// Those of the generated files: all, and those that are neither blank nor comments.
fn count_lines(path: &Path) -> Result<[usize; 2]> {
    if path.is_dir() {
        let add = |sum: [usize; 2], entry: std::io::Result<fs::DirEntry>| {
            count_lines(&entry?.path()).map(|it| [sum[0] + it[0], sum[1] + it[1]])
        };
        return fs::read_dir(path)?.try_fold([0, 0], add);
    }
    let text = if path.ends_with("main.rs") { String::new() } else { fs::read_to_string(path)? };
    Ok([text.lines().count(), text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("//")).count()])
}
