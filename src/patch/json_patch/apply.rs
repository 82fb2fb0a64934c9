//! Carrying out a JSON patch's operations.

use std::borrow::Cow;

use serde_json::Value;

use crate::patch::body::Patch;
use crate::patch::draft::{Absent, Draft, MAX_DEPTH, Scalar, Shape};
use crate::patch::error::PatchError;
use crate::schema::DecodeOptions;
use crate::syntax::Limit;

/// About what one value, and one object's table of members, take in a `serde_json::Value`.
const VALUE_SIZE: usize = 32;
const TABLE_SIZE: usize = 640;

pub(in crate::patch) fn apply<'a>(
    document: Draft<'a>,
    patch: &'a Patch,
    absent: Absent,
) -> Result<Draft<'a>, PatchError> {
    let Value::Array(operations) = patch.as_value() else {
        return Err(PatchError::Invalid {
            path: String::new(),
            message: "a JSON patch is a list of operations".into(),
        });
    };
    let mut budget = Budget { inputs: [document.clone(), Draft::Value(patch.as_value())], limit: None, spent: 0 };
    let mut document = document;
    for (position, body) in operations.iter().enumerate() {
        Operation { position, body, absent, is_strict: patch.is_strict }.run(&mut document, &mut budget)?;
    }
    Ok(document)
}

/// Bounds what `copy` adds, and with it the time spent on measuring what `move` takes deeper.
struct Budget<'a> {
    inputs: [Draft<'a>; 2],
    limit: Option<usize>,
    spent: usize,
}

impl Budget<'_> {
    fn spend(&mut self, size: usize, at: &Pointer<'_>) -> Result<(), PatchError> {
        let options = DecodeOptions::new();
        self.spent = self.spent.saturating_add(size);
        if self.spent <= options.size_limit(0) {
            return Ok(());
        }
        let input_len = || self.inputs.iter().map(|input| input.to_text(0).len()).sum();
        let limit = *self.limit.get_or_insert_with(|| options.size_limit(input_len()));
        if self.spent > limit { Err(PatchError::over_limit(Limit::DecodedSize, limit, at.path())) } else { Ok(()) }
    }
}

/// The levels in a value, and its size once decoded.
fn measure(node: &Draft<'_>) -> (usize, usize) {
    let add = |(levels, size): (usize, usize), child: &Draft<'_>| {
        let inner = measure(child);
        (levels.max(inner.0 + 1), size + inner.1)
    };
    match (node.shape(), node.scalar()) {
        (Shape::Object, _) => {
            let members = node.members();
            let keys: usize = members.keys().map(|key| VALUE_SIZE + key.len()).sum();
            members.values().fold((1, VALUE_SIZE + keys + if keys == 0 { 0 } else { TABLE_SIZE }), add)
        }
        (Shape::List, _) => node.items().iter().fold((1, VALUE_SIZE), add),
        (_, Some(Scalar::String(text))) => (0, VALUE_SIZE + text.len()),
        (_, Some(Scalar::Float(_))) => (0, VALUE_SIZE + node.to_text(0).len()),
        _ => (0, VALUE_SIZE),
    }
}

/// RFC 6901.
struct Pointer<'a> {
    text: &'a str,
    tokens: Vec<Cow<'a, str>>,
}

impl<'a> Pointer<'a> {
    fn parse(text: &'a str) -> Result<Self, &'static str> {
        if !text.is_empty() && !text.starts_with('/') {
            return Err("a JSON pointer starts with `/`");
        }
        if !text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1'])) {
            return Err("in a JSON pointer, `~` is written `~0` and `/` is written `~1`");
        }
        let unescape = |token: &'a str| match token.contains('~') {
            true => Cow::Owned(token.replace("~1", "/").replace("~0", "~")),
            false => Cow::Borrowed(token),
        };
        Ok(Self { text, tokens: text.split('/').skip(1).map(unescape).collect() })
    }

    fn path(&self) -> String {
        self.text.escape_debug().to_string()
    }
}

struct Operation<'a> {
    position: usize,
    body: &'a Value,
    absent: Absent,
    is_strict: bool,
}

impl<'a> Operation<'a> {
    fn run(&self, document: &mut Draft<'a>, budget: &mut Budget<'a>) -> Result<(), PatchError> {
        let name = self.field("op")?.as_str().unwrap_or_default();
        let to = self.pointer("path")?;
        if self.absent == Absent::MayBeZero {
            if name == "test" {
                return Ok(());
            }
            self.fill_in_zeros(document, &to);
        }
        match name {
            "add" => self.add(document, &to, self.value_for(&to)?),
            "remove" => self.remove(document, &to).map(drop),
            "replace" if !self.is_strict && self.is_in_object(document, &to) => {
                self.add(document, &to, self.value_for(&to)?)
            }
            "replace" => {
                let value = self.value_for(&to)?;
                *self.find(document, &to.tokens).ok_or_else(|| self.missing(&to))? = value;
                Ok(())
            }
            "move" => self.relocate(document, &self.pointer("from")?, &to, budget),
            "copy" => {
                let from = self.pointer("from")?;
                let source = self.find(document, &from.tokens).ok_or_else(|| self.missing(&from))?;
                budget.spend(fit(source, &to)?, &to)?;
                let copy = source.clone();
                self.add(document, &to, copy)
            }
            "test" => {
                let expected = Draft::Value(self.field("value")?);
                let holds = match self.find(document, &to.tokens) {
                    Some(found) => found.equals_by(&expected, Scalar::has_same_worth),
                    // To a server an absent member is null, which controllers rely on before adding a first finalizer.
                    None => expected.shape() == Shape::Null && self.is_in_object(document, &to),
                };
                if holds { Ok(()) } else { Err(PatchError::TestFailed { path: to.path(), operation: self.position }) }
            }
            _ => Err(self.malformed("op", "expected add, remove, replace, move, copy or test")),
        }
    }

    /// Adds the members on the way to a place. The patch has passed on Go's JSON, so they are zeros that Go writes.
    fn fill_in_zeros(&self, mut node: &mut Draft<'a>, to: &Pointer<'a>) {
        for token in &to.tokens {
            if let Draft::Object(members) = node.open()
                && members.get_mut(&**token).is_none()
            {
                members.insert(token.clone(), Draft::Object(Default::default()));
            }
            let Some(inner) = self.find(node, std::slice::from_ref(token)) else { return };
            node = inner;
        }
    }

    /// A position in a list, of which there are `count`. To a server, a negative one counts from the end.
    fn index(&self, token: &str, count: usize) -> Option<usize> {
        let is_plain = token.bytes().all(|byte| byte.is_ascii_digit()) && (token == "0" || !token.starts_with('0'));
        let position: isize = token.parse().ok().filter(|_| is_plain || !self.is_strict)?;
        usize::try_from(position).ok().or(count.checked_add_signed(position))
    }

    fn find<'n>(&self, root: &'n mut Draft<'a>, tokens: &[Cow<'a, str>]) -> Option<&'n mut Draft<'a>> {
        tokens.iter().try_fold(root, |node, token| match node.open() {
            Draft::Object(members) => members.get_mut(&**token),
            Draft::List(items) => items.get_mut(self.index(token, items.len())?),
            _ => None,
        })
    }

    fn is_in_object(&self, document: &mut Draft<'a>, at: &Pointer<'a>) -> bool {
        let parent = at.tokens.split_last().and_then(|(_, parent)| self.find(document, parent));
        parent.is_some_and(|parent| parent.shape() == Shape::Object)
    }

    fn add(&self, document: &mut Draft<'a>, to: &Pointer<'a>, value: Draft<'a>) -> Result<(), PatchError> {
        let Some((last, parent)) = to.tokens.split_last() else {
            *document = value;
            return Ok(());
        };
        match self.find(document, parent).map(Draft::open) {
            Some(Draft::Object(members)) => {
                members.insert(last.clone(), value);
                Ok(())
            }
            Some(Draft::List(items)) => {
                let at = if last == "-" { Some(items.len()) } else { self.index(last, items.len() + 1) };
                at.and_then(|at| items.insert(at, value)).ok_or_else(|| self.fails(to, "the list has no such position"))
            }
            _ => Err(self.fails(to, "there is no object or list to add to")),
        }
    }

    fn remove(&self, document: &mut Draft<'a>, at: &Pointer<'a>) -> Result<Draft<'a>, PatchError> {
        let (last, parent) = at.tokens.split_last().ok_or_else(|| self.fails(at, "the document cannot be removed"))?;
        let removed = match self.find(document, parent).map(Draft::open) {
            Some(Draft::Object(members)) => members.remove(&**last),
            Some(Draft::List(items)) => self.index(last, items.len()).and_then(|at| items.remove(at)),
            _ => None,
        };
        removed.ok_or_else(|| self.missing(at))
    }

    fn relocate(
        &self,
        document: &mut Draft<'a>,
        from: &Pointer<'a>,
        to: &Pointer<'a>,
        budget: &mut Budget<'a>,
    ) -> Result<(), PatchError> {
        if to.tokens == from.tokens {
            return self.find(document, &from.tokens).map(drop).ok_or_else(|| self.missing(from));
        }
        if to.tokens.starts_with(&from.tokens) {
            return Err(self.fails(to, "a value cannot be moved into itself"));
        }
        let value = self.remove(document, from)?;
        if to.tokens.len() > from.tokens.len() {
            budget.spend(fit(&value, to)?, to)?;
        }
        self.add(document, to, value)
    }

    fn value_for(&self, to: &Pointer<'a>) -> Result<Draft<'a>, PatchError> {
        let value = Draft::Value(self.field("value")?);
        fit(&value, to).map(|_| value)
    }

    fn field(&self, name: &str) -> Result<&'a Value, PatchError> {
        self.body.get(name).ok_or_else(|| self.malformed(name, "the operation needs this field"))
    }

    fn pointer(&self, name: &str) -> Result<Pointer<'a>, PatchError> {
        let text = self.field(name)?.as_str().ok_or("expected a string");
        text.and_then(Pointer::parse).map_err(|message| self.malformed(name, message))
    }

    fn malformed(&self, field: &str, message: &str) -> PatchError {
        PatchError::Invalid { path: format!("[{}].{field}", self.position), message: message.into() }
    }

    fn fails(&self, at: &Pointer<'_>, message: &str) -> PatchError {
        PatchError::Invalid { path: at.path(), message: format!("operation {}: {message}", self.position) }
    }

    fn missing(&self, at: &Pointer<'_>) -> PatchError {
        self.fails(at, "there is no such value")
    }
}

/// Checks that a value is not too deep for a place, and gives its size.
fn fit(value: &Draft<'_>, to: &Pointer<'_>) -> Result<usize, PatchError> {
    match measure(value) {
        (levels, size) if to.tokens.len() + levels <= MAX_DEPTH => Ok(size),
        _ => Err(PatchError::over_limit(Limit::Depth, MAX_DEPTH, to.path())),
    }
}
