//! Files and standard input, in any of the three formats.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use k8s_types::yaml::{Document, Documents};
use k8s_types::{AnyObject, DecodeOptions, Error, Format, protobuf};

use crate::report::Report;

pub const NO_DOCUMENT: &str = "the input has no document";
const LEFT_OUT: &str = "cannot cross to protobuf, and is left out";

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
    if is_stdin(path) {
        return "<stdin>".into();
    }
    // A raw line break or escape would forge a line of the report, or drive the terminal.
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    path.to_string_lossy().chars().map(shown).collect()
}

pub fn open(path: &Path) -> Result<Items, Error> {
    read(reader(path)?)
}

pub fn reader(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

pub fn read(mut reader: impl Read + 'static) -> Result<Items, Error> {
    // A pipe may deliver less than the magic bytes in its first read.
    let mut bytes = Vec::new();
    reader.by_ref().take(32).read_to_end(&mut bytes)?;
    if Format::detect(&bytes) == Format::Protobuf || is_other_binary(&bytes) {
        reader.read_to_end(&mut bytes)?;
        // `etcdctl get` adds a newline to the envelope's last, empty field.
        if bytes.ends_with(b"\x22\x00\n") {
            bytes.pop();
        }
        return Ok(Box::new(std::iter::once(Ok(Item::Protobuf(bytes)))));
    }
    let documents = Documents::new(Cursor::new(bytes).chain(BufReader::with_capacity(1 << 16, reader)));
    Ok(Box::new(documents.map(|document| document.map(Item::Text))))
}

/// Watch frames and bare messages, of which the protobuf decoder says more than the YAML parser could.
fn is_other_binary(start: &[u8]) -> bool {
    matches!(start, [0, _, _, _, b'\n', ..] | [b'\n', 1..=8 | 14..=31, ..] | [b'\n', 0x80..=0xff, 1..=8 | 14..=31, ..])
}

impl Item {
    pub fn decode(&self, strict: bool) -> Result<AnyObject, Error> {
        match self {
            Self::Protobuf(bytes) => protobuf::from_slice_with(bytes, &DecodeOptions::new().strict(strict)),
            Self::Text(document) => document.decode_with(&document.options().strict(strict)),
        }
    }

    /// Warns of the fields that the item's `object` would lose in the other format.
    pub fn warn_of_unknown_fields(&self, object: &AnyObject, file: &str, report: &mut Report) {
        let fields = object.list_unknown_fields();
        match self {
            Self::Protobuf(_) => {
                for field in fields {
                    let message = format!("the unknown field {field} cannot cross to JSON or YAML, and is left out");
                    report.warning(file, None, message);
                }
            }
            Self::Text(_) if fields.is_empty() => {}
            Self::Text(document) => {
                // Only strict mode knows where they are in the text.
                let findings = if let Err(Error::Strict(findings)) = self.decode(true) { findings } else { Vec::new() };
                let places: HashMap<_, _> = findings.iter().map(|it| (it.location.path(), &it.location)).collect();
                for field in fields {
                    match places.get(&*field.path) {
                        Some(place) => report.warning(file, Some(place), format_args!("this unknown field {LEFT_OUT}")),
                        None => {
                            let message = format!("the unknown field {field} {LEFT_OUT}");
                            report.warning(file, Some(&document.location()), message);
                        }
                    }
                }
            }
        }
    }
}

/// Warns of text that was not valid Unicode.
pub fn warn_of_encoding(document: &Document, file: &str, report: &mut Report) {
    if let Err(error) = document.check_encoding() {
        report.warning(file, error.location(), error.message());
    }
}
