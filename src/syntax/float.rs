//! Go's two spellings of a finite float.

use std::ops::Range;

/// As `encoding/json` writes it: `1000000`, `1e-7`, `1e+21`.
pub(crate) fn json(value: impl zmij::Float) -> String {
    spell(value, -6..21, 1)
}

/// As go-yaml writes it: `100000`, `1e+06`, `1e-05`.
#[cfg(feature = "yaml")]
pub(crate) fn yaml(value: impl zmij::Float) -> String {
    spell(value, -4..6, 2)
}

/// Writes the shortest digits, with an exponent unless the first digit's power of ten is in `positional`.
fn spell(value: impl zmij::Float, positional: Range<i32>, exponent_width: usize) -> String {
    let mut buffer = zmij::Buffer::new();
    let shortest = buffer.format_finite(value);
    let (sign, magnitude) = shortest.split_at(usize::from(shortest.starts_with('-')));
    let (mantissa, exponent) = magnitude.split_once('e').unwrap_or((magnitude, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let padded = [whole, fraction].concat();
    let digits = padded.trim_matches('0');
    let Some(leading_zeros) = padded.find(|digit| digit != '0') else { return format!("{sign}0") };
    let power = exponent.parse().unwrap_or(0) + whole.len() as i32 - leading_zeros as i32 - 1;
    let distance = power.unsigned_abs() as usize;

    if !positional.contains(&power) {
        let (first, rest) = digits.split_at(1);
        let point = if rest.is_empty() { "" } else { "." };
        format!("{sign}{first}{point}{rest}e{}{distance:0exponent_width$}", if power < 0 { '-' } else { '+' })
    } else if power < 0 {
        format!("{sign}0.{}{digits}", "0".repeat(distance - 1))
    } else if digits.len() > distance + 1 {
        format!("{sign}{}.{}", &digits[..=distance], &digits[distance + 1..])
    } else {
        format!("{sign}{digits}{}", "0".repeat(distance + 1 - digits.len()))
    }
}

/// Whether Go writes it as an integer that fits 64 bits.
pub(crate) fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < i64::MAX as f64
}
