//! Where a value was written.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Text;
use crate::lines::LineIndex;

/// The text of one document, shared by every node that was read from it.
#[derive(Default)]
pub struct Source {
    text: String,
    file: Option<Arc<str>>,
    lines_before: u32,
    // Neither is known until the text has been parsed, and by then its nodes already point here.
    identity: OnceLock<Identity>,
    revision: OnceLock<u32>,
    owner: OnceLock<Owner>,
    /// For a file of a chart or kustomization, the document that this is. It has that one's identity, revision and owner.
    package: OnceLock<(Arc<Source>, Packaging)>,
    /// Set once it is known not to be a sensitive set.
    open: OnceLock<()>,
    /// The lines that hold secrets, though it is no sensitive set.
    concealed: OnceLock<BTreeSet<u32>>,
    /// If it does not parse, the `kind` that had been read by then.
    pub kind_before_fault: OnceLock<Text>,
    lines: OnceLock<LineIndex>,
}

#[derive(PartialEq)]
enum Packaging {
    Chart,
    Kustomization,
}

/// What a source turned out to hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    pub kind: &'static str,
    pub namespace: Option<String>,
    pub name: String,
    pub sensitive: bool,
}

/// Whose a text is, and so who may be shown its lines.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Owner {
    /// Nothing has said, so it could be anyone's.
    #[default]
    Unknown,
    /// It came with the request for the render, and belongs to whoever may see that.
    Render,
    /// `None` for the documents that have no namespace.
    Namespace(Option<Text>),
}

impl Source {
    /// `lines_before` counts the lines of the file or request that come before `text`.
    pub fn new(text: impl Into<String>, file: Option<Arc<str>>, lines_before: u32) -> Arc<Self> {
        Arc::new(Self { text: text.into(), file, lines_before, ..Self::default() })
    }

    /// A file of a chart or of its values, which cannot be a sensitive set.
    pub fn open(text: impl Into<String>, file: Option<Arc<str>>) -> Arc<Self> {
        let source = Self::new(text, file, 0);
        source.declare_open();
        source
    }

    /// A text that stands alone.
    pub fn of(text: impl Into<String>) -> Arc<Self> {
        Self::new(text, None, 0)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn file(&self) -> Option<&Arc<str>> {
        self.file.as_ref()
    }

    pub fn lines_before(&self) -> u32 {
        self.lines_before
    }

    pub fn identity(&self) -> Option<&Identity> {
        self.document().identity.get()
    }

    fn document(&self) -> &Self {
        self.package.get().map_or(self, |(document, _)| document.as_ref())
    }

    /// Only the first call has an effect.
    pub fn assign_chart(&self, chart: &Arc<Source>) {
        self.package.get_or_init(|| (chart.clone(), Packaging::Chart));
    }

    /// Only the first call has an effect.
    pub fn assign_kustomization(&self, kustomization: &Arc<Source>) {
        self.package.get_or_init(|| (kustomization.clone(), Packaging::Kustomization));
    }

    /// Whether it is one of the files of a chart or kustomization.
    pub fn is_in_package(&self) -> bool {
        self.package.get().is_some()
    }

    pub fn is_in_chart(&self) -> bool {
        self.package.get().is_some_and(|(_, packaging)| *packaging == Packaging::Chart)
    }

    /// Only the first call has an effect.
    pub fn identify(&self, identity: Identity) {
        self.identity.get_or_init(|| identity);
    }

    pub fn revision(&self) -> Option<u32> {
        self.document().revision.get().copied()
    }

    /// Only the first call has an effect.
    pub fn assign_revision(&self, revision: u32) {
        self.revision.get_or_init(|| revision);
    }

    pub fn owner(&self) -> Owner {
        match self.identity() {
            Some(identity) => Owner::Namespace(identity.namespace.as_deref().map(Text::from)),
            None => self.owner.get().cloned().unwrap_or_default(),
        }
    }

    /// For as long as it has no identity. Only the first call has an effect.
    pub fn assign_owner(&self, owner: Owner) {
        self.owner.get_or_init(|| owner);
    }

    /// Lets its lines be shown although it has no identity.
    pub fn declare_open(&self) {
        self.open.get_or_init(|| ());
    }

    /// Whether its lines must not be shown. That holds for every text until it is known to be no sensitive set.
    pub fn is_sensitive(&self) -> bool {
        match self.identity() {
            Some(identity) => identity.sensitive,
            None => self.open.get().is_none(),
        }
    }

    /// Keeps these lines from being shown. Only the first call has an effect.
    pub fn conceal(&self, lines: BTreeSet<u32>) {
        self.concealed.get_or_init(|| lines);
    }

    pub fn conceals(&self, line: u32) -> bool {
        self.concealed.get().is_some_and(|lines| lines.contains(&line))
    }

    /// One line, counted from 1, without its line end.
    pub fn line(&self, number: u32) -> Option<&str> {
        let start_of = |number| self.lines().start_of(&self.text, number);
        let start = start_of(number as usize)?;
        let end = start_of(number as usize + 1).unwrap_or(self.text.len());
        Some(self.text[start..end].trim_end_matches(['\r', '\n']))
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::of(&self.text))
    }
}

/// A position in a source. Both numbers count from 1, within that source's own text.
#[derive(Clone)]
pub struct Origin {
    pub source: Arc<Source>,
    pub line: u32,
    pub column: u32,
}

/// An origin that can be copied, hashed and sorted. It means something only while its source lives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    source: usize,
    line: u32,
    column: u32,
}

impl Position {
    /// The last position on a line of the same source.
    #[must_use]
    pub fn end_of_line(self, line: u32) -> Self {
        Self { line, column: u32::MAX, ..self }
    }
}

impl Origin {
    pub fn position(&self) -> Position {
        Position { source: Arc::as_ptr(&self.source).addr(), line: self.line, column: self.column }
    }

    pub fn start_of(source: &Arc<Source>) -> Self {
        Self { source: source.clone(), line: 1, column: 1 }
    }

    /// The place of a byte of the source's text.
    pub fn at_offset(source: &Arc<Source>, offset: usize) -> Self {
        // Counting characters is linear, and one line of JSON may hold a whole file.
        const FARTHEST: usize = 4096;
        let line = source.lines().line_at(&source.text, offset);
        let before = source.text.get(line.start..offset).unwrap_or_default();
        let column = if before.len() > FARTHEST { before.len() } else { before.chars().count() };
        Self { source: source.clone(), line: line.number as u32, column: column as u32 + 1 }
    }

    /// The line within the file or request that held the source.
    pub fn line_in_input(&self) -> u32 {
        self.source.lines_before.saturating_add(self.line)
    }

    pub fn is_in(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(&self.source, source)
    }

    /// Equal for two origins on one line of one source.
    pub fn line_id(&self) -> (usize, u32) {
        (Arc::as_ptr(&self.source).addr(), self.line)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source.file {
            Some(file) => write!(f, "{file}:{}", self.line_in_input()),
            None => write!(f, "line {}", self.line_in_input()),
        }
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}:{}", self.column)
    }
}
