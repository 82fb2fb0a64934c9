//! What a request asks for.

use std::fmt;

use http::Method;
use percent_encoding::percent_decode_str;

/// What a request does, as in RBAC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Verb {
    Get,
    List,
    Watch,
    Create,
    /// A replace.
    Update,
    /// Of any type, server-side apply included.
    Patch,
    Delete,
    DeleteCollection,
}

/// A request about objects, as the log and [`Server::fail`](crate::Server::fail) see it. What it lacks is empty.
///
/// It displays as `Patch deployments/status shop/web`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// What it does.
    pub verb: Verb,
    /// Such as `apps/v1`.
    pub api_version: String,
    /// The plural, such as `deployments`.
    pub resource: String,
    /// Such as `status`.
    pub subresource: String,
    /// That in the URL.
    pub namespace: String,
    /// That in the URL, so a create has none.
    pub name: String,
    /// The query's parameters, unescaped.
    pub parameters: Vec<(String, String)>,
    /// The HTTP status of the reply, or 0 before there is one.
    pub code: u16,
}

impl Request {
    /// Whether it asks to change something, whether or not it does. A dry run does not.
    pub fn is_write(&self) -> bool {
        !matches!(self.verb, Verb::Get | Verb::List | Verb::Watch) && self.parameter("dryRun").is_empty()
    }

    /// One of the query's parameters, such as `fieldManager`.
    pub fn parameter(&self, name: &str) -> &str {
        self.parameters.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// As Go reads a flag.
    pub(crate) fn flag(&self, name: &str) -> Option<bool> {
        let (_, value) = self.parameters.iter().find(|(key, _)| key == name)?;
        Some(value != "0" && !value.eq_ignore_ascii_case("false"))
    }

    /// `None` if the path names no resource, or the method is none of the API's.
    pub(crate) fn parse(method: &Method, uri: &http::Uri) -> Option<Self> {
        let path = percent_decode_str(uri.path()).decode_utf8_lossy();
        let steps: Vec<&str> = path.trim_matches('/').split('/').collect();
        let (api_version, rest) = match &steps[..] {
            ["api", version, rest @ ..] => (version.to_string(), rest),
            ["apis", group, version, rest @ ..] => (format!("{group}/{version}"), rest),
            _ => return None,
        };
        let (namespace, rest) = match rest {
            ["namespaces", _, "status" | "finalize"] => ("", rest),
            ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (*namespace, rest),
            _ => ("", rest),
        };
        let mut it = Self {
            verb: Verb::Get,
            api_version,
            resource: rest.first()?.to_string(),
            subresource: rest.get(2..).unwrap_or_default().join("/"),
            namespace: namespace.into(),
            name: rest.get(1).unwrap_or(&"").to_string(),
            parameters: form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
            code: 0,
        };
        it.verb = match (method.as_str(), it.name.is_empty()) {
            ("GET", true) if it.flag("watch") == Some(true) => Verb::Watch,
            ("GET", true) => Verb::List,
            ("GET", false) => Verb::Get,
            ("POST", _) => Verb::Create,
            ("PUT", _) => Verb::Update,
            ("PATCH", _) => Verb::Patch,
            ("DELETE", true) => Verb::DeleteCollection,
            ("DELETE", false) => Verb::Delete,
            _ => return None,
        };
        Some(it)
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |outer: &str, inner: &str| [outer, inner].join("/").trim_matches('/').to_owned();
        let line = format!(
            "{:?} {} {}",
            self.verb,
            joined(&self.resource, &self.subresource),
            joined(&self.namespace, &self.name)
        );
        f.write_str(line.trim_end())
    }
}
