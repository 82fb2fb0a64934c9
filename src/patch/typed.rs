//! Patching typed objects by way of their JSON.

use std::any::Any;
use std::cell::OnceCell;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::tree::{Node, Shape, Trail};
use super::{Patch, PatchError, PatchType, embedded, merge};
use crate::visit::Style;
use crate::visit::call_state::observed_by;
use crate::{AnyObject, DynamicObject, Error, HasMetadata, KindInfo, json};

/// The JSON of a typed object.
pub(super) enum Document<'a> {
    Text(Vec<u8>),
    /// Encoding a value would recurse before its depth is checked.
    Value(&'a Value),
}

impl<'a> Document<'a> {
    pub(super) fn of<T: Serialize + 'static>(object: &'a T, style: Style) -> Result<Self, Error> {
        match (object as &dyn Any).downcast_ref() {
            Some(value) => Ok(Self::Value(value)),
            None => encode(object, style).map(Self::Text),
        }
    }

    pub(super) fn tree(&self) -> Result<Node<'_>, PatchError> {
        match self {
            Self::Text(text) => checked(text),
            Self::Value(value) => Node::from_value(value),
        }
    }
}

pub(super) fn encode<T: Serialize + 'static>(object: &T, style: Style) -> Result<Vec<u8>, Error> {
    let any = object as &dyn Any;
    match any.downcast_ref().or_else(|| any.downcast_ref::<AnyObject>()?.downcast_ref()) {
        Some(dynamic) => encode_dynamic(dynamic),
        None => encode_as_it_is(object, style),
    }
}

fn encode_as_it_is<T: Serialize>(object: &T, style: Style) -> Result<Vec<u8>, Error> {
    json::append(object, style, Vec::with_capacity(4096))
}

/// A dynamic object writes its metadata anew once that is edited, which would read as the removal of its explicit
/// zeros. So for comparing, it is written anew every time.
fn encode_dynamic(object: &DynamicObject) -> Result<Vec<u8>, Error> {
    let text = json::to_vec(object)?;
    if Node::Text(&text).member("metadata").is_none_or(|metadata| metadata.shape() != Shape::Object) {
        return Ok(text);
    }
    let mut copy = object.clone();
    copy.set("metadata", object.metadata())?;
    json::to_vec(&copy)
}

fn is_built_in(text: &[u8]) -> bool {
    let (api_version, kind) = json::members::type_meta(text, 0);
    KindInfo::find(&api_version, &kind).is_some()
}

fn checked(text: &[u8]) -> Result<Node<'_>, PatchError> {
    Node::from_text(text).map_err(|error| match error {
        PatchError::Codec(error) => PatchError::without_position(error),
        other => other,
    })
}

pub(super) fn diff<T: Serialize + DeserializeOwned + 'static>(
    patch_type: PatchType,
    original: &T,
    modified: &T,
) -> Result<Patch, PatchError> {
    let old = Document::of(original, Style::Go)?;
    // A server fills in no zero structs for a custom resource, and an operation cannot enter one that is absent.
    if patch_type == PatchType::Json && matches!(&old, Document::Text(text) if !is_built_in(text)) {
        let (old, new) = (encode(original, Style::OnlyRequired)?, encode(modified, Style::OnlyRequired)?);
        return super::diff_trees(patch_type, &checked(&old)?, &checked(&new)?, Trail::default());
    }
    match (old, Document::of(modified, Style::Go)?) {
        (Document::Text(old), Document::Text(new)) => {
            let recode = |text: &[u8]| encode(&json::from_slice::<T>(text)?, Style::Go);
            diff_texts(patch_type, &old, &new, &|| encode(modified, Style::Tidy), recode)
        }
        (old, new) => super::diff_trees(patch_type, &old.tree()?, &new.tree()?, Trail::default()),
    }
}

/// Compares what a server would write, since that is what it patches, but copies additions from the tidy form.
fn diff_texts(
    patch_type: PatchType,
    old: &[u8],
    new: &[u8],
    encode_tidy: &dyn Fn() -> Result<Vec<u8>, Error>,
    recode: fn(&[u8]) -> Result<Vec<u8>, Error>,
) -> Result<Patch, PatchError> {
    let tidy = OnceCell::new();
    let tidy_text = || encode_tidy().map(|text| tidy.get_or_init(|| text).as_slice()).map_err(PatchError::from);
    let (old, new, trail) = (checked(old)?, checked(new)?, Trail::with_tidy(&tidy_text));
    if patch_type != PatchType::Merge {
        return super::diff_trees(patch_type, &old, &new, trail);
    }
    let merge::Diff { patch, lost_null } = merge::diff(&old, &new, trail)?;
    if let Some(error) = lost_null {
        // To most fields null and absent are the same, but only the type knows.
        let outcome = recode(&merge::apply(Some(old), &patch).to_text(0));
        if !outcome.is_ok_and(|outcome| Node::Text(&outcome).equals(&new)) {
            return Err(error);
        }
    }
    Ok(Patch::new(patch_type, patch))
}

pub(super) fn apply<T: Serialize + DeserializeOwned + 'static>(
    patch: &Patch,
    target: &mut T,
) -> Result<bool, PatchError> {
    if let Some(value) = (target as &mut dyn Any).downcast_mut() {
        return patch.apply_to_value(value);
    }
    let (old, originals) = embedded::survey(patch.patch_type(), &|| encode_as_it_is(target, Style::Go))?;
    let patched = patch.apply_to_tree(checked(&old)?)?.to_text(old.len() + 256);
    let decode = || json::from_slice::<T>(&patched).map_err(PatchError::without_position);
    let patched = originals.clone().map_or_else(decode, |originals| observed_by(originals, decode))?;
    if checked(&encode_as_it_is(&patched, Style::Go)?)?.equals(&Node::Text(&old)) {
        return Ok(false);
    }
    originals.map_or(Ok(()), |originals| originals.check())?;
    *target = patched;
    Ok(true)
}
