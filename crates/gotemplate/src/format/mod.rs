//! Go's `fmt`: how values print, with the verbs, flags and mistakes of `printf`. Printed text keeps its spans.

pub(super) mod calendar;
mod number;
mod printer;
mod printf;
mod quote;

use super::{Buffer, Context, Result, Text, Value};
use printer::{Printer, Spec};

pub(super) use number::shortest;
pub(super) use printf::sprintf;
pub use quote::is_printable;
pub(super) use quote::{escape, push_quoted};

/// As `%v` prints it.
pub(super) fn to_text(cx: &mut Context<'_>, value: &Value) -> Result<Text> {
    if let Value::Text(text) = value {
        return Ok(text.clone());
    }
    let mut out = Buffer::default();
    Printer { cx, out: &mut out, spec: Spec::default() }.value(value, 'v', 0)?;
    Ok(out.finish())
}

/// `print`, which puts a space only between two values that are not strings, or `println`.
pub(super) fn sprint(cx: &mut Context<'_>, values: &[Value], as_line: bool) -> Result<Text> {
    let mut out = Buffer::default();
    for (index, value) in values.iter().enumerate() {
        if index > 0 && (as_line || (value.as_text().is_none() && values[index - 1].as_text().is_none())) {
            out.push(" ");
        }
        Printer { cx, out: &mut out, spec: Spec::default() }.value(value, 'v', 0)?;
    }
    out.push(if as_line { "\n" } else { "" });
    Ok(out.finish())
}
