//! What a Pod and a Job may change.

use std::collections::HashSet;

use crate::cursor::At;
use crate::finding::Reason;

pub(super) fn pod(pod: At<'_>) {
    let (it, annotations) = (pod.at("spec"), pod.at("metadata.annotations"));
    let is_fixed =
        |key: &str| key == "kubernetes.io/config.mirror" || key.starts_with("container.apparmor.security.beta.");
    let keys: HashSet<&str> = annotations.entries().chain(annotations.before().entries()).map(|(key, _)| key).collect();
    keys.into_iter().filter(|key| is_fixed(key)).for_each(|key| _ = annotations.entry(key).frozen("cannot be changed"));
    if let Some(list) = it.all("containers initContainers").find(|list| list.count() != list.before().count()) {
        list.report(Reason::Forbidden, "a Pod cannot gain or lose containers");
        return;
    }
    let deadline = it.at("activeDeadlineSeconds").once_set();
    deadline.invalid_if(!deadline.exists() || deadline.int() > deadline.before().int(), "can only be shortened");
    tolerations(it.at("tolerations"));
    let gates = it.at("schedulingGates").before().texts("name");
    it.at("schedulingGates").each(|gate| {
        gate.at("name").fails(!gates.contains(gate.at("name").text()), Reason::Forbidden, "gates can only be removed")
    });
    let mut free = "containers.image initContainers.image activeDeadlineSeconds tolerations schedulingGates".to_owned();
    if !gates.is_empty() {
        free += " nodeSelector affinity.nodeAffinity";
        narrowed(it);
    }
    let message = "a Pod can change only its images, `activeDeadlineSeconds`, `tolerations` and `schedulingGates`";
    it.fails(it.is_changed_besides(&free), Reason::Forbidden, message);
}

fn tolerations(it: At<'_>) {
    let identity = |one: At<'_>| ["key", "operator", "value", "effect"].map(|name| one.at(name).text().to_owned());
    let kept: HashSet<_> = it.items().map(identity).collect();
    let loses_one = it.before().items().any(|one| !kept.contains(&identity(one)));
    it.fails(loses_one, Reason::Forbidden, "tolerations can only be added, or get other `tolerationSeconds`");
}

/// A Pod that is held back by a gate can still be confined to fewer nodes.
fn narrowed(spec: At<'_>) {
    const ONLY_ADDED: &str = "can only be added to";
    let selector = spec.at("nodeSelector");
    selector.invalid_if(selector.before().entries().any(|(key, _)| selector.entry(key).is_changed()), ONLY_ADDED);
    let terms = spec.at("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
    if terms.before().count() != terms.count() {
        terms.once_set().invalid("cannot gain or lose terms");
        return;
    }
    terms.each(|term| {
        let mut lists = term.all("matchExpressions matchFields");
        let loses_one = lists.any(|list| (0..list.before().count()).any(|at| list.item(at).is_changed()));
        term.invalid_if(loses_one || (term.before().count() == 0 && term.count() > 0), ONLY_ADDED)
    });
}

pub(super) fn job(job: At<'_>) {
    let (it, status) = (job.at("spec"), job.at("status").before());
    let count = it.at("completions");
    if it.at("completionMode").text() == "Indexed" {
        let is_apart = count.is_changed() && count.exists() && count.int() != it.at("parallelism").int();
        count.invalid_if(is_apart, "can be changed only along with `parallelism`");
    } else {
        count.immutable();
    }
    let is_suspension = |it: At<'_>| it.at("type").text() == "Suspended" && it.at("status").text() == "True";
    let has_stopped = !status.has("startTime") || status.at("conditions").items().any(is_suspension);
    if !(it.at("suspend").before().is_true() && has_stopped && status.at("active").int() == 0) {
        it.at("template").invalid_if(it.at("template").is_changed(), "cannot be changed unless the Job is suspended");
        return;
    }
    let pod = it.at("template.spec");
    let is_changed = pod.is_changed_besides(
        "affinity.nodeAffinity nodeSelector tolerations schedulingGates containers.resources initContainers.resources",
    );
    pod.invalid_if(is_changed, "a suspended Job can change only where its Pods run, and their containers' resources");
}
