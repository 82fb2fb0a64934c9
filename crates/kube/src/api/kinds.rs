//! Calls that only some kinds have. kube has most of them already, for any type with the right marker trait.

use k8s_types::api::apps::v1::{DaemonSet, Deployment, ReplicaSet, StatefulSet};
use k8s_types::api::authentication::v1::TokenRequest;
use k8s_types::api::core::v1::{Node, Pod, ServiceAccount};
use kube::Result;
use kube::api::PostParams;
use kube::core::util::Restart;

use super::Api;
use crate::Kube;

impl kube::api::Log for Kube<Pod> {}
impl kube::api::Evict for Kube<Pod> {}
impl kube::api::Ephemeral for Kube<Pod> {}
impl kube::api::Resize for Kube<Pod> {}
#[cfg(feature = "ws")]
impl kube::api::Attach for Kube<Pod> {}
#[cfg(feature = "ws")]
impl kube::api::Execute for Kube<Pod> {}
#[cfg(feature = "ws")]
impl kube::api::Portforward for Kube<Pod> {}

impl Restart for Kube<DaemonSet> {}
impl Restart for Kube<Deployment> {}
impl Restart for Kube<ReplicaSet> {}
impl Restart for Kube<StatefulSet> {}

impl Api<Node> {
    /// Keeps new Pods off a Node.
    pub async fn cordon(&self, name: &str) -> Result<Node> {
        self.send_patch(&Default::default(), self.request("cordon", |url| url.cordon(name))).await
    }

    /// Lets new Pods onto a Node, whoever cordoned it.
    pub async fn uncordon(&self, name: &str) -> Result<Node> {
        self.send_patch(&Default::default(), self.request("uncordon", |url| url.uncordon(name))).await
    }
}

impl Api<ServiceAccount> {
    /// Asks for a token of a ServiceAccount. It is in the reply's `status`.
    pub async fn create_token_request(
        &self,
        name: &str,
        params: &PostParams,
        request: &TokenRequest,
    ) -> Result<TokenRequest> {
        self.write_part("create_token_request", request, |url, body| {
            url.create_subresource("token", name, params, body)
        })
        .await
    }
}
