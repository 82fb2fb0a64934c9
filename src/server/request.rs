//! Who writes, and how.

use crate::patch::managed_fields::Manager;
use crate::values::{Str, Time};

/// The options of one write. The default has no manager: it leaves managedFields as they are, and applies in the place
/// of whoever applied the object before.
///
/// ```
/// use k8s_types::api::core::v1::ConfigMap;
/// use k8s_types::server::{Schemas, Write};
///
/// let map = k8s_types::new!(ConfigMap { data: [("mode", "fast")].into() });
/// let stored = Schemas::new().create(&map, &Write::by("shop").with_uid("1"))?;
/// assert_eq!((&*stored.metadata.uid, &*stored.metadata.managed_fields[0].manager), ("1", "shop"));
/// # Ok::<(), k8s_types::server::WriteError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Write {
    pub(super) manager: Str,
    pub(super) is_forced: bool,
    pub(super) subresource: &'static str,
    pub(super) follows_kubectl: bool,
    /// The cluster may have any feature gate on.
    pub(super) keeps_gated: bool,
    pub(super) time: Option<Time>,
    pub(super) uid: Str,
}

impl Write {
    /// A write by this field manager, now.
    pub fn by(manager: &str) -> Self {
        Self { manager: manager.into(), time: Some(Time::now()), ..Self::default() }
    }

    /// An apply takes the fields that it conflicts over.
    pub fn force(self) -> Self {
        Self { is_forced: true, ..self }
    }

    /// It goes to the `status` subresource.
    pub fn to_status(self) -> Self {
        Self { subresource: "status", ..self }
    }

    /// An apply is followed by what `kubectl apply --server-side` does next: it takes over the fields of an earlier
    /// client-side apply, and removes those that it does not send.
    pub fn like_kubectl(self) -> Self {
        Self { follows_kubectl: true, ..self }
    }

    /// The time that managedFields and a new object's `creationTimestamp` get.
    pub fn at(self, time: Time) -> Self {
        Self { time: Some(time), ..self }
    }

    /// The `uid` that a new object gets. A Job's selector is made from it.
    pub fn with_uid(self, uid: &str) -> Self {
        Self { uid: uid.into(), ..self }
    }

    pub(super) fn entry(&self, operation: &str, api_version: &str) -> Manager {
        Manager {
            name: self.manager.clone(),
            operation: operation.into(),
            subresource: self.subresource.into(),
            api_version: api_version.into(),
            time: self.time,
        }
    }

    pub(super) fn time_value(&self) -> serde_json::Value {
        serde_json::to_value(self.time).unwrap_or_default()
    }
}
