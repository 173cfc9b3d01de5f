//! Times and durations. `jiff` has the calendar and the zones; Go's layouts are written here.
//!
//! The local zone is UTC and zone data is in the binary, so a chart gives the same on every machine.

mod layout;
mod methods;
mod moment;
mod parse;

pub(crate) use methods::int_methods;

use self::methods::{TIME, time_value};
use self::moment::{Moment, SECOND, ZERO, Zone};
use super::Param::{Any, Text as Str, Typed};
use super::random::recalled;
use super::{Args, Function};
use crate::{Context, Error, IntType, Mark, Result, Text, Value};
use manifestry_value::go::duration;

pub(super) static FUNCTIONS: &[Function] = &[
    Function::computes("now", &[], now),
    Function::computes("ago", &[Any], ago),
    Function::computes("date", &[Str, Any], date),
    Function::computes("dateInZone", &[Str, Any, Str], date),
    Function::computes("date_in_zone", &[Str, Any, Str], date),
    Function::computes("htmlDate", &[Any], html_date),
    Function::computes("htmlDateInZone", &[Any, Str], html_date),
    Function::computes("dateModify", &[Str, Typed(&TIME)], modify),
    Function::computes("date_modify", &[Str, Typed(&TIME)], modify),
    Function::computes("mustDateModify", &[Str, Typed(&TIME)], must_modify),
    Function::computes("must_date_modify", &[Str, Typed(&TIME)], must_modify),
    Function::computes("toDate", &[Str, Str], to_date),
    Function::computes("mustToDate", &[Str, Str], must_to_date),
    Function::computes("unixEpoch", &[Typed(&TIME)], |_, args| Ok(args.state::<Moment>(0).unix().to_string().into())),
    Function::computes("duration", &[Any], duration),
    Function::computes("durationRound", &[Any], duration_round),
];

fn clock(cx: &mut Context<'_>, args: Args<'_>) -> Result<(Moment, Mark)> {
    let (digits, mark) = cx.generate(args, false, |cx| Ok(cx.outside.now().as_nanosecond().to_string().into()))?;
    Ok((Moment::new(recalled(&digits)?, Zone::local()), mark))
}

/// A time or a count of Unix seconds. Helm takes anything else for now, even a number from a values file.
fn given_moment(value: &Value) -> Option<Moment> {
    match value {
        Value::Object(object) => object.state().cloned(),
        Value::Int(seconds, IntType::Int | IntType::Int64, _) => {
            Some(Moment::new(i128::from(*seconds) * SECOND, Zone::local()))
        }
        _ => None,
    }
}

fn now(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (now, mark) = clock(cx, args)?;
    let value = time_value(cx, now)?;
    cx.marked(value, mark)
}

fn ago(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (now, mark) = clock(cx, args)?;
    let length = given_moment(args.any(0)).map_or(0, |then| now.since(&then));
    Ok(Text::new(duration::format(duration::round(length, SECOND as i64)), mark).into())
}

fn date(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    show(cx, args, &args.text(0).to_str(), 1)
}

fn html_date(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    show(cx, args, "2006-01-02", 0)
}

/// The time is the argument at `index`, and a zone's name may follow it.
fn show(cx: &mut Context<'_>, args: Args<'_>, layout: &str, index: usize) -> Result<Value> {
    let (mut moment, mark) = match given_moment(args.any(index)) {
        Some(moment) => (moment, Mark::NONE),
        None => clock(cx, args)?,
    };
    moment.zone = Zone::local();
    if let Some(Value::Text(name)) = args.all().get(index + 1) {
        cx.meter.spend(100)?;
        moment.zone = Zone::named(&name.to_str());
    }
    Ok(Text::new(format(cx, &moment, layout)?, mark).into())
}

fn format(cx: &mut Context<'_>, moment: &Moment, layout: &str) -> Result<String> {
    cx.meter.spend(layout.len())?;
    Ok(layout::format(moment, layout))
}

fn given_duration(cx: &mut Context<'_>, text: &Text) -> Result<Option<i64>> {
    cx.meter.spend(text.len() / 4)?;
    Ok(duration::parse(&text.to_str()))
}

fn modify(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let change = given_duration(cx, args.text(0))?.unwrap_or(0);
    time_value(cx, args.state::<Moment>(1).plus(change.into()))
}

fn must_modify(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    match given_duration(cx, args.text(0))? {
        Some(_) => modify(cx, args),
        None => Err(Error::failed(format!("{:?} is not a duration such as \"-1h30m\"", args.text(0).to_str()))),
    }
}

fn read(cx: &mut Context<'_>, args: Args<'_>) -> Result<Option<Moment>> {
    cx.meter.spend(2 * args.text(0).len())?;
    Ok(parse::parse(&args.text(0).to_str(), &args.text(1).to_str()))
}

fn to_date(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let moment = read(cx, args)?.unwrap_or_else(|| Moment::new(ZERO, Zone::utc()));
    time_value(cx, moment)
}

fn must_to_date(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (layout, text) = (args.text(0).to_str(), args.text(1).to_str());
    let moment =
        read(cx, args)?.ok_or_else(|| Error::failed(format!("{text:?} is not a time in the layout {layout:?}")))?;
    time_value(cx, moment)
}

fn duration(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let seconds = match args.any(0) {
        Value::Int(seconds, IntType::Int64, _) => *seconds,
        // Go reads 64 unsigned bits first, and gives the largest number if there are more.
        Value::Text(text) => match text.to_str().parse::<u64>() {
            Ok(seconds) => i64::try_from(seconds).unwrap_or(i64::MAX),
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => i64::MAX,
            Err(_) => text.to_str().parse().unwrap_or(0),
        },
        _ => 0,
    };
    Ok(duration::format(seconds.wrapping_mul(SECOND as i64)).into())
}

fn duration_round(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (length, mark) = match args.any(0) {
        Value::Int(length, IntType::Int64, _) => (*length, Mark::NONE),
        Value::Text(text) => (given_duration(cx, text)?.unwrap_or(0), Mark::NONE),
        Value::Object(object) if let Some(then) = object.state() => {
            clock(cx, args).map(|(now, mark)| (now.since(then), mark))?
        }
        _ => (0, Mark::NONE),
    };
    Ok(Text::new(duration::format_roughly(length), mark).into())
}
