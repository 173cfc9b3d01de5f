//! Numbers with fractions.

use super::conversions::to_float;
use super::decimal::Decimal;
use crate::Param::{self, Any, Float};
use crate::{Args, Context, Function, Result, Value};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::inspects("addf", &[], |cx, args| exactly(cx, args.all(), Decimal::add)).variadic(Any),
    Function::inspects("add1f", &[Any], |cx, args| exactly(cx, &[args.any(0).clone(), Value::int(1)], Decimal::add)),
    Function::inspects("subf", &[Any], |cx, args| exactly(cx, args.all(), Decimal::subtract)).variadic(Any),
    Function::inspects("mulf", &[Any], |cx, args| exactly(cx, args.all(), Decimal::multiply)).variadic(Any),
    Function::inspects("divf", &[Any], |cx, args| exactly(cx, args.all(), Decimal::divide)).variadic(Any),
    Function::inspects("maxf", &[Any], |_, args| Ok(extreme(args, 1.0).into())).variadic(Any),
    Function::inspects("minf", &[Any], |_, args| Ok(extreme(args, -1.0).into())).variadic(Any),
    Function::inspects("floor", &[Any], |_, args| Ok(to_float(args.any(0)).floor().into())),
    Function::inspects("ceil", &[Any], |_, args| Ok(to_float(args.any(0)).ceil().into())),
    Function::inspects("round", &[Any, Param::INT], round).variadic(Float),
];

fn exactly(cx: &mut Context<'_>, values: &[Value], combine: fn(Decimal, Decimal) -> Result<Decimal>) -> Result<Value> {
    let mut result = Decimal::of(values.first().map_or(0.0, to_float))?;
    for value in values.iter().skip(1) {
        result = combine(result, Decimal::of(to_float(value))?)?;
        cx.meter.spend(result.cost())?;
    }
    Ok(result.to_float().into())
}

/// The furthest in the direction of `sign`. Only infinity beats NaN, and 0 is more than -0.
fn extreme(args: Args<'_>, sign: f64) -> f64 {
    let rank = |number: &f64| if number.is_nan() { (f64::MAX, true) } else { (number * sign, false) };
    let order = |one: &f64, other: &f64| rank(one).0.total_cmp(&rank(other).0).then(rank(one).1.cmp(&rank(other).1));
    args.all().iter().map(to_float).max_by(order).unwrap_or(0.0)
}

/// Up if the fraction is at least the third argument, or a half. So a negative number always goes down.
fn round(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let scale = power_of_ten(args.int(1));
    let scaled = to_float(args.any(0)) * scale;
    let goes_up = scaled.fract() >= args.all().get(2).map_or(0.5, to_float);
    Ok((if goes_up { scaled.ceil() } else { scaled.floor() } / scale).into())
}

/// By repeated squaring, whose rounding shows in Helm's results.
fn power_of_ten(exponent: i64) -> f64 {
    let squares = std::iter::successors(Some(10.0), |square: &f64| Some(square * square));
    let used = (0..64).zip(squares).filter(|(bit, _)| exponent.unsigned_abs() >> bit & 1 == 1);
    let power: f64 = used.map(|(_, square)| square).product();
    if exponent < 0 { power.recip() } else { power }
}
