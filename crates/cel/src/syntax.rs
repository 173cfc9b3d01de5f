//! An expression as it is evaluated: its names resolved, and its macros recognized.

use std::sync::Arc;

use manifestry_value::Text;

use super::Datum;
use super::functions::Function;
use super::functions::arithmetic::Arithmetic;
use super::functions::pattern::Pattern;

#[derive(Debug)]
pub(super) enum Expr {
    Literal(Datum),
    /// A variable, by its place among those in scope, and the keys that follow it.
    Reference(usize, Vec<Text>),
    Call(&'static Function, Vec<Expr>),
    /// `a + b - c`, kept flat so that its length is no depth.
    Sum(Box<Expr>, Vec<(Arithmetic, Expr)>),
    /// `||` where `decisive` is true, and `&&` where it is false.
    Logic {
        decisive: bool,
        terms: Vec<Expr>,
    },
    /// The condition, and its two branches.
    Conditional(Box<[Expr; 3]>),
    /// The first of `options` that is not null, nor with `skips_blank`, `""`.
    First {
        options: Vec<Expr>,
        skips_blank: bool,
    },
    /// `matches` with a pattern that was compiled beforehand.
    Matches(Box<Expr>, Arc<Pattern>),
    List(Vec<Element>),
    Map(Vec<(Expr, Element)>),
    /// An optional, and what stands in for it if it is empty. With `unwraps` the result is no optional.
    Otherwise {
        parts: Box<[Expr; 2]>,
        unwraps: bool,
    },
    /// An optional, and what to make of its value, which is one more variable. With `wraps` that is no optional yet.
    Within {
        parts: Box<[Expr; 2]>,
        wraps: bool,
    },
    /// The body sees each element of the range as one more variable, or with `pairs` its index or key and its value.
    Loop {
        range: Box<Expr>,
        pairs: bool,
        body: Box<Body>,
    },
}

#[derive(Debug)]
pub(super) struct Element {
    pub value: Expr,
    /// Written with `?`, so null leaves it out.
    pub optional: bool,
}

#[derive(Debug)]
pub(super) enum Body {
    /// `exists` where `decisive` is true, and `all` where it is false.
    Search {
        decisive: bool,
        test: Expr,
    },
    ExistsOne(Expr),
    /// `transformMap`, or with `merges`, `transformMapEntry`.
    Entries {
        test: Option<Expr>,
        item: Expr,
        merges: bool,
    },
    /// `map`, `filter` and `transformList`.
    Collect {
        test: Option<Expr>,
        item: Expr,
    },
}
