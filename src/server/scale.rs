//! The `scale` subresource: a write to a small object that stands for one field.

use serde_json::{Value, json};

use super::error::WriteError;
use super::kind::KindSchema;
use super::owners::{Ledger, is_same_entry};
use super::request::Write;
use super::steps::Outcome;
use super::stored::{Owner, Stored, get, names, put};
use crate::patch::managed_fields::Manager;
use crate::patch::structured::{FieldSet, Schema};

/// A Scale leaves a count of zero out, unless an apply sends it.
fn scale(replicas: &Value, is_applied: bool) -> Value {
    if replicas.is_null() || (*replicas == 0 && !is_applied) {
        json!({"spec": {}})
    } else {
        json!({"spec": {"replicas": replicas}})
    }
}

impl KindSchema<'_> {
    #[inline]
    pub(super) fn scale(
        &self,
        live: &Stored,
        replicas: &Value,
        is_apply: bool,
        write: &Write,
    ) -> Result<Outcome, WriteError> {
        let (path, _) = self.scale_paths.ok_or(WriteError::NoSubresource("scale"))?;
        let (outer, inner) = (FieldSet::of_path(names(path)), FieldSet::of_path(names("spec.replicas")));
        let has = |owner: &Owner, place: &FieldSet| !place.intersection(&owner.fields).is_empty();
        let moved = |owner: &Owner, place: &FieldSet| Owner { manager: owner.manager.clone(), fields: place.clone() };
        let owners = live.owners.iter().filter(|owner| has(owner, &outer)).map(|owner| moved(owner, &inner));
        let mut ledger = Ledger { owners: owners.collect(), schema: Schema::default(), ignored: &[] };
        let (old, new) = (scale(get(&live.value, path), false), scale(replicas, is_apply));
        // An entry that comes this way has no time.
        let write = Write { subresource: "scale", time: None, ..write.clone() };
        let entry = |operation: &str| write.entry(operation, self.api_version);
        let (mut count, mut conflicts) = (replicas.clone(), Vec::new());
        if is_apply {
            if ledger.owners.is_empty() {
                let nobody = Manager { name: "before-first-apply".into(), ..entry("Update") };
                ledger.update(&scale(&Value::Null, false), &old, nobody);
            }
            let applied = ledger.apply(&old, &new, entry("Apply"));
            count = get(applied.value.as_ref().unwrap_or(&old), "spec.replicas").clone();
            conflicts = applied.conflicts;
        } else if !ledger.owners.is_empty() && !write.manager.is_empty() {
            ledger.update(&old, &new, entry("Update"));
        }
        let mut counters: Vec<Owner> = ledger.owners.into_iter().filter(|owner| has(owner, &inner)).collect();
        let mut owners = live.owners.clone();
        for owner in &mut owners {
            if counters.extract_if(.., |it| is_same_entry(&it.manager, &owner.manager)).count() == 0 {
                owner.fields = owner.fields.difference(&outer);
            }
        }
        owners.retain(|owner| !owner.fields.is_empty());
        owners.extend(counters.iter().map(|owner| moved(owner, &outer)));
        let mut value = live.value.clone();
        put(&mut value, path, if count.is_null() { 0.into() } else { count });
        Ok(Outcome {
            value: Some(self.store(
                value,
                Some(&live.value),
                &Write { keeps_gated: true, ..Write::default() },
                false,
            )?),
            owners,
            conflicts,
        })
    }
}
