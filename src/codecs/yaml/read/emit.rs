//! Writing a [`Graph`] as JSON, with a note of where each piece came from.

use super::graph::{Graph, Node, Value};
use super::position::{Mark, Origin};
use super::scalar::Scalar;

pub(super) struct Output {
    pub json: Vec<u8>,
    pub marks: Vec<Mark>,
    pub duplicates: Vec<(usize, String)>,
}

pub(super) fn to_json(mut graph: Graph<'_>) -> Output {
    let mut duplicates = std::mem::take(&mut graph.duplicates);
    duplicates.sort_unstable_by(|a, b| (&a.1, a.0).cmp(&(&b.1, b.0)));
    let mut emitter = Emitter {
        graph: &graph,
        json: Vec::with_capacity(graph.root.map_or(0, |root| graph.nodes[root].size)),
        marks: Vec::with_capacity(graph.nodes.len() * 3 / 2),
        written_at: vec![None; graph.nodes.len()],
        open: Vec::with_capacity(16),
    };
    let mut next = graph.root;
    while let Some(node) = next {
        emitter.start(node);
        next = emitter.next_value();
    }
    Output { json: emitter.json, marks: emitter.marks, duplicates }
}

struct Emitter<'t, 'a> {
    graph: &'t Graph<'a>,
    json: Vec<u8>,
    marks: Vec<Mark>,
    /// Where each collection first went, so that its aliases are one copy and one mark each.
    written_at: Vec<Option<usize>>,
    /// The open collections, each with the count of its children written.
    open: Vec<(&'t Node<'a>, usize)>,
}

impl Emitter<'_, '_> {
    /// Writes a scalar or a repeated collection whole, and opens any other collection.
    fn start(&mut self, index: usize) {
        let node = &self.graph.nodes[index];
        if let Some(earlier) = self.written_at[index] {
            self.mark(Origin::Copy(earlier));
            self.json.extend_from_within(earlier..earlier + node.size);
            return;
        }
        self.mark(Origin::Text(node.at));
        match &node.value {
            Value::Scalar(Scalar::Text(text)) if node.size == text.len() + 2 => {
                self.json.push(b'"');
                self.json.extend_from_slice(text);
                self.json.push(b'"');
            }
            Value::Scalar(scalar) => scalar.write_json(|piece| self.json.extend_from_slice(piece)),
            collection => {
                self.written_at[index] = Some(self.json.len());
                self.json.push(if matches!(collection, Value::Mapping(_)) { b'{' } else { b'[' });
                self.open.push((node, 0));
            }
        }
    }

    /// Writes everything up to the next value: closing brackets, a comma, a key.
    fn next_value(&mut self) -> Option<usize> {
        loop {
            let (node, written) = self.open.last_mut()?;
            let (node, index) = (*node, *written);
            *written += 1;
            let (key, value) = match &node.value {
                Value::Sequence(items) if index < items.len() => (None, self.graph.items[items.start + index]),
                Value::Mapping(entries) if index < entries.len() => {
                    let entry = self.graph.entries[entries.start + index];
                    (Some(entry.key), entry.value)
                }
                finished => {
                    self.mark(Origin::Text(node.at));
                    self.json.push(if matches!(finished, Value::Mapping(_)) { b'}' } else { b']' });
                    self.open.pop();
                    continue;
                }
            };
            if index > 0 {
                self.json.push(b',');
            }
            if let Some(key) = key {
                self.start(key);
                self.json.push(b':');
            }
            return Some(value);
        }
    }

    fn mark(&mut self, origin: Origin) {
        self.marks.push(Mark { offset: self.json.len(), origin });
    }
}
