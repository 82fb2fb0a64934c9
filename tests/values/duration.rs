use k8s_types::time::{Duration, ParseDurationError};

use crate::{any_i64, table};

#[test]
fn matches_the_table() {
    let mut rows = 0;
    for row in table("duration") {
        if let Some(input) = row["input"].as_str() {
            assert_eq!(input.parse().ok().map(Duration::as_nanos), row["nanos"].as_i64(), "{row}");
            rows += 1;
        }
        if let Some(nanos) = row["nanos"].as_i64() {
            assert_eq!(format!("\"{}\"", Duration::from_nanos(nanos)), row["out_json"], "{row}");
        }
    }
    assert_eq!(rows, 42);
}

#[test]
fn terms_that_add_up_past_the_range_do_not_wrap() {
    let text = "9223372036854775808ns9223372036854775808ns";
    assert_eq!(text.parse::<Duration>(), Err(ParseDurationError::OutOfRange));
}

#[test]
fn errors_name_the_cause() {
    let error = |text: &str| text.parse::<Duration>().unwrap_err();
    assert!(matches!(error(""), ParseDurationError::MissingNumber { offset: 0, .. }));
    assert!(matches!(error("1h.s"), ParseDurationError::MissingNumber { offset: 2, .. }));
    assert!(matches!(error("1h30"), ParseDurationError::MissingUnit { offset: 4, .. }));
    assert!(matches!(error("-12d"), ParseDurationError::UnknownUnit { offset: 3, .. }));
    assert_eq!(error("99999999999999999999h"), ParseDurationError::OutOfRange);
}

#[test]
fn behaves_as_its_nanoseconds() {
    let mut rng = fastrand::Rng::with_seed(1);
    let clamped = |nanos: i128| Duration::from_nanos(nanos.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    let checked = |nanos: i128| nanos.try_into().ok().map(Duration::from_nanos);
    for _ in 0..10_000 {
        let [left, right] = [(); 2].map(|()| Duration::from_nanos(any_i64(&mut rng)));
        let [a, b] = [left, right].map(|duration| i128::from(duration.as_nanos()));
        assert_eq!(left.to_string().parse(), Ok(left));
        assert_eq!(left.cmp(&right), a.cmp(&b));
        assert_eq!((left + right, left.checked_add(right)), (clamped(a + b), checked(a + b)));
        assert_eq!((left - right, left.checked_sub(right)), (clamped(a - b), checked(a - b)));
        assert_eq!((left * right.as_nanos(), left.checked_mul(right.as_nanos())), (clamped(a * b), checked(a * b)));
        assert_eq!((-left, left.abs()), (clamped(-a), clamped(a.abs())));
        assert_eq!([left, right].iter().sum::<Duration>(), left + right);
    }
}

#[test]
fn formatting_shows_the_text() {
    let duration = Duration::from_micros(350);
    assert_eq!(format!("{duration:>7}|{duration:?}"), "  350µs|Duration(350µs)");
}
