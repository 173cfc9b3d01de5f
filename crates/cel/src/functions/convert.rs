//! CEL's conversions between types.

use manifestry_value::Number;

use super::arithmetic::overflow;
use crate::datum::Form;
use crate::meter::Meter;
use crate::{Datum, Outcome, Stop, failed};

pub(super) fn int(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(Form::Int(integer(meter, &args[0], "an int")?).into())
}

pub(super) fn uint(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(Form::Uint(integer(meter, &args[0], "a uint")?).into())
}

fn integer<T: TryFrom<i128>>(meter: &mut Meter<'_>, datum: &Datum, name: &str) -> Outcome<T> {
    let exact = match meter.read(datum)? {
        Form::Int(int) => int.into(),
        Form::Uint(uint) => uint.into(),
        // The lowest int is out of range too, since lower numbers round to the same double.
        Form::Double(double) if double > i64::MIN as f64 => double as i128,
        Form::Double(_) | Form::Huge(_) => return Err(overflow()),
        Form::String(_) => meter.text(datum)?.parse().map_err(|_| cannot(datum, name))?,
        Form::Timestamp(timestamp) => timestamp.as_nanosecond().div_euclid(1_000_000_000),
        _ => return Err(cannot(datum, name)),
    };
    T::try_from(exact).map_err(|_| overflow())
}

pub(super) fn double(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let double = match meter.read(&args[0])? {
        Form::Int(int) => int as f64,
        Form::Uint(uint) => uint as f64,
        Form::Huge(digits) => Number::Huge(digits).as_f64(),
        Form::Double(double) => double,
        Form::String(_) => meter.text(&args[0])?.parse().map_err(|_| cannot(&args[0], "a double"))?,
        _ => return Err(cannot(&args[0], "a double")),
    };
    Ok(Form::Double(double).into())
}

pub(super) fn bool(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    match meter.read(&args[0])? {
        Form::Bool(flag) => Ok(flag.into()),
        Form::String(text) if matches!(&*text, "true" | "True" | "TRUE" | "t" | "T" | "1") => Ok(true.into()),
        Form::String(text) if matches!(&*text, "false" | "False" | "FALSE" | "f" | "F" | "0") => Ok(false.into()),
        _ => Err(cannot(&args[0], "a bool")),
    }
}

pub(super) fn bytes(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    match args[0].form {
        Form::Bytes(_) => Ok(args[0].clone()),
        _ => Ok(Form::Bytes(meter.string(&args[0])?.as_bytes().into()).into()),
    }
}

pub(super) fn cannot(datum: &Datum, target: &str) -> Stop {
    failed(format!("{} cannot be converted to {target}", datum.described()))
}
