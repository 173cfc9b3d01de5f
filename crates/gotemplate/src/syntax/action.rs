//! What stands between `{{` and `}}`: pipelines, commands and operands.

use super::parser::Parser;
use super::scanner::Result;
use super::{Command, Operand, Pipeline, Term, Variable};
use crate::functions;
use manifestry_value::did_you_mean;

const KEYWORDS: [&str; 10] = ["block", "break", "continue", "define", "else", "end", "if", "range", "template", "with"];

impl<'a> Parser<'a> {
    /// Up to, and without, the `}}` or `)` that ends it.
    pub(super) fn pipeline(&mut self, is_range: bool) -> Result<Pipeline> {
        self.scanner.skip_space();
        let at = self.scanner.at as u32;
        let (variables, assigns) = self.declaration(is_range)?;
        let first = self.open.commands.len();
        loop {
            self.scanner.skip_space();
            if self.at_end_of_pipeline() {
                break;
            }
            let command = self.command()?;
            let can_be_called = matches!(command.head.term, Term::Variable(_) | Term::Function(_) | Term::Group(_));
            if self.open.commands.len() > first && !can_be_called && command.head.fields.is_empty() {
                let message = "only a function can follow `|`";
                return Err(self.scanner.error_at(command.head.source.start as usize, message));
            }
            self.open.commands.push(command);
            self.scanner.eat("|");
        }
        if self.open.commands.len() == first {
            return Err(self.scanner.error("a value is missing here"));
        }
        Ok(Pipeline { at, variables, assigns, commands: self.open.commands.drain(first..).collect() })
    }

    fn at_end_of_pipeline(&self) -> bool {
        self.scanner.at_close() || self.scanner.peek() == Some(b')')
    }

    /// `$a :=`, `$a =` or `$a, $b :=`, if one is here.
    fn declaration(&mut self, is_range: bool) -> Result<([Option<Variable>; 2], bool)> {
        let start = self.scanner.at;
        let mut names = [None; 2];
        for slot in 0..2 {
            if !self.scanner.eat("$") {
                break;
            }
            names[slot] = Some(self.scanner.name()?);
            self.scanner.skip_space();
            let assigns = self.scanner.eat("=");
            if assigns || self.scanner.eat(":=") {
                return Ok((names.map(|name| name.map(|name| self.declare(name))), assigns));
            }
            if self.scanner.peek() != Some(b',') {
                break;
            }
            if !is_range || slot == 1 {
                return Err(self.scanner.error("only `range` declares two variables, and nothing declares more"));
            }
            self.scanner.at += 1;
            self.scanner.skip_space();
        }
        self.scanner.at = start;
        Ok(([None; 2], false))
    }

    fn variable(&mut self, name: &'a str) -> Variable {
        let next = Variable(self.variables.len() as u32);
        *self.variables.entry(name).or_insert(next)
    }

    fn declare(&mut self, name: &'a str) -> Variable {
        let variable = self.variable(name);
        self.scope.declare(variable);
        variable
    }

    fn command(&mut self) -> Result<Command> {
        let (head, first) = (self.operand()?, self.open.arguments.len());
        loop {
            let is_apart = self.scanner.skip_space();
            if self.at_end_of_pipeline() || self.scanner.peek() == Some(b'|') {
                return Ok(Command { head, arguments: self.open.arguments.drain(first..).collect() });
            }
            if !is_apart {
                return Err(self.scanner.unexpected("after a value; arguments are set apart by spaces"));
            }
            let argument = self.operand()?;
            self.open.arguments.push(argument);
        }
    }

    fn operand(&mut self) -> Result<Operand> {
        self.count_part()?;
        let start = self.scanner.at;
        let term = if self.at_field() { Term::Dot } else { self.term()? };
        let has_fields =
            matches!(term, Term::Variable(_) | Term::Function(_) | Term::Group(_)) || self.scanner.at == start;
        while has_fields && self.at_field() {
            self.count_part()?;
            self.scanner.at += 1;
            self.open.fields.push(self.scanner.name()?.into());
        }
        Ok(Operand { term, fields: self.open.fields.drain(..).collect(), source: start as u32..self.scanner.at as u32 })
    }

    fn at_field(&self) -> bool {
        matches!(self.scanner.rest(), [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..])
    }

    fn term(&mut self) -> Result<Term> {
        let start = self.scanner.at;
        match self.scanner.rest() {
            [b'"' | b'`', ..] => self.scanner.string(),
            [b'\'', ..] => self.scanner.rune().map(Term::Number),
            [b'0'..=b'9' | b'+' | b'-', ..] | [b'.', b'0'..=b'9', ..] => self.scanner.number().map(Term::Number),
            [b'.', ..] => {
                self.scanner.at += 1;
                Ok(Term::Dot)
            }
            [b'$', ..] => {
                self.scanner.at += 1;
                let name = self.scanner.name()?;
                let variable = self.variable(name);
                let unknown = || self.scanner.error_at(start, format!("the variable `${name}` is not declared here"));
                self.scope.has(variable).then_some(Term::Variable(variable)).ok_or_else(unknown)
            }
            [b'(', ..] => {
                self.scanner.at += 1;
                let pipeline = self.nested(|parser| parser.pipeline(false))?;
                let unclosed = self.scanner.eat(")").then_some(Term::Group(Box::new(pipeline)));
                unclosed.ok_or_else(|| self.scanner.error_at(start, "this `(` is not closed"))
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => match self.scanner.name()? {
                "true" => Ok(Term::Bool(true)),
                "false" => Ok(Term::Bool(false)),
                "nil" => Ok(Term::Nil),
                name if let Some(own) = self.functions.iter().find(|it| it.name == name) => Ok(Term::Function(own)),
                name => functions::find(name).map(Term::Function).ok_or_else(|| {
                    let message = match KEYWORDS.contains(&name) {
                        true => format!("`{name}` can only stand first in an action"),
                        false => format!("there is no function `{name}`{}", did_you_mean(name, functions::names())),
                    };
                    self.scanner.error_at(start, message)
                }),
            },
            _ => Err(self.scanner.unexpected("where a value should be")),
        }
    }
}
