//! The steps of a write: merge, record the owners, fill in defaults, prepare.

use serde_json::Value;

use super::defaults::{self, Stage};
use super::kind::KindSchema;
use super::owners::{Applied, Ledger};
use super::request::Write;
use super::stored::{Owner, Stored, decode, go_value};
use super::{custom, kubectl};
use crate::objects::{AnyObject, Error, json};
use crate::patch::structured::is_same;

/// What a forced apply gives.
pub(super) struct Outcome {
    /// `None` if it is the live value.
    pub(super) value: Option<Value>,
    pub(super) owners: Vec<Owner>,
    /// What only force could take.
    pub(super) conflicts: Vec<Owner>,
}

impl<'a> KindSchema<'a> {
    pub(super) fn ledger(&self, owners: Vec<Owner>, write: &Write) -> Ledger<'a> {
        Ledger { owners, schema: self.schema, ignored: self.ignored_paths(write) }
    }

    #[inline]
    pub(super) fn apply(&self, live: Option<&Stored>, wanted: &Value, write: &Write) -> Result<Outcome, Error> {
        let first = self.apply_once(live, wanted, write)?;
        let Some(live) = live.filter(|_| write.follows_kubectl) else { return Ok(first) };
        let Some(owners) = kubectl::take_over(&first.owners, &write.entry("Apply", self.api_version)) else {
            return Ok(first);
        };
        let between = Stored { value: first.value.unwrap_or_else(|| live.value.clone()), owners };
        let second = self.apply_once(Some(&between), wanted, write)?;
        Ok(Outcome { value: second.value.or(Some(between.value)), conflicts: first.conflicts, ..second })
    }

    #[inline]
    fn apply_once(&self, live: Option<&Stored>, wanted: &Value, write: &Write) -> Result<Outcome, Error> {
        let mut ledger = self.ledger(live.map_or(Vec::new(), |it| it.owners.clone()), write);
        let restored = live.and_then(|live| self.restore_hidden(live));
        let (live, empty) = (restored.as_ref().or(live.map(|it| &it.value)), std::cell::LazyCell::new(|| self.empty()));
        if let Some(live) = live.filter(|_| ledger.owners.is_empty()) {
            let nobody = Write { manager: "before-first-apply".into(), ..write.clone() };
            ledger.update(&empty, live, nobody.entry("Update", self.api_version));
        }
        let manager = write.entry("Apply", self.api_version);
        let Applied { mut value, mut conflicts } = ledger.apply(live.unwrap_or_else(|| &empty), wanted, manager);
        if write.manager == "kubectl" {
            live.into_iter().for_each(|live| kubectl::forgive(&mut conflicts, live, self.schema));
            value = kubectl::renew_annotation(value, live, wanted)?;
        }
        let value = value.or_else(|| live.is_none().then(|| empty.clone()));
        let value = value.map(|merged| self.store(merged, live, write, true)).transpose()?;
        Ok(Outcome { value, owners: ledger.owners, conflicts })
    }

    /// A create or a replace. `new` brings its own owners, if it has any.
    #[inline]
    pub(super) fn update(&self, live: Option<&Stored>, mut new: Stored, write: &Write) -> Result<Stored, Error> {
        self.default_times(&mut new.value, write);
        let is_given = write.subresource.is_empty() && !new.owners.is_empty();
        let mut owners = if is_given { new.owners } else { live.map_or(Vec::new(), |it| it.owners.clone()) };
        // `[{}]` is the way to clear them.
        owners.retain(|owner| !owner.fields.is_empty());
        let restored = live.and_then(|live| self.restore_hidden(live));
        let (mut ledger, live) = (self.ledger(owners, write), live.map(|it| &it.value));
        // An object that has no owners gets none before its first apply.
        if !write.manager.is_empty() && (live.is_none() || !ledger.owners.is_empty()) {
            let decoded = self.with_defaults(new.value.clone())?;
            let manager = write.entry("Update", self.api_version);
            match live {
                Some(live) => ledger.update(restored.as_ref().unwrap_or(live), &decoded, manager),
                None => ledger.update(&self.empty(), &decoded, manager),
            }
        }
        Ok(Stored { value: self.store(new.value, live, write, false)?, owners: ledger.owners })
    }

    /// The value that a server stores when it is given this one.
    #[inline]
    pub(super) fn store(
        &self,
        mut new: Value,
        live: Option<&Value>,
        write: &Write,
        is_apply: bool,
    ) -> Result<Value, Error> {
        // A Job without labels takes its template's, and shares what is added to those.
        let shares_labels = new["metadata"]["labels"].as_object().is_none_or(|labels| labels.is_empty());
        self.before_defaults(&mut new, live.unwrap_or(&Value::Null), write);
        let mut value = self.normalize(new, if live.is_some() { Stage::Updated } else { Stage::Created }, is_apply)?;
        match live {
            Some(live) => self.prepare_update(&mut value, live, write),
            None => self.prepare_create(&mut value, shares_labels, write),
        }
        Ok(value)
    }

    /// An object of this kind as a server reads it from storage: pruned, and with its defaults.
    ///
    /// # Errors
    /// If a value does not fit its field, or the defaults are past a [limit](crate::server#limits).
    #[inline]
    pub fn with_defaults(&self, object: Value) -> Result<Value, Error> {
        self.normalize(object, Stage::Decoded, false)
    }

    /// Prunes and fills in defaults. It reaches the code of every kind, so it is compiled only where it is used.
    #[inline]
    pub(super) fn normalize(&self, mut value: Value, stage: Stage, is_apply: bool) -> Result<Value, Error> {
        if let Some(schema) = self.schema.custom() {
            custom::normalize(&mut value, schema, is_apply)?;
            if !matches!(stage, Stage::Decoded) {
                custom::drop_repeated_owners(&mut value);
            }
            return Ok(value);
        }
        let mut object: AnyObject = decode(&json::to_vec(&value)?)?;
        // A kind without rules still has its quantities respelled and its zeros dropped.
        defaults::set_up_to(&mut object, stage);
        let mut value = go_value(&object)?;
        self.convert(&mut value);
        Ok(value)
    }
}

impl Stored {
    /// A write that changes nothing but the times of its owners is not stored.
    pub(super) fn unless_same_as(self, live: Option<Self>) -> Self {
        let has = |owners: &[Owner], it: &Owner| {
            owners.iter().any(|own| super::owners::is_same_entry(&own.manager, &it.manager) && own.fields == it.fields)
        };
        let is_unchanged = |live: &Self| {
            is_same(&live.value, &self.value)
                && live.owners.len() == self.owners.len()
                && self.owners.iter().all(|owner| has(&live.owners, owner))
        };
        live.filter(is_unchanged).unwrap_or(self)
    }
}
