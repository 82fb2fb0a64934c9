//! Asking a current API server about seeded objects.

use anyhow::Result;

use crate::live::path_with_current_servers;
use crate::shell::{built_like_the_tests, cargo, execute};

pub fn run(options: &[&str]) -> Result<()> {
    let path = path_with_current_servers()?;
    let mut oracle = if options.first() == Some(&"bench") {
        let mut cargo = cargo();
        cargo.args(["run", "--quiet", "--release", "--package=k8s-types-oracle", "--no-default-features", "--"]);
        cargo
    } else {
        built_like_the_tests("oracle")?
    };
    execute(oracle.env("PATH", path).args(options))
}
