//! An allocator that counts what each thread asks for.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub allocations: usize,
    /// The bytes of all allocations together.
    pub total: usize,
    /// The most bytes that were held at once.
    pub peak: usize,
    /// The bytes that were held at the end.
    pub held: isize,
}

const NONE: Usage = Usage { allocations: 0, total: 0, peak: 0, held: 0 };

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(NONE) };
}

pub fn measure<R>(work: impl FnOnce() -> R) -> (R, Usage) {
    USAGE.set(NONE);
    (work(), USAGE.get())
}

fn count(freed: usize, allocated: usize) {
    let mut usage = USAGE.get();
    usage.allocations += usize::from(allocated > 0);
    usage.total += allocated;
    usage.held += allocated as isize - freed as isize;
    usage.peak = usage.peak.max(usage.held.max(0) as usize);
    USAGE.set(usage);
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(layout.size(), new_size);
        unsafe { System.realloc(pointer, layout, new_size) }
    }
}
