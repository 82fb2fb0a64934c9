//! `k8s-types check` and `k8s-types validate`.

mod file;
mod folders;
mod strays;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use file::{Checked, Settings};
use k8s_types_validate::Validator;
use rayon::prelude::*;

use crate::lifecycle::Release;
use crate::report::{self, Finding, Level, Output, Report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, and folders to search for .yaml, .yml and .json files
    #[arg(value_name = "PATH", default_value = "-")]
    paths: Vec<PathBuf>,
    /// How to print findings; all but text go to standard output
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    output: Output,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Make an API version an error if this release, such as 1.34, does not serve it
    #[arg(long, value_name = "RELEASE")]
    kube_version: Option<Release>,
    /// Pass over what matches in a folder, by name or by path; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<glob::Pattern>,
}

#[derive(clap::Args)]
pub struct ValidateArguments {
    #[command(flatten)]
    pub check: Arguments,
    /// A file or a folder with CustomResourceDefinitions, beside those among the inputs; may be repeated
    #[arg(long, value_name = "PATH")]
    pub crd: Vec<PathBuf>,
}

/// With the paths of `--crd`, even none, it validates too.
pub fn run(
    arguments: &Arguments,
    crds: Option<&[PathBuf]>,
    out: &mut impl Write,
    report: &mut Report,
) -> io::Result<()> {
    let is_for_people = arguments.output == Output::Text && io::stderr().is_terminal();
    let settings = Settings { validates: crds.is_some(), target: arguments.kube_version, shows_source: is_for_people };
    let mut outside = Report::holding();
    let mut files = folders::find(&arguments.paths, &arguments.exclude, &mut outside);
    let input_count = files.len();
    files.extend(folders::find(crds.unwrap_or_default(), &[], &mut outside));

    let mut checked: Vec<Checked> = files.into_iter().map(Checked::new).collect();
    on_all_cores(&mut checked, |file| file.check(&settings))?;
    let mut definitions = checked.split_off(input_count);
    let mut validator = Validator::new();
    // A definition among the inputs is the one that will be applied, so it comes last and wins.
    definitions.iter_mut().chain(&mut checked).for_each(|file| file.define(&mut validator));
    on_all_cores(&mut checked, |file| file.check_custom_resources(&validator, &settings))?;

    let skipped = checked.iter().filter(|file| file.is_skipped).count();
    let unusable = definitions.into_iter().flat_map(Checked::into_failures);
    let findings: Vec<Finding> =
        outside.held.into_iter().chain(unusable).chain(checked.into_iter().flat_map(|it| it.report.held)).collect();
    let errors = findings.iter().filter(|finding| finding.level == Level::Error).count();
    if errors > 0 || arguments.deny_warnings && !findings.is_empty() {
        report.fail();
    }
    let skipped_note =
        format!("skipped {} that {} no manifest", counted(skipped, "file"), if skipped == 1 { "is" } else { "are" });
    if !is_for_people {
        if skipped > 0 {
            report::note(skipped_note);
        }
        return arguments.output.write(&findings, out);
    }
    findings.iter().for_each(report::print_with_source);
    let [files, warnings, errors] =
        [(input_count - skipped, "file"), (findings.len() - errors, "warning"), (errors, "error")]
            .map(|(count, noun)| counted(count, noun));
    report::note(format_args!(
        "{files} checked: {errors}, {warnings}{}",
        if skipped > 0 { format!("; {skipped_note}") } else { String::new() }
    ));
    if settings.validates {
        report::note("A cluster's quotas and admission control were not checked.");
    }
    Ok(())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn on_all_cores(files: &mut [Checked], work: impl Fn(&mut Checked) + Send + Sync) -> io::Result<()> {
    if files.len() < 2 {
        files.iter_mut().for_each(work);
        return Ok(());
    }
    // As much stack as the main thread has, for input at the limit of nesting.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build().map_err(io::Error::other)?;
    pool.install(|| files.par_iter_mut().for_each(work));
    Ok(())
}
