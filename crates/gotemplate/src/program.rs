//! The named templates of one render: every file, and what the files define.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::sites::File;
use super::syntax::{self, Parsed, Statement, SyntaxError};
use super::{Error, Function, Result, Sites};
use manifestry_value::{Origin, Source};

/// A file of templates. It is parsed when a render first needs it, and then serves every render.
#[derive(Clone)]
pub struct TemplateFile {
    source: Arc<Source>,
    /// Shared by files with the same text, as the copies of a library chart are.
    parsed: Arc<OnceLock<std::result::Result<Parsed, SyntaxError>>>,
}

impl TemplateFile {
    pub fn new(source: Arc<Source>, same_text: Option<&Self>) -> Self {
        Self { source, parsed: same_text.map(|other| other.parsed.clone()).unwrap_or_default() }
    }

    /// One that may call `functions` besides Helm's.
    pub fn with_functions(source: Arc<Source>, functions: &'static [Function]) -> Self {
        let parsed = syntax::parse(source.text().as_bytes(), functions);
        Self { source, parsed: Arc::new(parsed.into()) }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Parses it now, so that no render has to.
    pub fn prepare(&self) {
        self.parsed();
    }

    fn parsed(&self) -> &std::result::Result<Parsed, SyntaxError> {
        self.parsed.get_or_init(|| syntax::parse(self.text().as_bytes(), &[]))
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Template<'a> {
    /// Its place among the program's templates.
    pub number: usize,
    pub file: usize,
    pub body: &'a [Statement],
}

#[derive(Default)]
pub struct Program<'a> {
    sites: Sites,
    templates: HashMap<&'a str, Template<'a>, foldhash::fast::RandomState>,
    size: usize,
}

impl<'a> Program<'a> {
    /// Adds the file as the template `name`. What it defines replaces earlier definitions, unless it is blank.
    pub fn add(&mut self, name: &'a str, file: &'a TemplateFile) -> Result<()> {
        let parsed = file.parsed().as_ref().map_err(|problem| {
            let mut error = Error::new(problem.code, problem.message.clone(), true);
            error.0.origin = Some(Origin::at_offset(&file.source, problem.at as usize));
            error
        })?;
        self.size += parsed.size;
        if self.size > syntax::MAX_SIZE {
            return Err(Error::limit(
                "with each use of a subchart counted, the templates have more than the limit of 800,000 actions and operands",
            ));
        }
        let file = self.sites.add(&file.source)?;
        let definitions = parsed.definitions.iter().map(|each| (each.name.as_str(), &each.body, each.is_blank));
        for (name, body, is_blank) in definitions.chain([(name, &parsed.body, parsed.is_blank)]) {
            let number = self.templates.len();
            let known = self.templates.entry(name).or_insert(Template { number, file, body });
            if !is_blank {
                *known = Template { number: known.number, file, body };
            }
        }
        Ok(())
    }

    pub(super) fn template(&self, name: &str) -> Option<Template<'a>> {
        self.templates.get(name).copied()
    }

    pub(super) fn names(&self) -> Vec<&'a str> {
        let mut names: Vec<&str> = self.templates.keys().copied().collect();
        names.sort_unstable();
        names
    }

    pub(super) fn count(&self) -> usize {
        self.templates.len()
    }

    pub(super) fn file(&self, number: usize) -> &File {
        self.sites.file(number)
    }

    pub fn sites(&self) -> &Sites {
        &self.sites
    }

    pub fn into_sites(self) -> Sites {
        self.sites
    }
}
