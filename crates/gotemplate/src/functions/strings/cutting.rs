//! Searching, trimming and splitting.

use std::ops::Range;

use bstr::ByteSlice;
use memchr::memmem;
use smol_str::format_smolstr;

use super::parts;
use crate::Param::{self, Text as Str};
use crate::unicode::chars;
use crate::{Args, Context, Error, Function, Key, List, Map, Mark, Result, Value, types};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::computes("contains", &[Str, Str], |_, args| Ok(bytes(args, 1).contains_str(bytes(args, 0)).into())),
    Function::computes("hasPrefix", &[Str, Str], |_, args| Ok(bytes(args, 1).starts_with(bytes(args, 0)).into())),
    Function::computes("hasSuffix", &[Str, Str], |_, args| Ok(bytes(args, 1).ends_with(bytes(args, 0)).into())),
    Function::moves("trim", &[Str], trim),
    Function::moves("trimAll", &[Str, Str], trim_all),
    Function::moves("trimall", &[Str, Str], trim_all),
    Function::moves("trimPrefix", &[Str, Str], trim_prefix),
    Function::moves("trimSuffix", &[Str, Str], trim_suffix),
    Function::moves("trunc", &[Param::INT, Str], truncate),
    Function::moves("substr", &[Param::INT, Param::INT, Str], substring),
    Function::moves("splitList", &[Str, Str], |cx, args| {
        let list = split(cx, args, -1)?;
        cx.chosen_by(list.into(), &args.all()[..1])
    }),
    Function::moves("split", &[Str, Str], |cx, args| split_to_map(cx, args, -1)),
    Function::moves("splitn", &[Str, Param::INT, Str], |cx, args| split_to_map(cx, args, args.int(1))),
];

fn bytes(args: Args<'_>, index: usize) -> &[u8] {
    args.text(index).bytes()
}

/// A stretch of the last argument, which the others chose.
fn cut(cx: &mut Context<'_>, args: Args<'_>, range: Range<usize>) -> Result<Value> {
    let last = args.all().len() - 1;
    cx.chosen_by(args.text(last).slice(range).into(), &args.all()[..last])
}

fn trim(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    cut(cx, args, trimmed(bytes(args, 0), char::is_whitespace))
}

fn trim_all(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    cx.meter.rewrite(bytes(args, 0).len())?;
    let mut unwanted = Vec::from_iter(bytes(args, 0).chars());
    unwanted.sort_unstable();
    cut(cx, args, trimmed(bytes(args, 1), |char| unwanted.binary_search(&char).is_ok()))
}

fn trimmed(text: &[u8], is_unwanted: impl Fn(char) -> bool) -> Range<usize> {
    let end = text.trim_end_with(&is_unwanted).len();
    end - text[..end].trim_start_with(is_unwanted).len()..end
}

fn trim_prefix(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (prefix, text) = (bytes(args, 0), bytes(args, 1));
    cut(cx, args, if text.starts_with(prefix) { prefix.len() } else { 0 }..text.len())
}

fn trim_suffix(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (suffix, text) = (bytes(args, 0), bytes(args, 1));
    cut(cx, args, 0..text.strip_suffix(suffix).unwrap_or(text).len())
}

/// A negative count keeps the end.
fn truncate(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let length = bytes(args, 1).len();
    let kept = args.int(0).unsigned_abs().min(length as u64) as usize;
    cut(cx, args, if args.int(0) < 0 { length - kept..length } else { 0..kept })
}

/// An end outside the text stands for its end, unless the start is negative.
fn substring(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (start, end, length) = (args.int(0), args.int(1), bytes(args, 2).len() as i64);
    let (from, to) = (start.max(0), if start < 0 || (0..=length).contains(&end) { end } else { length });
    if from > to || to > length {
        return Err(Error::failed(format!("a text of {length} bytes has no part from {start} to {end}")));
    }
    cut(cx, args, from as usize..to as usize)
}

/// At most `most` parts, unless that is negative. An empty separator stands between all characters.
fn split(cx: &mut Context<'_>, args: Args<'_>, most: i64) -> Result<List> {
    let (separator, text) = (bytes(args, 0), args.text(args.all().len() - 1));
    if most == 0 || (separator.is_empty() && text.is_empty()) {
        return Ok(List::typed(Vec::new(), &types::STRINGS));
    }
    let cuts: &mut dyn Iterator<Item = usize> = match separator {
        [] => &mut chars(text.bytes()).skip(1).map(|(range, _)| range.start),
        _ => &mut memmem::find_iter(text.bytes(), separator),
    };
    let (ends, mut start) = (cuts.take(usize::try_from(most).map_or(usize::MAX, |most| most - 1)), 0);
    parts(cx, text, ends.chain([text.len()]).map(|end| std::mem::replace(&mut start, end + separator.len())..end))
}

fn split_to_map(cx: &mut Context<'_>, args: Args<'_>, most: i64) -> Result<Value> {
    let parts = split(cx, args, most)?;
    cx.meter.room_for(parts.len() * size_of::<(Key, Value)>())?;
    let entry = |(index, part): (usize, &Value)| (Key::new(format_smolstr!("_{index}"), Mark::NONE), part.clone());
    let is_secret = args.all()[..args.all().len() - 1].iter().any(Value::is_secret);
    let map = parts.iter().enumerate().map(entry).collect::<Map>().retyped(&types::STRING_MAP);
    cx.marked(map.into(), Mark::NONE.secret_if(is_secret))
}
