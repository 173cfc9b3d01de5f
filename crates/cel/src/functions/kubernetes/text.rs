//! `format` as an API server has it, which quotes the strings within a list or a map.

use super::lists::items;
use crate::datum::Form;
use crate::functions::format;
use crate::meter::Meter;
use crate::{Datum, Outcome, cost};

pub(super) fn format(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let mut arguments = items(meter, &args[1])?;
    for collection in arguments.iter_mut().filter(|it| it.count().is_some()) {
        *collection = Datum::string(literal(meter, collection)?);
    }
    format::format(meter, &[args[0].clone(), Datum::list(arguments)?])
}

fn literal(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<String> {
    meter.work.spend(cost::ENTRY)?;
    meter.look_at(datum);
    let Some(count) = datum.count() else {
        return Ok(match datum.form {
            Form::Null => "null".into(),
            Form::Double(double) => format!("{double:.6}"),
            Form::String(_) => format!("{:?}", meter.text(datum)?.as_str()),
            _ => meter.text(datum)?.as_str().into(),
        });
    };
    let mut parts = Vec::with_capacity(count);
    for index in 0..count {
        let key = datum.key_at(index).map(|key| literal(meter, &key)).transpose()?;
        let value = literal(meter, &datum.value_at(index).unwrap_or(Datum::NULL))?;
        let part = key.map(|key| key + ":").unwrap_or_default() + &value;
        meter.work.grow_text(0, part.len())?;
        parts.push(part);
    }
    if datum.is_map() {
        parts.sort_unstable();
        return Ok(format!("{{{}}}", parts.join(", ")));
    }
    Ok(format!("[{}]", parts.join(", ")))
}
