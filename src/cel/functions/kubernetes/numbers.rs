//! Quantities and semantic versions, which share their comparisons.

use std::cmp::Ordering;

use super::{Opaque, int, opaque};
use crate::cel::datum::Form;
use crate::cel::meter::{Meter, needed};
use crate::cel::{Datum, Outcome, cost};
use crate::value::Version;

const ONE: i128 = 1_000_000_000;

pub(super) fn quantity(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome<Option<Opaque>> {
    meter.work.spend(cost::TRAIL)?;
    let text = meter.string(&args[0])?;
    let amount = meter.work.host.and_then(|host| (host.quantity)(&text)).filter(|_| text.trim() == text);
    // Scaling the whole part apart keeps a large amount exact.
    let billionths =
        |amount: f64| (amount as i128).saturating_mul(ONE).saturating_add((amount.fract() * 1e9).round() as i128);
    Ok(amount.map(|amount| Opaque::Quantity(billionths(amount))))
}

fn billionths(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<i128> {
    opaque(meter, datum, "a quantity", |it| if let Opaque::Quantity(amount) = it { Some(*amount) } else { None })
}

pub(super) fn integer(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome<Option<i64>> {
    let amount = billionths(meter, &args[0])?;
    Ok((amount / ONE).try_into().ok().filter(|_| amount % ONE == 0))
}

pub(super) fn float(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(Form::Double(billionths(meter, &args[0])? as f64 / 1e9).into())
}

pub(super) fn sign(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(int(billionths(meter, &args[0])?.signum() as i64))
}

pub(super) fn calculate(meter: &mut Meter<'_>, args: &[Datum], operator: fn(i128, i128) -> i128) -> Outcome {
    let right = match meter.read(&args[1])? {
        Form::Int(whole) => i128::from(whole) * ONE,
        _ => billionths(meter, &args[1])?,
    };
    Ok(Opaque::Quantity(operator(billionths(meter, &args[0])?, right)).into())
}

pub(super) fn compare(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome<Ordering> {
    let order = match (meter.read(&args[0])?, meter.read(&args[1])?) {
        (Form::Opaque(left), Form::Opaque(right)) => match (&*left, &*right) {
            (Opaque::Quantity(left), Opaque::Quantity(right)) => Some(left.cmp(right)),
            (Opaque::Semver(left), Opaque::Semver(right)) => Some(left.cmp(right)),
            _ => None,
        },
        _ => None,
    };
    order.ok_or_else(|| needed("a quantity or a version on each side", &args[1]))
}

/// With a second argument that is true, `v1.02` counts as `1.2.0`.
pub(super) fn semver(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome<Option<Opaque>> {
    meter.work.spend(cost::TRAIL)?;
    let (text, normalizes) = (meter.string(&args[0])?, args.get(1).map_or(Ok(false), |flag| meter.truth(flag))?);
    let (core, rest) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let mut numbers = Vec::from_iter(core.split('.').map(String::from));
    if normalizes {
        numbers[0] = numbers[0].trim_start_matches('v').to_owned();
        numbers.iter_mut().for_each(|number| *number = number.parse().map_or(String::new(), |it: u64| it.to_string()));
        numbers.resize(numbers.len().max(if rest.is_empty() { 3 } else { 0 }), "0".into());
    }
    let is_exact =
        numbers.len() == 3 && numbers.iter().all(|it| it.parse().is_ok_and(|number: u64| number.to_string() == *it));
    Ok(Version::parse(&(numbers.join(".") + rest)).ok().filter(|_| is_exact).map(Opaque::Semver))
}

pub(super) fn part(meter: &mut Meter<'_>, args: &[Datum], of: fn(&Version) -> u64) -> Outcome {
    opaque(meter, &args[0], "a version", |it| {
        if let Opaque::Semver(version) = it { Some(int(of(version) as i64)) } else { None }
    })
}
