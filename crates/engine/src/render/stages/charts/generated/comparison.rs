//! Whether the change of one field of a Secret takes a password from whoever uses it. It goes by the two texts.

use std::collections::{HashMap, HashSet};

use super::text::{find_word, lead, words};
use crate::model::Digest;

/// Generated text in a field.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub text: &'a str,
    pub at: usize,
    pub owner: Digest,
    pub item: Option<Digest>,
    pub is_in_loop: bool,
    /// It is as the function gave it, and so can be found wherever it stands.
    pub is_plain: bool,
    /// It may differ from what stood there, since it follows a value that was given.
    pub may_change: bool,
}

/// A field's text, and its values in their order.
pub(super) struct Side<'a> {
    text: &'a str,
    values: Vec<Value<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Harm {
    Replaced,
    Moved,
    NowGenerated,
}

/// What tells a value from the others in its field: the heading of its line, and the words before it there.
type Place<'a> = (&'a str, Vec<&'a str>);

impl<'a> Side<'a> {
    pub fn new(text: &'a str, mut values: Vec<Value<'a>>) -> Self {
        values.sort_by_key(|value| (value.at, std::cmp::Reverse(value.text.len())));
        let mut end = 0;
        values.retain(|value| {
            value.at >= end && {
                end = value.at + value.text.len();
                true
            }
        });
        Self { text, values }
    }

    /// The text before each value, and that after the last.
    fn gaps(&self) -> Vec<&'a str> {
        let starts = [0].into_iter().chain(self.values.iter().map(|value| value.at + value.text.len()));
        let ends = self.values.iter().map(|value| value.at).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| &self.text[start..end]).collect()
    }

    fn places(&self) -> Vec<(Place<'a>, Value<'a>)> {
        const FARTHEST: usize = 4096;
        let place = |(gap, value): (&'a str, &Value<'a>)| {
            let indent = |line: &str| line.len() - line.trim_start().len();
            let above = &self.text[self.text.floor_char_boundary(value.at.saturating_sub(FARTHEST))..value.at];
            let mut lines = above.rsplit('\n');
            let own = indent(lines.next().unwrap_or_default());
            let heading = lines.find(|line| !line.trim().is_empty() && (indent(line) < own || line.starts_with('[')));
            ((heading.unwrap_or_default().trim(), words(gap.rsplit('\n').next().unwrap_or_default())), *value)
        };
        self.gaps().into_iter().zip(&self.values).map(place).collect()
    }

    /// Those that have their place to themselves.
    fn by_place(&self) -> HashMap<Place<'a>, Value<'a>> {
        let mut all = HashMap::<_, Option<Value<'a>>>::new();
        for (place, value) in self.places() {
            all.entry(place).and_modify(|shared| *shared = None).or_insert(Some(value));
        }
        all.into_iter().filter_map(|(place, value)| Some((place, value?))).collect()
    }

    fn holds(&self, value: &Value<'_>) -> bool {
        if value.is_plain { self.text.contains(value.text) } else { find_word(self.text, value.text).is_some() }
    }

    fn count(&self, text: &str) -> usize {
        self.text.matches(text).count()
    }
}

/// `is_given` says whether a word of the new text is from one of the user's values.
pub(super) fn harm(old: &Side<'_>, new: &Side<'_>, is_given: &dyn Fn(&str) -> bool) -> Option<Harm> {
    let gone = Vec::from_iter(old.places().into_iter().filter(|(_, value)| !new.holds(value)));
    let (excused, arrived): (Vec<_>, Vec<_>) =
        new.places().into_iter().filter(|(_, value)| !old.holds(value)).partition(|(_, value)| value.may_change);
    let is_none_kept = gone.len() == old.values.len();

    // Another value stands in the place of one. In a list of users, a place may pass to the next user.
    let now = new.by_place();
    let is_displaced = |(place, was): (Place<'_>, Value<'_>)| {
        now.get(&place).filter(|is| is.text != was.text && !is.may_change).is_some_and(|is| {
            let is_other_user = is.item.is_some() && is.item != was.item && (was.item.is_some() || old.holds(is));
            is_none_kept || !is_other_user
        })
    };
    let is_shuffled = !old.values.is_empty()
        && old.gaps() == new.gaps()
        && new.values.iter().all(|value| !value.may_change && (is_none_kept || !value.is_in_loop));
    if is_shuffled || old.by_place().into_iter().any(is_displaced) {
        return Some(if gone.is_empty() { Harm::Moved } else { Harm::Replaced });
    }

    // One has gone, and the same user has a new one under the same word.
    let is_alone = old.values.len() == 1 && new.values.len() == 1;
    let keys = |((_, words), value): &(Place<'_>, Value<'_>)| {
        let word = words.last().filter(|_| !is_alone).map(|word| word.to_string());
        [(word.clone(), Err(value.owner)), (word, Ok(value.item))]
    };
    let vacant = HashSet::<_>::from_iter(gone.iter().flat_map(keys));
    if arrived.iter().flat_map(keys).any(|key| vacant.contains(&key)) {
        return Some(Harm::Replaced);
    }

    // Each is compared with all of the text, and the first few show how the chart treats the rest.
    const MOST: usize = 100;
    if arrived.iter().take(MOST).any(|(_, value)| overwrites(old, new, value)) {
        return Some(Harm::NowGenerated);
    }

    // One has gone, and what led to it is still there, before text of the chart's own.
    let is_left_behind = |((_, words), value): &(Place<'_>, Value<'_>)| match lead(&old.text[..value.at]) {
        _ if old.text.trim() == value.text => value.item.is_none() || !new.text.trim().is_empty(),
        lead => !words.is_empty() && new.count(lead) >= old.count(lead),
    };
    // A user's value elsewhere in the field, such as a name beside the password, does not count.
    let is_replaced_by_user = |value: &Value<'_>| {
        let (lead, stop) = (lead(&old.text[..value.at]), old.text[value.at + value.text.len()..].chars().next());
        new.text.match_indices(lead).take(MOST).any(|(at, _)| {
            let rest = &new.text[at + lead.len()..];
            is_given(rest.split(|it| Some(it) == stop || it == '\n').next().unwrap_or_default())
        })
    };
    let is_lost = gone.iter().take(MOST).any(|it| is_left_behind(it) && !is_replaced_by_user(&it.1));
    (arrived.is_empty() && excused.is_empty() && is_lost).then_some(Harm::Replaced)
}

/// Whether a new value stands where other text stood, which is now lost.
fn overwrites(old: &Side<'_>, new: &Side<'_>, value: &Value<'_>) -> bool {
    const LONGEST: usize = 200;
    let (before, after) = (&new.text[..value.at], &new.text[value.at + value.text.len()..]);
    let (lead, stop) = (lead(before), after.chars().next().filter(|stop| !value.text.contains(*stop)));
    // If the lead has become more frequent, the value is one more of its kind. Random text may hold it by chance.
    let count = |side: &Side<'_>| side.gaps().iter().map(|gap| gap.matches(lead).count()).sum::<usize>();
    let starts = match old.text.starts_with(before) {
        true => vec![before.len()],
        false if lead.is_empty() || count(new) > count(old) => return false,
        false => old.text.match_indices(lead).map(|(at, _)| at + lead.len()).collect(),
    };
    let is_generated = |at: &usize| old.values.binary_search_by_key(at, |value| value.at).is_ok();
    starts.into_iter().filter(|at| !is_generated(at)).take(LONGEST).any(|at| {
        let rest = &old.text[at..old.text.floor_char_boundary(at + LONGEST)];
        let stood = stop.and_then(|stop| rest.split(stop).next()).unwrap_or(rest).trim();
        let holds_a_value = old.values.iter().any(|value| (at..at + stood.len()).contains(&value.at));
        let is_lost = new.count(stood) < old.count(stood) + value.text.matches(stood).count();
        !stood.is_empty() && !holds_a_value && is_lost
    })
}
