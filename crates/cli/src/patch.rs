//! `k8s-types patch` and `k8s-types diff`. They work on the documents as given, so no zero field appears.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use k8s_types::patch::{self, Patch, PatchType};
use k8s_types::{Error, json};
use serde_json::Value;

use crate::input::{self, Item};
use crate::report::Report;

#[derive(clap::Args)]
pub struct PatchArguments {
    /// The object
    file: PathBuf,
    /// A file with the patch, in JSON or YAML
    patch: PathBuf,
    #[command(flatten)]
    format: PatchFormat,
}

#[derive(clap::Args)]
pub struct DiffArguments {
    /// The object as it is
    old: PathBuf,
    /// The object as it should be
    new: PathBuf,
    #[command(flatten)]
    format: PatchFormat,
}

#[derive(clap::Args)]
struct PatchFormat {
    /// The type of the patch; a custom resource needs `merge` or `json`
    #[arg(long = "type", value_name = "TYPE", default_value = "strategic")]
    name: TypeName,
}

#[derive(Clone, Copy, ValueEnum)]
enum TypeName {
    Strategic,
    Merge,
    Json,
}

impl PatchFormat {
    fn patch_type(&self) -> PatchType {
        match self.name {
            TypeName::Strategic => PatchType::Strategic,
            TypeName::Merge => PatchType::Merge,
            TypeName::Json => PatchType::Json,
        }
    }
}

pub fn apply(arguments: &PatchArguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    let Some((mut object, body)) = read_both(&arguments.file, &arguments.patch, report) else { return Ok(()) };
    let outcome = Patch::new(arguments.format.patch_type(), body).apply_to_value(&mut object);
    print(outcome.map(|_| object), &arguments.patch, out, report)
}

pub fn diff(arguments: &DiffArguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    let Some((old, new)) = read_both(&arguments.old, &arguments.new, report) else { return Ok(()) };
    let outcome = patch::diff_values(arguments.format.patch_type(), &old, &new);
    print(outcome.map(Patch::into_value), &arguments.new, out, report)
}

fn print(
    outcome: Result<Value, patch::PatchError>,
    blamed: &Path,
    out: &mut impl Write,
    report: &mut Report,
) -> io::Result<()> {
    match outcome.and_then(|value| Ok(json::to_string(&value)?)) {
        Ok(line) => writeln!(out, "{line}")?,
        Err(error) => report.error(&input::name(blamed), None, error),
    }
    Ok(())
}

fn read_both(first: &Path, second: &Path, report: &mut Report) -> Option<(Value, Value)> {
    if input::is_stdin(first) && input::is_stdin(second) {
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, "only one file can be standard input\n").exit();
    }
    read(first, report).zip(read(second, report))
}

fn read(path: &Path, report: &mut Report) -> Option<Value> {
    let file = input::name(path);
    let items = input::open(path, false).and_then(|items| items.take(2).collect::<Result<Vec<_>, Error>>());
    match &report.check(&file, items)?[..] {
        [Item::Text(document)] => report.check(&file, document.decode()),
        [item] => {
            let object = report.check(&file, item.decode(false))?;
            for field in object.list_unknown_fields() {
                report.warning(
                    &file,
                    None,
                    format_args!("the unknown field {field} cannot cross to JSON, and is left out"),
                );
            }
            let text = report.check(&file, json::to_vec(&object))?;
            report.check(&file, json::from_slice(&text))
        }
        items => {
            report.error(
                &file,
                None,
                format_args!("expected one document, found {}", if items.is_empty() { "none" } else { "several" }),
            );
            None
        }
    }
}
