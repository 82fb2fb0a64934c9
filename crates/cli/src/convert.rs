//! `k8s-types convert`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use k8s_types::{AnyObject, EncodeOptions, Error, Format, json, yaml};

use crate::input::{self, Item};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Arguments {
    /// Protobuf, JSON or YAML; JSON and YAML may hold several documents
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The format to write; JSON is one line for each document
    #[arg(long)]
    to: Target,
    /// Indent JSON
    #[arg(long)]
    pretty: bool,
    /// Leave out zero-valued noise such as `status: {}`
    #[arg(long)]
    tidy: bool,
    /// Make unknown and duplicate fields an error
    #[arg(long)]
    strict: bool,
    /// Drop unknown fields, without a warning
    #[arg(long)]
    drop_unknown: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    Json,
    Yaml,
    Protobuf,
}

pub fn run(arguments: &Arguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    let file = input::name(&arguments.file);
    let Some(items) = report.check(&file, input::open(&arguments.file, false)) else { return Ok(()) };
    let (mut items, mut written) = (items.peekable(), 0);
    if items.peek().is_none() {
        report.error(&file, None, "the input has no document");
    }
    while let Some(item) = items.next() {
        let Some(item) = report.check(&file, item) else { continue };
        if arguments.to == Target::Protobuf && (items.peek().is_some() || report.has_errors()) {
            report.error(&file, None, "several documents cannot become one protobuf body; convert them one at a time");
            break;
        }
        let Some(object) = decode(&item, arguments, &file, report) else { continue };
        if let Some(bytes) = report.check(&file, encode(&object, arguments)) {
            out.write_all(if arguments.to == Target::Yaml && written > 0 { b"---\n" } else { b"" })?;
            out.write_all(&bytes)?;
            written += 1;
        }
    }
    Ok(())
}

fn decode(item: &Item, arguments: &Arguments, file: &str, report: &mut Report) -> Option<AnyObject> {
    let mut object = report.check(file, item.decode(arguments.strict))?;
    // A `List` keeps its items as raw JSON, so strict mode has to look at them itself.
    if arguments.strict && object.kind() == "List" {
        let inner = item.document().and_then(|list| list.items()).unwrap_or_default();
        let failures =
            inner.into_iter().filter(|inner| report.check(file, Item::Text(inner.clone()).decode(true)).is_none());
        if failures.count() > 0 {
            return None;
        }
    }
    if arguments.drop_unknown {
        object.drop_unknown_fields();
    }
    let (kept, target) =
        if arguments.to == Target::Protobuf { (Format::Protobuf, "protobuf") } else { (Format::Json, "JSON or YAML") };
    let location = item.document().map(|document| document.location());
    for field in object.list_unknown_fields().iter().filter(|field| field.format != kept) {
        report.warning(
            file,
            location.as_ref(),
            format_args!("the unknown field {field} cannot cross to {target}, and is left out"),
        );
    }
    Some(object)
}

fn encode(object: &AnyObject, arguments: &Arguments) -> Result<Vec<u8>, Error> {
    let options = EncodeOptions::new().pretty(arguments.pretty).tidy(arguments.tidy);
    match arguments.to {
        Target::Json => json::to_vec_with(object, &options).map(|mut line| {
            line.push(b'\n');
            line
        }),
        Target::Yaml => yaml::to_string_with(object, &options).map(String::into_bytes),
        Target::Protobuf => object.to_protobuf(),
    }
}
