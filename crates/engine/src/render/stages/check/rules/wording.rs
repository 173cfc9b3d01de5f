//! Rules, put into words for messages.

use crate::schema::kubernetes::rules::{Bounds, Condition, RulePath};
use manifestry_value::Place;

/// "`a`, `b` or `c`"
pub fn choices<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    either(names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect())
}

pub fn either(mut phrases: Vec<String>) -> String {
    let last = phrases.pop().unwrap_or_default();
    if phrases.is_empty() { last } else { format!("{} or {last}", phrases.join(", ")) }
}

/// The last step of a place, which is enough beside a diagnostic's own path.
pub fn field(place: &Place) -> String {
    match place {
        Place::Root => "the object".to_owned(),
        Place::Key(_, name) => format!("`{name}`"),
        Place::Index(list, _) => format!("an item of {}", field(list)),
    }
}

pub fn path(path: &RulePath) -> String {
    let (text, intro) = match (path.text.strip_suffix("{key}"), path.text.strip_suffix("[]")) {
        (Some(map), _) => (map, "a key of "),
        (_, Some(list)) => (list, "an item of "),
        _ => (path.text, ""),
    };
    // `a|b.c` stands for `a.c` and `b.c`.
    let (names, rest) = text.split_at(text.find(['.', '[', '{']).unwrap_or(text.len()));
    format!("{intro}{}", choices(names.split('|').map(|name| format!("{name}{rest}"))))
}

pub fn condition(condition: &Condition) -> String {
    let value = |value| if value == "unset" { "left out".to_owned() } else { format!("`{value}`") };
    let state = condition.values.map_or("set".to_owned(), |values| either(values.split('|').map(value).collect()));
    format!("{} is {}{state}", path(&condition.path), if condition.negated { "not " } else { "" })
}

/// " when …", or nothing.
pub fn when(conditions: &[Condition]) -> String {
    let phrases: Vec<_> = conditions.iter().map(condition).collect();
    if phrases.is_empty() { String::new() } else { format!(" when {}", phrases.join(" and ")) }
}

pub fn bounds(bounds: Bounds) -> String {
    match (bounds.min, bounds.max) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("from {min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, max) => format!("at most {}", max.unwrap_or(i64::MAX)),
    }
}
