//! Typed, borrowed access to protobuf bytes, for code that reads a few fields of many objects.
//!
//! Each message has a view beside it, such as `PodView` for `Pod`, with a method for each field. A method scans the
//! message's own records and passes over everything inside them, so keep a view that you ask more than once.
//!
//! ```
//! use k8s_types::api::core::v1::{Pod, PodList, PodListView};
//! use k8s_types::protobuf;
//! use k8s_types::view::View;
//!
//! let mut pod = Pod::default();
//! pod.metadata.labels.insert("app", "web".into());
//! let body = protobuf::to_vec(&k8s_types::new!(PodList { items: vec![pod.clone()] }));
//!
//! for item in PodListView::from_slice(&body)?.items()? {
//!     let item = item?;
//!     assert_eq!(item.metadata()?.labels()?.get("app")?.unwrap(), "web");
//!     assert_eq!(item.spec()?.decode()?, pod.spec);
//! }
//! # Ok::<(), k8s_types::Error>(())
//! ```
//!
//! On input that the decoder accepts, a view gives the decoder's values. It checks only what it reads, so it may
//! also give values from input that the decoder refuses. It allocates only for invalid UTF-8, for a message that is
//! sent in several pieces, and for a quantity or an int-or-string that is too long to be inline.

mod collections;
mod element;
pub(crate) mod generated;
mod lookup;
mod parts;

pub use collections::{ListView, MapView};
use element::Element;
use parts::Parts;

use crate::messages::traits::{ApiMessage, Kind};
use crate::objects::{Error, protobuf::envelope::Envelope};
use crate::schema::{DecodeOptions, Reflect};

/// A message that has a view.
pub trait Viewable: ApiMessage {
    /// Its view.
    type View<'a>: View<'a, Message = Self>;
}

/// What every view can do.
pub trait View<'a>: Clone + std::fmt::Debug + sealed::Sealed<'a> {
    /// The struct that it is a view of.
    type Message: Viewable;

    /// Views a bare message. Nothing is checked yet.
    fn from_bare(bytes: &'a [u8]) -> Self {
        Self::from_parts(Parts::One(bytes))
    }

    /// Views a body with the `k8s\0` envelope, and checks its kind as [`crate::protobuf::from_slice`] does.
    fn from_slice(input: &'a [u8]) -> Result<Self, Error>
    where
        Self::Message: Kind,
    {
        let envelope = Envelope::open(input)?;
        Self::Message::own_kind().map_or(Ok(()), |kind| envelope.expect(kind, &DecodeOptions::new()))?;
        Ok(Self::from_bare(envelope.body))
    }

    /// Decodes this message, and everything inside it.
    fn decode(&self) -> Result<Self::Message, Error> {
        self.decode_with(&DecodeOptions::new())
    }

    /// [`Self::decode`] with other limits, or with parts left out.
    fn decode_with(&self, options: &DecodeOptions) -> Result<Self::Message, Error> {
        let mut message = Self::Message::default();
        crate::objects::protobuf::read_bare(&self.parts().joined(), &mut message, options).map(|()| message)
    }
}

mod sealed {
    pub trait Sealed<'a>: Sized {
        #[doc(hidden)]
        fn from_parts(parts: super::Parts<'a>) -> Self;
        #[doc(hidden)]
        fn parts(&self) -> &super::Parts<'a>;
    }
}
