//! [`Quantity`] to text.

use std::fmt;

use super::decimal::Decimal;
use super::small::{EXA, NANO, Small};
use super::{Format, Quantity, Repr};

const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const EXPONENT_SUFFIXES: [&str; 10] = ["e-9", "e-6", "e-3", "", "e3", "e6", "e9", "e12", "e15", "e18"];
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The largest multiple of three that can be parsed back.
const MAX_EXPONENT: i128 = i64::MAX as i128 - 1;

impl Quantity {
    /// Appends what `Display` shows. It is ASCII that needs no escaping in JSON.
    #[inline]
    pub(crate) fn write_to(&self, out: &mut Vec<u8>) {
        let Some((text, len)) = self.short_text() else {
            return self.with_text(|number, suffix| out.extend(number.bytes().chain(suffix.bytes())));
        };
        let end = out.len() + len;
        out.extend_from_slice(&text);
        out.truncate(end);
    }

    /// The text and its length, for up to six digits and no sign. It is put together in a register, from its end.
    #[inline]
    pub(crate) fn short_text(&self) -> Option<([u8; 8], usize)> {
        let Repr::Inline { mantissa, thousands, format, .. } = self.0 else { return None };
        let (number @ 0..1_000_000, suffix) = small_text(Small { mantissa, thousands }, format)? else { return None };
        let mut text = match *suffix.as_bytes() {
            [] => 0,
            [letter] => u64::from(letter),
            [first, second] => u16::from_le_bytes([first, second]).into(),
            _ => return None,
        };
        let (mut number, mut len) = (number as u32, suffix.len());
        loop {
            (text, number, len) = (text << 8 | u64::from(b'0' + (number % 10) as u8), number / 10, len + 1);
            if number == 0 {
                return Some((text.to_le_bytes(), len));
            }
        }
    }

    pub(super) fn prints_as(&self, text: &[u8]) -> bool {
        self.with_text(|number, suffix| text.strip_prefix(number.as_bytes()) == Some(suffix.as_bytes()))
    }

    /// Lends out the text in two pieces.
    #[inline]
    fn with_text<T>(&self, consume: impl FnOnce(&str, &str) -> T) -> T {
        match &self.0 {
            &Repr::Inline { mantissa, thousands, format, .. } => {
                if let Some((number, suffix)) = small_text(Small { mantissa, thousands }, format) {
                    return consume(itoa::Buffer::new().format(number), suffix);
                }
            }
            Repr::Boxed(boxed) => {
                if let Some(typed) = &boxed.typed {
                    return consume(typed, "");
                }
            }
        }
        consume(&large_text(&self.decimal(), self.format()), "")
    }
}

/// The number and suffix, unless the format is binary and the value is beyond an `i64`.
#[inline]
fn small_text(value: Small, format: Format) -> Option<(i64, &'static str)> {
    if format == Format::BinarySI && value.thousands >= 0 {
        let integer = value.mantissa_at(0)?;
        if integer.unsigned_abs() >= 1024 {
            let steps = integer.trailing_zeros() / 10;
            return Some((integer >> (10 * steps), BINARY_SUFFIXES[steps as usize]));
        }
    }
    Some((value.mantissa, suffix(value.thousands, format)))
}

#[inline]
fn suffix(thousands: i8, format: Format) -> &'static str {
    let suffixes = if format == Format::DecimalExponent { &EXPONENT_SUFFIXES } else { &DECIMAL_SUFFIXES };
    suffixes[(thousands - NANO) as usize]
}

#[cold]
fn large_text(value: &Decimal, format: Format) -> String {
    if format == Format::BinarySI
        && let Some(text) = large_binary_text(value)
    {
        return text;
    }
    let exponent = (value.exponent().div_euclid(3) * 3).min(MAX_EXPONENT);
    let number = value.text_down_to(exponent);
    match i8::try_from(exponent / 3) {
        Ok(thousands @ NANO..=EXA) => number + suffix(thousands, format),
        _ => format!("{number}e{exponent}"),
    }
}

/// `None` for a fraction, and for a multiple of 1024⁷, which has no suffix.
fn large_binary_text(value: &Decimal) -> Option<String> {
    if value.exponent() < 0 {
        return None;
    }
    let mut number = value.clone();
    for suffix in BINARY_SUFFIXES {
        let quotient = number.divided_by_1024();
        if quotient.exponent() < 0 {
            return Some(number.text_down_to(0) + suffix);
        }
        number = quotient;
    }
    None
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.width().is_none() && f.precision().is_none() {
            return self.with_text(|number, suffix| f.write_str(number).and_then(|()| f.write_str(suffix)));
        }
        let mut text = Vec::new();
        self.write_to(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_text(|number, suffix| write!(f, "Quantity({number}{suffix})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_way_writes_what_display_shows() {
        for number in ["0", "1", "-1", "12", "1000", "1024", "100001", "999999", "1000001", "0.5"] {
            for suffix in DECIMAL_SUFFIXES.iter().chain(&EXPONENT_SUFFIXES).chain(&BINARY_SUFFIXES) {
                let (quantity, mut out) =
                    (Quantity::parse(format!("{number}{suffix}").as_bytes()).unwrap(), Vec::new());
                quantity.write_to(&mut out);
                assert_eq!(out, quantity.to_string().as_bytes());
            }
        }
    }
}
