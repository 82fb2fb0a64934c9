//! From offsets to lines and columns.

use std::sync::OnceLock;

use crate::syntax::text::advance;

const CHECKPOINT_BYTES: usize = 256;

/// Where the lines of a document start, in characters.
pub(super) struct Lines {
    start: (usize, usize),
    later_starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: &str, start: (usize, usize)) -> Self {
        let later_starts = if text.is_ascii() {
            memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).collect()
        } else {
            text.chars().enumerate().filter(|&(_, c)| c == '\n').map(|(at, _)| at + 1).collect()
        };
        Self { start, later_starts }
    }

    pub fn find(&self, at: usize) -> (usize, usize) {
        match self.later_starts.partition_point(|&start| start <= at) {
            0 => (self.start.0, self.start.1 + at),
            passed => (self.start.0 + passed, 1 + at - self.later_starts[passed - 1]),
        }
    }
}

/// Where the JSON from `offset` up to the next mark came from.
pub(super) struct Mark {
    pub offset: usize,
    pub origin: Origin,
}

pub(super) enum Origin {
    /// A character of the document.
    Text(usize),
    /// An earlier offset of the JSON, repeated for an alias.
    Copy(usize),
}

pub(super) enum Positions {
    Yaml { marks: Vec<Mark>, lines: Lines },
    Json { start: (usize, usize), checkpoints: OnceLock<Vec<(usize, usize)>> },
}

impl Positions {
    pub fn json(start: (usize, usize)) -> Self {
        Self::Json { start, checkpoints: OnceLock::new() }
    }

    pub fn find(&self, json: &[u8], offset: usize) -> (usize, usize) {
        let mut offset = offset.min(json.len());
        match self {
            Self::Yaml { marks, lines } => loop {
                match marks[..marks.partition_point(|mark| mark.offset <= offset)].last() {
                    Some(&Mark { offset: start, origin: Origin::Copy(earlier) }) => offset -= start - earlier,
                    Some(&Mark { origin: Origin::Text(at), .. }) => return lines.find(at),
                    None => return lines.find(0),
                }
            },
            Self::Json { start, checkpoints } => {
                let checkpoints = checkpoints.get_or_init(|| {
                    let mut places = vec![*start];
                    for chunk in json.chunks(CHECKPOINT_BYTES) {
                        places.push(advance(places[places.len() - 1], chunk));
                    }
                    places
                });
                let passed = (offset / CHECKPOINT_BYTES).min(checkpoints.len() - 1);
                advance(checkpoints[passed], &json[passed * CHECKPOINT_BYTES..offset])
            }
        }
    }
}
