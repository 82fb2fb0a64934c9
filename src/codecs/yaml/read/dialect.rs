//! Driving a YAML 1.2 parser so that it accepts, refuses and means what go-yaml v2 does.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarKind, ScanError, Span, StructureStyle, Tag};

use super::graph::{Builder, Graph};
use super::outline::{Form, Outliner};
use super::repair::{Repaired, is_anchor_character};
use super::scalar::{Scalar, resolve_plain};
use super::stand_ins::StandIns;
use super::{Limits, advice, separators, tabs};
use crate::syntax::fault::{Cause, Fault};

/// Parses one document and lends its graph to `finish`. A fault's offset counts characters.
pub(super) fn parse<T>(
    text: &str,
    limits: Limits,
    mut outliner: Option<&mut Outliner>,
    finish: impl FnOnce(Graph<'_>) -> T,
) -> Result<T, Fault> {
    let (text, stand_ins) = StandIns::apply(text)?;
    let mut repaired = Repaired::new(text);
    loop {
        outliner.iter_mut().for_each(|outliner| **outliner = Outliner::default());
        let mut reader = Reader {
            outliner: outliner.as_deref_mut(),
            text: &repaired.text,
            stand_ins: &stand_ins,
            repaired: &repaired,
            limits,
            builder: Builder::new(limits, repaired.text.len()),
            has_tabs: memchr::memchr(b'\t', repaired.text.as_bytes()).is_some(),
            flow_depth: 0,
            last_scalar: 0..0,
            block_columns: Vec::new(),
            gap_start: 0,
            free_column: None,
        };
        let remedy = match reader.run() {
            Ok(()) => return Ok(finish(reader.builder.graph)),
            Err(Stop::Fault(fault)) => return Err(reader.explain(fault)),
            Err(Stop::Parser(error)) => {
                repaired.remedy(&error).ok_or_else(|| reader.explain(reader.parser_fault(&error)))?
            }
        };
        repaired.apply(remedy);
    }
}

enum Stop {
    Parser(ScanError),
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

struct Reader<'a> {
    text: &'a str,
    stand_ins: &'a StandIns,
    repaired: &'a Repaired<'a>,
    limits: Limits,
    builder: Builder<'a>,
    outliner: Option<&'a mut Outliner>,
    has_tabs: bool,
    flow_depth: usize,
    /// The bytes of the last scalar if it was bare; otherwise empty, at its end.
    last_scalar: Range<usize>,
    /// The column of each open block collection.
    block_columns: Vec<usize>,
    /// The byte offset at which the last value ended.
    gap_start: usize,
    /// The column from which tabs may follow the last value, if it was bare.
    free_column: Option<usize>,
}

impl<'a> Reader<'a> {
    fn run(&mut self) -> Result<(), Stop> {
        let options = granit_parser::options! {
            disallow_directives: true,
            bom_inside_document_as_content: true,
            block_scalar_eof_without_line_feed: true,
            block_scalar_indent_at_least_one: true,
            emit_anchor_events: true,
            emit_comments: false,
            flow_nesting_limit: self.limits.max_depth,
            block_nesting_limit: self.limits.max_depth,
        };
        for next in Parser::new_from_str_with_options(self.repaired.for_parser(), options) {
            let (event, span) = next.map_err(Stop::Parser)?;
            let at = self.original(span.start.index());
            match event {
                Event::Scalar { value, style, anchor_id, tag, .. } => {
                    if !style.is_omitted() {
                        self.note_scalar(&value, style.kind(), &span)?;
                    }
                    let value = self.correct(value, style.kind(), &span).map_err(|advice| Fault::syntax(advice, at))?;
                    let value = if style.is_omitted() { Cow::Borrowed("") } else { value };
                    self.scalar(value, style.is_plain(), tag.as_deref(), at, anchor_id)?;
                    self.outline(if style.is_omitted() { Form::Omitted } else { Form::Scalar }, anchor_id, &span);
                }
                Event::MappingStart { style, anchor_id, .. } => self.open(true, style, &span, anchor_id)?,
                Event::SequenceStart { style, anchor_id, .. } => self.open(false, style, &span, anchor_id)?,
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    if self.flow_depth > 0 {
                        self.check_tabs(&span)?;
                        self.flow_depth -= 1;
                    } else {
                        self.block_columns.pop();
                    }
                    self.builder.close()?;
                    let end = self.original(span.end.index());
                    self.outliner.iter_mut().for_each(|outliner| outliner.close(end));
                }
                Event::Alias { anchor_id, .. } => {
                    self.check_tabs(&span)?;
                    self.builder.alias(anchor_id, at)?;
                    self.outline(Form::Alias(anchor_id), 0, &span);
                }
                Event::Anchor { name, .. }
                    if !self.stand_ins.reveal(name.clone(), false).chars().all(is_anchor_character) =>
                {
                    return Err(Fault::syntax(advice::ANCHOR_NAME, at).into());
                }
                Event::StreamEnd { .. } => self.check_tabs(&span)?,
                Event::DocumentStart { .. } if self.builder.graph.root.is_some() => {
                    return Err(Fault::syntax(advice::TEXT_AFTER_END, at).into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn open(&mut self, is_mapping: bool, style: StructureStyle, span: &Span, anchor: usize) -> Result<(), Fault> {
        if self.flow_depth > 0 || style == StructureStyle::Flow {
            self.check_tabs(span)?;
            self.flow_depth += 1;
        } else {
            self.block_columns.push(span.start.col());
        }
        let is_flow = self.flow_depth > 0;
        self.outliner.iter_mut().for_each(|outliner| outliner.open(is_mapping, is_flow, anchor));
        self.builder.open(is_mapping, self.original(span.start.index()), anchor)
    }

    #[inline]
    fn outline(&mut self, form: Form, anchor: usize, span: &Span) {
        if let Some(outliner) = &mut self.outliner {
            outliner.leaf(form, anchor, self.repaired.original(span.end.index()), self.builder.pending_key());
        }
    }

    fn scalar(
        &mut self,
        text: Cow<'a, str>,
        plain: bool,
        tag: Option<&Tag>,
        at: usize,
        anchor: usize,
    ) -> Result<(), Fault> {
        let name = tag.and_then(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:"));
        let may_merge = || tag.map_or(plain, |tag| name.as_deref() == Some("merge") || tag.original() == "!");
        if text == "<<" && may_merge() {
            return self.builder.merge_key(at, anchor);
        }
        let scalar = match name {
            Some(name) => Scalar::tagged(&name, text).map_err(|advice| Fault::syntax(advice, at))?,
            None if plain && tag.is_none() => resolve_plain(&text).unwrap_or_else(|| Scalar::text(text)),
            None => Scalar::text(text),
        };
        self.builder.scalar(scalar, at, anchor)
    }

    /// The value that go-yaml gives a scalar, or the reason that it refuses it.
    fn correct(&self, mut value: Cow<'a, str>, kind: ScalarKind, span: &Span) -> Result<Cow<'a, str>, &'static str> {
        if kind == ScalarKind::DoubleQuoted && matches!(value, Cow::Owned(_)) {
            check_escapes(span.slice(self.text).unwrap_or_default())?;
        }
        if let Some(source) = self.source_with_separators(&value, kind, span) {
            value = separators::restore(&value, kind, &source)?.into();
        }
        let value = self.stand_ins.reveal(value, kind == ScalarKind::DoubleQuoted);
        if kind == ScalarKind::Plain && self.flow_depth > 0 && (value.starts_with(':') || value.contains('?')) {
            return Err(advice::FLOW_INDICATOR);
        }
        Ok(value)
    }

    /// The text of a scalar as it was written, if it has U+2028 or U+2029. A block's starts after its header.
    fn source_with_separators(&self, value: &str, kind: ScalarKind, span: &Span) -> Option<String> {
        let separators = Some(&self.stand_ins.separators).filter(|separators| !separators.is_empty())?;
        let (mut bytes, mut at) = (span.byte_range()?, span.start.index());
        if matches!(kind, ScalarKind::Literal | ScalarKind::Folded) {
            // The span starts at the first line with text, or at the header if there is none.
            let start = if value.bytes().all(|byte| byte == b'\n') {
                bytes.start + self.text.get(bytes.clone())?.find('\n')?
            } else {
                self.text.get(..bytes.start)?.trim_ascii_end().len()
            };
            let start = start + self.text[start..].find('\n')? + 1;
            at += self.text.get(bytes.start..start).map_or(0, |header| header.chars().count());
            at -= self.text.get(start..bytes.start).map_or(0, str::len);
            bytes.start = start;
        }
        let mut later = separators[separators.partition_point(|next| next.0 < self.original(at))..].iter().peekable();
        let restore = |(at, c)| later.next_if(|next| next.0 == self.original(at)).map_or(c, |next| next.1);
        let source: String = (at..).zip(self.text.get(bytes)?.chars()).map(restore).collect();
        source.contains(['\u{2028}', '\u{2029}']).then(|| source.replace("\r\n", "\n"))
    }

    fn note_scalar(&mut self, value: &str, kind: ScalarKind, span: &Span) -> Result<(), Fault> {
        let bytes = span.byte_range().unwrap_or_default();
        if self.has_tabs {
            if matches!(kind, ScalarKind::Literal | ScalarKind::Folded)
                && let Some(tab) = tabs::find_leading_block(self.text, self.gap_start..bytes.start, value)
                    .or_else(|| self.repaired.find_replaced_tab(self.gap_start..bytes.end))
            {
                return Err(Fault::syntax(advice::TAB, self.repaired.original_of_offset(tab)));
            }
            self.check_tabs(span)?;
            self.free_column =
                (kind == ScalarKind::Plain).then(|| self.block_columns.last().map_or(0, |column| column + 1));
        }
        self.last_scalar = if kind == ScalarKind::Plain { bytes } else { bytes.end..bytes.end };
        Ok(())
    }

    /// Checks the text between the last token and the one at `span`, and moves past that one.
    fn check_tabs(&mut self, span: &Span) -> Result<(), Fault> {
        let Some(token) = span.byte_range().filter(|_| self.has_tabs) else { return Ok(()) };
        let (gap, free_column) = (self.gap_start..token.start, self.free_column.take());
        self.gap_start = self.gap_start.max(token.end);
        match tabs::find_in_gap(self.text, gap, free_column).filter(|_| self.flow_depth == 0) {
            Some(tab) => Err(Fault::syntax(advice::TAB, self.repaired.original_of_offset(tab))),
            None => Ok(()),
        }
    }

    fn original(&self, at: usize) -> usize {
        self.repaired.original(at)
    }

    fn parser_fault(&self, error: &ScanError) -> Fault {
        let at = self.original(error.marker().index());
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return self.limits.too_deep().at(at);
        }
        let offset = error.marker().byte_offset().filter(|&offset| self.text.is_char_boundary(offset)).unwrap_or(0);
        // A tab that indents the line is the likely cause of whatever the parser saw. After a bare value, the parser
        // reports the value and not the line with the tab.
        let tab = match error.kind() {
            ErrorKind::TabInPlainScalar => tabs::find_before_content(self.text, offset, 1..usize::MAX),
            _ if self.flow_depth == 0 => tabs::find_before_content(self.text, offset, 0..1),
            _ => None,
        };
        match tab {
            Some(tab) => Fault::syntax(advice::TAB, self.repaired.original_of_offset(tab)),
            None => Fault::syntax(&advice::for_parser(error.kind()), at),
        }
    }

    /// Adds the path, and blames a template if one stands between the last good value and the end of the bad line.
    fn explain(&self, mut fault: Fault) -> Fault {
        fault.place.path = self.builder.path().to_string();
        if !matches!(&fault.cause, Cause::Syntax(message) if message != advice::TAB) {
            return fault;
        }
        let mut newlines = self.text.char_indices().enumerate().filter(|&(_, (_, c))| c == '\n');
        let line_end = newlines
            .find(|&(at, _)| self.original(at) >= fault.offset())
            .map_or(self.text.len(), |(_, (offset, _))| offset);
        // A bare value that reaches the bad line may have swallowed the template.
        let Range { start, end } = self.last_scalar;
        let from = if self.text.get(end..line_end).is_some_and(|rest| !rest.contains('\n')) { start } else { end };
        if let Some(offset) = self.text.get(from..line_end).and_then(advice::find_template) {
            fault.place.offset = Some(self.repaired.original_of_offset(from + offset));
            fault.cause = Cause::Syntax(advice::TEMPLATE.into());
        }
        fault
    }
}

/// Refuses the escapes that YAML 1.2 took over from JSON.
fn check_escapes(source: &str) -> Result<(), &'static str> {
    let mut rest = source.as_bytes();
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        match rest[backslash + 1..] {
            [b'/', ..] => return Err(advice::SLASH_ESCAPE),
            [b'u', b'd' | b'D', b'8'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..] => return Err(advice::SURROGATE_ESCAPE),
            _ => rest = rest.get(backslash + 2..).unwrap_or_default(),
        }
    }
    Ok(())
}
