//! Sprig's functions on regular expressions. What they cut out of a text keeps its spans.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::Param::{self, Text as Str};
use super::strings::parts;
use super::{Args, Function};
use crate::meter::Meter;
use crate::unicode::{chars, is_digit, is_letter, push_escaped};
use crate::{Buffer, Context, Error, List, Result, Text, Value, types};
use manifestry_value::Fault;
use manifestry_value::go::pattern::{self, Program, Search};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::computes("regexMatch", &[Str, Str], |cx, args| {
        is_match(cx, args).or_else(|error| if error.is_limit() { Err(error) } else { Ok(false.into()) })
    }),
    Function::computes("mustRegexMatch", &[Str, Str], is_match),
    Function::moves("regexFind", &[Str, Str], find),
    Function::moves("mustRegexFind", &[Str, Str], find),
    Function::moves("regexFindAll", &[Str, Str, Param::INT], find_all),
    Function::moves("mustRegexFindAll", &[Str, Str, Param::INT], find_all),
    Function::moves("regexSplit", &[Str, Str, Param::INT], split),
    Function::moves("mustRegexSplit", &[Str, Str, Param::INT], split),
    Function::moves("regexReplaceAll", &[Str, Str, Str], |cx, args| replace(cx, args, true)),
    Function::moves("mustRegexReplaceAll", &[Str, Str, Str], |cx, args| replace(cx, args, true)),
    Function::moves("regexReplaceAllLiteral", &[Str, Str, Str], |cx, args| replace(cx, args, false)),
    Function::moves("mustRegexReplaceAllLiteral", &[Str, Str, Str], |cx, args| replace(cx, args, false)),
    Function::moves("regexQuoteMeta", &[Str], quote),
];

/// The patterns that one render has compiled.
#[derive(Default)]
pub(crate) struct Patterns(HashMap<Box<[u8]>, Rc<Program>, foldhash::fast::RandomState>);

impl pattern::Meter for Meter {
    fn spend(&mut self, steps: usize) -> std::result::Result<(), Fault> {
        Meter::spend(self, steps).map_err(|limit| limit.into_fault(""))
    }

    fn allocate(&mut self, bytes: usize) -> std::result::Result<(), Fault> {
        Meter::allocate(self, bytes).map_err(|limit| limit.into_fault(""))
    }

    fn room_for(&self, bytes: usize) -> std::result::Result<(), Fault> {
        Meter::room_for(self, bytes).map_err(|limit| limit.into_fault(""))
    }
}

fn compiled(cx: &mut Context<'_>, args: Args<'_>) -> Result<Rc<Program>> {
    let pattern = args.text(0).bytes();
    if let Some(known) = cx.patterns.0.get(pattern) {
        return Ok(known.clone());
    }
    let program = Rc::new(pattern::compile(pattern, &mut cx.meter).map_err(|error| match error {
        pattern::Error::Invalid(reason) | pattern::Error::Unknown(reason) => {
            Error::failed(format!("the pattern is not a regular expression: {reason}"))
        }
        pattern::Error::Limit(fault) => fault.into(),
    })?);
    cx.patterns.0.insert(pattern.into(), program.clone());
    Ok(program)
}

/// The first `most` matches, or all if that is negative.
fn matches(cx: &mut Context<'_>, args: Args<'_>, most: i64) -> Result<Vec<Range<usize>>> {
    let program = compiled(cx, args)?;
    let (mut search, mut found) = (Search::new(&program, args.text(1).bytes(), &mut cx.meter)?, Vec::new());
    while found.len() as i64 != most
        && let Some(range) = search.next(&mut cx.meter)?
    {
        found.push(range);
    }
    Ok(found)
}

fn is_match(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok((!matches(cx, args, 1)?.is_empty()).into())
}

fn find(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let found = args.text(1).slice(matches(cx, args, 1)?.pop().unwrap_or_default());
    cx.chosen_by(found.into(), &args.all()[..1])
}

/// Stretches of the text that the pattern and the count chose. Nothing gives Go's nil.
fn chosen_parts(cx: &mut Context<'_>, args: Args<'_>, ranges: Option<Vec<Range<usize>>>) -> Result<Value> {
    let list = match ranges {
        Some(ranges) => parts(cx, args.text(1), ranges.into_iter())?,
        None => List::nil(&types::STRINGS),
    };
    cx.chosen_by(list.into(), &[args.any(0).clone(), args.any(2).clone()])
}

fn find_all(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let found = matches(cx, args, args.int(2))?;
    chosen_parts(cx, args, (!found.is_empty()).then_some(found))
}

/// An empty match at either end makes no empty part there.
fn split(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (most, length) = (args.int(2), args.text(1).len());
    let (mut ranges, mut last) = (Vec::new(), 0..0);
    for found in matches(cx, args, most)? {
        if ranges.len() as i64 + 1 == most {
            break;
        }
        ranges.extend((found.end > 0).then_some(last.end..found.start));
        last = found;
    }
    if last.start < length || (length == 0 && !args.text(0).is_empty()) {
        ranges.push(last.end..length);
    }
    chosen_parts(cx, args, (most != 0).then_some(ranges))
}

/// A part of a replacement.
enum Part {
    Literal(Range<usize>),
    /// The first of these groups that matched.
    Groups(Vec<usize>),
}

/// Reads `$1`, `$name`, `${name}` and `$$`. Any other `$` stands for itself.
fn replacement_parts(cx: &mut Context<'_>, replacement: &[u8], program: &Program) -> Result<Vec<Part>> {
    let (mut parts, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some(dollar) = memchr::memchr(b'$', &replacement[at..]).map(|distance| at + distance) {
        cx.meter.spend(8 + program.names.len())?;
        at = dollar + 1;
        let braces = usize::from(replacement.get(at) == Some(&b'{'));
        let rest = &replacement[at + braces..];
        let letters = chars(rest).take_while(|(_, char)| is_letter(*char) || is_digit(*char) || *char == '_');
        let name = String::from_iter(letters.map(|(_, char)| char));
        if replacement.get(at) == Some(&b'$') {
            parts.push(Part::Literal(copied..at));
            at += 1;
        } else if !name.is_empty() && (braces == 0 || rest.get(name.len()) == Some(&b'}')) {
            let groups = match name.parse() {
                Ok(number) if name == "0" || !name.starts_with('0') => vec![number],
                _ => program.names.iter().filter(|(known, _)| *known == name).map(|(_, group)| *group).collect(),
            };
            parts.extend([Part::Literal(copied..dollar), Part::Groups(groups)]);
            at += name.len() + 2 * braces;
        } else {
            continue;
        }
        copied = at;
    }
    parts.push(Part::Literal(copied..replacement.len()));
    Ok(parts)
}

fn replace(cx: &mut Context<'_>, args: Args<'_>, expands: bool) -> Result<Value> {
    let (program, text, replacement) = (compiled(cx, args)?, args.text(1), args.text(2));
    let parts = match expands {
        true => replacement_parts(cx, replacement.bytes(), &program)?,
        false => vec![Part::Literal(0..replacement.len())],
    };
    let (mut search, mut out, mut copied) = (Search::new(&program, text.bytes(), &mut cx.meter)?, Buffer::default(), 0);
    while let Some(found) = search.next(&mut cx.meter)? {
        out.push_slice(text, copied..found.start);
        copied = found.end;
        for part in &parts {
            match part {
                Part::Literal(range) => out.push_slice(replacement, range.clone()),
                Part::Groups(groups) => {
                    cx.meter.spend(groups.len())?;
                    out.push_slice(text, groups.iter().find_map(|group| search.group(*group)).unwrap_or_default());
                }
            }
            cx.meter.spend(1)?;
            cx.meter.room_for(out.size())?;
        }
    }
    out.push_slice(text, copied..text.len());
    // A replacement that names groups chooses text, as the pattern does.
    let selectors = [args.any(0).clone(), if parts.len() > 1 { args.any(2).clone() } else { Value::NIL }];
    cx.chosen_by(out.finish().into(), &selectors)
}

fn quote(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (text, mut out): (&Text, _) = (args.text(0), Buffer::default());
    cx.meter.rewrite(text.len())?;
    push_escaped(&mut out, text, |char| {
        char.filter(|char| r"\.+*?()|[]{}^$".contains(*char)).map(|sign| ['\\', sign].into_iter().collect())
    });
    Ok(out.finish().into())
}
