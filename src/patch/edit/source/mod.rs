//! Working an edit into the text that a person wrote.

mod fresh;
mod plan;
mod render;

use super::EditError;
use super::compare::{Leniency, difference};
use crate::codecs::yaml::read::Splitter;
use crate::codecs::yaml::read::outline::{Form, Piece};
use crate::objects::Error;
use crate::objects::yaml::{Document, Whole};
use crate::syntax::{Node, Tree};

fn is_same(left: Node<'_>, right: Node<'_>) -> bool {
    difference(left, right, Leniency::Numbers).is_none()
}

/// The text of a document in which these parts, in order, have new JSON.
pub(super) fn rewrite(whole: &Whole, edits: &[(&Document, &[u8])]) -> Result<String, EditError> {
    edits.iter().try_for_each(|(part, _)| part.check_encoding())?;
    let (written, new) = (whole.source.as_written(), edited_json(&whole.converted.json, edits)?);
    let parse = |json| Tree::parse(json, whole.limits.max_depth).map_err(|fault| Error::from(fault).without_position());
    let (old, new) = (parse(&whole.converted.json)?, parse(&new)?);
    if is_same(old.root(), new.root()) {
        return Ok(written.into());
    }
    let line_end = if written.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) { "\r\n" } else { "\n" };
    let added_end = if written.ends_with('\n') { "" } else { line_end };
    let text = [written, added_end].concat();
    let outline = whole.source.outline(&text, whole.limits).map_err(Error::from)?;
    let attempt = |is_careful| {
        let habits = fresh::Habits::new(&text, &outline, whole.source.is_json, line_end, is_careful);
        let edited = render::document(&text, &outline, habits, old.root(), new.root());
        // A block of text that ends the file needs the line end that the file lacked. Only kubectl would supply it.
        let shorter = edited.strip_suffix(added_end).unwrap_or(&edited);
        let old_end = last_block(&text, &outline);
        let has_new_end = |outline: &Piece| last_block(&edited, outline).is_some_and(|end| Some(end) != old_end);
        let needs_end = !added_end.is_empty() && outline_of(&edited, whole).is_some_and(|it| has_new_end(&it));
        let edited = if needs_end { &edited } else { shorter };
        check(edited, whole, new.root()).map(|()| edited.to_owned())
    };
    attempt(false).or_else(|_| attempt(true))
}

fn outline_of(text: &str, whole: &Whole) -> Option<Piece> {
    let source = Splitter::new(text.as_bytes(), usize::MAX).next()?.ok()?;
    source.outline(text, whole.limits).ok()
}

/// The block scalar that the text ends with, if there is one.
fn last_block<'a>(text: &'a str, mut piece: &Piece) -> Option<&'a str> {
    while let Some(part) = piece.parts().last() {
        piece = &part.value;
    }
    text.get(piece.span.start..).filter(|rest| rest.starts_with(['|', '>']))
}

/// How many aliases the text of a document has.
pub(super) fn alias_count(text: &str, whole: &Whole) -> usize {
    let mut count = 0;
    if let Some(outline) = text.contains('*').then(|| outline_of(&format!("{text}\n"), whole)).flatten() {
        plan::walk(&outline, &mut |piece| count += usize::from(matches!(piece.form, Form::Alias(_))));
    }
    count
}

fn edited_json(json: &[u8], edits: &[(&Document, &[u8])]) -> Result<Vec<u8>, EditError> {
    let (mut edited, mut copied) = (Vec::with_capacity(json.len()), 0);
    for (part, new) in edits {
        edited.extend_from_slice(json.get(copied..part.range.start).ok_or(EditError::StrayDocument)?);
        copied = part.range.end;
        let (own, shown, new) = (Node::of(&json[part.range.clone()]), Node::of(part.as_json()), Node::of(new));
        if own.text.len() == shown.text.len() || !new.is_object() {
            edited.extend_from_slice(new.text);
            continue;
        }
        // An item was shown with its list's kind, which it did not have.
        let is_lent = |key: &str, value| {
            matches!(key, "apiVersion" | "kind")
                && own.get(key).is_none()
                && shown.get(key).is_some_and(|it| is_same(it, value))
        };
        let members = new.members().filter(|member| !is_lent(&member.key, member.value));
        let members: Vec<_> = members.map(|member| [member.lead, member.value.text].concat()).collect();
        edited.extend([b"{", &members.join(&b',')[..], b"}"].concat());
    }
    edited.extend_from_slice(&json[copied..]);
    Ok(edited)
}

/// Reads the text back, as one document with the wanted value.
fn check(text: &str, whole: &Whole, wanted: Node<'_>) -> Result<(), EditError> {
    let mut limits = whole.limits;
    limits.max_bytes = limits.max_bytes.saturating_add(wanted.text.len().saturating_mul(2));
    let mut sources = Splitter::new(text.as_bytes(), usize::MAX);
    let source = sources.next().and_then(Result::ok).filter(|_| sources.next().is_none());
    let json =
        source.and_then(|source| source.to_json(limits).ok()?).map(|converted| converted.json).unwrap_or_default();
    let tree = Tree::parse(&json, limits.max_depth).map_err(|_| EditError::Unwritable { path: String::new() })?;
    let wrong = difference(wanted, tree.root(), Leniency::Numbers);
    wrong.map_or(Ok(()), |path| Err(EditError::Unwritable { path: path.to_string() }))
}
