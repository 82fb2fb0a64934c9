//! What the server makes of our patches.

use crate::Cluster;
use anyhow::{Result, ensure};
use k8s_types::api::apps::v1::Deployment;
use k8s_types::api::core::v1::{Container, ContainerPort, EnvVar};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::patch::managed_fields::ManagedFields;
use k8s_types::patch::{self, Patch, PatchType};
use k8s_types_kube::{Api, Kube};
use kube::api::{PatchParams, PostParams};
use serde_json::{Value, json};

use crate::kinds::sample;

pub async fn strategic_merge_predicts_the_server(cluster: &Cluster) -> Result<()> {
    let api = Api::<Deployment>::default_namespaced(cluster.client()?);
    let mut current = api.create(&PostParams::default(), &sample("merged")?).await?;
    let in_pod = |spec: Value| Patch::new(PatchType::Strategic, json!({"spec": {"template": {"spec": spec}}}));
    let in_web = |container: Value| in_pod(json!({"containers": [container]}));
    let edits: [fn(&mut Vec<Container>); 4] = [
        |containers| containers[0].env.insert(1, EnvVar { name: "C".into(), ..Default::default() }),
        // The same merge key as its neighbour, which has TCP.
        |containers| {
            containers[0]
                .ports
                .insert(1, ContainerPort { container_port: 53, protocol: "UDP".into(), ..Default::default() })
        },
        |containers| containers.reverse(),
        |containers| containers.reverse(),
    ];
    for edit in edits {
        let mut wanted = current.clone();
        edit(&mut wanted.spec.template.spec.containers);
        current = api
            .patch("merged", &PatchParams::default(), &patch::diff(PatchType::Strategic, &current, &wanted)?)
            .await?;
        ensure!(current.spec == wanted.spec, "the server made {:?}", current.spec.template.spec.containers);
    }
    for patch in [
        in_web(json!({"name": "web", "env": [{"name": "NEW", "value": "first"}, {"name": "A", "$patch": "delete"}]})),
        in_web(json!({"name": "web", "ports": [{"containerPort": 53, "name": "dns"}]})),
        in_web(json!({"name": "web", "$setElementOrder/env": [{"name": "B"}, {"name": "NEW"}]})),
        in_pod(
            json!({"volumes": [{"name": "tmp", "$retainKeys": ["name", "hostPath"], "hostPath": {"path": "/a", "type": ""}}]}),
        ),
        in_pod(json!({"containers": [{"name": "log", "$patch": "delete"}], "nodeSelector": {"a": "b", "c": null}})),
    ] {
        let mut predicted = current.clone();
        ensure!(patch.apply_to(&mut predicted)?, "{} changes nothing", patch.as_value());
        current = api.patch("merged", &PatchParams::default(), &patch).await?;
        ensure!(current.spec == predicted.spec, "after {} the server made {:?}", patch.as_value(), current.spec);
    }
    Ok(())
}

fn partial(name: &str) -> Deployment {
    let mut partial = Deployment::default();
    (partial.metadata.name, partial.spec.replicas) = (name.into(), Some(0));
    partial
}

fn owned_by(deployment: &Deployment, manager: &str) -> Result<Value> {
    let entry = deployment.metadata.managed_fields.iter().find(|entry| entry.manager == manager);
    Ok(entry.and_then(|entry| entry.fields_v1.as_ref()).map(|fields| fields.decode()).transpose()?.unwrap_or_default())
}

pub async fn an_apply_owns_only_what_was_set(cluster: &Cluster) -> Result<()> {
    let api = Api::<Deployment>::default_namespaced(cluster.client()?);
    api.create(&PostParams::default(), &sample("applied")?).await?;
    let mut wanted = partial("applied");
    wanted.spec.template.spec.containers.push(Container {
        name: "log".into(),
        image: "log:2".into(),
        ..Default::default()
    });
    let params = PatchParams::apply("narrow").force();
    let applied = api.apply(&params, &wanted).await?;
    let containers = json!({"f:containers": {r#"k:{"name":"log"}"#: {".": {}, "f:image": {}, "f:name": {}}}});
    let owned = owned_by(&applied, "narrow")?;
    ensure!(owned == json!({"f:spec": {"f:replicas": {}, "f:template": {"f:spec": containers}}}), "it owns {owned}");
    let extracted = ManagedFields::new(&applied)?.extract("narrow");
    ensure!(extracted.as_value()["spec"] == ApplyConfiguration::new(&wanted)?.as_value()["spec"]);

    let with_zero = ApplyConfiguration::new(&wanted)?.claim("spec.template.spec.hostNetwork")?;
    let fields = ManagedFields::new(&api.patch("applied", &params, &with_zero.into_patch()).await?)?;
    ensure!(fields.owners("spec.template.spec.hostNetwork")?.len() == 1);
    Ok(())
}

pub async fn stock_patches_with_a_partial_object(cluster: &Cluster) -> Result<()> {
    let stock = kube::Api::<Kube<Deployment>>::default_namespaced(cluster.client()?);
    for name in ["stock-merge", "stock-apply"] {
        let mut expected = stock.create(&PostParams::default(), &Kube::new(sample(name)?)).await?.into_inner();
        let partial = Kube::new(partial(name));
        let patched = match name {
            "stock-merge" => stock.patch(name, &PatchParams::default(), &kube::api::Patch::Merge(&partial)).await?,
            _ => stock.patch(name, &PatchParams::apply("stock").force(), &kube::api::Patch::Apply(&partial)).await?,
        };
        expected.spec.replicas = Some(0);
        ensure!(patched.spec == expected.spec, "{name} made {:?}", patched.spec);
    }
    let owned = owned_by(&*stock.get("stock-apply").await?, "stock")?;
    ensure!(owned == json!({"f:spec": {"f:replicas": {}}}), "it owns {owned}");
    Ok(())
}
