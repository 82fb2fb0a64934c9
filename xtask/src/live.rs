//! Testing against a real API server.

use anyhow::Result;

use crate::shell::{built_like_the_tests, execute, require};

pub fn run(filter: &[&str]) -> Result<()> {
    require_server()?;
    execute(built_like_the_tests("live")?.args(filter))
}

pub fn require_server() -> Result<()> {
    let hint = "run `micromamba create -p DIR -c conda-forge kubernetes-server etcd openssl`, and put DIR/bin on PATH";
    require("etcd", "--version", hint)?;
    require("kube-apiserver", "--version", hint)?;
    require("openssl", "version", hint)
}
