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

    /// The items, as short lists of this kind.
    pub fn parts(&self) -> impl Iterator<Item = Vec<u8>> {
        let (bare, mut rest) = (Self { metadata: &[], others: &[], ..*self }, self.items);
        std::iter::from_fn(move || {
            let ends = std::iter::successors(Some(rest), |rest| Some(record(rest, SECOND_FIELD)?.1)).skip(1);
            let mut lengths = ends.map(|end| rest.len() - end.len()).zip(1..);
            let (length, _) =
                lengths.find(|&(length, count)| length >= PART_BYTES || count == PART_ITEMS || length == rest.len())?;
            let ([before, after], items) = (bare.around(length), rest.split_off(..length)?);
            Some([&before, items, &after].concat())
        })
    }
}

/// Decodes each item of a long list, so that what is found has its place in the whole.
pub fn inspect_items(
    body: &[u8],
    strict: bool,
    file: &str,
    report: &mut Report,
    inspect: &mut dyn FnMut(usize, AnyObject, &mut Report),
) {
    let options = DecodeOptions::new().strict(strict).max_frame_size(usize::MAX);
    for (index, item) in protobuf::ListReader::with_options(body, &options).enumerate() {
        report.check(file, item).into_iter().for_each(|item| inspect(index, item, report));
    }
}
