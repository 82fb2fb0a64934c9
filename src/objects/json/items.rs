//! Objects as they stand in a list or a watch.

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::codecs::json::type_meta;
use crate::messages::meta::v1::ObjectMeta;
use crate::objects::Error;
use crate::schema::DecodeOptions;
use crate::syntax::{Location, Node, text::offset_in};

/// Decodes an item of `list`. Servers leave the kind off built-in items, which a type for any kind then needs.
pub(crate) fn decode_item<T: DeserializeOwned>(item: &[u8], list: &[u8], options: &DecodeOptions) -> Result<T, Error> {
    super::from_slice_with(item, options).or_else(|error| match &error {
        Error::MissingKind { location, .. } if location.path().is_empty() => {
            with_type_of_list(item, list).map_or(Err(error), |item| super::from_slice_with(&item, options))
        }
        _ => Err(error),
    })
}

/// Adds what `item` does not say of itself at its end, where it moves no offsets.
pub(crate) fn with_type_of_list(item: &[u8], list: &[u8]) -> Option<Vec<u8>> {
    let (api_version, list_kind) = type_meta(list);
    let kind = list_kind.strip_suffix("List").filter(|kind| !kind.is_empty())?;
    let own = type_meta(item);
    const ROOM_FOR_KEYS: usize = 32;
    let mut typed = Vec::with_capacity(item.len() + api_version.len() + kind.len() + ROOM_FOR_KEYS);
    typed.extend_from_slice(item.strip_suffix(b"}")?);
    for (key, own, inherited) in [("\"apiVersion\":", own.0, &*api_version), ("\"kind\":", own.1, kind)] {
        if own.is_empty() {
            typed.extend((typed.trim_ascii_end() != b"{").then_some(b','));
            typed.extend([key.as_bytes(), &super::to_vec(inherited).ok()?].concat());
        }
    }
    typed.push(b'}');
    Some(typed)
}

/// Reads only the `metadata` of an object.
pub(crate) fn metadata(object: &[u8], options: &DecodeOptions) -> Result<ObjectMeta, Error> {
    let Some(member) = Node::of(object).first("metadata") else {
        super::from_slice::<IgnoredAny>(object)?;
        let message = "the object has no `metadata`".into();
        return Err(Error::InvalidValue { message, location: Location::at_offset(0) });
    };
    super::from_slice_with(member.text, options)
        .map_err(|error| error.within("metadata", offset_in(object, member.text)))
}

/// Names an object that could not be decoded.
pub(crate) fn salvage_metadata(object: &[u8], options: &DecodeOptions) -> Option<Box<ObjectMeta>> {
    metadata(object, &options.for_salvage()).ok().map(Box::new)
}
