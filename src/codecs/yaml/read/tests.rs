use super::*;

const LIMITS: Limits = Limits { max_depth: 128, max_bytes: 1 << 20 };

fn convert(text: &str, limits: Limits) -> Result<Option<Converted>, Fault> {
    Source { text: text.to_owned(), is_json: false, document: 1, line: 1, column: 1, ..Source::default() }
        .to_json(limits)
}

fn fault_of(text: &str, limits: Limits) -> Fault {
    convert(text, limits).err().expect(text)
}

fn converted(text: &str) -> Converted {
    convert(text, LIMITS).unwrap_or_else(|fault| panic!("{text:?}: {fault}")).unwrap()
}

#[track_caller]
fn assert_reads(cases: &[(&str, &str)]) {
    for (text, json) in cases {
        assert_eq!(String::from_utf8(converted(text).json).unwrap(), *json, "{text:?}");
    }
}

#[test]
fn scalars_resolve_as_in_go() {
    assert_reads(&[
        (
            "[y, Yes, ON, n, off, yEs, ~, Null, nULL, 'no']",
            r#"[true,true,true,false,false,"yEs",null,null,"nULL","no"]"#,
        ),
        ("[0644, 0o644, 0x1F, 0b101, +7, 1_000, 089, -0, 0b-1]", "[420,420,31,5,7,1000,89,0,-1]"),
        ("[1:30, 1e400, 1.2.3, 2001-12-14, +inf, ._1]", r#"["1:30","1e400","1.2.3","2001-12-14","+inf","._1"]"#),
        ("[1e3, 2.0, .5, -0.0, 1e21, 1e-7, 0.000001]", "[1000,2,0.5,-0,1e+21,1e-7,0.000001]"),
        ("[-9223372036854775808, 18446744073709551615]", "[-9223372036854775808,18446744073709551615]"),
        ("18446744073709551616", "18446744073709552000"),
        (
            "[!!str 1, !!int '2', !!float 3, !x 4, ! 5, !!binary aGk=, !!binary /w==]",
            concat!(r#"["1",2,3,"4","5","hi",""#, "\u{FFFD}\"]"),
        ),
        (r#""<a&b>\t\x01\L\x7fé""#, "\"\\u003ca\\u0026b\\u003e\\t\\u0001\\u2028\x7fé\""),
    ]);
}

#[test]
fn keys_become_sorted_strings() {
    assert_reads(&[
        ("{yes: 1, 0x10: 2, 1.10: 3, .inf: 4, B: 5}", r#"{".inf":4,"1.1":3,"16":2,"B":5,"true":1}"#),
        ("{0.123456789: 1, 1e6: 2}", r#"{"0.12345679":1,"1e+06":2}"#),
        ("{1: a, '1': b}", r#"{"1":"b"}"#),
    ]);
}

#[test]
fn merges_overwrite_what_precedes_them() {
    assert_reads(&[
        ("{a: 1, <<: {a: 2, b: 2}, b: 3}", r#"{"a":2,"b":3}"#),
        ("[&x {a: 1}, &y {a: 2, b: 2}, {<<: [*x, *y]}]", r#"[{"a":1},{"a":2,"b":2},{"a":1,"b":2}]"#),
        ("{'<<': {a: <<}}", r#"{"\u003c\u003c":{"a":"\u003c\u003c"}}"#),
        ("[&x 1, *x, &x 2, *x]", "[1,1,2,2]"),
    ]);
}

#[test]
fn what_only_go_yaml_accepts_is_read() {
    assert_reads(&[
        ("a: [-f, -]\nb: '-]'\n", r#"{"a":["-f","-"],"b":"-]"}"#),
        ("[done:, x]", r#"["done:","x"]"#),
        (r#"["it\'s", 'a\', "\\'", "\U000F0000"]"#, "[\"it's\",\"a\\\\\",\"\\\\'\",\"\u{F0000}\"]"),
        ("a: \"b\"#note\nc: [d]#note\n", r#"{"a":"b","c":["d"]}"#),
        ("a: &k b\n*k: c\n", r#"{"a":"b","b":"c"}"#),
        ("a:\n  b: [\n\t'c',\n\t'd'\n  ]\n", r#"{"a":{"b":["c","d"]}}"#),
        ("a:\n|\n b\n", r#"{"a":"b\n"}"#),
        ("a:\tb\t# note\nc: |2\n  \td\n", r#"{"a":"b","c":"\td\n"}"#),
        ("a: 'b\u{2028}  c'\nd: |\n  e\u{2029}  f\n", r#"{"a":"b\u2028c","d":"e\u2029f\n"}"#),
        ("a: '{{ b }}'\nc: |\n  {{ d }}\n", r#"{"a":"{{ b }}","c":"{{ d }}\n"}"#),
    ]);
}

#[test]
fn odd_corners_follow_yaml_1_2() {
    assert_reads(&[("[!, b]", r#"["","b"]"#), ("[a':, b]", r#"[{"a'":null},"b"]"#), ("{a\n b: c}", r#"{"a b":"c"}"#)]);
}

#[test]
fn empty_documents_give_nothing() {
    for text in ["", "\n", "# note\n", "null\n", "~ # note\n", "!!null\n"] {
        assert!(convert(text, LIMITS).unwrap().is_none(), "{text:?}");
    }
}

#[test]
fn faults_are_placed_say_what_to_do_and_quote_no_value() {
    for (text, words, line, column, path) in [
        ("a:\n\tb: hunter2\n", "use spaces", 2, 1, "a"),
        ("a:\n  b: hunter2\n\tc: 1\n", "use spaces", 3, 1, "a.b"),
        ("a:\n  b: 'hunter2'\n\tc: 1\n", "use spaces", 3, 1, ""),
        ("a: 'hunter2'\n\t\nb: 1\n", "use spaces", 2, 1, ""),
        ("-\thunter2\n", "use spaces", 1, 2, "[0]"),
        ("a: |\n  \thunter2\n", "use spaces", 2, 3, "a"),
        ("a:\n  b: |\n    c\n\t    hunter2\n", "use spaces", 4, 1, "a.b"),
        ("a:\n  b: {{ .hunter2 }}\n", "unrendered", 2, 6, "a.b"),
        ("a: 1\n{{- if .hunter2 }}\nb: 2\n", "unrendered", 2, 1, ""),
        ("a: {{ .hunter2 | quote }}-x\n", "unrendered", 1, 4, "a"),
        ("a: b\n  {{- if .hunter2 }}\n  c: d\n", "unrendered", 2, 3, ""),
        ("a: x{{ b }}\nc: @hunter2\n", "quote the value", 2, 4, "c"),
        ("é: [1, .inf]\n", "infinity", 1, 8, "[\"é\"][1]"),
        ("a: .nan\na: 1\n", "infinity", 1, 4, "a"),
        ("a:\n  [hunter2]: 1\n", "cannot be a key", 2, 3, "a"),
        ("~: hunter2\n", "null", 1, 1, ""),
        ("a: &x [*x]\n", "inside the value", 1, 8, "a[0]"),
        ("a: *hunter2\n", "no anchor", 1, 4, "a"),
        ("a: &hunter2:x\n", "anchor's name", 1, 4, ""),
        ("a: &x [{}]\n<<: *x\n", "merges a mapping", 2, 5, ""),
        ("a: !!binary hunter2\n", "base64", 1, 13, "a"),
        ("a: !!int hunter2\n", "tag", 1, 10, "a"),
        ("a: \"hunter2\\/\"\n", "write `/`", 1, 4, "a"),
        ("a: \"\\ud83d\\ude00\"\n", "surrogate", 1, 4, "a"),
        ("a: [?hunter2]\n", "has a `?`", 1, 5, "a[0]"),
        ("a: hunter2\x1b\n", "control character", 1, 11, ""),
        ("a: >\n  hunter2\u{2028}  b\n", "U+2028", 2, 3, "a"),
        ("a: |\n     \n  # hunter2\n", "indented less", 3, 3, "a"),
        ("a: 1\n...\nb: hunter2\n", "follows the end", 3, 1, ""),
        ("  a: 1\nb: hunter2\n", "follows the end", 2, 1, ""),
        ("%YAML 1.2\n", "remove this line", 1, 1, ""),
    ] {
        let fault = fault_of(text, LIMITS);
        assert!(matches!(&fault.cause, Cause::Syntax(message) if message.contains(words)), "{text:?}: {fault}");
        assert_eq!(fault.place, place_in_stream(1, (line, column), path.into()), "{text:?}");
        assert!(!format!("{fault:?}").contains("hunter2"), "{fault}");
    }
}

#[test]
fn missing_spaces_are_forgiven_64_times() {
    assert!(convert(&"- 'a'#note\n".repeat(64), LIMITS).is_ok());
    let fault = fault_of(&"- 'a'#note\n".repeat(65), LIMITS);
    assert_eq!(
        (fault.place.line_and_column, &*fault.to_string()),
        (Some((65, 6)), "put a space before the `#` of a comment")
    );
}

#[test]
fn repeated_keys_are_listed_once_and_merged_ones_are_not() {
    let text = "base: &b {x: 1, x: 2}\nspec:\n  list:\n  - {}\n  - name: a\n    <<: *b\n    x: 3\n    name: b\n    \
        'name': c\nbase: *b\n";
    let converted = converted(text);
    assert_eq!(converted.json, br#"{"base":{"x":2},"spec":{"list":[{},{"name":"c","x":3}]}}"#);
    let found: Vec<_> = converted
        .duplicates
        .iter()
        .map(|it| (it.location.path(), it.location.line().unwrap(), it.location.column().unwrap()))
        .collect();
    assert_eq!(found, [("base", 10, 1), ("base.x", 1, 17), ("spec.list[1].name", 8, 5), ("spec.list[1].name", 9, 5)]);
}

#[test]
fn offsets_lead_back_to_the_text() {
    let text = "z: &x {é: \"q\"}#note\nb: [*x, 0x10]\n".to_owned();
    let converted = Source { text, is_json: false, document: 2, line: 7, column: 3, ..Source::default() }
        .to_json(LIMITS)
        .unwrap()
        .unwrap();
    let json = std::str::from_utf8(&converted.json).unwrap();
    assert_eq!(json, r#"{"b":[{"é":"q"},16],"z":{"é":"q"}}"#);
    for (piece, place) in
        [("\"b\"", (8, 1)), ("[", (8, 4)), ("6", (8, 9)), ("]", (8, 4)), ("z", (7, 3)), ("q", (7, 13))]
    {
        assert_eq!(converted.position(json.find(piece).unwrap()), place, "{piece}");
        assert_eq!(converted.position(json.rfind(piece).unwrap()), place, "{piece}");
    }
    assert_eq!(converted.position(usize::MAX), (7, 3));
}

#[test]
fn a_json_source_is_unchanged_and_placed() {
    let text = format!("{{\"a\": \"{}\", \"c\": 1.0,\n \"b\": [[2]]}}", "é".repeat(300));
    let source = Source { text, is_json: true, document: 1, line: 4, column: 2, ..Source::default() };
    let converted = source.to_json(Limits { max_depth: 3, ..LIMITS }).unwrap().unwrap();
    assert_eq!((&converted.json[..], &converted.duplicates[..]), (source.text.as_bytes(), &[][..]));
    assert_eq!(converted.position(source.text.find("1.0").unwrap()), (4, 317));
    assert_eq!(converted.position(source.text.find('2').unwrap()), (5, 9));
    let fault = source.to_json(Limits { max_depth: 2, ..LIMITS }).err().unwrap();
    assert!(matches!((&fault.cause, fault.place.line_and_column), (Cause::Limit(Limit::Depth, 2), Some((5, 8)))));
}

#[test]
fn depth_counts_every_open_collection() {
    let shapes: [fn(usize) -> String; 5] = [
        |depth| "[".repeat(depth) + &"]".repeat(depth),
        |depth| "- ".repeat(depth) + "a",
        |depth| (0..depth).map(|level| " ".repeat(level) + "a:\n").collect(),
        |depth| format!("- &a {}{}\n- [[*a]]", "[".repeat(depth - 3), "]".repeat(depth - 3)),
        |depth| format!("- &a {{k: {}{}}}\n- - <<: [*a]", "[".repeat(depth - 3), "]".repeat(depth - 3)),
    ];
    let check = move || {
        for (shape, max_depth) in shapes.into_iter().flat_map(|shape| [(shape, 128), (shape, 1000)]) {
            let limits = Limits { max_depth, ..LIMITS };
            assert!(convert(&shape(max_depth), limits).is_ok(), "{}", shape(4));
            let fault = fault_of(&shape(max_depth + 1), limits);
            assert!(matches!(fault.cause, Cause::Limit(Limit::Depth, _)), "{}: {fault}", shape(4));
        }
        assert!(matches!(fault_of(&"[".repeat(100_000), LIMITS).cause, Cause::Limit(Limit::Depth, _)));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn size_is_exact_and_known_before_expansion() {
    let text = &format!("a: &x [1.50, '<', {{}}, {}]\nb: *x\n", "x".repeat(100));
    let length = converted(text).json.len();
    assert!(convert(text, Limits { max_bytes: length, ..LIMITS }).is_ok());
    assert!(matches!(
        fault_of(text, Limits { max_bytes: length - 1, ..LIMITS }).cause,
        Cause::Limit(Limit::DecodedSize, _)
    ));

    let doubling: String = (1..100).map(|level| format!("- &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let keys: String = (0..1000).map(|key| format!("k{key}: 1, ")).collect();
    for (text, max_bytes) in [
        (format!("- &a0 x\n{doubling}"), usize::MAX),
        (format!("a: &a {{{keys}}}\n{}", "<<: *a\n".repeat(1000)), 1 << 20),
        (format!("a: &a {}\n{}", "k".repeat(2000), "*a : 1\n".repeat(1000)), 1 << 20),
        (format!("? {}\n: {{{}}}", "k".repeat(2000), "a: 1, ".repeat(1000)), 1 << 20),
    ] {
        assert!(matches!(fault_of(&text, Limits { max_bytes, ..LIMITS }).cause, Cause::Limit(Limit::DecodedSize, _)));
    }
}

#[test]
fn large_mappings_and_many_aliases_pass() {
    let text: String = (0..20_000).rev().map(|key| format!("k{key}: &a{key} [1]\nc{key}: *a{key}\n")).collect();
    let converted = convert(&text, Limits { max_bytes: 2 << 20, ..LIMITS }).unwrap().unwrap();
    let value: serde_json::Value = serde_json::from_slice(&converted.json).unwrap();
    assert_eq!((value.as_object().unwrap().len(), &value["c7"][0]), (40_000, &1.into()));
}

#[test]
fn any_text_gives_json_or_a_fault() {
    let parts: Vec<_> = "a~é~: ~:~- ~-~? ~\n~\n~\n  ~ ~\t~\r~[~]~{~}~{{~,~#~&a ~*a~<<: ~|~>~|+~\
        '~\"~\\~!~!!int ~1~...~---~\u{2028}~\u{85}~\u{feff}~%"
        .split('~')
        .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..30_000 {
        let text: String = (0..rng.usize(1..14)).map(|_| parts[rng.usize(..parts.len())]).collect();
        for source in Splitter::new(text.as_bytes(), rng.usize(..200)) {
            match source.and_then(|source| source.to_json(LIMITS)) {
                Ok(Some(converted)) => {
                    assert!(serde_json::from_slice::<serde::de::IgnoredAny>(&converted.json).is_ok(), "{text:?}");
                    assert!(converted.position(converted.json.len() / 2).0 <= text.lines().count() + 1, "{text:?}");
                }
                Ok(None) => {}
                Err(fault) => {
                    assert!(
                        fault.place.line_and_column.is_some_and(|(line, column)| line >= 1 && column >= 1),
                        "{text:?}"
                    );
                    assert!(!fault.to_string().is_empty(), "{text:?}");
                }
            }
        }
    }
}
