//! Go's own logic and comparisons.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Param::Any;
use super::{Args, Function};
use crate::{Context, Error, Result, Value};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::short_circuit("and", false),
    Function::short_circuit("or", true),
    Function::inspects("not", &[Any], |_, args| Ok((!args.any(0).is_true()).into())),
    Function::inspects("eq", &[Any, Any], eq).variadic(Any),
    Function::inspects("ne", &[Any, Any], |_, args| Ok((!equal(args.any(0), args.any(1))?).into())),
    Function::inspects("lt", &[Any, Any], |_, args| Ok((order(args)? == Some(Ordering::Less)).into())),
    Function::inspects("le", &[Any, Any], |_, args| Ok(order(args)?.is_some_and(Ordering::is_le).into())),
    // Go negates the opposite test, so NaN is greater than everything.
    Function::inspects("gt", &[Any, Any], |_, args| Ok(order(args)?.is_none_or(Ordering::is_gt).into())),
    Function::inspects("ge", &[Any, Any], |_, args| Ok(order(args)?.is_none_or(Ordering::is_ge).into())),
];

fn eq(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    for other in &args.all()[1..] {
        if equal(args.any(0), other)? {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn equal(left: &Value, right: &Value) -> Result<bool> {
    let is_nil = |value: &Value| match value {
        Value::List(list) => list.is_nil,
        Value::Map(map) => map.is_nil,
        other => other.is_nil(),
    };
    match (left, right) {
        (Value::Bool(left, _), Value::Bool(right, _)) => Ok(left == right),
        _ if let Some(order) = compare(left, right) => Ok(order == Some(Ordering::Equal)),
        _ if left.is_nil() || right.is_nil() || (left.kind() == right.kind() && (is_nil(left) || is_nil(right))) => {
            Ok(is_nil(left) == is_nil(right))
        }
        (Value::Object(one), Value::Object(other)) if left.kind() == right.kind() => {
            Ok(Rc::ptr_eq(&one.record, &other.record))
        }
        _ => Err(incomparable(left, right)),
    }
}

/// Nothing if the two have no order between them.
fn compare(left: &Value, right: &Value) -> Option<Option<Ordering>> {
    match (left, right) {
        (Value::Int(left, one, _), Value::Int(right, other, _)) => {
            Some(Some(one.widen(*left).cmp(&other.widen(*right))))
        }
        (Value::Float(left, _), Value::Float(right, _)) => Some(left.partial_cmp(right)),
        (Value::Text(left), Value::Text(right)) => Some(Some(left.bytes().cmp(right.bytes()))),
        _ => None,
    }
}

fn order(args: Args<'_>) -> Result<Option<Ordering>> {
    compare(args.any(0), args.any(1)).ok_or_else(|| incomparable(args.any(0), args.any(1)))
}

fn incomparable(left: &Value, right: &Value) -> Error {
    let advice = match (left, right) {
        (Value::Int(..), Value::Float(..)) | (Value::Float(..), Value::Int(..)) => {
            "; a number from a values file is a float64, so convert it with `int`"
        }
        _ => "",
    };
    Error::safe(format!("{} cannot be compared with {}{advice}", left.described(), right.described()))
}
