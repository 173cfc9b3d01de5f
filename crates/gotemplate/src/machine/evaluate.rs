//! Pipelines, operands and fields.

use super::Machine;
use super::frame::Frame;
use crate::functions::int_methods;
use crate::syntax::{Command, Number, Operand, Pipeline, Term, Variable};
use crate::{Error, Function, IntType, Mark, Result, Text, Value};

/// What a function or method is given: its written arguments, then the value before the `|`.
#[derive(Default)]
pub(super) struct Given<'g> {
    pub operands: &'g [Operand],
    pub piped: Option<Value>,
}

impl Given<'_> {
    pub fn count(&self) -> usize {
        self.operands.len() + usize::from(self.piped.is_some())
    }
}

impl Machine<'_, '_> {
    pub(super) fn pipeline(&mut self, frame: Frame<'_>, pipeline: &Pipeline, dot: &Value) -> Result<Value> {
        let mut piped = None;
        for Command { head, arguments } in &pipeline.commands {
            if matches!(head.term, Term::Nil) {
                return Err(self.locate(Error::safe("`nil` can only be an argument"), frame, head.source.start));
            }
            let value = self.operand(frame, head, Given { operands: arguments, piped }, dot)?;
            piped = Some(if value.is_nil() { Value::Missing } else { value });
        }
        let value = piped.unwrap_or(Value::Missing);
        for variable in pipeline.variables.into_iter().flatten() {
            match pipeline.assigns {
                true if matches!(value, Value::Text(_) | Value::Int(..)) => {
                    let chosen = self.cx.marked(value.clone(), self.cx.steering)?;
                    self.assign(variable, chosen)?
                }
                true => self.assign(variable, value.clone())?,
                false => self.variables.push((variable, value.clone())),
            }
        }
        Ok(value)
    }

    fn slot(&mut self, variable: Variable) -> Result<&mut Value> {
        let mut visible = self.variables.iter().rev().enumerate();
        match visible.find(|(_, (each, _))| *each == variable || *each == Variable::EDGE) {
            Some((distance, (found, _))) if *found == variable => {
                self.cx.meter.spend(distance / 32)?;
                let index = self.variables.len() - 1 - distance;
                Ok(&mut self.variables[index].1)
            }
            _ => Err(Error::safe("this variable has no value here; declare it with `:=` first")),
        }
    }

    pub(super) fn assign(&mut self, variable: Variable, value: Value) -> Result<()> {
        self.slot(variable).map(|slot| *slot = value)
    }

    /// Its value, or if it names a function or method, that of a call with `given`.
    pub(super) fn operand(
        &mut self,
        frame: Frame<'_>,
        operand: &Operand,
        given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        let at = operand.source.start;
        let value = match (&operand.term, operand.fields.is_empty()) {
            (Term::Function(function), true) => self.call(frame, at, function, None, given, dot),
            (_, true) if given.count() > 0 => Err(not_a_function(frame, operand)),
            (_, true) => self.term(frame, operand, dot),
            (Term::Dot, false) => self.fields(frame, operand, dot, given, dot),
            (_, false) => {
                self.term(frame, operand, dot).and_then(|value| self.fields(frame, operand, &value, given, dot))
            }
        };
        value.map_err(|error| self.locate(error, frame, at))
    }

    /// The mark of a constant: in a text given to `tpl`, that of the text.
    pub(super) fn constant_mark(&mut self, frame: Frame<'_>, operand: &Operand) -> Mark {
        match frame {
            Frame::File(_) => Mark::NONE,
            Frame::Inline(text) => {
                text.mark_of(operand.source.start as usize..operand.source.end as usize, &mut self.cx.marks)
            }
        }
    }

    fn term(&mut self, frame: Frame<'_>, operand: &Operand, dot: &Value) -> Result<Value> {
        self.cx.meter.spend(1)?;
        Ok(match &operand.term {
            Term::Dot => dot.clone(),
            Term::Variable(variable) => self.slot(*variable)?.clone(),
            Term::Function(function) => {
                self.call(frame, operand.source.start, function, None, Given::default(), dot)?
            }
            Term::Group(pipeline) => self.nested(|this| this.pipeline(frame, pipeline, dot))?,
            Term::Nil => Value::Missing,
            Term::Bool(flag) => Value::Bool(*flag, self.constant_mark(frame, operand)),
            Term::Text(text) => Text::new(text.clone(), self.constant_mark(frame, operand)).into(),
            Term::Bytes(bytes) => {
                self.cx.meter.allocate(bytes.len())?;
                Text::from_bytes(bytes.to_vec(), self.constant_mark(frame, operand)).into()
            }
            Term::Number(Number { float, looks_like_float: true, .. }) => {
                Value::Float(*float, self.constant_mark(frame, operand))
            }
            Term::Number(Number { integer, .. }) => {
                let integer = integer.ok_or_else(|| Error::safe("this number is too large for an `int`"))?;
                Value::Int(integer, IntType::Int, self.constant_mark(frame, operand))
            }
        })
    }

    fn fields(
        &mut self,
        frame: Frame<'_>,
        operand: &Operand,
        start: &Value,
        mut given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        self.cx.meter.spend(operand.fields.len())?;
        // The value so far, and the one that it was read from.
        let (mut current, mut parent): (Option<Value>, Option<Value>) = (None, None);
        for (index, name) in operand.fields.iter().enumerate() {
            let receiver = current.as_ref().unwrap_or(start);
            let given = if index + 1 == operand.fields.len() { std::mem::take(&mut given) } else { Given::default() };
            let next = match receiver {
                Value::Missing => return Ok(Value::Missing),
                _ if let Some(method) = method_of(receiver, name) => {
                    self.call(frame, operand.source.start, method, Some(receiver.clone()), given, dot)?
                }
                Value::Map(_) | Value::Object(_) if given.count() > 0 => return Err(not_a_function(frame, operand)),
                Value::Map(map) => match map.get(name) {
                    Some(value) => value,
                    None if self.cx.refuses_missing_keys => return Err(no_such_key(map, name)),
                    None => map.zero(),
                },
                Value::Object(object) if let Some(field) = object.field(name) => {
                    self.cx.marked(field.clone(), object.mark)?
                }
                _ => return Err(no_such_field(frame, operand, index, receiver, parent.as_ref().unwrap_or(start))),
            };
            parent = current.replace(next);
        }
        Ok(current.unwrap_or(Value::Missing))
    }
}

fn method_of(value: &Value, name: &str) -> Option<&'static Function> {
    match value {
        Value::List(list) => list.ty.method(name),
        Value::Map(map) => map.ty.method(name),
        Value::Object(object) => object.record.ty.method(name),
        Value::Int(_, ty, _) => int_methods(*ty).iter().find(|method| method.name == name),
        _ => None,
    }
}

#[cold]
fn no_such_key(map: &crate::Map, name: &str) -> Error {
    let mut error = Error::safe(format!("the map has no entry for `{name}`"));
    error.0.missing = Some((map.clone(), name.into()));
    error
}

#[cold]
fn not_a_function(frame: Frame<'_>, operand: &Operand) -> Error {
    Error::safe(format!("`{}` is not a function, so it takes no arguments", frame.excerpt(operand.source.clone())))
}

#[cold]
fn no_such_field(frame: Frame<'_>, operand: &Operand, index: usize, receiver: &Value, parent: &Value) -> Error {
    let unread: usize = operand.fields[index..].iter().map(|name| name.len() + 1).sum();
    let read = frame.excerpt(operand.source.start..operand.source.end - unread as u32);
    let (read, name) = (if read.is_empty() { "." } else { &read }, &operand.fields[index]);
    if !receiver.is_nil() {
        return Error::safe(format!("`{read}` is {}, which has no field `{name}`", receiver.described()));
    }
    let mut error = Error::safe(format!("nil pointer: `{read}` is not set, so it has no field `{name}`"));
    error.0.missing =
        index.checked_sub(1).and_then(|last| Some((parent.as_map()?.clone(), operand.fields[last].clone())));
    error
}
