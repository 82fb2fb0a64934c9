//! What a container or a claim asks for.

use crate::messages::{core::v1::PersistentVolumeClaim, core::v1::ResourceRequirements, meta::v1::ObjectMeta};
use crate::values::{Quantity, Str};

impl ResourceRequirements {
    /// Requests CPU and memory, and sets no limits.
    ///
    /// ```
    /// use k8s_types::api::core::v1::ResourceRequirements;
    ///
    /// let resources = ResourceRequirements::requesting("250m".parse()?, "1Gi".parse()?).with_limit("memory", "2Gi".parse()?);
    /// assert_eq!(
    ///     k8s_types::json::to_string(&resources)?,
    ///     r#"{"limits":{"memory":"2Gi"},"requests":{"cpu":"250m","memory":"1Gi"}}"#
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn requesting(cpu: Quantity, memory: Quantity) -> Self {
        Self { requests: [("cpu", cpu), ("memory", memory)].into(), ..Self::default() }
    }

    /// Sets the limit of one resource.
    #[must_use]
    pub fn with_limit(mut self, resource: impl Into<Str>, limit: Quantity) -> Self {
        self.limits.insert(resource, limit);
        self
    }
}

impl PersistentVolumeClaim {
    /// A claim, or a StatefulSet's claim template, with one access mode such as `ReadWriteOnce`.
    pub fn requesting(name: impl Into<Str>, access_mode: impl Into<Str>, storage: Quantity) -> Self {
        let mut claim = Self { metadata: ObjectMeta::named(name), ..Self::default() };
        claim.spec.access_modes.push(access_mode.into());
        claim.spec.resources.requests.insert("storage", storage);
        claim
    }
}
