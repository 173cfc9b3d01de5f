//! Go's structs: times, versions, certificates, capabilities.

use std::any::Any;
use std::rc::Rc;

use super::{Mark, Type, Value};

/// Whatever is read from it gets its mark.
#[derive(Debug, Clone)]
pub struct Object {
    pub record: Rc<Record>,
    pub mark: Mark,
}

#[derive(Debug)]
pub struct Record {
    pub ty: &'static Type,
    pub fields: Vec<Field>,
    /// What it prints as, if not as its fields.
    pub shown: Option<String>,
    /// What it is in JSON and YAML, if not a map of its fields.
    pub encoded: Option<Value>,
    /// For its methods.
    pub state: Option<Box<dyn Any>>,
}

#[derive(Debug)]
pub struct Field {
    /// As in Go, one that starts in lower case is only printed.
    pub name: &'static str,
    /// Its key in JSON and YAML.
    pub key: &'static str,
    pub value: Value,
}

impl Field {
    pub fn new(name: &'static str, value: impl Into<Value>) -> Self {
        Self { name, key: name, value: value.into() }
    }

    pub fn is_public(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }
}

impl Record {
    pub fn new(ty: &'static Type, fields: Vec<Field>) -> Self {
        Self { ty, fields, shown: None, encoded: None, state: None }
    }
}

impl Object {
    pub fn state<T: 'static>(&self) -> Option<&T> {
        self.record.state.as_ref()?.downcast_ref()
    }

    /// Without the object's mark.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.record.fields.iter().find(|field| field.name == name && field.is_public()).map(|field| &field.value)
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        Self::Object(Object { record: Rc::new(record), mark: Mark::NONE })
    }
}
