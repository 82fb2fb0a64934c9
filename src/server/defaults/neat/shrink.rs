//! Removes the values that defaulting puts back. It knows no rule: it takes suspects out, and looks.

use super::place::{self, Place};
use super::suspects;
use crate::schema::{Mut, NewMessage, Ref, Reflect, reflect, reflect::compare::equal};
use crate::server::defaults::set_defaults;

/// The search ends after this many trials that removed nothing, which keeps the time linear. Real objects have a few.
const MOST_FAILURES: usize = 200;

/// `stored` has its defaults.
pub(super) fn remove_defaults(stored: &mut dyn Reflect, new: NewMessage) {
    let mut search = Search { shortest: without(stored, &[], new), stored, new, has_shrunk: true, failures: 0 };
    // A Job's `completions` can go only once its `parallelism` has.
    while std::mem::take(&mut search.has_shrunk) {
        search.round();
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
    failures: usize,
}

impl Search<'_> {
    fn round(&mut self) {
        let mut suspects = suspects::find(&*self.shortest, &mut *without(&*self.shortest, &[], self.new));
        if suspects.is_empty() {
            return;
        }
        // Most come back even when all are out.
        let trial = self.defaulted_without(&suspects);
        let is_back = |place: &&Place| {
            let [back, stored] = [&*trial, self.stored].map(|it| place::value_at(Ref::Message(it), place));
            back.zip(stored).is_some_and(|(back, stored)| equal(back, stored))
        };
        self.try_halving(&Vec::from_iter(suspects.iter().filter(is_back).cloned()));
        if !self.has_shrunk {
            // Of two fields that stand for each other the later one is the alias, so it is tried first.
            suspects.reverse();
            suspects.sort_by_key(Vec::len);
            suspects.chunks(1).for_each(|place| _ = self.try_removing(place));
        }
    }

    /// From the end, so that the earlier positions stay valid.
    fn try_halving(&mut self, places: &[Place]) {
        if !places.is_empty() && !self.try_removing(places) && places.len() > 1 {
            let (earlier, later) = places.split_at(places.len() / 2);
            self.try_halving(later);
            self.try_halving(earlier);
        }
    }

    fn try_removing(&mut self, places: &[Place]) -> bool {
        if self.failures == MOST_FAILURES {
            return false;
        }
        let comes_back = equal(Ref::Message(&*self.defaulted_without(places)), Ref::Message(self.stored));
        if comes_back {
            (self.shortest, self.has_shrunk) = (without(&*self.shortest, places, self.new), true);
        }
        self.failures += usize::from(!comes_back);
        comes_back
    }

    fn defaulted_without(&self, places: &[Place]) -> Box<dyn Reflect> {
        let mut trial = without(&*self.shortest, places, self.new);
        set_defaults(&mut *trial);
        trial
    }
}
