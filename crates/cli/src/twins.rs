//! The objects that others are compared with: the live ones of `drift`, and those of `validate --old`.

use std::collections::HashMap;

use crate::kept::Kept;
use crate::objects::Identity;

#[derive(Default)]
pub struct Twins {
    pub all: Vec<Kept>,
    /// The positions by group, kind and name, and then by namespace.
    index: HashMap<String, HashMap<String, Vec<usize>>>,
}

impl Twins {
    pub fn new(all: Vec<Kept>) -> Self {
        let mut index: HashMap<String, HashMap<String, Vec<usize>>> = HashMap::new();
        for (at, Kept { identity, .. }) in all.iter().enumerate() {
            let namesakes = index.entry(identity.group_kind_and_name().join("/")).or_default();
            namesakes.entry(identity.namespace.clone()).or_default().push(at);
        }
        Self { all, index }
    }

    /// Its position. One without a namespace may be of a kind that has none, whatever the wanted one says.
    pub fn find(&self, wanted: &Identity) -> Result<Option<usize>, &'static str> {
        let Some(namesakes) = self.index.get(&wanted.group_kind_and_name().join("/")) else { return Ok(None) };
        let found = match namesakes.get(&wanted.namespace) {
            Some(same) => Some(same),
            None if !wanted.namespace.is_empty() => namesakes.get(""),
            None if namesakes.len() > 1 => return Err("several namespaces have an object of this name; give it one"),
            None => namesakes.values().next(),
        };
        match found.map_or(&[][..], Vec::as_slice) {
            [_, _, ..] => Err("the object to compare it with is there more than once"),
            found => Ok(found.first().copied()),
        }
    }
}
