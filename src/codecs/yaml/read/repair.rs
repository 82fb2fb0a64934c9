//! Whitespace that go-yaml does without and the parser insists on. Only a failed parse shows where it is needed.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

/// Each repair costs another parse, so their number is bounded.
const MAX_REPAIRS: usize = 64;

pub(super) struct Repaired<'a> {
    /// The text with spaces added.
    pub text: Cow<'a, str>,
    /// The same with spaces for some indenting tabs, which go-yaml allows inside brackets.
    untabbed: Option<String>,
    /// The places of the added spaces in `text`, in characters.
    added_spaces: Vec<usize>,
    repairs: usize,
}

impl<'a> Repaired<'a> {
    pub fn new(text: Cow<'a, str>) -> Self {
        Self { text, untabbed: None, added_spaces: Vec::new(), repairs: 0 }
    }

    /// What to parse. Its offsets are those of `text`.
    pub fn for_parser(&self) -> &str {
        self.untabbed.as_deref().unwrap_or(&self.text)
    }

    /// The place in the document of a character of `text`.
    pub fn original(&self, at: usize) -> usize {
        at - self.added_spaces.partition_point(|&added| added < at)
    }

    /// The place in the document of a byte offset of `text`.
    pub fn original_of_offset(&self, offset: usize) -> usize {
        self.original(self.text.char_indices().take_while(|&(start, _)| start < offset).count())
    }

    /// The offset of the first tab among `bytes` that the parser was shown as a space.
    pub fn find_replaced_tab(&self, mut bytes: Range<usize>) -> Option<usize> {
        let untabbed = self.untabbed.as_ref()?.as_bytes();
        bytes.find(|&offset| untabbed.get(offset) != self.text.as_bytes().get(offset))
    }

    /// The change that would get past `error`, if it is a matter of dialect.
    pub fn remedy(&self, error: &ScanError) -> Option<Remedy> {
        let offset = error.marker().byte_offset().filter(|_| self.repairs < MAX_REPAIRS)?;
        let (before, rest) = self.text.split_at_checked(offset)?;
        match error.kind() {
            ErrorKind::TabInBlockIndentation => Some(Remedy::Untab(before.rfind('\n').map_or(0, |at| at + 1))),
            // `"a"#comment`
            ErrorKind::CommentNotSeparated if rest.starts_with('#') => Some(Remedy::AddSpace(offset)),
            // `*alias: value`
            ErrorKind::UnknownAnchor | ErrorKind::SimpleKeyExpected if rest.starts_with('*') => {
                let after_name = rest[1..].trim_start_matches(is_anchor_character);
                after_name.starts_with(':').then_some(Remedy::AddSpace(self.text.len() - after_name.len()))
            }
            // A `|` on its own line, level with its key or dash.
            ErrorKind::SimpleKeyExpected => {
                let header_end = if rest.starts_with(['|', '>']) { offset + 1 } else { before.trim_ascii_end().len() };
                let line = self.text[..header_end].rsplit('\n').next()?.trim_start_matches(' ');
                let header = header_end - line.len();
                let mut words = self.text[..header].split_ascii_whitespace();
                let follows_key = words
                    .rfind(|word| !word.starts_with(['&', '!']))
                    .is_some_and(|word| word.ends_with(':') || word == "-");
                (follows_key && line.starts_with(['|', '>'])).then_some(Remedy::AddSpace(header))
            }
            _ => None,
        }
    }

    pub fn apply(&mut self, remedy: Remedy) {
        self.repairs += 1;
        match remedy {
            Remedy::AddSpace(offset) => {
                let at = self.text[..offset].chars().count();
                let index = self.added_spaces.partition_point(|&added| added < at);
                self.added_spaces[index..].iter_mut().for_each(|added| *added += 1);
                self.added_spaces.insert(index, at);
                self.untabbed.iter_mut().chain([self.text.to_mut()]).for_each(|text| text.insert(offset, ' '));
            }
            Remedy::Untab(start) => {
                let text = self.for_parser();
                let mut untabbed = text[..start].to_owned();
                for line in text[start..].split_inclusive('\n') {
                    let content = line.trim_start_matches([' ', '\t']);
                    let indentation = &line[..line.len() - content.len()];
                    if !indentation.contains('\t') {
                        break;
                    }
                    untabbed.extend(std::iter::repeat_n(' ', indentation.len()));
                    untabbed.push_str(content);
                }
                untabbed.push_str(&text[untabbed.len()..]);
                self.untabbed = Some(untabbed);
            }
        }
    }
}

pub(super) enum Remedy {
    /// Insert a space at this byte offset.
    AddSpace(usize),
    /// Indent with spaces the run of lines that starts at this byte offset.
    Untab(usize),
}

pub(super) fn is_anchor_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}
