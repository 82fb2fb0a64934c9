//! The one way to the structs inside an object.

use std::any::{Any, TypeId};

use super::neat::suspects::note_if;
use super::rule::{Fillable, Rule, any};
use crate::schema::{FieldInfo, MessageInfo, Mut, Reflect};

/// Edits a struct, and says whether that changed it.
pub(super) type Edit<'a> = &'a dyn Fn(&mut dyn Reflect) -> bool;

/// Rules, sorted by their subject.
pub(super) struct RuleSet(Vec<(TypeId, &'static Rule)>);

impl RuleSet {
    pub(super) fn new(rules: impl Iterator<Item = &'static Rule>) -> Self {
        let mut rules: Vec<_> = rules.map(|rule| ((rule.subject)(), rule)).collect();
        rules.sort_by_key(|(subject, _)| *subject);
        Self(rules)
    }

    /// Gives `root` and every struct in it to `first`, and then to its own rules.
    ///
    /// The rules of a kind are for an object that is sent by itself, so a claim template does not get those of a claim.
    pub(super) fn apply(&self, root: &mut dyn Reflect, first: Edit<'_>) -> bool {
        let nested =
            |part: &mut dyn Reflect| first(part) | (part.message_info().kind.is_none() && self.apply_own(part));
        below(root, true, &nested) | first(root) | self.apply_own(root)
    }

    fn apply_own(&self, message: &mut dyn Any) -> bool {
        let subject = (*message).type_id();
        let from = self.0.partition_point(|(other, _)| *other < subject);
        any(self.0[from..].iter().take_while(|(other, _)| *other == subject), |(_, rule)| (rule.apply)(message))
    }
}

/// Edits every `T` inside `root`, for a rule that holds only there.
#[cfg(feature = "core")]
pub(super) fn each<T: Any>(root: &mut dyn Reflect, edit: impl Fn(&mut T) -> bool) -> bool {
    below(root, true, &|part| (part as &mut dyn Any).downcast_mut().is_some_and(&edit))
}

/// Inner structs come before the one that holds them. An object's own status is not visited.
fn below(message: &mut dyn Reflect, is_root: bool, edit: Edit<'_>) -> bool {
    let info = message.message_info();
    let is_visited = |field: &FieldInfo| field.message().is_some() && !(is_root && is_status(info, field));
    any(info.fields.iter().enumerate(), |(at, field)| is_visited(field) && within(message.slot_at(at), edit))
}

fn within(slot: Mut<'_>, edit: Edit<'_>) -> bool {
    match slot {
        Mut::Message(message) => below(message, false, edit) | edit(message),
        Mut::Pointer(pointer) => pointer.target().is_some() && within(pointer.target_or_default(), edit),
        Mut::List(list) => any(0..list.count(), |at| within(list.item_or_push(at), edit)),
        Mut::Map(map) => any(map.slots(), |slot| within(slot, edit)),
        _ => false,
    }
}

pub(super) fn is_status(owner: &MessageInfo, field: &FieldInfo) -> bool {
    owner.kind.is_some() && field.json_name == "status" && field.message().is_some()
}

/// The defaults that the schema states.
pub(super) fn set_schema_defaults(message: &mut dyn Reflect) -> bool {
    any(message.message_info().fields.iter().enumerate(), |(at, field)| {
        field.rules.default_json.is_some_and(|json| fill(message.slot_at(at), json))
    })
}

fn fill(slot: Mut<'_>, json: &str) -> bool {
    match slot {
        Mut::Pointer(pointer) if pointer.target().is_none() => {
            fill(pointer.target_or_default(), json);
            true
        }
        Mut::Pointer(pointer) => {
            note_if(pointer, || true);
            false
        }
        Mut::Str(text) => text.defaults_to(json.trim_matches('"')),
        Mut::Bool(flag) => flag.defaults_to(json == "true"),
        Mut::Int32(number) => json.parse().is_ok_and(|default: i32| number.defaults_to(default)),
        Mut::Int64(number) => json.parse().is_ok_and(|default: i64| number.defaults_to(default)),
        _ => false,
    }
}
