//! The one way in which an operation looks at its operands, so that cost, secrecy and inputs are never missed.

use manifestry_value::{Node, Origin, Position, Text};

use super::datum::Form;
use super::{Datum, Outcome, Stop, Work, failed};

/// How many of a computed value's inputs `explain` names.
const MOST_INPUTS: usize = 4;

pub(super) struct Meter<'a> {
    pub work: &'a mut Work,
    /// Of the expression being evaluated.
    pub origin: &'a Origin,
    /// Of the first expression, which is where a computed result says that it came from.
    pub start: Position,
    /// Whether the current operation has looked at a secret.
    pub saw_secret: bool,
    /// Where the first few scalars that were looked at are written.
    pub inputs: Vec<Origin>,
}

impl Meter<'_> {
    /// Runs one operation, whose result is secret if anything that it looked at is.
    pub fn apply(&mut self, operation: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.saw_secret = false;
        Ok(operation(self)?.secret_if(self.saw_secret))
    }

    pub fn look_at(&mut self, datum: &Datum) {
        self.saw_secret |= datum.is_secret();
        let Some(node) = datum.written().filter(|node| node.as_scalar().is_some()) else { return };
        self.take_in(node);
        // What a `let` computed stands for its own inputs from other documents.
        let earlier = node.trail().into_iter().flat_map(|trail| trail.via.iter().take(MOST_INPUTS));
        let is_own = node.origin.is_in(&self.origin.source);
        for origin in earlier.filter(|origin| is_own && !origin.is_in(&self.origin.source)).chain([&node.origin]) {
            if self.inputs.len() < MOST_INPUTS && self.inputs.iter().all(|known| known.line_id() != origin.line_id()) {
                self.inputs.push(origin.clone());
            }
        }
    }

    /// Notes that all of `node` goes into the result.
    pub fn take_in(&mut self, node: &Node) {
        node.each_position(&mut |input| self.work.note_flow(self.start, input));
    }

    /// The value with its type decided. Only a list or map is still [`Form::Written`].
    pub fn read(&mut self, datum: &Datum) -> Outcome<Form> {
        self.look_at(datum);
        self.peek(datum)
    }

    /// Like [`read`](Self::read), for deciding whether to pass the value itself along.
    pub fn peek(&mut self, datum: &Datum) -> Outcome<Form> {
        let Some(scalar) = datum.written().and_then(|node| node.as_scalar()) else { return Ok(datum.form.clone()) };
        if !scalar.is_quoted() {
            self.work.spend_on_bytes(scalar.text.len())?;
        }
        Ok(Form::of_scalar(scalar))
    }

    /// A string, or the text of any written scalar.
    pub fn string(&mut self, datum: &Datum) -> Outcome<Text> {
        match datum.form {
            Form::String(_) | Form::Written(_) => self.text(datum),
            _ => Err(needed("a string", datum)),
        }
    }

    /// The text of any scalar but null. This pays for one pass over it.
    pub fn text(&mut self, datum: &Datum) -> Outcome<Text> {
        self.look_at(datum);
        let text = datum.form.text().ok_or_else(|| match datum.form {
            Form::Bytes(_) => failed("these bytes are not UTF-8 text; encode them with `base64`"),
            _ if datum.is_null() => failed("text is needed here, not null; give it a fallback with `coalesce`"),
            _ => failed(format!("text is needed here, not {}; use `toJson`, `toYaml` or `join`", datum.described())),
        });
        let size = if let Form::Bytes(bytes) = &datum.form { bytes.len() } else { 0 };
        self.work.spend_on_bytes(text.as_ref().map_or(size, |text| text.len()))?;
        text
    }

    /// The text under which a map holds this key.
    pub fn key(&mut self, datum: &Datum) -> Outcome<Text> {
        match datum.form {
            Form::Double(double) if double.fract() == 0.0 => self.text(datum),
            Form::String(_) | Form::Int(_) | Form::Uint(_) | Form::Bool(_) => self.text(datum),
            Form::Written(_) if !datum.is_null() && datum.count().is_none() => self.text(datum),
            _ => Err(needed("a string, integer or boolean key", datum)),
        }
    }

    pub fn int(&mut self, datum: &Datum) -> Outcome<i64> {
        match self.read(datum)? {
            Form::Int(int) => Ok(int),
            Form::Uint(uint) => Ok(i64::try_from(uint).unwrap_or(i64::MAX)),
            Form::Double(double) if double.fract() == 0.0 => Ok(double as i64),
            _ => Err(needed("an integer", datum)),
        }
    }

    /// Null is false, since that is what an absent switch reads as.
    pub fn truth(&mut self, datum: &Datum) -> Outcome<bool> {
        match self.read(datum)? {
            Form::Bool(flag) => Ok(flag),
            Form::Null if !self.work.is_strict() => Ok(false),
            _ => Err(failed(format!(
                "a boolean is needed here, not {}; to test whether it is set, use `!empty(…)`",
                datum.described()
            ))),
        }
    }

    /// The length of a list or map, which is secret if the collection starts with a secret.
    pub fn count(&mut self, datum: &Datum) -> Option<usize> {
        self.saw_secret |= datum.secret || [datum.key_at(0), datum.value_at(0)].iter().flatten().any(Datum::is_secret);
        datum.count()
    }
}

pub(super) fn needed(what: &str, datum: &Datum) -> Stop {
    failed(format!("{what} is needed here, not {}", datum.described()))
}
