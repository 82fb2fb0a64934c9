//! Writing `proto/` from the pinned Go modules.

use anyhow::{Result, ensure};

use crate::shell::{execute, go, root};

pub fn run(options: &[&str], sentence_files: &[&str]) -> Result<()> {
    // Go runs in another folder.
    let sentence_files = sentence_files.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    execute(go()?.args(["run", "./cmd/imports"]).args(options))?;
    execute(go()?.args(["run", "./cmd/schema"]).args(options).args(sentence_files))?;
    let pins = std::fs::read_to_string(root().join("reference/go.mod"))?;
    let minor = pins.split("k8s.io/api v0.").nth(1).and_then(|version| version.split('.').next()).unwrap_or_default();
    let docs = std::fs::read_to_string(root().join("codegen/docs.rs"))?;
    ensure!(
        docs.contains(&format!("KUBERNETES_MINOR: u32 = {minor};")),
        "set KUBERNETES_MINOR to {minor} in codegen/docs.rs"
    );
    Ok(())
}
