//! A document on its way to JSON, with its aliases unexpanded: each is the index of its anchor's node.
//!
//! The tree of `syntax::json` cannot share nodes. With this graph the size of the JSON is known before any is written,
//! so a few hundred bytes of nested aliases are refused before they become 64 MiB of text.

use std::ops::Range;

use super::scalar::Scalar;
use super::{Limits, advice};
use crate::syntax::{Fault, FieldPath, Step, text::lossy};

/// What each value behind an alias is charged. Two bytes of JSON take this much once they are decoded into a graph.
const ALIASED_NODE_BYTES: usize = 32;

pub(super) enum Value<'a> {
    Scalar(Scalar<'a>),
    /// A range of [`Graph::items`].
    Sequence(Range<usize>),
    /// A range of [`Graph::entries`], sorted by key and without repeats.
    Mapping(Range<usize>),
}

pub(super) struct Node<'a> {
    pub value: Value<'a>,
    pub at: usize,
    /// The exact length of its JSON.
    pub size: usize,
    /// The levels of nesting in it; 0 for a scalar.
    height: u32,
    /// The keys and values in it, itself included and aliases expanded.
    count: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub key: usize,
    pub value: usize,
    merged: bool,
}

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    pub items: Vec<usize>,
    pub entries: Vec<Entry>,
    pub root: Option<usize>,
    /// The place and path of each repeated key.
    pub duplicates: Vec<(usize, String)>,
}

impl Graph<'_> {
    pub fn is_null(&self) -> bool {
        self.root.is_none_or(|root| matches!(self.nodes[root].value, Value::Scalar(Scalar::Null)))
    }

    pub fn key(&self, node: usize) -> &[u8] {
        match &self.nodes[node].value {
            Value::Scalar(Scalar::Text(text)) => text,
            _ => &[],
        }
    }
}

/// What an open collection takes next.
#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Item,
    Key,
    ValueOf(usize),
    Merge,
}

struct Open {
    expect: Expect,
    at: usize,
    anchor: usize,
    /// Where its children start in `items` or `entries` of the builder.
    first: usize,
}

/// Builds a [`Graph`] from nodes in document order. Anchors are numbered from 1, and 0 means none.
pub(super) struct Builder<'a> {
    pub graph: Graph<'a>,
    limits: Limits,
    open: Vec<Open>,
    items: Vec<usize>,
    entries: Vec<Entry>,
    /// The node of each anchor whose value has ended.
    anchors: Vec<Option<usize>>,
    /// Work that the input's length does not bound and the JSON's may not show, in bytes.
    spent: usize,
}

impl<'a> Builder<'a> {
    pub fn new(limits: Limits, text_length: usize) -> Self {
        let expected_nodes = (text_length / 12).min(4096);
        let (nodes, entries) = (Vec::with_capacity(expected_nodes), Vec::with_capacity(expected_nodes / 2));
        Self {
            graph: Graph { nodes, entries, ..Graph::default() },
            limits,
            open: Vec::with_capacity(16),
            items: Vec::new(),
            entries: Vec::with_capacity(32),
            anchors: Vec::new(),
            spent: 0,
        }
    }

    pub fn scalar(&mut self, scalar: Scalar<'a>, at: usize, anchor: usize) -> Result<(), Fault> {
        let node = self.add_scalar(scalar, at, anchor)?;
        self.attach(node, at)
    }

    /// Takes a `<<`, which is ordinary text anywhere but in a key.
    pub fn merge_key(&mut self, at: usize, anchor: usize) -> Result<(), Fault> {
        let node = self.add_scalar(Scalar::text("<<".into()), at, anchor)?;
        match self.open.last_mut() {
            Some(Open { expect: expect @ Expect::Key, .. }) => *expect = Expect::Merge,
            _ => self.attach(node, at)?,
        }
        Ok(())
    }

    pub fn alias(&mut self, anchor: usize, at: usize) -> Result<(), Fault> {
        let node = self.anchors.get(anchor).copied().flatten().ok_or_else(|| Fault::syntax(advice::CYCLE, at))?;
        let Node { ref value, size, height, count, .. } = self.graph.nodes[node];
        // Merged entries land in the mapping that has the `<<`.
        let levels_merged_away = match self.open[..] {
            [.., Open { expect: Expect::Merge, .. }] => 1,
            [.., Open { expect: Expect::Merge, .. }, Open { expect: Expect::Item, .. }] => 2,
            _ => 0,
        };
        if levels_merged_away > 0 && !matches!(value, Value::Mapping(_)) {
            return Err(Fault::syntax(advice::BAD_MERGE, at));
        }
        self.check_depth(self.open.len() - levels_merged_away + height as usize, at)?;
        if let (Some(Open { expect: Expect::Key, .. }), Value::Scalar(Scalar::Text(text))) = (self.open.last(), value) {
            // A node of its own, so that a duplicate is reported here and not at the anchor.
            let text = text.clone();
            self.spend(size, at)?;
            return self.scalar(Scalar::Text(text), at, 0);
        }
        self.spend((count as usize).saturating_mul(ALIASED_NODE_BYTES), at)?;
        self.attach(node, at)
    }

    pub fn open(&mut self, is_mapping: bool, at: usize, anchor: usize) -> Result<(), Fault> {
        if let Some(Open { expect: Expect::Key, .. }) = self.open.last() {
            return Err(Fault::syntax(advice::COLLECTION_KEY, at));
        }
        self.check_depth(self.open.len() + 1, at)?;
        let (expect, first) =
            if is_mapping { (Expect::Key, self.entries.len()) } else { (Expect::Item, self.items.len()) };
        self.open.push(Open { expect, at, anchor, first });
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), Fault> {
        let Some(Open { expect, at, anchor, first }) = self.open.pop() else { return Ok(()) };
        // Each child is followed by a comma or the closing bracket.
        let (mut size, mut height, mut count) = (1usize, 0, 1u32);
        let mut measure = |child: &Node| {
            size = size.saturating_add(child.size).saturating_add(1);
            height = height.max(child.height);
            count = count.saturating_add(child.count);
        };
        let value = if expect == Expect::Item {
            let start = self.graph.items.len();
            self.graph.items.extend(self.items.drain(first..));
            self.graph.items[start..].iter().for_each(|&item| measure(&self.graph.nodes[item]));
            Value::Sequence(start..self.graph.items.len())
        } else {
            let range = self.settle_entries(first)?;
            for entry in &self.graph.entries[range.clone()] {
                measure(&self.graph.nodes[entry.key]);
                measure(&self.graph.nodes[entry.value]);
            }
            Value::Mapping(range)
        };
        let node = self.add(Node { value, at, size: size.max(2), height: height + 1, count }, anchor)?;
        self.attach(node, at)
    }

    /// The key whose value is next. `None` also for `<<`.
    pub fn pending_key(&self) -> Option<&[u8]> {
        let Expect::ValueOf(key) = self.open.last()?.expect else { return None };
        Some(self.graph.key(key))
    }

    /// The path of the value being read.
    pub fn path(&self) -> FieldPath<'_> {
        let mut path = FieldPath::default();
        let mut in_merge = false;
        for (level, open) in self.open.iter().enumerate() {
            match open.expect {
                Expect::ValueOf(key) => path.enter_key(lossy(self.graph.key(key))),
                Expect::Item if !in_merge => {
                    let inner = self.open[level + 1..].iter().find(|inner| inner.expect == Expect::Item);
                    path.enter_index(inner.map_or(self.items.len(), |inner| inner.first) - open.first);
                }
                _ => {}
            }
            in_merge = open.expect == Expect::Merge;
        }
        path
    }

    /// Moves a mapping's entries to the graph, in order. Of those with one key, the last wins.
    fn settle_entries(&mut self, first: usize) -> Result<Range<usize>, Fault> {
        let graph = &self.graph;
        self.entries[first..].sort_by(|a, b| graph.key(a.key).cmp(graph.key(b.key)));
        let start = self.graph.entries.len();
        let mut written_before = false;
        for index in first..self.entries.len() {
            let entry = self.entries[index];
            if index > first && self.graph.key(self.entries[index - 1].key) == self.graph.key(entry.key) {
                self.graph.entries.pop();
                if written_before && !entry.merged {
                    self.report_duplicate(entry.key)?;
                }
            } else {
                written_before = false;
            }
            written_before |= !entry.merged;
            self.graph.entries.push(entry);
        }
        self.entries.truncate(first);
        Ok(start..self.graph.entries.len())
    }

    fn report_duplicate(&mut self, key: usize) -> Result<(), Fault> {
        let (at, path) = (self.graph.nodes[key].at, self.path().text_with(Step::Key(lossy(self.graph.key(key)))));
        self.spend(path.len(), at)?;
        self.graph.duplicates.push((at, path));
        Ok(())
    }

    fn add_scalar(&mut self, scalar: Scalar<'a>, at: usize, anchor: usize) -> Result<usize, Fault> {
        let mut size = 0;
        scalar.write_json(|piece| size += piece.len());
        self.add(Node { value: Value::Scalar(scalar), at, size, height: 0, count: 1 }, anchor)
    }

    fn add(&mut self, node: Node<'a>, anchor: usize) -> Result<usize, Fault> {
        // A size that has saturated is past any limit.
        if node.size > self.limits.max_bytes.min(isize::MAX.unsigned_abs()) {
            return Err(self.limits.too_large().at(node.at));
        }
        let index = self.graph.nodes.len();
        self.graph.nodes.push(node);
        if anchor != 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some(index);
        }
        Ok(index)
    }

    /// Gives a finished node to the innermost open collection.
    fn attach(&mut self, node: usize, at: usize) -> Result<(), Fault> {
        let expect = self.open.last().map(|open| open.expect);
        let next = match (expect, &self.graph.nodes[node].value) {
            (Some(Expect::Key), Value::Scalar(scalar)) => match scalar.respelled_as_key() {
                Ok(None) => Expect::ValueOf(node),
                Ok(Some(key)) => Expect::ValueOf(self.add_scalar(Scalar::text(key.into()), at, 0)?),
                Err(message) => return Err(Fault::syntax(message, at)),
            },
            (Some(Expect::Key), _) => return Err(Fault::syntax(advice::COLLECTION_KEY, at)),
            (Some(Expect::Merge), Value::Sequence(items)) => {
                // The first of the list wins, so it goes in last.
                for item in items.clone().rev() {
                    self.merge(self.graph.items[item], at)?;
                }
                Expect::Key
            }
            (Some(Expect::Merge), _) => {
                self.merge(node, at)?;
                Expect::Key
            }
            (_, Value::Scalar(Scalar::Float(value))) if !value.is_finite() => {
                return Err(Fault::syntax(advice::NOT_FINITE, at));
            }
            (Some(Expect::ValueOf(key)), _) => {
                self.entries.push(Entry { key, value: node, merged: false });
                Expect::Key
            }
            (Some(Expect::Item), _) => {
                self.items.push(node);
                Expect::Item
            }
            (None, _) => {
                self.graph.root = Some(node);
                return Ok(());
            }
        };
        if let Some(open) = self.open.last_mut() {
            open.expect = next;
        }
        Ok(())
    }

    fn merge(&mut self, node: usize, at: usize) -> Result<(), Fault> {
        let Value::Mapping(range) = &self.graph.nodes[node].value else {
            return Err(Fault::syntax(advice::BAD_MERGE, at));
        };
        for index in range.clone() {
            let entry = self.graph.entries[index];
            self.spend(self.graph.nodes[entry.key].size.max(size_of::<Entry>()), at)?;
            self.entries.push(Entry { merged: true, ..entry });
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize, at: usize) -> Result<(), Fault> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > self.limits.max_bytes {
            return Err(self.limits.too_large().at(at));
        }
        Ok(())
    }

    fn check_depth(&self, depth: usize, at: usize) -> Result<(), Fault> {
        if depth > self.limits.max_depth {
            return Err(self.limits.too_deep().at(at));
        }
        Ok(())
    }
}
