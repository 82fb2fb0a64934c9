//! Files and standard input, in any of the three formats and their framings.

pub mod body;
mod etcd;
mod expansion;
mod framing;
mod source;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use etcd::values_in;
pub use expansion::bytes_read;
use k8s_types::yaml::{Document, Pieces};
use k8s_types::{AnyObject, DecodeOptions, Error, Problem, protobuf};

use crate::report::Report;

pub const NO_DOCUMENT: &str = "the input has no document";
const LEFT_OUT: &str = "cannot cross to protobuf, and is left out";

/// One thing in the input, not yet decoded.
#[expect(clippy::large_enum_variant, reason = "one is held at a time")]
pub enum Item {
    Protobuf(Vec<u8>),
    Text(Pieces),
    /// A frame of a protobuf watch: the event's type, and the body of its object.
    Event(String, Vec<u8>),
}

/// An item, and what messages call it: the file's name, with the key or the number of a value among several.
pub type Entry = (String, Result<Item, Error>);
pub type Entries = Box<dyn Iterator<Item = Entry>>;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy().into() }
}

pub fn open(path: &Path) -> Entries {
    match reader(path) {
        Ok(reader) => read(name(path), reader),
        Err(error) => Box::new(std::iter::once((name(path), Err(error.into())))),
    }
}

pub fn reader(path: &Path) -> io::Result<Box<dyn Read>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    let file = File::open(path)?;
    // A pipe that is named is what `<(helm template .)` gives. A device may never end.
    #[cfg(unix)]
    {
        use std::io::IsTerminal;
        use std::os::unix::fs::FileTypeExt;
        let file_type = file.metadata()?.file_type();
        if (file_type.is_char_device() || file_type.is_block_device()) && !file.is_terminal() {
            return Err(io::Error::other("this is a device, and no file"));
        }
    }
    Ok(Box::new(file))
}

pub fn read(name: String, reader: impl Read + 'static) -> Entries {
    Box::new(framing::Framing::new(name, Box::new(reader)).inspect(|_| crate::progress::clear()))
}

/// For what is wrong with the input as a whole.
pub fn refusal(message: impl Into<String>) -> Error {
    io::Error::new(io::ErrorKind::InvalidData, message.into()).into()
}

pub fn decode_body(body: &[u8], strict: bool) -> Result<AnyObject, Error> {
    protobuf::from_slice_with(body, &DecodeOptions::new().strict(strict))
}

/// Warns of the fields that an object from protobuf would lose as text. `prefix` starts their paths.
pub fn warn_of_unknown_numbers(object: &AnyObject, prefix: &str, file: &str, report: &mut Report) {
    for field in object.list_unknown_fields() {
        let message = format!("the unknown field {prefix}{field} cannot cross to JSON or YAML, and is left out");
        report.warning(file, None, message);
    }
}

/// Warns of the fields that a document's `object` would lose as protobuf.
pub fn warn_of_unknown_names(object: &AnyObject, document: &Document, file: &str, report: &mut Report) {
    let fields = object.list_unknown_fields();
    // Only strict mode knows where they are in the text.
    match (!fields.is_empty()).then(|| document.decode_with::<AnyObject>(&document.options().strict(true))) {
        Some(Err(Error::Strict(findings))) if object.kind_info().is_some() => {
            for finding in findings.iter().filter(|it| matches!(it.problem, Problem::UnknownField { .. })) {
                report.warning(file, Some(&finding.location), format_args!("this unknown field {LEFT_OUT}"));
            }
        }
        _ => fields.iter().for_each(|field| {
            report.warning(file, Some(&document.location()), format_args!("the unknown field {field} {LEFT_OUT}"))
        }),
    }
}

/// Warns of text that was not valid Unicode.
pub fn warn_of_encoding(document: &Document, file: &str, report: &mut Report) {
    if let Err(error) = document.check_encoding() {
        report.warning(file, error.location(), error.message());
    }
}
