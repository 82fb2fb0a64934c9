//! One replica's way to the server, which can be slow or cut.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use futures::{TryStreamExt, future};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use kube::client::Body;

#[derive(Default)]
pub struct Link {
    /// Of each chunk of a watch.
    pub delay: Duration,
    /// Nothing then gets through, and nothing fails.
    pub is_cut: AtomicBool,
    pub received_bytes: AtomicUsize,
}

impl Link {
    pub fn to(self: &Arc<Self>, client: &kube::Client) -> kube::Client {
        let (link, client) = (self.clone(), client.clone());
        let service = tower::service_fn(move |request: http::Request<Body>| {
            let (link, client) = (link.clone(), client.clone());
            async move {
                let is_watch = request.uri().query().is_some_and(|query| query.contains("watch=true"));
                link.pass().await;
                let (head, body) = client.send(request).await?.into_parts();
                let frames = body.into_data_stream().and_then(move |chunk| {
                    let link = link.clone();
                    async move {
                        if is_watch && !link.delay.is_zero() {
                            tokio::time::sleep(link.delay).await;
                        }
                        link.pass().await;
                        link.received_bytes.fetch_add(chunk.len(), Relaxed);
                        Ok(Frame::data(chunk))
                    }
                });
                kube::Result::<_>::Ok(http::Response::from_parts(head, StreamBody::new(frames)))
            }
        });
        kube::Client::new(service, "default")
    }

    async fn pass(&self) {
        if self.is_cut.load(Relaxed) {
            future::pending::<()>().await;
        }
    }
}
