//! Replies, in the encoding that was asked for.

use std::convert::Infallible;

use bytes::Bytes;
use http::header::{CONTENT_TYPE, WARNING};
use http::{HeaderValue, Response};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use k8s_types::protobuf::encode_watch_event;
use k8s_types::{AnyObject, Bookmark, DecodeOptions, Format, WatchEvent, json};
use serde_json::{Value, json};

use crate::catalog::Resource;
use crate::failure::{Failure, Outcome};
use crate::store::Object;

/// The body of a reply from [`Server::handle`](crate::Server::handle). That of a watch needs a tokio runtime.
pub type Body = UnsyncBoxBody<Bytes, Infallible>;

const METADATA_VERSION: &str = "meta.k8s.io/v1";

#[derive(Clone, Copy, Default)]
pub(crate) struct Encoding {
    is_protobuf: bool,
    is_metadata: bool,
}

impl Encoding {
    /// The first in an `Accept` header that can be had. Tables and aggregated discovery cannot.
    pub(crate) fn choose(accept: &str, has_protobuf: bool) -> Outcome<Self> {
        let choice = |offer: &str| {
            let mut parts = offer.split(';').map(str::trim);
            let (media, form) = (parts.next()?, parts.find_map(|it| it.strip_prefix("as=")));
            let is_metadata =
                form.map_or(Some(false), |form| form.starts_with("PartialObjectMetadata").then_some(true))?;
            let is_protobuf = media == Format::Protobuf.content_type() && (has_protobuf || is_metadata);
            (is_protobuf || matches!(media, "" | "*/*" | "application/*" | "application/json"))
                .then_some(Self { is_protobuf, is_metadata })
        };
        let refusal = || {
            Failure::new(
                406,
                "only JSON is served, and protobuf for built-in kinds; both for whole objects or metadata",
            )
        };
        accept.split(',').find_map(choice).ok_or_else(refusal)
    }

    pub(crate) fn object(self, object: &Object) -> String {
        if self.is_metadata { self.value(&object.to_value()) } else { object.to_json() }
    }

    pub(crate) fn value(self, value: &Value) -> String {
        let partial =
            || json!({"apiVersion": METADATA_VERSION, "kind": "PartialObjectMetadata", "metadata": value["metadata"]});
        if self.is_metadata && value["kind"] != "Status" { partial().to_string() } else { value.to_string() }
    }

    pub(crate) fn list<'a>(
        self,
        resource: &Resource,
        metadata: &Value,
        items: impl Iterator<Item = &'a Object>,
    ) -> String {
        let (api_version, kind) = match self.is_metadata {
            true => (METADATA_VERSION, "PartialObjectMetadataList"),
            false => (&*resource.api_version, &*resource.list_kind),
        };
        let mut text = format!(r#"{{"kind":"{kind}","apiVersion":"{api_version}","metadata":{metadata},"items":["#);
        for (at, item) in items.enumerate() {
            text.extend((at > 0).then_some(','));
            if self.is_metadata || resource.is_custom { text += &self.object(item) } else { text += &item.untyped }
        }
        text + "]}"
    }

    /// `text` is JSON, whatever the encoding.
    pub(crate) fn respond(self, code: u16, text: String) -> Response<Body> {
        let (format, bytes) = match self.is_protobuf.then(|| decode(&text)?.to_protobuf().ok()).flatten() {
            Some(bytes) => (Format::Protobuf, bytes),
            None => (Format::Json, text.into_bytes()),
        };
        response(code, format.content_type(), Full::from(bytes).boxed_unsync())
    }

    pub(crate) fn refuse(self, failure: &Failure) -> Response<Body> {
        self.respond(failure.0.code as u16, json::to_string(&failure.0).unwrap_or_default())
    }

    pub(crate) fn stream(self, body: Body) -> Response<Body> {
        response(
            200,
            if self.is_protobuf { "application/vnd.kubernetes.protobuf;stream=watch" } else { "application/json" },
            body,
        )
    }

    pub(crate) fn write_event(self, event_type: &str, text: &str, out: &mut Vec<u8>) {
        let Some(object) = self.is_protobuf.then(|| decode(text)).flatten() else {
            return [r#"{"type":""#, event_type, r#"","object":"#, text, "}\n"]
                .iter()
                .for_each(|part| out.extend(part.bytes()));
        };
        let event = match event_type {
            "ADDED" => WatchEvent::Added(object),
            "MODIFIED" => WatchEvent::Modified(object),
            "DELETED" => WatchEvent::Deleted(object),
            "ERROR" => WatchEvent::Error(Box::new(object.downcast().unwrap_or_default())),
            _ => {
                let mut bookmark = Bookmark::default();
                (bookmark.api_version, bookmark.kind) = (object.api_version().into(), object.kind().into());
                bookmark.metadata = object.metadata().cloned().unwrap_or_default();
                WatchEvent::Bookmark(bookmark.into())
            }
        };
        _ = encode_watch_event(&event, out);
    }
}

/// The text is the server's own, so it needs no limit.
fn decode(text: &str) -> Option<AnyObject> {
    json::from_str_with(text, &DecodeOptions::new().max_decoded_size(usize::MAX)).ok()
}

pub(crate) fn response(code: u16, content_type: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = code.try_into().unwrap_or(http::StatusCode::INTERNAL_SERVER_ERROR);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

/// Past fifty they are left out, since a client takes only so many headers.
pub(crate) fn add_warnings(response: &mut Response<Body>, warnings: &[String]) {
    for warning in warnings.iter().take(50) {
        let plain: String = warning.chars().take(256).filter(|it| !it.is_control()).collect();
        let quoted = format!(r#"299 - "{}""#, plain.replace('\\', r"\\").replace('"', r#"\""#));
        response.headers_mut().extend(HeaderValue::from_bytes(quoted.as_bytes()).map(|value| (WARNING, value)));
    }
}
