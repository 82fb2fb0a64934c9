//! Applying and making a patch of any type, for JSON as it is.

use serde_json::Value;

use super::body::{Patch, PatchType};
use super::draft::{Absent, Change, Draft, Trail};
use super::error::PatchError;
use super::structured::{self, FlawKind, Schema};
use super::{json_patch, merge, strategic};
use crate::objects::json;

impl Patch {
    /// Patches a document as it is, adding no zero fields, and says whether it changed.
    ///
    /// # Errors
    /// If the patch is malformed. The target is then as it was.
    pub fn apply_to_value(&self, target: &mut Value) -> Result<bool, PatchError> {
        if self.patch_type() == PatchType::Apply {
            let merged = self.merged(&Draft::from_value(target)?)?;
            return Ok(std::mem::replace(target, merged) != *target);
        }
        let change = Change::between(target, &self.apply_to_draft(Draft::from_value(target)?, Absent::Missing)?)?;
        Ok(Change::commit(change, target))
    }

    /// [`Self::apply_to_value`] from JSON text to JSON text, which is the fastest way.
    ///
    /// Objects that the patch enters come out compact, with sorted keys. All other text is copied as it is.
    pub fn apply_to_slice(&self, target: &[u8]) -> Result<Vec<u8>, PatchError> {
        self.apply_to_text(Draft::from_text(target)?, Absent::Missing, target.len() + 256)
    }

    pub(super) fn apply_to_text(&self, target: Draft<'_>, absent: Absent, room: usize) -> Result<Vec<u8>, PatchError> {
        match self.patch_type() {
            PatchType::Apply => Ok(Draft::Value(&self.merged(&target)?).to_text(room)),
            _ => Ok(self.apply_to_draft(target, absent)?.to_text(room)),
        }
    }

    pub(super) fn apply_to_draft<'a>(&'a self, mut target: Draft<'a>, absent: Absent) -> Result<Draft<'a>, PatchError> {
        self.check_depth()?;
        match self.patch_type() {
            PatchType::Strategic => {
                let kind = strategic::kind_of(std::slice::from_mut(&mut target))?;
                strategic::apply_to_message(kind.message, target, self.as_value(), absent)
            }
            PatchType::Merge => Ok(merge::apply(Some(target), self.as_value())),
            PatchType::Json => json_patch::apply(target, self, absent),
            PatchType::Apply => Err(PatchError::ServerSideOnly),
        }
    }

    /// An apply that knows no owners, and so removes nothing.
    fn merged(&self, target: &Draft<'_>) -> Result<Value, PatchError> {
        self.check_depth()?;
        let schema = match strategic::kind_of(&mut [target.clone(), Draft::Value(self.as_value())]) {
            Err(PatchError::CustomResource(_)) => return Err(PatchError::ServerSideOnly),
            kind => Schema::of_message(kind?.message),
        };
        if let Some(flaw) = schema.flaws(self.as_value()).into_iter().find(|it| it.kind != FlawKind::UnknownField) {
            return Err(PatchError::Invalid { path: flaw.path, message: flaw.kind.to_string() });
        }
        let mut merged = json::from_slice(&target.to_text(0)).map_err(PatchError::without_position)?;
        structured::merge(&mut merged, self.as_value(), schema);
        Ok(merged)
    }
}

/// [`diff`](super::diff) for documents as they are. A strategic patch has the directives that Go would write.
pub fn diff_values(patch_type: PatchType, original: &Value, modified: &Value) -> Result<Patch, PatchError> {
    diff_drafts(patch_type, &Draft::from_value(original)?, &Draft::from_value(modified)?, Trail::default())
}

/// [`diff_values`] for JSON text, which is the fastest way: text that is the same on both sides is not decoded.
pub fn diff_slices(patch_type: PatchType, original: &[u8], modified: &[u8]) -> Result<Patch, PatchError> {
    diff_drafts(patch_type, &Draft::from_text(original)?, &Draft::from_text(modified)?, Trail::default())
}

pub(super) fn diff_drafts<'a>(
    patch_type: PatchType,
    old: &Draft<'a>,
    new: &Draft<'a>,
    trail: Trail<'a>,
) -> Result<Patch, PatchError> {
    match patch_type {
        PatchType::Strategic => {
            let mut both = [old.clone(), new.clone()];
            strategic::diff_drafts(strategic::kind_of(&mut both)?, &both[0], &both[1], trail)
        }
        PatchType::Merge => {
            let merge::Diff { patch, lost_null } = merge::diff(old, new, trail)?;
            lost_null.map_or(Ok(Patch::new(patch_type, patch)), Err)
        }
        PatchType::Json => Ok(Patch::new(patch_type, json_patch::diff(old, new, trail)?)),
        PatchType::Apply => Err(PatchError::ServerSideOnly),
    }
}
