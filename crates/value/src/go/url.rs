//! URLs as Go reads them. It normalizes nothing and takes relative ones, unlike a browser and the `url` crate.

use std::net::Ipv6Addr;

use bstr::ByteSlice;

/// The parts as they were written, with their escapes. Each is empty if it is absent.
#[derive(Debug, Default)]
pub struct Url<'a> {
    pub scheme: &'a [u8],
    pub user: &'a [u8],
    /// With its port.
    pub host: &'a [u8],
    pub path: &'a [u8],
    /// What follows the scheme in `mailto:a@example.com`.
    pub opaque: &'a [u8],
    pub query: &'a [u8],
    pub fragment: &'a [u8],
}

/// Helm is built with a newer Go than Kubernetes 1.34 is, and that one refuses more hosts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hosts {
    Lax,
    /// Brackets hold only an IPv6 address, and an HTTP host has only one port.
    Strict,
}

/// An error is the reason, which does not repeat the URL.
type Result<T> = std::result::Result<T, &'static str>;

impl<'a> Url<'a> {
    pub fn parse(text: &'a [u8], hosts: Hosts) -> Result<Self> {
        let (rest, fragment) = cut(text, b'#');
        let url = Self::read(rest, hosts, false)?;
        check_escapes(fragment).map(|()| Url { fragment, ..url })
    }

    /// As the target of a request, which is absolute or an absolute path, and has no fragment.
    pub fn parse_request(text: &'a [u8], hosts: Hosts) -> Result<Self> {
        Self::read(text, hosts, true)
    }

    fn read(text: &'a [u8], hosts: Hosts, is_request: bool) -> Result<Self> {
        if text.iter().any(u8::is_ascii_control) {
            return Err("it holds a control character");
        }
        let is_scheme = |name: &[u8]| name.first().is_some_and(u8::is_ascii_alphabetic) && is_made_of(name, b"+-.");
        let (scheme, rest) = text.split_once_str(":").filter(|(name, _)| is_scheme(name)).unwrap_or((b"", text));
        let (rest, query) = cut(rest, b'?');
        let mut url = Url { scheme, query, ..Url::default() };
        match rest.strip_prefix(b"//") {
            Some(rest) if !scheme.is_empty() || !is_request && !rest.starts_with(b"/") => {
                let authority;
                (authority, url.path) = rest.split_at(cut(rest, b'/').0.len());
                (url.user, url.host) = authority.rsplit_once_str("@").unwrap_or((b"", authority));
            }
            _ if rest.starts_with(b"/") || text == b"*" => url.path = rest,
            _ if !scheme.is_empty() => url.opaque = rest,
            _ if is_request => return Err("it is neither absolute nor an absolute path"),
            _ if cut(rest, b'/').0.contains(&b':') => return Err("it has a `:` and no scheme"),
            _ => url.path = rest,
        }
        check_user(url.user)?;
        url.check_host(hosts)?;
        check_escapes(url.path).map(|()| url)
    }

    fn check_host(&self, hosts: Hosts) -> Result<()> {
        let (host, is_strict) = (self.host, hosts == Hosts::Strict);
        let is_http = [&b"http"[..], b"https"].iter().any(|http| self.scheme.eq_ignore_ascii_case(http));
        let (name, port) = match host.strip_prefix(b"[") {
            Some(rest) => {
                let (inner, port) = rest.rsplit_once_str("]").ok_or("its host lacks a `]`")?;
                let (address, zone) = inner.split_once_str("%25").unwrap_or((inner, b"none"));
                if is_strict && (address.to_str_lossy().parse::<Ipv6Addr>().is_err() || zone.is_empty()) {
                    return Err("only an IPv6 address may stand in brackets");
                }
                (address, port.strip_prefix(b":").or(port.is_empty().then_some(port)).unwrap_or(b"none"))
            }
            None if is_strict && is_http => cut(host, b':'),
            // Databases list several hosts, each with its port.
            None => host.rsplit_once_str(":").unwrap_or((host, b"")),
        };
        // A host may escape only what is not ASCII, and the `%` before a zone.
        let escapes_ascii = |after: &[u8]| after.first().is_some_and(|it| *it < b'8') && !after.starts_with(b"25");
        if host.find_byteset(b" #\\^`{|}").is_some()
            || is_strict && host.rfind_byte(b'[') > Some(0)
            || name.split_str("%").skip(1).any(escapes_ascii)
        {
            return Err("its host holds a character that no host may");
        }
        if port.iter().all(u8::is_ascii_digit) { check_escapes(host) } else { Err("its port is not a number") }
    }
}

/// The name, without the brackets of an IPv6 address, and the port.
pub fn split_host(host: &[u8]) -> (&[u8], &[u8]) {
    let with_port = host.rsplit_once_str(":").filter(|(_, port)| port.iter().all(u8::is_ascii_digit));
    let (name, port) = with_port.unwrap_or((host, b""));
    (name.strip_prefix(b"[").and_then(|name| name.strip_suffix(b"]")).unwrap_or(name), port)
}

/// Of `user` or `user:password`.
pub fn check_user(text: &[u8]) -> Result<()> {
    match is_made_of(text, b"-._:~!$&'()*+,;=%@") {
        true => check_escapes(text),
        false => Err("its user or password holds a character that needs an escape"),
    }
}

pub fn check_escapes(text: &[u8]) -> Result<()> {
    let is_escape = |after: &[u8]| after.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    text.split_str("%").skip(1).all(is_escape).then_some(()).ok_or("a `%` lacks its two hexadecimal digits")
}

fn cut(text: &[u8], sign: u8) -> (&[u8], &[u8]) {
    text.split_once_str(&[sign]).unwrap_or((text, b""))
}

fn is_made_of(text: &[u8], signs: &[u8]) -> bool {
    text.iter().all(|byte| byte.is_ascii_alphanumeric() || signs.contains(byte))
}

#[test]
fn the_callers_differ_only_in_hosts_and_in_relative_urls() {
    for text in ["http://a:1:2/", "http://[a]/", "http://a[b/"].map(str::as_bytes) {
        assert!(Url::parse(text, Hosts::Lax).is_ok() && Url::parse(text, Hosts::Strict).is_err());
    }
    assert!(Url::parse(b"http://[::1]x/", Hosts::Lax).is_err());
    assert!(Url::parse(b"a/b", Hosts::Lax).is_ok() && Url::parse_request(b"a/b", Hosts::Lax).is_err());
    assert_eq!(Url::parse(b"//a/b", Hosts::Lax).unwrap().path, b"/b");
    assert_eq!(Url::parse_request(b"//a/b", Hosts::Lax).unwrap().path, b"//a/b");
}
