//! `k8s-types drift`.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use k8s_types::drift::{Change, Reason, Verdict};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::{AnyObject, EncodeOptions};
use serde_json::Value;

use crate::input;
use crate::objects::{File, Identity, Object, check_usage};
use crate::report::{Report, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// The objects as they should be: one, a bundle or a list; `-` is standard input
    wanted: PathBuf,
    /// The objects as a server has them; `-` is standard input
    live: PathBuf,
    /// Also follow what this field manager owns, such as `kubectl`; LIVE then needs its managedFields
    #[arg(long, value_name = "NAME")]
    manager: Option<String>,
}

/// The live objects by group, kind and name, and then by namespace.
type Index<'a> = HashMap<[&'a str; 3], HashMap<&'a str, Vec<&'a (Object, Value)>>>;

pub fn run(arguments: &Arguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    check_usage(&arguments.wanted, &arguments.live);
    let file = input::name(&arguments.wanted);
    let wanted = read(&arguments.wanted, report);
    if wanted.is_empty() && report.error_count() == 0 {
        report.error(&file, None, "the input has no object");
    }
    let errors_before = report.error_count();
    let live = read(&arguments.live, report);
    // An object that could not be read would pass for a missing one.
    if report.error_count() > errors_before {
        return Ok(());
    }
    let mut index = Index::new();
    for live @ (Object { identity, .. }, _) in &live {
        index.entry(identity.group_kind_and_name()).or_default().entry(&identity.namespace).or_default().push(live);
    }
    for (Object { identity, file, location, .. }, value) in &wanted {
        let lines = partner(identity, &index).and_then(|live| match live {
            Some((live, live_value)) => {
                let changes = changes(value, live_value, arguments.manager.as_deref())?;
                Ok(changes.iter().map(|change| format!("{}: {change}", live.identity)).collect())
            }
            None => Ok(vec![format!("{identity}: there is no live object")]),
        });
        match lines {
            Ok(lines) => {
                report.has_drift |= !lines.is_empty();
                lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
            }
            Err(problem) => report.error(file, location.as_ref(), format_args!("{identity}: {problem}")),
        }
    }
    Ok(())
}

/// A live object without a namespace is of a kind that has none, whatever the wanted one says.
fn partner<'a>(wanted: &Identity, index: &Index<'a>) -> Result<Option<&'a (Object, Value)>, String> {
    if wanted.name.is_empty() {
        return Err("it has no name to find the live object by".into());
    }
    let Some(namesakes) = index.get(&wanted.group_kind_and_name()) else { return Ok(None) };
    let found = match &*wanted.namespace {
        "" if namesakes.len() > 1 => return Err("several namespaces have an object of this name; give it one".into()),
        "" => namesakes.values().next(),
        namespace => namesakes.get(namespace).or(namesakes.get("")),
    };
    match found.map_or(&[][..], Vec::as_slice) {
        [_, _, ..] => Err("the live object is there more than once".into()),
        found => Ok(found.first().copied()),
    }
}

fn changes(wanted: &Value, live: &Value, manager: Option<&str>) -> Result<Vec<Change>, String> {
    let (version, live_version) = (&wanted["apiVersion"], &live["apiVersion"]);
    if version != live_version {
        return Err(format!("the live object is in {live_version}; get it in {version}"));
    }
    // An exported manifest still says what is wanted after its preconditions have gone stale.
    let mut bare = wanted.clone();
    if let Some(metadata) = bare["metadata"].as_object_mut() {
        metadata.retain(|key, _| key != "resourceVersion" && key != "uid");
    }
    let mut configuration = ApplyConfiguration::new(&bare).map_err(|error| error.to_string())?;
    let Some(manager) = manager else {
        return configuration.changed_values(live).map_err(|error| error.to_string());
    };
    // kubectl sends a `null`, and so owns it.
    let mut nulls = Vec::new();
    find_nulls(wanted, "", &mut nulls);
    for path in nulls {
        configuration = configuration.claim_as(&path, Value::Null).map_err(|error| error.to_string())?;
    }
    match configuration.drift(live, manager).map_err(|error| error.to_string())? {
        Verdict::InSync => Ok(Vec::new()),
        Verdict::Drift(changes) => Ok(changes),
        Verdict::Unknown(reason @ Reason::NoManagedFields) => {
            Err(format!("the values match, but {reason}; get it with --show-managed-fields, or leave out --manager"))
        }
        Verdict::Unknown(reason) => Err(reason.to_string()),
    }
}

/// The paths of the members that are `null`, apart from those that no apply can own.
fn find_nulls(value: &Value, path: &str, found: &mut Vec<String>) {
    let can_be_owned = |key: &str| match path {
        "" => key != "status",
        r#"["metadata"]"# => matches!(key, "labels" | "annotations" | "finalizers" | "ownerReferences"),
        _ => true,
    };
    for (key, member) in value.as_object().into_iter().flatten().filter(|(key, _)| can_be_owned(key)) {
        let path = format!("{path}[{}]", Value::from(key.as_str()));
        if member.is_null() { found.push(path) } else { find_nulls(member, &path, found) }
    }
    for (at, item) in value.as_array().into_iter().flatten().enumerate() {
        find_nulls(item, &format!("{path}[{at}]"), found);
    }
}

/// The objects that decode. Protobuf cannot tell a zero from no value, so it gives none.
fn read(path: &Path, report: &mut Report) -> Vec<(Object, Value)> {
    let read_file = |path: &Path, report: &mut Report| {
        let file = File::new(input::name(path), File::bytes(path, report)?, &EncodeOptions::new().tidy(true), report);
        file.fits_as_trees(report).then_some(file)
    };
    let files = File::all(path, report, read_file);
    // The value is as it is written, since a zero that is sent is claimed.
    let with_value = |object: Object| {
        let value = object.document.decode::<AnyObject>().and_then(|_| object.document.decode());
        let value = report.check(&object.file, value)?;
        Some((object, value))
    };
    files.iter().flat_map(File::objects).filter_map(with_value).collect()
}
