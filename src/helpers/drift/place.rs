//! A place in an object: who owns it, and how an apply merges it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::pairs::{self, Pair, to_value};
use crate::patch::layout::Layout;
use crate::patch::managed_fields::Manager;
use crate::patch::managed_fields::set::{FieldSet, canonical, plain_id};
use crate::schema::FieldInfo;
use crate::syntax::{FieldPath, Node, Step};

pub(super) struct Place<'a> {
    pub(super) layout: Layout,
    field: Option<&'static FieldInfo>,
    pub(super) is_item: bool,
    /// What the manager's last apply had here.
    pub(super) ours: Option<&'a FieldSet>,
    pub(super) others: Vec<(&'a Manager, &'a FieldSet)>,
}

pub(super) enum Form<'a> {
    /// A scalar, or an atomic list or object.
    Whole,
    /// A list of which neither the tables nor the managedFields tell.
    UnknownList,
    Members,
    /// A keyed list, or with no keys a set.
    Items(Vec<Key<'a>>),
}

pub(super) struct Key<'a> {
    name: &'a str,
    default: Option<Value>,
}

impl<'a> Place<'a> {
    pub(super) fn root(layout: Layout, managers: &'a [Manager], sets: &'a [FieldSet], ours: Option<usize>) -> Self {
        let others = managers.iter().zip(sets).enumerate().filter(|(at, _)| Some(*at) != ours).map(|(_, it)| it);
        Self { layout, field: None, is_item: false, ours: ours.map(|at| &sets[at]), others: others.collect() }
    }

    pub(super) fn part(&self, form: &Form<'_>, id: &str) -> Self {
        let is_item = !matches!(form, Form::Members);
        let inner =
            |set: &'a FieldSet| if is_item { set.keyed.get(id).or(set.valued.get(id)) } else { set.fields.get(id) };
        Self {
            layout: if is_item { self.layout.item() } else { self.layout.member(id) },
            field: if is_item { None } else { self.layout.field(id) },
            is_item,
            ours: self.ours.and_then(inner),
            others: self.others.iter().filter_map(|(manager, set)| Some((*manager, inner(set)?))).collect(),
        }
    }

    fn sets(&self) -> impl Iterator<Item = &'a FieldSet> {
        self.ours.into_iter().chain(self.others.iter().map(|(_, set)| *set))
    }

    /// The managedFields come before the tables, since they are this server's word.
    pub(super) fn form(&self, value: Node<'_>) -> Form<'a> {
        if !value.is_object() && !value.is_list() {
            return Form::Whole;
        }
        // FieldsV1 writes an atomic value like an empty one.
        let is_atomic = match self.sets().any(|set| !set.is_leaf()) {
            true => Some(false),
            false => self.layout.is_atomic(self.field).or(self.sets().any(|set| set.is_member).then_some(true)),
        };
        match (is_atomic, value.is_list()) {
            (Some(true), _) => Form::Whole,
            (_, false) => Form::Members,
            (Some(false), true) => Form::Items(self.keys()),
            (None, true) => Form::UnknownList,
        }
    }

    fn keys(&self) -> Vec<Key<'a>> {
        let named = self.sets().flat_map(|set| set.key_names.keys()).map(|name| &**name);
        let names: BTreeSet<_> = named.chain(self.layout.list_keys().iter().copied()).collect();
        let default = |name| match self.layout {
            Layout::List(_) => self.layout.item().default_of(name),
            _ => self.likely_default(name),
        };
        names.into_iter().map(|name| Key { name, default: default(name) }).collect()
    }

    /// An item that was applied without a key has the default in its id, and does not own that field. Failing such an
    /// item, the value that all agree on is a safe guess: whoever sent it owns it, so leaving it out is drift anyway.
    fn likely_default(&self, name: &str) -> Option<Value> {
        let items = || self.sets().flat_map(|set| &set.keyed);
        let value_in = |id: &str| Node::of(id.as_bytes()).get(name).map(|value| to_value(value.text));
        let mut unsent =
            items().filter(|(_, item)| item.is_member && !item.is_leaf() && !item.fields.contains_key(name));
        unsent.next().map(|(id, _)| value_in(id)).unwrap_or_else(|| {
            let first = value_in(items().next()?.0)?;
            items().all(|(id, _)| value_in(id).as_ref() == Some(&first)).then_some(first)
        })
    }
}

impl Form<'_> {
    /// For [`Self::Members`] and [`Self::Items`].
    pub(super) fn pair<'t>(&self, live: Option<Node<'t>>, wanted: Option<Node<'t>>) -> Vec<Pair<'t>> {
        let Self::Items(keys) = self else { return pairs::pair(pairs::members(live), pairs::members(wanted)) };
        let identified = |list| pairs::items(list).map(|item| (id_of(item, keys).into(), item));
        pairs::pair(identified(live), identified(wanted))
    }

    pub(super) fn step<'t>(&self, id: Cow<'t, str>) -> Turn<'t> {
        match self {
            Self::Items(keys) => Turn::Item { id, is_keyed: !keys.is_empty() },
            _ => Turn::Step(Step::Key(id)),
        }
    }
}

/// A step of a walk. An item's id is parsed only for a path that is reported.
pub(super) enum Turn<'t> {
    Step(Step<'t>),
    Item { id: Cow<'t, str>, is_keyed: bool },
}

pub(super) fn path<'t>(turns: &[Turn<'t>]) -> FieldPath<'t> {
    let step = |turn: &Turn<'t>| match turn {
        Turn::Step(step) => step.clone(),
        Turn::Item { id, is_keyed } => match to_value(id.as_bytes()) {
            Value::Object(members) if *is_keyed => Step::ItemWith(members.into_iter().collect()),
            value => Step::Item(value),
        },
    };
    FieldPath { steps: turns.iter().map(step).collect() }
}

/// The text that FieldsV1 has after `k:` or `v:`.
fn id_of(item: Node<'_>, keys: &[Key<'_>]) -> String {
    if keys.is_empty() || !item.is_object() {
        return canonical(to_value(item.text));
    }
    let given = |key: &Key<'_>| pairs::present(item.first(key.name));
    plain_id(keys.iter().map(|key| (key.name.into(), given(key)))).unwrap_or_else(|| {
        let value_of = |key: &Key<'_>| given(key).map(|it| to_value(it.text)).or(key.default.clone());
        canonical(Map::from_iter(keys.iter().filter_map(|key| Some((key.name.into(), value_of(key)?)))).into())
    })
}
