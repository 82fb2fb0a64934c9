//! Seeded scalars, documents, streams and strings.

use fastrand::Rng;

const WORDS: &str = "y Y yes Yes YES yEs n N no No NO on On ON oN off Off OFF true True TRUE tRUE false False FALSE ~ \
    null Null NULL nULL .inf -.Inf +.INF .nan .NaN -.nan inf +inf nan -Infinity << = 0 -0 +0 -0.0 0644 0o644 089 0x1F \
    0b101 0b-1 -0b1 1_000 1:30 190:20:30.15 1e3 1e400 1e-400 1.2.3 2.0 .5 5. .1_0 1e21 1e-7 0.000001 100m 1Gi \
    9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 18446744073709551615 \
    +18446744073709551615 18446744073709551616 0xFFFFFFFFFFFFFFFF 0x1FFFFFFFFFFFFFFFF 2001-12-14 2001-2-3 2001-02-30 \
    2001-12-14T21:59:43Z 2001-12-14t21:59:43.10-05:00 aGk= /w== aGl= aGk";
const NUMBER_PARTS: &[&str] = &[
    "0",
    "0",
    "1",
    "7",
    "8",
    "9",
    "12",
    "59",
    "60",
    "_",
    ".",
    ".",
    "-",
    "+",
    "e",
    "E",
    "0x",
    "0X",
    "0o",
    "0O",
    "0b",
    "0B",
    "f",
    ":",
    "00",
    "4294967296",
    "123456789",
];
const TEXT_PARTS: &[&str] = &[
    "a",
    "word",
    "some words",
    "x",
    " ",
    " ",
    "  ",
    "-",
    "- ",
    "--",
    "?",
    "? ",
    ":",
    ": ",
    ",",
    "[",
    "]",
    "{",
    "}",
    "#",
    " #",
    "&",
    "*",
    "!",
    "|",
    ">",
    "<",
    "'",
    "''",
    "\"",
    "%",
    "@",
    "`",
    "\\",
    "/",
    "=",
    "é",
    "日本",
    "😀",
    "\u{a0}",
    "{{ .x }}",
    "---",
    "...",
    "http://h/p",
    "0",
    "10",
];
const BREAKS: &[&str] = &["\n", "\n", "\n\n", "\n ", " \n", "\n---\n", "\n...\n", "\n# ", "\t", "\r\n"];
const ODD_CHARACTERS: &str = "\0\x01\x07\x08\x0b\x0c\r\x1b\x7f\u{80}\u{85}\u{9f}\
    \u{2028}\u{2029}\u{feff}\u{fffd}\u{fffe}\u{ffff}\u{e000}\u{10ffff}";
const ESCAPES: &[&str] = &[
    "\\n",
    "\\t",
    "\\\\",
    "\\\"",
    "\\'",
    "\\/",
    "\\ ",
    "\\0",
    "\\e",
    "\\N",
    "\\_",
    "\\L",
    "\\x41",
    "\\xe9",
    "\\u00e9",
    "\\U0001F600",
    "\\ud83d\\ude00",
    "\\q",
    "\\\n    ",
    "\\b\\f",
];
const TAGS: &[&str] = &[
    "!!str",
    "!!int",
    "!!float",
    "!!bool",
    "!!null",
    "!!binary",
    "!!timestamp",
    "!!merge",
    "!!map",
    "!custom",
    "!",
    "!<tag:yaml.org,2002:int>",
];
const KEYS: &[&str] = &[
    "a",
    "b",
    "c",
    "name",
    "spec",
    "Z",
    "é",
    "app.io/name",
    "two words",
    "'q'",
    "\"d\"",
    "\"<<\"",
    "1",
    "0x10",
    "yes",
    "off",
    "1.5",
    "2001-12-14",
    "a<b",
];
const VALUES: &[&str] = &[
    "web",
    "nginx:1.27",
    "http://h/p",
    "-",
    "--flag=1",
    "two words",
    "a#b",
    "done:",
    "80",
    "0644",
    "1.10",
    "yes",
    "~",
    "é😀",
    "'it''s'",
    "\"a\\tb\"",
    "\"it\\'s\"",
    "\"{{ .x }}\"",
    "''",
    "!!str 5",
    "!!binary aGk=",
    "<b>&",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn join(rng: &mut Rng, most: usize, pools: &[&[&str]]) -> String {
    let part = |rng: &mut Rng| {
        let pool = pools[rng.usize(..pools.len())];
        pick(rng, pool)
    };
    (0..rng.usize(1..=most)).map(|_| part(rng)).collect()
}

/// Text that is, or nearly is, a number, a boolean, a null or a timestamp.
fn lookalike(rng: &mut Rng) -> String {
    match rng.u8(..8) {
        0..2 => pick(rng, &WORDS.split(' ').collect::<Vec<_>>()).to_owned(),
        2 => format!("{:e}", f64::from_bits(rng.u64(..))),
        3 => format!("{}", (rng.f64() - 0.3) * 10f64.powi(rng.i32(-9..24))),
        4 => [
            &["2001-", "2024-", "1900-", "201-"][..],
            &["2-", "02-", "12-", "13-"],
            &["3", "03", "29", "31"],
            &["T", "t", " ", "  "],
            &["4:", "21:", "24:"],
            &["5:6", "59:43", "59:60"],
            &["", "", ".10", ",5", "."],
            &["", "Z", "Z", " Z", "+02:00", "-5", "+25:00", "+0200"],
        ][..if rng.bool() { 3 } else { 8 }]
            .iter()
            .map(|choices| pick(rng, choices))
            .collect(),
        _ => join(rng, 6, &[NUMBER_PARTS]),
    }
}

/// A string that a careless writer would lose.
pub fn hostile_string(rng: &mut Rng) -> String {
    let odd: Vec<_> = ODD_CHARACTERS.split_inclusive(|_| true).collect();
    match rng.u8(..10) {
        0..3 => lookalike(rng),
        3..5 => join(rng, 4, &[TEXT_PARTS]),
        5 => join(rng, 6, &[TEXT_PARTS, BREAKS]),
        6 => join(rng, 5, &[TEXT_PARTS, BREAKS, &odd]),
        7 => join(rng, 70, &[&["word", "é", "it's", " ", " ", "longer-word ", "---"]]),
        8 => join(rng, 70, &[TEXT_PARTS, &["word ", " "]]),
        _ => join(rng, 30, &[&["line of text", " x", "\n", "\nz", "# c", "\n---"]]),
    }
}

/// A key whose place in the order depends on its digits.
pub fn numbered_key(rng: &mut Rng) -> String {
    join(rng, 4, &[&["0", "1", "2", "9", "10", "a", "B", "v", "é", "-", "_", ".", "/", "~"]])
}

/// A small document around one scalar in any style.
pub fn scalar_document(rng: &mut Rng) -> String {
    let lines: &[&str] = &["\n  ", "\n\n  ", " \n   ", "\t", "\u{2028}  ", "\u{2029}\n  ", "\u{85}  "];
    let text = match rng.u8(..16) {
        0..8 => lookalike(rng),
        8 => format!("{} {}", pick(rng, TAGS), lookalike(rng)),
        9 => format!("{} \"{}\"", pick(rng, TAGS), lookalike(rng)),
        10..12 => join(rng, 3, &[TEXT_PARTS]),
        12 => join(rng, 5, &[&["a", "b c"], lines]),
        13 => format!("'{}'", join(rng, 5, &[TEXT_PARTS, TEXT_PARTS, lines])),
        14 => format!("\"{}\"", join(rng, 5, &[TEXT_PARTS, ESCAPES, lines])),
        _ => {
            let header = pick(rng, &["|", "|-", "|+", ">", ">-", ">+", "|2", ">1-", "| # c", "|#c"]);
            return format!("k: {header}\n  {}\n", join(rng, 6, &[TEXT_PARTS, lines]));
        }
    };
    match rng.u8(..8) {
        0 => format!("{text}: v\n"),
        1 => format!("k: [{text}, b]\n"),
        2 => format!("- {text}\n"),
        _ => format!("k: {text}\n"),
    }
}

struct Document<'r> {
    rng: &'r mut Rng,
    text: String,
    /// The anchors whose values have ended, and whether each is a mapping.
    anchors: Vec<(String, bool)>,
}

impl Document<'_> {
    fn put(&mut self, choices: &[&str]) {
        self.text += pick(self.rng, choices);
    }

    fn alias(&mut self, mapping_only: bool) -> Option<String> {
        let fitting: Vec<_> = self.anchors.iter().filter(|anchor| anchor.1 || !mapping_only).collect();
        self.rng.choice(fitting).map(|anchor| format!("*{}", anchor.0))
    }

    fn flow(&mut self, depth: usize, indent: usize) -> String {
        let kind = self.rng.u8(..if depth == 0 { 3 } else { 5 });
        if kind < 3 {
            let alias = if self.rng.u8(..5) == 0 { self.alias(false) } else { None };
            return alias.unwrap_or_else(|| pick(self.rng, VALUES).to_owned());
        }
        let mut children = Vec::new();
        for _ in 0..self.rng.u8(..4) {
            let key = if kind == 3 { format!("{}: ", pick(self.rng, KEYS)) } else { String::new() };
            children.push(key + &self.flow(depth - 1, indent));
        }
        let wrapped = format!(", # c\n{}", pick(self.rng, &[" ", " ", "\t"]).repeat(self.rng.usize(..indent + 3)));
        let body = children.join(pick(self.rng, &[", ", ", ", ",", " , ", &wrapped]));
        if kind == 3 { format!("{{{body}}}") } else { format!("[{body}{}]", pick(self.rng, &["", "", " "])) }
    }

    fn end_line(&mut self) {
        self.put(&["\n", "\n", "\n", "\n", "\n", " \n", "\n\n", " # note\n", "\t# note\n", "\n# it's {{ a }}\n"]);
    }

    /// Writes what follows a `key:` or a `-` that stands at `indent`.
    fn value(&mut self, depth: usize, indent: usize, in_mapping: bool) {
        let kind = self.rng.u8(..if depth == 0 { 6 } else { 11 });
        let anchor = (kind > 1 && self.rng.u8(..4) == 0).then(|| format!("a{}", self.rng.u8(..5)));
        if let Some(name) = &anchor {
            self.anchors.retain(|earlier| earlier.0 != *name);
            self.text += &format!(" &{name}");
        }
        let inner = indent + self.rng.usize(1..5);
        match kind {
            0..2 => {
                let flow = self.flow(2, indent);
                self.text += &format!(" {flow}");
                self.end_line();
            }
            2..5 => {
                self.put(if in_mapping { &[" ", " ", "  ", "\t"] } else { &[" "] });
                let value = pick(self.rng, VALUES);
                self.put(&[if value.ends_with(':') || value == "-" { "" } else { value }]);
                self.end_line();
            }
            5 => {
                self.put(&[" |\n", " |-\n", " |+\n", " >\n", " >-\n", " >+ # c\n"]);
                self.text += &format!("{}first\n", " ".repeat(inner));
                for _ in 0..self.rng.u8(..4) {
                    self.text += &" ".repeat(inner);
                    self.put(&["text\n", "\n", "  more\n", "# text\n", "k: {{ v }}\n", "\ttab\n", "--- x \n"]);
                }
            }
            6..9 if !in_mapping && anchor.is_none() => {
                self.put(&[" "]);
                self.mapping(depth - 1, indent + 2, true);
            }
            6..9 => {
                self.end_line();
                self.mapping(depth - 1, inner, false);
            }
            _ => {
                self.end_line();
                let inner = if in_mapping && self.rng.bool() { indent } else { inner };
                for _ in 0..self.rng.u8(1..4) {
                    self.text += &format!("{}-", " ".repeat(inner));
                    self.value(depth - 1, inner, false);
                }
            }
        }
        if let Some(name) = anchor.filter(|name| self.anchors.iter().all(|inner| inner.0 != *name)) {
            self.anchors.push((name, (6..9).contains(&kind)));
        }
    }

    fn mapping(&mut self, depth: usize, indent: usize, line_started: bool) {
        let margin = " ".repeat(indent);
        for index in 0..self.rng.u8(1..6) {
            self.put(&[if line_started && index == 0 { "" } else { &margin }]);
            let key = pick(self.rng, KEYS);
            match (self.rng.u8(..40), self.alias(true), self.alias(true)) {
                (0..6, Some(first), _) => self.text += &format!("<<: {first}\n"),
                (6..10, Some(first), Some(second)) => self.text += &format!("<<: [{first}, {{a: 0}}, {second}]\n"),
                (10, ..) => self.text += &format!("<<: {{{key}: merged}}\n"),
                (11, ..) => self.text += &format!("&key {key}: 1\n{margin}*key: \"2\"#note\n"),
                (12, ..) => {
                    self.text += &format!("? {key}\n{margin}:");
                    self.value(depth, indent, false);
                }
                _ => {
                    self.text += &format!("{key}:");
                    self.value(depth, indent, true);
                }
            }
        }
    }
}

pub fn document(rng: &mut Rng) -> String {
    let mut document = Document { rng, text: String::new(), anchors: Vec::new() };
    document.mapping(2, 0, false);
    document.text
}

/// A document with one slip of the keyboard.
pub fn mistyped_document(rng: &mut Rng) -> String {
    let mut characters: Vec<char> = document(rng).chars().collect();
    let at = rng.usize(..characters.len());
    if rng.u8(..3) == 0 {
        characters.remove(at);
    } else {
        characters.insert(
            at,
            pick(rng, &[" ", " ", "\t", "\n", ":-#'\"[]{},&*!|>?x\r\x1b"])
                .chars()
                .cycle()
                .nth(rng.usize(..99))
                .unwrap_or(' '),
        );
    }
    characters.into_iter().collect()
}

/// Several documents with their separators, in some encoding.
pub fn stream(rng: &mut Rng) -> Vec<u8> {
    let json =
        ["{\"a\":1}", "{\n  \"b\": [1.0, \"é\\n}\"],\n  \"b\": {}\n}", " {}", "{a: 1}", "{\"a\": 1,}", "[1]", "null"];
    let mut text = pick(rng, &["", "", "", "---\n", "# licence\n---\n", "\n\n"]).to_owned();
    if text.trim().is_empty() && rng.u8(..3) == 0 {
        for _ in 0..rng.u8(1..4) {
            let kinds = if rng.u8(..4) == 0 { json.len() } else { 3 };
            text += pick(rng, &json[..kinds]);
            text += pick(rng, &["", " ", "\n", "\n", "\n", "\n\n", "\n---\n"]);
        }
        text += pick(rng, &["\n", "\n---\n"]);
    }
    for _ in 0..rng.u8(..4) {
        text += &if rng.u8(..5) == 0 {
            pick(rng, &["", "# only\n", "null\n", "~\n", "{}\n"]).into()
        } else {
            document(rng)
        };
        text += match rng.u8(..30) {
            0 => pick(rng, &["----\n", "--- {a: 1}\n", "...\nlost: 1\n---\n", "---\n%YAML 1.1\n---\n"]),
            _ => pick(rng, &["---\n", "---\n", "--- \n", "--- # next\n", "...\n---\n", "---\n---\n"]),
        };
    }
    if rng.bool() {
        text += &document(rng);
    }
    if rng.u8(..4) == 0 {
        text.pop();
    }
    if rng.u8(..4) == 0 {
        text = text.replace('\n', "\r\n");
    }
    let marked = format!("\u{feff}{text}");
    match rng.u8(..10) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        3 => text.chars().map(|c| u8::try_from(c).unwrap_or(0xF0)).collect(),
        _ => text.into_bytes(),
    }
}
