//! Allocations that the longer strings of one decode share.
//!
//! Invariant: a block is freed when its count reaches zero, and each `Shared` string and the [`Blocks`] that fills it
//! hold a part of that count. Bytes that have been handed out are never written again.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering, fence};

use super::repr::{Repr, Tag, WINDOW};
use crate::syntax::text::{covering_windows, is_ascii};

/// With the allocator's header, 512 bytes.
const BLOCK_SIZE: usize = 504;
/// A longer string would waste too much of a block's end.
const LONGEST_SHARED: usize = 128;

/// The start of an allocation of `size` bytes, whose rest is the text of strings that were decoded together.
pub(super) struct Block {
    references: AtomicUsize,
    size: usize,
}

impl Block {
    fn layout(size: usize) -> Layout {
        // SAFETY: a block is far smaller than `isize::MAX`, and the alignment is a type's.
        unsafe { Layout::from_size_align_unchecked(size.min(BLOCK_SIZE), align_of::<Self>()) }
    }

    pub(super) fn retain(&self) {
        // Only leaked clones can get the count this high, and it must not wrap.
        if self.references.fetch_add(1, Ordering::Relaxed) > usize::MAX / 2 {
            std::process::abort();
        }
    }

    /// # Safety
    /// The caller holds `count` references, and does not use them again.
    pub(super) unsafe fn release(block: NonNull<Self>, count: usize) {
        // SAFETY: the block is live until its count reaches zero, which happens once. The orderings are `Arc`'s.
        unsafe {
            if (*block.as_ptr()).references.fetch_sub(count, Ordering::Release) == count {
                fence(Ordering::Acquire);
                alloc::dealloc(block.as_ptr().cast(), Self::layout((*block.as_ptr()).size));
            }
        }
    }
}

/// Hands out the strings of one decode from shared blocks, instead of an allocation each.
#[derive(Default)]
pub(super) struct Blocks {
    current: Option<NonNull<Block>>,
    used: usize,
    size: usize,
    /// A block starts with more references than it can hold strings, so that handing one out is not atomic.
    spare_references: usize,
}

impl Blocks {
    /// `more` bounds how much text may still follow, so that a small object gets a small block.
    #[inline(always)]
    pub(super) fn store(&mut self, text: &str, more: usize) -> Repr {
        if text.len() > LONGEST_SHARED || text.is_empty() {
            return Repr::from_box(text.into());
        }
        let block = match self.current {
            Some(block) if text.len() <= self.size - self.used => block,
            _ => self.start_block(text.len().saturating_add(more)),
        };
        // SAFETY: the block has room, and the text is a `str`.
        unsafe {
            let (start, rest) = self.append(block, text.as_bytes());
            Repr::outside(start, rest, Tag::Shared)
        }
    }

    /// [`Self::store`] for 16 to 64 bytes of ASCII, if the current block has room. What `slot` held is not dropped.
    #[inline(always)]
    pub(super) fn store_medium(&mut self, text: &[u8], slot: &mut Repr) -> Option<()> {
        covering_windows(text.len())?;
        let block = self.current.filter(|_| text.len() <= self.size - self.used && is_ascii(text))?;
        // SAFETY: the block has room, and ASCII is UTF-8.
        unsafe {
            let (start, rest) = self.append(block, text);
            slot.set_outside(start, rest, Tag::Shared);
        }
        Some(())
    }

    /// Returns the parts of a `Shared` string.
    ///
    /// # Safety
    /// `block` is the current one and has room for `text`, which is 1 to `LONGEST_SHARED` bytes of UTF-8.
    #[inline(always)]
    unsafe fn append(&mut self, block: NonNull<Block>, text: &[u8]) -> (*const u8, usize) {
        let offset = self.used;
        self.used += text.len();
        self.spare_references -= 1;
        // SAFETY: the range is inside the block, and has not been handed out. Each window is inside the text.
        let start = unsafe {
            let start = block.as_ptr().cast::<u8>().add(offset);
            let copy = |at: usize, len| ptr::copy_nonoverlapping(text.as_ptr().add(at), start.add(at), len);
            match covering_windows(text.len()) {
                Some(windows) => windows.into_iter().for_each(|at| copy(at, WINDOW)),
                None => copy(0, text.len()),
            }
            start
        };
        (start, offset << 8 | text.len())
    }

    #[inline(never)]
    fn start_block(&mut self, wanted: usize) -> NonNull<Block> {
        let layout = Block::layout(wanted.saturating_add(size_of::<Block>()));
        // SAFETY: the size is not zero.
        let block =
            NonNull::new(unsafe { alloc::alloc(layout) }).unwrap_or_else(|| alloc::handle_alloc_error(layout)).cast();
        // SAFETY: the allocation is new, and has the size and alignment for it.
        unsafe { block.write(Block { references: AtomicUsize::new(BLOCK_SIZE), size: layout.size() }) };
        *self =
            Self { current: Some(block), used: size_of::<Block>(), size: layout.size(), spare_references: BLOCK_SIZE };
        block
    }
}

impl Drop for Blocks {
    fn drop(&mut self) {
        if let Some(block) = self.current {
            // SAFETY: these are the references that were not handed out; there is at least one.
            unsafe { Block::release(block, self.spare_references) };
        }
    }
}
