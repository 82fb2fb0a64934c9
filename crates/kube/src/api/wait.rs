//! Waiting until one object is in some state.

use std::time::Duration;

use k8s_types::selector::{FieldRequirement, FieldSelector};
use kube::api::GetParams;
use kube::core::request::Error::Validation;
use kube::runtime::watcher::{self, Config, Event};

use tokio::time::Instant;

use super::Api;
use crate::object::Object;
use crate::watcher::machine::Machine;

const NO_NAMESPACE: &str = "the Api has no namespace, so a name does not pick one object";
const FORBIDDEN: u16 = 403;
/// A server that has just started forbids everything until it has read the roles.
const LONGEST_START: Duration = Duration::from_secs(15);

/// Why [`Api::wait_until`] gave up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WaitError {
    /// The time ran out.
    #[error("timed out waiting for the object")]
    #[non_exhaustive]
    TimedOut {
        /// What last went wrong, unless the object has been read since.
        #[source]
        last_error: Option<kube::Error>,
    },
    /// Waiting longer would not help: the request is wrong or forbidden, or the object cannot be decoded.
    #[error("cannot wait for the object: {0}")]
    Failed(#[source] kube::Error),
}

impl<T: Object> Api<T> {
    /// Watches one object until `is_done` accepts it, and returns that state. `None` stands for no such object.
    ///
    /// It starts with the current state, and outlasts broken connections and restarts of the server. A restarting
    /// server forbids all for a moment, so a 403 is an error only if the object stays unread for fifteen seconds.
    ///
    /// ```no_run
    /// use std::time::Duration;
    ///
    /// use k8s_types::api::core::v1::Pod;
    /// use k8s_types::prelude::*;
    ///
    /// # async fn run(pods: k8s_types_kube::Api<Pod>) -> Result<(), k8s_types_kube::WaitError> {
    /// let minute = Duration::from_secs(60);
    /// pods.wait_until("new", minute, |pod| pod.is_some_and(|pod| pod.is_condition_true("Ready"))).await?;
    /// pods.wait_until("old", minute, |pod| pod.is_none()).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn wait_until(
        &self,
        name: &str,
        timeout: Duration,
        mut is_done: impl FnMut(Option<&T>) -> bool,
    ) -> Result<Option<T>, WaitError> {
        let only_it = self.selector_of(name).map_err(|error| WaitError::Failed(kube::Error::BuildRequest(error)))?;
        let mut machine = Machine::new(self.clone(), Config::default().fields(&only_it), self.handling.streamed);
        let (mut listed, mut last_error) = (None, None);
        let (mut has_read, mut forbidden) = (false, None);
        let wait = async {
            loop {
                let state = match machine.next().await.map_err(cause) {
                    Ok(Event::Init) => {
                        listed = None;
                        continue;
                    }
                    Ok(Event::InitApply(object)) => {
                        listed = Some(object);
                        continue;
                    }
                    Ok(Event::InitDone) => listed.take(),
                    Ok(Event::Apply(object)) => Some(object),
                    Ok(Event::Delete(_)) => None,
                    Err(error) if is_lasting(&error) => return Err(WaitError::Failed(error)),
                    Err(error) => {
                        if let kube::Error::Api(status) = &error
                            && status.code == FORBIDDEN
                            && !has_read
                        {
                            forbidden.get_or_insert((Instant::now(), status.clone()));
                        }
                        if let Some((_, status)) = forbidden.take_if(|(since, _)| since.elapsed() > LONGEST_START) {
                            return Err(WaitError::Failed(kube::Error::Api(status)));
                        }
                        last_error = Some(error);
                        continue;
                    }
                };
                // The scope of a kind that is known only at run time shows in its objects.
                if self.namespace.is_none() && state.iter().any(|it| !(self.handling.metadata)(it).namespace.is_empty())
                {
                    return Err(WaitError::Failed(kube::Error::BuildRequest(Validation(NO_NAMESPACE.into()))));
                }
                if is_done(state.as_ref()) {
                    return Ok(state);
                }
                (has_read, forbidden, last_error) = (true, None, None);
            }
        };
        let outcome = tokio::time::timeout(timeout, wait).await;
        outcome.unwrap_or(Err(match forbidden {
            Some((_, status)) => WaitError::Failed(kube::Error::Api(status)),
            None => WaitError::TimedOut { last_error },
        }))
    }

    /// A name that no object can have would pass for one that is gone, so it is refused as `get` would refuse it.
    fn selector_of(&self, name: &str) -> Result<String, kube::core::request::Error> {
        self.request("get", |url| url.get(name, &GetParams::default()))?;
        if self.is_namespaced && self.namespace.is_none() {
            return Err(Validation(NO_NAMESPACE.into()));
        }
        let requirement =
            FieldRequirement::equals("metadata.name", name).map_err(|error| Validation(error.to_string()));
        Ok(FieldSelector::from(requirement?).to_string())
    }
}

fn cause(error: watcher::Error) -> kube::Error {
    match error {
        watcher::Error::InitialListFailed(error)
        | watcher::Error::WatchStartFailed(error)
        | watcher::Error::WatchFailed(error) => error,
        watcher::Error::WatchError(status) => kube::Error::Api(status),
        watcher::Error::NoResourceVersion => crate::convert::undecodable(error),
    }
}

fn is_lasting(error: &kube::Error) -> bool {
    match error {
        kube::Error::Api(status) => matches!(status.code, 400..=402 | 404..=406 | 422),
        kube::Error::BuildRequest(_) | kube::Error::SerdeError(_) => true,
        _ => false,
    }
}
