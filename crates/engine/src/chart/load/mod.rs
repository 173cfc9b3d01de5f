//! From files to a [`Chart`]: each is sorted by what it is for, and subcharts are unpacked.
//!
//! Only what every render needs is parsed here. Templates and schemas wait until a render enables their chart.

pub mod archive;
mod assembly;
mod converted;
mod files;
mod ignore;
pub(super) mod metadata;
mod values;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use converted::Conversion;
pub(super) use converted::Converted;
pub use files::{Allowance, Files};
pub use ignore::Ignore;
pub use metadata::{Dependency, Metadata};
pub use values::read_values;

use super::schema::SchemaFile;
use manifestry_gotemplate::TemplateFile;
use manifestry_value::{Code, Extent, Fault, Node, Origin, Source, Text};

const MAX_NESTING: usize = 16;

#[derive(Clone)]
pub struct Chart {
    pub metadata: Metadata,
    /// What its files are called in messages, before the `/`.
    pub(super) folder: String,
    /// The documents of `values.yaml`.
    pub(super) defaults: Vec<Node>,
    /// Those of its subcharts too, so whatever changes either must empty this.
    pub(super) conversion: Conversion,
    pub(super) schema: Option<Arc<SchemaFile>>,
    pub(super) templates: Vec<(String, TemplateFile)>,
    /// What `.Files` holds.
    pub(super) files: Files,
    /// Where each of `files` starts. Nothing unless the chart is [traced](Self::trace).
    pub(super) file_starts: Option<Vec<Origin>>,
    pub(super) subcharts: Vec<Chart>,
    /// The document that it is, or is part of.
    pub(super) document: Option<Arc<Source>>,
}

/// Work that a render does when it first needs it, and that another thread may do before.
pub struct Preparation(Unprepared);

enum Unprepared {
    Schema(Arc<SchemaFile>),
    Template(TemplateFile),
}

impl Preparation {
    pub fn bytes(&self) -> usize {
        match &self.0 {
            Unprepared::Schema(file) => file.source().text().len(),
            Unprepared::Template(file) => file.text().len(),
        }
    }

    pub fn run(self) {
        match self.0 {
            Unprepared::Schema(file) => _ = file.compiled(),
            Unprepared::Template(file) => file.prepare(),
        }
    }
}

struct Loader<'a> {
    offer: &'a mut dyn FnMut(Vec<Preparation>),
    allowance: &'a mut Allowance,
    /// Of all values files, which aliases can make far larger than their text.
    extent: Extent,
    /// The last template of each name, since a library chart comes along with every subchart that uses it.
    templates: HashMap<String, TemplateFile>,
}

impl Chart {
    /// `folder` names the chart in messages and origins. `allowance` has counted `files` already.
    pub fn load(files: &Files, folder: &str, allowance: &mut Allowance) -> Result<Self, Fault> {
        Self::load_offering(files, folder, allowance, &mut drop)
    }

    /// The same. Before it reads a chart's values, it offers what can be prepared meanwhile.
    pub fn load_offering(
        files: &Files,
        folder: &str,
        allowance: &mut Allowance,
        offer: &mut dyn FnMut(Vec<Preparation>),
    ) -> Result<Self, Fault> {
        Loader { offer, allowance, extent: Extent::default(), templates: HashMap::new() }.chart(files, folder, 0)
    }

    /// Makes origins in its files name `document`.
    pub fn assign_document(&mut self, document: &Arc<Source>) {
        let trees = self.defaults.iter().chain([&self.metadata.written]).map(|tree| &tree.origin);
        let origins = trees.chain(self.metadata.dependencies.iter().flatten().map(|each| &each.origin));
        let texts =
            self.templates.iter().map(|(_, file)| file.source()).chain(self.schema.iter().map(|file| file.source()));
        origins.map(|origin| &origin.source).chain(texts).for_each(|source| source.assign_chart(document));
        self.subcharts.iter_mut().for_each(|subchart| subchart.assign_document(document));
        self.document = Some(document.clone());
    }

    /// The documents of `values.yaml`.
    pub fn defaults(&self) -> &[Node] {
        &self.defaults
    }

    /// Each subchart under each name that the values have for it.
    pub fn named_subcharts(&self) -> impl Iterator<Item = (&Text, &Chart)> {
        self.subcharts.iter().flat_map(|subchart| {
            let listed = self.metadata.dependencies.iter().flatten().filter(|each| each.is_met_by(&subchart.metadata));
            let mut names = Vec::from_iter(listed.map(Dependency::local_name));
            names.extend(names.is_empty().then_some(&subchart.metadata.name));
            names.into_iter().map(move |name| (name, subchart))
        })
    }

    /// Whether the text of a template passes the test, in it or in a subchart.
    pub fn any_template(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.templates.iter().any(|(_, file)| test(file.text()))
            || self.subcharts.iter().any(|it| it.any_template(test))
    }

    /// The dependencies that `charts/` has no chart for.
    pub fn missing_dependencies(&self) -> impl Iterator<Item = &Dependency> {
        let is_present = |name: &str| self.subcharts.iter().any(|subchart| subchart.metadata.name == name);
        self.metadata.dependencies.iter().flatten().filter(move |dependency| !is_present(&dependency.name))
    }
}

impl Loader<'_> {
    fn chart(&mut self, all: &Files, folder: &str, depth: usize) -> Result<Chart, Fault> {
        if depth > MAX_NESTING {
            return Err(Fault::new(Code::LimitExceeded, "subcharts nest deeper than the limit of 16 levels"));
        }
        let metadata = Metadata::read(all, folder)?;
        Dependency::check_distinct(metadata.dependencies.as_deref().unwrap_or_default())?;
        let is_first_format = metadata.text("apiVersion") == "v1";
        let (defaults, schema, templates, files, file_starts, subcharts, document) = Default::default();
        let folder_name = folder.to_owned();
        let mut chart = Chart {
            metadata,
            folder: folder_name,
            defaults,
            conversion: Conversion::default(),
            schema,
            templates,
            files,
            file_starts,
            subcharts,
            document,
        };
        let mut inner: BTreeMap<&str, Files> = BTreeMap::new();
        for (name, bytes) in all.iter() {
            let path = || Arc::from(within(folder, name));
            match (name, name.strip_prefix("charts/").filter(|_| !name.ends_with(".prov"))) {
                ("Chart.yaml" | "Chart.lock" | "values.yaml", _) => {}
                ("requirements.yaml" | "requirements.lock", _) if !is_first_format => {}
                ("values.schema.json", _) => chart.schema = Some(Arc::new(SchemaFile::new(source(bytes, path())))),
                (_, Some(rest)) if rest.starts_with(['_', '.']) => {}
                (_, Some(rest)) => {
                    let (subchart, within) = rest.split_once('/').unwrap_or((rest, ""));
                    inner.entry(subchart).or_default().share(within, bytes.clone());
                }
                _ if name.starts_with("templates/") => {
                    chart.templates.push((name.to_owned(), self.template(name, source(bytes, path()))))
                }
                _ => chart.files.share(name, bytes.clone()),
            }
        }
        let templates = chart.templates.iter().map(|(_, file)| Unprepared::Template(file.clone()));
        (self.offer)(
            chart.schema.clone().map(Unprepared::Schema).into_iter().chain(templates).map(Preparation).collect(),
        );
        for (name, files) in inner {
            let folder = within(folder, &format!("charts/{name}"));
            let in_folder = |fault: Fault| Fault { message: format!("{folder}: {}", fault.message), ..fault };
            let packed = files.get("").filter(|_| name.ends_with(".tgz"));
            let unpacked = packed.map(|bytes| archive::unpack(bytes, self.allowance).map_err(in_folder)).transpose()?;
            chart.subcharts.push(self.chart(unpacked.as_ref().unwrap_or(&files), &folder, depth + 1)?);
        }
        if let Some(bytes) = all.get("values.yaml") {
            chart.defaults = read_values(bytes, within(folder, "values.yaml").into())?;
            chart.defaults.iter().try_for_each(|document| self.extent.include(document))?;
        }
        Ok(chart)
    }

    fn template(&mut self, name: &str, source: Arc<Source>) -> TemplateFile {
        let same = self.templates.get(name).filter(|other| other.text() == source.text());
        let file = TemplateFile::new(source, same);
        self.templates.insert(name.to_owned(), file.clone());
        file
    }
}

/// What messages call a file. A stored chart's folder has no name.
pub(super) fn within(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub(super) fn source(bytes: &[u8], path: Arc<str>) -> Arc<Source> {
    Source::open(bstr::ByteSlice::to_str_lossy(bytes), Some(path))
}
