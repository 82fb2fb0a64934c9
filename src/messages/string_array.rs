//! The messages that are plain arrays of strings in JSON: Verbs and ExtraValue.

/// Lets such a message be used like the `Vec` inside it.
macro_rules! string_array {
    ($name:ident) => {
        impl std::ops::Deref for $name {
            type Target = Vec<$crate::values::string::Str>;

            fn deref(&self) -> &Self::Target {
                &self.items
            }
        }

        impl std::ops::DerefMut for $name {
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.items
            }
        }

        impl<S: Into<$crate::values::string::Str>> FromIterator<S> for $name {
            fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
                Self { items: items.into_iter().map(Into::into).collect(), ..Self::default() }
            }
        }

        impl<S: Into<$crate::values::string::Str>> From<Vec<S>> for $name {
            fn from(items: Vec<S>) -> Self {
                items.into_iter().collect()
            }
        }

        impl<S: Into<$crate::values::string::Str>, const N: usize> From<[S; N]> for $name {
            fn from(items: [S; N]) -> Self {
                items.into_iter().collect()
            }
        }

        impl<'a> IntoIterator for &'a $name {
            type Item = &'a $crate::values::string::Str;
            type IntoIter = std::slice::Iter<'a, $crate::values::string::Str>;

            fn into_iter(self) -> Self::IntoIter {
                self.items.iter()
            }
        }
    };
}
pub(crate) use string_array;
