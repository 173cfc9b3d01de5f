//! From YAML to the values of templates.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use smol_str::{SmolStr, ToSmolStr};

use super::misread::is_harmless;
use super::{Kind, ReadAs, Yaml, misreadings};
use crate::{Buffer, Change, Context, Key, List, Map, Mark, Marks, Result, Site, Text, Value, format};
use manifestry_value::{self as tree, Node, Number, Origin, Reading, Source};

/// A key as Helm spells it: `on` is `true`, and `010` is `8`.
pub fn key_text(key: &Yaml<'_>) -> SmolStr {
    as_string(key.reading())
}

/// What Helm makes of a scalar where it wants a string.
pub fn as_string(reading: Option<Reading<'_>>) -> SmolStr {
    match reading {
        Some(Reading::String(text)) => text.into(),
        Some(Reading::Bool(flag)) => flag.to_smolstr(),
        Some(Reading::Number(Number::Integer(integer))) => integer.to_smolstr(),
        Some(Reading::Number(number)) => {
            format::shortest((number.as_f64() as f32).to_string().parse().unwrap_or(0.0)).into()
        }
        Some(Reading::Null) | None => SmolStr::default(),
    }
}

/// The tree of a values file. `yaml` was read from the text of `source`, from `offset` on.
pub fn to_node(yaml: &Yaml<'_>, source: &Arc<Source>, offset: usize) -> Node {
    let place = |yaml: &Yaml<'_>| Origin::at_offset(source, offset + yaml.range.start);
    let value = match &yaml.kind {
        Kind::Scalar(text, style) => tree::Value::Scalar(tree::Scalar::new(&**text, *style)),
        Kind::List(items) => {
            tree::Value::List(Arc::new(items.iter().map(|item| to_node(item, source, offset)).collect()))
        }
        Kind::Map(_) => {
            let entry = |(key, item)| {
                (tree::Key { text: key_text(key), origin: place(key), secret: false }, to_node(item, source, offset))
            };
            tree::Value::Map(Arc::new(yaml.entries().map(entry).collect()))
        }
    };
    Node::new(value, place(yaml))
}

/// `is_users` says that a change of a scalar's spelling matters.
pub fn from_node(node: &Node, is_users: bool, marks: &mut Marks) -> Value {
    let mark = marks.written(node);
    match &node.value {
        tree::Value::Scalar(written) if !is_users => Value::of_scalar(written, mark),
        tree::Value::Scalar(written) => match written.read() {
            Reading::String(text) => Value::of_scalar(written, mark.raw_if(!is_harmless(text))),
            other => Value::of_reading(other, &written.text, mark.verbatim()),
        },
        tree::Value::List(items) => {
            List::new(items.iter().map(|item| from_node(item, is_users, marks)).collect()).written_at(mark).into()
        }
        tree::Value::Map(entries) => {
            let entry = |(key, item): (&tree::Key, &Node)| {
                (Key::new(key.text.clone(), marks.key(key)), from_node(item, is_users, marks))
            };
            entries.iter().map(entry).collect::<Map>().written_at(mark).into()
        }
    }
}

/// `yaml` was read from `text`, whose spans its scalars and keys keep.
pub fn from_text(cx: &mut Context<'_>, yaml: &Yaml<'_>, text: &Text) -> Result<Value> {
    let spoilt = misreadings(yaml, text, &cx.marks).into_iter().filter(|each| each.read_as == ReadAs::OtherText);
    let spoilt = spoilt.map(|each| (std::ptr::from_ref(each.node), each.mark.raw_if(false))).collect();
    convert(cx, yaml, text, &spoilt)
}

/// `spoilt` has the scalars that are not the user's string that was printed there, each with that string's mark.
fn convert<'a>(
    cx: &mut Context<'_>,
    yaml: &Yaml<'a>,
    text: &Text,
    spoilt: &HashMap<*const Yaml<'a>, Mark>,
) -> Result<Value> {
    cx.meter.spend(4)?;
    let opening =
        |cx: &mut Context<'_>| text.mark_of(yaml.range.start..text.len().min(yaml.range.start + 1), &mut cx.marks);
    let value = match (&yaml.kind, yaml.reading()) {
        (_, Some(Reading::String(string))) => {
            cx.meter.allocate(string.len() + 128)?;
            spanned(cx, string, yaml, text).into()
        }
        (Kind::Scalar(written, _), Some(reading)) => {
            let mark = text.mark_of(yaml.range.clone(), &mut cx.marks);
            Value::of_reading(reading, written, cx.marks.reread(mark, written))
        }
        (Kind::List(items), _) => {
            cx.meter.allocate(64 + items.len() * size_of::<Value>())?;
            let items = items.iter().map(|item| convert(cx, item, text, spoilt)).collect::<Result<_>>()?;
            List::new(items).written_at(opening(cx)).into()
        }
        _ => {
            let map = Map::new().written_at(opening(cx));
            for (key, item) in yaml.entries() {
                let key = Key::new(key_text(key), text.mark_of(key.range.clone(), &mut cx.marks));
                map.insert(key, convert(cx, item, text, spoilt)?);
            }
            cx.meter.allocate(map.size())?;
            map.into()
        }
    };
    let mark =
        spoilt.get(&std::ptr::from_ref(yaml)).map_or(Mark::NONE, |mark| cx.marks.altered(*mark, Change::Misread));
    cx.marked(value, mark)
}

/// The string with its own spans if it stands in the text as it is, else with the marks of all its bytes.
fn spanned(cx: &mut Context<'_>, string: &str, yaml: &Yaml<'_>, text: &Text) -> Text {
    let Range { start, end } = yaml.range;
    let is_at = |at: &usize| !string.is_empty() && text.bytes().get(*at..at + string.len()) == Some(string.as_bytes());
    if let Some(at) = [start, start + 1].into_iter().find(is_at).filter(|_| end - start <= string.len() + 2) {
        return text.slice(at..at + string.len());
    }
    let (mut whole, mark) = (Buffer::default(), text.mark_of(start..end, &mut cx.marks));
    let site = text.pieces(start..end).find_map(|piece| piece.site.position()).map_or(Site::NONE, Site::of_action);
    whole.push_at(string.as_bytes(), mark, site);
    if string.is_empty() { Text::new("", mark) } else { whole.finish() }
}
