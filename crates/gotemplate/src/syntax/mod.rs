//! From a template's text to its tree, in one pass with no tokens between: parsing is much of a chart's time.
//!
//! Function names are resolved here, as Go does, so an unknown one is an error even where it would not run.

mod action;
mod literal;
mod parser;
mod scanner;

use std::ops::Range;

use smol_str::SmolStr;

use super::Function;
use manifestry_value::Code;

pub(super) use parser::{MAX_SIZE, parse};

#[derive(Debug)]
pub(super) struct SyntaxError {
    pub code: Code,
    pub message: String,
    pub at: u32,
}

/// One text: what stands outside its definitions, and those.
pub(super) struct Parsed {
    pub body: Box<[Statement]>,
    pub is_blank: bool,
    pub definitions: Vec<Definition>,
    /// About the memory that it fills.
    pub size: usize,
}

pub(super) struct Definition {
    pub name: SmolStr,
    pub body: Box<[Statement]>,
    pub is_blank: bool,
}

pub(super) enum Statement {
    /// Bytes of the source.
    Text(Range<u32>),
    Action(Pipeline),
    If(Box<Branch>),
    With(Box<Branch>),
    Range(Box<Branch>),
    Template(Box<Invocation>),
    Break,
    Continue,
}

pub(super) struct Branch {
    pub pipeline: Pipeline,
    pub then: Box<[Statement]>,
    pub otherwise: Box<[Statement]>,
}

pub(super) struct Invocation {
    pub name: SmolStr,
    pub at: u32,
    pub argument: Option<Pipeline>,
}

/// A variable's name, as a number within its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variable(pub u32);

impl Variable {
    /// `$`
    pub const ROOT: Self = Self(0);
    /// No name: it parts a template's variables from its caller's.
    pub const EDGE: Self = Self(u32::MAX);
}

pub(super) struct Pipeline {
    pub at: u32,
    /// Two only in a `range`.
    pub variables: [Option<Variable>; 2],
    /// `=` rather than `:=`.
    pub assigns: bool,
    pub commands: Box<[Command]>,
}

pub(super) struct Command {
    pub head: Operand,
    pub arguments: Box<[Operand]>,
}

/// A term, and the fields that are read from it.
pub(super) struct Operand {
    pub term: Term,
    pub fields: Box<[SmolStr]>,
    pub source: Range<u32>,
}

pub(super) enum Term {
    Dot,
    Variable(Variable),
    Function(&'static Function),
    Group(Box<Pipeline>),
    Nil,
    Bool(bool),
    Number(Number),
    Text(SmolStr),
    /// A string whose escapes make it no UTF-8.
    Bytes(Box<[u8]>),
}

/// A constant has no type until it is used: `1.0` may be an `int` and `1` a `float64`.
#[derive(Clone, Copy)]
pub(super) struct Number {
    /// If it is whole, and fits.
    pub integer: Option<i64>,
    pub float: f64,
    /// What it is where any type will do.
    pub looks_like_float: bool,
}
