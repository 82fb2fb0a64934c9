//! The syntax of names, label keys and label values.

/// Why a text is not a valid name, key or value. `what` names the thing or the part of it that is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages explain the fields")]
pub enum NameError {
    /// It is empty.
    #[error("{what} cannot be empty")]
    #[non_exhaustive]
    Empty { what: &'static str },
    /// It is too long.
    #[error("{what} has {length} characters, and at most {limit} are allowed")]
    #[non_exhaustive]
    TooLong { what: &'static str, length: usize, limit: usize },
    /// It has a character that is allowed nowhere in it.
    #[error("{what} cannot contain {character:?} (at byte {offset}); use {allowed}")]
    #[non_exhaustive]
    Character { what: &'static str, character: char, offset: usize, allowed: &'static str },
    /// It has a character that is not allowed in that place.
    #[error("{what} cannot have {character:?} {place} (at byte {offset})")]
    #[non_exhaustive]
    Misplaced { what: &'static str, character: char, offset: usize, place: &'static str },
    /// It is `.` or `..`, which in a URL would lead elsewhere.
    #[error("a name cannot be \".\" or \"..\"")]
    DotSegment,
}

/// ASCII letters and digits, with some punctuation between them.
struct Syntax {
    what: &'static str,
    limit: usize,
    capitals: bool,
    punctuation: &'static str,
    /// Whether a dot needs a letter or digit on both sides.
    dots_separate: bool,
    allowed: &'static str,
}

const DNS_LABEL: Syntax = Syntax {
    what: "a name",
    limit: 63,
    capitals: false,
    punctuation: "-",
    dots_separate: true,
    allowed: "a-z, 0-9 and '-'",
};
const DNS_SUBDOMAIN: Syntax = Syntax { limit: 253, punctuation: "-.", allowed: "a-z, 0-9, '-' and '.'", ..DNS_LABEL };
const KEY_PREFIX: Syntax = Syntax { what: "the prefix of a key", ..DNS_SUBDOMAIN };
const ANNOTATION_PREFIX: Syntax = Syntax { capitals: true, allowed: "A-Z, a-z, 0-9, '-' and '.'", ..KEY_PREFIX };
const LABEL_VALUE: Syntax = Syntax {
    what: "a label value",
    limit: 63,
    capitals: true,
    punctuation: "-_.",
    dots_separate: false,
    allowed: "A-Z, a-z, 0-9, '-', '_' and '.'",
};
const KEY_NAME: Syntax = Syntax { what: "the name in a key", ..LABEL_VALUE };

impl Syntax {
    /// `start` is where `text` begins in the caller's input.
    fn check(&self, text: &str, start: usize) -> Result<(), NameError> {
        let Self { what, limit, allowed, .. } = *self;
        if text.is_empty() {
            return Err(NameError::Empty { what });
        }
        if let Some((at, character)) = text.char_indices().find(|&(_, character)| !self.allows(character)) {
            return Err(NameError::Character { what, character, offset: start + at, allowed });
        }
        if text.len() > limit {
            return Err(NameError::TooLong { what, length: text.len(), limit });
        }
        let bytes = text.as_bytes();
        for (at, &byte) in bytes.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_alphanumeric()) {
            let place = match (at.checked_sub(1).map(|before| bytes[before]), bytes.get(at + 1)) {
                (None, _) => "at its start",
                (_, None) => "at its end",
                (Some(b'.'), _) | (_, Some(b'.')) if self.dots_separate => "next to a dot",
                _ => continue,
            };
            return Err(NameError::Misplaced { what, character: byte.into(), offset: start + at, place });
        }
        Ok(())
    }

    fn allows(&self, character: char) -> bool {
        match character {
            'a'..='z' | '0'..='9' => true,
            'A'..='Z' => self.capitals,
            _ => self.punctuation.contains(character),
        }
    }
}

/// Checks the name of most kinds: up to 253 of `a-z`, `0-9`, `-` and `.`.
///
/// ```
/// use k8s_types::metadata::check_dns_subdomain;
///
/// assert!(check_dns_subdomain("web.example").is_ok());
/// let error = check_dns_subdomain("my_app").unwrap_err();
/// assert_eq!(error.to_string(), "a name cannot contain '_' (at byte 2); use a-z, 0-9, '-' and '.'");
/// ```
pub fn check_dns_subdomain(name: &str) -> Result<(), NameError> {
    DNS_SUBDOMAIN.check(name, 0)
}

/// Checks the name of a Namespace, container or volume (RFC 1123): up to 63 of `a-z`, `0-9` and `-`.
///
/// ```
/// assert!(k8s_types::metadata::check_dns_label("web.example").is_err());
/// ```
pub fn check_dns_label(name: &str) -> Result<(), NameError> {
    DNS_LABEL.check(name, 0)
}

/// Like [`check_dns_label`], but the name must start with a letter, as a custom resource's plural does.
///
/// ```
/// assert!(k8s_types::metadata::check_rfc1035_label("3scale").is_err());
/// ```
pub fn check_rfc1035_label(name: &str) -> Result<(), NameError> {
    check_dns_label(name)?;
    match name.chars().next() {
        Some(character @ '0'..='9') => {
            Err(NameError::Misplaced { what: "a name", character, offset: 0, place: "at its start" })
        }
        _ => Ok(()),
    }
}

/// Checks what every name must meet, and all that a Role's must: it is not empty, `.` or `..`, and has no `/` or `%`.
///
/// ```
/// assert!(k8s_types::metadata::check_path_segment("system:node").is_ok());
/// ```
pub fn check_path_segment(name: &str) -> Result<(), NameError> {
    let what = "a name";
    match (name, name.char_indices().find(|(_, character)| matches!(character, '/' | '%'))) {
        ("", _) => Err(NameError::Empty { what }),
        ("." | "..", _) => Err(NameError::DotSegment),
        (_, Some((offset, character))) => {
            Err(NameError::Character { what, character, offset, allowed: "anything but '/' and '%'" })
        }
        (_, None) => Ok(()),
    }
}

/// Checks a label key or a finalizer: an optional DNS subdomain and `/`, then a name like a label value.
///
/// ```
/// assert!(k8s_types::metadata::check_label_key("app.kubernetes.io/name").is_ok());
/// ```
pub fn check_label_key(key: &str) -> Result<(), NameError> {
    check_key(key, &KEY_PREFIX)
}

/// Like [`check_label_key`], but the prefix may have capitals.
///
/// ```
/// assert!(k8s_types::metadata::check_annotation_key("Example.com/note").is_ok());
/// ```
pub fn check_annotation_key(key: &str) -> Result<(), NameError> {
    check_key(key, &ANNOTATION_PREFIX)
}

fn check_key(key: &str, prefix_syntax: &Syntax) -> Result<(), NameError> {
    match key.split_once('/') {
        Some((prefix, name)) => prefix_syntax.check(prefix, 0).and_then(|()| KEY_NAME.check(name, prefix.len() + 1)),
        None => Syntax { what: "a key", ..KEY_NAME }.check(key, 0),
    }
}

/// Checks a label value: empty, or up to 63 letters, digits, `-`, `_` and `.`, with no punctuation at either end.
///
/// ```
/// let error = k8s_types::metadata::check_label_value("v1.2-").unwrap_err();
/// assert_eq!(error.to_string(), "a label value cannot have '-' at its end (at byte 4)");
/// ```
pub fn check_label_value(value: &str) -> Result<(), NameError> {
    if value.is_empty() { Ok(()) } else { LABEL_VALUE.check(value, 0) }
}
