//! Every kind that the server lists.

use crate::Cluster;
use anyhow::{Context, Result, ensure};
use http::header::{ACCEPT, CONTENT_TYPE};
use k8s_types::api::meta::v1::{APIGroupList, APIResource, APIResourceList};
use k8s_types::url::ResourcePath;
use k8s_types::{AnyObject, Format, json, protobuf, yaml};
use k8s_types_live::eventually;
use serde_json::Value;

fn seeds() -> impl Iterator<Item = Result<AnyObject>> {
    let documents = yaml::Documents::new(&include_bytes!("../../../data/seed.yaml")[..]).flatten_lists();
    documents.map(|document| Ok(document?.decode_with(&k8s_types::DecodeOptions::new().strict(true))?))
}

/// The seed of one kind, under another name.
pub fn sample<T: 'static>(name: &str) -> Result<T> {
    let mut object = seeds().flatten().find(AnyObject::is::<T>).context("no such seed")?;
    object.metadata_mut().context("no metadata")?.name = name.into();
    object.downcast().ok().context("another kind")
}

pub async fn send(client: &kube::Client, request: http::Request<Vec<u8>>) -> Result<Vec<u8>> {
    let (head, body) = client.send(request.map(Into::into)).await?.into_parts();
    let body = body.collect_bytes().await?;
    ensure!(head.status.is_success(), "{:?}", AnyObject::from_slice(&body));
    Ok(body.into())
}

pub async fn get(client: &kube::Client, path: &str, format: Format) -> Result<Vec<u8>> {
    send(client, http::Request::get(path).header(ACCEPT, format.content_type()).body(Vec::new())?).await
}

/// The path of each built-in API version, with each of its resources and subresources.
pub async fn served(client: &kube::Client) -> Result<Vec<(String, APIResource)>> {
    let groups: APIGroupList = protobuf::from_slice(&get(client, "/apis", Format::Protobuf).await?)?;
    let versions = groups.groups.iter().filter(|group| group.name != "example.com").flat_map(|group| &group.versions);
    let mut served = Vec::new();
    for base in versions.map(|version| format!("/apis/{}", version.group_version)).chain(["/api/v1".into()]) {
        let list: APIResourceList = protobuf::from_slice(&get(client, &base, Format::Protobuf).await?)?;
        served.extend(list.resources.into_iter().map(|resource| (base.clone(), resource)));
    }
    Ok(served)
}

pub fn allows(resource: &APIResource, verb: &str) -> bool {
    resource.verbs.contains(&verb.into())
}

/// The path and the JSON of a resource's seed, or else of its last object.
pub async fn stored_example(client: &kube::Client, base: &str, plural: &str) -> Result<(String, Value)> {
    let list: Value = json::from_slice(&get(client, &format!("{base}/{plural}"), Format::Json).await?)?;
    let items = list["items"].as_array().context("no items")?;
    let object = items.iter().max_by_key(|item| item["metadata"]["name"] == "seed").context("no objects")?;
    let [namespace, name] = ["namespace", "name"].map(|key| object["metadata"][key].as_str());
    let namespace = namespace.map(|namespace| format!("/namespaces/{namespace}")).unwrap_or_default();
    let path = format!("{base}{namespace}/{plural}/{}", name.context("no name")?);
    let object = json::from_slice(&get(client, &path, Format::Json).await?)?;
    Ok((path, object))
}

pub async fn wait_for_the_default_namespace(client: &kube::Client) -> Result<()> {
    let read = async || get(client, "/api/v1/namespaces/default", Format::Json).await.map(Some);
    eventually("the default namespace", read).await.map(drop)
}

pub async fn seed(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    wait_for_the_default_namespace(&client).await?;
    let served = served(&client).await?;
    for object in seeds() {
        let object = object?;
        let info = object.kind_info().context("not a built-in kind")?;
        if !served.iter().any(|(base, resource)| base.ends_with(info.api_version) && resource.kind == info.kind) {
            println!("this server has no {} {}", info.api_version, info.kind);
            continue;
        }
        // The in-memory server cannot list it among the Events of the other group.
        if matches!(cluster, Cluster::InMemory(_)) && (info.api_version, info.kind) == ("v1", "Event") {
            continue;
        }
        let path = ResourcePath::from_kind(info)?.collection(info.namespaced.then_some("default"))?;
        let request = http::Request::post(path).header(CONTENT_TYPE, Format::Protobuf.content_type());
        send(&client, request.body(object.to_protobuf()?)?).await.context(info.kind)?;
    }
    Ok(())
}

pub async fn protobuf_and_json_read_the_same(cluster: &Cluster) -> Result<()> {
    let client = cluster.client()?;
    let (mut kinds, mut empty) = (0, Vec::new());
    for (base, resource) in served(&client).await?.iter().filter(|(_, resource)| allows(resource, "list")) {
        // Listing them all would make the server probe the ports of a scheduler and a controller manager.
        let query = if resource.kind == "ComponentStatus" { "/etcd-0" } else { "" };
        let path = format!("{base}/{}{query}", resource.name);
        // The server renews its own leases between two reads now and then.
        let mut outcome = compare(&client, &path).await;
        if outcome.is_err() {
            outcome = compare(&client, &path).await;
        }
        if !outcome.context(path)? {
            empty.push(format!("{base} {}", resource.kind));
        }
        kinds += 1;
    }
    println!("  {kinds} kinds");
    ensure!(empty.is_empty(), "an empty list shows nothing; add a seed of {empty:?}");
    ensure!(kinds >= 60, "too few kinds were listed");
    Ok(())
}

/// Says whether there were any objects.
async fn compare(client: &kube::Client, path: &str) -> Result<bool> {
    let mut trees = Vec::new();
    for format in [Format::Protobuf, Format::Json] {
        let object = AnyObject::from_slice(&get(client, path, format).await?)?;
        ensure!(object.kind_info().is_some(), "{} is not compiled in", object.kind());
        // Fields that upstream has dropped since would not cross from protobuf to JSON, and would show below.
        let mut tree: Value = json::from_slice(&json::to_vec(&object)?)?;
        tree["metadata"]["resourceVersion"].take();
        strip_template_kinds(&mut tree);
        trees.push(tree);
    }
    ensure!(trees[0] == trees[1], "from protobuf {}\nfrom JSON {}", trees[0], trees[1]);
    Ok(trees[0]["items"].as_array().is_none_or(|items| !items.is_empty()))
}

/// Only JSON can say the kind of a claim template.
fn strip_template_kinds(list: &mut Value) {
    let items = list.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten();
    let templates = items.filter_map(|item| item.pointer_mut("/spec/volumeClaimTemplates")?.as_array_mut()).flatten();
    for template in templates.filter_map(Value::as_object_mut) {
        template.retain(|key, _| key != "kind" && key != "apiVersion");
    }
}
