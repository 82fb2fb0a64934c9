//! The Kubernetes authors' compatibility files, and the benchmark corpus. They are read in place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use k8s_types::api::core::v1::PodList;
use k8s_types::api::runtime::RawExtension;
use k8s_types::{ByteString, Error, json, protobuf, yaml};
use k8s_types_conformance::{Tally, ask};
use serde::{Deserialize, Serialize};

use crate::subject::{Outcome, Subject, compare, first_difference};

#[derive(Serialize)]
struct Request {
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

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    Ok(paths)
}

fn kind_of(path: &Path) -> &str {
    path.to_str().and_then(|name| name.rsplit('.').nth(1)).unwrap_or_default()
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

pub fn run(folder: &Path) -> Result<()> {
    let (mut with_go, mut with_twins, mut in_yaml) = (Tally::default(), Tally::default(), Tally::default());
    let (current, removed) = (folder.join("1.36"), folder.join("removed"));
    let paths = [files(&current, "json")?, files(&current, "pb")?].concat();
    let requests =
        paths.iter().map(|path| Ok(Request { input: fs::read(path)?.into() })).collect::<Result<Vec<_>>>()?;
    for ((path, request), go) in paths.iter().zip(&requests).zip(ask("objects", &["convert"], &requests)?) {
        against_go(&mut with_go, path, &request.input, &go)?;
    }
    // Go cannot decode a WatchEvent by itself, so its twins decide, as for the removed kinds.
    for path in files(&removed, "json")?.iter().chain([&current.join("core.v1.WatchEvent.json")]) {
        against_twins(&mut with_twins, path)?;
    }
    let yaml_paths = [files(&current, "yaml")?, files(&removed, "yaml")?].concat();
    for path in &yaml_paths {
        yaml_against_twin(&mut in_yaml, path)?;
    }
    with_go.finish("fixtures, against Go", paths.len()).and(with_twins.finish("fixtures, against their twins", 12))?;
    in_yaml.finish("YAML fixtures", yaml_paths.len() * 3)
}

fn against_go(tally: &mut Tally, path: &Path, input: &[u8], go: &Answer) -> Result<()> {
    let ours = Subject::decode(kind_of(path), input);
    let (Some(go_json), Some(go_pretty), Some(go_proto)) = (&go.json, &go.pretty, &go.proto) else {
        match ours {
            _ if kind_of(path) == "WatchEvent" => {}
            Ok(subject) if go.unknown_kind && subject.json()? == compact(input)? => {
                tally.explained("in JSON, a kind that Go has dropped is a dynamic object");
            }
            Err(error) if go.unknown_kind && matches!(error.downcast_ref(), Some(Error::UnknownKind { .. })) => {
                tally.equal()
            }
            _ => tally.mismatch(format_args!("{}: Go refuses it", path.display())),
        }
        return Ok(());
    };
    let mut ours = ours.with_context(|| path.display().to_string())?;
    if let Subject::Object(object) = &mut ours
        && object.drop_unknown_fields()
    {
        tally.explained("unknown fields are kept (compared again without them)");
    }
    let pretty = json::to_vec_pretty(&ours).map_err(Into::into);
    for (name, ours, expected) in
        [("json", ours.json(), go_json), ("pretty", pretty, go_pretty), ("proto", ours.protobuf(), go_proto)]
    {
        compare(tally, &format!("{} to {name}", path.display()), ours, expected, go.adjusted.get(name), input);
    }
    Ok(())
}

fn against_twins(tally: &mut Tally, path: &Path) -> Result<()> {
    let (text, body) = (fs::read(path)?, fs::read(path.with_extension("pb"))?);
    let (from_json, from_proto) =
        (Subject::decode(kind_of(path), &compact(&text)?)?, Subject::decode(kind_of(path), &body)?);
    for subject in [&from_json, &from_proto] {
        expect(tally, path, json::to_vec_pretty(subject).map_err(Into::into), &text);
    }
    let from_json = match (from_json, &from_proto) {
        (Subject::Event(event, _), Subject::Event(_, type_meta)) => Subject::Event(event, type_meta.clone()),
        (object, _) => object,
    };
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
    let pinned = write(&Subject::decode(kind_of(path), &twin)?.json()?)?;
    expect(tally, path, write(&typed.json()?), &pinned);
    let written = yaml::to_string(&typed)?.into_bytes();
    // The twin's JSON has been compared with Go's, which writes the fields that are new since the fixture.
    if written != text && written == pinned {
        tally.explained("the pinned release has a new field");
    } else {
        expect(tally, path, Ok(written), &text);
    }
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
