//! Users' values that Helm prints as other text than was written, as it does `1.10` as `1.1`.

use std::collections::HashSet;

use super::{Document, Rendered};
use manifestry_gotemplate::yaml::{Kind, Yaml};
use manifestry_gotemplate::{Cause, Mark, Text};
use manifestry_value::{Code, Converted, Fault, Findings, Node, Reading, Retyped};

impl Rendered {
    /// Lists the strings that hold a number as it was written, where Helm's hold other text.
    pub fn report_kept_spellings(&self, documents: &[&Document], findings: &mut Findings) {
        for document in documents.iter().filter(|_| self.marks.has_respelled()) {
            self.visit_fields(document, |mark| mark != Mark::NONE, &mut |field, scalar| {
                let is_string = matches!(scalar.reading(), Some(Reading::String(_)));
                let mut seen = HashSet::new();
                for cause in self.marks.causes(field.marks(scalar).filter(|_| is_string)) {
                    if let Cause::Respelled { written, is_kept: true, .. } = cause
                        && seen.insert(std::ptr::from_ref(written))
                    {
                        findings.turn_to(Some(field.object_label()));
                        kept(written, field.path().to_string(), field.marks(scalar).any(Mark::is_secret), findings);
                    }
                }
            });
        }
        findings.turn_to(None);
    }

    /// `ambiguous-scalar`, for what reached a string in Helm's spelling.
    pub(in crate::chart) fn warn_of_spellings(&self, findings: &mut Findings) {
        if !self.marks.has_respelled() {
            return;
        }
        let mut seen = HashSet::new();
        for document in &self.documents {
            let Some(parsed) = &document.parsed else { continue };
            let mut marks = Vec::new();
            add_marks_of_strings(parsed.borrow_dependent(), parsed.borrow_owner(), &mut marks);
            for cause in self.marks.causes(marks) {
                if let Cause::Respelled { written, printed, is_kept: false } = cause
                    && seen.insert((written.origin.line_id(), written.origin.column))
                {
                    findings.doubt(respelled(written, printed, &document.path));
                }
            }
        }
    }
}

fn add_marks_of_strings(tree: &Yaml<'_>, text: &Text, marks: &mut Vec<Mark>) {
    match (&tree.kind, tree.reading()) {
        (Kind::List(children) | Kind::Map(children), _) => {
            children.iter().for_each(|child| add_marks_of_strings(child, text, marks))
        }
        (_, Some(Reading::String(_))) => marks.extend(text.pieces(tree.range.clone()).map(|piece| piece.mark)),
        _ => {}
    }
}

fn respelled(written: &Node, printed: &str, path: &str) -> Fault {
    let message = match written.holds_secret() {
        true => {
            format!("this value reaches a string in {path} as other text than was written; quote it to keep its text")
        }
        false => format!("{} reaches a string in {path} as {printed:?}; quote it to keep its text", written.shown()),
    };
    Fault::new(Code::AmbiguousScalar, message).about(written)
}

fn kept(written: &Node, path: String, is_in_secret: bool, findings: &mut Findings) {
    if written.holds_secret() {
        let message = "this number is output as it was written, and Helm prints it otherwise; \
            a release that Helm installed holds Helm's spelling. Quote the text that you mean";
        findings.warn(Fault::new(Code::AmbiguousScalar, message).about(written).path(&path));
    }
    let change = Retyped { from: "a number", to: "a string", written: written.shown() };
    findings.converted(Converted { change, origin: written.origin.clone(), object: None, path, secret: is_in_secret });
}
