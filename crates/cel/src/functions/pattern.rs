//! Regular expressions for `matches`, priced by the size of their compiled form.

use std::collections::HashMap;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use manifestry_value::{Code, Fault, Text};

use crate::meter::Meter;
use crate::{Datum, Outcome, Work, cost, failed};

const MAX_BYTES: usize = 4096;
/// The library does not tell a pattern's compiled size, so these limits are tried in turn.
const SIZES: [usize; 6] = [1 << 11, 1 << 13, 1 << 15, 1 << 17, 1 << 19, 1 << 21];
const UNITS_PER_ATTEMPT: usize = 5000;
const UNITS_PER_BYTE: usize = 200;
/// Folding the case of a class visits each of its characters, of which there can be a million.
const UNITS_PER_FOLDED_CLASS: usize = 300_000;
/// What a search may keep for later searches.
const CACHE_BYTES: usize = 1 << 16;

#[derive(Debug)]
pub struct Pattern {
    regex: Regex,
    /// At worst, a search visits every state for every byte.
    units_per_byte: usize,
}

pub type Patterns = HashMap<Text, Arc<Pattern>>;

impl Pattern {
    /// The first `most` matches.
    pub fn find(&self, meter: &mut Meter<'_>, text: &Datum, most: usize) -> Outcome<Vec<Datum>> {
        let (text, mut found) = (meter.string(text)?, Vec::new());
        meter.work.spend((1 + text.len()) * self.units_per_byte)?;
        for each in self.regex.find_iter(&text).take(most) {
            // A search may read on to the end before it settles on a match.
            meter.work.spend(cost::ITEM + (text.len() - each.start()) / cost::BYTES_PER_UNIT)?;
            found.push(Datum::string(each.as_str()));
        }
        Ok(found)
    }

    pub fn test(&self, meter: &mut Meter<'_>, text: &Datum) -> Outcome {
        let text = meter.string(text)?;
        meter.work.spend((1 + text.len()) * self.units_per_byte)?;
        Ok(self.regex.is_match(&text).into())
    }
}

pub(super) fn matches(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let pattern = compile(&meter.string(&args[1])?, meter.work)?;
    pattern.map_err(failed)?.test(meter, &args[0])
}

/// The inner error says what is wrong with the pattern, without repeating it.
pub fn compile(text: &str, work: &mut Work) -> Result<Result<Arc<Pattern>, String>, Fault> {
    if let Some(known) = work.patterns.get(text) {
        return Ok(Ok(known.clone()));
    }
    let too_large = || Fault::new(Code::LimitExceeded, "this pattern is past the limit of 4 KiB, or of 2 MiB compiled");
    if text.len() > MAX_BYTES {
        return Err(too_large());
    }
    let folds_case =
        text.split("(?").skip(1).any(|rest| rest.split([':', ')', '<']).next().unwrap_or("").contains('i'));
    let folded_classes = if folds_case { text.matches(['[', '\\']).count() } else { 0 };
    let price = UNITS_PER_ATTEMPT + UNITS_PER_BYTE * text.len() + UNITS_PER_FOLDED_CLASS * folded_classes;
    work.spend(price)?;
    // As in RE2, `\d` and `\w` are ASCII.
    let translated = match work.is_strict() {
        true => super::go_pattern::translate(text).into(),
        false => jsonschema_regex::to_rust_regex(text).unwrap_or(text.into()),
    };
    for size in SIZES {
        work.spend(price + size)?;
        match RegexBuilder::new(&translated).size_limit(size).dfa_size_limit(CACHE_BYTES.max(size)).build() {
            Ok(regex) => {
                let pattern = Arc::new(Pattern { regex, units_per_byte: size / 512 });
                work.patterns.insert(text.into(), pattern.clone());
                return Ok(Ok(pattern));
            }
            Err(regex::Error::CompiledTooBig(_)) => {}
            Err(error) => {
                let error = error.to_string();
                let problem = error.rsplit("error: ").next().unwrap_or_default();
                return Ok(Err(format!("the pattern is not a valid regular expression: {problem}")));
            }
        }
    }
    Err(too_large())
}
