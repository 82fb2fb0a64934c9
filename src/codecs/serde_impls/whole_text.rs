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
    (typeid::of::<S>() == typeid::of::<&mut serde_json::Serializer<&mut Vec<u8>>>()).then(|| text(message))?
}

fn text(message: &dyn Reflect) -> Option<Box<RawValue>> {
    let mut writer = Writer::new(Vec::with_capacity(1024), Style::Go);
    writer.is_like_serde = Some(true);
    writer.message(message, true);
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
    use crate::messages::meta::v1::{FieldsV1, ManagedFieldsEntry};

    #[test]
    fn the_bytes_are_those_of_the_long_way() {
        let raws: [&[u8]; 8] = [
            br#"{"f:a":{"k:{\"b\":1}":{}}}"#,
            br#" { "a\/\u0041\u0022\u005c\u0008\u001F" : ["\ud83d\ude00\ud800\\u0041<", true, null] } "#,
            b"[1.0, 1e3, -0, 18446744073709551616]",
            b"[1e999]",
            b"\"\xff\"",
            b"{",
            b"",
            &[[b'['; 200], [b']'; 200]].concat(),
        ];
        for (at, raw) in raws.into_iter().enumerate() {
            let manager = "<a>&\u{2028}\\u003c\\\u{1}\u{7f}\"/é".into();
            let fields_v1 = Some(FieldsV1::from_bytes(raw));
            let entry = ManagedFieldsEntry { manager, fields_v1, ..Default::default() };
            let mut long = std::io::Cursor::new(Vec::new());
            let long = serde_json::to_writer(&mut long, &entry).ok().map(|()| long.into_inner());
            assert_eq!(serde_json::to_vec(&entry).ok(), long, "{at}");
            assert_eq!(
                super::under::<&mut serde_json::Serializer<&mut Vec<u8>>>(&entry).is_some(),
                [0, 1, 6].contains(&at)
            );
        }
    }
}
