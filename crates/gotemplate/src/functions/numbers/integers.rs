//! Whole numbers, which wrap around as in Go, and rows of them.

use std::fmt::Write;

use super::conversions::to_integer;
use crate::Param::{self, Any};
use crate::{Args, Context, Error, Function, List, Result, Value, types};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::inspects("add", &[], |_, args| fold(args, i64::wrapping_add)).variadic(Any),
    Function::inspects("add1", &[Any], |_, args| Ok(Value::int64(to_integer(args.any(0)).wrapping_add(1)))),
    Function::inspects("sub", &[Any, Any], |_, args| fold(args, i64::wrapping_sub)),
    Function::inspects("mul", &[Any], |_, args| fold(args, i64::wrapping_mul)).variadic(Any),
    Function::inspects("div", &[Any, Any], |_, args| divide(args, i64::wrapping_div)),
    Function::inspects("mod", &[Any, Any], |_, args| divide(args, i64::wrapping_rem)),
    Function::inspects("max", &[Any], |_, args| fold(args, i64::max)).variadic(Any),
    Function::inspects("biggest", &[Any], |_, args| fold(args, i64::max)).variadic(Any),
    Function::inspects("min", &[Any], |_, args| fold(args, i64::min)).variadic(Any),
    Function::inspects("until", &[Param::INT], |cx, args| list(cx, 0, args.int(0), args.int(0).signum())),
    Function::inspects("untilStep", &[Param::INT; 3], |cx, args| list(cx, args.int(0), args.int(1), args.int(2))),
    Function::inspects("seq", &[], sequence).variadic(Param::INT),
];

fn fold(args: Args<'_>, combine: fn(i64, i64) -> i64) -> Result<Value> {
    Ok(Value::int64(args.all().iter().map(to_integer).reduce(combine).unwrap_or(0)))
}

fn divide(args: Args<'_>, combine: fn(i64, i64) -> i64) -> Result<Value> {
    if to_integer(args.any(1)) == 0 { Err(Error::failed("division by zero")) } else { fold(args, combine) }
}

/// The numbers from `start` that lie before `stop`. None, if the step leads away from it.
fn row(cx: &mut Context<'_>, start: i64, stop: i64, step: i64) -> Result<impl Iterator<Item = i64> + use<>> {
    let leads_there = (step > 0 && start < stop) || (step < 0 && start > stop);
    let count = if leads_there { start.abs_diff(stop).div_ceil(step.unsigned_abs()) as usize } else { 0 };
    cx.meter.room_for(count.saturating_mul(size_of::<Value>()))?;
    cx.meter.spend(count / 4)?;
    Ok((0..count as i64).map(move |index| start.wrapping_add(index.wrapping_mul(step))))
}

fn list(cx: &mut Context<'_>, start: i64, stop: i64, step: i64) -> Result<Value> {
    Ok(List::typed(row(cx, start, stop, step)?.map(Value::int).collect(), &types::INTS).into())
}

/// As the program `seq`: the last, or the first and the last, or those with a step between them.
fn sequence(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (first, step, last) = match args.all().len() {
        1 => (1, None, args.int(0)),
        2 => (args.int(0), None, args.int(1)),
        3 => (args.int(0), Some(args.int(1)), args.int(2)),
        _ => return Ok("".into()),
    };
    let (direction, mut out) = (if last < first { -1 } else { 1 }, String::new());
    for number in row(cx, first, last.wrapping_add(direction), step.unwrap_or(direction))? {
        write!(out, "{number} ").ok();
    }
    Ok(out.trim_end().into())
}
