//! Making, reading and changing maps. Where Go gives keys in a random order, they are sorted.

use crate::Param::{Any, Map as Dict, Text as Str};
use crate::functions::strings::to_string;
use crate::{Args, Context, Error, Function, Key, List, Map, Result, Value, types};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::moves("dict", &[], dict).variadic(Any),
    Function::moves("get", &[Dict, Str], |cx, args| {
        cx.chosen_by(entry(args).unwrap_or_else(|| "".into()), &args.all()[1..])
    }),
    Function::inspects("hasKey", &[Dict, Str], |_, args| Ok(entry(args).is_some().into())),
    Function::moves("set", &[Dict, Str, Any], set),
    Function::moves("unset", &[Dict, Str], |cx, args| {
        cx.discard(args.map(0), &args.text(1).to_str());
        Ok(args.any(0).clone())
    }),
    Function::moves("pluck", &[Str], pluck).variadic(Dict),
    Function::moves("dig", &[Any, Any, Any], dig).variadic(Any),
    Function::moves("keys", &[], keys).variadic(Dict),
    Function::moves("values", &[Dict], |_, args| {
        Ok(List::new(args.map(0).entries().into_iter().map(|(_, value)| value).collect()).into())
    }),
    Function::moves("pick", &[Dict], pick).variadic(Str),
    Function::moves("omit", &[Dict], omit).variadic(Str),
];

fn entry(args: Args<'_>) -> Option<Value> {
    args.map(0).get(&args.text(1).to_str())
}

/// A key copies text that a template built, and the machine pays only for a map's entries.
fn key(cx: &mut Context<'_>, name: &Value) -> Result<Key> {
    let text = to_string(cx, name)?;
    cx.meter.allocate(text.len())?;
    Ok(Key::of(&text, &mut cx.marks))
}

fn dict(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let map = Map::new();
    for pair in args.all().chunks(2) {
        map.insert(key(cx, &pair[0])?, pair.get(1).cloned().unwrap_or_else(|| "".into()));
    }
    Ok(map.into())
}

fn set(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let key = key(cx, args.any(1))?;
    cx.store(args.map(0), key, args.any(2).clone())?;
    Ok(args.any(0).clone())
}

fn pluck(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let key = args.text(0).to_str();
    let found = (1..args.all().len()).filter_map(|index| args.map(index).get(&key));
    cx.chosen_by(List::new(found.collect()).into(), &args.all()[..1])
}

/// Takes keys, a default and a map.
fn dig(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (keys, last) = args.all().split_at(args.all().len() - 2);
    if let Some(other) = keys.iter().find(|key| key.as_text().is_none()) {
        return Err(Error::safe(format!("`dig` takes strings as keys, not {}", other.described())));
    }
    let mut found = last[1].clone();
    for key in keys.iter().filter_map(Value::as_text) {
        let Some(map) = found.as_map().filter(|map| *map.ty == types::MAP) else {
            let advice = if found.as_map().is_some() { "; for `.Values`, write `.Values.AsMap`" } else { "" };
            return Err(Error::safe(format!("`dig` cannot find `{}` in {}{advice}", key.masked(), found.described())));
        };
        match map.get(&key.to_str()) {
            Some(value) => found = value,
            None => return cx.chosen_by(last[0].clone(), keys),
        }
    }
    cx.chosen_by(found, keys)
}

fn keys(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut keys = Vec::new();
    for map in args.all().iter().filter_map(Value::as_map) {
        cx.meter.room_for((keys.len() + map.len()) * size_of::<Value>())?;
        keys.extend(map.entries().iter().map(|(key, _)| Value::from(key.to_text())));
    }
    Ok(List::typed(keys, &types::STRINGS).into())
}

fn pick(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let picked = Map::new();
    for index in 1..args.all().len() {
        if let Some(value) = args.map(0).get(&args.text(index).to_str()) {
            picked.insert(key(cx, args.any(index))?, cx.chosen_by(value, &args.all()[index..=index])?);
        }
    }
    Ok(picked.into())
}

fn omit(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut rest = args.map(0).shallow_copy();
    rest.is_nil = false;
    (1..args.all().len()).for_each(|index| cx.discard(&rest, &args.text(index).to_str()));
    Ok(rest.into())
}
