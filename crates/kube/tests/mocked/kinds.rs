//! Calls that only some kinds have, and that need a kubelet.

use futures::{AsyncBufReadExt, TryStreamExt};
use k8s_types::Format;
use kube::api::LogParams;

use crate::server::{Reply, Server};

#[tokio::test(start_paused = true)]
async fn logs_come_whole_or_as_a_stream() {
    let server = Server::new([(); 2].map(|()| Reply::new(200, Format::Json, "one\ntwo\n")));
    let (pods, params) = (server.pods().to_stock(), LogParams::default());
    assert_eq!(pods.logs("a", &params).await.unwrap(), "one\ntwo\n");
    let lines: Vec<_> = pods.log_stream("a", &params).await.unwrap().lines().try_collect().await.unwrap();
    assert_eq!(lines, ["one", "two"]);
    assert_eq!(server.calls(), ["GET /api/v1/namespaces/shop/pods/a/log"; 2]);
}
