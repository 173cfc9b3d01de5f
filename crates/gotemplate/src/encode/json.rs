//! JSON, as Go's `encoding/json` writes it.

use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::{Entries, fields, in_base64, stand_in};
use crate::unicode::push_escaped;
use crate::{Buffer, Context, Error, Mark, Result, Text, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JsonStyle {
    Compact,
    Indented,
    /// Compact, with `<`, `>` and `&` as they are.
    Raw,
}

pub(crate) fn to_json(cx: &mut Context<'_>, value: &Value, style: JsonStyle) -> Result<Text> {
    let mut writer = Writer { cx, out: Buffer::with_capacity(128), style };
    writer.value(value, 0)?;
    Ok(writer.out.finish())
}

pub(super) fn number(number: f64) -> Result<SmolStr> {
    match number.abs() {
        size if !size.is_finite() => Err(Error::safe("JSON and Helm's YAML have no infinity and no NaN")),
        1e21.. => Ok(format!("{number:e}").replace('e', "e+").into()),
        size if size != 0.0 && size < 1e-6 => Ok(format_smolstr!("{number:e}")),
        size if size < 1e15 && size.fract() == 0.0 && size != 0.0 => Ok((number as i64).to_smolstr()),
        _ => Ok(number.to_smolstr()),
    }
}

/// How a character, or a byte that is none, is written in a string, if not as itself.
#[inline]
pub(super) fn escape(char: Option<char>, style: JsonStyle) -> Option<SmolStr> {
    let short = match char {
        None => "\\ufffd",
        Some('"') => "\\\"",
        Some('\\') => "\\\\",
        Some('\n') => "\\n",
        Some('\r') => "\\r",
        Some('\t') => "\\t",
        Some('\x08') => "\\b",
        Some('\x0c') => "\\f",
        Some('<' | '>' | '&') if style == JsonStyle::Raw => return None,
        Some(char @ ('\0'..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}')) => {
            return Some(format_smolstr!("\\u{:04x}", char as u32));
        }
        Some(_) => return None,
    };
    Some(SmolStr::new_static(short))
}

struct Writer<'w, 'c> {
    cx: &'w mut Context<'c>,
    out: Buffer,
    style: JsonStyle,
}

impl Writer<'_, '_> {
    fn value(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.cx.meter.visit(depth)?;
        self.cx.meter.room_for(self.out.size())?;
        match value {
            Value::Missing => self.out.push("null"),
            Value::Nil(mark) => self.scalar("null", *mark),
            Value::Bool(flag, mark) => self.scalar(if *flag { "true" } else { "false" }, *mark),
            Value::Int(bits, ty, mark) => self.scalar(&ty.widen(*bits).to_smolstr(), *mark),
            Value::Float(float, mark) => self.scalar(&number(*float)?, *mark),
            Value::Text(text) => self.string(text)?,
            Value::Bytes(bytes) => {
                let text = in_base64(self.cx, bytes);
                self.string(&text)?;
            }
            Value::List(list) if list.is_empty() => {
                self.out.push_marked(if list.is_nil { "null" } else { "[]" }, list.mark)
            }
            Value::List(list) => {
                for (index, item) in list.iter().enumerate() {
                    self.out.push(if index == 0 { "[" } else { "," });
                    self.new_line(depth + 1);
                    self.value(item, depth + 1)?;
                }
                self.new_line(depth);
                self.out.push("]");
            }
            Value::Map(map) if map.is_nil => self.out.push_marked("null", map.mark),
            Value::Map(map) => self.entries(&map.entries(), map.mark, depth)?,
            Value::Object(object) => match stand_in(self.cx, object)? {
                Some(value) => self.value(&value, depth)?,
                None => {
                    let fields = fields(self.cx, object, |field| field.key.into())?;
                    self.entries(&fields, object.mark, depth)?;
                }
            },
        }
        Ok(())
    }

    fn entries(&mut self, entries: &Entries, mark: Mark, depth: usize) -> Result<()> {
        if entries.is_empty() {
            self.out.push_marked("{}", mark);
            return Ok(());
        }
        for (index, (key, item)) in entries.iter().enumerate() {
            self.out.push(if index == 0 { "{" } else { "," });
            self.new_line(depth + 1);
            self.string(&key.to_text())?;
            self.out.push(if self.style == JsonStyle::Indented { ": " } else { ":" });
            self.value(item, depth + 1)?;
        }
        self.new_line(depth);
        self.out.push("}");
        Ok(())
    }

    fn new_line(&mut self, depth: usize) {
        if self.style == JsonStyle::Indented {
            self.out.push("\n");
            self.out.push_spaces(2 * depth);
        }
    }

    fn scalar(&mut self, printed: &str, mark: Mark) {
        self.cx.push_json_scalar(&mut self.out, printed, mark);
    }

    fn string(&mut self, text: &Text) -> Result<()> {
        self.cx.meter.rewrite(text.len())?;
        let style = self.style;
        self.out.push_marked("\"", text.mark_if_empty());
        push_escaped(&mut self.out, text, |char| escape(char, style));
        self.out.push_marked("\"", text.mark_if_empty());
        Ok(())
    }
}
