//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The Kubernetes modules need it. An older `go` downloads it.
pub const GO_TOOLCHAIN: &str = "go1.27.3";

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // These describe xtask itself. ring's build script watches them, and would rebuild kube's whole TLS stack.
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    std::env::vars_os()
        .filter(|(name, _)| name.to_str().is_some_and(is_ours))
        .for_each(|(name, _)| _ = cargo.env_remove(name));
    cargo
}

/// The `go` command, in `reference/`.
pub fn go() -> Result<Command> {
    require("go", "version", "install Go from https://go.dev/dl")?;
    let mut go = Command::new("go");
    go.env("GOTOOLCHAIN", GO_TOOLCHAIN);
    go.current_dir(root().join("reference"));
    Ok(go)
}

pub fn require(program: &str, harmless_argument: &str, hint: &str) -> Result<()> {
    let status = Command::new(program).arg(harmless_argument).stdout(Stdio::null()).status();
    ensure!(status.is_ok_and(|status| status.success()), "`{program}` is missing: {hint}");
    Ok(())
}

pub fn execute(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// One of the workspace's programs, with the features of the test command so that the two share one build.
pub fn built_like_the_tests(program: &str) -> Result<Command> {
    execute(
        cargo()
            .args(["build", "--quiet", "--workspace", "--all-features", "--exclude=k8s-types-bench", "--bin", program])
            // An example brings in the features of dev-dependencies.
            .arg("--example=protobuf_to_json"),
    )?;
    let mut command = Command::new(std::env::current_exe()?.with_file_name(program));
    command.env("GOTOOLCHAIN", GO_TOOLCHAIN);
    Ok(command)
}
