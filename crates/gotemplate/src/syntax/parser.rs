//! Text, comments, and the actions that give a template its structure.

use std::collections::HashMap;

use smol_str::SmolStr;

use super::scanner::{Result, Scanner, is_space};
use super::{
    Branch, Command, Definition, Invocation, Operand, Parsed, Pipeline, Statement, SyntaxError, Term, Variable,
};
use crate::Function;
use manifestry_value::Code;

const MAX_NESTING: usize = 500;
/// Of the trees of one text, and of all a chart's files.
pub(crate) const MAX_SIZE: usize = 128 << 20;
/// What an operand, field or statement takes, with its share of the lists that hold it.
const PART_SIZE: usize = 160;

/// The text may call `functions` besides Helm's.
pub(crate) fn parse(text: &[u8], functions: &'static [Function]) -> Result<Parsed> {
    let mut parser = Parser {
        functions,
        scanner: Scanner { text, valid: str::from_utf8(text).unwrap_or_default(), at: 0 },
        variables: HashMap::from_iter([("", Variable::ROOT)]),
        scope: Scope::default(),
        definitions: Vec::new(),
        defined: HashMap::default(),
        open: Open::default(),
        depth: 0,
        size: 0,
        opening: memchr::memmem::Finder::new("{{"),
    };
    match parser.statements()? {
        (body, Ending::Text, _) => {
            Ok(Parsed { is_blank: is_blank(&body, text), body, definitions: parser.definitions, size: parser.size })
        }
        (_, _, at) => Err(parser.scanner.error_at(at, "there is no `if`, `with`, `range` or `define` open here")),
    }
}

pub(super) struct Parser<'a> {
    pub scanner: Scanner<'a>,
    pub functions: &'static [Function],
    pub variables: HashMap<&'a str, Variable, foldhash::fast::RandomState>,
    pub scope: Scope,
    pub open: Open,
    definitions: Vec<Definition>,
    defined: HashMap<SmolStr, usize, foldhash::fast::RandomState>,
    depth: usize,
    size: usize,
    opening: memchr::memmem::Finder<'static>,
}

/// The items of all lists that are not complete yet. Each list is then allocated once, at its size, which halves a tree.
#[derive(Default)]
pub(super) struct Open {
    statements: Vec<Statement>,
    pub commands: Vec<Command>,
    pub arguments: Vec<Operand>,
    pub fields: Vec<SmolStr>,
}

/// What may be used at a place within one template.
#[derive(Default)]
pub(super) struct Scope {
    declared: Vec<Variable>,
    /// How often each variable is in `declared`, so that a look-up takes no search.
    counts: HashMap<u32, u32, foldhash::fast::RandomState>,
    loops: usize,
}

impl Scope {
    pub fn declare(&mut self, variable: Variable) {
        self.declared.push(variable);
        *self.counts.entry(variable.0).or_default() += 1;
    }

    pub fn has(&self, variable: Variable) -> bool {
        variable == Variable::ROOT || self.counts.get(&variable.0).is_some_and(|count| *count > 0)
    }

    fn keep(&mut self, length: usize) {
        for variable in self.declared.drain(length..) {
            self.counts.entry(variable.0).and_modify(|count| *count -= 1);
        }
    }
}

#[derive(PartialEq)]
enum Ending {
    Text,
    End,
    /// The scanner is just after the word.
    Else,
}

fn is_blank(body: &[Statement], text: &[u8]) -> bool {
    body.iter().all(|statement| match statement {
        Statement::Text(range) => {
            let bytes = text[range.start as usize..range.end as usize].trim_ascii();
            bytes
                .first()
                .is_none_or(|first| !first.is_ascii_graphic() && String::from_utf8_lossy(bytes).trim().is_empty())
        }
        _ => false,
    })
}

impl Parser<'_> {
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            let error = self.scanner.error("this nests deeper than the limit of 500 levels");
            return Err(SyntaxError { code: Code::LimitExceeded, ..error });
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub(super) fn count_part(&mut self) -> Result<()> {
        self.size += PART_SIZE;
        if self.size > MAX_SIZE {
            let error = self.scanner.error("the templates have more than the limit of 800,000 actions and operands");
            return Err(SyntaxError { code: Code::LimitExceeded, ..error });
        }
        Ok(())
    }

    /// Up to the next `end` or `else`, whose position is given too.
    fn statements(&mut self) -> Result<(Box<[Statement]>, Ending, usize)> {
        let first = self.open.statements.len();
        let (ending, at) = self.add_statements()?;
        Ok((self.open.statements.drain(first..).collect(), ending, at))
    }

    fn add_statements(&mut self) -> Result<(Ending, usize)> {
        while self.text() {
            self.count_part()?;
            if self.scanner.rest().starts_with(b"/*") {
                self.comment()?;
                continue;
            }
            self.scanner.skip_space();
            let start = self.scanner.at;
            let keyword = if self.scanner.peek().is_some_and(|byte| byte.is_ascii_lowercase()) {
                self.scanner.name()?
            } else {
                ""
            };
            let statement = match keyword {
                "end" => return self.close().map(|()| (Ending::End, start)),
                "else" => return Ok((Ending::Else, start)),
                "if" | "with" | "range" => self.branch(keyword, start)?,
                "define" if self.depth > 0 => {
                    return Err(self
                        .scanner
                        .error_at(start, "`define` cannot stand inside another block; is an `end` missing above?"));
                }
                "define" => {
                    let name = self.template_name()?;
                    self.close()?;
                    self.definition(name, start)?;
                    continue;
                }
                "template" | "block" => self.invocation(keyword, start)?,
                "break" | "continue" if self.scope.loops == 0 => {
                    return Err(self.scanner.error_at(start, format!("`{keyword}` can only stand inside a `range`")));
                }
                "break" | "continue" => {
                    self.close()?;
                    if keyword == "break" { Statement::Break } else { Statement::Continue }
                }
                _ => {
                    self.scanner.at = start;
                    Statement::Action(self.closed_pipeline(false)?)
                }
            };
            self.open.statements.push(statement);
        }
        Ok((Ending::Text, self.scanner.at))
    }

    /// Adds the text before the next action, and says whether there is one.
    fn text(&mut self) -> bool {
        let (start, rest) = (self.scanner.at, self.scanner.rest());
        let opening = self.opening.find(rest);
        let mut length = opening.unwrap_or(rest.len());
        self.scanner.at += length + opening.map_or(0, |_| 2);
        if matches!(self.scanner.rest(), [b'-', space, ..] if is_space(*space)) {
            self.scanner.at += 2;
            length -= rest[..length].iter().rev().take_while(|byte| is_space(**byte)).count();
        }
        if length > 0 {
            self.open.statements.push(Statement::Text(start as u32..(start + length) as u32));
        }
        opening.is_some()
    }

    fn comment(&mut self) -> Result<()> {
        let end = memchr::memmem::find(&self.scanner.rest()[2..], b"*/");
        self.scanner.at += 4 + end.ok_or_else(|| self.scanner.error("this comment is not closed"))?;
        let closed = self.scanner.close().then_some(());
        closed.ok_or_else(|| self.scanner.error("a comment must end right at its delimiter: `*/}}` or `*/ -}}`"))
    }

    fn close(&mut self) -> Result<()> {
        self.scanner.skip_space();
        self.scanner.close().then_some(()).ok_or_else(|| self.scanner.unexpected("where the action should end"))
    }

    fn closed_pipeline(&mut self, is_range: bool) -> Result<Pipeline> {
        let pipeline = self.pipeline(is_range)?;
        self.close().map(|()| pipeline)
    }

    fn branch(&mut self, keyword: &str, start: usize) -> Result<Statement> {
        let (declared, is_range) = (self.scope.declared.len(), keyword == "range");
        let pipeline = self.closed_pipeline(is_range)?;
        self.scope.loops += usize::from(is_range);
        let (then, ending, _) = self.nested(Self::statements)?;
        self.scope.loops -= usize::from(is_range);
        let otherwise = match ending {
            Ending::Text => return Err(self.scanner.error_at(start, format!("this `{keyword}` has no `end`"))),
            Ending::End => Box::default(),
            Ending::Else => self.nested(|parser| parser.otherwise(keyword, start))?,
        };
        self.scope.keep(declared);
        let branch = Box::new(Branch { pipeline, then, otherwise });
        Ok(match keyword {
            "if" => Statement::If(branch),
            "with" => Statement::With(branch),
            _ => Statement::Range(branch),
        })
    }

    fn otherwise(&mut self, keyword: &str, start: usize) -> Result<Box<[Statement]>> {
        self.scanner.skip_space();
        let at = self.scanner.at;
        if keyword != "range" && self.scanner.rest().starts_with(keyword.as_bytes()) && self.scanner.name()? == keyword
        {
            return Ok([self.branch(keyword, at)?].into());
        }
        self.scanner.at = at;
        self.close()?;
        self.body(keyword, start)
    }

    /// Statements that only an `end` may end.
    fn body(&mut self, keyword: &str, start: usize) -> Result<Box<[Statement]>> {
        match self.statements()? {
            (body, Ending::End, _) => Ok(body),
            (_, Ending::Else, at) => {
                Err(self.scanner.error_at(at, format!("this `else` stands where `{keyword}` should end")))
            }
            (_, Ending::Text, _) => Err(self.scanner.error_at(start, format!("this `{keyword}` has no `end`"))),
        }
    }

    fn template_name(&mut self) -> Result<SmolStr> {
        self.scanner.skip_space();
        match self.scanner.peek() {
            Some(b'"' | b'`') => Ok(match self.scanner.string()? {
                Term::Bytes(bytes) => String::from_utf8_lossy(&bytes).into(),
                Term::Text(name) => name,
                _ => SmolStr::default(),
            }),
            _ => Err(self.scanner.error("a template's name in quotes should be here; `include` takes a computed one")),
        }
    }

    fn invocation(&mut self, keyword: &str, start: usize) -> Result<Statement> {
        let name = self.template_name()?;
        self.scanner.skip_space();
        let has_none = keyword == "template" && self.scanner.close();
        let argument = if has_none { None } else { Some(self.closed_pipeline(false)?) };
        if keyword == "block" {
            self.definition(name.clone(), start)?;
        }
        Ok(Statement::Template(Box::new(Invocation { name, at: start as u32, argument })))
    }

    fn definition(&mut self, name: SmolStr, start: usize) -> Result<()> {
        let outer = std::mem::take(&mut self.scope);
        let body = self.nested(|parser| parser.body("define", start))?;
        self.scope = outer;
        let definition = Definition { name: name.clone(), is_blank: is_blank(&body, self.scanner.text), body };
        match self.defined.get(&name).map(|index| &mut self.definitions[*index]) {
            Some(earlier) if earlier.is_blank => *earlier = definition,
            Some(_) if definition.is_blank => {}
            Some(_) => return Err(self.scanner.error_at(start, format!("`{name}` is defined twice in this text"))),
            None => {
                self.defined.insert(name, self.definitions.len());
                self.definitions.push(definition);
            }
        }
        Ok(())
    }
}
