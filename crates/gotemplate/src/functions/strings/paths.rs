//! Paths with slashes. The `os` functions are the same, so that a chart gives the same on every system.

use memchr::memrchr;

use crate::Param::Text as Str;
use crate::{Args, Context, Function, Mark, Result, Text, Value};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::moves("base", &[Str], base),
    Function::moves("osBase", &[Str], base),
    Function::computes("dir", &[Str], folder),
    Function::computes("osDir", &[Str], folder),
    Function::computes("clean", &[Str], |cx, args| clean(cx, args.text(0).bytes())),
    Function::computes("osClean", &[Str], |cx, args| clean(cx, args.text(0).bytes())),
    Function::moves("ext", &[Str], extension),
    Function::moves("osExt", &[Str], extension),
    Function::computes("isAbs", &[Str], is_absolute),
    Function::computes("osIsAbs", &[Str], is_absolute),
];

/// Where the last name starts.
fn last_name(path: &[u8]) -> usize {
    memrchr(b'/', path).map_or(0, |slash| slash + 1)
}

fn base(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let path = args.text(0);
    Ok(match path.bytes().iter().rposition(|byte| *byte != b'/') {
        Some(last) => path.slice(last_name(&path.bytes()[..last])..last + 1).into(),
        None if path.is_empty() => Text::new(".", path.mark_if_empty()).into(),
        None => path.slice(0..1).into(),
    })
}

fn folder(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let path = args.text(0).bytes();
    clean(cx, &path[..last_name(path)])
}

fn clean(cx: &mut Context<'_>, path: &[u8]) -> Result<Value> {
    cx.meter.rewrite(path.len())?;
    let (root, mut names): (&[u8], Vec<&[u8]>) = (if path.starts_with(b"/") { b"/" } else { b"" }, Vec::new());
    for name in path.split(|byte| *byte == b'/') {
        match name {
            b"" | b"." => {}
            b".." if !root.is_empty() || names.last().is_some_and(|last| *last != b"..") => drop(names.pop()),
            _ => names.push(name),
        }
    }
    let cleaned = [root, &names.join(&b'/')].concat();
    Ok(if cleaned.is_empty() { ".".into() } else { Text::from_bytes(cleaned, Mark::NONE).into() })
}

fn extension(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let path = args.text(0);
    let dot = memrchr(b'.', path.bytes()).filter(|dot| *dot >= last_name(path.bytes()));
    Ok(path.slice(dot.unwrap_or(path.len())..path.len()).into())
}

fn is_absolute(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    Ok(args.text(0).bytes().starts_with(b"/").into())
}
