//! Finds this crate's structs in a patch's target, of whatever type, and again in its patched copy.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::unknown_fields::{copy_over, holds_any, text};
use crate::codecs::json::call_state::{Observer, observed_by};
use crate::objects::Error;
use crate::patch::{body::PatchType, error::PatchError};
use crate::schema::{Mut, NewMessage, Ref, Reflect, reflect};

/// Gives what `encode` wrote, and the structs in it if any has unknown fields from protobuf.
pub(super) fn survey(
    patch_type: PatchType,
    encode: &dyn Fn() -> Result<Vec<u8>, Error>,
) -> Result<(Vec<u8>, Option<Rc<Originals>>), Error> {
    let detector = Rc::new(Detector::default());
    let text = observed_by(detector.clone(), encode)?;
    if !detector.0.get() {
        return Ok((text, None));
    }
    let originals = Rc::new(Originals { patch_type, structs: RefCell::default(), error: Cell::new(None) });
    observed_by(originals.clone(), encode).map(|_| (text, Some(originals)))
}

#[derive(Default)]
struct Detector(Cell<bool>);

impl Observer for Detector {
    fn writing(&self, message: &dyn Reflect, _: NewMessage) {
        self.0.set(self.0.get() || holds_any(Ref::Message(message)));
    }
}

/// Observing the patched copy being read, it hands each struct the unknown fields of its original.
pub(super) struct Originals {
    patch_type: PatchType,
    structs: RefCell<HashMap<TypeId, OriginalsByJson>>,
    error: Cell<Option<PatchError>>,
}

type OriginalsByJson = HashMap<Vec<u8>, Vec<Original>>;

struct Original {
    message: Box<dyn Reflect>,
    times_found: usize,
}

impl Observer for Originals {
    fn writing(&self, message: &dyn Reflect, new: NewMessage) {
        let mut copy = new();
        reflect::copy(Ref::Message(message), Mut::Message(&mut *copy));
        let mut structs = self.structs.borrow_mut();
        let of_type = structs.entry((message as &dyn Any).type_id()).or_default();
        of_type.entry(text(Ref::Message(message))).or_default().push(Original { message: copy, times_found: 0 });
    }

    /// The original is the only struct of that type, or the only one with the same content.
    fn has_read(&self, message: &mut dyn Reflect) {
        let mut structs = self.structs.borrow_mut();
        let Some(of_type) = structs.get_mut(&(&*message as &dyn Any).type_id()) else { return };
        let candidates = match of_type.len() {
            1 => of_type.values_mut().next(),
            _ => of_type.get_mut(&text(Ref::Message(message))),
        };
        if let Some([original]) = candidates.map(Vec::as_mut_slice) {
            original.times_found += 1;
            if let Err(error) = copy_over(&*original.message, message, self.patch_type) {
                self.error.set(Some(error));
            }
        }
    }
}

impl Originals {
    /// Fails unless every struct with unknown fields was found again, once.
    pub(super) fn check(&self) -> Result<(), PatchError> {
        let is_lost = |it: &Original| it.times_found != 1 && holds_any(Ref::Message(&*it.message));
        if self.structs.borrow().values().flat_map(HashMap::values).flatten().any(is_lost) {
            return Err(PatchError::UnknownFieldsLost { path: String::new() });
        }
        self.error.take().map_or(Ok(()), Err)
    }
}
