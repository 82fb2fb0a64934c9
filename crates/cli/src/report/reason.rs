//! The sorts of finding. Each is a rule in SARIF, and a name for `--deny` and `--allow`.

use k8s_types::{Error, Problem};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reason {
    Own(&'static Own),
    /// One of validation, most of which are a server's.
    Rule(k8s_types_validate::Reason),
}

#[derive(PartialEq, Eq, Hash)]
pub struct Own {
    name: &'static str,
    meaning: &'static str,
}

macro_rules! own_reasons {
    ($($constant:ident $name:literal $meaning:literal,)*) => {
        impl Reason {
            $(pub const $constant: Self = Self::Own(&Own { name: $name, meaning: $meaning });)*
            const OWN: &[Self] = &[$(Self::$constant),*];
        }
    };
}

own_reasons! {
    UNREADABLE "Unreadable" "An input cannot be read",
    SYNTAX "Syntax" "The input is not well-formed",
    LIMIT "Limit" "The input is past a limit",
    WRONG_TYPE "WrongType" "A value does not fit its field",
    DUPLICATE_FIELD "DuplicateField" "A key is given twice",
    MISSING_KIND "MissingKind" "An object lacks its kind or apiVersion",
    UNKNOWN_KIND "UnknownKind" "The API has no such kind",
    UNKNOWN_GROUP "UnknownGroup" "The group is a near miss of a built-in one",
    UNSERVED_VERSION "UnservedVersion" "The API version has been removed, or is not served yet",
    DISABLED_VERSION "DisabledVersion" "A server does not serve the API version by default",
    NO_DOCUMENT "NoDocument" "A file has no document",
    NO_OBJECT "NoObject" "Nothing was checked, since the input has no object",
    DUPLICATE_OBJECT "DuplicateObject" "One file has the same object twice",
    BAD_DEFINITION "BadDefinition" "A CustomResourceDefinition cannot be used",
    CONFLICTING_DEFINITIONS "ConflictingDefinitions" "Two CustomResourceDefinitions of one kind differ",
    NOT_RENDERED "NotRendered" "A value is a variable that is filled in later",
}

impl Reason {
    pub const DEPRECATED_VERSION: Self = Self::Rule(k8s_types_validate::Reason::DeprecatedVersion);
    pub const UNKNOWN_FIELD: Self = Self::Rule(k8s_types_validate::Reason::UnknownField);

    pub fn all() -> impl Iterator<Item = Self> {
        Self::OWN.iter().copied().chain(k8s_types_validate::Reason::ALL.iter().copied().map(Self::Rule))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Own(own) => own.name,
            Self::Rule(reason) => reason.as_str(),
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Own(own) => own.meaning,
            _ if self == Self::DEPRECATED_VERSION => "The API version is deprecated",
            Self::Rule(reason) => match reason.level() {
                k8s_types_validate::Level::Error => "A server refuses the value",
                k8s_types_validate::Level::Warning => "A server takes the value, but not always as it is written",
                _ => "Something could not be checked",
            },
        }
    }

    pub fn of_error(error: &Error) -> Self {
        match error {
            Error::Syntax { .. } => Self::SYNTAX,
            Error::Limit { .. } => Self::LIMIT,
            Error::InvalidValue { .. } => Self::WRONG_TYPE,
            Error::MissingKind { .. } => Self::MISSING_KIND,
            Error::UnknownKind { .. } | Error::WrongKind { .. } => Self::UNKNOWN_KIND,
            _ => Self::UNREADABLE,
        }
    }

    pub fn of_problem(problem: &Problem) -> Self {
        if *problem == Problem::DuplicateField { Self::DUPLICATE_FIELD } else { Self::UNKNOWN_FIELD }
    }
}

impl std::str::FromStr for Reason {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || Self::all().map(Self::name).collect::<Vec<_>>().join(", ");
        Self::all()
            .find(|it| it.name().eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("expected one of {}", names()))
    }
}
