//! Regular expressions for `matches`: Go's in Kubernetes' dialect, and in templates those of the `regex` crate, which
//! are priced by the size of their compiled form.

use std::collections::HashMap;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use manifestry_value::go::pattern as go;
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
/// What one step of Go's matcher costs.
const UNITS_PER_STEP: usize = 4;

#[derive(Debug)]
pub enum Pattern {
    Template {
        regex: Regex,
        /// At worst, a search visits every state for every byte.
        units_per_byte: usize,
    },
    Kubernetes(go::Program),
}

pub type Patterns = HashMap<Text, Arc<Pattern>>;

impl go::Meter for Work {
    fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        Work::spend(self, steps.saturating_mul(UNITS_PER_STEP))
    }
}

impl Pattern {
    /// The first `most` matches. Only Kubernetes has a function for that.
    pub fn find(&self, meter: &mut Meter<'_>, text: &Datum, most: usize) -> Outcome<Vec<Datum>> {
        let Self::Kubernetes(program) = self else { return Err(failed("a template can only test a pattern")) };
        let (text, mut found) = (meter.string(text)?, Vec::new());
        let mut search = go::Search::new(program, text.as_bytes(), meter.work)?;
        while found.len() < most
            && let Some(range) = search.next(meter.work)?
        {
            meter.work.spend(cost::ITEM + range.len() / cost::BYTES_PER_UNIT)?;
            found.push(Datum::string(&text[range]));
        }
        Ok(found)
    }

    pub fn test(&self, meter: &mut Meter<'_>, text: &Datum) -> Outcome {
        let text = meter.string(text)?;
        match self {
            Self::Template { regex, units_per_byte } => {
                meter.work.spend((1 + text.len()) * units_per_byte)?;
                Ok(regex.is_match(&text).into())
            }
            Self::Kubernetes(program) => Ok(program.is_match(text.as_bytes(), meter.work)?.into()),
        }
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
    if text.len() > MAX_BYTES {
        return Err(too_large());
    }
    let pattern = if work.is_strict() { for_kubernetes(text, work)? } else { for_templates(text, work)? };
    Ok(match pattern.map(Arc::new) {
        Ok(pattern) => Ok(work.patterns.entry(text.into()).or_insert(pattern).clone()),
        Err(problem) => Err(format!("the pattern is not a valid regular expression: {problem}")),
    })
}

fn too_large() -> Fault {
    Fault::new(Code::LimitExceeded, "this pattern is past the limit of 4 KiB, or of 2 MiB compiled")
}

fn for_kubernetes(text: &str, work: &mut Work) -> Result<Result<Pattern, String>, Fault> {
    match go::compile(text.as_bytes(), work) {
        Ok(program) => Ok(Ok(Pattern::Kubernetes(program))),
        Err(go::Error::Invalid(problem) | go::Error::Unknown(problem)) => Ok(Err(problem.into())),
        Err(go::Error::Limit(fault)) => Err(fault),
    }
}

fn for_templates(text: &str, work: &mut Work) -> Result<Result<Pattern, String>, Fault> {
    let folds_case =
        text.split("(?").skip(1).any(|rest| rest.split([':', ')', '<']).next().unwrap_or("").contains('i'));
    let folded_classes = if folds_case { text.matches(['[', '\\']).count() } else { 0 };
    let price = UNITS_PER_ATTEMPT + UNITS_PER_BYTE * text.len() + UNITS_PER_FOLDED_CLASS * folded_classes;
    work.spend(price)?;
    // As in RE2, `\d` and `\w` are ASCII.
    let translated = jsonschema_regex::to_rust_regex(text).unwrap_or(text.into());
    for size in SIZES {
        work.spend(price + size)?;
        match RegexBuilder::new(&translated).size_limit(size).dfa_size_limit(CACHE_BYTES.max(size)).build() {
            Ok(regex) => return Ok(Ok(Pattern::Template { regex, units_per_byte: size / 512 })),
            Err(regex::Error::CompiledTooBig(_)) => {}
            Err(error) => return Ok(Err(error.to_string().rsplit("error: ").next().unwrap_or_default().into())),
        }
    }
    Err(too_large())
}
