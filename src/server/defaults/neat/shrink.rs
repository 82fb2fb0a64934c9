//! Removes the values that defaulting puts back. It knows no rule: it takes a value out, and looks.

use std::collections::HashMap;

use super::place::{self, Pattern, Place};
use crate::schema::{MessageInfo, Mut, NewMessage, Ref, Reflect, Shape, reflect, reflect::compare::equal};
use crate::server::defaults::set_defaults;

/// Up to this many values of one field are each tried. More are tried together, which keeps the time linear.
const FEW: usize = 16;

/// `stored` has its defaults.
pub(super) fn remove_defaults(stored: &mut dyn Reflect, new: NewMessage) {
    let mut search = Search { shortest: without(stored, &[], new), stored, new, has_shrunk: true };
    // A Job's `completions` can go only once its `parallelism` has.
    while std::mem::take(&mut search.has_shrunk) {
        search.fields_of(search.stored.message_info(), &[]);
    }
    let shortest = search.shortest;
    reflect::clear(Mut::Message(stored));
    reflect::copy(Ref::Message(&*shortest), Mut::Message(stored));
}

pub(super) fn without(object: &dyn Reflect, places: &[Place], new: NewMessage) -> Box<dyn Reflect> {
    let mut copy = new();
    place::copy_without(Ref::Message(object), Mut::Message(&mut *copy), places, 0);
    copy
}

struct Search<'a> {
    stored: &'a dyn Reflect,
    new: NewMessage,
    shortest: Box<dyn Reflect>,
    has_shrunk: bool,
}

impl Search<'_> {
    /// Of two fields that stand for each other the later one is the alias, so it is tried first.
    fn fields_of(&mut self, info: &MessageInfo, pattern: &Pattern) {
        for (at, field) in info.fields.iter().enumerate().rev() {
            let mut pattern = [pattern, &[Some(at)]].concat();
            if !self.try_each(&pattern) {
                continue;
            }
            if matches!(field.shape, Shape::List | Shape::Map) {
                pattern.push(None);
                self.try_each(&pattern);
            }
            // Nothing is filled in inside a CRD's schema, which may have thousands of different paths.
            if let Some(inner) = field.message().filter(|inner| inner.name != "JSONSchemaProps") {
                self.fields_of(inner, &pattern);
            }
        }
    }

    /// Says whether the pattern led to anything.
    fn try_each(&mut self, pattern: &Pattern) -> bool {
        let mut places: Vec<_> = place::find(&*self.shortest, pattern).into_iter().map(|(place, _)| place).collect();
        let has_places = !places.is_empty();
        if places.len() > FEW {
            let trial = self.defaulted_without(&places);
            let [back, stored] = [&*trial, self.stored].map(|it| HashMap::<_, _>::from_iter(place::find(it, pattern)));
            places.retain(|it| back.get(it).zip(stored.get(it)).is_some_and(|(back, stored)| equal(*back, *stored)));
            if places.is_empty() || self.try_removing(&places) {
                return true;
            }
        }
        // From the end, so that the earlier positions stay valid.
        places.chunks(1).rev().for_each(|place| _ = self.try_removing(place));
        has_places
    }

    fn try_removing(&mut self, places: &[Place]) -> bool {
        let comes_back = equal(Ref::Message(&*self.defaulted_without(places)), Ref::Message(self.stored));
        if comes_back {
            (self.shortest, self.has_shrunk) = (without(&*self.shortest, places, self.new), true);
        }
        comes_back
    }

    fn defaulted_without(&self, places: &[Place]) -> Box<dyn Reflect> {
        let mut trial = without(&*self.shortest, places, self.new);
        set_defaults(&mut *trial);
        trial
    }
}
