//! Lists. A function and its twin with `must` differ only in how Go reports a failure.

use crate::Param::{self, Any};
use crate::functions::numbers::conversions::to_integer;
use crate::functions::reflection::are_equal;
use crate::types::{self, Element};
use crate::{Args, Context, Error, Function, List, Mark, Result, Type, Value};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::moves("list", &[], |_, args| Ok(List::new(args.all().to_vec()).into())).variadic(Any),
    Function::moves("tuple", &[], |_, args| Ok(List::new(args.all().to_vec()).into())).variadic(Any),
    Function::moves("append", &[Any, Any], append),
    Function::moves("mustAppend", &[Any, Any], append),
    Function::moves("push", &[Any, Any], append),
    Function::moves("mustPush", &[Any, Any], append),
    Function::moves("prepend", &[Any, Any], prepend),
    Function::moves("mustPrepend", &[Any, Any], prepend),
    Function::moves("concat", &[], concat).variadic(Any),
    Function::moves("first", &[Any], first),
    Function::moves("mustFirst", &[Any], first),
    Function::moves("last", &[Any], last),
    Function::moves("mustLast", &[Any], last),
    Function::moves("rest", &[Any], rest),
    Function::moves("mustRest", &[Any], rest),
    Function::moves("initial", &[Any], initial),
    Function::moves("mustInitial", &[Any], initial),
    Function::moves("slice", &[Any], slice).variadic(Any),
    Function::moves("mustSlice", &[Any], slice).variadic(Any),
    Function::moves("chunk", &[Param::INT, Any], chunk),
    Function::moves("mustChunk", &[Param::INT, Any], chunk),
    Function::moves("reverse", &[Any], reverse),
    Function::moves("mustReverse", &[Any], reverse),
    Function::moves("compact", &[Any], compact),
    Function::moves("mustCompact", &[Any], compact),
    Function::moves("uniq", &[Any], unique),
    Function::moves("mustUniq", &[Any], unique),
    Function::moves("without", &[Any], without).variadic(Any),
    Function::moves("mustWithout", &[Any], without).variadic(Any),
    Function::computes("has", &[Any, Any], has),
    Function::computes("mustHas", &[Any, Any], has),
];

static LISTS: Type = Type::new("[][]interface {}", "slice", Element::Other);

fn items(cx: &mut Context<'_>, args: Args<'_>, index: usize) -> Result<List> {
    match args.any(index) {
        Value::List(list) => Ok(list.clone()),
        Value::Bytes(bytes) => cx.list_of_bytes(bytes),
        other => {
            let (name, number, found) = (args.function(), index + 1, other.described());
            Err(Error::safe(format!("`{name}` takes a list as argument {number}, not {found}")))
        }
    }
}

fn list_or_nil(items: Option<Vec<Value>>) -> Result<Value> {
    Ok(items.map_or_else(|| List::nil(&types::LIST), List::new).into())
}

fn append(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(List::new([&items(cx, args, 0)?, &args.all()[1..]].concat()).into())
}

fn prepend(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(List::new([&args.all()[1..], &items(cx, args, 0)?].concat()).into())
}

fn concat(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut all = Vec::new();
    for index in 0..args.all().len() {
        let items = items(cx, args, index)?;
        cx.meter.room_for((all.len() + items.len()) * size_of::<Value>())?;
        all.extend_from_slice(&items);
    }
    list_or_nil((!all.is_empty()).then_some(all))
}

fn first(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(items(cx, args, 0)?.first().cloned().unwrap_or(Value::NIL))
}

fn last(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(items(cx, args, 0)?.last().cloned().unwrap_or(Value::NIL))
}

fn rest(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    list_or_nil(items(cx, args, 0)?.split_first().map(|(_, rest)| rest.to_vec()))
}

fn initial(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    list_or_nil(items(cx, args, 0)?.split_last().map(|(_, initial)| initial.to_vec()))
}

fn slice(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let length = if let Value::Bytes(bytes) = args.any(0) { bytes.len() } else { items(cx, args, 0)?.len() };
    if length == 0 {
        return Ok(Value::NIL);
    }
    let (start, end) = (args.all().get(1).map_or(0, to_integer), args.all().get(2).map_or(length as i64, to_integer));
    if start < 0 || start > end || end > length as i64 {
        return Err(Error::failed(format!("a list of {length} has no part from {start} to {end}")));
    }
    let range = start as usize..end as usize;
    let part = match args.any(0) {
        Value::Bytes(bytes) => Value::Bytes(bytes.slice(range)),
        _ => items(cx, args, 0).map(|list| List::typed(list[range].to_vec(), list.ty))?.into(),
    };
    cx.chosen_by(part, &args.all()[1..])
}

fn chunk(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (size, items) = (args.int(0), items(cx, args, 1)?);
    let chunks = match size {
        1.. => {
            cx.meter.allocate(size_of_val(&items[..]) + 64 * items.len().div_ceil(size as usize))?;
            items.chunks(size as usize).map(|chunk| List::new(chunk.to_vec()).into()).collect()
        }
        // Helm counts no chunks here, and fails for all other sizes below 1.
        ..=-1 if items.len() > 1 && items.len() as u64 - 1 <= size.unsigned_abs() => Vec::new(),
        _ => return Err(Error::failed(format!("the size {size} is not positive"))),
    };
    cx.chosen_by(List::typed(chunks, &LISTS).into(), &args.all()[..1])
}

fn reverse(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(List::new(items(cx, args, 0)?.iter().rev().cloned().collect()).into())
}

fn compact(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(List::new(items(cx, args, 0)?.iter().filter(|item| item.is_true()).cloned().collect()).into())
}

fn holds(cx: &mut Context<'_>, items: &[Value], wanted: &Value) -> Result<bool> {
    let mut verdicts = items.iter().map(|item| are_equal(&mut cx.meter, item, wanted, 0));
    verdicts.find(|verdict| !matches!(verdict, Ok(false))).unwrap_or(Ok(false))
}

fn unique(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut kept = Vec::new();
    for item in items(cx, args, 0)?.iter() {
        if !holds(cx, &kept, item)? {
            kept.push(item.clone());
        }
    }
    Ok(List::new(kept).into())
}

fn without(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (unwanted, mut kept, mut is_secret) = (&args.all()[1..], Vec::new(), false);
    for item in items(cx, args, 0)?.iter() {
        if !holds(cx, unwanted, item)? {
            kept.push(item.clone());
        }
    }
    for value in unwanted {
        is_secret |= cx.mark_of(value)?.is_secret();
    }
    cx.marked(List::new(kept).into(), Mark::NONE.secret_if(is_secret))
}

fn has(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    if args.any(1).is_nil() {
        return Ok(false.into());
    }
    let items = items(cx, args, 1)?;
    Ok(holds(cx, &items, args.any(0))?.into())
}
