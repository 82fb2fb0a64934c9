//! The items of `x-kubernetes-validations`.

use k8s_types::server::Schema;

use super::schema::Place;
use crate::cel::{self, Type};
use crate::cursor::At;
use crate::custom::field_at;
use crate::finding::Reason;

/// `schema` is `None` where a server would not get as far as the expressions.
pub(super) fn rules(holder: At<'_>, schema: Option<Schema<'_>>, place: Place<'_>) {
    let has_break = |text: &str| text.trim().contains(['\n', '\r']);
    let all = holder.at("x-kubernetes-validations").each(|it| {
        let (rule, message) = (it.at("rule"), it.at("message"));
        rule.fails(rule.text().trim().is_empty(), Reason::Required, "a rule is required");
        message
            .optional()
            .invalid_if(message.text().trim().is_empty() || has_break(message.text()), "must be one line of text");
        message.when(has_break(rule.text())).needed("a rule of several lines needs a message");
        let wording = it.at("messageExpression").optional();
        wording.fails(wording.text().trim().is_empty(), Reason::Required, "an expression is required");
        it.at("reason").known();
        let path = it.at("fieldPath");
        path.invalid_if(
            schema.is_some_and(|it| field_at(it, path.text()).is_none()),
            "must lead to a field of the schema",
        );
    });
    let Some(schema) = schema.filter(|_| all.is_set()) else { return };
    let Some(own) = Type::of(schema) else {
        all.invalid("a value without a type can have no rules");
        return;
    };
    for it in all.items().filter(|it| !it.at("rule").text().trim().is_empty()) {
        let is_optional = it.at("optionalOldSelf").is_true();
        let variables = [
            ("self", own.clone()),
            ("oldSelf", if is_optional { own.clone().within("optional") } else { own.clone() }),
        ];
        let check = |it: At<'_>, result: &str| {
            // Parsing is slow, and a definition may have any number of rules.
            let is_paid = place.budgets[1].pays(10 * it.text().len());
            let checked = if is_paid { cel::check(it.text(), &variables, result) } else { Ok(None) };
            checked.unwrap_or_else(|message| (it.invalid(message), None).1)
        };
        it.at("messageExpression").with(|it| check(it, "string"));
        match check(it.at("rule"), "bool") {
            Some(true) => it.at("rule").invalid_if(!place.has_old, "there is no `oldSelf` inside a list without keys"),
            Some(false) => {
                it.at("optionalOldSelf").invalid_if(it.at("optionalOldSelf").exists(), "the rule has no `oldSelf`")
            }
            None => it,
        };
    }
    let is_first = !all.has_reported(|reason| reason == Reason::CannotRun);
    all.fails(
        is_first,
        Reason::CannotRun,
        "not checked: the cost of this definition's rules, and the inner types in them",
    );
}
