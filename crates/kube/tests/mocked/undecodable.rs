//! One object that cannot be decoded is reported, and the rest still come.

use futures::StreamExt;
use k8s_types::DecodeOptions;
use k8s_types::WatchEvent::{Added, Deleted, Modified};
use k8s_types_kube::{packed_watcher, watcher};
use kube::runtime::reflector::{ObjectRef, reflector, store};
use kube::runtime::watcher::Config;

use crate::objects::*;
use crate::server::Server;

const REPORT: &str = "watch failed: cannot decode shop/bad";

#[tokio::test(start_paused = true)]
async fn the_apis_streams_name_the_object_and_the_field() {
    for format in FORMATS {
        let pods = [spoilt("bad", "1"), pod("a", "2")];
        let api = Server::new([page(format, "5", "", &pods), watch_in(format, &pods.clone().map(Added))]).pods();
        let listed: Vec<_> = api.list_paged(&Default::default()).collect().await;
        let watched: Vec<_> = api.watch(&Default::default(), "0").await.unwrap().collect().await;
        let ([Err(in_list), Ok(_)], [Err(in_watch), Ok(_)]) = (&listed[..], &watched[..]) else {
            panic!("{listed:?} {watched:?}")
        };
        for error in [in_list.to_string(), in_watch.to_string()] {
            assert!(error.contains("shop/bad") && error.contains("spec.overhead"), "{error}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_first_list_goes_on() {
    for format in FORMATS {
        let pods = [spoilt("bad", "1"), pod("a", "2")];
        let events = watcher(Server::new([page(format, "5", "", &pods)]).pods(), Config::default());
        expect(events, &["init", "list failed: cannot decode shop/bad", "has a", "done"]).await;

        let [bad, good] = pods.map(Added);
        let server = Server::new([watch_in(format, &[bad, good, end_of_list("5")])]);
        expect(watcher(server.pods(), Config::default().streaming_lists()), &["init", REPORT, "has a", "done"]).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_watch_goes_on_and_the_store_keeps_the_last_good_state_until_the_deletion() {
    for format in FORMATS {
        let server = Server::new([
            list("5", &[pod("bad", "1")]),
            watch_in(format, &[Modified(spoilt("bad", "6")), Added(pod("a", "7")), Modified(spoilt("bad", "8"))]),
            watch_in(format, &[Deleted(spoilt("bad", "9"))]),
        ]);
        let ((store, writer), key) = (store(), ObjectRef::new("bad").within("shop"));
        let mut events = Box::pin(reflector(writer, watcher(server.pods(), Config::default())));
        expect(&mut events, &["init", "has bad", "done", REPORT, "apply a", REPORT]).await;
        assert_eq!(**store.get(&key).unwrap(), pod("bad", "1"));
        expect(&mut events, &[REPORT, "delete bad"]).await;
        assert!(store.get(&key).is_none());
        assert_eq!(server.reads(), ["list", "watch from 5", "watch from 8"]);
    }
}

#[tokio::test(start_paused = true)]
async fn an_event_that_says_too_little_of_its_object_causes_a_new_list() {
    let mut huge = pod("bad", "6");
    huge.spec.node_name = "n".repeat(5000).into();
    for format in FORMATS {
        for object in [huge.clone(), spoilt("bad", ""), spoilt("", "6")] {
            let server =
                Server::new([list("5", &[]), watch_in(format, &[Deleted(object)]).then_hang(), list("9", &[])]);
            let api = server.pods().with_decode_options(DecodeOptions::new().max_frame_size(2000));
            let mut events = watcher(api, Config::default());
            expect(&mut events, &["init", "done"]).await;
            assert!(events.next().await.unwrap().is_err());
            expect(&mut events, &["init", "done"]).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn an_object_without_a_name_never_reaches_the_store() {
    let server = Server::new([list("5", &[pod("", "1")]), watch(&[Added(pod("", "6")), Added(pod("a", "7"))])]);
    let (store, writer) = store();
    let nameless = "watch failed: the server sent an object without a name";
    let events = reflector(writer, watcher(server.pods(), Config::default()));
    expect(events, &["init", nameless, "done", nameless, "apply a"]).await;
    assert_eq!(store.len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_packed_object_is_stored_and_fails_when_it_is_decoded() {
    let (server, (store, writer)) = (Server::new([list("5", &[spoilt("bad", "1")])]), store());
    expect(reflector(writer, packed_watcher(server.pods(), Config::default())), &["init", "has bad", "done"]).await;
    assert!(store.state()[0].decode().unwrap_err().to_string().contains("spec.overhead"));
}
