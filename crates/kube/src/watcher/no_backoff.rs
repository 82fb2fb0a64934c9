//! Turning off the second backoff that a `Controller` puts around its streams.

use std::time::Duration;

use kube::runtime::utils::Backoff;

/// For the `trigger_backoff` of kube's own `Controller`, if you put one together from this crate's watchers.
/// [`Controller`](crate::Controller) needs no such thing.
///
/// By default a `Controller` pauses all its streams after an error in any one, and for longer each time. These watchers
/// already wait, each by itself, so that only adds delay: with four of them, a restart of the server can stop
/// reconciling for minutes. Keep the default if a stream comes from kube's own watcher, which does not wait.
///
/// ```no_run
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types_kube::{Api, NoBackoff, watcher};
/// use kube::runtime::{Controller, WatchStreamExt, reflector};
///
/// # fn run(client: kube::Client) {
/// let (store, writer) = reflector::store();
/// let pods = watcher(Api::<Pod>::all(client), Default::default()).reflect(writer);
/// let controller = Controller::for_stream(pods.applied_objects(), store).trigger_backoff(NoBackoff);
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct NoBackoff;

impl Iterator for NoBackoff {
    type Item = Duration;

    // `None` would end the streams.
    fn next(&mut self) -> Option<Duration> {
        Some(Duration::ZERO)
    }
}

impl Backoff for NoBackoff {
    fn reset(&mut self) {}
}
