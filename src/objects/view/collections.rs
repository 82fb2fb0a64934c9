//! Views of lists and maps.

use std::borrow::Cow;
use std::fmt;

use super::parts::{Parts, Site};
use crate::objects::Error;
use crate::syntax::wire::{self, DELIMITED, Malformed, Record, Records, WRONG_WIRE_TYPE};

/// The items of a list field. It ends after the first error in the message around them.
#[derive(Clone)]
pub struct ListView<'a, T> {
    parts: Parts<'a>,
    next_piece: usize,
    records: Records<'a>,
    /// What is left of a record that holds several numbers.
    packed: &'a [u8],
    site: Site,
    wire_type: u8,
    read: fn(Record<'a>, Site) -> Result<T, Error>,
}

impl<'a, T> ListView<'a, T> {
    pub(super) fn new(
        parts: Parts<'a>,
        site: Site,
        wire_type: u8,
        read: fn(Record<'a>, Site) -> Result<T, Error>,
    ) -> Self {
        Self { parts, next_piece: 0, records: Records::new(&[]), packed: &[], site, wire_type, read }
    }

    #[inline]
    fn next_record(&mut self) -> Result<Option<Record<'a>>, Malformed> {
        let (number, wire_type) = (self.site.field().number, self.wire_type);
        while self.packed.is_empty() {
            match self.records.next().transpose()? {
                Some(record) if record.number != number => {}
                Some(record) if record.wire_type == wire_type => return Ok(Some(record)),
                Some(record) if record.wire_type == DELIMITED => self.packed = record.contents,
                Some(_) => return Err(WRONG_WIRE_TYPE),
                None => {
                    let Some(piece) = self.parts.pieces().get(self.next_piece) else { return Ok(None) };
                    (self.records, self.next_piece) = (Records::new(piece), self.next_piece + 1);
                }
            }
        }
        let mut len = 0;
        let (varint, contents) = wire::value(self.packed, &mut len, wire_type)?;
        self.packed = &self.packed[len..];
        Ok(Some(Record { number, wire_type, varint, contents }))
    }
}

impl<T> Iterator for ListView<'_, T> {
    type Item = Result<T, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.next_record() {
            Ok(record) => record.map(|record| (self.read)(record, self.site)),
            Err(message) => {
                *self = Self::new(Parts::EMPTY, self.site, self.wire_type, self.read);
                Some(Err(self.site.malformed(message)))
            }
        }
    }
}

/// The entries of a map field, in wire order. Of two with one key, the decoder keeps the later.
#[derive(Clone)]
pub struct MapView<'a, V>(pub(super) ListView<'a, (Cow<'a, str>, V)>);

impl<V> MapView<'_, V> {
    /// The value of a key, among the entries that have not been iterated over.
    pub fn get(&self, key: &str) -> Result<Option<V>, Error> {
        let mut entries = ListView { parts: self.0.parts.clone(), records: self.0.records.clone(), ..self.0 };
        entries.try_fold(None, |found, entry| entry.map(|(name, value)| if name == key { Some(value) } else { found }))
    }
}

impl<'a, V> Iterator for MapView<'a, V> {
    type Item = Result<(Cow<'a, str>, V), Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl<T> fmt::Debug for ListView<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ListView({})", self.site.location())
    }
}

impl<V> fmt::Debug for MapView<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MapView({})", self.0.site.location())
    }
}
