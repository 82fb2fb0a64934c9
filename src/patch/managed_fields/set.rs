//! One manager's fields: FieldsV1 as a tree.

use std::borrow::Cow;

use serde_json::Value;

use crate::objects::{Error, json};
use crate::patch::layout::Layout;
use crate::syntax::{FieldPath, Location, json::tree::Child, json::tree::Node};
use crate::values::Map;

#[derive(Clone, Default)]
pub(crate) struct FieldSet {
    /// The place itself is owned, and not only things under it.
    pub(crate) is_member: bool,
    /// `f:`
    pub(crate) fields: Map<FieldSet>,
    /// `k:`, by the canonical text of the keys.
    pub(crate) keyed: Map<FieldSet>,
    /// The names in those keys. An item can lack a key, so they may differ from item to item.
    pub(crate) key_names: Map<()>,
    /// `v:`, by the canonical text of the value.
    pub(crate) valued: Map<FieldSet>,
    /// `i:`, by the position in decimal.
    indexed: Map<FieldSet>,
}

impl FieldSet {
    /// `at` is the path for errors. In it, an item goes by its position in the set, since its keys are values.
    pub(super) fn parse<'a>(value: Node<'a>, at: &mut FieldPath<'a>) -> Result<Self, Error> {
        if !value.is_object() {
            return Err(invalid(at, "expected an object"));
        }
        let mut set = Self { is_member: value.closing().len() + 1 == value.text.len(), ..Self::default() };
        let mut items = 0;
        for Child { key, value, .. } in value.members() {
            if key == "." {
                value.is_object().then_some(()).ok_or_else(|| invalid(at, "expected an object for `.`"))?;
                set.is_member = true;
                continue;
            }
            let (prefix, text) = key
                .split_at_checked(2)
                .filter(|(prefix, _)| prefix.ends_with(':'))
                .ok_or_else(|| invalid(at, "expected `.`, or a key that starts with `f:`, `k:`, `v:` or `i:`"))?;
            if prefix == "f:" {
                at.enter_key(if let Cow::Borrowed(key) = key {
                    Cow::Borrowed(&key[2..])
                } else {
                    text.to_owned().into()
                });
            } else {
                at.enter_index(items);
                items += 1;
            }
            set.insert(prefix, text, value, at)?;
            at.leave();
        }
        Ok(set)
    }

    fn insert<'a>(&mut self, prefix: &str, text: &str, value: Node<'a>, at: &mut FieldPath<'a>) -> Result<(), Error> {
        let keys = || Node::of(text.as_bytes()).members();
        let replaced = match prefix {
            "f:" => self.fields.insert(text, Self::parse(value, at)?),
            "k:" if plain_id(keys().map(|key| (key.key, Some(key.value)))).is_some_and(|id| id == text) => {
                keys().for_each(|key| _ = self.key_names.insert(&*key.key, ()));
                self.keyed.insert(text, Self::parse(value, at)?)
            }
            "k:" => {
                let keys: serde_json::Map<String, Value> =
                    json::from_str(text).map_err(|_| invalid(at, "expected a JSON object after `k:`"))?;
                self.key_names.extend(keys.keys().map(|name| (name, ())));
                self.keyed.insert(canonical(keys.into()), Self::parse(value, at)?)
            }
            "v:" => {
                let item = json::from_str(text).map_err(|_| invalid(at, "expected JSON after `v:`"))?;
                self.valued.insert(canonical(item), Self::parse(value, at)?)
            }
            "i:" => {
                let index: usize = text.parse().map_err(|_| invalid(at, "expected an index after `i:`"))?;
                self.indexed.insert(index.to_string(), Self::parse(value, at)?)
            }
            // Kubernetes reserves the other prefixes for later releases, and has readers skip them.
            _ => None,
        };
        replaced.map_or(Ok(()), |_| Err(invalid(at, "the item is named twice")))
    }

    pub(crate) fn is_leaf(&self) -> bool {
        self.fields.is_empty() && self.keyed.is_empty() && self.valued.is_empty() && self.indexed.is_empty()
    }

    /// The part of the set for an item of the list that this set is about.
    pub(super) fn item(&self, index: usize, item: &Value, list: Layout) -> Option<&Self> {
        let by_keys = || {
            let is_key = |name: &str| self.key_names.contains_key(name) || list.list_keys().contains(&name);
            let given = item.as_object()?.iter().filter(|(name, _)| is_key(name));
            let mut keys = serde_json::Map::from_iter(given.map(|(name, value)| (name.clone(), value.clone())));
            for name in list.list_keys() {
                if let Some(default) = list.item().default_of(name) {
                    keys.entry(*name).or_insert(default);
                }
            }
            self.keyed.get(&canonical(keys.into()))
        };
        let by_value = || if self.valued.is_empty() { None } else { self.valued.get(&canonical(item.clone())) };
        by_keys().or_else(by_value).or_else(|| self.indexed.get(&index.to_string()))
    }
}

/// Text that is the same for equal values, whatever their key order.
pub(crate) fn canonical(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}

/// The [`canonical`] text of an item's keys without a `Value`, if they are in order and none needs respelling.
pub(crate) fn plain_id<'a>(keys: impl Iterator<Item = (Cow<'a, str>, Option<Node<'a>>)>) -> Option<String> {
    let is_plain = |text: &[u8]| text.iter().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(byte));
    let (mut id, mut last) = (String::with_capacity(64), Cow::Borrowed(""));
    for (name, value) in keys {
        let text = value?.text;
        let is_canonical = match text {
            [b'"', inner @ .., b'"'] => is_plain(inner),
            _ => text.len() < 19 && text.iter().all(u8::is_ascii_digit),
        };
        (is_canonical && is_plain(name.as_bytes()) && name > last).then_some(())?;
        id.extend([if id.is_empty() { "{\"" } else { ",\"" }, &name, "\":", str::from_utf8(text).ok()?]);
        last = name;
    }
    (!id.is_empty()).then(|| id + "}")
}

pub(super) fn invalid(path: &FieldPath<'_>, message: &str) -> Error {
    Error::InvalidValue { message: message.into(), location: Location::at_path(path.to_string()) }
}
