//! Objects whose kind is known only at run time.

mod codec;
mod dynamic;

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

pub use dynamic::DynamicObject;

use crate::messages::{meta::v1::ObjectMeta, traits::ApiMessage, traits::HasMetadata, traits::Kind};
use crate::objects::{Error, json, protobuf};
use crate::schema::reflect::unknown::{self, UnknownField};
use crate::schema::reflect::{self, Mut, NewMessage, Ref, Reflect, new_message};
use crate::schema::{DecodeOptions, Format, KindInfo};
use crate::syntax::path;

/// An object of any kind: one of this crate's structs or, for a custom resource, a [`DynamicObject`].
///
/// ```
/// use k8s_types::AnyObject;
/// use k8s_types::api::core::v1::Pod;
///
/// let object = AnyObject::from_slice(br#"{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web"}}"#)?;
/// assert_eq!(object.kind(), "Pod");
/// assert_eq!(object.metadata().unwrap().name, "web");
/// let pod: Pod = object.downcast().unwrap();
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct AnyObject(Inner);

enum Inner {
    Typed(Typed),
    Dynamic(Box<DynamicObject>),
}

struct Typed {
    message: Box<dyn Reflect>,
    info: &'static KindInfo,
    /// Asking the registry for it would bring the code of every kind into a program that names only a few.
    new: NewMessage,
}

impl Typed {
    #[inline]
    fn new(info: &'static KindInfo) -> Self {
        let new = info.constructor();
        Self { message: new(), info, new }
    }
}

impl KindInfo {
    /// An object of this kind with no field set.
    #[inline]
    pub fn new_object(&'static self) -> AnyObject {
        AnyObject(Inner::Typed(Typed::new(self)))
    }
}

impl AnyObject {
    /// Decodes one object from protobuf, JSON or, with the feature `yaml`, YAML.
    ///
    /// # Errors
    /// In protobuf, a kind that is not compiled in is [`Error::UnknownKind`].
    #[inline]
    pub fn from_slice(input: &[u8]) -> Result<Self, Error> {
        Self::from_slice_with(input, &DecodeOptions::new())
    }

    /// [`Self::from_slice`] in strict mode, with other limits, or with parts left out.
    #[inline]
    pub fn from_slice_with(input: &[u8], options: &DecodeOptions) -> Result<Self, Error> {
        match Format::detect(input) {
            Format::Protobuf => protobuf::from_slice_with(input, options),
            #[cfg(feature = "yaml")]
            Format::Json => json::from_slice_with(input, options).or_else(|error| match error {
                // A flow mapping starts like JSON.
                Error::Syntax { .. } => crate::objects::yaml::from_slice_with(input, options).or(Err(error)),
                error => Err(error),
            }),
            #[cfg(feature = "yaml")]
            Format::Yaml => crate::objects::yaml::from_slice_with(input, options),
            #[cfg(not(feature = "yaml"))]
            Format::Json => json::from_slice_with(input, options),
            #[cfg(not(feature = "yaml"))]
            Format::Yaml => Err(Error::for_wrapped(input).unwrap_or_else(|| {
                Error::syntax("this is neither protobuf nor a JSON object; for YAML, turn on the feature `yaml`", 0)
            })),
        }
    }

    /// The group and version, such as `apps/v1`.
    pub fn api_version(&self) -> &str {
        match &self.0 {
            Inner::Typed(Typed { message, info, .. }) => match info.written_version(message.unknown_fields()) {
                "" => info.api_version,
                written => written,
            },
            Inner::Dynamic(object) => object.api_version(),
        }
    }

    /// The name of the kind.
    pub fn kind(&self) -> &str {
        match &self.0 {
            Inner::Typed(Typed { info, .. }) => info.kind,
            Inner::Dynamic(object) => object.kind(),
        }
    }

    /// The facts about the kind; `None` for a dynamic object.
    pub fn kind_info(&self) -> Option<&'static KindInfo> {
        match self.0 {
            Inner::Typed(Typed { info, .. }) => Some(info).filter(|info| !info.message.is_custom()),
            Inner::Dynamic(_) => None,
        }
    }

    #[cfg(feature = "defaults")]
    pub(crate) fn message(&self) -> Option<&dyn Reflect> {
        if let Inner::Typed(typed) = &self.0 { Some(&*typed.message) } else { None }
    }

    #[cfg(feature = "defaults")]
    pub(crate) fn message_mut(&mut self) -> Option<&mut dyn Reflect> {
        if let Inner::Typed(typed) = &mut self.0 { Some(&mut *typed.message) } else { None }
    }

    /// The metadata; `None` for a kind that has none, such as a list or a Status.
    pub fn metadata(&self) -> Option<&ObjectMeta> {
        match &self.0 {
            Inner::Typed(Typed { message, info, .. }) => {
                match message.field_at(info.message.position("metadata", 0)?) {
                    Ref::Message(metadata) => (metadata as &dyn Any).downcast_ref(),
                    _ => None,
                }
            }
            Inner::Dynamic(object) => Some(object.metadata()),
        }
    }

    /// [`Self::metadata`], for editing.
    pub fn metadata_mut(&mut self) -> Option<&mut ObjectMeta> {
        match &mut self.0 {
            Inner::Typed(Typed { message, info, .. }) => match message.slot_at(info.message.position("metadata", 0)?) {
                Mut::Message(metadata) => (metadata as &mut dyn Any).downcast_mut(),
                _ => None,
            },
            Inner::Dynamic(object) => Some(object.metadata_mut()),
        }
    }

    /// Whether it holds a `T`, which is a kind or [`DynamicObject`].
    pub fn is<T: Any>(&self) -> bool {
        self.downcast_ref::<T>().is_some()
    }

    /// The object, if it is a `T`.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        match &self.0 {
            Inner::Typed(Typed { message, .. }) => (&**message as &dyn Any).downcast_ref(),
            Inner::Dynamic(object) => (&**object as &dyn Any).downcast_ref(),
        }
    }

    /// The object for editing, if it is a `T`.
    pub fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        match &mut self.0 {
            Inner::Typed(Typed { message, .. }) => (&mut **message as &mut dyn Any).downcast_mut(),
            Inner::Dynamic(object) => (&mut **object as &mut dyn Any).downcast_mut(),
        }
    }

    /// Takes the object out if it is a `T`, and otherwise gives `self` back.
    pub fn downcast<T: Any>(self) -> Result<T, Self> {
        if !self.is::<T>() {
            return Err(self);
        }
        let object: Box<dyn Any> = match self.0 {
            Inner::Typed(Typed { message, .. }) => message,
            Inner::Dynamic(object) => object,
        };
        Ok(*object.downcast().unwrap_or_else(|_| unreachable!("the type was just checked")))
    }

    /// Every unknown field, at any depth. Of a dynamic object, only the metadata has a schema.
    pub fn list_unknown_fields(&self) -> Vec<UnknownField> {
        match &self.0 {
            Inner::Typed(Typed { message, .. }) => unknown::list(&**message),
            Inner::Dynamic(object) if object.is_list() => Vec::new(),
            Inner::Dynamic(object) => {
                let within = |field: UnknownField| UnknownField { path: path::join("metadata", &field.path), ..field };
                unknown::list(object.metadata()).into_iter().map(within).collect()
            }
        }
    }

    /// Drops every unknown field, at any depth, and says whether there were any.
    pub fn drop_unknown_fields(&mut self) -> bool {
        match &mut self.0 {
            Inner::Typed(Typed { message, .. }) => unknown::drop_all(Mut::Message(&mut **message)),
            Inner::Dynamic(object) => !object.is_list() && unknown::drop_all(Mut::Message(object.metadata_mut())),
        }
    }

    /// Encodes it as protobuf; the same as [`protobuf::try_to_vec`].
    ///
    /// # Errors
    /// [`Error::NoProtobuf`] for a custom resource or a Table.
    pub fn to_protobuf(&self) -> Result<Vec<u8>, Error> {
        protobuf::try_to_vec(self)
    }
}

impl<T: Kind + ApiMessage> From<T> for AnyObject {
    fn from(object: T) -> Self {
        let info = T::own_kind().unwrap_or_else(|| unreachable!("every generated Kind has its facts"));
        Self(Inner::Typed(Typed { message: Box::new(object), info, new: new_message::<T> }))
    }
}

impl From<DynamicObject> for AnyObject {
    fn from(object: DynamicObject) -> Self {
        Self(Inner::Dynamic(Box::new(object)))
    }
}

// These go by the tables, so that a build does not compile the derived impls of every kind.
impl Clone for AnyObject {
    fn clone(&self) -> Self {
        match &self.0 {
            Inner::Typed(typed @ Typed { message, new, .. }) => {
                let mut copy = new();
                reflect::copy(Ref::Message(&**message), Mut::Message(&mut *copy));
                Self(Inner::Typed(Typed { message: copy, ..*typed }))
            }
            Inner::Dynamic(object) => Self(Inner::Dynamic(object.clone())),
        }
    }
}

impl PartialEq for AnyObject {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Inner::Typed(left), Inner::Typed(right)) => {
                reflect::compare::equal(Ref::Message(&*left.message), Ref::Message(&*right.message))
            }
            (Inner::Dynamic(left), Inner::Dynamic(right)) => left == right,
            _ => false,
        }
    }
}

impl Eq for AnyObject {}

impl Hash for AnyObject {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Inner::Typed(Typed { message, .. }) => reflect::compare::hash(Ref::Message(&**message), state),
            Inner::Dynamic(object) => object.hash(state),
        }
    }
}

impl fmt::Debug for AnyObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Inner::Typed(Typed { message, .. }) => reflect::debug::message(&**message, f),
            Inner::Dynamic(object) => object.fmt(f),
        }
    }
}
