//! TOML, as the library that Helm uses writes it. Its complaints are in its words, since `toToml` prints them.

use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::json::{JsonStyle, escape};
use super::{Entries, fields, stand_in};
use crate::unicode::push_escaped;
use crate::{Buffer, Context, Error, Key, Result, Text, Value, format};

pub(crate) fn to_toml(cx: &mut Context<'_>, value: &Value) -> Result<Text> {
    let mut writer = Writer { cx, out: Buffer::default(), path: Vec::new() };
    match value {
        _ if is_table(value) => writer.table(value)?,
        _ if as_tables(value).is_some() => {
            return Err(Error::safe("toml: top-level values must be Go maps or structs"));
        }
        _ => writer.inline(value, 0)?,
    }
    Ok(writer.out.finish())
}

/// TOML has no null, so these are left out.
fn is_absent(value: &Value) -> bool {
    match value {
        Value::List(list) => list.is_nil,
        Value::Map(map) => map.is_nil,
        _ => value.is_nil(),
    }
}

fn is_table(value: &Value) -> bool {
    matches!(value, Value::Map(_)) || matches!(value, Value::Object(object) if object.record.encoded.is_none())
}

fn as_tables(value: &Value) -> Option<&[Value]> {
    let items = value.as_list().filter(|list| !list.is_empty())?;
    items.iter().all(|item| is_table(item) && !is_absent(item)).then_some(items)
}

fn is_section(value: &Value) -> bool {
    !is_absent(value) && (is_table(value) || as_tables(value).is_some())
}

struct Writer<'w, 'c> {
    cx: &'w mut Context<'c>,
    out: Buffer,
    /// The keys of the table that is being written.
    path: Vec<Key>,
}

impl Writer<'_, '_> {
    /// Those that need no header come first.
    fn entries(&mut self, table: &Value) -> Result<Entries> {
        let mut entries = match table {
            Value::Map(map) => map.entries(),
            Value::Object(object) => fields(self.cx, object, |field| field.name.into())?,
            _ => Vec::new(),
        };
        self.cx.meter.spend(entries.len())?;
        entries.sort_by_cached_key(|(_, value)| is_section(value));
        Ok(entries)
    }

    fn table(&mut self, table: &Value) -> Result<()> {
        let depth = self.path.len();
        self.cx.meter.visit(depth)?;
        for (key, value) in self.entries(table)?.into_iter().filter(|(_, value)| !is_absent(value)) {
            if !is_section(&value) {
                self.out.push_spaces(2 * depth);
                self.assignment(&key, &value, depth)?;
                self.out.push("\n");
                continue;
            }
            self.path.push(key);
            match as_tables(&value) {
                Some(tables) => tables.iter().try_for_each(|each| self.section(each, true, ["[[", "]]\n"]))?,
                None => self.section(&value, depth == 0, ["[", "]\n"])?,
            }
            self.path.pop();
        }
        Ok(())
    }

    fn section(&mut self, table: &Value, is_set_off: bool, [opening, closing]: [&str; 2]) -> Result<()> {
        self.out.push(if is_set_off && !self.out.is_empty() { "\n" } else { "" });
        self.out.push_spaces(2 * (self.path.len() - 1));
        for (index, key) in self.path.clone().iter().enumerate() {
            self.out.push(if index == 0 { opening } else { "." });
            self.key(key)?;
        }
        self.out.push(closing);
        self.table(table)
    }

    fn assignment(&mut self, key: &Key, value: &Value, depth: usize) -> Result<()> {
        self.key(key)?;
        self.out.push(" = ");
        self.inline(value, depth + 1)
    }

    fn key(&mut self, key: &Key) -> Result<()> {
        self.cx.meter.spend(1)?;
        self.cx.meter.room_for(self.out.size())?;
        if key.text.is_empty() || !key.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            return self.string(&key.to_text());
        }
        self.out.push_marked(key.text.as_str(), key.mark);
        Ok(())
    }

    fn inline(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.cx.meter.visit(depth)?;
        self.cx.meter.room_for(self.out.size())?;
        let (printed, mark) = match value {
            Value::Missing | Value::Nil(_) => return Err(Error::safe("toml: cannot encode array with nil element")),
            Value::Bool(flag, mark) => (flag.to_smolstr(), *mark),
            Value::Int(bits, ty, mark) => (ty.widen(*bits).to_smolstr(), *mark),
            Value::Float(number, mark) => (float(*number), *mark),
            Value::Text(text) => return self.string(text),
            Value::Bytes(bytes) => {
                let list = self.cx.list_of_bytes(bytes)?;
                return self.array(&list, depth);
            }
            Value::List(list) => return self.array(list, depth),
            Value::Object(object) if let Some(value) = stand_in(self.cx, object)? => match value.as_text() {
                Some(time) if object.record.ty.name == "time.Time" => (time.to_smol_str(), object.mark),
                _ => return self.inline(&value, depth),
            },
            Value::Map(_) | Value::Object(_) => return self.inline_table(value, depth),
        };
        self.cx.push_json_scalar(&mut self.out, &printed, mark);
        Ok(())
    }

    fn array(&mut self, items: &[Value], depth: usize) -> Result<()> {
        self.out.push("[");
        for (index, item) in items.iter().enumerate() {
            self.out.push(if index == 0 { "" } else { ", " });
            self.inline(if is_absent(item) { &Value::Missing } else { item }, depth + 1)?;
        }
        self.out.push("]");
        Ok(())
    }

    fn inline_table(&mut self, table: &Value, depth: usize) -> Result<()> {
        let entries = self.entries(table)?;
        self.out.push("{");
        for (index, (key, value)) in entries.iter().enumerate().filter(|(_, (_, value))| !is_absent(value)) {
            self.assignment(key, value, depth)?;
            // Also when only absent values follow.
            self.out.push(if index + 1 < entries.len() { ", " } else { "" });
        }
        self.out.push("}");
        Ok(())
    }

    fn string(&mut self, text: &Text) -> Result<()> {
        self.cx.meter.rewrite(text.len())?;
        self.out.push_marked("\"", text.mark_if_empty());
        push_escaped(&mut self.out, text, |char| match char? {
            '\x7f' => Some("\\u007f".into()),
            other => escape(other.is_ascii().then_some(other)?.into(), JsonStyle::Raw),
        });
        self.out.push_marked("\"", text.mark_if_empty());
        Ok(())
    }
}

fn float(number: f64) -> SmolStr {
    match format::shortest(number) {
        _ if !number.is_finite() => number.to_string().to_lowercase().into(),
        digits if digits.contains(['.', 'e']) => digits.into(),
        digits => format_smolstr!("{digits}.0"),
    }
}
