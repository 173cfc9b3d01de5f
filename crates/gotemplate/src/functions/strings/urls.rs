//! URLs as Go reads and writes them. It normalizes nothing and takes relative ones, unlike a browser and the `url` crate.

use std::net::Ipv6Addr;

use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

use crate::{Args, Context, Error, Function, Map, Mark, Param, Result, Text, Value};

pub(in crate::functions) static FUNCTIONS: &[Function] =
    &[Function::computes("urlParse", &[Param::Text], parse), Function::computes("urlJoin", &[Param::Map], join)];

const fn allowing(set: &AsciiSet, signs: &[u8]) -> AsciiSet {
    match signs {
        [] => set.union(AsciiSet::EMPTY),
        [sign, rest @ ..] => allowing(&set.remove(*sign), rest),
    }
}

pub(super) const ALL_BUT_UNRESERVED: &AsciiSet = &allowing(NON_ALPHANUMERIC, b"-_.~");
const IN_USER: &AsciiSet = &allowing(ALL_BUT_UNRESERVED, b"$&+,;=");
const IN_HOST: &AsciiSet = &allowing(IN_USER, b"!'()*:[]<>\"");
const IN_PATH: &AsciiSet = &allowing(IN_USER, b"/:@");
const IN_FRAGMENT: &AsciiSet = &allowing(IN_PATH, b"?!()*");

fn invalid(reason: &str) -> Error {
    Error::failed(format!("this is not a URL: {reason}"))
}

fn cut(text: &[u8], sign: u8) -> (&[u8], &[u8]) {
    text.split_once_str(&[sign]).unwrap_or((text, b""))
}

fn encoded(text: &[u8], set: &'static AsciiSet) -> Vec<u8> {
    percent_encode(text, set).to_string().into()
}

fn decoded(text: &[u8]) -> Result<Vec<u8>> {
    let is_escape = |after: &[u8]| after.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
    match text.split_str("%").skip(1).all(is_escape) {
        true => Ok(percent_decode(text).collect()),
        false => Err(invalid("a `%` lacks its two hexadecimal digits")),
    }
}

fn parse(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    cx.meter.rewrite(args.text(0).len())?;
    let (url, fragment) = cut(args.text(0).bytes(), b'#');
    if url.iter().any(u8::is_ascii_control) {
        return Err(invalid("it holds a control character"));
    }
    let is_in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let is_scheme = |name: &[u8]| name.first().is_some_and(u8::is_ascii_alphabetic) && name.iter().all(is_in_scheme);
    let (scheme, rest) = url.split_once_str(":").filter(|(name, _)| is_scheme(name)).unwrap_or((b"", url));
    let (scheme, (rest, query)) = (scheme.to_ascii_lowercase(), cut(rest, b'?'));
    let [authority, path, opaque]: [&[u8]; 3] = match rest.strip_prefix(b"//") {
        Some(rest) if !scheme.is_empty() || !rest.starts_with(b"/") => {
            let (authority, path) = rest.split_at(cut(rest, b'/').0.len());
            [authority, path, b""]
        }
        _ if !scheme.is_empty() && !rest.starts_with(b"/") => [b"", b"", rest],
        _ if cut(rest, b'/').0.contains(&b':') => return Err(invalid("it has a `:` and no scheme")),
        _ => [b"", rest, b""],
    };
    let (user, host) = match authority.rsplit_once_str("@") {
        Some((user, host)) => (user_info(user)?, host),
        None => (Vec::new(), authority),
    };
    let host = checked_host(host, &scheme)?;
    let name = host.rsplit_once_str(":").filter(|(_, port)| is_port(port)).map_or(&host[..], |(name, _)| name);
    let name = name.strip_prefix(b"[").and_then(|name| name.strip_suffix(b"]")).unwrap_or(name).to_vec();
    let parts = [
        ("scheme", scheme),
        ("userinfo", user),
        ("host", host),
        ("hostname", name),
        ("path", decoded(path)?),
        ("opaque", opaque.to_vec()),
        ("query", query.to_vec()),
        ("fragment", decoded(fragment)?),
    ];
    cx.meter.allocate(parts.iter().map(|(_, part)| part.len()).sum())?;
    Ok(Map::from_iter(parts.map(|(key, part)| (key, Text::from_bytes(part, Mark::NONE)))).into())
}

/// With the escapes that it needs, and no others.
fn user_info(text: &[u8]) -> Result<Vec<u8>> {
    if !text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-._:~!$&'()*+,;=%@".contains(byte)) {
        return Err(invalid("its user or password holds a character that needs an escape"));
    }
    let parts = text.splitn_str(2, ":").map(|part| Ok(encoded(&decoded(part)?, IN_USER)));
    Ok(parts.collect::<Result<Vec<_>>>()?.join(&b':'))
}

fn is_port(digits: &[u8]) -> bool {
    digits.iter().all(u8::is_ascii_digit)
}

fn checked_host(host: &[u8], scheme: &[u8]) -> Result<Vec<u8>> {
    let (name, port) = match host.strip_prefix(b"[") {
        Some(rest) => {
            let (inner, port) = rest.rsplit_once_str("]").ok_or_else(|| invalid("its host lacks a `]`"))?;
            let (address, zone) = inner.split_once_str("%25").unwrap_or((inner, b"none"));
            if address.to_str_lossy().parse::<Ipv6Addr>().is_err() || zone.is_empty() {
                return Err(invalid("only an IPv6 address may stand in brackets"));
            }
            (address, port.strip_prefix(b":").or(port.is_empty().then_some(port)).unwrap_or(b"none"))
        }
        // Databases list several hosts, each with its port.
        None if !matches!(scheme, b"http" | b"https") => host.rsplit_once_str(":").unwrap_or((host, b"")),
        None => cut(host, b':'),
    };
    let is_allowed = |byte: &u8| !byte.is_ascii() || *byte == b'%' || encoded(&[*byte], IN_HOST).len() == 1;
    let escapes_ascii = |after: &[u8]| after.first().is_some_and(|digit| *digit < b'8') && !after.starts_with(b"25");
    if !host.iter().all(is_allowed) || host.rfind_byte(b'[') > Some(0) || name.split_str("%").skip(1).any(escapes_ascii)
    {
        return Err(invalid("its host holds a character that no host may"));
    }
    if is_port(port) { decoded(host) } else { Err(invalid("its port is not a number")) }
}

fn join(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut part = |key: &str| match args.map(0).get(key) {
        None => Ok(Vec::new()),
        Some(Value::Text(text)) => cx.meter.rewrite(text.len()).map(|()| text.bytes().to_vec()),
        Some(other) => Err(Error::safe(format!("`urlJoin` takes a string as `{key}`, not {}", other.described()))),
    };
    let (scheme, user, host, path) = (part("scheme")?, user_info(&part("userinfo")?)?, part("host")?, part("path")?);
    let around = |before: &str, text: &[u8], after: &str| match text {
        [] => Vec::new(),
        _ => [before.as_bytes(), text, after.as_bytes()].concat(),
    };
    let (mut url, opaque) = (around("", &scheme, ":"), part("opaque")?);
    if opaque.is_empty() {
        if !host.is_empty() || !user.is_empty() || (!scheme.is_empty() && !path.is_empty()) {
            url.extend([b"//".to_vec(), around("", &user, "@"), encoded(&host, IN_HOST)].concat());
        }
        let lead = match () {
            () if !host.is_empty() && !path.starts_with(b"/") => "/",
            () if url.is_empty() && cut(&path, b'/').0.contains(&b':') => "./",
            () => "",
        };
        url.extend(around(lead, &if path == b"*" { path } else { encoded(&path, IN_PATH) }, ""));
    }
    url.extend(
        [opaque, around("?", &part("query")?, ""), around("#", &encoded(&part("fragment")?, IN_FRAGMENT), "")].concat(),
    );
    Ok(Text::from_bytes(url, Mark::NONE).into())
}
