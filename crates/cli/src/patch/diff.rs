//! `k8s-types diff`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use k8s_types::patch::{self, Patch};
use serde_json::{Value, json};

use super::{PatchFormat, explain};
use crate::kept::{self, Contents, Kept};
use crate::objects::{Identity, check_usage};
use crate::report::{self, Report};
use crate::{cores, folders, input, secrets};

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
    let [mut old, mut new] = [&arguments.old, &arguments.new].map(|path| read(path, report));
    if report.error_count() > 0 {
        return Ok(());
    }
    let has_folder = folders::is_folder(&arguments.old) || folders::is_folder(&arguments.new);
    let is_bundle = has_folder || [&old, &new].iter().any(|it| it.has_long_list || it.objects.len() != 1);
    let pairs = if is_bundle {
        for contents in [&mut old, &mut new] {
            contents.objects = contents.objects.drain(..).flat_map(Kept::into_items).collect();
        }
        changed_pairs(&old.objects, &new.objects, report)
    } else {
        (old.objects[0].location, new.objects[0].location) = (None, None);
        vec![[&old.objects[0], &new.objects[0]]]
    };
    let (mut patches, mut withheld) = (Vec::new(), Vec::new());
    cores::in_order(
        "objects",
        pairs.len(),
        |at| differ(arguments, pairs[at], is_bundle),
        |difference| {
            patches.extend(difference.patch);
            withheld.extend(difference.withheld);
            report.absorb(difference.report);
            ControlFlow::Continue(())
        },
    );
    // A part of the patches would pass for all of them.
    for patch in patches.iter().filter(|_| report.error_count() == 0) {
        out.write_all(patch)?;
        writeln!(out)?;
    }
    for (file, secret) in withheld {
        report.error(&file, None, format_args!("{secret} differs; its patch has its data, so it takes --show-secrets"));
    }
    Ok(())
}

fn read(path: &Path, report: &mut Report) -> Contents {
    let errors_before = report.error_count();
    let contents = kept::as_given(path, report);
    if contents.document_count == 0 && report.error_count() == errors_before {
        let problem = if folders::is_folder(path) { "the folder has no manifest" } else { input::NO_DOCUMENT };
        report.error(&input::name(path), None, problem);
    }
    if let Some(stray) = contents.objects.iter().find(|it| !it.json.starts_with(b"{")) {
        let location = stray.location.as_ref().filter(|_| contents.objects.len() > 1);
        report.error(&stray.file, location, "expected an object");
    }
    contents
}

fn key(object: &Kept) -> ([&str; 3], &str) {
    (object.identity.group_kind_and_name(), &object.identity.namespace)
}

fn by_identity<'a>(objects: &'a [Kept], report: &mut Report) -> HashMap<([&'a str; 3], &'a str), &'a Kept> {
    let mut index = HashMap::new();
    for object @ Kept { identity, file, location, .. } in objects {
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

/// It also says which objects only one side has.
fn changed_pairs<'a>(old: &'a [Kept], new: &'a [Kept], report: &mut Report) -> Vec<[&'a Kept; 2]> {
    let (before, after) = (by_identity(old, report), by_identity(new, report));
    if report.error_count() > 0 {
        return Vec::new();
    }
    for (objects, others, verb) in [(old, &after, "removed"), (new, &before, "added")] {
        let alone = objects.iter().filter(|object| !others.contains_key(&key(object)));
        alone.for_each(|object| report::note(format_args!("{verb}: {}", object.identity)));
    }
    let pairs = old.iter().filter_map(|object| Some([object, *after.get(&key(object))?]));
    pairs.filter(|[one, other]| one.json != other.json).collect()
}

struct Difference {
    patch: Option<Vec<u8>>,
    /// The Secrets for which the patch is left out, each with its file.
    withheld: Vec<(String, String)>,
    report: Report,
}

/// In a bundle, a patch names its object, and an empty one is left out.
fn differ(arguments: &Arguments, [one, other]: [&Kept; 2], is_bundle: bool) -> Difference {
    let mut difference = Difference { patch: None, withheld: Vec::new(), report: Report::holding() };
    let [old, new] = [one, other].map(Kept::to_value);
    match patch::diff_values(arguments.format.patch_type(&one.identity), &old, &new) {
        Ok(patch) => {
            if !arguments.show_secrets {
                let shown = secrets::shown_by(patch.as_value(), [&old, &new]);
                difference.withheld.extend(shown.into_iter().map(|secret| (other.file.clone(), secret)));
            }
            if difference.withheld.is_empty() && !(is_bundle && patch.is_empty()) {
                difference.patch = Some(if is_bundle { naming(&one.identity, patch) } else { patch }.to_vec());
            }
        }
        Err(error) => {
            let [first, second] = [one, other].map(|it| (&*it.file, it.location.as_ref()));
            explain(error, first, second, &mut difference.report);
        }
    }
    difference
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
