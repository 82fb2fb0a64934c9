//! Port names, against a Pod.

use super::is_sidecar;
use crate::messages::core::v1::{Pod, PodSpec, ServicePort};
use crate::values::{IntOrString, Str};

/// Why a port has no number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum PortError {
    /// No container or sidecar has it.
    #[error("the Pod has no {protocol} port named {name:?}")]
    #[non_exhaustive]
    NotFound { name: Str, protocol: Str },
    /// The number is not that of a port.
    #[error("the port {number} is not between 1 and 65535")]
    #[non_exhaustive]
    OutOfRange { number: i32 },
}

impl Pod {
    /// A number as it is, or the first port with that name and protocol among the containers and then the sidecars.
    ///
    /// An empty protocol, here or in the Pod, is `TCP`.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Pod, ServicePort};
    ///
    /// let text = r#"{"spec":{"containers":[{"ports":[{"name":"http","containerPort":8080}]}]}}"#;
    /// let pod: Pod = k8s_types::json::from_str(text)?;
    /// assert_eq!(pod.resolve_port(&"http".into(), "TCP"), Ok(8080));
    ///
    /// let port = k8s_types::new!(ServicePort { port: 80, target_port: "http".into() });
    /// assert_eq!(port.resolve_target_port(&pod), Ok(8080));
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn resolve_port(&self, port: &IntOrString, protocol: &str) -> Result<u16, PortError> {
        self.spec.resolve_port(port, protocol)
    }
}

impl PodSpec {
    /// [`Pod::resolve_port`] for a template.
    pub fn resolve_port(&self, port: &IntOrString, protocol: &str) -> Result<u16, PortError> {
        let name = match port {
            IntOrString::Int(number) => return in_range(*number),
            IntOrString::String(name) => name,
        };
        let protocol = or_tcp(protocol);
        let running = self.containers.iter().chain(self.init_containers.iter().filter(|init| is_sidecar(init)));
        let mut named = running.flat_map(|container| &container.ports).filter(|port| !port.name.is_empty());
        match named.find(|port| port.name == *name && or_tcp(&port.protocol) == protocol) {
            Some(port) => in_range(port.container_port),
            None => Err(PortError::NotFound { name: name.clone(), protocol: protocol.into() }),
        }
    }
}

impl ServicePort {
    /// The Pod's port that this one forwards to. An unset `targetPort` means the same number as `port`.
    pub fn resolve_target_port(&self, pod: &Pod) -> Result<u16, PortError> {
        if self.target_port.as_int() == Some(0) || self.target_port.as_str() == Some("") {
            return in_range(self.port);
        }
        pod.resolve_port(&self.target_port, &self.protocol)
    }
}

fn or_tcp(protocol: &str) -> &str {
    if protocol.is_empty() { "TCP" } else { protocol }
}

fn in_range(number: i32) -> Result<u16, PortError> {
    u16::try_from(number).ok().filter(|&port| port != 0).ok_or(PortError::OutOfRange { number })
}
