//! Making text shorter or narrower.

use memchr::{memchr, memrchr};

use crate::Param::{self, Text as Str};
use crate::{Args, Buffer, Context, Function, Mark, Result, Text, Value};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::computes("abbrev", &[Param::INT, Str], |_, args| Ok(abbreviate(args.text(1), 0, args.int(0)))),
    Function::computes("abbrevboth", &[Param::INT, Param::INT, Str], |_, args| {
        Ok(abbreviate(args.text(2), args.int(0), args.int(1)))
    }),
    Function::moves("wrap", &[Param::INT, Str], |cx, args| wrap(cx, args, &"".into(), false)),
    Function::moves("wrapWith", &[Param::INT, Str, Str], |cx, args| wrap(cx, args, args.text(1), true)),
    Function::computes("nospace", &[Str], without_spaces),
    Function::computes("initials", &[Str], initials),
];

/// At most `width` bytes, from about `offset` on, with dots for what is left out.
fn abbreviate(text: &Text, offset: i64, width: i64) -> Value {
    let bytes = text.bytes();
    if width < if offset > 0 { 7 } else { 4 } || bytes.len() as i64 <= width {
        return text.clone().into();
    }
    let room = width as usize - 3;
    let parts: [&[u8]; 3] = match (offset.max(0) as usize).min(bytes.len() - room) {
        0..=4 => [b"", &bytes[..room], b"..."],
        start if start + room < bytes.len() => [b"...", &bytes[start..start + room - 3], b"..."],
        start => [b"...", &bytes[start..], b""],
    };
    Text::from_bytes(parts.concat(), Mark::NONE).into()
}

fn wrap(cx: &mut Context<'_>, args: Args<'_>, line_end: &Text, cuts_words: bool) -> Result<Value> {
    let (width, text) = (args.int(0).max(1) as usize, args.text(args.all().len() - 1));
    let (bytes, line_end) = (text.bytes(), if line_end.is_empty() { &"\n".into() } else { line_end });
    let (mut out, mut start) = (Buffer::default(), 0);
    cx.meter.rewrite(bytes.len())?;
    while bytes.len() - start > width {
        let line = &bytes[start..];
        if line[0] == b' ' {
            start += 1;
            continue;
        }
        let (length, skipped) = match memrchr(b' ', &line[..=width]) {
            Some(space) => (space, 1),
            None if cuts_words => (width, 0),
            None if let Some(space) = memchr(b' ', line) => (space, 1),
            None => break,
        };
        out.push_slice(text, start..start + length);
        out.push_text(line_end);
        cx.meter.spend(1)?;
        cx.meter.room_for(out.size())?;
        start += length + skipped;
    }
    out.push_slice(text, start..bytes.len());
    cx.chosen_by(out.finish().into(), &args.all()[..1])
}

/// Helm takes each byte for a character of Latin-1 in these two functions.
fn is_space(byte: &u8) -> bool {
    char::from(*byte).is_whitespace()
}

fn without_spaces(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let bytes = args.text(0).bytes();
    cx.meter.rewrite(bytes.len())?;
    if !bytes.iter().any(is_space) {
        return Ok(args.any(0).clone());
    }
    Ok(String::from_iter(bytes.iter().filter(|byte| !is_space(byte)).map(|byte| char::from(*byte))).into())
}

fn initials(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    cx.meter.rewrite(args.text(0).len())?;
    Ok(String::from_iter(args.text(0).bytes().split(is_space).filter_map(|word| Some(char::from(*word.first()?))))
        .into())
}
