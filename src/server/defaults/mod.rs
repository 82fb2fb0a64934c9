#![doc = include_str!("../../../docs/defaults.md")]

mod neat;
mod objects;
mod rule;
mod rules;
#[cfg(test)]
mod tests;
mod walk;

pub use neat::{neat, strip_server_fields};
pub(super) use objects::edit_typed;
pub(super) use rules::metadata::drop_repeated_owners;

use crate::objects::AnyObject;
use crate::schema::{ApiVersion, Reflect, TypeName};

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
    /// For an alpha, beta or removed kind, a custom one that was not generated, and for a list that holds one. The object is then unchanged.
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

/// For a built-in kind.
#[inline]
pub(super) fn set_by_rules(message: &mut dyn Reflect) -> Result<bool, NoDefaults> {
    objects::edit_stable(message, &set_defaults)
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

/// How far a server has come with an object.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// The owners are recorded at this point.
    Decoded,
    Updated,
    Created,
}

/// A kind that has no rules stays as it is.
pub(crate) fn set_up_to(object: &mut AnyObject, stage: Stage) {
    if ApiVersion::new(object.api_version()).is_stable() {
        object.message_mut().map(|message| set_stage(message, stage));
    }
}

/// For one object of a stable kind, or a part of one.
fn set_defaults(message: &mut dyn Reflect) -> bool {
    set_stage(message, Stage::Created)
}

fn set_stage(message: &mut dyn Reflect, stage: Stage) -> bool {
    rules::BY_STAGE[stage as usize].apply(message, &walk::set_schema_defaults)
        | (!matches!(stage, Stage::Decoded) && rules::metadata::normalize(message))
}
