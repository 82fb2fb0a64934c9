//! The events of a watch, in either encoding.

use crate::messages::meta::v1::{ObjectMeta, Status};
use crate::objects::{AnyObject, Error};
use crate::schema::KindInfo;
use crate::values::Str;

/// One event of a watch. [`protobuf::WatchDecoder`](crate::protobuf::WatchDecoder) and
/// [`json::WatchDecoder`](crate::json::WatchDecoder) yield them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WatchEvent<T> {
    /// The object is new, or existed when the watch began.
    Added(T),
    /// The object changed.
    Modified(T),
    /// The object is gone; this is its last state.
    Deleted(T),
    /// Nothing changed up to this resource version.
    Bookmark(Box<Bookmark>),
    /// The watch failed. Code 410 means that the resource version has expired: list again.
    Error(Box<Status>),
}

/// A point in a watch to resume from. It is not a `T`, since a server sends only the metadata.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bookmark {
    /// The apiVersion of the watched kind.
    pub api_version: Str,
    /// The watched kind.
    pub kind: Str,
    /// The resource version, and sometimes annotations.
    pub metadata: ObjectMeta,
}

impl Bookmark {
    /// A bookmark for a watch of `T`.
    pub fn new<T: crate::messages::traits::Kind>(resource_version: impl Into<Str>) -> Self {
        let metadata = ObjectMeta { resource_version: resource_version.into(), ..ObjectMeta::default() };
        Self { api_version: T::API_VERSION.into(), kind: T::KIND.into(), metadata }
    }

    /// Whether this ends the initial events of a streaming list.
    pub fn ends_initial_events(&self) -> bool {
        self.metadata.annotations.get("k8s.io/initial-events-end").is_some_and(|value| value == "true")
    }

    /// The otherwise empty object that a server sends.
    #[inline]
    pub(crate) fn to_object(&self) -> AnyObject {
        let mut object = match KindInfo::find(&self.api_version, &self.kind) {
            Some(info) => info.new_object(),
            None => crate::objects::DynamicObject::new(&self.api_version, &self.kind).into(),
        };
        if let Some(metadata) = object.metadata_mut() {
            metadata.clone_from(&self.metadata);
        }
        object
    }
}

/// The `type` of an event on the wire.
#[derive(Clone, Copy)]
pub(crate) enum EventType {
    Added,
    Modified,
    Deleted,
    Bookmark,
    Error,
}

impl EventType {
    pub(crate) const NAMES: [(Self, &'static str); 5] = [
        (Self::Added, "ADDED"),
        (Self::Modified, "MODIFIED"),
        (Self::Deleted, "DELETED"),
        (Self::Bookmark, "BOOKMARK"),
        (Self::Error, "ERROR"),
    ];

    pub(crate) fn parse(name: &[u8]) -> Result<Self, Error> {
        let found = Self::NAMES.iter().find(|(_, known)| known.as_bytes() == name);
        found.map(|(event_type, _)| *event_type).ok_or_else(|| Error::InvalidValue {
            message: "a watch event's type must be ADDED, MODIFIED, DELETED, BOOKMARK or ERROR".into(),
            location: crate::syntax::location::Location::at_offset(0),
        })
    }
}

impl<T> WatchEvent<T> {
    /// The object that was added, modified or deleted.
    pub fn object(&self) -> Option<&T> {
        match self {
            Self::Added(object) | Self::Modified(object) | Self::Deleted(object) => Some(object),
            Self::Bookmark(_) | Self::Error(_) => None,
        }
    }

    /// The event's `type` on the wire, such as `ADDED`.
    pub fn event_type(&self) -> &'static str {
        let event_type = match self {
            Self::Added(_) => EventType::Added,
            Self::Modified(_) => EventType::Modified,
            Self::Deleted(_) => EventType::Deleted,
            Self::Bookmark(_) => EventType::Bookmark,
            Self::Error(_) => EventType::Error,
        };
        EventType::NAMES[event_type as usize].1
    }

    /// Converts the object, and keeps the type of the event.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> WatchEvent<U> {
        match self {
            Self::Added(object) => WatchEvent::Added(convert(object)),
            Self::Modified(object) => WatchEvent::Modified(convert(object)),
            Self::Deleted(object) => WatchEvent::Deleted(convert(object)),
            Self::Bookmark(bookmark) => WatchEvent::Bookmark(bookmark),
            Self::Error(status) => WatchEvent::Error(status),
        }
    }

    /// Builds an event with the one of the three decoders that its type calls for.
    pub(crate) fn decode(
        event_type: EventType,
        object: impl FnOnce() -> Result<T, Error>,
        bookmark: impl FnOnce() -> Result<Bookmark, Error>,
        status: impl FnOnce() -> Result<Status, Error>,
    ) -> Result<Self, Error> {
        Ok(match event_type {
            EventType::Added => Self::Added(object()?),
            EventType::Modified => Self::Modified(object()?),
            EventType::Deleted => Self::Deleted(object()?),
            EventType::Bookmark => Self::Bookmark(Box::new(bookmark()?)),
            EventType::Error => Self::Error(Box::new(status()?)),
        })
    }
}
