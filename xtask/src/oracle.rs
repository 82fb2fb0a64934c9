//! Asking a current API server about seeded objects.

use anyhow::{Context, Result};

use crate::live::{go_in_servers, path_with_current_servers};
use crate::shell::{built_like_the_tests, cargo, execute, root};

/// Their CustomResourceDefinitions are read in place.
const WITH_DEFINITIONS: [&str; 6] = [
    "github.com/cert-manager/cert-manager@v1.21.3",
    "github.com/cloudnative-pg/cloudnative-pg@v1.31.0",
    "github.com/prometheus-operator/prometheus-operator@v0.95.2",
    "sigs.k8s.io/cluster-api@v1.14.2",
    "sigs.k8s.io/karpenter@v1.15.2",
    "sigs.k8s.io/kueue@v0.17.0",
];

pub fn run(options: &[&str]) -> Result<()> {
    let mut oracle = if matches!(options, ["bench" | "server-bench", ..]) {
        let mut cargo = cargo();
        cargo.args(["run", "--quiet", "--release", "--package=k8s-types-oracle", "--"]);
        cargo
    } else {
        built_like_the_tests("oracle")?
    };
    if !matches!(options, ["edits" | "generate", ..]) {
        oracle.env("PATH", path_with_current_servers()?);
    }
    oracle.args(options);
    // The server's own modules hold real manifests, which are read in place.
    for module in ["k8s.io/kubernetes", "k8s.io/apiextensions-apiserver"]
        .iter()
        .filter(|_| matches!(options, ["validate" | "edits", ..]))
    {
        let listed = go_in_servers()?.args(["list", "-m", "-f", "{{.Dir}}", module]).output()?;
        oracle.args(["--manifests", String::from_utf8(listed.stdout)?.trim()]);
    }
    if matches!(options, ["writes" | "drift" | "updates" | "definitions" | "real-rules" | "requests" | "generate", ..])
    {
        for module in WITH_DEFINITIONS {
            let listed = go_in_servers()?.args(["mod", "download", "-json", module]).output()?;
            let listed = String::from_utf8(listed.stdout)?;
            let folder = listed.lines().find_map(|line| line.trim().strip_prefix(r#""Dir": ""#)?.strip_suffix(r#"","#));
            oracle.args(["--manifests", folder.with_context(|| format!("cannot download {module}: {listed}"))?]);
        }
    }
    execute(&mut oracle)?;
    if matches!(options, ["generate", ..]) {
        let mut test = cargo();
        test.args([
            "test",
            "--workspace",
            "--all-features",
            "--exclude=k8s-types-bench",
            "--test=nothing_lost",
            "--",
            "--nocapture",
        ]);
        execute(test.env("MORE_CRDS", root().join("target/real-crds")))?;
    }
    Ok(())
}
