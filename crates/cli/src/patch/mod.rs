//! `k8s-types patch` and `k8s-types diff`. They work on the documents as given, so no zero field appears.

pub mod apply;
pub mod diff;
mod output;
mod replace;

use std::path::Path;

use clap::ValueEnum;
use k8s_types::patch::{PatchError, PatchType};
use k8s_types::{Error, KindInfo, Location};

use crate::input;
use crate::objects::{File, Identity};
use crate::report::Report;

#[derive(clap::Args)]
struct PatchFormat {
    /// The type of the patch [default: strategic, or merge for a custom resource]
    #[arg(long = "type", value_name = "TYPE")]
    name: Option<TypeName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TypeName {
    Strategic,
    Merge,
    Json,
}

impl PatchFormat {
    fn is_json(&self) -> bool {
        matches!(self.name, Some(TypeName::Json))
    }

    fn patch_type(&self, object: &Identity) -> PatchType {
        let is_custom = !object.kind.is_empty()
            && !object.api_version.is_empty()
            && KindInfo::find(&object.api_version, &object.kind).is_none();
        match self.name {
            None if is_custom => PatchType::Merge,
            None | Some(TypeName::Strategic) => PatchType::Strategic,
            Some(TypeName::Merge) => PatchType::Merge,
            Some(TypeName::Json) => PatchType::Json,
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
