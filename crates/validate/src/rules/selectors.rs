//! Selectors of labels and of nodes.

use k8s_types::api::meta::v1::LabelSelector;
use k8s_types::{Map, Str};

use super::metadata::labels;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn label_selector(it: At<'_>) {
    labels(it.at("matchLabels"));
    it.at("matchExpressions").each(|it| {
        requirement(it, "In NotIn Exists DoesNotExist");
        it.at("values").each(|value| value.is(label_value));
    });
}

fn requirement(it: At<'_>, operators: &str) {
    let values = it.at("values");
    it.at("key").or_empty().is(label_key);
    match it.at("operator").or_empty().among(operators, Reason::Invalid).text() {
        "In" | "NotIn" => values.needed("this operator needs at least one value"),
        "Exists" | "DoesNotExist" => values.forbidden("this operator takes no values"),
        "Gt" | "Lt" => values.fails(values.count() != 1, Reason::Required, "this operator needs exactly one value"),
        _ => values,
    };
}

/// `None` if the selector is malformed. One that is absent selects nothing.
pub(super) fn selects(selector: At<'_>, labels: &Map<Str>) -> Option<bool> {
    selector.typed::<Option<LabelSelector>>().map_or(Some(false), |selector| selector.matches(labels).ok())
}

pub(super) fn node_selector(it: At<'_>) {
    it.at("nodeSelectorTerms").required().each(|term| {
        node_term(term);
        term.at("matchExpressions").each(|it| it.at("values").each(|value| value.is(label_value)));
    });
}

pub(super) fn node_term(it: At<'_>) {
    it.at("matchExpressions").each(|it| requirement(it, "In NotIn Exists DoesNotExist Gt Lt"));
    it.at("matchFields").each(|it| {
        it.at("key").or_empty().among("metadata.name", Reason::Invalid);
        it.at("operator").or_empty().among("In NotIn", Reason::Invalid);
        let values = it.at("values").each(|value| value.is(subdomain));
        values.fails(values.count() != 1, Reason::Required, "exactly one value is required");
    });
}
