//! From JSON pointers to places in the text.

use std::collections::HashMap;

use super::tree::Node;
use crate::syntax::location::Place;
use crate::syntax::path::{self, FieldPath, Step};
use crate::syntax::text::offset_in;

/// The path of each pointer, and the offset of as much of it as the text has.
pub(crate) fn find(json: &[u8], pointers: &[&str]) -> Vec<Place> {
    let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
    let steps: Vec<Vec<_>> = pointers.iter().map(|it| it.split('/').skip(1).map(unescape).collect()).collect();
    let mut search = Search { json, path: FieldPath::default(), places: vec![Place::default(); pointers.len()] };
    search.descend(Node::of(json), 0, steps.iter().map(Vec::as_slice).enumerate().collect());
    search.places
}

struct Search<'a> {
    json: &'a [u8],
    path: FieldPath<'a>,
    places: Vec<Place>,
}

impl<'a> Search<'a> {
    /// `wanted` has the position of each pointer that leads here, and its remaining steps.
    fn descend(&mut self, node: Node<'a>, offset: usize, wanted: Vec<(usize, &[String])>) {
        let (here, mut by_step) = (self.path.to_string(), HashMap::<&str, Vec<_>>::new());
        for (position, steps) in wanted {
            let rest = FieldPath { steps: steps.iter().map(|key| Step::Key(key.into())).collect() };
            self.places[position].path = path::join(&here, &rest.to_string());
            self.places[position].offset = Some(offset);
            if let Some((step, rest)) = steps.split_first() {
                by_step.entry(step).or_default().push((position, rest));
            }
        }
        for (index, child) in node.children().enumerate() {
            let (wanted, step, start) = if node.is_list() {
                (by_step.remove(&*index.to_string()), Step::Index(index), child.value.text)
            } else {
                (by_step.remove(&*child.key), Step::Key(child.key), child.lead.trim_ascii_start())
            };
            if let Some(wanted) = wanted {
                self.path.enter(step);
                self.descend(child.value, offset_in(self.json, start), wanted);
                self.path.leave();
            }
        }
    }
}
