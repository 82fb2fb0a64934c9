//! All of the crate's thread-local state: what a running call of its JSON functions and its serde impls tell each other.
//!
//! Serde has no channel for options, and a user's own types stand between the two, so this cannot go by arguments.
//! [`scoped`] is the only way to set anything, so nothing outlives its call, even after a panic. A codec of another
//! crate that runs inside such a call, as in `deserialize_with`, sees none of its options.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::mem::{ManuallyDrop, take};
use std::rc::Rc;
use std::thread::LocalKey;

use super::Style;
use super::writer::Writer;
use crate::schema::{DecodeOptions, KindInfo, MessageInfo, NewMessage, Reflect};
use crate::syntax::Fault;
use crate::values::Str;

/// Empty between calls, so it needs no destructor, and still works in those of other thread-locals.
type Slot<T> = RefCell<ManuallyDrop<Option<T>>>;

thread_local! {
    static DECODING: Slot<Decoding> = const { RefCell::new(ManuallyDrop::new(None)) };
    static STYLE: Slot<Style> = const { RefCell::new(ManuallyDrop::new(None)) };
    static LENT_WRITER: Slot<Writer> = const { RefCell::new(ManuallyDrop::new(None)) };
    static OBSERVER: Slot<Rc<dyn Observer>> = const { RefCell::new(ManuallyDrop::new(None)) };
}

/// Swaps `value` into the slot while `work` runs, and then back.
fn scoped<T, R>(slot: &'static LocalKey<Slot<T>>, value: &mut Option<T>, work: impl FnOnce() -> R) -> R {
    struct Swapped<'a, T: 'static>(&'static LocalKey<Slot<T>>, &'a mut Option<T>);
    impl<T> Swapped<'_, T> {
        fn swap(&mut self) {
            self.0.with_borrow_mut(|held| std::mem::swap(&mut **held, self.1));
        }
    }
    impl<T> Drop for Swapped<'_, T> {
        fn drop(&mut self) {
            self.swap();
        }
    }
    let mut swapped = Swapped(slot, value);
    swapped.swap();
    work()
}

/// Whether a codec with the error type `E` is this crate's, or one of serde's adapters around it, as for `flatten`.
fn is_ours<E>() -> bool {
    typeid::of::<E>() == TypeId::of::<Fault>()
}

/// One call of `json::from_slice`.
#[derive(Default)]
pub(crate) struct Decoding {
    pub(crate) options: DecodeOptions,
    pub(crate) size_limit: usize,
    pub(crate) spent: usize,
    /// The kind that is about to be read. The deserializer takes it if that turns out to be the whole input.
    pub(crate) entered_kind: Option<&'static KindInfo>,
    /// In strict mode, keys that are no field of their struct, until the deserializer has placed them.
    pub(crate) unknown_keys: Vec<(Str, &'static MessageInfo)>,
    /// The error of a value that was decoded by a call of its own, of which serde can carry only the text.
    pub(crate) inner_error: Option<Box<dyn Any>>,
}

impl Decoding {
    pub(crate) fn during<R>(options: &DecodeOptions, input_len: usize, work: impl FnOnce() -> R) -> (R, Self) {
        let mut state = Some(Self { options: *options, size_limit: options.size_limit(input_len), ..Self::default() });
        let outcome = scoped(&DECODING, &mut state, work);
        (outcome, state.unwrap_or_default())
    }

    /// Reads or edits the running call, if a deserializer with the error type `E` belongs to one.
    pub(crate) fn with<E, R>(edit: impl FnOnce(&mut Self) -> R) -> Option<R> {
        is_ours::<E>().then(|| DECODING.with_borrow_mut(|state| state.as_mut().map(edit))).flatten()
    }
}

/// Makes a writer's style known to the structs that it cannot be lent to.
pub(crate) fn with_style<R>(style: Style, work: impl FnOnce() -> R) -> R {
    scoped(&STYLE, &mut Some(style), work)
}

/// The running writer's style if `S` belongs to it, and otherwise only what is set.
pub(crate) fn style_under<S: serde::Serializer>() -> Style {
    is_ours::<S::Error>().then(|| STYLE.with_borrow(|style| **style)).flatten().unwrap_or(Style::Set)
}

pub(crate) fn lend_writer<R>(writer: &mut Writer, work: impl FnOnce() -> R) -> R {
    let mut lent = Some(take(writer));
    let outcome = scoped(&LENT_WRITER, &mut lent, work);
    *writer = lent.unwrap_or_default();
    outcome
}

/// Runs `write` if a writer is lent, and says whether one was.
pub(crate) fn with_lent_writer(write: impl FnOnce(&mut Writer)) -> bool {
    let Some(mut writer) = LENT_WRITER.with_borrow_mut(|lent| lent.take()) else { return false };
    write(&mut writer);
    LENT_WRITER.with_borrow_mut(|lent| lent.replace(writer));
    true
}

/// Meets this crate's structs inside a type that is known only by its serde impls: each that is not part of another.
pub(crate) trait Observer {
    fn writing(&self, _message: &dyn Reflect, _new: NewMessage) {}
    fn has_read(&self, _message: &mut dyn Reflect) {}
}

pub(crate) fn observed_by<R>(observer: Rc<dyn Observer>, work: impl FnOnce() -> R) -> R {
    scoped(&OBSERVER, &mut Some(observer), work)
}

/// The observer does not observe its own work.
pub(crate) fn tell_observer(tell: &mut dyn FnMut(&dyn Observer)) {
    if let Some(observer) = OBSERVER.with_borrow(|observer| Option::clone(observer)) {
        scoped(&OBSERVER, &mut None, || tell(&*observer));
    }
}
