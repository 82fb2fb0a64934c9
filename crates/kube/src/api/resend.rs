//! Telling whether kube has sent a write twice, and whether the first one landed.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use k8s_types::patch::Patch;
use serde_json::Value;

/// Rides along with a request and counts its copies.
///
/// kube resends after a 429, 503 or 504, and shows only the last reply. It copies a request before each attempt.
#[derive(Default)]
pub(super) struct Attempts(Arc<AtomicUsize>);

impl Attempts {
    pub(super) fn of<B>(request: &mut http::Request<B>) -> Self {
        let count = Arc::default();
        request.extensions_mut().insert(Self(Arc::clone(&count)));
        Self(count)
    }

    pub(super) fn are_several(&self) -> bool {
        self.0.load(Relaxed) > 1
    }
}

impl Clone for Attempts {
    fn clone(&self) -> Self {
        self.0.fetch_add(1, Relaxed);
        Self(Arc::clone(&self.0))
    }
}

/// The JSON pointers that a JSON patch writes at.
pub(super) fn places(patch: &Patch) -> impl Iterator<Item = &str> {
    patch.as_value().as_array().into_iter().flatten().filter_map(|operation| operation["path"].as_str())
}

/// Whether `stored` is like `edited` wherever the patch writes. A position in a list stands for the whole list.
pub(super) fn shows(patch: &Patch, edited: &Value, stored: &Value) -> bool {
    places(patch).all(|place| {
        let parent = place.rsplit_once('/').map_or("", |(parent, _)| parent);
        let place = if edited.pointer(parent).is_some_and(Value::is_array) { parent } else { place };
        let [edited, stored] = [edited, stored].map(|object| object.pointer(place).unwrap_or(&Value::Null));
        is_within(edited, stored)
    })
}

/// The server may have added defaults.
fn is_within(edited: &Value, stored: &Value) -> bool {
    match (edited, stored) {
        (Value::Object(members), _) => members.iter().all(|(key, member)| is_within(member, &stored[key])),
        (Value::Array(items), Value::Array(stored)) => {
            items.len() == stored.len() && items.iter().zip(stored).all(|(item, stored)| is_within(item, stored))
        }
        _ => edited == stored,
    }
}
