//! Changes protobuf in the ways that a decoder must take in its stride, and in some that it must refuse.

use fastrand::Rng;

use crate::support::wire::{field, number, varint};

#[derive(Clone)]
struct Record {
    key: u64,
    /// Without the length, if it has one.
    value: Vec<u8>,
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let digits = bytes.split_off(..=bytes.iter().take(10).position(|byte| *byte < 0x80)?)?;
    Some(digits.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}

/// `None` for what is not a message.
fn parse(mut bytes: &[u8]) -> Option<Vec<Record>> {
    let mut records = Vec::new();
    while !bytes.is_empty() {
        let key = take_varint(&mut bytes).filter(|key| (8..1000).contains(key))?;
        let len = match key & 7 {
            0 => bytes.iter().position(|byte| *byte < 0x80)? + 1,
            1 => 8,
            2 => take_varint(&mut bytes)? as usize,
            _ => return None,
        };
        records.push(Record { key, value: bytes.split_off(..len)?.to_vec() });
    }
    Some(records)
}

fn write(records: &[Record], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = Vec::new();
    for Record { key, value } in records {
        for number in [*key].into_iter().chain((key & 7 == 2).then_some(value.len() as u64)) {
            bytes.extend(varint(number));
            // A varint may be longer than it has to be.
            if rng.u8(..30) == 0 {
                *bytes.last_mut().unwrap() |= 0x80;
                bytes.push(0);
            }
        }
        bytes.extend(value);
    }
    bytes
}

pub fn mutate(message: &[u8], rng: &mut Rng) -> Vec<u8> {
    let Some(mut records) = parse(message).filter(|records| !records.is_empty()) else {
        return damage(message, rng);
    };
    // Long values are the likelier to be messages.
    let at = (0..3).map(|_| rng.usize(..records.len())).max_by_key(|at| records[*at].value.len()).unwrap();
    let (mut copy, anywhere) = (records[at].clone(), rng.usize(..=records.len()));
    match (rng.u8(..20), copy.key & 7) {
        (0, _) => rng.shuffle(&mut records),
        (1, _) => _ = records.remove(at),
        (2, _) => records.insert(anywhere, copy),
        (3, 2) => records.insert(anywhere, Record { value: Vec::new(), ..copy }),
        (4, _) => return [write(&records, rng), unknown_field(rng)].concat(),
        (5..8, 2) => {
            copy.value = mutate(&copy.value, rng);
            records.insert(anywhere, copy);
        }
        // One message in two pieces.
        (8..10, 2) => {
            let inner = parse(&copy.value).unwrap_or_default();
            let (front, back) = inner.split_at(rng.usize(..=inner.len()));
            (records[at].value, copy.value) = (write(front, rng), write(back, rng));
            records.insert(anywhere, copy);
        }
        (_, 2) => records[at].value = mutate(&copy.value, rng),
        // Packed, which only a list takes.
        (..10, 0) => records[at] = Record { key: copy.key | 2, value: copy.value.repeat(rng.usize(..3)) },
        (_, 0) => records.insert(anywhere, Record { value: varint(rng.u64(..) >> rng.u8(..64)), ..copy }),
        _ => records[at].value = rng.u64(..).to_le_bytes().into(),
    }
    write(&records, rng)
}

fn unknown_field(rng: &mut Rng) -> Vec<u8> {
    match rng.u8(..4) {
        0 => number(100, rng.u64(..)),
        1 => field(100, field(1, "inner")),
        2 => b"\xa5\x061234".to_vec(),
        _ => b"\xa3\x06\x0a\x01x\x0b\x0c\xa4\x06".to_vec(),
    }
}

/// In a string this makes invalid UTF-8.
pub fn damage(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (mut bytes, at) = (bytes.to_vec(), rng.usize(..=bytes.len()));
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 if at < bytes.len() => bytes[at] = rng.u8(..),
        _ => bytes.insert(at, rng.u8(0x80..)),
    }
    bytes
}
