//! `k8s-types diff`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use k8s_types::patch::{self, Patch};
use serde_json::{Value, json};

use super::{PatchFormat, explain, read_objects};
use crate::objects::{File, Identity, Object, check_usage};
use crate::report::{self, Report};

#[derive(clap::Args)]
pub struct Arguments {
    /// The object or the objects as they are
    old: PathBuf,
    /// The same as they should be
    new: PathBuf,
    #[command(flatten)]
    format: PatchFormat,
}

pub fn run(arguments: &Arguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    check_usage(&arguments.old, &arguments.new);
    let Some((old, new)) = read_objects(&arguments.old, report).zip(read_objects(&arguments.new, report)) else {
        return Ok(());
    };
    let patches = match (&old.documents[..], &new.documents[..]) {
        ([one], [other]) => {
            let values = report.check(&old.name, one.decode()).zip(report.check(&new.name, other.decode()));
            let outcome = values.map(|(one, other)| patch::diff_values(arguments.format.patch_type(), &one, &other));
            Vec::from_iter(
                outcome.and_then(|it| {
                    it.map_err(|error| explain(error, (&old.name, None), (&new.name, None), report)).ok()
                }),
            )
        }
        _ => bundles(&old, &new, &arguments.format, report),
    };
    // A part of the patches would pass for all of them.
    let mut patches = patches.iter().filter(|_| report.error_count() == 0);
    patches.try_for_each(|patch| out.write_all(&patch.to_vec()).and_then(|()| writeln!(out)))
}

fn key(object: &Object) -> ([&str; 3], &str) {
    (object.identity.group_kind_and_name(), &object.identity.namespace)
}

fn by_identity<'a>(
    objects: &'a [Object],
    file: &str,
    report: &mut Report,
) -> HashMap<([&'a str; 3], &'a str), &'a Object> {
    let mut index = HashMap::new();
    for object @ Object { identity, location, .. } in objects {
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

fn bundles(old: &File, new: &File, format: &PatchFormat, report: &mut Report) -> Vec<Patch> {
    let (old_objects, new_objects) = (old.objects(), new.objects());
    let (before, after) = (by_identity(&old_objects, &old.name, report), by_identity(&new_objects, &new.name, report));
    if report.error_count() > 0 {
        return Vec::new();
    }
    for (objects, others, verb) in [(&old_objects, &after, "removed"), (&new_objects, &before, "added")] {
        let alone = objects.iter().filter(|object| !others.contains_key(&key(object)));
        alone.for_each(|object| report::note(format_args!("{verb}: {}", object.identity)));
    }
    let mut patches = Vec::new();
    for (one, other) in old_objects.iter().filter_map(|object| Some((object, *after.get(&key(object))?))) {
        let values = report
            .check(&old.name, one.document.decode::<Value>())
            .zip(report.check(&new.name, other.document.decode()));
        // Equal custom resources need no type of patch.
        match values
            .filter(|(one, other)| one != other)
            .map(|(one, other)| patch::diff_values(format.patch_type(), &one, &other))
        {
            Some(Ok(patch)) if !patch.is_empty() => patches.push(naming(&one.identity, patch)),
            Some(Err(error)) => {
                explain(error, (&old.name, one.location.as_ref()), (&new.name, other.location.as_ref()), report)
            }
            _ => {}
        }
    }
    patches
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
