//! What templates printed, as documents in Helm's order, and as objects that know their origins.
//!
//! The text is kept with its spans, so that it can be printed byte for byte. Origins are worked out only when asked.

mod documents;
mod fields;
mod generated;
mod objects;
mod provenance;
mod spelling;

pub use documents::{Document, Hook};
pub use generated::{Part, Reach};
pub use provenance::Provenance;

use manifestry_gotemplate::{Marks, Sites, Text};
use manifestry_value::{Extent, Fault};

pub struct Rendered {
    /// Whole files, which Helm does not read.
    pub crds: Vec<Document>,
    /// In the order of installation, hooks among them.
    pub documents: Vec<Document>,
    marks: Marks,
    sites: Sites,
}

impl Rendered {
    /// Both lists are of files' names and texts.
    pub(super) fn new(
        crds: Vec<(String, Text)>,
        mut outputs: Vec<(String, Text)>,
        marks: Marks,
        sites: Sites,
        keeps_objects: bool,
    ) -> Result<Self, Fault> {
        let mut rendered = Self { crds: Vec::new(), documents: Vec::new(), marks, sites };
        let mut extent = Extent::default();
        for (path, text) in crds {
            let file = rendered.read_file(path, text, keeps_objects, &mut extent)?;
            rendered.crds.push(file);
        }
        outputs.sort_by(|(one, _), (other, _)| one.cmp(other));
        for (path, text) in outputs {
            for part in documents::split(&text) {
                let document = rendered.read_document(&path, part, keeps_objects, &mut extent)?;
                rendered.documents.extend(document);
            }
        }
        documents::sort(&mut rendered.documents);
        Ok(rendered)
    }
}
