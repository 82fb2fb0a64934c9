//! The values that may be defaults: those that a rule finds to be what it would write.

use std::cell::RefCell;

use super::place::{Place, Step};
use crate::schema::{Ref, Reflect, reflect, reflect::match_leaves};
use crate::server::defaults::set_defaults;

/// An address and a size. A struct and its first field share the address.
type Extent = (usize, usize);

/// A field, or one part of a list or a map. Parts have no lasting address, since a later rule may move them.
type Note = (Extent, Option<Step>);

thread_local! {
    /// A rule's word has nothing but its field, so it cannot be handed a list.
    static NOTED: RefCell<Option<Vec<Note>>> = const { RefCell::new(None) };
}

fn extent_of<T: ?Sized>(value: &T) -> Extent {
    (std::ptr::from_ref(value).addr(), size_of_val(value))
}

/// Notes a value if suspects are being looked for, and a rule would put it back.
pub(in crate::server::defaults) fn note_if<T: ?Sized>(value: &T, would_come_back: impl FnOnce() -> bool) {
    note(|| would_come_back().then(|| (extent_of(value), None)));
}

/// Notes the item or the entry that `find` gives, likewise.
pub(in crate::server::defaults) fn note_part<T>(container: &T, find: impl FnOnce() -> Option<Step>) {
    note(|| Some((extent_of(container), Some(find()?))));
}

fn note(make: impl FnOnce() -> Option<Note>) {
    if let Some(note) = NOTED.with_borrow(Option::is_some).then(make).flatten() {
        NOTED.with_borrow_mut(|noted| noted.as_mut().map(|noted| noted.push(note)));
    }
}

/// The suspects of `object`, in order. `copy` is a copy of it, and gets its defaults.
pub(super) fn find(object: &dyn Reflect, copy: &mut dyn Reflect) -> Vec<Place> {
    NOTED.set(Some(Vec::new()));
    set_defaults(copy);
    let mut search = Search { noted: NOTED.take().unwrap_or_default(), here: Vec::new(), found: Vec::new() };
    search.noted.sort_unstable();
    search.inside(Ref::Message(object), Ref::Message(copy));
    search.found
}

struct Search {
    noted: Vec<Note>,
    here: Place,
    found: Vec<Place>,
}

impl Search {
    fn inside(&mut self, value: Ref<'_>, copy: Ref<'_>) {
        match (value, copy) {
            // Nothing is filled in inside a CRD's schema.
            (Ref::Message(message), _) if message.message_info().name == "JSONSchemaProps" => {}
            (Ref::Message(message), Ref::Message(copy)) => {
                for (at, (_, field)) in reflect::fields(message).enumerate().filter(|(_, (_, field))| !field.is_zero())
                {
                    self.part(Step::At(at), field, copy.field_at(at), None);
                }
            }
            (Ref::Pointer(pointer), Ref::Pointer(copy)) => {
                pointer.target().zip(copy.target()).into_iter().for_each(|(target, copy)| self.inside(target, copy));
            }
            (Ref::List(list), Ref::List(copy)) => {
                for (at, (item, twin)) in reflect::items(list).zip(reflect::items(copy)).enumerate() {
                    self.part(Step::At(at), item, twin, Some(extent_of(copy)));
                }
            }
            (Ref::Map(map), Ref::Map(copy)) => {
                for (key, value) in map.entries() {
                    if let Some(twin) = copy.value_of(key) {
                        self.part(Step::Key(key.clone()), value, twin, Some(extent_of(copy)));
                    }
                }
            }
            _ => {}
        }
    }

    fn part(&mut self, step: Step, value: Ref<'_>, copy: Ref<'_>, container: Option<Extent>) {
        let extent = match_leaves!(copy; leaf => extent_of(leaf),
            Ref::Double(leaf) => extent_of(leaf),
            Ref::Message(message) => extent_of(message),
            Ref::Pointer(pointer) => extent_of(pointer),
            Ref::List(list) => extent_of(list),
            Ref::Map(map) => extent_of(map),
        );
        let is_noted = |note: Note| self.noted.binary_search(&note).is_ok();
        let is_suspect = is_noted((extent, None)) || container.is_some_and(|it| is_noted((it, Some(step.clone()))));
        self.here.push(step);
        if is_suspect {
            self.found.push(self.here.clone());
        }
        self.inside(value, copy);
        self.here.pop();
    }
}
