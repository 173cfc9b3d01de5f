//! The names in scope while a component is read. Each has the place that its value takes during a render.

use indexmap::IndexSet;

use super::{Host, Reads, Work, invalid, scan};
use manifestry_value::{Fault, Text, did_you_mean};

/// The variables that every template has, in the order of their places.
const GIVEN: [&str; 3] = ["values", "app", "instance"];

/// The keys that `values` may have.
pub trait DeclaredValues {
    fn contains(&self, name: &str) -> bool;
    /// Those that are listed, to suggest for a misspelt one.
    fn names(&self) -> Vec<&str>;
}

pub struct Names<'a> {
    known: &'a dyn DeclaredValues,
    /// The given names, then each `let`.
    globals: IndexSet<Text, foldhash::fast::RandomState>,
    /// Loop variables, innermost last.
    pub locals: Vec<Text>,
    pub reads: Reads,
    pub work: Work,
    /// In Kubernetes' dialect: each variable that is named, with the fields that follow.
    pub(super) mentions: Vec<(usize, Vec<Text>)>,
}

struct NoValues;

impl DeclaredValues for NoValues {
    fn contains(&self, _: &str) -> bool {
        false
    }

    fn names(&self) -> Vec<&str> {
        Vec::new()
    }
}

impl<'a> Names<'a> {
    pub fn new(known: &'a dyn DeclaredValues) -> Self {
        let globals = GIVEN.into_iter().map(Text::new_static).collect();
        Self {
            known,
            globals,
            locals: Vec::new(),
            reads: Reads::default(),
            work: Work::default(),
            mentions: Vec::new(),
        }
    }

    pub(super) fn kubernetes(variables: &[&str], host: &'static Host) -> Self {
        Self {
            globals: variables.iter().copied().map(Text::from).collect(),
            work: Work::kubernetes(host),
            ..Self::new(&NoValues)
        }
    }

    pub(super) fn limits(&self) -> scan::Limits {
        if self.work.is_strict() { scan::KUBERNETES } else { scan::TEMPLATES }
    }

    pub fn add_let(&mut self, name: &Text) -> Result<(), Fault> {
        self.globals.insert(name.clone());
        Self::check_new(name)
    }

    /// Whether a `let` or a loop variable may have this name.
    pub fn check_new(name: &str) -> Result<(), Fault> {
        let shown = &name[..name.floor_char_boundary(60)];
        if GIVEN.contains(&name) {
            return Err(invalid(format!("`{name}` is a name that every template has; choose another")));
        }
        if !scan::is_identifier(name) {
            return Err(invalid(format!(
                "`{shown}` cannot be a name in CEL; use letters, digits and `_`, and no reserved word such as `namespace`"
            )));
        }
        Ok(())
    }

    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        // A leading dot looks past the loop variables.
        if let Some(global) = name.strip_prefix('.') {
            return self.globals.get_index_of(global);
        }
        let local = self.locals.iter().rposition(|local| local == name);
        local.map(|index| self.globals.len() + index).or_else(|| self.globals.get_index_of(name))
    }

    /// The place that the next variable takes.
    pub(super) fn count(&self) -> usize {
        self.globals.len() + self.locals.len()
    }

    pub(super) fn unknown(&self, name: &str) -> Fault {
        let advice = match self.known.contains(name) {
            true => format!("; did you mean `values.{name}`?"),
            false => did_you_mean(name, self.locals.iter().chain(&self.globals).map(Text::as_str)),
        };
        invalid(format!("nothing here is called `{name}`{advice}"))
    }

    /// Checks the first key after a given name, and notes what is read of the values.
    pub(super) fn mention(&mut self, place: usize, keys: &[Text]) -> Result<(), Fault> {
        if self.work.is_strict() {
            self.mentions.extend((place < self.globals.len()).then(|| (place, keys.to_vec())));
            return Ok(());
        }
        let fields: &[&str] = match GIVEN.get(place).copied() {
            Some("values") => return self.mention_value(keys),
            Some("app") => &["name", "namespace"],
            Some(_) => &["name"],
            None => return Ok(()),
        };
        match keys.first().filter(|key| !fields.contains(&key.as_str())) {
            Some(key) => {
                Err(invalid(format!("`{}` has no `{key}`{}", GIVEN[place], did_you_mean(key, fields.iter().copied()))))
            }
            None => Ok(()),
        }
    }

    fn mention_value(&mut self, keys: &[Text]) -> Result<(), Fault> {
        if let Some(name) = keys.first().filter(|name| !self.known.contains(name)) {
            let nearest = did_you_mean(name, self.known.names());
            return Err(invalid(format!("the component declares no value `{name}`{nearest}")));
        }
        self.reads.add(keys);
        Ok(())
    }
}
