//! What the functions of one render share.

use sha2::{Digest, Sha256};

use super::data::WeakMap;
use super::functions::Patterns;
use super::meter::Meter;
use super::outside::Unrecorded;
use super::{
    Args, Buffer, Error, Generation, IntType, Key, List, Map, Mark, Marks, Object, Outside, Result, Site, Text, Value,
    format, types,
};

pub struct Context<'a> {
    pub marks: Marks,
    pub meter: Meter,
    pub(super) patterns: Patterns,
    pub(super) outside: &'a mut dyn Outside,
    /// Whether a user's number prints as it was written, and not as in Helm.
    pub keeps_spelling: bool,
    /// Runs the same render from its start, in another context.
    pub rehearse: Option<&'a dyn Fn(&mut Context<'_>)>,
    /// The calls that are running, innermost last.
    pub(super) callers: Vec<Site>,
    /// The key or item that each running loop is at.
    pub(super) turns: Vec<Value>,
    /// How many calls for time or randomness there have been.
    pub(super) generations: usize,
    /// Only these can hold themselves, and so outlive the render unless they are emptied.
    changed_maps: Vec<WeakMap>,
}

impl<'a> Context<'a> {
    pub fn new(outside: &'a mut dyn Outside) -> Self {
        Self {
            marks: Marks::default(),
            meter: Meter::default(),
            patterns: Patterns::default(),
            outside,
            keeps_spelling: false,
            rehearse: None,
            callers: Vec::new(),
            turns: Vec::new(),
            generations: 0,
            changed_maps: Vec::new(),
        }
    }

    /// Changes a map that templates may hold.
    pub fn store(&mut self, map: &Map, key: Key, value: Value) -> Result<()> {
        if map.is_nil {
            return Err(Error::failed("a map that is not set cannot be written to"));
        }
        if matches!(value, Value::Map(_) | Value::List(_)) {
            self.changed_maps.push(map.downgrade());
        }
        map.insert(key, value);
        self.meter.allocate(2 * size_of::<(Key, Value)>())
    }

    /// Prints a number or boolean that has `mark`. Every such text passes here, so that a change of spelling is seen.
    pub fn push_scalar(&mut self, out: &mut Buffer, printed: &str, mark: Mark) {
        match self.marks.written_number(mark).filter(|_| self.keeps_spelling) {
            Some(written) => out.push_marked(written.as_bytes(), self.marks.spelled(mark, printed, true)),
            None => self.push_helms_scalar(out, printed, mark),
        }
    }

    /// The same for JSON and TOML, in which a number has no other spelling than Helm's.
    pub fn push_helms_scalar(&mut self, out: &mut Buffer, printed: &str, mark: Mark) {
        out.push_marked(printed, self.marks.spelled(mark, printed, false));
    }

    /// Go's `[]byte` as the list of numbers that it is.
    pub fn list_of_bytes(&mut self, bytes: &Text) -> Result<List> {
        self.meter.room_for(bytes.len() * size_of::<Value>())?;
        self.meter.spend(bytes.len() / 4)?;
        let mark = bytes.mark(&mut self.marks);
        let numbers = bytes.bytes().iter().map(|byte| Value::Int((*byte).into(), IntType::Uint8, mark));
        Ok(List::typed(numbers.collect(), &types::BYTES))
    }

    /// The mark of what is computed from all that `value` holds.
    pub fn mark_of(&mut self, value: &Value) -> Result<Mark> {
        self.gather(value, 0)
    }

    fn gather(&mut self, value: &Value, depth: usize) -> Result<Mark> {
        self.meter.visit(depth)?;
        let mut all = Mark::NONE;
        match value {
            Value::List(list) if !list.is_empty() => {
                for item in list.iter() {
                    let mark = self.gather(item, depth + 1)?;
                    all = self.marks.join(all, mark);
                }
            }
            Value::Map(map) if !map.is_empty() => {
                for (key, item) in map.entries() {
                    let mark = self.gather(&item, depth + 1)?;
                    all = self.marks.join(all, mark).secret_if(key.mark.is_secret());
                }
            }
            _ => all = value.mark(&mut self.marks),
        }
        Ok(all)
    }

    /// `value` with `mark` joined to all that it holds. Its collections are copies, unless there is no mark.
    pub fn marked(&mut self, value: Value, mark: Mark) -> Result<Value> {
        if mark == Mark::NONE { Ok(value) } else { self.spread(&value, mark, 0) }
    }

    /// `value` as it is, or secret if one of the scalars that picked it out is.
    pub fn chosen_by(&mut self, value: Value, selectors: &[Value]) -> Result<Value> {
        // A map is left alone: a copy would not see what the template then writes to it.
        let is_secret = !matches!(value, Value::Map(_)) && selectors.iter().any(Value::is_secret);
        self.marked(value, Mark::NONE.secret_if(is_secret))
    }

    fn spread(&mut self, value: &Value, mark: Mark, depth: usize) -> Result<Value> {
        self.meter.visit(depth)?;
        Ok(match value {
            Value::Missing => Value::Missing,
            Value::Nil(own) => Value::Nil(self.marks.join(*own, mark)),
            Value::Bool(flag, own) => Value::Bool(*flag, self.marks.join(*own, mark)),
            Value::Int(number, ty, own) => Value::Int(*number, *ty, self.marks.join(*own, mark)),
            Value::Float(number, own) => Value::Float(*number, self.marks.join(*own, mark)),
            Value::Text(text) | Value::Bytes(text) => {
                let text = text.marked(mark, &mut self.marks);
                self.meter.allocate(if depth > 0 { text.own_size() } else { 0 })?;
                if matches!(value, Value::Bytes(_)) { Value::Bytes(text) } else { Value::Text(text) }
            }
            Value::Object(object) => {
                Value::Object(Object { record: object.record.clone(), mark: self.marks.join(object.mark, mark) })
            }
            Value::List(list) if list.is_empty() => list.clone().written_at(mark).into(),
            Value::List(list) => {
                self.meter.allocate(size_of_val(&list[..]))?;
                let items = list.iter().map(|item| self.spread(item, mark, depth + 1)).collect::<Result<_>>()?;
                List::typed(items, list.ty).written_at(mark).into()
            }
            Value::Map(map) => {
                self.meter.allocate(map.size())?;
                let mut copy = Map::typed(map.ty).written_at(mark);
                copy.is_nil = map.is_nil;
                for (mut key, item) in map.peek_entries() {
                    key.mark = self.marks.join(key.mark, mark);
                    copy.insert(key, self.spread(&item, mark, depth + 1)?);
                }
                copy.into()
            }
        })
    }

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
            turns: self.digest_of_turns()?,
            sites: self.callers.iter().rev().take(NEAREST_CALLERS).copied().collect(),
        };
        let result = match self.outside.recall(&call) {
            Some(result) => result,
            None => make(self)?,
        };
        // The caller may keep every result, so one is dearer than a step.
        self.meter.spend(100 + 10 * call.made_from.len())?;
        let is_secret = self.outside.record(call, &result);
        self.generations += 1;
        Ok((result, self.marks.generated(self.generations - 1).secret_if(is_secret)))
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

impl Drop for Context<'_> {
    fn drop(&mut self) {
        self.changed_maps.iter().for_each(WeakMap::clear);
    }
}
