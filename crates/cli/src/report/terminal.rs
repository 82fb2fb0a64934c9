//! Findings for people: the line of the source, with a caret.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use k8s_types::yaml::Document;
use k8s_types::{Error, KindInfo, LAST_APPLIED_ANNOTATION, Location};
use serde::de::IgnoredAny;

use super::{Finding, Level, printable};

/// Each is looked up from the start of its document.
const MOST_EXCERPTS: usize = 200;
const ENDS_OF_WORDS: [char; 5] = [' ', ':', ',', '}', ']'];
const MOST_CHARACTERS_AFTER: usize = 200;

/// A line that may be shown.
pub struct Excerpt {
    text: String,
    /// The caret's offset in it.
    at: usize,
}

impl Excerpt {
    /// Adds to the findings of a document where their words end, and the lines that cannot have a Secret's data.
    pub fn add_to(findings: &mut [Finding], document: &Document) {
        for finding in findings.iter_mut().take(MOST_EXCERPTS) {
            let Some((line, column)) = document.line_of(&finding.location) else { continue };
            let word = line.chars().skip(column.saturating_sub(1)).take_while(|it| !ENDS_OF_WORDS.contains(it));
            finding.end_column = finding.location.column().map(|start| start + word.count());
        }
        if findings.is_empty() || may_be_secret(document) {
            return;
        }
        let has_copy = memchr::memmem::find(document.as_json(), b"last-applied-configuration").is_some();
        for finding in findings.iter_mut().take(MOST_EXCERPTS) {
            finding.excerpt = Self::new(document, &finding.location, has_copy);
        }
    }

    fn new(document: &Document, location: &Location, has_copy: bool) -> Option<Self> {
        let (line, column) = document.line_of(location)?;
        // The annotation's value shares a line with another field only if a comma parts them.
        let is_near_copy = location.path().contains(LAST_APPLIED_ANNOTATION)
            || line.contains("last-applied")
            || line.trim_end().trim_end_matches(',').contains(',');
        if has_copy && is_near_copy {
            return None;
        }
        let shown = line.chars().take(column + MOST_CHARACTERS_AFTER);
        let text: String = shown.map(|it| if it.is_control() { ' ' } else { it }).collect();
        let at = text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at);
        Some(Self { text, at })
    }
}

/// A Secret may be inside another object, have a misspelled kind, or have run into the next document for want of a `---`.
/// An alias can bring one item's text into another, so a list counts as a whole.
fn may_be_secret(document: &Document) -> bool {
    let (name, json) = (document.type_name(), document.as_json());
    let has_two_kinds = || match document.decode_with::<IgnoredAny>(&document.options().strict(true)) {
        Err(Error::Strict(findings)) => findings.iter().any(|finding| finding.location.path().ends_with("kind")),
        _ => false,
    };
    name.kind().is_empty()
        || name.kind().to_lowercase().contains("secret")
        || [r#""Secret""#, r#""stringData""#].iter().any(|word| memchr::memmem::find(json, word.as_bytes()).is_some())
        || document.field("data").is_some() && KindInfo::find(name.api_version(), name.kind()).is_none()
        || has_two_kinds()
        || document.items().iter().flatten().any(may_be_secret)
}

pub fn print_with_source(finding: &Finding) {
    let (file, text) = (printable(&finding.file), printable(&finding.text()));
    let level =
        if finding.level == Level::Error { annotate_snippets::Level::ERROR } else { annotate_snippets::Level::WARNING };
    let (group, origin) = (Group::with_title(level.primary_title(text)), Origin::path(&*file));
    let group = match (&finding.excerpt, finding.location.line().zip(finding.location.column())) {
        (Some(Excerpt { text, at }), Some((line, _))) => {
            let word = text[*at..].find(ENDS_OF_WORDS).unwrap_or(text.len() - at);
            let caret = AnnotationKind::Primary.span(*at..at + word);
            group.element(Snippet::source(text).path(&*file).line_start(line).annotation(caret))
        }
        (None, Some((line, column))) => group.element(origin.line(line).char_column(column)),
        (_, None) => group.element(origin),
    };
    // There is nowhere left to report a closed standard error.
    let _ = writeln!(anstream::stderr(), "{}\n", Renderer::styled().render(&[group]));
}
