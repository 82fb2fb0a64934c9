//! The same seeded requests to the in-memory server and to a real one.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use http_body_util::BodyExt;
use k8s_types::patch::{PatchType, diff_values};
use k8s_types_oracle::{Client, Generator, Schemas, Server, seeds, text};
use serde_json::{Value, json};

use crate::Options;
use crate::drift::Subjects;
use crate::problems::{Problems, first_difference};

const SEQUENCES_PER_BATCH: usize = 60;
const JSON: &str = "application/json";

struct Pair<'a> {
    real: &'a Client,
    ours: k8s_types_testing::Server,
    runtime: tokio::runtime::Runtime,
    problems: Problems,
    /// Of replies and of events: how many, and how many differ.
    counts: [(usize, usize); 2],
}

/// One request. Its body may depend on each side's own live object.
struct Step {
    method: &'static str,
    url: String,
    content_type: String,
    body: Box<dyn Fn(&Value) -> Value>,
}

impl Pair<'_> {
    fn ask_ours(&self, method: &str, url: &str, content_type: &str, body: Vec<u8>) -> Result<(u16, Vec<u8>)> {
        let request = ureq::http::Request::builder().method(method).uri(url).header("content-type", content_type);
        let request = request.header("user-agent", "ureq/3").body(body.into())?;
        self.runtime.block_on(async {
            let (head, body) = self.ours.handle(request).into_parts();
            Ok((head.status.as_u16(), body.collect().await?.to_bytes().into()))
        })
    }

    /// Ours and theirs, each with its code.
    fn ask(&self, step: &Step, live: &[Value; 2]) -> Result<[Value; 2]> {
        let [ours, theirs] = live
            .each_ref()
            .map(|it| Some((step.body)(it)).filter(|it| !it.is_null()).map_or(Vec::new(), |it| it.to_string().into()));
        let theirs = self.real.send(step.method, &step.url, &step.content_type, &theirs)?;
        let replies = [self.ask_ours(step.method, &step.url, &step.content_type, ours)?, (theirs.code, theirs.body)];
        Ok(replies.map(
            |(code, body)| json!({"code": code, "body": serde_json::from_slice::<Value>(&body).unwrap_or_default()}),
        ))
    }

    fn get(&self, url: &str) -> Result<[Value; 2]> {
        let step = Step { method: "GET", url: url.into(), content_type: JSON.into(), body: Box::new(|_| Value::Null) };
        Ok(self
            .ask(&step, &[Value::Null, Value::Null])?
            .map(|mut it| if it["code"] == 200 { it["body"].take() } else { Value::Null }))
    }

    /// Says whether they are the same.
    fn compare(&mut self, which: usize, both: &[Value; 2], label: &str, example: impl FnOnce() -> String) -> bool {
        let [ours, theirs] = both.each_ref().map(|it| comparable("", it));
        let place = first_difference(&ours, &theirs).filter(|_| !has_shared_cause(both));
        self.counts[which].0 += 1;
        if let Some((path, ours, theirs)) = &place {
            let messages = both.each_ref().map(|it| &it["body"]["message"]);
            self.counts[which].1 += 1;
            self.problems.add(
                "differs",
                &format!("{label} {path}"),
                format!("ours {ours}, theirs {theirs}\n    {messages:?}\n    {}", example()),
            );
        }
        place.is_none()
    }
}

/// A server often repeats a fault under several names, so one cause in common is enough.
fn has_shared_cause(both: &[Value; 2]) -> bool {
    let causes = |it: &Value| {
        BTreeSet::from_iter(
            list(&it["body"]["details"]["causes"]).iter().map(|it| format!("{}{}", it["field"], it["reason"])),
        )
    };
    both.iter().all(|it| it["code"] == 422) && !causes(&both[0]).is_disjoint(&causes(&both[1]))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Without uids, times, versions, addresses and the wording of messages.
fn comparable(name: &str, value: &Value) -> Value {
    const CHOSEN: &str =
        "uid resourceVersion continue message time nodePort healthCheckNodePort controller-uid timeAdded";
    match value {
        Value::Object(members) => {
            let is_compared = |key: &str| !(name == "details" && members.contains_key("causes") && key != "causes");
            let mut all = Value::from_iter(
                members.iter().filter(|it| is_compared(it.0)).map(|(key, it)| (key.clone(), comparable(key, it))),
            );
            if members.contains_key("generateName") {
                all["name"].take();
            }
            all
        }
        Value::Array(items) => {
            let mut items = Vec::from_iter(items.iter().map(|it| comparable(name, it)));
            if matches!(name, "managedFields" | "causes") {
                items.sort_by_key(Value::to_string);
            }
            items.into()
        }
        _ if CHOSEN.split(' ').any(|it| name.rsplit('/').next() == Some(it))
            || name.ends_with("Timestamp")
            || name.ends_with("TransitionTime") =>
        {
            "chosen".into()
        }
        Value::String(text) if text.starts_with("10.96.") => "chosen".into(),
        Value::String(text) if name == "field" => text.replace(|it: char| !it.is_alphanumeric(), "").into(),
        other => other.clone(),
    }
}

pub fn run(options: &Options) -> Result<()> {
    let server = Server::start_with_namespace_checks()?;
    let client = &server.client;
    println!("kube-apiserver {}", client.version()?);
    let Subjects { seeds: mut all, mut schemas, definitions, .. } =
        Subjects::install(client, options)?.without_prereleases();
    // The others would change how a server treats the rest, so they are only ever sent in dry runs.
    let (inert_count, mut others) = (all.len(), seeds()?);
    others.retain(|it| client.is_patchable(it) && !all.contains(it));
    schemas.extend(Schemas::fetch(client, &others)?);
    all.extend(others);
    let ours = k8s_types_testing::Server::new();
    ours.stop_collecting();
    ours.load_objects(&definitions)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?;
    let mut pair = Pair { real: client, ours, runtime, problems: Problems::default(), counts: [(0, 0); 2] };
    let (mut generator, mut numbers) = (Generator::new(&schemas, &all, options.seed), 0..);
    while pair.counts[0].0 < options.count.unwrap_or(20_000) {
        let mut watches = Vec::new();
        for number in numbers.by_ref().take(SEQUENCES_PER_BATCH) {
            let which = generator.rng.usize(..all.len());
            watches.extend(sequence(&mut pair, &mut generator, all[which].clone(), number, which >= inert_count)?);
        }
        let streams = client.get_all(&Vec::from_iter(watches.iter().map(|(_, urls)| &*urls[1])))?;
        for ((kind, urls), theirs) in watches.iter().zip(streams) {
            let events = [pair.ask_ours("GET", &urls[0], JSON, Vec::new())?.1, theirs];
            let [ours, theirs] = events
                .map(|text| Vec::from_iter(serde_json::Deserializer::from_slice(&text).into_iter::<Value>().flatten()));
            for at in 0..ours.len().max(theirs.len()) {
                let both = [&ours, &theirs].map(|all| all.get(at).cloned().unwrap_or_default());
                pair.compare(1, &both, &format!("event {kind}"), || format!("{} {}", urls[1], both[1]));
            }
        }
    }
    pair.problems.print();
    let [(replies, wrong_replies), (events, wrong_events)] = pair.counts;
    println!("{wrong_replies} of {replies} replies and {wrong_events} of {events} events differ");
    ensure!((wrong_replies + wrong_events) * 200 <= replies + events, "over 0.5% differ");
    Ok(())
}

/// Requests about two objects. It ends at a write that differs, since all that follows would. If none does, it gives
/// the kind and each side's URL for a watch of it all.
fn sequence(
    pair: &mut Pair<'_>,
    generator: &mut Generator<'_>,
    mut seed: Value,
    number: usize,
    is_dry: bool,
) -> Result<Option<(String, [String; 2])>> {
    let (namespace, kind, mark) = (format!("n{number}"), text(&seed["kind"]).to_owned(), format!("s{number}"));
    let is_namespaced = pair.real.locate(&seed)?.0.namespaced;
    if is_namespaced {
        seed["metadata"]["namespace"] = namespace.clone().into();
        let created = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}});
        if generator.rng.u8(..40) > 0 {
            pair.real.apply(&created, "oracle", true)?.accepted()?;
            pair.ours.load_objects([created])?;
        }
    }
    let collection = pair.real.locate(&seed)?.1;
    let choices =
        [String::new(), "labelSelector=tier%3Da".into(), format!("fieldSelector=metadata.name%21%3D{mark}-0")];
    let scope = |generator: &mut Generator<'_>| {
        if is_namespaced {
            choices[generator.rng.usize(..3)].clone()
        } else {
            format!("fieldSelector=metadata.name%3D{mark}-0")
        }
    };
    let starts = pair.get(&format!("{collection}?limit=1"))?;
    for _ in 0..if is_dry { 3 } else { 14 } {
        let mut object = seed.clone();
        if !is_dry {
            object["metadata"]["name"] = format!("{mark}-{}", generator.rng.u8(..3) / 2).into();
        }
        let (url, selected) = (pair.real.url(&object)?, format!("{collection}?{}", scope(generator)));
        let live = pair.get(&url)?;
        let mut step = next_step(generator, object, &live[1], [&collection, &url, &selected], is_dry)?;
        let flags = ["", "", "", "", "&dryRun=All", "&fieldValidation=Strict", "&fieldManager=other"];
        step.url += if is_dry { "&dryRun=All" } else { flags[generator.rng.usize(..flags.len())] };
        let replies = pair.ask(&step, &live)?;
        let example =
            || format!("{} {} {} {}\n    {}", step.method, step.url, step.content_type, (step.body)(&live[1]), live[1]);
        let is_same = pair.compare(0, &replies, &format!("{} {kind}", step.method), example);
        if !is_same && step.method != "GET" && replies.iter().any(|it| it["code"].as_u64() < Some(300)) {
            return Ok(None);
        }
    }
    let selector = scope(generator);
    let watch = |start: &Value| {
        format!(
            "{collection}?watch=true&timeoutSeconds=1&{selector}&resourceVersion={}",
            text(&start["metadata"]["resourceVersion"])
        )
    };
    Ok((!is_dry).then(|| (kind, starts.each_ref().map(watch))))
}

fn next_step(
    generator: &mut Generator<'_>,
    object: Value,
    live: &Value,
    [collection, url, selected]: [&str; 3],
    is_dry: bool,
) -> Result<Step> {
    let step = |method, url: String, patch_type: &str, body: Box<dyn Fn(&Value) -> Value>| {
        let content_type = match patch_type {
            "" => JSON.into(),
            "apply" => "application/apply-patch+yaml".into(),
            other => format!("application/{other}-patch+json"),
        };
        Ok(Step { method, url, content_type, body })
    };
    let fixed = |value: Value| Box::new(move |_: &Value| value.clone());
    let mut changed = match generator.rng.u8(..12) {
        0 => generator.spoil(&object, None, false),
        1..4 => object.clone(),
        _ => generator.change(&object),
    };
    if generator.rng.u8(..25) == 0 {
        changed["stray"] = 1.into();
    }
    let (force, manager, pick) = (generator.rng.bool(), generator.rng.u8(..2), generator.rng.usize(..60));
    let way = generator.rng.u8(..if is_dry || live.is_null() && pick < 50 { 5 } else { 24 });
    let base = &if live.is_null() { &object } else { live }.clone();
    let edited = if matches!(way, 14 | 15) { generator.with_status(base) } else { generator.change(base) };
    let edit =
        k8s_types::patch::Patch::new(PatchType::Merge, diff_values(PatchType::Merge, base, &edited)?.into_value());
    let edited_live = move |live: &Value| {
        let mut new = if live.is_null() { object.clone() } else { live.clone() };
        _ = edit.apply_to_value(&mut new);
        match pick % 8 {
            0 => new["metadata"]["resourceVersion"] = "1".into(),
            1 => _ = new["metadata"].as_object_mut().map(|it| it.remove("resourceVersion")),
            _ => {}
        }
        new
    };
    match way {
        0 if pick < 8 && !is_dry => {
            (changed["metadata"]["generateName"], changed["metadata"]["name"]) = ("z-".into(), "".into());
            step("POST", format!("{collection}?dryRun=All"), "", fixed(changed))
        }
        0..2 => step("POST", format!("{collection}?"), "", fixed(changed)),
        2..8 => step("PATCH", format!("{url}?fieldManager=m{manager}&force={force}"), "apply", fixed(changed)),
        8..10 => step("PUT", format!("{url}?"), "", Box::new(edited_live)),
        10..13 => {
            let (patch_type, name) =
                [(PatchType::Json, "json"), (PatchType::Merge, "merge"), (PatchType::Strategic, "strategic-merge")]
                    [usize::from(way - 10)];
            let patch = diff_values(patch_type, base, &edited).map_or(json!({}), |it| it.into_value());
            step("PATCH", format!("{url}?"), name, fixed(patch))
        }
        13 => {
            let metadata = json!([{"labels": {"tier": "a"}}, {"labels": {"tier": null}}, {"finalizers": ["example.com/a"]}, {"finalizers": null}]);
            step("PATCH", format!("{url}?"), "merge", fixed(json!({"metadata": metadata[pick % 4]})))
        }
        14 => step("PUT", format!("{url}/status?"), "", Box::new(edited_live)),
        15 => step("GET", format!("{url}/{}?", if force { "status" } else { "scale" }), "", fixed(Value::Null)),
        16 => {
            step("PATCH", format!("{url}/scale?"), "merge", fixed(json!({"spec": {"replicas": pick as i64 % 5 - 1}})))
        }
        17 => step("GET", format!("{url}?"), "", fixed(Value::Null)),
        18..20 => step(
            "GET",
            format!("{selected}&limit={}", if selected.ends_with('?') { pick % 3 } else { 0 }),
            "",
            fixed(Value::Null),
        ),
        20 if pick < 30 => step("DELETE", format!("{selected}&"), "", fixed(Value::Null)),
        _ => {
            let options = json!([{}, {}, {}, {"propagationPolicy": "Foreground"}, {"propagationPolicy": "Orphan"}, {"propagationPolicy": "Background"},
                {"gracePeriodSeconds": 0}, {"preconditions": {"uid": "other"}}, {"dryRun": ["All"]}, {"propagationPolicy": "Sideways"}]);
            step("DELETE", format!("{url}?"), "", fixed(options[pick % 10].clone()))
        }
    }
}
