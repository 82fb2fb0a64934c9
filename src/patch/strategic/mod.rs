//! Strategic merge for documents that do not say their kind, and the three-way patch of `kubectl apply`.
//!
//! For documents that do say it, see [`patch::diff`](super::diff) and [`Patch::apply_to`].
//!
//! ```
//! use k8s_types::KindInfo;
//! use k8s_types::patch::strategic;
//! use serde_json::json;
//!
//! let pod = KindInfo::find("v1", "Pod").unwrap();
//! let mut live = json!({"spec": {"containers": [{"name": "web", "image": "web:1"}, {"name": "log"}]}});
//! strategic::apply_to_value(pod, &mut live, &json!({"spec": {"containers": [{"name": "log", "$patch": "delete"}]}}))?;
//! assert_eq!(live, json!({"spec": {"containers": [{"name": "web", "image": "web:1"}]}}));
//! # Ok::<(), k8s_types::patch::PatchError>(())
//! ```

mod apply;
mod apply_list;
mod diff;
mod diff_list;
mod lookup;
mod order;
mod reconcile;

use serde::Serialize;
use serde_json::Value;

pub(super) use self::apply::apply_to_message;
use super::body::{Patch, PatchType};
use super::draft::{Absent, Change, Draft, Scalar, Trail};
use super::encoding::Document;
use super::error::PatchError;
use crate::codecs::json::Style;
use crate::objects::Error;
use crate::schema::{KindInfo, TypeName};
use crate::syntax::Location;

/// [`patch::diff_values`](super::diff_values) for a given kind.
pub fn diff_values(kind: &KindInfo, original: &Value, modified: &Value) -> Result<Patch, PatchError> {
    diff_drafts(kind, &Draft::from_value(original)?, &Draft::from_value(modified)?, Trail::default())
}

/// [`patch::diff_slices`](super::diff_slices) for a given kind.
pub fn diff_slices(kind: &KindInfo, original: &[u8], modified: &[u8]) -> Result<Patch, PatchError> {
    diff_drafts(kind, &Draft::from_text(original)?, &Draft::from_text(modified)?, Trail::default())
}

/// [`Patch::apply_to_value`] for a given kind.
pub fn apply_to_value(kind: &KindInfo, target: &mut Value, patch: &Value) -> Result<bool, PatchError> {
    Draft::from_value(patch)?;
    let change =
        Change::between(target, &apply_to_message(kind.message, Draft::from_value(target)?, patch, Absent::Missing)?)?;
    Ok(Change::commit(change, target))
}

/// [`Patch::apply_to_slice`] for a given kind.
pub fn apply_to_slice(kind: &KindInfo, target: &[u8], patch: &Value) -> Result<Vec<u8>, PatchError> {
    Draft::from_value(patch)?;
    Ok(apply_to_message(kind.message, Draft::from_text(target)?, patch, Absent::Missing)?.to_text(target.len() + 256))
}

/// The patch that `kubectl apply` sends. It brings `current` in line with `modified`, deletes what `original` had and
/// `modified` has not, and leaves everything else alone.
///
/// `original` is the configuration that was applied last. In it and in `modified`, a struct's zero fields count as not
/// set. `T` may be [`Value`].
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::patch::strategic;
/// use serde_json::json;
///
/// let original = k8s_types::new!(ConfigMap { data: [("mode", "a"), ("old", "x")].into() });
/// let modified = k8s_types::new!(ConfigMap { data: [("mode", "b")].into() });
/// let current = k8s_types::new!(ConfigMap { data: [("mode", "a"), ("old", "x"), ("theirs", "y")].into() });
/// let patch = strategic::three_way(&original, &modified, &current, false)?;
/// assert_eq!(patch.as_value(), &json!({"data": {"mode": "b", "old": null}}));
/// # Ok::<(), k8s_types::patch::PatchError>(())
/// ```
///
/// # Errors
/// Without `overwrite`, [`PatchError::Conflict`] lists the fields that the patch changes and that differ between
/// `original` and `current` in another way.
pub fn three_way<T: Serialize + 'static>(
    original: &T,
    modified: &T,
    current: &T,
    overwrite: bool,
) -> Result<Patch, PatchError> {
    let (original, modified) = (Document::of(original, Style::Set)?, Document::of(modified, Style::Set)?);
    let current = Document::of(current, Style::Go)?;
    let mut drafts = [original.draft()?, modified.draft()?, current.draft()?];
    three_way_of_drafts(kind_of(&mut drafts)?, drafts, overwrite)
}

/// [`three_way`] for a given kind. An `original` of null stands for an object that was never applied.
pub fn three_way_values(
    kind: &KindInfo,
    original: &Value,
    modified: &Value,
    current: &Value,
    overwrite: bool,
) -> Result<Patch, PatchError> {
    let drafts = [Draft::from_value(original)?, Draft::from_value(modified)?, Draft::from_value(current)?];
    three_way_of_drafts(kind, drafts, overwrite)
}

fn three_way_of_drafts(kind: &KindInfo, drafts: [Draft<'_>; 3], overwrite: bool) -> Result<Patch, PatchError> {
    Ok(Patch::new(PatchType::Strategic, reconcile::three_way(kind, drafts, overwrite)?.into()))
}

pub(super) fn diff_drafts<'a>(
    kind: &KindInfo,
    old: &Draft<'a>,
    new: &Draft<'a>,
    trail: Trail<'a>,
) -> Result<Patch, PatchError> {
    Ok(Patch::new(PatchType::Strategic, diff::diff(kind, old, new, diff::Mode::TwoWay, trail)?.into()))
}

fn type_name(document: &mut Draft<'_>) -> TypeName {
    let members = document.open().members();
    // As in Go, the two keys may be in any case.
    let in_any_case = |key| members.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
    let text = |key| match members.get(key).or_else(|| in_any_case(key)).and_then(Draft::scalar) {
        Some(Scalar::String(text)) => text,
        _ => "".into(),
    };
    TypeName::new(&text("apiVersion"), &text("kind"))
}

/// The kind of some documents. Those that say it must agree. They are left open, to spare the next step a scan.
pub(super) fn kind_of(documents: &mut [Draft<'_>]) -> Result<&'static KindInfo, PatchError> {
    let missing = |field| Error::MissingKind { field, location: Location::default() };
    let mut names = documents.iter_mut().map(type_name).filter(|name| !name.kind().is_empty());
    let name = names.next().ok_or_else(|| missing("kind"))?;
    let Some(kind) = KindInfo::find(name.api_version(), name.kind()) else {
        return Err(match KindInfo::not_found(name.api_version(), name.kind()) {
            _ if name.api_version().is_empty() => missing("apiVersion").into(),
            absent @ Error::UnknownKind { features: [_, ..], .. } => absent.into(),
            _ => PatchError::CustomResource(name),
        });
    };
    match names.find(|other| !kind.accepts(other.api_version(), other.kind())) {
        Some(found) => Err(Error::WrongKind { expected: name, found, location: Location::default() }.into()),
        None => Ok(kind),
    }
}
