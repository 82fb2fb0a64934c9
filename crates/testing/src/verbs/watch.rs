//! Watches. Each reads its collection's history at its own pace, so a slow one holds up nothing.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures::{StreamExt, stream};
use http::Response;
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use k8s_types::json;
use serde_json::json;
use tokio::sync::watch::Receiver;
use tokio::time::{Instant, timeout_at};

use super::Call;
use super::list::{bad_option, expired};
use crate::Server;
use crate::catalog::Resource;
use crate::failure::Outcome;
use crate::reply::{Body, Encoding};
use crate::selection::Selection;
use crate::store::Object;

const BOOKMARK_PERIOD: Duration = Duration::from_secs(60);
const LONGEST_WATCH: u64 = 3600;
const EVENTS_PER_CHUNK: usize = 100;

struct Watch {
    server: Server,
    resource: Arc<Resource>,
    selection: Selection,
    encoding: Encoding,
    /// The objects that it starts with.
    initial: std::vec::IntoIter<Arc<Object>>,
    owes_end_of_initial: bool,
    /// It has sent every change up to this one.
    version: u64,
    bell: Receiver<()>,
    next_bookmark: Option<Instant>,
    end: Instant,
    is_over: bool,
}

pub(super) fn start(server: &Server, call: &mut Call<'_>, encoding: Encoding) -> Outcome<Response<Body>> {
    let (request, asked) = (call.request, call.number("resourceVersion")?.filter(|version| *version > 0));
    let (sends_initial, has_bookmarks) =
        (request.flag("sendInitialEvents"), request.flag("allowWatchBookmarks") == Some(true));
    if request.parameter("resourceVersionMatch") != if sends_initial.is_some() { "NotOlderThan" } else { "" } {
        return Err(bad_option(
            "resourceVersionMatch",
            "must be `NotOlderThan` with `sendInitialEvents`, and else left out",
        ));
    }
    let seconds =
        call.number("timeoutSeconds")?.filter(|it| *it > 0).map_or(LONGEST_WATCH, |it| it.min(u32::MAX.into()));
    let bell = call.cluster.collection(&call.resource).bell.subscribe();
    let (kind, mut initial) = (call.cluster.kind(&call.resource)?, Vec::new());
    let (selection, mut version) = (Selection::new(request, &kind)?, asked.unwrap_or(call.cluster.version));
    if sends_initial.unwrap_or(asked.is_none()) {
        call.check_reached(version)?;
        let candidates = call.cluster.collections[&call.resource.collection].within(&selection.prefix);
        initial.extend(candidates.filter(|object| selection.has(object, &kind)).cloned());
        initial.iter().try_for_each(|object| call.resource.check_version(object))?;
        version = call.cluster.version;
    }
    let watch = Watch {
        server: server.clone(),
        resource: call.resource.clone(),
        selection,
        encoding,
        initial: initial.into_iter(),
        owes_end_of_initial: sends_initial == Some(true) && has_bookmarks,
        version,
        bell,
        next_bookmark: has_bookmarks.then(|| Instant::now() + BOOKMARK_PERIOD),
        end: Instant::now() + Duration::from_secs(seconds),
        is_over: false,
    };
    let chunks = stream::unfold(watch, async |mut watch| watch.next_chunk().await.map(|chunk| (chunk, watch)));
    Ok(encoding.stream(StreamBody::new(chunks.fuse().map(|chunk| Ok(Frame::data(Bytes::from(chunk))))).boxed_unsync()))
}

impl Watch {
    async fn next_chunk(&mut self) -> Option<Vec<u8>> {
        let mut out = Vec::new();
        while out.is_empty() && !self.is_over {
            // A broken watch sends nothing more.
            self.bell.has_changed().ok()?;
            self.bell.mark_unchanged();
            match self.catch_up(&mut out) {
                Ok(true) if out.is_empty() => self.wait(&mut out).await,
                Ok(_) => {}
                Err(failure) => {
                    self.encoding.write_event("ERROR", &json::to_string(&failure.0).unwrap_or_default(), &mut out);
                    self.is_over = true;
                }
            }
        }
        Some(out).filter(|out| !out.is_empty())
    }

    async fn wait(&mut self, out: &mut Vec<u8>) {
        let deadline = self.next_bookmark.map_or(self.end, |next| next.min(self.end));
        if Instant::now() < deadline {
            _ = timeout_at(deadline, self.bell.changed()).await;
            return;
        }
        self.is_over = deadline == self.end;
        if self.next_bookmark.is_some() && self.version <= self.server.cluster().version {
            self.write_bookmark(json!({}), out);
            self.next_bookmark = Some(Instant::now() + BOOKMARK_PERIOD);
        }
    }

    /// Writes some of what there is to send, and says whether that was all.
    fn catch_up(&mut self, out: &mut Vec<u8>) -> Outcome<bool> {
        for object in self.initial.by_ref().take(EVENTS_PER_CHUNK) {
            self.encoding.write_event("ADDED", &self.encoding.object(&object), out);
        }
        if self.initial.len() > 0 {
            return Ok(false);
        }
        if std::mem::take(&mut self.owes_end_of_initial) {
            self.write_bookmark(json!({"annotations": {"k8s.io/initial-events-end": "true"}}), out);
        }
        let cluster = self.server.cluster();
        let (kind, collection) = (cluster.kind(&self.resource)?, &cluster.collections[&self.resource.collection]);
        let mut changes = collection.changes_after(self.version).ok_or_else(|| expired(self.version))?;
        for change in changes.by_ref().take(EVENTS_PER_CHUNK) {
            let [old, new] =
                [&change.old, &change.new].map(|side| side.as_ref().filter(|it| self.selection.has(it, &kind)));
            new.or(old).map(|object| self.resource.check_version(object)).transpose()?;
            match (old, new) {
                (None, Some(new)) => self.encoding.write_event("ADDED", &self.encoding.object(new), out),
                (Some(_), Some(new)) => self.encoding.write_event("MODIFIED", &self.encoding.object(new), out),
                (Some(old), None) => {
                    let mut last = old.to_value();
                    last["metadata"]["resourceVersion"] = change.version.to_string().into();
                    self.encoding.write_event("DELETED", &self.encoding.value(&last), out);
                }
                (None, None) => {}
            }
            self.version = change.version;
        }
        let is_current = changes.next().is_none();
        self.version = self.version.max(if is_current { cluster.version } else { 0 });
        Ok(is_current)
    }

    fn write_bookmark(&self, mut metadata: serde_json::Value, out: &mut Vec<u8>) {
        metadata["resourceVersion"] = self.version.to_string().into();
        let object = json!({"apiVersion": self.resource.api_version, "kind": self.resource.kind, "metadata": metadata});
        self.encoding.write_event("BOOKMARK", &self.encoding.value(&object), out);
    }
}
