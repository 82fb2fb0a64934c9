//! Making the edits that lie between two encodings of an object in the text that it was read from.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::compare::{self, Leniency, difference};
use super::moves::{self, Move};
use super::pairing;
use crate::codecs::json::writer::Writer;
use crate::objects::Error;
use crate::patch::structured::{Schema, View};
use crate::syntax::{FieldPath, Step, json::tree::Child, json::tree::Node};

/// How much is written for a part that changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// No `null`, and no default of a user's type that was not edited.
    OnlyEdited,
    /// What the type writes, for one that needs it to read the value back.
    Whole,
}

/// One place in the object's encodings.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub(super) before: Option<Node<'a>>,
    pub(super) after: Node<'a>,
    /// `after` without its zero fields; `None` if it is one itself.
    pub(super) sparse: Option<Node<'a>>,
    pub(super) schema: Schema<'static>,
}

enum Operation {
    Add(Vec<u8>),
    Replace(Vec<u8>),
    Remove,
    MoveFrom(String),
}

/// The steps of a JSON patch, each with its pointer.
#[derive(Default)]
pub(super) struct Operations(Vec<(String, Operation)>);

impl Operations {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn into_value(self) -> Result<Value, Error> {
        let parse = |text: Vec<u8>| crate::objects::json::from_slice::<Value>(&text);
        let steps = self.0.into_iter().map(|(path, operation)| {
            Ok(match operation {
                Operation::Add(text) => json!({"op": "add", "path": path, "value": parse(text)?}),
                Operation::Replace(text) => json!({"op": "replace", "path": path, "value": parse(text)?}),
                Operation::Remove => json!({"op": "remove", "path": path}),
                Operation::MoveFrom(from) => json!({"op": "move", "from": from, "path": path}),
            })
        });
        steps.collect()
    }
}

pub(super) struct Merger<'a> {
    detail: Detail,
    here: FieldPath<'a>,
    pub(super) operations: Operations,
}

impl<'a> Merger<'a> {
    pub(super) fn new(detail: Detail) -> Self {
        Self { detail, here: FieldPath::default(), operations: Operations::default() }
    }

    /// The text that takes the place of `original`.
    pub(super) fn value(&mut self, original: Node<'a>, versions: Versions<'a>) -> Cow<'a, [u8]> {
        let Versions { before, after, .. } = versions;
        let count = self.operations.0.len();
        let text = match before {
            Some(before) if before.text == after.text => return original.text.into(),
            _ if original.is_object() && after.is_object() => self.object(original, versions),
            Some(before) if self.can_pair(original, before, after) => self.list(original, before, versions),
            _ if is_unchanged(before, after) => return original.text.into(),
            // The type dropped or merged items as it read them, so writing its list would lose unknown fields.
            Some(before) if before.is_list() && after.is_list() && holds_objects(original) => Vec::new(),
            _ => self.replace(self.fresh(versions)),
        };
        if self.operations.0.len() == count { original.text.into() } else { text.into() }
    }

    fn can_pair(&self, original: Node<'_>, before: Node<'_>, after: Node<'_>) -> bool {
        // A set sorts its items as it reads them, so theirs may not be the document's positions.
        let trusts_positions = self.detail == Detail::OnlyEdited || holds_objects(original);
        [original, before, after].iter().all(|node| node.is_list())
            && original.items().count() == before.items().count()
            && trusts_positions
    }

    fn record(&mut self, operation: Operation) {
        self.operations.0.push((self.here.to_pointer(), operation));
    }

    fn replace(&mut self, text: Vec<u8>) -> Vec<u8> {
        self.record(Operation::Replace(text.clone()));
        text
    }

    fn within<R>(&mut self, step: Step<'a>, work: impl FnOnce(&mut Self) -> R) -> R {
        self.here.enter(step);
        let result = work(self);
        self.here.leave();
        result
    }

    fn object(&mut self, original: Node<'a>, versions: Versions<'a>) -> Vec<u8> {
        let (members, children): (_, Vec<_>) = (Members::of(versions), original.members().collect());
        let mut counts: HashMap<Cow<'_, str>, usize> = HashMap::new();
        children.iter().for_each(|child| *counts.entry(child.key.clone()).or_default() += 1);
        let (mut out, mut rewritten) = (vec![b'{'], HashSet::new());
        for Child { key, lead, value } in &children {
            let text = self.within(Step::Key(key.clone()), |merger| match members.get(key) {
                _ if rewritten.contains(key) => None,
                None if !members.before.contains_key(&**key) => Some(value.text.into()),
                Some(member) if counts[&**key] == 1 && merger.stays(key, member, versions.schema) => {
                    Some(merger.value(*value, member))
                }
                Some(member) if is_unchanged(member.before, member.after) => Some(value.text.into()),
                member => {
                    // A repeated key is written once, since readers differ on how its values combine.
                    rewritten.insert(key);
                    let Some(member) = member.filter(|member| merger.stays(key, *member, versions.schema)) else {
                        merger.record(Operation::Remove);
                        return None;
                    };
                    Some(merger.replace(merger.fresh(Versions { before: None, ..member })).into())
                }
            });
            if let Some(text) = text {
                push_child(&mut out, &[lead, &text]);
            }
        }
        let indent = children.last().map_or(&[][..], |child| indent_of(child.lead));
        for Child { key, .. } in versions.after.members() {
            if let Some(member) = members.get(&key).filter(|member| self.is_worth_adding(*member))
                && counts.insert(key.clone(), 1).is_none()
            {
                let text = self.fresh(member);
                push_child(&mut out, &[indent, &quoted_key(&key), &text]);
                self.within(Step::Key(key), |merger| merger.record(Operation::Add(text)));
            }
        }
        out.extend_from_slice(original.closing());
        out
    }

    /// Whether a member of the document is still written now that it has this value.
    fn stays(&self, key: &str, member: Versions<'_>, parent: Schema<'static>) -> bool {
        if member.after.is_null() {
            return member.sparse.is_some() && self.keeps_nulls(parent);
        }
        member.sparse.is_some()
            || member.after.is_object()
            || parent.field_info(key).is_some_and(|field| field.required)
    }

    fn keeps_nulls(&self, schema: Schema<'static>) -> bool {
        self.detail == Detail::Whole || matches!(schema.0, View::Raw | View::Map(_))
    }

    fn is_worth_adding(&self, member: Versions<'_>) -> bool {
        member.sparse.is_some_and(|sparse| !sparse.is_null() || self.keeps_nulls(member.schema))
            && !is_unchanged(member.before, member.after)
    }

    fn list(&mut self, original: Node<'a>, before: Node<'a>, versions: Versions<'a>) -> Vec<u8> {
        let (children, before): (Vec<_>, Vec<_>) = (original.children().collect(), before.items().collect());
        let items: Vec<_> = versions.items().collect();
        let after: Vec<_> = items.iter().map(|item| item.after).collect();
        let origins = pairing::pair(&before, &after, versions.schema.built_in_keys());
        let item = |new: usize| Versions { before: origins[new].map(|old| before[old]), ..items[new] };
        for step in moves::plan(children.len(), &origins) {
            let (index, operation) = match step {
                Move::Remove(index) => (index, Operation::Remove),
                Move::Shift { from, to } => (to, Operation::MoveFrom(format!("{}/{from}", self.here.to_pointer()))),
                Move::Add { item: new, to } => (to, Operation::Add(self.fresh(item(new)))),
            };
            self.within(Step::Index(index), |merger| merger.record(operation));
        }
        let mut out = vec![b'['];
        for (new, origin) in origins.iter().enumerate() {
            let text = match origin {
                Some(old) => self.within(Step::Index(new), |merger| merger.value(children[*old].value, item(new))),
                None => self.fresh(item(new)).into(),
            };
            let indent = match children.get(new) {
                Some(child) => child.lead,
                None => children.last().map_or(&[][..], |child| indent_of(child.lead)),
            };
            push_child(&mut out, &[indent, &text]);
        }
        out.extend_from_slice(original.closing());
        out
    }

    /// The text for a part that the document has nothing to keep of.
    fn fresh(&self, versions: Versions<'_>) -> Vec<u8> {
        let after = versions.after;
        if self.keeps_nulls(versions.schema) || after.children().next().is_none() {
            let zero = if after.is_object() { Node::of(b"{}") } else { after };
            return versions.sparse.unwrap_or(zero).text.to_vec();
        }
        let mut out = after.text[..1].to_vec();
        if after.is_list() {
            versions.items().for_each(|item| push_child(&mut out, &[&self.fresh(item)]));
        } else {
            let (members, mut seen) = (Members::of(versions), HashSet::new());
            for Child { key, .. } in after.members().filter(|child| seen.insert(child.key.clone())) {
                if let Some(member) = members.get(&key).filter(|member| self.is_worth_adding(*member)) {
                    push_child(&mut out, &[&quoted_key(&key), &self.fresh(member)]);
                }
            }
        }
        out.extend_from_slice(after.closing());
        out
    }
}

impl<'a> Versions<'a> {
    /// The items of `after`, each as one that was not there before.
    fn items(self) -> impl Iterator<Item = Self> {
        let (mut sparse, schema) = (self.sparse.into_iter().flat_map(Node::items), self.schema.item());
        self.after.items().map(move |after| Self { before: None, after, sparse: sparse.next(), schema })
    }
}

/// The members of each version of an object.
struct Members<'a> {
    before: compare::Members<'a>,
    after: compare::Members<'a>,
    sparse: compare::Members<'a>,
    schema: Schema<'static>,
}

impl<'a> Members<'a> {
    fn of(versions: Versions<'a>) -> Self {
        let [before, after, sparse] = [versions.before, Some(versions.after), versions.sparse]
            .map(|it| it.map(compare::members).unwrap_or_default());
        Self { before, after, sparse, schema: versions.schema }
    }

    fn get(&self, key: &str) -> Option<Versions<'a>> {
        let (before, sparse) = (self.before.get(key).copied(), self.sparse.get(key).copied());
        Some(Versions { before, after: *self.after.get(key)?, sparse, schema: self.schema.member(key) })
    }
}

fn is_unchanged(before: Option<Node<'_>>, after: Node<'_>) -> bool {
    before.is_some_and(|before| difference(before, after, Leniency::None).is_none())
}

fn holds_objects(node: Node<'_>) -> bool {
    node.items().any(Node::is_object)
}

fn push_child(out: &mut Vec<u8>, parts: &[&[u8]]) {
    if out.len() > 1 {
        out.push(b',');
    }
    parts.iter().for_each(|part| out.extend_from_slice(part));
}

/// The spacing for a new child, after a sibling's. It is capped, so that the output stays linear in the input.
fn indent_of(lead: &[u8]) -> &[u8] {
    &lead[..lead.iter().take(256).take_while(|byte| byte.is_ascii_whitespace()).count()]
}

fn quoted_key(key: &str) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.key(key);
    writer.into_text()
}
