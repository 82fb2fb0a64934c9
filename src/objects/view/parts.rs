//! The bytes of one message, and finding a field in them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::lookup::{Lookup, only_record};
use super::{Element, ListView, MapView};
use crate::objects::Error;
use crate::schema::{FieldInfo, MessageInfo};
use crate::syntax::Location;
use crate::syntax::wire::{self, DELIMITED, Malformed, Record, Records, WRONG_WIRE_TYPE};

/// A message field that recurs is the merge of all its pieces. Servers send one.
#[derive(Clone)]
pub enum Parts<'a> {
    One(&'a [u8]),
    Many(Arc<Vec<&'a [u8]>>),
}

/// A field, by its message and its position there.
#[derive(Clone, Copy)]
pub struct Site(pub(crate) &'static MessageInfo, pub(crate) usize);

impl Site {
    #[inline]
    pub(super) fn field(self) -> &'static FieldInfo {
        &self.0.fields[self.1]
    }

    /// A view does not know what it is a part of, so the path starts at its own type.
    pub(super) fn location(self) -> Location {
        Location::at_path(format!("{}.{}", self.0.name, self.field().json_name))
    }

    #[cold]
    pub(super) fn malformed(self, message: Malformed) -> Error {
        Error::Syntax { message: message.into(), location: self.location() }
    }
}

impl<'a> Parts<'a> {
    pub(super) const EMPTY: Self = Self::One(&[]);

    #[inline]
    pub(super) fn pieces(&self) -> &[&'a [u8]] {
        match self {
            Self::One(bytes) => std::slice::from_ref(bytes),
            Self::Many(pieces) => pieces,
        }
    }

    pub(super) fn joined(&self) -> Cow<'a, [u8]> {
        match self {
            Self::One(bytes) => Cow::Borrowed(bytes),
            Self::Many(pieces) => Cow::Owned(pieces.concat()),
        }
    }

    pub(crate) fn describe(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{name}(<{} bytes>)", self.pieces().iter().map(|piece| piece.len()).sum::<usize>())
    }

    /// The last record with a number, and how many there are.
    pub(super) fn last(&self, number: u32, wire_type: u8) -> Result<Option<(Record<'a>, usize)>, Malformed> {
        let (mut last, mut count) = (None, 0);
        for record in self.pieces().iter().flat_map(|piece| Records::new(piece)) {
            match record? {
                record if record.number != number => {}
                record if record.wire_type == wire_type => (last, count) = (Some(record), count + 1),
                _ => return Err(WRONG_WIRE_TYPE),
            }
        }
        Ok(last.map(|record| (record, count)))
    }

    /// The record of a field that occurs at most once in a well-formed message. `None` says nothing about the field.
    #[inline(always)]
    pub(super) fn usual(&self, number: u32, wire_type: u8) -> Option<Option<Record<'a>>> {
        let Self::One(bytes) = self else { return None };
        match only_record(bytes, number << 3 | u32::from(wire_type)) {
            Lookup::At(mut at) => {
                let (varint, contents) = wire::value(bytes, &mut at, wire_type).ok()?;
                Some(Some(Record { number, wire_type, varint, contents }))
            }
            Lookup::Absent => Some(None),
            Lookup::Unusual => None,
        }
    }

    /// Every piece of a message field.
    pub(super) fn merged(&self, number: u32) -> Result<Option<Self>, Malformed> {
        Ok(match self.last(number, DELIMITED)? {
            None => None,
            Some((record, 1)) => Some(Self::One(record.contents)),
            Some(_) => Some(self.gather(number)),
        })
    }

    #[cold]
    fn gather(&self, number: u32) -> Self {
        let records = self.pieces().iter().flat_map(|piece| Records::new(piece)).flatten();
        Self::Many(Arc::new(records.filter(|record| record.number == number).map(|record| record.contents).collect()))
    }

    /// The inline struct that holds a field on the wire.
    fn inline_holder(&self, info: &MessageInfo, holder: u8) -> Result<Self, Malformed> {
        let Some(inline) = usize::from(holder).checked_sub(1).and_then(|at| info.inline.get(at)) else {
            return Ok(self.clone());
        };
        Ok(self.inline_holder(info, inline.parent)?.merged(inline.number)?.unwrap_or(Self::EMPTY))
    }

    fn holder_of(&self, site: Site) -> Result<Self, Error> {
        self.inline_holder(site.0, site.field().holder).map_err(|message| site.malformed(message))
    }

    #[inline]
    pub(crate) fn pointer<E: Element<'a>>(&self, site: Site) -> Result<Option<E::Value>, Error> {
        match self.usual_field(site, E::WIRE_TYPE) {
            Some(record) => record.map(|record| E::from_record(record, site)).transpose(),
            None => self.any_field::<E>(site),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn value<E: Element<'a>>(&self, site: Site) -> Result<E::Value, Error> {
        match self.usual_field(site, E::WIRE_TYPE) {
            Some(Some(record)) => E::from_record(record, site),
            Some(None) => Ok(E::absent()),
            None => Ok(self.any_field::<E>(site)?.unwrap_or_else(E::absent)),
        }
    }

    #[inline(always)]
    fn usual_field(&self, site: Site, wire_type: u8) -> Option<Option<Record<'a>>> {
        let field = site.field();
        if field.holder == 0 { self.usual(field.number, wire_type) } else { None }
    }

    #[inline(never)]
    fn any_field<E: Element<'a>>(&self, site: Site) -> Result<Option<E::Value>, Error> {
        E::find(&self.holder_of(site)?, site)
    }

    pub(crate) fn list<E: Element<'a>>(&self, site: Site) -> Result<ListView<'a, E::Value>, Error> {
        Ok(ListView::new(self.holder_of(site)?, site, E::WIRE_TYPE, E::from_record))
    }

    pub(crate) fn map<E: Element<'a>>(&self, site: Site) -> Result<MapView<'a, E::Value>, Error> {
        Ok(MapView(ListView::new(self.holder_of(site)?, site, DELIMITED, super::element::entry::<E>)))
    }
}
