//! `k8s-types diff`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use k8s_types::patch::{self, Patch};
use serde_json::{Value, json};

use super::{PatchFormat, explain, read_objects};
use crate::objects::{File, Identity, Object, check_usage};
use crate::report::{self, Report};
use crate::{folders, input, secrets};

#[derive(clap::Args)]
pub struct Arguments {
    /// The object or the objects as they are: a file or a folder
    old: PathBuf,
    /// The same as they should be
    new: PathBuf,
    #[command(flatten)]
    format: PatchFormat,
    /// Also print the patches that have a Secret's data
    #[arg(long)]
    show_secrets: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    check_usage(&arguments.old, &arguments.new);
    let [old, new] = [&arguments.old, &arguments.new].map(|path| File::all(path, report, read_objects));
    for (files, path) in [(&old, &arguments.old), (&new, &arguments.new)] {
        if files.is_empty() && report.error_count() == 0 {
            report.error(&input::name(path), None, "the folder has no manifest");
        }
    }
    if report.error_count() > 0 {
        return Ok(());
    }
    let has_folder = folders::is_folder(&arguments.old) || folders::is_folder(&arguments.new);
    let mut differ = Differ { arguments, report, withheld: Vec::new() };
    let patches = if !has_folder && old[0].documents.len() == 1 && new[0].documents.len() == 1 {
        let [one, other] =
            [&old[0], &new[0]].map(|file| Object { location: None, ..file.object(0, file.documents[0].clone()) });
        Vec::from_iter(differ.patch(&one, &other))
    } else {
        differ.bundles(&old, &new)
    };
    let withheld = differ.withheld;
    // A part of the patches would pass for all of them.
    for patch in patches.iter().filter(|_| report.error_count() == 0) {
        out.write_all(&patch.to_vec())?;
        writeln!(out)?;
    }
    for (file, secret) in withheld {
        report.error(&file, None, format_args!("{secret} differs; its patch has its data, so it takes --show-secrets"));
    }
    Ok(())
}

fn key(object: &Object) -> ([&str; 3], &str) {
    (object.identity.group_kind_and_name(), &object.identity.namespace)
}

fn by_identity<'a>(objects: &'a [Object], report: &mut Report) -> HashMap<([&'a str; 3], &'a str), &'a Object> {
    let mut index = HashMap::new();
    for object @ Object { identity, file, location, .. } in objects {
        if identity.kind.is_empty() || identity.name.is_empty() {
            report.error(
                file,
                location.as_ref(),
                "among several objects, each needs a `kind` and a name to be paired by",
            );
        } else if index.insert(key(object), object).is_some() {
            report.error(file, location.as_ref(), format_args!("{identity} is there more than once"));
        }
    }
    index
}

struct Differ<'a> {
    arguments: &'a Arguments,
    report: &'a mut Report,
    /// The Secrets whose patches are left out, each with its file.
    withheld: Vec<(String, String)>,
}

impl Differ<'_> {
    fn bundles(&mut self, old: &[File], new: &[File]) -> Vec<Patch> {
        let [old, new] = [old, new].map(|files| files.iter().flat_map(File::objects).collect::<Vec<_>>());
        let (before, after) = (by_identity(&old, self.report), by_identity(&new, self.report));
        if self.report.error_count() > 0 {
            return Vec::new();
        }
        for (objects, others, verb) in [(&old, &after, "removed"), (&new, &before, "added")] {
            let alone = objects.iter().filter(|object| !others.contains_key(&key(object)));
            alone.for_each(|object| report::note(format_args!("{verb}: {}", object.identity)));
        }
        let mut patches = Vec::new();
        for (one, other) in old.iter().filter_map(|object| Some((object, *after.get(&key(object))?))) {
            if one.document.as_json() != other.document.as_json() {
                let patch = self.patch(one, other).filter(|patch| !patch.is_empty());
                patches.extend(patch.map(|patch| naming(&one.identity, patch)));
            }
        }
        patches
    }

    fn patch(&mut self, one: &Object, other: &Object) -> Option<Patch> {
        let [old, new] = [one, other].map(|it| self.report.check::<Value>(&it.file, it.document.decode()));
        let (old, new) = old.zip(new)?;
        let patch = patch::diff_values(self.arguments.format.patch_type(&one.identity), &old, &new);
        let [first, second] = [one, other].map(|it| (&*it.file, it.location.as_ref()));
        let patch = patch.map_err(|error| explain(error, first, second, self.report)).ok()?;
        let shown =
            if self.arguments.show_secrets { Vec::new() } else { secrets::shown_by(patch.as_value(), [&old, &new]) };
        let is_safe = shown.is_empty();
        self.withheld.extend(shown.into_iter().map(|secret| (other.file.clone(), secret)));
        is_safe.then_some(patch)
    }
}

/// The patch, saying which object it is for as `patch` expects it.
fn naming(identity: &Identity, patch: Patch) -> Patch {
    let (patch_type, mut body, mut identity) = (patch.patch_type(), patch.into_value(), identity.clone());
    for (pointer, text) in identity.parts().into_iter().filter(|(_, text)| !text.is_empty()).rev() {
        match &mut body {
            Value::Array(operations) => operations.insert(0, json!({"op": "test", "path": pointer, "value": text})),
            object => {
                let slot = pointer.split('/').skip(1).fold(object, |object, key| &mut object[key]);
                *slot = if slot.is_null() { json!(text) } else { slot.take() };
            }
        }
    }
    Patch::new(patch_type, body)
}
