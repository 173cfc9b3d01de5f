//! Equality, order and membership.

use std::cmp::Ordering;

use manifestry_value::Number;

use crate::datum::Form;
use crate::meter::{Meter, needed};
use crate::{Datum, Outcome, cost, failed};

pub(super) fn equal(meter: &mut Meter<'_>, left: &Datum, right: &Datum) -> Outcome<bool> {
    meter.work.spend(cost::ITEM)?;
    // Whether a secret is set at all is as open as its key.
    if left.is_null() || right.is_null() {
        meter.saw_secret |= left.secret || right.secret;
        return Ok(left.is_null() == right.is_null());
    }
    if left.count().is_some() || right.count().is_some() {
        return equal_collections(meter, left, right);
    }
    Ok(match (meter.read(left)?, meter.read(right)?) {
        (Form::Type(left), Form::Type(right)) => left == right,
        (Form::Optional(Some(left)), Form::Optional(Some(right))) => equal(meter, &left, &right)?,
        (Form::Optional(None), Form::Optional(None)) => true,
        (Form::Opaque(left), Form::Opaque(right)) => left == right,
        (left, right) => order_of(meter, &left, &right)? == Some(Some(Ordering::Equal)),
    })
}

fn equal_collections(meter: &mut Meter<'_>, left: &Datum, right: &Datum) -> Outcome<bool> {
    meter.work.spend(cost::COLLECTION)?;
    if meter.count(left) != meter.count(right) || left.is_map() != right.is_map() {
        return Ok(false);
    }
    if left.is_unordered {
        return Ok(contains_all(meter, left, right)? && contains_all(meter, right, left)?);
    }
    for (index, value) in (0..).map_while(|index| left.value_at(index)).enumerate() {
        let other = match left.key_at(index) {
            Some(key) => {
                meter.saw_secret |= right.key_at(index).is_some_and(|key| key.is_secret());
                meter.work.spend(cost::ENTRY)?;
                right.get(&meter.key(&key)?)
            }
            None => right.value_at(index),
        };
        if !other.map_or(Ok(false), |other| equal(meter, &value, &other))? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn position(
    meter: &mut Meter<'_>,
    items: impl Iterator<Item = Datum>,
    wanted: &Datum,
) -> Outcome<Option<usize>> {
    for (index, item) in items.enumerate() {
        if equal(meter, wanted, &item)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

pub(super) fn contains_all(meter: &mut Meter<'_>, list: &Datum, wanted: &Datum) -> Outcome<bool> {
    for item in wanted.elements() {
        if position(meter, list.elements(), &item)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn ordered(meter: &mut Meter<'_>, args: &[Datum], is_wanted: fn(Ordering) -> bool) -> Outcome {
    Ok(order(meter, &args[0], &args[1])?.is_some_and(is_wanted).into())
}

/// Nothing for NaN.
pub(super) fn order(meter: &mut Meter<'_>, left: &Datum, right: &Datum) -> Outcome<Option<Ordering>> {
    let no_order = || failed(format!("there is no order between {} and {}", left.described(), right.described()));
    let (left, right) = (meter.read(left)?, meter.read(right)?);
    order_of(meter, &left, &right)?.ok_or_else(no_order)
}

/// Nothing for types that have no order, and an inner nothing for NaN.
fn order_of(meter: &mut Meter<'_>, left: &Form, right: &Form) -> Outcome<Option<Option<Ordering>>> {
    let mut of_bytes = |left: &[u8], right: &[u8]| {
        meter.work.spend_on_bytes(left.len().min(right.len()))?;
        Outcome::Ok(left.cmp(right))
    };
    Ok(Some(Some(match (left, right) {
        (Form::Bool(left), Form::Bool(right)) => left.cmp(right),
        (Form::String(left), Form::String(right)) => of_bytes(left.as_bytes(), right.as_bytes())?,
        (Form::Bytes(left), Form::Bytes(right)) => of_bytes(left, right)?,
        (Form::Timestamp(left), Form::Timestamp(right)) => left.cmp(right),
        (Form::Duration(left), Form::Duration(right)) => left.cmp(right),
        (Form::Huge(left), Form::Huge(right)) if left.starts_with('-') == right.starts_with('-') => {
            let by_size = left.len().cmp(&right.len()).then(of_bytes(left.as_bytes(), right.as_bytes())?);
            if left.starts_with('-') { by_size.reverse() } else { by_size }
        }
        _ => return Ok(number(left).zip(number(right)).map(|(left, right)| order_of_numbers(&left, &right))),
    })))
}

fn number(form: &Form) -> Option<Number> {
    match form {
        Form::Int(int) => Some(Number::Integer((*int).into())),
        Form::Uint(uint) => Some(Number::Integer((*uint).into())),
        Form::Huge(digits) => Some(digits.parse().map_or_else(|_| Number::Huge(digits.clone()), Number::Integer)),
        Form::Double(double) => Some(Number::Float(*double)),
        _ => None,
    }
}

fn order_of_numbers(left: &Number, right: &Number) -> Option<Ordering> {
    match (left, right) {
        (Number::Integer(left), Number::Integer(right)) => Some(left.cmp(right)),
        // CEL rounds an integer to the nearest double before it compares it with one.
        _ => left.as_f64().partial_cmp(&right.as_f64()),
    }
}

pub(super) fn is_in(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let (wanted, collection) = (&args[0], &args[1]);
    // No key equals a fraction, so the search below settles that too.
    let is_fraction = matches!(wanted.form, Form::Double(double) if double.fract() != 0.0);
    if collection.is_map() && !wanted.is_null() && !is_fraction {
        return has_key(meter, collection, wanted);
    }
    if collection.count().is_none() && (!collection.is_null() || meter.work.is_strict()) {
        return Err(needed("a list or a map", collection));
    }
    meter.saw_secret |= collection.secret;
    Ok(position(meter, collection.elements(), wanted)?.is_some().into())
}

pub(super) fn has_key(meter: &mut Meter<'_>, map: &Datum, key: &Datum) -> Outcome {
    let found = map.get(&meter.key(key)?);
    Ok(Datum::from(found.is_some()).secret_if(map.secret || found.is_some_and(|value| value.secret)))
}
