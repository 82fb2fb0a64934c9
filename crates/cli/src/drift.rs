//! `k8s-types drift`.

use std::collections::HashMap;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use k8s_types::drift::{Change, Reason, Verdict};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::yaml::Document;
use k8s_types::{AnyObject, Error, Location, json};
use serde_json::Value;

use crate::input::{self, Item, Items};
use crate::patch::check_usage;
use crate::report::Report;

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

struct Object {
    /// As it is written, since a zero that is sent is claimed.
    value: Value,
    /// `None` in protobuf.
    location: Option<Location>,
}

impl Object {
    fn text(&self, pointer: &str) -> &str {
        self.value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }

    fn namespace(&self) -> &str {
        self.text("/metadata/namespace")
    }

    fn group_kind_and_name(&self) -> [&str; 3] {
        let group = self.text("/apiVersion").rsplit_once('/').map_or("", |(group, _)| group);
        [group, self.text("/kind"), self.text("/metadata/name")]
    }

    /// Such as `Deployment shop/web`.
    fn title(&self) -> String {
        let [_, kind, name] = self.group_kind_and_name();
        let slash = if self.namespace().is_empty() { "" } else { "/" };
        format!("{kind} {}{slash}{name}", self.namespace()).escape_debug().to_string()
    }
}

/// The live objects by group, kind and name, and then by namespace.
type Index<'a> = HashMap<[&'a str; 3], HashMap<&'a str, Vec<&'a Object>>>;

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
    for object in &live {
        index.entry(object.group_kind_and_name()).or_default().entry(object.namespace()).or_default().push(object);
    }
    for object in &wanted {
        let lines = partner(object, &index).and_then(|live| match live {
            Some(live) => {
                let changes = changes(object, live, arguments.manager.as_deref())?;
                Ok(changes.iter().map(|change| format!("{}: {change}", live.title())).collect())
            }
            None => Ok(vec![format!("{}: there is no live object", object.title())]),
        });
        match lines {
            Ok(lines) => {
                report.has_drift |= !lines.is_empty();
                lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
            }
            Err(problem) => {
                report.error(&file, object.location.as_ref(), format_args!("{}: {problem}", object.title()))
            }
        }
    }
    Ok(())
}

/// A live object without a namespace is of a kind that has none, whatever the wanted one says.
fn partner<'a>(wanted: &Object, index: &Index<'a>) -> Result<Option<&'a Object>, String> {
    if wanted.text("/metadata/name").is_empty() {
        return Err("it has no name to find the live object by".into());
    }
    let Some(namesakes) = index.get(&wanted.group_kind_and_name()) else { return Ok(None) };
    let found = match wanted.namespace() {
        "" if namesakes.len() > 1 => return Err("several namespaces have an object of this name; give it one".into()),
        "" => namesakes.values().next(),
        namespace => namesakes.get(namespace).or(namesakes.get("")),
    };
    match found.map_or(&[][..], Vec::as_slice) {
        [_, _, ..] => Err("the live object is there more than once".into()),
        found => Ok(found.first().copied()),
    }
}

fn changes(wanted: &Object, live: &Object, manager: Option<&str>) -> Result<Vec<Change>, String> {
    let (version, live_version) = (wanted.text("/apiVersion"), live.text("/apiVersion"));
    if version != live_version {
        return Err(format!("the live object is in {live_version:?}; get it in {version:?}"));
    }
    let mut configuration = ApplyConfiguration::new(&wanted.value).map_err(|error| error.to_string())?;
    let Some(manager) = manager else {
        return configuration.changed_values(&live.value).map_err(|error| error.to_string());
    };
    // kubectl sends a `null`, and so owns it.
    let mut nulls = Vec::new();
    find_nulls(&wanted.value, "", &mut nulls);
    for path in nulls {
        configuration = configuration.claim_as(&path, Value::Null).map_err(|error| error.to_string())?;
    }
    match configuration.drift(&live.value, manager).map_err(|error| error.to_string())? {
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

fn read(path: &Path, report: &mut Report) -> Vec<Object> {
    let mut reader = Reader { file: input::name(path), report, objects: Vec::new() };
    reader.items(input::open(path), true);
    reader.objects
}

struct Reader<'a> {
    file: String,
    report: &'a mut Report,
    objects: Vec<Object>,
}

impl Reader<'_> {
    fn items(&mut self, items: Result<Items, Error>, is_located: bool) {
        for item in self.report.check(&self.file, items).into_iter().flatten() {
            match self.report.check(&self.file, item) {
                Some(Item::Text(document)) => {
                    input::warn_of_encoding(&document, &self.file, self.report);
                    self.document(&document, is_located);
                }
                Some(body) => {
                    let Some(object) = self.report.check(&self.file, body.decode(false)) else { continue };
                    body.warn_of_unknown_fields(&object, &self.file, self.report);
                    // Protobuf cannot tell a zero from no value.
                    let text = json::to_vec_with(&object, &k8s_types::EncodeOptions::new().tidy(true));
                    self.items(text.and_then(|text| input::read(Cursor::new(text))), false);
                }
                None => {}
            }
        }
    }

    fn document(&mut self, document: &Document, is_located: bool) {
        if let Some(items) = document.items() {
            return items.iter().for_each(|item| self.document(item, is_located));
        }
        let value = document.decode::<AnyObject>().and_then(|_| document.decode());
        let location = is_located.then(|| document.location());
        self.objects.extend(self.report.check(&self.file, value).map(|value| Object { value, location }));
    }
}
