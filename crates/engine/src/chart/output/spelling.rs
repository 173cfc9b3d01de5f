//! Users' numbers that an application prints as they were written, where Helm prints `1.10` as `1.1`.

use std::collections::HashSet;

use super::{Document, Rendered};
use manifestry_gotemplate::{Cause, Mark};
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
