//! Go's types, and equality that looks inside collections.

use std::rc::Rc;

use super::Function;
use super::Param::{Any, Text as Str};
use crate::meter::Meter;
use crate::{Result, Value};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::inspects("typeOf", &[Any], |_, args| Ok(args.any(0).type_name().into())),
    Function::inspects("kindOf", &[Any], |_, args| Ok(args.any(0).kind().into())),
    Function::inspects("typeIs", &[Str, Any], |_, args| Ok((args.text(0).to_str() == args.any(1).type_name()).into())),
    Function::inspects("kindIs", &[Str, Any], |_, args| Ok((args.text(0).to_str() == args.any(1).kind()).into())),
    Function::inspects("typeIsLike", &[Str, Any], |_, args| {
        let (wanted, name) = (args.text(0).to_str(), args.any(1).type_name());
        Ok((name == wanted || name.strip_prefix('*') == Some(&wanted)).into())
    }),
    Function::computes("deepEqual", &[Any, Any], |cx, args| {
        Ok(are_equal(&mut cx.meter, args.any(0), args.any(1), 0)?.into())
    }),
];

/// Types count: `1` is not `1.0`, and a list of strings is not a list of anything.
pub(super) fn are_equal(meter: &mut Meter, left: &Value, right: &Value, depth: usize) -> Result<bool> {
    meter.visit(depth)?;
    let all = |meter: &mut Meter, pairs: &mut dyn Iterator<Item = (&Value, &Value)>| {
        let mut verdicts = pairs.map(|(left, right)| are_equal(meter, left, right, depth + 1));
        verdicts.find(|verdict| !matches!(verdict, Ok(true))).unwrap_or(Ok(true))
    };
    Ok(match (left, right) {
        (Value::Text(left), Value::Text(right)) | (Value::Bytes(left), Value::Bytes(right)) => {
            meter.scan(left.len().min(right.len()))?;
            left.bytes() == right.bytes()
        }
        _ if left.type_name() != right.type_name() => false,
        (Value::Bool(left, _), Value::Bool(right, _)) => left == right,
        (Value::Int(left, ..), Value::Int(right, ..)) => left == right,
        (Value::Float(left, _), Value::Float(right, _)) => left == right,
        (Value::List(left), Value::List(right)) => {
            (left.len(), left.is_nil) == (right.len(), right.is_nil) && all(meter, &mut left.iter().zip(right.iter()))?
        }
        (Value::Map(left), Value::Map(right)) if left.is_same(right) => true,
        (Value::Map(left), Value::Map(right)) if (left.len(), left.is_nil) == (right.len(), right.is_nil) => {
            let (left, right) = (left.entries(), right.entries());
            meter.scan(left.iter().map(|(key, _)| 32 + key.text.len()).sum())?;
            let pairs = || left.iter().zip(&right);
            pairs().all(|(one, other)| one.0 == other.0)
                && all(meter, &mut pairs().map(|(one, other)| (&one.1, &other.1)))?
        }
        (Value::Object(left), Value::Object(right)) => {
            let (left, right) = (&left.record, &right.record);
            let mut fields = left.fields.iter().zip(&right.fields).map(|(one, other)| (&one.value, &other.value));
            Rc::ptr_eq(left, right) || (left.shown == right.shown && all(meter, &mut fields)?)
        }
        _ => left.is_nil(),
    })
}
