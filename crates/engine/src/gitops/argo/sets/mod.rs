//! The Applications of an ApplicationSet: generators give rows of parameters, and each row fills the template.

mod combined;
mod generators;
mod git;
mod names;
mod template;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::chart::Outside;
use crate::gitops::files::embedded_values;
use crate::gitops::plan::{Notable, Planner};
use crate::gitops::shared::{MAX_APPLICATIONS, Nodes, Result, invalid, merge_patch, merged, visible};
use crate::model::Name;
use manifestry_value::{Code, Extent, Fault, Node};
use template::Templates;

/// Of all generators of one set, before their selectors.
const MAX_ROWS: usize = 10 * MAX_APPLICATIONS;
/// Of all sets together.
const MAX_ROWS_IN_ALL: usize = 5 * MAX_ROWS;

struct Generators<'g, 'p, 'a> {
    planner: &'g mut Planner<'p, 'a>,
    /// The cluster that the set is in.
    home: usize,
    templates: Templates<'g>,
    rows: usize,
    rows_in_all: &'g AtomicUsize,
    extent: Extent,
    /// By space, folder and depth. In a matrix, a generator searches once for each row of the one before it.
    searched: HashMap<([u8; 32], String, usize), git::Found>,
}

pub fn generate(
    planner: &mut Planner<'_, '_>,
    home: usize,
    set: &Notable,
    outside: &mut dyn Outside,
    rows_in_all: &AtomicUsize,
) -> Result<Vec<Arc<Notable>>> {
    let (spec, mut doubts) = (set.object.needed("spec")?, set.doubts);
    let templates = Templates::new(spec, outside);
    let mut generators = Generators {
        planner,
        home,
        templates,
        rows: 0,
        rows_in_all,
        extent: Extent::default(),
        searched: HashMap::new(),
    };
    let (mut applications, mut names) = (Vec::new(), HashSet::new());
    for generator in spec.list_at("generators") {
        let rows = generators.rows_of(generator)?;
        if applications.len() + rows.len() > MAX_APPLICATIONS {
            return Err(too_many(generator));
        }
        let own = generator.children().find_map(|options| options.at("template"));
        let template = own.iter().fold(spec.needed("template")?.clone(), |all, own| merged(all, &without_zeros(own)));
        for row in rows {
            let application = generators.application(set, &template, &row)?;
            let name = application.needed("metadata.name")?;
            if Name::parse(name.str()).is_err() {
                return Err(invalid(
                    format!("the set gives an Application the name `{}`, which is not valid", visible(name)),
                    name,
                ));
            } else if !names.insert(name.str().to_owned()) {
                return Err(invalid(format!("the set gives two Applications the name `{}`", visible(name)), name));
            }
            applications.push(application);
        }
    }
    doubts.is_random |= generators.templates.has_drawn();
    doubts.has_stand_in |= set.is_opened;
    Ok(Notable::among(&applications, &set.id.namespace, doubts))
}

impl Generators<'_, '_, '_> {
    fn application(&mut self, set: &Notable, template: &Node, row: &Node) -> Result<Node> {
        let mut application = self.templates.fill(template, row)?;
        if let Some(patch) = set.object.word("spec.templatePatch")
            && let Some(mut changes) = embedded_values(&self.templates.fill(patch, row)?)?.into_iter().next()
        {
            // A patch cannot move an Application to another project.
            changes.get_mut("spec").and_then(Node::as_map_mut).map(|spec| spec.shift_remove("project"));
            application = merge_patch(Some(&application), &changes);
        }
        let origin = &template.origin;
        application.section("metadata", origin).as_map_mut().map(|metadata| metadata.shift_remove("namespace"));
        application.set("apiVersion", Node::string("argoproj.io/v1alpha1", origin));
        application.set("kind", Node::string("Application", origin));
        self.extent.include(&application)?;
        Ok(application)
    }

    /// Called before the rows are made.
    fn count(&mut self, rows: usize, generator: &Node) -> Result<()> {
        self.rows = self.rows.saturating_add(rows);
        if self.rows > MAX_ROWS {
            return Err(too_many(generator));
        } else if self.rows_in_all.fetch_add(rows, Ordering::Relaxed) + rows > MAX_ROWS_IN_ALL {
            let message = "the generators of all sets have more than the limit of 500,000 combinations";
            return Err(Fault::new(Code::LimitExceeded, message).about(generator));
        }
        Ok(())
    }
}

fn too_many(generator: &Node) -> Fault {
    let message = "this set has more than the limit of 10,000 Applications, or its generators of 100,000 combinations";
    Fault::new(Code::LimitExceeded, message).about(generator)
}

/// An empty field of a generator's own template overrides nothing.
fn without_zeros(template: &Node) -> Node {
    let entries = template
        .entries()
        .filter(|(_, value)| !value.is_zero())
        .map(|(key, value)| (key.clone(), without_zeros(value)));
    if template.as_map().is_some() { Node::map(entries.collect(), &template.origin) } else { template.clone() }
}
