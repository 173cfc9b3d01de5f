//! The format string of `printf`. As in Go, a mistake in it is printed and is no error.

use super::printer::{Printer, Spec};
use crate::{Buffer, Change, Context, Mark, Result, Text, Value};

/// Go ignores a larger width or precision.
const WIDEST: usize = 1_000_000;

struct Format<'f> {
    bytes: &'f [u8],
    at: usize,
    values: &'f [Value],
    next: usize,
    /// An `[n]` was seen, so values may rightly stay unused.
    is_reordered: bool,
    has_bad_index: bool,
}

pub(crate) fn sprintf(cx: &mut Context<'_>, text: &Text, values: &[Value]) -> Result<Text> {
    let mut format = Format { bytes: text.bytes(), at: 0, values, next: 0, is_reordered: false, has_bad_index: false };
    let mut out = Buffer::with_capacity(text.len() + 32);
    while let Some(length) = memchr::memchr(b'%', &format.bytes[format.at..]) {
        let start = format.at + length;
        out.push_slice(text, format.at..start);
        format.at = start + 1;
        cx.meter.spend(1)?;
        let (spec, verb, mistakes) = format.directive();
        // What is printed here repeats the directive, which may be part of a secret.
        let mark = text.mark_of(start..format.at, &mut cx.marks);
        out.push_marked(mistakes, mark);
        let mut complain = |complaint: &str| out.push_marked(complaint, cx.marks.altered(mark, Change::Misformatted));
        match verb {
            None => complain("%!(NOVERB)"),
            Some('%') => out.push_marked("%", mark),
            Some(verb) if format.has_bad_index => complain(&format!("%!{verb}(BADINDEX)")),
            Some(verb) if format.next >= values.len() => complain(&format!("%!{verb}(MISSING)")),
            Some(verb) => {
                format.next += 1;
                let mut own = Buffer::default();
                Printer { cx, out: if mark.is_secret() { &mut own } else { &mut out }, spec }.value(
                    &values[format.next - 1],
                    verb,
                    0,
                )?;
                if mark.is_secret() {
                    out.push_text(&own.finish().marked(Mark::NONE.secret_if(true), &mut cx.marks));
                    cx.meter.room_for(out.size())?;
                }
            }
        }
    }
    out.push_slice(text, format.at..text.len());
    if !format.is_reordered && format.next < values.len() {
        for (index, value) in values[format.next..].iter().enumerate() {
            let mark = value.mark(&mut cx.marks);
            out.push_marked(if index == 0 { "%!(EXTRA " } else { ", " }, cx.marks.altered(mark, Change::Misformatted));
            Printer { cx, out: &mut out, spec: Spec::default() }.with_type(value)?;
        }
        out.push(")");
    }
    Ok(out.finish())
}

impl Format<'_> {
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.bytes.get(self.at) == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// What follows a `%`, and what Go prints for a `*` that has no number.
    fn directive(&mut self) -> (Spec, Option<char>, String) {
        let (mut spec, mut mistakes) = (Spec::default(), String::new());
        self.has_bad_index = false;
        while let Some(flag) = self.bytes.get(self.at) {
            match flag {
                b'#' => spec.sharp = true,
                b'0' => spec.zero = true,
                b'+' => spec.plus = true,
                b'-' => spec.minus = true,
                b' ' => spec.space = true,
                _ => break,
            }
            self.at += 1;
        }
        let mut is_indexed = self.index();
        if self.eat(b'*') {
            let width = self.star();
            mistakes.push_str(if width.is_none() { "%!(BADWIDTH)" } else { "" });
            spec.minus |= width.is_some_and(|width| width < 0);
            (spec.width, is_indexed) = (width.unwrap_or(0).unsigned_abs() as usize, false);
        } else if let Some(width) = self.number() {
            spec.width = width;
            self.has_bad_index |= is_indexed;
        }
        if self.at + 1 < self.bytes.len() && self.eat(b'.') {
            self.has_bad_index |= is_indexed;
            is_indexed = self.index();
            if self.eat(b'*') {
                (spec.precision, is_indexed) = (self.star().and_then(|number| usize::try_from(number).ok()), false);
                mistakes.push_str(if spec.precision.is_none() { "%!(BADPREC)" } else { "" });
            } else {
                spec.precision = Some(self.number().unwrap_or(0));
            }
        }
        if !is_indexed {
            self.index();
        }
        let (verb, length) = bstr::decode_utf8(&self.bytes[self.at..]);
        self.at += length;
        spec.zero &= !spec.minus;
        if verb == Some('v') {
            (spec.as_source, spec.with_names) = (std::mem::take(&mut spec.sharp), std::mem::take(&mut spec.plus));
        }
        (spec, (length > 0).then(|| verb.unwrap_or(char::REPLACEMENT_CHARACTER)), mistakes)
    }

    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let Some(digit) = self.bytes.get(self.at).filter(|byte| byte.is_ascii_digit()) {
            if number.is_some_and(|number| number > WIDEST) {
                self.at = self.bytes.len();
                return None;
            }
            number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
            self.at += 1;
        }
        number
    }

    /// The next value as a width or precision.
    fn star(&mut self) -> Option<i64> {
        let value = self.values.get(self.next)?;
        self.next += 1;
        if let Value::Int(number, ..) = value {
            Some(*number).filter(|number| number.unsigned_abs() <= WIDEST as u64)
        } else {
            None
        }
    }

    /// Reads an `[n]`, and says whether there was one with a number in it.
    fn index(&mut self) -> bool {
        if !self.eat(b'[') {
            return false;
        }
        self.is_reordered = true;
        let rest = &self.bytes[self.at..];
        let inner =
            memchr::memchr(b']', &rest[..rest.len().min(4096)]).filter(|_| rest.len() > 1).map(|end| &rest[..end]);
        self.at += inner.map_or(0, |inner| inner.len() + 1);
        let digits = inner.filter(|inner| inner.iter().all(u8::is_ascii_digit));
        let number: Option<usize> = digits.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok());
        match number.and_then(|number| number.checked_sub(1)).filter(|index| *index < self.values.len()) {
            Some(index) => self.next = index,
            None => self.has_bad_index = true,
        }
        number.is_some()
    }
}
