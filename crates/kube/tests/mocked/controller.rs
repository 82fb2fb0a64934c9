//! Our `Controller` recovers in time, however long the server was away.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use k8s_types_kube::{Action, Controller};

use crate::objects::*;
use crate::server::Server;

#[tokio::test(start_paused = true)]
async fn it_reconciles_soon_after_a_long_outage_whatever_its_other_watchers_do() {
    const FAILURES: usize = 50;
    let busy = |count| (0..count).map(|_| refusal(429, "TooManyRequests"));
    let back = [watch(&[error_event(410, "Expired")]), list("9", &[pod("new", "8")]), watch(&[]).then_hang()];
    let server = Server::new([list("5", &[])].into_iter().chain(busy(FAILURES)).chain(back));
    let outcomes = Controller::new(server.pods(), kube::runtime::watcher::Config::default().page_size(100))
        .owns(Server::new(busy(999)).pods(), Default::default())
        .watches(Server::new(busy(999)).pods(), Default::default(), |_| None)
        .run(
            |_, _| async { kube::Result::<_>::Ok(Action::await_change()) },
            |_, _, _| Action::await_change(),
            Arc::new(()),
        );
    let mut reconciled = Box::pin(outcomes.filter_map(|outcome| async { outcome.ok() }));
    assert_eq!(reconciled.next().await.unwrap().0.name, "new");
    assert!(server.seen()[FAILURES].at.elapsed() < Duration::from_secs(30));
}
