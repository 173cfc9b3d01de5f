//! Runs templates by walking their trees. A chart runs most of its actions once, so compiling further would not pay.

mod evaluate;
mod frame;
mod include;
mod invoke;
mod statements;

use std::collections::HashMap;
use std::rc::Rc;

use super::syntax::{Parsed, Variable};
use super::{Buffer, Context, Map, Marks, Program, Result, Text, Value};

pub struct Machine<'a, 'c> {
    program: &'a Program<'a>,
    cx: &'a mut Context<'c>,
    /// Innermost last.
    variables: Vec<(Variable, Value)>,
    /// The open blocks, groups and templates, which the stack must hold.
    depth: usize,
    /// How often each of the program's templates is open.
    open: Vec<u16>,
    /// The `tpl` texts that are running and define templates, innermost last.
    inline_definitions: Vec<(Text, Rc<Parsed>)>,
    /// Charts pass the same few texts to `tpl` over and over.
    inline_trees: HashMap<Box<[u8]>, Rc<Parsed>, foldhash::fast::RandomState>,
}

impl<'a, 'c> Machine<'a, 'c> {
    pub fn new(program: &'a Program<'a>, cx: &'a mut Context<'c>) -> Self {
        let (variables, inline_definitions, inline_trees) = Default::default();
        Self { program, cx, variables, depth: 0, open: vec![0; program.count()], inline_definitions, inline_trees }
    }

    /// The text of the file `name`, as Helm keeps it. `template` becomes `.Template`.
    pub fn render(&mut self, name: &str, dot: &Map, template: Map) -> Result<Text> {
        self.cx.reuse.start_file(dot, template);
        let text = self.execute(name, dot.clone().into())?;
        Ok(without_no_value(text, &mut self.cx.marks))
    }

    /// The text of the template `name`, as Go prints it.
    pub fn execute(&mut self, name: &str, dot: Value) -> Result<Text> {
        let mut out = Buffer::default();
        self.run_named(&name.into(), dot, &mut out)?;
        Ok(out.finish())
    }
}

/// Go prints this for a missing value, and Helm then removes it, wherever it came from.
const NO_VALUE: &str = "<no value>";

fn without_no_value(text: Text, marks: &mut Marks) -> Text {
    let (mut kept, mut start) = (Buffer::default(), 0);
    for at in memchr::memmem::find_iter(text.bytes(), NO_VALUE) {
        for piece in text.pieces(at..at + 1).filter(|piece| piece.mark.is_raw()) {
            marks.note_dropped(piece.mark, "Helm removes the words `<no value>` from all that a template prints");
        }
        kept.push_slice(&text, start..at);
        start = at + NO_VALUE.len();
    }
    if start == 0 {
        return text;
    }
    kept.push_slice(&text, start..text.len());
    kept.finish()
}
