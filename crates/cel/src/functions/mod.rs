//! The table of every function and operator that takes its arguments already evaluated.
//!
//! Each family has a file. All look at their operands through the meter, which counts the work and passes secrecy on.

pub(super) mod arithmetic;
mod compare;
mod convert;
mod encode;
mod format;
pub(super) mod kubernetes;
pub(super) mod pattern;
mod strings;
pub(super) mod time;

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use cel::common::ast::operators;

use manifestry_value::{Fault, did_you_mean};

use self::time::{HOUR, MILLISECOND, MINUTE, SECOND};
use super::datum::Form;
use super::meter::{Meter, needed};
use super::{Datum, Outcome, cost, failed, invalid};

type Apply = fn(&mut Meter<'_>, &[Datum]) -> Outcome;

#[derive(Debug)]
pub(super) struct Function {
    name: &'static str,
    /// Called as `x.name(…)`, with `x` as the first argument.
    is_method: bool,
    /// Of the arguments in the parentheses. `apply` relies on it.
    arity: RangeInclusive<usize>,
    apply: Apply,
}

const fn global(name: &'static str, arity: usize, apply: Apply) -> Function {
    Function { name, is_method: false, arity: arity..=arity, apply }
}

const fn method(name: &'static str, arity: RangeInclusive<usize>, apply: Apply) -> Function {
    Function { name, is_method: true, arity, apply }
}

pub(super) static INDEX: Function = global(operators::INDEX, 2, |m, a| index(m, a, false));
pub(super) static HAS: Function = global(operators::HAS, 2, has);

/// What the parser or `lower` handles, when it is called in the right way.
const SPECIAL_FORMS: [&str; 9] = [
    "coalesce(a, b, …)",
    "has(a.b)",
    "list.all(x, test)",
    "list.exists(x, test)",
    "list.exists_one(x, test)",
    "list.filter(x, test)",
    "list.map(x, item)",
    "a.or(b)",
    "a.orValue(b)",
];

static FUNCTIONS: &[Function] = &[
    global(operators::EQUALS, 2, |m, a| Ok(compare::equal(m, &a[0], &a[1])?.into())),
    global(operators::NOT_EQUALS, 2, |m, a| Ok((!compare::equal(m, &a[0], &a[1])?).into())),
    global(operators::LESS, 2, |m, a| compare::ordered(m, a, Ordering::is_lt)),
    global(operators::LESS_EQUALS, 2, |m, a| compare::ordered(m, a, Ordering::is_le)),
    global(operators::GREATER, 2, |m, a| compare::ordered(m, a, Ordering::is_gt)),
    global(operators::GREATER_EQUALS, 2, |m, a| compare::ordered(m, a, Ordering::is_ge)),
    global(operators::IN, 2, compare::is_in),
    global(operators::LOGICAL_NOT, 1, |m, a| Ok((!m.truth(&a[0])?).into())),
    global(operators::NEGATE, 1, arithmetic::negate),
    global(operators::INDEX, 2, |m, a| index(m, a, false)),
    global(operators::OPT_INDEX, 2, |m, a| index(m, a, true)),
    global(operators::OPT_SELECT, 2, |m, a| index(m, a, true)),
    // Types.
    global("size", 1, size),
    method("size", 0..=0, size),
    global("int", 1, convert::int),
    global("uint", 1, convert::uint),
    global("double", 1, convert::double),
    global("bool", 1, convert::bool),
    global("bytes", 1, convert::bytes),
    global("string", 1, |m, a| m.text(&a[0]).map(Datum::string)),
    global("type", 1, |m, a| Ok(Form::Type(m.read(&a[0])?.type_name()).into())),
    global("dyn", 1, |_, a| Ok(a[0].clone())),
    // Strings.
    method("contains", 1..=1, |m, a| strings::test(m, a, |text, part| text.contains(part))),
    method("startsWith", 1..=1, |m, a| strings::test(m, a, |text, part| text.starts_with(part))),
    method("endsWith", 1..=1, |m, a| strings::test(m, a, |text, part| text.ends_with(part))),
    global("matches", 2, pattern::matches),
    method("matches", 1..=1, pattern::matches),
    method("charAt", 1..=1, strings::char_at),
    method("indexOf", 1..=2, strings::index_of),
    method("lastIndexOf", 1..=2, strings::last_index_of),
    method("lowerAscii", 0..=0, |m, a| strings::change(m, a, |text| text.to_ascii_lowercase().into())),
    method("upperAscii", 0..=0, |m, a| strings::change(m, a, |text| text.to_ascii_uppercase().into())),
    method("trim", 0..=0, |m, a| strings::change(m, a, |text| text.trim().into())),
    method("reverse", 0..=0, |m, a| strings::change(m, a, |text| text.chars().rev().collect())),
    method("replace", 2..=3, strings::replace),
    method("split", 1..=2, strings::split),
    method("substring", 1..=2, strings::substring),
    method("join", 0..=1, strings::join),
    method("format", 1..=1, format::format),
    global("strings.quote", 1, strings::quote),
    // Time.
    global("timestamp", 1, time::timestamp),
    global("duration", 1, time::duration),
    method("getFullYear", 0..=1, |m, a| time::field(m, a, |at| at.year())),
    method("getMonth", 0..=1, |m, a| time::field(m, a, |at| i16::from(at.month()) - 1)),
    method("getDate", 0..=1, |m, a| time::field(m, a, |at| at.day().into())),
    method("getDayOfMonth", 0..=1, |m, a| time::field(m, a, |at| i16::from(at.day()) - 1)),
    method("getDayOfYear", 0..=1, |m, a| time::field(m, a, |at| at.day_of_year() - 1)),
    method("getDayOfWeek", 0..=1, |m, a| time::field(m, a, |at| at.weekday().to_sunday_zero_offset().into())),
    method("getHours", 0..=1, |m, a| time::clock(m, a, HOUR, |at| at.hour().into())),
    method("getMinutes", 0..=1, |m, a| time::clock(m, a, MINUTE, |at| at.minute().into())),
    method("getSeconds", 0..=1, |m, a| time::clock(m, a, SECOND, |at| at.second().into())),
    method("getMilliseconds", 0..=1, |m, a| time::clock(m, a, MILLISECOND, |at| at.millisecond())),
];

/// Those that only templates have.
static FOR_TEMPLATES: &[Function] = &[
    global("empty", 1, empty),
    global("nonEmpty", 1, non_empty),
    global("toJson", 1, encode::to_json),
    global("toYaml", 1, encode::to_yaml),
    global("fromYaml", 1, encode::from_yaml),
    global("base64", 1, encode::base64),
    global("sha256", 1, encode::sha256),
    global("truncate", 2, strings::truncate),
    global("trimSuffix", 2, strings::trim_suffix),
    // An absent value is null already, so an optional is just a value that may be null.
    global("optional.of", 1, |_, a| Ok(a[0].clone())),
    global("optional.ofNonZeroValue", 1, non_empty),
    global("optional.none", 0, |_, _| Ok(Datum::NULL)),
    method("hasValue", 0..=0, |_, a| Ok(Datum::from(!a[0].is_null()).secret_if(a[0].secret))),
    method("value", 0..=0, |_, a| if a[0].is_null() { Err(needed("a value", &a[0])) } else { Ok(a[0].clone()) }),
];

pub(super) fn is_namespace(name: &str, is_strict: bool) -> bool {
    matches!(name, "strings" | "optional") || is_strict && matches!(name, "sets" | "lists" | "ip" | "format")
}

impl Function {
    pub fn find(name: &str, is_method: bool, arity: usize, is_strict: bool) -> Result<&'static Self, Fault> {
        let all = || if is_strict { kubernetes::LIBRARY } else { FOR_TEMPLATES }.iter().chain(FUNCTIONS);
        let named = || all().filter(|function| function.name == name);
        if let Some(found) = named().find(|each| each.is_method == is_method && each.arity.contains(&arity)) {
            return Ok(found);
        }
        let name_in = |usage: &'static str| usage.split('(').next().and_then(|call| call.rsplit('.').next());
        let special = SPECIAL_FORMS.into_iter().filter(|usage| name_in(usage) == Some(name)).map(str::to_owned);
        let usages: Vec<String> = named().flat_map(Self::usages).chain(special).collect();
        if usages.is_empty() {
            let known = all().map(|function| function.name).filter(|name| name.starts_with(char::is_alphabetic));
            let nearest = did_you_mean(name, known.chain(SPECIAL_FORMS.into_iter().filter_map(name_in)));
            return Err(invalid(format!("there is no function `{name}`{nearest}")));
        }
        Err(invalid(format!("`{name}` is not called like this; write `{}`", usages.join("` or `"))))
    }

    fn usages(&self) -> impl Iterator<Item = String> {
        let receiver = if self.is_method { "x." } else { "" };
        self.arity.clone().map(move |count| format!("{receiver}{}({})", self.name, ["a", "b", "c"][..count].join(", ")))
    }

    pub fn call(&self, meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
        meter.work.spend(cost::STEP)?;
        meter.apply(|meter| (self.apply)(meter, args)).inspect(|result| meter.work.note_read(result))
    }
}

/// An absent key is null, and so is anything within null.
fn index(meter: &mut Meter<'_>, args: &[Datum], optional: bool) -> Outcome {
    let (collection, key) = (&args[0], &args[1]);
    if meter.work.is_strict() {
        return kubernetes::index(meter, collection, key, optional);
    }
    let found = if collection.is_map() {
        collection.get(&meter.key(key)?)
    } else if collection.is_list() && !matches!(key.form, Form::String(_)) {
        let item = usize::try_from(meter.int(key)?).ok().and_then(|index| collection.value_at(index));
        if item.is_none() && !optional {
            return Err(failed(format!(
                "{} is not an index of this list; `list[?i]` gives null instead",
                key.described()
            )));
        }
        item
    } else if collection.is_null() {
        None
    } else {
        return Err(failed(format!("{} cannot be looked up in {}", key.described(), collection.described())));
    };
    Ok(found.unwrap_or(Datum::NULL).secret_if(collection.secret))
}

fn has(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    if let Form::Optional(_) = args[0].form {
        return args[0].unwrapped()?.map_or(Ok(false.into()), |value| has(meter, &[value, args[1].clone()]));
    }
    if !args[0].is_map() && (!args[0].is_null() || meter.work.is_strict()) {
        return Err(needed("a map", &args[0]));
    }
    compare::has_key(meter, &args[0], &args[1])
}

fn size(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    match (meter.count(&args[0]), &args[0].form) {
        (Some(count), _) => Ok(count.into()),
        (_, Form::Bytes(bytes)) => Ok(bytes.len().into()),
        (_, Form::String(_) | Form::Written(_)) if !args[0].is_null() => {
            Ok(meter.text(&args[0])?.chars().count().into())
        }
        _ => Err(needed("a string, bytes, a list or a map", &args[0])),
    }
}

fn is_empty(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<bool> {
    Ok(match meter.peek(datum)? {
        Form::Null | Form::Bool(false) | Form::Int(0) | Form::Uint(0) | Form::Duration(0) => true,
        Form::Double(double) => double == 0.0,
        Form::String(text) => text.is_empty(),
        Form::Bytes(bytes) => bytes.is_empty(),
        _ => datum.count() == Some(0),
    })
}

fn empty(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    meter.look_at(&args[0]);
    Ok(is_empty(meter, &args[0])?.into())
}

fn non_empty(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(if is_empty(meter, &args[0])? { Datum::NULL } else { args[0].clone() })
}
