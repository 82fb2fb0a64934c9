//! Causes of syntax errors that come with copying text, and that the parser's message does not name.

use super::advice::LONE_RETURN;

const FENCE: &str = "a Markdown code fence is not YAML; remove this line";
const COMMENT: &str = "neither JSON nor YAML has `//` or `/* */` comments; remove the comment";
const NO_BREAK_SPACE: &str = "a no-break space (U+00A0) on this line or the one above does not count as a space";

/// Improves the `message` of an error in `text`, at the line with this index. Returns another line to blame.
pub fn explain(text: &str, line: usize, message: &mut String) -> Option<usize> {
    // A bare value takes in the lines that follow it, so the parser may stop a little after the cause.
    let near = || text.split('\n').enumerate().take(line + 1).skip(line.saturating_sub(2));
    for (index, content) in near() {
        if content.starts_with("```") {
            *message = FENCE.into();
            return Some(index);
        }
        if ["// ", "/* "]
            .iter()
            .any(|mark| content.starts_with(mark) || index == line && content.trim().starts_with(mark))
        {
            *message = COMMENT.into();
            return Some(index);
        }
    }
    let has_false_space =
        |content: &str| content.contains(":\u{a0}") || content.trim_start_matches([' ', '-']).starts_with('\u{a0}');
    if near().any(|(index, content)| index + 1 >= line && has_false_space(content)) {
        *message = format!("{message}; {NO_BREAK_SPACE}");
    } else if near().any(|(index, content)| index == line && content.contains("\r---")) {
        *message = format!("{message}; {LONE_RETURN}");
    }
    None
}
