//! A set of places as the JSON of managedFields.

use std::borrow::Cow;

use serde_json::Value;

use super::field_set::FieldSet;
use super::pairs::{Sort, canonical};
use crate::objects::{Error, json};
use crate::syntax::{FieldPath, Location, Node, json::tree::Child};
use crate::values::Str;

const PREFIXES: [(Sort, &str); 4] = [(Sort::Field, "f:"), (Sort::Keys, "k:"), (Sort::Value, "v:"), (Sort::Index, "i:")];

impl FieldSet {
    /// `at` is the path for errors. In it, an item goes by its position in the set, since its keys are values.
    pub(crate) fn read<'a>(value: Node<'a>, at: &mut FieldPath<'a>) -> Result<Self, Error> {
        if !value.is_object() {
            return Err(invalid(at, "expected an object"));
        }
        let mut set = Self { is_member: value.closing().len() + 1 == value.text.len(), children: Vec::new() };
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
            // Kubernetes reserves the other prefixes for later releases, and has readers skip them.
            let Some((sort, _)) = PREFIXES.into_iter().find(|(_, known)| *known == prefix) else { continue };
            match (sort, &key) {
                (Sort::Field, Cow::Borrowed(key)) => at.enter_key(&key[2..]),
                (Sort::Field, _) => at.enter_key(text.to_owned()),
                _ => at.enter_index(std::mem::replace(&mut items, set.children.len() + 1)),
            }
            let text = respell(sort, text).map_err(|expected| invalid(at, expected))?;
            set.children.push((sort, text, Self::read(value, at)?));
            at.leave();
        }
        set.children.retain(|(.., inner)| !inner.is_empty());
        set.children.sort_by(|left, right| (left.0, &left.1).cmp(&(right.0, &right.1)));
        match set.children.windows(2).any(|two| (two[0].0, &two[0].1) == (two[1].0, &two[1].1)) {
            true => Err(invalid(at, "an item is named twice")),
            false => Ok(set),
        }
    }

    pub(crate) fn to_value(&self) -> Value {
        let own = (self.is_member && !self.is_leaf()).then(|| (".".to_owned(), Value::Object(Default::default())));
        let name = |sort: Sort, text: &str| [PREFIXES[sort as usize].1, text].concat();
        let children = self.children.iter().map(|(sort, text, set)| (name(*sort, text), set.to_value()));
        Value::Object(own.into_iter().chain(children).collect())
    }
}

/// The text of an id as it is compared, or what was expected in its place.
fn respell(sort: Sort, text: &str) -> Result<Str, &'static str> {
    let parsed = || json::from_str::<Value>(text).ok();
    match sort {
        Sort::Field => Ok(text.into()),
        Sort::Keys => {
            let keys = parsed().filter(Value::is_object).ok_or("expected a JSON object after `k:`")?;
            Ok(canonical(&keys).into())
        }
        Sort::Value => Ok(canonical(&parsed().ok_or("expected JSON after `v:`")?).into()),
        Sort::Index => Ok(text.parse::<usize>().map_err(|_| "expected an index after `i:`")?.to_string().into()),
    }
}

pub(crate) fn invalid(path: &FieldPath<'_>, message: &str) -> Error {
    Error::InvalidValue { message: message.into(), location: Location::at_path(path.to_string()) }
}
