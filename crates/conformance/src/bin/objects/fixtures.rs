//! The Kubernetes authors' compatibility files, and the benchmark corpus. They are read in place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use k8s_types::api::core::v1::{Pod, PodList};
use k8s_types::api::runtime::RawExtension;
use k8s_types::{ByteString, Error, Format, json, protobuf, yaml};
use k8s_types_conformance::{Tally, ask, root};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::subject::{Outcome, Subject, compare, first_difference};

/// Where Kubernetes' modules keep a folder for `HEAD` and for each of some earlier releases.
const TESTDATA: [(&str, &str); 3] = [
    ("k8s.io/api", "testdata"),
    ("k8s.io/apiextensions-apiserver", "pkg/apis/testdata"),
    ("k8s.io/metrics", "pkg/apis/testdata"),
];
const FEWEST_OBJECTS: usize = 700;

const MODULE_WITH_REMOVED_KINDS: &str = "k8s.io/api@v0.28.15";
const REMOVED_KINDS: [&str; 3] = [
    "autoscaling.v2beta1.HorizontalPodAutoscaler",
    "autoscaling.v2beta2.HorizontalPodAutoscaler",
    "policy.v1beta1.PodSecurityPolicy",
];

#[derive(Serialize)]
struct Request<'a> {
    /// For an input that names no kind.
    assumed: &'a str,
    input: ByteString,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    #[serde(default)]
    unknown_kind: bool,
    #[serde(default)]
    adjusted: BTreeMap<String, Outcome>,
    json: Option<Outcome>,
    pretty: Option<Outcome>,
    proto: Option<Outcome>,
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn with_extension<'a>(paths: &'a [PathBuf], extension: &'a str) -> impl Iterator<Item = &'a PathBuf> {
    paths.iter().filter(move |path| path.extension().is_some_and(|found| found == extension))
}

/// Go's copy of a module, downloaded if need be. `from` decides the version, unless `module` has one.
fn module_folder(module: &str, from: &Path) -> Result<PathBuf> {
    let output = Command::new("go").args(["mod", "download", "-json", module]).current_dir(from).output()?;
    let printed = String::from_utf8_lossy(if output.stdout.is_empty() { &output.stderr } else { &output.stdout });
    let folder = serde_json::from_str(&printed).ok().and_then(|answer: Value| Some(answer["Dir"].as_str()?.into()));
    folder.with_context(|| format!("Go cannot download {module}: {printed}"))
}

/// The files of every release in every pinned module.
fn module_files() -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    let api = module_folder("k8s.io/api", &root().join("reference"))?;
    let version = api.to_str().and_then(|folder| folder.rsplit_once('@')).context("the folder names no version")?.1;
    for (module, testdata) in TESTDATA {
        let testdata = module_folder(&format!("{module}@{version}"), &root())?.join(testdata);
        ensure!(testdata.join("HEAD").is_dir(), "{} has no HEAD; where are the fixtures?", testdata.display());
        for release in entries(&testdata)?.into_iter().filter(|path| path.is_dir()) {
            paths.extend(entries(&release)?);
        }
    }
    Ok(paths)
}

/// A file is called `GROUP.VERSION.Kind.EXTENSION`, perhaps with `after_roundtrip` before the extension.
fn kind_of(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    name.split('.').find(|part| part.starts_with(char::is_uppercase)).unwrap_or_default()
}

fn compact(json: &[u8]) -> Result<Vec<u8>> {
    Ok(json::to_vec(&RawExtension::from_bytes(json))?)
}

fn expect(tally: &mut Tally, case: &Path, ours: Result<Vec<u8>>, expected: &[u8]) {
    match ours {
        Ok(ours) if ours == expected => tally.equal(),
        Ok(ours) => tally.mismatch(format_args!("{}\n{}", case.display(), first_difference(&ours, expected))),
        Err(error) => tally.mismatch(format_args!("{}: {error}", case.display())),
    }
}

pub fn of_the_modules() -> Result<()> {
    let all = module_files()?;
    let paths: Vec<_> = with_extension(&all, "json").chain(with_extension(&all, "pb")).collect();
    let request = |path| Ok(Request { assumed: kind_of(path), input: fs::read(path)?.into() });
    let requests = paths.iter().map(|path| request(path)).collect::<Result<Vec<_>>>()?;
    let (mut with_go, mut in_yaml) = (Tally::default(), Tally::default());
    for ((path, request), go) in paths.iter().zip(&requests).zip(ask::<Answer>("objects", &["convert"], &requests)?) {
        if let Err(error) = against_go(&mut with_go, path, &request.input, &go) {
            with_go.mismatch(format_args!("{}: {error}", path.display()));
        }
    }
    for path in with_extension(&all, "yaml") {
        yaml_against_twin(&mut in_yaml, path)?;
    }
    with_go.finish("fixtures, against Go", FEWEST_OBJECTS * 6).and(in_yaml.finish("YAML fixtures", FEWEST_OBJECTS * 2))
}

/// The pinned Go cannot decode these, so their twins in the other formats decide.
pub fn of_removed_kinds() -> Result<()> {
    // Outside `reference/`, whose go.sum would gain this version.
    let folder = module_folder(MODULE_WITH_REMOVED_KINDS, &root())?.join("testdata/HEAD");
    let mut tally = Tally::default();
    for name in REMOVED_KINDS {
        against_twins(&mut tally, &folder.join(format!("{name}.json")))?;
        yaml_against_twin(&mut tally, &folder.join(format!("{name}.yaml")))?;
    }
    tally.finish("fixtures of removed kinds", REMOVED_KINDS.len() * 7)
}

fn against_go(tally: &mut Tally, path: &Path, input: &[u8], go: &Answer) -> Result<()> {
    let ours = Subject::decode(kind_of(path), input);
    let (Some(go_json), Some(go_pretty), Some(go_proto)) = (&go.json, &go.pretty, &go.proto) else {
        ensure!(go.unknown_kind, "Go refuses it");
        match ours {
            Err(error) if matches!(error.downcast_ref(), Some(Error::UnknownKind { .. })) => tally.equal(),
            ours => {
                ensure!(is_written_as_it_came(&ours?, input)?, "a kind that Go does not know has changed");
                tally.explained("a_custom_resource_keeps_its_text_until_it_is_changed");
            }
        }
        return Ok(());
    };
    let mut ours = ours?;
    let whole = ours.clone();
    if let Subject::Object(object) = &mut ours
        && object.drop_unknown_fields()
    {
        ensure!(loses_nothing(&whole, input)?, "an unknown field is lost");
        tally.explained("unknown_json_fields_are_kept_in_place");
    }
    if let Subject::Object(object) = &mut ours
        && object.downcast_mut().is_some_and(clear_dropped_fields)
    {
        ensure!(loses_nothing(&whole, input)?, "a dropped field is lost");
        tally.explained("a_field_that_upstream_dropped_is_still_read");
    }
    let pretty = json::to_vec_pretty(&ours).map_err(Into::into);
    for (name, ours, expected) in
        [("json", ours.json(), go_json), ("pretty", pretty, go_pretty), ("proto", ours.protobuf(), go_proto)]
    {
        compare(tally, &format!("{} to {name}", path.display()), ours, expected, go.adjusted.get(name), input);
    }
    Ok(())
}

/// Says whether there were any of those that the pinned release no longer has.
#[expect(deprecated)]
fn clear_dropped_fields(pod: &mut Pod) -> bool {
    let status = &mut pod.status;
    status.node_allocatable_resource_claim_statuses.drain(..).count() + status.volume_health.drain(..).count() > 0
}

fn is_written_as_it_came(subject: &Subject, input: &[u8]) -> Result<bool> {
    Ok(match Format::detect(input) {
        Format::Protobuf => subject.protobuf()? == input,
        _ => subject.json()? == compact(input)?,
    })
}

/// Fields that are new since the fixture may be written too.
fn loses_nothing(subject: &Subject, input: &[u8]) -> Result<bool> {
    if Format::detect(input) != Format::Protobuf {
        return Ok(has_all(&serde_json::from_slice(&subject.json()?)?, &serde_json::from_slice(input)?));
    }
    let written = subject.protobuf()?;
    Ok(written == input || written.len() > input.len() && Subject::decode("", &written)? == *subject)
}

fn has_all(value: &Value, part: &Value) -> bool {
    match (value, part) {
        (Value::Object(_), Value::Object(part)) => part.iter().all(|(key, part)| has_all(&value[key], part)),
        (Value::Array(items), Value::Array(parts)) => {
            items.len() == parts.len() && items.iter().zip(parts).all(|(item, part)| has_all(item, part))
        }
        _ => value == part,
    }
}

fn against_twins(tally: &mut Tally, path: &Path) -> Result<()> {
    let (text, body) = (fs::read(path)?, fs::read(path.with_extension("pb"))?);
    let (from_json, from_proto) =
        (Subject::decode(kind_of(path), &compact(&text)?)?, Subject::decode(kind_of(path), &body)?);
    for subject in [&from_json, &from_proto] {
        expect(tally, path, json::to_vec_pretty(subject).map_err(Into::into), &text);
    }
    for subject in [&from_json, &from_proto] {
        expect(tally, path, subject.protobuf(), &body);
    }
    Ok(())
}

fn yaml_against_twin(tally: &mut Tally, path: &Path) -> Result<()> {
    let (text, twin) = (fs::read(path)?, fs::read(path.with_extension("json"))?);
    let write = |json: &[u8]| Ok(yaml::to_string(&RawExtension::from_bytes(json))?.into_bytes());
    expect(tally, path, write(&twin), &text);
    let typed = Subject::decode(kind_of(path), &text)?;
    // YAML sorts the keys inside raw JSON, so the twin is compared as YAML too.
    // The twin's JSON has been compared with Go's, which adds the fields that are new since the fixture.
    let pinned = write(&Subject::decode(kind_of(path), &twin)?.json()?)?;
    expect(tally, path, write(&typed.json()?), &pinned);
    expect(tally, path, Ok(yaml::to_string(&typed)?.into_bytes()), &pinned);
    Ok(())
}

pub fn corpus(folder: &Path) -> Result<()> {
    let (body, text) = (fs::read(folder.join("pods.pb"))?, fs::read(folder.join("pods.json"))?);
    let to_json = |body: &[u8]| Ok([json::to_vec(&protobuf::from_slice::<PodList>(body)?)?, b"\n".into()].concat());
    let mut tally = Tally::default();
    expect(&mut tally, folder, to_json(&body), &text);
    expect(&mut tally, folder, to_json(&protobuf::to_vec(&json::from_slice::<PodList>(&text)?)), &text);
    tally.finish("corpus", 2)
}
