//! YAML to JSON text, as kubectl reads it.
//!
//! [`Splitter`] cuts a stream into [`Source`]s. [`Source::to_json`] parses one into a graph in which aliases share
//! their nodes, so that the size and depth of the JSON are known before any of it is written.

mod advice;
mod dialect;
mod emit;
mod graph;
mod input;
pub mod long_list;
pub mod outline;
mod pasted;
mod position;
mod repair;
pub(super) mod scalar;
mod separators;
mod split;
mod stand_ins;
mod tabs;
pub(super) mod timestamp;

#[cfg(test)]
mod split_tests;
#[cfg(test)]
mod tests;

use position::{Lines, Positions};
pub use split::Splitter;

use crate::syntax::fault::{Cause, Fault, Limit, collect_findings};
use crate::syntax::json::repeats::{Repeat, repeated_keys};
use crate::syntax::json::{locate::Locator, scan::Depth};
use crate::syntax::location::{Finding, Place, Problem};
use crate::syntax::text::advance;

/// Bounds on the JSON that one document may become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// How many mappings and sequences may be open at once, with aliases expanded.
    pub max_depth: usize,
    /// The length of the JSON. It also bounds what aliases, merged keys and the paths of duplicates cost in memory.
    pub max_bytes: usize,
}

impl Limits {
    fn too_deep(self) -> Fault {
        Fault::limit(Limit::Depth, self.max_depth)
    }

    fn too_large(self) -> Fault {
        Fault::limit(Limit::DecodedSize, self.max_bytes)
    }
}

pub fn place_in_stream(document: usize, line_and_column: (usize, usize), path: String) -> Place {
    Place { path, offset: None, document: Some(document), line_and_column: Some(line_and_column) }
}

/// The text of one document, and where it stands in its stream.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Source {
    /// The document, without its separators. YAML has `\n` for CRLF and ends in a newline.
    pub text: String,
    /// The text as it was written, if it has carriage returns.
    pub with_returns: Option<String>,
    /// Its bytes in the stream as UTF-8, after any byte order mark.
    pub span: std::ops::Range<usize>,
    /// Whether the text is a value of a JSON stream, in which case its syntax has been checked.
    pub is_json: bool,
    /// The number of the document, from 1. Empty and comment-only documents do not count.
    pub document: usize,
    /// The line on which the text starts, from 1.
    pub line: usize,
    /// The column at which the text starts, from 1, in characters.
    pub column: usize,
}

/// One document as JSON.
pub struct Converted {
    /// What `sigs.k8s.io/yaml` makes of a YAML source, or a JSON source less the values that are overridden.
    pub json: Vec<u8>,
    /// The repeated keys, sorted by path. The last value of each is the one in `json`.
    pub duplicates: Vec<Finding>,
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
    pub fn as_written(&self) -> &str {
        self.with_returns.as_deref().unwrap_or(&self.text[..self.span.len().min(self.text.len())])
    }

    /// Converts the document. Empty, comment-only and null documents give `None`.
    pub fn to_json(&self, limits: Limits) -> Result<Option<Converted>, Fault> {
        if self.is_json {
            return self.pass_json(limits);
        }
        let lines = Lines::new(&self.text, (self.line, self.column));
        let converted =
            dialect::parse(&self.text, limits, None, |graph| (!graph.is_null()).then(|| emit::to_json(graph)));
        match converted {
            Ok(None) => Ok(None),
            Ok(Some(emit::Output { json, marks, duplicates })) => {
                let duplicates =
                    duplicates.into_iter().map(|(at, path)| self.duplicate(lines.find(at), path)).collect();
                Ok(Some(Converted { json, duplicates, positions: Positions::Yaml { marks, lines } }))
            }
            Err(mut fault) => {
                let (mut point, mut path) = (lines.find(fault.offset()), std::mem::take(&mut fault.place.path));
                if let Cause::Syntax(message) = &mut fault.cause
                    && let Some(line) = pasted::explain(&self.text, point.0 - self.line, message)
                {
                    (point, path) = ((self.line + line, 1), String::new());
                }
                Err(fault.placed(place_in_stream(self.document, point, path)))
            }
        }
    }

    fn duplicate(&self, point: (usize, usize), path: String) -> Finding {
        Finding { problem: Problem::DuplicateField, location: place_in_stream(self.document, point, path).into() }
    }

    fn pass_json(&self, limits: Limits) -> Result<Option<Converted>, Fault> {
        let (json, start) = (self.text.as_bytes(), (self.line, self.column));
        if json.trim_ascii() == b"null" {
            return Ok(None);
        }
        // The syntax has been checked, so only a limit can fail.
        let repeats = match json.len() > limits.max_bytes {
            true => Err(limits.too_large()),
            false => repeated_keys(json, Depth::up_to(limits.max_depth)),
        };
        let repeats = repeats.map_err(|fault| {
            let point = advance(start, &json[..fault.offset()]);
            fault.placed(place_in_stream(self.document, point, String::new()))
        })?;
        let (positions, mut locator) = (Positions::json(start), Locator::new(json));
        let locate = |it: &Repeat| self.duplicate(positions.find(json, it.offset), locator.locate(it.offset).path);
        let mut duplicates = collect_findings(&mut repeats.iter().map(locate), limits.max_bytes)?;
        duplicates.sort_by(|left, right| left.location.path().cmp(right.location.path()));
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
