//! A protobuf list, item by item.

use super::chunks::Chunks;
use super::shared::{decoder_basics, list_reader};
use crate::codecs::protobuf::{read, reader::OldFields};
use crate::messages::meta::v1::{ListMeta, ObjectMeta};
use crate::objects::{Error, protobuf::Decode, protobuf::envelope, protobuf::envelope::Envelope};
use crate::schema::{DecodeOptions, KindInfo, MAGIC, TypeName};
use crate::syntax::{Location, wire, wire::CUT_SHORT, wire::DELIMITED};
use crate::values::Str;

/// Turns the body of a protobuf list, such as a PodList, into its items as they arrive. It does no I/O, and holds
/// no more than one item and the last chunk.
///
/// ```
/// use k8s_types::api::core::v1::{Pod, PodList};
/// use k8s_types::protobuf;
///
/// let body = protobuf::to_vec(&k8s_types::new!(PodList { items: vec![Pod::default(); 3] }));
/// let (mut decoder, mut count) = (protobuf::ListDecoder::<Pod>::new(), 0);
/// for chunk in body.chunks(100) {
///     decoder.push(chunk);
///     while let Some(pod) = decoder.next_item()? {
///         count += 1;
///         decoder.reuse(pod);
///     }
/// }
/// decoder.finish()?;
/// assert_eq!(count, 3);
/// assert_eq!(protobuf::ListReader::<Pod, _>::new(&body[..]).count(), 3);
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct ListDecoder<T> {
    chunks: Chunks,
    options: DecodeOptions,
    state: State,
    api_version: Str,
    kind: Str,
    metadata: ListMeta,
    item_count: usize,
    failed_object: Option<Box<ObjectMeta>>,
    spare: Box<Option<T>>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Magic,
    BeforeBody,
    /// With the offset at which the body ends.
    Body(usize),
    AfterBody,
    Failed,
}

/// The start of a record.
struct Header {
    number: u32,
    is_delimited: bool,
    len: usize,
    contents_len: usize,
}

enum Step<T> {
    Item(Result<T, Error>),
    Continue,
    NeedsMore,
}

decoder_basics!(ListDecoder, Decode);
list_reader!(Decode, State::AfterBody);

impl<T: Decode, R> ListReader<T, R> {
    /// See [`ListDecoder::reuse`].
    pub fn reuse(&mut self, item: T) {
        self.decoder.reuse(item);
    }
}

impl<T: Decode> ListDecoder<T> {
    /// A decoder with these options, which apply to each item.
    pub fn with_options(options: &DecodeOptions) -> Self {
        Self {
            chunks: Chunks::default(),
            options: *options,
            state: State::Magic,
            api_version: Str::new(),
            kind: Str::new(),
            metadata: ListMeta::default(),
            item_count: 0,
            failed_object: None,
            spare: Box::default(),
        }
    }

    /// The next item, or `None` until more has been pushed.
    ///
    /// # Errors
    /// After an error in one item, the next call goes on with the item after it. See [`Self::has_failed`].
    pub fn next_item(&mut self) -> Result<Option<T>, Error> {
        self.failed_object = None;
        self.chunks.release_spare_room();
        loop {
            match self.step().inspect_err(|_| self.state = State::Failed)? {
                Step::Item(item) => return item.map(Some),
                Step::Continue => {}
                Step::NeedsMore => return Ok(None),
            }
        }
    }

    /// Takes back an item that you are done with. The next one is decoded into it, which is faster.
    pub fn reuse(&mut self, item: T) {
        *self.spare = Some(item);
    }

    fn step(&mut self) -> Result<Step<T>, Error> {
        let (pending, offset) = (self.chunks.pending(), self.chunks.offset());
        match self.state {
            State::Failed => _ = self.chunks.consume(pending.len()),
            State::Magic if pending.starts_with(MAGIC) => {
                self.chunks.consume(MAGIC.len());
                self.state = State::BeforeBody;
                return Ok(Step::Continue);
            }
            State::Magic if Error::may_be_wrapped(pending) => {}
            State::Magic => return Err(envelope::not_protobuf(pending)),
            State::AfterBody if pending.starts_with(&MAGIC[..1]) => {
                return Err(Error::syntax(envelope::SECOND_BODY, offset));
            }
            State::Body(end) if offset == end => {
                self.state = State::AfterBody;
                return Ok(Step::Continue);
            }
            _ => {
                if let Some(header) = header(pending).map_err(|message| Error::syntax(message, offset))? {
                    return self.record(&header);
                }
            }
        }
        Ok(Step::NeedsMore)
    }

    fn record(&mut self, header: &Header) -> Result<Step<T>, Error> {
        let offset = self.chunks.offset();
        let (len, body_offset) = (header.len.saturating_add(header.contents_len), offset + header.len);
        if matches!(self.state, State::Body(end) if len > end - offset) {
            return Err(Error::syntax(CUT_SHORT, offset));
        }
        if header.number > 2 {
            self.chunks.consume(len);
            return Ok(Step::Continue);
        }
        if !header.is_delimited || self.state == State::AfterBody {
            return Err(Error::syntax("this is not a list as a server writes it", offset));
        }
        if (self.state, header.number) == (State::BeforeBody, 2) && self.kind != "Status" {
            self.check_kind()?;
            self.chunks.consume(header.len);
            self.state = State::Body(offset.saturating_add(len));
            return Ok(Step::Continue);
        }
        let is_item = self.state != State::BeforeBody && header.number == 2;
        if header.contents_len > self.options.max_frame_size {
            let error = self.chunks.too_large(self.options.max_frame_size);
            self.chunks.consume(len);
            return if is_item { Ok(self.item(Err(error))) } else { Err(error) };
        }
        if self.chunks.pending().len() < len {
            return Ok(Step::NeedsMore);
        }
        let body = &self.chunks.consume(len)[header.len..];
        let kind = self.kind.strip_suffix("List").unwrap_or(&self.kind);
        let mut envelope = Envelope { api_version: (&self.api_version).into(), kind: kind.into(), body, body_offset };
        if is_item {
            let item = T::reusing(&mut self.spare, &envelope, &self.options);
            let item = item.inspect_err(|_| self.failed_object = envelope.salvage_metadata(&self.options));
            return Ok(self.item(item));
        }
        match (self.state, header.number) {
            (State::BeforeBody, 1) => {
                envelope.read_type(body, body).map_err(|error| error.within("", body_offset))?;
                (self.api_version, self.kind) = (envelope.api_version.into(), envelope.kind.into());
            }
            (State::BeforeBody, _) => return Err(envelope.status_error(&self.options)),
            _ => read(body, &mut self.metadata, OldFields::Merged, &self.options)
                .map_err(|fault| Error::from(fault).within("metadata", body_offset))?,
        }
        Ok(Step::Continue)
    }

    fn item(&mut self, item: Result<T, Error>) -> Step<T> {
        self.item_count += 1;
        Step::Item(item.map_err(|error| error.within(&format!("items[{}]", self.item_count - 1), 0)))
    }

    fn check_kind(&self) -> Result<(), Error> {
        let item_kind = self.kind.strip_suffix("List").filter(|kind| !kind.is_empty());
        let expected = T::expected_kind();
        let is_expected = match (expected, item_kind) {
            (Some(expected), Some(kind)) => expected.accepts(&self.api_version, kind),
            (Some(expected), None) => self.kind.is_empty() && expected.accepts(&self.api_version, ""),
            (None, kind) => kind.is_some(),
        };
        // APIGroupList and a few more keep their items elsewhere, and would pass for empty.
        let has_usual_fields = KindInfo::find(&self.api_version, &self.kind)
            .is_none_or(|list| list.message.field("items").is_some_and(|items| items.number == 2));
        let expected = match expected {
            _ if is_expected && has_usual_fields => return Ok(()),
            _ if is_expected => TypeName::new("", "a list with `metadata` and then `items`"),
            Some(info) => TypeName::new(info.api_version, &format!("{}List", info.kind)),
            None => TypeName::new("", "a list of one kind"),
        };
        Err(Error::WrongKind {
            expected,
            found: TypeName::new(&self.api_version, &self.kind),
            location: Location::default(),
        })
    }
}

/// `None` when the header has not arrived in full.
fn header(bytes: &[u8]) -> Result<Option<Header>, wire::Malformed> {
    let read = || {
        let mut len = 0;
        let (number, wire_type) = wire::split_key(wire::varint(bytes, &mut len)?)?;
        let contents_len = match wire_type {
            DELIMITED => usize::try_from(wire::varint(bytes, &mut len)?).unwrap_or(usize::MAX),
            wire::GROUP_START => return Err("a protobuf group cannot be read in pieces"),
            _ => wire::value(bytes, &mut len, wire_type).map(|_| 0)?,
        };
        Ok(Header { number, is_delimited: wire_type == DELIMITED, len, contents_len })
    };
    read().map(Some).or_else(|message| if message == CUT_SHORT { Ok(None) } else { Err(message) })
}
