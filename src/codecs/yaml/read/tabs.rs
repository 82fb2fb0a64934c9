//! Tabs in the indentation. YAML 1.2 allows some that go-yaml refuses, such as on a blank line or after a `-`.

use std::ops::Range;

/// The offset of the first indenting tab in `gap`, which lies between two tokens and outside brackets.
///
/// A bare value takes the whitespace after it as its own, so after one, tabs from `free_column` on are allowed.
pub(super) fn find_in_gap(text: &str, gap: Range<usize>, free_column: Option<usize>) -> Option<usize> {
    let between = text.get(gap.clone())?;
    let whitespace_end = gap.end - between.trim_ascii_start().len();
    let mut line_start = gap.start;
    between.split_inclusive('\n').find_map(|line| {
        line_start += line.len();
        let tab = line_start - line.len() + line.find('\t')?;
        let before_dashes = gap.start + text[gap.start..tab].trim_end_matches([' ', '-', '?', ':']).len();
        let earlier = text[..before_dashes].trim_end_matches(' ');
        let indents = earlier.is_empty() || earlier.ends_with('\n');
        let is_free = tab < whitespace_end && free_column.is_some_and(|column| tab - earlier.len() >= column);
        (indents && !is_free).then_some(tab)
    })
}

/// The offset of the first tab that indents some text, in `lines` counted from the one that holds `offset`.
pub(super) fn find_before_content(text: &str, offset: usize, lines: Range<usize>) -> Option<usize> {
    let mut start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    text[start..].split_inclusive('\n').take(lines.end).enumerate().find_map(|(index, line)| {
        start += line.len();
        let content = line.trim_start_matches([' ', '\t']);
        let tab = line[..line.len() - content.len()].find('\t')?;
        (lines.contains(&index) && !content.trim_ascii().is_empty()).then_some(start - line.len() + tab)
    })
}

/// The offset of a tab that leads a block scalar with no indentation digit, where go-yaml takes it for indentation.
///
/// `gap` ends at the scalar's first text, so the header is on its last line that is not blank.
pub(super) fn find_leading_block(text: &str, gap: Range<usize>, value: &str) -> Option<usize> {
    if !value.trim_start_matches('\n').starts_with('\t') {
        return None;
    }
    let line = text.get(gap.clone())?.trim_ascii_end().rsplit('\n').next()?;
    let header = line.split('#').next()?.rsplit(['|', '>']).next()?;
    (!header.contains(|c: char| c.is_ascii_digit())).then_some(gap.end)
}
