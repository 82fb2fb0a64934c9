//! Time, MicroTime and Duration, as text, JSON and protobuf.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use k8s_types::prost::Message;
use k8s_types::{Duration, MicroTime, Time, json};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::{accepted, binaries, json_is_stable, texts};

pub fn seeds() -> Vec<Vec<u8>> {
    let forms = |name| [texts(name, "input"), texts(name, "out_json"), binaries(name, "out_proto")].concat();
    [forms("time"), forms("duration")].concat()
}

pub fn check(input: &[u8]) -> bool {
    // Only the years 0000 to 9999 can be parsed.
    let has_plain_year = |text: &str| text.find('T') == Some("0000-00-00".len());
    let (time, micro) = (one::<Time>(input, has_plain_year), one::<MicroTime>(input, has_plain_year));
    let span = one::<Duration>(input, |_| true);
    if let Some((time, micro)) = time.zip(micro).filter(|_| input.is_ascii() && input.contains(&b':')) {
        let is_text = str::from_utf8(input).unwrap().parse::<MicroTime>().is_ok();
        assert!(!is_text || Time::from(micro) == time, "both types read the same second");
    }
    if let Some(since) = micro.and_then(|micro| micro.checked_duration_since(MicroTime::UNIX_EPOCH)) {
        assert_eq!(MicroTime::UNIX_EPOCH.checked_add(since), micro, "adding a difference gives the time");
    }
    time.is_some() || micro.is_some() || span.is_some()
}

fn one<T>(input: &[u8], can_be_parsed: impl Fn(&str) -> bool) -> Option<T>
where
    T: FromStr<Err: Display> + Display + Debug + Default + PartialEq + Message + Serialize + DeserializeOwned,
{
    let from_text = str::from_utf8(input).ok().and_then(|text| text.parse().map_err(|error| format!("{error}")).ok());
    let value: T = from_text.or_else(|| accepted(input, json::from_slice(input))).or_else(|| T::decode(input).ok())?;
    let text = value.to_string();
    if can_be_parsed(&text) {
        assert_eq!(text.parse::<T>().ok().as_ref(), Some(&value), "printed text parses to the same value");
    }
    json_is_stable(&value);
    assert_eq!(T::decode(&value.encode_to_vec()[..]).unwrap(), value, "protobuf keeps the value");
    Some(value)
}
