use std::time::{Duration as StdDuration, SystemTime};

use k8s_types::time::{Duration, MicroTime, OutOfRangeError, Time};

/// A quarter of a second before the epoch, where cutting toward zero and toward the past differ.
const BEFORE_EPOCH: MicroTime = MicroTime::from_unix(-1, 750_000_000);
const NEGATIVE: Duration = Duration::from_millis(-1500);

#[test]
fn with_std() {
    let system = SystemTime::UNIX_EPOCH - StdDuration::from_millis(250);
    assert_eq!(MicroTime::from(system), BEFORE_EPOCH);
    assert_eq!(Time::from(system).unix_seconds(), -1);
    assert_eq!(SystemTime::try_from(BEFORE_EPOCH), Ok(system));
    assert_eq!(Duration::try_from(StdDuration::from_millis(1500)), Ok(-NEGATIVE));
    assert_eq!(Duration::try_from(StdDuration::MAX), Err(OutOfRangeError::Duration));
    assert_eq!(StdDuration::try_from(-NEGATIVE), Ok(StdDuration::from_millis(1500)));
    assert_eq!(StdDuration::try_from(NEGATIVE), Err(OutOfRangeError::NegativeDuration));
}

#[test]
fn with_prost() {
    let timestamp = prost_types::Timestamp { seconds: -1, nanos: 750_000_000 };
    assert_eq!(prost_types::Timestamp::from(BEFORE_EPOCH), timestamp);
    assert_eq!(MicroTime::from(timestamp), BEFORE_EPOCH);
    assert_eq!(Time::from(prost_types::Timestamp { seconds: 0, nanos: -1 }).unix_seconds(), -1);
    let span = prost_types::Duration { seconds: -1, nanos: -500_000_000 };
    assert_eq!(prost_types::Duration::from(NEGATIVE), span);
    assert_eq!(Duration::try_from(span), Ok(NEGATIVE));
    assert_eq!(
        Duration::try_from(prost_types::Duration { seconds: i64::MAX, nanos: 0 }),
        Err(OutOfRangeError::Duration)
    );
}

#[cfg(feature = "jiff")]
#[test]
fn with_jiff() {
    let timestamp = jiff::Timestamp::from_millisecond(-250).unwrap();
    assert_eq!(MicroTime::from(timestamp), BEFORE_EPOCH);
    assert_eq!(Time::from(timestamp).unix_seconds(), -1);
    assert_eq!(jiff::Timestamp::try_from(BEFORE_EPOCH), Ok(timestamp));
    assert_eq!(jiff::Timestamp::try_from(Time::MAX), Err(OutOfRangeError::Time));
    assert_eq!(jiff::Timestamp::try_from(MicroTime::MIN), Err(OutOfRangeError::Time));
    assert_eq!(jiff::SignedDuration::from(NEGATIVE), jiff::SignedDuration::from_millis(-1500));
    assert_eq!(Duration::try_from(jiff::SignedDuration::from(Duration::MIN)), Ok(Duration::MIN));
    assert_eq!(Duration::try_from(jiff::SignedDuration::MAX), Err(OutOfRangeError::Duration));
}

#[cfg(feature = "chrono")]
#[test]
fn with_chrono() {
    let utc = chrono::DateTime::from_timestamp_millis(-250).unwrap();
    assert_eq!(MicroTime::from(utc.with_timezone(&chrono::FixedOffset::east_opt(3600).unwrap())), BEFORE_EPOCH);
    assert_eq!(Time::from(utc).unix_seconds(), -1);
    assert_eq!(chrono::DateTime::try_from(BEFORE_EPOCH), Ok(utc));
    assert_eq!(chrono::DateTime::<chrono::Utc>::try_from(Time::MAX), Err(OutOfRangeError::Time));
    assert_eq!(chrono::TimeDelta::from(NEGATIVE), chrono::TimeDelta::milliseconds(-1500));
    assert_eq!(Duration::try_from(chrono::TimeDelta::from(Duration::MIN)), Ok(Duration::MIN));
    assert_eq!(Duration::try_from(chrono::TimeDelta::days(200_000)), Err(OutOfRangeError::Duration));
}
