//! Go's rules for the fields of one case, and finding things in its documents by them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// The rules of a field, and of the fields in it or in its items.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rules {
    strategies: Vec<String>,
    merge_key: String,
    members: BTreeMap<String, Rules>,
}

static NO_RULES: Rules = Rules { strategies: Vec::new(), merge_key: String::new(), members: BTreeMap::new() };

/// Something unusual about one value.
pub type Oddity = fn(&Rules, &Value) -> bool;

impl Rules {
    pub fn of(&self, key: &str) -> &Self {
        self.members.get(key).unwrap_or(&NO_RULES)
    }

    pub fn has(&self, strategy: &str) -> bool {
        self.strategies.iter().any(|found| found == strategy)
    }

    pub fn is_set(&self) -> bool {
        self.has("merge") && self.merge_key.is_empty()
    }

    /// A scalar is its own key.
    pub fn key<'a>(&self, item: &'a Value) -> &'a Value {
        if self.merge_key.is_empty() { item } else { &item[&self.merge_key] }
    }

    pub fn keys<'a>(&self, list: &'a Value) -> Vec<&'a Value> {
        items(list).iter().map(|item| self.key(item)).collect()
    }

    pub fn with_key<'a>(&self, list: &'a Value, key: &Value) -> Vec<&'a Value> {
        items(list).iter().filter(|item| self.key(item) == key).collect()
    }

    pub fn repeats_a_key(&self, list: &Value) -> bool {
        let keys = self.keys(list);
        self.has("merge") && keys.iter().enumerate().any(|(at, key)| !key.is_null() && keys[..at].contains(key))
    }

    pub fn lacks_a_key(&self, list: &Value) -> bool {
        self.has("merge") && self.keys(list).iter().any(|key| key.is_null())
    }

    pub fn is_unsorted_set(&self, list: &Value) -> bool {
        self.is_set() && !items(list).iter().map(|item| item.as_str().map_or(item.to_string(), Into::into)).is_sorted()
    }

    pub fn is_replaced_object(&self, value: &Value) -> bool {
        self.has("replace") && value.is_object()
    }

    pub fn anywhere(&self, value: &Value, oddity: Oddity) -> bool {
        let in_members = |object: &Value| {
            self.members.iter().any(|(key, rules)| object.get(key).is_some_and(|member| rules.anywhere(member, oddity)))
        };
        oddity(self, value) || in_members(value) || items(value).iter().any(in_members)
    }

    /// The values that an error's path leads to. Without `by_position`, a position stands for every item.
    pub fn follow<'a>(&'a self, value: &'a Value, path: &str, by_position: bool) -> Vec<(&'a Self, &'a Value)> {
        if path.is_empty() {
            return vec![(self, value)];
        }
        let members = value.as_object().into_iter().flatten().filter_map(|(key, member)| {
            let plain = path.strip_prefix('.').unwrap_or(path).strip_prefix(key.as_str());
            let plain = plain.filter(|rest| !key.is_empty() && (rest.is_empty() || rest.starts_with(['.', '['])));
            Some((self.of(key), member, plain.or_else(|| path.strip_prefix(&format!("[{key:?}]")))?))
        });
        let position = path.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let position = position.and_then(|(digits, rest)| Some((digits.parse::<usize>().ok()?, rest)));
        let items = items(value).iter().enumerate().filter_map(|(at, item)| match position {
            Some((wanted, rest)) => (at == wanted || !by_position).then_some((self, item, rest)),
            None => Some((self, item, path.strip_prefix(&format!("[{}={}]", self.merge_key, self.key(item)))?)),
        });
        members.chain(items).flat_map(|(rules, inner, rest)| rules.follow(inner, rest, by_position)).collect()
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
