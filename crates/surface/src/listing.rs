//! The form of the files in `api/`. Listings are compared fact by fact, so a new trait on an old line is an addition.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

const LEGEND: &str = "\
# Written by `.ci/api --write`. A line is a public path and its facts; a fact that goes is a break.
# `@a+b` names the features that an item needs, or that a member needs beyond its type. `$1` is a set of facts.
# `self::` is the item's module. `Hidden` has no public path. A view's `.name() T` returns `Result<T, Error>`.
";
const SEPARATOR: &str = " | ";
/// An impl that this many types have goes into the numbered sets.
const COMMON: usize = 40;

/// The facts about each public path.
#[derive(Default)]
pub struct Listing(BTreeMap<String, BTreeSet<String>>);

impl Listing {
    pub fn parse(text: &str) -> Self {
        let (mut listing, mut sets) = (Self::default(), HashMap::new());
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let (subject, facts) = line.split_once(": ").unwrap_or((line, ""));
            if subject.starts_with('$') {
                sets.insert(subject, facts);
                continue;
            }
            for fact in facts.split(SEPARATOR) {
                listing.add(subject, sets.get(fact).unwrap_or(&fact));
            }
        }
        listing
    }

    pub fn add(&mut self, subject: &str, facts: &str) {
        self.0.entry(subject.to_owned()).or_default().extend(facts.split(SEPARATOR).map(str::to_owned));
    }

    /// Whether an item goes by this path, as opposed to having it as a further one.
    pub fn is_main_path(&self, path: &str) -> bool {
        self.0.get(path).is_some_and(|facts| !facts.iter().all(|fact| fact.starts_with("use ")))
    }

    /// The facts that `other` lacks.
    pub fn beyond(&self, other: &Self) -> Vec<String> {
        let (none, mut lacking) = (BTreeSet::new(), Vec::new());
        for (subject, facts) in &self.0 {
            let others = other.0.get(subject).unwrap_or(&none);
            lacking.extend(facts.difference(others).map(|fact| format!("{subject}: {fact}")));
        }
        lacking
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for fact in self.0.values().flatten().filter(|fact| fact.starts_with("impl ")) {
            *uses.entry(fact).or_default() += 1;
        }
        let (mut sets, mut lines) = (Vec::new(), String::new());
        for (subject, facts) in &self.0 {
            let (common, mut own): (Vec<_>, Vec<_>) =
                facts.iter().cloned().partition(|fact| uses.get(fact.as_str()).is_some_and(|uses| *uses >= COMMON));
            if !common.is_empty() {
                let number = sets.iter().position(|set| *set == common).unwrap_or_else(|| {
                    sets.push(common);
                    sets.len() - 1
                });
                own.push(format!("${}", number + 1));
            }
            own.sort_by_key(|fact| ["$", "impl ", "."].iter().position(|start| fact.starts_with(start)));
            lines += &format!("{subject}: {}\n", own.join(SEPARATOR));
        }
        f.write_str(LEGEND)?;
        for (number, set) in sets.iter().enumerate() {
            writeln!(f, "${}: {}", number + 1, set.join(SEPARATOR))?;
        }
        f.write_str(&lines)
    }
}
