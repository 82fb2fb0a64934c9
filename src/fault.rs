//! An error on its way out of a codec. It has only an offset; the path is worked out afterwards, so that decoding
//! good input never pays for one.

use std::fmt::{self, Display};

use serde::de::{Expected, Unexpected};

use crate::{Error, Limit, Location};

#[derive(Debug)]
pub struct Fault(Box<(Cause, Option<usize>)>);

#[derive(Debug)]
pub(crate) enum Cause {
    Syntax(String),
    InvalidValue(String),
    Limit(Limit, usize),
    MissingKind(&'static str),
}

impl Fault {
    #[cold]
    pub(crate) fn new(cause: Cause) -> Self {
        Self(Box::new((cause, None)))
    }

    #[cold]
    pub(crate) fn syntax(message: &str, offset: usize) -> Self {
        Self::new(Cause::Syntax(message.into())).at(offset)
    }

    #[cold]
    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(Cause::InvalidValue(message.to_string()))
    }

    #[cold]
    pub(crate) fn limit(limit: Limit, max: usize) -> Self {
        Self::new(Cause::Limit(limit, max))
    }

    /// Sets the offset, unless something deeper already did.
    #[cold]
    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.1.get_or_insert(offset);
        self
    }

    pub(crate) fn offset(&self) -> usize {
        self.0.1.unwrap_or(0)
    }

    pub(crate) fn cause_mut(&mut self) -> &mut Cause {
        &mut self.0.0
    }

    pub(crate) fn into_error(self, location: Location) -> Error {
        match self.0.0 {
            Cause::Syntax(message) => Error::Syntax { message, location },
            Cause::InvalidValue(message) => Error::InvalidValue { message, location },
            Cause::Limit(limit, max) => Error::Limit { limit, max, location },
            Cause::MissingKind(field) => Error::MissingKind { field, location },
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.0 {
            Cause::Syntax(message) | Cause::InvalidValue(message) => f.write_str(message),
            Cause::Limit(limit, max) => f.write_str(&limit.describe(*max)),
            Cause::MissingKind(field) => write!(f, "the object has no `{field}`"),
        }
    }
}

impl std::error::Error for Fault {}

/// Says what was found without quoting it: it may be a Secret's data.
pub(crate) fn mismatch(found: Unexpected<'_>, expected: &dyn Display) -> String {
    let (found, is_bare_scalar) = match found {
        Unexpected::Bool(_) => ("a boolean", true),
        Unexpected::Unsigned(_) | Unexpected::Signed(_) => ("a number", true),
        Unexpected::Float(_) => ("a number with a fraction or an exponent, or a very large one", true),
        Unexpected::Char(_) | Unexpected::Str(_) => ("a string", false),
        Unexpected::Bytes(_) => ("bytes", false),
        Unexpected::Unit | Unexpected::Option => ("null", false),
        Unexpected::Seq => ("a list", false),
        _ => ("an object", false),
    };
    let expected = expected.to_string();
    if is_bare_scalar && expected.starts_with("a string") {
        let found = found.split(" with").next().unwrap_or(found);
        return format!("expected {expected}, found {found}; quote it");
    }
    format!("expected {expected}, found {found}")
}

impl serde::de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::invalid(message)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid(mismatch(found, &expected))
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid(format_args!("expected {expected}, found another value"))
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self::invalid(format_args!("expected one of `{}`", expected.join("`, `")))
    }
}

impl serde::ser::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        Self::invalid(message)
    }
}
