//! The system allocator or, with its feature, mimalloc, with a count of live bytes that is off while anything is timed.
//!
//! Invariant: every call goes to `Inner` unchanged. A global allocator cannot be written without `unsafe`.

#[cfg(not(feature = "mimalloc"))]
use std::alloc::System as Inner;
use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};

#[cfg(feature = "mimalloc")]
use mimalloc::MiMalloc as Inner;

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

pub struct Counting;

/// Counts what glibc spends on a request: an 8-byte header, steps of 16, and at least 32.
fn count(size: usize, sign: isize) {
    if IS_COUNTING.load(Relaxed) {
        let change = sign * (size + 8).next_multiple_of(16).max(32) as isize;
        PEAK.fetch_max(LIVE.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: the module's invariant.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 1);
        unsafe { Inner.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 1);
        unsafe { Inner.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout.size(), -1);
        unsafe { Inner.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(layout.size(), -1);
        count(new_size, 1);
        unsafe { Inner.realloc(pointer, layout, new_size) }
    }
}

/// glibc hands freed memory back to the kernel above a threshold, which it raises whenever the program frees a large
/// buffer. Freeing the largest one that counts gives every contestant the same state, whatever ran before.
pub fn settle() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}

pub struct Usage {
    /// Bytes that the result holds.
    pub kept: f64,
    pub peak: f64,
}

pub fn usage<T>(make: impl FnOnce() -> T) -> Usage {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let _value = std::hint::black_box(make());
    IS_COUNTING.store(false, Relaxed);
    Usage { kept: LIVE.load(Relaxed) as f64, peak: PEAK.load(Relaxed) as f64 }
}
