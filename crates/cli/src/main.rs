//! The `k8s-types` command.

mod check;
mod convert;
mod cores;
mod definitions;
mod drift;
mod folders;
mod generate;
mod input;
mod kept;
mod lifecycle;
mod objects;
mod patch;
mod progress;
mod report;
mod secrets;
mod serve;
mod strict;
mod twins;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use report::Report;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Convert, check, validate, patch and diff Kubernetes objects in protobuf, JSON and YAML.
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
    /// Report what `check` does, and what a server would refuse in a create or, with --old, in an apply
    #[command(
        after_help = "What cannot be checked is a warning. A cluster's quotas and admission control are never checked.\n\
        Example:\n  k8s-types validate deploy/ --crd crds/ --kube-version 1.34"
    )]
    Validate(check::ValidateArguments),
    /// Apply patches to the objects of a file, and print the result or edit the file
    #[command(after_help = "Examples:\n  k8s-types patch web.yaml change.yaml --in-place\n  \
        echo '{\"spec\":{\"replicas\":3}}' | k8s-types patch web.yaml -")]
    Patch(patch::apply::Arguments),
    /// Print the patch that turns one object into another, or one for each changed object of a bundle
    #[command(
        after_help = "The exit code is 0 whether or not the objects differ, and 1 if a Secret's patch was left out. \
        An empty patch is `{}` or `[]`."
    )]
    Diff(patch::diff::Arguments),
    /// Print what applying the wanted objects would change in the live ones
    #[command(after_help = "The exit code is 3 on drift. Example:\n  \
        kubectl get -f app.yaml -o json --show-managed-fields | k8s-types drift app.yaml - --manager kubectl")]
    Drift(drift::Arguments),
    /// Write Rust types for CustomResourceDefinitions
    #[command(after_help = "Example:\n  k8s-types generate crds/ --out src/crds")]
    Generate(generate::Arguments),
    /// Run an API server in memory, on a free loopback port, for tests in any language
    #[command(
        after_help = "Example:\n  k8s-types serve --kubeconfig test.kubeconfig crds/ &\n  kubectl --kubeconfig test.kubeconfig get namespaces"
    )]
    Serve(serve::Arguments),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(k8s-types completions bash)")]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    progress::start_clock();
    let (mut out, mut report) = (std::io::BufWriter::new(std::io::stdout().lock()), Report::default());
    let written = match command {
        Command::Convert(arguments) => convert::run(&arguments, &mut out, &mut report),
        Command::Check(arguments) => check::run(&arguments, None, &mut out, &mut report),
        Command::Validate(arguments) => check::run(&arguments.check, Some(&arguments), &mut out, &mut report),
        Command::Patch(arguments) => patch::apply::run(&arguments, &mut out, &mut report),
        Command::Diff(arguments) => patch::diff::run(&arguments, &mut out, &mut report),
        Command::Completions { shell } => {
            // It would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "k8s-types", &mut script);
            out.write_all(&script)
        }
        Command::Generate(arguments) => {
            generate::run(&arguments, &mut report);
            Ok(())
        }
        Command::Serve(arguments) => {
            serve::run(&arguments, &mut report);
            Ok(())
        }
        Command::Drift(arguments) => drift::run(&arguments, &mut out, &mut report),
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => report.error("standard output", None, error),
        _ => {}
    }
    report.exit_code()
}

fn bad_usage(problem: &str) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{problem}\n")).exit()
}
