//! From a pattern's tree to the steps that match it.

use super::classes::Set;
use super::parser::{Node, Place, Tree};
use super::{Meter, Search};
use crate::Fault;

type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug, Clone, Copy)]
pub(super) enum Step {
    Char(char),
    Set(u32),
    At(Place),
    /// Notes the position as a group's start (an even number) or end.
    Note(u32),
    Jump(u32),
    /// Goes on at `first`, and if that fails at `second`. Forks are numbered.
    Fork {
        number: u32,
        first: u32,
        second: u32,
    },
    Match,
}

/// A compiled pattern.
#[derive(Debug)]
pub struct Program {
    pub(super) steps: Vec<Step>,
    pub(super) sets: Vec<Set>,
    pub(super) forks: u32,
    pub(super) groups: usize,
    /// Each named group with its number.
    pub names: Vec<(String, usize)>,
}

impl Program {
    pub(super) fn new(Tree { root, sets, groups, names }: Tree, meter: &mut impl Meter) -> Result<Self> {
        let mut program = Self { steps: Vec::new(), sets, forks: 0, groups, names };
        program.add(&root, meter)?;
        program.steps.push(Step::Match);
        Ok(program)
    }

    pub fn is_match(&self, text: &[u8], meter: &mut impl Meter) -> Result<bool> {
        Ok(Search::new(self, text, meter)?.next(meter)?.is_some())
    }

    fn here(&self) -> u32 {
        self.steps.len() as u32
    }

    /// Leaves room for a step whose target is not yet known.
    fn reserve(&mut self) -> u32 {
        self.steps.push(Step::Match);
        self.here() - 1
    }

    /// Makes the step `at` a choice between `inside` and the end of the steps so far.
    fn fork(&mut self, at: u32, inside: u32, is_greedy: bool) {
        let (first, second) = if is_greedy { (inside, self.here()) } else { (self.here(), inside) };
        self.steps[at as usize] = Step::Fork { number: self.forks, first, second };
        self.forks += 1;
    }

    fn add(&mut self, node: &Node, meter: &mut impl Meter) -> Result<()> {
        meter.spend(1)?;
        meter.allocate(4 * size_of::<Step>())?;
        match node {
            Node::Char(char) => self.steps.push(Step::Char(*char)),
            Node::Set(set) => self.steps.push(Step::Set(*set as u32)),
            Node::At(place) => self.steps.push(Step::At(*place)),
            Node::Group(number, inner) => {
                self.steps.push(Step::Note(2 * *number as u32));
                self.add(inner, meter)?;
                self.steps.push(Step::Note(2 * *number as u32 + 1));
            }
            Node::Row(nodes) => nodes.iter().try_for_each(|node| self.add(node, meter))?,
            Node::Either(choices) => self.either(choices, meter)?,
            Node::Repeat { node, least, most, is_greedy } => self.repeat(node, *least, *most, *is_greedy, meter)?,
        }
        Ok(())
    }

    fn either(&mut self, choices: &[Node], meter: &mut impl Meter) -> Result<()> {
        let Some((last, others)) = choices.split_last() else { return Ok(()) };
        let mut exits = Vec::new();
        for choice in others {
            let start = self.reserve();
            self.add(choice, meter)?;
            exits.push(self.reserve());
            self.fork(start, start + 1, true);
        }
        self.add(last, meter)?;
        exits.into_iter().for_each(|exit| self.steps[exit as usize] = Step::Jump(self.here()));
        Ok(())
    }

    /// `x{2,4}` is `xx(x(x)?)?`, and `x*` is `(x+)?`, in which an `x` that is empty still counts once.
    fn repeat(
        &mut self,
        node: &Node,
        least: usize,
        most: Option<usize>,
        is_greedy: bool,
        meter: &mut impl Meter,
    ) -> Result<()> {
        let (mut optional, mut last_copy) = (Vec::new(), 0);
        for copy in 0..most.unwrap_or(least.max(1)) {
            optional.extend((copy >= least).then(|| self.reserve()));
            last_copy = self.here();
            self.add(node, meter)?;
        }
        if most.is_none() {
            let again = self.reserve();
            self.fork(again, last_copy, is_greedy);
        }
        optional.into_iter().for_each(|start| self.fork(start, start + 1, is_greedy));
        Ok(())
    }
}
