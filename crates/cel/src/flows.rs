//! Which written values went into what each expression computed, so that a Secret's data can be traced to all of them.

use std::collections::{BTreeSet, HashMap, HashSet};

use manifestry_value::Position;

/// Pairs of an expression and something that it read: a written value, or the result of another expression.
#[derive(Debug, Default)]
pub struct Flows(HashSet<(Position, Position), foldhash::fast::RandomState>);

impl Flows {
    /// Says whether the pair is new.
    pub(super) fn add(&mut self, expression: Position, input: Position) -> bool {
        self.0.insert((expression, input))
    }

    /// A function that gives all that went into the results of some expressions, over any number of steps.
    pub fn tracer(&self) -> impl Fn(Vec<Position>) -> BTreeSet<Position> + use<> {
        let mut inputs = HashMap::<_, Vec<_>>::new();
        self.0.iter().for_each(|(expression, input)| inputs.entry(*expression).or_default().push(*input));
        move |mut waiting| {
            let mut found = BTreeSet::new();
            while let Some(next) = waiting.pop() {
                if found.insert(next) {
                    waiting.extend(inputs.get(&next).into_iter().flatten());
                }
            }
            found
        }
    }
}
