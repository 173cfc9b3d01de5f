//! Block-style YAML with no folding and no anchors. Digests depend on these bytes, so they never change.

use std::fmt::Write;

use super::quoting::{fits_block, write_double_quoted, write_inline};
use crate::limits::{MAX_OUTPUT_BYTES, output_too_large};
use crate::mishaps::is_false_space;
use crate::{Fault, Key, Node, Reading, Scalar, Value};

/// YAML readers look only this far for the colon after a key.
const LONGEST_IMPLICIT_KEY: usize = 1000;

impl Node {
    /// One document, with booleans and numbers in their one spelling.
    pub fn to_yaml(&self) -> Result<String, Fault> {
        let mut out = String::new();
        self.write_yaml(&mut out)?;
        Ok(out)
    }

    /// Like [`to_yaml`](Self::to_yaml), but unquoted scalars keep their text, so their types stay open.
    pub fn to_yaml_as_written(&self) -> Result<String, Fault> {
        let mut out = String::new();
        Writer { out: &mut out, as_written: true, on_leaf: |_: &Node, _| {} }.document(self)?;
        Ok(out)
    }

    /// Appends to `out`, and stops once that is past the output limit.
    pub fn write_yaml(&self, out: &mut String) -> Result<(), Fault> {
        self.write_yaml_with(out, |_, _| {})
    }

    /// Also tells `on_leaf` the offset in `out` at which each scalar, empty list and empty map starts.
    pub fn write_yaml_with(&self, out: &mut String, on_leaf: impl FnMut(&Node, usize)) -> Result<(), Fault> {
        Writer { out, as_written: false, on_leaf }.document(self)
    }
}

struct Writer<'a, F> {
    out: &'a mut String,
    as_written: bool,
    on_leaf: F,
}

impl<F: FnMut(&Node, usize)> Writer<'_, F> {
    fn document(&mut self, node: &Node) -> Result<(), Fault> {
        match node.as_scalar() {
            // Readers disagree on what an indentation indicator means at the top level.
            Some(scalar) if needs_indicator(&scalar.text) => {
                write_inline(self.out, &scalar.text);
                self.end_line()
            }
            Some(_) => self.node(node, 2),
            None => self.node(node, 0),
        }
    }

    /// Continues the current line; further lines start at `indent`.
    fn node(&mut self, node: &Node, indent: usize) -> Result<(), Fault> {
        match &node.value {
            Value::Map(entries) if !entries.is_empty() => {
                entries.iter().enumerate().try_for_each(|(index, (key, value))| {
                    self.indent(if index == 0 { 0 } else { indent });
                    self.entry(key, value, indent)
                })
            }
            Value::List(items) if !items.is_empty() => items.iter().enumerate().try_for_each(|(index, item)| {
                self.indent(if index == 0 { 0 } else { indent });
                self.out.push_str("- ");
                self.node(item, indent + 2)
            }),
            leaf => {
                (self.on_leaf)(node, self.out.len());
                match leaf {
                    Value::Scalar(scalar) => return self.scalar(scalar, indent),
                    Value::List(_) => self.out.push_str("[]"),
                    Value::Map(_) => self.out.push_str("{}"),
                }
                self.end_line()
            }
        }
    }

    fn entry(&mut self, key: &Key, value: &Node, indent: usize) -> Result<(), Fault> {
        let start = self.out.len();
        self.inline(key.as_str());
        if self.out.len() - start > LONGEST_IMPLICIT_KEY {
            self.out.insert_str(start, "? ");
            self.end_line()?;
            self.indent(indent);
        }
        self.out.push(':');
        let nested = match &value.value {
            Value::List(items) if !items.is_empty() => indent,
            Value::Map(entries) if !entries.is_empty() => indent + 2,
            _ => {
                self.out.push(' ');
                return self.node(value, indent + 2);
            }
        };
        self.end_line()?;
        self.indent(nested);
        self.node(value, nested)
    }

    fn scalar(&mut self, scalar: &Scalar, indent: usize) -> Result<(), Fault> {
        match scalar.read() {
            Reading::String(text) if fits_block(text) => return self.block(text, indent),
            Reading::String(text) => self.inline(text),
            Reading::Null => self.out.push_str("null"),
            _ if self.as_written => self.out.push_str(&scalar.text),
            Reading::Bool(flag) => self.out.push_str(if flag { "true" } else { "false" }),
            Reading::Number(number) => drop(write!(self.out, "{number}")),
        }
        self.end_line()
    }

    fn inline(&mut self, text: &str) {
        // Text as written is input again, and there an unusual space before a plain scalar is refused.
        if self.as_written && text.starts_with(is_false_space) {
            write_double_quoted(self.out, text);
        } else {
            write_inline(self.out, text);
        }
    }

    fn block(&mut self, text: &str, indent: usize) -> Result<(), Fault> {
        let (chomping, lines) = match text.strip_suffix('\n') {
            None => ("-", text),
            Some(lines) => (if lines.ends_with('\n') { "+" } else { "" }, lines),
        };
        self.out.extend(["|", if needs_indicator(text) { "2" } else { "" }, chomping, "\n"]);
        lines.split('\n').try_for_each(|line| {
            self.indent(if line.is_empty() { 0 } else { indent });
            self.out.push_str(line);
            self.end_line()
        })
    }

    fn indent(&mut self, mut width: usize) {
        const SPACES: &str = "                                                                ";
        while width > 0 {
            let some = width.min(SPACES.len());
            self.out.push_str(&SPACES[..some]);
            width -= some;
        }
    }

    fn end_line(&mut self) -> Result<(), Fault> {
        self.out.push('\n');
        if self.out.len() > MAX_OUTPUT_BYTES { Err(output_too_large()) } else { Ok(()) }
    }
}

/// Whether a reader would take the start of the text for the block's own indentation.
fn needs_indicator(text: &str) -> bool {
    text.starts_with([' ', '\t', '\n'])
}
