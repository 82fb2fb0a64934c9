//! `k8s-types patch` and `k8s-types diff`. They work on the documents as given, so no zero field appears.

pub mod apply;
pub mod diff;
mod output;

use std::path::Path;

use clap::ValueEnum;
use k8s_types::patch::{PatchError, PatchType};
use k8s_types::{Error, Location};

use crate::input;
use crate::objects::File;
use crate::report::Report;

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

fn read_objects(path: &Path, report: &mut Report) -> Option<File> {
    let file = File::whole(input::name(path), File::bytes(path, report)?, report)?;
    let Some(stray) = file.documents.iter().find(|it| !it.as_json().starts_with(b"{")) else { return Some(file) };
    report.error(&file.name, Some(&stray.location()).filter(|_| file.documents.len() > 1), "expected an object");
    None
}

/// A file, and in a bundle the place of the document.
type Place<'a> = (&'a str, Option<&'a Location>);

/// The kind is the first file's business, and all else the second's.
fn explain(error: PatchError, first: Place<'_>, second: Place<'_>, report: &mut Report) {
    let ((file, location), option) = match error {
        PatchError::CustomResource(_) => (first, " (--type merge)"),
        PatchError::Codec(Error::MissingKind { .. }) => (first, ""),
        PatchError::Inexpressible { .. } => (second, " (--type json)"),
        _ => (second, ""),
    };
    report.error(file, location, format_args!("{error}{option}"));
}
