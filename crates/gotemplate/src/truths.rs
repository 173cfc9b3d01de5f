//! Users' strings such as `"false"`, which a template's `if` takes for true.

use super::{Mark, Value};
use manifestry_value::Reading;

#[derive(Default)]
pub struct Truths {
    /// Each such string that was met, with whether a function has looked at its text.
    seen: std::collections::HashMap<Mark, Use>,
}

#[derive(PartialEq)]
enum Use {
    Tested,
    Examined,
}

impl Truths {
    /// `value` decides by being empty or not.
    pub(super) fn test(&mut self, value: &Value) {
        if let Some(mark) = false_word(value) {
            self.seen.entry(mark).or_insert(Use::Tested);
        }
    }

    /// A function has compared or converted `value`, so the chart is ready for a string.
    pub(super) fn examine(&mut self, value: &Value) {
        if let Some(mark) = false_word(value) {
            self.seen.insert(mark, Use::Examined);
        }
    }

    /// The marks of those that counted as true, and whose text no function looked at.
    pub fn taken_for_true(&self) -> impl Iterator<Item = Mark> {
        self.seen.iter().filter(|(_, how)| **how == Use::Tested).map(|(mark, _)| mark.raw_if(false))
    }
}

#[inline]
fn false_word(value: &Value) -> Option<Mark> {
    let text = value.as_text().filter(|text| text.len() <= "false".len())?;
    let mark = text.pieces(0..text.len()).next().map(|piece| piece.mark).filter(|mark| mark.is_raw())?;
    (Reading::of_plain(&text.to_str()) == Reading::Bool(false)).then_some(mark)
}
