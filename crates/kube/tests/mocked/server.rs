//! A tower service that gives prepared replies in order, and keeps the requests.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use futures::stream::{self, BoxStream, StreamExt};
use http::header::{CONTENT_TYPE, WARNING};
use http::request::Parts;
use http::{Request, Response};
use http_body::Frame;
use http_body_util::StreamBody;
use k8s_types::Format;
use k8s_types::api::core::v1::Pod;
use k8s_types_kube::Api;
use kube::client::Body;
use tokio::time::{Instant, sleep};
use tower::BoxError;

/// Small enough that every object spans several chunks.
const CHUNK_LEN: usize = 23;

type Frames = BoxStream<'static, Result<Frame<Bytes>, BoxError>>;

pub struct Reply {
    code: u16,
    format: Format,
    delay: Duration,
    warnings: Vec<&'static str>,
    frames: Frames,
}

impl Reply {
    pub fn new(code: u16, format: Format, body: impl AsRef<[u8]>) -> Self {
        let chunks: Vec<_> = body.as_ref().chunks(CHUNK_LEN).map(Bytes::copy_from_slice).collect();
        let frames = stream::iter(chunks).map(|chunk| Ok(Frame::data(chunk))).boxed();
        Self { code, format, delay: Duration::ZERO, warnings: Vec::new(), frames }
    }

    pub fn after(self, seconds: u64) -> Self {
        Self { delay: Duration::from_secs(seconds), ..self }
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::new(200, Format::Json, value.to_string())
    }

    pub fn warning(mut self, header: &'static str) -> Self {
        self.warnings.push(header);
        self
    }

    pub fn then_hang(self) -> Self {
        Self { frames: self.frames.chain(stream::pending()).boxed(), ..self }
    }

    pub fn then_break(self) -> Self {
        Self { frames: self.frames.chain(stream::iter([Err("connection reset".into())])).boxed(), ..self }
    }

    /// Breaks if it is still being read after that time, as a list does at a server's request timeout.
    pub fn expiring(self, seconds: u64) -> Self {
        let deadline = Instant::now() + Duration::from_secs(seconds);
        let in_time = move |frame| if Instant::now() < deadline { frame } else { Err("timed out".into()) };
        Self { frames: self.frames.map(in_time).boxed(), ..self }
    }
}

#[derive(Clone)]
pub struct Seen {
    pub head: Parts,
    pub body: Bytes,
    pub at: Instant,
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.head.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// One parameter of the query, still escaped.
    pub fn query(&self, name: &str) -> Option<&str> {
        self.head.uri.query()?.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    fn summary(&self) -> String {
        match (self.query("watch"), self.query("sendInitialEvents"), self.query("continue")) {
            (Some(_), Some(_), _) => "streaming list".into(),
            (Some(_), None, _) => format!("watch from {}", self.query("resourceVersion").unwrap()),
            (None, _, Some(token)) => format!("list from {token}"),
            (None, _, None) => "list".into(),
        }
    }
}

pub struct Server {
    pub client: kube::Client,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    /// A request past the end of the script fails.
    pub fn new(script: impl IntoIterator<Item = Reply>) -> Self {
        let (mut script, seen) = (VecDeque::from_iter(script), Arc::new(Mutex::new(Vec::new())));
        let log = Arc::clone(&seen);
        let service = tower::service_fn(move |request: Request<Body>| {
            let (reply, log) = (script.pop_front(), Arc::clone(&log));
            async move {
                let (head, body) = request.into_parts();
                let body = body.collect_bytes().await?;
                log.lock().unwrap().push(Seen { head, body, at: Instant::now() });
                let reply = reply.ok_or("the script has ended")?;
                sleep(reply.delay).await;
                let response = Response::builder().status(reply.code).header(CONTENT_TYPE, reply.format.content_type());
                let response = reply.warnings.iter().fold(response, |response, text| response.header(WARNING, *text));
                Ok::<_, BoxError>(response.body(StreamBody::new(reply.frames))?)
            }
        });
        Self { client: kube::Client::new(service, "shop"), seen }
    }

    /// Puts kube's own resending in front, as a real client has it.
    pub fn resending(mut self) -> Self {
        let inner = self.client;
        let send = move |request| {
            let inner = inner.clone();
            async move { inner.send(request).await.map_err(BoxError::from) }
        };
        let policy = kube::client::retry::RetryPolicy::server_retry();
        self.client = kube::Client::new(tower::retry::Retry::new(policy, tower::service_fn(send)), "shop");
        self
    }

    pub fn pods(&self) -> Api<Pod> {
        Api::default_namespaced(self.client.clone())
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// The method and the path of each request.
    pub fn calls(&self) -> Vec<String> {
        self.seen().iter().map(|seen| format!("{} {}", seen.head.method, seen.head.uri.path())).collect()
    }

    /// The lists and watches so far, a few words each.
    pub fn reads(&self) -> Vec<String> {
        self.seen().iter().map(Seen::summary).collect()
    }

    /// The seconds from each request to the next.
    pub fn gaps(&self) -> Vec<f64> {
        self.seen().windows(2).map(|pair| (pair[1].at - pair[0].at).as_secs_f64()).collect()
    }
}
