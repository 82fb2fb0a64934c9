//! Patching typed objects by way of their JSON.

mod embedded;
mod unknown_fields;

use std::any::Any;
use std::cell::OnceCell;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::body::{Patch, PatchType};
use super::documents::diff_drafts;
use super::draft::{Absent, Draft, Trail};
use super::encoding::{Document, checked, encode, encode_as_it_is};
use super::error::PatchError;
use super::merge;
use crate::codecs::{json::Style, json::call_state::observed_by, json::type_meta};
use crate::objects::{Error, json};
use crate::schema::KindInfo;

fn is_built_in(text: &[u8]) -> bool {
    let (api_version, kind) = type_meta(text);
    KindInfo::find(&api_version, &kind).is_some()
}

/// The smallest patch that turns `original` into `modified`. What it adds has no zero fields.
///
/// `T` is one of this crate's kinds, an [`AnyObject`](crate::AnyObject), or any other serde type. Strategic merge finds
/// its schema by the `apiVersion` and `kind` in the JSON.
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::patch::{self, PatchType};
///
/// let original = k8s_types::new!(ConfigMap { data: [("mode", "slow")].into() });
/// let patch = patch::diff(PatchType::Merge, &original, &ConfigMap::default())?;
/// assert_eq!(patch.to_vec(), br#"{"data":null}"#);
/// # Ok::<(), k8s_types::patch::PatchError>(())
/// ```
///
/// # Errors
/// [`PatchError::Inexpressible`] if no patch of this type makes the change, and [`PatchError::CustomResource`] for
/// strategic merge on a kind that is not built in.
pub fn diff<T: Serialize + DeserializeOwned + 'static>(
    patch_type: PatchType,
    original: &T,
    modified: &T,
) -> Result<Patch, PatchError> {
    let old = Document::of(original, Style::Go)?;
    // A server fills in no zero structs for a custom resource, and an operation cannot enter one that is absent.
    if patch_type == PatchType::Json && matches!(&old, Document::Text(text) if !is_built_in(text)) {
        let (old, new) = (encode(original, Style::Set)?, encode(modified, Style::Set)?);
        return diff_drafts(patch_type, &checked(&old)?, &checked(&new)?, Trail::default());
    }
    match (old, Document::of(modified, Style::Go)?) {
        (Document::Text(old), Document::Text(new)) => {
            let recode = |text: &[u8]| encode(&json::from_slice::<T>(text)?, Style::Go);
            diff_texts(patch_type, &old, &new, &|| encode(modified, Style::Tidy), recode)
        }
        (old, new) => diff_drafts(patch_type, &old.draft()?, &new.draft()?, Trail::default()),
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
        return diff_drafts(patch_type, &old, &new, trail);
    }
    let merge::Diff { patch, lost_null } = merge::diff(&old, &new, trail)?;
    if let Some(error) = lost_null {
        // To most fields null and absent are the same, but only the type knows.
        let outcome = recode(&merge::apply(Some(old), &patch).to_text(0));
        if !outcome.is_ok_and(|outcome| Draft::Text(&outcome).equals(&new)) {
            return Err(error);
        }
    }
    Ok(Patch::new(patch_type, patch))
}

impl Patch {
    /// Patches one of this crate's kinds, an [`AnyObject`](crate::AnyObject), or any other serde type, and says
    /// whether it changed.
    ///
    /// This crate's structs keep the unknown fields that they have from protobuf, also inside your own type. A zero that
    /// the patch writes counts as [set](crate::new). An apply merges by the schema of a built-in kind, and removes
    /// nothing, since it has no manager; `server::Schemas` carries out a whole one.
    ///
    /// # Errors
    /// If the patch is malformed, its result is not a `T`, or unknown fields would be lost. The target is then as
    /// it was.
    pub fn apply_to<T: Serialize + DeserializeOwned + 'static>(&self, target: &mut T) -> Result<bool, PatchError> {
        if let Some(value) = (target as &mut dyn Any).downcast_mut() {
            return self.apply_to_value(value);
        }
        let patched = |old: &[u8], absent| self.apply_to_text(checked(old)?, absent, old.len() + 256);
        // A JSON patch can tell a zero from what is absent, so whether it applies is decided on a server's JSON.
        let as_on_a_server = match self.patch_type() {
            PatchType::Json => Some(patched(&encode_as_it_is(target, Style::Go)?, Absent::Missing)?),
            _ => None,
        };
        patch_through_json(target, self.patch_type(), |old| match (patched(old, Absent::MayBeZero), as_on_a_server) {
            (Err(_), Some(text)) => Ok(text),
            (outcome, _) => outcome,
        })
    }
}

/// Replaces `target` with what `patch` makes of the JSON of what is set in it, and says whether a value changed.
pub(super) fn patch_through_json<T: Serialize + DeserializeOwned>(
    target: &mut T,
    patch_type: PatchType,
    patch: impl FnOnce(&[u8]) -> Result<Vec<u8>, PatchError>,
) -> Result<bool, PatchError> {
    let (old, originals) = embedded::survey(patch_type, &|| encode_as_it_is(target, Style::Set))?;
    let patched = patch(&old)?;
    let decode = || json::from_slice::<T>(&patched).map_err(PatchError::without_position);
    let patched = originals.clone().map_or_else(decode, |originals| observed_by(originals, decode))?;
    let is_same = |new: &[u8], old: &[u8]| Ok::<_, PatchError>(checked(new)?.equals(&Draft::Text(old)));
    let is_changed = !is_same(&encode_as_it_is(&patched, Style::Go)?, &encode_as_it_is(target, Style::Go)?)?;
    if is_changed || !is_same(&encode_as_it_is(&patched, Style::Set)?, &old)? {
        originals.map_or(Ok(()), |originals| originals.check())?;
        *target = patched;
    }
    Ok(is_changed)
}
