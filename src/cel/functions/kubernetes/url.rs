//! URLs as Go reads a request's: absolute, or an absolute path. A browser's reading would mend and reorder them.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{Opaque, opaque};
use crate::cel::meter::Meter;
use crate::cel::{Datum, Outcome, cost};
use crate::value::Text;

#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::cel) struct Url {
    pub scheme: Text,
    pub host: Text,
    path: Text,
    query: Text,
}

pub(super) fn parse(text: &str) -> Option<Opaque> {
    let is_scheme = |it: &str| {
        it.starts_with(|c: char| c.is_ascii_alphabetic())
            && it.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
    let (rest, has_fragment) = rest.split_once('#').map_or((rest, false), |(rest, _)| (rest, true));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, path) = match rest.strip_prefix("//").filter(|_| !scheme.is_empty()) {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None if rest.starts_with('/') || text == "*" => ("", rest),
        None if scheme.is_empty() => return None,
        None => ("", ""),
    };
    let host = authority.rsplit('@').next()?;
    let url =
        Url { scheme: scheme.to_ascii_lowercase().into(), host: host.into(), path: path.into(), query: query.into() };

    let has_escapes_whole =
        path.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2);
    let is_host = !host.contains([' ', '\\', '^', '`', '{', '|', '}']) && host.starts_with('[') == host.contains(']');
    // A request has no fragment, so one that follows the host is read as part of it.
    let is_host = is_host && !(has_fragment && !host.is_empty() && path.is_empty() && !text.contains('?'));
    let is_port = url.host_and_port().1.bytes().all(|byte| byte.is_ascii_digit());
    (has_escapes_whole && is_host && is_port && !text.contains(|c: char| c.is_ascii_control()))
        .then_some(Opaque::Url(url))
}

impl Url {
    pub fn host_and_port(&self) -> (&str, &str) {
        let (name, port) =
            self.host.rsplit_once(':').filter(|(_, port)| !port.contains(']')).unwrap_or((&self.host, ""));
        (name.trim_start_matches('[').trim_end_matches(']'), port)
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
    for pair in url(meter, &args[0])?.query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
        meter.work.spend(2 * cost::ENTRY)?;
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        values.entry(decoded(name)).or_default().push(Datum::string(decoded(value)));
    }
    Ok(Datum::fields(values.into_iter().map(|(name, values)| (name, false, Datum::items(values, false)))))
}
