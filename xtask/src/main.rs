//! `cargo xtask`: the commands that need more than Rust.

mod shell;

use std::ffi::OsStr;

use anyhow::{Result, bail, ensure};
use shell::{cargo, go, root, run};

const USAGE: &str = "\
usage: cargo xtask schema [--check]                 write proto/ from the pinned Go modules
       cargo xtask conformance [SUITE] [OPTIONS]    compare with Go; the objects suite takes
                                                    --shared DIR and --write-vectors
       cargo xtask live [FILTER]                    test against a real API server
       cargo xtask bench [--corpus DIR] [PART...]   measure against the peers";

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

fn conformance(suite: &str, options: &[impl AsRef<OsStr>]) -> Result<()> {
    go()?;
    run(cargo()
        .args(["run", "--quiet", "--package=k8s-types-conformance", "--features=all", "--bin", suite, "--"])
        .args(options))
}
