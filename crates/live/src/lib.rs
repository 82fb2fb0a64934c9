//! etcd and kube-apiserver on free loopback ports. Both stop when the [`Cluster`] is dropped.

use std::fs::File;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use k8s_types::{ByteString, json};
use tempfile::TempDir;

pub const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(100);

/// A process that this program started, and ends by its id.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Cluster {
    api_server: Option<Process>,
    _etcd: Process,
    folder: TempDir,
    etcd_port: u16,
    extra_flags: String,
    pub port: u16,
    pub token: String,
}

/// Waits until `check` gives a value.
pub async fn eventually<T>(what: &str, mut check: impl AsyncFnMut() -> Result<Option<T>>) -> Result<T> {
    let deadline = tokio::time::Instant::now() + PATIENCE;
    loop {
        match check().await {
            Ok(Some(value)) => return Ok(value),
            outcome if tokio::time::Instant::now() > deadline => {
                bail!("gave up waiting for {what}: {:?}", outcome.err())
            }
            _ => tokio::time::sleep(POLL).await,
        }
    }
}

/// A client for the server on a loopback port. It reads no kubeconfig and uses no proxy.
pub fn client(port: u16, token: &str) -> Result<kube::Client> {
    let mut config = kube::Config::new(format!("https://127.0.0.1:{port}").parse()?);
    // The server signs its own certificate.
    config.accept_invalid_certs = true;
    config.auth_info.token = Some(token.to_owned().into());
    Ok(config.try_into()?)
}

fn spawn(folder: &TempDir, program: &str, arguments: &str) -> Result<Process> {
    let log = File::options().create(true).append(true).open(folder.path().join(format!("{program}.log")))?;
    let mut command = Command::new(program);
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log);
    Ok(Process(command.spawn().with_context(|| format!("cannot run {program}"))?))
}

impl Cluster {
    /// Starts etcd, stores `values` in it as they are, and starts the API server.
    pub async fn start(values: &[(String, Vec<u8>)]) -> Result<Self> {
        Self::start_with(values, &[]).await
    }

    /// [`Self::start`], with more flags for the API server. They come last, and may hold no spaces.
    pub async fn start_with(values: &[(String, Vec<u8>)], flags: &[&str]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0"));
        let ports =
            listeners.into_iter().map(|listener| Ok(listener?.local_addr()?.port())).collect::<Result<Vec<_>>>()?;
        let (clients, peers) = (format!("http://127.0.0.1:{}", ports[0]), format!("http://127.0.0.1:{}", ports[1]));
        let token: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        std::fs::write(folder.path().join("tokens"), format!("{token},admin,1,system:masters\n{token}-user,user,2\n"))?;
        ensure!(spawn(&folder, "openssl", "genrsa -out key 2048")?.0.wait()?.success(), "openssl made no key");
        let etcd = format!(
            "--data-dir etcd --listen-client-urls {clients} --advertise-client-urls {clients} --listen-peer-urls {peers} \
             --initial-advertise-peer-urls {peers} --initial-cluster default={peers}"
        );
        let etcd = spawn(&folder, "etcd", &etcd)?;
        let (etcd_port, port, extra_flags) = (ports[0], ports[2], flags.join(" "));
        let mut cluster = Self { api_server: None, _etcd: etcd, folder, etcd_port, extra_flags, port, token };
        eventually("etcd", async || cluster.store(&[]).map(Some)).await?;
        values.chunks(100).try_for_each(|batch| cluster.store(batch))?;
        cluster.restart().await?;
        Ok(cluster)
    }

    pub fn client(&self) -> Result<kube::Client> {
        client(self.port, &self.token)
    }

    /// A client for the user named `user`, who may do only what a role allows.
    pub fn user_client(&self) -> Result<kube::Client> {
        client(self.port, &format!("{}-user", self.token))
    }

    /// Kills the API server.
    pub fn stop(&mut self) {
        self.api_server = None;
    }

    /// Kills the API server if it runs, starts it on the same port, and waits until it is ready.
    pub async fn restart(&mut self) -> Result<()> {
        self.stop();
        let arguments = format!(
            "--etcd-servers=http://127.0.0.1:{} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
             --endpoint-reconciler-type=none --secure-port={} --cert-dir=certs --token-auth-file=tokens \
             --authorization-mode=RBAC --service-account-key-file=key --service-account-signing-key-file=key \
             --service-account-issuer=https://localhost --service-cluster-ip-range=10.96.0.0/16 \
             --runtime-config=api/all=true {}",
            self.etcd_port, self.port, self.extra_flags
        );
        self.api_server = Some(spawn(&self.folder, "kube-apiserver", &arguments)?);
        let client = self.client()?;
        let ready = async || Ok(Some(client.request_text(http::Request::get("/readyz").body(Vec::new())?).await?));
        eventually("kube-apiserver", ready).await.map(drop).with_context(|| self.end_of_log())
    }

    fn end_of_log(&self) -> String {
        let log = std::fs::read_to_string(self.folder.path().join("kube-apiserver.log")).unwrap_or_default();
        log.lines().rev().take(10).collect::<Vec<_>>().join("\n")
    }

    /// One transaction through etcd's JSON gateway.
    fn store(&self, values: &[(String, Vec<u8>)]) -> Result<()> {
        let put = |(key, value): &(String, Vec<u8>)| {
            let (key, value) = (ByteString::from(key.as_str()), ByteString::from(&value[..]));
            serde_json::json!({"requestPut": {"key": key, "value": value}})
        };
        let body = json::to_string(&serde_json::json!({"success": values.iter().map(put).collect::<Vec<_>>()}))?;
        let mut connection = TcpStream::connect(("127.0.0.1", self.etcd_port))?;
        connection.set_read_timeout(Some(PATIENCE))?;
        let request = format!("POST /v3/kv/txn HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        connection.write_all(request.as_bytes())?;
        let mut reply = String::new();
        connection.read_to_string(&mut reply)?;
        ensure!(reply.starts_with("HTTP/1.0 200"), "etcd says {reply}");
        Ok(())
    }
}
