//! What the functions of one render share.

use super::data::WeakMap;
use super::functions::Patterns;
use super::meter::Meter;
use super::reuse::Reuse;
use super::truths::Truths;
use super::{
    Buffer, Error, IntType, Key, List, Map, Mark, Marks, Object, Outside, Result, Site, Text, Value, numerals, types,
    yaml,
};

pub struct Context<'a> {
    pub marks: Marks,
    pub meter: Meter,
    pub truths: Truths,
    pub(super) patterns: Patterns,
    pub(super) outside: &'a mut dyn Outside,
    /// Whether a user's number prints as it was written, and not as in Helm.
    pub keeps_spelling: bool,
    /// Go's option `missingkey=error`.
    pub refuses_missing_keys: bool,
    /// Runs the same render from its start, in another context.
    pub rehearse: Option<&'a dyn Fn(&mut Context<'_>)>,
    /// For `fromYaml`.
    pub shapes: Option<yaml::ShapeReader<'a>>,
    /// The calls that are running, innermost last.
    pub(super) callers: Vec<Site>,
    /// The key or item that each running loop is at.
    pub(super) turns: Vec<Value>,
    /// How many calls for time or randomness there have been.
    pub(super) generations: usize,
    /// Those of them that gave a number or a few characters, in order. Charts choose by these.
    pub(super) draws: Vec<usize>,
    /// The draws that chose the branches which are running.
    pub(super) steering: Mark,
    pub(super) reuse: Reuse,
    /// Only these can hold themselves, and so outlive the render unless they are emptied.
    changed_maps: Vec<WeakMap>,
}

impl<'a> Context<'a> {
    pub fn new(outside: &'a mut dyn Outside) -> Self {
        Self {
            marks: Marks::default(),
            meter: Meter::default(),
            truths: Truths::default(),
            patterns: Patterns::default(),
            outside,
            keeps_spelling: false,
            refuses_missing_keys: false,
            rehearse: None,
            shapes: None,
            callers: Vec::new(),
            turns: Vec::new(),
            generations: 0,
            draws: Vec::new(),
            steering: Mark::NONE,
            reuse: Reuse::default(),
            changed_maps: Vec::new(),
        }
    }

    /// Lets what a template printed stand for a later call that must print the same. The context then serves one
    /// program, and its caller may change no map that a template has seen.
    pub fn reuse_calls(&mut self) {
        self.reuse = Reuse::on();
    }

    /// Changes a map that templates may hold.
    pub fn store(&mut self, map: &Map, key: Key, value: Value) -> Result<()> {
        if map.is_nil {
            return Err(Error::failed("a map that is not set cannot be written to"));
        }
        if matches!(value, Value::Map(_) | Value::List(_)) {
            self.changed_maps.push(map.downgrade());
        }
        // Charts keep a password by setting it again at each use.
        if !value.as_text().is_some_and(|new| matches!(map.peek(&key.text), Some(Value::Text(old)) if old.is_same(new)))
        {
            self.reuse.note_change(map, Some(&value));
        }
        map.insert(key, value);
        self.meter.allocate(2 * size_of::<(Key, Value)>())
    }

    /// Removes an entry from such a map. A template that names a key knows of it, so that counts as a read.
    pub(super) fn discard(&mut self, map: &Map, key: &str) {
        if map.get(key).is_some() {
            self.reuse.note_change(map, None);
            map.remove(key);
        }
    }

    /// Prints a number or boolean that has `mark`. Every such text passes here, so that a change of spelling is seen.
    pub fn push_scalar(&mut self, out: &mut Buffer, printed: &str, mark: Mark) {
        match self.marks.written_number(mark).filter(|_| self.keeps_spelling) {
            Some(written) => out.push_marked(written.as_bytes(), self.marks.spelled(mark, printed, true)),
            None => self.push_helms_scalar(out, printed, mark),
        }
    }

    /// The same for JSON and TOML, which have no way to write a number such as `0440` or `.5`.
    pub fn push_json_scalar(&mut self, out: &mut Buffer, printed: &str, mark: Mark) {
        match self.marks.written_number(mark).is_some_and(|written| numerals::is_json(&written)) {
            true => self.push_scalar(out, printed, mark),
            false => self.push_helms_scalar(out, printed, mark),
        }
    }

    fn push_helms_scalar(&mut self, out: &mut Buffer, printed: &str, mark: Mark) {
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

    /// `value` as it is, or secret or generated if one of the scalars that picked it out is.
    pub fn chosen_by(&mut self, value: Value, selectors: &[Value]) -> Result<Value> {
        // A map is left alone: a copy would not see what the template then writes to it.
        if matches!(value, Value::Map(_)) {
            return Ok(value);
        }
        let mut mark = Mark::NONE.secret_if(selectors.iter().any(Value::is_secret));
        for selector in selectors {
            let chance = match selector {
                Value::Int(.., own) if own.is_generated() => *own,
                other => self.draw_in(other)?,
            };
            mark = self.marks.join(mark, chance);
        }
        self.marked(value, mark)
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
}

impl Drop for Context<'_> {
    fn drop(&mut self) {
        self.changed_maps.iter().for_each(WeakMap::clear);
    }
}
