//! URLs as Go reads a request's: absolute, or an absolute path. A browser's reading would mend and reorder them.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::{Opaque, opaque};
use crate::meter::Meter;
use crate::{Datum, Outcome, cost};
use manifestry_value::Text;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Url {
    pub scheme: Text,
    user: Text,
    pub host: Text,
    path: Text,
    query: Text,
    fragment: Text,
}

/// The server first reads it as a request's, which has no fragment, and whose `//` starts a path if it has no scheme.
pub(super) fn parse(text: &str) -> Option<Opaque> {
    read(text, true)?;
    let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
    let url = read(rest, false).filter(|_| has_whole_escapes(fragment))?;
    Some(Opaque::Url(Url { fragment: fragment.into(), ..url }))
}

fn read(text: &str, is_request: bool) -> Option<Url> {
    let is_made_of = |text: &str, signs: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c));
    let is_scheme = |it: &str| it.starts_with(|c: char| c.is_ascii_alphabetic()) && is_made_of(it, "+-.");
    let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let may_have_host = !scheme.is_empty() || !is_request && !rest.starts_with("///");
    let (authority, path) = match rest.strip_prefix("//").filter(|_| may_have_host) {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None if rest.starts_with('/') || text == "*" => ("", rest),
        None if scheme.is_empty() => return None,
        None => ("", ""),
    };
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let url = Url {
        scheme: scheme.to_ascii_lowercase().into(),
        user: user.into(),
        host: host.into(),
        path: path.into(),
        query: query.into(),
        fragment: Text::default(),
    };

    // A host may escape only what is not ASCII, and the `%` before a zone.
    let is_escaped = |rest: &str| rest.starts_with("25") || rest.starts_with(|c: char| c >= '8');
    let is_host = !host.contains([' ', '#', '\\', '^', '`', '{', '|', '}'])
        && (!host.starts_with('[') || host.contains(']'))
        && host.split('%').skip(1).all(is_escaped);
    let is_sound = is_host
        && is_made_of(user, "-._:~!$&'()*+,;=%@")
        && [user, host, path].into_iter().all(has_whole_escapes)
        && url.host_and_port().1.bytes().all(|byte| byte.is_ascii_digit())
        && !text.contains(|c: char| c.is_ascii_control());
    is_sound.then_some(url)
}

fn has_whole_escapes(text: &str) -> bool {
    text.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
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
    for pair in url(meter, &args[0])?
        .query
        .split('&')
        .filter(|pair| !pair.is_empty() && !pair.contains(';') && has_whole_escapes(pair))
    {
        meter.work.spend(2 * cost::ENTRY)?;
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        values.entry(decoded(name)).or_default().push(Datum::string(decoded(value)));
    }
    Ok(Datum::fields(values.into_iter().map(|(name, values)| (name, false, Datum::items(values, false)))))
}
