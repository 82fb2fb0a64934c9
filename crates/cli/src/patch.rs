//! `k8s-types patch` and `k8s-types diff`. They work on the documents as given, so no zero field appears.

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use k8s_types::patch::{self, Patch, PatchError, PatchType};
use k8s_types::{DecodeOptions, Error, json};
use serde_json::Value;

use crate::input::{self, Item};
use crate::report::Report;

/// A JSON patch's values are two levels down, and may be as deep as a document.
const JSON_PATCH_OPTIONS: DecodeOptions = DecodeOptions::new().max_depth(128 + 2);
const LEAST_LIMIT: usize = 64 << 20;

#[derive(clap::Args)]
pub struct PatchArguments {
    /// One object, in protobuf, JSON or YAML; `-` is standard input
    file: PathBuf,
    /// A file with the patch, in JSON or YAML; `-` is standard input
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
    check_usage(&arguments.file, &arguments.patch);
    let patch_type = arguments.format.patch_type();
    let inputs = read_object(&arguments.file, report).zip(read_patch(&arguments.patch, patch_type, report));
    let Some((mut object, patch)) = inputs else { return Ok(()) };
    match patch.apply_to_value(&mut object) {
        Ok(_) => return print(&object, &arguments.patch, out, report),
        Err(error) => explain(error, &arguments.file, &arguments.patch, report),
    }
    Ok(())
}

pub fn diff(arguments: &DiffArguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    check_usage(&arguments.old, &arguments.new);
    let inputs = read_object(&arguments.old, report).zip(read_object(&arguments.new, report));
    let Some((old, new)) = inputs else { return Ok(()) };
    match patch::diff_values(arguments.format.patch_type(), &old, &new) {
        Ok(patch) => return out.write_all(&patch.to_vec()).and_then(|()| writeln!(out)),
        Err(error) => explain(error, &arguments.old, &arguments.new, report),
    }
    Ok(())
}

fn print(value: &Value, blamed: &Path, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    report.check(&input::name(blamed), json::to_string(value)).map_or(Ok(()), |line| writeln!(out, "{line}"))
}

/// The kind is the first file's business, and all else the second's.
fn explain(error: PatchError, first: &Path, second: &Path, report: &mut Report) {
    let (blamed, option) = match error {
        PatchError::CustomResource(_) => (first, " (--type merge)"),
        PatchError::Codec(Error::MissingKind { .. }) => (first, ""),
        PatchError::Inexpressible { .. } => (second, " (--type json)"),
        _ => (second, ""),
    };
    report.error(&input::name(blamed), None, format_args!("{error}{option}"));
}

pub fn check_usage(first: &Path, second: &Path) {
    // kubectl takes a patch's text as an argument. It may hold a Secret's data, so it is not repeated as a file name.
    let is_text = |path: &Path| matches!(path.as_os_str().as_encoded_bytes(), [b'{' | b'[', ..]) && !path.exists();
    let problem = if input::is_stdin(first) && input::is_stdin(second) {
        "only one file can be standard input\n"
    } else if is_text(first) || is_text(second) {
        "expected the name of a file, found JSON; pass `-` and send the text to standard input\n"
    } else {
        return;
    };
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, problem).exit();
}

fn read_object(path: &Path, report: &mut Report) -> Option<Value> {
    let file = input::name(path);
    let object = read_one(read_all(path, report)?, &file, report)?;
    if !object.is_object() {
        report.error(&file, None, "expected an object");
        return None;
    }
    Some(object)
}

fn read_patch(path: &Path, patch_type: PatchType, report: &mut Report) -> Option<Patch> {
    let (file, text) = (input::name(path), read_all(path, report)?);
    // A stream that starts with `[` is YAML, which lacks some of JSON's escapes.
    let as_json = str::from_utf8(&text).ok().filter(|text| is_within_limit(text.as_bytes(), text.len()));
    let as_json = as_json.map(|text| json::from_str_with::<Vec<Value>>(text, &JSON_PATCH_OPTIONS));
    let body = match as_json {
        Some(Ok(operations)) => operations.into(),
        _ => read_one(text, &file, report)?,
    };
    let problem = match (patch_type, &body) {
        (PatchType::Json, Value::Array(_)) | (PatchType::Strategic | PatchType::Merge, Value::Object(_)) => {
            return Some(Patch::new(patch_type, body));
        }
        (PatchType::Json, _) => "a JSON patch is a list of operations; for an object, use --type strategic or merge",
        _ => "this type of patch is an object; for a list of operations, use --type json",
    };
    report.error(&file, None, problem);
    None
}

fn read_all(path: &Path, report: &mut Report) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = input::reader(path).and_then(|mut reader| reader.read_to_end(&mut bytes));
    report.check(&input::name(path), outcome.map_err(Error::from)).map(|_| bytes)
}

/// Whether the JSON of an input of this length may become a `Value`. The limit is 64 times the input, and its floor is
/// shared by both inputs, the result and its text.
fn is_within_limit(json: &[u8], input_len: usize) -> bool {
    tree_size(json) <= input_len.saturating_mul(64).max(LEAST_LIMIT / 4)
}

/// About what JSON text takes as a `Value`, which the library's limit does not count.
fn tree_size(json: &[u8]) -> usize {
    let cost = |pair: &[u8]| match pair {
        b"{}" => 1,
        [b'{', _] => 640,
        [b'[' | b',', _] => 64,
        _ => 1,
    };
    json.windows(2).map(cost).sum()
}

fn read_one(bytes: Vec<u8>, file: &str, report: &mut Report) -> Option<Value> {
    let (input_len, max) = (bytes.len(), bytes.len().saturating_mul(64).max(LEAST_LIMIT));
    let fits = |json: &[u8], report: &mut Report| {
        let fits = is_within_limit(json, input_len);
        if !fits {
            report.error(file, None, format_args!("the decoded size is over the limit of {max} bytes"));
        }
        fits.then_some(())
    };
    let items = input::read(Cursor::new(bytes));
    let items = items.and_then(|items| items.take(2).collect::<Result<Vec<_>, Error>>());
    match &report.check(file, items)?[..] {
        [] => report.error(file, None, input::NO_DOCUMENT),
        [Item::Text(document)] => {
            input::warn_of_encoding(document, file, report);
            fits(document.as_json(), report)?;
            return report.check(file, document.decode());
        }
        [body] => {
            let object = report.check(file, body.decode(false))?;
            body.warn_of_unknown_fields(&object, file, report);
            let text = report.check(file, json::to_vec(&object))?;
            fits(&text, report)?;
            return report.check(file, json::from_slice(&text));
        }
        _ => report.error(file, None, "expected one document, found several"),
    }
    None
}
