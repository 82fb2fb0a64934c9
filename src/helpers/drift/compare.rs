//! The differences between an object as it is stored and as it would be.

use serde_json::Value;

use super::change::{Action, Found};
use super::pairs::{self, Pair, is_same, present, to_value};
use super::place::{Form, Place, Turn, path};
use crate::patch::layout::Layout;
use crate::syntax::{Node, Step};

pub(super) fn changes(root: &Place<'_>, before: Node<'_>, after: Node<'_>, is_secret: bool) -> Vec<Found> {
    let mut comparison = Comparison { path: Vec::new(), found: Vec::new(), is_secret };
    comparison.value(root, Some(before), Some(after));
    // The URL decides the namespace: an empty one is filled in, and a kind that has none ignores it.
    comparison.found.retain(|it| it.change.action == Action::Change || it.change.path != "metadata.namespace");
    comparison.found
}

struct Comparison<'t> {
    path: Vec<Turn<'t>>,
    found: Vec<Found>,
    is_secret: bool,
}

impl<'t> Comparison<'t> {
    fn value(&mut self, place: &Place<'_>, before: Option<Node<'t>>, after: Option<Node<'t>>) {
        let (before, after) = (present(before), present(after));
        let Some(sample) = after.or(before) else { return };
        let is_alike = match before.zip(after) {
            Some((before, after)) if before.text == after.text => return,
            Some((before, after)) => (before.is_object(), before.is_list()) == (after.is_object(), after.is_list()),
            // A built-in map or list that is missing is an empty one. A Secret shows its keys in place of its values.
            None => match place.layout {
                Layout::List(_) if sample.text == b"[]" => return,
                layout => matches!(layout, Layout::Map(_)) || (self.is_secret && sample.text != b"{}"),
            },
        };
        let is_as_long = || pairs::items(before).count() == pairs::items(after).count();
        match place.form(sample) {
            _ if is_alike && sample.is_object() => {
                self.parts(place, &Form::Members, &Form::Members.pair(before, after))
            }
            form @ Form::Items(_) if is_alike || before.is_none() || after.is_none() => {
                let pairs = form.pair(before, after);
                self.order(&pairs);
                self.parts(place, &form, &pairs);
            }
            _ if is_alike && sample.is_list() && is_as_long() => {
                let inner = place.part(&Form::UnknownList, "");
                for (at, (before, after)) in pairs::items(before).zip(pairs::items(after)).enumerate() {
                    self.path.push(Turn::Step(Step::Index(at)));
                    self.value(&inner, Some(before), Some(after));
                    self.path.pop();
                }
            }
            _ if is_same(before, after) => {}
            _ => {
                let action =
                    if before.is_none() { Action::Add } else { after.map_or(Action::Remove, |_| Action::Change) };
                self.note(action, before.map(|it| to_value(it.text)), after.map(|it| to_value(it.text)));
            }
        }
    }

    fn parts(&mut self, place: &Place<'_>, form: &Form<'_>, pairs: &[Pair<'t>]) {
        for pair in pairs {
            self.path.push(form.step(pair.id.clone()));
            self.value(&place.part(form, &pair.id), pair.live, pair.wanted);
            self.path.pop();
        }
    }

    fn order(&mut self, pairs: &[Pair<'_>]) {
        let mut shared: Vec<_> = pairs.iter().filter(|pair| pair.is_shared()).collect();
        if !shared.is_sorted_by_key(|pair| pair.rank) {
            let ids = |pairs: &[&Pair<'_>]| Some(pairs.iter().map(|pair| to_value(pair.id.as_bytes())).collect());
            let before = ids(&shared);
            shared.sort_by_key(|pair| pair.rank);
            self.note(Action::Reorder, before, ids(&shared));
        }
    }

    fn note(&mut self, action: Action, live: Option<Value>, wanted: Option<Value>) {
        let mut found = Found::new(&path(&self.path), action);
        if !self.is_secret {
            (found.change.live, found.change.wanted) = (live, wanted);
        }
        self.found.push(found);
    }
}
