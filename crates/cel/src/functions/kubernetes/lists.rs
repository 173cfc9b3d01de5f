//! Lists, and lists as sets.

use std::cmp::Ordering;

use super::int;
use crate::functions::arithmetic::Arithmetic;
use crate::functions::compare::{contains_all, order, position};
use crate::functions::strings;
use crate::meter::{Meter, needed};
use crate::{Datum, Outcome, cost, failed};

pub(super) fn items(meter: &mut Meter<'_>, list: &Datum) -> Outcome<Vec<Datum>> {
    let count = list.count().filter(|_| list.is_list()).ok_or_else(|| needed("a list", list))?;
    meter.look_at(list);
    meter.work.spend(cost::COLLECTION + cost::ITEM * count)?;
    Ok(list.elements().collect())
}

pub(super) fn unwrap(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let values = items(meter, &args[0])?.iter().map(Datum::unwrapped).collect::<Outcome<Vec<_>>>()?;
    Datum::list(values.into_iter().flatten().collect())
}

pub(super) fn is_sorted(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    for pair in items(meter, &args[0])?.windows(2) {
        if order(meter, &pair[0], &pair[1])? == Some(Ordering::Greater) {
            return Ok(false.into());
        }
    }
    Ok(true.into())
}

pub(super) fn sum(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let mut items = items(meter, &args[0])?.into_iter();
    let first = items.next().unwrap_or(int(0));
    items.try_fold(first, |sum, item| Arithmetic::Add.apply(meter, &sum, &item))
}

pub(super) fn extreme(meter: &mut Meter<'_>, args: &[Datum], wanted: Ordering) -> Outcome {
    let mut items = items(meter, &args[0])?.into_iter();
    let first = items.next().ok_or_else(|| failed("an empty list has no least or greatest item"))?;
    items.try_fold(first, |best, item| Ok(if order(meter, &item, &best)? == Some(wanted) { item } else { best }))
}

pub(super) fn index_of(meter: &mut Meter<'_>, args: &[Datum], from_the_end: bool) -> Outcome {
    let items = items(meter, &args[0])?;
    let found = match from_the_end {
        true => position(meter, items.iter().rev().cloned(), &args[1])?.map(|back| items.len() - 1 - back),
        false => position(meter, items.into_iter(), &args[1])?,
    };
    Ok(found.map_or(int(-1), Datum::from))
}

pub(super) fn reverse(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    if !args[0].is_list() {
        return strings::change(meter, args, |text| text.chars().rev().collect());
    }
    Datum::list(items(meter, &args[0])?.into_iter().rev().collect())
}

pub(super) fn slice(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let [start, end] = [meter.int(&args[1])?, meter.int(&args[2])?].map(|at| usize::try_from(at).unwrap_or(usize::MAX));
    Datum::list(
        items(meter, &args[0])?.get(start..end).ok_or_else(|| failed("the slice is not within the list"))?.to_vec(),
    )
}

pub(super) fn flatten(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let levels = args.get(1).map_or(Ok(1), |levels| meter.int(levels))?;
    let mut flat = items(meter, &args[0])?;
    for _ in 0..u64::try_from(levels).map_err(|_| failed("the depth cannot be negative"))? {
        if !flat.iter().any(Datum::is_list) {
            break;
        }
        meter.work.spend(cost::ITEM * flat.len())?;
        let parts = flat.into_iter().map(|item| if item.is_list() { items(meter, &item) } else { Ok(vec![item]) });
        flat = parts.collect::<Outcome<Vec<_>>>()?.concat();
    }
    Datum::list(flat)
}

pub(super) fn distinct(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let mut kept = Vec::new();
    for item in items(meter, &args[0])? {
        if position(meter, kept.iter().cloned(), &item)?.is_none() {
            kept.push(item);
        }
    }
    Datum::list(kept)
}

pub(super) fn sort(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let keyed = items(meter, &args[0])?.into_iter().map(|item| (item.clone(), item)).collect();
    sorted(meter, keyed)
}

/// Of a list whose items are each a key and an item.
pub(super) fn sort_by_keys(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let keyed = items(meter, &args[0])?.iter().filter_map(|pair| pair.value_at(0).zip(pair.value_at(1))).collect();
    sorted(meter, keyed)
}

/// By insertion, since a comparison can fail, and the library's sort may panic on an order that is not total.
fn sorted(meter: &mut Meter<'_>, keyed: Vec<(Datum, Datum)>) -> Outcome {
    let mut sorted = Vec::<(Datum, Datum)>::new();
    for (key, item) in keyed {
        meter.work.spend(cost::ENTRY + sorted.len())?;
        let mut failure = Ok(());
        let mut is_after = |other: &Datum| {
            order(meter, other, &key).map_err(|stop| failure = Err(stop)) == Ok(Some(Ordering::Greater))
        };
        let at = sorted.partition_point(|(other, _)| !is_after(other));
        failure?;
        sorted.insert(at, (key, item));
    }
    Datum::list(sorted.into_iter().map(|(_, item)| item).collect())
}

pub(super) fn range(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let count = usize::try_from(meter.int(&args[0])?).unwrap_or(0);
    meter.work.spend(count.saturating_mul(cost::ITEM))?;
    Datum::list((0..count).map(Datum::from).collect())
}

pub(super) fn relate(
    meter: &mut Meter<'_>,
    args: &[Datum],
    holds: fn(&mut Meter<'_>, &Datum, &Datum) -> Outcome<bool>,
) -> Outcome {
    args.iter().try_for_each(|list| items(meter, list).map(drop))?;
    Ok(holds(meter, &args[0], &args[1])?.into())
}

pub(super) fn equivalent(meter: &mut Meter<'_>, left: &Datum, right: &Datum) -> Outcome<bool> {
    Ok(contains_all(meter, left, right)? && contains_all(meter, right, left)?)
}

pub(super) fn intersect(meter: &mut Meter<'_>, left: &Datum, right: &Datum) -> Outcome<bool> {
    for item in left.elements() {
        if position(meter, right.elements(), &item)?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
