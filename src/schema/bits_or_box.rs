//! One word that holds either some bits or a box, so that marking a struct's zeros needs no allocation.
//!
//! Invariant: if the word's lowest bit is set, the rest is a leaked `Box<T>` that this word owns. Otherwise it is no
//! pointer, and the rest are the bits. `docs/performance.md` has what this gains.
#![allow(unsafe_code)]

use std::ptr;

const BOXED: usize = 1;

pub(super) struct BitsOrBox<T>(*mut T);

// SAFETY: it owns its `T`, as a box does.
unsafe impl<T: Send> Send for BitsOrBox<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for BitsOrBox<T> {}

impl<T> BitsOrBox<T> {
    /// `None` if they do not fit in this processor's word.
    #[inline]
    pub(super) fn from_bits(bits: u64) -> Option<Self> {
        let word = usize::try_from(bits).ok()?.checked_mul(2)?;
        Some(Self(ptr::without_provenance_mut(word)))
    }

    pub(super) fn from_box(value: Box<T>) -> Self {
        const { assert!(align_of::<T>() > BOXED) };
        Self(Box::into_raw(value).map_addr(|address| address | BOXED))
    }

    #[inline]
    fn pointer(&self) -> Option<*mut T> {
        if self.0.addr() & BOXED == 0 { None } else { Some(self.0.map_addr(|address| address & !BOXED)) }
    }

    /// Zero if it holds a box.
    #[inline]
    pub(super) fn bits(&self) -> u64 {
        if self.pointer().is_some() { 0 } else { self.0.addr() as u64 / 2 }
    }

    #[inline]
    pub(super) fn get(&self) -> Option<&T> {
        // SAFETY: the module's invariant.
        Some(unsafe { &*self.pointer()? })
    }

    /// Makes a box of the bits, if there is none yet.
    pub(super) fn get_or_box(&mut self, make: impl FnOnce(u64) -> T) -> &mut T {
        if self.pointer().is_none() {
            *self = Self::from_box(Box::new(make(self.bits())));
        }
        // SAFETY: it holds a box now, and `self` is borrowed exclusively.
        unsafe { &mut *self.0.map_addr(|address| address & !BOXED) }
    }
}

impl<T> Default for BitsOrBox<T> {
    #[inline]
    fn default() -> Self {
        Self(ptr::null_mut())
    }
}

impl<T: Clone> Clone for BitsOrBox<T> {
    #[inline]
    fn clone(&self) -> Self {
        #[cold]
        #[inline(never)]
        fn boxed_copy<T: Clone>(value: &T) -> BitsOrBox<T> {
            BitsOrBox::from_box(Box::new(value.clone()))
        }
        match self.get() {
            Some(value) => boxed_copy(value),
            None => Self(self.0),
        }
    }
}

/// Every message has one and nearly none is a box, so only the check is inlined.
impl<T> Drop for BitsOrBox<T> {
    #[inline]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn release<T>(word: &mut BitsOrBox<T>) {
            if let Some(pointer) = word.pointer() {
                // SAFETY: the module's invariant, and the word is not used again.
                drop(unsafe { Box::from_raw(pointer) });
            }
        }
        if self.0.addr() & BOXED != 0 {
            release(self);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn bits_move_into_a_box_that_is_cloned_and_freed() {
        let counted = Rc::new(());
        let mut word = BitsOrBox::from_bits(5).unwrap();
        assert_eq!((word.clone().bits(), word.get()), (5, None));
        word.get_or_box(|bits| (bits, counted.clone())).0 += 1;
        let copy = word.clone();
        assert_eq!((copy.bits(), copy.get().unwrap().0, Rc::strong_count(&counted)), (0, 6, 3));
        drop((word, copy));
        assert_eq!(Rc::strong_count(&counted), 1);
        assert!(BitsOrBox::<u64>::from_bits(u64::MAX).is_none());
    }
}
