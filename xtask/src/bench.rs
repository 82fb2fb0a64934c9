//! Measuring against the peers.

use anyhow::{Result, ensure};

use crate::live::path_with_current_etcd;
use crate::shell::{cargo, execute, go, require, root};

const KUBECONFORM: &str = "github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0";

pub fn run(options: &[&str]) -> Result<()> {
    let mut options = options.to_vec();
    let features = options.extract_if(.., |option| *option == "--mimalloc").last().map(|_| "--features=mimalloc");
    let seed: Vec<&str> = match options.iter().position(|option| *option == "--seed") {
        Some(at) => options.drain(at..options.len().min(at + 2)).skip(1).collect(),
        None => Vec::new(),
    };
    let flags = options.iter().filter(|option| option.starts_with("--")).count();
    let runs_every_part = options.len() == 2 * flags;
    let mut bench = cargo();
    match (runs_every_part || options.contains(&"reflector")).then(path_with_current_etcd) {
        Some(Ok(path)) => _ = bench.env("PATH", path),
        Some(Err(missing)) if runs_every_part => {
            println!("The part `reflector` is NOT RUN: {missing}");
            options.extend(["pods", "shapes", "scaling", "manifests", "patches", "cache", "cluster"]);
        }
        Some(Err(missing)) => return Err(missing),
        None => {}
    }
    let (workloads, timer) = (root().join("target/bench/workloads"), root().join("target/bench/timer"));
    execute(go()?.args(["build", "-o"]).arg(&timer).arg("./cmd/timer"))?;
    execute(go()?.args(["run", "./cmd/workloads"]).arg(&workloads).args(seed))?;
    execute(
        bench
            .args(["run", "--quiet", "--release", "--package=k8s-types-bench"])
            .args(features)
            .arg("--")
            .args([workloads, timer])
            .args(options),
    )
}

pub fn command(corpus: Option<&str>) -> Result<()> {
    let (tools, servers) = (root().canonicalize()?.join("target/bench"), root().join("reference/servers"));
    require("jq", "--version", "it is the peer for long lists")?;
    execute(go()?.args(["install", KUBECONFORM]).env("GOBIN", &tools))?;
    execute(cargo().args(["build", "--quiet", "--release", "--package=k8s-types-cli"]))?;
    execute(go()?.current_dir(&servers).args(["mod", "download", "k8s.io/kubernetes"]))?;
    let module = go()?.current_dir(&servers).args(["list", "-m", "-f={{.Dir}}", "k8s.io/kubernetes"]).output()?;
    ensure!(module.status.success(), "cannot find the module k8s.io/kubernetes");
    let mut measure = go()?;
    measure.args(["run", "./cmd/commandcost", "-kubernetes", String::from_utf8(module.stdout)?.trim()]);
    measure.arg("-kubeconform").arg(tools.join("kubeconform"));
    measure.arg("-command").arg(std::env::current_exe()?.with_file_name("../release/k8s-types").canonicalize()?);
    if let Some(corpus) = corpus {
        measure.arg("-corpus").arg(std::path::absolute(corpus)?);
    }
    execute(&mut measure)
}
