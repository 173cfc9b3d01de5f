//! From any value to a number.

use std::num::IntErrorKind;

use crate::Param::{Any, Text as Str};
use crate::{Args, Context, Function, IntType, Result, Value, format, numerals};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::inspects("int", &[Any], |_, args| Ok(Value::int(to_integer(args.any(0))))),
    Function::inspects("int64", &[Any], |_, args| Ok(Value::int64(to_integer(args.any(0))))),
    Function::inspects("float64", &[Any], |_, args| Ok(to_float(args.any(0)).into())),
    Function::inspects("atoi", &[Str], from_decimal),
    Function::computes("toDecimal", &[Any], from_octal),
];

pub(in crate::functions) fn to_integer(value: &Value) -> i64 {
    match value {
        Value::Int(number, ty, _) if *ty != IntType::Duration => *number,
        // What does not fit gives the least integer, as on the processors that Helm mostly runs on.
        Value::Float(number, _) if number.abs() < -(i64::MIN as f64) => *number as i64,
        Value::Float(..) => i64::MIN,
        Value::Bool(flag, _) => (*flag).into(),
        Value::Text(text) => {
            let text = text.to_str();
            let whole = text.strip_suffix('0').and_then(|rest| rest.trim_end_matches('0').strip_suffix('.'));
            numerals::integer(whole.unwrap_or(&text)).and_then(|number| number.try_into().ok()).unwrap_or(0)
        }
        _ => 0,
    }
}

pub(super) fn to_float(value: &Value) -> f64 {
    match value {
        Value::Float(number, _) => *number,
        Value::Int(bits, IntType::Uint64, _) => *bits as u64 as f64,
        Value::Text(text) => numerals::float(&text.to_str()).unwrap_or(0.0),
        _ => to_integer(value) as f64,
    }
}

fn from_decimal(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(Value::int(args.text(0).to_str().parse::<i64>().unwrap_or_else(|error| match error.kind() {
        IntErrorKind::PosOverflow => i64::MAX,
        IntErrorKind::NegOverflow => i64::MIN,
        _ => 0,
    })))
}

fn from_octal(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(Value::int64(i64::from_str_radix(&format::to_text(cx, args.any(0))?.to_str(), 8).unwrap_or(0)))
}
