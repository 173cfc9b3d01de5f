//! Calls: Go's rules for arguments, and what a result inherits from them.
//!
//! Marks, costs and the masking of messages are settled here, so that a function cannot forget them.

use smallvec::SmallVec;

use super::evaluate::Given;
use super::frame::Frame;
use super::{Machine, include};
use crate::data::types::{self, Element};
use crate::signature::{Body, Flow};
use crate::syntax::{Number, Operand, Term};
use crate::{Args, Error, Function, IntType, List, Map, Mark, Param, Result, Value};

/// Each mark takes 12 bytes.
const MAX_MARKS: usize = 8_000_000;

impl Machine<'_, '_> {
    pub(super) fn call(
        &mut self,
        frame: Frame<'_>,
        at: u32,
        function: &'static Function,
        receiver: Option<Value>,
        given: Given<'_>,
        dot: &Value,
    ) -> Result<Value> {
        function.check_count(given.count())?;
        if let Body::ShortCircuit(stops_at) = function.body {
            return self.short_circuit(frame, stops_at, given, dot);
        }
        let mut arguments = SmallVec::<[Value; 4]>::new();
        if let Some(receiver) = receiver {
            arguments.push(receiver);
        }
        for (index, operand) in given.operands.iter().enumerate() {
            let param = function.param(index);
            let value = match operand.term {
                Term::Number(number)
                    if let Some(value) = constant(number, param, self.constant_mark(frame, operand)) =>
                {
                    value
                }
                _ => self.operand(frame, operand, Given::default(), dot)?,
            };
            let refuse = |value| {
                self.locate(wrong_type(function, index, &value, frame, Some(operand)), frame, operand.source.start)
            };
            arguments.push(fit(value, param).map_err(refuse)?);
        }
        if let Some(value) = given.piped {
            let index = given.operands.len();
            arguments.push(
                fit(value, function.param(index)).map_err(|value| wrong_type(function, index, &value, frame, None))?,
            );
        }
        self.cx.callers.push(frame.action(at).1);
        let result = self.invoke(function, &arguments);
        self.cx.callers.pop();
        result.map_err(|error| {
            let name = arguments.first().and_then(Value::as_text).filter(|_| function.name == "include");
            self.called_from(error, frame, at, name)
        })
    }

    fn short_circuit(&mut self, frame: Frame<'_>, stops_at: bool, given: Given<'_>, dot: &Value) -> Result<Value> {
        let mut last = Value::Missing;
        for operand in given.operands {
            last = self.operand(frame, operand, Given::default(), dot)?;
            self.cx.truths.test(&last);
            if last.is_true() == stops_at {
                return Ok(last);
            }
        }
        Ok(given.piped.unwrap_or(last))
    }

    /// `arguments` have the function's types.
    pub(super) fn invoke(&mut self, function: &'static Function, arguments: &[Value]) -> Result<Value> {
        let args = Args::new(function.name, arguments);
        self.cx.meter.spend(1 + arguments.iter().map(reading_cost).sum::<usize>())?;
        let result = match function.body {
            Body::Plain(run) => run(self.cx, args),
            Body::Include => include::include(self, args),
            Body::Tpl => include::tpl(self, args),
            Body::ShortCircuit(_) => Ok(Value::NIL),
        };
        let result = result.map_err(|error| self.vetted(error, args))?;
        let mut mark = Mark::NONE;
        for argument in if function.flow == Flow::Moves { &[] } else { arguments } {
            let own = if matches!(function.flow, Flow::Computes | Flow::Digests) {
                self.cx.mark_of(argument)?
            } else {
                argument.mark(&mut self.cx.marks)
            };
            mark = self.cx.marks.join(mark, own);
            match function.name {
                "not" | "empty" | "all" | "any" => self.cx.truths.test(argument),
                _ => self.cx.truths.examine(argument),
            }
        }
        let holds_text = function.flow == Flow::Computes && matches!(result, Value::Text(_) | Value::List(_));
        let mark = if holds_text { mark } else { mark.unaltered() };
        let mark = if function.flow == Flow::Digests { self.cx.marks.digested(mark) } else { mark };
        self.cx.meter.allocate(own_size(&result))?;
        if self.cx.marks.count() > MAX_MARKS {
            return Err(Error::limit("the templates combine values more often than the limit of 8,000,000"));
        }
        self.cx.marked(result, mark)
    }

    /// Names the function, and withholds a message that may quote a secret.
    #[cold]
    fn vetted(&mut self, mut error: Error, args: Args<'_>) -> Error {
        if !error.0.is_safe {
            let is_open = args.all().iter().all(|value| self.cx.mark_of(value).is_ok_and(|mark| !mark.is_secret()));
            let reason = if is_open { error.message() } else { "it was given a secret, so the reason is not shown" };
            error.0.message = format!("`{}` failed: {reason}", args.function());
            (error.0.is_safe, error.0.is_by_secret) = (true, !is_open);
        }
        error
    }
}

fn reading_cost(value: &Value) -> usize {
    match value {
        Value::Text(text) | Value::Bytes(text) => text.len() / 64,
        Value::List(list) => list.len() / 16,
        _ => 0,
    }
}

/// The memory of a result that is new.
fn own_size(value: &Value) -> usize {
    match value {
        Value::Text(text) | Value::Bytes(text) => text.own_size(),
        Value::List(list) if !list.is_shared() => 64 + size_of_val(&list[..]),
        Value::Map(map) if !map.is_shared() => map.size(),
        Value::Object(_) => 256,
        _ => 0,
    }
}

/// A number constant as the type of its parameter, if it can be that.
fn constant(number: Number, param: Param, mark: Mark) -> Option<Value> {
    match param {
        Param::Float => Some(Value::Float(number.float, mark)),
        Param::Int(ty) if number.integer? >= 0 || matches!(ty, IntType::Int | IntType::Int64 | IntType::Duration) => {
            Some(Value::Int(number.integer?, ty, mark))
        }
        _ => None,
    }
}

/// The value as an argument, or as the error the value that does not fit.
#[inline]
fn fit(value: Value, param: Param) -> std::result::Result<Value, Value> {
    match (param, value) {
        (Param::Any, Value::Missing) => Ok(Value::NIL),
        (Param::Map, Value::Missing) => Ok(Map::nil(&types::MAP).into()),
        (Param::Typed(ty), Value::Missing) if ty.kind == "slice" => Ok(List::nil(ty).into()),
        (Param::Map, Value::Map(map)) if map.ty.element == Element::Any => Ok(map.retyped(&types::MAP).into()),
        (Param::Int(wanted), value @ Value::Int(_, ty, _)) if wanted == ty => Ok(value),
        (Param::Typed(ty), value) if ty.name == value.type_name() => Ok(value),
        (Param::Any, value)
        | (Param::Text, value @ Value::Text(_))
        | (Param::Bool, value @ Value::Bool(..))
        | (Param::Float, value @ Value::Float(..)) => Ok(value),
        (_, value) => Err(value),
    }
}

#[cold]
fn wrong_type(function: &Function, index: usize, value: &Value, frame: Frame<'_>, operand: Option<&Operand>) -> Error {
    let (wanted, advice) = match (function.param(index), value) {
        (Param::Text, Value::Bool(..) | Value::Int(..) | Value::Float(..)) => {
            ("a string", "; quote the value, or use `toString`")
        }
        (Param::Text, _) => ("a string", ""),
        (Param::Int(IntType::Int), Value::Int(..) | Value::Float(..)) => ("an int", "; convert it with `int`"),
        (Param::Int(ty), _) => (ty.name(), ""),
        (Param::Float, _) => ("a float64", ""),
        (Param::Bool, _) => ("a boolean", ""),
        (Param::Typed(ty), _) => (ty.name, ""),
        (Param::Map | Param::Any, _) => ("a map", ""),
    };
    let given = operand.map_or("the value before the `|`".to_owned(), |operand| {
        format!("`{}`", frame.excerpt(operand.source.clone()))
    });
    let (name, number, found) = (function.name, index + 1, value.described());
    Error::safe(format!("`{name}` takes {wanted} as argument {number}, but {given} is {found}{advice}"))
}
