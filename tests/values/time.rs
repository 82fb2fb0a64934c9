use k8s_types::time::{Duration, MicroTime, ParseTimeError, Time};

use crate::{any_i64, hash_of, table};

#[test]
fn matches_the_table() {
    let (mut parsed, mut printed) = (0, 0);
    for row in table("time") {
        let micro = row["type"] == "MicroTime";
        let expected = row["seconds"].as_i64().map(|seconds| {
            MicroTime::from_unix(seconds, if micro { row["nanos"].as_i64().unwrap() as i32 } else { 0 })
        });
        if let Some(input) = row["input"].as_str() {
            let ours = if micro { input.parse() } else { input.parse::<Time>().map(MicroTime::from) };
            assert_eq!(ours.ok(), expected, "{row}");
            parsed += 1;
        }
        let Some(time) = expected else { continue };
        let seconds = Time::from(time);
        let (text, zero) =
            if micro { (time.to_string(), time.is_zero()) } else { (seconds.to_string(), seconds.is_zero()) };
        assert_eq!(zero, row["zero"] == true || row["input"] == "0001-01-01T00:00:00.5Z", "{row}");
        if row["out_json"] != "null" {
            assert_eq!(format!("\"{text}\""), row["out_json"], "{row}");
            printed += 1;
        }
    }
    assert_eq!((parsed, printed), (36, 27));
}

#[test]
fn a_time_is_cut_when_it_is_made() {
    assert_eq!("2031-07-09T14:05:33.9Z".parse::<Time>(), "2031-07-09T14:05:33Z".parse());
    assert_eq!("0001-01-01T00:00:00.5Z".parse(), Ok(Time::ZERO));
    assert_eq!(Time::UNIX_EPOCH + Duration::from_millis(1999), Time::from_unix_seconds(1));
    assert_eq!(Time::UNIX_EPOCH - Duration::from_nanos(1), Time::from_unix_seconds(-1));
    assert_eq!(MicroTime::UNIX_EPOCH + Duration::from_nanos(1999), MicroTime::from_unix(0, 1000));
}

#[test]
fn the_ends_of_the_range_do_not_wrap() {
    assert_eq!(Time::MIN.to_string(), "-292277022657-01-27T08:29:52Z");
    assert_eq!(MicroTime::MAX.to_string(), "292277026596-12-04T15:30:07.999999Z");
    assert_eq!(MicroTime::from_unix(i64::MAX, 1_000_000_000), MicroTime::MAX);
    assert_eq!(MicroTime::from_unix(i64::MIN, -1000), MicroTime::MIN);
    assert_eq!(Time::MAX + std::time::Duration::MAX, Time::MAX);
    assert_eq!(MicroTime::MIN - Duration::MAX, MicroTime::MIN);
    assert_eq!(Time::MAX.checked_add(Duration::from_secs(1)), None);
    assert_eq!((Time::MAX - Time::MIN, Time::ZERO - Time::UNIX_EPOCH), (Duration::MAX, Duration::MIN));
}

#[test]
fn nanoseconds_are_cut_toward_zero_and_then_carried() {
    let parts = |nanos| MicroTime::from_unix(5, nanos).to_string();
    assert_eq!(parts(-999), "1970-01-01T00:00:05.000000Z");
    assert_eq!(parts(-1_000_000), "1970-01-01T00:00:04.999000Z");
    assert_eq!(parts(2_000_000_999), "1970-01-01T00:00:07.000000Z");
}

#[test]
fn every_day_of_a_calendar_cycle_follows_the_one_before() {
    let mut expected: Time = "0000-01-01T23:59:59Z".parse().unwrap();
    assert_eq!((expected - Duration::from_hours(24)).to_string(), "-0001-12-31T23:59:59Z");
    let mut days = 0;
    for (year, month) in (0..400).flat_map(|year| (1..=12).map(move |month| (year, month))) {
        for text in (1..=31).map(|day| format!("{year:04}-{month:02}-{day:02}T23:59:59Z")) {
            if let Ok(time) = text.parse::<Time>() {
                assert_eq!((time, time.to_string()), (expected, text));
                expected += Duration::from_hours(24);
                days += 1;
            }
        }
    }
    assert_eq!(days, 146_097);
}

#[test]
fn text_order_and_arithmetic_agree() {
    let mut rng = fastrand::Rng::with_seed(1);
    let four_digit_years = -62_167_219_200..253_402_300_800;
    for _ in 0..10_000 {
        let [a, b] =
            [(); 2].map(|()| MicroTime::from_unix(rng.i64(four_digit_years.clone()), rng.i32(0..1_000_000_000)));
        assert_eq!(a.to_string().parse(), Ok(a));
        assert_eq!(Time::from(a).to_string().parse(), Ok(Time::from(a)));
        assert_eq!(a.cmp(&b), a.to_string().cmp(&b.to_string()));
        let span = Duration::from_nanos(any_i64(&mut rng) / 1000 * 1000);
        assert_eq!((a + span) - a, span);
        assert_eq!((a + span).cmp(&a), span.cmp(&Duration::ZERO));
        assert_eq!(hash_of(&((a + span) - span)), hash_of(&a));
    }
}

#[test]
fn errors_name_the_cause() {
    let error = |text: &str| text.parse::<Time>().unwrap_err();
    assert_eq!(error("yesterday"), ParseTimeError::MalformedDate);
    assert_eq!(error("2031-07-09"), ParseTimeError::MalformedTimeOfDay);
    assert_eq!(error("2031-07-09T14:05:33"), ParseTimeError::MalformedOffset);
    assert_eq!(error("2100-02-29T14:05:33Z"), ParseTimeError::NoSuchDate);
    assert_eq!(error("2031-07-09T14:05:60Z"), ParseTimeError::NoSuchTimeOfDay);
    assert_eq!("2031-07-09T14:05:33.250000001Z".parse::<MicroTime>(), Err(ParseTimeError::MalformedFraction));
}

#[test]
fn formatting_shows_the_text() {
    assert_eq!(size_of::<Time>(), 8);
    assert_eq!(format!("{:>21}", Time::default()), " 0001-01-01T00:00:00Z");
    assert_eq!(format!("{:?}", MicroTime::default()), "MicroTime(0001-01-01T00:00:00.000000Z)");
}
