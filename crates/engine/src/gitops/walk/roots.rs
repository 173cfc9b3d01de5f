//! What a cluster has before any controller runs: its roots, and the objects that the document gives.

use std::sync::Arc;

use crate::gitops::files::Files;
use crate::gitops::plan::{Known, Layer, Notable, Part, Planner, Recipe, Release, Step, missing};
use crate::gitops::shared::{Doubts, Nodes, Result, invalid};
use crate::gitops::{Cluster, flux};
use crate::tree;
use manifestry_value::Node;

pub fn plan<'a>(planner: &mut Planner<'_, 'a>, name: &str, root: &Node) -> Result<Recipe<'a>> {
    let (own, written) = (planner.files.own()?, root.needed("path")?);
    let entry = planner.locate(&own, &own.root, written)?.ok_or_else(|| missing("file or folder", written))?;
    let is_chart = entry.is_folder
        && !planner.has_kustomization(&own, &entry.path)?
        && planner.find(&own, &tree::join(&entry.path, "Chart.yaml"))?.is_some();
    if let Some(values) = root.at("values").or(root.at("valueFiles")).filter(|_| !is_chart) {
        return Err(invalid("only a root that is a chart takes values", values));
    } else if !is_chart {
        let part = match planner.file(&own, &entry.path)? {
            Some(file) => Some(Part::Objects(file.objects()?)),
            None => flux::folder(planner, &planner.files.packed(&own, "")?, &entry.path, &written.origin)?,
        };
        return Ok(Recipe { parts: Vec::from_iter(part), steps: Vec::new() });
    }
    let chart = planner.files.chart(&own, &entry.path)?;
    let mut release = Release::new(chart, &own, &entry.path, name, root.str_at("namespace"));
    for written in root.list_at("valueFiles") {
        let file = planner.named_file(&own, &own.root, written)?;
        release.add_layer(Layer::File(file.ok_or_else(|| missing("value file", written))?));
    }
    root.at("values").into_iter().for_each(|values| release.add_layer(Layer::Tree(values.clone())));
    Ok(Recipe { parts: vec![Part::Chart(Box::new(release))], steps: vec![Step::Sync] })
}

/// A cluster's `objects`.
pub fn given(files: &Files<'_>, cluster: &Cluster) -> Result<Vec<Arc<Notable>>> {
    let (own, nothing, mut objects) = (files.own()?, Known::default(), Vec::new());
    let mut planner = Planner::new(files, &nothing, Default::default());
    for written in cluster.written.list_at("objects") {
        objects
            .extend(planner.named_file(&own, &own.root, written)?.ok_or_else(|| missing("file", written))?.objects()?);
    }
    Ok(Notable::among(&objects, "", Doubts::default()))
}
