//! Merging maps in place, and the deep copy that charts make first.

use crate::Param::{Any, Map as Dict};
use crate::types::Element;
use crate::{Args, Context, Error, Function, List, Map, Result, Value};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::moves("merge", &[Dict], |cx, args| merge(cx, args, false)).variadic(Dict),
    Function::moves("mustMerge", &[Dict], |cx, args| merge(cx, args, false)).variadic(Dict),
    Function::moves("mergeOverwrite", &[Dict], |cx, args| merge(cx, args, true)).variadic(Dict),
    Function::moves("mustMergeOverwrite", &[Dict], |cx, args| merge(cx, args, true)).variadic(Dict),
    Function::moves("deepCopy", &[Any], deep_copy),
    Function::moves("mustDeepCopy", &[Any], deep_copy),
];

fn merge(cx: &mut Context<'_>, args: Args<'_>, overwrites: bool) -> Result<Value> {
    let mut target = args.map(0).clone();
    for source in args.all()[1..].iter().filter_map(Value::as_map).filter(|source| !source.is_nil) {
        if target.is_nil {
            target = Map::new();
        }
        merge_into(cx, &target, source, overwrites, 0)?;
    }
    Ok(target.into())
}

/// Without `overwrites`, only what is absent or empty is replaced, and `false` and `0` are empty.
/// A map that is taken over is shared with its source, so a later merge changes both.
fn merge_into(cx: &mut Context<'_>, target: &Map, source: &Map, overwrites: bool, depth: usize) -> Result<()> {
    if target.is_same(source) {
        return Ok(());
    }
    for (key, offered) in source.peek_entries() {
        cx.meter.visit(depth)?;
        cx.meter.scan(key.text.len())?;
        let present = target.peek(&key.text);
        if present.is_some() {
            // The target keeps its own key, so no later read would reach this one.
            source.get(&key.text);
        }
        let is_taken = match (&present, &offered) {
            (Some(Value::Map(inner)), Value::Map(more)) if !inner.is_nil => {
                merge_into(cx, inner, more, overwrites, depth + 1)?;
                inner.is_empty()
            }
            _ => overwrites || !(offered.is_nil() || present.as_ref().is_some_and(Value::is_true)),
        };
        if is_taken {
            if target.ty.element != Element::Any && target.ty.element != source.ty.element {
                return Err(Error::safe(format!("a {} cannot be merged into a {}", source.ty.name, target.ty.name)));
            }
            cx.store(target, key, offered)?;
        }
    }
    Ok(())
}

fn deep_copy(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    if args.any(0).is_nil() {
        return Err(Error::safe(format!("`{}` cannot copy {}", args.function(), args.any(0).described())));
    }
    let mut value = args.any(0).clone();
    detach(cx, &mut value, 0)?;
    Ok(value)
}

/// Puts a copy in place of each map. Lists never change, so one that holds no collection is shared.
fn detach(cx: &mut Context<'_>, value: &mut Value, depth: usize) -> Result<()> {
    match value {
        Value::Map(map) => {
            cx.meter.visit(depth)?;
            cx.meter.spend(map.len() / 4)?;
            cx.meter.allocate(map.size())?;
            *map = map.copy_with(|item| detach(cx, item, depth + 1))?;
        }
        Value::List(list) => {
            cx.meter.visit(depth)?;
            cx.meter.spend(list.len() / 16)?;
            if list.iter().any(|item| matches!(item, Value::Map(_) | Value::List(_))) {
                cx.meter.allocate(64 + size_of_val(&list[..]))?;
                let mut items = list.to_vec();
                items.iter_mut().try_for_each(|item| detach(cx, item, depth + 1))?;
                *list = List::typed(items, list.ty).written_at(list.mark);
            }
        }
        _ => {}
    }
    Ok(())
}
