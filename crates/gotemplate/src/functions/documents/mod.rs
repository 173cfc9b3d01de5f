//! Reading and writing YAML, JSON and TOML.
//!
//! Most of these do not fail: a writer gives an empty text, and a reader gives its complaint as the value.

mod json;
mod toml;

use super::Param::{Any, Text as Str};
use super::{Args, Function};
use crate::encode::JsonStyle::{Compact, Indented, Raw};
use crate::encode::{to_json, to_pretty_yaml, to_toml, to_yaml};
use crate::{Buffer, Context, Error, Key, List, Map, Result, Text, Value, types, yaml};
use manifestry_value::{Code, Extent};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::moves("toYaml", &[Any], |cx, args| or_empty(to_yaml(cx, args.any(0)))),
    Function::moves("mustToYaml", &[Any], |cx, args| Ok(to_yaml(cx, args.any(0))?.into())),
    Function::moves("toYamlPretty", &[Any], |cx, args| or_empty(to_pretty_yaml(cx, args.any(0)))),
    Function::moves("toJson", &[Any], |cx, args| or_empty(to_json(cx, args.any(0), Compact))),
    Function::moves("mustToJson", &[Any], |cx, args| Ok(to_json(cx, args.any(0), Compact)?.into())),
    Function::moves("toPrettyJson", &[Any], |cx, args| or_empty(to_json(cx, args.any(0), Indented))),
    Function::moves("mustToPrettyJson", &[Any], |cx, args| Ok(to_json(cx, args.any(0), Indented)?.into())),
    Function::moves("toRawJson", &[Any], |cx, args| Ok(to_json(cx, args.any(0), Raw)?.into())),
    Function::moves("mustToRawJson", &[Any], |cx, args| Ok(to_json(cx, args.any(0), Raw)?.into())),
    Function::moves("toToml", &[Any], |cx, args| match to_toml(cx, args.any(0)) {
        Err(error) if !error.is_limit() && !args.any(0).is_nil() => Ok(error.message().into()),
        written => Ok(written?.into()),
    }),
    Function::moves("mustToToml", &[Any], |cx, args| Ok(to_toml(cx, args.any(0))?.into())),
    Function::moves("fromYaml", &[Str], |cx, args| read(cx, args, Wanted::Map, from_yaml)),
    Function::moves("fromYamlArray", &[Str], |cx, args| read(cx, args, Wanted::List, from_yaml)),
    Function::moves("fromJson", &[Str], |cx, args| read(cx, args, Wanted::Map, from_json)),
    Function::moves("fromJsonArray", &[Str], |cx, args| read(cx, args, Wanted::List, from_json)),
    Function::moves("mustFromJson", &[Str], |cx, args| json::read(cx, args.text(0))),
    Function::moves("fromToml", &[Str], |cx, args| read(cx, args, Wanted::Map, |cx, text, _| toml::read(cx, text))),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Map,
    List,
}

type Reader = fn(&mut Context<'_>, &Text, Wanted) -> Result<Value>;

fn or_empty(written: Result<Text>) -> Result<Value> {
    written.map(Value::from).or_else(|error| if error.is_limit() { Err(error) } else { Ok("".into()) })
}

fn read(cx: &mut Context<'_>, args: Args<'_>, wanted: Wanted, reader: Reader) -> Result<Value> {
    match reader(cx, args.text(0), wanted) {
        Err(error) if !error.is_limit() => {
            let complaint = Value::from(Text::new(error.message(), args.text(0).mark(&mut cx.marks)));
            Ok(match wanted {
                Wanted::Map => Map::from_iter([(Key::from("Error"), complaint)]).into(),
                Wanted::List => List::new(vec![complaint]).into(),
            })
        }
        read => read,
    }
}

/// The value, if it is what is wanted. Charts look for Go's words in the complaint.
fn expect(value: Value, wanted: Wanted, lead: &str) -> Result<Value> {
    let found = match (&value, wanted) {
        (Value::Map(_), Wanted::Map) | (Value::List(_), Wanted::List) => return Ok(value),
        (Value::Map(_), _) => "object",
        (Value::List(_), _) => "array",
        (Value::Float(..), _) => "number",
        _ => value.type_name(),
    };
    let ty = if wanted == Wanted::Map { types::MAP.name } else { types::LIST.name };
    Err(Error::failed(format!("{lead}json: cannot unmarshal {found} into Go value of type {ty}")))
}

fn from_json(cx: &mut Context<'_>, text: &Text, wanted: Wanted) -> Result<Value> {
    match (json::read(cx, text)?, wanted) {
        (Value::Nil(_), Wanted::Map) => Ok(Map::nil(&types::MAP).into()),
        (Value::Nil(_), Wanted::List) => Ok(List::nil(&types::LIST).into()),
        (value, _) => expect(value, wanted, ""),
    }
}

/// `toYaml` leaves off its last line end, which Helm's `fromYaml` then misses in a string that ended with one.
fn with_last_line_end(cx: &Context<'_>, text: &Text) -> Text {
    let last = text.pieces(text.len().saturating_sub(1)..text.len()).next().filter(|_| cx.keeps_spelling);
    let written =
        last.and_then(|piece| cx.marks.first_written(piece.mark)).filter(|(mark, _)| cx.marks.is_users(*mark));
    // A string that is printed whole is YAML of its own, and has its line end already.
    let lacks_it = |string: &str| {
        string.ends_with('\n') && (string.trim_matches('\n').is_empty() || !text.bytes().ends_with(string.as_bytes()))
    };
    if !written.and_then(|(_, node)| node.text()).is_some_and(lacks_it) {
        return text.clone();
    }
    let mut whole = Buffer::with_capacity(text.len() + 1);
    whole.push_text(text);
    whole.push("\n");
    whole.finish()
}

fn from_yaml(cx: &mut Context<'_>, text: &Text, wanted: Wanted) -> Result<Value> {
    const LEAD: &str = "error converting YAML to JSON: yaml:";
    cx.meter.parse(text.len())?;
    let text = &with_last_line_end(cx, text);
    let source =
        str::from_utf8(text.bytes()).map_err(|_| Error::failed(format!("{LEAD} invalid leading UTF-8 octet")))?;
    let mut extent = Extent::default();
    let tree = yaml::read_shaped(cx.shapes.as_ref(), (text, source), &cx.marks, &mut extent);
    cx.meter.spend(extent.nodes)?;
    let (tree, _) = tree.map_err(|error| match error.fault.code {
        Code::LimitExceeded => error.fault.into(),
        _ => {
            let line = 1 + text.bytes().iter().take(error.at).filter(|byte| **byte == b'\n').count();
            Error::failed(format!("{LEAD} line {line}: {}", error.fault.message))
        }
    })?;
    match (yaml::from_text(cx, &tree, text)?, wanted) {
        (Value::Nil(_), Wanted::Map) => Ok(Map::new().into()),
        (Value::Nil(_), Wanted::List) => Ok(List::new(Vec::new()).into()),
        (value, _) => expect(value, wanted, "error unmarshaling JSON: while decoding JSON: "),
    }
}
