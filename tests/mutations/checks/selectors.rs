//! Label and field selectors, and any text as one of their keys or values.

use k8s_types::api::meta::v1::LabelSelector;
use k8s_types::selector::{FieldRequirement, FieldSelector, Requirement, Selector};
use k8s_types::{Map, Str};

use crate::support::{pick, texts};

pub fn seeds() -> Vec<Vec<u8>> {
    [texts("label_selector", "input"), texts("field_selector", "input")].concat()
}

pub fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (key, value) = text.split_at_checked(pick(input, text.len() + 1) - 1).unwrap_or(("key", &text));
    stays_one_term(key, value);
    labels(&text) | fields(&text)
}

fn stays_one_term(key: &str, value: &str) {
    for term in [Requirement::equals(key, value), Requirement::not_equals(key, value)].into_iter().flatten() {
        let selector = Selector::from(term);
        assert_eq!(selector.to_string().parse(), Ok(selector), "text in a label term stays text");
    }
    for term in [FieldRequirement::equals(key, value), FieldRequirement::not_equals(key, value)].into_iter().flatten() {
        let selector = FieldSelector::from(term);
        assert_eq!(selector.to_string().parse(), Ok(selector), "text in a field term stays text");
    }
}

fn labels(text: &str) -> bool {
    let Ok(selector) = text.parse::<Selector>().map_err(|error| error.to_string()) else { return false };
    let first = selector.to_string();
    let again: Selector = first.parse().unwrap_or_else(|error| panic!("a printed label selector parses\n{error}"));
    assert_eq!(again.to_string(), first, "a second round trip gives the same label selector");
    let converted = LabelSelector::try_from(&selector).ok();
    let pairs =
        selector.requirements().iter().map(|term| (term.key(), term.values().last().cloned().unwrap_or_default()));
    let own: Map<Str> = pairs.collect();
    for labels in [&Map::default(), &own] {
        let matches = selector.matches(labels);
        assert_eq!(again.matches(labels), matches, "a printed selector matches the same");
        assert!(converted.iter().all(|it| it.matches(labels) == Ok(matches)), "a LabelSelector matches the same");
    }
    true
}

fn fields(text: &str) -> bool {
    let Ok(selector) = text.parse::<FieldSelector>().map_err(|error| error.to_string()) else { return false };
    // Parsing sorts the terms by their text, in which `==` and `=` differ.
    let terms = |selector: &FieldSelector| {
        let mut terms = selector.requirements().to_vec();
        terms.sort_by_key(FieldRequirement::to_string);
        terms
    };
    let again = selector.to_string().parse().unwrap_or_else(|error| panic!("a printed field selector parses\n{error}"));
    assert_eq!(terms(&again), terms(&selector), "a printed field selector has the same terms");
    true
}
