//! Go's own escapes for HTML, JavaScript and a URL's query.

use percent_encoding::percent_encode;
use smol_str::{SmolStr, format_smolstr};

use super::urls::ALL_BUT_UNRESERVED;
use crate::Param::Any;
use crate::unicode::push_escaped;
use crate::{Args, Buffer, Context, Function, Result, Text, Value, format};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::moves("html", &[], |cx, args| escaped(cx, args, html)).variadic(Any),
    Function::moves("js", &[], |cx, args| escaped(cx, args, javascript)).variadic(Any),
    Function::moves("urlquery", &[], query).variadic(Any),
];

fn printed(cx: &mut Context<'_>, args: Args<'_>) -> Result<Text> {
    let shown = |value: &Value| if value.is_nil() { "<no value>".into() } else { value.clone() };
    let text = format::sprint(cx, &Vec::from_iter(args.all().iter().map(shown)), false)?;
    cx.meter.rewrite(text.len())?;
    Ok(text)
}

fn escaped(cx: &mut Context<'_>, args: Args<'_>, escape: fn(char) -> Option<SmolStr>) -> Result<Value> {
    let mut out = Buffer::default();
    push_escaped(&mut out, &printed(cx, args)?, |char| escape(char?));
    Ok(out.finish().into())
}

fn html(char: char) -> Option<SmolStr> {
    Some(SmolStr::new_static(match char {
        '\0' => "\u{fffd}",
        '"' => "&#34;",
        '\'' => "&#39;",
        '&' => "&amp;",
        '<' => "&lt;",
        '>' => "&gt;",
        _ => return None,
    }))
}

fn javascript(char: char) -> Option<SmolStr> {
    match char {
        '\\' | '\'' | '"' => Some(SmolStr::from_iter(['\\', char])),
        _ if "<>&=".contains(char) || (char != '\x7f' && !format::is_printable(char)) => {
            Some(format_smolstr!("\\u{:04X}", char as u32))
        }
        _ => None,
    }
}

fn query(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let text = printed(cx, args)?;
    let parts = percent_encode(text.bytes(), ALL_BUT_UNRESERVED).map(|part| if part == "%20" { "+" } else { part });
    Ok(Text::new(String::from_iter(parts), text.mark(&mut cx.marks)).into())
}
