//! The Go types of collections and objects.

use crate::Function;

#[derive(Debug)]
pub struct Type {
    /// As `typeOf` gives it.
    pub name: &'static str,
    /// As `kindOf` gives it.
    pub kind: &'static str,
    /// What a map gives for a key that it lacks.
    pub element: Element,
    /// Each takes the receiver as its first argument.
    pub methods: &'static [Function],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Any,
    Text,
    Bytes,
    Other,
}

impl Type {
    pub const fn new(name: &'static str, kind: &'static str, element: Element) -> Self {
        Self { name, kind, element, methods: &[] }
    }

    pub const fn with(self, methods: &'static [Function]) -> Self {
        Self { methods, ..self }
    }

    pub fn method(&self, name: &str) -> Option<&'static Function> {
        self.methods.iter().find(|method| method.name == name)
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub static LIST: Type = Type::new("[]interface {}", "slice", Element::Any);
pub static STRINGS: Type = Type::new("[]string", "slice", Element::Text);
pub static BYTES: Type = Type::new("[]byte", "slice", Element::Other);
pub static INTS: Type = Type::new("[]int", "slice", Element::Other);
pub static MAP: Type = Type::new("map[string]interface {}", "map", Element::Any);
pub static STRING_MAP: Type = Type::new("map[string]string", "map", Element::Text);
