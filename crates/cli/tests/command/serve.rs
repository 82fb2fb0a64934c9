//! `serve`. `.ci/kubectl` has a real client talk to it.

#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

fn serve(folder: &tempfile::TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_k8s-types"));
    command.current_dir(folder).args(["serve", "--kubeconfig", "config"]).stderr(Stdio::piped());
    command
}

#[test]
fn the_kubeconfig_is_private_and_never_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut line) = (serve(&folder).spawn().unwrap(), String::new());
    BufReader::new(first.stderr.take().unwrap()).read_line(&mut line).unwrap();
    let path = folder.path().join("config");
    let (written, mode) = (std::fs::read_to_string(&path), path.metadata().map(|it| it.permissions().mode()));
    let second = serve(&folder).output();
    first.kill().unwrap();
    first.wait().unwrap();
    assert!(line.contains("https://127.0.0.1:"), "{line}");
    assert_eq!((mode.unwrap() & 0o777, second.unwrap().status.code()), (0o600, Some(1)));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), written.unwrap());
}

#[test]
fn a_manifest_that_is_refused_is_named_and_nothing_is_served() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.yaml"), "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n").unwrap();
    let output = serve(&folder).arg("a.yaml").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(errors.contains("a.yaml:1:1") && errors.contains("spec.ports"), "{errors}");
    assert!(output.status.code() == Some(1) && !folder.path().join("config").exists());
}
