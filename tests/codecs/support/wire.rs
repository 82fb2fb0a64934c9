//! Protobuf written by hand, for input that our encoder would never write.

pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

pub fn number(number: u64, value: u64) -> Vec<u8> {
    [varint(number << 3), varint(value)].concat()
}

/// The key and length of a length-delimited field.
pub fn header(number: u64, len: usize) -> Vec<u8> {
    [varint(number << 3 | 2), varint(len as u64)].concat()
}

pub fn field(number: u64, contents: impl AsRef<[u8]>) -> Vec<u8> {
    [&header(number, contents.as_ref().len()), contents.as_ref()].concat()
}

/// `contents` inside these fields, the outermost first.
pub fn nested(numbers: &[u64], contents: impl AsRef<[u8]>) -> Vec<u8> {
    let (mut pieces, mut len) = (vec![contents.as_ref().to_vec()], contents.as_ref().len());
    for &number in numbers.iter().rev() {
        pieces.push(header(number, len));
        len += pieces[pieces.len() - 1].len();
    }
    pieces.into_iter().rev().flatten().collect()
}

pub fn entry(number: u64, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Vec<u8> {
    field(number, [field(1, key), field(2, value)].concat())
}

/// An envelope up to its body.
pub fn envelope_start(api_version: &str, kind: &str, body_len: usize) -> Vec<u8> {
    [b"k8s\0".to_vec(), field(1, [field(1, api_version), field(2, kind)].concat()), header(2, body_len)].concat()
}

pub fn envelope(api_version: &str, kind: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    [&envelope_start(api_version, kind, body.as_ref().len()), body.as_ref(), b"\x1a\x00\x22\x00"].concat()
}

pub fn frame(event_type: &str, object: impl AsRef<[u8]>) -> Vec<u8> {
    let event = [field(1, event_type), nested(&[2, 1], object)].concat();
    [&(event.len() as u32).to_be_bytes()[..], &event].concat()
}

pub fn json_line(event_type: &str, object: &str) -> Vec<u8> {
    format!("{{\"type\":\"{event_type}\",\"object\":{object}}}\n").into_bytes()
}

pub fn unhex(text: &str) -> Vec<u8> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()).collect()
}
