//! Messages that say what to do. None of them repeats the text of a value.

use granit_parser::ErrorKind;

use crate::syntax::Fault;

pub const UTF16_WITHOUT_MARK: &str = "the input looks like UTF-16 without a byte order mark; save it as UTF-8";
pub const TEXT_AFTER_SEPARATOR: &str =
    "a line that starts with `---` separates documents, and only a comment may follow; move the rest to its own line";
pub const LONE_RETURN: &str =
    "a `---` next to a lone carriage return separates nothing, so save the file with LF or CRLF";
pub const SEPARATOR_IN_JSON: &str =
    "`---` cannot follow a stream of JSON values; put it between all of the documents or none of them";
pub const TEXT_AFTER_END: &str =
    "text follows the end of the document; check its indentation, or start a new document with a `---` line";
pub const DIRECTIVE: &str = "kubectl does not read directives such as `%YAML`; remove this line";
pub const TAB: &str = "a tab cannot indent YAML; use spaces";
pub const TEMPLATE: &str =
    "this looks like an unrendered `{{ }}` template; render it first, or quote the value if the braces are text";
pub const CONTROL_CHARACTER: &str =
    "YAML cannot hold a raw control character; remove it, or write it as an escape in double quotes";
pub const COLLECTION_KEY: &str = "a mapping or a list cannot be a key; quote the key if it is text";
pub const NULL_KEY: &str = "a key cannot be empty or null; quote the key if it is text";
pub const HUGE_KEY: &str = "this key is too large an integer; quote it";
pub const NOT_FINITE: &str = "JSON has no infinity or NaN (`.inf`, `.nan`); use a number, or quote the value";
pub const BAD_MERGE: &str =
    "`<<` merges a mapping, an alias of one, or a list of those; quote the `<<` if it is an ordinary key";
pub const CYCLE: &str = "this alias is inside the value that it names; refer to an anchor whose value has ended";
pub const ANCHOR_NAME: &str =
    "an anchor's name can have only letters, digits, `-` and `_`; quote the value if its `&` is text";
pub const BAD_BINARY: &str = "a `!!binary` value must be padded base64";
pub const WRONG_TAG: &str = "the value is not of the type that its `!!` tag names; correct it or remove the tag";
pub const FLOW_INDICATOR: &str = "inside `[ ]` or `{ }`, quote a value that has a `?` or starts with `:`";
pub const SLASH_ESCAPE: &str = "kubectl does not read the escape `\\/` in YAML; write `/`";
pub const SURROGATE_ESCAPE: &str =
    "kubectl does not read surrogate escapes in YAML; write the character itself, or `\\U` and eight hex digits";
pub const FOLDED_SEPARATOR: &str =
    "this `>` block has a Unicode line or paragraph separator (U+2028, U+2029); remove it, or use a `|` block";

pub fn for_parser(kind: &ErrorKind) -> String {
    use ErrorKind::*;
    let message = match kind {
        TabNotAllowed
        | TabInBlockIndentation
        | TabAtBlockScalarStart
        | TabInIndentation
        | TabInPlainScalar
        | InvalidBlockEntryWhitespace => TAB,
        DirectiveDisallowed | MissingDocumentEndBeforeDirective => DIRECTIVE,
        ExpectedDocumentStart | InvalidDocumentEnd => TEXT_AFTER_END,
        InvalidLowSurrogateHexEscape | InvalidLowSurrogate | MissingLowSurrogate | UnpairedLowSurrogate => {
            SURROGATE_ESCAPE
        }
        UnexpectedCharacter { .. } | MisplacedFlowCollectionEnd | MissingAnchorOrAliasName => {
            "a bare value cannot start with this character; quote the value"
        }
        UnknownAnchor => "no anchor of this name comes earlier in the document; quote the value if its `*` is text",
        MappingValueNotAllowed | InvalidColonPlacement => {
            "a key cannot start here; check the indentation, or quote the value if it has `: ` or ends in `:`"
        }
        SimpleKeyExpected | InvalidSimpleKey => "expected `key: value`; check the indentation and the space after `:`",
        ExpectedBlockMappingKey => "expected a key in line with the ones above; check the indentation and the quoting",
        ExpectedBlockSequenceEntry => "expected a `- ` in line with the ones above; check the indentation",
        BlockEntryInFlowCollection => "inside `[ ]` or `{ }`, quote a value that starts with `- `",
        BlockSequenceEntryNotAllowed => "a list cannot start here; put `- ` on a new line, or quote the value",
        InvalidBlockScalarIndent => "this line is indented less than its `|` or `>` block; check the indentation",
        InvalidBlockScalarHeader => {
            "the text of a `|` or `>` block starts on the next line; move it or quote the value"
        }
        UnclosedQuotedScalar | DocumentIndicatorInQuotedScalar => "this quote is never closed; add the closing quote",
        InvalidTrailingSingleQuotedScalar => "text follows the closing quote; write `''` for a quote inside the value",
        InvalidTrailingDoubleQuotedScalar => {
            "text follows the closing quote; write `\\\"` for a quote inside the value"
        }
        UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape | InvalidUnicodeEscape => {
            "this is not a valid escape; write `\\\\` for a backslash, or use single quotes"
        }
        CommentNotSeparated => "put a space before the `#` of a comment",
        CommentInterceptedScalar => "a comment cannot interrupt a value; check the indentation, or quote the value",
        UnclosedFlowCollection { .. } | MismatchedFlowCollectionEnd { .. } => {
            "the brackets do not pair up; close them, or quote the value if they are text"
        }
        other => return format!("invalid YAML: {other}"),
    };
    message.to_owned()
}

/// The message for the malformed JSON `text`, which `following` follows, and its offset in `text`.
pub fn for_json(fault: &Fault, text: &str, following: &str) -> (String, usize) {
    if text.ends_with('{') && following.starts_with('{') {
        return (TEMPLATE.to_owned(), text.len() - 1);
    }
    if fault.offset() == text.len() {
        let message = if following.trim_ascii_start().is_empty() {
            "the JSON ends early; close its quotes and brackets"
        } else {
            "invalid JSON: unexpected text; check the quotes, commas and brackets before it"
        };
        return (message.to_owned(), text.len());
    }
    (format!("invalid JSON: {fault}"), fault.offset())
}

/// The offset of the first `{{` in `text` that is outside quotes and comments.
pub fn find_template(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut closer = None;
    let mut offset = 0;
    while let Some(&byte) = bytes.get(offset) {
        let starts_token = offset == 0 || b" \t\n[{,".contains(&bytes[offset - 1]);
        match (closer, byte) {
            (Some(b'"'), b'\\') => offset += 1,
            (Some(b'\''), b'\'') if bytes.get(offset + 1) == Some(&b'\'') => offset += 1,
            (Some(end), _) if byte == end => closer = None,
            (None, b'"' | b'\'') if starts_token => closer = Some(byte),
            (None, b'#') if starts_token => closer = Some(b'\n'),
            (None, b'{') if bytes.get(offset + 1) == Some(&b'{') => return Some(offset),
            _ => {}
        }
        offset += 1;
    }
    None
}
