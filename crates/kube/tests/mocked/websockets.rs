//! Exec, attach and port-forward, against a WebSocket server at the other end of a pipe in memory.

use futures::{SinkExt, StreamExt};
use http::header::SEC_WEBSOCKET_PROTOCOL;
use hyper_util::rt::TokioIo;
use k8s_types::api::core::v1::Pod;
use k8s_types_kube::{Api, Kube};
use kube::api::{AttachParams, AttachedProcess};
use kube::client::Body;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tower::BoxError;

const DATA: u8 = 0;
const STDOUT: u8 = 1;

/// Sends `greetings`, and then echoes the first message on the channel `echo_to`.
async fn serve(pipe: DuplexStream, path: &str, greetings: &[&[u8]], echo_to: u8) {
    #[allow(clippy::result_large_err, reason = "tungstenite's signature")]
    let accept = |request: &Request, mut response: Response| {
        assert_eq!(request.uri().path(), format!("/api/v1/namespaces/shop/pods/a/{path}"));
        response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, "v4.channel.k8s.io".parse().unwrap());
        Ok(response)
    };
    let mut socket = tokio_tungstenite::accept_hdr_async(pipe, accept).await.unwrap();
    for greeting in greetings {
        socket.send(Message::binary(greeting.to_vec())).await.unwrap();
    }
    let received =
        socket.by_ref().map(Result::unwrap).filter(|message| std::future::ready(message.is_binary())).next().await;
    let received = received.unwrap().into_data();
    assert_eq!(received[0], DATA);
    socket.send(Message::binary([&[echo_to], &received[1..]].concat())).await.unwrap();
    socket.count().await;
}

fn pods(path: &'static str, greetings: &'static [&[u8]], echo_to: u8) -> kube::Api<Kube<Pod>> {
    let service = tower::service_fn(move |request: http::Request<Body>| async move {
        let (near, far) = tokio::io::duplex(4096);
        tokio::spawn(serve(far, path, greetings, echo_to));
        let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(near)).await?;
        tokio::spawn(connection.with_upgrades());
        Ok::<_, BoxError>(sender.send_request(request).await?)
    });
    Api::<Pod>::default_namespaced(kube::Client::new(service, "shop")).to_stock()
}

async fn assert_echoes(mut process: AttachedProcess) {
    let (mut input, mut echo) = (process.stdin().unwrap(), [0; 5]);
    input.write_all(b"hello").await.unwrap();
    process.stdout().unwrap().read_exact(&mut echo).await.unwrap();
    assert_eq!(&echo, b"hello");
}

#[tokio::test]
async fn exec_and_attach_reach_the_process() {
    let params = AttachParams::default().stdin(true);
    assert_echoes(pods("exec", &[], STDOUT).exec("a", ["cat"], &params).await.unwrap()).await;
    assert_echoes(pods("attach", &[], STDOUT).attach("a", &params).await.unwrap()).await;
}

#[tokio::test]
async fn a_forwarded_port_carries_bytes_both_ways() {
    // The data channel and the error channel each begin with the port.
    let mut forwarder = pods("portforward", &[&[0, 80, 0], &[1, 80, 0]], DATA).portforward("a", &[80]).await.unwrap();
    let (mut port, mut echo) = (forwarder.take_stream(80).unwrap(), [0; 5]);
    port.write_all(b"hello").await.unwrap();
    port.read_exact(&mut echo).await.unwrap();
    assert_eq!(&echo, b"hello");
}
