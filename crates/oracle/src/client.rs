//! Requests in plain JSON, so that nothing under test stands between a case and the server.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use ureq::Agent;
use ureq::tls::TlsConfig;

use crate::text;

const PATIENCE: Duration = Duration::from_secs(180);
const JSON: &str = "application/json";

/// A client for one loopback port. It reads no kubeconfig and uses no proxy.
pub struct Client {
    agent: Agent,
    port: u16,
    token: String,
    resources: RefCell<HashMap<String, Vec<Resource>>>,
}

/// What discovery says of a kind.
#[derive(Clone)]
pub struct Resource {
    pub kind: String,
    /// The plural, or for a kind such as TokenRequest, `serviceaccounts/token`.
    pub name: String,
    pub namespaced: bool,
    pub verbs: Vec<String>,
}

pub struct Reply {
    pub code: u16,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn is_accepted(&self) -> bool {
        (200..300).contains(&self.code)
    }

    /// The object, or the Status of a refusal.
    pub fn json(&self) -> Result<Value> {
        Ok(serde_json::from_slice(&self.body)?)
    }

    /// The object. A refusal is an error.
    pub fn accepted(&self) -> Result<Value> {
        ensure!(self.is_accepted(), "the server refused: {}", String::from_utf8_lossy(&self.body));
        self.json()
    }
}

/// `/api/v1` or `/apis/GROUP/VERSION`.
pub(crate) fn prefix(api_version: &str) -> String {
    format!("/{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

impl Client {
    pub(crate) fn new(port: u16, token: String) -> Self {
        // The server signs its own certificate.
        let tls = TlsConfig::builder().disable_verification(true);
        #[allow(deprecated, reason = "it lacks post-quantum key exchange, which loopback does not need")]
        let tls = tls.unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into()).build();
        let config = Agent::config_builder().tls_config(tls).proxy(None).max_redirects(0).http_status_as_error(false);
        Self { agent: config.timeout_global(Some(PATIENCE)).build().into(), port, token, resources: RefCell::default() }
    }

    pub fn send(&self, method: &str, path: &str, content_type: &str, body: &[u8]) -> Result<Reply> {
        let request =
            ureq::http::Request::builder().method(method).uri(format!("https://127.0.0.1:{}{path}", self.port));
        let request = request.header("authorization", format!("Bearer {}", self.token));
        let request = request.header("content-type", content_type).header("accept", JSON);
        let asked = || format!("{method} {path} {}", String::from_utf8_lossy(body));
        let mut response = match self.agent.run(request.body(body)?) {
            // A handler that panics drops the connection, and the server lives on.
            Err(ureq::Error::Io(_)) if method != "GET" && self.version().is_ok() => {
                println!("the server gave no answer to {}", asked());
                return Ok(Reply { code: 500, body: b"{}".into() });
            }
            outcome => outcome.with_context(asked)?,
        };
        Ok(Reply { code: response.status().as_u16(), body: response.body_mut().read_to_vec()? })
    }

    pub fn get(&self, path: &str) -> Result<Value> {
        self.send("GET", path, JSON, &[])?.accepted()
    }

    /// The bodies, asked for side by side, since a watch takes a second to end.
    pub fn get_all(&self, paths: &[&str]) -> Result<Vec<Vec<u8>>> {
        let (agent, port, token) = (&self.agent, self.port, &self.token);
        let get = |path: &str| -> Result<Vec<u8>> {
            let request =
                agent.get(format!("https://127.0.0.1:{port}{path}")).header("authorization", format!("Bearer {token}"));
            Ok(request.call()?.body_mut().read_to_vec()?)
        };
        std::thread::scope(|scope| {
            let threads = Vec::from_iter(paths.iter().map(|path| scope.spawn(move || get(path))));
            threads.into_iter().map(|thread| thread.join().ok().context("a thread panicked")?).collect()
        })
    }

    pub fn wait_for(&self, path: &str) -> Result<()> {
        let start = Instant::now();
        while !self.send("GET", path, JSON, &[]).is_ok_and(|reply| reply.is_accepted()) {
            ensure!(start.elapsed() < PATIENCE, "gave up waiting for {path}");
            std::thread::sleep(Duration::from_millis(250));
        }
        Ok(())
    }

    /// Such as `v1.37.3`.
    pub fn version(&self) -> Result<String> {
        Ok(text(&self.get("/version")?["gitVersion"]).to_owned())
    }

    /// Every group and version that is served.
    pub fn api_versions(&self) -> Result<Vec<String>> {
        let groups = self.get("/apis")?;
        let versions = items(&groups["groups"]).iter().flat_map(|group| items(&group["versions"]));
        Ok(versions.map(|version| text(&version["groupVersion"])).chain(["v1"]).map(String::from).collect())
    }

    pub fn resources(&self, api_version: &str) -> Result<Vec<Resource>> {
        if let Some(known) = self.resources.borrow().get(api_version) {
            return Ok(known.clone());
        }
        let listed = self.get(&prefix(api_version))?;
        let read = |it: &Value| Resource {
            kind: text(&it["kind"]).into(),
            name: text(&it["name"]).into(),
            namespaced: it["namespaced"] == true,
            verbs: items(&it["verbs"]).iter().map(|verb| text(verb).into()).collect(),
        };
        let resources: Vec<_> = items(&listed["resources"]).iter().map(read).collect();
        self.resources.borrow_mut().insert(api_version.into(), resources.clone());
        Ok(resources)
    }

    /// The object's resource, and the URL of its collection. A namespaced object goes to `default` unless it says.
    pub fn locate(&self, object: &Value) -> Result<(Resource, String)> {
        let kind = text(&object["kind"]);
        let api_version = if kind == "TokenRequest" { "v1" } else { text(&object["apiVersion"]) };
        let resource = self.resources(api_version)?.into_iter().find(|it| it.kind == kind);
        let resource = resource.with_context(|| format!("{api_version} has no {kind}"))?;
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
        let scope = if resource.namespaced { format!("/namespaces/{namespace}") } else { String::new() };
        let name = resource.name.replace('/', &format!("/{}/", text(&object["metadata"]["name"])));
        Ok((resource, format!("{}{scope}/{name}", prefix(api_version))))
    }

    /// The URL of the object itself.
    pub fn url(&self, object: &Value) -> Result<String> {
        Ok(format!("{}/{}", self.locate(object)?.1, text(&object["metadata"]["name"])))
    }

    /// What the server would store, or why it would not.
    pub fn dry_create(&self, object: &Value) -> Result<Reply> {
        let url = format!("{}?dryRun=All&fieldValidation=Strict", self.locate(object)?.1);
        self.send("POST", &url, JSON, &serde_json::to_vec(object)?)
    }

    pub fn apply(&self, object: &Value, manager: &str, force: bool) -> Result<Reply> {
        let url = format!("{}?fieldManager={manager}&force={force}", self.url(object)?);
        self.send("PATCH", &url, "application/apply-patch+yaml", &serde_json::to_vec(object)?)
    }

    pub fn dry_apply(&self, object: &Value, manager: &str) -> Result<Reply> {
        self.apply(object, &format!("{manager}&dryRun=All"), true)
    }

    pub fn dry_replace(&self, object: &Value) -> Result<Reply> {
        self.replace(object, "oracle&dryRun=All&fieldValidation=Strict")
    }

    pub fn is_patchable(&self, object: &Value) -> bool {
        self.locate(object).is_ok_and(|(it, _)| it.verbs.iter().any(|verb| verb == "patch"))
    }

    /// Until each served version of a definition's kind can be found and listed.
    pub fn wait_for_kind(&self, definition: &Value) -> Result<()> {
        let (spec, start) = (&definition["spec"], Instant::now());
        for version in items(&spec["versions"]).iter().filter(|it| it["served"] == true) {
            let api_version = format!("{}/{}", text(&spec["group"]), text(&version["name"]));
            self.wait_for(&format!("/apis/{api_version}/{}", text(&spec["names"]["plural"])))?;
            while self.locate(&serde_json::json!({"apiVersion": api_version, "kind": spec["names"]["kind"]})).is_err() {
                ensure!(start.elapsed() < PATIENCE, "gave up waiting for {api_version}");
                self.resources.borrow_mut().remove(&api_version);
                std::thread::sleep(Duration::from_millis(50));
            }
        }
        Ok(())
    }

    pub fn replace(&self, object: &Value, manager: &str) -> Result<Reply> {
        let url = format!("{}?fieldManager={manager}", self.url(object)?);
        self.send("PUT", &url, JSON, &serde_json::to_vec(object)?)
    }
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
