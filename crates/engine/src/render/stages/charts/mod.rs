//! A chart as a component: how it becomes a document, and how an instance of it becomes objects.
//!
//! The objects then take the same stages as any others. What an application does otherwise than `helm template` is
//! decided here: which hooks are output, what the cluster is taken to serve, that generated values stay put, and what
//! Flux and Argo CD are told.

mod cluster;
mod generated;
mod hooks;
pub(crate) mod lifecycle;
mod lost_values;
mod package;
mod system;

pub use cluster::Cluster;
pub(crate) use generated::{Change, Keeper};
pub use generated::{Kept, Rotation, State};
pub use package::{Fetched, Package};
pub use system::System;

use std::collections::HashMap;

use super::run::{App, Run};
use crate::chart::{Document, Release, Rendered, Request};
use crate::model::Instance;
use crate::render::object;
use manifestry_value::{Failed, Node};

impl Run<'_> {
    /// `values` are the instance's layers, merged. The number is how many of the objects, the first, are from `crds/`.
    pub(crate) fn expand_chart(
        &mut self,
        package: &Package,
        values: Node,
        instance: &Instance,
        app: App<'_>,
    ) -> Result<(Vec<Node>, usize), Failed> {
        let (key, cluster) = (&app.document.key, app.cluster);
        let target = app.spec.target_namespace.as_ref().and_then(Node::text);
        let namespace = target.or(key.namespace.as_ref().map(|own| own.as_str())).unwrap_or_default();
        let name = release_name(instance, app);
        let request = Request {
            release: Release { name: name.to_owned(), namespace: namespace.to_owned(), is_upgrade: false },
            kubernetes: cluster.version.clone(),
            api_versions: &cluster.api_versions(),
            layers: &[values],
            settings: &[],
            checks_schema: true,
            has_crds: instance.has_crds,
            keeps_objects: true,
            keeps_values: true,
            fills_defaults: instance.fills_defaults,
            shapes: self.shapes,
        };
        let (at, earlier) = (&instance.name.origin, self.findings.errors.len());
        let rendered =
            self.keeper.settle(self.outside, (app.spec, instance), &mut self.findings, |outside, findings| {
                let rendered = package.chart.render(&request, outside, findings)?;
                let reaches = findings.check(rendered.reaches(&hooks::output(&rendered, instance.hooks), namespace))?;
                Ok((rendered, reaches))
            });
        self.findings.errors[earlier..].iter_mut().for_each(|fault| _ = fault.origin.get_or_insert_with(|| at.clone()));
        let rendered = rendered?;
        let documents = hooks::output(&rendered, instance.hooks);
        rendered.report_kept_spellings(&documents, &mut self.findings);
        lost_values::refuse(&rendered.lost_values, app.spec, &mut self.findings);
        if instance.hooks.is_none() {
            hooks::warning(&rendered).into_iter().for_each(|warning| self.findings.warn(warning.at(at)));
        }
        Ok(objects(&rendered, &documents))
    }
}

fn release_name<'a>(instance: &'a Instance, app: App<'a>) -> &'a str {
    if instance.is_named { instance.name() } else { app.document.key.name.as_str() }
}

/// What several subcharts or hooks bring alike is output once. Helm too installs it only once at a time.
fn objects(rendered: &Rendered, documents: &[&Document]) -> (Vec<Node>, usize) {
    let (mut objects, mut seen, mut from_crds) = (Vec::<Node>::new(), HashMap::<_, usize>::new(), 0);
    let files = rendered.crds.iter().map(|file| (file, true));
    for (document, is_from_crds) in files.chain(documents.iter().map(|each| (*each, false))) {
        for object in document.objects.iter().cloned() {
            let may_repeat = is_from_crds || !document.hooks.is_empty() || object::is_crd(&object);
            let first = may_repeat.then(|| *seen.entry(object::label(&object)).or_insert(objects.len()));
            if !first.and_then(|first| objects.get(first)).is_some_and(|first| first.same_as(&object)) {
                objects.push(object);
                from_crds += usize::from(is_from_crds);
            }
        }
    }
    (objects, from_crds)
}
