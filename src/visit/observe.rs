//! A way to meet this crate's structs inside a type that is known only by its serde impls.

use std::cell::Cell;
use std::rc::Rc;

use crate::reflect::{NewMessage, Reflect};

/// Is told of each struct that is not part of another.
pub(crate) trait Observer {
    fn writing(&self, _message: &dyn Reflect, _new: NewMessage) {}
    fn has_read(&self, _message: &mut dyn Reflect) {}
}

thread_local! {
    static OBSERVER: Cell<Option<Rc<dyn Observer>>> = const { Cell::new(None) };
}

/// Puts back the observer from before, also after a panic.
struct Restore(Option<Rc<dyn Observer>>);

impl Restore {
    fn replacing(observer: Option<Rc<dyn Observer>>) -> Self {
        Self(OBSERVER.try_with(|current| current.replace(observer)).ok().flatten())
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        let _ = OBSERVER.try_with(|current| current.set(self.0.take()));
    }
}

pub(crate) fn during<R>(observer: Rc<dyn Observer>, work: impl FnOnce() -> R) -> R {
    let _restore = Restore::replacing(Some(observer));
    work()
}

pub(super) fn writing(message: &dyn Reflect, new: NewMessage) {
    Restore::replacing(None).0.iter().for_each(|observer| observer.writing(message, new));
}

pub(super) fn has_read(message: &mut dyn Reflect) {
    Restore::replacing(None).0.iter().for_each(|observer| observer.has_read(message));
}
