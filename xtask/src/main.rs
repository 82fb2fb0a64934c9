//! `cargo xtask`: the commands that need more than Rust.

mod build_times;
mod shell;

use std::process::Command;

use anyhow::{Result, bail, ensure};
use shell::{cargo, go, require, root, run};

const USAGE: &str = "\
usage: cargo xtask schema [--check]                 write proto/ from the pinned Go modules
       cargo xtask conformance [SUITE] [OPTIONS]    compare with Go; the objects suite takes
                                                    --shared DIR and --write-vectors
       cargo xtask live [FILTER]                    test against a real API server
       cargo xtask bench [--corpus DIR] [--chart FILE] [PART...]
                                                    measure against the peers
       cargo xtask build-times                      time debug builds against k8s-openapi";

const SUITES: [&str; 5] = ["objects", "quantities", "helpers", "manifests", "patches"];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["schema"] => schema(&[]),
        ["schema", "--check"] => schema(&["-check"]),
        ["conformance", suite, ref options @ ..] if SUITES.contains(&suite) => conformance(suite, options),
        ["conformance", ref options @ ..] => {
            SUITES.iter().try_for_each(|&suite| conformance(suite, if suite == "objects" { options } else { &[] }))
        }
        ["live", ref filter @ ..] => live(filter),
        ["bench", ref options @ ..] => bench(options),
        ["build-times"] => build_times::run(),
        _ => bail!("{USAGE}"),
    }
}

fn schema(options: &[&str]) -> Result<()> {
    for program in ["./cmd/imports", "./cmd/schema"] {
        run(go()?.args(["run", program]).args(options))?;
    }
    let pins = std::fs::read_to_string(root().join("reference/go.mod"))?;
    let minor = pins.split("k8s.io/api v0.").nth(1).and_then(|version| version.split('.').next()).unwrap_or_default();
    let docs = std::fs::read_to_string(root().join("codegen/docs.rs"))?;
    ensure!(
        docs.contains(&format!("KUBERNETES_MINOR: u32 = {minor};")),
        "set KUBERNETES_MINOR to {minor} in codegen/docs.rs"
    );
    Ok(())
}

fn conformance(suite: &str, options: &[&str]) -> Result<()> {
    go()?;
    run(built_like_the_tests(suite)?.args(options))
}

/// One of the workspace's programs, with the features of the test command so that the two share one build.
fn built_like_the_tests(program: &str) -> Result<Command> {
    run(cargo()
        .args(["build", "--quiet", "--workspace", "--all-features", "--exclude=k8s-types-bench", "--bin", program])
        // An example brings in the features of dev-dependencies.
        .arg("--example=protobuf_to_json"))?;
    Ok(Command::new(std::env::current_exe()?.with_file_name(program)))
}

fn require_server() -> Result<()> {
    let hint = "run `micromamba create -p DIR -c conda-forge kubernetes-server etcd openssl`, and put DIR/bin on PATH";
    require("etcd", "--version", hint)?;
    require("kube-apiserver", "--version", hint)?;
    require("openssl", "version", hint)
}

fn live(filter: &[&str]) -> Result<()> {
    require_server()?;
    run(built_like_the_tests("live")?.args(filter))
}

fn bench(options: &[&str]) -> Result<()> {
    let flags = options.iter().filter(|option| option.starts_with("--")).count();
    let runs_every_part = options.len() == 2 * flags;
    let mut options = options.to_vec();
    if options.contains(&"reflector") {
        require_server()?;
    } else if let (true, Err(missing)) = (runs_every_part, require_server()) {
        println!("The part `reflector` is NOT RUN: {missing}");
        options.extend(["pods", "shapes", "scaling", "manifests", "patches"]);
    }
    let (workloads, timer) = (root().join("target/bench/workloads"), root().join("target/bench/timer"));
    run(go()?.args(["build", "-o"]).arg(&timer).arg("./cmd/timer"))?;
    run(go()?.args(["run", "./cmd/workloads"]).arg(&workloads))?;
    run(cargo()
        .args(["run", "--quiet", "--release", "--package=k8s-types-bench", "--"])
        .args([workloads, timer])
        .args(options))
}
