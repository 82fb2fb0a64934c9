//! A client that notes the encodings that pass through it, and can break watches.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use futures::{StreamExt, stream};
use http::header::CONTENT_TYPE;
use http::{HeaderMap, Request, Response};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use kube::client::Body;
use tower::BoxError;

#[derive(Default)]
pub struct Switches {
    /// The method, and the content types of the request and the reply.
    pub exchanges: Vec<(String, String, String)>,
    /// The method and path of all but reads, noted before they are sent: a watch can show a write before its reply comes.
    pub writes: Vec<String>,
    pub paths: Vec<String>,
    pub queries: Vec<String>,
    /// Passes on half of the next chunk of a watch, and then fails. It turns itself off.
    pub cut_next_chunk: bool,
    pub refuse_watches: bool,
}

#[derive(Clone, Default)]
pub struct Tap(Arc<Mutex<Switches>>);

fn content_type(headers: &HeaderMap) -> String {
    headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default().into()
}

impl Tap {
    pub fn switches(&self) -> MutexGuard<'_, Switches> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn around(&self, client: kube::Client) -> kube::Client {
        let tap = self.clone();
        let service = tower::service_fn(move |request: Request<Body>| {
            let (tap, client) = (tap.clone(), client.clone());
            async move {
                let is_watch = request.uri().query().is_some_and(|query| query.contains("watch=true"));
                if is_watch && tap.switches().refuse_watches {
                    return Err(BoxError::from("the tap refuses watches"));
                }
                if request.method() != http::Method::GET {
                    tap.switches().writes.push(format!("{} {}", request.method(), request.uri().path()));
                }
                tap.switches().paths.push(request.uri().path().into());
                tap.switches().queries.extend(request.uri().query().map(String::from));
                let (method, sent) = (request.method().to_string(), content_type(request.headers()));
                let (head, body) = client.send(request).await?.into_parts();
                tap.switches().exchanges.push((method, sent, content_type(&head.headers)));
                let frames = body.into_data_stream().flat_map(move |chunk| stream::iter(tap.pass(chunk, is_watch)));
                Ok(Response::from_parts(head, StreamBody::new(frames)))
            }
        });
        kube::Client::new(service, "default")
    }

    fn pass(&self, chunk: kube::Result<Bytes>, is_watch: bool) -> Vec<Result<Frame<Bytes>, BoxError>> {
        match chunk {
            Ok(chunk) if is_watch && std::mem::take(&mut self.switches().cut_next_chunk) => {
                vec![Ok(Frame::data(chunk.slice(..chunk.len() / 2))), Err("the tap cut the connection".into())]
            }
            chunk => vec![chunk.map(Frame::data).map_err(Into::into)],
        }
    }
}
