//! What keeps an exemption from growing unseen: its row in the docs, and its pinned count.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};

use crate::root;

const DOCS: &str = "docs/differences.md";
const COUNTS: &str = "crates/conformance/exemptions.tsv";

/// The argument that makes a suite write its counts instead of checking them.
pub const PIN: &str = "--pin";

/// The number that a suite may be given to vary its inputs. The pinned counts do not hold for those.
pub fn variation() -> Result<Option<u64>> {
    let argument = std::env::args().nth(1).filter(|argument| argument != PIN);
    argument.map(|text| text.parse().with_context(|| format!("expected a number or {PIN}, not {text}"))).transpose()
}

/// The first cell of the row whose last cell names `test`.
pub(crate) fn description(test: &str) -> Result<String> {
    let docs = fs::read_to_string(root().join(DOCS))?;
    let names_it = |row: &&str| row.rsplit(" | ").next().is_some_and(|tests| tests.contains(&format!("`{test}`")));
    let cell = docs.lines().filter(names_it).find_map(|row| row.strip_prefix("| ")?.split(" | ").next());
    cell.map(str::to_owned).with_context(|| format!("{DOCS} has no row with the test `{test}`"))
}

pub(crate) fn sync_counts(check: &str, counts: &BTreeMap<String, usize>) -> Result<()> {
    if matches!(variation(), Ok(Some(_))) {
        println!("  (counts are pinned only for the default inputs)");
        return Ok(());
    }
    let stored = fs::read_to_string(root().join(COUNTS)).with_context(|| format!("cannot read {COUNTS}"))?;
    let (heading, rows) = stored.split_once('\n').with_context(|| format!("{COUNTS} has no heading"))?;
    let (pinned, mut others): (Vec<_>, Vec<_>) = rows.lines().partition(|row| row.split('\t').next() == Some(check));
    let found: Vec<_> = counts.iter().map(|(test, count)| format!("{check}\t{test}\t{count}")).collect();
    if std::env::args().any(|argument| argument == PIN) {
        others.extend(found.iter().map(String::as_str));
        others.sort_unstable();
        return Ok(fs::write(root().join(COUNTS), format!("{heading}\n{}\n", others.join("\n")))?);
    }
    ensure!(
        pinned == found,
        "{check}: the counts of exempt cases are not those of {COUNTS}\npinned:\n{}\nfound:\n{}\n\
         If the Go modules, the inputs or a deliberate difference changed, run `cargo xtask conformance {PIN}` and \
         review the diff. Otherwise the library's behaviour has changed.",
        pinned.join("\n"),
        found.join("\n"),
    );
    Ok(())
}
