//! The `k8s-types` command.

mod check;
mod convert;
mod drift;
mod form;
mod input;
mod lifecycle;
mod patch;
mod report;
mod strict;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use report::Report;

/// Convert, check, patch and diff Kubernetes objects in protobuf, JSON and YAML.
///
/// The input's format is detected, and `-` or no file means standard input. The exit code is 0 on success, 1 on bad
/// input, 2 on bad usage and 3 on drift. Warnings and errors go to standard error.
#[derive(Parser)]
#[command(name = "k8s-types", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Write objects in another format, with the bytes that Kubernetes would write
    #[command(after_help = "Examples:\n  k8s-types convert pod.pb --to yaml --tidy\n  \
        etcdctl get /registry/pods/default/web --print-value-only | k8s-types convert --to json")]
    Convert(convert::Arguments),
    /// Report unknown fields, duplicate keys, wrong types and outdated API versions
    #[command(after_help = "Each line is `file:line:column: path: message`. Warnings alone exit with 0.")]
    Check(check::Arguments),
    /// Apply a patch to an object, and print the result as JSON
    #[command(
        after_help = "Examples:\n  k8s-types patch web.yaml change.yaml | k8s-types convert --to yaml --tidy\n  \
        echo '{\"spec\":{\"replicas\":3}}' | k8s-types patch web.yaml -"
    )]
    Patch(patch::PatchArguments),
    /// Print the patch that turns one object into another
    #[command(after_help = "The exit code is 0 whether or not the objects differ; an empty patch is `{}` or `[]`.")]
    Diff(patch::DiffArguments),
    /// Print what applying the wanted objects would change in the live ones
    #[command(after_help = "The exit code is 3 on drift. Example:\n  \
        kubectl get -f app.yaml -o json --show-managed-fields | k8s-types drift app.yaml - --manager kubectl")]
    Drift(drift::Arguments),
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let (mut out, mut report) = (std::io::BufWriter::new(std::io::stdout().lock()), Report::default());
    let written = match command {
        Command::Convert(arguments) => convert::run(&arguments, &mut out, &mut report),
        Command::Check(arguments) => {
            check::run(&arguments, &mut report);
            Ok(())
        }
        Command::Patch(arguments) => patch::apply(&arguments, &mut out, &mut report),
        Command::Diff(arguments) => patch::diff(&arguments, &mut out, &mut report),
        Command::Drift(arguments) => drift::run(&arguments, &mut out, &mut report),
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => report.error("standard output", None, error),
        _ => {}
    }
    report.exit_code()
}
