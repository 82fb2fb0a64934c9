//! Recognising timestamps. They stay strings, but the writer has to quote them and `!!timestamp` has to check them.

/// Which readers take a text for a timestamp. go-yaml wants a real date, and YAML 1.1 only a shape.
#[derive(Clone, Copy, Default)]
pub(crate) struct Readers {
    pub go: bool,
    pub yaml_1_1: bool,
}

pub(crate) fn readers(text: &str) -> Readers {
    recognise(text).unwrap_or_default()
}

fn recognise(mut text: &str) -> Option<Readers> {
    let rest = &mut text;
    let (year, 4) = field(rest, "")? else { return None };
    let ((month, month_width @ ..=2), (day, day_width @ ..=2)) = (field(rest, "-")?, field(rest, "-")?) else {
        return None;
    };
    let is_date = (1..=12).contains(&month) && (1..=days_in(year, month)).contains(&day);
    if rest.is_empty() {
        return Some(Readers { go: is_date, yaml_1_1: month_width == 2 && day_width == 2 });
    }

    let spaced = rest.starts_with(' ');
    *rest = if spaced { rest.trim_start_matches(' ') } else { rest.strip_prefix(['T', 't'])? };
    let [(hour, ..=2), (minute, minute_width @ ..=2), (second, second_width @ ..=2)] =
        [field(rest, "")?, field(rest, ":")?, field(rest, ":")?]
    else {
        return None;
    };
    let mut go = is_date && hour < 24 && minute < 60 && second < 60;
    let mut yaml_1_1 = minute_width == 2 && second_width == 2;
    if let Some(fraction) = rest.strip_prefix(['.', ',']) {
        yaml_1_1 &= rest.starts_with('.');
        *rest = fraction.trim_start_matches(|c: char| c.is_ascii_digit());
        go &= rest.len() < fraction.len();
    }

    go &= spaced == rest.is_empty() && !rest.starts_with(' ');
    if !rest.is_empty() && rest.trim_start_matches(' ') != "Z" {
        *rest = rest.trim_start_matches(' ').strip_prefix(['+', '-'])?;
        let (hours, width @ ..=2) = field(rest, "")? else { return None };
        let minutes = if rest.is_empty() { None } else { Some(field(rest, ":").filter(|&(_, width)| width == 2)?.0) };
        if !rest.is_empty() {
            return None;
        }
        go &= width == 2 && hours <= 24 && minutes.is_some_and(|minutes| minutes <= 60);
    }
    Some(Readers { go, yaml_1_1 })
}

/// Takes `prefix` and a run of digits, and returns their value and count.
fn field(rest: &mut &str, prefix: &str) -> Option<(u32, usize)> {
    let text = rest.strip_prefix(prefix)?;
    let (digits, after) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    Some((digits.parse().ok()?, digits.len()))
}

fn days_in(year: u32, month: u32) -> u32 {
    match month {
        2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}
