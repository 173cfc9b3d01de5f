//! Go's own `len`, `index` and printing, and Helm's ways to refuse and to ask a cluster.

use super::Param::{Any, Text as Str};
use super::{Args, Function};
use crate::signature::Body;
use crate::{Context, Error, IntType, Map, Result, Text, Value, format};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::inspects("len", &[Any], len),
    Function::moves("index", &[Any], index).variadic(Any),
    Function::moves("call", &[Any], |_, _| Err(Error::safe("`call` takes a function, and no value is one")))
        .variadic(Any),
    Function::moves("print", &[], |cx, args| Ok(format::sprint(cx, args.all(), false)?.into())).variadic(Any),
    Function::moves("println", &[], |cx, args| Ok(format::sprint(cx, args.all(), true)?.into())).variadic(Any),
    Function::moves("printf", &[Str], |cx, args| Ok(format::sprintf(cx, args.text(0), &args.all()[1..])?.into()))
        .variadic(Any),
    Function::of_machine("include", Body::Include),
    Function::of_machine("tpl", Body::Tpl),
    Function::moves("fail", &[Str], |_, args| Err(refusal(args.text(0)))),
    Function::moves("required", &[Str, Any], required),
    // As in `helm template`, there is no cluster and no network.
    Function::moves("lookup", &[Str, Str, Str, Str], |_, _| Ok(Map::new().into())),
    Function::moves("getHostByName", &[Str], |_, _| Ok("".into())),
];

fn len(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let length = match args.any(0) {
        Value::Text(text) | Value::Bytes(text) => text.len(),
        Value::List(list) => list.len(),
        Value::Map(map) => map.len(),
        other => return Err(Error::safe(format!("`len` takes a string, a list or a map, not {}", other.described()))),
    };
    Ok(Value::int(length as i64))
}

fn index(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let not_indexable =
        |value: &Value| Error::safe(format!("`index` takes a map, a list or a string, not {}", value.described()));
    let mut item = args.any(0).clone();
    if item.is_nil() {
        return Err(not_indexable(&item));
    }
    for key in &args.all()[1..] {
        let position = |length: usize| match key {
            Value::Int(index, ..) => usize::try_from(*index)
                .ok()
                .filter(|index| *index < length)
                .ok_or_else(|| Error::failed(format!("there is no item {index} among {length}"))),
            _ => Err(Error::safe(format!("`index` takes an integer for a list, not {}", key.described()))),
        };
        item = match (&item, key) {
            (Value::Map(map), Value::Text(key)) => map.get(&key.to_str()).unwrap_or_else(|| map.zero()),
            (Value::Map(_), _) => {
                return Err(Error::safe(format!("`index` takes a string for a map, not {}", key.described())));
            }
            (Value::List(list), _) => list[position(list.len())?].clone(),
            (Value::Text(text) | Value::Bytes(text), _) => {
                let at = position(text.len())?;
                Value::Int(text.bytes()[at].into(), IntType::Uint8, text.mark_of(at..at + 1, &mut cx.marks))
            }
            (other, _) => return Err(not_indexable(other)),
        };
    }
    cx.chosen_by(item, &args.all()[1..])
}

fn required(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    match args.any(1) {
        value if value.is_nil() || value.as_text().is_some_and(Text::is_empty) => Err(refusal(args.text(0))),
        value => Ok(value.clone()),
    }
}

fn refusal(message: &Text) -> Error {
    const LONGEST: usize = 16 << 10;
    Error::safe(message.slice(0..message.len().min(LONGEST)).masked().trim())
}
