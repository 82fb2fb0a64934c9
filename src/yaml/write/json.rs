//! JSON as a tree that borrows its strings, with keys in the order and numbers in the spelling that YAML will have.

use std::borrow::Cow;

use super::order;
use crate::float;
use crate::yaml::read::{Fault, FaultKind, advance};

/// Parsing, writing and dropping all recurse; this many levels fit a 2 MiB stack in a debug build.
const MAX_DEPTH: usize = 1000;

pub(super) enum Value<'a> {
    /// A number, a boolean or null.
    Bare(Cow<'a, str>),
    Text(Cow<'a, str>),
    Sequence(Vec<Value<'a>>),
    Mapping(Vec<(Cow<'a, str>, Value<'a>)>),
}

#[derive(Clone, Copy)]
enum Failure {
    Malformed,
    OutOfRange,
    TooDeep,
}

pub(super) fn parse(text: &str) -> Result<Value<'_>, Fault> {
    let mut parser = Parser { rest: text };
    let parsed = parser.value(0).and_then(|value| parser.peek().map_or(Ok(value), |_| Err(Failure::Malformed)));
    parsed.map_err(|failure| {
        let (kind, message) = match failure {
            Failure::Malformed => (FaultKind::Syntax, "invalid JSON".to_owned()),
            Failure::OutOfRange => (FaultKind::Syntax, "the number is too large for a 64-bit float".to_owned()),
            Failure::TooDeep => (FaultKind::Depth, format!("the value is nested deeper than {MAX_DEPTH} levels")),
        };
        Fault::new(kind, message, 1, advance((1, 1), &text.as_bytes()[..text.len() - parser.rest.len()]))
    })
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Result<Value<'a>, Failure> {
        match self.peek() {
            Some(b'{' | b'[') if depth == MAX_DEPTH => Err(Failure::TooDeep),
            Some(b'{') => self.mapping(depth + 1),
            Some(b'[') => self.sequence(depth + 1),
            Some(b'"') => self.string().map(Value::Text),
            _ => self.bare().map(Value::Bare),
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value<'a>, Failure> {
        let mut entries = Vec::new();
        while self.has_next(entries.is_empty(), b'{', b'}')? {
            entries.push((self.key()?, self.value(depth)?));
        }
        order::sort(&mut entries);
        Ok(Value::Mapping(entries))
    }

    fn sequence(&mut self, depth: usize) -> Result<Value<'a>, Failure> {
        let mut items = Vec::new();
        while self.has_next(items.is_empty(), b'[', b']')? {
            items.push(self.value(depth)?);
        }
        Ok(Value::Sequence(items))
    }

    /// Takes the punctuation before a collection's next child, or its end.
    fn has_next(&mut self, is_first: bool, open: u8, close: u8) -> Result<bool, Failure> {
        if is_first {
            self.expect(open)?;
        }
        if self.expect(close).is_ok() {
            return Ok(false);
        }
        if !is_first {
            self.expect(b',')?;
        }
        Ok(true)
    }

    fn key(&mut self) -> Result<Cow<'a, str>, Failure> {
        let key = self.string()?;
        self.expect(b':')?;
        Ok(key)
    }

    fn bare(&mut self) -> Result<Cow<'a, str>, Failure> {
        let length = self.rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let (token, rest) = self.rest.split_at(length);
        serde_json::from_str::<serde::de::IgnoredAny>(token).map_err(|_| Failure::Malformed)?;
        let spelled = match token {
            "-0" => "0".into(),
            "true" | "false" | "null" => token.into(),
            _ if token.parse::<i64>().is_ok() || token.parse::<u64>().is_ok() => token.into(),
            _ => float::yaml(token.parse().ok().filter(|n: &f64| n.is_finite()).ok_or(Failure::OutOfRange)?).into(),
        };
        self.rest = rest;
        Ok(spelled)
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Failure> {
        self.expect(b'"')?;
        let mut unescaped = String::new();
        loop {
            let end = memchr::memchr2(b'"', b'\\', self.rest.as_bytes()).ok_or(Failure::Malformed)?;
            let (run, rest) = self.rest.split_at(end);
            self.rest = &rest[1..];
            if rest.starts_with('"') {
                return Ok(if unescaped.is_empty() { run.into() } else { (unescaped + run).into() });
            }
            unescaped.push_str(run);
            unescaped.push(self.escape().ok_or(Failure::Malformed)?);
        }
    }

    /// Reads what follows a backslash. A lone surrogate becomes U+FFFD, as in Go's JSON decoder.
    fn escape(&mut self) -> Option<char> {
        let (letter, rest) = self.rest.split_at_checked(1)?;
        self.rest = rest;
        if letter != "u" {
            return Some(char::from(b"\"\\/\x08\x0c\n\r\t"["\"\\/bfnrt".find(letter)?]));
        }
        let first = code_unit(self.rest)?;
        self.rest = &self.rest[4..];
        let second = self.rest.strip_prefix("\\u").and_then(code_unit);
        let c = char::decode_utf16(std::iter::once(first).chain(second)).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
        if c.len_utf16() == 2 {
            self.rest = &self.rest[6..];
        }
        Some(c)
    }

    fn peek(&mut self) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        self.rest.bytes().next()
    }

    fn expect(&mut self, punctuation: u8) -> Result<(), Failure> {
        if self.peek() != Some(punctuation) {
            return Err(Failure::Malformed);
        }
        self.rest = &self.rest[1..];
        Ok(())
    }
}

fn code_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.get(..4).filter(|digits| !digits.starts_with('+'))?, 16).ok()
}
