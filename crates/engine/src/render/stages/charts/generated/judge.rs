//! Finds the generated values in a changed field of a Secret, as it was and as it is, for [`harm`] to compare.

use std::collections::{HashMap, HashSet};

use super::Keeper;
use super::comparison::{Harm, Side, Value, harm};
use super::guard::{Change, metadata};
use super::pass::{Call, pieces};
use super::state::Entry;
use super::text::{SHORTEST, find_word, unfold};
use crate::chart::{Part, Reach};
use crate::render::secret_data::{Datum, data};
use manifestry_value::{Findings, Node, Path, Step};

pub(super) struct Judge<'a> {
    /// By their text, since patches may have renamed their objects.
    reaches: HashMap<&'a str, (&'a Reach, &'a [Call])>,
    /// The values that were in use, by the identities of their fields.
    entries: HashMap<&'a str, Vec<&'a Entry>>,
    stored: &'a [Entry],
    change: Change<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(keeper: &'a Keeper, stored: &'a [Entry], change: Change<'a>) -> Self {
        let (mut reaches, mut entries) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (calls, own) in &keeper.runs {
            reaches.extend(own.iter().filter(|it| it.is_in_secret).map(|it| (it.text.trim_end(), (it, &calls[..]))));
        }
        for entry in stored {
            entry.fields.iter().for_each(|field| entries.entry(field.as_str()).or_default().push(entry));
        }
        Self { reaches, entries, stored, change }
    }

    pub fn compare(&self, old: &Node, new: &Node, findings: &mut Findings) {
        let before = data(old);
        for (key, datum) in data(new) {
            let Some(was) = before.get(key).filter(|was| was.bytes != datum.bytes) else { continue };
            let problem = match self.harm(old, was, &datum) {
                Some(Harm::Replaced) => "would lose its generated value; to keep that, give it as a value",
                Some(Harm::Moved) => {
                    "would have its generated values in other places; to keep them, give them as values"
                }
                Some(Harm::NowGenerated) => {
                    "would get a generated value in the place of the one that it has; to keep that, give it as a value"
                }
                None if self.change.is_repeated && !self.change.is_restored => {
                    "would change, though none of the application's documents has"
                }
                None => continue,
            };
            findings.hazard(datum.hazard(new, problem));
        }
    }

    fn harm(&self, secret: &Node, was: &Datum<'_>, is: &Datum<'_>) -> Option<Harm> {
        let reach = self.reaches.get(is.node.text().unwrap_or_default().trim_end()).copied();
        let entries = self.entries_of(secret, was, reach.map(|(reach, _)| reach));
        let calls = reach.iter().flat_map(|(reach, calls)| reach.calls.keys().map(|call| &calls[*call]));
        let parts = reach.iter().flat_map(|(reach, _)| &reach.parts).map(|part| part.text.as_str());
        let results = entries.iter().map(|it| &it.result).chain(calls.map(|it| &it.result));
        let known = HashSet::<_>::from_iter(results.map(String::as_str).chain(parts));
        let [old, new] = [was, is].map(|it| unfold(&String::from_utf8_lossy(&it.bytes), &|word| known.contains(word)));

        let mut before = Vec::new();
        for Entry { result, owner, item, .. } in entries.iter().copied() {
            let value = |text, at| Value {
                text,
                at,
                owner: *owner,
                item: *item,
                is_in_loop: false,
                is_plain: true,
                may_change: false,
            };
            let found = pieces(result).filter(|text| text.len() >= SHORTEST);
            before.extend(found.filter_map(|text| Some(value(text, old.find(text)?))));
        }
        let is_given = is.sources().any(|source| !source.is_in_chart());
        let has = |in_chart, word: &str| {
            is.sources().any(|it| it.is_in_chart() == in_chart && find_word(it.text(), word).is_some())
        };
        let gives = |word: &str| is_given && !word.is_empty() && (has(false, word) || !has(true, word));
        let Some((reach, calls)) = reach else {
            // A password that the chart computed from its random text cannot be found, but it filled the field.
            let is_word = !old.contains(char::is_whitespace) && !old.contains("://");
            if before.is_empty() && !entries.is_empty() && is_word && !is_given {
                return Some(Harm::Replaced);
            }
            return harm(&Side::new(&old, before), &Side::new(&new, Vec::new()), &gives);
        };
        let kept = HashSet::from_iter(entries.iter().map(|entry| entry.result.as_str()));
        let field = Field { text: &new, calls, entries: &entries, kept, is_restored: self.change.is_restored };
        let after = reach.parts.iter().flat_map(|part| field.values(part)).collect();
        harm(&Side::new(&old, before), &Side::new(&new, after), &gives)
    }

    /// The values that reached a field in the last render.
    fn entries_of(&self, secret: &Node, datum: &Datum<'_>, reach: Option<&Reach>) -> Vec<&'a Entry> {
        let path = Path { steps: vec![Step::Key("data".into()), Step::Key(datum.key.text.clone())] };
        let [namespace, name] = ["namespace", "name"].map(|field| metadata(secret, field).unwrap_or_default());
        let own = [namespace, ""].map(|namespace| format!("Secret/{namespace}/{name} {path}"));
        let identities = reach.iter().flat_map(|reach| &reach.identities).chain(&own);
        identities.filter_map(|it| self.entries.get(it.as_str())).next().cloned().unwrap_or_else(|| {
            // A patch has renamed the Secret, and no call reaches it any more to say what the chart named it.
            let raw = String::from_utf8_lossy(&datum.bytes);
            let plain = unfold(&raw, &|_| false);
            let is_there = |text: &str| text.len() >= SHORTEST && (raw.contains(text) || plain.contains(text));
            let used = self.stored.iter().filter(|it| it.is_used && it.has_been_in_secret());
            used.filter(|it| pieces(&it.result).any(is_there)).collect()
        })
    }
}

/// A field as it is now.
struct Field<'a> {
    text: &'a str,
    calls: &'a [Call],
    /// What reached it before, and the results of those.
    entries: &'a [&'a Entry],
    kept: HashSet<&'a str>,
    is_restored: bool,
}

impl<'a> Field<'a> {
    /// The results that stand in a part as they are, or else the part itself.
    fn values(&self, part: &'a Part) -> Vec<Value<'a>> {
        let all = || part.calls.iter().map(|call| &self.calls[*call]);
        let inner = HashSet::<_>::from_iter(all().flat_map(|call| &call.generation.made_from));
        let (mut values, mut hidden) = (Vec::new(), Vec::new());
        for (number, call) in part.calls.iter().zip(all()) {
            let found = call.pieces().filter(|text| text.len() >= SHORTEST);
            let found = Vec::from_iter(found.filter_map(|text| Some((text, self.text.find(text)?))));
            hidden.extend((found.is_empty() && !inner.contains(number)).then_some(call));
            let may_change = self.may_change(call, part);
            values.extend(found.into_iter().map(|(text, at)| value(call, text, at, true, may_change)));
        }
        if let Some(first) = hidden.first() {
            // The chart has computed it from the same random text as before, and from other text that may change.
            let is_mixed = part.has_values || part.text.contains([' ', '\n', '"']);
            let may_change = hidden.iter().all(|call| (is_mixed && self.is_kept(call)) || self.may_change(call, part));
            let at = find_word(self.text, &part.text).or_else(|| self.text.find(&part.text));
            let (text, at) = at.map_or((self.text, 0), |at| (part.text.as_str(), at));
            // Results that can be seen say more than the text around them.
            if values.is_empty() || !may_change {
                values.push(value(first, text, at, false, may_change));
            }
        }
        values
    }

    fn is_kept(&self, call: &Call) -> bool {
        self.kept.contains(call.result.as_str())
    }

    /// A hash follows its password, and a certificate its hosts, as long as what they are made from stays.
    fn may_change(&self, call: &Call, part: &Part) -> bool {
        let generation = &call.generation;
        let is_reissued = || {
            let is_earlier = |entry: &&Entry| entry.function == generation.function && entry.arguments != call.id.0.1;
            let is_leaf = generation.is_signed() || (generation.function.starts_with("genSelf") && part.has_values);
            is_leaf && self.entries.iter().any(is_earlier)
        };
        let sources = || generation.made_from.iter().map(|earlier| &self.calls[*earlier]);
        (self.is_restored && call.given.entry.is_some())
            || ((generation.is_hash() || is_reissued())
                && sources().all(|it| self.is_kept(it) || it.generation.is_hash()))
    }
}

fn value<'a>(call: &Call, text: &'a str, at: usize, is_plain: bool, may_change: bool) -> Value<'a> {
    let (owner, item, is_in_loop) = (call.owner, call.item, call.generation.turns.is_in_loop);
    Value { text, at, owner, item, is_in_loop, is_plain, may_change }
}
