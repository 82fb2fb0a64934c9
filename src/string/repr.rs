//! The storage behind [`Str`](super::Str): two words, in one of four forms.
//!
//! Invariant, by the tag in the last byte:
//! - `0..=15`: the first `tag` bytes of the struct itself are UTF-8, and the rest before the tag are zero.
//! - `Static`, `Owned`, `Shared`: `pointer` and the length in `rest` are a live, non-empty `str`. `Owned` is a leaked `Box<str>`.
//!   `Shared` lies in a [`Block`], starts the offset in `rest` after it, and holds one of its references.
//!
//! Bytes of a block that have been handed out are never written again. `docs/performance.md` has what this gains.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering, fence};

pub(crate) const INLINE_CAPACITY: usize = 15;
/// The bytes that one inline string is read or written with: a whole `Repr`.
pub(crate) const WINDOW: usize = INLINE_CAPACITY + 1;
/// With the allocator's header, 512 bytes.
const BLOCK_SIZE: usize = 504;
/// A longer string would waste too much of a block's end.
const LONGEST_SHARED: usize = 128;

#[repr(C)]
pub(super) struct Repr {
    pointer: Word,
    rest: [u8; 7],
    tag: Tag,
}

/// Eight bytes on every target.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
union Word {
    pointer: *const u8,
    bytes: [u8; 8],
}

/// An enum, so that `Option<Str>` keeps its own tag in an unused value.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(u8)]
#[allow(dead_code, reason = "the lengths are made by transmuting")]
#[rustfmt::skip]
enum Tag {
    L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15,
    Static, Owned, Shared,
}

// SAFETY: the text is immutable, and a block's count is atomic.
unsafe impl Send for Repr {}
// SAFETY: as above.
unsafe impl Sync for Repr {}

/// For each length, the mask that keeps that many bytes of a window.
static KEEP: [u128; WINDOW] = {
    let mut masks = [0; WINDOW];
    let mut len = 1;
    while len < WINDOW {
        masks[len] = masks[len - 1] << 8 | 0xff;
        len += 1;
    }
    masks
};

impl Repr {
    pub(super) const EMPTY: Self = Self { pointer: Word { bytes: [0; 8] }, rest: [0; 7], tag: Tag::L0 };

    /// `rest` is the length; for `Shared`, its low byte is the length and the next two are the offset.
    #[inline(always)]
    const fn outside(pointer: *const u8, rest: usize, tag: Tag) -> Self {
        let [rest @ .., _] = (rest as u64).to_le_bytes();
        Self { pointer: Word { pointer }, rest, tag }
    }

    pub(super) const fn from_static(text: &'static str) -> Self {
        if text.is_empty() { Self::EMPTY } else { Self::outside(text.as_ptr(), text.len(), Tag::Static) }
    }

    pub(super) fn from_box(text: Box<str>) -> Self {
        let len = text.len();
        Self::inline(&text).unwrap_or_else(|| Self::outside(Box::into_raw(text).cast(), len, Tag::Owned))
    }

    #[inline(always)]
    pub(super) fn inline(text: &str) -> Option<Self> {
        // SAFETY: the bits are all of a `str` that fits, then zeros.
        (text.len() <= INLINE_CAPACITY).then(|| unsafe { Self::from_bits(load_short(text.as_bytes()), text.len()) })
    }

    /// [`Self::inline`] in place, as two stores. What it held is not dropped.
    #[inline(always)]
    pub(super) fn set_inline(&mut self, text: &str) -> Option<()> {
        let bits =
            (text.len() <= INLINE_CAPACITY).then(|| load_short(text.as_bytes()) | (text.len() as u128) << 120)?;
        // SAFETY: the bytes are all of a `str` that fits, then zeros, then its length.
        unsafe { ptr::from_mut(self).cast::<[u8; WINDOW]>().write(bits.to_le_bytes()) };
        Some(())
    }

    /// Takes the first `len` bytes of `window`, if they fit inline and are ASCII. What it held is not dropped.
    #[inline(always)]
    pub(super) fn set_ascii(&mut self, window: &[u8; WINDOW], len: usize) -> Option<()> {
        let keep = KEEP.get(len)?;
        let bits = u128::from_le_bytes(*window) & keep;
        if bits & u128::from_le_bytes([0x80; WINDOW]) != 0 {
            return None;
        }
        // SAFETY: `KEEP` bounds `len`, so it is a `Tag`; the mask zeroed the rest, and ASCII is UTF-8.
        unsafe {
            let bytes = ptr::from_mut(self).cast::<[u8; WINDOW]>();
            bytes.write(bits.to_le_bytes());
            (*bytes)[INLINE_CAPACITY] = len as u8;
        }
        Some(())
    }

    /// [`Self::outside`] in place, as two stores where an assignment takes five. What it held is not dropped.
    #[inline(always)]
    fn set_outside(&mut self, pointer: *const u8, rest: usize, tag: Tag) {
        self.pointer = Word { pointer };
        // SAFETY: the second word is `rest` and then the tag.
        unsafe { ptr::from_mut(self).cast::<u64>().add(1).write((rest as u64 | (tag as u64) << 56).to_le()) };
    }

    /// What it held is not dropped.
    #[inline(always)]
    pub(super) fn set_static(&mut self, text: &'static str) {
        if !text.is_empty() {
            self.set_outside(text.as_ptr(), text.len(), Tag::Static);
        }
    }

    /// # Safety
    /// `len <= INLINE_CAPACITY`, and the little-endian bytes of `bits` are `len` bytes of UTF-8, then zeros.
    #[inline(always)]
    unsafe fn from_bits(bits: u128, len: usize) -> Self {
        // SAFETY: `Repr` is 16 bytes in declaration order, and the last one is a valid `Tag`.
        unsafe { std::mem::transmute::<[u8; WINDOW], Self>((bits | (len as u128) << 120).to_le_bytes()) }
    }

    /// An inline string's bytes, which end in its length, and that length: for copies of a fixed size.
    #[inline(always)]
    pub(super) fn as_window(&self) -> Option<(&[u8; WINDOW], usize)> {
        // SAFETY: all 16 bytes of an inline string are initialised, and none is part of a pointer.
        (self.tag < Tag::Static).then(|| (unsafe { &*ptr::from_ref(self).cast() }, self.tag as usize))
    }

    #[inline(always)]
    fn rest(&self) -> usize {
        let [a, b, c, d, e, f, g] = self.rest;
        u64::from_le_bytes([a, b, c, d, e, f, g, 0]) as usize
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.tag == Tag::L0
    }

    #[inline(always)]
    fn len(&self) -> usize {
        match self.tag {
            Tag::Static | Tag::Owned => self.rest(),
            Tag::Shared => self.rest[0].into(),
            inline => inline as usize,
        }
    }

    #[inline(always)]
    pub(super) fn as_str(&self) -> &str {
        // SAFETY: the module's invariant.
        unsafe {
            let start = if self.tag < Tag::Static { ptr::from_ref(self).cast() } else { self.pointer.pointer };
            str::from_utf8_unchecked(std::slice::from_raw_parts(start, self.len()))
        }
    }

    pub(super) fn into_box(self) -> Box<str> {
        if self.tag != Tag::Owned {
            return self.as_str().into();
        }
        // SAFETY: it is `Owned`, and is not dropped.
        unsafe { ManuallyDrop::new(self).take_box() }
    }

    /// # Safety
    /// The tag is `Owned`, and `self` is not used again.
    unsafe fn take_box(&self) -> Box<str> {
        // SAFETY: these are the parts of a leaked `Box<str>`.
        unsafe {
            Box::from_raw(ptr::slice_from_raw_parts_mut(self.pointer.pointer.cast_mut(), self.rest()) as *mut str)
        }
    }

    /// # Safety
    /// The tag is `Shared`.
    unsafe fn block(&self) -> NonNull<Block> {
        // SAFETY: the text starts that far into its block.
        unsafe { NonNull::new_unchecked(self.pointer.pointer.sub(self.rest() >> 8).cast_mut().cast()) }
    }

    #[inline(never)]
    fn release(&mut self) {
        // SAFETY: the tag says which form it is, and `drop` is the only caller.
        unsafe { if self.tag == Tag::Owned { drop(self.take_box()) } else { Block::release(self.block(), 1) } }
    }
}

impl Clone for Repr {
    #[inline]
    fn clone(&self) -> Self {
        match self.tag {
            Tag::Owned => return Self::from_box(self.as_str().into()),
            // SAFETY: this string keeps its block alive.
            Tag::Shared => unsafe { self.block().as_ref() }.retain(),
            _ => {}
        }
        Self { pointer: self.pointer, rest: self.rest, tag: self.tag }
    }
}

impl Drop for Repr {
    #[inline]
    fn drop(&mut self) {
        if self.tag > Tag::Static {
            self.release();
        }
    }
}

/// The start of an allocation of `size` bytes, whose rest is the text of strings that were decoded together.
struct Block {
    references: AtomicUsize,
    size: usize,
}

impl Block {
    fn layout(size: usize) -> Layout {
        // SAFETY: a block is far smaller than `isize::MAX`, and the alignment is a type's.
        unsafe { Layout::from_size_align_unchecked(size.min(BLOCK_SIZE), align_of::<Self>()) }
    }

    fn retain(&self) {
        // Only leaked clones can get the count this high, and it must not wrap.
        if self.references.fetch_add(1, Ordering::Relaxed) > usize::MAX / 2 {
            std::process::abort();
        }
    }

    /// # Safety
    /// The caller holds `count` references, and does not use them again.
    unsafe fn release(block: NonNull<Self>, count: usize) {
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
        let (start, rest) = unsafe { self.append(block, text.as_bytes()) };
        Repr::outside(start, rest, Tag::Shared)
    }

    /// [`Self::store`] for 16 to 64 bytes of ASCII, if the current block has room. What `slot` held is not dropped.
    #[inline(always)]
    pub(super) fn store_medium(&mut self, text: &[u8], slot: &mut Repr) -> Option<()> {
        covering_windows(text.len())?;
        let block = self.current.filter(|_| text.len() <= self.size - self.used && is_ascii(text))?;
        // SAFETY: the block has room, and ASCII is UTF-8.
        let (start, rest) = unsafe { self.append(block, text) };
        slot.set_outside(start, rest, Tag::Shared);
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

/// Where four windows start that cover a text of 16 to 64 bytes and stay inside it: no loop, and no call to `memcpy`.
#[inline(always)]
fn covering_windows(len: usize) -> Option<[usize; 4]> {
    let last = len.checked_sub(WINDOW).filter(|&last| last <= 3 * WINDOW)?;
    Some([0, last.min(WINDOW), last.min(2 * WINDOW), last])
}

#[inline(always)]
fn is_ascii(bytes: &[u8]) -> bool {
    let Some(windows) = covering_windows(bytes.len()) else { return bytes.is_ascii() };
    // SAFETY: each window is inside the bytes.
    let load = |at: usize| unsafe { bytes.as_ptr().add(at).cast::<u128>().read_unaligned() };
    windows.into_iter().fold(0, |seen, at| seen | load(at)) & u128::from_le_bytes([0x80; WINDOW]) == 0
}

/// `str::from_utf8` with a quicker way for ASCII, which nearly all Kubernetes text is.
#[inline(always)]
pub(crate) fn from_utf8(bytes: &[u8]) -> Option<&str> {
    if is_ascii(bytes) {
        // SAFETY: ASCII is UTF-8.
        return Some(unsafe { str::from_utf8_unchecked(bytes) });
    }
    str::from_utf8(bytes).ok()
}

/// Up to 15 bytes, padded with zeros. Overlapping loads avoid a call to `memcpy`.
#[inline(always)]
fn load_short(bytes: &[u8]) -> u128 {
    let len = bytes.len();
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u128::from(u64::from_le_bytes(*first)) | u128::from(u64::from_le_bytes(*last) >> 8 >> ((15 - len) * 8)) << 64
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        (u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << ((len - 4) * 8)).into()
    } else if len > 0 {
        let byte = |at: usize| u64::from(bytes[at]) << (at * 8);
        (byte(0) | byte(len / 2) | byte(len - 1)).into()
    } else {
        0
    }
}
