//! `k8s-types patch`.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::PathBuf;

use k8s_types::patch::Patch;
use k8s_types::{DecodeOptions, Location, json};
use serde_json::Value;

use super::output::{Edited, Target};
use super::{PatchFormat, explain, read_objects};
use crate::input;
use crate::objects::{File, Identity, Object, check_usage, is_within_limit};
use crate::report::Report;

/// A JSON patch's values are two levels down, and may be as deep as a document.
const JSON_PATCH_OPTIONS: DecodeOptions = DecodeOptions::new().max_depth(128 + 2);

/// Each patch of an object goes over all of it, so many patches of a large one would take quadratic time.
const MOST_BYTES_PATCHED_AGAIN: usize = 64 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// One object or several, in protobuf, JSON or YAML; `-` is standard input
    file: PathBuf,
    /// A file with the patch, or one for each object to change, in JSON or YAML; `-` is standard input
    patch: PathBuf,
    #[command(flatten)]
    format: PatchFormat,
    /// The format to write; YAML stays as it was written, but for the edited lines
    #[arg(long, value_name = "FORMAT", default_value = "json")]
    to: Target,
    /// Replace FILE, in the format that it has, and print nothing
    #[arg(long, conflicts_with = "to")]
    in_place: bool,
    /// Apply a JSON patch as a server does: take negative positions, and `replace` of an absent member
    #[arg(long)]
    lenient: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    check_usage(&arguments.file, &arguments.patch);
    if arguments.in_place && input::is_stdin(&arguments.file) {
        crate::bad_usage("standard input cannot be edited in place");
    }
    let file = read_objects(&arguments.file, report);
    let patches = File::bytes(&arguments.patch, report).and_then(|bytes| match &file {
        // That is what `diff` prints for equal bundles.
        Some(file) if bytes.is_empty() && file.documents.len() > 1 => Some(Vec::new()),
        _ => read_patches(bytes, arguments, report),
    });
    let Some(edited) = file.zip(patches).and_then(|(file, patches)| apply(file, &patches, arguments, report)) else {
        return Ok(());
    };
    if arguments.in_place {
        edited.replace(&arguments.file, report);
        return Ok(());
    }
    edited.encode(arguments.to, report).map_or(Ok(()), |bytes| out.write_all(&bytes))
}

fn apply(
    file: File,
    patches: &[(Value, Option<Location>)],
    arguments: &Arguments,
    report: &mut Report,
) -> Option<Edited> {
    let patch_file = &input::name(&arguments.patch);
    let is_for_file = arguments.in_place || arguments.to == Target::Yaml;
    let is_for_item = |patch: &Value| {
        let (named, list) = (Identity::of_patch(patch), &file.documents[0]);
        !named.kind.is_empty() && named.kind != list.type_name().kind() && list.items().is_some()
    };
    let is_bundle =
        file.documents.len() > 1 || patches.len() > 1 || patches.iter().any(|(patch, _)| is_for_item(patch));
    let objects = if is_bundle { file.objects() } else { vec![file.object(0, file.documents[0].clone())] };
    let mut namesakes = Namesakes::new();
    for (at, Object { identity, .. }) in objects.iter().enumerate() {
        for namespace in [None, Some(&*identity.namespace)] {
            namesakes.entry((&identity.kind, &identity.name, namespace)).or_default().push(at);
        }
    }
    let (mut changes, mut patched_again) = (BTreeMap::<usize, Vec<u8>>::new(), 0);
    for (body, location) in patches {
        let location = location.as_ref().filter(|_| is_bundle);
        let named = Identity::of_patch(body);
        let names_another = [&*named.kind, &named.name].iter().all(|part| !part.is_empty())
            && !namesakes.contains_key(&(&*named.kind, &*named.name, None));
        let at = if is_bundle || is_for_file && names_another { target(&named, &objects, &namesakes) } else { Ok(0) };
        let Ok(at) = at.map_err(|problem| report.error(patch_file, location, problem)) else { continue };
        patched_again += changes.get(&at).map_or(0, Vec::len);
        if patched_again > MOST_BYTES_PATCHED_AGAIN + 8 * file.bytes.len() {
            let problem = format!("too many patches go to {} for its size; join them into one", objects[at].identity);
            report.error(patch_file, location, problem);
            return None;
        }
        let patch = Patch::new(arguments.format.patch_type(&objects[at].identity), body.clone());
        let patch = if arguments.lenient { patch } else { patch.strict() };
        match patch.apply_to_slice(changes.get(&at).map_or(objects[at].document.as_json(), Vec::as_slice)) {
            Ok(text) if text == b"{}" && (is_bundle || is_for_file) => {
                report.error(
                    patch_file,
                    location,
                    "the patch leaves nothing of its object; remove the document instead",
                );
            }
            Ok(text) => _ = changes.insert(at, text),
            Err(error) => explain(
                error,
                (&file.name, objects[at].location.as_ref().filter(|_| is_bundle)),
                (patch_file, location),
                report,
            ),
        }
    }
    (report.error_count() == 0).then_some(Edited { file, is_bundle, objects, changes })
}

/// The positions of objects by kind and name, both without their namespace and with it.
type Namesakes<'a> = HashMap<(&'a str, &'a str, Option<&'a str>), Vec<usize>>;

fn target(named: &Identity, objects: &[Object], namesakes: &Namesakes<'_>) -> Result<usize, String> {
    if named.kind.is_empty() || named.name.is_empty() {
        return Err("among several objects, a patch needs the `kind` and `metadata.name` of its own; \
            a JSON patch starts with a `test` of each"
            .into());
    }
    let fits =
        |own: &Identity| named.api_version.is_empty() || named.group_kind_and_name() == own.group_kind_and_name();
    let key = (&*named.kind, &*named.name, Some(&*named.namespace).filter(|namespace| !namespace.is_empty()));
    let mut found = namesakes.get(&key).into_iter().flatten().filter(|at| fits(&objects[**at].identity));
    match (found.next(), found.next()) {
        (Some(at), None) => Ok(*at),
        (None, _) => Err(format!("no object matches {named}")),
        _ => Err(format!(
            "several objects match {named}; give the patch a namespace or an apiVersion that tells them apart"
        )),
    }
}

fn read_patches(bytes: Vec<u8>, arguments: &Arguments, report: &mut Report) -> Option<Vec<(Value, Option<Location>)>> {
    let (name, is_json) = (input::name(&arguments.patch), arguments.format.is_json());
    let bodies: Vec<(Value, Option<Location>)> = match json_patches(&bytes) {
        Some(lists) => lists.into_iter().map(|operations| (operations.into(), None)).collect(),
        None => {
            let file = File::whole(name.clone(), bytes, report)?;
            let bodies = file
                .documents
                .iter()
                .map(|it| Some((report.check(&name, it.decode())?, file.is_text.then(|| it.location()))));
            bodies.collect::<Option<_>>()?
        }
    };
    if !bodies.iter().all(|(body, _)| if is_json { body.is_array() } else { body.is_object() }) {
        let problem = match is_json {
            true => "a JSON patch is a list of operations; for an object, use --type strategic or merge",
            false => "this type of patch is an object; for a list of operations, use --type json",
        };
        report.error(&name, None, problem);
        return None;
    }
    Some(bodies)
}

/// One list of operations in JSON, or one on each line. As a stream they would be YAML, which lacks some of JSON's escapes.
fn json_patches(bytes: &[u8]) -> Option<Vec<Vec<Value>>> {
    let text =
        str::from_utf8(bytes).ok().filter(|text| !text.trim().is_empty() && is_within_limit([bytes], bytes.len()))?;
    let parse = |text: &str| json::from_str_with(text, &JSON_PATCH_OPTIONS).ok();
    parse(text)
        .map(|one| vec![one])
        .or_else(|| text.lines().filter(|line| !line.trim().is_empty()).map(parse).collect())
}
