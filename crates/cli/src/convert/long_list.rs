//! Converting a long list a few items at a time. A first pass finds what is wrong, and only a second one writes.
//!
//! Each part is converted as a short list of its own, and its items are cut out of that output.

use std::io;

use k8s_types::api::runtime::RawExtension;
use k8s_types::yaml::Pieces;
use k8s_types::{DynamicObject, json};
use memchr::memmem;

use super::object::{Converter, Object};
use super::{Output, Target};
use crate::input::{self, body};
use crate::report::Report;

type Parts<'a> = Box<dyn Iterator<Item = Option<Vec<u8>>> + 'a>;

pub fn text(converter: &Converter<'_>, list: &Pieces, out: &mut Output<'_>, report: &mut Report) -> io::Result<()> {
    let head = converter.text(list.head(), report);
    let convert = |part, report: &mut Report| {
        let part = report.check(converter.file, part)?;
        converter.encode(&converter.text(&part, report)?, Some(list.head()), report)
    };
    let (mut length, mut is_good) = (0, true);
    for part in list.parts() {
        let mut found = Report::holding();
        let items = convert(part, &mut found).and_then(|bytes| items_in(converter, &bytes));
        (length, is_good) = (length + items.as_ref().map_or(0, Vec::len), is_good && items.is_some());
        // What concerns the list itself has been said of its head.
        let is_new = |path: &str| path.starts_with("items[") || head.is_some() && !is_good && path.is_empty();
        found.held.into_iter().filter(|it| is_new(it.location.path())).for_each(|it| report.add(it));
        if !is_good && !converter.arguments.strict {
            break;
        }
    }
    let parts = Box::new(list.parts().map(|part| convert(part, &mut Report::holding())));
    write(converter, head.filter(|_| is_good), length, parts, out, report)
}

pub fn body(
    converter: &Converter<'_>,
    bytes: &[u8],
    list: &body::List<'_>,
    out: &mut Output<'_>,
    report: &mut Report,
) -> io::Result<()> {
    let (errors_before, file) = (report.error_count(), converter.file);
    let head = converter.body(&list.head(), report);
    body::inspect_items(bytes, converter.arguments.strict, file, report, &mut |index, item, report| {
        if converter.warns_of_unknown_fields(true) {
            input::warn_of_unknown_numbers(&item, &format!("items[{index}]."), file, report);
        }
    });
    if report.error_count() > errors_before {
        return Ok(());
    }
    let convert = |part: Vec<u8>, report: &mut Report| {
        converter.encode(&converter.body(&part, &mut Report::holding())?, None, report)
    };
    let length: Option<usize> =
        list.parts().map(|part| Some(items_in(converter, &convert(part, report)?)?.len())).sum();
    let parts = Box::new(list.parts().map(|part| convert(part, &mut Report::holding())));
    write(converter, head.filter(|_| length.is_some()), length.unwrap_or(0), parts, out, report)
}

/// `head` is `None` if the first pass failed, and `length` is that of all the items.
fn write(
    converter: &Converter<'_>,
    head: Option<Object>,
    length: usize,
    parts: Parts<'_>,
    out: &mut Output<'_>,
    report: &mut Report,
) -> io::Result<()> {
    let Some([before, after]) = head.and_then(|head| around_items(converter, &head, length, report)) else {
        if report.error_count() == 0 {
            report.error(converter.file, None, "the list cannot be converted item by item");
        }
        return Ok(());
    };
    let comma: &[u8] = if converter.arguments.to == Target::Json { b"," } else { b"" };
    let items = parts.flatten().filter_map(|part| items_in(converter, &part));
    let items = items.enumerate().flat_map(|(at, items)| [if at == 0 { Vec::new() } else { comma.into() }, items]);
    out.document([before].into_iter().chain(items).chain([after]))
}

fn opener(converter: &Converter<'_>) -> &'static [u8] {
    match (converter.arguments.to, converter.arguments.pretty) {
        (Target::Yaml, _) => b"\nitems:\n",
        (_, true) => b"\n  \"items\": [",
        (_, false) => b"\"items\":[",
    }
}

/// Where the items end. In compact JSON, `text` has no list after them.
fn end_of_items(converter: &Converter<'_>, text: &[u8]) -> Option<usize> {
    match (converter.arguments.to, converter.arguments.pretty) {
        (Target::Yaml, _) => memchr::memchr_iter(b'\n', text)
            .map(|at| at + 1)
            .find(|at| !matches!(text.get(*at), Some(b' ' | b'-' | b'\n'))),
        (_, true) => memmem::find(text, b"\n  ]"),
        (_, false) => memchr::memrchr(b']', text),
    }
}

fn items_in(converter: &Converter<'_>, part: &[u8]) -> Option<Vec<u8>> {
    if converter.arguments.to == Target::Protobuf {
        return body::List::new(part).map(|list| list.items.into());
    }
    let rest = &part[memmem::find(part, opener(converter))? + opener(converter).len()..];
    Some(rest[..end_of_items(converter, rest)?].into())
}

/// The output before and after the items. Where they go shows in two outputs whose only items differ.
fn around_items(converter: &Converter<'_>, head: &Object, length: usize, report: &mut Report) -> Option<[Vec<u8>; 2]> {
    if converter.arguments.to == Target::Protobuf {
        return Some(body::List::new(&converter.encode(head, None, report)?)?.around(length));
    }
    let mut with_item = |name: &str| {
        let mut list: DynamicObject = json::from_slice(&json::to_vec(head).ok()?).ok()?;
        list.set("items", &serde_json::json!([{"metadata": {"name": name}}])).ok()?;
        let list = match head {
            Object::AsWritten(_) => Object::AsWritten(RawExtension::from_value(&list).ok()?),
            _ => Object::Decoded(list.decode().ok()?),
        };
        converter.encode(&list, None, report)
    };
    let (one, other) = (with_item("a")?, with_item("b")?);
    let inside = one.iter().zip(&other).position(|(one, other)| one != other)?;
    let start = memmem::rfind(&one[..inside], opener(converter))? + opener(converter).len();
    let is_compact = converter.arguments.to == Target::Json && !converter.arguments.pretty;
    let end = inside
        + if is_compact { memchr::memchr(b']', &one[inside..])? } else { end_of_items(converter, &one[inside..])? };
    Some([one[..start].into(), one[end..].into()])
}
