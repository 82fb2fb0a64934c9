//! `k8s-types serve`.

use std::error::Error;
use std::io::Write;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::{Bytes, BytesMut};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{AUTHORIZATION, CONTENT_TYPE};
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use k8s_types::ByteString;
use k8s_types_testing::{Body, LoadError, MAX_BODY_BYTES, Server};
use serde_json::json;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::{ServerConfig, crypto::ring};

use crate::report::{self, Report};
use crate::{input, kept};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write a kubeconfig, once the server is ready; it must not exist
    #[arg(long, value_name = "FILE")]
    kubeconfig: PathBuf,
    /// Files and folders with objects to load
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, report: &mut Report) {
    let Some((objects, values)) = kept::as_trees(&arguments.paths, report) else { return };
    let (server, name) = (Server::new(), input::name(&arguments.kubeconfig));
    let loaded = server.load_objects(&values);
    drop(values);
    match loaded {
        Err(LoadError::Refused { index, message, .. }) => {
            report.error(&objects[index].file, objects[index].location.as_ref(), message)
        }
        Err(other) => report.error(&name, None, other),
        Ok(()) => {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let outcome = runtime.map_err(Into::into).and_then(|it| it.block_on(listen(server, &arguments.kubeconfig)));
            outcome.unwrap_or_else(|error| report.error(&name, None, error));
        }
    }
}

async fn listen(server: Server, kubeconfig: &Path) -> Outcome<()> {
    // Clients send a token only over TLS.
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, which loopback does not need")]
    let (identity, provider) =
        (rcgen::generate_simple_self_signed(["127.0.0.1".into(), "localhost".into()])?, ring::default_provider());
    let mut secret = [0; 32];
    provider.secure_random.fill(&mut secret).map_err(|_| "there is no source of random numbers")?;
    let token: String = secret.iter().map(|byte| format!("{byte:02x}")).collect();
    let tls = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth();
    let tls = TlsAcceptor::from(Arc::new(
        tls.with_single_cert(vec![identity.cert.der().clone()], identity.signing_key.serialize_der().try_into()?)?,
    ));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let (url, stop) = (format!("https://{}", listener.local_addr()?), stop_signal()?);
    write_new(kubeconfig, &url, &identity.cert.pem(), &token)?;
    report::note(format_args!("serving at {url}; stop it with Ctrl-C"));
    let credentials: Arc<str> = format!("Bearer {token}").into();
    tokio::spawn(async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, most likely.
                tokio::time::sleep(std::time::Duration::from_millis(100)).await;
                continue;
            };
            let (tls, server, credentials) = (tls.clone(), server.clone(), credentials.clone());
            tokio::spawn(async move {
                stream.set_nodelay(true)?;
                let service = hyper::service::service_fn(|request| answer(&server, &credentials, request));
                hyper::server::conn::http1::Builder::new()
                    .serve_connection(TokioIo::new(tls.accept(stream).await?), service)
                    .await?;
                Outcome::Ok(())
            });
        }
    });
    stop.await;
    // It is of no use without the server, and would be in the way of the next one.
    if std::fs::read_to_string(kubeconfig).is_ok_and(|text| text.contains(&token)) {
        std::fs::remove_file(kubeconfig)?;
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> Outcome<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move { tokio::select!(_ = interrupt.recv() => {}, _ = terminate.recv() => {}) })
}

#[cfg(not(unix))]
fn stop_signal() -> Outcome<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

/// The file appears whole, and only its owner can read it.
fn write_new(path: &Path, url: &str, certificate: &str, token: &str) -> Outcome<()> {
    let name = "k8s-types";
    let kubeconfig = json!({"apiVersion": "v1", "kind": "Config", "current-context": name,
        "clusters": [{"name": name, "cluster": {"server": url, "certificate-authority-data": ByteString::from(certificate)}}],
        "users": [{"name": name, "user": {"token": token}}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name, "namespace": "default"}}]});
    let mut file = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
    file.write_all(k8s_types::yaml::to_string(&kubeconfig)?.as_bytes())?;
    file.persist_noclobber(path).map_err(|failure| format!("cannot write the kubeconfig: {}", failure.error))?;
    Ok(())
}

async fn answer(server: &Server, credentials: &str, request: Request<Incoming>) -> Outcome<Response<Body>> {
    let (head, mut incoming) = request.into_parts();
    if !head.headers.get(AUTHORIZATION).is_some_and(|given| given.as_bytes().ct_eq(credentials.as_bytes()).into()) {
        let status = r#"{"kind":"Status","apiVersion":"v1","status":"Failure","message":"Unauthorized","reason":"Unauthorized","code":401}"#;
        return Ok(Response::builder()
            .status(401)
            .header(CONTENT_TYPE, "application/json")
            .body(Full::from(status).boxed_unsync())?);
    }
    // The rest of a body that is too long is read and dropped, so that the client gets to see the refusal.
    let mut body = BytesMut::new();
    while let Some(frame) = incoming.frame().await {
        if let Some(data) = frame?.data_ref().filter(|_| body.len() <= MAX_BODY_BYTES) {
            body.extend_from_slice(data);
        }
    }
    Ok(server.handle(Request::from_parts(head, Bytes::from(body))))
}
