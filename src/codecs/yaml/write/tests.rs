use serde_json::{Value, json};

use super::from_json;
use crate::codecs::yaml::read::{Limits, Splitter};
use crate::syntax::fault::{Cause, Limit};

fn yaml(json: impl ToString) -> String {
    from_json(json.to_string().as_bytes()).unwrap()
}

#[test]
fn collections_have_kubectls_layout() {
    let json = r#" { "b" : [ [1, []], {"x": {}, "w": [null]} ], "a": 1, "\u0061": {"c": true} } "#;
    assert_eq!(yaml(json), "a:\n  c: true\nb:\n- - 1\n  - []\n- w:\n  - null\n  x: {}\n");
    let long = "k".repeat(129);
    assert_eq!(
        yaml(json!({ &long: [1, 2], "a\nb": {"c": 1} })),
        format!("? |-\n  a\n  b\n: c: 1\n? {long}\n: - 1\n  - 2\n")
    );
}

#[test]
fn numbers_have_gos_spelling() {
    let json = "[-0, 1.0, 1e6, 1000000, 1234567.5, 0.0001, 1e-5, 18446744073709551615, 18446744073709551616]";
    let spelled = "0 1 1e+06 1000000 1.2345675e+06 0.0001 1e-05 18446744073709551615 1.8446744073709552e+19";
    assert_eq!(yaml(json), spelled.split(' ').map(|number| format!("- {number}\n")).collect::<String>());
}

#[test]
fn strings_take_gos_style() {
    for text in ["web", "1.2.3", "10.0.0.1", "100m", "-x", "a:b", "a#b", ".", "é", "it's", "1:60", "2001-2-30"] {
        assert_eq!(yaml(json!(text)), format!("{text}\n"));
    }
    for text in ["", "y", "~", "089", "1e3", "1:30", "2001-2-3", "2001-12-14T21:59:43Z", ".inf"] {
        assert_eq!(yaml(json!(text)), format!("\"{text}\"\n"));
    }
    for text in ["*", "- a", "-", "---", "...", " a", "a ", "a: b", "a #b", "a:", "{{ a }}"] {
        assert_eq!(yaml(json!(text)), format!("'{text}'\n"));
    }
    for (text, written) in [
        ("a\nb", "|-\n  a\n  b"),
        (" a\n\nb\n", "|2\n   a\n\n  b"),
        ("a\n\n", "|+\n  a\n"),
        ("a \nb", r#""a \nb""#),
        ("\t\x01😀", r#""\t\x01\U0001F600""#),
    ] {
        assert_eq!(yaml(json!({ "k": text })), format!("k: {written}\n"));
    }
    assert_eq!(yaml(r#""\ud83d\ude00\ud83d\/""#), "\"\\U0001F600\u{fffd}/\"\n");
}

#[test]
fn long_lines_fold_at_a_space_past_column_80() {
    let word = "w".repeat(77);
    assert_eq!(yaml(json!({ "k": format!("{word} a  b c") })), format!("k: {word} a  b\n  c\n"));
    assert_eq!(yaml(json!({ "k": format!("\t{word}  b") })), format!("k: \"\\t{word}\n  \\ b\"\n"));
}

#[test]
fn what_go_would_lose_or_another_reader_retype_is_quoted() {
    for text in ["<<", "=", "1e400", "0x1FFFFFFFFFFFFFFFF", "2001-02-30", "2001-12-14 21:59:43.10 -5"] {
        assert_eq!(yaml(json!({ text: text })), format!("\"{text}\": \"{text}\"\n"));
    }
    assert_eq!(yaml(json!("\x7f\u{85}\u{9f}\u{ffff}")), "\"\\x7F\\N\\x9F\\uFFFF\"\n");
    assert_eq!(yaml(json!("a\u{2028}b\u{2029}")), "\"a\\Lb\\P\"\n");
    assert_eq!(yaml(json!("\u{a0}{a")), "'\u{a0}{a'\n");
}

#[test]
fn keys_have_gos_order_and_a_fixed_one_where_that_has_cycles() {
    let sorted = |keys: &[&str]| {
        let entries: Vec<_> = keys.iter().map(|key| format!("\"{key}\":0")).collect();
        yaml(format!("{{{}}}", entries.join(","))).replace('"', "").replace(": 0\n", " ")
    };
    let mut rng = fastrand::Rng::with_seed(1);
    for expected in ["_x 1 9 10 B a a-b a1 a01 a9 a10 aB ", "v1 v10 v1alpha1 "] {
        let mut keys: Vec<_> = expected.split_whitespace().collect();
        rng.shuffle(&mut keys);
        assert_eq!(sorted(&keys), expected);
    }
    let cyclic: Vec<_> = (0..200).flat_map(|number| [format!("{number}"), format!("{number}a")]).collect();
    let mut keys: Vec<_> = cyclic.iter().map(String::as_str).collect();
    let first = sorted(&keys);
    rng.shuffle(&mut keys);
    assert_eq!((sorted(&keys), first.split_whitespace().count()), (first.clone(), 400));
}

#[test]
fn bad_json_is_an_error() {
    for json in ["", "[1,]", "{\"a\"}", "{\"a\":1,}", "[1] 2", "\"a", "\"\\é\"", "\"\\u12\"", "nul", "01"] {
        assert!(matches!(from_json(json.as_bytes()).unwrap_err().cause, Cause::Syntax(_)), "{json}");
    }
}

#[test]
fn a_thousand_levels_fit_a_small_stack() {
    let check = || {
        for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
            let nested = |depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
            assert!(yaml(nested(1000)).ends_with(" 1\n"));
            assert!(matches!(from_json(nested(1001).as_bytes()).unwrap_err().cause, Cause::Limit(Limit::Depth, _)));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn any_string_survives_writing_and_reading() {
    let parts: Vec<_> =
        "a;some words ;some words ; ; ;\n;\n;\t;\r;-;---;...;:;?;#;,;[;];{;};&;*;!;|;>;';\";\\;%;<<;=;~;\
        y;null;0;1;.;e;_;0x;é;😀;\0;\x7f;\u{85};\u{a0};\u{2028};\u{feff};\u{ffff};\u{f0000}"
            .split(';')
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..5_000 {
        // A narrow alphabet keeps long strings from all ending up in double quotes.
        let alphabet = rng.choose_multiple(parts.iter().copied(), 5);
        let text: String = (0..rng.usize(..[4, 8, 90][round % 3])).map(|_| alphabet[rng.usize(..5)]).collect();
        let value = if round % 5 == 0 { json!(text) } else { json!({ &text: [&text, { &text: &text }] }) };
        let written = yaml(&value);
        let read: Vec<Value> = Splitter::new(written.as_bytes(), 1 << 20)
            .map(|source| source.and_then(|source| source.to_json(Limits { max_depth: 8, max_bytes: 1 << 20 })))
            .map(|converted| serde_json::from_slice(&converted.expect(&written).unwrap().json).unwrap())
            .collect();
        assert_eq!(read, [value], "{written:?}");
    }
}
