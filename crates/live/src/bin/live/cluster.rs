//! The two servers that the tests run against.

use anyhow::Result;

pub enum Cluster {
    Real(k8s_types_live::Cluster),
    InMemory(k8s_types_testing::Server),
}

impl Cluster {
    pub async fn real(flags: &[&str]) -> Result<Self> {
        Ok(Self::Real(k8s_types_live::Cluster::start_with(&[], flags).await?))
    }

    pub fn client(&self) -> Result<kube::Client> {
        match self {
            Self::Real(cluster) => cluster.client(),
            Self::InMemory(server) => Ok(server.client()),
        }
    }

    /// On a real server, it may do only what a role allows the user named `user`.
    pub fn user_client(&self) -> Result<kube::Client> {
        match self {
            Self::Real(cluster) => cluster.user_client(),
            Self::InMemory(server) => Ok(server.client()),
        }
    }

    pub fn stop(&mut self) {
        match self {
            Self::Real(cluster) => cluster.stop(),
            Self::InMemory(server) => {
                server.fail(usize::MAX, 503, |_| true);
                server.break_watches();
            }
        }
    }

    pub async fn restart(&mut self) -> Result<()> {
        match self {
            Self::Real(cluster) => cluster.restart().await?,
            Self::InMemory(server) => {
                server.expire_watches();
                server.stop_failing();
            }
        }
        Ok(())
    }
}
