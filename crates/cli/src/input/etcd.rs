//! What comes out of etcd.

use std::collections::BTreeMap;

use k8s_types::yaml::{Document, Documents};
use k8s_types::{ByteString, Error, Format};
use serde_json::Value;

use super::{Entry, Item, NO_DOCUMENT, refusal};

const TERMINAL: &str = "this went through a terminal, which changed its line ends; get it again without `-t`, as in \
    `kubectl exec POD -- etcdctl get KEY`, or with `-w json`";
const HEX: &str = "this is hex output; get the value again without `--hex`, or decode it with `xxd -r`";
const SNAPSHOT: &str = "this is an etcd snapshot or database; restore it with `etcdutl snapshot restore`, start etcd \
    on it, and use `etcdctl get`";
/// How etcdctl, `xxd -p`, `xxd` and `hexdump -C` spell a key or the start of a body.
const HEX_STARTS: [&[u8]; 6] =
    [br"\x2f\x", br"\x6b\x38\x73", br"\x7b\x22", b"6b387300", b"00000000: 6b38 7300", b"00000000  6b 38 73 00"];

pub fn refuse_mangled(start: &[u8]) -> Result<(), Error> {
    match start {
        [b'k', b'8', b's', 0, b'\r', b'\n', ..] => Err(refusal(TERMINAL)),
        _ if HEX_STARTS.iter().any(|hex| start.starts_with(hex)) => Err(refusal(HEX)),
        _ if start.starts_with(&[0; 8]) && start.get(16..20) == Some(b"\xed\xda\x0c\xed") => Err(refusal(SNAPSHOT)),
        _ => Ok(()),
    }
}

/// No manifest starts with a path.
pub fn starts_with_key(start: &[u8]) -> bool {
    let line = start.split(|byte| *byte == b'\n').next().unwrap_or_default();
    matches!(line, [b'/', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9', ..])
        && (line.starts_with(b"/registry/") || !line.trim_ascii_end().ends_with(b":") && !line.contains(&b' '))
}

/// One stored value.
pub fn item(value: Vec<u8>) -> Result<Item, Error> {
    if Format::detect(&value) == Format::Protobuf {
        return Ok(Item::Protobuf(value));
    }
    Documents::new(&value[..]).in_pieces().next().unwrap_or(Err(refusal(NO_DOCUMENT))).map(Item::Text)
}

/// The values, if this is what `etcdctl get -w json` prints.
pub fn values_in(document: &Document, file: &str) -> Option<impl Iterator<Item = Entry> + use<>> {
    document.type_name().kind().is_empty().then(|| document.field("header")?.field("revision"))??;
    let pairs = document.field("kvs").map(|pairs| pairs.decode::<Vec<BTreeMap<String, Value>>>());
    let (pairs, failure) = match pairs.unwrap_or(Err(refusal("etcd has no such key"))) {
        Ok(pairs) => (pairs, None),
        Err(error) => (Vec::new(), Some((file.to_owned(), Err(error)))),
    };
    let file = file.to_owned();
    Some(failure.into_iter().chain(pairs.into_iter().map(move |mut pair| {
        let mut bytes =
            |name: &str| serde_json::from_value::<ByteString>(pair.remove(name)?).ok().map(|it| it.to_vec());
        let name = format!("{file}[{}]", String::from_utf8_lossy(&bytes("key").unwrap_or_default()));
        (name, bytes("value").ok_or(refusal("the key has no value in base64")).and_then(item))
    })))
}
