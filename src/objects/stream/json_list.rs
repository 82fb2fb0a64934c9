//! A JSON list, item by item.

use std::marker::PhantomData;

use serde::de::{DeserializeOwned, IgnoredAny};

use super::chunks::Chunks;
use super::json_frames::Frames;
use super::shared::{decoder_basics, list_reader};
use crate::codecs::json::type_meta;
use crate::messages::meta::v1::{ListMeta, ObjectMeta};
use crate::objects::{Error, json, json::items};
use crate::schema::{DecodeOptions, KindInfo, TypeName};
use crate::syntax::{Limit, Location, json::BOM};

/// Turns the body of a JSON list, such as a PodList, into its items as they arrive. It does no I/O, and holds no
/// more than one item and the last chunk.
///
/// `T` is any serde type, a custom resource included.
///
/// ```
/// use k8s_types::api::core::v1::Pod;
/// use k8s_types::json;
///
/// let body = br#"{"kind":"PodList","apiVersion":"v1","metadata":{"continue":"x"},"items":[{},{}]}"#;
/// let mut pods = json::ListReader::<Pod, _>::new(&body[..]);
/// assert_eq!(pods.by_ref().collect::<Result<Vec<_>, _>>()?.len(), 2);
/// assert_eq!(pods.metadata().continue_, "x");
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct ListDecoder<T> {
    chunks: Chunks,
    frames: Frames,
    options: DecodeOptions,
    state: State,
    /// The key whose value is next.
    key: String,
    /// The list's members other than its items, as the start of an object.
    head: Vec<u8>,
    has_items: bool,
    /// An object with just the apiVersion and kind that the list has given before its items.
    list_type: Vec<u8>,
    metadata: ListMeta,
    item_count: usize,
    failed_object: Option<Box<ObjectMeta>>,
    item: PhantomData<fn() -> T>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Start,
    FirstKey,
    Key,
    Colon,
    Value,
    AfterValue,
    FirstItem,
    Item,
    AfterItem,
    End,
    Failed,
}

decoder_basics!(ListDecoder, DeserializeOwned);
list_reader!(DeserializeOwned, State::End);

impl<T: DeserializeOwned> ListDecoder<T> {
    /// A decoder with these options, which apply to each item.
    pub fn with_options(options: &DecodeOptions) -> Self {
        Self {
            chunks: Chunks::default(),
            frames: Frames::default(),
            options: *options,
            state: State::Start,
            key: String::new(),
            head: b"{".to_vec(),
            has_items: false,
            list_type: Vec::new(),
            metadata: ListMeta::default(),
            item_count: 0,
            failed_object: None,
            item: PhantomData,
        }
    }

    /// The next item, or `None` until more has been pushed.
    ///
    /// # Errors
    /// After an error in one item, the next call goes on with the item after it. See [`Self::has_failed`].
    pub fn next_item(&mut self) -> Result<Option<T>, Error> {
        self.failed_object = None;
        self.chunks.release_spare_room();
        while let Some(byte) = self.frames.peek(&mut self.chunks) {
            if matches!(self.state, State::FirstItem | State::Item) && !b"],".contains(&byte) {
                return self.item();
            }
            if !self.step(byte).inspect_err(|_| self.state = State::Failed)? {
                break;
            }
        }
        Ok(None)
    }

    /// Reads what is not an item. Returns false when more has to arrive.
    fn step(&mut self, byte: u8) -> Result<bool, Error> {
        self.state = match (self.state, byte) {
            (State::Failed, _) => {
                self.chunks.consume(self.chunks.pending().len());
                return Ok(false);
            }
            (State::Start, b'{') => State::FirstKey,
            (State::Start, _) => return self.skip_bom(),
            (State::FirstKey | State::Key, b'"') => return self.token(),
            (State::Colon, b':') => State::Value,
            // The later list would count, and the earlier one's items are already handed out.
            (State::Value, _) if self.key == "items" && self.has_items => {
                return Err(Error::syntax("the list has `items` twice", self.chunks.offset()));
            }
            (State::Value, b'[') if self.key == "items" => {
                self.has_items = true;
                self.check_kind()?;
                let (api_version, kind) = type_meta(&self.head);
                self.list_type = json::to_vec(&serde_json::json!({"apiVersion": api_version, "kind": kind}))?;
                State::FirstItem
            }
            (State::Value, _) => return self.token(),
            (State::AfterValue, b',') => State::Key,
            (State::FirstKey | State::AfterValue, b'}') => self.check_kind().map(|()| State::End)?,
            (State::AfterItem, b',') => State::Item,
            (State::FirstItem | State::AfterItem, b']') => State::AfterValue,
            _ => return Err(self.not_a_list()),
        };
        self.chunks.consume(1);
        Ok(true)
    }

    /// Nothing else may stand before the list.
    fn skip_bom(&mut self) -> Result<bool, Error> {
        let pending = self.chunks.pending();
        if pending.starts_with(BOM) {
            self.chunks.consume(BOM.len());
            Ok(true)
        } else if BOM.starts_with(pending) || Error::may_be_wrapped(pending) {
            Ok(false)
        } else {
            Err(json::explain::other_format(pending).unwrap_or_else(|| self.not_a_list()))
        }
    }

    fn not_a_list(&self) -> Error {
        Error::syntax("this is not a JSON list object", self.chunks.offset())
    }

    /// Reads a key, or a value other than the items.
    fn token(&mut self) -> Result<bool, Error> {
        // Together they count as one frame.
        let (max, offset) = (self.options.max_frame_size, self.chunks.offset());
        let too_large = |_| Error::Limit { limit: Limit::FrameSize, max, location: Location::at_offset(offset) };
        let len = self.frames.value_len(&mut self.chunks, max.saturating_sub(self.head.len())).map_err(too_large)?;
        let Some(len) = len else { return Ok(false) };
        let text = self.chunks.consume(len);
        if self.state != State::Value {
            self.key = json::from_slice(text).map_err(|error| error.within("", offset))?;
            self.state = State::Colon;
            return Ok(true);
        }
        let located = |error: Error| error.within(&self.key, offset);
        match &*self.key {
            "metadata" => self.metadata = json::from_slice_with(text, &self.options).map_err(located)?,
            "items" => self.has_items = json::from_slice::<Option<Vec<IgnoredAny>>>(text).map_err(located)?.is_none(),
            _ => json::from_slice::<IgnoredAny>(text).map(drop).map_err(located)?,
        }
        self.head.extend([&json::to_vec(&self.key)?[..], b":", text, b","].concat());
        self.state = State::AfterValue;
        Ok(true)
    }

    fn item(&mut self) -> Result<Option<T>, Error> {
        let offset = self.chunks.offset();
        let item = match self.frames.value_len(&mut self.chunks, self.options.max_frame_size) {
            Ok(None) => return Ok(None),
            Ok(Some(len)) => {
                let text = self.chunks.consume(len);
                items::decode_item(text, &self.list_type, &self.options)
                    .inspect_err(|_| self.failed_object = items::salvage_metadata(text, &self.options))
                    .map_err(|error| error.within("", offset))
            }
            Err(error) => Err(error),
        };
        self.state = State::AfterItem;
        self.item_count += 1;
        item.map(Some).map_err(|error| error.within(&format!("items[{}]", self.item_count - 1), 0))
    }

    fn check_kind(&self) -> Result<(), Error> {
        let (api_version, kind) = type_meta(&self.head);
        if kind == "Status" {
            let object = [self.head.strip_suffix(b",").unwrap_or(&self.head), b"}"].concat();
            // That text was put together, so a position in it would mean nothing.
            return Err(Error::Status(json::from_slice(&object).map_err(Error::without_position)?));
        }
        let is_list = || kind.ends_with("List") && KindInfo::find(&api_version, &kind).is_none_or(KindInfo::has_items);
        // Only decoding tells which kind `T` is, if any.
        let expected = match items::with_type_of_list(b"{}", &self.head).map(|probe| json::from_slice::<T>(&probe)) {
            Some(Err(Error::WrongKind { expected, .. })) => {
                TypeName::new(expected.api_version(), &format!("{}List", expected.kind()))
            }
            _ if self.has_items || is_list() => return Ok(()),
            _ => TypeName::new("", "a list with `items`"),
        };
        Err(Error::WrongKind { expected, found: TypeName::new(&api_version, &kind), location: Location::default() })
    }
}
