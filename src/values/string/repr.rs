//! The storage behind [`Str`](super::Str): two words, in one of five forms.
//!
//! Invariant, by the tag in the last byte:
//! - `0..=15`: the first `tag` bytes of the struct itself are UTF-8, and the rest before the tag are zero.
//! - Any other: `pointer` and the length in `rest` are a live, non-empty `str`. `Owned` is a leaked `Box<str>`.
//!   `Grown` starts a leaked boxed slice whose length is the text's, rounded up to a power of two.
//!   `Shared` lies in a [`Block`], starts the offset in `rest` after it, and holds one of its references.
//!
//! Only this module and `blocks` build one. `docs/performance.md` has what this gains.
#![allow(unsafe_code)]

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};

use super::blocks::Block;

pub(crate) const INLINE_CAPACITY: usize = 15;
/// The bytes that one inline string is read or written with: a whole `Repr`.
pub(crate) const WINDOW: usize = INLINE_CAPACITY + 1;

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
pub(super) enum Tag {
    L0, L1, L2, L3, L4, L5, L6, L7, L8, L9, L10, L11, L12, L13, L14, L15,
    Static, Owned, Shared, Grown,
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
    ///
    /// # Safety
    /// The three hold the module's invariant for a string that is not inline.
    #[inline(always)]
    pub(super) const unsafe fn outside(pointer: *const u8, rest: usize, tag: Tag) -> Self {
        let [rest @ .., _] = (rest as u64).to_le_bytes();
        Self { pointer: Word { pointer }, rest, tag }
    }

    pub(super) const fn from_static(text: &'static str) -> Self {
        // SAFETY: the text is not empty, and lives for ever.
        if text.is_empty() { Self::EMPTY } else { unsafe { Self::outside(text.as_ptr(), text.len(), Tag::Static) } }
    }

    pub(super) fn from_box(text: Box<str>) -> Self {
        let len = text.len();
        // SAFETY: the box is leaked, and is too long to be empty.
        Self::inline(&text).unwrap_or_else(|| unsafe { Self::outside(Box::into_raw(text).cast(), len, Tag::Owned) })
    }

    /// The room doubles, so that appending takes constant time on average.
    pub(super) fn push_str(&mut self, text: &str) {
        let (old_len, len) = (self.len(), self.len() + text.len());
        if text.is_empty() {
            return;
        }
        if len <= INLINE_CAPACITY {
            *self = Self::from_box([self.as_str(), text].concat().into());
            return;
        }
        let is_in_place = self.tag == Tag::Grown && len <= old_len.next_power_of_two();
        // SAFETY: either way `start` has room for `len` bytes, which end up as two `str`s, and is in a slice of the
        // length that `Grown` needs. Nothing else refers to that slice.
        unsafe {
            let start: *mut u8 = if is_in_place {
                self.pointer.pointer.cast_mut()
            } else {
                let start = Box::into_raw(Box::<[u8]>::new_uninit_slice(len.next_power_of_two())).cast();
                ptr::copy_nonoverlapping(self.as_str().as_ptr(), start, old_len);
                *self = Self::EMPTY;
                start
            };
            ptr::copy_nonoverlapping(text.as_ptr(), start.add(old_len), text.len());
            self.set_outside(start, len, Tag::Grown);
        }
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
    ///
    /// # Safety
    /// As for [`Self::outside`].
    #[inline(always)]
    pub(super) unsafe fn set_outside(&mut self, pointer: *const u8, rest: usize, tag: Tag) {
        self.pointer = Word { pointer };
        // SAFETY: the second word is `rest` and then the tag.
        unsafe { ptr::from_mut(self).cast::<u64>().add(1).write((rest as u64 | (tag as u64) << 56).to_le()) };
    }

    /// What it held is not dropped.
    #[inline(always)]
    pub(super) fn set_static(&mut self, text: &'static str) {
        if !text.is_empty() {
            // SAFETY: the text is not empty, and lives for ever.
            unsafe { self.set_outside(text.as_ptr(), text.len(), Tag::Static) };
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
    pub(super) fn is_allocated(&self) -> bool {
        self.tag > Tag::Static
    }

    #[inline(always)]
    fn len(&self) -> usize {
        match self.tag {
            Tag::Static | Tag::Owned | Tag::Grown => self.rest(),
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
        unsafe {
            if self.tag == Tag::Shared {
                Block::release(self.block(), 1);
            } else if self.tag == Tag::Owned {
                drop(self.take_box());
            } else {
                let start = self.pointer.pointer.cast_mut().cast::<MaybeUninit<u8>>();
                drop(Box::from_raw(ptr::slice_from_raw_parts_mut(start, self.rest().next_power_of_two())));
            }
        }
    }
}

impl Clone for Repr {
    #[inline]
    fn clone(&self) -> Self {
        match self.tag {
            Tag::Owned | Tag::Grown => return Self::from_box(self.as_str().into()),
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
        if self.is_allocated() {
            self.release();
        }
    }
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
