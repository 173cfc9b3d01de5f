//! Times, zones, months, weekdays and durations as templates see them.

use super::layout::{self, Unit};
use super::moment::{Moment, ZERO, Zone};
use crate::format::calendar::int_name;
use crate::types::Element;
use crate::{Args, Context, Function, IntType, Mark, Param, Record, Result, Type, Value};
use manifestry_value::go::duration::{self, HOUR, MICROSECOND, MILLISECOND, MINUTE, SECOND};

pub(super) static TIME: Type = Type::new("time.Time", "struct", Element::Other).with(&TIME_METHODS);
static LOCATION: Type =
    Type::new("*time.Location", "ptr", Element::Other)
        .with(&[Function::computes("String", &[], |_, args| Ok(args.state::<Zone>(0).name.as_str().into()))]);

const PLAIN_LAYOUT: &str = "2006-01-02 15:04:05.999999999 -0700 MST";
const JSON_LAYOUT: &str = "2006-01-02T15:04:05.999999999Z07:00";
static A_TIME: [Param; 1] = [Param::Typed(&TIME)];
const A_DURATION: &[Param] = &[Param::Int(IntType::Duration)];

static TIME_METHODS: [Function; 30] = [
    Function::computes("Year", &[], |_, args| Ok(Value::int(part(args, Unit::Year)))),
    Function::computes("Month", &[], |_, args| Ok(typed(part(args, Unit::Month), IntType::Month))),
    Function::computes("Day", &[], |_, args| Ok(Value::int(part(args, Unit::Day)))),
    Function::computes("YearDay", &[], |_, args| Ok(Value::int(part(args, Unit::DayOfYear)))),
    Function::computes("Hour", &[], |_, args| Ok(Value::int(part(args, Unit::Hour)))),
    Function::computes("Minute", &[], |_, args| Ok(Value::int(part(args, Unit::Minute)))),
    Function::computes("Second", &[], |_, args| Ok(Value::int(part(args, Unit::Second)))),
    Function::computes("Nanosecond", &[], |_, args| Ok(Value::int(own(args).read().clock.subsec_nanosecond().into()))),
    Function::computes("Weekday", &[], |_, args| {
        Ok(typed(own(args).read().clock.weekday().to_sunday_zero_offset().into(), IntType::Weekday))
    }),
    Function::computes("Unix", &[], |_, args| unix(args, SECOND)),
    Function::computes("UnixMilli", &[], |_, args| unix(args, MILLISECOND)),
    Function::computes("UnixMicro", &[], |_, args| unix(args, MICROSECOND)),
    Function::computes("UnixNano", &[], |_, args| unix(args, 1)),
    Function::computes("IsZero", &[], |_, args| Ok((own(args).nanoseconds == ZERO).into())),
    // A template can format a time in a named zone, but never holds one there.
    Function::computes("IsDST", &[], |_, _| Ok(false.into())),
    Function::computes("String", &[], |cx, args| Ok(super::format(cx, own(args), PLAIN_LAYOUT)?.into())),
    Function::computes("Format", &[Param::Text], |cx, args| {
        Ok(super::format(cx, own(args), &args.text(1).to_str())?.into())
    }),
    Function::computes("UTC", &[], |cx, args| in_zone(cx, args, Zone::utc())),
    Function::computes("Local", &[], |cx, args| in_zone(cx, args, Zone::local())),
    Function::computes("In", &[Param::Typed(&LOCATION)], |cx, args| in_zone(cx, args, args.state::<Zone>(1).clone())),
    Function::computes("Location", &[], location),
    Function::computes("Add", A_DURATION, |cx, args| time_value(cx, own(args).plus(args.int(1).into()))),
    Function::computes("AddDate", &[Param::INT; 3], |cx, args| {
        time_value(cx, own(args).plus_dates(args.int(1), args.int(2), args.int(3)))
    }),
    Function::computes("Truncate", A_DURATION, |cx, args| time_value(cx, truncated(own(args), args.int(1)))),
    Function::computes("Round", A_DURATION, |cx, args| {
        time_value(cx, truncated(&own(args).plus((args.int(1).max(0) / 2).into()), args.int(1)))
    }),
    Function::computes("Sub", &A_TIME, |_, args| Ok(typed(lead(args), IntType::Duration))),
    Function::computes("Compare", &A_TIME, |_, args| Ok(Value::int(lead(args).signum()))),
    Function::computes("Before", &A_TIME, |_, args| Ok((lead(args) < 0).into())),
    Function::computes("After", &A_TIME, |_, args| Ok((lead(args) > 0).into())),
    Function::computes("Equal", &A_TIME, |_, args| Ok((lead(args) == 0).into())),
];

const STRING: Function = Function::computes("String", &[], |_, args| match args.any(0) {
    Value::Int(number, ty, _) => Ok(int_name(*ty, *number).unwrap_or_default().into()),
    other => Ok(other.clone()),
});

static DURATION_METHODS: &[Function] = &[
    STRING,
    Function::computes("Hours", &[], |_, args| fraction(args, HOUR)),
    Function::computes("Minutes", &[], |_, args| fraction(args, MINUTE)),
    Function::computes("Seconds", &[], |_, args| fraction(args, SECOND)),
    Function::computes("Milliseconds", &[], |_, args| Ok(Value::int64(args.int(0) / MILLISECOND as i64))),
    Function::computes("Microseconds", &[], |_, args| Ok(Value::int64(args.int(0) / MICROSECOND as i64))),
    Function::computes("Nanoseconds", &[], |_, args| Ok(Value::int64(args.int(0)))),
    Function::computes("Abs", &[], |_, args| Ok(typed(args.int(0).saturating_abs(), IntType::Duration))),
    Function::computes("Round", A_DURATION, |_, args| {
        Ok(typed(duration::round(args.int(0), args.int(1)), IntType::Duration))
    }),
    Function::computes("Truncate", A_DURATION, |_, args| {
        Ok(typed(args.int(0) - args.int(0) % args.int(1).max(1), IntType::Duration))
    }),
];

pub(crate) fn int_methods(ty: IntType) -> &'static [Function] {
    match ty {
        IntType::Duration => DURATION_METHODS,
        IntType::Month | IntType::Weekday => &[STRING],
        _ => &[],
    }
}

pub(super) fn time_value(cx: &mut Context<'_>, moment: Moment) -> Result<Value> {
    let (shown, encoded) = (super::format(cx, &moment, PLAIN_LAYOUT)?, super::format(cx, &moment, JSON_LAYOUT)?);
    let (shown, encoded, state) = (Some(shown), Some(encoded.into()), Some(Box::new(moment) as _));
    Ok(Record { shown, encoded, state, ..Record::new(&TIME, Vec::new()) }.into())
}

fn location(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let zone = own(args).zone.clone();
    let (shown, state) = (Some(zone.name.to_string()), Some(Box::new(zone) as _));
    Ok(Record { shown, state, ..Record::new(&LOCATION, Vec::new()) }.into())
}

fn own(args: Args<'_>) -> &Moment {
    args.state(0)
}

fn typed(number: i64, ty: IntType) -> Value {
    Value::Int(number, ty, Mark::NONE)
}

fn part(args: Args<'_>, unit: Unit) -> i64 {
    layout::number(&own(args).read(), unit)
}

fn unix(args: Args<'_>, unit: u64) -> Result<Value> {
    Ok(Value::int64(own(args).nanoseconds.div_euclid(unit.into()) as i64))
}

fn in_zone(cx: &mut Context<'_>, args: Args<'_>, zone: Zone) -> Result<Value> {
    time_value(cx, Moment::new(own(args).nanoseconds, zone))
}

/// Go counts the steps from the year 1.
fn truncated(moment: &Moment, step: i64) -> Moment {
    moment.plus(-(moment.nanoseconds - ZERO).rem_euclid(step.max(1).into()))
}

/// How far the receiver is after the argument.
fn lead(args: Args<'_>) -> i64 {
    own(args).since(args.state(1))
}

fn fraction(args: Args<'_>, unit: u64) -> Result<Value> {
    let (length, unit) = (args.int(0), unit as i64);
    Ok(((length / unit) as f64 + (length % unit) as f64 / unit as f64).into())
}
