//! A compiled template.

use manifestry_cel::Expression;
use manifestry_value::{Key, Node, Origin, Text};

pub(super) const IF: &str = "$if";
pub(super) const FOR: &str = "$for";
pub(super) const MERGE: &str = "$merge";
pub(super) const VALUE: &str = "$value";
pub(super) const OPEN: &str = "${{";

pub(super) fn is_directive(key: &str) -> bool {
    matches!(key, IF | FOR | MERGE | VALUE)
}

#[derive(Debug)]
pub(super) enum Tree {
    /// Holds no expression, so every render shares it.
    Literal(Node),
    Whole(Box<Expression>),
    /// Each expression with the text before it, and then the text after the last.
    Interpolated(Vec<(Text, Expression)>, Text),
    List(Vec<Item>, Origin),
    Map(Vec<Entry>, Origin),
    If(Box<(Expression, Tree)>),
}

#[derive(Debug)]
pub(super) enum Item {
    One(Tree),
    Each(Box<Loop>),
}

#[derive(Debug)]
pub(super) struct Loop {
    /// It has two variables, as in `k, v in e`.
    pub binds_key: bool,
    pub range: Expression,
    pub body: Tree,
}

#[derive(Debug)]
pub(super) enum Entry {
    Fixed(Key, Tree),
    /// A key with an expression in it, and its value.
    Computed(Tree, Tree),
    Merge(Box<Expression>),
}

impl Tree {
    pub fn as_literal(&self) -> Option<&Node> {
        if let Self::Literal(node) = self { Some(node) } else { None }
    }
}
