//! U+2028 and U+2029, which end a line in YAML 1.1 yet stay in the value. kubectl writes them raw.
//!
//! The parser is given `\n` in their place, and the values that span one are put right here.

use granit_parser::{Event, Parser, ScalarKind};

use super::advice;

/// Corrects `value`, given its source text with the separators back in place.
pub(super) fn restore(value: &str, kind: ScalarKind, source: &str) -> Result<String, &'static str> {
    let is_break = |c: &char| matches!(c, '\n' | '\u{2028}' | '\u{2029}');
    let inner = || source.get(1..source.len() - 1).unwrap_or_default();
    match kind {
        ScalarKind::Literal => {
            let mut breaks = source.chars().filter(is_break);
            Ok(value.chars().map(|c| if c == '\n' { breaks.next().unwrap_or(c) } else { c }).collect())
        }
        ScalarKind::Plain => Ok(fold(source, false)),
        ScalarKind::SingleQuoted => Ok(fold(inner(), false).replace("''", "'")),
        ScalarKind::DoubleQuoted => {
            let one_line = format!("\"{}\"", fold(inner(), true).replace('\n', "\\n"));
            let unescaped = Parser::new_from_str(&one_line).map_while(Result::ok).find_map(|(event, _)| match event {
                Event::Scalar { value, .. } => Some(value.into_owned()),
                _ => None,
            });
            unescaped.ok_or(advice::CONTROL_CHARACTER)
        }
        _ => Err(advice::FOLDED_SEPARATOR),
    }
}

/// Joins lines. Blanks around a break go, and a first `\n` becomes a space, or nothing if more breaks follow.
fn fold(text: &str, has_escapes: bool) -> String {
    let is_break = |c: char| matches!(c, '\n' | '\u{2028}' | '\u{2029}');
    let mut folded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let escaped = rest[first.len_utf8()..].chars().next().filter(|_| has_escapes && first == '\\');
        let after = &rest[escaped.map_or(0, |c| 1 + c.len_utf8())..];
        let gap = &after[..after.find(|c| !is_break(c) && c != ' ' && c != '\t').unwrap_or(after.len())];
        let breaks = gap.replace([' ', '\t'], "");
        let (kept, next) = match escaped {
            Some(c) if is_break(c) => (&breaks[..], &after[gap.len()..]),
            Some(_) => (&rest[..rest.len() - after.len()], after),
            None if gap.is_empty() => rest.split_at(first.len_utf8()),
            None if breaks.is_empty() => rest.split_at(gap.len()),
            None if breaks == "\n" => (" ", &rest[gap.len()..]),
            None => (breaks.strip_prefix('\n').unwrap_or(&breaks), &rest[gap.len()..]),
        };
        folded.push_str(kept);
        rest = next;
    }
    folded
}
