//! A limit on what aliases add to all the documents of a run. The library's limit is for each by itself.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use k8s_types::Error;

const LEAST: usize = 8 << 20;
const FOR_EACH_BYTE: usize = 16;

static READ: AtomicUsize = AtomicUsize::new(0);
static EXPANDED: AtomicUsize = AtomicUsize::new(0);

pub fn count_read(bytes: usize) {
    let total = READ.fetch_add(bytes, Relaxed) + bytes;
    // A watch is slow without being much work.
    if total >= LEAST {
        crate::progress::show(format_args!("{} MiB read", total >> 20));
    }
}

/// Of all inputs so far.
pub fn bytes_read() -> usize {
    READ.load(Relaxed)
}

/// Takes the size of one more document as JSON. The one that passes the limit is the last.
pub fn admit(bytes: usize) -> Result<(), Error> {
    let limit = LEAST + FOR_EACH_BYTE * bytes_read();
    if bytes <= FOR_EACH_BYTE << 10 || EXPANDED.fetch_add(bytes, Relaxed) <= limit {
        return Ok(());
    }
    Err(super::refusal(format!("the aliases of all documents together expand to over the limit of {limit} bytes")))
}
