//! The watcher's states, and every rule for recovering.

use std::collections::VecDeque;
use std::time::Duration;

use k8s_types::WatchEvent;
use kube::api::{ListParams, VersionMatch, WatchParams};
use kube::core::Status;
use kube::runtime::watcher::{Config, Error, Event, InitialListStrategy, ListSemantic, Result};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use crate::api::decoders::Setback;
use crate::api::forms::Streamed;
use crate::api::read::Pages;
use crate::api::transport::Events;
use crate::object::Object;
use crate::{Api, convert};

/// What kube asks the server for when the configuration has no timeout.
const DEFAULT_TIMEOUT_SECONDS: u32 = 290;
const IDLE_MARGIN: Duration = Duration::from_secs(5);
/// A watch that ends sooner than this counts as a failure, so that a closing proxy causes no busy loop.
const SHORTEST_HEALTHY_WATCH: Duration = Duration::from_secs(1);
const FIRST_PAUSE: Duration = Duration::from_millis(1600);
/// After a restart it takes two attempts to get a new list, and both have to fit in half a minute.
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const GONE: u16 = 410;
const TOO_MANY_REQUESTS: u16 = 429;

enum State<T: 'static, R> {
    /// Nothing is known of the server's objects.
    Empty,
    /// The same, and the next attempt is a plain list, whatever the configuration says.
    MustList {
        page_size: Option<u32>,
    },
    Listing(Box<Pages<T, R>>),
    /// Everything up to `version` has been yielded.
    Disconnected,
    /// With `is_initial`, the events so far stand for the first list.
    Watching {
        events: Box<Events<R>>,
        is_initial: bool,
        since: Instant,
    },
}

/// Watches the objects of `T`, and reads each as an `R`.
pub(crate) struct Machine<T: 'static, R> {
    api: Api<T>,
    config: Config,
    form: Streamed<R>,
    state: State<T, R>,
    version: String,
    ready: VecDeque<Result<Event<R>>>,
    /// The next wait is between half of this and all of it.
    pause: Duration,
    not_before: Option<Instant>,
    /// It gets the version once all up to that has been yielded, and the next item is asked for.
    pub(crate) progress: Option<watch::Sender<String>>,
}

impl<T: Object, R> Machine<T, R> {
    pub(crate) fn new(api: Api<T>, config: Config, form: Streamed<R>) -> Self {
        let (version, ready) = Default::default();
        Self {
            api,
            config,
            form,
            state: State::Empty,
            version,
            ready,
            pause: FIRST_PAUSE,
            not_before: None,
            progress: None,
        }
    }

    pub(crate) async fn next(&mut self) -> Result<Event<R>> {
        loop {
            if let Some(item) = self.ready.pop_front() {
                return item;
            }
            if let Some(progress) = self.progress.as_ref().filter(|it| *it.borrow() != self.version) {
                progress.send_modify(|version| version.clone_from(&self.version));
            }
            if let Some(moment) = self.not_before.take() {
                sleep_until(moment).await;
            }
            self.state = match std::mem::replace(&mut self.state, State::Empty) {
                State::Empty if self.config.initial_list_strategy == InitialListStrategy::StreamingList => {
                    self.connect(true).await
                }
                State::Empty => self.start_list(self.config.page_size),
                State::MustList { page_size } => self.start_list(page_size),
                State::Listing(pages) => self.list(pages).await,
                State::Disconnected => self.connect(false).await,
                State::Watching { events, is_initial, since } => self.watch(events, is_initial, since).await,
            };
        }
    }

    fn start_list(&mut self, page_size: Option<u32>) -> State<T, R> {
        let pages = Pages::new(self.api.clone(), self.list_params(page_size), self.form);
        self.emit(Event::Init, State::Listing(Box::new(pages)))
    }

    async fn list(&mut self, mut pages: Box<Pages<T, R>>) -> State<T, R> {
        // The configured timeout is for watches; a short one must not keep a slow list from ever finishing.
        match unless_idle(None, pages.next()).await.unwrap_or_else(|idle| Err(Setback::Stream(idle))) {
            Ok(Some(object)) => self.emit_object(Event::InitApply, object, State::Listing(pages)),
            Ok(None) if pages.resource_version().is_empty() => self.fail(Error::NoResourceVersion, State::Empty),
            Ok(None) => {
                self.version = pages.resource_version().into();
                self.emit(Event::InitDone, State::Disconnected)
            }
            Err(Setback::Object { error, .. }) => self.report(Error::InitialListFailed(error), State::Listing(pages)),
            // The pages took longer than the server keeps a version, and would do so again.
            Err(Setback::Stream(kube::Error::Api(status))) if status.code == GONE => {
                self.fail(Error::InitialListFailed(kube::Error::Api(status)), State::MustList { page_size: None })
            }
            Err(Setback::Stream(error)) => self.fail(Error::InitialListFailed(error), State::Empty),
        }
    }

    async fn connect(&mut self, is_initial: bool) -> State<T, R> {
        // An empty version asks for the most recent state, and 0 for any.
        let initial_version = if self.takes_any_version() { "0" } else { "" };
        let version = if is_initial { initial_version } else { &self.version };
        let params = self.watch_params(is_initial);
        match unless_idle(self.config.timeout, self.api.events(&params, version, self.form)).await.flatten() {
            Ok(events) => {
                self.ready.extend(is_initial.then_some(Ok(Event::Init)));
                State::Watching { events: Box::new(events), is_initial, since: Instant::now() }
            }
            Err(kube::Error::Api(status)) => {
                self.refused(status, is_initial, |status| Error::WatchStartFailed(kube::Error::Api(status)))
            }
            Err(error) => {
                self.fail(Error::WatchStartFailed(error), if is_initial { State::Empty } else { State::Disconnected })
            }
        }
    }

    /// The server answered a watch with an error, at its start or as an event.
    fn refused(&mut self, status: Box<Status>, is_initial: bool, error: fn(Box<Status>) -> Error) -> State<T, R> {
        let in_pages = State::MustList { page_size: self.config.page_size };
        let next = match (is_initial, status.code) {
            (false, TOO_MANY_REQUESTS) => State::Disconnected,
            // Whatever went wrong may go wrong at this version for ever.
            (false, _) => State::Empty,
            (true, TOO_MANY_REQUESTS | GONE) => State::Empty,
            (true, _) if is_cache_behind(&status) => State::Empty,
            // No fault: 400 and 422 come from a server without streaming lists, and 500 from one whose etcd is too old.
            (true, 400 | 422 | 500) => return in_pages,
            (true, _) => in_pages,
        };
        self.fail(error(status), next)
    }

    async fn watch(&mut self, mut events: Box<Events<R>>, is_initial: bool, since: Instant) -> State<T, R> {
        let outcome = unless_idle(self.config.timeout, events.next()).await;
        let watching = |is_initial| State::Watching { events, is_initial, since };
        let broken = if is_initial { State::Empty } else { State::Disconnected };
        let event = match outcome {
            Ok(Ok(Some(event))) => event,
            // A server that knows nothing of streaming lists never marks their end.
            Ok(Ok(None)) | Err(_) if is_initial => return self.stop_streaming(),
            Ok(Ok(None)) if since.elapsed() < SHORTEST_HEALTHY_WATCH => return self.wait(broken),
            Ok(Ok(None)) | Err(_) => return broken,
            Ok(Err(Setback::Stream(error))) => return self.fail(Error::WatchFailed(error), broken),
            Ok(Err(Setback::Object { error, .. })) if is_initial => {
                return self.report(Error::WatchFailed(error), watching(true));
            }
            Ok(Err(Setback::Object { error, metadata, was_deleted })) => {
                let Some(metadata) = metadata.filter(|metadata| !metadata.resource_version.is_empty()) else {
                    // It may have been a deletion, which only a new list can make up for.
                    return self.fail(Error::WatchFailed(error), State::Empty);
                };
                self.resume_from(&metadata.resource_version);
                self.ready.push_back(Err(Error::WatchFailed(error)));
                return match was_deleted.then(|| (self.form.hollow)(*metadata)) {
                    None => watching(false),
                    Some(Some(object)) => self.emit(Event::Delete(object), watching(false)),
                    // A custom resource cannot be made up, so a new list has to take it out of the stores.
                    Some(None) => self.wait(State::Empty),
                };
            }
        };
        match event {
            WatchEvent::Error(status) => self.refused(convert::status(&status), is_initial, Error::WatchError),
            WatchEvent::Bookmark(bookmark) if is_initial && !bookmark.ends_initial_events() => watching(true),
            WatchEvent::Bookmark(bookmark) if bookmark.metadata.resource_version.is_empty() => {
                self.fail(Error::NoResourceVersion, State::Empty)
            }
            WatchEvent::Bookmark(bookmark) if is_initial => {
                self.version = bookmark.metadata.resource_version.to_string();
                self.emit(Event::InitDone, watching(false))
            }
            WatchEvent::Bookmark(bookmark) => {
                self.resume_from(&bookmark.metadata.resource_version);
                watching(false)
            }
            WatchEvent::Deleted(_) if is_initial => self.stop_streaming(),
            WatchEvent::Added(object) | WatchEvent::Modified(object) if is_initial => {
                self.emit_object(Event::InitApply, object, watching(true))
            }
            WatchEvent::Added(object) | WatchEvent::Modified(object) => {
                self.advance(Event::Apply, object, watching(false))
            }
            WatchEvent::Deleted(object) => self.advance(Event::Delete, object, watching(false)),
        }
    }

    fn advance(&mut self, event: fn(R) -> Event<R>, object: R, next: State<T, R>) -> State<T, R> {
        let version = (self.form.version)(&object);
        if version.is_empty() {
            return self.fail(Error::NoResourceVersion, State::Empty);
        }
        self.resume_from(&version);
        self.emit_object(event, object, next)
    }

    /// Only a watch that gets ahead resets the backoff. If a list did, a failing watch would cause a list a second.
    fn resume_from(&mut self, version: &str) {
        version.clone_into(&mut self.version);
        self.pause = FIRST_PAUSE;
    }

    fn emit_object<S>(&mut self, event: fn(R) -> Event<R>, object: R, next: S) -> S {
        // kube's store panics on an object without a name.
        if (self.form.name)(&object).is_empty() {
            return self
                .report(Error::WatchFailed(convert::undecodable("the server sent an object without a name")), next);
        }
        // A server may ignore the selector.
        if self.api.shard.is_some_and(|shard| !shard.has(&(self.form.uid)(&object))) {
            return next;
        }
        self.emit(event(object), next)
    }

    fn emit<S>(&mut self, event: Event<R>, next: S) -> S {
        self.ready.push_back(Ok(event));
        next
    }

    fn report<S>(&mut self, error: Error, next: S) -> S {
        self.ready.push_back(Err(error));
        next
    }

    fn wait<S>(&mut self, next: S) -> S {
        self.not_before = Some(Instant::now() + self.pause.mul_f64(0.5 + fastrand::f64() / 2.0));
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        next
    }

    fn fail<S>(&mut self, error: Error, next: S) -> S {
        let next = self.report(error, next);
        self.wait(next)
    }

    fn stop_streaming(&mut self) -> State<T, R> {
        self.config.initial_list_strategy = InitialListStrategy::ListWatch;
        State::Empty
    }

    /// Only at first: later, a server that lags could take the store back in time.
    fn takes_any_version(&self) -> bool {
        self.config.list_semantic == ListSemantic::Any && self.version.is_empty()
    }

    fn list_params(&self, limit: Option<u32>) -> ListParams {
        let takes_any = self.takes_any_version();
        ListParams {
            label_selector: self.config.label_selector.clone(),
            field_selector: self.config.field_selector.clone(),
            limit,
            resource_version: takes_any.then(|| "0".into()),
            version_match: takes_any.then_some(VersionMatch::NotOlderThan),
            ..ListParams::default()
        }
    }

    fn watch_params(&self, send_initial_events: bool) -> WatchParams {
        WatchParams {
            label_selector: self.config.label_selector.clone(),
            field_selector: self.config.field_selector.clone(),
            timeout: self.config.timeout,
            bookmarks: self.config.bookmarks || send_initial_events,
            send_initial_events,
        }
    }
}

/// A server ends a watch at its timeout, so a longer silence means that the connection is dead.
async fn unless_idle<R>(timeout: Option<u32>, work: impl Future<Output = R>) -> kube::Result<R> {
    let seconds = match timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS) {
        0 => return Ok(work.await),
        seconds => Duration::from_secs(seconds.into()),
    };
    let outcome = tokio::time::timeout(seconds + IDLE_MARGIN, work).await;
    outcome.map_err(|_| kube::Error::ReadEvents(std::io::ErrorKind::TimedOut.into()))
}

fn is_cache_behind(status: &Status) -> bool {
    status.details.iter().flat_map(|details| &details.causes).any(|cause| cause.reason == "ResourceVersionTooLarge")
}
