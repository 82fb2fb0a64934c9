//! Builds a StatefulSet in code, and prints its manifest.
//!
//! `cargo run --example stateful_set --features yaml`

use std::error::Error;

use k8s_types::api::apps::v1::{StatefulSet, StatefulSetSpec};
use k8s_types::api::core::v1::{
    Container, ContainerPort, EnvVar, PersistentVolumeClaim, PodSpec, PodTemplateSpec, Probe, ResourceRequirements,
    VolumeMount,
};
use k8s_types::api::meta::v1::{LabelSelector, ObjectMeta};
use k8s_types::{EncodeOptions, boxed, new, yaml};

fn database(name: &str) -> Result<StatefulSet, Box<dyn Error>> {
    let labels = [("app", "postgres"), ("instance", name)];
    let postgres = new!(Container {
        env: vec![EnvVar::new("PGDATA", "/data/pg"), EnvVar::from_secret("POSTGRES_PASSWORD", name, "password")],
        ports: vec![ContainerPort::named("sql", 5432)],
        readiness_probe: boxed(Probe::command(["pg_isready"])),
        liveness_probe: boxed(Probe { initial_delay_seconds: 30, ..Probe::tcp("sql") }),
        resources: ResourceRequirements::requesting("250m".parse()?, "1Gi".parse()?)
            .with_limit("memory", "2Gi".parse()?),
        volume_mounts: vec![VolumeMount::new("data", "/data")],
        ..Container::new("postgres", "postgres:17")
    });
    Ok(new!(StatefulSet {
        metadata: ObjectMeta::named(name).in_namespace("shop").with_labels(labels),
        spec: StatefulSetSpec {
            replicas: Some(1),
            service_name: name.into(),
            selector: boxed(LabelSelector::matching(labels)),
            template: PodTemplateSpec {
                metadata: ObjectMeta { labels: labels.into() },
                spec: PodSpec { containers: vec![postgres] },
            },
            volume_claim_templates: vec![PersistentVolumeClaim::requesting("data", "ReadWriteOnce", "10Gi".parse()?)],
        },
    }))
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", yaml::to_string_with(&database("orders")?, &EncodeOptions::new().tidy(true))?);
    Ok(())
}

#[test]
fn it_is_this_manifest() {
    let manifest = "
metadata: {name: orders, namespace: shop, labels: &labels {app: postgres, instance: orders}}
spec:
  replicas: 1
  serviceName: orders
  selector: {matchLabels: *labels}
  template:
    metadata: {labels: *labels}
    spec:
      containers:
      - name: postgres
        image: postgres:17
        env:
        - {name: PGDATA, value: /data/pg}
        - {name: POSTGRES_PASSWORD, valueFrom: {secretKeyRef: {name: orders, key: password}}}
        ports: [{name: sql, containerPort: 5432}]
        readinessProbe: {exec: {command: [pg_isready]}}
        livenessProbe: {tcpSocket: {port: sql}, initialDelaySeconds: 30}
        resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 2Gi}}
        volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
";
    assert_eq!(database("orders").unwrap(), yaml::from_str::<StatefulSet>(manifest).unwrap());
}
