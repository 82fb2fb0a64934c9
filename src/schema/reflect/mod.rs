//! Access to any message's fields by position, so that one piece of code serves every message.
#![allow(missing_docs, reason = "what is public here is so only for generated code")]

pub(crate) mod compare;
mod containers;
pub(crate) mod debug;
pub(crate) mod set;
pub(crate) mod unknown;

use std::any::Any;

pub use containers::{Entries, List, NewEntries, Pointer};
pub(crate) use containers::{container_value, unboxed_pointer};

use crate::schema::{KindInfo, MessageInfo, UnknownFields};
use crate::values::{ByteString, Duration, IntOrString, MicroTime, Quantity, RawJson, Str, Time};

/// What the generated codecs work with. The layer above implements it for [`Codecs`], so this one need not know them.
pub trait Supplies {
    type Reader<'a>;
    type Writer<'a>;
    type JsonWriter;
}

pub enum Codecs {}

/// What is generated for each message.
pub trait Reflect: Any + Send + Sync {
    #[doc(hidden)]
    fn own_kind() -> Option<&'static KindInfo>
    where
        Self: Sized,
    {
        None
    }
    /// Two answers in one method, since each method is compiled for every message.
    #[doc(hidden)]
    fn table_and_unknown_fields(&self) -> (&'static MessageInfo, &UnknownFields);
    /// The field at a position of its table.
    #[doc(hidden)]
    fn field_at(&self, position: usize) -> Ref<'_>;
    #[doc(hidden)]
    fn slot_at(&mut self, position: usize) -> Mut<'_>;
    #[doc(hidden)]
    fn unknown_fields_slot(&mut self) -> &mut UnknownFields;
    /// A custom resource has no protobuf, and is refused before this or the next is called.
    #[doc(hidden)]
    fn read_protobuf_fields<'a>(&mut self, _: &mut <Codecs as Supplies>::Reader<'a>, _: &'a [u8]) {}
    #[doc(hidden)]
    fn write_protobuf_fields<'a>(&'a self, _: &mut <Codecs as Supplies>::Writer<'a>) {}
    #[doc(hidden)]
    fn write_json_fields(&self, writer: &mut <Codecs as Supplies>::JsonWriter);
    /// A bit for the positions of some of the fields that Go's JSON leaves out.
    #[doc(hidden)]
    fn absent_in_json(&self) -> u64 {
        0
    }
}

impl dyn Reflect {
    #[inline]
    pub(crate) fn message_info(&self) -> &'static MessageInfo {
        self.table_and_unknown_fields().0
    }

    #[inline]
    pub(crate) fn unknown_fields(&self) -> &UnknownFields {
        self.table_and_unknown_fields().1
    }
}

/// Makes an empty message of some type.
pub(crate) type NewMessage = fn() -> Box<dyn Reflect>;

pub(crate) fn new_message<T: Reflect + Default>() -> Box<dyn Reflect> {
    Box::<T>::default()
}

/// Anything that a field can hold.
pub trait Value: Default + 'static {
    fn as_reflected(&self) -> Ref<'_>;
    fn as_slot(&mut self) -> Mut<'_>;
}

macro_rules! reflected_types {
    ($($variant:ident($leaf:ty)),*) => {
        #[derive(Clone, Copy)]
        pub enum Ref<'a> {
            $($variant(&'a $leaf),)*
            Message(&'a dyn Reflect),
            Pointer(&'a dyn Pointer),
            List(&'a dyn List),
            Map(&'a dyn Entries),
        }

        pub enum Mut<'a> {
            $($variant(&'a mut $leaf),)*
            Message(&'a mut dyn Reflect),
            Pointer(&'a mut dyn Pointer),
            List(&'a mut dyn List),
            Map(&'a mut dyn Entries),
        }

        $(impl Value for $leaf {
            #[inline]
            fn as_reflected(&self) -> Ref<'_> {
                Ref::$variant(self)
            }

            #[inline]
            fn as_slot(&mut self) -> Mut<'_> {
                Mut::$variant(self)
            }
        })*

        $(impl crate::schema::tables::custom::Member for $leaf {
            const TYPE: crate::schema::Type = crate::schema::Type::$variant;
        })*

        $(crate::schema::reflect::unboxed_pointer!($leaf);)*

        /// Empties a value.
        pub(crate) fn clear(slot: Mut<'_>) {
            match slot {
                $(Mut::$variant(value) => *value = Default::default(),)*
                Mut::Message(message) => {
                    (0..message.message_info().fields.len()).for_each(|at| clear(message.slot_at(at)));
                    *message.unknown_fields_slot() = Default::default();
                }
                Mut::Pointer(pointer) => pointer.unset(),
                Mut::List(list) => list.set_capacity(0),
                Mut::Map(map) => map.remove_all(),
            }
        }

        /// Copies a value over an empty one of the same type.
        pub(crate) fn copy(from: Ref<'_>, to: Mut<'_>) {
            match (from, to) {
                $((Ref::$variant(from), Mut::$variant(to)) => to.clone_from(from),)*
                (from, to) => copy_container(from, to),
            }
        }
    };
}

reflected_types!(
    Bool(bool),
    Int32(i32),
    Int64(i64),
    Double(f64),
    Str(Str),
    Bytes(ByteString),
    Time(Time),
    MicroTime(MicroTime),
    Duration(Duration),
    Quantity(Quantity),
    IntOrString(IntOrString),
    Raw(RawJson)
);

/// A `match` whose first arms, one for each leaf type but the float, have the same body.
macro_rules! match_leaves {
    ($subject:expr; $($name:ident),+ => $body:expr, $($arms:tt)+) => {
        match_leaves!(@ [Bool Int32 Int64 Str Bytes Time MicroTime Duration Quantity IntOrString Raw] $subject; ($($name),+) => $body, $($arms)+)
    };
    (@ [$($leaf:ident)*] $subject:expr; ($one:ident) => $body:expr, $($arms:tt)+) => {
        match $subject { $(Ref::$leaf($one) => $body,)* $($arms)+ }
    };
    (@ [$($leaf:ident)*] $subject:expr; ($left:ident, $right:ident) => $body:expr, $($arms:tt)+) => {
        match $subject { $((Ref::$leaf($left), Ref::$leaf($right)) => $body,)* $($arms)+ }
    };
}
pub(crate) use match_leaves;

fn copy_container(from: Ref<'_>, to: Mut<'_>) {
    match (from, to) {
        (Ref::Message(from), Mut::Message(to)) => {
            (0..from.message_info().fields.len()).for_each(|at| copy(from.field_at(at), to.slot_at(at)));
            to.unknown_fields_slot().clone_from(from.unknown_fields());
        }
        (Ref::Pointer(from), Mut::Pointer(to)) => {
            if let Some(value) = from.target() {
                copy(value, to.target_or_default());
            }
        }
        (Ref::List(from), Mut::List(to)) => {
            to.set_capacity(from.count());
            (0..from.count()).for_each(|at| copy(from.item(at), to.item_or_push(at)));
        }
        (Ref::Map(from), Mut::Map(to)) => {
            from.entries().for_each(|(key, value)| copy(value, to.place(key.clone()).emptied()))
        }
        _ => {}
    }
}

impl Ref<'_> {
    /// Whether this is Go's zero value. A set pointer is not, whatever it points to.
    pub(crate) fn is_zero(self) -> bool {
        match self {
            Ref::Bool(value) => !value,
            Ref::Int32(value) => *value == 0,
            Ref::Int64(value) => *value == 0,
            Ref::Double(value) => value.to_bits() == 0,
            Ref::Str(value) => value.is_empty(),
            Ref::Bytes(value) => value.is_empty(),
            Ref::Time(value) => value.is_zero(),
            Ref::MicroTime(value) => value.is_zero(),
            Ref::Duration(value) => value.as_nanos() == 0,
            Ref::Quantity(value) => value.is_zero(),
            Ref::IntOrString(value) => *value == IntOrString::Int(0),
            Ref::Raw(value) => value.0.is_empty(),
            Ref::Message(message) => {
                message.unknown_fields().is_empty() && fields(message).all(|(_, value)| value.is_zero())
            }
            Ref::Pointer(pointer) => pointer.target().is_none(),
            Ref::List(list) => list.count() == 0,
            Ref::Map(map) => map.count() == 0,
        }
    }
}

/// The fields of a message, in JSON order.
pub(crate) fn fields(message: &dyn Reflect) -> impl Iterator<Item = (&'static crate::schema::FieldInfo, Ref<'_>)> {
    message.message_info().fields.iter().enumerate().map(|(at, field)| (field, message.field_at(at)))
}

pub(crate) fn items(list: &dyn List) -> impl ExactSizeIterator<Item = Ref<'_>> {
    (0..list.count()).map(|at| list.item(at))
}

impl<T: Reflect + Default> Value for T {
    #[inline]
    fn as_reflected(&self) -> Ref<'_> {
        Ref::Message(self)
    }

    #[inline]
    fn as_slot(&mut self) -> Mut<'_> {
        Mut::Message(self)
    }
}
