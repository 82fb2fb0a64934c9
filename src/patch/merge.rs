//! JSON merge patch, RFC 7386.

use serde_json::{Map, Value};

use super::draft::{Draft, Shape, Trail};
use super::error::PatchError;

pub(super) fn apply<'a>(target: Option<Draft<'a>>, patch: &'a Value) -> Draft<'a> {
    let Value::Object(patch) = patch else { return Draft::Value(patch) };
    let mut members = target.map(Draft::into_members).unwrap_or_default();
    for (key, value) in patch {
        let old = members.remove(key.as_str());
        if !value.is_null() {
            members.insert(key.into(), apply(old, value));
        }
    }
    Draft::Object(members)
}

pub(super) struct Diff {
    pub(super) patch: Value,
    /// The first place where the modified object gains a `null`, which the patch deletes instead.
    pub(super) lost_null: Option<PatchError>,
}

pub(super) fn diff<'a>(old: &Draft<'a>, new: &Draft<'a>, trail: Trail<'a>) -> Result<Diff, PatchError> {
    let mut differ = Differ { trail, lost_null: None };
    let patch = match (old.shape(), new.shape()) {
        (Shape::Object, Shape::Object) => differ.object(old, new)?.into(),
        (_, Shape::Null) => Value::Null,
        _ => differ.whole(new)?,
    };
    Ok(Diff { patch, lost_null: differ.lost_null })
}

struct Differ<'a> {
    trail: Trail<'a>,
    lost_null: Option<PatchError>,
}

impl<'a> Differ<'a> {
    fn object(&mut self, old: &Draft<'a>, new: &Draft<'a>) -> Result<Map<String, Value>, PatchError> {
        let (old, new) = (old.members(), new.members());
        let mut patch =
            Map::from_iter(old.keys().filter(|key| !new.contains_key(*key)).map(|key| (key.to_string(), Value::Null)));
        for (key, after) in new.iter() {
            self.trail.enter_key(key.clone());
            let change = match old.get(key) {
                Some(before) if before.is_identical(after) => None,
                Some(before) if before.shape() == Shape::Object && after.shape() == Shape::Object => {
                    Some(self.object(before, after)?).filter(|inner| !inner.is_empty()).map(Value::Object)
                }
                Some(before) if before.equals(after) => None,
                _ => Some(self.whole(after)?),
            };
            self.trail.leave();
            patch.extend(change.map(|change| (key.to_string(), change)));
        }
        Ok(patch)
    }

    fn whole(&mut self, node: &Draft<'a>) -> Result<Value, PatchError> {
        let value = self.trail.copy(node)?;
        self.note_nulls(&value);
        Ok(value)
    }

    /// Lists are taken as they are, so a `null` inside one is safe.
    fn note_nulls(&mut self, value: &Value) {
        if value.is_null() && self.lost_null.is_none() {
            self.lost_null = Some(self.trail.inexpressible("a merge patch cannot set a value to null"));
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            self.trail.enter_key(key.clone());
            self.note_nulls(member);
            self.trail.leave();
        }
    }
}
