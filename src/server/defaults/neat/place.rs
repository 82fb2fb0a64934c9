//! Places in an object, and copies that lack them. They go by the positions of fields, as reflection does, not by names.

use crate::schema::{Mut, Ref, Reflect, reflect};
use crate::values::Str;

/// The position of a field. `None` stands for every item or entry.
pub(super) type Pattern = [Option<usize>];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step {
    At(usize),
    Key(Str),
}

pub(super) type Place = Vec<Step>;

/// The places that `pattern` leads to, in order, with their values. A field at its zero value is no place.
pub(super) fn find<'a>(object: &'a dyn Reflect, pattern: &Pattern) -> Vec<(Place, Ref<'a>)> {
    pattern.iter().fold(vec![(Vec::new(), Ref::Message(object))], |found, &field| {
        let further = found.into_iter().flat_map(|(place, value)| {
            parts(value, field).into_iter().map(move |(step, part)| ([&place[..], &[step]].concat(), part))
        });
        further.collect()
    })
}

fn parts(value: Ref<'_>, field: Option<usize>) -> Vec<(Step, Ref<'_>)> {
    match value {
        Ref::Message(message) => {
            field.map(|at| (Step::At(at), message.field_at(at))).into_iter().filter(|it| !it.1.is_zero()).collect()
        }
        Ref::Pointer(pointer) => pointer.target().map(|target| parts(target, field)).unwrap_or_default(),
        Ref::List(list) => (0..).map(Step::At).zip(reflect::items(list)).collect(),
        Ref::Map(map) => map.entries().map(|(key, value)| (Step::Key(key.clone()), value)).collect(),
        _ => Vec::new(),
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
