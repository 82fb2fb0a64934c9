//! The verdict against what a real apply then does.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use k8s_types::drift::Verdict;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types_oracle::{Client, Generator, Resource, Schemas, read, real, seeds, type_name};
use serde_json::{Value, json};

use crate::defaults::{decode, edits};
use crate::{Options, vectors};

const OURS: &str = "ours";
const THEIRS: &str = "theirs";
const BATCH: usize = 100;
const INERT_CLUSTER_KINDS: &[&str] = &[
    "Namespace",
    "Node",
    "PersistentVolume",
    "ClusterRole",
    "ClusterRoleBinding",
    "StorageClass",
    "CSIDriver",
    "IngressClass",
    "RuntimeClass",
    "DeviceClass",
];

/// What an apply did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    /// The resourceVersion stayed.
    Nothing,
    /// The resourceVersion moved, but no value or owner did: only the time of the manager's entry, or the generation.
    Bookkeeping,
    Owners,
    Values,
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<(&'static str, Effect), usize>,
    /// Needless writes and inexact reports, each class with its count and an example.
    remarks: BTreeMap<String, (usize, Value)>,
    missed: Vec<Value>,
    conflicts: usize,
    known: k8s_types::server::Schemas,
    /// Without the definitions.
    blind_false_alarms: usize,
    custom_pairs: usize,
    answers: Vec<(Value, Vec<String>)>,
}

impl Tally {
    fn remark(&mut self, class: String, example: &Value) {
        self.remarks.entry(class).or_insert_with(|| (0, example.clone())).0 += 1;
    }
}

pub fn run(client: &Client, options: &Options) -> Result<()> {
    let Subjects { seeds, schemas, definitions, .. } = Subjects::install(client, options)?.without_prereleases();
    let (mut generator, mut tally) = (Generator::new(&schemas, &seeds, options.seed), Tally::default());
    for definition in definitions {
        tally.known.add_crd(&definition)?;
    }
    let mut names = 0..;
    while tally.answers.len() < options.count.unwrap_or(2000) {
        let mut batch = Vec::new();
        for number in names.by_ref().take(BATCH) {
            let mut first = seeds[generator.rng.usize(..seeds.len())].clone();
            first["metadata"]["name"] = format!("pair-{number}").into();
            batch.extend(prepare(client, &mut generator, first)?);
        }
        // Times have whole seconds, so an apply within the same one could hide a write.
        std::thread::sleep(Duration::from_millis(1100));
        batch.iter().try_for_each(|(wanted, live)| judge(client, wanted, live, &mut tally))?;
    }
    tally.remarks.iter().for_each(|(class, (count, example))| println!("{count} times {class}\n    {example}"));
    tally.missed.iter().for_each(|case| println!("MISSED {case}"));
    tally
        .counts
        .iter()
        .for_each(|((verdict, effect), count)| println!("{count:6} {verdict}; the apply changed: {effect:?}"));
    println!("{} pairs, {} with a conflict", tally.answers.len(), tally.conflicts);
    ensure!(tally.missed.is_empty(), "{} missed changes or wrong conflicts", tally.missed.len());
    let is_false_alarm = |(verdict, effect): (&str, Effect)| verdict != "in sync" && effect == Effect::Nothing;
    let false_alarms: usize =
        tally.counts.iter().filter(|(key, _)| is_false_alarm(**key)).map(|(_, count)| count).sum();
    println!(
        "{false_alarms} false alarms; without definitions, {} in {} pairs of custom resources",
        tally.blind_false_alarms, tally.custom_pairs
    );
    ensure!(false_alarms * 200 < tally.answers.len(), "the false alarms are 0.5% of the pairs or more");
    if options.write_vectors { vectors::write("tests/data/server/drift.jsonl", tally.answers) } else { Ok(()) }
}

/// Objects that leave the server as it is, built in and custom.
pub struct Subjects {
    pub seeds: Vec<Value>,
    /// Those of real projects come after this many.
    pub own_count: usize,
    pub schemas: Schemas,
    pub definitions: Vec<Value>,
}

impl Subjects {
    pub fn install(client: &Client, options: &Options) -> Result<Self> {
        let mut custom = read(include_str!("../../../data/custom.yaml"))?;
        let own = Vec::from_iter(custom.extract_if(.., |it| it["kind"] == "CustomResourceDefinition"));
        for definition in &own {
            client.apply(definition, OURS, false)?.accepted()?;
            client.wait_for_kind(definition)?;
        }
        let is_inert = |it: &Resource| it.namespaced || INERT_CLUSTER_KINDS.contains(&&*it.kind);
        let mut seeds = seeds()?;
        seeds.extend(custom.iter().cycle().take(seeds.len() / 4).cloned().collect::<Vec<_>>());
        seeds.retain(|seed| client.is_patchable(seed) && client.locate(seed).is_ok_and(|(it, _)| is_inert(&it)));
        let (mut schemas, own_count) = (Schemas::fetch(client, &seeds)?, seeds.len());
        let (definitions, objects) = real::install(client, &options.real_definitions()?, &mut schemas, options.seed)?;
        Ok(Self { seeds: [seeds, objects].concat(), own_count, schemas, definitions: [own, definitions].concat() })
    }

    /// The defaults of a built-in prerelease are not known.
    pub fn without_prereleases(mut self) -> Self {
        let real = self.seeds.split_off(self.own_count);
        self.seeds.retain(|it| !k8s_types_oracle::text(&it["apiVersion"]).contains("beta"));
        self.own_count = self.seeds.len();
        self.seeds.extend(real);
        self
    }
}

/// We apply an object, and another manager may edit it. Gives what we want next, and the live object.
fn prepare(client: &Client, generator: &mut Generator<'_>, mut first: Value) -> Result<Option<(Value, Value)>> {
    (0..generator.rng.u8(..3)).for_each(|_| first = generator.change(&first));
    let created = client.apply(ApplyConfiguration::new(&first)?.as_value(), OURS, false)?;
    if !created.is_accepted() {
        return Ok(None);
    }
    let (mut live, mut edited) = (created.json()?, first.clone());
    let way = generator.rng.u8(..8);
    // Many changes are refused, so it has a few tries.
    for _ in 0..if way == 0 { 0 } else { 4 } {
        edited = generator.change(if way < 5 { &live } else { &first });
        let reply = match way {
            ..5 => client.replace(&edited, THEIRS)?,
            5 => client.apply(&edited, THEIRS, true)?,
            _ => client.apply(&part_that_differs(&first, &edited), THEIRS, true)?,
        };
        if reply.is_accepted() {
            live = reply.json()?;
            break;
        }
    }
    let wanted = match generator.rng.u8(..10) {
        0..6 => first,
        6 if way >= 5 => edited,
        _ => generator.change(&first),
    };
    Ok(Some((wanted, live)))
}

/// The identity, and the members and items of `edited` that `first` does not have so.
pub fn part_that_differs(first: &Value, edited: &Value) -> Value {
    match (first, edited) {
        (Value::Object(_), Value::Object(members)) => {
            let is_identity =
                |key: &str| ["apiVersion", "kind", "metadata", "name", "port", "containerPort"].contains(&key);
            let kept = members.iter().filter(|(key, value)| is_identity(key) || first[*key] != **value);
            Value::Object(kept.map(|(key, value)| (key.clone(), part_that_differs(&first[key], value))).collect())
        }
        (Value::Array(old), Value::Array(items)) => {
            let new = items.iter().enumerate().filter(|(_, item)| !old.contains(item));
            new.map(
                |(at, item)| if old.len() == items.len() { part_that_differs(&old[at], item) } else { item.clone() },
            )
            .collect()
        }
        _ => edited.clone(),
    }
}

fn judge(client: &Client, wanted: &Value, live: &Value, tally: &mut Tally) -> Result<()> {
    let configuration = ApplyConfiguration::new(wanted)?;
    let mut reply = client.apply(configuration.as_value(), OURS, false)?;
    let has_conflict = reply.code == 409;
    if has_conflict {
        reply = client.apply(configuration.as_value(), OURS, true)?;
    }
    let verdict = tally.known.drift(&configuration, &decode(live)?, Some(OURS));
    if !reply.is_accepted() {
        let example = json!({"wanted": wanted, "live": live, "refusal": reply.json()?["message"]});
        if verdict.is_ok_and(|verdict| verdict.is_in_sync()) {
            tally.remark(format!("{}: in sync, and the apply is refused", type_name(live)), &example);
        }
        return Ok(());
    }
    let (verdict, after) = (verdict?, reply.json()?);
    let effect = effect(live, &after);
    let case = json!({"wanted": wanted, "live": live, "effect": format!("{effect:?}"), "conflict": has_conflict});
    let example = json!({"verdict": format!("{verdict:?}"), "edits": edits(live, &after)?, "case": case});

    let mut bare = live.clone();
    bare["metadata"].as_object_mut().and_then(|metadata| metadata.remove("managedFields"));
    let blind = configuration.drift(live, OURS)?;
    let is_custom =
        k8s_types::KindInfo::find(k8s_types_oracle::text(&live["apiVersion"]), k8s_types_oracle::text(&live["kind"]))
            .is_none();
    tally.custom_pairs += usize::from(is_custom);
    tally.blind_false_alarms += usize::from(is_custom && !blind.is_in_sync() && effect <= Effect::Bookkeeping);
    let is_passed = blind.is_in_sync() || configuration.drift(&bare, OURS)?.is_in_sync();

    let changes = verdict.changes();
    let (name, expected) = match &verdict {
        Verdict::InSync => ("in sync", Some(Effect::Nothing)),
        Verdict::Drift(_) if changes.iter().all(|it| it.is_ownership_only()) => {
            ("ownership only", Some(Effect::Owners))
        }
        Verdict::Drift(_) => ("drift", Some(Effect::Values)),
        Verdict::Unknown(_) => ("unknown", None),
    };
    let foresees_conflict = changes.iter().any(|change| !change.conflicts.is_empty());
    let kind = type_name(live);
    let is_exact = expected == Some(effect);
    let is_wrong_conflict = foresees_conflict != has_conflict && bare != *live;
    if (verdict.is_in_sync() || is_passed) && (effect > Effect::Bookkeeping || has_conflict) || is_wrong_conflict {
        tally.missed.push(example.clone());
    } else if !is_exact {
        let last_step = changes.first().and_then(|change| change.path.rsplit('.').next()).unwrap_or_default();
        tally.remark(format!("{kind}: {name} ({last_step}), and the apply changed: {effect:?}"), &example);
    }
    *tally.counts.entry((name, effect)).or_default() += 1;
    tally.conflicts += usize::from(has_conflict);

    // The replay has no definitions. Public ones stay out of the project.
    let family = if kind.contains("Gadget") || kind.contains("Secret") { &*kind } else { "" };
    let shape = |path: &str| (path.contains("[="), path.contains('='), path.ends_with(']'));
    let traits = changes.iter().map(|it| format!("{family} {:?} {:?} {has_conflict}", it.action, shape(&it.path)));
    let traits: BTreeSet<_> = traits.chain(verdict.is_in_sync().then(|| format!("{kind} {effect:?}"))).collect();
    let is_replayed = blind == verdict && (!is_custom || kind.starts_with("example.com"));
    let (mut case, traits) = (case, if is_exact { traits } else { [format!("{kind} {name} {effect:?}")].into() });
    case["is_known_miss"] = (!is_exact).into();
    tally.answers.push((case, traits.into_iter().filter(|_| is_replayed).collect()));
    Ok(())
}

fn effect(before: &Value, after: &Value) -> Effect {
    let split = |object: &Value| {
        let mut values = object.clone();
        values["metadata"]["resourceVersion"].take();
        values["metadata"]["generation"].take();
        let mut entries = values["metadata"]["managedFields"].take();
        let entries = entries.as_array_mut().into_iter().flatten();
        let owners = entries.map(|entry| (entry["time"].take(), entry.to_string()).1);
        (owners.collect::<BTreeSet<_>>(), values)
    };
    let (old, new) = (split(before), split(after));
    match () {
        () if before["metadata"]["resourceVersion"] == after["metadata"]["resourceVersion"] => Effect::Nothing,
        () if old.1 != new.1 => Effect::Values,
        // An object that is only a name is in sync, though a first apply gives its defaults to nobody.
        () if old.0.is_empty() && new.0.iter().all(|it| it.contains("before-first-apply")) => Effect::Bookkeeping,
        () if old.0 != new.0 => Effect::Owners,
        () => Effect::Bookkeeping,
    }
}
