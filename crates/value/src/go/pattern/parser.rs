//! From a pattern to its tree.

use regex_syntax::hir::ClassUnicode;

use super::classes::{self, Set, between, is_word};
use super::{Error, Meter};

type Result<T> = std::result::Result<T, Error>;

/// Go's bound on nesting, and on the product of counts that lie within each other.
const MOST: usize = 1000;

#[derive(Debug, Clone, Copy)]
pub(super) enum Place {
    Start,
    End,
    LineStart,
    LineEnd,
    WordEdge(bool),
}

pub(super) enum Node {
    Char(char),
    /// Its number among the tree's sets.
    Set(usize),
    At(Place),
    Group(usize, Box<Node>),
    Row(Vec<Node>),
    Either(Vec<Node>),
    Repeat {
        node: Box<Node>,
        least: usize,
        most: Option<usize>,
        is_greedy: bool,
    },
}

pub(super) struct Tree {
    pub root: Node,
    pub sets: Vec<Set>,
    /// With the whole match as group 0.
    pub groups: usize,
    pub names: Vec<(String, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Flags {
    folds_case: bool,
    has_lines: bool,
    dot_takes_all: bool,
    is_lazy: bool,
}

struct Parser<'p, M> {
    rest: &'p str,
    flags: Flags,
    tree: Tree,
    meter: &'p mut M,
}

pub(super) fn parse(pattern: &[u8], meter: &mut impl Meter) -> Result<Tree> {
    meter.spend(pattern.len().saturating_mul(4))?;
    let rest = str::from_utf8(pattern).map_err(|_| Error::Invalid("it is not UTF-8"))?;
    let tree = Tree { root: Node::Row(Vec::new()), sets: Vec::new(), groups: 1, names: Vec::new() };
    let mut parser = Parser { rest, flags: Flags::default(), tree, meter };
    let root = parser.choices(0)?;
    match parser.rest {
        "" if root.copies() <= MOST => Ok(Tree { root, ..parser.tree }),
        "" => Err(Error::Invalid("it repeats something more than 1000 times")),
        _ => Err(Error::Invalid("a `)` has no `(`")),
    }
}

impl Node {
    /// How often its most repeated part is written out.
    fn copies(&self) -> usize {
        match self {
            Self::Char(_) | Self::Set(_) | Self::At(_) => 1,
            Self::Group(_, node) => node.copies(),
            Self::Row(nodes) | Self::Either(nodes) => nodes.iter().map(Self::copies).max().unwrap_or(1),
            Self::Repeat { node, least, most, .. } => most.unwrap_or((*least).max(1)).saturating_mul(node.copies()),
        }
    }
}

impl<'p, M: Meter> Parser<'p, M> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).inspect(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self, if_none: &'static str) -> Result<char> {
        let char = self.rest.chars().next().ok_or(Error::Invalid(if_none))?;
        self.rest = &self.rest[char.len_utf8()..];
        Ok(char)
    }

    /// What stands before `end`, if that comes.
    fn until(&mut self, end: &str) -> Result<Option<&'p str>> {
        let found = self.rest.split_once(end);
        self.meter.scan(found.map_or(self.rest, |(before, _)| before).len())?;
        Ok(found.inspect(|(_, rest)| self.rest = rest).map(|(before, _)| before))
    }

    fn choices(&mut self, depth: usize) -> Result<Node> {
        if depth > MOST {
            return Err(Error::Invalid("it nests deeper than 1000 levels"));
        }
        let mut choices = vec![self.row(depth)?];
        while self.eat("|") {
            choices.push(self.row(depth)?);
        }
        Ok(Node::Either(choices))
    }

    fn row(&mut self, depth: usize) -> Result<Node> {
        let (mut row, mut repeats_in_turn) = (Vec::new(), 0);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let Some((least, most)) = self.count() else {
                let before = row.len();
                self.item(&mut row, depth)?;
                // Flags alone may stand between two counts, which then nest without brackets.
                repeats_in_turn = if row.len() > before { 0 } else { repeats_in_turn };
                continue;
            };
            let is_greedy = self.eat("?") == self.flags.is_lazy;
            repeats_in_turn += 1;
            if repeats_in_turn > 2 || self.count().is_some() || most.is_some_and(|most| most < least) {
                return Err(Error::Invalid("a repetition is doubled, or its counts are in the wrong order"));
            }
            let node = Box::new(row.pop().ok_or(Error::Invalid("a repetition has nothing before it"))?);
            row.push(Node::Repeat { node, least, most, is_greedy });
        }
        Ok(Node::Row(row))
    }

    /// A `{` that starts no count stands for itself.
    fn count(&mut self) -> Option<(usize, Option<usize>)> {
        let signs = [("*", 0, None), ("+", 1, None), ("?", 0, Some(1))];
        if let Some((_, least, most)) = signs.into_iter().find(|(sign, ..)| self.eat(sign)) {
            return Some((least, most));
        }
        let inner = self.rest.strip_prefix('{')?;
        let (inner, rest) = inner.split_at(inner.find(|char: char| !char.is_ascii_digit() && char != ',')?);
        let number = |digits: &str| match digits.as_bytes() {
            [b'0'] | [b'1'..=b'9', ..] if !digits.contains(',') => Some(digits.parse().unwrap_or(usize::MAX)),
            _ => None,
        };
        let (least, most) = inner.split_once(',').unwrap_or((inner, inner));
        let count = (number(least)?, if most.is_empty() { None } else { Some(number(most)?) });
        self.rest = rest.strip_prefix('}')?;
        Some(count)
    }

    fn item(&mut self, row: &mut Vec<Node>, depth: usize) -> Result<()> {
        let Flags { has_lines, dot_takes_all, .. } = self.flags;
        let places = [
            ("^", if has_lines { Place::LineStart } else { Place::Start }),
            ("$", if has_lines { Place::LineEnd } else { Place::End }),
            (r"\A", Place::Start),
            (r"\z", Place::End),
            (r"\b", Place::WordEdge(true)),
            (r"\B", Place::WordEdge(false)),
        ];
        if let Some((_, place)) = places.into_iter().find(|(sign, _)| self.eat(sign)) {
            row.push(Node::At(place));
        } else if self.eat("(") {
            row.extend(self.group(depth)?);
        } else if self.eat(r"\Q") {
            for char in self.until(r"\E")?.unwrap_or_else(|| std::mem::take(&mut self.rest)).chars() {
                row.push(self.literal(char)?);
            }
        } else if self.eat(".") {
            let mut class = if dot_takes_all { ClassUnicode::empty() } else { between('\n', '\n') };
            class.negate();
            row.push(self.set(class)?);
        } else if let Some(class) = if self.eat("[") { Some(self.brackets()?) } else { self.escaped_class()? } {
            row.push(self.set(class)?);
        } else {
            let char = self.char()?;
            row.push(self.literal(char)?);
        }
        Ok(())
    }

    fn set(&mut self, class: ClassUnicode) -> Result<Node> {
        self.meter.allocate(size_of::<Set>() + size_of_val(class.ranges()))?;
        self.tree.sets.push(Set::new(class));
        Ok(Node::Set(self.tree.sets.len() - 1))
    }

    fn adjusted(&mut self, class: ClassUnicode, is_negated: bool) -> Result<ClassUnicode> {
        Ok(classes::adjusted(class, self.flags.folds_case, is_negated, self.meter)?)
    }

    fn literal(&mut self, char: char) -> Result<Node> {
        if !self.flags.folds_case {
            return Ok(Node::Char(char));
        }
        let cases = self.adjusted(between(char, char), false)?;
        self.set(cases)
    }

    /// Nothing for flags alone, which hold to the end of the group around them.
    fn group(&mut self, depth: usize) -> Result<Option<Node>> {
        let (outer, mut number) = (self.flags, Some(self.tree.groups));
        if self.eat("?P<") || self.eat("?<") {
            let name = self.until(">")?.filter(|name| !name.is_empty() && name.bytes().all(|byte| is_word(&byte)));
            let name = name.ok_or(Error::Invalid("a group's name is not a word, and Go cannot look behind"))?;
            self.tree.names.push((name.into(), self.tree.groups));
        } else if self.eat("?") {
            if self.read_flags()? == ')' {
                return Ok(None);
            }
            number = None;
        }
        self.tree.groups += usize::from(number.is_some());
        let inner = self.choices(depth + 1)?;
        self.flags = outer;
        self.next("a `(` has no `)`")?;
        Ok(Some(if let Some(number) = number { Node::Group(number, Box::new(inner)) } else { inner }))
    }

    /// Gives the sign that ends them.
    fn read_flags(&mut self) -> Result<char> {
        let (mut is_set, mut last) = (true, '?');
        loop {
            let sign = self.next("a `(` has no `)`")?;
            match sign {
                'i' => self.flags.folds_case = is_set,
                'm' => self.flags.has_lines = is_set,
                's' => self.flags.dot_takes_all = is_set,
                'U' => self.flags.is_lazy = is_set,
                '-' if is_set => is_set = false,
                ':' | ')' if last != '-' => return Ok(sign),
                _ => return Err(Error::Invalid("after `(?` Go takes only a name or the flags i, m, s and U")),
            }
            last = sign;
        }
    }

    fn brackets(&mut self) -> Result<ClassUnicode> {
        let (is_negated, mut ranges, mut is_first) = (self.eat("^"), Vec::new(), true);
        while std::mem::take(&mut is_first) || !self.eat("]") {
            let class = match self.posix_class()? {
                Some(class) => class,
                None if let Some(class) = self.escaped_class()? => class,
                None => {
                    let first = self.char()?;
                    let last = if !self.rest.starts_with("-]") && self.eat("-") { self.char()? } else { first };
                    if last < first {
                        return Err(Error::Invalid("a range of characters runs backwards"));
                    }
                    self.adjusted(between(first, last), false)?
                }
            };
            ranges.extend_from_slice(class.ranges());
        }
        Ok(classes::adjusted(ClassUnicode::new(ranges), false, is_negated, self.meter)?)
    }

    fn posix_class(&mut self) -> Result<Option<ClassUnicode>> {
        let start = self.rest;
        let Some(name) = (if self.eat("[:") { self.until(":]")? } else { None }) else {
            self.rest = start;
            return Ok(None);
        };
        let class = classes::ascii(name.strip_prefix('^').unwrap_or(name)).filter(|_| !name.contains('\\'));
        self.adjusted(class.ok_or(Error::Invalid("it names an unknown class"))?, name.starts_with('^')).map(Some)
    }

    /// Such as `\d` or `\p{Greek}`.
    fn escaped_class(&mut self) -> Result<Option<ClassUnicode>> {
        let [b'\\', letter @ (b'd' | b'D' | b's' | b'S' | b'w' | b'W' | b'p' | b'P'), ..] = *self.rest.as_bytes()
        else {
            return Ok(None);
        };
        let (escape, mut is_negated) = (self.rest[..2].to_ascii_lowercase(), letter.is_ascii_uppercase());
        self.rest = &self.rest[2..];
        let class = if escape != r"\p" {
            classes::ascii(&escape)
        } else if self.eat("{") {
            is_negated ^= self.eat("^");
            self.until("}")?.and_then(classes::unicode)
        } else {
            classes::unicode(&self.next("it ends within an escape")?.to_string())
        };
        self.meter.spend(32)?;
        self.adjusted(class.ok_or(Error::Unknown("it names an unknown class"))?, is_negated).map(Some)
    }

    /// A character, or the escape of one.
    fn char(&mut self) -> Result<char> {
        if !self.eat("\\") {
            return self.next("a `[` has no `]`");
        }
        let octal = self.rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
        let (digits, base) = if octal > 1 || self.rest.starts_with('0') {
            (self.digits(octal), 8)
        } else if self.eat("x{") {
            (self.until("}")?, 16)
        } else if self.eat("x") {
            (self.digits(2), 16)
        } else {
            return match self.next("it ends with a `\\`")? {
                letter if let Some(index) = "atnvfr".find(letter) => Ok(b"\x07\t\n\x0b\x0c\r"[index].into()),
                sign if sign.is_ascii() && !sign.is_ascii_alphanumeric() => Ok(sign),
                _ => Err(Error::Invalid("it has an escape that Go does not know")),
            };
        };
        let code =
            digits.filter(|digits| !digits.starts_with('+')).and_then(|digits| u32::from_str_radix(digits, base).ok());
        code.and_then(char::from_u32).ok_or(Error::Unknown("an escape gives no character"))
    }

    fn digits(&mut self, count: usize) -> Option<&'p str> {
        let (digits, rest) = self.rest.split_at_checked(count)?;
        self.rest = rest;
        Some(digits)
    }
}
