//! Streams of kube's watcher events, over protobuf.

mod machine;

use std::borrow::Cow;

use futures::stream::{self, BoxStream, StreamExt};
use k8s_types::Packed;
use k8s_types::api::meta::v1::ObjectMeta;
use kube::runtime::watcher::{Config, Event, Result};
use machine::Machine;

use crate::api::transport::Readable;
use crate::{Api, Kube, KubePacked, KubeResource};

/// Like kube's `watcher`: a first list and then every change, for `reflector` and `Controller::for_stream`.
///
/// The stream never ends. After an error item, keep polling:
///
/// | What happened | What it does |
/// |---|---|
/// | The connection ended, broke, or was silent for the timeout and five seconds | Resumes from the last version |
/// | The server answers a watch with an error, such as an expired version | Lists again; after a 429, resumes |
/// | A list's version expires between its pages | Lists again, in one piece |
/// | A request failed | Waits with kube's `DefaultBackoff`, until a watch gets ahead again; add no backoff of your own |
/// | `Config::streaming_lists` is on, and the server refuses one | Lists in pages |
/// | One object cannot be decoded | Yields an error that names it, and goes on; its deletion still comes |
///
/// ```no_run
/// use futures::StreamExt;
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types_kube::{Api, watcher};
/// use kube::runtime::reflector;
///
/// # async fn run(client: kube::Client) {
/// let (store, writer) = reflector::store();
/// let events = reflector(writer, watcher(Api::<Pod>::all(client), Default::default()));
/// tokio::spawn(events.for_each(|_| async {}));
/// store.wait_until_ready().await.unwrap();
/// # }
/// ```
pub fn watcher<T: KubeResource>(api: Api<T>, config: Config) -> BoxStream<'static, Result<Event<Kube<T>>>> {
    run(Machine::new(api, config))
}

/// [`watcher`] for a cache that keeps each object as its bytes.
pub fn packed_watcher<T: KubeResource>(
    api: Api<T>,
    config: Config,
) -> BoxStream<'static, Result<Event<KubePacked<T>>>> {
    run(Machine::new(api, config))
}

fn run<T: KubeResource, W: Watched<T>>(machine: Machine<T, W>) -> BoxStream<'static, Result<Event<W>>> {
    stream::unfold(machine, |mut machine| async move { Some((machine.next().await, machine)) }).boxed()
}

/// What a watcher of `T` yields.
trait Watched<T>: From<Self::Decoded> + Send + 'static {
    type Decoded: Readable;

    /// The name and the resource version.
    fn identity(object: &Self::Decoded) -> (Cow<'_, str>, Cow<'_, str>);
    fn from_object(object: T) -> Self;

    /// Stands in for a deleted object of which only the metadata could be read.
    fn hollow(metadata: ObjectMeta) -> Self
    where
        T: KubeResource,
    {
        let mut object = T::default();
        *object.metadata_mut() = metadata;
        Self::from_object(object)
    }
}

impl<T: KubeResource> Watched<T> for Kube<T> {
    type Decoded = T;

    fn identity(object: &T) -> (Cow<'_, str>, Cow<'_, str>) {
        ((&object.metadata().name).into(), (&object.metadata().resource_version).into())
    }

    fn from_object(object: T) -> Self {
        object.into()
    }
}

impl<T: KubeResource> Watched<T> for KubePacked<T> {
    type Decoded = Packed<T>;

    fn identity(object: &Packed<T>) -> (Cow<'_, str>, Cow<'_, str>) {
        (object.name(), object.resource_version())
    }

    fn from_object(object: T) -> Self {
        Packed::new(&object).into()
    }
}
