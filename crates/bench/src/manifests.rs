//! Reading a bundle of YAML manifests to typed objects.

use std::path::Path;

use anyhow::Result;
use k8s_types::AnyObject;
use k8s_types::yaml::Documents;

use crate::heap;
use crate::measure::{Contestant, US, race};
use crate::timer::Timer;

fn read(bundle: &[u8]) -> Result<usize> {
    Documents::new(bundle).try_fold(0, |count, document| {
        std::hint::black_box(document?.decode::<AnyObject>()?);
        Ok(count + 1)
    })
}

pub fn run(workloads: &Path, timer: &Timer) -> Result<()> {
    let path = std::path::absolute(workloads.join("bundle.yaml"))?;
    let bundle = std::fs::read(&path)?;
    let (count, tenfold) = (read(&bundle)?, [&bundle[..]; 10].join(&b"\n---\n"[..]));
    println!("\nYAML; each figure is for one manifest");
    let contestants = vec![Contestant::new(US, || read(&bundle)), timer.contestant("yaml-read", &path, None)];
    race(format!("{count} manifests: read"), count, contestants)?.print(&[("Go", 3.0)]);
    race(format!("{} manifests: read", count * 10), count * 10, vec![Contestant::new(US, || read(&tenfold))])?
        .print(&[]);
    let peaks = [&bundle, &tenfold].map(|text| heap::usage(|| read(text)).peak);
    println!("peak heap in all: {} bytes, and {} for ten times the manifests", peaks[0], peaks[1]);
    Ok(())
}
