//! Points in time and spans of it: [`Time`], [`MicroTime`] and [`Duration`].
//!
//! Operators saturate at the ends of the range and never panic; the `checked_` methods give `None` instead.
//!
//! The types convert to and from those of `std::time` and `prost_types`, and those of `jiff` and `chrono` with the
//! features of the same names. A conversion that can leave the target's range is a `TryFrom`. Digits finer than the
//! target holds are cut, which moves a time toward the past.
//!
//! ```
//! use std::time::SystemTime;
//! use k8s_types::{Duration, Time};
//!
//! let created: Time = "2031-07-09T16:05:33+02:00".parse()?;
//! let deadline = created + "1h30m".parse::<Duration>()?;
//! assert_eq!(deadline.to_string(), "2031-07-09T15:35:33Z");
//! assert_eq!(deadline - created, Duration::from_mins(90));
//! assert_eq!(Time::from(SystemTime::try_from(deadline)?), deadline);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod calendar;
mod convert;
mod duration;
mod duration_text;
mod instant;
mod rfc3339;

pub use convert::OutOfRangeError;
pub use duration::Duration;
pub use duration_text::ParseDurationError;
pub use instant::{MicroTime, Time};
pub use rfc3339::ParseTimeError;

const NANOS_PER_SECOND: i128 = 1_000_000_000;
