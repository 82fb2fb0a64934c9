//! `k8s-types convert`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use k8s_types::api::core::v1::List;
use k8s_types::api::runtime::RawExtension;
use k8s_types::yaml::Document;
use k8s_types::{AnyObject, DynamicObject, EncodeOptions, Error, json, yaml};

use crate::input::{self, Item};
use crate::report::Report;
use crate::{lifecycle, strict};

#[derive(clap::Args)]
pub struct Arguments {
    /// Protobuf, JSON or YAML; JSON and YAML may hold several documents
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The format to write; JSON is one line for each document
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// Indent JSON
    #[arg(long)]
    pretty: bool,
    /// Leave zero-valued noise, such as `status: {}`, out of JSON and YAML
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
    let Some(items) = report.check(&file, input::open(&arguments.file)) else { return Ok(()) };
    let (mut items, mut separator) = (items.peekable(), "");
    if items.peek().is_none() {
        report.error(&file, None, input::NO_DOCUMENT);
    }
    while let Some(item) = items.next() {
        let Some(item) = report.check(&file, item) else { continue };
        if arguments.to == Target::Protobuf && (items.peek().is_some() || report.error_count() > 0) {
            report.error(&file, None, "several documents cannot become one protobuf body; convert them one at a time");
            break;
        }
        let Some(object) = decode(&item, arguments, &file, report) else { continue };
        match (encode(&object, arguments), &item) {
            (Ok(bytes), _) => {
                out.write_all(separator.as_bytes())?;
                out.write_all(&bytes)?;
                // The input may be a stream that stays open.
                out.flush()?;
                separator = if arguments.to == Target::Yaml { "---\n" } else { "" };
            }
            (Err(error), Item::Text(document)) => report.error(&file, Some(&document.location()), error),
            (Err(error), Item::Protobuf(_)) => report.failure(&file, error),
        }
    }
    Ok(())
}

fn decode(item: &Item, arguments: &Arguments, file: &str, report: &mut Report) -> Option<AnyObject> {
    let errors_before = report.error_count();
    let mut object = match item {
        Item::Protobuf(_) => report.check(file, item.decode(arguments.strict))?,
        Item::Text(document) => {
            if arguments.strict {
                strict::check(document, file, report, &|_, _| {});
            } else {
                input::warn_of_encoding(document, file, report);
                lifecycle::check_kind(document, false, file, report);
            }
            if report.error_count() > errors_before {
                return None;
            }
            report.check(file, decode_text(document, arguments))?
        }
    };
    let crosses = matches!(item, Item::Protobuf(_)) != (arguments.to == Target::Protobuf);
    if crosses && !arguments.drop_unknown {
        item.warn_of_unknown_fields(&object, file, report);
    }
    if crosses || arguments.drop_unknown {
        object.drop_unknown_fields();
    }
    Some(object)
}

/// A `List` and a list of custom resources keep their items as raw JSON, which `--tidy` and `--drop-unknown` would not reach.
fn decode_text(document: &Document, arguments: &Arguments) -> Result<AnyObject, Error> {
    let mut object: AnyObject = document.decode()?;
    let rewrite = |item: &Document| {
        let mut item = decode_text(item, arguments)?;
        if arguments.drop_unknown {
            item.drop_unknown_fields();
        }
        json::to_vec_with(&item, &EncodeOptions::new().tidy(arguments.tidy)).map(RawExtension::from_bytes)
    };
    let items = || document.items().iter().flatten().map(rewrite).collect::<Result<Vec<_>, _>>();
    if let Some(list) = object.downcast_mut::<List>().filter(|_| arguments.tidy || arguments.drop_unknown) {
        list.items = items()?;
    } else if let Some(list) = object.downcast_mut::<DynamicObject>()
        && arguments.drop_unknown
        && list.kind().ends_with("List")
        && document.items().is_some()
    {
        list.set("items", &items()?)?;
    }
    Ok(object)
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
