//! Testing against a real API server.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{built_like_the_tests, execute, go, require, root};

const HINT: &str = "run `micromamba create -p DIR -c conda-forge kubernetes-server openssl`, and put DIR/bin on PATH";

pub fn run(options: &[&str]) -> Result<()> {
    let (flags, filter): (Vec<&str>, Vec<&str>) = options.iter().partition(|option| option.starts_with('-'));
    ensure!(
        matches!(flags[..], [] | ["--current"]) && filter.len() <= 1,
        "usage: cargo xtask live [--current] [FILTER]"
    );
    let path = if flags.is_empty() { path_with_current_etcd()? } else { path_with_current_servers()? };
    execute(built_like_the_tests("live")?.env("PATH", path).args(filter))
}

/// Builds the etcd and kube-apiserver that `reference/servers` pins, and returns a `PATH` that has them first.
///
/// The first build takes ten CPU minutes. Go's cache makes later ones take seconds.
pub fn path_with_current_servers() -> Result<OsString> {
    require("openssl", "version", HINT)?;
    first_on_path([build_etcd()?, build_api_server()?])
}

/// The packaged etcd is too old for streaming lists.
pub fn path_with_current_etcd() -> Result<OsString> {
    require("kube-apiserver", "--version", HINT)?;
    require("openssl", "version", HINT)?;
    first_on_path([build_etcd()?])
}

fn build_etcd() -> Result<PathBuf> {
    build("etcd", &["go.etcd.io/etcd/server/v3"])
}

fn build_api_server() -> Result<PathBuf> {
    let listed = go_in_servers()?.args(["list", "-m", "-f", "{{.Version}}", "k8s.io/kubernetes"]).output()?;
    let version = String::from_utf8(listed.stdout)?.trim().to_owned();
    let minor = version.split('.').nth(1).with_context(|| String::from_utf8_lossy(&listed.stderr).into_owned())?;
    // The server chooses its APIs and feature gates by the version that it was linked with.
    let stamps = [("gitVersion", &*version), ("gitMajor", "1"), ("gitMinor", minor)]
        .map(|(name, value)| format!("-X k8s.io/component-base/version.{name}={value}"));
    build("kube-apiserver", &["-ldflags", &stamps.join(" "), "k8s.io/kubernetes/cmd/kube-apiserver"])
}

/// Each program gets a folder of its own, so that one can be on `PATH` without the other.
fn build(program: &str, arguments: &[&str]) -> Result<PathBuf> {
    let folder = root().join("target/servers").join(program);
    execute(go_in_servers()?.args(["build", "-o"]).arg(folder.join(program)).args(arguments))?;
    Ok(folder)
}

pub fn go_in_servers() -> Result<Command> {
    let mut go = go()?;
    go.current_dir(root().join("reference/servers"));
    Ok(go)
}

fn first_on_path(folders: impl IntoIterator<Item = PathBuf>) -> Result<OsString> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&path)))?)
}
