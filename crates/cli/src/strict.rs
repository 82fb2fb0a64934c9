//! Strict mode that looks into lists.

use std::fmt;

use k8s_types::api::meta::v1::ObjectMeta;
use k8s_types::yaml::Document;
use k8s_types::{AnyObject, Error, KindInfo, Location};
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::report::Report;
use crate::secrets;

/// Gets each object, and what strict mode made of it if it is built in and has no finding.
pub type Inspect<'a> = &'a mut dyn FnMut(&Document, Option<AnyObject>, &mut Report);

/// Reports what strict mode finds, and hands each object to `inspect`.
///
/// A list's items are checked one by one: a `List` keeps them as raw JSON, and one bad item must not hide the others.
pub fn check(document: &Document, file: &str, report: &mut Report, inspect: Inspect<'_>) {
    let (options, name) = (document.options().strict(true), document.type_name());
    let Some(items) = document.items() else {
        let is_named = !name.api_version().is_empty() && !name.kind().is_empty();
        let (object, failure) = if is_named && KindInfo::find(name.api_version(), name.kind()).is_none() {
            (None, document.decode_with::<CustomResource>(&options).err())
        } else {
            document.decode_with(&options).map_or_else(|error| (None, Some(error)), |object| (Some(object), None))
        };
        inspect(document, object, report);
        let mut own = Report::holding();
        failure.into_iter().for_each(|error| own.failure(file, error));
        for mut finding in own.held {
            if name.kind() == "Secret" {
                secrets::hide_key(&mut finding.path);
            }
            report.add(finding);
        }
        return;
    };
    let start = document.location().path().len();
    let is_own = |location: &Location| match location.path().get(start..).unwrap_or_default().trim_start_matches('.') {
        // No server sees the wrapper, and kubectl passes over these.
        "metadata.name" | "metadata.namespace" if name.kind() == "List" => false,
        path => !path.starts_with("items["),
    };
    match document.decode_with::<AnyObject>(&options) {
        Err(Error::Strict(mut findings)) => {
            findings.retain(|finding| is_own(&finding.location));
            report.failure(file, Error::Strict(findings));
        }
        Err(error) if error.location().is_none_or(is_own) => report.failure(file, error),
        _ => {}
    }
    items.iter().for_each(|item| check(item, file, report, inspect));
}

/// Has its metadata decoded in place, where strict mode sees it, and anything else passed over.
struct CustomResource;

impl<'de> Deserialize<'de> for CustomResource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self)
    }
}

impl<'de> Visitor<'de> for CustomResource {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self, A::Error> {
        while let Some(key) = members.next_key::<String>()? {
            if key == "metadata" {
                members.next_value::<ObjectMeta>()?;
            } else {
                members.next_value::<IgnoredAny>()?;
            }
        }
        Ok(self)
    }
}
