//! Quantities and semantic versions, which share their comparisons.

use std::cmp::Ordering;

use super::{Opaque, int, opaque};
use crate::datum::Form;
use crate::meter::{Meter, needed};
use crate::{Datum, Outcome, cost};
use manifestry_value::Version;

const ONE: i128 = 1_000_000_000;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Quantity {
    billionths: i128,
    /// The server goes by how it keeps the amount, so `1000m` and `1.5Gi` are no integers.
    is_integer: bool,
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.billionths == other.billionths
    }
}

impl Quantity {
    /// `number` is digits with at most one point. `unit` is the amount that one of them stands for.
    fn exact(number: &str, unit: f64, is_binary: bool) -> Self {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let (tens, twos) = if is_binary { (0, unit.log2() as u32) } else { (unit.log10().round() as i16, 0) };
        let length = whole.trim_start_matches('0').len().max(1) + fraction.len();
        let is_integer = match is_binary {
            true => fraction.is_empty() && length + twos as usize * 3 / 10 <= 14,
            false => length <= 18 && i64::from(tens) >= fraction.len() as i64,
        };

        let fraction = &fraction[..fraction.len().min(18)];
        let digits = format!("0{whole}{fraction}").parse().unwrap_or(u128::MAX).saturating_mul(1 << twos);
        let shift = 9 + i32::from(tens) - fraction.len() as i32;
        let factor = 10u128.saturating_pow(shift.unsigned_abs());
        let billionths = if shift < 0 { digits.div_ceil(factor) } else { digits.saturating_mul(factor) };
        let most = if is_binary { i128::from(i64::MAX) * ONE } else { i128::MAX };
        Self { billionths: billionths.try_into().unwrap_or(most).min(most), is_integer }
    }
}

pub(super) fn quantity(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome<Option<Opaque>> {
    meter.work.spend(cost::TRAIL)?;
    let text = meter.string(&args[0])?;
    let amount = |text: &str| meter.work.host.and_then(|host| (host.quantity)(text)).filter(|_| text.trim() == text);
    let unsigned = text.trim_start_matches(['+', '-']);
    let (number, suffix) =
        unsigned.split_at(unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len()));
    Ok(amount(&text).and_then(|_| amount(&format!("1{suffix}"))).map(|unit| {
        let size = Quantity::exact(number, unit, suffix.ends_with('i'));
        Opaque::Quantity(if text.starts_with('-') { Quantity { billionths: -size.billionths, ..size } } else { size })
    }))
}

fn read(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<Quantity> {
    opaque(meter, datum, "a quantity", |it| if let Opaque::Quantity(amount) = it { Some(*amount) } else { None })
}

pub(super) fn integer(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome<Option<i64>> {
    let amount = read(meter, &args[0])?;
    Ok((amount.billionths / ONE).try_into().ok().filter(|_| amount.is_integer))
}

pub(super) fn float(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(Form::Double(read(meter, &args[0])?.billionths as f64 / 1e9).into())
}

pub(super) fn sign(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(int(read(meter, &args[0])?.billionths.signum() as i64))
}

pub(super) fn calculate(meter: &mut Meter<'_>, args: &[Datum], operator: fn(i128, i128) -> i128) -> Outcome {
    let left = read(meter, &args[0])?;
    let right = match meter.read(&args[1])? {
        Form::Int(whole) => Quantity { billionths: i128::from(whole) * ONE, is_integer: true },
        _ => read(meter, &args[1])?,
    };
    let (billionths, is_integer) = (operator(left.billionths, right.billionths), left.is_integer && right.is_integer);
    Ok(Opaque::Quantity(Quantity { billionths, is_integer }).into())
}

pub(super) fn compare(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome<Ordering> {
    let order = match (meter.read(&args[0])?, meter.read(&args[1])?) {
        (Form::Opaque(left), Form::Opaque(right)) => match (&*left, &*right) {
            (Opaque::Quantity(left), Opaque::Quantity(right)) => Some(left.billionths.cmp(&right.billionths)),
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
        numbers[0] = numbers[0].strip_prefix('v').unwrap_or(&numbers[0]).to_owned();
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
