//! Reading what people type or paste into a search, which is often what another page has printed.

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};
use maud::{Markup, html};

use super::{clip, time};
use crate::http::extract::path::malformed;
use crate::service::{Error, Numbered, Result};
use manifestry_engine::model::{Name, Time};

/// A form sends a field that was left blank, as an empty one.
pub fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

/// Splits `shop / checkout #3` into `shop/checkout` and the record. It keeps the case.
pub fn name_and_number(text: &str) -> (String, Option<Numbered>) {
    let text = text.trim();
    let digits = |text: &str| text.trim_start().parse().ok().filter(|_| !text.contains('+'));
    let record = text.rsplit_once('#').and_then(|(name, number)| Some((name, Numbered::Record(digits(number)?))));
    let revision = || {
        let (name, last) = text.rsplit_once(char::is_whitespace).filter(|(name, _)| !name.trim_end().ends_with('/'))?;
        Some((name, Numbered::Revision(digits(last.strip_prefix(['r', 'R'])?)?)))
    };
    let (name, numbered) = record.or_else(revision).map_or((text, None), |(name, it)| (name, Some(it)));
    let parts = name.split('/').map(|part| Vec::from_iter(part.split_whitespace()).join(" "));
    (Vec::from_iter(parts).join("/"), numbered)
}

/// In any case, and with or without the slash that the pages print after it.
pub fn namespace(text: &str) -> Result<Option<Name>> {
    let text = text.trim().trim_end_matches('/').to_lowercase();
    given(&text).map(Name::parse_namespace).transpose().map_err(malformed)
}

/// The day, minute or second that a text names. Events are dated more finely than they are shown.
#[derive(Clone, Copy)]
pub struct Period {
    pub start: Time,
    pub end: Time,
}

impl Period {
    /// It is in UTC unless it has an offset. A blank text names none.
    pub fn parse(text: &str) -> Result<Option<Period>> {
        const DAY: i64 = 24 * 60 * 60;
        let Some(text) = given(text) else { return Ok(None) };
        let plain = text.to_uppercase().replace(',', "");
        let plain = plain.trim_end_matches("UTC").trim_end();
        let as_printed = [("%d %b %Y %H:%M:%S", 1), ("%d %b %Y %H:%M", 60), ("%d %b %Y", DAY), ("%Y-%m-%d", DAY)];
        let as_printed = as_printed
            .into_iter()
            .find_map(|(format, seconds)| Some((DateTime::strptime(format, plain).ok()?.to_string(), seconds)));
        let has_seconds = plain.get("2026-03-17T09:30".len()..).is_some_and(|rest| rest.starts_with(':'));
        let (plain, seconds) = as_printed.unwrap_or_else(|| (plain.into(), if has_seconds { 1 } else { 60 }));

        let time = format!("{plain}Z").parse::<Time>().or_else(|_| plain.parse()).map_err(|_| {
            Error::Malformed(format!("{text:?} is not a day or a time; write `2026-03-17` or `2026-03-17 09:30`"))
        })?;
        let start = Timestamp::from_second(time.timestamp().as_second()).unwrap_or(time.timestamp());
        let end = start.checked_add(SignedDuration::new(seconds - 1, 999_999_000)).unwrap_or(start);
        Ok(Some(Period { start: start.into(), end: end.into() }))
    }
}

/// How each text of a search was read, to be said if it finds nothing.
#[derive(Default)]
pub struct Readings(Vec<Markup>);

impl Readings {
    pub fn add(&mut self, meaning: &str, text: Option<impl ToString>) {
        self.0.extend(text.map(|text| html! { (meaning) " " code { (clip(&text.to_string(), 300)) } }));
    }

    pub fn add_span(&mut self, meaning: &str, since: Option<Time>, until: Option<Time>) {
        self.0.extend(since.or(until).map(|_| {
            html! {
                (meaning)
                @if let Some(since) = since { " from " (time(since)) }
                @if let Some(until) = until { " up to " (time(until)) }
            }
        }));
    }

    pub fn add_number(&mut self, numbered: Option<Numbered>) {
        match numbered {
            Some(Numbered::Record(number)) => self.add("the record", Some(format!("#{number}"))),
            Some(Numbered::Revision(number)) => self.add("the revision", Some(format!("r{number}"))),
            None => {}
        }
    }

    /// `noun` is what was looked for.
    pub fn no_match(&self, noun: &str, advice: Markup) -> Markup {
        html! {
            section.card.empty {
                h2 { "No match" }
                @if self.0.is_empty() {
                    p { "There is no " (noun) " that you can read." }
                } @else {
                    p { "No " (noun) " that you can read has" @if self.0.len() > 1 { " all of these" } ":" }
                    ul.readings { @for reading in &self.0 { li { (reading) } } }
                }
                @if !advice.0.is_empty() { p { (advice) } }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_as_the_pages_print_it() {
        for (text, name, numbered) in [
            (" shop / Checkout  #3 ", "shop/Checkout", Some(Numbered::Record(3))),
            ("shop\u{a0}/\u{a0}checkout#12", "shop/checkout", Some(Numbered::Record(12))),
            ("#3", "", Some(Numbered::Record(3))),
            ("parameter set team / prod r2", "parameter set team/prod", Some(Numbered::Revision(2))),
            ("team / r2", "team/r2", None),
            ("r2", "r2", None),
            ("shop #99999999999", "shop #99999999999", None),
        ] {
            assert_eq!(name_and_number(text), (name.into(), numbered), "{text}");
        }
    }

    #[test]
    fn a_period_is_the_whole_day_minute_or_second() {
        for (text, start, end) in [
            ("2026-03-07", "00:00:00", "23:59:59"),
            ("7 mar 2026", "00:00:00", "23:59:59"),
            ("7 Mar 2026, 09:30", "09:30:00", "09:30:59"),
            ("7 Mar 2026, 09:30:15 UTC", "09:30:15", "09:30:15"),
            ("2026-03-07 09:30", "09:30:00", "09:30:59"),
            ("2026-03-07t10:30:15.5+01:00", "09:30:15", "09:30:15"),
        ] {
            let period = Period::parse(text).unwrap().unwrap();
            let expected = [format!("2026-03-07T{start}.000000Z"), format!("2026-03-07T{end}.999999Z")];
            assert_eq!([period.start, period.end].map(String::from), expected, "{text}");
        }
        assert!(["2026-02-30", "soon", "3", "é2026-03-07T09:3é"].iter().all(|text| Period::parse(text).is_err()));
    }
}
