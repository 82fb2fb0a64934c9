//! `set_defaults` against what the server would store.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use k8s_types::defaults::{SetDefaults, strip_server_fields};
use k8s_types::patch::{self, PatchType};
use k8s_types::{AnyObject, EncodeOptions, json};
use k8s_types_oracle::{Client, Generator, ISSUER, Schemas, read, seeds, text, type_name};
use serde_json::{Value, json};

use crate::{Options, vectors};

/// The fields whose feature gate is off in the oracle, so that it drops them. We keep them.
const GATED: &str = "\
    ClusterTrustBundleProjection.user ConfigMapVolumeSource.defaultUser Device.nodeAllocatableResources \
    DeviceAttribute.bools DeviceAttribute.ints DeviceAttribute.strings DeviceAttribute.versions \
    DeviceCounterConsumption.compatibilityGroups DeviceSubRequest.derivedAttributes DownwardAPIVolumeFile.user \
    DownwardAPIVolumeSource.defaultUser EmptyDirVolumeSource.mode ExactDeviceRequest.derivedAttributes \
    GRPCAction.mode HTTPGetAction.protocol JobSpec.scheduling KeyToPath.user LeaseSpec.preferredHolder \
    LeaseSpec.strategy Lifecycle.stopSignal NodeSpec.podPreemptionPolicy PersistentVolumeClaimStatus.healthStatus \
    PodCertificateProjection.user PodSpec.evictionResponders PodSpec.schedulingGroup \
    ProjectedVolumeSource.defaultUser ResourceSliceSpec.partitionTypeAttribute ResourceSliceSpec.skipNodeOperations \
    SecretVolumeSource.defaultUser ServiceAccountTokenProjection.user TypedObjectReference.namespace \
    VolumeMount.bindMountOptions";
/// All that `strip_server_fields` may take. Both sides of a comparison go through it, which would hide anything more.
const STRIPPED: &str = "\
    status uid resourceVersion generation selfLink creationTimestamp deletionTimestamp deletionGracePeriodSeconds \
    managedFields clusterIP clusterIPs ipFamilies ipFamilyPolicy nodePort healthCheckNodePort username groups extra \
    timeAdded controller-uid job-name batch.kubernetes.io~1controller-uid batch.kubernetes.io~1job-name \
    deprecated.daemonset.template.generation";
/// These are questions. Nothing is stored, and the answer does not repeat them.
pub const NOT_REPEATED: [&str; 2] = ["SelfSubjectReview", "SelfSubjectRulesReview"];

pub fn run(client: &Client, options: &Options) -> Result<()> {
    let (schemas, mut cases) = accepted_cases(client, options.count.unwrap_or(10_000), options.seed)?;
    let rare = read(include_str!("../../../data/rare_defaults.yaml"))?;
    for object in &rare {
        cases.push((object.clone(), client.dry_create(object)?.accepted()?));
    }
    let (mut gated, mut failures, mut answers) = (0, BTreeMap::new(), Vec::new());
    for (sent, reply) in cases.iter().filter(|(sent, _)| !NOT_REPEATED.contains(&text(&sent["kind"]))) {
        let (sent, has_gated) = without_gated(&schemas, sent, reply);
        gated += usize::from(has_gated);
        // Dropping a field may take the struct around it along, so the server is asked about what is left.
        let mut reply = match has_gated.then(|| client.dry_create(&sent)).transpose()? {
            Some(again) if again.is_accepted() => again.json()?,
            Some(_) => continue,
            None => reply.clone(),
        };
        if sent["kind"] == "TokenRequest" && reply["spec"]["audiences"] == json!([ISSUER]) {
            reply["spec"]["audiences"].take();
        }
        let mut ours = decode(&sent)?;
        let before = ours.clone();
        ensure!(ours.set_defaults()? == (ours != before), "wrong about whether it changed {sent}");
        ensure!(!ours.set_defaults()?, "not idempotent on {sent}");
        let (ours, theirs) = (comparable(ours)?, comparable(decode(&reply)?)?);
        for edit in edits(&ours, &theirs)? {
            let class = format!("{}: the server would {}", type_name(&sent), class_of(&schemas, &edit, &ours, &theirs));
            failures.entry(class).or_insert_with(|| format!("{edit} in {sent}"));
        }
        let (whole, written) = (tidy(&decode(&reply)?)?, comparable(before)?);
        for place in schemas.places(&whole).iter().filter(|it| !it.value.is_object() && !it.value.is_array()) {
            let is_allowed = place.pointer == "/metadata/namespace"
                || place.pointer.split('/').any(|step| STRIPPED.split(' ').any(|allowed| allowed == step));
            if !is_allowed && theirs.pointer(&place.pointer) != Some(place.value) {
                failures.insert(format!("{} is stripped", place.pointer), reply.to_string());
            }
        }
        let stored = edits(&written, &theirs)?;
        let traits = stored.iter().map(|edit| class_of(&schemas, edit, &written, &theirs));
        let traits = traits.chain([type_name(&sent)]).chain(rare.contains(&sent).then(|| sent.to_string())).collect();
        answers.push((json!({"sent": sent, "stored": stored}), traits));
    }
    report_coverage(&schemas, &cases)?;
    println!("{} were compared", answers.len());
    println!("{gated} had a field whose feature gate is off");
    failures.iter().for_each(|(class, example)| println!("{class}\n    {example}"));
    ensure!(failures.is_empty(), "{} classes of unexplained difference", failures.len());
    println!("no unexplained difference");
    if options.write_vectors { vectors::write("tests/data/server/defaults.jsonl", answers) } else { Ok(()) }
}

/// Objects of every stable kind that can be created, each with the server's reply.
pub fn accepted_cases(client: &Client, count: usize, seed: u64) -> Result<(Schemas, Vec<(Value, Value)>)> {
    let seeds = seeds()?;
    let seeded: BTreeSet<_> = seeds.iter().map(type_name).collect();
    for api_version in client.api_versions()?.iter().filter(|it| !it.contains("beta")) {
        for resource in client.resources(api_version)? {
            // The answer to a Binding is a Status.
            let is_created = resource.verbs.iter().any(|verb| verb == "create") && resource.kind != "Binding";
            let name = format!("{api_version} {}", resource.kind);
            ensure!(!is_created || resource.name.contains('/') || seeded.contains(&name), "{name} has no seed");
        }
    }
    let account = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "tokens"}});
    client.apply(&account, "oracle", false)?.accepted()?;
    let schemas = Schemas::fetch(client, &seeds)?;
    let cases = Generator::new(&schemas, &seeds, seed).accepted(client, &seeds, count)?;
    Ok((schemas, cases))
}

fn report_coverage(schemas: &Schemas, cases: &[(Value, Value)]) -> Result<()> {
    let kinds: BTreeSet<_> = cases.iter().map(|(sent, _)| type_name(sent)).collect();
    let mut unset = schemas.reachable_fields(&seeds()?);
    let all = unset.len();
    cases.iter().flat_map(|(sent, _)| schemas.places(sent)).for_each(|place| _ = unset.remove(&place.field));
    println!("never set: {}", unset.iter().map(|field| short(field)).collect::<Vec<_>>().join(" "));
    println!("{} accepted objects of {} kinds set {} of {all} fields", cases.len(), kinds.len(), all - unset.len());
    Ok(())
}

/// `Container.image`
pub fn short(field: &str) -> &str {
    field.rmatch_indices('.').nth(1).map_or(field, |(at, _)| &field[at + 1..])
}

pub fn decode(object: &Value) -> Result<AnyObject> {
    Ok(json::from_str(&object.to_string())?)
}

/// Without what the server allocates, and without the namespace that it takes from the URL.
pub fn comparable(mut object: AnyObject) -> Result<Value> {
    strip_server_fields(&mut object);
    object.metadata_mut().into_iter().filter(|it| it.namespace == "default").for_each(|it| it.namespace = "".into());
    tidy(&object)
}

pub fn tidy(object: &AnyObject) -> Result<Value> {
    Ok(serde_json::from_slice(&json::to_vec_with(object, &EncodeOptions::new().tidy(true))?)?)
}

/// The operations of a JSON patch.
pub fn edits(from: &Value, to: &Value) -> Result<Vec<Value>> {
    Ok(serde_json::from_value(patch::diff_values(PatchType::Json, from, to)?.into_value())?)
}

/// Such as `add Container.imagePullPolicy Always`.
fn class_of(schemas: &Schemas, edit: &Value, from: &Value, to: &Value) -> String {
    let (operation, pointer) = (text(&edit["op"]), text(&edit["path"]));
    let places = schemas.places(if operation == "remove" { from } else { to });
    let field = places.iter().find(|place| place.pointer == pointer).map_or(pointer, |place| &place.field);
    let constant = Some(text(&edit["value"])).filter(|it| it.starts_with(char::is_uppercase)).unwrap_or_default();
    let shape = edit["value"].as_object().map(|members| members.len());
    let owner = pointer.matches('/').count().min(3);
    format!("{operation} {field} {constant} {shape:?} {owner}")
}

fn without_gated(schemas: &Schemas, sent: &Value, reply: &Value) -> (Value, bool) {
    let mut kept = sent.clone();
    for place in schemas.places(sent) {
        if GATED.split(' ').any(|field| field == short(&place.field))
            && reply.pointer(&place.pointer).is_none()
            && let Some((outer, name)) = place.pointer.rsplit_once('/')
            && let Some(Value::Object(members)) = kept.pointer_mut(outer)
        {
            members.remove(name);
        }
    }
    let has_gated = kept != *sent;
    (kept, has_gated)
}
