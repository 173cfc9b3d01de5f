//! The files that a kustomization names: where they may be, and what they hold.

use std::sync::Arc;

use super::{Context, FILE_NAMES, dialect, secrecy, text_of};
use crate::tree::{self, Entry, Remote};
use manifestry_gotemplate::yaml;
use manifestry_value::dialect::Start;
use manifestry_value::{Code, Extent, Fault, Node, Origin, Source, Style, did_you_mean, mishaps, node_count, stream};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Syntax {
    Objects,
    /// One document of YAML 1.1, in which the last of two equal keys counts.
    Settings,
}

#[derive(Clone)]
pub struct Parsed {
    documents: Vec<Node>,
    extent: Extent,
}

pub fn is_url(path: &str) -> bool {
    path.split_once(':').is_some_and(|(scheme, _)| ["http", "https"].iter().any(|it| scheme.eq_ignore_ascii_case(it)))
}

impl Context<'_> {
    /// The documents of the file that `path` names.
    pub fn documents(&mut self, path: &Node) -> Result<Vec<Node>, Fault> {
        let file = self.locate(path)?;
        self.parsed(&file, Syntax::Objects).map_err(|fault| fault.or_at(&path.origin))
    }

    /// The one document of a file of settings.
    pub fn settings(&mut self, path: &Node) -> Result<Node, Fault> {
        let file = self.locate(path)?;
        let mut documents = self.parsed(&file, Syntax::Settings).map_err(|fault| fault.or_at(&path.origin))?;
        Ok(documents.pop().unwrap_or_else(|| Node::null(&path.origin)))
    }

    /// The documents in a string.
    pub fn inline(&mut self, string: &Node) -> Result<Vec<Node>, Fault> {
        let mut documents = dialect::parse(string, &mut self.extent)?;
        documents.iter_mut().for_each(|document| _ = secrecy::mark(document));
        Ok(documents)
    }

    /// A file as one string, whose lines are the file's.
    pub fn text(&mut self, path: &Node) -> Result<Node, Fault> {
        let file = self.locate(path)?;
        let source = self.source(&file).map_err(|fault| fault.or_at(&path.origin))?;
        if !secrecy::may_hold_secret(source.text()) {
            source.declare_open();
        }
        let empty_lines = source.text().bytes().take_while(|byte| *byte == b'\n').count();
        let origin = Origin { line: 1 + empty_lines as u32, ..Origin::start_of(&source) };
        let text = Node::scalar(source.text(), Style::Literal, &origin);
        self.extent.include(&text).map(|()| text)
    }

    /// A file of any bytes, and its start.
    pub fn bytes(&mut self, path: &Node, is_secret: bool) -> Result<(Arc<Vec<u8>>, Origin), Fault> {
        let file = self.locate(path)?;
        if is_secret {
            self.reader.reads.secret.insert(file.clone());
        }
        let bytes = self.reader.read(&file).map_err(|fault| fault.or_at(&path.origin))?;
        self.extent.add(Extent { nodes: 1, bytes: bytes.len() }).map_err(|fault| fault.at(&path.origin))?;
        let source = Source::new(str::from_utf8(&bytes).unwrap_or_default(), Some(self.shown(&file).into()), 0);
        self.reader.tree.adopt(&source);
        if !is_secret && !secrecy::may_hold_secret(source.text()) {
            source.declare_open();
        }
        Ok((bytes, Origin::start_of(&source)))
    }

    pub fn shown(&self, path: &str) -> String {
        self.reader.tree.shown(path)
    }

    /// The file that `path` names, if the kustomization may read it.
    pub fn locate(&mut self, path: &Node) -> Result<String, Fault> {
        let written = text_of(path);
        if is_url(&written) {
            return self.reader.fetch(&Remote::File { url: written.into() }).map_err(|fault| fault.or_at(&path.origin));
        }
        match self.find(path)? {
            Some(file) if !file.is_folder => self.allow(&file.path, &path.origin).map(|()| file.path),
            Some(_) => {
                Err(Fault::new(Code::InvalidPath, format!("{} is a folder, and a file is needed", path.shown()))
                    .about(path))
            }
            None => Err(self.missing(path, "file")),
        }
    }

    pub fn find(&mut self, path: &Node) -> Result<Option<Entry>, Fault> {
        let folder = self.frame().folder.clone();
        let joined = self.reader.join(&folder, &text_of(path));
        self.confine(&joined, &path.origin)?;
        let found = self.reader.find(&joined).map_err(|fault| fault.or_at(&path.origin))?;
        found.as_ref().map_or(Ok(()), |entry| self.confine(&entry.path, &path.origin))?;
        Ok(found)
    }

    /// Keeps a remote base within its repository.
    pub fn confine(&self, path: &str, at: &Origin) -> Result<(), Fault> {
        match &self.frame().checkout {
            Some(root) if !tree::is_within(path, root) => {
                Err(Fault::new(Code::InvalidPath, "a remote base may read nothing outside its repository").at(at))
            }
            _ => Ok(()),
        }
    }

    /// Applies the load restrictor to a file whose links are resolved.
    pub fn allow(&self, file: &str, at: &Origin) -> Result<(), Fault> {
        if self.may_read(file) {
            return Ok(());
        }
        let advice = match self.frame().checkout {
            Some(_) => "a remote base may not do that",
            None => "move it in, use its folder as a base, or pass --load-restrictor LoadRestrictionsNone",
        };
        let message =
            format!("{} is outside the folder of the kustomization that reads it; {advice}", self.shown(file));
        Err(Fault::new(Code::InvalidPath, message).at(at))
    }

    pub fn may_read(&self, path: &str) -> bool {
        let frame = self.frame();
        (self.options.loads_anywhere && frame.checkout.is_none()) || tree::is_within(path, &frame.folder)
    }

    pub fn missing(&mut self, path: &Node, what: &str) -> Fault {
        let joined = tree::join(&self.frame().folder, &text_of(path));
        let folder = tree::parent(&joined);
        let names = if self.may_read(folder) { self.reader.list(folder).unwrap_or_default() } else { Vec::new() };
        let nearest = did_you_mean(tree::name(&joined), names.iter().map(String::as_str));
        let nearest = if nearest.ends_with('?') { &nearest } else { "" };
        let name = if path.holds_secret() { path.shown() } else { self.shown(&joined) };
        Fault::new(Code::NotFound, format!("there is no {what} {name}{nearest}")).about(path)
    }

    /// The name and the path of the kustomization in `folder`.
    pub fn find_kustomization(&mut self, folder: &str) -> Result<Option<(&'static str, String)>, Fault> {
        let mut found = Vec::new();
        for name in FILE_NAMES {
            let file = self.reader.find(&tree::join(folder, name))?.filter(|entry| !entry.is_folder);
            found.extend(file.map(|file| (name, file.path)));
        }
        if let [(one, _), (other, _), ..] = found[..] {
            let message = format!("{} has both {one} and {other}; remove one", self.shown(folder));
            return Err(Fault::new(Code::InvalidDocument, message));
        }
        Ok(found.pop())
    }

    /// A file is parsed once in a run, and paid for at each use.
    pub fn parsed(&mut self, file: &str, syntax: Syntax) -> Result<Vec<Node>, Fault> {
        self.reader.reads.files.insert(file.to_owned());
        let (cache, overlay) = (self.cache, &self.options.overlay);
        if let Some(given) = overlay.parsed(file) {
            let mut documents = given.to_vec();
            documents.iter().try_for_each(|document| self.extent.include(document))?;
            documents.iter_mut().for_each(|document| mark(document, syntax));
            return Ok(documents);
        }
        let parsed = match overlay.has(file) {
            true => self.parse(file, syntax)?,
            false => cache.files.get_or_make((file.to_owned(), syntax), || self.parse(file, syntax))?,
        };
        self.extent.add(parsed.extent).map(|()| parsed.documents)
    }

    fn parse(&mut self, file: &str, syntax: Syntax) -> Result<Parsed, Fault> {
        let (source, mut extent) = (self.source(file)?, self.extent);
        let start = Start { origin: Origin::start_of(&source), follows_source: true, is_secret: false };
        let documents = match syntax {
            Syntax::Objects => dialect::parse_text(source.text(), start, &mut extent),
            Syntax::Settings => parse_settings(&source, &mut extent).map(|only| vec![only]),
        };
        let mut documents = documents.inspect_err(|_| {
            if !secrecy::may_hold_secret(source.text()) {
                source.declare_open();
            }
        })?;
        documents.iter_mut().for_each(|document| mark(document, syntax));
        secrecy::open(&source, &documents);
        let extent = Extent { nodes: extent.nodes - self.extent.nodes, bytes: extent.bytes - self.extent.bytes };
        Ok(Parsed { documents, extent })
    }

    fn source(&mut self, file: &str) -> Result<Arc<Source>, Fault> {
        let (bytes, name) = (self.reader.read(file)?, Arc::from(self.shown(file)));
        let source = Source::new(stream::decode(&bytes, Some(&name))?, Some(name), 0);
        self.reader.tree.adopt(&source);
        Ok(source)
    }
}

fn mark(document: &mut Node, syntax: Syntax) {
    match syntax {
        Syntax::Objects => _ = secrecy::mark(document),
        Syntax::Settings => _ = secrecy::mark_kustomization(document),
    }
}

/// kustomize reads these with the library that Helm reads values with.
fn parse_settings(source: &Arc<Source>, extent: &mut Extent) -> Result<Node, Fault> {
    node_count::check([source.text()].into_iter(), extent).map_err(|fault| fault.at(&Origin::start_of(source)))?;
    let tree = yaml::read(source.text(), extent).map_err(|error| {
        let at = Origin::at_offset(source, error.at);
        let mut fault = error.to_fault("this is not valid YAML");
        // The parser may quote a character.
        if fault.code == Code::Syntax && secrecy::may_hold_secret(source.text()) && fault.message.contains("unexpected")
        {
            fault.message = "this is not valid YAML".to_owned();
        }
        Fault { message: fault.message + &mishaps::earlier_cause(&at).unwrap_or_default(), ..fault }.at(&at)
    })?;
    Ok(yaml::to_node(&tree, source, 0))
}
