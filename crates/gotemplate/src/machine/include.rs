//! Running one template from another: `template`, `include` and `tpl`.

use std::rc::Rc;

use super::frame::Frame;
use super::{Machine, without_no_value};
use crate::program::Template;
use crate::reuse::Lookup;
use crate::syntax::{self, Parsed, Statement, Variable};
use crate::{Args, Buffer, Error, Mark, Result, Text, Value};
use manifestry_value::did_you_mean;

/// Helm's own bound on one template within itself.
const MAX_RECURSION: u16 = 1001;

pub(super) fn include(machine: &mut Machine<'_, '_>, args: Args<'_>) -> Result<Value> {
    let (name, mut out) = (args.text(0), Buffer::with_capacity(64));
    let number = machine.program.template(&name.to_str()).map(|template| template.number);
    if let Some(open) = number.map(|number| &mut machine.open[number]) {
        if *open == MAX_RECURSION {
            return Err(Error::limit(format!(
                "`{}` includes itself more than the limit of 1,000 times",
                name.masked()
            )));
        }
        *open += 1;
    }
    machine.run_named(name, args.any(1).clone(), &mut out)?;
    number.inspect(|number| machine.open[*number] -= 1);
    Ok(out.finish().into())
}

pub(super) fn tpl(machine: &mut Machine<'_, '_>, args: Args<'_>) -> Result<Value> {
    let (text, mut out) = (args.text(0), Buffer::default());
    let parsed = machine.parse_inline(text)?;
    let outer = machine.inline_definitions.len();
    if !parsed.definitions.is_empty() {
        machine.inline_definitions.push((text.clone(), parsed.clone()));
    }
    machine.run_body(Frame::Inline(text), &parsed.body, args.any(1).clone(), &mut out)?;
    machine.inline_definitions.truncate(outer);
    Ok(without_no_value(out.finish(), &mut machine.cx.marks).into())
}

impl Machine<'_, '_> {
    fn parse_inline(&mut self, text: &Text) -> Result<Rc<Parsed>> {
        if let Some(parsed) = self.inline_trees.get(text.bytes()) {
            return Ok(parsed.clone());
        }
        let parsed = syntax::parse(text.bytes(), &[])
            .map_err(|error| self.locate(Error::new(error.code, error.message, true), Frame::Inline(text), error.at))?;
        self.cx.meter.allocate(text.len() + parsed.size)?;
        self.cx.meter.spend(32 + parsed.size / 128)?;
        Ok(self.inline_trees.entry(text.bytes().into()).or_insert(Rc::new(parsed)).clone())
    }

    pub(super) fn run_named(&mut self, name: &Text, dot: Value, out: &mut Buffer) -> Result<()> {
        let (wanted, program) = (name.to_str(), self.program);
        let mut blank = None;
        for (text, parsed) in self.inline_definitions.iter().rev() {
            self.cx.meter.spend(1 + parsed.definitions.len() / 16)?;
            match parsed.definitions.iter().position(|definition| definition.name == *wanted) {
                Some(index) if !parsed.definitions[index].is_blank => {
                    let (text, parsed) = (text.clone(), parsed.clone());
                    return self.run_body(Frame::Inline(&text), &parsed.definitions[index].body, dot, out);
                }
                Some(index) => blank = Some((text.clone(), parsed.clone(), index)),
                None => {}
            }
        }
        match (program.template(&wanted), blank) {
            (Some(template), _) => self.run_or_reuse(template, dot, out),
            (None, Some((text, parsed, index))) => {
                self.run_body(Frame::Inline(&text), &parsed.definitions[index].body, dot, out)
            }
            (None, None) => {
                let shown = name.masked();
                Err(Error::safe(format!("there is no template `{shown}`{}", did_you_mean(&shown, program.names()))))
            }
        }
    }

    fn run_or_reuse(&mut self, template: Template<'_>, dot: Value, out: &mut Buffer) -> Result<()> {
        let frame = Frame::File(self.program.file(template.file));
        // Either would change what the template does, and neither is in its argument.
        let is_plain = self.inline_definitions.is_empty() && self.cx.steering == Mark::NONE;
        match if is_plain { self.cx.reuse.look_up(template.number, &dot) } else { Lookup::Unfit } {
            Lookup::Unfit => self.run_body(frame, template.body, dot, out),
            Lookup::Known(printed) => {
                self.cx.meter.repeat(printed.cost)?;
                out.append(&printed.text);
                self.cx.meter.room_for(out.size())
            }
            Lookup::New(call) => {
                let (start, reading, generations) = (out.len(), self.cx.meter.reading(), self.cx.generations);
                self.run_body(frame, template.body, dot, out)?;
                let cost = (self.cx.generations == generations).then(|| self.cx.meter.since(reading));
                self.cx.reuse.finish(call, out, start, cost);
                Ok(())
            }
        }
    }

    fn run_body(&mut self, frame: Frame<'_>, body: &[Statement], dot: Value, out: &mut Buffer) -> Result<()> {
        self.cx.meter.spend(1)?;
        let (declared, dot) = (self.variables.len(), if dot.is_nil() { Value::Missing } else { dot });
        self.variables.extend([(Variable::EDGE, Value::Missing), (Variable::ROOT, dot.clone())]);
        self.nested(|this| this.run(frame, body, &dot, out))?;
        self.variables.truncate(declared);
        Ok(())
    }
}
