//! One random change to an input: to its bytes, to one of its JSON values, or to one of its protobuf records.

#[path = "../codecs/support/wire.rs"]
#[allow(dead_code, reason = "only its varint is needed here")]
mod wire;

use fastrand::Rng;
use serde_json::{Value, json};
use wire::varint;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "", "0", "-0", "1", "-1", "1.0", "1e3", "1e999", "9999", "2147483648", "9223372036854775807", "18446744073709551616",
    "null", "true", "no", "~", "Ki", "Ei", "E", "n", "m", "h", ".", "+", "-", "Z", "+23:59", "0001-01-01T00:00:00Z",
    "\"", "'", "\\", "\\ud800", "\\u0000", "{", "}", "[", "]", "{}", "[]", ":", ",", "=", "!", "(", ")", " in ", " ", "\t",
    "\n", "\r", "\n---\n", "- ", ": ", "? ", "#", "&a ", "*a", "<<: ", "|", ">-", "!!str ", "\u{85}", "\u{2028}",
    "\u{feff}", "é", "/", "name", "kind", "apiVersion", "metadata", "items", "replace", "delete", "merge", "$patch",
    "$retainKeys", "$setElementOrder/containers", "$deleteFromPrimitiveList/finalizers",
];

pub fn mutate(rng: &mut Rng, input: &[u8]) -> Vec<u8> {
    let structured = match input {
        _ if rng.u8(..3) == 0 => None,
        [b'{' | b'[', ..] => change_json(rng, input),
        [b'k', b'8', b's', 0, ..] | [0x0a, ..] => Some(change_protobuf(rng, input)),
        [0, 0, high, low, rest @ ..] => {
            rest.split_at_checked(u16::from_be_bytes([*high, *low]).into()).map(|(frame, rest)| {
                let frame = change_protobuf(rng, frame);
                [rest, &(frame.len() as u32).to_be_bytes(), &frame].concat()
            })
        }
        _ => None,
    };
    structured.unwrap_or_else(|| change_bytes(rng, input))
}

fn word(rng: &mut Rng) -> &'static str {
    WORDS[rng.usize(..WORDS.len())]
}

fn change_bytes(rng: &mut Rng, input: &[u8]) -> Vec<u8> {
    let span = |rng: &mut Rng| {
        let (start, longest) = (rng.usize(..=input.len()), if rng.bool() { 2 } else { 40 });
        start..input.len().min(start + rng.usize(..=longest))
    };
    let (mut cut, other) = (span(rng), span(rng));
    let inserted = match rng.u8(..6) {
        0 => Vec::new(),
        1 => vec![rng.u8(..)],
        2 => vec![rng.u8(b'0'..=b'9')],
        3 => input[other].to_vec(),
        _ => word(rng).into(),
    };
    if !inserted.is_empty() && rng.bool() {
        cut.end = cut.start;
    }
    [&input[..cut.start], &inserted, &input[cut.end..]].concat()
}

/// Changes one of a run of documents, and writes them a line each.
fn change_json(rng: &mut Rng, input: &[u8]) -> Option<Vec<u8>> {
    let mut documents: Vec<Value> =
        serde_json::Deserializer::from_slice(input).into_iter().collect::<Result<_, _>>().ok()?;
    let (from, to) = (rng.usize(..documents.len()), rng.usize(..documents.len()));
    let donor = somewhere(rng, &mut documents[from]).clone();
    let scalar = |rng: &mut Rng| serde_json::from_str(word(rng)).unwrap_or_else(|_| word(rng).into());
    match (somewhere(rng, &mut documents[to]), rng.u8(..8)) {
        (Value::Array(items), 0..2) if !items.is_empty() => items.push(items[rng.usize(..items.len())].clone()),
        (Value::Array(items), 2) => rng.shuffle(items),
        (Value::Array(items), 3..6) => items.insert(0, if rng.bool() { donor } else { scalar(rng) }),
        (Value::Object(members), 0..3) => members.retain(|_, _| rng.u8(..4) > 0),
        (Value::Object(members), 3..6) => {
            members.insert(word(rng).into(), if rng.bool() { donor } else { scalar(rng) });
        }
        (Value::String(text), 0..6) => *text = String::from_utf8_lossy(&change_bytes(rng, text.as_bytes())).into(),
        (value, 6) => *value = [json!(null), json!([]), json!({}), donor][rng.usize(..4)].take(),
        (value, _) => *value = scalar(rng),
    }
    Some(documents.iter().map(Value::to_string).collect::<Vec<_>>().join("\n").into())
}

fn somewhere<'a>(rng: &mut Rng, value: &'a mut Value) -> &'a mut Value {
    let len = value.as_array().map(Vec::len).or(value.as_object().map(|members| members.len())).unwrap_or(0);
    if len == 0 || rng.u8(..5) == 0 {
        return value;
    }
    let at = rng.usize(..len);
    match value {
        Value::Array(items) => somewhere(rng, &mut items[at]),
        Value::Object(members) => somewhere(rng, members.values_mut().nth(at).unwrap()),
        scalar => scalar,
    }
}

/// A key, and the bytes of its value without their length.
type Record = (u64, Vec<u8>);

fn change_protobuf(rng: &mut Rng, message: &[u8]) -> Vec<u8> {
    if let Some(envelope) = message.strip_prefix(b"k8s\0") {
        return [b"k8s\0", &change_protobuf(rng, envelope)[..]].concat();
    }
    let Some(mut records) = records(message).filter(|records| !records.is_empty()) else {
        return change_bytes(rng, message);
    };
    // The longer of two, since most of a message is in a few of its records.
    let at = [(); 2].map(|()| rng.usize(..records.len())).into_iter().max_by_key(|&at| records[at].1.len()).unwrap();
    let number = varint([0, 1, 1 << 31, 1 << 63, u64::MAX, rng.u64(..)][rng.usize(..6)]);
    match (rng.u8(..16), records[at].0 & 7) {
        (0, _) => _ = records.remove(at),
        (1, _) => records.push(records[at].clone()),
        (2, _) => rng.shuffle(&mut records),
        (3, wire_type) => records[at].0 = rng.u64(1..48) << 3 | wire_type,
        (4, _) => {
            records.push(if rng.bool() { (rng.u64(1..48) << 3, number) } else { (rng.u64(1..48) << 3 | 2, vec![]) })
        }
        (_, 2) => records[at].1 = change_protobuf(rng, &records[at].1),
        _ => records[at].1 = number,
    }
    let encode = |(key, value): Record| {
        [varint(key), if key & 7 == 2 { varint(value.len() as u64) } else { Vec::new() }, value].concat()
    };
    records.into_iter().flat_map(encode).collect()
}

fn records(mut bytes: &[u8]) -> Option<Vec<Record>> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let key = take_varint(&mut bytes)?;
        let value = match (key & 7, take_varint(&mut bytes)?) {
            (0, number) => varint(number),
            (2, len) => bytes.split_off(..usize::try_from(len).ok()?)?.to_vec(),
            _ => return None,
        };
        records.push((key, value));
    }
    Some(records)
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|&byte| byte < 0x80)?;
    Some(bytes.split_off(..=last)?.iter().rev().fold(0, |number, byte| number << 7 | u64::from(byte & 0x7f)))
}
