//! A user's changes to a struct that a program builds.

use std::fmt;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::body::PatchType;
use super::draft::{Absent, Draft};
use super::encoding::checked;
use super::error::PatchError;
use super::{strategic, typed};
use crate::messages::traits::ApiMessage;
use crate::schema::Reflect;

/// A field of a custom resource in which its users override parts of a `T`, such as a Pod template.
///
/// A `T` cannot do that: it has no `null` to remove a field with, and its schema requires `containers`. This keeps the JSON as it
/// was written. With the feature `schemars` it has `T`'s schema, in which only the keys of list items are required, any
/// other field may be `null`, and nothing has a default. `Debug` hides the content.
///
/// To store an override that has a `null`, create, replace or apply its resource: a merge patch cannot hold one.
///
/// ```
/// use k8s_types::api::core::v1::{Container, PodTemplateSpec};
/// use k8s_types::patch::Override;
///
/// let mut template = PodTemplateSpec::default();
/// template.spec.host_network = true;
/// template.spec.containers.push(Container::new("web", "web:1"));
///
/// let theirs: Override<PodTemplateSpec> =
///     k8s_types::json::from_str(r#"{"spec":{"hostNetwork":false,"containers":[{"name":"web","tty":true}]}}"#)?;
/// assert!(theirs.apply_to(&mut template)?);
/// assert!(!template.spec.host_network);
/// assert_eq!(template.spec.containers, [Container { tty: true, ..Container::new("web", "web:1") }]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Override<T> {
    /// Always an object.
    body: Value,
    target: PhantomData<fn() -> T>,
}

impl<T> Override<T> {
    /// The JSON object.
    pub fn as_value(&self) -> &Value {
        &self.body
    }

    /// Whether it overrides nothing, as for `skip_serializing_if`.
    pub fn is_empty(&self) -> bool {
        self.body.as_object().is_some_and(Map::is_empty)
    }
}

impl<T: ApiMessage> Override<T> {
    /// Lays the override over `target` as a strategic merge patch, and says whether that changed it.
    ///
    /// | In the override | In the target |
    /// |---|---|
    /// | A value, also `false`, `0` or `""` | Is [set](crate::new), so an apply sends it |
    /// | `null` | Is removed |
    /// | An item of a list that merges, such as `containers` or `env` | Is merged into the item with its key, or added. New items come first |
    /// | Such an item with `$patch: delete` | Is removed |
    /// | Any other list, such as `args` or `tolerations` | Is replaced |
    ///
    /// # Errors
    /// If an item lacks its key, or the result is not a `T`. The target is then as it was. Reading an override checks
    /// neither, so that a bad one fails only the object that has it.
    pub fn apply_to(&self, target: &mut T) -> Result<bool, PatchError> {
        Draft::from_value(&self.body)?;
        let message = <dyn Reflect>::message_info(target);
        typed::patch_through_json(target, PatchType::Strategic, |old| {
            Ok(strategic::apply_to_message(message, checked(old)?, &self.body, Absent::MayBeZero)?
                .to_text(old.len() + 256))
        })
    }
}

impl<T> From<Map<String, Value>> for Override<T> {
    fn from(members: Map<String, Value>) -> Self {
        Self { body: members.into(), target: PhantomData }
    }
}

impl<T> Default for Override<T> {
    fn default() -> Self {
        Map::new().into()
    }
}

impl<T> Clone for Override<T> {
    fn clone(&self) -> Self {
        Self { body: self.body.clone(), target: PhantomData }
    }
}

impl<T> PartialEq for Override<T> {
    fn eq(&self, other: &Self) -> bool {
        self.body == other.body
    }
}

impl<T> Eq for Override<T> {}

impl<T> fmt::Debug for Override<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Override").finish_non_exhaustive()
    }
}

impl<T> Serialize for Override<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.body.serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Override<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Option::<Map<String, Value>>::deserialize(deserializer)?.unwrap_or_default().into())
    }
}
