//! Measuring against the peers.

use anyhow::Result;

use crate::live::require_server;
use crate::shell::{cargo, execute, go, root};

pub fn run(options: &[&str]) -> Result<()> {
    let flags = options.iter().filter(|option| option.starts_with("--")).count();
    let runs_every_part = options.len() == 2 * flags;
    let mut options = options.to_vec();
    if options.contains(&"reflector") {
        require_server()?;
    } else if let (true, Err(missing)) = (runs_every_part, require_server()) {
        println!("The part `reflector` is NOT RUN: {missing}");
        options.extend(["pods", "shapes", "scaling", "manifests", "patches", "cache", "cluster"]);
    }
    let (workloads, timer) = (root().join("target/bench/workloads"), root().join("target/bench/timer"));
    execute(go()?.args(["build", "-o"]).arg(&timer).arg("./cmd/timer"))?;
    execute(go()?.args(["run", "./cmd/workloads"]).arg(&workloads))?;
    execute(
        cargo()
            .args(["run", "--quiet", "--release", "--package=k8s-types-bench", "--"])
            .args([workloads, timer])
            .args(options),
    )
}
