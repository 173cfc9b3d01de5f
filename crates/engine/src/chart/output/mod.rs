//! What templates printed, as documents in Helm's order, and as objects that know their origins.
//!
//! The text is kept with its spans, so that it can be printed byte for byte. Origins are worked out only when asked.

mod advice;
mod arrival;
mod documents;
mod embedded;
mod fields;
mod generated;
mod objects;
mod provenance;
mod repeated;
mod spelling;

pub use documents::{Document, Hook};
pub use generated::{Part, Reach};
pub use provenance::Provenance;

use std::collections::HashSet;

use super::Request;
use manifestry_gotemplate::{Cause, Context, Mark, Marks, Sites, Text};
use manifestry_value::{Code, Extent, Fault, Findings, Origin};

pub struct Rendered {
    /// Whole files, which Helm does not read.
    pub crds: Vec<Document>,
    /// In the order of installation, hooks among them.
    pub documents: Vec<Document>,
    /// The values that reach no field as they were meant, if the request keeps values. Otherwise they are warnings.
    pub lost_values: Vec<Fault>,
    /// If the chart is traced, the names in its own `.Files` whose contents made no difference.
    pub unread_files: Vec<String>,
    /// What its templates took.
    pub steps: usize,
    marks: Marks,
    sites: Sites,
    keeps_values: bool,
}

impl Rendered {
    /// Both lists are of files' names and texts.
    pub(super) fn new(
        crds: Vec<(String, Text)>,
        mut outputs: Vec<(String, Text)>,
        cx: &mut Context<'_>,
        sites: Sites,
        &Request { keeps_objects, keeps_values, .. }: &Request<'_>,
        findings: &mut Findings,
    ) -> Result<Self, Fault> {
        let (documents, lost_values, unread_files, steps) = Default::default();
        let (marks, shapes) = (std::mem::take(&mut cx.marks), cx.shapes.as_ref());
        let mut rendered =
            Self { crds: Vec::new(), documents, lost_values, unread_files, steps, marks, sites, keeps_values };
        let (mut extent, mut warnings) = (Extent::default(), Vec::new());
        for (path, text) in crds {
            let file = rendered.read_file(path, text, keeps_objects, &mut extent)?;
            rendered.crds.push(file);
        }
        outputs.sort_by(|(one, _), (other, _)| one.cmp(other));
        for (path, text) in outputs {
            for part in documents::split(&text) {
                let document =
                    rendered.read_document(&path, part, keeps_objects, shapes, &mut extent, &mut warnings)?;
                rendered.documents.extend(document);
            }
        }
        documents::sort(&mut rendered.documents);
        let mut places = HashSet::new();
        // A value is named once, however many fields it reaches.
        let mut is_first = |at: &Origin| places.insert((at.line_id(), at.column));
        warnings.retain(|each| each.code == Code::HelmHook || each.origin.as_ref().is_none_or(&mut is_first));
        warnings.into_iter().for_each(|warning| findings.warn(warning));
        Ok(rendered)
    }

    /// The marks of the written values that went into any document.
    pub(super) fn printed_values(&self) -> HashSet<Mark> {
        let pieces = self.documents.iter().flat_map(|each| each.text.pieces(0..each.text.len()));
        let causes = self.marks.causes(pieces.map(|piece| piece.mark)).into_iter();
        let own = |cause| if let Cause::Written(mark, _) = cause { Some(mark.raw_if(false).unaltered()) } else { None };
        causes.filter_map(own).collect()
    }
}
