//! A first list that comes as a watch, and servers that have none.

use k8s_types::WatchEvent::{Added, Deleted};
use k8s_types_kube::watcher;
use kube::runtime::reflector::{reflector, store};
use kube::runtime::watcher::Config;

use crate::objects::*;
use crate::server::Server;

fn streaming() -> Config {
    Config::default().streaming_lists()
}

#[tokio::test(start_paused = true)]
async fn only_the_marked_bookmark_ends_the_list_and_the_same_watch_goes_on() {
    for format in FORMATS {
        let first = [Added(pod("a", "3")), bookmark("3"), Added(pod("b", "1")), end_of_list("5"), Added(pod("c", "6"))];
        let server = Server::new([watch_in(format, &first), watch(&[Deleted(pod("a", "7"))])]);
        let events = watcher(server.pods(), streaming().disable_bookmarks());
        expect(events, &["init", "has a", "has b", "done", "apply c", "delete a"]).await;
        assert_eq!(server.reads(), ["streaming list", "watch from 6"]);
        let query = ["allowWatchBookmarks", "resourceVersion", "resourceVersionMatch"];
        let seen = server.seen();
        assert_eq!(query.map(|name| seen[0].query(name)), ["true", "", "NotOlderThan"].map(Some));
    }
}

#[tokio::test(start_paused = true)]
async fn a_broken_or_expired_one_is_streamed_again() {
    let server = Server::new([
        refusal(429, "TooManyRequests"),
        refusal(410, "Expired"),
        watch(&[cache_is_behind()]),
        watch(&[Added(pod("a", "1"))]).then_break(),
        watch(&[end_of_list("5"), error_event(410, "Expired")]),
        watch(&[Added(pod("b", "8")), end_of_list("9")]),
    ]);
    let mut events = watcher(server.pods(), streaming());
    expect(&mut events, &["start failed: 429", "start failed: 410", "init", "error event: 504"]).await;
    expect(&mut events, &["init", "has a", "watch failed: connection"]).await;
    expect(&mut events, &["init", "done", "error event: 410", "init", "has b", "done"]).await;
    assert_eq!(server.reads(), ["streaming list"; 6]);
}

#[tokio::test(start_paused = true)]
async fn a_refused_one_is_listed_in_pages_and_the_next_is_streamed() {
    for (reply, before) in [
        (refusal(422, "Invalid"), &[][..]),
        (refusal(400, "BadRequest"), &[]),
        // Its etcd is too old.
        (watch(&[error_event(500, "InternalError")]), &["init"]),
        (refusal(403, "Forbidden"), &["start failed: 403"]),
        (watch(&[Added(pod("gone", "1")), error_event(503, "")]), &["init", "has gone", "error event: 503"]),
    ] {
        let server =
            Server::new([reply, list("5", &[pod("a", "3")]), refusal(410, "Expired"), watch(&[end_of_list("9")])]);
        let after = ["init", "has a", "done", "start failed: 410", "init", "done"];
        expect(watcher(server.pods(), streaming()), &[before, &after].concat()).await;
        assert_eq!(server.reads(), ["streaming list", "list", "watch from 5", "streaming list"]);
        assert_eq!(server.seen()[1].query("limit"), Some("500"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_that_never_marks_the_end_is_listed_in_pages_from_then_on() {
    for reply in [
        watch(&[Added(pod("gone", "1"))]),
        watch(&[Added(pod("gone", "1"))]).then_hang(),
        watch(&[Added(pod("gone", "1")), Deleted(pod("gone", "2"))]).then_hang(),
    ] {
        let server = Server::new([reply, list("5", &[pod("a", "3")]), refusal(410, "Expired"), list("9", &[])]);
        let (store, writer) = store();
        let mut events = Box::pin(reflector(writer, watcher(server.pods(), streaming())));
        expect(&mut events, &["init", "has gone", "init", "has a", "done"]).await;
        assert_eq!(store.len(), 1);
        expect(&mut events, &["start failed: 410", "init", "done"]).await;
        assert_eq!(server.reads(), ["streaming list", "list", "watch from 5", "list"]);
    }
}
