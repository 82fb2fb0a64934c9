//! Files and standard input, in any of the three formats.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use k8s_types::yaml::{Document, Documents};
use k8s_types::{AnyObject, DecodeOptions, Error, Format, protobuf};

/// One object of the input, not yet decoded.
pub enum Item {
    Protobuf(Vec<u8>),
    Text(Document),
}

pub type Items = Box<dyn Iterator<Item = Result<Item, Error>>>;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

pub fn open(path: &Path, flatten_lists: bool) -> Result<Items, Error> {
    let mut reader: Box<dyn Read> =
        if is_stdin(path) { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
    // A pipe may deliver less than the magic bytes in its first read.
    let mut bytes = Vec::new();
    reader.by_ref().take(32).read_to_end(&mut bytes)?;
    if Format::detect(&bytes) == Format::Protobuf {
        reader.read_to_end(&mut bytes)?;
        // `etcdctl get` adds a newline to the envelope's last, empty field.
        if bytes.ends_with(b"\x22\x00\n") {
            bytes.pop();
        }
        return Ok(Box::new(std::iter::once(Ok(Item::Protobuf(bytes)))));
    }
    let reader: Box<dyn BufRead> = Box::new(Cursor::new(bytes).chain(BufReader::with_capacity(1 << 16, reader)));
    let documents = if flatten_lists { Documents::new(reader).flatten_lists() } else { Documents::new(reader) };
    Ok(Box::new(documents.map(|document| document.map(Item::Text))))
}

impl Item {
    pub fn decode(&self, strict: bool) -> Result<AnyObject, Error> {
        match self {
            Self::Protobuf(bytes) => protobuf::from_slice_with(bytes, &DecodeOptions::new().strict(strict)),
            Self::Text(document) => document.decode_with(&document.options().strict(strict)),
        }
    }

    pub fn document(&self) -> Option<&Document> {
        match self {
            Self::Protobuf(_) => None,
            Self::Text(document) => Some(document),
        }
    }
}
