//! Descriptions as doc comments that are only text.

use serde_json::Value;

use crate::{items, text};

const WIDTH: usize = 110;

/// The description of a schema, with the values that it takes and its default.
pub(crate) fn describe(schema: &Value) -> String {
    let mut all = text(&schema["description"]).to_owned();
    let choices = Vec::from_iter(items(&schema["enum"]).iter().map(Value::to_string));
    if !choices.is_empty() {
        all += &format!("\n\nOne of {}.", choices.join(", "));
    }
    if matches!(schema["default"], Value::Bool(_) | Value::Number(_) | Value::String(_)) {
        all += &format!("\n\nThe default is {}.", schema["default"]);
    }
    all
}

/// One struct may stand for parts that take different values.
pub(crate) fn keep_shared_facts(kept: &mut String, other: &str) {
    let start = |text: &str| text.rfind("\n\nOne of ").or(text.rfind("\n\nThe default is ")).unwrap_or(text.len());
    if kept[start(kept)..] != other[start(other)..] {
        kept.truncate(start(kept));
    }
}

/// Lines are joined and broken anew, so that none is indented as code is. An item of a list gets a line of its own.
pub(crate) fn comment(description: &str, indent: &str) -> String {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for source in description.lines().map(str::trim) {
        if !line.is_empty() && (source.is_empty() || source.starts_with("- ") || source.starts_with("* ")) {
            lines.extend([std::mem::take(&mut line), String::new()]);
        }
        for word in
            source.split(|it: char| it.is_whitespace() || it.is_control()).map(escape).filter(|it| !it.is_empty())
        {
            if !line.is_empty() && indent.len() + line.len() + word.len() > WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            let shown = if line.is_empty() { escape_start(word) } else { word };
            line = format!("{line} {shown}");
        }
    }
    lines.push(line);
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines.iter().map(|line| format!("{indent}///{line}\n")).collect()
}

/// One word, with no Markdown, HTML or link left in it.
pub(crate) fn escape(word: &str) -> String {
    let mut escaped = String::new();
    // The compiler refuses these, which change the direction of text.
    for character in word.chars().filter(|it| !matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')) {
        if "\\`*_[]<>&~|$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped.replace("://", "\\://")
}

/// At the start of a line, these would make a heading, a list or a rule.
fn escape_start(mut word: String) -> String {
    let at = word.find(|it: char| !it.is_ascii_digit()).unwrap_or(0);
    let marks: &[char] = if at == 0 { &['#', '-', '+', '=', ':'] } else { &['.', ')'] };
    if word[at..].starts_with(marks) {
        word.insert(at, '\\');
    }
    word
}
