//! Reads the fields of a document's maps. A wrong field is reported and reads as absent, so that all are reported.

use std::cell::RefCell;

use manifestry_value::{Code, Fault, Findings, Node, Path, Place, did_you_mean};

use crate::model::InvalidName;

/// Where the fields of one document report to.
pub(crate) type Reporter<'f> = RefCell<&'f mut Findings>;

pub(crate) struct Fields<'a, 'f> {
    pub node: &'a Node,
    place: String,
    reporter: &'a Reporter<'f>,
}

impl<'a, 'f> Fields<'a, 'f> {
    pub fn root(node: &'a Node, reporter: &'a Reporter<'f>) -> Self {
        Self { node, place: String::new(), reporter }
    }

    fn place_of(&self, name: &str) -> String {
        let name = Place::Root.name(name).to_string();
        let dot = if self.place.is_empty() || name.starts_with('[') { "" } else { "." };
        [&self.place, dot, &name].concat()
    }

    pub fn report(&self, fault: Fault) {
        self.reporter.borrow_mut().error(fault);
    }

    /// Reports a problem with the field `name`, which may be absent.
    pub fn refuse(&self, name: &str, message: impl Into<String>) {
        self.refuse_as(Code::InvalidDocument, name, message);
    }

    pub fn refuse_as(&self, code: Code, name: &str, message: impl Into<String>) {
        let origin = match self.node.as_map().and_then(|entries| entries.get_key_value(name)) {
            Some((_, value)) if value.text().is_some() => &value.origin,
            Some((key, _)) => &key.origin,
            None => &self.node.origin,
        };
        self.report(Fault::new(code, message).at(origin).path(self.place_of(name)));
    }

    pub fn allow_only(&self, known: &[&str]) {
        for (key, _) in self.node.entries().filter(|(key, _)| !known.contains(&key.as_str())) {
            if self.reporter.borrow().is_full() {
                break;
            }
            let message =
                format!("`{}` is not a field here{}", key.text, did_you_mean(&key.text, known.iter().copied()));
            self.report(Fault::new(Code::InvalidDocument, message).at(&key.origin).path(self.place_of(&key.text)));
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.node.field(name).is_some()
    }

    pub fn require(&self, name: &str) -> &Self {
        if !self.has(name) {
            self.refuse(name, format!("`{}` is required", self.place_of(name)));
        }
        self
    }

    /// Which one of two fields is there; anything else is reported.
    pub fn either(&self, first: &'static str, second: &'static str) -> Option<&'static str> {
        match (self.has(first), self.has(second)) {
            (true, false) => return Some(first),
            (false, true) => return Some(second),
            (true, true) => self.refuse(second, format!("give `{first}` or `{second}`, not both")),
            (false, false) => self.refuse(first, format!("`{first}` or `{second}` is required")),
        }
        None
    }

    fn typed<T>(&self, name: &str, expected: &str, read: impl FnOnce(&'a Node) -> Option<T>) -> Option<T> {
        let node = self.node.field(name)?;
        let value = read(node);
        if value.is_none() {
            self.refuse(name, format!("`{name}` must be {expected}, not {}", node.shown()));
        }
        value
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.typed(name, "a string", Node::text)
    }

    pub fn scalar(&self, name: &str) -> Option<&'a Node> {
        self.text(name).and(self.node.get(name))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.typed(name, "`true` or `false`", |node| node.as_bool().or_else(|| node.text()?.parse().ok()))
            .unwrap_or(false)
    }

    pub fn revision(&self, name: &str) -> Option<u32> {
        self.typed(name, "a revision number, from 1 on", |node| parse_revision(node.text()?))
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        let names = choices.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(" or ");
        self.typed(name, &names, |node| {
            choices.iter().find(|(name, _)| node.text() == Some(name)).map(|(_, value)| *value)
        })
    }

    pub fn parsed<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T, InvalidName>) -> Option<T> {
        parse(self.text(name)?).map_err(|error| self.refuse(name, error.to_string())).ok()
    }

    pub fn path(&self, name: &str) -> Option<Path> {
        Path::parse(self.text(name)?).map_err(|fault| self.refuse_as(fault.code, name, fault.message)).ok()
    }

    /// A map whose content is the user's own.
    pub fn map(&self, name: &str) -> Option<&'a Node> {
        self.typed(name, "a map", |node| node.as_map().and(Some(node)))
    }

    pub fn list(&self, name: &str) -> &'a [Node] {
        self.typed(name, "a list", Node::as_list).unwrap_or_default()
    }

    /// A map of further fields.
    pub fn section(&self, name: &str) -> Option<Self> {
        Some(Self { node: self.map(name)?, place: self.place_of(name), reporter: self.reporter })
    }

    /// Reads each map of a list.
    pub fn each<T>(&self, name: &str, mut read: impl FnMut(&Self) -> Option<T>) -> Vec<T> {
        let list = self.place_of(name);
        let items = self.list(name).iter().enumerate().take_while(|_| !self.reporter.borrow().is_full());
        items
            .filter_map(|(index, node)| {
                let place = format!("{list}[{index}]");
                if node.as_map().is_none() {
                    let message = format!("each item of `{name}` must be a map, not {}", node.shown());
                    self.report(Fault::new(Code::InvalidDocument, message).about(node).path(place));
                    return None;
                }
                read(&Self { node, place, reporter: self.reporter })
            })
            .collect()
    }
}

/// Revisions fit the databases' 32-bit signed columns.
pub(crate) fn parse_revision(text: &str) -> Option<u32> {
    text.parse::<i32>().ok().filter(|number| *number >= 1).map(i32::unsigned_abs)
}
