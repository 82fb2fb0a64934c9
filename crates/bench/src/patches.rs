//! Strategic merge on Pods, from JSON bytes to JSON bytes as in Go.

use std::path::Path;

use anyhow::Result;

use crate::timer::Timer;

pub fn run(_corpus: &Path, _workloads: &Path, _timer: &Timer) -> Result<()> {
    Ok(())
}
