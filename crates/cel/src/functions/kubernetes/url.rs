//! Kubernetes' functions on URLs, which must be absolute or an absolute path.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{Opaque, opaque};
use crate::meter::Meter;
use crate::{Datum, Outcome, cost};
use manifestry_value::Text;
use manifestry_value::go::url::{self as go, Hosts};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Url {
    pub scheme: Text,
    user: Text,
    pub host: Text,
    path: Text,
    opaque: Text,
    query: Text,
    fragment: Text,
}

/// The server first reads it as a request's, which has no fragment, and whose `//` starts a path if it has no scheme.
pub(super) fn parse(text: &str) -> Option<Opaque> {
    go::Url::parse_request(text.as_bytes(), Hosts::Lax).ok()?;
    let go::Url { scheme, user, host, path, opaque, query, fragment } =
        go::Url::parse(text.as_bytes(), Hosts::Lax).ok()?;
    let [scheme, user, host, path, opaque, query, fragment] =
        [&scheme.to_ascii_lowercase()[..], user, host, path, opaque, query, fragment].map(text_of);
    Some(Opaque::Url(Url { scheme, user, host, path, opaque, query, fragment }))
}

fn text_of(part: &[u8]) -> Text {
    String::from_utf8_lossy(part).into()
}

impl Url {
    pub fn host_and_port(&self) -> (Text, Text) {
        let (name, port) = go::split_host(self.host.as_bytes());
        (text_of(name), text_of(port))
    }

    pub fn escaped_path(&self) -> Text {
        const ESCAPED: &AsciiSet = &CONTROLS
            .add(b' ')
            .add(b'"')
            .add(b'<')
            .add(b'>')
            .add(b'\\')
            .add(b'^')
            .add(b'`')
            .add(b'{')
            .add(b'|')
            .add(b'}');
        utf8_percent_encode(&self.path, ESCAPED).collect()
    }
}

fn url(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<Url> {
    let url = opaque(meter, datum, "a URL", |it| if let Opaque::Url(url) = it { Some(url.clone()) } else { None })?;
    meter.work.spend(url.path.len() + url.host.len() + url.query.len())?;
    Ok(url)
}

pub(super) fn part(meter: &mut Meter<'_>, args: &[Datum], of: fn(&Url) -> Text) -> Outcome {
    Ok(Datum::string(of(&url(meter, &args[0])?)))
}

pub(super) fn query(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let decoded = |text: &str| Text::from(percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy());
    let mut values = IndexMap::<_, Vec<_>>::new();
    for pair in url(meter, &args[0])?
        .query
        .split('&')
        .filter(|pair| !pair.is_empty() && !pair.contains(';') && go::check_escapes(pair.as_bytes()).is_ok())
    {
        meter.work.spend(2 * cost::ENTRY)?;
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        values.entry(decoded(name)).or_default().push(Datum::string(decoded(value)));
    }
    Ok(Datum::fields(values.into_iter().map(|(name, values)| (name, false, Datum::items(values, false)))))
}
