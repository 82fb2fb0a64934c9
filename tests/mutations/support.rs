//! The seeds' sources, and the laws that several checks share. Paths are from the project's root.

use std::fmt::Debug;

use k8s_types::{Error, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The captures and example files with one of these extensions.
pub fn files(extensions: &[&str]) -> Vec<Vec<u8>> {
    let entries = ["tests/data/captures", "examples/data"].into_iter().flat_map(|at| std::fs::read_dir(at).unwrap());
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())));
    paths.sort();
    paths.into_iter().map(|path| std::fs::read(path).unwrap()).collect()
}

pub fn cases(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("tests/data/cases/{name}.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One text column of a file of cases.
pub fn texts(name: &str, column: &str) -> Vec<Vec<u8>> {
    cases(name).iter().filter_map(|case| Some(case[column].as_str()?.into())).collect()
}

/// One column of hexadecimal bytes.
pub fn binaries(name: &str, column: &str) -> Vec<Vec<u8>> {
    let byte = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).unwrap(), 16).unwrap();
    texts(name, column).iter().map(|text| text.chunks(2).map(byte).collect()).collect()
}

/// A number from 1 to `max` that depends on the input, so that a seed needs no header for a check's choices.
pub fn pick(input: &[u8], max: usize) -> usize {
    1 + input.iter().map(|&byte| usize::from(byte)).sum::<usize>() % max
}

/// The first line and the rest.
pub fn halves(input: &[u8]) -> (&[u8], &[u8]) {
    input.iter().position(|&byte| byte == b'\n').map_or((input, &[]), |at| (&input[..at], &input[at + 1..]))
}

/// Prints an error too, and checks that it points into the input.
pub fn accepted<T>(input: &[u8], outcome: Result<T, Error>) -> Option<T> {
    let check = |error: Error| {
        assert!(!error.to_string().is_empty(), "an error has a message");
        let offset = error.location().and_then(|location| location.offset());
        assert!(offset.unwrap_or(0) <= input.len(), "an error is inside the input\n{error}");
    };
    outcome.map_err(check).ok()
}

/// `None` for the documented failures: NaN, an infinite number, or raw bytes that are not JSON.
pub fn to_json<T: Serialize>(value: &T) -> Option<Vec<u8>> {
    let check = |error: Error| {
        let is_documented = ["NaN", "raw bytes are not JSON", "embedded object is protobuf"];
        assert!(is_documented.iter().any(|text| error.message().contains(text)), "JSON can be written\n{error}");
    };
    json::to_vec(value).map_err(check).ok()
}

/// `None` for what Go cannot read back either, a year outside 0000 to 9999, and for what has grown past a limit.
pub fn read_back<T: DeserializeOwned>(text: &[u8]) -> Option<T> {
    let check = |error: Error| {
        let is_excused = matches!(error, Error::Limit { .. }) || has_far_year(text);
        assert!(is_excused, "written JSON can be read\n{error}\n{}", text.escape_ascii());
    };
    json::from_slice(text).map_err(check).ok()
}

fn has_far_year(text: &[u8]) -> bool {
    let mut times = text.split(|&byte| byte == b'"').filter(|string| string.ends_with(b"Z"));
    times.any(|time| time.iter().position(|&byte| byte == b'T').is_some_and(|date_len| date_len > "0000-00-00".len()))
}

/// The law for a value that was read from JSON or YAML.
pub fn json_is_stable<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let first = to_json(value).expect("what was read from JSON can be written");
    let Some(again) = read_back::<T>(&first) else { return };
    let second = json::to_vec(&again).unwrap();
    if first != second {
        // As in Go, a pointer to a zero time or an empty union is written as `null`, which reads as unset.
        let [first, second] = [&first, &second].map(|text| text.escape_ascii().to_string());
        let nulls = |text: &str| text.matches("null").count();
        assert!(nulls(&second) < nulls(&first), "a second round trip gives the same JSON\n{first}\n{second}");
        return json_is_stable(&again);
    }
    let pretty = json::to_vec_pretty(&again).unwrap();
    assert_eq!(json::from_slice::<T>(&pretty).unwrap(), again, "indented JSON has the same value");
}

/// Makes values comparable that differ only in how a number is spelled, and leaves out members that are `null`.
pub fn loosened(value: &Value) -> Value {
    match value {
        Value::Number(number) => (number.as_f64().unwrap() + 0.0).into(),
        Value::Array(items) => items.iter().map(loosened).collect(),
        Value::Object(members) => {
            members.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key, loosened(value))).collect()
        }
        other => other.clone(),
    }
}

/// Feeds a decoder in chunks of a size, and gives what it yields and then what `finish` says.
#[allow(unused_macros, reason = "not every fuzz target has a stream")]
macro_rules! drain {
    ($decoder:expr, $next:ident, $input:expr, $size:expr) => {{
        let (mut decoder, mut outcomes) = ($decoder, Vec::new());
        for chunk in $input.chunks($size) {
            decoder.push(chunk);
            while let Some(outcome) = decoder.$next().transpose() {
                outcomes.push($crate::support::accepted($input, outcome));
                assert!(outcomes.len() <= $input.len(), "a decoder makes progress");
            }
        }
        (outcomes, decoder.finish().is_ok())
    }};
}
#[allow(unused_imports, reason = "not every fuzz target has a stream")]
pub(crate) use drain;
