//! The laws of edits that keep the text, on real manifests. No server is needed.

#[path = "../../../../../tests/manifests/edit_laws.rs"]
mod laws;

use anyhow::{Result, ensure};
use k8s_types::patch::edit::Bundle;

use crate::Options;

const LONGEST_FILE: usize = 64 << 10;

pub fn run(options: &Options) -> Result<()> {
    let (mut rng, mut files, mut edits, mut breaches) = (fastrand::Rng::with_seed(options.seed), 0, 0, 0);
    for (path, text) in options.real_files()? {
        if text.len() > LONGEST_FILE
            || !Bundle::new(&text)
                .is_ok_and(|it| it.documents().iter().all(|it| it.decode::<serde_json::Value>().is_ok()))
        {
            continue;
        }
        files += 1;
        match laws::check(&text, options.count.unwrap_or(20), &mut rng) {
            Ok(count) => edits += count,
            Err(breach) => {
                breaches += 1;
                println!("{}: {breach}", path.display());
            }
        }
    }
    println!("{edits} edits of {files} files");
    ensure!(files > 0 && breaches == 0, "{breaches} files broke a law");
    Ok(())
}
