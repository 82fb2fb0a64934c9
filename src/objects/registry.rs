//! Finding a kind by its name.

use crate::objects::Error;
use crate::schema::{KindInfo, TypeName, reflect::NewMessage, reflect::new_message};

include!(concat!(env!("OUT_DIR"), "/objects/registry.rs"));

impl KindInfo {
    /// Every kind that is compiled in, sorted by kind and then apiVersion.
    pub fn all() -> impl ExactSizeIterator<Item = &'static Self> {
        KINDS.iter().copied()
    }

    /// Looks a kind up.
    pub fn find(api_version: &str, kind: &str) -> Option<&'static Self> {
        let from = KINDS.partition_point(|info| info.kind < kind);
        KINDS[from..].iter().copied().take_while(|info| info.kind == kind).find(|info| {
            // A custom resource may be called Status too.
            info.api_version == api_version
                || (info.any_version && (api_version.is_empty() || Self::is_built_in(api_version)))
        })
    }

    fn is_built_in(api_version: &str) -> bool {
        KINDS.iter().any(|info| info.api_version == api_version) || ABSENT_KINDS.iter().any(|row| row.0 == api_version)
    }

    /// The error for a kind that [`Self::find`] does not have.
    pub(crate) fn not_found(api_version: &str, kind: &str) -> Error {
        let features = ABSENT_KINDS.iter().find(|row| row.0 == api_version && row.1.contains(&kind)).map(|row| row.2);
        Error::UnknownKind { found: TypeName::new(api_version, kind), features: features.unwrap_or_default() }
    }

    /// This reaches the code of every kind. It and its callers are `inline` or generic, so that only a program that
    /// makes objects of any kind compiles them all.
    #[cfg_attr(not(feature = "all-groups"), inline)]
    pub(crate) fn constructor(&self) -> NewMessage {
        CONSTRUCTORS[self.position]
    }
}
