//! Reading JSON. Values keep the spans of their text, and complaints are in Go's words, since charts print them.

use crate::unicode::first_char;
use crate::{Buffer, Context, Error, Key, List, Map, Mark, Result, Text, Value, format};

pub(super) fn read(cx: &mut Context<'_>, text: &Text) -> Result<Value> {
    cx.meter.rewrite(text.len())?;
    let mut reader = Reader { cx, text, bytes: text.bytes(), at: 0 };
    let value = reader.value(0)?;
    if reader.next_sign().is_some() { Err(reader.unexpected("after top-level value")) } else { Ok(value) }
}

struct Reader<'r, 'c> {
    cx: &'r mut Context<'c>,
    text: &'r Text,
    bytes: &'r [u8],
    at: usize,
}

impl Reader<'_, '_> {
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    fn eat(&mut self, signs: &[u8]) -> bool {
        let is_there = self.peek().is_some_and(|byte| signs.contains(&byte));
        self.at += usize::from(is_there);
        is_there
    }

    fn next_sign(&mut self) -> Option<u8> {
        while self.eat(b" \t\r\n") {}
        self.peek()
    }

    fn eat_sign(&mut self, sign: u8) -> bool {
        self.next_sign();
        self.eat(&[sign])
    }

    fn mark_from(&mut self, start: usize) -> Mark {
        self.text.mark_of(start..self.at, &mut self.cx.marks)
    }

    fn unexpected(&self, place: &str) -> Error {
        if self.peek().is_some() { self.misspelt(place) } else { Error::failed("unexpected end of JSON input") }
    }

    /// Within a word, Go takes the end of the text for a space.
    fn misspelt(&self, place: &str) -> Error {
        let char = char::from(self.peek().unwrap_or(b' '));
        let shown = format::escape(char, '\'', false).unwrap_or_else(|| char.into());
        Error::failed(format!("invalid character '{shown}' {place}"))
    }

    fn value(&mut self, depth: usize) -> Result<Value> {
        self.cx.meter.visit(depth)?;
        self.cx.meter.allocate(2 * size_of::<Value>())?;
        match self.next_sign() {
            Some(b'{') => self.object(depth),
            Some(b'[') => self.array(depth),
            Some(b'"') => Ok(self.string()?.into()),
            Some(b't') => Ok(Value::Bool(true, self.word("true")?)),
            Some(b'f') => Ok(Value::Bool(false, self.word("false")?)),
            Some(b'n') => Ok(Value::Nil(self.word("null")?)),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => Err(self.unexpected("looking for beginning of value")),
        }
    }

    /// Reads the entries between two brackets, and gives the mark of the first.
    fn entries(&mut self, end: u8, place: &str, mut entry: impl FnMut(&mut Self) -> Result<()>) -> Result<Mark> {
        self.at += 1;
        let (mark, mut is_first) = (self.mark_from(self.at - 1), true);
        while !self.eat_sign(end) {
            if !std::mem::take(&mut is_first) && !self.eat_sign(b',') {
                return Err(self.unexpected(place));
            }
            entry(self)?;
        }
        Ok(mark)
    }

    fn object(&mut self, depth: usize) -> Result<Value> {
        let map = Map::new();
        let mark = self.entries(b'}', "after object key:value pair", |this| {
            if this.next_sign() != Some(b'"') {
                return Err(this.unexpected("looking for beginning of object key string"));
            }
            let key = Key::of(&this.string()?, &mut this.cx.marks);
            if !this.eat_sign(b':') {
                return Err(this.unexpected("after object key"));
            }
            map.insert(key, this.value(depth + 1)?);
            Ok(())
        })?;
        self.cx.meter.allocate(map.size())?;
        Ok(map.written_at(mark).into())
    }

    fn array(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        let mark =
            self.entries(b']', "after array element", |this| this.value(depth + 1).map(|item| items.push(item)))?;
        Ok(List::new(items).written_at(mark).into())
    }

    fn word(&mut self, word: &str) -> Result<Mark> {
        match word.bytes().find(|letter| !self.eat(&[*letter])) {
            Some(letter) => Err(self.misspelt(&format!("in literal {word} (expecting '{}')", char::from(letter)))),
            None => Ok(self.mark_from(self.at - word.len())),
        }
    }

    fn digits(&mut self, place: &str) -> Result<()> {
        let count = self.bytes[self.at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        if count == 0 { Err(self.misspelt(place)) } else { Ok(()) }
    }

    fn number(&mut self) -> Result<Value> {
        let start = self.at;
        self.eat(b"-");
        if !self.eat(b"0") {
            self.digits("in numeric literal")?;
        }
        if self.eat(b".") {
            self.digits("after decimal point in numeric literal")?;
        }
        if self.eat(b"eE") {
            self.eat(b"+-");
            self.digits("in exponent of numeric literal")?;
        }
        let digits = String::from_utf8_lossy(&self.bytes[start..self.at]);
        match digits.parse().ok().filter(|number: &f64| number.is_finite()) {
            Some(number) => {
                let mark = self.mark_from(start);
                Ok(Value::Float(number, self.cx.marks.reread(mark, &digits)))
            }
            None => Err(Error::failed(format!("json: cannot unmarshal number {digits} into Go value of type float64"))),
        }
    }

    fn string(&mut self) -> Result<Text> {
        self.at += 1;
        let (opening, mut copied, mut out) = (self.at, self.at, Buffer::default());
        loop {
            let start = self.at;
            let meant = match self.peek() {
                None | Some(..b' ') => return Err(self.unexpected("in string literal")),
                Some(b'"') => break,
                Some(b'\\') => self.escape()?,
                Some(_) => {
                    let (char, length) = first_char(&self.bytes[start..]);
                    self.at += length;
                    if char.is_some() { continue } else { char::REPLACEMENT_CHARACTER }
                }
            };
            out.push_slice(self.text, copied..start);
            out.push_instead(meant.encode_utf8(&mut [0; 4]), self.text, start..self.at);
            copied = self.at;
        }
        out.push_slice(self.text, copied..self.at);
        self.at += 1;
        let string = if out.is_empty() { Text::new("", self.mark_from(opening - 1)) } else { out.finish() };
        self.cx.meter.allocate(string.own_size())?;
        Ok(string)
    }

    fn escape(&mut self) -> Result<char> {
        self.at += 1;
        if let Some(index) = b"\"\\/bfnrt".iter().position(|letter| self.eat(&[*letter])) {
            return Ok(b"\"\\/\x08\x0c\n\r\t"[index].into());
        } else if !self.eat(b"u") {
            return Err(self.misspelt("in string escape code"));
        }
        let first = self.unit()?;
        let after_first = self.at;
        if (0xd800..0xdc00).contains(&first)
            && self.eat(b"\\")
            && self.eat(b"u")
            && let Some(Ok(char)) = char::decode_utf16([first, self.unit()?]).next()
        {
            return Ok(char);
        }
        self.at = after_first;
        Ok(char::from_u32(first.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn unit(&mut self) -> Result<u16> {
        (0..4).try_fold(0, |unit, _| {
            let digit = self.peek().and_then(|byte| char::from(byte).to_digit(16));
            let digit = digit.ok_or_else(|| self.misspelt("in \\u hexadecimal character escape"))?;
            self.at += 1;
            Ok(unit * 16 + digit as u16)
        })
    }
}
