//! Which Cargo features an item needs: by its `cfg`, and for generated items by `proto/index.tsv`.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use rustdoc_types::{Attribute, Item};
use serde_json::Value;

use crate::read;

/// Alternative sets of features. Each holds all that its members enable, and none holds another.
#[derive(Clone, PartialEq)]
pub struct Needs(BTreeSet<BTreeSet<String>>);

impl Needs {
    pub fn nothing() -> Self {
        Self([BTreeSet::new()].into())
    }

    fn of(sets: impl Iterator<Item = BTreeSet<String>>) -> Self {
        let sets: Vec<_> = sets.collect();
        let is_needless = |set: &BTreeSet<_>| sets.iter().any(|other| other != set && other.is_subset(set));
        Self(sets.iter().filter(|set| !is_needless(set)).cloned().collect())
    }

    pub fn and(&self, other: &Self) -> Self {
        Self::of(self.0.iter().flat_map(|ours| other.0.iter().map(move |theirs| ours | theirs)))
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::of(self.0.union(&other.0).cloned())
    }
}

/// One package's features.
pub struct Features {
    /// What each feature lists in `Cargo.toml`.
    table: BTreeMap<String, Vec<String>>,
    /// What the schema says of the paths under `api`.
    generated: HashMap<String, Needs>,
}

impl Features {
    pub fn read(package: &str) -> Result<Self> {
        let output = Command::new("cargo").args(["metadata", "--no-deps", "--format-version=1"]).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let metadata: Value = serde_json::from_slice(&output.stdout)?;
        let found = metadata["packages"].as_array().and_then(|all| all.iter().find(|one| one["name"] == package));
        let found = found.with_context(|| format!("the workspace has no package {package}"))?;
        let mut features =
            Self { table: serde_json::from_value(found["features"].clone())?, generated: HashMap::new() };
        let proto = Path::new(found["manifest_path"].as_str().unwrap_or_default()).with_file_name("proto");
        if proto.exists() {
            features.read_schema(&proto.to_string_lossy())?;
        }
        Ok(features)
    }

    /// `build.rs` leaves out a file whose features are off, so no `cfg` need say what its items need.
    fn read_schema(&mut self, proto: &str) -> Result<()> {
        for row in read(&format!("{proto}/index.tsv"))?.lines().skip(1) {
            let [file, _, group, version, feature, tier, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
                bail!("proto/index.tsv: too few columns in {row:?}");
            };
            let needs = self.all([feature, tier].into_iter().filter(|name| !["", "stable"].contains(name)));
            let module = format!("api::{group}::{version}").trim_end_matches(':').to_owned();
            for line in read(&format!("{proto}/{file}"))?.lines() {
                if let Some(name) = line.strip_prefix("message ").and_then(|rest| rest.strip_suffix(" {")) {
                    self.generated.insert(format!("{module}::{name}"), needs.clone());
                    let view = needs.and(&self.all(["views"]));
                    self.generated.entry(format!("{module}::{name}View")).or_insert(view);
                } else if let Some(name) = line.strip_prefix("  name: ") {
                    self.generated.insert(format!("{module}::{}", name.trim_matches('"')), needs.clone());
                }
            }
            for path in [format!("api::{group}"), module] {
                self.generated.entry(path).and_modify(|known| *known = known.or(&needs)).or_insert(needs.clone());
            }
        }
        Ok(())
    }

    /// Each feature, and the features that it turns on, directly or not.
    pub fn enabled_by_each(&self) -> impl Iterator<Item = (&str, BTreeSet<String>)> {
        self.table.keys().map(|name| (name.as_str(), self.enabled_by(vec![name])))
    }

    fn enabled_by<'a>(&'a self, mut names: Vec<&'a str>) -> BTreeSet<String> {
        let mut enabled = BTreeSet::new();
        while let Some(name) = names.pop() {
            if enabled.insert(name.to_owned()) {
                let listed = self.table.get(name).into_iter().flatten().map(String::as_str);
                names.extend(listed.filter(|listed| self.table.contains_key(*listed)));
            }
        }
        enabled
    }

    fn all<'a>(&'a self, names: impl IntoIterator<Item = &'a str>) -> Needs {
        Needs([self.enabled_by(names.into_iter().collect())].into())
    }

    pub fn of_generated(&self, path: &str) -> Needs {
        self.generated.get(path).cloned().unwrap_or_else(Needs::nothing)
    }

    /// A `cfg` on a macro's call leaves no trace, but an optional crate cannot be named without its feature.
    pub fn of_dependency(&self, name: &str) -> Needs {
        let entry = format!("dep:{name}");
        let providers = self.table.iter().filter(|(_, listed)| listed.iter().any(|one| one.replace('-', "_") == entry));
        providers
            .map(|(feature, _)| self.all([feature.as_str()]))
            .reduce(|a, b| a.or(&b))
            .unwrap_or_else(Needs::nothing)
    }

    pub fn of_cfg(&self, item: &Item) -> Result<Needs> {
        let mut needs = Needs::nothing();
        for attribute in &item.attrs {
            if let Attribute::Other(text) = attribute
                && let Some(mut rest) = text.strip_prefix("#[attr = CfgTrace([")
            {
                let conditions = self.conditions(&mut rest).with_context(|| format!("cannot read {text}"))?;
                needs = conditions.iter().fold(needs, |all, one| all.and(one));
            }
        }
        Ok(needs)
    }

    /// Reads rustc's debug form of a list of conditions, up to its `]`. All but features count as met.
    fn conditions(&self, rest: &mut &str) -> Option<Vec<Needs>> {
        let mut list = Vec::new();
        while !rest.starts_with(']') {
            list.push(self.condition(rest)?);
            *rest = rest.trim_start_matches(", ");
        }
        Some(list)
    }

    fn condition(&self, rest: &mut &str) -> Option<Needs> {
        let (operator, operands) = rest.split_once(['(', ' '])?;
        *rest = operands.trim_start_matches('[');
        let needs = match operator {
            "All" => self.conditions(rest)?.iter().fold(Needs::nothing(), |all, one| all.and(one)),
            "Any" => self.conditions(rest)?.into_iter().reduce(|any, one| any.or(&one))?,
            "Not" => self.condition(rest).map(|_| Needs::nothing())?,
            "NameValue" => match rest.strip_prefix("{ name: \"feature\", value: Some(\"") {
                Some(value) => self.all([value.split_once('"')?.0]),
                None => Needs::nothing(),
            },
            _ => return None,
        };
        // Each ends in a span, such as `src/lib.rs:1:7: 1:18 (#0)`, and then its closing bracket.
        *rest = rest.split_once("(#")?.1.split_once(')')?.1.trim_start().get(1..)?;
        Some(needs)
    }

    /// ` @a+b`: the fewest features that say what `needs` asks beyond `given`.
    pub fn label(&self, needs: &Needs, given: &Needs) -> String {
        let needs = needs.and(given);
        if needs == *given {
            return String::new();
        }
        let alternatives = needs.0.iter().map(|set| {
            let is_given = |name: &String| given.0.iter().all(|set| set.contains(name));
            let is_implied =
                |name: &String| set.iter().any(|by| by != name && self.enabled_by(vec![by]).contains(name));
            set.iter().filter(|name| !is_given(name) && !is_implied(name)).cloned().collect::<Vec<_>>().join("+")
        });
        format!(" @{}", alternatives.collect::<Vec<_>>().join(" or "))
    }
}
