//! Normalization by a CRD's schema, or by none.

use super::Normalizer;
use crate::schema::convert::Target;
use crate::schema::crd::Schema;
use manifestry_value::{Key, Node, Place};

impl Normalizer<'_, '_> {
    /// A whole object, or one that is embedded in another.
    pub fn resource(&mut self, node: &Node, schema: Option<Schema>, place: &Place) -> Option<Node> {
        self.map(node, place, |this, key, value, place| match (key.as_str(), schema) {
            ("apiVersion" | "kind", _) => this.fit(value, &[Target::String], place),
            ("metadata", _) => this.structure(value, this.verdicts.release.metadata()?, place),
            (_, Some(schema)) => this.entry(key, value, schema, place),
            (_, None) => this.untyped(value, place),
        })
    }

    fn entry(&mut self, key: &Key, value: &Node, parent: Schema, place: &Place) -> Option<Node> {
        if let Some(property) = parent.property(key.as_str()) {
            return self.custom(value, property, Target::String, place);
        }
        if let Some(any_key) = parent.part("additionalProperties") {
            return self.member(value, any_key, place);
        }
        if !parent.keeps_unknown_fields() && !parent.flag("additionalProperties") {
            self.verdicts.unknown_field(key, place, parent.properties().map(|(name, _)| name), None);
        }
        self.untyped(value, place)
    }

    /// In a list or map null counts as an empty string, unless the schema gives null a meaning or may refuse `""`.
    fn member(&mut self, node: &Node, schema: Schema, place: &Place) -> Option<Node> {
        let keeps_null = schema.flag("nullable")
            || ["default", "minLength", "enum", "pattern", "format"]
                .iter()
                .any(|keyword| schema.0.field(keyword).is_some());
        self.custom(node, schema, if keeps_null { Target::String } else { Target::StringEntry }, place)
    }

    fn custom(&mut self, node: &Node, schema: Schema, string: Target, place: &Place) -> Option<Node> {
        match (schema.type_name(), schema.part("items")) {
            _ if schema.is_int_or_string() && node.as_i64().is_some() => None,
            _ if schema.is_int_or_string() => self.string_or_integer(node, place),
            (Some("object"), _) if schema.is_embedded_resource() => self.resource(node, Some(schema), place),
            (Some("object"), _) => {
                self.map(node, place, |this, key, value, place| this.entry(key, value, schema, place))
            }
            (Some("array"), Some(items)) => self.list(node, place, |this, item, place| this.member(item, items, place)),
            (Some("string"), _) => self.fit(node, &[string], place),
            (Some("integer"), _) => self.integer(node, 64, place),
            (Some("number"), _) => self.fit(node, &[Target::Number], place),
            (Some("boolean"), _) => self.fit(node, &[Target::Boolean], place),
            _ => self.untyped(node, place),
        }
    }
}
