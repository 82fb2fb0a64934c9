//! One manager's fields: FieldsV1 as a tree.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value};

use crate::objects::error::Error;
use crate::objects::json;
use crate::patch::layout::Layout;
use crate::syntax::location::Location;
use crate::syntax::path::FieldPath;

#[derive(Clone, Default)]
pub(super) struct FieldSet {
    /// The place itself is owned, and not only things under it.
    pub(super) is_member: bool,
    /// `f:`
    pub(super) fields: HashMap<String, FieldSet>,
    /// `k:`, by the canonical text of the keys.
    keyed: HashMap<String, FieldSet>,
    /// The names in those keys. An item can lack a key, so they may differ from item to item.
    key_names: BTreeSet<String>,
    /// `v:`, by the canonical text of the value.
    valued: HashMap<String, FieldSet>,
    /// `i:`
    indexed: HashMap<usize, FieldSet>,
}

impl FieldSet {
    /// `at` is the path for errors. In it, an item goes by its position in the set, since its keys are values.
    pub(super) fn parse<'a>(value: &'a Value, at: &mut FieldPath<'a>) -> Result<Self, Error> {
        let members = value.as_object().ok_or_else(|| invalid(at, "expected an object"))?;
        let mut set = Self { is_member: members.is_empty(), ..Self::default() };
        let mut items = 0;
        for (key, value) in members {
            if key == "." {
                value.as_object().ok_or_else(|| invalid(at, "expected an object for `.`"))?;
                set.is_member = true;
                continue;
            }
            let (prefix, text) = key
                .split_at_checked(2)
                .filter(|(prefix, _)| prefix.ends_with(':'))
                .ok_or_else(|| invalid(at, "expected `.`, or a key that starts with `f:`, `k:`, `v:` or `i:`"))?;
            if prefix == "f:" {
                at.enter_key(text);
            } else {
                at.enter_index(items);
                items += 1;
            }
            set.insert(prefix, text, value, at)?;
            at.leave();
        }
        Ok(set)
    }

    fn insert<'a>(&mut self, prefix: &str, text: &str, value: &'a Value, at: &mut FieldPath<'a>) -> Result<(), Error> {
        let replaced = match prefix {
            "f:" => self.fields.insert(text.into(), Self::parse(value, at)?),
            "k:" => {
                let keys: Map<String, Value> =
                    json::from_str(text).map_err(|_| invalid(at, "expected a JSON object after `k:`"))?;
                self.key_names.extend(keys.keys().cloned());
                self.keyed.insert(canonical(keys.into()), Self::parse(value, at)?)
            }
            "v:" => {
                let item = json::from_str(text).map_err(|_| invalid(at, "expected JSON after `v:`"))?;
                self.valued.insert(canonical(item), Self::parse(value, at)?)
            }
            "i:" => {
                let index = text.parse().map_err(|_| invalid(at, "expected an index after `i:`"))?;
                self.indexed.insert(index, Self::parse(value, at)?)
            }
            // Kubernetes reserves the other prefixes for later releases, and has readers skip them.
            _ => None,
        };
        replaced.map_or(Ok(()), |_| Err(invalid(at, "the item is named twice")))
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.fields.is_empty() && self.keyed.is_empty() && self.valued.is_empty() && self.indexed.is_empty()
    }

    /// The part of the set for an item of the list that this set is about.
    pub(super) fn item(&self, index: usize, item: &Value, list: Layout) -> Option<&Self> {
        let by_keys = || {
            let is_key = |name: &str| self.key_names.contains(name) || list.list_keys().contains(&name);
            let given = item.as_object()?.iter().filter(|(name, _)| is_key(name));
            let mut keys = Map::from_iter(given.map(|(name, value)| (name.clone(), value.clone())));
            for name in list.list_keys() {
                if let Some(default) = list.item().default_of(name) {
                    keys.entry(*name).or_insert(default);
                }
            }
            self.keyed.get(&canonical(keys.into()))
        };
        let by_value = || if self.valued.is_empty() { None } else { self.valued.get(&canonical(item.clone())) };
        by_keys().or_else(by_value).or_else(|| self.indexed.get(&index))
    }
}

/// Text that is the same for equal values, whatever their key order.
fn canonical(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}

pub(super) fn invalid(path: &FieldPath<'_>, message: &str) -> Error {
    Error::InvalidValue { message: message.into(), location: Location::at_path(path.to_string()) }
}
