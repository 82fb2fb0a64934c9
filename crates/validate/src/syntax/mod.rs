//! The forms that texts must have.

mod addresses;
mod schedule;
mod url;

pub(crate) use addresses::*;
use k8s_types::metadata::{self, NameError};
pub(crate) use schedule::*;
pub(crate) use url::{Url, unescaped};

/// The error says what is wrong, and quotes at most a character.
pub(crate) type Outcome = Result<(), String>;
pub(crate) type Syntax = fn(&str) -> Outcome;

/// Whether a text matches one of our own patterns, which is compiled once.
macro_rules! fits {
    ($text:expr, $pattern:literal) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is a literal"));
        PATTERN.is_match($text)
    }};
}
pub(crate) use fits;

pub(crate) fn ensure(holds: bool, message: &str) -> Outcome {
    if holds { Ok(()) } else { Err(message.into()) }
}

fn said(outcome: Result<(), NameError>) -> Outcome {
    outcome.map_err(|error| error.to_string())
}

/// Whether it is not empty, and has only ASCII letters, digits and `others`.
fn is_made_of(text: &str, others: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || others.contains(it))
}

pub(crate) fn dns_label(text: &str) -> Outcome {
    said(metadata::check_dns_label(text))
}

pub(crate) fn rfc1035_label(text: &str) -> Outcome {
    said(metadata::check_rfc1035_label(text))
}

pub(crate) fn subdomain(text: &str) -> Outcome {
    said(metadata::check_dns_subdomain(text))
}

pub(crate) fn path_segment(text: &str) -> Outcome {
    if text.is_empty() { Ok(()) } else { said(metadata::check_path_segment(text)) }
}

pub(crate) fn label_key(text: &str) -> Outcome {
    said(metadata::check_label_key(text))
}

pub(crate) fn annotation_key(text: &str) -> Outcome {
    said(metadata::check_annotation_key(text))
}

pub(crate) fn label_value(text: &str) -> Outcome {
    said(metadata::check_label_value(text))
}

pub(crate) fn driver_name(text: &str) -> Outcome {
    subdomain(&text.to_lowercase())
}

pub(crate) fn full_domain(text: &str) -> Outcome {
    ensure(text.matches('.').count() > 1, "must be a domain of at least three parts, as in `hook.example.com`")?;
    subdomain(text)
}

pub(crate) fn kind_name(text: &str) -> Outcome {
    rfc1035_label(&text.to_lowercase())
}

/// The start of a name may end in a dash. A server then overlooks the character before it too.
pub(crate) fn as_prefix(text: &str) -> String {
    let Some(rest) = text.strip_suffix('-').filter(|rest| !rest.is_empty()) else { return text.into() };
    format!("{}a", rest.get(..rest.len() - 1).unwrap_or(rest))
}

pub(crate) fn subdomain_prefix(text: &str) -> Outcome {
    subdomain(&as_prefix(text))
}

/// A finalizer of a built-in kind.
pub(crate) fn known_finalizer(text: &str) -> Outcome {
    let is_known = text.contains('/') || ["kubernetes", "orphan", "foregroundDeletion"].contains(&text);
    ensure(is_known, "a finalizer of your own needs a prefix, as in `example.com/cleanup`")
}

pub(crate) fn group_version(text: &str) -> Outcome {
    ensure(text.matches('/').count() < 2, "must be a version, or a group and a version, as in `apps/v1`")
}

pub(crate) fn port_name(text: &str) -> Outcome {
    ensure(text.len() <= 15, "a port's name can have at most 15 characters")?;
    dns_label(text)?;
    ensure(text.contains(|it: char| it.is_ascii_lowercase()), "a port's name needs a letter; do not quote a number")?;
    ensure(!text.contains("--"), "a port's name cannot have two dashes in a row")
}

pub(crate) fn data_key(text: &str) -> Outcome {
    ensure(text.len() <= 253, "a key can have at most 253 characters")?;
    ensure(is_made_of(text, "-_."), "a key must be made of letters, digits, '-', '_' and '.'")?;
    ensure(text != "." && !text.starts_with(".."), "a key cannot be `.` or start with `..`")
}

pub(crate) fn variable_name(text: &str) -> Outcome {
    ensure(text.chars().all(|it| matches!(it, ' '..='~') && it != '='), "must be printable ASCII, without '='")
}

pub(crate) fn header_name(text: &str) -> Outcome {
    ensure(is_made_of(text, "-"), "a header's name must be made of letters, digits and '-'")
}

pub(crate) fn percentage(text: &str) -> Outcome {
    let digits = text.strip_suffix('%').unwrap_or_default();
    let is_whole = !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
    ensure(is_whole, "must be a number without quotes, or a whole percentage such as `25%`")
}

pub(crate) fn trimmed(text: &str) -> Outcome {
    ensure(text.trim() == text, "cannot start or end with white space")
}

pub(crate) fn absolute_path(text: &str) -> Outcome {
    ensure(text.starts_with('/'), "must start with '/'")
}

pub(crate) fn no_backsteps(text: &str) -> Outcome {
    ensure(text.split('/').all(|step| step != ".."), "a path cannot have the step `..`")
}

pub(crate) fn relative_path(text: &str) -> Outcome {
    ensure(!text.starts_with('/'), "must be a relative path").and_then(|()| no_backsteps(text))
}

/// Where a volume puts a file. The kubelet keeps names that start with two dots for itself.
pub(crate) fn file_path(text: &str) -> Outcome {
    relative_path(text).and_then(|()| ensure(!text.starts_with(".."), "a path cannot start with `..`"))
}

pub(crate) fn domain_and_path(text: &str) -> Outcome {
    let (domain, path) = text.split_once('/').unwrap_or_default();
    ensure(is_made_of(path, "/-._~%!$&'()*+,;=:"), "must be a domain and a path, as in `example.com/controller`")?;
    subdomain(domain)
}

pub(crate) fn signer_name(text: &str) -> Outcome {
    let (domain, path) = text.split_once('/').unwrap_or_default();
    ensure(domain.contains('.'), "must be a domain and a name, as in `example.com/signer`")?;
    domain.split('.').try_for_each(dns_label).and_then(|()| path.split('.').try_for_each(subdomain))
}

pub(crate) fn search_domain(text: &str) -> Outcome {
    let name = text.strip_suffix('.').unwrap_or(text);
    let is_label = |label: &str| fits!(label, "^_?[a-z0-9]([a-z0-9_-]*[a-z0-9])?$");
    ensure(text == "." || (name.len() <= 253 && name.split('.').all(is_label)), "must be a domain in lower case")
}

pub(crate) fn sysctl_name(text: &str) -> Outcome {
    let is_part = |part: &str| fits!(part, "^[a-z0-9]([a-z0-9_-]*[a-z0-9])?$");
    ensure(text.len() <= 253 && text.split(['.', '/']).all(is_part), "must be a name such as `net.ipv4.ip_forward`")
}

pub(crate) fn iscsi_name(text: &str) -> Outcome {
    let is_dated =
        text.starts_with("iqn") && fits!(text, r"iqn\.[0-9]{4}-[0-9]{2}\.[[:alnum:].-]+:[^,;*&$|[:space:]]+$");
    let is_numbered = fits!(text, "^(eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32})$");
    ensure(is_dated || is_numbered, "must be an iSCSI name, such as `iqn.2001-04.com.example:disk`")
}

pub(crate) fn windows_user(text: &str) -> Outcome {
    let (domain, user) = text.split_once('\\').map_or((None, text), |(domain, user)| (Some(domain), user));
    let is_net_bios = |it: &str| fits!(it, r#"^[^./:*?"<>|][^/:*?"<>|]{0,14}$"#);
    let is_dns = |it: &str| it.len() < 256 && it.to_ascii_lowercase().split('.').all(|label| dns_label(label).is_ok());
    ensure(domain.is_none_or(|it| is_net_bios(it) || is_dns(it)), "the domain must be a NetBIOS or DNS name")?;
    let is_barred = |it: char| it.is_ascii_control();
    let is_plain = !text.contains(is_barred) && !user.contains(|it| r#""/\:;|=,+*?<>@[]"#.contains(it));
    ensure(is_plain && user.len() <= 104 && user.contains(|it| it != '.' && it != ' '), "must be a Windows user's name")
}

pub(crate) fn cel_identifier(text: &str) -> Outcome {
    let is_word = is_made_of(text, "_") && !text.starts_with(|it: char| it.is_ascii_digit());
    ensure(is_word && !is_cel_keyword(text), "must be made of letters, digits and '_', and be no keyword of CEL")
}

pub(crate) fn is_cel_keyword(text: &str) -> bool {
    "as break const continue else false for function if import in let loop namespace null package return true var void \
     while"
        .split(' ')
        .any(|word| word == text)
}
