//! The pull policy that follows from an image's name.

const LONGEST_PATH: usize = 255;

/// `Always` for the tag `latest`, which a name without tag or digest implies. A malformed name has no tag at all.
pub(super) fn pull_policy(image: &str) -> &'static str {
    let (tagged, digest) = image.split_once('@').map_or((image, None), |(tagged, digest)| (tagged, Some(digest)));
    let is_latest = match tagged.strip_suffix(":latest") {
        Some(name) => is_name(name) && digest.is_none_or(is_digest),
        None => digest.is_none() && is_name(tagged) && !is_hex(tagged, 64),
    };
    if is_latest { "Always" } else { "IfNotPresent" }
}

/// `[registry/]path`
fn is_name(name: &str) -> bool {
    let is_meant_as_registry =
        |first: &str| first == "localhost" || first.contains(['.', ':']) || first.chars().any(char::is_uppercase);
    let (is_docker_hub, path) = match name.split_once('/') {
        Some((first, path)) if is_meant_as_registry(first) && is_registry(first) => {
            (matches!(first, "docker.io" | "index.docker.io"), path)
        }
        _ => (true, name),
    };
    let implied = if is_docker_hub && !path.contains('/') { "library/" } else { "" };
    implied.len() + path.len() <= LONGEST_PATH && path.split('/').all(is_path_segment)
}

/// A host name or a bracketed IPv6 address, and perhaps a port.
fn is_registry(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => !address.is_empty() && address.bytes().all(|byte| byte == b':' || byte.is_ascii_hexdigit()),
        None => host.split('.').all(|label| is_joined(label, |it| it.is_ascii_alphanumeric(), is_dashes)),
    }
}

fn is_path_segment(segment: &str) -> bool {
    let is_joint = |joint: &str| matches!(joint, "." | "_" | "__") || is_dashes(joint);
    is_joined(segment, |it| it.is_ascii_lowercase() || it.is_ascii_digit(), is_joint)
}

/// One or more words, with a joint between each two.
fn is_joined(text: &str, is_letter: fn(char) -> bool, is_joint: fn(&str) -> bool) -> bool {
    text.starts_with(is_letter)
        && text.ends_with(is_letter)
        && text.split(is_letter).all(|between| between.is_empty() || is_joint(between))
}

fn is_dashes(text: &str) -> bool {
    text.bytes().all(|byte| byte == b'-')
}

fn is_digest(digest: &str) -> bool {
    [("sha256:", 64), ("sha384:", 96), ("sha512:", 128)]
        .iter()
        .any(|(algorithm, length)| digest.strip_prefix(algorithm).is_some_and(|sum| is_hex(sum, *length)))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
