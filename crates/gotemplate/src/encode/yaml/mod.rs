//! YAML, as `toYaml` and `toYamlPretty` write it. They use two versions of one library, and differ in small ways.

mod by_json;
mod lookalikes;
mod order;
mod strings;
mod style;
pub mod tree;

use smol_str::{SmolStr, ToSmolStr};

use super::{Entries, fields, in_base64, stand_in};
use crate::{Buffer, Context, Key, Mark, Result, Text, Value, format};

pub fn to_yaml(cx: &mut Context<'_>, value: &Value) -> Result<Text> {
    write(cx, value, false)
}

pub(crate) fn to_pretty_yaml(cx: &mut Context<'_>, value: &Value) -> Result<Text> {
    write(cx, value, true)
}

fn write(cx: &mut Context<'_>, value: &Value, is_pretty: bool) -> Result<Text> {
    let mut writer = Writer { cx, out: Buffer::with_capacity(128), is_pretty, line_start: 0, is_on_new_line: false };
    writer.value(value, Place::Top, 0, 0)?;
    Ok(writer.out.finish())
}

struct Writer<'w, 'c> {
    cx: &'w mut Context<'c>,
    out: Buffer,
    /// It does not go by way of JSON, indents lists, and folds no lines.
    is_pretty: bool,
    line_start: usize,
    /// A block ended with one of Unicode's line breaks.
    is_on_new_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Top,
    /// After `key:`, where a collection starts on the next line.
    AfterKey,
    /// After a `-`, or the `:` of a long key, where it starts at once.
    AfterSign,
}

impl Writer<'_, '_> {
    /// `outer` is the indentation of the collection that holds the value.
    fn value(&mut self, value: &Value, place: Place, outer: usize, depth: usize) -> Result<()> {
        self.cx.meter.visit(depth)?;
        self.cx.meter.room_for(self.out.size())?;
        match value {
            Value::Missing => self.scalar("null", Mark::NONE, place),
            Value::Nil(mark) => self.scalar("null", *mark, place),
            Value::Bool(flag, mark) => self.scalar(if *flag { "true" } else { "false" }, *mark, place),
            Value::Int(bits, ty, mark) => self.scalar(&ty.widen(*bits).to_smolstr(), *mark, place),
            Value::Float(number, mark) if self.is_pretty => self.scalar(&float(*number), *mark, place),
            Value::Float(number, mark) => self.scalar(&by_json::number(*number)?, *mark, place),
            Value::Text(text) => {
                self.separate(place);
                self.string(text, outer + 2)?;
            }
            Value::Bytes(bytes) => {
                let spelled: Value = if self.is_pretty {
                    self.cx.list_of_bytes(bytes)?.into()
                } else {
                    in_base64(self.cx, bytes).into()
                };
                self.value(&spelled, place, outer, depth)?;
            }
            Value::List(list) if list.is_empty() => self.empty("[]", list.is_nil, list.mark, place),
            Value::List(list) => {
                let is_flush = place == Place::Top || (place == Place::AfterKey && !self.is_pretty);
                let indent = if is_flush { outer } else { outer + 2 };
                for (index, item) in list.iter().enumerate() {
                    self.start_entry(index, place, indent);
                    self.out.push("-");
                    self.value(item, Place::AfterSign, indent, depth + 1)?;
                }
            }
            Value::Map(map) if map.is_empty() => self.empty("{}", map.is_nil, map.mark, place),
            Value::Map(map) => {
                self.entries(&order::sorted(map.entries(), key_of, self.is_pretty), place, outer, depth)?
            }
            Value::Object(object) if let Some(value) = stand_in(self.cx, object)? => match value.as_text() {
                Some(time) if self.is_pretty && object.record.ty.name == "time.Time" => {
                    self.scalar(&time.to_str(), object.mark, place);
                }
                _ => self.value(&value, place, outer, depth)?,
            },
            Value::Object(object) => {
                let fields = match self.is_pretty {
                    true => fields(self.cx, object, |field| Key::new(field.name.to_lowercase(), Mark::NONE))?,
                    false => order::sorted(fields(self.cx, object, |field| field.key.into())?, key_of, false),
                };
                if fields.is_empty() {
                    self.empty("{}", false, object.mark, place);
                }
                self.entries(&fields, place, outer, depth)?;
            }
        }
        Ok(())
    }

    fn entries(&mut self, entries: &Entries, place: Place, outer: usize, depth: usize) -> Result<()> {
        let indent = if place == Place::Top { outer } else { outer + 2 };
        for (index, (key, item)) in entries.iter().enumerate() {
            self.start_entry(index, place, indent);
            let place = self.key(key, indent)?;
            self.out.push(":");
            self.value(item, place, indent, depth + 1)?;
        }
        Ok(())
    }

    fn start_entry(&mut self, index: usize, place: Place, indent: usize) {
        if index > 0 || place == Place::AfterKey { self.new_line(indent) } else { self.separate(place) }
    }

    fn new_line(&mut self, indent: usize) {
        if !std::mem::take(&mut self.is_on_new_line) {
            self.out.push("\n");
        }
        self.indent(indent);
    }

    fn indent(&mut self, indent: usize) {
        self.line_start = self.out.len();
        self.out.push_spaces(indent);
    }

    fn separate(&mut self, place: Place) {
        self.out.push(if place == Place::Top { "" } else { " " });
    }

    fn scalar(&mut self, printed: &str, mark: Mark, place: Place) {
        self.separate(place);
        self.cx.push_scalar(&mut self.out, printed, mark);
    }

    fn empty(&mut self, brackets: &str, is_nil: bool, mark: Mark, place: Place) {
        self.separate(place);
        self.out.push_marked(if is_nil && !self.is_pretty { "null" } else { brackets }, mark);
    }
}

fn key_of((key, _): &(Key, Value)) -> &str {
    &key.text
}

fn float(number: f64) -> SmolStr {
    match number {
        f64::INFINITY => ".inf".into(),
        f64::NEG_INFINITY => "-.inf".into(),
        _ if number.is_nan() => ".nan".into(),
        _ => format::shortest(number).into(),
    }
}
