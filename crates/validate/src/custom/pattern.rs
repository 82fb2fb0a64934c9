//! Go's regular expressions, for the regex crate.

use regex::{Regex, RegexBuilder};

const MAX_BYTES: usize = 16 << 10;
const MAX_COMPILED_BYTES: usize = 2 << 20;

pub(super) fn compile(pattern: &str) -> Option<Regex> {
    (pattern.len() <= MAX_BYTES)
        .then(|| RegexBuilder::new(&translate(pattern)).size_limit(MAX_COMPILED_BYTES).build().ok())?
}

/// Go's classes are ASCII, and it reads as text several things that are syntax here.
fn translate(pattern: &str) -> String {
    let (mut out, mut rest, mut in_class) = (String::new(), pattern, false);
    while let Some(first) = rest.chars().next() {
        let second = rest[first.len_utf8()..].chars().next();
        let up_to = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let (length, text): (usize, Option<&str>) = match (first, second) {
            ('\\', Some('d')) => (2, Some("[0-9]")),
            ('\\', Some('D')) => (2, Some("[^0-9]")),
            ('\\', Some('w')) => (2, Some("[0-9A-Za-z_]")),
            ('\\', Some('W')) => (2, Some("[^0-9A-Za-z_]")),
            ('\\', Some('s')) => (2, Some(r"[\t\n\f\r ]")),
            ('\\', Some('S')) => (2, Some(r"[^\t\n\f\r ]")),
            ('\\', Some('b')) => (2, Some(r"(?-u:\b)")),
            ('\\', Some('<')) => (2, Some("<")),
            ('\\', Some('>')) => (2, Some(">")),
            ('\\', Some('p' | 'P' | 'x')) if rest[2..].starts_with('{') => (up_to("}"), None),
            ('\\', Some(other)) => (1 + other.len_utf8(), None),
            ('[', Some(':')) if in_class && rest.contains(":]") => (up_to(":]"), None),
            ('[', _) if in_class => (1, Some(r"\[")),
            ('[', _) => {
                in_class = true;
                // A bracket at the start is a member.
                (["[^]", "[]"].iter().find(|start| rest.starts_with(**start)).map_or(1, |start| start.len()), None)
            }
            ('&', _) if in_class => (1, Some(r"\&")),
            ('~', _) if in_class => (1, Some(r"\~")),
            ('-', Some('-')) if in_class => (2, Some(r"-\-")),
            ('{', _) if !crate::syntax::fits!(rest, r"^\{[0-9]+(,[0-9]*)?\}") => (1, Some(r"\{")),
            _ => {
                in_class &= first != ']';
                (first.len_utf8(), None)
            }
        };
        out.push_str(text.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    out
}
