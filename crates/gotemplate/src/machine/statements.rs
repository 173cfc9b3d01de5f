//! Text, actions, branches and loops.

use super::frame::Frame;
use super::{Machine, NO_VALUE};
use crate::syntax::{Branch, Invocation, Pipeline, Statement};
use crate::{Buffer, Error, IntType, Mark, Result, Site, Text, Value, format};
use manifestry_value::limits::STACK_BYTES;

/// Bounds the stack that a render needs.
const MAX_DEPTH: usize = 5_000;

#[derive(PartialEq)]
pub(super) enum Flow {
    Onward,
    Break,
    Continue,
}

impl Machine<'_, '_> {
    /// Runs `work` one level deeper.
    #[inline]
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Error::limit("templates and blocks nest deeper than the limit of 5,000 levels"));
        }
        self.depth += 1;
        // Without optimization, the deepest nesting needs more than a thread's stack.
        let result = stacker::maybe_grow(STACK_BYTES / 8, STACK_BYTES, || work(self));
        self.depth -= 1;
        result
    }

    pub(super) fn run(&mut self, frame: Frame<'_>, body: &[Statement], dot: &Value, out: &mut Buffer) -> Result<Flow> {
        for statement in body {
            let (at, flow) = match statement {
                Statement::Text(range) => {
                    (range.start, self.text(frame, range.start, range.end, out).map(|()| Flow::Onward))
                }
                Statement::Action(pipeline) => {
                    (pipeline.at, self.action(frame, pipeline, dot, out).map(|()| Flow::Onward))
                }
                Statement::If(branch) => (branch.pipeline.at, self.choose(frame, branch, false, dot, out)),
                Statement::With(branch) => (branch.pipeline.at, self.choose(frame, branch, true, dot, out)),
                Statement::Range(branch) => {
                    (branch.pipeline.at, self.nested(|this| this.range(frame, branch, dot, out)))
                }
                Statement::Template(call) => (call.at, self.template(frame, call, dot, out).map(|()| Flow::Onward)),
                Statement::Break => return Ok(Flow::Break),
                Statement::Continue => return Ok(Flow::Continue),
            };
            match flow {
                Ok(Flow::Onward) => {}
                Ok(flow) => return Ok(flow),
                Err(error) => return Err(self.locate(error, frame, at)),
            }
        }
        Ok(Flow::Onward)
    }

    fn text(&mut self, frame: Frame<'_>, start: u32, end: u32, out: &mut Buffer) -> Result<()> {
        let (range, before) = (start as usize..end as usize, out.size());
        match frame {
            Frame::File(file) => {
                out.push_at(&file.source.text().as_bytes()[range], Mark::NONE, Site::of_literal(file.start + start));
            }
            Frame::Inline(text) => out.push_slice(text, range),
        }
        self.pay_for(out, before)
    }

    fn pay_for(&mut self, out: &Buffer, size_before: usize) -> Result<()> {
        self.cx.meter.allocate(out.size() - size_before)?;
        self.cx.meter.room_for(out.size())
    }

    fn action(&mut self, frame: Frame<'_>, pipeline: &Pipeline, dot: &Value, out: &mut Buffer) -> Result<()> {
        let generations = self.cx.generations;
        let value = self.pipeline(frame, pipeline, dot)?;
        if self.cx.generations > generations {
            self.cx.label_generations(generations, out)?;
        }
        if pipeline.variables[0].is_some() {
            return Ok(());
        }
        let ((mark, site), before) = (frame.action(pipeline.at), out.size());
        let text = match value {
            Value::Missing => Text::from(NO_VALUE),
            Value::Text(text) => text,
            // Here alone Go has the address of a struct, and so finds a `String` that needs one.
            Value::Object(ref object) if let Some(method) = object.record.ty.method("String") => {
                let shown = self.invoke(method, std::slice::from_ref(&value))?;
                format::to_text(self.cx, &shown)?
            }
            other => format::to_text(self.cx, &other)?,
        };
        let text = if mark == Mark::NONE { text } else { text.marked(mark, &mut self.cx.marks) };
        out.push_printed(&text, site);
        self.pay_for(out, before)
    }

    fn choose(
        &mut self,
        frame: Frame<'_>,
        branch: &Branch,
        moves_dot: bool,
        dot: &Value,
        out: &mut Buffer,
    ) -> Result<Flow> {
        let declared = self.variables.len();
        let value = self.pipeline(frame, &branch.pipeline, dot)?;
        self.cx.truths.test(&value);
        let (body, dot) = match value.is_true() {
            true => (&branch.then, if moves_dot { &value } else { dot }),
            false => (&branch.otherwise, dot),
        };
        let (draw, start, outer) = (self.cx.draw_in(&value)?, out.len(), self.cx.steering);
        self.cx.steering = self.cx.marks.join(outer, draw);
        let mut flow = self.nested(|this| this.run(frame, body, dot, out));
        self.cx.steering = outer;
        self.variables.truncate(declared);
        // A part of a scalar that chance chose is generated. Whole fields must keep their names.
        if draw != Mark::NONE {
            let printed = out.bytes()[start..].trim_ascii();
            self.cx.meter.scan(printed.len())?;
            if !printed.contains(&b'\n') && memchr::memmem::find(printed, b": ").is_none() {
                out.mark_from(start, draw, &mut self.cx.marks);
            }
        }
        if let Err(error) = &mut flow {
            error.0.is_by_secret |= value.is_secret();
        }
        flow
    }

    fn range(&mut self, frame: Frame<'_>, branch: &Branch, dot: &Value, out: &mut Buffer) -> Result<Flow> {
        let (pipeline, declared) = (&branch.pipeline, self.variables.len());
        let value = self.pipeline(frame, pipeline, dot)?;
        let counted = |(index, item): (usize, Value)| (Value::int(index as i64), item);
        let items: Box<dyn Iterator<Item = (Value, Value)>> = match &value {
            Value::Missing => Box::new(std::iter::empty()),
            Value::List(list) => Box::new(list.iter().cloned().enumerate().map(counted)),
            Value::Map(map) => {
                self.cx.meter.spend(map.len() / 4)?;
                Box::new(map.entries().into_iter().map(|(key, item)| (key.to_text().into(), item)))
            }
            Value::Bytes(text) => {
                let mark = text.mark(&mut self.cx.marks);
                let bytes = text.bytes().iter().map(move |byte| Value::Int((*byte).into(), IntType::Uint8, mark));
                Box::new(bytes.enumerate().map(counted))
            }
            Value::Int(..) if pipeline.variables[1].is_some() => {
                return Err(Error::safe("a `range` over a number takes one variable"));
            }
            Value::Int(count, ty, mark) => {
                let mark = Mark::NONE.secret_if(mark.is_secret());
                Box::new((0..*count).map(move |index| (Value::Missing, Value::Int(index, *ty, mark))))
            }
            other => {
                return Err(Error::safe(format!(
                    "`range` takes a list, a map or an integer, not {}",
                    other.described()
                )));
            }
        };
        let (own, mut is_empty) = (self.variables.len(), true);
        for (key, item) in items {
            is_empty = false;
            self.cx.meter.spend(1)?;
            self.cx.turns.push(if value.as_map().is_some() { key.clone() } else { item.clone() });
            match pipeline.variables {
                [Some(first), Some(second)] => {
                    self.assign(first, key).and_then(|()| self.assign(second, item.clone()))?
                }
                [Some(only), None] => self.assign(only, item.clone())?,
                _ => {}
            }
            let flow = self.run(frame, &branch.then, &item, out)?;
            self.variables.truncate(own);
            self.cx.turns.pop();
            if flow == Flow::Break {
                break;
            }
        }
        let flow = if is_empty { self.run(frame, &branch.otherwise, dot, out)? } else { Flow::Onward };
        self.variables.truncate(declared);
        // In Go a `break` in the `else` ends this loop, and a `continue` there goes on to the outer one.
        Ok(if flow == Flow::Continue { flow } else { Flow::Onward })
    }

    fn template(&mut self, frame: Frame<'_>, call: &Invocation, dot: &Value, out: &mut Buffer) -> Result<()> {
        let argument = call.argument.as_ref().map(|pipeline| self.pipeline(frame, pipeline, dot)).transpose()?;
        let name = Text::new(call.name.clone(), Mark::NONE);
        self.cx.callers.push(frame.action(call.at).1);
        let result = self.run_named(&name, argument.unwrap_or(Value::Missing), out);
        self.cx.callers.pop();
        result.map_err(|error| self.called_from(error, frame, call.at, Some(&name)))
    }
}
