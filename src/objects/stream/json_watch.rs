//! A JSON watch: a stream of `{"type":…,"object":…}`.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::chunks::Chunks;
use super::event::{Bookmark, EventType, WatchEvent};
use super::json_frames::Frames;
use super::shared::decoder_basics;
use crate::codecs::json::{Style, type_meta};
use crate::messages::meta::v1::ObjectMeta;
use crate::objects::{Error, json, json::items};
use crate::schema::DecodeOptions;
use crate::syntax::{Node, text::offset_in};

/// Turns the body of a JSON watch into events. It does no I/O: feed it chunks as they arrive.
///
/// `T` is any serde type, a custom resource included.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::json;
///
/// let mut decoder = json::WatchDecoder::<Pod>::new();
/// decoder.push(br#"{"type":"ADDED","object":{"metadata":"#);
/// assert!(decoder.next_event()?.is_none());
/// decoder.push(br#"{"name":"web"}}}"#);
/// assert_eq!(decoder.next_event()?.unwrap().object().unwrap().metadata.name, "web");
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct WatchDecoder<T> {
    chunks: Chunks,
    frames: Frames,
    options: DecodeOptions,
    failed_object: Option<Box<ObjectMeta>>,
    last_type: Option<EventType>,
    object: PhantomData<fn() -> T>,
}

decoder_basics!(WatchDecoder, DeserializeOwned);

impl<T: DeserializeOwned> WatchDecoder<T> {
    /// A decoder with these options, which apply to each event.
    pub fn with_options(options: &DecodeOptions) -> Self {
        let (chunks, frames) = Default::default();
        Self { chunks, frames, options: *options, failed_object: None, last_type: None, object: PhantomData }
    }

    /// The next event, or `None` until more has been pushed.
    ///
    /// # Errors
    /// An error concerns one event; the next call goes on with the event after it.
    pub fn next_event(&mut self) -> Result<Option<WatchEvent<T>>, Error> {
        self.failed_object = None;
        self.chunks.release_spare_room();
        if self.frames.peek(&mut self.chunks).is_none() {
            return Ok(None);
        }
        let Some(len) = self.frames.value_len(&mut self.chunks, self.options.max_frame_size)? else { return Ok(None) };
        let offset = self.chunks.offset();
        let frame = self.chunks.consume(len);
        if let Some(Ok(event)) = split_as_servers_write(frame).map(|(name, object)| decode(name, object, &self.options))
        {
            return Ok(Some(event));
        }
        let (event_type, object) = split(frame).map_err(|error| error.within("", offset))?;
        self.last_type = Some(event_type);
        let event = decode(event_type, object, &self.options);
        let event = event.inspect_err(|_| self.failed_object = items::salvage_metadata(object, &self.options));
        event.map(Some).map_err(|error| error.within("", offset + offset_in(frame, object)))
    }

    /// Whether the event of [`Self::failed_object`] was a deletion.
    pub fn failed_object_was_deleted(&self) -> bool {
        self.failed_object.is_some() && matches!(self.last_type, Some(EventType::Deleted))
    }

    /// Call it when the stream has ended and [`Self::next_event`] has returned `None`.
    ///
    /// # Errors
    /// When the stream was cut in the middle of an event.
    pub fn finish(&self) -> Result<(), Error> {
        // The newline after the last event may still be pending.
        if self.frames.is_between_values() && self.chunks.pending().trim_ascii().is_empty() {
            return Ok(());
        }
        self.chunks.finish(false, "a watch event")
    }
}

/// Saves a pass over the object. If the guess is wrong, the object does not decode.
fn split_as_servers_write(frame: &[u8]) -> Option<(EventType, &[u8])> {
    let rest = frame.strip_prefix(br#"{"type":""#)?.strip_suffix(b"}")?;
    let (name, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'"')?);
    Some((
        EventType::parse(name).ok()?,
        rest.strip_prefix(br#"","object":"#).filter(|object| object.starts_with(b"{"))?,
    ))
}

fn split(frame: &[u8]) -> Result<(EventType, &[u8]), Error> {
    json::from_slice_with::<IgnoredAny>(frame, &DecodeOptions::new().max_depth(usize::MAX))?;
    let event = Node::of(frame);
    match (event.get("type").and_then(Node::as_string), event.get("object").filter(|object| object.is_object())) {
        (Some(name), Some(object)) => Ok((EventType::parse(name.as_bytes())?, object.text)),
        _ if type_meta(frame).1 == "Status" => Err(Error::Status(json::from_slice(frame)?)),
        _ => Err(Error::syntax("a watch event needs a `type` and an `object`", 0)),
    }
}

fn decode<T: DeserializeOwned>(
    event_type: EventType,
    object: &[u8],
    options: &DecodeOptions,
) -> Result<WatchEvent<T>, Error> {
    let bookmark = || {
        json::from_slice::<IgnoredAny>(object)?;
        let (api_version, kind) = type_meta(object);
        Ok(Bookmark { api_version: api_version.into(), kind: kind.into(), metadata: items::metadata(object, options)? })
    };
    let status = || json::from_slice_with(object, &options.strict(false));
    WatchEvent::decode(event_type, || json::from_slice_with(object, options), bookmark, status)
}

/// Appends one line of a JSON watch to `out`, as a server writes it.
///
/// # Errors
/// Those of [`to_vec`](crate::json::to_vec). `out` is then as it was.
pub fn encode_watch_event<T: Serialize>(event: &WatchEvent<T>, out: &mut Vec<u8>) -> Result<(), Error> {
    let start = format!(r#"{{"type":"{}","object":"#, event.event_type()).into_bytes();
    let line = match event {
        WatchEvent::Added(object) | WatchEvent::Modified(object) | WatchEvent::Deleted(object) => {
            json::append(object, Style::Go, start)
        }
        WatchEvent::Bookmark(bookmark) => json::append(&bookmark.to_object(), Style::Go, start),
        WatchEvent::Error(status) => json::append(status, Style::Go, start),
    };
    out.extend_from_slice(&line?);
    out.extend_from_slice(b"}\n");
    Ok(())
}
