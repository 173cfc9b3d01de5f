//! What a function takes, and what its result inherits from that.

use super::{Context, Error, IntType, Map, Result, Text, Type, Value};

/// The Go type of a parameter. Go converts only constants: an `int64` is no `int`, and a `float64` neither.
#[derive(Debug, Clone, Copy)]
pub enum Param {
    Any,
    Text,
    Bool,
    Int(IntType),
    Float,
    /// `map[string]interface {}`, or a type made from it.
    Map,
    /// A list or object of exactly this type.
    Typed(&'static Type),
}

impl Param {
    pub const INT: Self = Self::Int(IntType::Int);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Computes,
    Digests,
    Inspects,
    Moves,
}

type Run = fn(&mut Context<'_>, Args<'_>) -> Result<Value>;

#[derive(Debug, Clone, Copy)]
pub(super) enum Body {
    Plain(Run),
    Include,
    Tpl,
    /// Evaluates arguments until one has this truth.
    ShortCircuit(bool),
}

/// A function, or a method, whose receiver comes first among its arguments but is not among its `params`.
#[derive(Debug, Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    params: &'static [Param],
    rest: Option<Param>,
    pub(super) flow: Flow,
    pub(super) body: Body,
}

impl Function {
    /// All of its result gets the marks of all that its arguments hold.
    pub const fn computes(name: &'static str, params: &'static [Param], run: Run) -> Self {
        Self { name, params, rest: None, flow: Flow::Computes, body: Body::Plain(run) }
    }

    /// The same for a checksum, whose use is told apart from that of the value itself.
    pub const fn digests(name: &'static str, params: &'static [Param], run: Run) -> Self {
        Self { flow: Flow::Digests, ..Self::computes(name, params, run) }
    }

    /// It does not look at the items of collections, so its result gets only the arguments' own marks.
    pub const fn inspects(name: &'static str, params: &'static [Param], run: Run) -> Self {
        Self { flow: Flow::Inspects, ..Self::computes(name, params, run) }
    }

    /// Its result is made of its arguments' text or items, which keep their marks. It marks anything else itself.
    pub const fn moves(name: &'static str, params: &'static [Param], run: Run) -> Self {
        Self { flow: Flow::Moves, ..Self::computes(name, params, run) }
    }

    /// It runs a template, which only the machine can.
    pub(super) const fn of_machine(name: &'static str, body: Body) -> Self {
        Self { name, params: &[Param::Text, Param::Any], rest: None, flow: Flow::Moves, body }
    }

    pub(super) const fn short_circuit(name: &'static str, stops_at: bool) -> Self {
        Self {
            name,
            params: &[Param::Any],
            rest: Some(Param::Any),
            flow: Flow::Moves,
            body: Body::ShortCircuit(stops_at),
        }
    }

    /// Any number of these may follow its parameters.
    pub const fn variadic(self, rest: Param) -> Self {
        Self { rest: Some(rest), ..self }
    }

    pub(super) fn param(&self, index: usize) -> Param {
        self.params.get(index).copied().or(self.rest).unwrap_or(Param::Any)
    }

    pub(super) fn check_count(&self, given: usize) -> Result<()> {
        let wanted = self.params.len();
        if given == wanted || (given > wanted && self.rest.is_some()) {
            return Ok(());
        }
        let (least, plural) = (if self.rest.is_some() { "at least " } else { "" }, if wanted == 1 { "" } else { "s" });
        Err(Error::safe(format!("`{}` takes {least}{wanted} argument{plural}, not {given}", self.name)))
    }
}

/// Arguments that fit their function's signature. Asking for another type than it names is a bug, and panics.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    function: &'static str,
    values: &'a [Value],
}

impl<'a> Args<'a> {
    pub(super) fn new(function: &'static str, values: &'a [Value]) -> Self {
        Self { function, values }
    }

    pub fn function(self) -> &'static str {
        self.function
    }

    pub fn all(self) -> &'a [Value] {
        self.values
    }

    pub fn any(self, index: usize) -> &'a Value {
        &self.values[index]
    }

    pub fn text(self, index: usize) -> &'a Text {
        if let Value::Text(text) = self.any(index) { text } else { self.misdeclared(index) }
    }

    pub fn int(self, index: usize) -> i64 {
        if let Value::Int(number, ..) = self.any(index) { *number } else { self.misdeclared(index) }
    }

    pub fn map(self, index: usize) -> &'a Map {
        if let Value::Map(map) = self.any(index) { map } else { self.misdeclared(index) }
    }

    /// What an object keeps for its methods.
    pub fn state<T: 'static>(self, index: usize) -> &'a T {
        let state = if let Value::Object(object) = self.any(index) { object.state() } else { None };
        state.unwrap_or_else(|| self.misdeclared(index))
    }

    fn misdeclared(self, index: usize) -> ! {
        unreachable!("the signature of `{}` gives argument {index} another type", self.function)
    }
}
