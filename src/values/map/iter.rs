use std::collections::btree_map;
use std::iter::FusedIterator;
use std::{slice, vec};

use super::Map;
use super::storage::Either;
use crate::values::Str;

/// The entries of a [`Map`], from [`Map::iter`].
pub struct Iter<'a, V>(pub(super) Pairs<'a, V>);

/// The entries of a [`Map`], from [`Map::iter_mut`].
pub struct IterMut<'a, V>(pub(super) slice::IterMut<'a, (Str, V)>);

/// The owned entries of a [`Map`].
pub struct IntoIter<V>(vec::IntoIter<(Str, V)>);

pub(super) type Pairs<'a, V> = Either<slice::Iter<'a, (Str, V)>, (&'a [(Str, V)], btree_map::Values<'a, Str, usize>)>;

impl<'a, V> Pairs<'a, V> {
    #[inline]
    fn next(&mut self) -> Option<&'a (Str, V)> {
        match self {
            Self::Slice(pairs) => pairs.next(),
            Self::Indexed((pairs, positions)) => pairs.get(*positions.next()?),
        }
    }

    fn next_back(&mut self) -> Option<&'a (Str, V)> {
        match self {
            Self::Slice(pairs) => pairs.next_back(),
            Self::Indexed((pairs, positions)) => pairs.get(*positions.next_back()?),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Slice(pairs) => pairs.size_hint(),
            Self::Indexed((_, positions)) => positions.size_hint(),
        }
    }
}

impl<V> Clone for Iter<'_, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

macro_rules! iterator {
    ($name:ident<$($life:lifetime,)? V>, $item:ty) => {
        impl<$($life,)? V> Iterator for $name<$($life,)? V> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                let (key, value) = self.0.next()?;
                Some((key, value))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }
        }

        impl<$($life,)? V> DoubleEndedIterator for $name<$($life,)? V> {
            fn next_back(&mut self) -> Option<$item> {
                let (key, value) = self.0.next_back()?;
                Some((key, value))
            }
        }

        impl<$($life,)? V> ExactSizeIterator for $name<$($life,)? V> {}
        impl<$($life,)? V> FusedIterator for $name<$($life,)? V> {}
    };
}

iterator!(Iter<'a, V>, (&'a Str, &'a V));
iterator!(IterMut<'a, V>, (&'a Str, &'a mut V));
iterator!(IntoIter<V>, (Str, V));

impl<V> IntoIterator for Map<V> {
    type Item = (Str, V);
    type IntoIter = IntoIter<V>;

    fn into_iter(mut self) -> IntoIter<V> {
        IntoIter(self.0.take_sorted().into_iter())
    }
}

impl<'a, V> IntoIterator for &'a Map<V> {
    type Item = (&'a Str, &'a V);
    type IntoIter = Iter<'a, V>;

    #[inline]
    fn into_iter(self) -> Iter<'a, V> {
        self.iter()
    }
}

impl<'a, V> IntoIterator for &'a mut Map<V> {
    type Item = (&'a Str, &'a mut V);
    type IntoIter = IterMut<'a, V>;

    fn into_iter(self) -> IterMut<'a, V> {
        self.iter_mut()
    }
}

/// The entries are not shown, since one may be a copy of a Secret.
macro_rules! debug {
    ($($name:ident $(<$life:lifetime>)?),*) => {$(
        impl<V> std::fmt::Debug for $name<$($life,)? V> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
debug!(Iter<'_>, IterMut<'_>, IntoIter);
