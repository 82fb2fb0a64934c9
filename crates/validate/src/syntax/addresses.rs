//! IP addresses, hosts and URLs.

use std::net::IpAddr;

use super::{Outcome, Url, absolute_path, ensure, subdomain};

pub(crate) fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

/// As older code reads them: a number may have leading zeros.
pub(crate) fn parse_lenient_ip(text: &str) -> Option<IpAddr> {
    let number = |part: &str| part.parse::<u8>().ok().filter(|_| !part.starts_with('+'));
    let numbers = || <[u8; 4]>::try_from(text.split('.').map(number).collect::<Option<Vec<_>>>()?).ok();
    text.parse().ok().or_else(|| numbers().map(IpAddr::from))
}

pub(crate) fn ip(text: &str) -> Outcome {
    ensure(parse_ip(text).is_some(), "must be an IP address, without leading zeros and not IPv4 written as IPv6")
}

pub(crate) fn canonical_ip(text: &str) -> Outcome {
    ensure(parse_ip(text).is_some_and(|it| it.to_string() == text), "must be an IP address in its shortest form")
}

/// One that traffic can be sent to from another machine.
pub(crate) fn routable_ip(text: &str) -> Outcome {
    let is_local = match parse_ip(text) {
        Some(it) if it.is_unspecified() || it.is_loopback() => true,
        Some(IpAddr::V4(it)) => it.is_link_local() || it.octets().starts_with(&[224, 0, 0]),
        Some(IpAddr::V6(it)) => it.is_unicast_link_local() || it.segments()[0] & 0xff0f == 0xff02,
        None => return ip(text),
    };
    ensure(!is_local, "cannot be an unspecified, loopback or link-local address")
}

/// A block of addresses.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) start: IpAddr,
    length: u32,
}

impl Block {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (start, digits) = text.split_once('/')?;
        let (start, length) = (parse_ip(start)?, digits.parse::<u32>().ok()?);
        (length <= if start.is_ipv4() { 32 } else { 128 } && length.to_string() == digits)
            .then_some(Self { start, length })
    }

    fn bits(self) -> u128 {
        match self.start {
            IpAddr::V4(it) => u128::from(it.to_bits()) << 96,
            IpAddr::V6(it) => it.to_bits(),
        }
    }

    pub(crate) fn is_strictly_inside(self, outer: Self) -> bool {
        let shared = (self.bits() ^ outer.bits()).leading_zeros();
        self.start.is_ipv4() == outer.start.is_ipv4() && self.length > outer.length && shared >= outer.length
    }
}

pub(crate) fn cidr(text: &str) -> Outcome {
    let block = Block::parse(text).ok_or("must be a block of addresses, such as `192.0.2.0/24`")?;
    ensure(block.bits().checked_shl(block.length).unwrap_or(0) == 0, "the address has bits set beyond the prefix")
}

pub(crate) fn canonical_cidr(text: &str) -> Outcome {
    cidr(text).and_then(|()| canonical_ip(text.split('/').next().unwrap_or_default()))
}

pub(crate) fn host_or_wildcard(text: &str) -> Outcome {
    ensure(text.len() <= 253, "a host can have at most 253 characters")?;
    subdomain(text.strip_prefix("*.").unwrap_or(text))
}

pub(crate) fn hosts_with_ports(text: &str) -> Outcome {
    let is_host = |host: &str| host.starts_with('[') || !host.contains(':');
    let is_pair = |pair: &str| pair.rsplit_once(':').is_some_and(|(host, _)| is_host(host));
    ensure(text.split(',').all(is_pair), "must be `host:port`, or several with commas between them")
}

pub(crate) fn webhook_url(text: &str) -> Outcome {
    let url = Url::parse(text).filter(|url| url.scheme.eq_ignore_ascii_case("https"));
    let url = url.ok_or("must be a URL that starts with `https://`")?;
    ensure(!url.host.is_empty() && !url.has_user, "must have a host, and no user")?;
    ensure(url.fragment.is_empty() && url.query.is_empty(), "cannot have a query or a fragment")
}

pub(crate) fn webhook_path(text: &str) -> Outcome {
    if text.is_empty() || text == "/" {
        return Ok(());
    }
    absolute_path(text)?;
    text.strip_suffix('/').unwrap_or(text).split('/').skip(1).try_for_each(subdomain)
}

pub(crate) fn ingress_path(text: &str) -> Outcome {
    absolute_path(text)?;
    ensure(!text.contains("//") && !text.contains("%2f") && !text.contains("%2F"), "cannot contain `//` or `%2F`")?;
    ensure(text.split('/').all(|step| step != "." && step != ".."), "cannot have the step `.` or `..`")
}

pub(crate) fn url_pattern(text: &str) -> Outcome {
    absolute_path(text)?;
    ensure(!text.contains(' ') && !text.contains("//"), "cannot contain a space or `//`")?;
    ensure(!text.strip_suffix("/*").unwrap_or(text).contains('*'), "only the last step can be `*`")
}
