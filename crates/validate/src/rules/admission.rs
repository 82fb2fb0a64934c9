//! Webhooks, and policies in CEL.

use std::collections::HashSet;

use k8s_types::ApiVersion;

use super::selectors::label_selector;
use crate::cel::{self, Type};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn webhooks(configuration: At<'_>) {
    configuration.at("webhooks").distinct("name").each(|it| {
        it.at("name").required().is(full_domain);
        it.at("rules").each(rule);
        it.at("failurePolicy").known();
        it.at("reinvocationPolicy").known();
        it.at("sideEffects")
            .fails(!it.at("sideEffects").exists(), Reason::Required, "a value is required")
            .one_of("None NoneOnDryRun");
        it.at("timeoutSeconds").within(1, 30);
        review_versions(it.at("admissionReviewVersions"));
        client(it.at("clientConfig"));
        matching(it);
        conditions(it, &variables(it, &[]));
    });
}

pub(super) fn review_versions(list: At<'_>) {
    list.required().distinct_for("", Reason::Invalid).each(|version| version.is(rfc1035_label));
    list.invalid_if(!list.contains("v1") && !list.contains("v1beta1"), "must include `v1` or `v1beta1`");
}

pub(super) fn client(it: At<'_>) {
    it.fails(it.at("url").exists() == it.has("service"), Reason::Required, "set exactly one of `url` or `service`");
    it.at("url").is(webhook_url);
    it.at("service").with(|service| {
        // A server has these two names the wrong way round.
        service.at("name").named(service.at("namespace")).required();
        service.at("namespace").named(service.at("name")).required();
        service.at("path").is(webhook_path);
        service.at("port").port_number();
    });
}

fn matching(it: At<'_>) {
    it.each_of("namespaceSelector objectSelector", label_selector).at("matchPolicy").known();
    it.each_of("resourceRules excludeResourceRules", |rules| rules.each(rule));
}

fn rule(it: At<'_>) {
    it.each_of("operations apiGroups apiVersions", |list| list.required().wildcard_alone());
    it.at("operations").each(|operation| operation.known());
    it.at("apiVersions").each(At::required);
    it.at("scope").known();
    it.at("resourceNames").distinct("").each(|name| name.is(path_segment));
    let (all, mut seen) = (it.at("resources").required(), HashSet::new());
    let last_plain = all.items().map(At::text).filter(|name| !name.is_empty() && !name.contains('/')).last();
    let overlaps = all.count() > 1 && all.contains("*/*") || all.contains("*") && last_plain != Some("*");
    all.invalid_if(overlaps, "a wildcard covers another item").each(|name| {
        let Some((resource, part)) = name.required().text().split_once('/') else { return };
        name.invalid_if(
            seen.contains(&(resource, "*")) || seen.contains(&("*", part)),
            "an earlier wildcard covers this",
        );
        seen.insert((resource, part));
    });
}

type Variables<'a> = Vec<(&'a str, Type<'a>)>;

/// What the expressions of a webhook or a policy can name. `own` are the policy's variables so far.
fn variables<'a>(holder: At<'a>, own: &[&'a str]) -> Variables<'a> {
    let request = "kind resource subResource requestKind requestResource requestSubResource name namespace operation userInfo \
        dryRun options";
    let mut all =
        Vec::from_iter(["object", "oldObject", "namespaceObject", "authorizer"].map(|name| (name, Type::Named("any"))));
    all.push(("request", Type::Record(request.split_whitespace().collect(), "any")));
    all.push(("variables", Type::Record(own.into(), "any")));
    all.extend(holder.has("paramKind").then_some(("params", Type::Named("any"))));
    all
}

fn all_variables(policy: At<'_>) -> Variables<'_> {
    variables(policy, &Vec::from_iter(policy.at("variables").texts("name")))
}

pub(super) fn expression(it: At<'_>, variables: &[(&str, Type<'_>)], result: &str) {
    let it = it.fails(it.text().trim().is_empty(), Reason::Required, "an expression is required");
    match cel::check(it.text(), variables, result) {
        Err(message) => it.invalid(message),
        Ok(_) => it.report(Reason::CannotRun, "not checked: the inner types in this expression"),
    };
}

fn conditions(holder: At<'_>, variables: &Variables<'_>) {
    holder.at("matchConditions").max_items(64).distinct("name").each(|it| {
        it.at("name").required().is(label_key);
        expression(it.at("expression"), variables, "bool");
    });
}

fn policy(it: At<'_>) {
    it.at("failurePolicy").known();
    it.at("matchConstraints").required().with(|it| matching(it.requires("resourceRules")));
    conditions(it, &all_variables(it));
    it.at("paramKind").with(|it| {
        let version = it.at("apiVersion").required().is(group_version);
        let ApiVersion { group, version: name } = ApiVersion::new(version.text());
        version.spelt(name, rfc1035_label).when(!group.is_empty()).spelt(group, subdomain);
        it.at("kind").required().is(kind_name);
    });
    let mut earlier = Vec::new();
    it.at("variables").each(|variable| {
        expression(variable.at("expression"), &variables(it, &earlier), "any");
        earlier.push(variable.at("name").required().is(cel_identifier).text());
    });
}

pub(super) fn validating_policy(object: At<'_>) {
    let (it, audits) = (object.at("spec"), object.at("spec.auditAnnotations"));
    let variables = all_variables(it);
    policy(it);
    it.at("validations").when(!audits.is_set()).needed("`validations` or `auditAnnotations` is required").each(|it| {
        expression(it.at("expression"), &variables, "bool");
        it.at("messageExpression").with(|it| expression(it, &variables, "string"));
        it.at("message").is(|text| {
            ensure(!text.trim().is_empty() && !text.trim().contains(['\n', '\r']), "must be one line of text")
        });
        it.at("reason").one_of("Unauthorized Forbidden Invalid RequestEntityTooLarge");
    });
    audits.invalid_if(audits.count() > 20, "can have at most 20 items").distinct("key").each(|it| {
        it.at("key").spelt(&format!("{}/{}", object.at("metadata.name").text(), it.at("key").text()), label_key);
        let value = it.at("valueExpression");
        expression(
            value.fails(value.text().trim().len() > 5 << 10, Reason::Required, "can have at most 5 KiB"),
            &variables,
            "any",
        );
    });
}

pub(super) fn mutating_policy(object: At<'_>) {
    let (it, variables) = (object.at("spec"), all_variables(object.at("spec")));
    policy(it);
    never_on_delete(it.at("matchConstraints"));
    it.at("reinvocationPolicy").required().known();
    it.at("mutations").required().each(|it| {
        let type_ = it.at("patchType").required().known().text();
        for (name, member) in [("JSONPatch", it.at("jsonPatch")), ("ApplyConfiguration", it.at("applyConfiguration"))] {
            member.when(type_ == name).required().with(|it| expression(it.at("expression"), &variables, "any"));
            member.when(type_ != name).unwanted(format_args!("is only for the `patchType` `{name}`"));
        }
    });
}

fn never_on_delete(matching: At<'_>) {
    let all = matching.at("resourceRules.operations");
    for operation in matching.at("resourceRules").items().flat_map(|rule| rule.at("operations").items()) {
        operation.named(all).fails(operation.text() == "DELETE", Reason::NotSupported, "a deletion cannot be mutated");
    }
}

fn binding(it: At<'_>) {
    it.at("policyName").required().is(subdomain);
    matching(it.at("matchResources"));
    it.at("paramRef").with(|it| {
        it.fails(it.count_of("name selector") == 0, Reason::Required, "needs a `name` or a `selector`");
        it.at("selector").with(label_selector).when(it.has("name")).forbidden("cannot be set with `name`");
        it.at("name").is(path_segment);
        it.at("parameterNotFoundAction").required().one_of("Allow Deny");
    });
}

pub(super) fn validating_binding(object: At<'_>) {
    binding(object.at("spec"));
    let actions = object.at("spec.validationActions").required().distinct("").each(|it| it.known());
    actions.invalid_if(actions.contains("Deny") && actions.contains("Warn"), "`Deny` and `Warn` exclude each other");
}

pub(super) fn mutating_binding(object: At<'_>) {
    binding(object.at("spec"));
    never_on_delete(object.at("spec.matchResources"));
}
