//! Events, in both of their groups.

use crate::cursor::At;
use crate::syntax::label_key;

const DEPRECATED: &str = "deprecatedCount deprecatedFirstTimestamp deprecatedLastTimestamp deprecatedSource";

pub(super) fn core_event(it: At<'_>) {
    shared(it, ["involvedObject", "reportingComponent", "message"]);
}

pub(super) fn event(it: At<'_>) {
    shared(it, ["regarding", "reportingController", "note"]);
    it.at("series").if_new().with(|series| {
        series.at("count").or_zero().at_least(2);
        series.at("lastObservedTime").required();
    });
    it.at("eventTime").on_create().required();
    let sort = it.at("type").on_create();
    sort.invalid_if(!matches!(sort.text(), "Normal" | "Warning"), "must be `Normal` or `Warning`");
    it.each_of(DEPRECATED, |it| {
        it.on_create().when(it.count() > 0 || !it.value.is_object()).unwanted("must be left out")
    });
    if it.is_update() {
        it.each_of(DEPRECATED, At::immutable);
        it.each_of("regarding reason note type eventTime action related", At::immutable);
        it.each_of("reportingController reportingInstance", At::immutable);
    }
}

fn shared<'a>(it: At<'a>, [subject, reporter, note]: [&'a str; 3]) {
    let (own, theirs) = (it.at("metadata.namespace").text(), it.at(subject).at("namespace"));
    let agrees = match (it.has("eventTime"), theirs.text()) {
        (false, "") => own == "default",
        (false, given) => own == given,
        (true, given) => !given.is_empty() || matches!(own, "default" | "kube-system"),
    };
    theirs.invalid_if(!agrees && !own.is_empty(), "must be the namespace of the Event");
    if it.has("eventTime") {
        it.at(reporter).required().is(label_key);
        it.each_of("reportingInstance action reason", |it| {
            it.required().invalid_if(it.text().len() > 128, "can have at most 128 bytes")
        });
        it.at(note).invalid_if(it.at(note).text().len() > 1024, "can have at most 1024 bytes");
    }
}
