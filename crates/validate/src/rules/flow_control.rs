//! FlowSchemas and priority levels.

use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const VERBS: &str = "get list create update delete deletecollection patch watch proxy *";

fn is_exempt(object: At<'_>) -> bool {
    let name = object.at("metadata.name");
    name.when(matches!(name.text(), "exempt" | "catch-all")).depends_on_cluster("the server fixes this object's spec");
    name.text() == "exempt"
}

pub(super) fn flow_schema(schema: At<'_>) {
    let it = schema.at("spec");
    it.at("matchingPrecedence").within(if is_exempt(schema) { 1 } else { 2 }, 10_000);
    it.at("distinguisherMethod.type").one_of("ByUser ByNamespace");
    it.at("priorityLevelConfiguration.name").required().is(subdomain);
    it.at("rules").each(|it| {
        it.fails(
            it.count_of("resourceRules nonResourceRules") == 0,
            Reason::Required,
            "needs a rule for resources or for URLs",
        );
        it.at("subjects").required().each(subject);
        it.at("resourceRules").each(verbs).each(|it| {
            it.each_of("apiGroups resources", |list| list.required().wildcard_alone());
            it.at("namespaces").when(!it.has("clusterScope")).needed("is required unless `clusterScope` is true");
            it.at("namespaces").wildcard_alone().each(|name| name.when(name.text() != "*").is(dns_label));
        });
        it.at("nonResourceRules").each(verbs).each(|it| {
            it.at("nonResourceURLs").required().wildcard_alone().each(|url| url.when(url.text() != "*").is(url_pattern))
        });
    });
}

fn verbs(rule: At<'_>) {
    let all = rule.at("verbs").required().wildcard_alone();
    all.each(|verb| verb.named(all).one_of(VERBS));
}

fn subject(it: At<'_>) {
    it.tagged("kind", &[("User", "user"), ("Group", "group"), ("ServiceAccount", "serviceAccount")]);
    it.each_of("user group serviceAccount", |it| it.with(|it| it.requires("name")));
    it.at("serviceAccount").with(|it| {
        it.at("name").optional().when(it.at("name").text() != "*").is(subdomain);
        it.at("namespace").required().is(dns_label);
    });
}

pub(super) fn priority_level(level: At<'_>) {
    let (it, type_) = (level.at("spec"), level.at("spec.type"));
    it.tagged("type", &[("Limited", "limited"), ("Exempt", "")]);
    it.at("exempt").when(type_.text() == "Limited").forbidden("is only for the `type` `Exempt`");
    type_.invalid_if(is_exempt(level) != (type_.text() == "Exempt"), "the level `exempt`, and no other, is `Exempt`");
    it.each_of("limited exempt", |it| {
        it.not_below_zero("nominalConcurrencyShares borrowingLimitPercent").at("lendablePercent").within(0, 100)
    });
    it.at("limited.limitResponse")
        .with(|it| it.tagged("type", &[("Queue", "queuing"), ("Reject", "")]))
        .at("queuing")
        .with(|it| {
            let (queues, hand) = (it.at("queues").within(1, 10_000_000).int(), it.at("handSize"));
            it.at("queueLengthLimit").at_least(1);
            let bits = (queues as f64).log2() * hand.int() as f64;
            hand.within(1, queues).invalid_if(bits > 60.0, "so many hands of this size need more than 60 bits of hash");
        });
}
