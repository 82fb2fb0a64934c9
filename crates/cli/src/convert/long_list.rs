//! Converting a long list a few items at a time. Nothing is written until all of it is known to be good.
//!
//! Each part is converted as a short list of its own, and its items are cut out of that output.

use std::io;
use std::ops::ControlFlow;

use k8s_types::api::runtime::RawExtension;
use k8s_types::yaml::Pieces;
use k8s_types::{DynamicObject, json};
use memchr::memmem;

use super::object::{Converter, Object};
use super::{Output, Target};
use crate::cores;
use crate::input::body;
use crate::report::Report;

/// The output for the items of one part. It waits compressed, and so takes a small share of the input's memory.
struct Held {
    compressed: Box<[u8]>,
    len: usize,
}

impl Held {
    fn new(converter: &Converter<'_>, output: &[u8]) -> Option<Self> {
        let items = items_in(converter, output)?;
        Some(Self { compressed: lz4_flex::block::compress(items)[..].into(), len: items.len() })
    }
}

pub fn text(converter: &Converter<'_>, list: &Pieces, out: &mut Output<'_>, report: &mut Report) -> io::Result<()> {
    let head = converter.text(list.head(), report);
    let convert = |part| {
        let mut found = Report::holding();
        let object = found.check(converter.file, part).and_then(|part| converter.text(&part, &mut found));
        let output = object.and_then(|object| converter.encode(&object, Some(list.head()), &mut found));
        (output.and_then(|output| Held::new(converter, &output)), found)
    };
    let (mut parts, mut is_good) = (Vec::new(), true);
    cores::over_parts(list, convert, |(part, found)| {
        is_good &= part.is_some();
        parts.extend(part);
        // What concerns the list itself has been said of its head.
        let is_new =
            |path: &str| path.starts_with("items[") || head.is_some() && !is_good && matches!(path, "" | "items");
        found.held.into_iter().filter(|it| is_new(it.location.path())).for_each(|it| report.add(it));
        if is_good || converter.arguments.strict { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    write(converter, head.filter(|_| is_good), &parts, out, report)
}

pub fn body(
    converter: &Converter<'_>,
    bytes: &[u8],
    list: &body::List<'_>,
    out: &mut Output<'_>,
    report: &mut Report,
) -> io::Result<()> {
    let (head, records) = (converter.body(&list.head(), report), list.parts());
    let convert = |at: usize| {
        let (mut in_input, mut in_output) = (Report::holding(), Report::holding());
        let object = converter.body(&list.with_items(records[at].1), &mut in_input);
        let output = object.and_then(|object| converter.encode(&object, None, &mut in_output));
        (output.and_then(|output| Held::new(converter, &output)), !in_input.held.is_empty(), in_output)
    };
    let (mut parts, mut has_findings) = (Vec::new(), false);
    cores::in_order("parts", records.len(), convert, |(part, has_any, in_output)| {
        has_findings |= has_any;
        report.absorb(in_output);
        let Some(part) = part else { return ControlFlow::Break(()) };
        parts.push(part);
        ControlFlow::Continue(())
    });
    if has_findings {
        let (strict, warns) = (converter.arguments.strict, converter.warns_of_unknown_fields(true));
        body::report_on_items(bytes, strict, warns, converter.file, report);
    }
    write(converter, head.filter(|_| parts.len() == records.len()), &parts, out, report)
}

/// `head` is `None` if any part failed.
fn write(
    converter: &Converter<'_>,
    head: Option<Object>,
    parts: &[Held],
    out: &mut Output<'_>,
    report: &mut Report,
) -> io::Result<()> {
    let length = parts.iter().map(|part| part.len).sum();
    let Some([before, after]) = head.and_then(|head| around_items(converter, &head, length, report)) else {
        if report.error_count() == 0 {
            report.error(converter.file, None, "the list cannot be converted item by item");
        }
        return Ok(());
    };
    let comma: &[u8] = if converter.arguments.to == Target::Json { b"," } else { b"" };
    let items = parts.iter().enumerate().flat_map(|(at, part)| {
        let items = lz4_flex::block::decompress(&part.compressed, part.len).map_err(io::Error::other);
        [Ok(if at == 0 { Vec::new() } else { comma.into() }), items]
    });
    out.document([Ok(before)].into_iter().chain(items).chain([Ok(after)]))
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

fn items_in<'a>(converter: &Converter<'_>, part: &'a [u8]) -> Option<&'a [u8]> {
    if converter.arguments.to == Target::Protobuf {
        return body::List::new(part).map(|list| list.items);
    }
    let rest = &part[memmem::find(part, opener(converter))? + opener(converter).len()..];
    Some(&rest[..end_of_items(converter, rest)?])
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
