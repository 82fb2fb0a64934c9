//! YAML to JSON text, as kubectl reads it.
//!
//! [`Splitter`] cuts a stream into [`Source`]s. [`Source::to_json`] parses one into a flat tree in which aliases share
//! their nodes, so that the size and depth of the JSON are known before any of it is written.

mod advice;
mod dialect;
mod disguise;
mod emit;
mod fault;
mod frame;
mod input;
mod pasted;
mod position;
mod repair;
pub(super) mod scalar;
mod separators;
mod split;
mod tabs;
pub(super) mod timestamp;
mod tree;

#[cfg(test)]
mod split_tests;
#[cfg(test)]
mod tests;

use fault::Problem;
pub use fault::{Fault, FaultKind};
use position::{Lines, Positions, advance};
pub use split::Splitter;

use crate::json::locate::{self, Locator, Repeat};
use crate::json::scan::{self, Depth};

/// Bounds on the JSON that one document may become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How many mappings and sequences may be open at once, with aliases expanded.
    pub max_depth: usize,
    /// The length of the JSON. It also bounds what aliases, merged keys and the paths of duplicates cost in memory.
    pub max_bytes: usize,
}

/// The text of one document, and where it stands in its stream.
#[derive(Clone, PartialEq, Eq)]
pub struct Source {
    /// The document, without its separators. YAML has `\n` for CRLF and ends in a newline.
    pub text: String,
    /// Whether the text is a value of a JSON stream, in which case its syntax has been checked.
    pub is_json: bool,
    /// The number of the document, from 1. Empty and comment-only documents do not count.
    pub document: usize,
    /// The line on which the text starts, from 1.
    pub line: usize,
    /// The column at which the text starts, from 1, in characters.
    pub column: usize,
}

/// A key that its mapping already had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Duplicate {
    /// The path of the key, such as `spec.containers[0].name`.
    pub path: String,
    /// The line of the repetition.
    pub line: usize,
    /// The column of the repetition.
    pub column: usize,
}

/// One document as JSON.
pub struct Converted {
    /// What `sigs.k8s.io/yaml` makes of a YAML source, or a JSON source less the values that are overridden.
    pub json: Vec<u8>,
    /// The repeated keys, sorted by path. The last value of each is the one in `json`.
    pub duplicates: Vec<Duplicate>,
    positions: Positions,
}

impl Converted {
    /// The line and column, in the whole stream, of the key or value that starts at or contains an offset of `json`.
    ///
    /// What an alias or a merge brought in is placed where it was written. A JSON source gives the offset's own place.
    pub fn position(&self, json_offset: usize) -> (usize, usize) {
        self.positions.find(&self.json, json_offset)
    }
}

impl Source {
    /// Converts the document. Empty, comment-only and null documents give `None`.
    pub fn to_json(&self, limits: Limits) -> Result<Option<Converted>, Fault> {
        if self.is_json {
            return self.pass_json(limits);
        }
        let lines = Lines::new(&self.text, (self.line, self.column));
        let converted = dialect::parse(&self.text, limits, |tree| (!tree.is_null()).then(|| emit::to_json(tree)));
        match converted {
            Ok(None) => Ok(None),
            Ok(Some(emit::Output { json, marks, duplicates })) => {
                let locate = |(at, path)| {
                    let (line, column) = lines.find(at);
                    Duplicate { path, line, column }
                };
                let duplicates = duplicates.into_iter().map(locate).collect();
                Ok(Some(Converted { json, duplicates, positions: Positions::Yaml { marks, lines } }))
            }
            Err(Problem { kind: kind @ FaultKind::Syntax, message, at, path }) => {
                let place = lines.find(at);
                Err(match pasted::explain(&self.text, place.0 - self.line, message) {
                    (message, Some(line)) => Fault::new(kind, message, self.document, (self.line + line, 1)),
                    (message, None) => Fault { path, ..Fault::new(kind, message, self.document, place) },
                })
            }
            Err(Problem { kind, at, path, .. }) => {
                Err(Fault { path, ..Fault::new(kind, "", self.document, lines.find(at)) })
            }
        }
    }

    fn pass_json(&self, limits: Limits) -> Result<Option<Converted>, Fault> {
        let (json, start) = (self.text.as_bytes(), (self.line, self.column));
        if json.len() > limits.max_bytes {
            return Err(Fault::new(FaultKind::Size, "", self.document, start));
        }
        // The syntax has been checked, so only the depth can fail.
        if let Err(fault) = scan::skip_value(json, 0, Depth { left: limits.max_depth, max: limits.max_depth }) {
            let place = advance(start, &json[..fault.offset()]);
            return Err(Fault::new(FaultKind::Depth, "", self.document, place));
        }
        if matches!(json.trim_ascii(), b"" | b"null") {
            return Ok(None);
        }
        let (repeats, positions) = (locate::repeated_keys(json), Positions::json(start));
        let (mut locator, mut duplicates, mut size) = (Locator::new(json), Vec::new(), 0);
        for repeat in &repeats {
            let (path, (line, column)) = (locator.locate(repeat.offset).0.path, positions.find(json, repeat.offset));
            size += size_of::<Duplicate>() + path.len();
            if size > limits.max_bytes {
                return Err(Fault::new(FaultKind::Size, "", self.document, (line, column)));
            }
            duplicates.push(Duplicate { path, line, column });
        }
        duplicates.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(Some(Converted {
            json: without_earlier(&self.text, repeats),
            duplicates,
            positions: Positions::json(start),
        }))
    }
}

/// kubectl keeps only the last value of a key. The others become spaces, so that lines and columns stay.
fn without_earlier(json: &str, mut repeats: Vec<Repeat>) -> Vec<u8> {
    repeats.sort_unstable_by_key(|repeat| repeat.earlier.start);
    let (mut kept, mut at) = (Vec::with_capacity(json.len()), 0);
    for Repeat { earlier, .. } in repeats {
        if earlier.start >= at {
            kept.extend_from_slice(&json.as_bytes()[at..earlier.start]);
            at = earlier.end;
            kept.extend(json[earlier].chars().map(|c| if c == '\n' { b'\n' } else { b' ' }));
        }
    }
    kept.extend_from_slice(&json.as_bytes()[at..]);
    kept
}

// The text may be a Secret's, so `Debug` shows only its length.
impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Source")
            .field("bytes", &self.text.len())
            .field("is_json", &self.is_json)
            .field("document", &self.document)
            .field("line", &self.line)
            .field("column", &self.column)
            .finish()
    }
}

impl std::fmt::Debug for Converted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Converted").field("bytes", &self.json.len()).field("duplicates", &self.duplicates).finish()
    }
}
