//! The values that expressions work on.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;

use manifestry_value::limits::{MAX_DEPTH, too_deep};
use manifestry_value::{MASK, Node, Number, Reading, Scalar, Style, Text, Value};

use super::Outcome;
use super::functions::kubernetes::Opaque;

#[derive(Debug, Clone)]
pub struct Datum {
    pub(super) form: Form,
    /// Computed from a secret, or chosen by one. It holds for everything within, keys too.
    pub(super) secret: bool,
    /// How many computed lists and maps nest here. Bounding it bounds every walk, and the one that frees it.
    pub(super) height: u8,
    /// A list that Kubernetes keeps as a set or a map.
    pub(super) is_unordered: bool,
    /// Which node of the object under a policy it is, as [`Datum::placed`] counts them, or 0.
    pub(super) place: u32,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    /// Part of a document that has only been passed along so far.
    Written(Node),
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    /// The digits of a written integer that is too large to calculate with.
    Huge(Text),
    Double(f64),
    String(Text),
    Bytes(Arc<[u8]>),
    Timestamp(Timestamp),
    /// In nanoseconds.
    Duration(i64),
    Type(&'static str),
    List(Arc<Vec<Datum>>),
    Map(Arc<Entries>),
    // Only in Kubernetes' dialect.
    Optional(Option<Arc<Datum>>),
    Opaque(Arc<Opaque>),
}

/// Keys and values, found by the key's text as in a document.
pub(super) type Entries = IndexMap<Text, (Datum, Datum), foldhash::fast::RandomState>;

const TIMESTAMP: &str = "google.protobuf.Timestamp";
const DURATION: &str = "google.protobuf.Duration";
pub(super) const TYPE_NAMES: [&str; 15] = [
    "null_type",
    "bool",
    "int",
    "uint",
    "double",
    "string",
    "bytes",
    "list",
    "map",
    "type",
    TIMESTAMP,
    DURATION,
    "optional_type",
    "net.IP",
    "net.CIDR",
];

impl From<Form> for Datum {
    fn from(form: Form) -> Self {
        Self { form, secret: false, height: 0, is_unordered: false, place: 0 }
    }
}

impl From<Node> for Datum {
    fn from(node: Node) -> Self {
        Form::Written(node).into()
    }
}

impl From<bool> for Datum {
    fn from(flag: bool) -> Self {
        Form::Bool(flag).into()
    }
}

impl From<usize> for Datum {
    fn from(count: usize) -> Self {
        Form::Int(count as i64).into()
    }
}

impl Form {
    /// A written scalar as computations see it.
    pub fn of_scalar(scalar: &Scalar) -> Self {
        match scalar.read() {
            Reading::Null => Self::Null,
            Reading::Bool(flag) => Self::Bool(flag),
            Reading::String(_) => Self::String(scalar.text.clone()),
            Reading::Number(Number::Float(double)) => Self::Double(double),
            Reading::Number(Number::Huge(digits)) => Self::Huge(digits),
            // `3.0` is a double, as long as a double holds it exactly.
            Reading::Number(Number::Integer(whole))
                if (scalar.style == Style::Real || scalar.text.contains('.')) && whole.unsigned_abs() < 1 << 53 =>
            {
                Self::Double(whole as f64)
            }
            Reading::Number(Number::Integer(integer)) => i64::try_from(integer)
                .map(Self::Int)
                .or_else(|_| u64::try_from(integer).map(Self::Uint))
                .unwrap_or_else(|_| Self::Huge(integer.to_string().into())),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Written(node) => match &node.value {
                Value::Scalar(scalar) => Self::of_scalar(scalar).type_name(),
                Value::List(_) => "list",
                Value::Map(_) => "map",
            },
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Huge(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Timestamp(_) => TIMESTAMP,
            Self::Duration(_) => DURATION,
            Self::Type(_) => "type",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Opaque(opaque) => opaque.type_name(),
        }
    }

    /// What `string()` gives; nothing for null, a list, a map, or bytes that are not UTF-8.
    pub fn text(&self) -> Option<Text> {
        Some(match self {
            Self::Written(node) => node.as_scalar().filter(|scalar| !scalar.is_null())?.text.clone(),
            Self::String(text) | Self::Huge(text) => text.clone(),
            Self::Bool(flag) => Text::new_static(if *flag { "true" } else { "false" }),
            Self::Int(int) => smol_str::format_smolstr!("{int}"),
            Self::Uint(uint) => smol_str::format_smolstr!("{uint}"),
            Self::Double(double) if double.is_nan() => Text::new_static("NaN"),
            Self::Double(f64::INFINITY) => Text::new_static("Infinity"),
            Self::Double(f64::NEG_INFINITY) => Text::new_static("-Infinity"),
            Self::Double(double) => smol_str::format_smolstr!("{}", Number::Float(*double)),
            Self::Bytes(bytes) => str::from_utf8(bytes).ok()?.into(),
            Self::Timestamp(timestamp) => smol_str::format_smolstr!("{timestamp}"),
            Self::Duration(nanoseconds) => super::functions::time::duration_text(*nanoseconds).into(),
            Self::Type(name) => Text::new_static(name),
            Self::Opaque(opaque) => opaque.text()?.into(),
            Self::Null | Self::List(_) | Self::Map(_) | Self::Optional(_) => return None,
        })
    }
}

impl Datum {
    pub const NULL: Self = Self { form: Form::Null, secret: false, height: 0, is_unordered: false, place: 0 };

    pub fn string(text: impl Into<Text>) -> Self {
        Form::String(text.into()).into()
    }

    pub(super) fn list(items: Vec<Datum>) -> Outcome {
        Self::around(items.iter().map(|item| item.height).max(), Form::List(Arc::new(items)))
    }

    pub(super) fn map(entries: Entries) -> Outcome {
        Self::around(entries.values().map(|(_, value)| value.height).max(), Form::Map(Arc::new(entries)))
    }

    fn around(tallest: Option<u8>, form: Form) -> Outcome {
        let height = tallest.unwrap_or(0).saturating_add(1);
        if usize::from(height) > MAX_DEPTH {
            Err(too_deep().into())
        } else {
            Ok(Self { form, secret: false, height, is_unordered: false, place: 0 })
        }
    }

    #[must_use]
    pub(super) fn secret_if(mut self, secret: bool) -> Self {
        self.secret |= secret;
        self
    }

    pub(super) fn written(&self) -> Option<&Node> {
        if let Form::Written(node) = &self.form { Some(node) } else { None }
    }

    /// Of a list or map, this says nothing about what it holds.
    pub(super) fn is_secret(&self) -> bool {
        self.secret || self.written().and_then(Node::as_scalar).is_some_and(|scalar| scalar.secret)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.form, Form::Null) || self.written().is_some_and(Node::is_null)
    }

    /// Of Kubernetes' dialect, in which every scalar has its type.
    pub fn as_string(&self) -> Option<&str> {
        if let Form::String(text) = &self.form { Some(text) } else { None }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.form, Form::List(_) | Form::Written(Node { value: Value::List(_), .. }))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.form, Form::Map(_) | Form::Written(Node { value: Value::Map(_), .. }))
    }

    /// How many items or entries a list or map has.
    pub fn count(&self) -> Option<usize> {
        match &self.form {
            Form::List(items) => Some(items.len()),
            Form::Map(entries) => Some(entries.len()),
            Form::Written(node) => node.as_list().map(<[Node]>::len).or(node.as_map().map(IndexMap::len)),
            _ => None,
        }
    }

    /// A list's item or a map's value, by position.
    pub fn value_at(&self, index: usize) -> Option<Self> {
        let value = match &self.form {
            Form::List(items) => items.get(index)?.clone(),
            Form::Map(entries) => entries.get_index(index)?.1.1.clone(),
            Form::Written(node) => {
                node.items().get(index).or_else(|| Some(node.as_map()?.get_index(index)?.1))?.clone().into()
            }
            _ => return None,
        };
        Some(value.secret_if(self.secret))
    }

    /// A map's key, by position.
    pub fn key_at(&self, index: usize) -> Option<Self> {
        let key = match &self.form {
            Form::Map(entries) => entries.get_index(index)?.1.0.clone(),
            Form::Written(node) => {
                let (key, _) = node.as_map()?.get_index(index)?;
                Self::from(Node::string(key.text.clone(), &key.origin)).secret_if(key.secret)
            }
            _ => return None,
        };
        Some(key.secret_if(self.secret))
    }

    /// What a loop with one variable sees: a list's items, or a map's keys.
    pub fn elements(&self) -> impl Iterator<Item = Self> {
        (0..).map_while(|index| if self.is_map() { self.key_at(index) } else { self.value_at(index) })
    }

    /// Finding a secret key confirms it, so its value is secret too.
    pub(super) fn get(&self, key: &str) -> Option<Self> {
        let value = match &self.form {
            Form::Map(entries) => entries.get(key).map(|(key, value)| value.clone().secret_if(key.is_secret()))?,
            _ => {
                let (key, value) = self.written()?.as_map()?.get_key_value(key)?;
                Self::from(value.clone()).secret_if(key.secret)
            }
        };
        Some(value.secret_if(self.secret))
    }

    /// `the int 3` or `a list`, for messages. Never a secret.
    pub fn described(&self) -> String {
        const LONGEST: usize = 60;
        // Finding the type of a long unquoted scalar takes a pass over it, and failures have a fixed price.
        let is_long = self.written().and_then(Node::text).is_some_and(|text| text.len() > 4 * LONGEST);
        let name = if is_long { "string" } else { self.form.type_name() };
        let name = name.rsplit('.').next().unwrap_or(name).to_lowercase();
        if matches!(self.form, Form::Bytes(_)) {
            return name;
        }
        match self.form.text() {
            _ if self.is_null() => "null".to_owned(),
            None => format!("a {name}"),
            Some(_) if self.is_secret() => format!("the {name} {MASK}"),
            Some(text) => {
                let start = &text[..text.floor_char_boundary(LONGEST)];
                let more = if start.len() < text.len() { "…" } else { "" };
                if name == "string" {
                    format!("the string {start:?}{more}")
                } else {
                    format!("the {name} {start}{more}")
                }
            }
        }
    }
}
