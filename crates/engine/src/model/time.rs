//! Instants, as the history keeps them.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// An RFC 3339 time. Answers give it in UTC, to the microsecond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(into = "String", try_from = "String")]
#[schema(value_type = String, format = DateTime)]
pub struct Time(Timestamp);

impl Time {
    pub const EPOCH: Time = Time(Timestamp::UNIX_EPOCH);

    pub fn timestamp(self) -> Timestamp {
        self.0
    }

    /// The next instant that can be told from this one.
    pub fn tick(self) -> Time {
        Timestamp::from_microsecond(self.0.as_microsecond() + 1).map_or(self, Time)
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Time(Timestamp::from_microsecond(timestamp.as_microsecond()).unwrap_or(timestamp))
    }
}

/// Of fixed width, so that times sort as their texts do.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.6}", self.0)
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The `+` of an offset arrives as a space when it was typed into a URL as it is.
        let parse = |text: &str| text.parse::<Timestamp>().or_else(|_| text.replace(' ', "+").parse());
        // `9999-12-31` is a common way to say never, and a day past the last `Timestamp`.
        let parsed = parse(text).or_else(|error| match text.strip_prefix("9999-") {
            Some(rest) => parse(&format!("2001-{rest}")).and(Timestamp::from_second(Timestamp::MAX.as_second())),
            None => Err(error),
        });
        parsed.map(Time::from).map_err(|_| format!("{text:?} is not an RFC 3339 time such as 2026-03-17T09:30:00Z"))
    }
}

impl TryFrom<String> for Time {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Time> for String {
    fn from(time: Time) -> String {
        time.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_time_is_written_in_utc_with_six_decimals() {
        for (given, written) in [
            ("2026-03-17T09:30:00Z", "2026-03-17T09:30:00.000000Z"),
            ("2026-03-17T09:30:00.123456789Z", "2026-03-17T09:30:00.123456Z"),
            ("2026-03-17T10:30:00+01:00", "2026-03-17T09:30:00.000000Z"),
            ("2026-03-17T10:30:00 01:00", "2026-03-17T09:30:00.000000Z"),
        ] {
            assert_eq!(given.parse::<Time>().unwrap().to_string(), written);
        }
    }
}
