//! The calls for time and randomness, and what is noted of each so that a caller can tell them apart.

use sha2::{Digest, Sha256};

use super::outside::Unrecorded;
use super::{Args, Buffer, Context, Generation, Map, Mark, Result, Turns, Value, format};

/// Random text of this length is no password by itself, but a choice.
const LONGEST_DRAW: usize = 3;

impl Context<'_> {
    /// The result of a call that needs time or randomness, and its mark. `make` runs unless the caller recalls one.
    pub fn generate(
        &mut self,
        args: Args<'_>,
        is_secret: bool,
        make: impl FnOnce(&mut Self) -> Result<Vec<u8>>,
    ) -> Result<(Vec<u8>, Mark)> {
        const NEAREST_CALLERS: usize = 16;
        let (mut hash, mut marks) = (Sha256::new(), Vec::new());
        for value in args.all() {
            let text = format::to_text(self, value)?;
            hash.update((text.len() as u64).to_be_bytes());
            hash.update(text.bytes());
            marks.push(self.mark_of(value)?);
        }
        let call = Generation {
            function: args.function(),
            arguments: hash.finalize().into(),
            is_secret,
            made_from: self.marks.generations(marks).into_keys().collect(),
            turns: Turns {
                is_in_loop: !self.turns.is_empty(),
                all: self.digest_of_turns()?,
                names: self.names_of_turns(),
            },
            sites: self.callers.iter().rev().take(NEAREST_CALLERS).copied().collect(),
            given: args.all().to_vec(),
        };
        let result = match self.outside.recall(&call) {
            Some(result) => result,
            None => make(self)?,
        };
        // The caller may keep every result, so one is dearer than a step.
        self.meter.spend(100 + 10 * call.made_from.len())?;
        if call.function == "randInt" || result.len() <= LONGEST_DRAW {
            self.draws.push(self.generations);
        }
        let is_secret = self.outside.record(call, &result);
        self.generations += 1;
        Ok((result, self.marks.generated(self.generations - 1).secret_if(is_secret)))
    }

    /// The mark of a scalar that was computed from a draw, and else none. Whether a password is empty is no chance.
    pub(super) fn draw_in(&mut self, value: &Value) -> Result<Mark> {
        let mark = match value {
            _ if self.draws.is_empty() => return Ok(Mark::NONE),
            Value::Bool(_, mark) | Value::Int(.., mark) => *mark,
            Value::Text(text) if text.len() <= LONGEST_DRAW => text.mark(&mut self.marks),
            _ => return Ok(Mark::NONE),
        };
        let calls = self.marks.generations([mark]);
        self.meter.spend(calls.len())?;
        Ok(if calls.keys().any(|call| self.draws.binary_search(call).is_ok()) { mark } else { Mark::NONE })
    }

    fn names_of_turns(&self) -> Option<[u8; 32]> {
        const NAMING: [&str; 6] = ["name", "username", "user", "login", "email", "id"];
        let (mut hash, mut is_named) = (Sha256::new(), false);
        for turn in self.turns.iter().filter(|turn| !matches!(turn, Value::Int(..))) {
            match turn.as_map().map_or(Some(turn.clone()), |map| NAMING.iter().find_map(|key| map.peek(key)))? {
                // Anything else is content, such as a manifest for `tpl`.
                Value::Text(text) if text.len() <= 253 && !text.bytes().iter().any(|byte| b"\n{".contains(byte)) => {
                    hash.update(text.bytes())
                }
                Value::Float(number, _) => hash.update(number.to_be_bytes()),
                _ => return None,
            }
            hash.update([0]);
            is_named = true;
        }
        is_named.then(|| hash.finalize().into())
    }

    /// A map counts by its `name`, or else by all its texts and numbers.
    fn digest_of_turns(&mut self) -> Result<[u8; 32]> {
        let mut hash = Sha256::new();
        for turn in &self.turns {
            let entries = |map: &Map| map.peek_entries().into_iter().map(|(_, value)| value).collect();
            let parts = match turn.as_map() {
                Some(map) => map.peek("name").map_or_else(|| entries(map), |name| vec![name]),
                None => vec![turn.clone()],
            };
            for part in parts {
                let bytes = match &part {
                    Value::Text(text) => text.bytes(),
                    Value::Int(number, ..) => &number.to_be_bytes(),
                    Value::Float(number, _) => &number.to_be_bytes(),
                    _ => &[],
                };
                self.meter.scan(64 + bytes.len())?;
                hash.update(bytes);
                hash.update([0]);
            }
        }
        Ok(hash.finalize().into())
    }

    /// Pays for a key or a slow hash, before it is made. Says whether to make it, which a rehearsal does not.
    pub(super) fn spend_on_keys(&mut self, units: usize) -> Result<bool> {
        self.foresee_keys()?;
        self.meter.add_key_work(units)?;
        Ok(!self.meter.is_rehearsal())
    }

    /// Refuses at once a render that would make keys until it meets their limit.
    fn foresee_keys(&mut self) -> Result<()> {
        let Some((rehearse, meter)) = self.rehearse.zip(self.meter.rehearsal()) else { return Ok(()) };
        self.rehearse = None;
        let mut outside = Unrecorded(self.outside);
        let mut rehearsal = Context::new(&mut outside);
        rehearsal.meter = meter;
        rehearse(&mut rehearsal);
        rehearsal.meter.add_key_work(0)
    }

    /// Says that the action which made the calls from `first` on is about to print to `out`.
    #[cold]
    pub(super) fn label_generations(&mut self, first: usize, out: &Buffer) -> Result<()> {
        const LONGEST: usize = 80;
        const FARTHEST: usize = 4096;
        let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
        let mut lines = out.bytes()[out.len().saturating_sub(FARTHEST)..].rsplit(|byte| *byte == b'\n');
        let line = lines.next().unwrap_or_default();
        // What it is indented under, or its section in an INI or TOML file.
        let heading = lines.find(|above| match above.trim_ascii() {
            [] => false,
            text => indent(above) < indent(line) || text.starts_with(b"["),
        });
        let line = line[line.len().saturating_sub(LONGEST)..].trim_ascii();
        self.outside.label(first, line, heading.unwrap_or_default().trim_ascii());
        self.meter.spend(FARTHEST / 64 + self.generations - first)
    }
}
