//! The fields of every built-in type, read from `generated/types.txt` one type at a time, when first needed.
//!
//! A block is a type's name and then a line for each field, sorted: its name, its type (`[]T` is a list, `{}T` a map,
//! `?T` a `T` or any other value), and optionally `implied`, `keys=a,b:DEFAULT` and `enum=A|B`.

use std::sync::OnceLock;

use super::release::{Release, changed};
use super::rules::{self, Notes, Rules};

/// The first line and the rest of each paragraph.
pub(super) fn blocks(text: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut start = 0;
    memchr::memmem::find_iter(text.as_bytes(), b"\n\n").chain([text.len()]).filter_map(move |end| {
        let block = text.get(start..end)?;
        start = end + 2;
        Some(cut(block, b'\n'))
    })
}

/// What comes before the first `mark`, and what after. `split_once` sets up a search, which words this short do not repay.
fn cut(text: &str, mark: u8) -> (&str, &str) {
    text.bytes().position(|byte| byte == mark).map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

#[derive(Debug)]
pub struct Struct {
    pub name: &'static str,
    pub release: &'static Release,
    text: &'static str,
    pub(super) differences: &'static str,
    parsed: OnceLock<Box<Parsed>>,
}

#[derive(Debug)]
struct Parsed {
    fields: Vec<Field>,
    rules: Rules,
    notes: Notes,
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub of: Type,
    /// A struct that the server validates as empty when it is left out.
    pub implied: bool,
    keys: &'static str,
    allowed: &'static str,
}

#[derive(Debug)]
pub enum Type {
    Any,
    String,
    Bytes,
    Time,
    Boolean,
    Int32,
    Int64,
    Number,
    IntOrString,
    Quantity,
    List(Box<Type>),
    Map(Box<Type>),
    Struct(&'static Struct),
    /// This struct if it is a map, in which the server then overlooks unknown fields; else anything.
    StructOrAny(&'static Struct),
}

impl Struct {
    pub(super) fn new(release: &'static Release, name: &'static str, text: &'static str) -> Struct {
        Struct { name, release, text, differences: "", parsed: OnceLock::new() }
    }

    pub fn named(name: &str) -> Option<&'static Struct> {
        Release::usual().structure(name)
    }

    /// The type of `metadata`, in every object.
    pub fn metadata() -> Option<&'static Struct> {
        Release::usual().metadata()
    }

    pub fn fields(&self) -> &[Field] {
        &self.parsed().fields
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        // Lengths differ more often than first letters do, which makes this quicker than bisecting.
        self.fields().iter().find(|field| field.name == name)
    }

    /// Whether `name` is so like one of its fields that it is a slip, and not a field of a later release.
    pub fn has_near_miss(&self, name: &str) -> bool {
        let allowed = match name.len() {
            ..4 => 0,
            4..10 => 1,
            _ => 2,
        };
        self.fields().iter().filter(|field| field.name.len().abs_diff(name.len()) <= allowed).any(|field| {
            // Kubernetes often adds a list beside a single value, as `podIPs` beside `podIP`.
            let is_plural = name.strip_suffix('s') == Some(field.name) && !matches!(field.of, Type::List(_));
            !is_plural && strsim::osa_distance(&name.to_lowercase(), &field.name.to_lowercase()) <= allowed
        })
    }

    pub fn rules(&self) -> &Rules {
        &self.parsed().rules
    }

    pub fn notes(&self) -> &Notes {
        &self.parsed().notes
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let fields =
                changed(self.text, self.differences).filter_map(|line| Field::parse(line, self.release)).collect();
            let (name, minor) = (self.name, self.release.minor);
            Box::new(Parsed { fields, rules: rules::of_type(name, minor), notes: Notes::of_type(name, minor) })
        })
    }
}

impl Field {
    /// The fields that identify an item of this list, each with the default that stands in for it.
    pub fn list_keys(&self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> + use<> {
        self.keys.split_terminator(',').map(|key| key.split_once(':').map_or((key, None), |(k, d)| (k, Some(d))))
    }

    /// The values of an enum, or of a list of them; nothing for other fields.
    pub fn allowed(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.allowed.split_terminator('|')
    }

    pub fn is_enum(&self) -> bool {
        !self.allowed.is_empty()
    }

    fn parse(line: &'static str, release: &'static Release) -> Option<Field> {
        let (name, rest) = cut(line, b' ');
        let (of, notes) = cut(rest, b' ');
        Some(Field {
            name,
            of: Type::parse(of, release)?,
            implied: notes == "implied",
            keys: notes.strip_prefix("keys=").unwrap_or(""),
            allowed: notes.strip_prefix("enum=").unwrap_or(""),
        })
    }
}

impl Type {
    fn parse(text: &str, release: &'static Release) -> Option<Type> {
        Some(match text {
            "any" => Type::Any,
            "string" => Type::String,
            "bytes" => Type::Bytes,
            "time" => Type::Time,
            "boolean" => Type::Boolean,
            "int32" => Type::Int32,
            "int64" => Type::Int64,
            "number" => Type::Number,
            "int-or-string" => Type::IntOrString,
            "quantity" => Type::Quantity,
            _ if text.starts_with("[]") => Type::List(Box::new(Type::parse(&text[2..], release)?)),
            _ if text.starts_with("{}") => Type::Map(Box::new(Type::parse(&text[2..], release)?)),
            _ if text.starts_with('?') => Type::StructOrAny(release.structure(&text[1..])?),
            _ => Type::Struct(release.structure(text)?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_is_understood() {
        for release in Release::all() {
            let all = blocks(include_str!("generated/types.txt")).chain(blocks(release.differences));
            for (name, _) in all.filter(|(name, _)| name.starts_with(char::is_alphabetic)) {
                let found = release.structure(name).expect(name);
                assert_eq!(found.fields().len(), changed(found.text, found.differences).count(), "{name}");
            }
            assert!(release.kinds().iter().all(|kind| kind.root().is_some()));
        }
    }

    #[test]
    fn a_list_key_comes_with_its_default() {
        let ports = Struct::named("ServiceSpec").unwrap().field("ports").unwrap();
        assert_eq!(ports.list_keys().collect::<Vec<_>>(), [("port", None), ("protocol", Some("TCP"))]);
    }
}
