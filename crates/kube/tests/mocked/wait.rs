//! `Api::wait_until`.

use std::time::Duration;

use k8s_types::WatchEvent::{Added, Deleted, Modified};
use k8s_types::api::core::v1::Pod;
use k8s_types_kube::{Api, WaitError};

use crate::objects::*;
use crate::server::Server;

const MINUTE: Duration = Duration::from_secs(60);

#[tokio::test(start_paused = true)]
async fn it_sees_each_state_once_and_outlasts_passing_errors() {
    let server = Server::new([
        refusal(503, "ServiceUnavailable"),
        list("1", &[]),
        watch(&[Added(pod("a", "2"))]).then_break(),
        watch(&[Deleted(pod("a", "3")), error_event(410, "Expired")]),
        list("5", &[pod("a", "4")]),
        watch(&[Modified(pod("a", "6"))]).then_hang(),
    ]);
    let mut versions = Vec::new();
    let is_done = |pod: Option<&Pod>| {
        versions.push(pod.map_or("none".into(), |pod| pod.metadata.resource_version.to_string()));
        versions.last().unwrap() == "6"
    };
    assert_eq!(server.pods().wait_until("a", MINUTE, is_done).await.unwrap(), Some(pod("a", "6")));
    assert_eq!(versions, ["none", "2", "none", "4", "6"]);
    for seen in server.seen() {
        assert_eq!(seen.query("fieldSelector"), Some("metadata.name%3Da"));
        assert!(seen.header("accept").starts_with("application/vnd.kubernetes.protobuf"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_timeout_says_what_last_went_wrong() {
    let start = tokio::time::Instant::now();
    let api = Server::new([refusal(500, ""), list("1", &[pod("a", "1")]), watch(&[]).then_hang()]).pods();
    let outcome = tokio::spawn(async move { api.wait_until("a", MINUTE, |pod| pod.is_none()).await }).await.unwrap();
    assert!(matches!(outcome, Err(WaitError::TimedOut { last_error: None, .. })), "{outcome:?}");
    assert_eq!(start.elapsed(), MINUTE);

    let outcome = Server::new([]).pods().wait_until("a", MINUTE, |_| true).await;
    assert!(matches!(outcome, Err(WaitError::TimedOut { last_error: Some(_), .. })), "{outcome:?}");
}

#[tokio::test(start_paused = true)]
async fn what_cannot_be_read_never_passes_for_gone() {
    for reply in [refusal(403, "Forbidden"), refusal(404, "NotFound"), list("1", &[spoilt("a", "1")])] {
        let outcome = Server::new([reply]).pods().wait_until("a", MINUTE, |pod| pod.is_none()).await;
        assert!(matches!(outcome, Err(WaitError::Failed(_))), "{outcome:?}");
    }
    let server = Server::new([list("1", &[])]);
    for (api, name) in [(server.pods(), ""), (server.pods(), "a/b"), (Api::all(server.client.clone()), "a")] {
        let outcome = api.wait_until(name, MINUTE, |pod| pod.is_none()).await;
        assert!(matches!(outcome, Err(WaitError::Failed(kube::Error::BuildRequest(_)))), "{outcome:?}");
    }
    assert_eq!(server.pods().wait_until("a,b=c", Duration::MAX, |pod| pod.is_none()).await.unwrap(), None);
    assert_eq!(server.seen()[0].query("fieldSelector"), Some("metadata.name%3Da%5C%2Cb%5C%3Dc"));
}

#[tokio::test(start_paused = true)]
async fn a_403_is_an_error_only_if_it_lasts() {
    let forbidden = || refusal(403, "Forbidden");
    let restarted =
        [forbidden(), list("1", &[]), watch(&[]).then_break()].into_iter().chain((0..5).map(|_| forbidden()));
    let server = Server::new(restarted.chain([list("3", &[pod("a", "2")])]));
    assert!(server.pods().wait_until("a", 2 * MINUTE, |pod| pod.is_some()).await.unwrap().is_some());

    let start = tokio::time::Instant::now();
    let outcome = Server::new((0..99).map(|_| forbidden())).pods().wait_until("a", 9 * MINUTE, |_| true).await;
    assert!(matches!(outcome, Err(WaitError::Failed(_))) && start.elapsed() < MINUTE / 2, "{outcome:?}");
}
