//! The string functions. Positions and lengths count characters, not bytes.

use manifestry_value::Text;

use crate::datum::Form;
use crate::meter::{Meter, needed};
use crate::{Datum, Outcome, cost, failed};

pub(super) fn test(meter: &mut Meter<'_>, args: &[Datum], holds: fn(&str, &str) -> bool) -> Outcome {
    Ok(holds(&meter.string(&args[0])?, &meter.string(&args[1])?).into())
}

pub(super) fn change(meter: &mut Meter<'_>, args: &[Datum], changed: fn(&str) -> Text) -> Outcome {
    let text = meter.string(&args[0])?;
    meter.work.grow_text(0, text.len())?;
    Ok(Datum::string(changed(&text)))
}

/// The offset of the character at the position that `datum` gives, which may be the text's end.
fn offset(meter: &mut Meter<'_>, text: &str, datum: &Datum) -> Outcome<usize> {
    let position = usize::try_from(meter.int(datum)?).ok();
    let offset = position.and_then(|position| text.char_indices().map(|(at, _)| at).chain([text.len()]).nth(position));
    offset.ok_or_else(|| failed(format!("{} is not a position in the string", datum.described())))
}

fn optional_offset(meter: &mut Meter<'_>, text: &str, datum: Option<&Datum>) -> Outcome<Option<usize>> {
    datum.map(|datum| offset(meter, text, datum)).transpose()
}

/// A negative count, like none, is no limit.
pub(super) fn most(meter: &mut Meter<'_>, datum: Option<&Datum>) -> Outcome<usize> {
    Ok(datum.map(|datum| meter.int(datum)).transpose()?.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX))
}

pub(super) fn char_at(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let text = meter.string(&args[0])?;
    Ok(Datum::string(text[offset(meter, &text, &args[1])?..].chars().take(1).collect::<Text>()))
}

pub(super) fn index_of(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let (text, wanted) = (meter.string(&args[0])?, meter.string(&args[1])?);
    let start = optional_offset(meter, &text, args.get(2))?.unwrap_or(0);
    Ok(position(&text, text[start..].find(&*wanted).map(|at| start + at)))
}

pub(super) fn last_index_of(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let (text, wanted) = (meter.string(&args[0])?, meter.string(&args[1])?);
    let last_start = optional_offset(meter, &text, args.get(2))?.unwrap_or(text.len());
    Ok(position(&text, text[..text.floor_char_boundary(last_start + wanted.len())].rfind(&*wanted)))
}

fn position(text: &str, offset: Option<usize>) -> Datum {
    offset.map_or(Form::Int(-1).into(), |offset| text[..offset].chars().count().into())
}

pub(super) fn substring(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let text = meter.string(&args[0])?;
    let start = offset(meter, &text, &args[1])?;
    let end = optional_offset(meter, &text, args.get(2))?.unwrap_or(text.len());
    text.get(start..end).map(Datum::string).ok_or_else(|| failed("the substring ends before it starts"))
}

pub(super) fn replace(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let (text, old, new) = (meter.string(&args[0])?, meter.string(&args[1])?, meter.string(&args[2])?);
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(&*old).take(most(meter, args.get(3))?) {
        meter.work.append(&mut replaced, &text[done..at])?;
        meter.work.append(&mut replaced, &new)?;
        done = at + old.len();
    }
    meter.work.append(&mut replaced, &text[done..])?;
    Ok(Datum::string(replaced))
}

pub(super) fn split(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let (text, separator) = (meter.string(&args[0])?, meter.string(&args[1])?);
    let most = most(meter, args.get(2))?;
    let pieces = || -> Box<dyn Iterator<Item = &str>> {
        if !separator.is_empty() {
            return Box::new(text.splitn(most, &*separator));
        }
        let end =
            |index: usize, at: usize, char: char| if index + 1 == most { text.len() } else { at + char.len_utf8() };
        let (text, chars) = (&text, text.char_indices().take(most).enumerate());
        Box::new(chars.map(move |(index, (at, char))| &text[at..end(index, at, char)]))
    };
    let count = pieces().count();
    meter.work.spend(cost::COLLECTION + (cost::ITEM + cost::STEP) * count)?;
    let mut items = Vec::with_capacity(count);
    items.extend(pieces().map(Datum::string));
    Datum::list(items)
}

pub(super) fn join(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    if !args[0].is_list() {
        return Err(needed("a list", &args[0]));
    }
    meter.look_at(&args[0]);
    let separator = args.get(1).map(|separator| meter.string(separator)).transpose()?.unwrap_or_default();
    let mut joined = String::new();
    for (index, item) in args[0].elements().enumerate() {
        let text = meter.string(&item)?;
        meter.work.spend(cost::STEP)?;
        meter.work.append(&mut joined, if index == 0 { "" } else { &separator })?;
        meter.work.append(&mut joined, &text)?;
    }
    Ok(Datum::string(joined))
}

pub(super) fn quote(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    const ESCAPED: &str = "\x07\x08\x0c\n\r\t\x0b\\\"";
    const LETTERS: &[u8] = b"abfnrtv\\\"";
    let text = meter.string(&args[0])?;
    meter.work.grow_text(0, 2 * text.len())?;
    let mut quoted = String::from('"');
    for char in text.chars() {
        match ESCAPED.find(char) {
            Some(index) => quoted.extend(['\\', LETTERS[index].into()]),
            None => quoted.push(char),
        }
    }
    Ok(Datum::string(quoted + "\""))
}

pub(super) fn truncate(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let text = meter.string(&args[0])?;
    let length = usize::try_from(meter.int(&args[1])?).map_err(|_| needed("a length of 0 or more", &args[1]))?;
    Ok(Datum::string(text.char_indices().nth(length).map_or_else(|| text.clone(), |(end, _)| text[..end].into())))
}

pub(super) fn trim_suffix(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let (text, suffix) = (meter.string(&args[0])?, meter.string(&args[1])?);
    Ok(Datum::string(text.strip_suffix(&*suffix).map_or_else(|| text.clone(), Text::from)))
}
