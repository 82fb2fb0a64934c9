//! JSON text as a tree. A node is a slice of the text, so it has its source position and its spelling, and nothing is
//! decoded until it is asked for. A YAML document is such a tree too, with a table from its offsets to lines.

use std::borrow::Cow;

use super::scan::{self, Depth};
use super::skim::end_of_container;
use crate::syntax::Fault;

/// Checked text with an index of its objects and lists, so that a walk to any depth stays linear.
pub(crate) struct Tree<'a> {
    text: &'a [u8],
    containers: Vec<Container>,
}

#[derive(Clone, Copy, Default)]
struct Container {
    len: usize,
    /// How many of those that follow it in the index are inside it.
    inner: usize,
}

impl<'a> Tree<'a> {
    pub(crate) fn parse(input: &'a [u8], max_depth: usize) -> Result<Self, Fault> {
        Self::of_checked(scan::check(input, max_depth)?, max_depth)
    }

    /// For one value that is known to be JSON, as a writer's output is.
    pub(crate) fn of_checked(text: &'a [u8], max_depth: usize) -> Result<Self, Fault> {
        let (mut at, mut containers, mut open) = (0, Vec::new(), Vec::with_capacity(16));
        while let Some(&byte) = text.get(at) {
            at += 1;
            if byte == b'"' {
                at = scan::skip_string(text, at)?;
            } else if let b'{' | b'[' = byte {
                if open.len() == max_depth {
                    scan::check(text, max_depth)?;
                }
                open.push((containers.len(), at - 1));
                containers.push(Container::default());
            } else if let b'}' | b']' = byte
                && let Some((index, start)) = open.pop()
            {
                containers[index] = Container { len: at - start, inner: containers.len() - index - 1 };
            }
        }
        Ok(Self { text, containers })
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node { text: self.text, containers: self.containers.get(1..).unwrap_or_default() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) text: &'a [u8],
    /// The index of what is inside it, if it comes from a [`Tree`].
    containers: &'a [Container],
}

pub(crate) struct Child<'a> {
    /// Empty for an item.
    pub(crate) key: Cow<'a, str>,
    /// The text between the bracket or comma and the value: spacing, and a member's key and colon.
    pub(crate) lead: &'a [u8],
    pub(crate) value: Node<'a>,
}

impl<'a> Node<'a> {
    /// For a look into text that may be unchecked. Bad syntax is the decoder's to report: the children end at it, or
    /// have it inside them. Finding each one takes a pass over it.
    pub(crate) fn of(text: &'a [u8]) -> Self {
        Self { text: &text[scan::whitespace(text, 0)..], containers: &[] }
    }

    pub(crate) fn is_object(self) -> bool {
        self.text.starts_with(b"{")
    }

    pub(crate) fn is_list(self) -> bool {
        self.text.starts_with(b"[")
    }

    pub(crate) fn is_null(self) -> bool {
        self.text == b"null"
    }

    pub(crate) fn as_string(self) -> Option<Cow<'a, str>> {
        scan::string(self.text.strip_prefix(b"\"")?, 0).ok().map(|(text, _)| text)
    }

    /// Of an object or a list: the spacing before the closing bracket, and that bracket.
    pub(crate) fn closing(self) -> &'a [u8] {
        &self.text[self.text[..self.text.len() - 1].trim_ascii_end().len()..]
    }

    /// An object's members or a list's items.
    pub(crate) fn children(self) -> Children<'a> {
        self.children_if(self.is_object() || self.is_list())
    }

    /// Empty for anything but an object.
    pub(crate) fn members(self) -> Children<'a> {
        self.children_if(self.is_object())
    }

    /// Empty for anything but a list.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.children_if(self.is_list()).map(|child| child.value)
    }

    fn children_if(self, has_any: bool) -> Children<'a> {
        let rest = if has_any { &self.text[1..] } else { &[] };
        Children { rest, containers: self.containers, has_keys: self.is_object() }
    }

    /// Of a repeated key, the last value.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.members().filter(|member| member.key == key).last().map(|member| member.value)
    }

    /// Of a repeated key, the first value: the search stops there.
    pub(crate) fn first(self, key: &str) -> Option<Self> {
        self.members().find(|member| member.key == key).map(|member| member.value)
    }
}

pub(crate) struct Children<'a> {
    /// What follows the bracket or the comma before the next child.
    rest: &'a [u8],
    containers: &'a [Container],
    has_keys: bool,
}

impl<'a> Iterator for Children<'a> {
    type Item = Child<'a>;

    #[inline]
    fn next(&mut self) -> Option<Child<'a>> {
        let text = Some(std::mem::take(&mut self.rest)).filter(|text| !matches!(text, [] | [b'}']))?;
        let after = |sign: u8, at: usize| {
            let at = scan::whitespace(text, at);
            (text.get(at) == Some(&sign)).then_some(at + 1)
        };
        let (mut key, mut at) = (Cow::Borrowed(""), 0);
        if self.has_keys {
            (key, at) = scan::string(text, after(b'"', 0)?).ok()?;
            at = after(b':', at)?;
        }
        let start = scan::whitespace(text, at);
        let (end, containers) = match (text.get(start)?, self.containers) {
            (b']', _) => return None,
            (b'{' | b'[', [container, later @ ..]) => {
                let inner;
                (inner, self.containers) = later.split_at(container.inner);
                (start + container.len, inner)
            }
            (b'{' | b'[', []) => (end_of_container(text, start)?, &[][..]),
            (b'"', _) => (scan::skip_string(text, start + 1).ok()?, &[][..]),
            _ => (scan::skip_value(text, start, Depth::UNLIMITED).ok()?.end, &[][..]),
        };
        self.rest = after(b',', end).map_or(&[], |next| &text[next..]);
        Some(Child { key, lead: &text[..start], value: Node { text: &text[start..end], containers } })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(node: Node<'_>) -> String {
        let children: Vec<_> = node.children().map(|child| format!("{}={}", child.key, outline(child.value))).collect();
        format!("{}<{}>", String::from_utf8_lossy(node.text), children.join("|"))
    }

    #[test]
    fn a_node_has_the_same_children_with_and_without_the_index() {
        let text = br#"{ "a\u0062" : [ {}, [ ], [1, {"}": "]"}] , null], "c":{"d":{"e":-1.5e3}}, "f": "{" }"#;
        let tree = Tree::parse(text, 8).unwrap();
        assert_eq!(outline(tree.root()), outline(Node::of(text)));
        assert_eq!(tree.root().get("ab").unwrap().items().nth(2).unwrap().text, br#"[1, {"}": "]"}]"#);
        assert_eq!(tree.root().members().map(|member| member.key).collect::<Vec<_>>(), ["ab", "c", "f"]);
    }
}
