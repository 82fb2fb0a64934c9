//! Patches that are made from a partly filled value.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::body::{Patch, PatchType};
use crate::codecs::json::Style;
use crate::objects::{Error, json};

/// Serializes only what is set in a struct of your own, under any serializer: for a part inside `json!`, or a field of
/// another struct. It dereferences to the value. This crate's structs need no wrapper.
///
/// | In the value | In the output |
/// |---|---|
/// | `None`, and any other member that would be `null` | Left out, so nothing is ever deleted |
/// | A struct's field at `false`, `0`, `""`, or empty | Left out, unless the struct is this crate's and the zero [was written](crate::new) |
/// | `Some`, a map's entry, a list's item | Kept, whatever it holds |
/// | A field of your own struct inside a list | Kept even at zero, since a merge patch replaces the list |
///
/// An enum is always written: make such a field an `Option`, as you would one whose zero you mean to send. The entries
/// of a map under `#[serde(flatten)]` count as fields.
///
/// ```
/// use k8s_types::patch::Partial;
/// use serde_json::json;
///
/// #[derive(Default, serde::Serialize)]
/// struct QueueSpec {
///     depth: u32,
///     owner: Option<String>,
///     paused: bool,
/// }
///
/// let spec = QueueSpec { depth: 3, ..Default::default() };
/// assert_eq!(json!({"spec": Partial(&spec)}), json!({"spec": {"depth": 3}}));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Partial<T>(pub T);

impl Patch {
    /// A merge patch of only what is set in `partial`: one of this crate's structs, or your own type.
    ///
    /// [`Partial`] says what counts as set. A list that is set replaces the live one. To delete something,
    /// use [`diff`](super::diff).
    ///
    /// ```
    /// use k8s_types::api::apps::v1::Deployment;
    /// use k8s_types::patch::Patch;
    ///
    /// let mut partial = Deployment::default();
    /// partial.metadata.labels.insert("tier", "web".into());
    /// assert_eq!(Patch::merge(&partial)?.to_vec(), br#"{"metadata":{"labels":{"tier":"web"}}}"#);
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the value cannot be written as JSON, or is no object there.
    pub fn merge<T: Serialize + ?Sized>(partial: &T) -> Result<Self, Error> {
        Self::of_partial(PatchType::Merge, what_is_set(partial, false)?)
    }

    /// [`Self::merge`] as a strategic patch, for built-in kinds: items of lists such as `containers` merge by their key,
    /// so they may be partial too.
    pub fn strategic<T: Serialize + ?Sized>(partial: &T) -> Result<Self, Error> {
        Self::of_partial(PatchType::Strategic, what_is_set(partial, true)?)
    }

    fn of_partial(patch_type: PatchType, body: Value) -> Result<Self, Error> {
        const TYPE_META: [&str; 2] = ["apiVersion", "kind"];
        let Value::Object(mut members) = body else {
            let message = "a patch is made from an object; this value would replace the whole target".into();
            return Err(Error::InvalidValue { message, location: Default::default() });
        };
        // The type wrote these, not the caller.
        if TYPE_META.iter().all(|key| members.contains_key(*key)) {
            members.retain(|key, _| !TYPE_META.contains(&key.as_str()));
        }
        Ok(Self::new(patch_type, members.into()))
    }
}

fn what_is_set<T: Serialize + ?Sized>(value: &T, merges_items: bool) -> Result<Value, Error> {
    let text = json::append(value, Style::Partial { merges_items }, Vec::new())?;
    let mut value = json::from_slice(&text).map_err(Error::without_position)?;
    drop_null_members(&mut value);
    Ok(value)
}

fn drop_null_members(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(drop_null_members);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_null_members),
        _ => {}
    }
}

impl<T: Serialize> Serialize for Partial<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        what_is_set(&self.0, false).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Partial<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self)
    }
}

impl<T> From<T> for Partial<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Partial<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Partial<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
