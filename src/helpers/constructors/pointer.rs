//! The value of an `Option<Box<_>>` field.

/// `Some(Box::new(value))`, for a field that is a pointer to a struct in Go.
///
/// ```
/// use k8s_types::api::core::v1::{Container, Probe};
///
/// let container = k8s_types::new!(Container { liveness_probe: k8s_types::boxed(Probe::tcp(5432)) });
/// assert!(container.liveness_probe.is_some());
/// ```
pub fn boxed<T>(value: T) -> Option<Box<T>> {
    Some(Box::new(value))
}
