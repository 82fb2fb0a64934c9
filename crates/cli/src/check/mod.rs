//! `k8s-types check` and `k8s-types validate`.

mod file;
mod found;
mod judge;
mod variables;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use file::{Checked, Settings};
use k8s_types_validate::Validator;

use crate::cores;
use crate::definitions::{Definition, Definitions};
use crate::folders;
use crate::kept;
use crate::lifecycle::Release;
use crate::objects::check_usage;
use crate::report::{self, Finding, Level, Output, Reason, Report, counted};
use crate::twins::Twins;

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
    /// Make the findings of this reason errors, such as NoDefinition; may be repeated
    #[arg(long, value_name = "REASON")]
    deny: Vec<Reason>,
    /// Pass over the findings of this reason; may be repeated
    #[arg(long, value_name = "REASON")]
    allow: Vec<Reason>,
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
    /// A file or a folder with CustomResourceDefinitions, which win over those among the inputs; may be repeated
    #[arg(long, value_name = "PATH")]
    pub crd: Vec<PathBuf>,
    /// The earlier manifests or the live objects; an object that is among them is judged as an apply over it; may be repeated
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,
    /// Who applies over the live objects of --old, if not whoever applied them before
    #[arg(long, value_name = "NAME", requires = "old")]
    manager: Option<String>,
}

/// With `validation`, it validates too.
pub fn run(
    arguments: &Arguments,
    validation: Option<&ValidateArguments>,
    out: &mut impl Write,
    report: &mut Report,
) -> io::Result<()> {
    if let Some(reason) = arguments.deny.iter().find(|reason| arguments.allow.contains(reason)) {
        crate::bad_usage(&format!("{} is both denied and allowed", reason.name()));
    }
    let is_for_people = arguments.output == Output::Text && io::stderr().is_terminal();
    let shows_source = is_for_people || arguments.output == Output::Sarif;
    let mut outside = Report::holding();
    let (crds, old_paths) = validation.map_or((&[][..], &[][..]), |it| (&it.crd, &it.old));
    old_paths.iter().for_each(|old| arguments.paths.iter().for_each(|new| check_usage(new, old)));
    let old = Twins::new(old_paths.iter().flat_map(|path| kept::decodable(path, &mut outside)).collect());
    if old.all.is_empty()
        && let Some(path) = old_paths.first()
    {
        outside.warn(
            Reason::NO_DOCUMENT,
            &crate::input::name(path),
            None,
            "there is no old object, so each is judged as a create",
        );
    }
    let manager = validation.and_then(|it| it.manager.clone());
    let settings =
        Settings { validates: validation.is_some(), target: arguments.kube_version, shows_source, old, manager };
    let inputs = folders::find(&arguments.paths, &arguments.exclude, &mut outside);
    let mut checked: Vec<Checked> = inputs.into_iter().map(Checked::new).collect();
    cores::each("files", &mut checked, |file| file.check(&settings));
    let among_inputs = checked.iter_mut().flat_map(|file| file.totals.definitions.drain(..)).collect();
    let definitions = Definitions::new([read_definitions(crds, &mut outside), among_inputs], &mut outside);
    let validator = if settings.validates { definitions.to_validator(&mut outside) } else { Validator::new() };
    cores::each("files", &mut checked, |file| file.check_custom_resources(&definitions, &validator, &settings));

    let skipped = checked.iter().filter(|file| file.is_skipped).count();
    let (read, is_completed) = (checked.len() - skipped, checked.iter().any(|file| file.totals.is_completed));
    let has_object = checked.iter().any(|file| file.totals.has_object);
    let mut findings = outside.held;
    findings.extend(checked.into_iter().flat_map(|it| it.totals.findings));
    findings.retain(|finding| !arguments.allow.contains(&finding.reason));
    let has_error = findings.iter().any(|finding| finding.level == Level::Error);
    if !has_object && !has_error && !arguments.allow.contains(&Reason::NO_OBJECT) {
        findings.push(nothing_checked(&arguments.paths, skipped));
    }
    let is_denied = |finding: &&mut Finding| arguments.deny.contains(&finding.reason);
    findings.iter_mut().filter(is_denied).for_each(|finding| finding.level = Level::Error);
    let errors = findings.iter().filter(|finding| finding.level == Level::Error).count();
    if errors > 0 || arguments.deny_warnings && !findings.is_empty() {
        report.fail();
    }

    if is_for_people {
        report::summed_up(&findings, report::print_with_source);
        let [files, warnings] = [counted(read, "file"), counted(findings.len() - errors, "warning")];
        report::note(format_args!("{files} checked: {}, {warnings}", counted(errors, "error")));
    } else {
        arguments.output.write(&findings, out)?;
    }
    if skipped > 0 {
        let verb = if skipped == 1 { "is" } else { "are" };
        report::note(format_args!("skipped {} that {verb} no manifest", counted(skipped, "file")));
    }
    if is_completed || findings.iter().any(|finding| finding.reason == Reason::NOT_RENDERED) {
        report::note("some files are whole only once kustomize or Flux has built them; validate the rendered form too");
    }
    if is_for_people && settings.validates {
        report::note("A cluster's quotas and admission control were not checked.");
    }
    Ok(())
}

/// The definitions under `--crd`. Only what keeps one from being read is reported.
pub fn read_definitions(paths: &[PathBuf], report: &mut Report) -> Vec<Definition> {
    let mut files: Vec<Checked> = folders::find(paths, &[], report).into_iter().map(Checked::new).collect();
    cores::each("files", &mut files, |file| file.check(&Settings::default()));
    let definitions = files.iter_mut().flat_map(|file| file.totals.definitions.drain(..)).collect();
    files.into_iter().flat_map(Checked::into_failures).for_each(|finding| report.add(finding));
    definitions
}

fn nothing_checked(paths: &[PathBuf], skipped: usize) -> Finding {
    let cause = match skipped {
        0 => "the input has no object; if a program was to write it, that may have failed",
        _ => "no file is a manifest; for a chart or a kustomization, pass what it renders",
    };
    let (file, problem) = (crate::input::name(&paths[0]), format!("nothing was checked, since {cause}"));
    Finding { reason: Reason::NO_OBJECT, ..Finding::new(Level::Error, &file, None, problem) }
}
