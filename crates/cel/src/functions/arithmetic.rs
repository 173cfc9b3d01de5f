//! `+`, `-`, `*`, `/` and `%`.

use cel::common::ast::operators;

use super::{compare, time};
use crate::datum::Form;
use crate::meter::{Meter, needed};
use crate::{Datum, Outcome, Stop, cost, failed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Arithmetic {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            operators::ADD => Self::Add,
            operators::SUBSTRACT => Self::Subtract,
            operators::MULTIPLY => Self::Multiply,
            operators::DIVIDE => Self::Divide,
            operators::MODULO => Self::Remainder,
            _ => return None,
        })
    }

    pub fn apply(self, meter: &mut Meter<'_>, left: &Datum, right: &Datum) -> Outcome {
        if self == Self::Add && left.is_list() && right.is_list() {
            let count = left.count().unwrap_or(0) + right.count().unwrap_or(0);
            meter.work.spend(cost::COLLECTION + cost::ITEM * count)?;
            let mut items = Vec::with_capacity(count);
            items.extend(left.elements());
            for item in right.elements() {
                // A CRD's set takes nothing that it has already.
                let mut same = items.iter().map(|own| compare::equal(meter, own, &item));
                if !left.is_unordered || same.find(|it| !matches!(it, Ok(false))).transpose()?.is_none() {
                    items.push(item);
                }
            }
            let mut sum = Datum::list(items)?.secret_if(left.secret || right.secret);
            sum.is_unordered = left.is_unordered;
            return Ok(sum);
        }
        // A document cannot say that its `2` is a double or a uint, so a written number mixes with any other.
        let mixes = left.written().is_some() || right.written().is_some();
        let form = match (meter.read(left)?, meter.read(right)?) {
            (Form::Int(a), Form::Int(b)) => Form::Int(self.on_integers(a.into(), b.into())?),
            (Form::Uint(a), Form::Uint(b)) => Form::Uint(self.on_integers(a.into(), b.into())?),
            (Form::Int(a), Form::Uint(b)) if mixes => Form::Uint(self.on_integers(a.into(), b.into())?),
            (Form::Uint(a), Form::Int(b)) if mixes => Form::Uint(self.on_integers(a.into(), b.into())?),
            (Form::Double(a), Form::Double(b)) => self.on_doubles(a, b)?,
            (Form::Int(a), Form::Double(b)) if mixes => self.on_doubles(a as f64, b)?,
            (Form::Double(a), Form::Int(b)) if mixes => self.on_doubles(a, b as f64)?,
            (Form::String(a), Form::String(b)) if self == Self::Add => {
                meter.work.grow_text(0, a.len() + b.len())?;
                Form::String([a.as_str(), b.as_str()].concat().into())
            }
            (Form::Bytes(a), Form::Bytes(b)) if self == Self::Add => {
                meter.work.grow_text(0, a.len() + b.len())?;
                Form::Bytes([&a[..], &b[..]].concat().into())
            }
            (a, b) => time::calculate(self, &a, &b).ok_or_else(|| self.mismatch(left, right))??,
        };
        Ok(form.into())
    }

    fn on_integers<T: TryFrom<i128>>(self, a: i128, b: i128) -> Outcome<T> {
        let exact = match self {
            Self::Divide | Self::Remainder if b == 0 => return Err(failed("this divides by zero")),
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => a.checked_div(b),
            Self::Remainder => a.checked_rem(b),
        };
        exact.and_then(|exact| T::try_from(exact).ok()).ok_or_else(overflow)
    }

    fn on_doubles(self, a: f64, b: f64) -> Outcome<Form> {
        Ok(Form::Double(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => return Err(failed("`%` takes integers; convert with `int()`")),
        }))
    }

    fn mismatch(self, left: &Datum, right: &Datum) -> Stop {
        let sign = ["+", "-", "*", "/", "%"][self as usize];
        let advice = match left.is_null() || right.is_null() {
            true => "give it a fallback with `coalesce`",
            false if left.is_map() && right.is_map() => "join maps with `$merge`",
            false => "give both one type, with `string()`, `int()` or `double()`",
        };
        failed(format!("`{sign}` does not take {} and {}; {advice}", left.described(), right.described()))
    }
}

pub(super) fn negate(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let form = match meter.read(&args[0])? {
        Form::Int(int) => Form::Int(int.checked_neg().ok_or_else(overflow)?),
        Form::Double(double) => Form::Double(-double),
        Form::Duration(nanoseconds) => Form::Duration(nanoseconds.checked_neg().ok_or_else(overflow)?),
        _ => return Err(needed("an int or a double", &args[0])),
    };
    Ok(form.into())
}

pub(super) fn overflow() -> Stop {
    failed("the result overflows the range of its type")
}
