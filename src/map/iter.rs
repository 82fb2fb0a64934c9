use std::collections::btree_map;
use std::iter::FusedIterator;
use std::{slice, vec};

use super::Map;
use super::storage::Either;
use crate::Str;

/// The entries of a [`Map`], from [`Map::iter`].
#[derive(Debug)]
pub struct Iter<'a, V>(pub(super) Either<slice::Iter<'a, (Str, V)>, btree_map::Iter<'a, Str, V>>);

/// The entries of a [`Map`], from [`Map::iter_mut`].
#[derive(Debug)]
pub struct IterMut<'a, V>(pub(super) Either<slice::IterMut<'a, (Str, V)>, btree_map::IterMut<'a, Str, V>>);

/// The owned entries of a [`Map`].
#[derive(Debug)]
pub struct IntoIter<V>(Either<vec::IntoIter<(Str, V)>, btree_map::IntoIter<Str, V>>);

impl<V> Clone for Iter<'_, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

macro_rules! iterator {
    ($name:ident<$($life:lifetime,)? V>, $item:ty, $from_pair:expr) => {
        impl<$($life,)? V> Iterator for $name<$($life,)? V> {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                match &mut self.0 {
                    Either::Slice(pairs) => pairs.next().map($from_pair),
                    Either::Tree(entries) => entries.next(),
                }
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                match &self.0 {
                    Either::Slice(pairs) => pairs.size_hint(),
                    Either::Tree(entries) => entries.size_hint(),
                }
            }
        }

        impl<$($life,)? V> DoubleEndedIterator for $name<$($life,)? V> {
            fn next_back(&mut self) -> Option<$item> {
                match &mut self.0 {
                    Either::Slice(pairs) => pairs.next_back().map($from_pair),
                    Either::Tree(entries) => entries.next_back(),
                }
            }
        }

        impl<$($life,)? V> ExactSizeIterator for $name<$($life,)? V> {}
        impl<$($life,)? V> FusedIterator for $name<$($life,)? V> {}
    };
}

iterator!(Iter<'a, V>, (&'a Str, &'a V), |pair| (&pair.0, &pair.1));
iterator!(IterMut<'a, V>, (&'a Str, &'a mut V), |pair| (&pair.0, &mut pair.1));
iterator!(IntoIter<V>, (Str, V), std::convert::identity);

impl<V> IntoIterator for Map<V> {
    type Item = (Str, V);
    type IntoIter = IntoIter<V>;

    fn into_iter(mut self) -> IntoIter<V> {
        IntoIter(match self.0.edit() {
            Either::Slice(entries) => Either::Slice(std::mem::take(entries).into_iter()),
            Either::Tree(tree) => Either::Tree(std::mem::take(tree).into_iter()),
        })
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
