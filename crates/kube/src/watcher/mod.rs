//! Streams of kube's watcher events, over protobuf.

pub(crate) mod machine;
mod no_backoff;

use std::marker::PhantomData;

use futures::stream::{self, BoxStream, StreamExt};
use k8s_types::{ApiMessage, Resource, prost};
use kube::core::{PartialObjectMeta, TypeMeta};
use kube::runtime::watcher::{Config, Event, Result};
use machine::Machine;
pub use no_backoff::NoBackoff;

use crate::api::forms::{STREAMED_METADATA, Streamed};
use crate::metadata::Part;
use crate::object::Object;
use crate::{Api, ApiObject, KubePacked, metadata};

/// Like kube's `watcher`: a first list and then every change, for a `reflector`. A [`Controller`](crate::Controller)
/// has its own.
///
/// The stream never ends. After an error item, keep polling:
///
/// | What happened | What it does |
/// |---|---|
/// | The connection ended, broke, or was silent for the timeout and five seconds | Resumes from the last version |
/// | The server answers a watch with an error, such as an expired version | Lists again; after a 429, resumes |
/// | A list's version expires between its pages | Lists again, in one piece |
/// | A request failed | Waits, for longer each time but at most ten seconds, until a watch gets ahead again |
/// | `Config::streaming_lists` is on, and the server refuses one | Lists in pages |
/// | One object cannot be decoded | Yields an error that names it, and goes on; a store still learns of its deletion |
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
pub fn watcher<T: ApiObject<Side>, Side>(api: Api<T>, config: Config) -> BoxStream<'static, Result<Event<T::Watched>>> {
    run(Machine::new(api, config, T::HANDLING.streamed), T::into_watched as fn(T) -> T::Watched)
}

/// [`watcher`] for a cache that keeps each object as its bytes.
pub fn packed_watcher<T: Resource + ApiMessage + prost::Message>(
    api: Api<T>,
    config: Config,
) -> BoxStream<'static, Result<Event<KubePacked<T>>>> {
    run(Machine::new(api, config, Streamed::PACKED), KubePacked::from)
}

/// [`watcher`] for only the metadata. Even for a custom resource, it travels as protobuf.
///
/// The managedFields are included, unless the `Api`'s decode options skip them. A Secret's last-applied annotation is
/// not, since it holds the data.
pub fn metadata_watcher<T: ApiObject<Side>, Side>(
    api: Api<T>,
    config: Config,
) -> BoxStream<'static, Result<Event<PartialObjectMeta<T::Watched>>>> {
    let part = Part::of(&api.resource.group, &api.resource.kind);
    run(Machine::new(api, config, STREAMED_METADATA), move |partial| PartialObjectMeta {
        types: Some(TypeMeta { api_version: "meta.k8s.io/v1".into(), kind: "PartialObjectMetadata".into() }),
        metadata: metadata::copy(&partial.metadata, part),
        _phantom: PhantomData,
    })
}

pub(crate) fn run<T: Object, R: Send + 'static, W: 'static>(
    machine: Machine<T, R>,
    wrap: impl Fn(R) -> W + Copy + Send + 'static,
) -> BoxStream<'static, Result<Event<W>>> {
    let wrapped = move |event| map_event(event, wrap);
    stream::unfold(machine, move |mut machine| async move { Some((machine.next().await.map(wrapped), machine)) })
        .boxed()
}

pub(crate) fn map_event<R, W>(event: Event<R>, wrap: impl FnOnce(R) -> W) -> Event<W> {
    match event {
        Event::Init => Event::Init,
        Event::InitApply(object) => Event::InitApply(wrap(object)),
        Event::InitDone => Event::InitDone,
        Event::Apply(object) => Event::Apply(wrap(object)),
        Event::Delete(object) => Event::Delete(wrap(object)),
    }
}
