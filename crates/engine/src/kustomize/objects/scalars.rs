//! What kustomize reads in a scalar, and what it then prints.
//!
//! It reads objects as YAML 1.2 with some of 1.1's numbers and times, and prints them by way of JSON.

use std::borrow::Cow;

use manifestry_gotemplate::tree::{self, Written};
use manifestry_value::{Node, Number, Origin, Reading, Scalar, Style, Text, Value};

#[derive(Debug, Clone, PartialEq)]
pub enum Resolved {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    /// As it is printed.
    Time(String),
    String,
}

pub fn read(scalar: &Scalar) -> Resolved {
    match scalar.style {
        Style::Quoted | Style::Literal => Resolved::String,
        Style::Removed => Resolved::Null,
        Style::Typed if let Reading::Bool(flag) = scalar.read() => Resolved::Bool(flag),
        // It has been through a JSON patch.
        Style::Real if let Resolved::Integer(integer) = read_plain(&scalar.text) => Resolved::Float(integer as f64),
        Style::Plain | Style::Typed | Style::Real => read_plain(&scalar.text),
    }
}

fn read_plain(text: &str) -> Resolved {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Resolved::Null,
        "true" | "True" | "TRUE" => Resolved::Bool(true),
        "false" | "False" | "FALSE" => Resolved::Bool(false),
        _ if !matches!(text.as_bytes()[0], b'0'..=b'9' | b'-' | b'+' | b'.') => Resolved::String,
        _ if let Some(time) = tree::timestamp(text) => Resolved::Time(time),
        _ => match tree::number(text) {
            Some(Number::Integer(integer)) => Resolved::Integer(integer),
            Some(number) => Resolved::Float(number.as_f64()),
            None => Resolved::String,
        },
    }
}

pub fn is_loose(node: &Node) -> bool {
    node.trail().is_some_and(|trail| trail.is_loose)
}

/// Whether it is a string also without quotes.
pub fn is_string(text: &str) -> bool {
    read_plain(text) == Resolved::String
}

/// A string that no file wrote in an object. It has quotes only if it needs them, since a patch of it takes them over.
pub fn generated(text: Text, origin: &Origin, secret: bool) -> Node {
    let is_bare = is_string(&text) && matches!(Reading::of_plain(&text), Reading::String(_)) && !text.contains('\n');
    let scalar = Scalar { text, style: if is_bare { Style::Plain } else { Style::Quoted }, secret };
    Node::new(Value::Scalar(scalar), origin.clone())
}

pub fn written(scalar: &Scalar) -> Written {
    match read(scalar) {
        Resolved::Null => Written::Bare("null".into()),
        Resolved::Bool(flag) => Written::Bare(if flag { "true" } else { "false" }.into()),
        Resolved::Integer(integer) => Written::Bare(integer.to_string().into()),
        Resolved::Float(float) => Written::Bare(tree::float(float).unwrap_or_else(|| scalar.text.clone())),
        Resolved::Time(time) => Written::String(time.into()),
        Resolved::String => Written::String(scalar.text.clone()),
    }
}

/// Without quotes.
pub fn printed_text(scalar: &Scalar) -> Cow<'_, str> {
    match written(scalar) {
        Written::Bare(text) | Written::String(text) if text != scalar.text => Cow::Owned(text.into()),
        _ => Cow::Borrowed(&scalar.text),
    }
}

/// What kubectl reads in kustomize's print of `node`. It shares all that stays the same.
pub fn as_printed(node: &Node) -> Node {
    changed(node).unwrap_or_else(|| node.clone())
}

fn changed(node: &Node) -> Option<Node> {
    let mut copy = None;
    match &node.value {
        Value::Scalar(scalar) if scalar.is_quoted() => {}
        Value::Scalar(scalar) => {
            let (text, style) = match written(scalar) {
                Written::Bare(text) => (text, scalar.style),
                Written::String(text) if text == scalar.text && matches!(scalar.read(), Reading::String(_)) => {
                    return None;
                }
                Written::String(text) => (text, Style::Quoted),
            };
            if (&text, style) != (&scalar.text, scalar.style) {
                copy.insert(node.clone()).value = Value::Scalar(Scalar { text, style, secret: scalar.secret });
            }
        }
        Value::List(_) | Value::Map(_) => {
            for (index, child) in node.children().enumerate().filter_map(|(index, it)| Some((index, changed(it)?))) {
                match &mut copy.get_or_insert_with(|| node.clone()).value {
                    Value::List(items) => std::sync::Arc::make_mut(items)[index] = child,
                    Value::Map(entries) => std::sync::Arc::make_mut(entries)[index] = child,
                    Value::Scalar(_) => {}
                }
            }
        }
    }
    copy
}
