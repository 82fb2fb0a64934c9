//! Builds a Deployment and a Service, and prints them as YAML for `kubectl apply -f -`.
//!
//! `cargo run --example tidy_yaml --features yaml`

use std::error::Error;

use k8s_types::api::apps::v1::{Deployment, DeploymentSpec};
use k8s_types::api::core::v1::{
    Container, ContainerPort, EnvVar, PodSpec, PodTemplateSpec, ResourceRequirements, Service, ServicePort, ServiceSpec,
};
use k8s_types::api::meta::v1::{LabelSelector, ObjectMeta};
use k8s_types::{AnyObject, EncodeOptions, Quantity, boxed, new, yaml};

fn deployment(name: &str, image: &str) -> Result<Deployment, Box<dyn Error>> {
    let container = new!(Container {
        name: name.into(),
        image: image.into(),
        ports: vec![ContainerPort { name: "http".into(), container_port: 8080 }],
        env: vec![EnvVar { name: "CACHE".into(), value: "on".into() }],
        resources: ResourceRequirements { limits: [("memory", "256Mi".parse::<Quantity>()?)].into() },
    });
    Ok(new!(Deployment {
        metadata: ObjectMeta::named(name),
        spec: DeploymentSpec {
            replicas: Some(2),
            selector: boxed(LabelSelector { match_labels: [("app", name)].into() }),
            template: PodTemplateSpec {
                metadata: ObjectMeta { labels: [("app", name)].into() },
                spec: PodSpec { containers: vec![container] },
            },
        },
    }))
}

fn service(name: &str) -> Service {
    new!(Service {
        metadata: ObjectMeta::named(name),
        spec: ServiceSpec {
            selector: [("app", name)].into(),
            ports: vec![ServicePort { port: 80, target_port: "http".into() }],
        },
    })
}

fn bundle() -> Result<String, Box<dyn Error>> {
    let objects: [AnyObject; 2] = [deployment("web", "example.com/shop:1.0")?.into(), service("web").into()];
    Ok(yaml::stream_to_string_with(objects, &EncodeOptions::new().tidy(true))?)
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", bundle()?);
    Ok(())
}

#[test]
fn the_bundle_has_only_what_was_set() {
    let expected = r#"apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - env:
        - name: CACHE
          value: "on"
        image: example.com/shop:1.0
        name: web
        ports:
        - containerPort: 8080
          name: http
        resources:
          limits:
            memory: 256Mi
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
    targetPort: http
  selector:
    app: web
"#;
    assert_eq!(bundle().unwrap(), expected);
}
