//! The etcd and kube-apiserver on `PATH`, on free loopback ports.

use std::fs::File;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::Client;

/// What they do depends on the cluster's other objects, or is no part of a kind's own rules.
const DISABLED_ADMISSION: &str = "ServiceAccount,Priority,DefaultTolerationSeconds,DefaultStorageClass,\
    DefaultIngressClass,StorageObjectInUseProtection,RuntimeClass,PodSecurity,\
    TaintNodesByCondition,LimitRanger,ResourceQuota,PersistentVolumeClaimResize";

/// The server makes it the audience of a token that names none.
pub const ISSUER: &str = "https://localhost";

/// A process that this program started, and ends by its id.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Both programs stop when it is dropped.
pub struct Server {
    pub client: Client,
    processes: [Process; 2],
    folder: TempDir,
}

impl Server {
    /// Starts them, and waits until they are ready.
    pub fn start() -> Result<Self> {
        Self::start_without(&format!("{DISABLED_ADMISSION},NamespaceLifecycle"))
    }

    /// It refuses an object whose namespace is missing.
    pub fn start_with_namespace_checks() -> Result<Self> {
        Self::start_without(DISABLED_ADMISSION)
    }

    pub fn process_ids(&self) -> [u32; 2] {
        self.processes.each_ref().map(|process| process.0.id())
    }

    fn start_without(admission: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let listeners = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0"));
        let ports = listeners.into_iter().map(|it| Ok(it?.local_addr()?.port())).collect::<Result<Vec<_>>>()?;
        let (clients, peers) = (format!("http://127.0.0.1:{}", ports[0]), format!("http://127.0.0.1:{}", ports[1]));
        let token: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
        std::fs::write(folder.path().join("tokens"), format!("{token},admin,1,system:masters\n"))?;
        ensure!(spawn(&folder, "openssl", "genrsa -out key 2048")?.0.wait()?.success(), "openssl made no key");
        let etcd = format!(
            "--data-dir etcd --listen-client-urls {clients} --advertise-client-urls {clients} --listen-peer-urls {peers} \
             --initial-advertise-peer-urls {peers} --initial-cluster default={peers} --unsafe-no-fsync"
        );
        let api_server = format!(
            "--etcd-servers={clients} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={} \
             --endpoint-reconciler-type=none --cert-dir=certs --token-auth-file=tokens --authorization-mode=RBAC \
             --service-account-key-file=key --service-account-signing-key-file=key \
             --service-account-issuer={ISSUER} --service-cluster-ip-range=10.96.0.0/16 \
             --runtime-config=api/beta=true --allow-privileged --disable-admission-plugins={admission}",
            ports[2]
        );
        let etcd = spawn(&folder, "etcd", &etcd)?;
        let processes = [spawn(&folder, "kube-apiserver", &api_server)?, etcd];
        let server = Self { client: Client::new(ports[2], token), processes, folder };
        let ready = ["/readyz", "/api/v1/namespaces/default"].iter().try_for_each(|path| server.client.wait_for(path));
        ready.with_context(|| server.end_of_log())?;
        Ok(server)
    }

    fn end_of_log(&self) -> String {
        let log = std::fs::read_to_string(self.folder.path().join("kube-apiserver.log")).unwrap_or_default();
        let lines: Vec<_> = log.lines().collect();
        lines[lines.len().saturating_sub(10)..].join("\n")
    }
}

fn spawn(folder: &TempDir, program: &str, arguments: &str) -> Result<Process> {
    let log = File::create(folder.path().join(format!("{program}.log")))?;
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).current_dir(folder);
    command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
    Ok(Process(command.spawn().with_context(|| format!("cannot run {program}"))?))
}
