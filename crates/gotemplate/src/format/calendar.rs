//! The integers of Go's `time`, which print as words.

use crate::IntType;
use manifestry_value::go::duration;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// What an integer prints as, if not as its digits.
pub fn int_name(ty: IntType, number: i64) -> Option<String> {
    match ty {
        IntType::Duration => Some(duration::format(number)),
        IntType::Month => MONTHS.get(number as usize - 1).map(|name| (*name).into()),
        IntType::Weekday => WEEKDAYS.get(number as usize).map(|name| (*name).into()),
        _ => None,
    }
}
