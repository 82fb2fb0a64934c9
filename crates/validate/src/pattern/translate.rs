//! From Go's syntax to that of the `regex` crates. Go's classes are ASCII, and much that is syntax here is text there.

use std::fmt::Write;

use crate::syntax::fits;

/// `None` if Go refuses the pattern for something that would pass here.
pub(super) fn translate(pattern: &str) -> Option<String> {
    let mut it = Translator { rest: pattern, out: String::new() };
    let mut follows_repetition = false;
    while !it.rest.is_empty() {
        let is_repetition = it.repetition()?;
        if is_repetition && follows_repetition {
            return None;
        }
        if !is_repetition {
            it.atom()?;
        }
        follows_repetition = is_repetition;
    }
    Some(it.out)
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
}

impl<'a> Translator<'a> {
    fn skip(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }

    fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(taken)
    }

    fn next(&mut self) -> Option<char> {
        self.take(self.rest.chars().next()?.len_utf8())?.chars().next()
    }

    fn literal(&mut self, character: char) {
        _ = write!(self.out, r"\x{{{:x}}}", u32::from(character));
    }

    fn repetition(&mut self) -> Option<bool> {
        let length = match self.rest.as_bytes()[0] {
            b'*' | b'+' | b'?' => 1,
            b'{' if fits!(self.rest, r"^\{(0|[1-9][0-9]*)(,(0|[1-9][0-9]*)?)?\}") => self.rest.find('}')? + 1,
            _ => return Some(false),
        };
        let written = self.take(length + usize::from(self.rest[length..].starts_with('?')))?;
        self.out.push_str(written);
        let mut counts = written.split(|it: char| !it.is_ascii_digit()).filter(|count| !count.is_empty());
        counts.all(|count| count.parse().is_ok_and(|count: u16| count <= 1000)).then_some(true)
    }

    fn atom(&mut self) -> Option<()> {
        let marks = [(r"\b", r"(?-u:\b)"), (r"\B", r"(?-u:\B)"), (r"\A", r"\A"), (r"\z", r"\z")];
        if let Some((_, mark)) = marks.into_iter().find(|(written, _)| self.skip(written)) {
            self.out.push_str(mark);
        } else if self.skip(r"\Q") {
            let quoted = self.take_until(r"\E").or_else(|| self.take(self.rest.len()))?;
            quoted.chars().for_each(|it| self.literal(it));
        } else if self.skip("(?P<") || self.skip("(?<") {
            self.take_until(">").filter(|name| fits!(name, "^[0-9A-Za-z_]+$"))?;
            self.out.push('(');
        } else if self.skip("(?") {
            let flags = self.take(self.rest.find([':', ')'])? + 1).filter(|it| fits!(it, "^[imsU]*(-[imsU]+)?.$"))?;
            self.out.extend(["(?", flags].into_iter().filter(|_| flags != ")"));
        } else if self.skip("[") {
            self.class()?;
        } else if self.rest.starts_with(['(', ')', '|', '^', '$', '.']) {
            let operator = self.next()?;
            self.out.push(operator);
        } else if !self.named_class()? {
            let character = self.character()?;
            self.literal(character);
        }
        Some(())
    }

    fn class(&mut self) -> Option<()> {
        let start = if self.skip("^") { "[^" } else { "[" };
        self.out.push_str(start);
        // A bracket at the start is a member.
        let mut is_first = true;
        while std::mem::take(&mut is_first) || !self.skip("]") {
            if self.rest.starts_with("[:") && self.rest[2..].contains(":]") {
                let name = self.take(self.rest[2..].find(":]")? + 4)?;
                fits!(
                    name,
                    r"^..\^?(alnum|alpha|ascii|blank|cntrl|x?digit|graph|lower|print|punct|space|upper|word)..$"
                )
                .then(|| self.out.push_str(name))?;
            } else if !self.named_class()? {
                let least = self.character()?;
                let most = if !self.rest.starts_with("-]") && self.skip("-") { self.character()? } else { least };
                self.literal(least);
                self.out.push('-');
                self.literal(most);
            }
        }
        self.out.push(']');
        Some(())
    }

    /// Such as `\d` or `\p{Greek}`.
    fn named_class(&mut self) -> Option<bool> {
        let [b'\\', letter, ..] = *self.rest.as_bytes() else { return Some(false) };
        let members = match letter.to_ascii_lowercase() {
            b'd' => "0-9",
            b'w' => "0-9A-Za-z_",
            b's' => r"\t\n\f\r ",
            b'p' => "",
            _ => return Some(false),
        };
        self.take(2)?;
        let (mut is_negated, mut members) = (letter.is_ascii_uppercase(), members.to_owned());
        if members.is_empty() {
            let name = if self.skip("{") { self.take_until("}")? } else { self.take(1)? };
            is_negated ^= name.starts_with('^');
            members = format!(r"\p{{{}}}", name.trim_start_matches('^'));
        }
        self.out.extend([if is_negated { "[^" } else { "[" }, &members, "]"]);
        Some(true)
    }

    fn character(&mut self) -> Option<char> {
        if !self.skip(r"\") {
            return self.next();
        }
        let octal = self.rest.bytes().take(3).take_while(|it| matches!(it, b'0'..=b'7')).count();
        // One digit would refer to a group.
        if octal > 1 || self.rest.starts_with('0') {
            return char::from_u32(u32::from_str_radix(self.take(octal)?, 8).ok()?);
        }
        match self.next()? {
            'x' => {
                let digits = if self.skip("{") { self.take_until("}")? } else { self.take(2)? };
                char::from_u32(u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?)
            }
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => Some(other),
            letter => "afnrtv".find(letter).and_then(|at| "\x07\x0c\n\r\t\x0b".chars().nth(at)),
        }
    }
}
