//! JSON as a tree that borrows its strings, with keys in the order and numbers in the spelling that YAML will have.

use std::borrow::Cow;

use super::order;
use crate::fault::Fault;
use crate::json::scan::{self, Depth};
use crate::{float, string};

/// Building, writing and dropping all recurse; this many levels fit a 2 MiB stack in a debug build.
const MAX_DEPTH: usize = 1000;

pub(super) enum Value<'a> {
    /// A number, a boolean or null.
    Bare(Cow<'a, str>),
    Text(Cow<'a, str>),
    Sequence(Vec<Value<'a>>),
    Mapping(Vec<(Cow<'a, str>, Value<'a>)>),
}

pub(super) fn parse(json: &[u8]) -> Result<Value<'_>, Fault> {
    let checked = scan::skip_value(json, 0, Depth { left: MAX_DEPTH, max: MAX_DEPTH })?;
    scan::end(json, checked.end)?;
    Builder { json, at: 0 }.value()
}

/// Walks JSON whose syntax and depth have been checked.
struct Builder<'a> {
    json: &'a [u8],
    at: usize,
}

impl<'a> Builder<'a> {
    fn value(&mut self) -> Result<Value<'a>, Fault> {
        match self.next_token() {
            Some(b'{') => self.mapping(),
            Some(b'[') => self.sequence(),
            Some(b'"') => self.string().map(Value::Text),
            _ => self.bare().map(Value::Bare),
        }
    }

    fn mapping(&mut self) -> Result<Value<'a>, Fault> {
        let mut entries = Vec::new();
        self.at += 1;
        while self.next_token() != Some(b'}') {
            entries.push((self.string()?, self.value()?));
        }
        self.at += 1;
        order::sort(&mut entries);
        Ok(Value::Mapping(entries))
    }

    fn sequence(&mut self) -> Result<Value<'a>, Fault> {
        let mut items = Vec::new();
        self.at += 1;
        while self.next_token() != Some(b']') {
            items.push(self.value()?);
        }
        self.at += 1;
        Ok(Value::Sequence(items))
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        let text;
        (text, self.at) = scan::string(self.json, self.at + 1)?;
        Ok(text)
    }

    fn bare(&mut self) -> Result<Cow<'a, str>, Fault> {
        let start = self.at;
        self.at = scan::skip_value(self.json, start, Depth::UNLIMITED)?.end;
        let token = string::lossy(&self.json[start..self.at]);
        Ok(match &*token {
            "-0" => "0".into(),
            "true" | "false" | "null" => token,
            _ if token.parse::<i64>().is_ok() || token.parse::<u64>().is_ok() => token,
            _ => match token.parse::<f64>() {
                Ok(number) if number.is_finite() => float::yaml(number).into(),
                _ => return Err(Fault::invalid("the number is too large for a 64-bit float").at(start)),
            },
        })
    }

    /// Passes over whitespace, commas and colons.
    fn next_token(&mut self) -> Option<u8> {
        while let Some(..=b' ' | b',' | b':') = self.json.get(self.at) {
            self.at += 1;
        }
        self.json.get(self.at).copied()
    }
}
