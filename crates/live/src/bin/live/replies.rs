//! Replies that are not of the kind that was sent.

use crate::Cluster;
use anyhow::{Context, Result, ensure};
use http::header::CONTENT_TYPE;
use k8s_types::api::apps::v1::{ReplicaSet, StatefulSet};
use k8s_types::api::core::v1::{Binding, Pod, ReplicationController};
use k8s_types::api::meta::v1::Status;
use k8s_types::api::policy::v1::Eviction;
use k8s_types::{AnyObject, Format};
use k8s_types_kube::Api;
use kube::api::PostParams;
use serde_json::{Value, json};

use crate::kinds::{allows, sample, send, served, stored_example};

pub async fn a_binding_and_an_eviction_get_a_status(cluster: &Cluster) -> Result<()> {
    let (client, params) = (cluster.client()?, PostParams::default());
    let (pods, bindings) = (Api::<Pod>::default_namespaced(client.clone()), Api::<Binding>::default_namespaced(client));
    pods.create(&params, &sample("bound")?).await?;
    let mut binding = Binding::default();
    (binding.metadata.name, binding.target.name) = ("bound".into(), "seed".into());
    ensure!(bindings.create(&params, &binding).await? == binding);
    ensure!(pods.get("bound").await?.spec.node_name == "seed");
    let again = bindings.create(&params, &binding).await;
    ensure!(matches!(&again, Err(kube::Error::Api(status)) if status.code == 409), "{again:?}");

    pods.create(&params, &sample("evicted")?).await?;
    let mut eviction = Eviction::default();
    (binding.metadata.name, eviction.metadata.name) = ("evicted".into(), "evicted".into());
    let bound: Status = pods.to_stock().create_subresource("binding", "evicted", &params, &binding).await?;
    let evicted: Status = pods.to_stock().create_subresource("eviction", "evicted", &params, &eviction).await?;
    ensure!(bound.status == "Success" && evicted.status == "Success");
    ensure!(pods.get("evicted").await?.metadata.deletion_timestamp.is_some());
    Ok(())
}

pub async fn every_other_reply_has_the_kind_that_we_expect(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    let kind_of_reply = async |method: &str, path: &str, body: &Value| {
        let request = http::Request::builder().method(method).uri(format!("{path}?dryRun=All"));
        let request = request.header(CONTENT_TYPE, Format::Json.content_type()).body(body.to_string().into())?;
        let reply = send(&client, request).await.with_context(|| format!("{method} {path}"))?;
        anyhow::Ok(AnyObject::from_slice(&reply)?.kind().to_owned())
    };
    let (served, mut replies) = (served(&client).await?, 0);
    for (base, resource) in &served {
        let (kind, (plural, part)) = (&*resource.kind, resource.name.split_once('/').unwrap_or((&resource.name, "")));
        if part.is_empty() && !allows(resource, "get") && kind != "Binding" {
            let namespace = if resource.namespaced { "/namespaces/default" } else { "" };
            let attributes = json!({"verb": "get", "namespace": "default"});
            let spec = json!({"user": "a", "token": "a", "namespace": "default", "resourceAttributes": attributes});
            let path = format!("{base}{namespace}/{plural}");
            ensure!(kind_of_reply("POST", &path, &json!({"spec": spec})).await? == kind, "{path}");
            replies += 1;
        } else if ["", "status"].contains(&part) && allows(resource, "update") {
            // The server keeps some objects up to date itself, and a stale one is a conflict.
            let replace = async || {
                let (path, object) = stored_example(&client, base, plural).await?;
                let reply = kind_of_reply("PUT", format!("{path}/{part}").trim_end_matches('/'), &object).await?;
                ensure!(reply == kind, "{path}/{part} gave {reply}");
                Ok(path)
            };
            let path = match replace().await {
                Ok(path) => path,
                Err(_) => replace().await?,
            };
            if part.is_empty() {
                let reply = kind_of_reply("DELETE", &path, &json!({"dryRun": ["All"]})).await?;
                ensure!(reply == kind || reply == "Status", "deleting {path} gave {reply}");
            }
            replies += 1;
        }
    }
    println!("  {replies} resources");
    ensure!(replies >= 90, "too few were tried");

    ensure!(served.iter().filter(|(_, resource)| resource.name.ends_with("/scale")).count() == 4, "a further scale");
    for scale in [
        Api::<ReplicaSet>::default_namespaced(client.clone()).get_scale("seed").await?,
        Api::<StatefulSet>::default_namespaced(client.clone()).get_scale("seed").await?,
        Api::<ReplicationController>::default_namespaced(client.clone()).get_scale("seed").await?,
    ] {
        ensure!(scale.spec.replicas == 1);
    }
    Ok(())
}
