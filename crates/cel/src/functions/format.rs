//! `'%s has %d'.format([name, count])`

use crate::datum::Form;
use crate::meter::{Meter, needed};
use crate::{Datum, Outcome, cost, failed};

const MAX_PRECISION: usize = 100;

pub(super) fn format(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let template = meter.string(&args[0])?;
    if !args[1].is_list() {
        return Err(needed("a list of arguments", &args[1]));
    }
    let (mut out, mut rest, mut arguments) = (String::new(), template.as_str(), args[1].elements());
    while let Some((before, clause)) = rest.split_once('%') {
        meter.work.append(&mut out, before)?;
        let (precision, verb, after) = parse_clause(clause).ok_or_else(|| {
            failed(
                "a `%` must be followed by one of `% s d f e b o x X`, and a precision such as `.2` may be at most 100",
            )
        })?;
        rest = after;
        if verb == '%' {
            out.push('%');
            continue;
        }
        let argument = arguments.next().ok_or_else(|| failed("the format has more clauses than arguments"))?;
        if verb == 's' {
            write_any(meter, &mut out, &argument)?;
        } else {
            let text = numeral(meter, &argument, verb, precision)?;
            meter.work.spend(cost::ENTRY + text.len())?;
            meter.work.append(&mut out, &text)?;
        }
    }
    meter.work.append(&mut out, rest)?;
    Ok(Datum::string(out))
}

/// The precision, the verb, and what follows.
fn parse_clause(clause: &str) -> Option<(usize, char, &str)> {
    let (precision, rest) = match clause.strip_prefix('.') {
        Some(rest) => {
            let (digits, rest) = rest.split_at(rest.find(|char: char| !char.is_ascii_digit())?);
            (digits.parse().ok().filter(|precision| *precision <= MAX_PRECISION)?, rest)
        }
        None => (6, clause),
    };
    let verb = rest.chars().next().filter(|verb| "%sdfeboxX".contains(*verb))?;
    Some((precision, verb, &rest[1..]))
}

fn numeral(meter: &mut Meter<'_>, datum: &Datum, verb: char, precision: usize) -> Outcome<String> {
    let of_double = |double: f64| match verb {
        _ if double.is_nan() => "NaN".to_owned(),
        _ if double.is_infinite() => if double > 0.0 { "Infinity" } else { "-Infinity" }.to_owned(),
        'f' => format!("{double:.precision$}"),
        'e' => {
            let text = format!("{double:.precision$e}");
            let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
            format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or_default())
        }
        _ => double.to_string(),
    };
    let of_integer = |integer: i128| {
        let (sign, size) = (if integer < 0 { "-" } else { "" }, integer.unsigned_abs());
        match verb {
            'b' => format!("{sign}{size:b}"),
            'o' => format!("{sign}{size:o}"),
            'x' => format!("{sign}{size:x}"),
            'X' => format!("{sign}{size:X}"),
            'd' => integer.to_string(),
            _ => of_double(integer as f64),
        }
    };
    let of_bytes = |meter: &mut Meter<'_>, bytes: &[u8]| {
        meter.work.grow_text(0, 2 * bytes.len())?;
        Ok(if verb == 'x' { hex::encode(bytes) } else { hex::encode_upper(bytes) })
    };
    match (meter.read(datum)?, verb) {
        (Form::Int(int), _) => Ok(of_integer(int.into())),
        (Form::Uint(uint), _) => Ok(of_integer(uint.into())),
        (Form::Huge(digits), 'd') => Ok(digits.into()),
        (Form::Double(double), 'd' | 'f' | 'e') => Ok(of_double(double)),
        (Form::Bool(flag), 'b') => Ok(of_integer(flag.into())),
        (Form::String(text), 'x' | 'X') => of_bytes(meter, text.as_bytes()),
        (Form::Bytes(bytes), 'x' | 'X') => of_bytes(meter, &bytes),
        _ => Err(failed(format!("this clause of the format does not take {}", datum.described()))),
    }
}

/// `%s`, which writes a map's entries in the order of their keys.
fn write_any(meter: &mut Meter<'_>, out: &mut String, datum: &Datum) -> Outcome<()> {
    meter.work.spend(cost::ITEM)?;
    meter.look_at(datum);
    let Some(count) = datum.count() else {
        let text = if datum.is_null() { "null".into() } else { meter.text(datum)? };
        return Ok(meter.work.append(out, &text)?);
    };
    meter.work.spend(cost::ENTRY * count)?;
    let mut order = Vec::with_capacity(count);
    for index in 0..count {
        order.push((datum.key_at(index).map(|key| meter.text(&key)).transpose()?, index));
    }
    order.sort_unstable();
    out.push(if datum.is_map() { '{' } else { '[' });
    for (position, (key, index)) in order.iter().enumerate() {
        out.push_str(if position == 0 { "" } else { ", " });
        if let Some(key) = key {
            meter.work.append(out, key)?;
            out.push_str(": ");
        }
        write_any(meter, out, &datum.value_at(*index).unwrap_or(Datum::NULL))?;
    }
    out.push(if datum.is_map() { '}' } else { ']' });
    Ok(())
}
