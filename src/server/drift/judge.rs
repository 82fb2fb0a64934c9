//! A write, compared with the live object.

use serde_json::Value;

use super::change::{self, Action, Change, Found};
use super::compare::Differences;
use super::verdict::{Reason, Verdict};
use crate::objects::Error;
use crate::patch::apply::ApplyConfiguration;
use crate::patch::managed_fields::{self, Manager};
use crate::patch::structured::{FieldSet, Structural, is_same, remove};
use crate::schema::TypeName;
use crate::server::applier::{self, CLIENT_SIDE};
use crate::server::kind::KindSchema;
use crate::server::owners::{is_same_entry, ownable};
use crate::server::request::Write;
use crate::server::schemas::Schemas;
use crate::server::steps::Outcome;
use crate::server::stored::{Owner, Stored, get, take, text};
use crate::syntax::Location;

#[inline]
pub(super) fn verdict(
    schemas: &Schemas,
    configuration: &ApplyConfiguration,
    live: &[u8],
    manager: Option<&str>,
) -> Result<Verdict, Error> {
    let (wanted, mut live) = (configuration.as_value(), Stored::from_json(live)?);
    let type_of = |object: &Value| TypeName::new(text(&object["apiVersion"]), text(&object["kind"]));
    let (expected, found) = (type_of(wanted), type_of(&live.value));
    match manager {
        None if found != expected => return Err(Error::WrongKind { expected, found, location: Location::default() }),
        Some(_) if found.kind() != expected.kind() || is_renamed(wanted, &live.value) => {
            return Ok(Verdict::Unknown(Reason::OtherObject));
        }
        Some(_) if found != expected => return Ok(Verdict::Unknown(Reason::OtherVersion)),
        _ => {}
    }
    let inferred;
    let kind = match schemas.find(expected.api_version(), expected.kind()) {
        Some(kind) => kind,
        None => {
            inferred = managed_fields::infer(live.owners.iter().map(|owner| (&owner.manager, &owner.fields)));
            infer_kind(&expected, &inferred, &live)
        }
    };
    let subresource = if configuration.is_status() { "status" } else { "" };
    let write =
        Write { manager: manager.unwrap_or_default().into(), subresource, keeps_gated: true, ..Write::default() };
    let is_tracked = !live.owners.is_empty();
    let follows_owners = is_tracked && manager.is_some_and(|name| name != CLIENT_SIDE);
    let write = if follows_owners { write } else { applier::stand_in(&kind, &mut live, wanted, write) };
    let write = Write { follows_kubectl: write.manager == "kubectl", ..write };
    let applier = write.entry("Apply", kind.api_version);
    let ours = live.owners.iter().find(|owner| is_same_entry(&owner.manager, &applier));
    let is_other_version = follows_owners && ours.is_some_and(|ours| ours.manager.api_version != kind.api_version);

    let mut changes = changes(&kind, &mut live, wanted, &write, follows_owners)?;
    if !is_tracked && kind.schema.custom().is_some_and(|schema| schema.is_inferred) {
        // With nothing known of a list, what an item has besides the wanted members may well be defaults.
        changes.retain(|found| !(found.change.action == Action::Remove && found.is_in_atomic_list));
    }
    let changes: Vec<Change> = changes.into_iter().map(|found| found.change).collect();
    Ok(match () {
        () if is_other_version && changes.iter().all(Change::is_ownership_only) => {
            Verdict::Unknown(Reason::OtherVersion)
        }
        () if !changes.is_empty() => Verdict::Drift(changes),
        () if is_tracked || manager.is_none_or(|name| name == CLIENT_SIDE) => Verdict::InSync,
        () if is_bare(&kind, wanted, &live.value)? => Verdict::InSync,
        () => Verdict::Unknown(Reason::NoManagedFields),
    })
}

#[inline]
fn changes(
    kind: &KindSchema<'_>,
    live: &mut Stored,
    wanted: &Value,
    write: &Write,
    follows_owners: bool,
) -> Result<Vec<Found>, Error> {
    // A tool's marks belong to the tool, whichever manager sent them.
    let marks = applier::marks(live, wanted);
    if !marks.is_empty() {
        live.owners.iter_mut().filter(|it| it.manager.operation == "Apply").for_each(|it| {
            it.fields.subtract(&marks);
        });
        live.owners.push(Owner { manager: Write::default().entry("Tool", ""), fields: marks.clone() });
    }
    let Outcome { value, owners, conflicts } = kind.apply(Some(live), wanted, write)?;
    let is_secret = kind.built_in_name() == "Secret";
    let mut values = Vec::new();
    if let Some(mut after) = value.filter(|after| !is_same(after, &live.value)) {
        // An older server lacks some of our defaults.
        let mut before = kind.store(live.value.clone(), Some(&live.value), write, false)?;
        for object in [&mut before, &mut after] {
            take(object, "metadata.generation");
            remove(object, &marks, kind.schema);
        }
        values = Differences::new(&before, &after, kind.schema, is_secret).found;
    }
    let applier = write.entry("Apply", kind.api_version);
    let mut ownership = Vec::new();
    if follows_owners {
        let nothing = FieldSet::default();
        let [before, after] = [&live.owners, &owners].map(|owners| fields_of(owners, &applier).unwrap_or(&nothing));
        for (set, action) in [(after.difference(before), Action::Claim), (before.difference(after), Action::Release)] {
            ownership.extend(set.outermost_paths().iter().map(|path| Found::new(path, action, is_secret)));
        }
        for (at, Owner { fields, .. }) in conflicts.iter().enumerate() {
            let contested = |path: &Vec<_>| Found::new(path, Action::Claim, is_secret).contested_by(at);
            ownership.extend(fields.paths().iter().map(contested));
        }
    }
    Ok(change::combine(values, ownership, &Vec::from_iter(conflicts.into_iter().map(|owner| owner.manager))))
}

fn fields_of<'a>(owners: &'a [Owner], manager: &Manager) -> Option<&'a FieldSet> {
    owners.iter().find(|owner| is_same_entry(&owner.manager, manager)).map(|owner| &owner.fields)
}

/// Whether neither object has anything to own, but what every such object gets.
#[inline]
fn is_bare(kind: &KindSchema<'_>, wanted: &Value, live: &Value) -> Result<bool, Error> {
    let write = Write::default();
    let owned =
        |object: &Value| kind.ledger(Vec::new(), &write).without_ignored(ownable(FieldSet::of(object, kind.schema)));
    let created = kind.store(wanted.clone(), None, &write, true)?;
    let is_default = |(name, value): (&String, &Value)| {
        matches!(&**name, "metadata" | "status") || kind.schema.member(name).is_equivalent(value, &created[name])
    };
    Ok(owned(wanted).is_empty()
        && owned(live).difference(&owned(&created)).is_empty()
        && live.as_object().into_iter().flatten().all(is_default))
}

/// Without its definition, a kind has a `status` subresource unless someone has written the status directly.
fn infer_kind<'a>(name: &'a TypeName, schema: &'a Structural, live: &Stored) -> KindSchema<'a> {
    let has_own_status = |owner: &Owner| owner.manager.subresource.is_empty() && owner.fields.field("status").is_some();
    KindSchema {
        api_version: name.api_version(),
        kind: name.kind(),
        plural: None,
        is_namespaced: !get(&live.value, "metadata.namespace").is_null(),
        has_status: !live.owners.iter().any(has_own_status),
        scale_paths: None,
        deprecation: None,
        schema: schema.view(),
        selectable: &[],
        built_in: None,
    }
}

/// A configuration may leave its name and namespace to the URL.
fn is_renamed(wanted: &Value, live: &Value) -> bool {
    let names = ["metadata.name", "metadata.namespace"].map(|path| (text(get(wanted, path)), text(get(live, path))));
    names.iter().any(|(wanted, live)| !wanted.is_empty() && !live.is_empty() && wanted != live)
}
