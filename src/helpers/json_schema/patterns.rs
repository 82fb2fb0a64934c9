//! The text of each value type, as patterns that admit all that we write and nothing that we cannot read.

/// The server's `byte` format refuses the empty string.
pub(super) const BASE64: &str = r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$";
pub(super) const GROUP_VERSION: &str = "^[^/]*/?[^/]*$";
pub(super) const ANY_FRACTION: &str = r"(\.[0-9]+)?";
pub(super) const SIX_DIGIT_FRACTION: &str = r"\.[0-9]{6}";

/// The `date-time` format checks the calendar and the clock, but is lax about all that is between and after them.
pub(super) fn time(fraction: &str) -> String {
    format!("^[0-9-]{{10}}T[0-9:]{{8}}{fraction}(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$")
}

pub(super) fn quantity() -> String {
    let exponent = format!("[+-]?0*([0-9]{{1,18}}|{})|-0*{}", up_to(i64::MAX), i64::MIN.unsigned_abs());
    format!(r"^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE]({exponent}))?$")
}

/// A pattern cannot add, so each unit comes once, with so few digits that the sum of all six fits.
/// Longer spans, up to 2562047h47m16.854775807s, need the form that we write.
pub(super) fn duration() -> String {
    let terms = [(6, "h"), (7, "m"), (9, "s"), (12, "ms"), (15, "[uµμ]s"), (18, "ns")]
        .map(|(digits, unit)| format!(r"(([0-9]{{1,{digits}}}(\.[0-9]*)?|\.[0-9]+){unit})?"))
        .concat();
    let seconds = format!("([1-5]?[0-9]{ANY_FRACTION}s)?");
    let long = format!("{}h([1-5]?[0-9]m)?{seconds}", up_to(2_562_046));
    let last_minute = format!(r"47m((1[0-5]|[0-9]){ANY_FRACTION}s|16(\.{})?s)?", up_to(854_775_807));
    let last_hour = format!("2562047h((([1-3]?[0-9]|4[0-6])m)?{seconds}|{last_minute})");
    // Every term is optional; `\b` demands one.
    format!(r"^([+-]?(0|{terms}|{long}|{last_hour})|-2562047h47m16\.854775808s)\b$")
}

/// Digits that sort no later than those of `bound`, and are no more in number.
fn up_to(bound: i64) -> String {
    bound.to_string().bytes().rev().enumerate().fold(String::new(), |rest, (following, digit)| {
        let same = if rest.is_empty() { char::from(digit).into() } else { format!("{}{rest}?", char::from(digit)) };
        match digit {
            b'0' => format!("({same})"),
            _ => format!("([0-{}][0-9]{{0,{following}}}|{same})", char::from(digit - 1)),
        }
    })
}
