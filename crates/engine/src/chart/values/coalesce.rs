//! How Helm fills a chart's defaults in under given values, and hands globals down.

use super::{Member, note_override};
use manifestry_gotemplate::{Context, Error, List, Map, Result, Value};

/// What a null among the given values does to the default under it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nulls {
    /// Both go, as do nulls among the defaults.
    Remove,
    /// It stays, for a later pass.
    Keep,
}

/// Who gets the merged values, which decides how much of the defaults must be copied for them.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::chart) enum Reader {
    /// Templates, which may change any map.
    Any,
    /// The choice of subcharts. Only the subcharts' own parts, `global` and `tags` are changed.
    Subcharts,
}

/// The map at a dotted path.
pub(in crate::chart) fn table(map: &Map, path: &str) -> Option<Map> {
    path.split('.').try_fold(map.clone(), |map, key| map.peek(key)?.as_map().cloned())
}

/// A copy of `given`, with the defaults of `member` and of all its subcharts.
pub(in crate::chart) fn coalesced(
    cx: &mut Context<'_>,
    member: &Member<'_>,
    given: &Map,
    reader: Reader,
) -> Result<Map> {
    let values = copy(cx, given, Nulls::Keep)?;
    add_defaults(cx, member, &values, Nulls::Remove, reader).map(|()| values)
}

pub(super) fn copy(cx: &mut Context<'_>, map: &Map, nulls: Nulls) -> Result<Map> {
    if let Some(copy) = map.copy_unopened(nulls == Nulls::Remove, &mut cx.meter) {
        return copy;
    }
    cx.meter.allocate(map.size())?;
    let copy = map.copy_with(|value| unshare(cx, value, nulls))?;
    if nulls == Nulls::Remove {
        copy.remove_nulls();
    }
    Ok(copy)
}

fn unshare(cx: &mut Context<'_>, value: &mut Value, nulls: Nulls) -> Result<()> {
    cx.meter.spend(1)?;
    match value {
        Value::Map(map) => *map = copy(cx, map, nulls)?,
        Value::List(list) if !list.is_empty() => {
            cx.meter.allocate(size_of_val(&list[..]))?;
            let mut items = list.to_vec();
            items.iter_mut().try_for_each(|item| unshare(cx, item, Nulls::Keep))?;
            *list = List::new(items).written_at(list.mark);
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn add_defaults(
    cx: &mut Context<'_>,
    member: &Member<'_>,
    values: &Map,
    nulls: Nulls,
    reader: Reader,
) -> Result<()> {
    for (key, default) in member.defaults.peek_entries() {
        cx.meter.spend(1 + member.subcharts.len() / 16)?;
        let is_subchart = member.subcharts.iter().any(|each| each.name == key.text);
        let may_change = reader == Reader::Any || is_subchart || matches!(key.text.as_str(), "global" | "tags");
        match (values.peek(&key.text), default) {
            (None, default) if default.is_nil() && nulls == Nulls::Remove => {}
            (None, mut default) => {
                if may_change {
                    unshare(cx, &mut default, nulls)?;
                }
                values.insert(key, default);
            }
            (Some(given), _) if given.is_nil() && nulls == Nulls::Remove => drop(values.remove(&key.text)),
            (Some(Value::Map(given)), Value::Map(default)) => {
                // A null for a subchart has yet to meet that subchart's own defaults.
                let nulls = if is_subchart { Nulls::Keep } else { nulls };
                let default = if may_change { copy(cx, &default, nulls)? } else { default };
                fill(cx, &given, &default, nulls, 0)?;
            }
            (Some(given), default) => note_override(cx, &given, &default),
        }
    }
    for subchart in &member.subcharts {
        let own = match values.peek(&subchart.name) {
            None => Map::new(),
            Some(Value::Map(own)) => own,
            Some(other) => {
                let error = Error::safe(format!(
                    "the values of the subchart `{}` must be a map, not {}",
                    subchart.name,
                    other.described()
                ));
                let mark = other.mark(&mut cx.marks);
                return Err(error.at(cx.marks.origin(mark)));
            }
        };
        values.insert(subchart.name.as_str(), own.clone());
        hand_down_globals(cx, values, &own)?;
        add_defaults(cx, subchart, &own, nulls, reader)?;
    }
    Ok(())
}

/// Gives `upper` what only `lower` has. They then share those maps, and charts can tell.
pub(super) fn fill(cx: &mut Context<'_>, upper: &Map, lower: &Map, nulls: Nulls, depth: usize) -> Result<()> {
    for (key, below) in lower.peek_entries() {
        cx.meter.visit(depth)?;
        match (upper.peek(&key.text), below) {
            (None, below) => cx.store(upper, key, below)?,
            (Some(above), below) if above.is_nil() && !below.is_nil() && nulls == Nulls::Remove => {
                drop(upper.remove(&key.text))
            }
            (Some(Value::Map(above)), Value::Map(below)) => fill(cx, &above, &below, nulls, depth + 1)?,
            (Some(above), below) => note_override(cx, &above, &below),
        }
    }
    Ok(())
}

/// The parent's win, unless only one of the two is a map.
fn hand_down_globals(cx: &mut Context<'_>, parent: &Map, child: &Map) -> Result<()> {
    let globals = |values: &Map| values.peek("global").map_or(Some(Map::new()), |globals| globals.as_map().cloned());
    let (Some(handed), Some(own)) = (globals(parent), globals(child)) else { return Ok(()) };
    for (key, value) in handed.peek_entries() {
        match (value, own.peek(&key.text)) {
            (Value::Map(map), None) => cx.store(&own, key, map.shallow_copy().into())?,
            (Value::Map(map), Some(Value::Map(below))) => {
                let map = map.shallow_copy();
                fill(cx, &map, &below, Nulls::Keep, 0)?;
                cx.store(&own, key, map.into())?;
            }
            (Value::Map(_), Some(_)) | (_, Some(Value::Map(_))) => {}
            (value, below) => {
                below.inspect(|below| note_override(cx, &value, below));
                // The entry is replaced with its key, whose reading is watched.
                own.remove(&key.text);
                cx.store(&own, key, value)?;
            }
        }
    }
    child.insert("global", own);
    Ok(())
}
