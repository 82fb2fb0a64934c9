//! Choosing how a string is written.

use crate::codecs::{yaml::read::scalar::resolve_plain, yaml::read::timestamp};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

/// The bytes of most names, paths and images. Text of nothing else that starts with a letter is no syntax.
static IS_HARMLESS: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'/' | b':' | b'_');
        byte += 1;
    }
    table
};

/// A quick way to tell that most text is ASCII and [`Style::Plain`].
#[inline]
pub(super) fn is_plain_word(text: &str) -> bool {
    const LONGEST_KEYWORD: usize = "false".len();
    matches!(text.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'/', .., last] if *last != b':')
        && text.bytes().fold(true, |all, byte| all & IS_HARMLESS[usize::from(byte)])
        && (text.len() > LONGEST_KEYWORD || resolve_plain(text).is_none())
}

pub(super) fn choose(text: &str) -> Style {
    if !text.chars().all(is_written_raw) {
        Style::DoubleQuoted
    } else if text.contains('\n') {
        if text.ends_with(' ') || text.contains(" \n") { Style::DoubleQuoted } else { Style::Literal }
    } else if reads_as_another_type(text) {
        Style::DoubleQuoted
    } else if reads_as_syntax(text) {
        Style::SingleQuoted
    } else {
        Style::Plain
    }
}

/// Go writes U+2028 and U+2029 raw as well, but YAML 1.1 and 1.2 disagree on whether they end a line.
pub(super) fn is_written_raw(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{A0}'..='\u{FFFD}') && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}')
}

fn reads_as_syntax(text: &str) -> bool {
    let bytes = text.as_bytes();
    matches!(bytes, [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [.., b' ' | b':'])
        || bytes.first().is_some_and(|first| b" #,[]{}&*!|>'\"%@`".contains(first))
        // kubectl takes a stream for JSON if a brace follows any kind of space.
        || text.trim_start().starts_with('{')
        || text.starts_with("---")
        || text.starts_with("...")
        || bytes.windows(2).any(|pair| pair == b": " || pair == b" #")
}

/// Whether go-yaml, YAML 1.1 or YAML 1.2 gives the bare text a type other than string.
fn reads_as_another_type(text: &str) -> bool {
    if resolve_plain(text).is_some() || text == "<<" || text == "=" {
        return true;
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return false;
    }
    let timestamp = timestamp::readers(text);
    timestamp.go || timestamp.yaml_1_1 || is_radix_integer(unsigned) || is_decimal(unsigned) || is_base_60(unsigned)
}

fn is_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c.is_digit(radix) || c == '_')
}

// Go takes a number that overflows for a string, and other readers do not, so these three go by shape alone.

fn is_radix_integer(text: &str) -> bool {
    [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .any(|(prefix, radix)| text.strip_prefix(prefix).is_some_and(|rest| !rest.is_empty() && is_digits(rest, radix)))
}

fn is_decimal(text: &str) -> bool {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    mantissa != "."
        && is_digits(whole, 10)
        && is_digits(fraction, 10)
        && !exponent.is_empty()
        && exponent.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_base_60(text: &str) -> bool {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    whole.split_once(':').is_some_and(|(first, rest)| {
        is_digits(first, 10)
            && is_digits(fraction, 10)
            && rest.split(':').all(|part| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
    })
}
