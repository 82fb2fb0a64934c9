//! Leader election, on a Lease.
//!
//! kube-lease-manager takes a free Lease, renews it and releases it. It does not say when renewing fails, it looks at
//! another's Lease only when that expires, and it then frees it with no precondition. So those parts are done here.

use std::pin::pin;
use std::time::{Duration, SystemTime};

use futures::future::{Either, select};
use k8s_types::api::coordination::v1::{Lease, LeaseSpec};
use kube::Client;
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder, LeaseParams};

use crate::{Api, WaitError};

type Failure = Box<dyn std::error::Error + Send + Sync>;

const RETRY: Duration = Duration::from_secs(1);
/// A manager that loses the race for a free Lease would go on waiting.
const LONGEST_RACE: Duration = Duration::from_secs(2);

/// Runs some work in only one replica at a time.
///
/// ```no_run
/// # async fn run_controllers(_: kube::Client) {}
/// # async fn run(client: kube::Client) -> Result<(), k8s_types_kube::LeaseLost> {
/// k8s_types_kube::Leader::new(client.clone(), "shop-operator").run(run_controllers(client)).await
/// # }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Leader {
    leases: Api<Lease>,
    name: String,
    identity: String,
    seconds: u64,
}

/// The Lease could not be renewed in time, or another replica has taken it. The work has been dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this replica has lost its lease")]
#[non_exhaustive]
pub struct LeaseLost;

impl Leader {
    /// The replicas share the Lease of this name in the client's default namespace, which in a Pod is the Pod's own.
    /// They need to get, list, watch, create and patch it.
    pub fn new(client: Client, name: &str) -> Self {
        let host = std::env::var("HOSTNAME").unwrap_or_default();
        let identity = format!("{host}_{:016x}", fastrand::u64(..));
        Self { leases: Api::default_namespaced(client), name: name.into(), identity, seconds: 15 }
    }

    /// How long the others wait for a leader that is silent: 15 seconds by default, and at least 3.
    ///
    /// A leader renews after a third of it, and stops after two thirds.
    pub fn lease_seconds(self, seconds: u32) -> Self {
        Self { seconds: seconds.clamp(3, i32::MAX.unsigned_abs()).into(), ..self }
    }

    /// Waits for the Lease, and runs `work`. When that ends, it releases the Lease, and another replica takes it at once.
    ///
    /// # Errors
    /// If the Lease is lost. Dropping a controller stops its reconcilers at their next `await`. Tasks that `work` has
    /// spawned would go on, so end the process.
    pub async fn run<R>(self, work: impl Future<Output = R>) -> Result<R, LeaseLost> {
        let (manager, lease) = self.acquire().await;
        let outcome = {
            let (lost, renewing, work) = (pin!(self.lost(lease)), pin!(renew(&manager)), pin!(work));
            match select(lost, select(work, renewing)).await {
                Either::Right((Either::Left((outcome, _)), _)) => outcome,
                _ => return Err(LeaseLost),
            }
        };
        // If this fails, the Lease expires.
        _ = tokio::time::timeout(self.third(), manager.release()).await;
        Ok(outcome)
    }

    fn third(&self) -> Duration {
        Duration::from_secs(self.seconds) / 3
    }

    fn is_ours(&self, lease: &Lease) -> bool {
        lease.spec.holder_identity.as_deref() == Some(&self.identity)
    }

    /// How long this replica may still lead. It wrote the time itself.
    fn time_left(&self, lease: &Lease) -> Option<Duration> {
        let renewed = SystemTime::try_from(lease.spec.renew_time.filter(|_| self.is_ours(lease))?).ok()?;
        (renewed + 2 * self.third()).duration_since(SystemTime::now()).ok()
    }

    async fn acquire(&self) -> (LeaseManager, Lease) {
        loop {
            match self.attempt().await {
                Ok(Some(won)) => return won,
                Ok(None) => {}
                Err(error) => {
                    tracing::warn!(target: "k8s_types_kube", "cannot take the lease {}: {error}", self.name);
                    tokio::time::sleep(RETRY).await;
                }
            }
        }
    }

    async fn attempt(&self) -> Result<Option<(LeaseManager, Lease)>, Failure> {
        self.wait_until_free().await?;
        let params = LeaseParams::new(&self.identity, self.seconds, self.seconds - self.seconds / 3);
        let builder = LeaseManagerBuilder::new(self.leases.client().clone(), &self.name).with_parameters(params);
        let manager = builder.with_namespace(self.leases.client().default_namespace()).build().await?;
        let Ok(outcome) = tokio::time::timeout(LONGEST_RACE, manager.changed()).await else { return Ok(None) };
        outcome?;
        let lease = self.leases.get(&self.name).await?;
        Ok(self.time_left(&lease).map(|_| (manager, lease)))
    }

    /// A Lease has expired once this replica has seen it unchanged for its duration, so no two clocks are compared.
    async fn wait_until_free(&self) -> Result<(), Failure> {
        let is_taken = |lease: &Lease| lease.spec.holder_identity.as_ref().is_some_and(|it| !it.is_empty());
        let mut seen = self.leases.get_opt(&self.name).await?;
        while let Some(lease) =
            seen.take().filter(|it| it.spec.holder_identity.is_some() && self.time_left(it).is_none())
        {
            let seconds = lease.spec.lease_duration_seconds.filter(|_| is_taken(&lease)).unwrap_or(0);
            seen = match self.next_change(&lease, Duration::from_secs(seconds.unsigned_abs().into())).await {
                Err(WaitError::TimedOut { .. }) => {
                    let free = |stored: &mut Lease| {
                        if stored.spec == lease.spec {
                            stored.spec =
                                LeaseSpec { lease_transitions: lease.spec.lease_transitions, ..Default::default() };
                        }
                    };
                    Some(self.leases.edit(&self.name, &Default::default(), free).await?)
                }
                outcome => outcome?,
            };
        }
        Ok(())
    }

    async fn next_change(&self, lease: &Lease, longest: Duration) -> Result<Option<Lease>, WaitError> {
        self.leases.wait_until(&self.name, longest, |new| new.is_none_or(|new| new.spec != lease.spec)).await
    }

    async fn lost(&self, mut lease: Lease) {
        while let Some(left) = self.time_left(&lease) {
            match self.next_change(&lease, left).await {
                Ok(Some(new)) => lease = new,
                _ => return,
            }
        }
    }
}

async fn renew(manager: &LeaseManager) {
    while !matches!(manager.changed().await, Ok(false)) {
        tokio::time::sleep(RETRY).await;
    }
}
