//! Pointers, lists and maps, whatever they hold.

use super::{Mut, Ref, Reflect, Value};
use crate::values::{Map, Str};

pub trait Pointer: 'static {
    fn target(&self) -> Option<Ref<'_>>;
    fn target_or_default(&mut self) -> Mut<'_>;
    fn unset(&mut self);
}

/// A pointer to a value type is not boxed.
macro_rules! unboxed_pointer {
    ($leaf:ty) => {
        impl $crate::schema::reflect::Pointer for Option<$leaf> {
            fn target(&self) -> Option<$crate::schema::reflect::Ref<'_>> {
                self.as_ref().map($crate::schema::reflect::Value::as_reflected)
            }

            fn target_or_default(&mut self) -> $crate::schema::reflect::Mut<'_> {
                $crate::schema::reflect::Value::as_slot(self.get_or_insert_default())
            }

            fn unset(&mut self) {
                *self = None;
            }
        }

        $crate::schema::reflect::container_value!(Pointer, Option<$leaf>);
    };
}
pub(crate) use unboxed_pointer;

macro_rules! container_value {
    ($variant:ident, $container:ty $(, $($bounds:tt)+)?) => {
        impl$(<$($bounds)+>)? $crate::schema::reflect::Value for $container {
            #[inline]
            fn as_reflected(&self) -> $crate::schema::reflect::Ref<'_> {
                $crate::schema::reflect::Ref::$variant(self)
            }

            #[inline]
            fn as_slot(&mut self) -> $crate::schema::reflect::Mut<'_> {
                $crate::schema::reflect::Mut::$variant(self)
            }
        }
    };
}
pub(crate) use container_value;

container_value!(Pointer, Option<Box<T>>, T: Reflect + Default);
container_value!(List, Vec<T>, T: Value);
container_value!(Map, Map<T>, T: Value);

#[expect(clippy::manual_map, reason = "this is compiled once per message, and a closure would add to that")]
impl<T: Reflect + Default> Pointer for Option<Box<T>> {
    #[inline]
    fn target(&self) -> Option<Ref<'_>> {
        match self {
            Some(message) => Some(Ref::Message(&**message)),
            None => None,
        }
    }

    fn target_or_default(&mut self) -> Mut<'_> {
        match self {
            Some(message) => Mut::Message(&mut **message),
            None => {
                *self = Some(Box::default());
                self.target_or_default()
            }
        }
    }

    fn unset(&mut self) {
        *self = None;
    }
}

pub trait List: 'static {
    fn count(&self) -> usize;
    fn item_size(&self) -> usize;
    fn item(&self, at: usize) -> Ref<'_>;
    /// The item at a position up to the count; at the count, a new one.
    fn item_or_push(&mut self, at: usize) -> Mut<'_>;
    /// Gives a new list room for exactly this many items; cuts any other to them, and to no spare room.
    fn set_capacity(&mut self, capacity: usize);
}

impl<T: Value> List for Vec<T> {
    #[inline]
    fn count(&self) -> usize {
        self.len()
    }

    fn item_size(&self) -> usize {
        const { size_of::<T>() }
    }

    fn item(&self, at: usize) -> Ref<'_> {
        self.as_slice()[at].as_reflected()
    }

    fn item_or_push(&mut self, at: usize) -> Mut<'_> {
        if at == self.len() {
            self.push(T::default());
        }
        self.as_mut_slice()[at].as_slot()
    }

    fn set_capacity(&mut self, capacity: usize) {
        if self.capacity() == 0 {
            *self = Self::with_capacity(capacity);
        } else {
            self.truncate(capacity);
            self.shrink_to_fit();
        }
    }
}

pub trait Entries: 'static {
    fn count(&self) -> usize;
    fn entry_size(&self) -> usize;
    fn entries(&self) -> Box<dyn Iterator<Item = (&Str, Ref<'_>)> + '_>;
    fn value_of(&self, key: &str) -> Option<Ref<'_>>;
    fn slots(&mut self) -> Box<dyn Iterator<Item = Mut<'_>> + '_>;
    /// The value of a key, which is added if it is new.
    fn place(&mut self, key: Str) -> &mut dyn Place;
    fn remove_all(&mut self);
    /// Lets `add` add entries, which is faster than to place each. `likely_count` is a guess at how many.
    fn add_all(&mut self, likely_count: usize, add: &mut dyn FnMut(&mut dyn NewEntries));
}

/// Of two entries with one key, the later wins.
pub trait NewEntries {
    fn empty_value_for(&mut self, key: Str) -> Mut<'_>;
}

impl<V: Value> NewEntries for (Vec<(Str, V)>, usize) {
    fn empty_value_for(&mut self, key: Str) -> Mut<'_> {
        let (entries, likely_count) = self;
        if entries.capacity() == 0 {
            *entries = Vec::with_capacity((*likely_count).max(1));
        }
        let at = entries.len();
        entries.push((key, V::default()));
        entries[at].1.as_slot()
    }
}

struct Placed<'a>(&'a mut dyn Entries);

impl NewEntries for Placed<'_> {
    fn empty_value_for(&mut self, key: Str) -> Mut<'_> {
        self.0.place(key).emptied()
    }
}

pub trait Place {
    fn emptied(&mut self) -> Mut<'_>;
}

impl<V: Value> Place for V {
    fn emptied(&mut self) -> Mut<'_> {
        *self = V::default();
        self.as_slot()
    }
}

impl<V: Value> Entries for Map<V> {
    fn count(&self) -> usize {
        self.len()
    }

    fn entry_size(&self) -> usize {
        size_of::<(Str, V)>()
    }

    fn entries(&self) -> Box<dyn Iterator<Item = (&Str, Ref<'_>)> + '_> {
        Box::new(self.iter().map(|(key, value)| (key, value.as_reflected())))
    }

    fn value_of(&self, key: &str) -> Option<Ref<'_>> {
        self.get(key).map(V::as_reflected)
    }

    fn slots(&mut self) -> Box<dyn Iterator<Item = Mut<'_>> + '_> {
        Box::new(self.values_mut().map(V::as_slot))
    }

    fn place(&mut self, key: Str) -> &mut dyn Place {
        self.entry(key).or_default()
    }

    fn remove_all(&mut self) {
        self.clear();
    }

    fn add_all(&mut self, likely_count: usize, add: &mut dyn FnMut(&mut dyn NewEntries)) {
        // Sorting all entries anew for each repeated key of the input would be quadratic.
        if !self.is_empty() {
            return add(&mut Placed(self));
        }
        let mut new = (Vec::new(), likely_count);
        add(&mut new);
        *self = Self::from_entries(new.0);
    }
}
