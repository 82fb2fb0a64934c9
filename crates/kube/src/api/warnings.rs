//! The text of `Warning` headers.

use http::HeaderMap;
use http::header::WARNING;

/// Each header is a list of `CODE AGENT "TEXT"`, with an optional quoted date. One in another form is passed on whole.
pub(super) fn texts(headers: &HeaderMap) -> impl Iterator<Item = String> {
    headers.get_all(WARNING).iter().flat_map(|header| {
        let header = String::from_utf8_lossy(header.as_bytes());
        quoted_texts(&header).unwrap_or_else(|| vec![header.into()])
    })
}

fn quoted_texts(header: &str) -> Option<Vec<String>> {
    let (mut characters, mut texts, mut awaits_text) = (header.chars(), Vec::new(), true);
    while let Some(character) = characters.next() {
        match character {
            ',' => awaits_text = true,
            '"' => texts.extend(Some(until_quote(&mut characters)?).filter(|_| std::mem::take(&mut awaits_text))),
            _ => {}
        }
    }
    (!awaits_text).then_some(texts)
}

fn until_quote(characters: &mut impl Iterator<Item = char>) -> Option<String> {
    let mut text = String::new();
    loop {
        match characters.next()? {
            '"' => return Some(text),
            '\\' => text.push(characters.next()?),
            other => text.push(other),
        }
    }
}
