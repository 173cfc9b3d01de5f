//! Charts, each loaded once, with the dependencies that `helm dependency build` would add.

use std::sync::Arc;

use super::{Files, Mentions, Source};
use crate::chart::{self, Allowance, Chart, Dependency, read_values};
use crate::gitops::shared::Result;
use crate::tree::{self, Reader, Reads, Remote};
use manifestry_value::{Code, Fault, Version, VersionRange};

/// Of all levels together.
const MAX_DEPENDENCIES: usize = 200;

/// One folder or archive.
pub struct BareChart {
    chart: Arc<Chart>,
    files: chart::Files,
    mentions: Mentions,
    reads: Reads,
}

pub struct LoadedChart {
    pub chart: Arc<Chart>,
    pub mentions: Mentions,
    /// In the caller's tree.
    pub reads: Reads,
    /// Its own first.
    parts: Vec<Arc<BareChart>>,
}

impl LoadedChart {
    /// Whether both have the same files, but perhaps for the contents of those that are `unread`, which are sorted.
    pub fn is_like(&self, other: &Self, unread: &[String]) -> bool {
        let are_alike = |(index, (one, two)): (usize, (&Arc<BareChart>, &Arc<BareChart>))| {
            let is_unread = |name: &str| index == 0 && unread.binary_search_by(|it| it.as_str().cmp(name)).is_ok();
            let mut pairs = one.files.iter().zip(two.files.iter());
            Arc::ptr_eq(one, two)
                || (one.files.iter().count() == two.files.iter().count()
                    && pairs.all(|(one, two)| one.0 == two.0 && (one.1 == two.1 || is_unread(one.0))))
        };
        self.parts.len() == other.parts.len() && self.parts.iter().zip(&other.parts).enumerate().all(are_alike)
    }
}

impl<'a> Files<'a> {
    /// `path` is a folder or an archive.
    pub fn chart(&self, source: &Source<'a>, path: &str) -> Result<Arc<LoadedChart>> {
        source.space.charts.get_or(path.to_owned(), || {
            let (mut parts, mut reads) = (Vec::new(), Reads::default());
            let chart = self.complete(source, path, &mut parts, &mut reads)?;
            let mentions = parts.iter().fold(Mentions::default(), |all, part| all | part.mentions);
            Ok(Arc::new(LoadedChart { chart, mentions, reads, parts }))
        })
    }

    fn complete(
        &self,
        source: &Source<'a>,
        path: &str,
        parts: &mut Vec<Arc<BareChart>>,
        reads: &mut Reads,
    ) -> Result<Arc<Chart>> {
        let bare = bare_chart(source, path)?;
        source.space.add_reads(&bare.reads, reads);
        parts.push(bare.clone());
        let mut chart = bare.chart.clone();
        for wanted in bare.chart.missing_dependencies() {
            let placed = |fault: Fault| fault.or_at(&wanted.origin);
            if parts.len() > MAX_DEPENDENCIES {
                let message =
                    "the chart has more than the limit of 200 dependencies; do two of them depend on each other?";
                return Err(placed(Fault::new(Code::LimitExceeded, message)));
            }
            let (source, path) = match wanted.repository.strip_prefix("file://") {
                Some(folder) => (source.clone(), tree::join(path, folder)),
                None if wanted.repository.is_empty() => continue,
                None => {
                    let (repository, name) = (wanted.repository.to_string(), wanted.name.to_string());
                    let version = locked_version(&bare.files, wanted).unwrap_or_else(|| wanted.version.to_string());
                    let source =
                        self.fetch(&Remote::Chart { repository, name, version, devel: false }).map_err(placed)?;
                    (source.clone(), source.root)
                }
            };
            let subchart = self.complete(&source, &path, parts, reads).map_err(placed)?;
            Arc::make_mut(&mut chart).add_dependency(wanted.local_name(), &subchart);
        }
        Ok(chart)
    }
}

fn bare_chart(Source { space, .. }: &Source<'_>, path: &str) -> Result<Arc<BareChart>> {
    space.bare_charts.get_or(path.to_owned(), || {
        let known = space.twin.as_ref().and_then(|twin| twin.space.bare_charts.get(&path.to_owned())?.ok());
        if let Some(known) = known.filter(|known| space.agrees_on(&known.reads)) {
            return Ok(known);
        }
        let mut reader = Reader::new(space.tree());
        let (files, shown) = (reader.chart_files(path)?, space.tree().shown(path));
        let mut chart = Chart::load(&files, if shown == "." { "" } else { &shown }, &mut Allowance::default())?;
        chart.assign_document(&manifestry_value::Source::of(""));
        chart.trace();
        Ok(Arc::new(BareChart {
            mentions: Mentions::of_chart(&chart),
            chart: Arc::new(chart),
            files,
            reads: reader.reads,
        }))
    })
}

fn locked_version(files: &chart::Files, wanted: &Dependency) -> Option<String> {
    let lock = read_values(files.get("Chart.lock").or(files.get("requirements.lock"))?, "".into()).ok()?;
    let range = VersionRange::parse(&wanted.version).ok()?;
    let fits =
        |it: &Dependency| it.name == wanted.name && Version::parse(&it.version).is_ok_and(|it| range.allows(&it));
    Dependency::read_all(lock.first()?).ok()?.into_iter().find(fits).map(|locked| locked.version.to_string())
}
