//! Text that we read differently on purpose, rewritten so that Go reads it as we promise to.

use crate::Answer;
use crate::reading::Reading;

pub const ODD_CORNER: &str = "odd_corners_follow_yaml_1_2";

/// The new text, and the test of the first difference that changed it. `ours` and `go` are for the old one.
pub fn respell(text: &str, ours: &Reading, go: &Answer) -> (String, Option<&'static str>) {
    let (mut text, mut difference) = (text.to_owned(), None);
    let mut edit = |test, rewrite: fn(&str) -> String| {
        let rewritten = rewrite(&text);
        difference = difference.or((rewritten != text).then_some(test));
        text = rewritten;
    };
    edit("empty_documents_are_skipped_and_not_counted", without_lone_end_markers);
    edit("empty_documents_are_skipped_and_not_counted", |text| off_the_first_line(text, "---#"));
    edit("only_ascii_space_may_precede_a_json_stream", |text| off_the_first_line(text, "\u{a0}"));
    if go.documents.last().is_some_and(|last| last.parse::<f64>().is_ok()) && !go.error.is_empty() {
        edit("json_gives_way_to_yaml_until_it_has_two_values", with_separator_before_a_digit);
    }
    if go.error.contains("expected ',' or") && ours.documents.len() >= go.documents.len() {
        edit(ODD_CORNER, with_keys_in_braces_on_one_line);
    }
    if go.error.contains("expected whitespace") {
        edit(ODD_CORNER, with_space_between_tag_and_brace);
    }
    edit(ODD_CORNER, with_plain_tags);
    edit(ODD_CORNER, |text| match text.contains('[') {
        true => text.replace("\":,", "\": ,").replace("':,", "': ,"),
        false => text.into(),
    });
    (text, difference)
}

fn off_the_first_line(text: &str, start: &str) -> String {
    if text.starts_with(start) { format!("#\n{text}") } else { text.into() }
}

fn without_lone_end_markers(text: &str) -> String {
    let (mut is_in_json, mut is_in_document) = (text.trim_start().starts_with('{'), false);
    let is_kept = |line: &&str| {
        let content = line.trim();
        if line.trim_end() == "..." && !is_in_document {
            return false;
        }
        is_in_json &= content.is_empty() || line.starts_with(['{', '}', ' ']);
        let is_content = !is_in_json && !content.is_empty() && !content.starts_with('#');
        is_in_document = !line.starts_with("---") && (is_in_document || is_content);
        true
    };
    text.split_inclusive('\n').filter(is_kept).collect()
}

fn with_separator_before_a_digit(text: &str) -> String {
    let digit = text.match_indices('\n').find(|(at, _)| text[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    match digit {
        Some((at, _)) if text.trim_start().starts_with('{') => format!("{}\n---{}", &text[..at], &text[at..]),
        _ => text.into(),
    }
}

fn with_keys_in_braces_on_one_line(text: &str) -> String {
    let (mut joined, mut is_joining) = (String::new(), false);
    for line in text.split_inclusive(['\n', '\r']) {
        joined += if is_joining { line.trim_start_matches(' ') } else { line };
        is_joining = joined.matches(['{', '[']).count() > joined.matches(['}', ']']).count() && !line.contains(" #");
        if is_joining {
            joined.truncate(joined.trim_end().len());
            joined.push(' ');
        }
    }
    joined
}

fn with_space_between_tag_and_brace(text: &str) -> String {
    let word = |word: &str| if word.starts_with('!') { word.replacen('}', " }", 1) } else { word.into() };
    text.split_inclusive([' ', '\n', '\t']).map(word).collect()
}

/// In YAML 1.2 a tag may have a `#`, and ends at a comma.
fn with_plain_tags(text: &str) -> String {
    let word = |word: &str| match word.split_once('!') {
        Some((start, tag)) if start.chars().all(|c| "[{".contains(c)) && !tag.starts_with('<') => {
            format!("{start}!{}", tag.replace('#', "%23").replacen(',', if start.is_empty() { "," } else { " ," }, 1))
        }
        _ => word.into(),
    };
    text.split_inclusive([' ', '\n', '\t']).map(word).collect()
}
