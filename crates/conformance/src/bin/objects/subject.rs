//! Our side of a comparison, and Go's answers.

use anyhow::Result;
use k8s_types::api::meta::v1::WatchEvent;
use k8s_types::api::runtime::{TypeMeta, Unknown};
use k8s_types::prost::Message;
use k8s_types::{AnyObject, ByteString, Format, json};
use k8s_types_conformance::Tally;
use serde::{Deserialize, Serialize};

/// Go registers WatchEvent as a kind, though its bytes never say so.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Object(AnyObject),
    Event(Box<WatchEvent>, TypeMeta),
}

impl Subject {
    pub fn decode(kind: &str, input: &[u8]) -> Result<Self> {
        Ok(match Format::detect(input) {
            _ if kind != "WatchEvent" => Self::Object(AnyObject::from_slice(input)?),
            Format::Protobuf => {
                let envelope = Unknown::decode(&input[4..])?;
                Self::Event(WatchEvent::decode(&envelope.raw[..])?.into(), envelope.type_meta)
            }
            Format::Json => Self::Event(json::from_slice(input)?, TypeMeta::default()),
            _ => Self::Event(k8s_types::yaml::from_slice(input)?, TypeMeta::default()),
        })
    }

    pub fn json(&self) -> Result<Vec<u8>> {
        Ok(json::to_vec(self)?)
    }

    pub fn protobuf(&self) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Object(object) => object.to_protobuf()?,
            Self::Event(event, type_meta) => {
                let envelope =
                    Unknown { type_meta: type_meta.clone(), raw: event.encode_to_vec().into(), ..Default::default() };
                [b"k8s\0", &envelope.encode_to_vec()[..]].concat()
            }
        })
    }
}

/// One result of Go's, or what a named difference makes of it.
#[derive(Deserialize)]
pub struct Outcome {
    /// Absent when it repeats the input.
    pub bytes: Option<ByteString>,
    pub error: Option<String>,
    #[serde(default)]
    pub differences: Vec<String>,
}

/// Counts one direction. Where a named difference applies, only the adjusted bytes are right.
pub fn compare(
    tally: &mut Tally,
    case: &str,
    ours: Result<Vec<u8>>,
    go: &Outcome,
    adjusted: Option<&Outcome>,
    usual: &[u8],
) {
    let expected = adjusted.unwrap_or(go);
    let bytes = expected.bytes.as_ref().map_or(usual, |bytes| bytes);
    match (ours, &expected.error) {
        (Err(_), Some(_)) => tally.equal(),
        (Ok(ours), None) if ours != bytes => tally.mismatch(format_args!("{case}\n{}", first_difference(&ours, bytes))),
        (Ok(_), None) if adjusted.is_none() => tally.equal(),
        (Ok(_), None) => tally.explained(&expected.differences[0]),
        (Ok(_), Some(error)) => tally.mismatch(format_args!("{case}: only Go fails: {error}")),
        (Err(error), None) => tally.mismatch(format_args!("{case}: only we fail: {error}")),
    }
}

pub fn first_difference(ours: &[u8], theirs: &[u8]) -> String {
    let at = ours.iter().zip(theirs).take_while(|(left, right)| left == right).count();
    let around = |bytes: &[u8]| bytes[at.saturating_sub(70)..bytes.len().min(at + 50)].escape_ascii().to_string();
    format!("  ours     {}\n  expected {}", around(ours), around(theirs))
}

impl Serialize for Subject {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Object(object) => object.serialize(serializer),
            Self::Event(event, _) => event.serialize(serializer),
        }
    }
}
