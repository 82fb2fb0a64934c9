//! Reading against Go. Where the two differ, Go is asked again about an edited text, and must then give our result.

use std::io::BufReader;
use std::ops::Range;

use anyhow::Result;
use k8s_types::{Error, yaml};
use k8s_types_conformance::{Tally, Verdict};

use crate::respell::{ODD_CORNER, respell};
use crate::{Answer, ask_go};

/// Enough for Go to pick each of two colliding keys.
const TRIES_OF_RANDOM_OUTCOME: usize = 256;
const BLOCK: &str = "faults_are_placed_say_what_to_do_and_quote_no_value";

/// The documents before the first fault.
#[derive(Debug)]
pub struct Reading {
    pub documents: Vec<String>,
    pub fault: Option<Error>,
}

impl Reading {
    /// Reads through a buffer that cuts characters and separators in two.
    pub fn of(input: &[u8]) -> Self {
        let mut documents = Vec::new();
        for document in yaml::Documents::new(BufReader::with_capacity(1 + input.len() % 61, input)) {
            match document {
                Ok(document) => documents.push(String::from_utf8_lossy(document.as_json()).into_owned()),
                Err(fault) => return Self { documents, fault: Some(fault) },
            }
        }
        Self { documents, fault: None }
    }

    fn is(&self, go: &Answer) -> bool {
        self.has_documents_of(go) && self.fault.is_some() != go.error.is_empty()
    }

    fn has_documents_of(&self, go: &Answer) -> bool {
        self.documents.len() == go.documents.len()
            && self.documents.iter().zip(&go.documents).all(|(ours, go)| ours == go || lacks_only_overridden(ours, go))
    }
}

/// Go's stream reader passes JSON on as it is, and kubectl's next step keeps the last value of a repeated key. We blank
/// out the others at once.
fn lacks_only_overridden(ours: &str, go: &str) -> bool {
    let value = |json| serde_json::from_str::<serde_json::Value>(json).ok();
    ours.chars().count() == go.chars().count()
        && ours.chars().zip(go.chars()).all(|(ours, go)| ours == go || ours == ' ')
        && value(ours).is_some_and(|ours| Some(ours) == value(go))
}

pub fn reading(check: &str, inputs: &[Vec<u8>]) -> Result<()> {
    let (mut tally, mut refused, mut disputes) = (Tally::default(), 0, Vec::new());
    for (input, go) in inputs.iter().zip(ask_go("read", inputs)?) {
        let ours = Reading::of(input);
        if go.keys_collide {
            let tries = ask_go("read", &[input; TRIES_OF_RANDOM_OUTCOME])?;
            match tries.iter().any(|go| ours.is(go)) {
                true => tally.explained("keys_become_sorted_strings"),
                false => disputes.push(Dispute { text: decoded(input), ours, go }),
            }
        } else if ours.is(&go) && ours.documents != go.documents {
            tally.explained("a_json_manifest_is_read_as_kubectl_applies_it");
        } else if ours.is(&go) {
            refused += usize::from(ours.fault.is_some());
            tally.equal();
        } else {
            disputes.push(Dispute { text: decoded(input), ours, go });
        }
    }
    let questions: Vec<_> = disputes.iter().flat_map(Dispute::questions).collect();
    for (dispute, answers) in disputes.iter().zip(ask_go("read", &questions)?.as_chunks().0) {
        let verdict = dispute.difference(answers).map_or(Verdict::Mismatch, Verdict::Explained);
        tally.record(verdict, || format!("{:?}\n  ours {:?}\n  Go's {:?}", dispute.text, dispute.ours, dispute.go));
    }
    let outcome = tally.finish(check, inputs.len());
    println!("  {refused} of the equal ones are refused by both");
    outcome
}

fn decoded(input: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match input {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

struct Dispute {
    text: String,
    ours: Reading,
    go: Answer,
}

impl Dispute {
    /// The text before our fault, and from it on.
    fn at_fault(&self) -> Option<(&str, &str)> {
        let location = self.ours.fault.as_ref()?.location()?;
        let line: usize = self.text.split_inclusive('\n').take(location.line()? - 1).map(str::len).sum();
        let column: usize = self.text[line..].chars().take(location.column()? - 1).map(char::len_utf8).sum();
        Some(self.text.split_at(line + column))
    }

    /// The whole text; with a character that Go refuses at our fault; without the rest of that document; and only up to
    /// the fault's line.
    fn questions(&self) -> [String; 4] {
        let (before, after) = self.at_fault().unwrap_or((&self.text, ""));
        let dropped = rest_of_document(before, after);
        let (kept, later_documents) = (&after[..dropped.start], &after[dropped.end..]);
        let later_documents =
            later_documents.strip_prefix('\n').filter(|_| before.ends_with('\n')).unwrap_or(later_documents);
        let earlier_lines = &before[..before.rfind('\n').map_or(0, |end| end + 1)];
        [&self.text, &format!("{before}\x01{after}"), &format!("{before}{kept}{later_documents}"), earlier_lines]
            .map(|text| respell(text, &self.ours, &self.go).0)
    }

    fn difference(&self, [whole, spoilt, shortened, earlier]: &[Answer; 4]) -> Option<&'static str> {
        if self.ours.is(whole) {
            return respell(&self.text, &self.ours, &self.go).1;
        }
        let (before, after) = self.at_fault()?;
        if !whole.error.is_empty() && self.ours.documents.len() > whole.documents.len() {
            let is_complete = after.starts_with("---") || before.rsplit('\n').next()?.starts_with("---");
            return (is_complete && self.ours.has_documents_of(earlier) && earlier.error.is_empty())
                .then_some("a_bad_document_or_separator_hides_no_other");
        }
        if !self.ours.is(spoilt) {
            return None;
        }
        let mut lines = after[rest_of_document(before, after)].lines().map(str::trim_start);
        let is_text = !after.starts_with("---") && lines.any(|line| !line.is_empty() && !line.starts_with('#'));
        let go_drops_it =
            shortened.documents == whole.documents && shortened.error.is_empty() == whole.error.is_empty();
        cause_of_refusal(before, after)
            .or((is_text && go_drops_it).then_some("text_after_an_end_marker_is_read_or_refused"))
    }
}

/// Where in `after` the text is that Go may have dropped. Braces that are YAML only by a last comma, and have text after
/// them, get JSON's error at the closing one.
fn rest_of_document(before: &str, after: &str) -> Range<usize> {
    usize::from(before.ends_with(',') && after.starts_with('}'))..after.find("\n---").unwrap_or(after.len())
}

/// What we refuse and Go reads, if it stands at the fault.
fn cause_of_refusal(before: &str, after: &str) -> Option<&'static str> {
    const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];
    let (start, end) = (before.rsplit([' ', '\n']).next()?, after.split([' ', '\n']).next()?);
    let has_odd =
        |word: &str, indicator, odd: &[char]| word.split_once(indicator).is_some_and(|(_, name)| name.contains(odd));
    let is_in_flow = before.matches(['[', '{']).count() > before.matches([']', '}']).count();
    let document = format!("{before}{after}");
    let block = |header: &str| document.split_once(header).filter(|(key, _)| key.len() <= before.len());
    let mut lines_above = before.rsplit(['\n', SEPARATORS[0], SEPARATORS[1], '\u{85}']);
    let indent = lines_above.next()?.len();
    if block(": >").is_some_and(|(_, text)| text.contains(SEPARATORS))
        || block(": |").or(block(": >")).is_some()
            && lines_above.take_while(|line| line.trim().is_empty()).any(|blank| blank.len() > indent)
    {
        Some(BLOCK)
    } else {
        let tag = end.strip_prefix('!').unwrap_or_default();
        let after_handle = tag.trim_start_matches(char::is_alphanumeric).strip_prefix('!').unwrap_or(tag);
        (after_handle.contains('!')
            || end.starts_with('&') && has_odd(end, '&', &[':', '?', '%', '@', '`'])
            || has_odd(&format!("{start}{end}"), '!', &[',', '[', ']', '{', '}'])
            || is_in_flow && end.starts_with(['?', ':']))
        .then_some(ODD_CORNER)
    }
}
