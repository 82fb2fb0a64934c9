use k8s_types::selector::{FieldRequirement, FieldSelector, SelectorError};
use k8s_types::{Map, Str};
use serde_json::json;

use crate::{awkward_text, read, table};

#[test]
fn every_row_of_gos_table() {
    let rows = table("field_selector");
    assert_eq!(rows.len(), 32);
    for row in rows {
        let selector = row["input"].as_str().unwrap().parse::<FieldSelector>();
        assert_eq!(selector.is_err(), row["error"] == true, "{row}");
        let Ok(selector) = selector else { continue };
        let matches: Vec<_> = read::<Vec<Map<Str>>>(&row["sets"]).iter().map(|set| selector.matches(set)).collect();
        let terms = selector.requirements().iter();
        let terms: Vec<_> =
            terms.map(|term| [term.field(), if term.is_negated() { "!=" } else { "=" }, term.value()]).collect();
        assert_eq!(
            json!([matches, terms, selector.to_string()]),
            json!([row["matches"], row["requirements"], row["string"]])
        );
    }
}

#[test]
fn text_never_changes_the_structure() {
    let (rng, mut built) = (&mut fastrand::Rng::with_seed(2), 0);
    let last = FieldRequirement::equals("ü", "z").unwrap();
    for _ in 0..20_000 {
        let build = if rng.bool() { FieldRequirement::equals } else { FieldRequirement::not_equals };
        let Ok(requirement) = build(awkward_text(rng), awkward_text(rng)) else { continue };
        let selector = FieldSelector::from(requirement).and(last.clone());
        assert_eq!(selector.to_string().parse(), Ok(selector));
        built += 1;
    }
    assert!(built > 5000, "{built}");
}

#[test]
fn a_field_name_that_would_need_escaping_is_refused() {
    for field in ["", "a=b,c", "a!", "a\\"] {
        assert!(FieldRequirement::equals(field, "x").is_err(), "{field}");
    }
}

#[test]
fn errors_have_the_offset_in_the_text_as_given() {
    for (text, at) in [("z=1,b", 5), (r"z=1,b=x\n", 7), ("z=1,b==x=y", 8), (r"é=\", 3)] {
        let error = text.parse::<FieldSelector>().unwrap_err();
        assert!(matches!(error, SelectorError::Syntax { offset, .. } if offset == at), "{text}: {error}");
    }
}
