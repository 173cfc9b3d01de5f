//! `urlParse` and `urlJoin`, with the escapes that Go writes in each part.

use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

use crate::{Args, Context, Error, Function, Map, Mark, Param, Result, Text, Value};
use manifestry_value::go::url::{self, Hosts, Url};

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

fn encoded(text: &[u8], set: &'static AsciiSet) -> Vec<u8> {
    percent_encode(text, set).to_string().into()
}

fn decoded(text: &[u8]) -> Vec<u8> {
    percent_decode(text).collect()
}

fn parse(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    cx.meter.rewrite(args.text(0).len())?;
    let Url { scheme, user, host, path, opaque, query, fragment } =
        Url::parse(args.text(0).bytes(), Hosts::Strict).map_err(invalid)?;
    let host = decoded(host);
    let name = url::split_host(&host).0.to_vec();
    let parts = [
        ("scheme", scheme.to_ascii_lowercase()),
        ("userinfo", user_info(user)?),
        ("host", host),
        ("hostname", name),
        ("path", decoded(path)),
        ("opaque", opaque.to_vec()),
        ("query", query.to_vec()),
        ("fragment", decoded(fragment)),
    ];
    cx.meter.allocate(parts.iter().map(|(_, part)| part.len()).sum())?;
    Ok(Map::from_iter(parts.map(|(key, part)| (key, Text::from_bytes(part, Mark::NONE)))).into())
}

/// With the escapes that it needs, and no others.
fn user_info(text: &[u8]) -> Result<Vec<u8>> {
    url::check_user(text).map_err(invalid)?;
    Ok(Vec::from_iter(text.splitn_str(2, ":").map(|part| encoded(&decoded(part), IN_USER))).join(&b':'))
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
            () if url.is_empty() && path.iter().find(|byte| b":/".contains(byte)) == Some(&b':') => "./",
            () => "",
        };
        url.extend(around(lead, &if path == b"*" { path } else { encoded(&path, IN_PATH) }, ""));
    }
    url.extend(
        [opaque, around("?", &part("query")?, ""), around("#", &encoded(&part("fragment")?, IN_FRAGMENT), "")].concat(),
    );
    Ok(Text::from_bytes(url, Mark::NONE).into())
}
