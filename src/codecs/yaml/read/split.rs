//! Cutting a stream into documents, by kubectl's rules.

use std::io::{self, BufRead};

use memchr::memmem::Finder;

use super::input::Input;
use super::{Limits, Source, advice, dialect, place_in_stream};
use crate::syntax::{fault::Cause, fault::Fault, fault::Limit, json::frame::Framer, json::scan, text::advance};

const SEPARATOR: &str = "---";

#[derive(Clone, Copy, PartialEq)]
enum State {
    Start,
    Json,
    /// Looking for the next document after a malformed JSON value.
    Recovering,
    Yaml,
    Ended,
}

type Item = Result<Source, Fault>;

/// Reads the documents of a YAML or JSON stream, one at a time.
///
/// A bad document or separator gives a [`Fault`], and the next call goes on after it. An I/O error ends the stream.
pub struct Splitter<R> {
    input: Input<R>,
    max_bytes: usize,
    state: State,
    /// The number that the next document will have.
    document: usize,
    /// Whether that document has begun on its separator's line, and so counts even if nothing follows.
    begun: bool,
    separator: Finder<'static>,
}

impl<R: BufRead> Splitter<R> {
    /// Reads UTF-8, or UTF-16 with a byte order mark. A document of more than `max_document_bytes`, measured as
    /// UTF-8, is skipped with a fault and is never held whole.
    pub fn new(reader: R, max_document_bytes: usize) -> Self {
        Self {
            input: Input::new(reader),
            max_bytes: max_document_bytes,
            state: State::Start,
            document: 1,
            begun: false,
            separator: Finder::new("\n---"),
        }
    }

    /// `start` was taken from the reader before it was handed over.
    pub fn after(mut self, start: Vec<u8>) -> Self {
        self.input.undecoded = start;
        self
    }

    /// Whether the input has had malformed characters, up to the last document or a little past it.
    pub fn has_replaced_characters(&self) -> bool {
        self.input.has_replaced
    }

    fn start(&mut self) -> io::Result<Option<Item>> {
        if let [0, 1..=0x7F, ..] | [1..=0x7F, 0, ..] = self.input.peek(2)?.as_bytes() {
            self.state = State::Ended;
            return Ok(Some(Err(self.fault(Cause::Syntax(advice::UTF16_WITHOUT_MARK.into()), (1, 1)))));
        }
        let mut first = 0;
        while first <= self.max_bytes
            && self.input.peek(first + 1)?.as_bytes().get(first).is_some_and(u8::is_ascii_whitespace)
        {
            first += 1;
        }
        self.state = if self.input.pending()[first..].starts_with('{') { State::Json } else { State::Yaml };
        Ok(None)
    }

    /// Returns the width of the indentation that follows them, which YAML would need.
    fn skip_blank_lines(&mut self) -> io::Result<usize> {
        let mut width = 0;
        loop {
            match self.input.peek(width + 1)?.as_bytes().get(width) {
                Some(b' ' | b'\t' | b'\r') if width <= self.max_bytes => width += 1,
                Some(b' ' | b'\t' | b'\r' | b'\n') => self.input.consume(std::mem::take(&mut width) + 1),
                _ => return Ok(width),
            }
        }
    }

    fn json_value(&mut self) -> io::Result<Option<Item>> {
        let indentation = self.skip_blank_lines()?;
        if self.input.pending().len() == indentation {
            self.state = State::Ended;
            return Ok(None);
        }
        let start = advance(self.input.place, &self.input.pending().as_bytes()[..indentation]);
        let Some(end) = self.frame_json(indentation)? else {
            return Ok(Some(Err(self.too_large(start))));
        };
        let text = &self.input.pending()[indentation..end];
        let Err(error) = scan::check(text.as_bytes(), usize::MAX) else {
            self.input.consume(indentation);
            let source = self.take_source(end - indentation, true);
            self.document += 1;
            return Ok(Some(Ok(source)));
        };
        let (message, offset) = advice::for_json(&error, text, &self.input.pending()[end..]);
        let fault = self.fault(Cause::Syntax(message), advance(start, &text.as_bytes()[..offset]));
        let looks_like_json = text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));

        // kubectl turns to YAML unless it has already read two JSON values.
        if self.document <= 2 && (!looks_like_json || self.is_yaml()?) {
            if self.input.place.1 > 1 || self.document == 1 {
                self.input.consume(indentation);
            }
            self.state = State::Yaml;
            return Ok(None);
        }
        if self.input.place.1 == 1 && self.input.peek(SEPARATOR.len())?.starts_with(SEPARATOR) {
            self.state = State::Yaml;
            return Ok(Some(Err(self.fault(Cause::Syntax(advice::SEPARATOR_IN_JSON.into()), start))));
        }
        self.input.consume(end);
        if end == 0 {
            self.input.skip_line()?;
        }
        self.document += 1;
        self.state = State::Recovering;
        Ok(Some(Err(fault)))
    }

    /// The end of the JSON value that starts at `start` of the pending text. One that is too large is consumed.
    fn frame_json(&mut self, start: usize) -> io::Result<Option<usize>> {
        let (mut framer, mut scanned, mut too_large) = (Framer::<true>::default(), start, false);
        loop {
            let piece = &self.input.pending().as_bytes()[scanned..];
            let end = framer.feed(piece);
            scanned += end.unwrap_or(piece.len());
            too_large = too_large || scanned - start > self.max_bytes;
            if too_large {
                self.input.consume(std::mem::take(&mut scanned));
            }
            if end.is_some() || !self.input.fill()? {
                return Ok((!too_large).then_some(scanned));
            }
        }
    }

    /// Whether the text up to the next separator is well-formed YAML. Its limits are applied when it is converted.
    fn is_yaml(&mut self) -> io::Result<bool> {
        let Some(length) = self.find_separator()? else { return Ok(false) };
        let limits = Limits { max_depth: 10_000, max_bytes: length.saturating_mul(8) };
        let outcome = dialect::parse(&self.input.pending()[..length], limits, None, |_| ());
        Ok(!outcome.is_err_and(|fault| matches!(fault.cause, Cause::Syntax(_))))
    }

    fn recover(&mut self) -> io::Result<Option<Item>> {
        if self.input.place.1 > 1 {
            self.input.skip_line()?;
        }
        let next = self.input.peek(SEPARATOR.len())?;
        if next.is_empty() || next.starts_with(SEPARATOR) {
            self.state = State::Yaml;
        } else if next.starts_with('{') {
            self.state = State::Json;
        } else {
            self.input.skip_line()?;
        }
        Ok(None)
    }

    fn yaml_document(&mut self) -> io::Result<Option<Item>> {
        let start = self.input.place;
        let next = self.input.peek(SEPARATOR.len())?;
        if next.is_empty() {
            self.state = State::Ended;
            return Ok(None);
        }
        if next.starts_with(SEPARATOR) {
            return self.separator_line();
        }
        let Some(length) = self.find_separator()? else {
            while !matches!(self.input.peek(SEPARATOR.len())?.as_bytes(), [] | [b'-', b'-', b'-', ..]) {
                self.input.skip_line()?;
            }
            return Ok(Some(Err(self.too_large(start))));
        };
        let Some(first) = first_content(&self.input.pending()[..length]) else {
            self.input.consume(length);
            return Ok(None);
        };
        let source = self.take_source(length, false);
        // A directive belongs to the document after it.
        if first != '%' {
            self.document += 1;
            self.begun = false;
        }
        Ok(Some(Ok(source)))
    }

    /// The length of the pending text before the next separator or the end, unless that is past the limit.
    fn find_separator(&mut self) -> io::Result<Option<usize>> {
        let mut scanned = 0;
        let length = loop {
            let pending = self.input.pending().as_bytes();
            if let Some(newline) = self.separator.find(&pending[scanned..]) {
                break scanned + newline + 1;
            }
            let length = pending.len();
            scanned = length.saturating_sub(SEPARATOR.len());
            if scanned > self.max_bytes || !self.input.fill()? {
                break length;
            }
        };
        Ok((length <= self.max_bytes).then_some(length))
    }

    fn separator_line(&mut self) -> io::Result<Option<Item>> {
        self.document += usize::from(std::mem::take(&mut self.begun));
        self.input.consume(SEPARATOR.len());
        // A lone carriage return ends a comment too, so a whole document can follow on what is one line here.
        let mut message = advice::TEXT_AFTER_SEPARATOR;
        let next = loop {
            match self.input.skip_until(|c| matches!(c, '\n' | '\r') || !c.is_whitespace())? {
                Some('#') => _ = self.input.skip_until(|c| matches!(c, '\n' | '\r'))?,
                Some('\r') => {
                    self.input.consume(1);
                    message = advice::LONE_RETURN;
                }
                next => break next,
            }
        };
        let place = self.input.place;
        self.input.skip_line()?;
        if matches!(next, None | Some('\n')) {
            return Ok(None);
        }
        self.begun = next != Some('-');
        Ok(Some(Err(self.fault(Cause::Syntax(message.into()), place))))
    }

    fn take_source(&mut self, length: usize, is_json: bool) -> Source {
        let ((line, column), span) = (self.input.place, self.input.offset..self.input.offset + length);
        let (mut text, mut with_returns) = (self.input.take(length), None);
        if !is_json && memchr::memchr(b'\r', text.as_bytes()).is_some() {
            let unix = text.replace("\r\n", "\n");
            with_returns = Some(std::mem::replace(&mut text, unix));
        }
        if !is_json && !text.ends_with('\n') {
            text.push('\n');
        }
        Source { text, with_returns, span, is_json, document: self.document, line, column }
    }

    fn fault(&self, cause: Cause, point: (usize, usize)) -> Fault {
        Fault::new(cause).placed(place_in_stream(self.document, point, String::new()))
    }

    fn too_large(&mut self, start: (usize, usize)) -> Fault {
        let fault = self.fault(Cause::Limit(Limit::DecodedSize, self.max_bytes), start);
        self.document += 1;
        self.begun = false;
        fault
    }
}

impl<R: BufRead> Iterator for Splitter<R> {
    type Item = Result<Source, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let step = match self.state {
                State::Start => self.start(),
                State::Json => self.json_value(),
                State::Recovering => self.recover(),
                State::Yaml => self.yaml_document(),
                State::Ended => return None,
            };
            match step {
                Ok(None) => {}
                Ok(item) => return item,
                Err(error) => {
                    self.state = State::Ended;
                    let place = advance(self.input.place, self.input.pending().as_bytes());
                    return Some(Err(self.fault(Cause::Io(error), place)));
                }
            }
        }
    }
}

impl<R: BufRead> std::iter::FusedIterator for Splitter<R> {}

/// The first character that is not part of a blank line, a comment or an end marker.
fn first_content(text: &str) -> Option<char> {
    let lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
    lines
        .filter(|line| line.trim_ascii_end() != "...")
        .find_map(|line| line.trim_start_matches([' ', '\t']).chars().next().filter(|&first| first != '#'))
}
