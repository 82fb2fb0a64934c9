//! Writing `proto/` from the pinned Go modules.

use anyhow::{Result, ensure};

use crate::shell::{execute, go, root};

pub fn run(options: &[&str]) -> Result<()> {
    for program in ["./cmd/imports", "./cmd/schema"] {
        execute(go()?.args(["run", program]).args(options))?;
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
