//! Follows a walk through an object, and knows which of its lists have keys.

use super::crd::Schema;
use super::kubernetes::{Field, Struct, Type};
use manifestry_value::{ListKey, ListKeys, Text};

#[derive(Clone, Copy)]
pub enum Guide<'a> {
    Unknown,
    Struct(&'static Struct),
    /// A field's value, or a list or map within it.
    Field(&'static Field, &'static Type),
    /// The root of an object that is not built in, whose `metadata` is typed all the same.
    Resource(Option<Schema<'a>>),
    Custom(Schema<'a>),
}

impl<'a> Guide<'a> {
    fn built_in(field: &'static Field, of: &'static Type) -> Self {
        if let Type::Struct(of) = of { Self::Struct(of) } else { Self::Field(field, of) }
    }

    fn custom(schema: Option<Schema<'a>>) -> Self {
        match schema {
            Some(schema) if schema.is_embedded_resource() => Self::Resource(Some(schema)),
            Some(schema) => Self::Custom(schema),
            None => Self::Unknown,
        }
    }
}

impl ListKeys for Guide<'_> {
    fn child(&self, key: &str) -> Self {
        match *self {
            Self::Struct(of) => of.field(key).map_or(Self::Unknown, |field| Self::built_in(field, &field.of)),
            Self::Field(field, Type::Map(of)) => Self::built_in(field, of),
            Self::Resource(_) if key == "metadata" => Struct::metadata().map_or(Self::Unknown, Self::Struct),
            Self::Resource(Some(schema)) | Self::Custom(schema) => Self::custom(schema.child(key)),
            _ => Self::Unknown,
        }
    }

    fn item(&self, _: usize) -> Self {
        match *self {
            Self::Field(field, Type::List(of)) => Self::built_in(field, of),
            Self::Custom(schema) => Self::custom(schema.part("items")),
            _ => Self::Unknown,
        }
    }

    fn takes_directives(&self) -> bool {
        true
    }

    fn keys(&self) -> Vec<ListKey> {
        let key = |name: &str, default: Option<&str>| ListKey { name: name.into(), default: default.map(Text::from) };
        match *self {
            Self::Field(field, Type::List(_)) => field.list_keys().map(|(name, default)| key(name, default)).collect(),
            Self::Custom(list) => {
                let default = |name| list.part("items")?.property(name)?.default()?.text();
                list.list_keys().map(|name| key(name, default(name))).collect()
            }
            _ => Vec::new(),
        }
    }
}
