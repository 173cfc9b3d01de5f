//! What a repository's walk does with a chart once it is loaded: it completes it, and asks what could be in its output.

use std::sync::Arc;

use super::{Chart, Conversion, within};
use manifestry_value::{Node, Origin, Source};

/// A larger file has one origin for all of its lines.
const MAX_TRACED_BYTES: usize = 64 << 10;

impl Chart {
    /// From now on, what templates take from `.Files` has the file's line as its origin, and the values that they print
    /// within an Argo CD Application keep theirs. A render then also says which files it did not read.
    pub fn trace(&mut self) {
        let start = |(name, bytes): (&str, &Arc<Vec<u8>>)| {
            let text = Some(bytes).filter(|it| it.len() <= MAX_TRACED_BYTES).and_then(|it| str::from_utf8(it).ok());
            let source = Source::open(text.unwrap_or_default(), Some(within(&self.folder, name).into()));
            self.document.iter().for_each(|document| source.assign_chart(document));
            Origin::start_of(&source)
        };
        self.file_starts = Some(self.files.iter().map(start).collect());
        self.subcharts.iter_mut().for_each(Chart::trace);
    }

    /// Takes `subchart`, whatever its version, for the dependency that the values call `local_name`.
    pub fn add_dependency(&mut self, local_name: &str, subchart: &Chart) {
        let own = &subchart.metadata;
        let wanted = self.metadata.dependencies.iter_mut().flatten().find(|it| it.local_name() == local_name);
        if let Some(wanted) = wanted.filter(|wanted| !wanted.is_met_by(own)) {
            wanted.version = own.version.original().into();
        }
        // Aliases may share one.
        let is_same = |other: &Chart| {
            other.metadata.name == own.name && other.metadata.version.original() == own.version.original()
        };
        if !self.subcharts.iter().any(is_same) {
            self.subcharts.push(subchart.clone());
            self.conversion = Conversion::default();
        }
    }

    /// In place of `values.yaml`.
    pub fn replace_defaults(&mut self, defaults: Vec<Node>) {
        (self.defaults, self.conversion) = (defaults, Conversion::default());
    }

    /// Each template with its name, in subcharts too.
    pub fn visit_templates(&self, visit: &mut impl FnMut(&str, &str)) {
        self.templates.iter().for_each(|(name, file)| visit(name, file.text()));
        self.subcharts.iter().for_each(|subchart| subchart.visit_templates(visit));
    }

    /// Each other text that templates can read, with its name, in subcharts too.
    pub fn visit_data(&self, visit: &mut impl FnMut(&str, &[u8])) {
        let trees = self.defaults.iter().map(|it| ("values.yaml", it)).chain([("Chart.yaml", &self.metadata.written)]);
        trees.for_each(|(name, tree)| visit(name, tree.origin.source.text().as_bytes()));
        self.files.iter().for_each(|(name, bytes)| visit(name, bytes));
        self.subcharts.iter().for_each(|subchart| subchart.visit_data(visit));
    }
}
