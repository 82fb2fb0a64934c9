//! Custom resources, against their definition.

mod extensions;
pub(crate) mod formats;
mod keywords;
mod ratchet;

pub(crate) use extensions::field_at;
use k8s_types::server::{KindSchema, Schema};

use crate::budget::Budget;
use crate::cursor::At;
use crate::rules;
use crate::syntax::subdomain;

pub(crate) fn check<'a>(kind: &KindSchema<'a>, it: At<'a>) {
    rules::metadata(it.at("metadata"), subdomain);
    if let Some(warning) = kind.deprecation {
        it.at("apiVersion").report(crate::Reason::DeprecatedVersion, warning);
    }
    value(kind.schema, it, &Default::default());
    for path in kind.scale_paths.into_iter().flat_map(<[&str; 2]>::from) {
        let count = it.at(path).named(it.member(path));
        count.with(|count| count.invalid_if(!count.value.is_i64(), "must be an integer").within(0, i32::MAX.into()));
    }
}

/// A whole object, or a default. The budgets are those of the keywords and of the rules.
pub(crate) fn value<'a>(schema: Schema<'_>, it: At<'a>, budgets: &[Budget; 2]) {
    keywords::check(schema, it, &budgets[0]);
    extensions::check(schema, it, &budgets[1]);
}
