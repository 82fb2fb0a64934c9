//! The server as a test holds it.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use http::header::ACCEPT;
use http::{Method, Response};
use http_body_util::{BodyExt, Full};
use k8s_types::Time;

use crate::cluster::Cluster;
use crate::failure::Failure;
use crate::reply::{self, Body, Encoding};
use crate::request::Request;
use crate::{discovery, verbs};

/// The longest body that a server takes.
pub const MAX_BODY_BYTES: usize = 3 << 20;
const LOGGED_REQUESTS: usize = 100_000;

/// An API server in memory. Its clones are the same server, and two servers share nothing.
#[derive(Clone)]
pub struct Server(Arc<Shared>);

struct Shared {
    cluster: Mutex<Cluster>,
    log: Mutex<VecDeque<Request>>,
    faults: Mutex<Vec<Fault>>,
}

struct Fault {
    times: usize,
    code: u16,
    is_meant: Box<dyn Fn(&Request) -> bool + Send>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Server {
    /// A server that has the namespaces `default`, `kube-system`, `kube-public` and `kube-node-lease`, and nothing else.
    pub fn new() -> Self {
        let mut cluster = Cluster::new();
        cluster.create_first_namespaces();
        Self(Arc::new(Shared { cluster: cluster.into(), log: Mutex::default(), faults: Mutex::default() }))
    }

    /// A client whose default namespace is `default`.
    ///
    /// # Panics
    /// Outside a tokio runtime, as every `kube::Client` does.
    #[cfg(feature = "kube")]
    pub fn client(&self) -> kube::Client {
        let server = self.clone();
        let service = tower::service_fn(move |request: http::Request<kube::client::Body>| {
            let server = server.clone();
            async move {
                let (head, body) = request.into_parts();
                let body = body.collect_bytes().await?;
                // As over a network, other tasks get their turn.
                tokio::task::yield_now().await;
                Ok::<_, kube::Error>(server.handle(http::Request::from_parts(head, body)))
            }
        });
        kube::Client::new(service, "default")
    }

    /// Answers one HTTP request, for a client of any other sort.
    ///
    /// ```
    /// let request = http::Request::get("/api/v1/namespaces/shop").body(bytes::Bytes::new())?;
    /// assert_eq!(k8s_types_testing::Server::new().handle(request).status(), 404);
    /// # Ok::<(), http::Error>(())
    /// ```
    pub fn handle(&self, request: http::Request<Bytes>) -> Response<Body> {
        let Some(mut asked) = Request::parse(request.method(), request.uri()) else { return self.describe(&request) };
        let response = match self.fault_for(&asked) {
            Some(code) => Encoding::default()
                .refuse(&Failure::new(code, format_args!("the test has made this request fail: {asked}"))),
            None => verbs::serve(self, &asked, &request),
        };
        asked.code = response.status().as_u16();
        let mut log = lock(&self.0.log);
        if log.len() == LOGGED_REQUESTS {
            log.pop_front();
        }
        log.push_back(asked);
        response
    }

    /// The requests about objects since the last call, up to the latest 100,000.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut *lock(&self.0.log)).into()
    }

    /// The next `times` requests that `is_meant` picks get this HTTP status, and do nothing. 409 is a conflict.
    ///
    /// ```
    /// use k8s_types_testing::{Server, Verb};
    ///
    /// let server = Server::new();
    /// server.fail(2, 409, |request| request.verb == Verb::Patch && request.subresource == "status");
    /// server.fail(usize::MAX, 403, |request| request.resource == "secrets");
    /// ```
    pub fn fail(&self, times: usize, code: u16, is_meant: impl Fn(&Request) -> bool + Send + 'static) {
        lock(&self.0.faults).push(Fault { times, code, is_meant: Box::new(is_meant) });
    }

    /// Takes back every [`Self::fail`] that has not run out.
    pub fn stop_failing(&self) {
        lock(&self.0.faults).clear();
    }

    /// Ends every watch. A client can go on from the last version that it saw.
    pub fn break_watches(&self) {
        self.cluster().collections.values_mut().for_each(|it| it.bell = Default::default());
    }

    /// Ends every watch and forgets the history, as in a restart. A watch or a page from an earlier version then gets
    /// 410, so a client has to list again.
    pub fn expire_watches(&self) {
        let cluster = &mut *self.cluster();
        cluster.version += 1;
        for collection in cluster.collections.values_mut() {
            collection.forget_history(cluster.version);
            collection.bell = Default::default();
        }
    }

    /// Sets the time that objects are stamped with. It runs on with tokio's clock, so it stands while that is paused.
    pub fn set_clock(&self, now: Time) {
        self.cluster().clock = (now, tokio::time::Instant::now());
    }

    /// Leaves dependents, and the contents of a deleted namespace, where they are, as a bare API server does.
    pub fn stop_collecting(&self) {
        self.cluster().work.is_bare = true;
    }

    pub(crate) fn cluster(&self) -> MutexGuard<'_, Cluster> {
        lock(&self.0.cluster)
    }

    fn fault_for(&self, request: &Request) -> Option<u16> {
        let mut faults = lock(&self.0.faults);
        faults.retain(|fault| fault.times > 0);
        let fault = faults.iter_mut().find(|fault| (fault.is_meant)(request))?;
        fault.times -= 1;
        Some(fault.code)
    }

    fn describe(&self, request: &http::Request<Bytes>) -> Response<Body> {
        let plain =
            |content_type, body: &'static str| reply::response(200, content_type, Full::from(body).boxed_unsync());
        let answer = Encoding::choose(verbs::header(request, ACCEPT), true).and_then(|encoding| {
            let document =
                discovery::document(&self.cluster().catalog, request.uri().path()).ok_or_else(Failure::no_route)?;
            Ok(encoding.respond(200, document.to_string()))
        });
        match request.uri().path() {
            _ if request.method() != Method::GET => {
                Encoding::default().refuse(&Failure::new(405, "this method is not allowed here"))
            }
            "/healthz" | "/livez" | "/readyz" => plain("text/plain", "ok"),
            // An empty document in protobuf, which kubectl wants for a file that has a `List`.
            "/openapi/v2" => plain("application/octet-stream", ""),
            _ => answer.unwrap_or_else(|failure| Encoding::default().refuse(&failure)),
        }
    }
}

impl Default for Server {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").finish_non_exhaustive()
    }
}
