//! From a live object back to a manifest.

pub(super) mod place;
mod shrink;
pub(super) mod suspects;

use super::rule::{AnyField, any};
use super::{NoDefaults, objects, rules, set_defaults, walk};
use crate::messages::{meta::v1::ListMeta, traits::HasMetadata};
use crate::objects::{AnyObject, DynamicObject};
use crate::schema::{NewMessage, Ref, Reflect, reflect::compare::equal};

/// Turns a live object into the shortest manifest that recreates it, and says whether that changed anything.
///
/// It removes what [`strip_server_fields`] does, and then every value that
/// [`set_defaults`](super::SetDefaults::set_defaults) would put back. Write the result with
/// [`tidy`](crate::EncodeOptions::tidy). A list passes it on to its items.
///
/// ```
/// use k8s_types::{AnyObject, EncodeOptions, defaults, json};
///
/// let mut live = AnyObject::from_slice(br#"{"apiVersion":"v1","kind":"Service",
///     "metadata":{"name":"db","uid":"5e1f","resourceVersion":"7"},
///     "spec":{"type":"ClusterIP","clusterIP":"None","ports":[{"port":80,"targetPort":80,"protocol":"TCP"}]}}"#)?;
/// defaults::neat(&mut live)?;
/// assert_eq!(
///     json::to_string_with(&live, &EncodeOptions::new().tidy(true))?,
///     r#"{"kind":"Service","apiVersion":"v1","metadata":{"name":"db"},"spec":{"ports":[{"port":80}],"clusterIP":"None"}}"#
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of `set_defaults`. The object is then unchanged; [`strip_server_fields`] works on any kind.
#[inline]
pub fn neat(object: &mut AnyObject) -> Result<bool, NoDefaults> {
    let neat_one = |it: &mut dyn Reflect| it.message_info().kind.is_some_and(|kind| shorten(it, kind.constructor()));
    objects::edit_typed(object, &|message| Ok(objects::edit_stable(message, &neat_one)? | strip_list(message)))
}

fn shorten(object: &mut dyn Reflect, new: NewMessage) -> bool {
    let before = shrink::without(object, &[], new);
    strip(object);
    set_defaults(object);
    shrink::remove_defaults(object, new);
    rules::forget_nested_kinds(object);
    !equal(Ref::Message(&*before), Ref::Message(object))
}

/// Removes what a server allocates, generates or records, and says whether there was any.
///
/// For every kind, custom ones too, that is the status, the uid, times and versions, the managedFields and the
/// last-applied annotation. [The module's page](super#what-the-server-allocates) lists the rest, which is known for the
/// stable kinds. A list passes it on to its items, and leaves one that cannot be read as it is.
///
/// ```
/// use k8s_types::{AnyObject, defaults};
///
/// let mut live = AnyObject::from_slice(
///     br#"{"apiVersion":"example.com/v1","kind":"Gadget","metadata":{"name":"g","uid":"5e1f"},"status":{"up":true}}"#,
/// )?;
/// assert!(defaults::strip_server_fields(&mut live));
/// assert_eq!(live, AnyObject::from_slice(br#"{"apiVersion":"example.com/v1","kind":"Gadget","metadata":{"name":"g"}}"#)?);
/// # Ok::<(), k8s_types::Error>(())
/// ```
#[inline]
pub fn strip_server_fields(object: &mut AnyObject) -> bool {
    if let Some(custom) = object.downcast_mut() {
        return strip_custom(custom);
    }
    let strip_all = |message: &mut dyn Reflect| {
        Ok(objects::edit_objects(message, &strip, &|item| Ok(strip_server_fields(item)))? | strip_list(message))
    };
    objects::edit_typed(object, &strip_all).unwrap_or(false)
}

fn strip(object: &mut dyn Reflect) -> bool {
    let info = object.message_info();
    let status = info.fields.iter().position(|field| walk::is_status(info, field));
    let status = status.filter(|at| !object.field_at(*at).is_zero());
    if let Some(at) = status {
        crate::schema::reflect::clear(object.slot_at(at));
    }
    status.is_some()
        | rules::ALLOCATED.apply(object, &|_| false)
        | objects::own_metadata(object).is_some_and(|(_, metadata)| rules::metadata::strip(metadata))
}

fn strip_list(list: &mut dyn Reflect) -> bool {
    objects::metadata::<ListMeta>(list).is_some_and(AnyField::is_dropped)
}

#[inline]
fn strip_custom(object: &mut DynamicObject) -> bool {
    let has_status = matches!(object.get::<serde::de::IgnoredAny>("status"), Ok(Some(_)));
    let items = object.get::<Vec<AnyObject>>("items").ok().flatten().filter(|_| object.kind().ends_with("List"));
    (has_status && object.remove("status").is_ok())
        | rules::metadata::strip(object.metadata_mut())
        | items.is_some_and(|mut items| any(&mut items, strip_server_fields) && object.set("items", &items).is_ok())
}
