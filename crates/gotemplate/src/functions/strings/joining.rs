//! Making one string of several: quoting, joining, indenting and replacing.

use memchr::{memchr_iter, memmem};

use super::to_string;
use crate::Param::{self, Any, Text as Str};
use crate::unicode::chars;
use crate::{Args, Buffer, Context, Error, Function, List, Result, Text, Value, format, types};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::moves("hello", &[], |_, _| Ok("Hello!".into())),
    Function::moves("toString", &[Any], |cx, args| Ok(to_string(cx, args.any(0))?.into())),
    Function::moves("toStrings", &[Any], |cx, args| Ok(list_of(to_strings(cx, args.any(0))?))),
    Function::moves("sortAlpha", &[Any], sort),
    Function::moves("quote", &[], |cx, args| spaced(cx, args, quote)).variadic(Any),
    Function::moves("squote", &[], |cx, args| spaced(cx, args, single_quote)).variadic(Any),
    Function::moves("cat", &[], |cx, args| spaced(cx, args, print)).variadic(Any),
    Function::moves("join", &[Str, Any], join),
    Function::moves("indent", &[Param::INT, Str], |cx, args| indent(cx, args, "")),
    Function::moves("nindent", &[Param::INT, Str], |cx, args| indent(cx, args, "\n")),
    Function::moves("repeat", &[Param::INT, Str], repeat),
    Function::moves("replace", &[Str, Str, Str], replace),
    Function::moves("plural", &[Str, Str, Param::INT], |cx, args| {
        cx.chosen_by(args.any(usize::from(args.int(2) != 1)).clone(), &args.all()[2..])
    }),
];

/// The items of a list that are not nil, or any other value as the only item.
fn to_strings(cx: &mut Context<'_>, value: &Value) -> Result<Vec<Text>> {
    let items = match value {
        Value::List(list) => &list[..],
        Value::Bytes(bytes) => &cx.list_of_bytes(bytes)?[..],
        _ => std::slice::from_ref(value),
    };
    let convert = |item: &Value| {
        let text = to_string(cx, item)?;
        cx.meter.spend(1)?;
        cx.meter.allocate(if item.as_text().is_some() { 0 } else { text.own_size() })?;
        Ok(text)
    };
    items.iter().filter(|item| !item.is_nil()).map(convert).collect()
}

fn list_of(texts: Vec<Text>) -> Value {
    List::typed(texts.into_iter().map(Value::Text).collect(), &types::STRINGS).into()
}

fn sort(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut texts = if args.any(0).is_nil() { vec![to_string(cx, args.any(0))?] } else { to_strings(cx, args.any(0))? };
    let rounds = texts.len().max(1).ilog2() as usize;
    cx.meter.scan(rounds * texts.iter().map(|text| 8 + text.len()).sum::<usize>())?;
    texts.sort_by(|one, other| one.bytes().cmp(other.bytes()));
    Ok(list_of(texts))
}

type Write = fn(&mut Context<'_>, &mut Buffer, &Value) -> Result<()>;

/// The arguments that are not nil, with spaces between them.
fn spaced(cx: &mut Context<'_>, args: Args<'_>, write: Write) -> Result<Value> {
    let mut out = Buffer::with_capacity(32);
    for (index, value) in args.all().iter().filter(|value| !value.is_nil()).enumerate() {
        out.push(if index == 0 { "" } else { " " });
        write(cx, &mut out, value)?;
        cx.meter.room_for(out.size())?;
    }
    Ok(out.finish().into())
}

fn quote(cx: &mut Context<'_>, out: &mut Buffer, value: &Value) -> Result<()> {
    let text = to_string(cx, value)?;
    cx.meter.rewrite(text.len())?;
    format::push_quoted(out, &text, false);
    Ok(())
}

fn single_quote(cx: &mut Context<'_>, out: &mut Buffer, value: &Value) -> Result<()> {
    let text = format::to_text(cx, value)?;
    out.push_marked("'", text.mark_if_empty());
    out.push_text(&text);
    out.push_marked("'", text.mark_if_empty());
    Ok(())
}

fn print(cx: &mut Context<'_>, out: &mut Buffer, value: &Value) -> Result<()> {
    out.push_text(&format::to_text(cx, value)?);
    Ok(())
}

fn join(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut out = Buffer::default();
    for (index, text) in to_strings(cx, args.any(1))?.iter().enumerate() {
        if index > 0 {
            out.push_text(args.text(0));
        }
        out.push_text(text);
        cx.meter.room_for(out.size())?;
    }
    Ok(out.finish().into())
}

fn count(args: Args<'_>) -> Result<usize> {
    usize::try_from(args.int(0)).map_err(|_| Error::failed(format!("the count {} is negative", args.int(0))))
}

fn indent(cx: &mut Context<'_>, args: Args<'_>, lead: &str) -> Result<Value> {
    let (width, text) = (count(args)?, args.text(1));
    let (bytes, lines) = (text.bytes(), 1 + memchr_iter(b'\n', text.bytes()).count());
    let size = width.saturating_mul(lines).saturating_add(lead.len() + bytes.len());
    cx.meter.room_for(size)?;
    cx.meter.spend(lines / 4)?;
    let mut out = Buffer::with_capacity(size);
    out.push(lead);
    out.push_spaces(width);
    for piece in text.pieces(0..bytes.len()) {
        let (stretch, mut start) = (&bytes[piece.range], 0);
        for at in memchr_iter(b'\n', stretch) {
            out.push_at(&stretch[start..=at], piece.mark, piece.site.after(start));
            out.push_spaces(width);
            cx.meter.room_for(out.size())?;
            start = at + 1;
        }
        out.push_at(&stretch[start..], piece.mark, piece.site.after(start));
    }
    cx.chosen_by(out.finish().into(), &args.all()[..1])
}

fn repeat(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (count, text) = (count(args)?, args.text(1));
    cx.meter.room_for(text.len().saturating_mul(count))?;
    let repeated = Text::from_bytes(text.bytes().repeat(count), text.mark(&mut cx.marks));
    cx.chosen_by(repeated.into(), &args.all()[..1])
}

/// An empty text is found before each character, and at the end.
fn replace(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (old, new, text) = (args.text(0).bytes(), args.text(1), args.text(2));
    let found: &mut dyn Iterator<Item = usize> = match old {
        [] => &mut chars(text.bytes()).map(|(range, _)| range.start).chain([text.len()]),
        [byte] => &mut memchr_iter(*byte, text.bytes()),
        _ => &mut memmem::find_iter(text.bytes(), old),
    };
    let (mut out, mut copied) = (None, 0);
    for at in found {
        let out = out.get_or_insert_with(|| Buffer::with_capacity(text.len()));
        out.push_slice(text, copied..at);
        out.push_text(new);
        copied = at + old.len();
        cx.meter.spend(1)?;
        cx.meter.room_for(out.size())?;
    }
    out.iter_mut().for_each(|out| out.push_slice(text, copied..text.len()));
    cx.chosen_by(out.map_or_else(|| text.clone(), Buffer::finish).into(), &args.all()[..1])
}
