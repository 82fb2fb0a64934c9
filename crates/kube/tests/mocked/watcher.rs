//! Listing, watching and recovering.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use k8s_types::Format;
use k8s_types::WatchEvent::{Added, Deleted, Modified};
use k8s_types::api::core::v1::Pod;
use k8s_types_kube::{Kube, NoBackoff, packed_watcher, watcher};
use kube::core::PartialObjectMeta;
use kube::runtime::WatchStreamExt;
use kube::runtime::controller::{Action, Controller};
use kube::runtime::reflector::{ObjectRef, reflector, store};
use kube::runtime::watcher::Config;

use crate::objects::*;
use crate::server::{Reply, Server};

#[tokio::test(start_paused = true)]
async fn it_lists_in_pages_and_then_watches_from_the_lists_version() {
    for format in FORMATS {
        let server = Server::new([
            page(format, "5", "x", &[pod("a", "1")]),
            page(format, "5", "", &[pod("b", "2")]),
            watch_in(format, &[Added(pod("c", "6")), Modified(pod("a", "7")), Deleted(pod("b", "8"))]),
        ]);
        let events = watcher(server.pods(), Config::default().page_size(1).labels("app").fields("x"));
        expect(events, &["init", "has a", "has b", "done", "apply c", "apply a", "delete b"]).await;
        assert_eq!(server.reads(), ["list", "list from x", "watch from 5"]);
        let seen = server.seen();
        assert!(
            seen.iter()
                .all(|seen| [seen.query("labelSelector"), seen.query("fieldSelector")] == [Some("app"), Some("x")])
        );
        assert_eq!((seen[1].query("limit"), seen[2].query("allowWatchBookmarks")), (Some("1"), Some("true")));
    }
}

#[tokio::test(start_paused = true)]
async fn it_resumes_from_the_last_event_or_bookmark() {
    for format in FORMATS {
        let server = Server::new([
            list("5", &[]),
            watch_in(format, &[Added(pod("a", "6"))]),
            watch_in(format, &[bookmark("9")]).then_break(),
            watch_in(format, &[Deleted(pod("a", "10"))]),
        ]);
        let events = watcher(server.pods(), Config::default());
        expect(events, &["init", "done", "apply a", "watch failed: connection", "delete a"]).await;
        assert_eq!(server.reads(), ["list", "watch from 5", "watch from 6", "watch from 9"]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_event_cut_in_the_middle_is_asked_for_again() {
    for format in FORMATS {
        let changes = [Added(pod("a", "6")), Added(pod("b", "7"))];
        let body = frames(format, &changes);
        let cut = Reply::new(200, format, &body[..body.len() - 9]);
        let server = Server::new([list("5", &[]), cut, watch(&changes[1..])]);
        let events = watcher(server.pods(), Config::default());
        expect(events, &["init", "done", "apply a", "watch failed: connection", "apply b"]).await;
        assert_eq!(server.reads(), ["list", "watch from 5", "watch from 6"]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_error_from_the_server_makes_it_list_again_and_the_store_drops_what_is_gone() {
    for (reply, error) in [
        (refusal(410, "Expired"), "start failed: 410"),
        (watch(&[error_event(410, "Expired")]), "error event: 410"),
        (watch_in(Format::Json, &[error_event(410, "Gone")]), "error event: 410"),
        (watch(&[cache_is_behind()]), "error event: 504"),
        (watch(&[error_event(500, "InternalError")]), "error event: 500"),
        (refusal(403, "Forbidden"), "start failed: 403"),
        (refusal(503, "ServiceUnavailable"), "start failed: 503"),
        (watch(&[Added(pod("c", ""))]), "no version"),
    ] {
        let server = Server::new([
            list("5", &[pod("a", "1")]),
            reply,
            list("9", &[pod("b", "8")]),
            watch(&[Added(pod("c", "10"))]),
        ]);
        let (store, writer) = store();
        let events = reflector(writer, watcher(server.pods(), Config::default()));
        expect(events, &["init", "has a", "done", error, "init", "has b", "done", "apply c"]).await;
        assert_eq!(server.reads(), ["list", "watch from 5", "list", "watch from 9"]);
        assert!(store.len() == 2 && store.get(&ObjectRef::new("a").within("shop")).is_none());
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_server_or_a_failed_connection_keeps_the_version() {
    let server = Server::new([
        list("5", &[]),
        refusal(429, "TooManyRequests"),
        watch(&[error_event(429, "TooManyRequests")]),
        watch(&[]).after(9999),
        watch(&[]).then_break(),
        watch(&[Added(pod("a", "6"))]),
    ]);
    let mut events = watcher(server.pods(), Config::default());
    expect(&mut events, &["init", "done", "start failed: 429", "error event: 429"]).await;
    expect(&mut events, &["start failed: connection", "watch failed: connection", "apply a"]).await;
    assert_eq!(server.reads()[1..], ["watch from 5"; 5]);
}

#[tokio::test(start_paused = true)]
async fn an_expired_page_token_is_followed_by_one_list_without_pages() {
    let first = page(Format::Protobuf, "5", "x", &[pod("a", "1")]);
    let whole = list("9", &[pod("b", "8")]);
    let server = Server::new([first, refusal(410, "Expired"), whole, refusal(410, "Expired"), list("12", &[])]);
    let (store, writer) = store();
    let mut events = Box::pin(reflector(writer, watcher(server.pods(), Config::default().page_size(1))));
    expect(&mut events, &["init", "has a", "list failed: 410", "init", "has b", "done"]).await;
    assert_eq!(store.len(), 1);
    expect(&mut events, &["start failed: 410", "init", "done"]).await;
    assert_eq!(server.reads(), ["list", "list from x", "list", "watch from 9", "list"]);
    let seen = server.seen();
    assert_eq!([0, 2, 4].map(|at| seen[at].query("limit")), [Some("1"), None, Some("1")]);
}

#[tokio::test(start_paused = true)]
async fn a_list_without_a_version_is_an_error() {
    let server = Server::new([list("", &[]), list("9", &[])]);
    expect(watcher(server.pods(), Config::default()), &["init", "no version", "init", "done"]).await;
}

#[tokio::test(start_paused = true)]
async fn only_a_first_list_may_be_stale_and_only_if_asked() {
    for (config, first) in [(Config::default(), None), (Config::default().any_semantic(), Some("0"))] {
        let server = Server::new([list("5", &[]), refusal(410, "Expired"), list("9", &[])]);
        let events = watcher(server.pods(), Config { page_size: None, ..config });
        expect(events, &["init", "done", "start failed: 410", "init", "done"]).await;
        let seen = server.seen();
        assert_eq!([0, 2].map(|at| seen[at].query("resourceVersion")), [first, None]);
    }
}

/// The backoff doubles from 0.8 seconds up to 5, and its jitter adds up to as much again.
fn is_backoff(gap: f64, step: i32) -> bool {
    let least = (0.8 * 2f64.powi(step)).min(5.0);
    (least - 0.01..least * 2.0 + 0.01).contains(&gap)
}

#[tokio::test(start_paused = true)]
async fn the_backoff_grows_until_a_watch_gets_ahead() {
    let down = || refusal(429, "TooManyRequests");
    let recovered = watch(&[bookmark("6")]).then_break();
    let server = Server::new([down(), down(), list("5", &[]), down(), down(), recovered, down()]);
    let (list_failed, start_failed) = ("list failed: 429", "start failed: 429");
    let mut events = watcher(server.pods(), Config::default());
    expect(&mut events, &["init", list_failed, "init", list_failed, "init", "done", start_failed, start_failed]).await;
    expect(&mut events, &["watch failed: connection", start_failed]).await;
    let mut gaps = server.gaps();
    assert!(gaps.remove(2) < 0.01, "the watch follows the list at once");
    assert!(gaps.len() == 5 && gaps.iter().zip([0, 1, 2, 3, 0]).all(|(gap, step)| is_backoff(*gap, step)), "{gaps:?}");
}

#[tokio::test(start_paused = true)]
async fn without_its_own_backoff_a_controller_is_not_held_up_by_other_streams() {
    /// How far the paused clock moves until the first reconcile, while three other watchers fail.
    async fn first_reconcile(configure: fn(Controller<Kube<Pod>>) -> Controller<Kube<Pod>>) -> Duration {
        let healthy = Server::new([list("5", &[pod("a", "1")]).after(5), watch(&[]).then_hang()]);
        let (store, writer) = store();
        let pods = watcher(healthy.pods(), Config::default()).reflect(writer);
        let mut controller = configure(Controller::for_stream(pods.applied_objects(), store));
        for _ in 0..3 {
            let busy = Server::new((0..20).map(|_| refusal(429, "TooManyRequests")));
            controller = controller.owns_stream(watcher(busy.pods(), Config::default()).touched_objects());
        }
        let start = tokio::time::Instant::now();
        let reconcile = async |_, _| kube::Result::<_>::Ok(Action::await_change());
        let outcomes = controller.run(reconcile, |_, _, _| Action::await_change(), Arc::new(()));
        assert!(Box::pin(outcomes).any(async |outcome| outcome.is_ok()).await);
        start.elapsed()
    }
    assert!(first_reconcile(|controller| controller.trigger_backoff(NoBackoff)).await.as_millis() < 5100);
    // kube's first three pauses come to at least 5.6 seconds.
    assert!(first_reconcile(|controller| controller).await.as_millis() >= 5600);
}

#[tokio::test(start_paused = true)]
async fn watches_that_end_at_once_cause_no_busy_loop() {
    let server = Server::new([list("5", &[]), watch(&[]), watch(&[]), watch(&[Added(pod("a", "6"))])]);
    expect(watcher(server.pods(), Config::default()), &["init", "done", "apply a"]).await;
    assert_eq!(server.reads()[1..], ["watch from 5"; 3]);
    let gaps = server.gaps();
    assert!(is_backoff(gaps[1], 0) && is_backoff(gaps[2], 1), "{gaps:?}");
}

#[tokio::test(start_paused = true)]
async fn a_silent_watch_is_replaced_after_its_timeout() {
    for (config, seconds) in [(Config::default(), 295.0), (Config::default().timeout(20), 25.0)] {
        let server = Server::new([list("5", &[]), watch(&[bookmark("6")]).then_hang(), watch(&[Added(pod("a", "7"))])]);
        expect(watcher(server.pods(), config), &["init", "done", "apply a"]).await;
        assert_eq!((server.gaps()[1].round(), &*server.reads()[2]), (seconds, "watch from 6"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_that_is_never_answered_fails_and_a_slow_list_does_not() {
    let script =
        [list("4", &[]).after(9999), list("5", &[]).after(50), watch(&[]).after(9999), watch(&[Added(pod("a", "6"))])];
    let events = watcher(Server::new(script).pods(), Config::default().timeout(1));
    expect(events, &["init", "list failed: connection", "init", "done", "start failed: connection", "apply a"]).await;
}

#[tokio::test(start_paused = true)]
async fn packed_objects_fill_a_real_store() {
    for format in FORMATS {
        let mut moved = pod("a", "6");
        moved.spec.node_name = "node-2".into();
        let server = Server::new([
            page(format, "5", "", &[pod("a", "1"), pod("b", "2")]),
            watch_in(format, &[Modified(moved.clone()), Deleted(pod("b", "7"))]),
            watch_in(format, &[Added(pod("c", "8"))]),
        ]);
        let (store, writer) = store();
        let events = reflector(writer, packed_watcher(server.pods(), Config::default()));
        expect(events, &["init", "has a", "has b", "done", "apply a", "delete b", "apply c"]).await;
        assert_eq!((store.len(), &*server.reads()[2]), (2, "watch from 7"));
        assert_eq!(store.get(&ObjectRef::new("a").within("shop")).unwrap().decode().unwrap(), moved);
    }
}

#[tokio::test(start_paused = true)]
async fn kubes_own_watcher_reads_only_the_metadata_of_a_wrapped_kind() {
    let server = Server::new([page(Format::Json, "5", "", &[pod("a", "1")])]);
    let api = kube::Api::<PartialObjectMeta<Kube<Pod>>>::all(server.client.clone());
    expect(kube::runtime::watcher(api, Config::default()), &["init", "has a", "done"]).await;
    assert!(server.seen()[0].header("accept").contains("as=PartialObjectMetadataList"));
}

#[tokio::test(start_paused = true)]
async fn the_metadata_watcher_asks_for_metadata_in_protobuf() {
    use k8s_types::api::meta::v1::{PartialObjectMetadata, PartialObjectMetadataList};
    use k8s_types::{Format, protobuf};

    let partial = |name| PartialObjectMetadata { metadata: pod(name, "6").metadata, ..Default::default() };
    let mut first = PartialObjectMetadataList { items: vec![partial("a")], ..Default::default() };
    first.metadata.resource_version = "5".into();
    let mut event = Vec::new();
    protobuf::encode_watch_event(&Added(partial("b")), &mut event).unwrap();
    let server = Server::new([protobuf::to_vec(&first), event].map(|body| Reply::new(200, Format::Protobuf, body)));
    let events = k8s_types_kube::metadata_watcher(server.pods(), Config::default());
    expect(events, &["init", "has a", "done", "apply b"]).await;
    assert_eq!(server.reads(), ["list", "watch from 5"]);
    for (seen, form) in server.seen().iter().zip(["PartialObjectMetadataList", "PartialObjectMetadata"]) {
        assert!(seen.header("accept").starts_with(&format!("application/vnd.kubernetes.protobuf;as={form};")));
    }
}
