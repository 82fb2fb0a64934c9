use std::io::{self, BufReader, Read};

use super::*;

/// Each item as `document@line:column`, then its JSON or its fault. Every buffer size must give the same.
fn outline_within(input: &[u8], max_bytes: usize) -> Vec<String> {
    let describe = |source: Result<Source, Fault>| {
        let source = source?;
        let json = source.to_json(Limits { max_depth: 128, max_bytes: 1 << 20 })?.map_or(b"none".into(), |it| it.json);
        Ok(format!("{}@{}:{} {}", source.document, source.line, source.column, String::from_utf8(json).unwrap()))
    };
    let failed = |fault: Fault| {
        let (document, (line, column)) = (fault.place.document.unwrap(), fault.place.line_and_column.unwrap());
        let cause = if matches!(fault.cause, Cause::Limit(Limit::DecodedSize, _)) { "Size" } else { "Syntax" };
        format!("{document}@{line}:{column} {cause}: {fault}")
    };
    let [whole, pieces @ ..] = [1 << 16, 1, 2, 3, 7].map(|capacity| {
        let splitter = Splitter::new(BufReader::with_capacity(capacity, input), max_bytes);
        splitter.map(|source| describe(source).unwrap_or_else(failed)).collect::<Vec<_>>()
    });
    pieces.iter().for_each(|outline| assert_eq!(*outline, whole));
    whole
}

#[track_caller]
fn assert_starts(outline: Vec<String>, expected: &[&str]) {
    let agrees = outline.iter().zip(expected).all(|(item, start)| item.starts_with(start));
    assert!(agrees && outline.len() == expected.len(), "{outline:#?}");
}

#[track_caller]
fn assert_splits(input: impl AsRef<[u8]>, expected: &[&str]) {
    assert_starts(outline_within(input.as_ref(), 1 << 20), expected);
}

#[test]
fn empty_documents_are_skipped_and_not_counted() {
    assert_splits("", &[]);
    assert_splits("---#note\n\n---\n...\n---", &[]);
    assert_splits(
        "# licence\n---\na: 1\n--- # next\n---\t\nnull\n---\nb: |\n  x\n  ---\n...\n---\nc: |\n  y",
        &[r#"1@3:1 {"a":1}"#, "2@6:1 none", r#"3@8:1 {"b":"x\n---\n"}"#, r#"4@13:1 {"c":"y\n"}"#],
    );
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    for line_end in ["\n", "\r\n"] {
        let text = "a: é😀\n---\nb: |\n  x\n".replace('\n', line_end);
        let marked = format!("\u{feff}{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for input in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_splits(input, &[r#"1@1:1 {"a":"é😀"}"#, r#"2@3:1 {"b":"x\n"}"#]);
        }
        for unmarked in [&little[2..], &big[2..]] {
            assert_splits(unmarked, &["1@1:1 Syntax: the input looks like UTF-16 without"]);
        }
    }
}

#[test]
fn malformed_characters_are_replaced() {
    assert_splits(b"a: caf\xe9 \xf0\x9f", &["1@1:1 {\"a\":\"caf\u{fffd} \u{fffd}\"}"]);
    assert_splits(b"\xef\xbb\xbfa: \xe9", &["1@1:1 {\"a\":\"\u{fffd}\"}"]);
    assert_splits(b"\xff\xfea\0\x00\xd8b\0c", &["1@1:1 \"a\u{fffd}b\u{fffd}\""]);
}

#[test]
fn a_mark_may_start_any_document() {
    assert_splits("---\n\u{feff}a: 1\n---\n\u{feff}b: 2\n", &[r#"1@2:1 {"a":1}"#, r#"2@4:1 {"b":2}"#]);
}

#[test]
fn text_after_an_end_marker_is_read_or_refused() {
    assert_splits("---\n...\na: 1\n...\n---\nb: 2\n...\nc: 3\n", &[r#"1@2:1 {"a":1}"#, "2@8:1 Syntax: text follows"]);
}

#[test]
fn only_ascii_space_may_precede_a_json_stream() {
    assert_splits("\u{a0}{: v", &["1@1:1 {\"\u{a0}{\":\"v\"}"]);
}

#[test]
fn a_bad_document_or_separator_hides_no_other() {
    assert_splits(
        "a: 1\n----\nb: 2\n--- {c: 3}\n---\nd: [\n---\n%YAML 1.1\n---\ne: 5\n",
        &[
            r#"1@1:1 {"a":1}"#,
            "2@2:4 Syntax: a line that starts with `---`",
            r#"2@3:1 {"b":2}"#,
            "3@4:5 Syntax: a line that starts with `---`",
            "4@6:4 Syntax: the brackets",
            "5@8:1 Syntax: kubectl does not read directives",
            r#"5@10:1 {"e":5}"#,
        ],
    );
}

#[test]
fn a_separator_line_hides_no_document_behind_a_carriage_return() {
    let refused = |place: &str| format!("{place} Syntax: a `---` next to a lone carriage return");
    assert_splits("---\ra: 1\r", &[&refused("1@1:5")]);
    assert_splits("--- # note\ra: 1\r", &[&refused("1@1:12")]);
    assert_splits("a: 1\n---\r# note\rb: 2\r", &[r#"1@1:1 {"a":1}"#, &refused("2@2:12")]);
    assert_splits("--- # note\r\r# more\r\na: 1\n---\r", &[r#"1@2:1 {"a":1}"#]);
}

#[test]
fn json_values_follow_one_another() {
    assert_splits(
        "\n {\"é\": \"\\/}\\\"\"}{}\n[1.0] null 7 \"s\"",
        &[r#"1@2:2 {"é": "\/}\""}"#, "2@2:16 {}", "3@3:1 [1.0]", "4@3:7 none", "5@3:12 7", r#"6@3:14 "s""#],
    );
}

#[test]
fn json_gives_way_to_yaml_until_it_has_two_values() {
    assert_splits("{a: 1.0}\n---\nb: 2", &[r#"1@1:1 {"a":1}"#, r#"2@3:1 {"b":2}"#]);
    assert_splits("{\"a\": 1.0,}", &[r#"1@1:1 {"a":1}"#]);
    assert_splits("{} # note\n---\n{\"b\": 2.0}", &["1@1:1 {}", r#"2@3:1 {"b":2}"#]);
    assert_splits("{}\n  1a: 1\n  b: 2", &["1@1:1 {}", r#"2@2:1 {"1a":1,"b":2}"#]);
    assert_splits("{}\n{}\n---\na: 1", &["1@1:1 {}", "2@2:1 {}", "3@3:1 Syntax: `---` cannot", r#"3@4:1 {"a":1}"#]);
    assert_splits("{{ if .x }}\na: 1", &["1@1:1 Syntax: this looks like an unrendered"]);
    assert_splits("{\"a\": {{ .x }}}", &["1@1:7 Syntax: this looks like an unrendered"]);
}

#[test]
fn a_bad_json_value_hides_no_other() {
    assert_splits(
        "{\"a\":1\n{\"b\":2}\n{\"c\":\"cut\n{\n \"d\" 4\n}\n?\n{}\n{\"e\":[",
        &[
            "1@2:1 Syntax: invalid JSON",
            r#"2@2:1 {"b":2}"#,
            "3@3:10 Syntax: invalid JSON",
            "4@5:6 Syntax: invalid JSON: expected `:`",
            "5@8:1 {}",
            "6@9:7 Syntax: the JSON ends early",
        ],
    );
}

#[test]
fn a_document_past_the_limit_is_skipped() {
    let long = "x".repeat(100);
    let yaml = format!("a: 123456\n---\nb: 1234567\n---\n{long}\n{long}\n---\nc: 1");
    assert_starts(outline_within(yaml.as_bytes(), 10), &["1@1:1 {", "2@3:1 Size", "3@5:1 Size", r#"4@8:1 {"c":1}"#]);
    let json = format!("{{\"a\":1234}}{{\"{long}\":1}}{{}}");
    assert_starts(outline_within(json.as_bytes(), 10), &["1@1:1 {", "2@1:11 Size", "3@1:117 {}"]);
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::ConnectionReset.into())
    }
}

#[test]
fn documents_arrive_before_the_rest_is_read_and_an_io_error_ends_the_stream() {
    for start in ["a: 1\n---\nb:", "{\"a\":1}"] {
        let mut splitter = Splitter::new(BufReader::new(start.as_bytes().chain(Broken)), 1 << 20);
        assert_eq!(splitter.next().unwrap().unwrap().document, 1);
        let fault = splitter.next().unwrap().err().unwrap();
        assert!(matches!(&fault.cause, Cause::Io(error) if error.kind() == io::ErrorKind::ConnectionReset));
        assert!(fault.place.document == Some(2) && splitter.next().is_none());
    }
}
