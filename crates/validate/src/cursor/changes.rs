//! The words for updates. In a create nothing has changed.

use std::fmt::Display;

use serde_json::Value;

use super::At;
use crate::finding::Reason;

impl<'a> At<'a> {
    pub(crate) fn is_update(self) -> bool {
        self.walk.is_update
    }

    /// The rest of the chain holds only for a create.
    pub(crate) fn on_create(self) -> Self {
        self.when(!self.is_update())
    }

    /// The rest of the chain holds only for a value that is new, since a server lets old ones stay.
    pub(crate) fn if_new(self) -> Self {
        self.when(!self.is_update() || self.is_changed())
    }

    /// The old value, to read.
    pub(crate) fn before(self) -> Self {
        Self { value: self.old.unwrap_or(&Value::Null), ..self }
    }

    /// For a list whose items do not pair up by position.
    pub(crate) fn once(self, old: Option<&'a Value>) -> Self {
        Self { old, ..self }
    }

    pub(crate) fn is_changed(self) -> bool {
        self.differs(self.value, self.before().value)
    }

    /// Whether it has changed anywhere but at these paths. They have spaces between them, and pass through lists.
    pub(crate) fn is_changed_besides(self, paths: &str) -> bool {
        let rest = |value: &Value| {
            let mut rest = value.clone();
            paths.split_ascii_whitespace().for_each(|path| leave_out(&mut rest, path));
            rest
        };
        self.is_changed() && self.differs(&rest(self.value), &rest(self.before().value))
    }

    fn differs(self, new: &Value, old: &Value) -> bool {
        self.is_update() && new != old && !self.walk.schema_at(self.path).is_equivalent(new, old)
    }

    pub(crate) fn immutable(self) -> Self {
        self.invalid_if(self.is_changed(), "cannot be changed")
    }

    /// Like [`Self::immutable`], where a server's reason is that the change is forbidden.
    pub(crate) fn frozen(self, message: impl Display) -> Self {
        self.fails(self.is_changed(), Reason::Forbidden, message)
    }

    /// The rest of the chain holds only if it had a value before.
    pub(crate) fn once_set(self) -> Self {
        self.when(self.before().is_set())
    }
}

/// An object that is left empty goes too.
fn leave_out(value: &mut Value, path: &str) {
    match (value, path.split_once('.')) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| leave_out(item, path)),
        (Value::Object(members), None) => _ = members.remove(path),
        (Value::Object(members), Some((name, rest))) => {
            members.get_mut(name).into_iter().for_each(|member| leave_out(member, rest));
            if members.get(name).and_then(Value::as_object).is_some_and(|inner| inner.is_empty()) {
                members.remove(name);
            }
        }
        _ => {}
    }
}
