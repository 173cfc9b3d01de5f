//! A file of values or manifests, and YAML within a string.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use super::Mentions;
use crate::chart::read_values;
use crate::gitops::shared::{Fingerprint, Nodes, Result, invalid};
use crate::render::object;
use manifestry_gotemplate::yaml;
use manifestry_value::{Extent, Fault, Key, Node, Origin, Source, stream};

pub struct File {
    pub bytes: Arc<Vec<u8>>,
    pub name: Arc<str>,
    pub digest: [u8; 32],
    values: OnceLock<Result<Vec<Node>>>,
    documents: OnceLock<(Vec<Node>, Option<Fault>)>,
    mentions: OnceLock<Mentions>,
}

impl File {
    pub(super) fn new(bytes: Arc<Vec<u8>>, name: String) -> Self {
        let (values, documents, mentions) = Default::default();
        Self { digest: Fingerprint::of(&*bytes), bytes, name: name.into(), values, documents, mentions }
    }

    pub fn has(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes, text.as_bytes()).is_some()
    }

    /// All of it as one string.
    pub fn text(&self) -> Node {
        let source = Source::new(String::from_utf8_lossy(&self.bytes), Some(self.name.clone()), 0);
        Node::string(source.text(), &Origin::start_of(&source))
    }

    /// As Helm reads it.
    pub fn values(&self) -> Result<&[Node]> {
        self.values.get_or_init(|| read_values(&self.bytes, self.name.clone())).as_deref().map_err(Fault::clone)
    }

    pub fn mentions(&self) -> Mentions {
        *self.mentions.get_or_init(|| Mentions::of_data(&self.bytes))
    }

    /// As kubectl reads it, up to its first mistake. Empty documents are left out.
    pub fn documents(&self) -> &(Vec<Node>, Option<Fault>) {
        self.documents.get_or_init(|| {
            let mut documents = Vec::new();
            let fault = self.read_into(&mut documents).err();
            (documents, fault.map(|fault| Fault { secret: self.has("Secret"), ..fault }))
        })
    }

    /// Its objects, with those of each `List` in its place.
    pub fn objects(&self) -> Result<Vec<Node>> {
        let (documents, fault) = self.documents();
        if let Some(other) = documents.iter().find(|document| document.word("kind").is_none()) {
            return Err(Fault { secret: true, ..invalid("this is not an object, since it has no `kind`", other) });
        }
        let is_empty_list =
            |it: &Node| it.get("items").is_some_and(Nodes::is_zero) && it.str_at("kind").ends_with("List");
        let objects = object::unlisted(documents).into_iter().filter(|object| !is_empty_list(object));
        fault.clone().map_or_else(|| Ok(objects.collect()), Err)
    }

    fn read_into(&self, documents: &mut Vec<Node>) -> Result<()> {
        let source = Source::new(stream::decode(&self.bytes, Some(&self.name))?, Some(self.name.clone()), 0);
        let (mut extent, mut concealed) = (Extent::default(), BTreeSet::new());
        for part in stream::split(source.text()) {
            let offset = part.text.as_ptr().addr() - source.text().as_ptr().addr();
            let tree = yaml::read(part.text, &mut extent).map_err(|error| {
                if !self.has("Secret") {
                    source.declare_open();
                }
                error.to_fault("this is not valid YAML").at(&Origin::at_offset(&source, offset + error.at))
            })?;
            let document = yaml::to_node(&tree, &source, offset);
            let is_secret = |it: &Node| matches!(it.str_at("kind"), "Secret" | "SecretList");
            if is_secret(&document) || document.list_at("items").iter().any(is_secret) {
                let line = |at: usize| Origin::at_offset(&source, at).line;
                concealed.extend(line(offset)..=line(offset + part.text.trim_end().len()));
            }
            documents.extend((!document.is_null()).then_some(document));
        }
        source.conceal(concealed);
        source.declare_open();
        Ok(())
    }
}

/// The maps that a string holds. They are as secret as it is, and have their own lines where those can be told.
pub fn embedded_values(string: &Node) -> Result<Vec<Node>> {
    let traced = string.trail().and_then(|trail| trail.embedded.as_deref()).filter(|(text, _)| text == string.str());
    // The whole is secret if one part is. If none is, it has been made so since.
    if let Some((_, tree)) = traced.filter(|(_, tree)| !string.holds_secret() || tree.holds_secret()) {
        return Ok(vec![tree.clone()]);
    }
    embedded(string, "a map")
}

/// The documents in a string, each of which must be `what`.
pub fn embedded(string: &Node, what: &str) -> Result<Vec<Node>> {
    let (first, secret) = (first_line(string), string.holds_secret());
    let place = |own: &Origin| {
        let found =
            first.and_then(|first| Some((first + own.line - 1, string.origin.source.line(first + own.line - 1)?)));
        let Some((line, text)) = found else { return string.origin.clone() };
        let indent = |text: &str| (text.len() - text.trim_start().len()) as u32;
        let column = (own.column + indent(text)).saturating_sub(own.source.line(own.line).map_or(0, indent)).max(1);
        Origin { source: string.origin.source.clone(), line, column }
    };
    let mut documents = Vec::new();
    let read = File::new(Arc::new(string.str().into()), String::new()).read_into(&mut documents);
    let other = documents.iter().find(|document| document.type_name() != what);
    read.and_then(|()| other.map_or(Ok(()), |other| Err(invalid(format!("this text must hold {what}"), other))))
        .map_err(|fault| {
            let origin = fault.origin.as_ref().map_or_else(|| string.origin.clone(), place);
            let message = if secret { format!("this secret must hold {what} in YAML") } else { fault.message };
            Fault { secret, ..Fault::new(fault.code, message).at(&origin) }
        })?;
    for document in &mut documents {
        document.for_each_mut(&mut |node| {
            node.origin = place(&node.origin);
            if let Some(entries) = node.as_map_mut() {
                let moved = |(key, value): (Key, Node)| (Key { origin: place(&key.origin), ..key }, value);
                *entries = std::mem::take(entries).into_iter().map(moved).collect();
            }
        });
        if secret {
            document.mark_secret();
        }
    }
    Ok(documents)
}

/// The line of its source that a string starts on, if its lines are that source's own, but for what was filled in.
fn first_line(string: &Node) -> Option<u32> {
    let (blank, own) = (0..).zip(string.str().lines()).find(|(_, line)| !line.trim().is_empty())?;
    let is_same = |line: &u32| {
        let written = string.origin.source.line(*line).unwrap_or_default().trim();
        let fixed = ["{{", "${"].iter().filter_map(|opening| written.find(opening)).min().filter(|length| *length > 0);
        fixed.map_or(written == own.trim(), |length| own.trim().starts_with(&written[..length]))
    };
    let found = (string.origin.line..=string.origin.line + blank + 1).find(is_same)?;
    found.checked_sub(blank).filter(|line| *line > 0)
}
