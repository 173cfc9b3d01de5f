//! Capitals and small letters.

use super::words;
use crate::Param::Text as Str;
use crate::unicode::{chars, is_digit, is_letter, is_lower, is_title, is_upper, to_lower, to_title, to_upper};
use crate::{Args, Context, Function, Result, Value};

pub(in crate::functions) static FUNCTIONS: &[Function] = &[
    Function::computes("upper", &[Str], |cx, args| each_char(cx, args, |_, char| to_upper(char))),
    Function::computes("lower", &[Str], |cx, args| each_char(cx, args, |_, char| to_lower(char))),
    Function::computes("title", &[Str], |cx, args| each_char(cx, args, title)),
    Function::computes("untitle", &[Str], |cx, args| {
        each_char(cx, args, |before, char| if before.is_whitespace() { to_lower(char) } else { char })
    }),
    Function::computes("swapcase", &[Str], |cx, args| each_char(cx, args, swap)),
    Function::computes("camelcase", &[Str], |cx, args| Ok(words::camel_case(&letters(cx, args)?).into())),
    Function::computes("snakecase", &[Str], |cx, args| Ok(words::joined_by(&letters(cx, args)?, '_').into())),
    Function::computes("kebabcase", &[Str], |cx, args| Ok(words::joined_by(&letters(cx, args)?, '-').into())),
];

/// `change` also gets the character before, or a space.
fn each_char(cx: &mut Context<'_>, args: Args<'_>, change: impl Fn(char, char) -> char) -> Result<Value> {
    cx.meter.rewrite(args.text(0).len())?;
    let mut before = ' ';
    let changed = chars(args.text(0).bytes()).map(|(_, char)| change(std::mem::replace(&mut before, char), char));
    Ok(String::from_iter(changed).into())
}

fn letters(cx: &mut Context<'_>, args: Args<'_>) -> Result<Vec<char>> {
    cx.meter.rewrite(args.text(0).len() * size_of::<char>())?;
    Ok(chars(args.text(0).bytes()).map(|(_, char)| char).collect())
}

fn title(before: char, char: char) -> char {
    let is_in_word = before == '_' || is_letter(before) || is_digit(before);
    if !is_in_word && (before.is_ascii() || before.is_whitespace()) { to_title(char) } else { char }
}

fn swap(before: char, char: char) -> char {
    match char {
        _ if is_upper(char) || is_title(char) => to_lower(char),
        _ if !is_lower(char) => char,
        _ if before.is_whitespace() => to_title(char),
        _ => to_upper(char),
    }
}
