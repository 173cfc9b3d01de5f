//! `all`, `exists`, `exists_one`, `map` and `filter`, and the logic that they share with `&&` and `||`.

use manifestry_value::Code;

use super::datum::{Entries, Form};
use super::meter::needed;
use super::syntax::{Body, Expr};
use super::{Datum, Evaluator, Outcome, Stop, cost, failed};

impl Evaluator<'_> {
    /// Whether it holds, and whether that is a secret.
    pub(super) fn test(&mut self, expr: &Expr) -> Outcome<(bool, bool)> {
        let datum = self.evaluate(expr)?;
        Ok((self.meter.truth(&datum)?, datum.is_secret()))
    }

    /// One decisive answer settles it, even if others fail, so the order of the terms does not matter.
    pub(super) fn search<T>(
        &mut self,
        decisive: bool,
        terms: impl Iterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Outcome<(bool, bool)>,
    ) -> Outcome {
        let (mut failure, mut any_secret) = (None, false);
        for term in terms {
            match test(self, term) {
                Ok((holds, secret)) if holds == decisive => {
                    return Ok(Datum::from(decisive).secret_if(any_secret || secret));
                }
                Ok((_, secret)) => any_secret |= secret,
                Err(Stop::Fault(fault)) if fault.code == Code::LimitExceeded => return Err(Stop::Fault(fault)),
                Err(stop) => {
                    self.meter.work.spend(cost::FAILURE)?;
                    any_secret |= self.meter.saw_secret;
                    failure.get_or_insert(stop);
                }
            }
        }
        failure.map_or(Ok(Datum::from(!decisive).secret_if(any_secret)), Err)
    }

    pub(super) fn repeat(&mut self, range: &Datum, pairs: bool, body: &Body) -> Outcome {
        let mut any_secret = false;
        let mut passes = |this: &mut Self, test: Option<&Expr>| {
            let (holds, secret) = test.map_or(Ok((true, false)), |test| this.test(test))?;
            any_secret |= secret;
            Outcome::Ok(holds)
        };
        let key = |index: usize| range.key_at(index).unwrap_or_else(|| index.into());
        let turns = range.elements().enumerate().map(|(index, element)| match pairs {
            true => (Some(key(index)), range.value_at(index).unwrap_or(element)),
            false => (None, element),
        });

        let result = match body {
            Body::Search { decisive, test } => {
                let found = self.search(*decisive, turns, |this, turn| this.with(turn, |this| this.test(test)))?;
                // No one item decided it.
                if matches!(found.form, Form::Bool(holds) if holds != *decisive) {
                    self.meter.work.note_read(range);
                }
                found
            }
            Body::ExistsOne(test) => {
                let mut count = 0;
                for turn in turns {
                    count += usize::from(self.with(turn, |this| passes(this, Some(test)))?);
                }
                self.meter.work.note_read(range);
                Datum::from(count == 1)
            }
            Body::Collect { test, item } | Body::Entries { test, item, .. } => {
                self.meter.work.spend(cost::COLLECTION)?;
                let (mut items, mut entries, mut first_kept) = (Vec::new(), Entries::default(), None);
                for (index, turn) in turns.enumerate() {
                    let made =
                        self.with(turn, |this| passes(this, test.as_ref())?.then(|| this.evaluate(item)).transpose())?;
                    let Some(made) = made else { continue };
                    first_kept.get_or_insert(self.meter.work.last_read);
                    self.meter.work.spend(cost::ITEM)?;
                    match body {
                        Body::Entries { merges: false, .. } => self.add_entry(&mut entries, key(index), made)?,
                        Body::Entries { .. } if !made.is_map() => return Err(needed("a map", &made)),
                        Body::Entries { .. } => {
                            let values = (0..).map_while(|index| made.value_at(index));
                            made.elements()
                                .zip(values)
                                .try_for_each(|(key, value)| self.add_entry(&mut entries, key, value))?;
                        }
                        _ => items.push(made),
                    }
                }
                // A rule that filters is about what it found, and not about the item that came last.
                self.meter.work.last_read = first_kept.unwrap_or(range.place);
                items.shrink_to_fit();
                if matches!(body, Body::Entries { .. }) { Datum::map(entries)? } else { Datum::list(items)? }
            }
        };
        Ok(result.secret_if(any_secret))
    }

    pub(super) fn add_entry(&mut self, entries: &mut Entries, key: Datum, value: Datum) -> Outcome<()> {
        self.meter.work.spend(2 * cost::ENTRY)?;
        match entries.insert(self.meter.key(&key)?, (key.clone(), value)) {
            Some((first, _)) => {
                Err(failed(format!("this map has {} as a key twice", key.secret_if(first.is_secret()).described())))
            }
            None => Ok(()),
        }
    }

    /// Runs `work` with one more variable, or with two if there is a key.
    pub(super) fn with<T>(
        &mut self,
        (key, value): (Option<Datum>, Datum),
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.meter.work.spend(cost::STEP)?;
        let outer = self.variables.len();
        if key.is_some() {
            self.variables.push(key);
        }
        self.variables.push(Some(value));
        let result = work(self);
        self.variables.truncate(outer);
        result
    }

    pub(super) fn as_range(&mut self, datum: Datum) -> Outcome {
        match self.meter.peek(&datum)? {
            Form::Null if !self.meter.work.is_strict() => Ok(datum),
            Form::Written(_) | Form::List(_) | Form::Map(_) => Ok(datum),
            _ => Err(needed("a list or a map", &datum)),
        }
    }
}
