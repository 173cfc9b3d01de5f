//! The writer of `toYaml` over our own tree, and its library's scalars. kustomize prints with the same library.

use jiff::Timestamp;
use smol_str::SmolStr;

use super::{Place, Writer, by_json, lookalikes, order};
use crate::encode::json::{self, JsonStyle};
use crate::{Buffer, Context, Key, Mark, Outside, Result, Text};
use manifestry_value::{self as tree, Fault, Node, Number, Scalar, Value};

pub use super::lookalikes::timestamp;

/// What a scalar is written as.
pub enum Written {
    /// Null, a boolean or a number.
    Bare(SmolStr),
    String(SmolStr),
}

/// Adds `node` to `out`, with a line end. `mark` is told where each scalar, `{}` and `[]` starts.
pub fn write(
    node: &Node,
    written: fn(&Scalar) -> Written,
    out: &mut String,
    mark: &mut dyn FnMut(usize, &Node),
) -> std::result::Result<(), Fault> {
    let mut outside = Nothing;
    let (cx, buffer) = (&mut Context::new(&mut outside), Buffer::with_capacity(1024));
    let writer = Writer { cx, out: buffer, is_pretty: false, line_start: 0, is_on_new_line: false };
    let mut tree = Tree { writer, written, mark, offset: out.len() };
    tree.node(node, Place::Top, 0).map_err(|error| error.into_fault(""))?;
    tree.writer.new_line(0);
    match str::from_utf8(tree.writer.out.bytes()) {
        Ok(text) => out.push_str(text),
        Err(_) => unreachable!("only text is written"),
    }
    Ok(())
}

/// The number that the library's newer version reads in unquoted text.
pub fn number(text: &str) -> Option<Number> {
    lookalikes::number(text, true)
}

/// A float as it is written after its way through JSON, which has no infinity and no NaN.
pub fn float(number: f64) -> Option<SmolStr> {
    by_json::number(number).ok()
}

/// A float as Go's `%v` prints it.
pub fn go_float(number: f64) -> String {
    crate::format::shortest(number)
}

/// A float in Go's JSON.
pub fn json_float(number: f64) -> Option<SmolStr> {
    json::number(number).ok()
}

/// Adds a string in Go's JSON.
pub fn push_json_string(out: &mut String, text: &str) {
    out.push('"');
    for char in text.chars() {
        match json::escape(Some(char), JsonStyle::Compact) {
            Some(escaped) => out.push_str(&escaped),
            None => out.push(char),
        }
    }
    out.push('"');
}

struct Tree<'w, 'c, 'm> {
    writer: Writer<'w, 'c>,
    written: fn(&Scalar) -> Written,
    mark: &'m mut dyn FnMut(usize, &Node),
    offset: usize,
}

impl Tree<'_, '_, '_> {
    fn node(&mut self, node: &Node, place: Place, outer: usize) -> Result<()> {
        self.writer.cx.meter.room_for(self.writer.out.size())?;
        match &node.value {
            Value::List(items) if !items.is_empty() => {
                let indent = if place == Place::AfterSign { outer + 2 } else { outer };
                for (index, item) in items.iter().enumerate() {
                    self.writer.start_entry(index, place, indent);
                    self.writer.out.push("-");
                    self.node(item, Place::AfterSign, indent)?;
                }
            }
            Value::Map(entries) if !entries.is_empty() => {
                let indent = if place == Place::Top { outer } else { outer + 2 };
                for (index, (key, item)) in order::sorted(entries.iter().collect(), key_of, false).iter().enumerate() {
                    self.writer.start_entry(index, place, indent);
                    let place = self.writer.key(&Key::new(key.text.clone(), Mark::NONE), indent);
                    let place = place.map_err(|error| error.at(Some(&key.origin)))?;
                    self.writer.out.push(":");
                    self.node(item, place, indent)?;
                }
            }
            leaf => {
                self.writer.separate(place);
                (self.mark)(self.offset + self.writer.out.len(), node);
                match leaf {
                    Value::List(_) => self.writer.out.push("[]"),
                    Value::Map(_) => self.writer.out.push("{}"),
                    Value::Scalar(scalar) => match (self.written)(scalar) {
                        Written::Bare(text) => self.writer.out.push(text.as_str()),
                        Written::String(text) => {
                            let done = self.writer.string(&Text::new(text, Mark::NONE), outer + 2);
                            done.map_err(|error| error.at(Some(&node.origin).filter(|_| !scalar.secret)))?;
                        }
                    },
                }
            }
        }
        Ok(())
    }
}

fn key_of<'a>((key, _): &'a (&tree::Key, &Node)) -> &'a str {
    key.as_str()
}

/// Writing asks for no time and no randomness.
struct Nothing;

impl Outside for Nothing {
    fn now(&mut self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }

    fn random(&mut self, _: &mut [u8]) -> std::result::Result<(), String> {
        Err("there is no randomness here".into())
    }
}
