//! From a request to the code for its verb.

mod body;
mod delete;
mod list;
mod scale;
mod watch;
mod write;

use std::sync::Arc;

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE, USER_AGENT};
use http::{HeaderName, Response};

use crate::catalog::Resource;
use crate::cluster::Cluster;
use crate::failure::{Failure, Outcome};
use crate::reply::{Body, Encoding, add_warnings};
use crate::request::{Request, Verb};
use crate::store::Object;
use crate::{MAX_BODY_BYTES, Server};

/// One request, with the cluster to itself.
pub(crate) struct Call<'a> {
    pub(crate) cluster: &'a mut Cluster,
    pub(crate) resource: Arc<Resource>,
    request: &'a Request,
    manager: &'a str,
    is_dry: bool,
    /// That of the reply, unless it fails.
    code: u16,
    warnings: Vec<String>,
}

pub(crate) fn header(request: &http::Request<Bytes>, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

pub(crate) fn serve(server: &Server, request: &Request, http: &http::Request<Bytes>) -> Response<Body> {
    let cluster = &mut *server.cluster();
    let routed =
        route(cluster, request).and_then(|it| Ok((Encoding::choose(header(http, ACCEPT), !it.is_custom)?, it)));
    let (encoding, resource) = match routed {
        Ok(routed) => routed,
        Err(failure) => return Encoding::default().refuse(&failure),
    };
    let agent = header(http, USER_AGENT).split('/').next().unwrap_or_default();
    let manager =
        [request.parameter("fieldManager"), agent].into_iter().find(|name| !name.is_empty()).unwrap_or("unknown");
    let mut call = Call::new(cluster, resource, request, manager);
    let mut response = call.answer(server, http, encoding).unwrap_or_else(|failure| encoding.refuse(&failure));
    add_warnings(&mut response, &call.warnings);
    cluster.settle();
    response
}

fn route(cluster: &Cluster, request: &Request) -> Outcome<Arc<Resource>> {
    let Request { verb, api_version, namespace, name, subresource, .. } = request;
    let Some(resource) = cluster.catalog.find(api_version, &request.resource) else {
        let is_known =
            k8s_types::KindInfo::all().any(|it| it.api_version == api_version && it.plural == Some(&request.resource));
        return Err(if is_known {
            Failure::no_route().with_cause("", "", "only stable versions are served")
        } else {
            Failure::no_route()
        });
    };
    let (outer, _) = subresource.split_once('/').unwrap_or((subresource, ""));
    let spans_namespaces = matches!(verb, Verb::List | Verb::Watch) || name.is_empty();
    match verb {
        _ if !resource.is_stored => Err(Failure::not_modelled(format_args!("`{}`", resource.plural))),
        _ if !namespace.is_empty() && !resource.is_namespaced
            || namespace.is_empty() && resource.is_namespaced && !spans_namespaces =>
        {
            Err(Failure::no_route())
        }
        _ if !outer.is_empty() && !resource.subresources.contains(&outer) => {
            Err(if resource.is_custom { resource.not_found(name) } else { Failure::no_route() })
        }
        _ if !matches!(&**subresource, "" | "status" | "scale") => {
            Err(Failure::not_modelled(format_args!("`{}/{outer}`", resource.plural)))
        }
        Verb::Create | Verb::DeleteCollection if !name.is_empty() || namespace.is_empty() && resource.is_namespaced => {
            Err(not_allowed())
        }
        Verb::Update | Verb::Patch if name.is_empty() => Err(not_allowed()),
        Verb::Delete if !subresource.is_empty() => Err(not_allowed()),
        Verb::DeleteCollection if resource.collection == crate::cluster::NAMESPACES => Err(not_allowed()),
        _ => Ok(resource.clone()),
    }
}

fn not_allowed() -> Failure {
    Failure::generic(405, "the server does not allow this method on the requested resource")
}

impl<'a> Call<'a> {
    pub(crate) fn new(
        cluster: &'a mut Cluster,
        resource: Arc<Resource>,
        request: &'a Request,
        manager: &'a str,
    ) -> Self {
        let is_dry = !request.parameter("dryRun").is_empty();
        Self { cluster, resource, request, manager, is_dry, code: 200, warnings: Vec::new() }
    }

    fn answer(&mut self, server: &Server, http: &http::Request<Bytes>, encoding: Encoding) -> Outcome<Response<Body>> {
        self.warnings.extend(self.cluster.kind(&self.resource)?.deprecation.map(String::from));
        if http.body().len() > MAX_BODY_BYTES {
            return Err(Failure::new(
                413,
                format_args!("the request is too large: the limit is {MAX_BODY_BYTES} bytes"),
            ));
        }
        self.check_choice("dryRun", &["", "All"])?;
        self.check_choice("fieldValidation", &["", "Ignore", "Warn", "Strict"])?;
        let body = body::Sent {
            media_type: header(http, CONTENT_TYPE).split(';').next().unwrap_or_default().trim(),
            bytes: http.body(),
        };
        let text = match self.request.verb {
            Verb::Watch => return watch::start(server, self, encoding),
            Verb::List => self.list(encoding)?,
            Verb::DeleteCollection => self.delete_collection(&body, encoding)?,
            Verb::Delete => encoding.value(&self.delete(&body)?),
            _ if self.request.subresource == "scale" => encoding.value(&self.scale(&body)?),
            Verb::Get => encoding.object(&*self.live()?),
            Verb::Create => {
                let sent = self.decode(&body)?;
                encoding.value(&self.create(sent, None)?)
            }
            Verb::Update => encoding.value(&self.put(&body)?),
            Verb::Patch => encoding.value(&self.patch(&body)?),
        };
        Ok(encoding.respond(self.code, text))
    }

    fn check_choice(&self, parameter: &str, choices: &[&str]) -> Outcome<()> {
        if choices.contains(&self.request.parameter(parameter)) {
            return Ok(());
        }
        Err(Failure::invalid(
            "Options",
            "",
            parameter,
            "FieldValueNotSupported",
            format_args!("must be one of {:?}", &choices[1..]),
        ))
    }

    fn find(&self) -> Outcome<Option<Arc<Object>>> {
        self.cluster.find(&self.resource, &self.request.namespace, &self.request.name)
    }

    fn live(&self) -> Outcome<Arc<Object>> {
        self.find()?.ok_or_else(|| self.resource.not_found(&self.request.name))
    }
}
