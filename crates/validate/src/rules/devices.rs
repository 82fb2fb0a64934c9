//! Dynamic resource allocation: classes of devices, claims for them, and taints.

use std::collections::HashSet;

use super::admission::expression;
use super::metadata::{annotations, labels};
use super::resources::is_extended;
use super::storage::driver_name;
use crate::cel::Type;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn class(object: At<'_>) {
    let it = object.at("spec");
    selectors(it);
    it.at("config").max_items(32).each(configuration);
    it.at("extendedResourceName").is(|name| ensure(is_extended(name), "must be a name such as `example.com/gpu`"));
}

pub(super) fn claim_template(object: At<'_>) {
    labels(object.at("spec.metadata.labels"));
    annotations(object.at("spec.metadata.annotations"));
    object.each_of("spec.metadata.ownerReferences spec.metadata.finalizers", |it| {
        it.when(it.is_set()).forbidden("cannot be set")
    });
    claim(object.at("spec"));
}

pub(super) fn claim(holder: At<'_>) {
    let (it, mut names) = (holder.at("spec.devices"), HashSet::new());
    named_items(it.at("requests").max_items(32)).each(|request| {
        let name = request.at("name").text();
        request.fails(
            request.count_of("exactly firstAvailable") == 0,
            Reason::Required,
            "needs `exactly` or `firstAvailable`",
        );
        request.invalid_if(
            request.count_of("exactly firstAvailable") > 1,
            "set only one of `exactly` or `firstAvailable`",
        );
        request.at("exactly").with(wanted_devices);
        let choices = named_items(request.at("firstAvailable").max_items(8)).each(wanted_devices);
        names.extend(choices.texts("name").into_iter().map(|choice| format!("{name}/{choice}")).chain([name.into()]));
    });
    let references = |holder: At<'_>| {
        let all = holder.at("requests").max_items(32).distinct("");
        all.each(|name| name.invalid_if(!names.contains(name.text()), "the claim has no such request"));
    };
    it.at("constraints").max_items(32).each(|it| {
        references(it);
        let names = "matchAttribute distinctAttribute";
        it.fails(it.count_of(names) == 0, Reason::Required, "needs `matchAttribute` or `distinctAttribute`");
        it.each_of(names, |name| name.is(attribute))
    });
    it.at("config").max_items(32).each(references).each(configuration);
}

fn named_items(list: At<'_>) -> At<'_> {
    let mut seen = HashSet::new();
    list.each(|it| it.unique_by(it.at("name").or_empty().is(dns_label).text(), &mut seen, Reason::Duplicate))
}

fn wanted_devices(it: At<'_>) {
    it.at("deviceClassName").required().is(subdomain);
    selectors(it);
    match it.at("allocationMode").known().text() {
        "All" => it.at("count").unwanted("cannot be set with `All`"),
        _ => it.at("count").at_least(1),
    };
    it.at("adminAccess").when(it.at("adminAccess").is_true()).depends_on_cluster("whether the namespace allows this");
    it.at("tolerations").each(|it| {
        it.at("key").is(label_key);
        let takes_any = it.at("operator").required().known().text() == "Exists";
        it.at("value").is(label_value).when(takes_any).unwanted("`Exists` takes no value");
        it.at("effect").known();
    });
}

fn selectors(holder: At<'_>) {
    let device = [("device", Type::Named("any"))];
    for it in holder.at("selectors").max_items(32).items().map(|it| it.at("cel").required()).filter(|it| it.exists()) {
        match it.at("expression").max_bytes(10 << 10) {
            // Only these expressions have that macro.
            it if it.text().contains("cel.bind") => _ = it.report(Reason::CannotRun, "not checked: this expression"),
            it if it.text().trim().is_empty() => _ = it.invalid("cannot be empty"),
            it => expression(it, &device, "bool"),
        }
    }
}

fn configuration(holder: At<'_>) {
    holder.at("opaque").required().with(|it| {
        driver_name(it.at("driver"));
        let given = it.at("parameters").required();
        let size = given.value.to_string().len();
        given.invalid_if(!given.value.is_object(), "must be an object").fails(
            size > 10 << 10,
            Reason::TooLong,
            "can take at most 10 KiB",
        );
    });
}

fn attribute(text: &str) -> Outcome {
    let (domain, name) = text.split_once('/').ok_or("must be a domain and a name, as in `example.com/model`")?;
    // A server has no rule for more parts.
    if name.contains('/') {
        return Ok(());
    }
    ensure(
        domain.len() <= 63 && fits!(name, "^[A-Za-z_][A-Za-z0-9_]{0,31}$"),
        "must be a driver's name and an identifier",
    )?;
    crate::syntax::driver_name(domain)
}

pub(super) fn taint_rule(object: At<'_>) {
    let (taint, selector) = (object.at("spec.taint"), object.at("spec.deviceSelector"));
    taint.at("key").or_empty().is(label_key);
    taint.at("value").is(label_value);
    taint.at("effect").if_new().required().known();
    selector.at("driver").with(driver_name);
    selector.at("pool").with(|it| it.required().max_bytes(253).is(|name| name.split('/').try_for_each(subdomain)));
    selector.at("device").is(dns_label);
}
