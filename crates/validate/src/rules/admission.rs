//! Webhooks, and policies in CEL.

use std::collections::HashSet;

use super::selectors::label_selector;
use crate::cel;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn webhooks(configuration: At<'_>) {
    configuration.at("webhooks").distinct("name").each(|it| {
        it.at("name").required().is(full_domain);
        it.at("rules").each(rule);
        it.at("failurePolicy").one_of("Ignore Fail");
        it.at("reinvocationPolicy").one_of("Never IfNeeded");
        it.at("sideEffects")
            .fails(!it.at("sideEffects").exists(), Reason::Required, "a value is required")
            .one_of("None NoneOnDryRun");
        it.at("timeoutSeconds").within(1, 30);
        let versions = it.at("admissionReviewVersions").required().distinct_for("", Reason::Invalid);
        versions.each(|version| version.is(rfc1035_label));
        versions
            .invalid_if(!versions.contains("v1") && !versions.contains("v1beta1"), "must include `v1` or `v1beta1`");
        client(it.at("clientConfig"));
        matching(it);
        conditions(it);
    });
}

fn client(it: At<'_>) {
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
    it.each_of("namespaceSelector objectSelector", label_selector).at("matchPolicy").one_of("Exact Equivalent");
    it.each_of("resourceRules excludeResourceRules", |rules| rules.each(rule));
}

fn rule(it: At<'_>) {
    it.each_of("operations apiGroups apiVersions", |list| list.required().wildcard_alone());
    it.at("operations").each(|operation| operation.one_of("* CREATE UPDATE DELETE CONNECT"));
    it.at("apiVersions").each(At::required);
    it.at("scope").one_of("* Cluster Namespaced");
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

fn expression(it: At<'_>) {
    let it = it.fails(it.text().trim().is_empty(), Reason::Required, "an expression is required");
    let it = it.invalid_if(cel::is_malformed(it.text()), "this is not well-formed CEL");
    it.report(Reason::CannotRun, "not checked: the names and types in this expression");
}

fn conditions(holder: At<'_>) {
    holder.at("matchConditions").max_items(64).distinct("name").each(|it| {
        it.at("name").required().is(label_key);
        expression(it.at("expression"));
    });
}

fn policy(it: At<'_>) {
    it.at("failurePolicy").one_of("Ignore Fail");
    it.at("matchConstraints").required().with(|it| matching(it.requires("resourceRules")));
    conditions(it);
    it.at("paramKind").with(|it| {
        let version = it.at("apiVersion").required().is(group_version);
        let (group, name) = (group_of(version.text()), version_of(version.text()));
        version.spelt(name, rfc1035_label).when(!group.is_empty()).spelt(group, subdomain);
        it.at("kind").required().is(kind_name);
    });
    it.at("variables").each(|variable| {
        variable.at("name").required().is(cel_identifier);
        expression(variable.at("expression"));
    });
}

pub(super) fn validating_policy(object: At<'_>) {
    let (it, audits) = (object.at("spec"), object.at("spec.auditAnnotations"));
    policy(it);
    it.at("validations").when(!audits.is_set()).needed("`validations` or `auditAnnotations` is required").each(|it| {
        expression(it.at("expression"));
        it.at("messageExpression").with(expression);
        it.at("message").is(|text| {
            ensure(!text.trim().is_empty() && !text.trim().contains(['\n', '\r']), "must be one line of text")
        });
        it.at("reason").one_of("Unauthorized Forbidden Invalid RequestEntityTooLarge");
    });
    audits.invalid_if(audits.count() > 20, "can have at most 20 items").distinct("key").each(|it| {
        it.at("key").spelt(&format!("{}/{}", object.at("metadata.name").text(), it.at("key").text()), label_key);
        let value = it.at("valueExpression");
        expression(value.fails(value.text().trim().len() > 5 << 10, Reason::Required, "can have at most 5 KiB"));
    });
}

pub(super) fn mutating_policy(object: At<'_>) {
    let it = object.at("spec");
    policy(it);
    never_on_delete(it.at("matchConstraints"));
    it.at("reinvocationPolicy").required().one_of("Never IfNeeded");
    it.at("mutations").required().each(|it| {
        let type_ = it.at("patchType").required().one_of("JSONPatch ApplyConfiguration").text();
        for (name, member) in [("JSONPatch", it.at("jsonPatch")), ("ApplyConfiguration", it.at("applyConfiguration"))] {
            member.when(type_ == name).required().with(|it| expression(it.at("expression")));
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
    let actions = object.at("spec.validationActions").required().distinct("").each(|it| it.one_of("Deny Warn Audit"));
    actions.invalid_if(actions.contains("Deny") && actions.contains("Warn"), "`Deny` and `Warn` exclude each other");
}

pub(super) fn mutating_binding(object: At<'_>) {
    binding(object.at("spec"));
    never_on_delete(object.at("spec.matchResources"));
}
