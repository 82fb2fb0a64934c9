//! The words that rules are written in. They chain, and a chain ends at its first finding.
//!
//! A check of a value passes over one that is absent.

use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;
use std::sync::LazyLock;

use serde_json::Value;

use super::At;
use crate::finding::Reason;
use crate::syntax::Syntax;

static EMPTY: LazyLock<Value> = LazyLock::new(|| "".into());
static ZERO: LazyLock<Value> = LazyLock::new(|| 0.into());

/// Presence.
impl<'a> At<'a> {
    pub(crate) fn required(self) -> Self {
        self.needed("a value is required")
    }

    pub(crate) fn needed(self, message: impl Display) -> Self {
        self.fails(!self.is_set(), Reason::Required, message)
    }

    pub(crate) fn requires(self, names: &'a str) -> Self {
        self.each_of(names, Self::required)
    }

    pub(crate) fn forbidden(self, message: impl Display) -> Self {
        self.fails(self.is_set(), Reason::Forbidden, message)
    }

    /// Like [`Self::forbidden`], where a server's reason is that the value is invalid.
    pub(crate) fn unwanted(self, message: impl Display) -> Self {
        self.invalid_if(self.is_set(), message)
    }

    /// An empty text counts as absent.
    pub(crate) fn optional(self) -> Self {
        self.when(self.is_set())
    }

    /// An absent text is checked as an empty one.
    pub(crate) fn or_empty(self) -> Self {
        if self.exists() { self } else { Self { value: &EMPTY, ..self } }
    }

    pub(crate) fn or_zero(self) -> Self {
        if self.exists() { self } else { Self { value: &ZERO, ..self } }
    }

    /// How many of these fields are set.
    pub(crate) fn count_of(self, names: &'a str) -> usize {
        self.all(names).filter(|field| field.is_set()).count()
    }

    /// One of these fields is required, and each after the first is forbidden. Returns the first.
    pub(crate) fn choice(self, names: &'a str, what: &str) -> Option<(&'a str, Self)> {
        let mut chosen = names.split_ascii_whitespace().filter(|name| !self.value[name].is_null());
        let Some(first) = chosen.next() else {
            self.report(Reason::Required, format_args!("a {what} is required: {}", list(names)));
            return None;
        };
        chosen.for_each(|name| _ = self.at(name).forbidden(format_args!("the {what} is already `{first}`")));
        Some((first, self.at(first)))
    }

    /// The field `tag` says which one of several others is set. `members` pairs its values with those.
    pub(crate) fn tagged(self, tag: &'a str, members: &[(&str, &'a str)]) -> Self {
        let chosen = self.at(tag).text();
        if !members.iter().any(|(value, _)| *value == chosen) {
            let values: Vec<&str> = members.iter().map(|(value, _)| *value).collect();
            self.at(tag).required();
            self.at(tag).or_empty().one_of(&values.join(" "));
            return self;
        }
        for (value, member) in members.iter().filter(|(_, member)| !member.is_empty()) {
            self.at(member).when(*value == chosen).needed(format_args!("is required when `{tag}` is `{value}`"));
            self.at(member).when(*value != chosen).forbidden(format_args!("is only for the `{tag}` `{value}`"));
        }
        self
    }

    /// Like [`Self::choice`], where a server's reason is that the whole is invalid.
    pub(crate) fn exactly_one(self, names: &'a str) -> Self {
        if self.count_of(names) == 1 { self } else { self.invalid(format_args!("set exactly one of {}", list(names))) }
    }

    pub(crate) fn depends_on_cluster(self, what: &str) -> Self {
        self.fails(self.is_set(), Reason::DependsOnCluster, format_args!("not checked: {what}"))
    }
}

/// Values.
impl<'a> At<'a> {
    pub(crate) fn fails(self, condition: bool, reason: Reason, message: impl Display) -> Self {
        if condition { self.report(reason, message) } else { self }
    }

    pub(crate) fn invalid(self, message: impl Display) -> Self {
        self.report(Reason::Invalid, message)
    }

    pub(crate) fn invalid_if(self, condition: bool, message: impl Display) -> Self {
        self.fails(condition, Reason::Invalid, message)
    }

    pub(crate) fn is(self, syntax: Syntax) -> Self {
        if self.exists() && !self.is_settled { self.spelt(self.text(), syntax) } else { self }
    }

    /// For a text that belongs to this place, such as its key.
    pub(crate) fn spelt(self, text: &str, syntax: Syntax) -> Self {
        syntax(text).map_or_else(|message| self.invalid(message), |()| self)
    }

    /// `choices` has spaces between them.
    pub(crate) fn one_of(self, choices: &str) -> Self {
        self.among(choices, Reason::NotSupported)
    }

    /// One of the values that the schema lists for this field.
    pub(crate) fn known(self) -> Self {
        let choices = if self.exists() && !self.is_settled { self.walk.choices_at(self.path) } else { &[] };
        if choices.is_empty() || choices.contains(&self.text()) { self } else { self.one_of(&choices.join(" ")) }
    }

    pub(crate) fn among(self, choices: &str, reason: Reason) -> Self {
        if !self.exists() || choices.split_ascii_whitespace().any(|choice| choice == self.text()) {
            return self;
        }
        self.report(reason, format_args!("must be {}", list(choices)))
    }

    pub(crate) fn at_least(self, least: i64) -> Self {
        self.invalid_if(self.exists() && self.int() < least, format_args!("must be at least {least}"))
    }

    pub(crate) fn at_most(self, most: i64) -> Self {
        self.invalid_if(self.exists() && self.int() > most, format_args!("must be at most {most}"))
    }

    pub(crate) fn within(self, least: i64, most: i64) -> Self {
        let is_outside = self.exists() && !(least..=most).contains(&self.int());
        self.invalid_if(is_outside, format_args!("must be from {least} to {most}"))
    }

    /// For a quantity.
    pub(crate) fn not_negative(self) -> Self {
        self.invalid_if(self.quantity().is_some_and(|it| it.is_negative()), "cannot be negative")
    }

    /// For a quantity.
    pub(crate) fn positive(self) -> Self {
        self.invalid_if(self.quantity().is_some_and(|it| !it.is_positive()), "must be more than 0")
    }

    pub(crate) fn max_bytes(self, most: usize) -> Self {
        self.fails(self.text().len() > most, Reason::TooLong, format_args!("can have at most {most} bytes"))
    }

    pub(crate) fn max_items(self, most: usize) -> Self {
        self.fails(self.count() > most, Reason::TooMany, format_args!("can have at most {most} items"))
    }

    pub(crate) fn port_number(self) -> Self {
        self.within(1, 65_535)
    }

    pub(crate) fn port_number_or_name(self) -> Self {
        if self.value.is_string() { self.is(crate::syntax::port_name) } else { self.port_number() }
    }

    pub(crate) fn not_below_zero(self, names: &'a str) -> Self {
        self.each_of(names, |field| field.at_least(0))
    }

    /// A count or a percentage of at most 100.
    pub(crate) fn share(self) -> Self {
        self.surge().invalid_if(self.value.is_string() && self.amount() > 100, "cannot be more than 100%")
    }

    /// A count or any percentage.
    pub(crate) fn surge(self) -> Self {
        if self.value.is_string() { self.is(crate::syntax::percentage) } else { self.at_least(0) }
    }

    /// Of a count or a percentage.
    pub(crate) fn amount(self) -> i64 {
        self.text().trim_end_matches('%').parse().unwrap_or(self.int())
    }
}

/// Lists.
impl<'a> At<'a> {
    /// No two items have the same text in this field or, with no name, are the same text.
    pub(crate) fn distinct(self, name: &'a str) -> Self {
        self.distinct_for(name, Reason::Duplicate)
    }

    pub(crate) fn distinct_for(self, name: &'a str, reason: Reason) -> Self {
        let mut seen = HashSet::new();
        self.each(|item| item.at(name).optional().unique_by(item.at(name).text(), &mut seen, reason))
    }

    /// No value before this one, of those that share `seen`, has had this key.
    pub(crate) fn unique_by<K: Eq + Hash>(self, key: K, seen: &mut HashSet<K>, reason: Reason) -> Self {
        self.fails(!seen.insert(key), reason, "an earlier item has the same value")
    }

    /// The texts that the items have in this field.
    pub(crate) fn texts(self, name: &'a str) -> HashSet<&'a str> {
        self.items().map(|item| item.at(name).text()).collect()
    }

    pub(crate) fn wildcard_alone(self) -> Self {
        self.invalid_if(self.count() > 1 && self.contains("*"), "with `*` there can be no other item")
    }
}

/// Such as "`a`, `b` or `c`".
fn list(words: &str) -> String {
    let words: Vec<_> = words.split_ascii_whitespace().map(|word| format!("`{word}`")).collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
