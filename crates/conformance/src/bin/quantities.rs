//! Compares quantities, times and durations with Go on seeded inputs.

use anyhow::Result;
use fastrand::Rng;
use k8s_types::quantity::{Format, OverflowError, Quantity};
use k8s_types::{Duration, MicroTime, Time};
use k8s_types_conformance::{Tally, ask};
use serde::{Deserialize, Serialize};

const QUANTITIES: usize = 200_000;
const TIMES: usize = 50_000;

const LOST_SUFFIX: &str = "a_value_past_the_last_suffix_keeps_its_magnitude";
const WRAPPED_EXPONENT: &str = "an_exponent_does_not_wrap";
const WRAPPED_COUNT: &str = "a_count_that_overflows_is_an_error";
const MISROUNDED_NEGATIVE: &str = "negative_counts_round_away_from_zero";
const ROUNDED_DIGITS: &str = "a_long_quantity_keeps_every_digit";
const WRAPPED_TIME: &str = "the_ends_of_the_range_do_not_wrap";
const CUT_TO_ZERO: &str = "a_time_is_cut_when_it_is_made";
const WRAPPED_DURATION: &str = "terms_that_add_up_past_the_range_do_not_wrap";

fn main() -> Result<()> {
    let mut rng = Rng::with_seed(3);
    let results = [quantities(&mut rng), times(&mut rng, false), times(&mut rng, true), durations(&mut rng)];
    results.into_iter().collect()
}

/// A verdict on some of a case's results, which keeps the details of the first mismatch.
enum Verdict {
    Equal,
    Explained(&'static str),
    Mismatch(String),
}

impl Verdict {
    fn compare<T: PartialEq + std::fmt::Debug>(what: &str, ours: T, go: T) -> Self {
        if ours == go { Self::Equal } else { Self::Mismatch(format!("{what}: ours {ours:?}, Go {go:?}")) }
    }

    fn or_explained(self, applies: bool, difference: &'static str) -> Self {
        if applies && matches!(self, Self::Mismatch(_)) { Self::Explained(difference) } else { self }
    }

    /// The worse of the two, or the first of equals.
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Equal, worse) | (Self::Explained(_), worse @ Self::Mismatch(_)) | (worse, _) => worse,
        }
    }

    fn record(self, tally: &mut Tally, input: &impl std::fmt::Debug) {
        match self {
            Self::Equal => tally.equal(),
            Self::Explained(difference) => tally.explained(difference),
            Self::Mismatch(details) => tally.mismatch(format!("{input:?}: {details}")),
        }
    }
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn digits(rng: &mut Rng, at_most: usize) -> String {
    let alphabet = pick(rng, &[&b"0123456789"[..], b"0123456789", b"0001", b"9990"]);
    (0..rng.usize(..=at_most)).map(|_| char::from(pick(rng, alphabet))).collect()
}

/// Now and then inserts, replaces or removes one character.
fn damage(rng: &mut Rng, text: String, alphabet: &str) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    if rng.u8(..6) == 0 {
        let start = rng.usize(..=characters.len());
        let end = (start + rng.usize(..2)).min(characters.len());
        let stray = pick(rng, &alphabet.chars().collect::<Vec<_>>());
        characters.splice(start..end, (rng.u8(..4) > 0).then_some(stray));
    }
    characters.into_iter().collect()
}

#[derive(Debug, Serialize)]
struct QuantityRequest {
    text: String,
    other: String,
    factor: i64,
}

#[derive(Deserialize)]
struct Printed {
    text: String,
    format: String,
    exact: String,
}

#[derive(Deserialize)]
struct Scaled {
    go: i64,
    right: Option<i64>,
}

#[derive(Deserialize)]
struct QuantityAnswer {
    parsed: Printed,
    canonical: Printed,
    value: Scaled,
    milli: Scaled,
    cmp: i8,
    add: Printed,
    sub: Printed,
    neg: Printed,
    mul: Printed,
}

fn exponent_of(text: &str) -> i64 {
    text.rsplit_once(['e', 'E']).and_then(|(_, exponent)| exponent.parse().ok()).unwrap_or(0)
}

fn quantity_text(rng: &mut Rng) -> String {
    let sign = pick(rng, &["", "", "", "", "-", "+"]);
    let longest = pick(rng, &[3, 3, 4, 6, 6, 12, 20, 40]);
    let whole = match rng.u8(..12) {
        0 => ((1_u128 << pick(rng, &[10, 13, 20, 23, 33, 43, 53, 63, 64, 70])) + rng.u128(..3) - 1).to_string(),
        1..=4 => rng.u32(..5000).to_string(),
        _ => digits(rng, longest),
    };
    let fraction = if rng.u8(..3) == 0 { format!(".{}", digits(rng, longest)) } else { String::new() };
    let suffix = match rng.u8(..100) {
        0 => format!("e{}", (i64::from(rng.i32(..)) << 32) + rng.i64(0..12) - 6),
        1 => format!("e{}", rng.i32(-300..300)),
        2..=15 => format!("{}{}{}", pick(rng, &["e", "E"]), pick(rng, &["", "-", "-", "+", "0"]), rng.u8(..22)),
        16..=45 => pick(rng, &["Ki", "Ki", "Mi", "Mi", "Gi", "Gi", "Ti", "Pi", "Ei"]).into(),
        _ => pick(rng, &["", "", "", "m", "m", "n", "u", "k", "M", "G", "T", "P", "E"]).into(),
    };
    format!("{sign}{whole}{fraction}{suffix}")
}

fn quantity_request(rng: &mut Rng) -> QuantityRequest {
    loop {
        let text = quantity_text(rng);
        let text = damage(rng, text, "0159.+-eEiKkMmnu _,xµ");
        let other = match rng.u8(..10) {
            0 => text.clone(),
            1 => format!("-{text}"),
            _ => quantity_text(rng),
        };
        // Go's time grows with the exponent.
        let is_quick = (exponent_of(&text) as i32).unsigned_abs() <= 300 && exponent_of(&other).unsigned_abs() <= 300;
        if is_quick && other.parse::<Quantity>().is_ok() {
            let factor = if rng.u8(..8) == 0 { rng.i64(..) >> rng.u8(..64) } else { rng.i64(-3..1025) };
            return QuantityRequest { text, other, factor };
        }
    }
}

fn quantities(rng: &mut Rng) -> Result<()> {
    let requests: Vec<_> = (0..QUANTITIES).map(|_| quantity_request(rng)).collect();
    let answers: Vec<Option<QuantityAnswer>> = ask("quantities", &["quantity"], &requests)?;
    println!("quantities: Go accepts {}", answers.iter().flatten().count());
    let mut tally = Tally::default();
    for (request, answer) in requests.iter().zip(answers) {
        let verdict = match (request.text.parse(), answer) {
            (Ok(ours), Some(go)) => judge_quantity(request, &ours, &request.other.parse()?, &go),
            (ours, go) => Verdict::compare("accepted", ours.is_ok(), go.is_some()),
        };
        verdict.record(&mut tally, request);
    }
    tally.finish("quantities", QUANTITIES)
}

fn judge_quantity(request: &QuantityRequest, ours: &Quantity, other: &Quantity, go: &QuantityAnswer) -> Verdict {
    if i32::try_from(exponent_of(&request.text)).is_err() && !ours.is_zero() {
        return judge_long_exponent(&request.text, ours, go);
    }
    let size = |it: &Quantity| if it.is_negative() { -it } else { it.clone() };
    let (product, operands) = (ours * request.factor, size(ours) + size(other));
    let is_rounded = [ours, other, &(ours + other), &(ours - other)].into_iter().any(is_long);
    let is_near_other = is_rounded && is_within_rounding(ours, other, &operands);
    let judge = |what, ours: &Quantity, go: &Printed, size: &Quantity| {
        let is_near = || go.exact.parse().is_ok_and(|go| is_within_rounding(ours, &go, size));
        judge_printed(what, ours, go).or_explained(is_rounded && is_near(), ROUNDED_DIGITS)
    };
    judge("parse", ours, &go.parsed, &size(ours))
        .and(judge("canonical", &ours.canonical(), &go.canonical, &size(ours)))
        .and(Verdict::compare("cmp", ours.cmp(other) as i8, go.cmp).or_explained(is_near_other, ROUNDED_DIGITS))
        .and(Verdict::compare("eq", ours == other, go.cmp == 0).or_explained(is_near_other, ROUNDED_DIGITS))
        .and(judge("add", &(ours + other), &go.add, &operands))
        .and(judge("sub", &(ours - other), &go.sub, &operands))
        .and(judge("neg", &-ours, &go.neg, &size(ours)))
        .and(judge("mul", &product, &go.mul, &size(&product)))
        .and(judge_scaled("value", ours.to_i64(), &go.value))
        .and(judge_scaled("milli", ours.to_milli(), &go.milli))
}

/// Whether it has more digits than the 29 that Go keeps.
fn is_long(quantity: &Quantity) -> bool {
    exact(quantity).trim_start_matches('-').find('e').is_some_and(|digits| digits > 29)
}

/// Whether the two differ by no more than the 28th digit of `size`.
fn is_within_rounding(left: &Quantity, right: &Quantity, size: &Quantity) -> bool {
    (left.max(right) - left.min(right)) * 1_000_000_000_000_000_000 * 1_000_000_000 <= *size
}

/// Go has the right digits under a wrapped exponent, unless it rounds them. Text that it sends must be written back.
fn judge_long_exponent(text: &str, ours: &Quantity, go: &QuantityAnswer) -> Verdict {
    let mantissa = text.rsplit_once(['e', 'E']).map_or(text, |(mantissa, _)| mantissa);
    let (whole, fraction) = mantissa.trim_start_matches(['+', '-']).split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let digits = digits.trim_start_matches(['+', '-', '0']);
    let (sign, significant) = (if text.starts_with('-') { "-" } else { "" }, digits.trim_end_matches('0'));
    let value = match exponent_of(text) + (digits.len() - significant.len()) as i64 - fraction.len() as i64 {
        ..0 => format!("{sign}1e-9"),
        exponent => format!("{sign}{significant}e{exponent}"),
    };
    let written = ours.to_string();
    let is_faithful = go.parsed.text != text && written.parse().is_ok_and(|read| exact(&read) == value);
    Verdict::compare("value", &exact(ours), &value)
        .and(Verdict::compare("text", &written, &go.parsed.text).or_explained(is_faithful, WRAPPED_EXPONENT))
        .and(Verdict::Explained(WRAPPED_EXPONENT))
}

/// The value in the form of [`Printed::exact`].
fn exact(quantity: &Quantity) -> String {
    let text = quantity.with_format(Format::DecimalExponent).to_string();
    let digits = text.split('e').next().unwrap_or_default();
    match digits.trim_end_matches('0') {
        "" => "0".into(),
        significant => format!("{significant}e{}", exponent_of(&text) + (digits.len() - significant.len()) as i64),
    }
}

fn judge_printed(what: &str, ours: &Quantity, go: &Printed) -> Verdict {
    let text = ours.to_string();
    let means_the_value = |text: &str| text.parse::<Quantity>().is_ok_and(|read| exact(&read) == go.exact);
    let go_has_no_suffix = go.text.ends_with(|last: char| last.is_ascii_digit()) && !go.text.contains('e');
    let lost_suffix = go_has_no_suffix && !means_the_value(&go.text) && means_the_value(&text);
    Verdict::compare(what, (&exact(ours), &format!("{:?}", ours.format())), (&go.exact, &go.format))
        .and(Verdict::compare(what, &text, &go.text).or_explained(lost_suffix, LOST_SUFFIX))
}

fn judge_scaled(what: &str, ours: Result<i64, OverflowError>, go: &Scaled) -> Verdict {
    Verdict::compare(what, ours.ok(), go.right).and(
        Verdict::compare(what, ours.ok(), Some(go.go))
            .or_explained(go.right.is_none(), WRAPPED_COUNT)
            .or_explained(go.right.is_some_and(i64::is_negative), MISROUNDED_NEGATIVE),
    )
}

#[derive(Debug, Serialize)]
struct TimeRequest {
    text: Option<String>,
    seconds: i64,
    nanos: i32,
}

#[derive(Deserialize)]
struct TimeAnswer {
    seconds: i64,
    micros: u32,
    json: Option<String>,
}

fn time_request(rng: &mut Rng, micro: bool) -> TimeRequest {
    if rng.u8(..4) == 0 {
        let seconds = match rng.u8(..50) {
            0 => pick(rng, &[i64::MIN, i64::MAX, Time::ZERO.unix_seconds()]).saturating_add(rng.i64(-2..=2)),
            _ => rng.i64(..) >> rng.u8(..40),
        };
        return TimeRequest { text: None, seconds, nanos: rng.i32(..) >> rng.u8(..32) };
    }
    let year = if rng.bool() { rng.u32(..10_000) } else { pick(rng, &[0, 1, 1900, 1969, 1970, 2000, 2032, 9999]) };
    let (month, day, hour, minute, second) = (rng.u8(..14), rng.u8(..33), rng.u8(..25), rng.u8(..61), rng.u8(..61));
    let hour_width = pick(rng, &[1, 2, 2, 2]);
    let start = match rng.u8(..100) {
        0 => "0001-01-01T00:00:00".into(),
        _ => format!("{year:04}-{month:02}-{day:02}T{hour:0hour_width$}:{minute:02}:{second:02}"),
    };
    let point = pick(rng, &[".", ".", ".", ","]);
    let fraction = match rng.u8(..12) {
        0 => format!("{point}{}", digits(rng, 12)),
        1 => format!("{point}{}{:05}", pick(rng, &["+", "-"]), rng.u8(..3)),
        2 => String::new(),
        choice if micro || choice == 3 => format!("{point}{:06}", rng.u32(..1_000_000)),
        _ => String::new(),
    };
    let offset = format!("{}{:02}:{:02}", pick(rng, &["+", "-"]), rng.u8(..26), rng.u8(..62));
    let text = format!("{start}{fraction}{}", pick(rng, &["Z", &offset]));
    TimeRequest { text: Some(damage(rng, text, "0129:-+.,TtZz é")), seconds: 0, nanos: 0 }
}

fn times(rng: &mut Rng, micro: bool) -> Result<()> {
    let name = if micro { "microtime" } else { "time" };
    let requests: Vec<_> = (0..TIMES).map(|_| time_request(rng, micro)).collect();
    let answers: Vec<Option<TimeAnswer>> = ask("quantities", &[name], &requests)?;
    println!("{name}s: Go accepts {}", answers.iter().flatten().count());
    let mut tally = Tally::default();
    for (request, answer) in requests.iter().zip(answers) {
        let with_text = |time: Time| (MicroTime::from(time), time.to_string());
        let with_micro_text = |time: MicroTime| (time, time.to_string());
        let ours = match (&request.text, micro) {
            (Some(text), false) => text.parse().map(with_text),
            (Some(text), true) => text.parse().map(with_micro_text),
            (None, false) => Ok(with_text(Time::from_unix_seconds(request.seconds))),
            (None, true) => Ok(with_micro_text(MicroTime::from_unix(request.seconds, request.nanos))),
        };
        let verdict = match (ours, answer) {
            (Ok((time, text)), Some(go)) => judge_time(request, time, &text, &go, micro),
            (ours, go) => Verdict::compare("accepted", ours.is_ok(), go.is_some()),
        };
        verdict.record(&mut tally, request);
    }
    tally.finish(&format!("{name}s"), TIMES)
}

fn judge_time(request: &TimeRequest, time: MicroTime, text: &str, go: &TimeAnswer, micro: bool) -> Verdict {
    /// -292277022400-03-01, where Go's calendar starts.
    const GO_FIRST_SECOND: i64 = -9_223_372_028_741_760_000;
    let exact_seconds = i128::from(request.seconds) + i128::from(request.nanos.div_euclid(1_000_000_000));
    let end = if exact_seconds < 0 { MicroTime::MIN } else { MicroTime::MAX };
    let saturated = micro && i64::try_from(exact_seconds).is_err() && time == end;
    let value = Verdict::compare("value", (time.unix_seconds(), time.subsec_micros()), (go.seconds, go.micros));
    let json = Verdict::compare("json", (!time.is_zero()).then_some(text), go.json.as_deref())
        .or_explained(time.unix_seconds() < GO_FIRST_SECOND && is_early_date_of(time, text), WRAPPED_TIME)
        .or_explained(!micro && time.is_zero() && go.json.as_deref() == Some(text), CUT_TO_ZERO);
    value.and(json).or_explained(saturated, WRAPPED_TIME)
}

/// For a time before Go's calendar. The calendar repeats every 400 years, so a time that Go can print has the same date.
fn is_early_date_of(time: MicroTime, text: &str) -> bool {
    const CYCLE: i64 = 146_097 * 86_400;
    let (cycles, seconds) = (time.unix_seconds().div_euclid(CYCLE), time.unix_seconds().rem_euclid(CYCLE));
    let twin = MicroTime::from_unix(seconds, time.subsec_micros() as i32 * 1000).to_string();
    let (year, rest) = twin.split_at(4);
    let expected = year.parse().map(|year: i64| format!("{}{rest}", year + 400 * cycles));
    expected.is_ok_and(|expected| text == expected || text == expected.replace(".000000", ""))
}

#[derive(Deserialize)]
struct DurationAnswer {
    nanos: i64,
    json: String,
}

const WRAPPING_TERMS: &str = "9223372036854775808ns9223372036854775808ns";

fn duration_text(rng: &mut Rng) -> String {
    let mut text = String::from(pick(rng, &["", "", "-", "+"]));
    for _ in 0..rng.u8(1..4) {
        let longest = pick(rng, &[2, 2, 3, 7, 7, 21]);
        text += &match rng.u8(..30) {
            0 => pick(rng, &["9223372036854775807", "9223372036854775808", "2562047", "9223372036"]).into(),
            1..=15 => rng.u16(..1200).to_string(),
            _ => digits(rng, longest),
        };
        if rng.u8(..3) == 0 {
            text += &format!(".{}", digits(rng, longest + 3));
        }
        text += pick(rng, &["h", "m", "s", "ms", "us", "\u{b5}s", "\u{3bc}s", "ns", "ns"]);
    }
    damage(rng, text, "019.+-hmsnudSe ")
}

fn durations(rng: &mut Rng) -> Result<()> {
    let mut requests = Vec::from(["", "0", "-0", "+0", "00", "-", WRAPPING_TERMS].map(String::from));
    requests.extend((0..TIMES).map(|_| match rng.u8(..5) {
        0 => format!("{}ns", rng.i64(..) >> rng.u8(..64)),
        _ => duration_text(rng),
    }));
    let answers: Vec<Option<DurationAnswer>> = ask("quantities", &["duration"], &requests)?;
    println!("durations: Go accepts {}", answers.iter().flatten().count());
    let mut tally = Tally::default();
    for (text, answer) in requests.iter().zip(answers) {
        let ours = text.parse().ok().map(|duration: Duration| (duration.as_nanos(), duration.to_string()));
        let wraps = ours.is_none() && text.contains(WRAPPING_TERMS);
        Verdict::compare("duration", ours, answer.map(|go| (go.nanos, go.json)))
            .or_explained(wraps, WRAPPED_DURATION)
            .record(&mut tally, text);
    }
    tally.finish("durations", TIMES)
}
