//! A shorter way through `serde_json::to_vec` and `to_string`: our writer makes a message's whole text, and serde_json
//! copies it. The bytes are those that it would have written itself.
//!
//! Invariant: what serde_json is told is valid JSON has come from [`Writer`], which checks raw JSON and writes no space
//! around a value. `docs/performance.md` has what it gains that serde_json does not check that again.
#![allow(unsafe_code)]

use serde_json::value::RawValue;

use crate::codecs::json::{Style, writer::Writer};
use crate::schema::Reflect;
use crate::syntax::json::scan;

/// `None` if `S` is another serializer, or if the message needs the long way to be spelt or refused.
#[inline]
pub(super) fn under<S>(message: &dyn Reflect) -> Option<Box<RawValue>> {
    is_serde_json::<S>().then(|| of_message(message))?
}

#[inline]
fn is_serde_json<S>() -> bool {
    typeid::of::<S>() == typeid::of::<&mut serde_json::Serializer<&mut Vec<u8>>>()
}

fn of_message(message: &dyn Reflect) -> Option<Box<RawValue>> {
    text(|writer| writer.message(message, true))
}

/// `write` writes one value.
fn text(write: impl FnOnce(&mut Writer)) -> Option<Box<RawValue>> {
    let mut writer = Writer::new(Vec::with_capacity(1024), Style::Set);
    writer.is_like_serde = Some(true);
    write(&mut writer);
    writer.is_like_serde.filter(|is_alike| *is_alike)?;
    let text = String::from_utf8(with_serde_escapes(writer.finish(0).ok()?)?).ok()?;
    // SAFETY: the module's invariant. A change of escapes keeps a string valid.
    Some(unsafe { RawValue::from_string_unchecked(text) })
}

/// Go escapes more than serde_json does, and raw JSON may escape anything.
fn with_serde_escapes(json: Vec<u8>) -> Option<Vec<u8>> {
    let (mut respelt, mut copied, mut passed) = (Vec::new(), 0, 0);
    for at in memchr::memchr_iter(b'\\', &json) {
        if at < passed {
            continue;
        }
        passed = at + 2;
        if let Some(b'u' | b'/') = json.get(at + 1) {
            let character;
            (character, passed) = scan::escape(&json, at).ok()?;
            let quoted = serde_json::to_vec(&character).ok()?;
            respelt.extend_from_slice(&json[copied..at]);
            respelt.extend_from_slice(&quoted[1..quoted.len() - 1]);
            copied = passed;
        }
    }
    if copied == 0 {
        return Some(json);
    }
    respelt.extend_from_slice(&json[copied..]);
    Some(respelt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_json_that_serde_json_would_write_is_passed_on() {
        let passed = |raw: &[u8]| text(|writer| writer.raw(raw)).map(|text| text.get().to_owned());
        assert_eq!(passed(br#" { "a\/\u0022\u001F" : ["<"] } "#).unwrap(), r#"{"a/\"\u001f":["<"]}"#);
        for raw in [&b"[1.0]"[..], b"\"\xff\"", b"{", b"1 2"] {
            assert_eq!(passed(raw), None, "{raw:?}");
        }
    }

    #[test]
    fn serde_jsons_own_serializer_is_recognised() {
        struct Probe;
        impl serde::Serialize for Probe {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_bool(is_serde_json::<S>())
            }
        }
        assert_eq!(serde_json::to_string(&Probe).unwrap(), "true");
        assert_eq!(serde_json::to_string_pretty(&Probe).unwrap(), "false");
    }
}
