//! A protobuf watch: each frame is a 4-byte length and a bare `WatchEvent`, whose object has its own envelope.

use super::chunks::Chunks;
use super::event::{Bookmark, EventType, WatchEvent};
use super::shared::decoder_basics;
use crate::codecs::protobuf::writer::Writer;
use crate::messages::meta::v1::ObjectMeta;
use crate::objects::Error;
use crate::objects::protobuf::envelope::{self, Envelope, delimited_fields};
use crate::objects::protobuf::{Decode, Encode, sealed};
use crate::schema::{DecodeOptions, MAGIC};
use crate::syntax::{Limit, Location, text::offset_in};

const HEADER_LEN: usize = 4;

/// Turns the body of a protobuf watch into events. It does no I/O: feed it chunks as they arrive.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::{WatchEvent, protobuf};
///
/// let mut stream = Vec::new();
/// protobuf::encode_watch_event(&WatchEvent::Added(Pod::default()), &mut stream)?;
///
/// let mut decoder = protobuf::WatchDecoder::<Pod>::new();
/// for chunk in stream.chunks(7) {
///     decoder.push(chunk);
///     while let Some(event) = decoder.next_event()? {
///         assert!(matches!(event, WatchEvent::Added(_)));
///     }
/// }
/// decoder.finish()?;
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct WatchDecoder<T> {
    chunks: Chunks,
    options: DecodeOptions,
    failed_object: Option<Box<ObjectMeta>>,
    last_type: Option<EventType>,
    spare: Box<Option<T>>,
}

decoder_basics!(WatchDecoder, Decode);

impl<T: Decode> WatchDecoder<T> {
    /// A decoder with these options, which apply to each event.
    pub fn with_options(options: &DecodeOptions) -> Self {
        Self {
            chunks: Chunks::default(),
            options: *options,
            failed_object: None,
            last_type: None,
            spare: Box::default(),
        }
    }

    /// The next event, or `None` until more has been pushed.
    ///
    /// # Errors
    /// An error concerns one frame; the next call goes on with the frame after it.
    pub fn next_event(&mut self) -> Result<Option<WatchEvent<T>>, Error> {
        self.failed_object = None;
        self.chunks.release_spare_room();
        let (pending, offset) = (self.chunks.pending(), self.chunks.offset());
        let Some(header) = pending.first_chunk() else { return Ok(None) };
        let len = u32::from_be_bytes(*header) as usize;
        if len > self.options.max_frame_size {
            let error = match pending {
                [b'{', ..] | [0x1f, 0x8b, ..] | [0xd9, 0xd9, 0xf7, ..] => envelope::not_protobuf(pending),
                _ if pending.starts_with(MAGIC) => Error::syntax("this is one object, not a watch", offset),
                _ => self.chunks.too_large(self.options.max_frame_size),
            };
            self.chunks.consume(len.saturating_add(HEADER_LEN));
            return Err(error);
        }
        if pending.len() - HEADER_LEN < len {
            return Ok(None);
        }
        let frame = &self.chunks.consume(HEADER_LEN + len)[HEADER_LEN..];
        let event = decode_frame(frame, &self.options, &mut self.spare, &mut self.last_type, &mut self.failed_object);
        event.map(Some).map_err(|error| error.within("", offset + HEADER_LEN))
    }

    /// Takes back an object that you are done with. The next one is decoded into it, which is faster.
    pub fn reuse(&mut self, object: T) {
        *self.spare = Some(object);
    }

    /// Whether the event of [`Self::failed_object`] was a deletion.
    pub fn failed_object_was_deleted(&self) -> bool {
        self.failed_object.is_some() && matches!(self.last_type, Some(EventType::Deleted))
    }

    /// Call it when the stream has ended and [`Self::next_event`] has returned `None`.
    ///
    /// # Errors
    /// When the stream was cut in the middle of a frame.
    pub fn finish(&self) -> Result<(), Error> {
        self.chunks.finish(true, "a watch event")
    }
}

fn decode_frame<T: Decode>(
    frame: &[u8],
    options: &DecodeOptions,
    spare: &mut Option<T>,
    last_type: &mut Option<EventType>,
    failed_object: &mut Option<Box<ObjectMeta>>,
) -> Result<WatchEvent<T>, Error> {
    let (mut event_type, mut object) = (&frame[..0], &frame[..0]);
    delimited_fields::<2>(frame, frame, |number, contents| {
        if number == 1 {
            event_type = contents;
            return Ok(());
        }
        delimited_fields::<1>(frame, contents, |_, raw| {
            object = raw;
            Ok(())
        })
    })?;
    let event_type = *last_type.insert(EventType::parse(event_type)?);
    let decode = |envelope: Envelope<'_>| {
        let bookmark = || {
            let metadata = envelope.metadata(options)?;
            Ok(Bookmark { api_version: (*envelope.api_version).into(), kind: (*envelope.kind).into(), metadata })
        };
        let status = || sealed::Decode::from_envelope(&envelope, &options.strict(false));
        WatchEvent::decode(event_type, || T::reusing(spare, &envelope, options), bookmark, status)
            .inspect_err(|_| *failed_object = envelope.salvage_metadata(options))
    };
    Envelope::open(object).and_then(decode).map_err(|error| error.within("", offset_in(frame, object)))
}

/// Appends one frame of a protobuf watch to `out`, as a server writes it.
///
/// # Errors
/// For an object that has no protobuf form. `out` is then as it was.
pub fn encode_watch_event<T: Encode>(event: &WatchEvent<T>, out: &mut Vec<u8>) -> Result<(), Error> {
    let hollow;
    let mut writer = Writer::new();
    writer.bytes(10, event.event_type().as_bytes());
    let (extension, raw) = (writer.open(18), writer.open(10));
    match event {
        WatchEvent::Added(object) | WatchEvent::Modified(object) | WatchEvent::Deleted(object) => {
            object.write_enveloped(&mut writer)?;
        }
        WatchEvent::Bookmark(bookmark) => {
            hollow = bookmark.to_object();
            sealed::Encode::write_enveloped(&hollow, &mut writer)?;
        }
        WatchEvent::Error(status) => sealed::Encode::write_enveloped(&**status, &mut writer)?,
    }
    writer.close(raw);
    writer.close(extension);
    let too_long = |_| Error::Limit { limit: Limit::FrameSize, max: u32::MAX as usize, location: Location::default() };
    out.extend_from_slice(&u32::try_from(writer.len()).map_err(too_long)?.to_be_bytes());
    writer.for_each_piece(|piece| out.extend_from_slice(piece));
    Ok(())
}
