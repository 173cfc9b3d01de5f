//! Any value that a template can hold.

use super::{List, Map, Mark, Marks, Object, Text};
use manifestry_value::{Number, Reading, Scalar};

#[derive(Debug, Clone)]
pub enum Value {
    /// No value at all: what a pipeline makes of nil. Its fields are missing too. Functions get `Nil` instead.
    Missing,
    /// The nil in a map or list, and a map's answer for a key that it lacks. Reading a field of it is an error.
    Nil(Mark),
    Bool(bool, Mark),
    Int(i64, IntType, Mark),
    Float(f64, Mark),
    Text(Text),
    /// Go's `[]byte`.
    Bytes(Text),
    List(List),
    Map(Map),
    Object(Object),
}

/// Go converts none of these to another by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IntType {
    Int,
    Int64,
    Uint8,
    Uint32,
    /// Its bits are those of the unsigned number.
    Uint64,
    Month,
    Weekday,
    Duration,
}

impl IntType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Int64 => "int64",
            Self::Uint8 => "uint8",
            Self::Uint32 => "uint32",
            Self::Uint64 => "uint64",
            Self::Month => "time.Month",
            Self::Weekday => "time.Weekday",
            Self::Duration => "time.Duration",
        }
    }

    /// The number that `bits` stand for.
    pub fn widen(self, bits: i64) -> i128 {
        if self == Self::Uint64 { i128::from(bits as u64) } else { i128::from(bits) }
    }
}

impl Value {
    pub const NIL: Self = Self::Nil(Mark::NONE);

    pub fn int(number: i64) -> Self {
        Self::Int(number, IntType::Int, Mark::NONE)
    }

    pub fn int64(number: i64) -> Self {
        Self::Int(number, IntType::Int64, Mark::NONE)
    }

    /// Helm goes by way of JSON, so every number becomes a `float64`.
    pub(crate) fn of_reading(reading: Reading<'_>, written: &str, mark: Mark) -> Self {
        match reading {
            // `-0.0` keeps its sign, and the integer `-0` does not.
            Reading::Number(Number::Integer(0)) if written.starts_with('-') && written.contains('.') => {
                Self::Float(-0.0, mark)
            }
            Reading::Null => Self::Nil(mark),
            Reading::Bool(flag) => Self::Bool(flag, mark),
            Reading::Number(number) => Self::Float(number.as_f64(), mark),
            Reading::String(text) => Text::new(text, mark).into(),
        }
    }

    /// The same, and a string shares the scalar's text.
    pub(crate) fn of_scalar(scalar: &Scalar, mark: Mark) -> Self {
        match scalar.read() {
            Reading::String(_) => Text::new(scalar.text.clone(), mark).into(),
            other => Self::of_reading(other, &scalar.text, mark),
        }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Missing | Self::Nil(_))
    }

    pub fn as_text(&self) -> Option<&Text> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    pub fn as_map(&self) -> Option<&Map> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// As `if` sees it.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Missing | Self::Nil(_) => false,
            Self::Bool(flag, _) => *flag,
            Self::Int(number, ..) => *number != 0,
            Self::Float(number, _) => *number != 0.0,
            Self::Text(text) | Self::Bytes(text) => !text.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Map(map) => !map.is_empty(),
            Self::Object(_) => true,
        }
    }

    /// As `typeOf` gives it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Missing | Self::Nil(_) => "<nil>",
            Self::Bool(..) => "bool",
            Self::Int(_, ty, _) => ty.name(),
            Self::Float(..) => "float64",
            Self::Text(_) => "string",
            Self::Bytes(_) => "[]uint8",
            Self::List(list) => list.ty.name,
            Self::Map(map) => map.ty.name,
            Self::Object(object) => object.record.ty.name,
        }
    }

    /// As `kindOf` gives it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Missing | Self::Nil(_) => "invalid",
            Self::Bytes(_) | Self::List(_) => "slice",
            Self::Map(_) => "map",
            Self::Int(_, IntType::Month | IntType::Weekday, _) => "int",
            Self::Int(_, IntType::Duration, _) => "int64",
            Self::Object(object) => object.record.ty.kind,
            _ => self.type_name(),
        }
    }

    /// Its type, in the words of someone who writes values.
    pub fn described(&self) -> String {
        match self {
            Self::Missing | Self::Nil(_) => "nothing (the value is not set)".to_owned(),
            Self::Bool(..) => "a boolean".to_owned(),
            Self::Text(_) => "a string".to_owned(),
            Self::Int(..) | Self::Float(..) => format!("a number ({})", self.type_name()),
            Self::List(_) => format!("a list ({})", self.type_name()),
            Self::Map(_) => format!("a map ({})", self.type_name()),
            Self::Bytes(_) | Self::Object(_) => format!("a {}", self.type_name()),
        }
    }

    /// Its own mark, without those of a collection's items.
    pub fn mark(&self, marks: &mut Marks) -> Mark {
        match self {
            Self::Missing => Mark::NONE,
            Self::Nil(mark) | Self::Bool(_, mark) | Self::Int(_, _, mark) | Self::Float(_, mark) => *mark,
            Self::Text(text) | Self::Bytes(text) => text.mark(marks),
            Self::List(list) => list.mark,
            Self::Map(map) => map.mark,
            Self::Object(object) => object.mark,
        }
    }

    /// Whether it is a secret scalar. `Context::mark_of` looks inside collections.
    pub fn is_secret(&self) -> bool {
        match self {
            Self::Nil(mark) | Self::Bool(_, mark) | Self::Int(_, _, mark) | Self::Float(_, mark) => mark.is_secret(),
            Self::Text(text) | Self::Bytes(text) => text.holds_secret(),
            Self::Object(object) => object.mark.is_secret(),
            Self::Missing | Self::List(_) | Self::Map(_) => false,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag, Mark::NONE)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number, Mark::NONE)
    }
}

impl<T: Into<Text>> From<T> for Value {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(list)
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self::Map(map)
    }
}
