//! Containers, with their environment, ports, mounts and probes.

use super::pointer::boxed;
use crate::messages::core::v1::{
    ConfigMapKeySelector, Container, ContainerPort, EnvVar, EnvVarSource, ExecAction, HTTPGetAction,
    ObjectFieldSelector, Probe, SecretKeySelector, ServicePort, TCPSocketAction, VolumeMount,
};
use crate::values::{IntOrString, Str};

impl Container {
    /// A container with only a name and an image, also as the rest of a literal.
    ///
    /// ```
    /// use k8s_types::api::core::v1::{Container, ContainerPort, EnvVar, VolumeMount};
    ///
    /// let web = Container {
    ///     env: vec![EnvVar::new("MODE", "fast"), EnvVar::from_secret("TOKEN", "web", "token")],
    ///     ports: vec![ContainerPort::named("http", 8080)],
    ///     volume_mounts: vec![VolumeMount::new("cache", "/var/cache")],
    ///     ..Container::new("web", "example.com/web:1")
    /// };
    /// assert_eq!(web.ports[0].container_port, 8080);
    /// ```
    pub fn new(name: impl Into<Str>, image: impl Into<Str>) -> Self {
        Self { name: name.into(), image: image.into(), ..Self::default() }
    }
}

impl EnvVar {
    /// A variable with this value. A kubelet expands `$(OTHER)` in it.
    pub fn new(name: impl Into<Str>, value: impl Into<Str>) -> Self {
        Self { name: name.into(), value: value.into(), ..Self::default() }
    }

    /// A variable from a key of a Secret.
    pub fn from_secret(name: impl Into<Str>, secret: impl Into<Str>, key: impl Into<Str>) -> Self {
        let key = SecretKeySelector { name: secret.into(), key: key.into(), ..Default::default() };
        Self::from_source(name.into(), EnvVarSource { secret_key_ref: boxed(key), ..Default::default() })
    }

    /// A variable from a key of a ConfigMap.
    pub fn from_config_map(name: impl Into<Str>, config_map: impl Into<Str>, key: impl Into<Str>) -> Self {
        let key = ConfigMapKeySelector { name: config_map.into(), key: key.into(), ..Default::default() };
        Self::from_source(name.into(), EnvVarSource { config_map_key_ref: boxed(key), ..Default::default() })
    }

    /// A variable from a field of the Pod, such as `status.podIP`.
    pub fn from_field(name: impl Into<Str>, path: impl Into<Str>) -> Self {
        let field = ObjectFieldSelector { field_path: path.into(), ..Default::default() };
        Self::from_source(name.into(), EnvVarSource { field_ref: boxed(field), ..Default::default() })
    }

    fn from_source(name: Str, source: EnvVarSource) -> Self {
        Self { name, value_from: boxed(source), ..Self::default() }
    }
}

impl ContainerPort {
    /// A port that probes and Services can refer to by name. A server makes it TCP.
    pub fn named(name: impl Into<Str>, port: u16) -> Self {
        Self { name: name.into(), container_port: port.into(), ..Self::default() }
    }
}

impl ServicePort {
    /// A port that leads to the same number on the Pods, unless you set `target_port`. A server makes it TCP.
    pub fn named(name: impl Into<Str>, port: u16) -> Self {
        Self { name: name.into(), port: port.into(), ..Self::default() }
    }
}

impl VolumeMount {
    /// Mounts the volume or claim template of this name at `path`.
    pub fn new(volume: impl Into<Str>, path: impl Into<Str>) -> Self {
        Self { name: volume.into(), mount_path: path.into(), ..Self::default() }
    }
}

impl Probe {
    /// Gets `path` from a port, given by number or by name.
    ///
    /// ```
    /// use k8s_types::api::core::v1::Probe;
    ///
    /// let probe = Probe { period_seconds: 5, ..Probe::http("/healthz", "http") };
    /// assert_eq!(k8s_types::json::to_string(&probe)?, r#"{"httpGet":{"path":"/healthz","port":"http"},"periodSeconds":5}"#);
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn http(path: impl Into<Str>, port: impl Into<IntOrString>) -> Self {
        let action = HTTPGetAction { path: path.into(), port: port.into(), ..Default::default() };
        Self { http_get: boxed(action), ..Self::default() }
    }

    /// Connects to a port, given by number or by name.
    pub fn tcp(port: impl Into<IntOrString>) -> Self {
        Self { tcp_socket: boxed(TCPSocketAction { port: port.into(), ..Default::default() }), ..Self::default() }
    }

    /// Runs a command in the container, without a shell.
    pub fn command(words: impl IntoIterator<Item = impl Into<Str>>) -> Self {
        let action = ExecAction { command: words.into_iter().map(Into::into).collect(), ..Default::default() };
        Self { exec: boxed(action), ..Self::default() }
    }
}
