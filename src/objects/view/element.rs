//! How each type of field is read from its records.

use std::borrow::Cow;

use super::View;
use super::parts::{Parts, Site};
use crate::codecs::protobuf::reader::{OldFields, Reader};
use crate::objects::Error;
use crate::schema::{DecodeOptions, Value};
use crate::syntax::{text::lossy, wire::DELIMITED, wire::FIXED64, wire::Record, wire::VARINT};
use crate::values::{ByteString, Duration, IntOrString, MicroTime, Quantity, Str, Time};

pub trait Element<'a> {
    /// What a view gives for it.
    type Value;
    const WIRE_TYPE: u8 = DELIMITED;

    fn absent() -> Self::Value;
    fn from_record(record: Record<'a>, site: Site) -> Result<Self::Value, Error>;

    /// Of a scalar that recurs, the last one counts.
    #[inline]
    fn find(message: &Parts<'a>, site: Site) -> Result<Option<Self::Value>, Error> {
        let last = message.last(site.field().number, Self::WIRE_TYPE).map_err(|message| site.malformed(message))?;
        last.map(|(record, _)| Self::from_record(record, site)).transpose()
    }
}

macro_rules! scalar {
    ($ty:ty, $value:ty, $wire_type:expr, |$record:ident| $read:expr) => {
        impl<'a> Element<'a> for $ty {
            type Value = $value;
            const WIRE_TYPE: u8 = $wire_type;

            #[inline]
            fn absent() -> $value {
                Default::default()
            }

            #[inline(always)]
            fn from_record($record: Record<'a>, _: Site) -> Result<$value, Error> {
                Ok($read)
            }
        }
    };
}

scalar!(bool, bool, VARINT, |record| record.varint != 0);
scalar!(i32, i32, VARINT, |record| record.varint as i32);
scalar!(i64, i64, VARINT, |record| record.varint as i64);
scalar!(f64, f64, FIXED64, |record| record.contents.try_into().map_or(0.0, f64::from_le_bytes));
scalar!(Str, Cow<'a, str>, DELIMITED, |record| lossy(record.contents));
scalar!(ByteString, &'a [u8], DELIMITED, |record| record.contents);

/// Stands for RawExtension, FieldsV1 and a CRD's `JSON`, which a view gives as their bytes.
pub struct Raw;

/// What is a message on the wire, so that its pieces merge.
macro_rules! merging {
    (impl<$life:lifetime $(, $param:ident: $bound:path)?> $ty:ty, $value:ty, $absent:expr, $read:expr) => {
        impl<$life $(, $param: $bound)?> Element<$life> for $ty {
            type Value = $value;

            #[inline]
            fn absent() -> $value {
                $absent
            }

            #[inline]
            fn from_record(record: Record<$life>, site: Site) -> Result<$value, Error> {
                $read(Parts::One(record.contents), site)
            }

            #[inline]
            fn find(message: &Parts<$life>, site: Site) -> Result<Option<$value>, Error> {
                let parts = message.merged(site.field().number).map_err(|message| site.malformed(message))?;
                parts.map(|parts| $read(parts, site)).transpose()
            }
        }
    };
}

merging!(impl<'a, V: View<'a>> V, V, V::from_parts(Parts::EMPTY), |parts, _| Ok::<V, Error>(V::from_parts(parts)));
merging!(impl<'a> Raw, &'a [u8], &[], raw);
merging!(impl<'a> Time, Self, Self::default(), decoded::<Self>);
merging!(impl<'a> MicroTime, Self, Self::default(), decoded::<Self>);
merging!(impl<'a> Duration, Self, Self::default(), decoded::<Self>);
merging!(impl<'a> Quantity, Self, Self::default(), decoded::<Self>);
merging!(impl<'a> IntOrString, Self, Self::default(), decoded::<Self>);

fn raw(parts: Parts<'_>, site: Site) -> Result<&[u8], Error> {
    let last = parts.last(1, DELIMITED).map_err(|message| site.malformed(message))?;
    Ok(last.map_or(&[], |(record, _)| record.contents))
}

fn decoded<T: Value>(parts: Parts<'_>, site: Site) -> Result<T, Error> {
    let mut value = T::default();
    for piece in parts.pieces() {
        let outcome = Reader::new(piece, &DecodeOptions::new()).read_all(value.as_slot(), OldFields::Merged);
        outcome.map_err(|fault| fault.placed(*site.location().0))?;
    }
    Ok(value)
}

/// One entry of a map. Its value is replaced when it recurs, even if it is a message.
pub(super) fn entry<'a, E: Element<'a>>(record: Record<'a>, site: Site) -> Result<(Cow<'a, str>, E::Value), Error> {
    let last = |number, wire_type| {
        let entry = Parts::One(record.contents);
        let any = || Ok(entry.last(number, wire_type)?.map(|(record, _)| record));
        entry.usual(number, wire_type).map_or_else(any, Ok).map_err(|message| site.malformed(message))
    };
    let key = last(1, DELIMITED)?.map(|key| lossy(key.contents)).unwrap_or_default();
    Ok((key, last(2, E::WIRE_TYPE)?.map_or_else(|| Ok(E::absent()), |value| E::from_record(value, site))?))
}
