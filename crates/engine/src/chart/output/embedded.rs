//! Charts of Argo CD Applications hand values down as text. That text is read here, while its spans still exist.

use std::sync::Arc;

use super::Rendered;
use super::fields::Turn;
use manifestry_gotemplate::yaml::{self, Kind, Yaml};
use manifestry_gotemplate::{Buffer, Text};
use manifestry_value::{Extent, Node, Origin};

impl Rendered {
    /// Gives each block of `values` in an Application its tree.
    pub(in crate::chart) fn trace_embedded_values(&mut self) {
        for index in 0..self.documents.len() {
            let document = &self.documents[index];
            let application = document.objects.iter().find(|object| object.text_at("kind") == Some("Application"));
            let Some((application, parsed)) = application.zip(document.parsed.as_ref()) else { continue };
            let mut found = Vec::new();
            self.visit_fields(document, |_| true, &mut |field, scalar| {
                if matches!(field.steps.last(), Some(Turn::Key(key)) if yaml::key_text(key) == "values") {
                    found.extend(self.embedded(scalar, parsed.borrow_owner(), &application.origin).map(Arc::new));
                }
            });
            for object in self.documents[index].objects.iter_mut().filter(|_| !found.is_empty()) {
                object.for_each_mut(&mut |node| {
                    if let Some(own) = found.iter().find(|each| node.text() == Some(&each.0)) {
                        node.trail_mut().embedded = Some(own.clone());
                    }
                });
            }
        }
    }

    fn embedded(&self, scalar: &Yaml<'_>, text: &Text, fallback: &Origin) -> Option<(manifestry_value::Text, Node)> {
        let Kind::Scalar(string, _) = &scalar.kind else { return None };
        let spanned = Some(scalar).filter(|it| it.is_block && !string.contains("\n---"))?;
        let spanned = with_spans(string, text, spanned.range.start)?;
        let tree = yaml::read(string, &mut Extent::default()).ok()?;
        let node = self.node(&tree, &spanned, fallback);
        node.as_map().is_some().then(|| ((**string).into(), node))
    }
}

/// `string` with the spans that its lines have in the block at `start`. Nothing if they were folded.
fn with_spans(string: &str, text: &Text, start: usize) -> Option<Text> {
    let (bytes, mut spanned) = (text.bytes(), Buffer::with_capacity(string.len()));
    let mut at = start;
    for line in string.split_inclusive('\n') {
        let content = line.trim_ascii();
        if content.is_empty() {
            spanned.push(line);
            continue;
        }
        at = bytes.len() - bytes.get(at..)?.trim_ascii_start().len();
        bytes[at..].starts_with(content.as_bytes()).then_some(())?;
        spanned.push(&line[..line.len() - line.trim_ascii_start().len()]);
        spanned.push_slice(text, at..at + content.len());
        spanned.push(&line[line.trim_ascii_end().len()..]);
        at += content.len();
    }
    Some(spanned.finish())
}
