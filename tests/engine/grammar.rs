//! Draws texts from a grammar. `tests/kustomize/README.md` describes its notation.

use std::collections::HashMap;

/// Each rule's choices, of which a weighty one is listed several times.
pub struct Grammar(HashMap<String, Vec<String>>);

/// Recorded answers depend on every draw, so no crate's upgrade may change them. This is SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }
}

impl Grammar {
    pub fn read(text: &str) -> Self {
        let mut rules = HashMap::new();
        let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).peekable();
        while let Some(head) = lines.next() {
            let block =
                Vec::from_iter(std::iter::from_fn(|| lines.next_if(|it| it.starts_with("  ")).map(|it| &it[2..])));
            let block = block.join("\n");
            let (name, choices) = match head.split_once(" = ") {
                Some((name, choices)) => (name, choices.split(" | ")),
                None => (head.strip_suffix(':').expect(head), block.split("\n|\n")),
            };
            let weighted =
                choices.flat_map(|choice| match choice.strip_prefix('(').and_then(|it| it.split_once(") ")) {
                    Some((weight, choice)) => vec![choice.to_owned(); weight.parse().expect(choice)],
                    None => vec![choice.to_owned()],
                });
            assert!(rules.insert(name.to_owned(), weighted.collect()).is_none(), "{name} is defined twice");
        }
        Self(rules)
    }

    pub fn draw(&self, rule: &str, dice: &mut Dice) -> String {
        let choices = self.0.get(rule).unwrap_or_else(|| panic!("there is no rule {rule}"));
        let mut text = String::new();
        for line in choices[dice.below(choices.len())].split('\n') {
            let filled = self.fill(line, dice);
            if !filled.trim_start().is_empty() {
                text.extend([if text.is_empty() { "" } else { "\n" }, &filled]);
            }
        }
        text
    }

    fn fill(&self, line: &str, dice: &mut Dice) -> String {
        let (mut filled, mut rest) = (String::new(), line);
        while let Some((before, (call, after))) =
            rest.split_once('<').and_then(|(it, on)| Some((it, on.split_once('>')?)))
        {
            let (rule, times) = call.split_at(call.find(['?', '*', ',']).unwrap_or(call.len()));
            let count = match times
                .get(1..)
                .map(|numbers| Vec::from_iter(numbers.split('-').flat_map(str::parse::<usize>)))
                .as_deref()
            {
                Some([percent]) => usize::from(dice.below(100) < *percent),
                Some([least, most]) => least + dice.below(most - least + 1),
                _ => 1,
            };
            let drawn = Vec::from_iter((0..count).map(|_| self.draw(rule, dice)));
            let drawn = drawn.join(if times.starts_with(',') { ", " } else { "\n" });
            filled += before;
            let line_start = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
            filled += &drawn.replace('\n', &line_start);
            rest = after;
        }
        filled + rest
    }
}
