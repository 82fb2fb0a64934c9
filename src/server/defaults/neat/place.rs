//! Places in an object, and copies that lack them. They go by the positions of fields, as reflection does, not by names.

use crate::schema::{Mut, Ref, reflect};
use crate::values::Str;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::server::defaults) enum Step {
    At(usize),
    Key(Str),
}

pub(super) type Place = Vec<Step>;

pub(super) fn value_at<'a>(value: Ref<'a>, place: &[Step]) -> Option<Ref<'a>> {
    let Some((step, further)) = place.split_first() else { return Some(value) };
    match (value, step) {
        (Ref::Pointer(pointer), _) => value_at(pointer.target()?, place),
        (Ref::Message(message), Step::At(at)) => value_at(message.field_at(*at), further),
        (Ref::List(list), Step::At(at)) if *at < list.count() => value_at(list.item(*at), further),
        (Ref::Map(map), Step::Key(key)) => value_at(map.value_of(key)?, further),
        _ => None,
    }
}

/// Copies a value over an empty one, less `places`. Those are in order, and lead here in their first `depth` steps.
pub(super) fn copy_without(from: Ref<'_>, to: Mut<'_>, places: &[Place], depth: usize) {
    let mut later = places;
    // The places inside one part, or `None` if the part itself goes.
    let mut inside = |step: Step| {
        let inside;
        (inside, later) = later.split_at(later.iter().take_while(|place| place[depth] == step).count());
        inside.first().is_none_or(|place| place.len() > depth + 1).then_some(inside)
    };
    match (from, to) {
        (from, to) if places.is_empty() => reflect::copy(from, to),
        (Ref::Message(from), Mut::Message(to)) => {
            for (at, places) in (0..from.message_info().fields.len()).filter_map(|at| Some((at, inside(Step::At(at))?)))
            {
                copy_without(from.field_at(at), to.slot_at(at), places, depth + 1);
            }
            to.unknown_fields_slot().clone_from(from.unknown_fields());
        }
        (Ref::Pointer(from), Mut::Pointer(to)) => {
            from.target().into_iter().for_each(|target| copy_without(target, to.target_or_default(), places, depth));
        }
        (Ref::List(from), Mut::List(to)) => {
            for (at, places) in (0..from.count()).filter_map(|at| Some((at, inside(Step::At(at))?))) {
                copy_without(from.item(at), to.item_or_push(to.count()), places, depth + 1);
            }
        }
        (Ref::Map(from), Mut::Map(to)) => {
            for ((key, value), places) in from.entries().filter_map(|it| Some((it, inside(Step::Key(it.0.clone()))?))) {
                copy_without(value, to.place(key.clone()).emptied(), places, depth + 1);
            }
        }
        _ => {}
    }
}
