//! From a value of any kind to the objects that it stands for: itself, or the items of a list.
//!
//! Reading a `List` reaches the code of every kind. What leads there is `inline`, so only a caller compiles it.

use std::any::Any;

use super::NoDefaults;
use super::rule::any;
use super::walk::Edit;
use crate::messages::meta::v1::ObjectMeta;
use crate::objects::{AnyObject, Error, json};
use crate::schema::reflect::{self, List, Mut, Ref, Reflect};
use crate::schema::{ApiVersion, Format, KindInfo, TypeName};
use crate::values::RawJson;

type Outcome = Result<bool, NoDefaults>;

pub(in crate::server) fn edit_typed(object: &mut AnyObject, edit: &dyn Fn(&mut dyn Reflect) -> Outcome) -> Outcome {
    match object.message_mut() {
        Some(message) => edit(message),
        None => Err(NoDefaults::Kind(TypeName::new(object.api_version(), object.kind()))),
    }
}

/// Edits the object or the list's items, or else nothing if any of them is not of a stable kind.
#[inline]
pub(super) fn edit_stable(message: &mut dyn Reflect, edit: Edit<'_>) -> Outcome {
    let has_no_rules = |kind: &&KindInfo| kind.message.is_custom() || !ApiVersion::new(kind.api_version).is_stable();
    if let Some(kind) = message.message_info().kind.filter(has_no_rules) {
        return Err(NoDefaults::Kind(kind.type_name()));
    }
    edit_objects(message, edit, &|item| edit_typed(item, &|item| edit_stable(item, edit)))
}

/// `edit_any` is for the items of a `List`, which may be of any kind.
#[inline]
pub(super) fn edit_objects(
    message: &mut dyn Reflect,
    edit: Edit<'_>,
    edit_any: &dyn Fn(&mut AnyObject) -> Outcome,
) -> Outcome {
    let items = message.message_info().position("items", 0);
    let Some(Mut::List(items)) = items.map(|at| message.slot_at(at)) else { return Ok(edit(message)) };
    let mut rewritten = rewrite_raw_items(items, edit_any)?.into_iter();
    Ok(any(0..items.count(), |at| match (items.item_or_push(at), rewritten.next().flatten()) {
        (Mut::Message(item), _) => edit(item),
        (Mut::Raw(item), Some(new)) => {
            *item = new;
            true
        }
        _ => false,
    }))
}

/// For each raw item, its new bytes if the edit changes it. An item keeps its format.
#[inline]
fn rewrite_raw_items(
    items: &dyn List,
    edit: &dyn Fn(&mut AnyObject) -> Outcome,
) -> Result<Vec<Option<RawJson>>, NoDefaults> {
    let rewrite = |(index, item): (usize, Ref<'_>)| {
        let Ref::Raw(raw) = item else { return Ok(None) };
        let unreadable = |error: Error| NoDefaults::UnreadableItem { index, reason: error.to_string() };
        let mut object = AnyObject::from_slice(raw.as_json()).map_err(unreadable)?;
        if !edit(&mut object)? {
            return Ok(None);
        }
        let is_protobuf = Format::detect(raw.as_json()) == Format::Protobuf;
        let bytes = if is_protobuf { object.to_protobuf() } else { json::to_vec(&object) };
        bytes.map(|bytes| Some(RawJson::new(bytes))).map_err(unreadable)
    };
    reflect::items(items).enumerate().map(rewrite).collect()
}

/// The field `metadata`, if it is a `T`.
pub(super) fn metadata<T: Any>(object: &mut dyn Reflect) -> Option<&mut T> {
    match object.slot_at(object.message_info().position("metadata", 0)?) {
        Mut::Message(metadata) => (metadata as &mut dyn Any).downcast_mut(),
        _ => None,
    }
}

/// `None` for a template, whose metadata a server stores as it is.
pub(super) fn own_metadata(object: &mut dyn Reflect) -> Option<(&'static KindInfo, &mut ObjectMeta)> {
    object.message_info().kind.zip(metadata(object))
}
