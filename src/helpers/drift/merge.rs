//! What a server does with an apply before it fills in defaults: it merges, prunes, and finds the owners.

use std::borrow::Cow;
use std::collections::HashSet;

use super::change::{Action, Found};
use super::pairs::{self, Pair, is_same};
use super::place::{Form, Place, Turn, path};
use crate::codecs::json::writer::Writer;
use crate::patch::managed_fields::set::FieldSet;
use crate::syntax::{Node, Step};

pub(super) struct Merge<'t> {
    merged: Writer,
    path: Vec<Turn<'t>>,
    ownership: Vec<Found>,
    follows_owners: bool,
}

impl<'t> Merge<'t> {
    /// The merged object, which keeps the text of `live` wherever it is the same, and the changes of owner.
    pub(super) fn run(
        root: &Place<'_>,
        wanted: Node<'t>,
        live: Node<'t>,
        follows_owners: bool,
    ) -> (Vec<u8>, Vec<Found>) {
        let merged = Writer::new(Vec::with_capacity(live.text.len() + 1), Default::default());
        let mut merge = Self { merged, path: Vec::new(), ownership: Vec::new(), follows_owners };
        merge.parts(root, &Form::Members, Some(live), Some(wanted));
        (merge.merged.into_text(), merge.ownership)
    }

    fn sent(&mut self, place: &Place<'_>, live: Option<Node<'t>>, wanted: Node<'t>) {
        // `null` adds nothing to what merges.
        let sample = if wanted.is_null() { live.unwrap_or(wanted) } else { wanted };
        let form = place.form(sample);
        let is_whole = matches!(form, Form::Whole | Form::UnknownList);
        let is_replaced = is_whole && !is_same(live, Some(wanted));
        // Of a struct or a list that merges only the parts are owned, and an empty list has none.
        let is_owned = is_whole || place.is_item || wanted.is_null() || wanted.text == b"{}";
        self.note_owners(place, is_owned, is_replaced || live.is_none());
        match (&form, live) {
            (Form::Members | Form::Items(_), _) => {
                self.parts(place, &form, live.filter(|live| live.is_list() == sample.is_list()), Some(wanted));
            }
            (Form::UnknownList, Some(live)) if live.is_list() && !wanted.is_null() => {
                self.by_position(place, live, wanted)
            }
            (_, Some(live)) if !is_replaced => self.copy(live),
            _ => self.copy(wanted),
        }
    }

    /// A server compares values as they were sent, so `1024Mi` conflicts with another manager's `1Gi`.
    fn note_owners(&mut self, place: &Place<'_>, is_owned: bool, is_changed: bool) {
        if !self.follows_owners || self.is_never_owned() {
            return;
        }
        let was_owned = place.ours.is_some_and(|set| set.is_member);
        let owners = place.others.iter().filter(|(_, set)| is_changed && set.is_member);
        let conflicts: Vec<_> = owners.map(|(manager, _)| (*manager).clone()).collect();
        if (is_owned && !was_owned) || !conflicts.is_empty() {
            let mut found = Found::new(&path(&self.path), Action::Claim);
            found.change.conflicts = conflicts;
            self.ownership.push(found);
        } else if !is_owned && was_owned && place.ours.is_some_and(|set| set.is_leaf()) {
            self.ownership.push(Found::new(&path(&self.path), Action::Release));
        }
    }

    fn is_never_owned(&self) -> bool {
        match &self.path[..] {
            [Turn::Step(Step::Key(key))] => matches!(&**key, "apiVersion" | "kind" | "metadata"),
            [Turn::Step(Step::Key(outer)), Turn::Step(Step::Key(key))] => {
                outer == "metadata" && matches!(&**key, "name" | "namespace" | "uid" | "resourceVersion")
            }
            _ => false,
        }
    }

    fn parts(&mut self, place: &Place<'_>, form: &Form<'_>, live: Option<Node<'t>>, wanted: Option<Node<'t>>) {
        let mut pairs = form.pair(live, wanted);
        let is_list = matches!(form, Form::Items(_));
        if is_list {
            arrange(&mut pairs);
        }
        self.merged.literal(if is_list { "[" } else { "{" });
        let mut sent_again = 0;
        for pair in &pairs {
            let inner = place.part(form, &pair.id);
            if pair.wanted.is_none() && is_pruned(&inner) {
                continue;
            }
            if !is_list {
                self.merged.key(&pair.id);
            }
            self.path.push(form.step(pair.id.clone()));
            match (pair.live, pair.wanted) {
                (live, Some(wanted)) => self.sent(&inner, live, wanted),
                (Some(live), None) => self.unsent(&inner, live),
                (None, None) => {}
            }
            self.path.pop();
            sent_again += usize::from(pair.wanted.is_some() && inner.ours.is_some());
        }
        self.merged.close(if is_list { b']' } else { b'}' });
        if wanted.is_some() && place.ours.is_some_and(|set| ids(set).count() > sent_again) {
            self.note_releases(place, form, &pairs);
        }
    }

    fn note_releases(&mut self, place: &Place<'_>, form: &Form<'_>, pairs: &[Pair<'_>]) {
        let sent: HashSet<_> = pairs.iter().filter(|pair| pair.wanted.is_some()).map(|pair| &*pair.id).collect();
        for id in place.ours.into_iter().flat_map(ids).filter(|id| !sent.contains(id)) {
            self.path.push(form.step(Cow::Owned(id.into())));
            self.ownership.push(Found::new(&path(&self.path), Action::Release));
            self.path.pop();
        }
    }

    /// A value that stays, less what only the manager owned inside it.
    fn unsent(&mut self, place: &Place<'_>, live: Node<'t>) {
        match place.ours.filter(|set| !set.is_leaf()).map(|_| place.form(live)) {
            Some(form @ (Form::Members | Form::Items(_))) => self.parts(place, &form, Some(live), None),
            _ => self.copy(live),
        }
    }

    /// With nothing known of a list, what an item has besides the wanted members may well be defaults.
    fn by_position(&mut self, place: &Place<'_>, live: Node<'t>, wanted: Node<'t>) {
        if live.items().count() != wanted.items().count() {
            return self.copy(wanted);
        }
        let (inner, followed) = (place.part(&Form::UnknownList, ""), std::mem::take(&mut self.follows_owners));
        self.merged.literal("[");
        pairs::items(Some(live)).zip(wanted.items()).for_each(|(live, wanted)| self.sent(&inner, Some(live), wanted));
        self.merged.close(b']');
        self.follows_owners = followed;
    }

    fn copy(&mut self, value: Node<'_>) {
        self.merged.verbatim(value.text);
    }
}

fn ids(set: &FieldSet) -> impl Iterator<Item = &str> {
    set.fields.keys().chain(set.keyed.keys()).chain(set.valued.keys()).map(|id| &**id)
}

/// What the manager no longer sends goes, unless another owns it. Owning a part of an item does not keep the item.
fn is_pruned(place: &Place<'_>) -> bool {
    let holds = |is_member: bool| is_member || !place.is_item;
    place.ours.is_some_and(|set| holds(set.is_member)) && !place.others.iter().any(|(_, set)| holds(set.is_member))
}

/// The items that both sides have take the wanted order, and a wanted item stands for every live one with its id.
fn arrange(pairs: &mut Vec<Pair<'_>>) {
    if pairs.iter().all(Pair::is_shared) {
        return pairs.sort_by_key(|pair| pair.rank);
    }
    let sent: HashSet<_> = pairs.iter().filter(|pair| pair.wanted.is_some()).map(|pair| pair.id.clone()).collect();
    pairs.retain(|pair| pair.wanted.is_some() || !sent.contains(&pair.id));
    let slots: Vec<_> = (0..pairs.len()).filter(|at| pairs[*at].is_shared()).collect();
    let mut shared: Vec<_> = slots.iter().map(|at| pairs[*at].clone()).collect();
    shared.sort_by_key(|pair| pair.rank);
    slots.into_iter().zip(shared).for_each(|(at, pair)| pairs[at] = pair);
}
