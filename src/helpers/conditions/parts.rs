//! One view of the fields of every condition struct, and the rules for replacing one condition with another.
#![allow(missing_docs, reason = "what is public here is so only for generated code")]

use crate::schema::UnknownFields;
use crate::values::{Str, Time};

/// Gives the view. Being unnameable, it also seals `StatusCondition`.
pub trait Access {
    #[doc(hidden)]
    fn parts(&self) -> Parts<'_>;
    #[doc(hidden)]
    fn parts_mut(&mut self) -> PartsMut<'_>;
}

/// A part is `None` where the struct has no such field.
pub struct Parts<'a> {
    pub type_: &'a Str,
    pub status: &'a Str,
    pub message: &'a Str,
    pub reason: Option<&'a Str>,
    pub generation: Option<&'a dyn Generation>,
    pub transition: Option<&'a Time>,
    pub update: Option<&'a Time>,
    /// `lastProbeTime`, or a Node's `lastHeartbeatTime`.
    pub probe: Option<&'a Time>,
    pub unknown_fields: &'a UnknownFields,
}

pub struct PartsMut<'a> {
    pub type_: &'a mut Str,
    pub status: &'a mut Str,
    pub message: &'a mut Str,
    pub reason: Option<&'a mut Str>,
    pub generation: Option<&'a mut dyn Generation>,
    pub transition: Option<&'a mut Time>,
    pub update: Option<&'a mut Time>,
    pub probe: Option<&'a mut Time>,
    pub unknown_fields: &'a mut UnknownFields,
}

/// An `observedGeneration`, which is a pointer in some structs.
pub trait Generation {
    fn recorded(&self) -> Option<i64>;
    fn record(&mut self, generation: i64);
}

impl Generation for i64 {
    fn recorded(&self) -> Option<i64> {
        (*self != 0).then_some(*self)
    }

    fn record(&mut self, generation: i64) {
        *self = generation;
    }
}

impl Generation for Option<i64> {
    fn recorded(&self) -> Option<i64> {
        *self
    }

    fn record(&mut self, generation: i64) {
        *self = Some(generation);
    }
}

impl PartsMut<'_> {
    /// Takes over what a replacement keeps of the `stored` condition, so that the two are equal if it says nothing new.
    pub fn inherit(self, stored: &Parts<'_>) {
        if let (Some(transition), Some(stored_transition)) = (self.transition, stored.transition)
            && self.status == stored.status
        {
            *transition = *stored_transition;
        }
        fill(self.update, stored.update);
        fill(self.probe, stored.probe);
        if *self.unknown_fields == UnknownFields::default() {
            self.unknown_fields.clone_from(stored.unknown_fields);
        }
    }

    /// Dates a condition that is new, or that differs from the `stored` one.
    pub fn stamp(self, stored: Option<&Parts<'_>>, now: Time) {
        if stored.is_none_or(|stored| stored.status != self.status) {
            fill(self.transition, Some(&now));
        }
        if let Some(update) = self.update
            && (update.is_zero() || stored.is_some_and(|stored| stored.update == Some(update)))
        {
            *update = now;
        }
    }
}

fn fill(time: Option<&mut Time>, fallback: Option<&Time>) {
    if let (Some(time), Some(fallback)) = (time, fallback)
        && time.is_zero()
    {
        *time = *fallback;
    }
}
