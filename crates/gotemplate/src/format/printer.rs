//! One value under one verb.

use super::calendar::int_name;
use super::{number, quote};
use crate::{Buffer, Change, Context, IntType, List, Map, Mark, Object, Result, Text, Value};

/// What stands between the `%` and the verb.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Spec {
    pub plus: bool,
    pub minus: bool,
    pub sharp: bool,
    pub space: bool,
    pub zero: bool,
    /// `%#v`
    pub as_source: bool,
    /// `%+v`
    pub with_names: bool,
    pub width: usize,
    pub precision: Option<usize>,
}

pub(super) struct Printer<'p, 'c> {
    pub cx: &'p mut Context<'c>,
    pub out: &'p mut Buffer,
    pub spec: Spec,
}

impl Printer<'_, '_> {
    pub fn value(&mut self, value: &Value, verb: char, depth: usize) -> Result<()> {
        self.cx.meter.visit(depth)?;
        self.cx.meter.room_for(self.out.size() + self.spec.width + self.spec.precision.unwrap_or(0))?;
        let printed = match value {
            _ if verb == 'T' => self.text(&value.type_name().into(), 's'),
            Value::Missing | Value::Nil(_) => self.nil(verb, depth),
            Value::Bool(flag, mark) => "tv".contains(verb).then(|| self.scalar(&flag.to_string(), *mark)),
            Value::Int(bits, ty, mark)
                if "vsqxX".contains(verb)
                    && !self.spec.as_source
                    && let Some(name) = int_name(*ty, *bits) =>
            {
                self.text(&Text::new(name, *mark), verb)
            }
            Value::Int(bits, ty, mark) => {
                let in_hex = self.spec.as_source && !matches!(ty, IntType::Int | IntType::Int64);
                let (verb, spec) = if in_hex { ('x', Spec { sharp: true, ..self.spec }) } else { (verb, self.spec) };
                number::integer(ty.widen(*bits), verb, spec).map(|digits| self.integer(&digits, verb, *mark))
            }
            Value::Float(number, mark) => {
                // With any other verb the template chose the spelling.
                let is_plain = verb == 'v' && !self.spec.plus && !self.spec.space;
                let mark = if is_plain { *mark } else { self.cx.marks.join(*mark, Mark::NONE) };
                number::float(*number, verb, self.spec).map(|digits| self.float(&digits, mark))
            }
            Value::Bytes(text) if !"sqxX".contains(verb) => {
                let bytes = self.cx.list_of_bytes(text)?;
                return self.list(&bytes, verb, depth);
            }
            Value::Text(text) | Value::Bytes(text) => {
                self.cx.meter.room_for(text.len() * if "sv".contains(verb) { 1 } else { 5 })?;
                self.text(text, verb)
            }
            Value::List(list) => return self.list(list, verb, depth),
            Value::Map(map) => return self.map(map, verb, depth),
            Value::Object(object) => return self.object(object, verb, depth),
        };
        if printed.is_none() {
            let mark = value.mark(&mut self.cx.marks);
            self.out.push_marked(format!("%!{verb}("), self.cx.marks.altered(mark, Change::Misformatted));
            self.with_type(value)?;
            self.out.push(")");
        }
        Ok(())
    }

    /// `string=abc`, as Go shows a value that does not fit.
    pub fn with_type(&mut self, value: &Value) -> Result<()> {
        if !value.is_nil() {
            self.out.push(format!("{}=", value.type_name()));
        }
        self.value(value, 'v', 0)
    }

    fn nil(&mut self, verb: char, depth: usize) -> Option<()> {
        match depth {
            0 => (verb == 'v').then(|| self.padded(5, |out| out.push("<nil>"))),
            _ => {
                self.out.push(if self.spec.as_source { "interface {}(nil)" } else { "<nil>" });
                Some(())
            }
        }
    }

    fn padded(&mut self, length: usize, write: impl FnOnce(&mut Buffer)) {
        let padding = if self.spec.zero { "0" } else { " " }.repeat(self.spec.width.saturating_sub(length));
        self.out.push(if self.spec.minus { "" } else { &padding });
        write(self.out);
        self.out.push(if self.spec.minus { &padding } else { "" });
    }

    fn scalar(&mut self, printed: &str, mark: Mark) {
        if self.spec.width == 0 && self.spec.precision.is_none() {
            return self.cx.push_scalar(self.out, printed, mark);
        }
        // The template chose this spelling.
        let mark = self.cx.marks.join(mark, Mark::NONE);
        self.padded(printed.chars().count(), |out| out.push_marked(printed, mark));
    }

    fn integer(&mut self, digits: &str, verb: char, mark: Mark) {
        let spec = self.spec;
        self.spec.zero &= matches!(verb, 'c' | 'q');
        self.scalar(digits, mark);
        self.spec = spec;
    }

    fn float(&mut self, digits: &str, mark: Mark) {
        let (sign, size) = digits.split_at(digits.starts_with(['+', '-', ' ']).into());
        let is_filled = self.spec.zero && size.starts_with(|first: char| first.is_ascii_digit());
        let zeros = "0".repeat(if is_filled { self.spec.width.saturating_sub(digits.len()) } else { 0 });
        self.integer(&[sign, &zeros, size].concat(), 'f', mark);
    }

    fn text(&mut self, text: &Text, verb: char) -> Option<()> {
        let spec = self.spec;
        let cut = spec.precision.map_or(text.len(), |precision| match verb {
            'x' | 'X' => precision.min(text.len()),
            _ => bstr::ByteSlice::char_indices(text.bytes()).nth(precision).map_or(text.len(), |(at, ..)| at),
        });
        let (text, mut shown) = (text.slice(0..cut), Buffer::default());
        let fits_backquotes = || {
            !text
                .to_str()
                .contains(|char: char| (char.is_ascii_control() && char != '\t') || "`\u{feff}\u{fffd}".contains(char))
        };
        let shown = match verb {
            's' | 'v' if !spec.as_source => text,
            'q' if spec.sharp && fits_backquotes() => {
                shown.push("`");
                shown.push_text(&text);
                shown.push("`");
                shown.finish()
            }
            'q' | 'v' => {
                quote::push_quoted(&mut shown, &text, spec.plus);
                shown.finish()
            }
            'x' | 'X' => {
                let prefix = |index: usize| if spec.sharp && (spec.space || index == 0) { "0x" } else { "" };
                let pairs = text.bytes().iter().enumerate().map(|(index, byte)| format!("{}{byte:02x}", prefix(index)));
                let digits = pairs.fold(String::new(), |all, pair| {
                    if spec.space && !all.is_empty() { all + " " + &pair } else { all + &pair }
                });
                Text::new(if verb == 'X' { digits.to_ascii_uppercase() } else { digits }, text.mark(&mut self.cx.marks))
            }
            _ => return None,
        };
        let length = if spec.width == 0 { 0 } else { bstr::ByteSlice::chars(shown.bytes()).count() };
        self.padded(length, |out| out.push_text(&shown));
        Some(())
    }

    /// Writes the opening of a collection, and gives its separator and its closing.
    fn open(&mut self, plain: &str, type_name: &str, is_nil: bool, mark: Mark) -> (&'static str, &'static str) {
        if !self.spec.as_source {
            self.out.push_marked(plain, mark);
            return (" ", "]");
        }
        self.out.push_marked(format!("{type_name}{}", if is_nil { "(nil" } else { "{" }), mark);
        (", ", if is_nil { ")" } else { "}" })
    }

    fn list(&mut self, list: &List, verb: char, depth: usize) -> Result<()> {
        let (between, closing) =
            self.open("[", list.ty.name, list.is_nil, if list.is_empty() { list.mark } else { Mark::NONE });
        for (index, item) in list.iter().enumerate() {
            self.out.push(if index > 0 { between } else { "" });
            self.value(item, verb, depth + 1)?;
        }
        self.out.push(closing);
        Ok(())
    }

    fn map(&mut self, map: &Map, verb: char, depth: usize) -> Result<()> {
        let (between, closing) =
            self.open("map[", map.ty.name, map.is_nil, if map.is_empty() { map.mark } else { Mark::NONE });
        for (index, (key, item)) in map.entries().iter().enumerate() {
            self.out.push(if index > 0 { between } else { "" });
            self.value(&key.to_text().into(), verb, depth + 1)?;
            self.out.push(":");
            self.value(item, verb, depth + 1)?;
        }
        self.out.push(closing);
        Ok(())
    }

    fn object(&mut self, object: &Object, verb: char, depth: usize) -> Result<()> {
        let record = &object.record;
        if let Some(shown) = &record.shown {
            return self.value(&Text::new(shown, object.mark).into(), verb, depth);
        }
        self.out.push(if record.ty.kind == "ptr" { "&{" } else { "{" });
        for (index, field) in record.fields.iter().enumerate() {
            self.out.push(if index > 0 { " " } else { "" });
            if self.spec.with_names {
                self.out.push(format!("{}:", field.name));
            }
            let value = self.cx.marked(field.value.clone(), object.mark)?;
            self.value(&value, verb, depth + 1)?;
        }
        self.out.push("}");
        Ok(())
    }
}
