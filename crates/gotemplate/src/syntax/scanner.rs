//! A cursor over a template's bytes.

use super::SyntaxError;
use manifestry_value::Code;

pub(super) type Result<T> = std::result::Result<T, SyntaxError>;

pub(super) struct Scanner<'a> {
    pub text: &'a [u8],
    /// The same, unless it is not UTF-8. Checking it whole is quicker than checking each word.
    pub valid: &'a str,
    pub at: usize,
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

impl<'a> Scanner<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected.as_bytes());
        self.at += if found { expected.len() } else { 0 };
        found
    }

    /// Stops before the space of ` -}}`, which belongs to the delimiter.
    pub fn skip_space(&mut self) -> bool {
        let start = self.at;
        while self.peek().is_some_and(is_space) && !self.at_trimming_close() {
            self.at += 1;
        }
        self.at > start
    }

    fn at_trimming_close(&self) -> bool {
        matches!(self.rest(), [space, b'-', b'}', b'}', ..] if is_space(*space))
    }

    pub fn at_close(&self) -> bool {
        self.rest().starts_with(b"}}") || self.at_trimming_close()
    }

    /// Passes the `}}`, and the white space after it if it trims.
    pub fn close(&mut self) -> bool {
        if !self.at_trimming_close() {
            return self.eat("}}");
        }
        self.at += 4;
        self.at += self.rest().iter().take_while(|byte| is_space(**byte)).count();
        true
    }

    /// Letters, digits and underscores; perhaps none.
    pub fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_' || **byte >= 0x80);
        let (rest, mut word) = (&rest[..length.count()], self.valid.get(self.at..).unwrap_or_default());
        if rest.is_ascii() && rest.len() <= word.len() {
            word = &word[..rest.len()];
        } else {
            word = rest.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            word = word.split(|char: char| !char.is_alphanumeric() && char != '_').next().unwrap_or_default();
        }
        self.at += word.len();
        word
    }

    /// A word that nothing is glued to.
    pub fn name(&mut self) -> Result<&'a str> {
        let word = self.word();
        match self.peek() {
            None | Some(b'.' | b',' | b'|' | b':' | b'(' | b')') => Ok(word),
            Some(byte) if is_space(byte) || self.at_close() => Ok(word),
            Some(b'-') => Err(self.error("a name cannot hold `-`; read such a key with `index`: index . \"a-b\"")),
            Some(_) => Err(self.unexpected("after a name")),
        }
    }

    pub fn error(&self, message: impl Into<String>) -> SyntaxError {
        self.error_at(self.at, message)
    }

    pub fn error_at(&self, at: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError { code: Code::Syntax, message: message.into(), at: at as u32 }
    }

    pub fn unexpected(&self, place: &str) -> SyntaxError {
        let rest = self.rest();
        match String::from_utf8_lossy(&rest[..rest.len().min(4)]).chars().next() {
            None => self.error("the text ends inside an action; close it with `}}`"),
            Some(_) if self.at_close() => self.error(format!("unexpected `}}}}` {place}")),
            Some(char) => self.error(format!("unexpected {char:?} {place}")),
        }
    }
}
