//! Moving to another Kubernetes release. It can be run again after each thing that it stops on.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::schema;
use crate::shell::{execute, go, root};

const API_MODULE: &str = "k8s.io/api";

const FOR_A_PERSON: &str = "
Still for a person:
- Settle each `schema:` line above, if there is one, and run this again. CONTRIBUTING.md says how.
- Read the diff of proto/ and Cargo.toml. Give a new kind's plural a row in reference/facts/resources.tsv.
- Run `cargo xtask conformance --write-vectors --pin`, and review the changed counts.
- Give each new field with a feature gate a `gated` rule in crates/validate.
- Run `.ci/api --write`. It must report nothing as gone.
- Name the release in README.md and docs/, then run `.ci/features --all` and `.ci/run`.";

pub fn run(version: &str) -> Result<()> {
    let release = version.trim_start_matches('v').split_once('.').filter(|(major, _)| matches!(*major, "0" | "1"));
    let (minor, patch) =
        release.and_then(|(_, rest)| rest.split_once('.')).context("expected a version like 1.38.0")?;
    let minor: u32 = minor.parse().context("expected a version like 1.38.0")?;

    let list = root().join("reference/packages.txt");
    let listed = fs::read_to_string(&list)?;
    let pins = modules(&listed)?.into_iter().map(|module| format!("{module}@v0.{minor}.{patch}"));
    execute(go()?.arg("get").args(pins))?;
    fs::write(&list, with_current_packages(&listed)?)?;
    set_minor(minor)?;

    // The imports of dropped packages have to go before the modules can be tidied.
    execute(go()?.args(["run", "-mod=mod", "./cmd/imports"]))?;
    execute(go()?.args(["mod", "tidy"]))?;
    let outcome = schema::run(&[], &[]);
    println!("{FOR_A_PERSON}");
    outcome
}

fn module_of(line: &str) -> Option<String> {
    Some(format!("k8s.io/{}", line.trim().strip_prefix("k8s.io/")?.split(['/', ' ']).next()?))
}

/// Those of the listed packages, and whichever others are released with Kubernetes and imported directly.
fn modules(listed: &str) -> Result<BTreeSet<String>> {
    let pins = fs::read_to_string(root().join("reference/go.mod"))?;
    let direct = pins.lines().filter(|line| line.contains(" v0.") && !line.contains("// indirect"));
    Ok(direct.chain(listed.lines()).filter_map(module_of).collect())
}

fn folder_of(module: &str) -> Result<PathBuf> {
    let found = go()?.args(["list", "-m", "-f", "{{.Dir}}", module]).output()?;
    ensure!(found.status.success(), "{}", String::from_utf8_lossy(&found.stderr));
    Ok(String::from_utf8(found.stdout)?.trim().into())
}

/// The list without the packages that are gone, and with the new ones of `k8s.io/api` in their places.
fn with_current_packages(listed: &str) -> Result<String> {
    let mut lines = Vec::new();
    for line in listed.lines() {
        let package = line.split(' ').next().unwrap_or_default();
        match module_of(line) {
            Some(module) if !folder_of(&module)?.join(&package[module.len() + 1..]).is_dir() => {
                println!("upstream has dropped {package}");
            }
            _ => lines.push(line.to_owned()),
        }
    }
    for package in api_packages(&folder_of(API_MODULE)?)? {
        if !lines.iter().any(|line| line.split(' ').next() == Some(&package)) {
            println!("upstream has added {package}");
            let is_before = |line: &String| module_of(line).is_some_and(|it| it == API_MODULE) && *line < package;
            lines.insert(lines.iter().rposition(is_before).map_or(lines.len(), |at| at + 1), package);
        }
    }
    Ok(lines.join("\n") + "\n")
}

fn api_packages(module: &Path) -> Result<Vec<String>> {
    let mut packages = Vec::new();
    for group in fs::read_dir(module)? {
        for version in fs::read_dir(group?.path()).into_iter().flatten() {
            let folder = version?.path();
            if folder.join("generated.proto").is_file() {
                packages.push(format!("{API_MODULE}/{}", folder.strip_prefix(module)?.display()).replace('\\', "/"));
            }
        }
    }
    Ok(packages)
}

fn set_minor(minor: u32) -> Result<()> {
    const CONSTANT: &str = "KUBERNETES_MINOR: u32 = ";
    let file = root().join("codegen/docs.rs");
    let text = fs::read_to_string(&file)?;
    let (before, rest) = text.split_once(CONSTANT).context("codegen/docs.rs has no KUBERNETES_MINOR")?;
    Ok(fs::write(file, format!("{before}{CONSTANT}{minor}{}", rest.trim_start_matches(char::is_numeric)))?)
}
