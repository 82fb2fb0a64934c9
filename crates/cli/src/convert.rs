//! `k8s-types convert`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use k8s_types::api::core::v1::List;
use k8s_types::api::runtime::RawExtension;
use k8s_types::yaml::Document;
use k8s_types::{AnyObject, DynamicObject, EncodeOptions, Error, HasMetadata, json, yaml};

use crate::form::Form;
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
    #[command(flatten)]
    form: Form,
}

impl Arguments {
    fn is_tidy(&self) -> bool {
        self.tidy || self.form.neat
    }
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
        Item::Protobuf(_) => {
            let mut object = report.check(file, item.decode(arguments.strict))?;
            arguments.form.give_to(&mut object, file, None, report);
            object
        }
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
            decode_text(document, arguments, file, report)?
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

/// A `List` and a list of custom resources keep their items as raw JSON, which the options would not reach.
fn decode_text(document: &Document, arguments: &Arguments, file: &str, report: &mut Report) -> Option<AnyObject> {
    let mut object: AnyObject = report.check(file, document.decode())?;
    let is_edited = arguments.drop_unknown || arguments.form.is_asked_for();
    let rewritten = |report: &mut Report| {
        let rewrite = |item: &Document| {
            let mut item = decode_text(item, arguments, file, report)?;
            if arguments.drop_unknown {
                item.drop_unknown_fields();
            }
            let text = json::to_vec_with(&item, &EncodeOptions::new().tidy(arguments.is_tidy()));
            report.check(file, text).map(RawExtension::from_bytes)
        };
        document.items().iter().flatten().map(rewrite).collect::<Option<Vec<_>>>()
    };
    if let Some(list) = object.downcast_mut::<List>().filter(|_| arguments.tidy || is_edited) {
        list.items = rewritten(report)?;
        list.metadata = if arguments.form.neat { Default::default() } else { std::mem::take(&mut list.metadata) };
    } else if let Some(list) = object.downcast_mut::<DynamicObject>()
        && is_edited
        && list.kind().ends_with("List")
        && document.items().is_some()
    {
        let items = rewritten(report)?;
        report.check(file, list.set("items", &items))?;
        if arguments.form.neat {
            *list.metadata_mut() = Default::default();
        }
    } else {
        arguments.form.give_to(&mut object, file, Some(&document.location()), report);
    }
    Some(object)
}

fn encode(object: &AnyObject, arguments: &Arguments) -> Result<Vec<u8>, Error> {
    let options = EncodeOptions::new().pretty(arguments.pretty).tidy(arguments.is_tidy());
    match arguments.to {
        Target::Json => json::to_vec_with(object, &options).map(|mut line| {
            line.push(b'\n');
            line
        }),
        Target::Yaml => yaml::to_string_with(object, &options).map(String::into_bytes),
        Target::Protobuf => object.to_protobuf(),
    }
}
