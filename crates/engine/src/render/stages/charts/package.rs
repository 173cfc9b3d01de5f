//! A chart's files as a document, whose text is the list of those files.

use std::fmt;
use std::sync::Arc;

use crate::chart::{Allowance, Chart, Files};
use crate::model::{Component, Digest, Document, DocumentKey, FileList, Kind, Name, Repository};
use manifestry_value::{Code, Fault, Origin, Source};

const NAMESPACE_ANNOTATION: &str = "manifestry/namespace";

pub struct Package {
    pub chart: Chart,
    /// With no packed subchart.
    pub files: Files,
    /// If the client fetched it for a pin. It then adds a version, and moves no other instance.
    pub fetched: Option<Fetched>,
}

#[derive(Debug, Clone)]
pub struct Fetched {
    /// The one that the pin names.
    pub namespace: Name,
    /// An older client does not say.
    pub repository: Option<Repository>,
}

impl Package {
    /// `folder` names the chart's files in origins. `namespace` is asked for the annotation's, if there is one.
    pub(crate) fn load(
        files: Files,
        folder: &str,
        fetched: Option<Fetched>,
        namespace: impl FnOnce(Option<Name>) -> Name,
    ) -> Result<(Document, Self), Fault> {
        let mut chart = Chart::load(&files, folder, &mut Allowance::default())?;
        let digests = files.iter().map(|(name, bytes)| (name.into(), Digest::of(&**bytes))).collect();
        let list = FileList { files: digests, ..FileList::default() };
        let source = Source::new(list.to_text(), Some(folder).filter(|it| !it.is_empty()).map(Arc::from), 0);

        let metadata = &chart.metadata;
        let place = |field: &str| &metadata.written.get(field).unwrap_or(&metadata.written).origin;
        let invalid = |problem: String, at: &Origin| Fault::new(Code::InvalidDocument, problem).at(at);
        let name = Name::parse(&metadata.name).map_err(|problem| invalid(problem.to_string(), place("name")))?;
        let annotated = metadata.written.get("annotations").and_then(|all| all.field(NAMESPACE_ANNOTATION));
        let annotated = annotated.map(|node| {
            Name::parse_namespace(node.text().unwrap_or_default()).map_err(|it| invalid(it.to_string(), &node.origin))
        });
        let key = DocumentKey { kind: Kind::Component, namespace: Some(namespace(annotated.transpose()?)), name };

        let description = Some(metadata.text("description").to_string()).filter(|text| !text.is_empty());
        let (version, values) = (Some(metadata.version.clone()), chart.defaults().first().cloned());
        let spec = Component { version, description, values, ..Component::default() };
        let document = Document::of_files(key, &source, Some(place("name")), spec);
        chart.assign_document(&source);
        Ok((document, Self { chart, files, fetched }))
    }

    /// As Helm installs it.
    pub fn archive(&self) -> std::io::Result<Vec<u8>> {
        crate::chart::archive::pack(&self.chart.metadata.name, &self.files)
    }
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.chart.metadata.name, self.chart.metadata.version)
    }
}
