//! `k8s-types convert`.

mod form;
mod long_list;
mod object;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::ValueEnum;
use form::Form;
use k8s_types::yaml::Document;
use object::{Converter, Object};

use crate::input::{self, Entry, Item, body};
use crate::report::Report;

#[derive(clap::Args)]
pub struct Arguments {
    /// Protobuf, JSON or YAML: objects, lists, a watch, or what `etcdctl get` prints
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
    /// Change only the format: add no zero field, and take any document
    #[arg(long, conflicts_with_all = ["tidy", "drop_unknown", "defaults", "neat"])]
    as_written: bool,
    #[command(flatten)]
    form: Form,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    Json,
    Yaml,
    Protobuf,
}

pub fn run(arguments: &Arguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    if arguments.as_written && arguments.to == Target::Protobuf {
        crate::bad_usage("protobuf cannot keep an object as written; leave out --as-written");
    }
    let mut entries = input::open(&arguments.file).flat_map(with_dump_opened).peekable();
    if entries.peek().is_none() {
        report.error(&input::name(&arguments.file), None, input::NO_DOCUMENT);
    }
    let mut out = Output { out, separator: "", to: arguments.to };
    while let Some((file, item)) = entries.next() {
        let Some(item) = report.check(&file, item) else { continue };
        let event = if let Item::Text(text) = &item { event_in(text.head()) } else { None };
        let is_event = event.is_some() || matches!(item, Item::Event(..));
        if arguments.to == Target::Protobuf && !is_event && (entries.peek().is_some() || report.error_count() > 0) {
            report.error(&file, None, "several documents cannot become one protobuf body; convert them one at a time");
            break;
        }
        let converter = Converter { arguments, file: &file };
        let (object, document) = match (&item, &event) {
            (_, Some((type_, document))) => {
                (converter.text(document, report).map(|it| it.in_event(type_)), Some(document))
            }
            (Item::Event(type_, bytes), _) => (converter.body(bytes, report).map(|it| it.in_event(type_)), None),
            (Item::Text(text), _) if text.is_long_list() => {
                long_list::text(&converter, text, &mut out, report)?;
                continue;
            }
            (Item::Text(text), _) => (converter.text(text.head(), report), Some(text.head())),
            (Item::Protobuf(bytes), _) => match body::List::long(bytes) {
                Some(list) => {
                    long_list::body(&converter, bytes, &list, &mut out, report)?;
                    continue;
                }
                None => (converter.body(bytes, report), None),
            },
        };
        if let Some(bytes) = object.and_then(|object: Object| converter.encode(&object, document, report)) {
            out.document([Ok(bytes)])?;
        }
    }
    Ok(())
}

fn with_dump_opened((file, item): Entry) -> input::Entries {
    match if let Ok(Item::Text(text)) = &item { input::values_in(text.head(), &file) } else { None } {
        Some(values) => Box::new(values),
        None => Box::new(std::iter::once((file, item))),
    }
}

/// The type and the object, if this is an event of a watch.
fn event_in(document: &Document) -> Option<(String, Document)> {
    let type_: String = document.type_name().kind().is_empty().then(|| document.field("type")?.decode().ok())??;
    let is_known = ["ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR"].contains(&&*type_);
    Some((type_, document.field("object").filter(|_| is_known)?))
}

struct Output<'a> {
    out: &'a mut dyn Write,
    separator: &'static str,
    to: Target,
}

impl Output<'_> {
    fn document(&mut self, pieces: impl IntoIterator<Item = io::Result<Vec<u8>>>) -> io::Result<()> {
        self.out.write_all(self.separator.as_bytes())?;
        self.separator = if self.to == Target::Yaml { "---\n" } else { "" };
        pieces.into_iter().try_for_each(|piece| self.out.write_all(&piece?))?;
        // The input may be a stream that stays open.
        self.out.flush()
    }
}
