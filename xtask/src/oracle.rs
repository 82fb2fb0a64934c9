//! Asking a current API server about seeded objects.

use anyhow::Result;

use crate::live::{go_in_servers, path_with_current_servers};
use crate::shell::{built_like_the_tests, cargo, execute};

pub fn run(options: &[&str]) -> Result<()> {
    let mut oracle = if options.first() == Some(&"bench") {
        let mut cargo = cargo();
        cargo.args(["run", "--quiet", "--release", "--package=k8s-types-oracle", "--no-default-features", "--"]);
        cargo
    } else {
        built_like_the_tests("oracle")?
    };
    if options.first() != Some(&"edits") {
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
    execute(&mut oracle)
}
