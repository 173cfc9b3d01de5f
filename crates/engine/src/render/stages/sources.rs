//! What a `valuesFrom` or `valueFrom` gives.

use std::collections::HashMap;

use crate::model::{Document, DocumentKey, Spec, ValueSource};
use manifestry_value::{Code, Extent, Fault, Node, Style, Text, did_you_mean, parse_embedded};

/// ConfigMap entries, each parsed once however often it is used.
#[derive(Default)]
pub(crate) struct ParsedEntries {
    parsed: HashMap<(DocumentKey, u32, Text), Result<Node, Fault>>,
    extent: Extent,
}

impl ParsedEntries {
    /// Nothing, if an optional source lacks the part.
    pub fn value(&mut self, source: &ValueSource, document: &Document) -> Result<Option<Node>, Fault> {
        let key = &document.key;
        let missing = |message: String| match source.reference.optional {
            true => Ok(None),
            false => Err(Fault::new(Code::NotFound, message).at(&source.reference.origin)),
        };
        let whole = match (&document.spec, &source.entry) {
            (Spec::ConfigMap { data }, Some(entry)) => match data.get(entry) {
                Some(text) => self.parse(document, entry, text)?,
                None => {
                    let nearest = did_you_mean(entry, data.entries().map(|(key, _)| key.as_str()));
                    return missing(format!("{key} has no entry `{entry}`{nearest}"));
                }
            },
            (Spec::ConfigMap { data: values } | Spec::ParameterSet { values, .. }, _) => values.clone(),
            _ => return missing(format!("{key} holds no values")),
        };
        match &source.field_path {
            None => Ok(Some(whole)),
            Some(path) => path
                .read(&whole)
                .map_or_else(|| missing(format!("{key} has nothing at `{path}`")), |part| Ok(Some(part))),
        }
    }

    fn parse(&mut self, document: &Document, entry: &Text, text: &Node) -> Result<Node, Fault> {
        let parsed = self.parsed.entry((document.key.clone(), document.revision(), entry.clone()));
        parsed.or_insert_with(|| parse_entry(text, &mut self.extent)).clone()
    }
}

/// A block that holds a secret is secret as a text. Once it is parsed, only the values on the concealed lines are.
fn parse_entry(entry: &Node, extent: &mut Extent) -> Result<Node, Fault> {
    if let Some(block) = entry.as_scalar().filter(|scalar| scalar.secret && scalar.style == Style::Literal)
        && let Ok(mut tree) = parse_embedded(&Node::scalar(block.text.clone(), block.style, &entry.origin), extent)
    {
        tree.for_each_mut(&mut |node| {
            if node.as_scalar().is_some() && node.origin.source.conceals(node.origin.line) {
                node.mark_secret();
            }
        });
        return Ok(tree);
    }
    parse_embedded(entry, extent)
}
