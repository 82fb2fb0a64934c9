//! Events, in both of their groups.

use crate::cursor::At;
use crate::syntax::label_key;

pub(super) fn core_event(it: At<'_>) {
    shared(it, [it.at("involvedObject"), it.at("reportingComponent"), it.at("message")]);
}

pub(super) fn event(it: At<'_>) {
    // A server reports these fields under their names in the core group.
    let subject = it.at("regarding").named(it.missing("involvedObject"));
    let note = it.at("note").named(it.missing("message"));
    let deprecated = [
        it.at("deprecatedCount").named(it.missing("count")),
        it.at("deprecatedFirstTimestamp").named(it.missing("firstTimestamp")),
        it.at("deprecatedLastTimestamp").named(it.missing("lastTimestamp")),
        it.at("deprecatedSource").named(it.missing("source")),
    ];
    shared(it, [subject, it.at("reportingController"), note]);
    it.at("series").if_new().with(|series| {
        series.at("count").or_zero().at_least(2);
        series.at("lastObservedTime").required();
    });
    it.at("eventTime").on_create().required();
    let sort = it.at("type").on_create();
    sort.invalid_if(!matches!(sort.text(), "Normal" | "Warning"), "must be `Normal` or `Warning`");
    for field in deprecated {
        field.on_create().when(field.count() > 0 || !field.value.is_object()).unwanted("must be left out");
    }
    if it.is_update() {
        for field in deprecated.into_iter().chain([subject, note]) {
            field.immutable();
        }
        it.each_of("reason type eventTime action related", At::immutable);
        it.each_of("reportingController reportingInstance", At::immutable);
    }
}

fn shared<'a>(it: At<'a>, [subject, reporter, note]: [At<'a>; 3]) {
    let (own, theirs) = (it.at("metadata.namespace").text(), subject.at("namespace"));
    let agrees = match (it.has("eventTime"), theirs.text()) {
        (false, "") => own == "default",
        (false, given) => own == given,
        (true, given) => !given.is_empty() || matches!(own, "default" | "kube-system"),
    };
    theirs.invalid_if(!agrees && !own.is_empty(), "must be the namespace of the Event");
    if it.has("eventTime") {
        reporter.required().is(label_key);
        it.each_of("reportingInstance action reason", |it| {
            it.required().invalid_if(it.text().len() > 128, "can have at most 128 bytes")
        });
        note.invalid_if(note.text().len() > 1024, "can have at most 1024 bytes");
    }
}
