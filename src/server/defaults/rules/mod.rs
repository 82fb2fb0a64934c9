//! What a server does to an object that it is asked to create, by area.
//!
//! A list `DEFAULTS` gives what follows from the object alone, beyond the defaults that the schema states. `PREPARED`
//! does too, but after the owners are recorded, and `CREATED` only in a create. A list `ALLOCATED` removes what depends on the cluster, the caller or the clock.

#[cfg(feature = "admissionregistration")]
mod admission;
#[cfg(feature = "apps")]
mod apps;
#[cfg(feature = "autoscaling")]
mod autoscaling;
#[cfg(feature = "batch")]
mod batch;
#[cfg(feature = "core")]
mod cluster;
#[cfg(feature = "apiextensions")]
mod custom_resources;
#[cfg(feature = "core")]
mod image;
pub(super) mod metadata;
#[cfg(feature = "core")]
mod pods;
#[cfg(feature = "core")]
mod services;
mod small_groups;
#[cfg(feature = "core")]
mod templates;
#[cfg(feature = "core")]
mod volumes;

use std::sync::LazyLock;

use super::rule::Rule;
use super::walk::RuleSet;
use crate::schema::Reflect;

pub(super) static BY_STAGE: [LazyLock<RuleSet>; 3] = [
    LazyLock::new(|| RuleSet::new(decoded())),
    LazyLock::new(|| RuleSet::new(decoded().chain(prepared()))),
    LazyLock::new(|| RuleSet::new(defaults())),
];
pub(super) static ALLOCATED: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::new(allocated()));

macro_rules! lists {
    ($($feature:literal => $($list:path),+;)*) => {{
        let lists: Vec<&'static [Rule]> = vec![$($(#[cfg(feature = $feature)] $list,)+)*];
        lists.into_iter().flatten()
    }};
}

/// All that a create gets.
pub(super) fn defaults() -> impl Iterator<Item = &'static Rule> {
    decoded().chain(prepared()).chain(lists! { "core" => cluster::CREATED, pods::CREATED; })
}

fn prepared() -> impl Iterator<Item = &'static Rule> {
    lists! {
        "core" => cluster::PREPARED, services::PREPARED, volumes::PREPARED;
        "discovery" => small_groups::discovery::PREPARED;
    }
}

fn decoded() -> impl Iterator<Item = &'static Rule> {
    lists! {
        "admissionregistration" => admission::DEFAULTS;
        "apiextensions" => custom_resources::DEFAULTS;
        "apiregistration" => small_groups::apiregistration::DEFAULTS;
        "apps" => apps::DEFAULTS;
        "authentication" => small_groups::authentication::DEFAULTS;
        "autoscaling" => autoscaling::DEFAULTS;
        "batch" => batch::DEFAULTS;
        "core" => cluster::DEFAULTS, pods::DEFAULTS, services::DEFAULTS, templates::DEFAULTS, volumes::DEFAULTS;
        "discovery" => small_groups::discovery::DEFAULTS;
        "flowcontrol" => small_groups::flowcontrol::DEFAULTS;
        "networking" => small_groups::networking::DEFAULTS;
        "rbac" => small_groups::rbac::DEFAULTS;
        "resource" => small_groups::resource::DEFAULTS;
        "scheduling" => small_groups::scheduling::DEFAULTS;
        "storage" => small_groups::storage::DEFAULTS;
    }
}

pub(super) fn allocated() -> impl Iterator<Item = &'static Rule> {
    lists! {
        "apps" => apps::ALLOCATED;
        "autoscaling" => autoscaling::ALLOCATED;
        "batch" => batch::ALLOCATED;
        "certificates" => small_groups::certificates::ALLOCATED;
        "core" => pods::ALLOCATED, services::ALLOCATED;
        "resource" => small_groups::resource::ALLOCATED;
    }
}

/// A server writes the kind of a claim template, whatever it was sent. Equality does not see it.
pub(super) fn forget_nested_kinds(#[allow(unused_variables, reason = "it needs apps")] object: &mut dyn Reflect) {
    #[cfg(feature = "apps")]
    super::walk::each(object, |claim| apps::write_kind(claim, "", ""));
}
