//! Lists, whose pages all show one version.

use serde_json::{Value, json};

use super::Call;
use crate::failure::{Failure, Outcome};
use crate::reply::Encoding;
use crate::selection::Selection;

pub(super) fn expired(version: u64) -> Failure {
    Failure::new(410, format_args!("too old resource version: {version}"))
}

pub(super) fn bad_option(name: &str, problem: &str) -> Failure {
    Failure::invalid("ListOptions", "", name, "FieldValueForbidden", problem)
}

impl Call<'_> {
    pub(super) fn list(&mut self, encoding: Encoding) -> Outcome<String> {
        let (limit, (version, last)) = (self.number("limit")?.filter(|it| *it > 0), self.start_of_page()?);
        self.cluster.collection(&self.resource);
        let kind = self.cluster.kind(&self.resource)?;
        let selection = Selection::new(self.request, &kind)?;
        let rest = self.cluster.collections[&self.resource.collection].as_of(version, &selection.prefix, &last);
        let mut rest = rest.ok_or_else(|| expired(version))?.peekable();
        let chosen = rest.by_ref().filter(|object| selection.has(object, &kind));
        let page = Vec::from_iter(chosen.take(limit.map_or(usize::MAX, |it| it as usize)));
        page.iter().try_for_each(|object| self.resource.check_version(object))?;
        let mut metadata = self.list_metadata(version);
        if let Some(last) = page.last().filter(|_| rest.peek().is_some()) {
            metadata["continue"] = format!("{version}/{}", last.key).into();
            // Counting for each page of a long list would take quadratic time.
            let remaining = rest.take(10_000).count();
            if !selection.has_selector() && remaining < 10_000 {
                metadata["remainingItemCount"] = remaining.into();
            }
        }
        Ok(encoding.list(&self.resource, &metadata, page.into_iter().map(|object| &**object)))
    }

    pub(super) fn list_metadata(&self, version: u64) -> Value {
        match self.resource.is_custom {
            true => json!({"resourceVersion": version.to_string(), "continue": ""}),
            false => json!({"resourceVersion": version.to_string()}),
        }
    }

    pub(super) fn number(&self, name: &str) -> Outcome<Option<u64>> {
        let given = Some(self.request.parameter(name)).filter(|text| !text.is_empty());
        given
            .map(str::parse)
            .transpose()
            .map_err(|_| Failure::bad_request(format_args!("`{name}` must be a whole number")))
    }

    pub(super) fn check_reached(&self, version: u64) -> Outcome<()> {
        let message = format!("Too large resource version: {version}, current: {}", self.cluster.version);
        let refusal =
            || Failure::new(504, &message).with_cause("", "ResourceVersionTooLarge", "Too large resource version");
        if version > self.cluster.version { Err(refusal()) } else { Ok(()) }
    }

    /// The version to show, and the last key of the page before.
    fn start_of_page(&self) -> Outcome<(u64, String)> {
        let (asked, token) = (self.number("resourceVersion")?, self.request.parameter("continue"));
        self.check_choice("resourceVersionMatch", &["", "Exact", "NotOlderThan"])?;
        self.check_reached(asked.unwrap_or(0))?;
        let is_paged = self.number("limit")?.is_some_and(|limit| limit > 0);
        match (self.request.parameter("resourceVersionMatch"), asked, token) {
            _ if self.request.flag("sendInitialEvents").is_some() => {
                Err(bad_option("sendInitialEvents", "is only for a watch"))
            }
            ("Exact", Some(version @ 1..), "") => Ok((version, String::new())),
            ("", Some(version @ 1..), "") if is_paged => Ok((version, String::new())),
            ("", _, "") | ("NotOlderThan", Some(_), "") => Ok((self.cluster.version, String::new())),
            ("", None | Some(0), _) => {
                let read = token.split_once('/').and_then(|(version, last)| Some((version.parse().ok()?, last.into())));
                read.ok_or_else(|| Failure::bad_request("the `continue` token is not valid"))
            }
            ("", ..) => Err(Failure::bad_request("`resourceVersion` cannot be given with `continue`")),
            _ => Err(bad_option("resourceVersionMatch", "needs a `resourceVersion`, and no `continue`")),
        }
    }
}
