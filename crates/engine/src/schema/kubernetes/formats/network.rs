//! Addresses, hosts and URLs.

use std::net::{IpAddr, Ipv4Addr};

use super::names::dns_subdomain;

/// Unlike Rust, the API server still reads leading zeros in an IPv4 address.
pub fn ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().or_else(|| {
        let octet = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit()).then(|| part.parse().ok())?;
        let octets: [u8; 4] = text.splitn(5, '.').map(octet).collect::<Option<Vec<u8>>>()?.try_into().ok()?;
        Some(Ipv4Addr::from(octets).into())
    })
}

/// An address that another machine can reach.
pub fn routable_ip(text: &str) -> bool {
    ip(text).is_some_and(|address| match address.to_canonical() {
        any if any.is_unspecified() || any.is_loopback() => false,
        IpAddr::V4(v4) => !v4.is_link_local() && !v4.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(v6) => !v6.is_unicast_link_local() && v6.segments()[0] & 0xff0f != 0xff02,
    })
}

#[derive(Debug, Clone, Copy)]
pub struct Cidr {
    /// Aligned to the left, so that both families compare alike.
    bits: u128,
    prefix: u32,
    is_v4: bool,
}

impl Cidr {
    pub fn parse(text: &str) -> Option<Cidr> {
        let (address, prefix) = text.split_once('/')?;
        let prefix = prefix.bytes().all(|byte| byte.is_ascii_digit()).then(|| prefix.parse().ok())??;
        let single = Cidr::of(ip(address)?);
        (prefix <= single.prefix).then_some(Cidr { prefix, ..single })
    }

    /// The range of one address.
    fn of(address: IpAddr) -> Cidr {
        match address {
            IpAddr::V4(v4) => Cidr { bits: u128::from(v4.to_bits()) << 96, prefix: 32, is_v4: true },
            IpAddr::V6(v6) => Cidr { bits: v6.to_bits(), prefix: 128, is_v4: false },
        }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        Cidr::of(address).starts_within(self)
    }

    fn starts_within(self, outer: Cidr) -> bool {
        self.is_v4 == outer.is_v4 && (self.bits ^ outer.bits).leading_zeros() >= outer.prefix
    }

    pub fn is_strictly_inside(self, outer: Cidr) -> bool {
        self.prefix > outer.prefix && self.starts_within(outer)
    }
}

pub fn wildcard_host(text: &str) -> bool {
    text.len() <= 253 && dns_subdomain(text.strip_prefix("*.").unwrap_or(text))
}

pub fn webhook_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else { return false };
    let host = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    let has_query = rest.trim_end_matches(['?', '#']).contains(['?', '#']);
    scheme.eq_ignore_ascii_case("https") && !host.is_empty() && !host.contains(['@', ' ']) && !has_query
}

pub fn webhook_path(text: &str) -> bool {
    let steps = text.strip_prefix('/').map(|rest| rest.strip_suffix('/').unwrap_or(rest));
    text == "/" || steps.is_some_and(|steps| steps.split('/').all(dns_subdomain))
}

pub fn ingress_path(text: &str) -> bool {
    !["//", "/./", "/../", "%2f", "%2F"].iter().any(|part| text.contains(part))
        && !text.ends_with("/.")
        && !text.ends_with("/..")
}
