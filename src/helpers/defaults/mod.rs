#![doc = include_str!("../../../docs/defaults.md")]

mod neat;
mod objects;
mod rule;
mod rules;
#[cfg(test)]
mod tests;
mod walk;

pub use neat::{neat, strip_server_fields};

use crate::messages::traits::{ApiMessage, Kind};
use crate::objects::AnyObject;
use crate::schema::{Reflect, TypeName};

/// Makes an object what a server would store.
///
/// It is implemented for every kind, for [`AnyObject`], and for the parts that custom resources embed: `PodSpec`,
/// `PodTemplateSpec`, `PersistentVolumeClaimSpec` and `PersistentVolumeClaimTemplate`.
pub trait SetDefaults {
    /// Fills in the defaults, brings values into their normal form, and says whether that changed anything.
    ///
    /// A list passes it on to its items. The status and what a server [allocates](strip_server_fields) are left as
    /// they are.
    ///
    /// ```
    /// use k8s_types::api::core::v1::Secret;
    /// use k8s_types::{json, prelude::*};
    ///
    /// let mut secret: Secret = json::from_str(r#"{"stringData":{"user":"ada"}}"#)?;
    /// assert!(secret.set_defaults()?);
    /// assert_eq!((&*secret.type_, &secret.data["user"][..]), ("Opaque", &b"ada"[..]));
    /// assert!(!secret.set_defaults()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// For an alpha, beta, removed or custom kind, and for a list that holds one. The object is then unchanged.
    fn set_defaults(&mut self) -> Result<bool, NoDefaults>;
}

/// The defaults of a kind are not known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoDefaults {
    /// The kind is alpha, beta, removed, custom or not compiled in.
    #[error("the defaults of {0} are not known; only the stable built-in kinds have rules")]
    Kind(TypeName),
    /// An item of a `List` is not an object that can be decoded.
    #[error("the defaults of items[{index}] are not known, since it cannot be read: {reason}")]
    #[non_exhaustive]
    UnreadableItem {
        /// Its position in the list.
        index: usize,
        /// What is wrong with it.
        reason: String,
    },
}

impl<T: Kind + ApiMessage> SetDefaults for T {
    fn set_defaults(&mut self) -> Result<bool, NoDefaults> {
        objects::edit_stable(self, &set_defaults)
    }
}

impl SetDefaults for AnyObject {
    #[inline]
    fn set_defaults(&mut self) -> Result<bool, NoDefaults> {
        objects::edit_typed(self, &|message| objects::edit_stable(message, &set_defaults))
    }
}

#[cfg(feature = "core")]
macro_rules! embedded_parts {
    ($($part:ident),*) => {$(
        /// As inside a Deployment or a StatefulSet. It never fails.
        impl SetDefaults for crate::messages::core::v1::$part {
            fn set_defaults(&mut self) -> Result<bool, NoDefaults> {
                Ok(set_defaults(self))
            }
        }
    )*};
}

#[cfg(feature = "core")]
embedded_parts!(PodSpec, PodTemplateSpec, PersistentVolumeClaimSpec, PersistentVolumeClaimTemplate);

/// What an update leaves out of that which a server has allocated, it keeps.
#[cfg_attr(not(feature = "core"), expect(unused_variables, reason = "only a Service has such values"))]
pub(crate) fn keep_allocated(new: &mut AnyObject, old: &AnyObject) {
    #[cfg(feature = "core")]
    if let Some((new, old)) = new.downcast_mut().zip(old.downcast_ref()) {
        rules::services::keep_allocated(new, old);
    }
}

/// For one object of a stable kind, or a part of one.
fn set_defaults(message: &mut dyn Reflect) -> bool {
    rules::DEFAULTS.apply(message, &walk::set_schema_defaults) | rules::metadata::normalize(message)
}
