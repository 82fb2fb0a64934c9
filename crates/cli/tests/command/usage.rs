use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{BINARY, captures, run};

#[test]
fn help_names_every_command_and_option() {
    for (arguments, words) in [
        ("--help", &["convert", "check", "patch", "diff", "standard input", "exit code"][..]),
        ("convert --help", &["--to", "json, yaml, protobuf", "--pretty", "--tidy", "--strict", "--drop-unknown"]),
        ("check --help", &["folders", "file:line:column: path: message"]),
        ("patch --help", &["<FILE> <PATCH>", "strategic, merge, json", "Examples"]),
        ("diff -h", &["<OLD> <NEW>", "default: strategic"]),
        ("--version", &[env!("CARGO_PKG_VERSION")]),
    ] {
        let help = run(arguments, "").text();
        assert!(words.iter().all(|word| help.contains(word)), "{help}");
    }
}

#[test]
fn bad_usage_exits_with_2() {
    for (arguments, words) in [
        ("", "Usage"),
        ("covert", "convert"),
        ("convert crd.pb", "--to"),
        ("convert --to xml", "json, yaml, protobuf"),
        ("patch crd.pb", "<PATCH>"),
        ("diff crd.pb crd.pb --type apply", "strategic, merge, json"),
        ("diff - -", "only one file can be standard input"),
        (r#"patch crd.pb {"spec":{}}"#, "send the text to standard input"),
    ] {
        let outcome = run(arguments, "");
        assert_eq!((outcome.code, outcome.stdout.len()), (Some(2), 0), "{arguments}");
        assert!(outcome.stderr.contains(words), "{}", outcome.stderr);
    }
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments.split(' ')).current_dir(captures());
    command
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for arguments in
        ["convert crd.pb --to yaml", "diff crd.pb crd.json", "patch crd.pb crd.json --type merge", "--help"]
    {
        let output = command(arguments).stdout(closed_pipe()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{arguments}");
    }
    assert_eq!(command("check watch.jsonl").stderr(closed_pipe()).status().unwrap().code(), Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = command("convert crd.pb --to json").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"standard output: "));
}

#[test]
fn a_document_is_written_while_the_input_is_still_open() {
    let mut child = command("convert --to json --tidy").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let pod = r#"{"kind":"Pod","apiVersion":"v1","metadata":{"name":"web"}}"#;
    writeln!(stdin, "{pod}").unwrap();
    assert_eq!(BufReader::new(stdout).lines().next().unwrap().unwrap(), pod);
    drop(stdin);
    assert!(child.wait().unwrap().success());
}
