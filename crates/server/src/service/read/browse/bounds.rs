//! What a schema asks of a value besides its type, in words.

use indexmap::IndexSet;

use manifestry_engine::render::JsonType;
use manifestry_value::{MASK, Node};

const NUMBERS: &[JsonType] = &[JsonType::Integer, JsonType::Number];

/// Those of `schemas`, which all hold, that can bind a value of `types`. Patterns stand in backticks.
pub fn in_words(schemas: &[&Node], types: Option<&[JsonType]>) -> Vec<String> {
    let binds = |own: &[JsonType]| types.is_none_or(|types| types.iter().any(|one| own.contains(one)));
    let all = |keyword: &'static str| schemas.iter().filter_map(move |schema| schema.field(keyword));
    let mut words = IndexSet::new();
    if binds(NUMBERS) {
        words.extend(tightest(schemas, ["minimum", "exclusiveMinimum"], ["at least", "more than"], 1.0));
        words.extend(tightest(schemas, ["maximum", "exclusiveMaximum"], ["at most", "less than"], -1.0));
        words.extend(all("multipleOf").map(|step| format!("a multiple of {}", step.shown())));
    }
    for (own, least, most, [one, several]) in [
        (JsonType::String, "minLength", "maxLength", ["character", "characters"]),
        (JsonType::Array, "minItems", "maxItems", ["item", "items"]),
        (JsonType::Object, "minProperties", "maxProperties", ["key", "keys"]),
    ] {
        let ends = [
            ("at least", all(least).max_by_key(|it| it.as_i64())),
            ("at most", all(most).min_by_key(|it| it.as_i64())),
        ];
        for (lead, count) in ends.into_iter().filter(|_| binds(&[own])) {
            let noun = |count: &Node| if count.as_i64() == Some(1) { one } else { several };
            words.extend(count.map(|count| format!("{lead} {} {}", count.shown(), noun(count))));
        }
    }
    if binds(&[JsonType::Array]) && all("uniqueItems").any(|flag| flag.as_bool() == Some(true)) {
        words.insert("no item twice".into());
    }
    if binds(&[JsonType::String]) {
        words.extend(all("pattern").map(|pattern| format!("matches `{}`", text(pattern))));
    }
    words.extend(all("format").map(|format| format!("in the format `{}`", text(format))));
    words.into_iter().collect()
}

/// Of the lower bounds, or with a negative `sign` of the upper ones.
fn tightest(schemas: &[&Node], [closed, open]: [&str; 2], leads: [&str; 2], sign: f64) -> Option<String> {
    let bounds = schemas.iter().flat_map(|schema| {
        // In draft 4, a flag makes the bound beside it exclusive.
        let is_flagged = schema.get(open).and_then(Node::as_bool) == Some(true);
        let exclusive = schema.field(open).filter(|it| it.as_bool().is_none());
        schema.field(closed).map(|it| (it, is_flagged)).into_iter().chain(exclusive.map(|it| (it, true)))
    });
    let size = |bound: &Node| sign * bound.to_serde().as_f64().unwrap_or_default();
    let (bound, is_open) =
        bounds.max_by(|one, other| size(one.0).total_cmp(&size(other.0)).then(one.1.cmp(&other.1)))?;
    Some(format!("{} {}", leads[usize::from(is_open)], bound.shown()))
}

/// Unescaped, unlike [`Node::shown`]. A backtick would end the code that it is set as.
fn text(value: &Node) -> String {
    if value.holds_secret() { MASK.into() } else { value.text().unwrap_or_default().replace('`', r"\x60") }
}
