//! Objects, the replies that carry them, and a watcher's events as text.

use futures::{Stream, StreamExt};
use k8s_types::api::core::v1::{Pod, PodList};
use k8s_types::api::meta::v1::{Status, StatusCause};
use k8s_types::{ApiMessage, Bookmark, Format, Kind, WatchEvent, json, prost, protobuf};
use kube::runtime::reflector::Lookup;
use kube::runtime::watcher::{self, Error, Event};

use crate::server::Reply;

pub const FORMATS: [Format; 2] = [Format::Protobuf, Format::Json];

pub fn pod(name: &str, version: &str) -> Pod {
    let mut pod = Pod::default();
    (pod.metadata.name, pod.metadata.namespace) = (name.into(), "shop".into());
    pod.metadata.resource_version = version.into();
    pod
}

/// Once it is in a reply, its metadata can be read and its spec cannot.
pub fn spoilt(name: &str, version: &str) -> Pod {
    let mut pod = pod(name, version);
    pod.spec.overhead.insert("cpu", "7654321m".parse().unwrap());
    pod
}

fn spoil(mut body: Vec<u8>) -> Vec<u8> {
    while let Some(at) = body.windows(8).position(|window| window == b"7654321m") {
        body[at + 3] = b'?';
    }
    body
}

pub fn status(code: i32, reason: &str) -> Status {
    Status { status: "Failure".into(), code, reason: reason.into(), message: "no".into(), ..Default::default() }
}

pub fn encode<T: Kind + ApiMessage + prost::Message>(format: Format, object: &T) -> Vec<u8> {
    spoil(if format == Format::Json { json::to_vec(object).unwrap() } else { protobuf::to_vec(object) })
}

pub fn one(format: Format, pod: &Pod) -> Reply {
    Reply::new(200, format, encode(format, pod))
}

pub fn refusal(code: u16, reason: &str) -> Reply {
    Reply::new(code, Format::Protobuf, encode(Format::Protobuf, &status(code.into(), reason)))
}

pub fn page_body(format: Format, version: &str, token: &str, items: &[Pod]) -> Vec<u8> {
    let mut list = PodList { items: items.into(), ..Default::default() };
    (list.metadata.resource_version, list.metadata.continue_) = (version.into(), token.into());
    encode(format, &list)
}

pub fn page(format: Format, version: &str, token: &str, items: &[Pod]) -> Reply {
    Reply::new(200, format, page_body(format, version, token, items))
}

pub fn list(version: &str, items: &[Pod]) -> Reply {
    page(Format::Protobuf, version, "", items)
}

pub fn frames(format: Format, events: &[WatchEvent<Pod>]) -> Vec<u8> {
    let encode = if format == Format::Json { json::encode_watch_event } else { protobuf::encode_watch_event };
    let mut body = Vec::new();
    events.iter().for_each(|event| encode(event, &mut body).unwrap());
    spoil(body)
}

pub fn watch_in(format: Format, events: &[WatchEvent<Pod>]) -> Reply {
    Reply::new(200, format, frames(format, events))
}

pub fn watch(events: &[WatchEvent<Pod>]) -> Reply {
    watch_in(Format::Protobuf, events)
}

pub fn bookmark(version: &str) -> WatchEvent<Pod> {
    WatchEvent::Bookmark(Box::new(Bookmark::new::<Pod>(version)))
}

pub fn end_of_list(version: &str) -> WatchEvent<Pod> {
    let mut bookmark = Bookmark::new::<Pod>(version);
    bookmark.metadata.annotations.insert("k8s.io/initial-events-end", "true".into());
    WatchEvent::Bookmark(Box::new(bookmark))
}

pub fn error_event(code: i32, reason: &str) -> WatchEvent<Pod> {
    WatchEvent::Error(Box::new(status(code, reason)))
}

pub fn cache_is_behind() -> WatchEvent<Pod> {
    let mut status = status(504, "Timeout");
    let cause = StatusCause { reason: "ResourceVersionTooLarge".into(), ..Default::default() };
    status.details.get_or_insert_default().causes.push(cause);
    WatchEvent::Error(Box::new(status))
}

fn describe<K: Lookup>(item: watcher::Result<Event<K>>) -> String {
    let cause = |error| match error {
        kube::Error::Api(status) => status.code.to_string(),
        kube::Error::SerdeError(error) => error.to_string().split(':').next().unwrap().into(),
        _ => "connection".into(),
    };
    match item {
        Ok(Event::Init) => "init".into(),
        Ok(Event::InitDone) => "done".into(),
        Ok(Event::InitApply(object)) => format!("has {}", object.name().unwrap()),
        Ok(Event::Apply(object)) => format!("apply {}", object.name().unwrap()),
        Ok(Event::Delete(object)) => format!("delete {}", object.name().unwrap()),
        Err(Error::InitialListFailed(error)) => format!("list failed: {}", cause(error)),
        Err(Error::WatchStartFailed(error)) => format!("start failed: {}", cause(error)),
        Err(Error::WatchFailed(error)) => format!("watch failed: {}", cause(error)),
        Err(Error::WatchError(status)) => format!("error event: {}", status.code),
        Err(Error::NoResourceVersion) => "no version".into(),
    }
}

/// Checks the next items of a watcher.
pub async fn expect<K: Lookup>(events: impl Stream<Item = watcher::Result<Event<K>>>, expected: &[&str]) {
    assert_eq!(events.take(expected.len()).map(describe).collect::<Vec<_>>().await, expected);
}
