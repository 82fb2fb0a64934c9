//! An error on its way out of a codec. Until then it has only an offset, so that good input never pays for a path.

use std::fmt::{self, Display};
use std::ops::{Deref, DerefMut};

use serde::de::{Expected, Unexpected};

use super::location::{Finding, Place};

#[derive(Debug)]
pub struct Fault(pub(crate) Box<Details>);

#[derive(Debug)]
pub struct Details {
    pub(crate) cause: Cause,
    pub(crate) place: Place,
}

#[derive(Debug)]
pub(crate) enum Cause {
    Syntax(String),
    InvalidValue(String),
    Limit(Limit, usize),
    /// The member that says what the object is.
    MissingType(&'static str),
    Findings(Vec<Finding>),
    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    Io(std::io::Error),
}

/// One of the limits on input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Levels of nesting.
    Depth,
    /// Bytes of memory for the decoded value.
    DecodedSize,
    /// Bytes in one watch event, or in one item of a list that is read item by item.
    FrameSize,
}

impl Limit {
    pub(crate) fn describe(self, max: usize) -> String {
        match self {
            Self::Depth => format!("the nesting is over the limit of {max} levels"),
            Self::DecodedSize => format!("the decoded size is over the limit of {max} bytes"),
            Self::FrameSize => format!("the frame size is over the limit of {max} bytes"),
        }
    }
}

impl Fault {
    #[cold]
    pub(crate) fn new(cause: Cause) -> Self {
        Self(Box::new(Details { cause, place: Place::default() }))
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
        self.place.offset.get_or_insert(offset);
        self
    }

    pub(crate) fn placed(mut self, place: Place) -> Self {
        self.place = place;
        self
    }

    pub(crate) fn offset(&self) -> usize {
        self.place.offset.unwrap_or(0)
    }
}

impl Deref for Fault {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// Each finding has a path of its own, so together they can be far larger than the input, and `max` bounds them.
pub(crate) fn collect_findings(findings: &mut dyn Iterator<Item = Finding>, max: usize) -> Result<Vec<Finding>, Fault> {
    let (mut listed, mut size) = (Vec::new(), 0);
    for finding in findings {
        size += size_of::<(Finding, Place)>() + finding.location.path().len();
        if size > max {
            return Err(Fault::limit(Limit::DecodedSize, max).placed(*finding.location.0));
        }
        listed.push(finding);
    }
    Ok(listed)
}

/// Fails if there are any.
pub(crate) fn refuse_findings(findings: &mut dyn Iterator<Item = Finding>, max: usize) -> Result<(), Fault> {
    let findings = collect_findings(findings, max)?;
    if findings.is_empty() { Ok(()) } else { Err(Fault::new(Cause::Findings(findings))) }
}

/// The cause, without the place.
impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Syntax(message) | Cause::InvalidValue(message) => f.write_str(message),
            Cause::Limit(limit, max) => f.write_str(&limit.describe(*max)),
            Cause::MissingType(field) => write!(f, "the object has no `{field}`"),
            Cause::Findings(findings) => write!(f, "{} unknown or duplicate fields", findings.len()),
            Cause::Io(error) => error.fmt(f),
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
