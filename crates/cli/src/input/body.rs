//! The records of a protobuf body, for lists that are too long to decode at once.

use k8s_types::api::runtime::TypeMeta;
use k8s_types::prost::{self, Message};
use k8s_types::{AnyObject, DecodeOptions, KindInfo, protobuf};

use crate::report::Report;

pub const MAGIC: &[u8] = b"k8s\0";
/// The key of the message in an envelope, and of an item in a list.
const SECOND_FIELD: u8 = 0x12;
const SHORTEST: usize = 1 << 20;
const PART_BYTES: usize = 256 << 10;
const PART_ITEMS: usize = 500;

/// The contents of the length-delimited record at the start, and what follows it.
fn record(bytes: &[u8], key: u8) -> Option<(&[u8], &[u8])> {
    let mut rest = bytes.strip_prefix(&[key])?;
    let length = prost::decode_length_delimiter(&mut rest).ok()?;
    rest.split_at_checked(length)
}

/// A list as a server writes it, cut around its items.
pub struct List<'a> {
    /// The magic bytes and the kind.
    opening: &'a [u8],
    metadata: &'a [u8],
    pub items: &'a [u8],
    /// Fields that this release does not know.
    others: &'a [u8],
    closing: &'a [u8],
}

impl<'a> List<'a> {
    pub fn long(body: &'a [u8]) -> Option<Self> {
        let name = TypeMeta::decode(record(body.strip_prefix(MAGIC)?, 0x0a)?.0).ok()?;
        let item = KindInfo::find(&name.api_version, name.kind.strip_suffix("List")?);
        let is_typed = item.is_some_and(|item| item.plural.is_some() || item.kind == "PartialObjectMetadata");
        Self::new(body).filter(|list| list.items.len() >= SHORTEST && is_typed)
    }

    pub fn new(body: &'a [u8]) -> Option<Self> {
        let rest = record(body.strip_prefix(MAGIC)?, 0x0a)?.1;
        let (message, closing) = record(rest, SECOND_FIELD)?;
        let after_metadata = record(message, 0x0a).map_or(message, |(_, rest)| rest);
        let others = std::iter::successors(Some(after_metadata), |rest| Some(record(rest, SECOND_FIELD)?.1)).last()?;
        let before = |whole: &'a [u8], end: &[u8]| &whole[..whole.len() - end.len()];
        let (opening, metadata, items) =
            (before(body, rest), before(message, after_metadata), before(after_metadata, others));
        Some(Self { opening, metadata, items, others, closing })
    }

    /// What stands before and after items of this length.
    pub fn around(&self, items_len: usize) -> [Vec<u8>; 2] {
        let mut before = [self.opening, &[SECOND_FIELD]].concat();
        // A vector has room for it.
        _ = prost::encode_length_delimiter(self.metadata.len() + items_len + self.others.len(), &mut before);
        [[&before, self.metadata].concat(), [self.others, self.closing].concat()]
    }

    /// The list with no items.
    pub fn head(&self) -> Vec<u8> {
        self.around(0).concat()
    }

    /// The records of a few items each, with the index of the first.
    pub fn parts(&self) -> Vec<(usize, &'a [u8])> {
        let (mut parts, mut part, mut rest) = (Vec::new(), (0, self.items), self.items);
        let mut count = 0;
        while let Some((_, after)) = record(rest, SECOND_FIELD) {
            (rest, count) = (after, count + 1);
            let (first, length) = (part.0, part.1.len() - rest.len());
            if length >= PART_BYTES || count - first == PART_ITEMS || rest.is_empty() {
                parts.push((first, &part.1[..length]));
                part = (count, rest);
            }
        }
        parts
    }

    /// A short list of this kind, with the records of one part.
    pub fn with_items(&self, items: &[u8]) -> Vec<u8> {
        let [before, after] = Self { metadata: &[], others: &[], ..*self }.around(items.len());
        [&before, items, &after].concat()
    }
}

/// Decodes each item of a list. `inspect` may give the object back, for the next item to be decoded into.
pub fn inspect_items(
    body: &[u8],
    strict: bool,
    file: &str,
    report: &mut Report,
    inspect: &mut dyn FnMut(usize, AnyObject, &mut Report) -> Option<AnyObject>,
) {
    let options = DecodeOptions::new().strict(strict).max_frame_size(usize::MAX);
    let (mut items, mut index) = (protobuf::ListReader::with_options(body, &options), 0);
    while let Some(item) = items.next() {
        if let Some(spare) = report.check(file, item).and_then(|item| inspect(index, item, report)) {
            items.reuse(spare);
        }
        index += 1;
    }
}

/// Reports what is wrong with the items of a list, and with `warns` the fields that they would lose as text.
///
/// Only in the whole list does a finding have its index and its offset, so a part cannot report it.
pub fn report_on_items(body: &[u8], strict: bool, warns: bool, file: &str, report: &mut Report) {
    inspect_items(body, strict, file, report, &mut |index, item, report| {
        if warns {
            super::warn_of_unknown_numbers(&item, &format!("items[{index}]."), file, report);
        }
        Some(item)
    });
}
