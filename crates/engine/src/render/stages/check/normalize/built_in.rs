//! Normalization by Kubernetes' own types.

use super::Normalizer;
use crate::schema::convert::Target;
use crate::schema::kubernetes::{Field, Struct, Type, formats, quantity};
use manifestry_value::{Code, Fault, Node, Place, Reading};

impl Normalizer<'_, '_> {
    pub fn structure(&mut self, node: &Node, of: &Struct, place: &Place) -> Option<Node> {
        self.map(node, place, |this, key, value, place| match of.field(key.as_str()) {
            Some(field) if holds_any_text(of, field) => {
                this.map(value, place, |this, _, entry, place| this.fit(entry, &[Target::TextEntry], place))
            }
            Some(field) => this.typed(value, &field.of, Target::String, place),
            None => {
                if !this.overlooks_unknown {
                    this.verdicts.unknown_field(key, place, of.fields().iter().map(|field| field.name), Some(of));
                }
                // Where that is only a warning, its value should still arrive as it was written.
                match Struct::named(of.name).and_then(|usual| usual.field(key.as_str())) {
                    Some(field) => this.typed(value, &field.of, Target::String, place),
                    None => this.untyped(value, place),
                }
            }
        })
    }

    /// `string` is what a string is in this place: in a list or map, null counts as an empty one.
    fn typed(&mut self, node: &Node, of: &Type, string: Target, place: &Place) -> Option<Node> {
        match of {
            Type::String => self.fit(node, &[string], place),
            Type::Boolean => self.fit(node, &[Target::Boolean], place),
            Type::Number => self.fit(node, &[Target::Number], place),
            Type::Int32 => self.integer(node, 32, place),
            Type::Int64 => self.integer(node, 64, place),
            Type::IntOrString if is_meant_as_integer(node) => self.integer(node, 32, place),
            Type::IntOrString => self.string_or_integer(node, place),
            Type::Bytes => self.bytes(node, string, place),
            Type::Time => self.time(node, place),
            Type::Quantity => self.quantity(node, place),
            Type::List(of) => {
                self.list(node, place, |this, item, place| this.typed(item, of, Target::StringEntry, place))
            }
            Type::Map(of) => {
                self.map(node, place, |this, _, value, place| this.typed(value, of, Target::StringEntry, place))
            }
            Type::Struct(of) => self.structure(node, of, place),
            Type::StructOrAny(of) if node.as_map().is_some() => {
                let before = std::mem::replace(&mut self.overlooks_unknown, true);
                let changed = self.structure(node, of, place);
                self.overlooks_unknown = before;
                changed
            }
            Type::StructOrAny(_) | Type::Any => self.untyped(node, place),
        }
    }

    pub(super) fn integer(&mut self, node: &Node, bits: u32, place: &Place) -> Option<Node> {
        let changed = self.fit(node, &[Target::Integer], place);
        let (node, most) = (changed.as_ref().unwrap_or(node), i64::MAX >> (64 - bits));
        if Target::Integer.holds(node) && !node.as_i64().is_some_and(|value| (-most - 1..=most).contains(&value)) {
            self.invalid(
                node,
                place,
                format!("{} does not fit this {bits}-bit field; it can be at most {most}", node.shown()),
            );
        }
        changed
    }

    /// A scalar that is not an integer keeps its text.
    pub(super) fn string_or_integer(&mut self, node: &Node, place: &Place) -> Option<Node> {
        let targets: &[_] =
            if node.as_scalar().is_some() { &[Target::String] } else { &[Target::Integer, Target::String] };
        self.fit(node, targets, place)
    }

    fn bytes(&mut self, node: &Node, string: Target, place: &Place) -> Option<Node> {
        let changed = self.fit(node, &[string], place);
        if node.text().is_some_and(|text| formats::base64(text).is_none()) {
            let plain = match place {
                Place::Key(Place::Key(_, "data"), _) => ", or move it to `stringData`",
                Place::Key(Place::Key(_, "binaryData"), _) => ", or move it to `data`",
                _ => "",
            };
            self.invalid(node, place, format!("this must be base64, with its padding; encode it{plain}"));
        }
        changed
    }

    fn time(&mut self, node: &Node, place: &Place) -> Option<Node> {
        let changed = self.fit(node, &[Target::String], place);
        if node.text().is_some_and(|text| !formats::timestamp(text)) {
            self.invalid(node, place, format!("{} is not a time; write it like `2024-01-05T10:00:00Z`", node.shown()));
        }
        changed
    }

    fn quantity(&mut self, node: &Node, place: &Place) -> Option<Node> {
        match node.read() {
            None => return self.fit(node, &[Target::Number, Target::String], place),
            Some(Reading::Null) => {}
            Some(Reading::Number(number)) if number.is_finite() => {}
            Some(Reading::String(text)) if quantity::amount(text).is_some() => {}
            Some(_) => {
                let advice = match node.text().filter(|_| !node.holds_secret()).and_then(quantity::suggestion) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => "write a number with an optional suffix, such as `100m`, `2` or `512Mi`".to_owned(),
                };
                self.invalid(node, place, format!("{} is not a quantity; {advice}", node.shown()));
            }
        }
        None
    }

    fn invalid(&mut self, node: &Node, place: &Place, message: String) {
        self.verdicts.refuse(Fault::new(Code::InvalidValue, message).about(node).path(place));
    }
}

/// Where people keep whole files, so that a list or map can only be meant as JSON.
fn holds_any_text(of: &Struct, field: &Field) -> bool {
    matches!(
        (of.name, field.name),
        ("ConfigMap", "data") | ("Secret", "stringData") | ("meta.ObjectMeta", "annotations")
    )
}

/// No port name or percentage is all digits.
fn is_meant_as_integer(node: &Node) -> bool {
    match node.read() {
        Some(Reading::String(text)) => !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()),
        _ => node.as_i64().is_some(),
    }
}
