//! Functions of strings. Go's strings are bytes, so lengths count bytes and a cut may split a character.

pub(super) mod case;
pub(super) mod cutting;
pub(super) mod escapes;
pub(super) mod fitting;
pub(super) mod joining;
pub(super) mod paths;
pub(super) mod urls;
mod words;

use std::ops::Range;

use crate::{Context, List, Result, Text, Value, format, types};

/// As `toString` gives it.
pub(super) fn to_string(cx: &mut Context<'_>, value: &Value) -> Result<Text> {
    if let Value::Text(text) | Value::Bytes(text) = value { Ok(text.clone()) } else { format::to_text(cx, value) }
}

/// A list of stretches of `text`.
pub(super) fn parts(cx: &mut Context<'_>, text: &Text, ranges: impl Iterator<Item = Range<usize>>) -> Result<List> {
    let part = |range: Range<usize>| {
        let part = text.slice(range);
        cx.meter.spend(1)?;
        cx.meter.allocate(size_of::<Value>() + part.own_size())?;
        Ok(part.into())
    };
    Ok(List::typed(ranges.map(part).collect::<Result<_>>()?, &types::STRINGS))
}
