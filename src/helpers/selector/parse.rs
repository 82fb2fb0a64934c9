//! The text form of a label selector.

use std::str::FromStr;

use super::{Operator, Requirement, Selector, SelectorError};
use crate::values::Str;

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

/// A longer symbol comes before its own first character.
const SYMBOLS: [(&str, Operator); 5] = [
    ("==", Operator::DoubleEquals),
    ("=", Operator::Equals),
    ("!=", Operator::NotEquals),
    (">", Operator::GreaterThan),
    ("<", Operator::LessThan),
];

impl FromStr for Selector {
    type Err = SelectorError;

    fn from_str(text: &str) -> Result<Self, SelectorError> {
        let mut cursor = Cursor { length: text.len(), rest: text.trim_start_matches(SPACES) };
        let mut requirements = Vec::new();
        while !cursor.rest.is_empty() {
            if !requirements.is_empty() {
                cursor.require(",", "',' or the end")?;
            }
            requirements.push(cursor.requirement()?);
        }
        Ok(requirements.into_iter().collect())
    }
}

struct Cursor<'a> {
    length: usize,
    /// Never starts with a space.
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest.trim_start_matches(SPACES)).is_some()
    }

    fn require(&mut self, symbol: &str, expected: &'static str) -> Result<(), SelectorError> {
        if self.take(symbol) { Ok(()) } else { Err(SelectorError::Syntax { offset: self.offset(), expected }) }
    }

    /// Everything up to a space or a symbol, which may be nothing.
    fn word(&mut self) -> &'a str {
        let ends_word = |character| SPACES.contains(&character) || "=!(),<>".contains(character);
        let (word, rest) = self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start_matches(SPACES);
        word
    }

    fn requirement(&mut self) -> Result<Requirement, SelectorError> {
        let offset = self.offset();
        let negated = self.take("!");
        let key = self.word();
        if key.is_empty() {
            return Err(SelectorError::Syntax { offset: self.offset(), expected: "a key" });
        }
        let (operator, values) = if negated { (Operator::DoesNotExist, Vec::new()) } else { self.test()? };
        Requirement::checked(key.into(), operator, values).map_err(|problem| SelectorError::InText { offset, problem })
    }

    /// What follows a key.
    fn test(&mut self) -> Result<(Operator, Vec<Str>), SelectorError> {
        if self.rest.is_empty() || self.rest.starts_with(',') {
            return Ok((Operator::Exists, Vec::new()));
        }
        if let Some((_, operator)) = SYMBOLS.into_iter().find(|(symbol, _)| self.take(symbol)) {
            return Ok((operator, vec![self.word().into()]));
        }
        let offset = self.offset();
        match self.word() {
            "in" => Ok((Operator::In, self.set()?)),
            "notin" => Ok((Operator::NotIn, self.set()?)),
            _ => Err(SelectorError::Syntax { offset, expected: "=, ==, !=, <, >, in, notin, ',' or the end" }),
        }
    }

    fn set(&mut self) -> Result<Vec<Str>, SelectorError> {
        self.require("(", "'('")?;
        let mut values = vec![Str::from(self.word())];
        while self.take(",") {
            values.push(self.word().into());
        }
        self.require(")", "',' or ')'")?;
        values.sort();
        values.dedup();
        Ok(values)
    }
}
