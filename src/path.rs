//! Field paths in errors and reports: `spec.containers[1].ports[0].containerPort`.

use std::fmt::Write;

/// Adds a field or a map key. One that could be misread goes in brackets: `labels["a.b/c"]`.
pub(crate) fn push_key(path: &mut String, key: &str) {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_$".contains(&byte);
    if key.is_empty() || !key.bytes().all(is_plain) {
        let _ = write!(path, "[{key:?}]");
        return;
    }
    if !path.is_empty() {
        path.push('.');
    }
    path.push_str(key);
}

pub(crate) fn push_index(path: &mut String, index: usize) {
    let _ = write!(path, "[{index}]");
}

/// Puts `inner`, a path from some value, after `outer`, the path to that value.
pub(crate) fn join(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() || inner.starts_with('[') { "" } else { "." };
    format!("{outer}{dot}{inner}")
}
