//! URLs as Go reads them, which is not as browsers and the `url` crate do.

use std::net::Ipv6Addr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::fits;

/// The parts as they were written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Url<'a> {
    pub(crate) scheme: &'a str,
    pub(crate) has_user: bool,
    pub(crate) host: &'a str,
    pub(crate) path: &'a str,
    pub(crate) query: &'a str,
    pub(crate) fragment: &'a str,
}

impl<'a> Url<'a> {
    /// An absolute URL or path. A `#` in it is text.
    pub(crate) fn of_request(text: &'a str) -> Option<Self> {
        Self::read(text, false)
    }

    /// The same, with a fragment, and a host after `//` even if there is no scheme.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        is_escaped(fragment).then_some(Self { fragment, ..Self::read(text, !text.starts_with("///"))? })
    }

    fn read(text: &'a str, may_start_with_host: bool) -> Option<Self> {
        if text.contains(|it: char| it.is_ascii_control()) {
            return None;
        }
        let (scheme, rest) =
            text.split_once(':').filter(|it| fits!(it.0, "^[A-Za-z][A-Za-z0-9+.-]*$")).unwrap_or(("", text));
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        if !path.starts_with('/') && text != "*" {
            return (!scheme.is_empty()).then_some(Self { scheme, query, ..Self::default() });
        }
        let Some(rest) = path.strip_prefix("//").filter(|_| may_start_with_host || !scheme.is_empty()) else {
            return is_escaped(path).then_some(Self { scheme, path, query, ..Self::default() });
        };
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_user = fits!(user, "^[A-Za-z0-9._:~!$&'()*+,;=%@-]*$") && is_escaped(user);
        let url = Self { scheme, has_user: authority.contains('@'), host, path, query, fragment: "" };
        (is_user && url.has_sound_host() && is_escaped(path)).then_some(url)
    }

    fn has_sound_host(self) -> bool {
        let is_name =
            |it: &str| fits!(it, r#"^([A-Za-z0-9._~!$&'()*+,;=:\]<>"-]|[^\x00-\x7f]|%25|%[89a-fA-F][[:xdigit:]])*$"#);
        let is_web = ["http", "https"].iter().any(|it| self.scheme.eq_ignore_ascii_case(it));
        match self.host.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            Some((inner, port)) => {
                let (address, zone) = inner.split_once("%25").unwrap_or((inner, "none"));
                address.parse::<Ipv6Addr>().is_ok() && !zone.is_empty() && is_name(zone) && fits!(port, "^(:[0-9]*)?$")
            }
            None if is_web => is_name(self.host) && fits!(self.host, "^[^:]*(:[0-9]*)?$"),
            None => is_name(self.host) && fits!(self.host, "^[^:]*$|:[0-9]*$"),
        }
    }

    pub(crate) fn host_and_port(self) -> (&'a str, &'a str) {
        let is_port = |(_, port): &(&str, &str)| port.bytes().all(|it| it.is_ascii_digit());
        let (host, port) = self.host.rsplit_once(':').filter(is_port).unwrap_or((self.host, ""));
        (host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(host), port)
    }

    /// As it was written, unless that has a character that needs escaping.
    pub(crate) fn escaped_path(self) -> String {
        const ESCAPED: AsciiSet = {
            let (mut set, mut kept): (AsciiSet, &[u8]) = (NON_ALPHANUMERIC.remove(b'-'), b"_.~$&+,/:;=@");
            while let [first, rest @ ..] = kept {
                (set, kept) = (set.remove(*first), rest);
            }
            set
        };
        match fits!(self.path, r"^[A-Za-z0-9._~!$&'()*+,;=:@\[\]%/-]*$") {
            true => self.path.into(),
            false => percent_encode(&unescaped(self.path), &ESCAPED).to_string(),
        }
    }

    /// Those that are malformed are left out.
    pub(crate) fn query_pairs(self) -> impl Iterator<Item = [Vec<u8>; 2]> {
        let pairs = self.query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';') && is_escaped(pair));
        pairs.map(|pair| {
            <[&str; 2]>::from(pair.split_once('=').unwrap_or((pair, ""))).map(|it| unescaped(&it.replace('+', " ")))
        })
    }
}

fn is_escaped(text: &str) -> bool {
    text.split('%')
        .skip(1)
        .all(|after| matches!(after.as_bytes(), [a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit()))
}

pub(crate) fn unescaped(text: &str) -> Vec<u8> {
    percent_decode_str(text).collect()
}
