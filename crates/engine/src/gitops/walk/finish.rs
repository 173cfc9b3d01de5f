//! The last step: each application's objects get their namespaces, and the verdict of their cluster's API server.

use std::collections::HashSet;

use super::checks::Checks;
use super::follow::{Entry, Job, Status};
use super::side::Side;
use super::{map, secrets};
use crate::gitops::build::Trace;
use crate::gitops::plan::Part;
use crate::gitops::shared::Nodes;
use crate::gitops::{Application, State, Walk};
use crate::model::{Diagnostic, Report};
use crate::render::Manifests;
use crate::schema::Catalog;
use crate::tree::{self, Reads};
use manifestry_value::{Code, Findings, Node};

impl<'a> Side<'a> {
    pub fn finish(self, is_wanted: &(dyn Fn(&Entry<'a>) -> bool + Sync)) -> Walk {
        let catalogs = Vec::from_iter(self.clusters.iter().map(|state| {
            let mut catalog = Catalog::of(state.cluster.kubernetes.release().0);
            state.known.crds().iter().for_each(|notable| catalog.add(notable.crd().clone()));
            catalog
        }));
        let mut applications = map(self.options.workers, &self.entries, |entry| {
            self.application(entry, &catalogs[entry.cluster], is_wanted(entry))
        });
        applications.sort_by(|one, other| (&one.cluster, &one.name).cmp(&(&other.cluster, &other.name)));
        let mut unknown = HashSet::new();
        for Application { cluster, report, .. } in &mut applications {
            report
                .warnings
                .retain(|it| it.code != Code::UnknownType || unknown.insert((cluster.clone(), it.message.clone())));
        }
        let report = Report { errors: self.errors.into_iter().map(Diagnostic::from).collect(), ..Report::default() };
        let names = self.clusters.iter().map(|state| state.cluster.name.clone());
        Walk { applications, report, catalogs: names.zip(catalogs).collect() }
    }

    fn application(&self, entry: &Entry<'a>, catalog: &Catalog, is_wanted: bool) -> Application {
        let cluster = self.clusters[entry.cluster].cluster;
        let mut application = Application {
            cluster: cluster.name.clone(),
            name: tree::name(&entry.id).to_owned(),
            parent: entry.parent.map(|parent| self.entries[parent].id.clone()),
            definition: entry.definition.clone(),
            namespace: entry.namespace.clone(),
            is_root: entry.parent.is_none(),
            state: State::Unneeded,
            manifests: None,
            report: Report::default(),
            has_stand_in: false,
            is_random: false,
            has_ciphertext: false,
            charts: Vec::new(),
            reads: Reads::default(),
        };
        let mut findings = Findings::default();
        match &entry.status {
            Status::Skipped => application.state = State::Skipped,
            Status::Refused(fault) if is_wanted => {
                application.state = State::Failed;
                findings.errors.push(fault.clone());
            }
            Status::Planned(job @ Job { output: Some(output), .. }) if is_wanted => {
                findings.errors.clone_from(&output.errors);
                findings.warnings = [&job.plan.warnings[..], &output.warnings].concat();
                if let Some(mut objects) = output.objects.clone() {
                    objects.iter_mut().for_each(|object| place(object, entry, catalog));
                    let checks = Checks {
                        catalog,
                        is_exact: cluster.kubernetes.release().1,
                        definition: &entry.definition,
                        has_stand_in: output.doubts.has_stand_in,
                    };
                    application.has_ciphertext = secrets::mark(&mut objects, &mut findings.warnings);
                    checks.apply(&mut objects, &mut findings);
                    application.manifests = Manifests::new(objects).map_err(|fault| findings.errors.push(fault)).ok();
                }
                application.state = if application.manifests.is_some() { State::Rendered } else { State::Failed };
                (application.has_stand_in, application.is_random) =
                    (output.doubts.has_stand_in, output.doubts.is_random);
                (application.charts, application.reads) = (output.charts.clone(), reads(job));
                entry.read_by_sets.iter().for_each(|reads| application.reads.extend(reads));
            }
            _ => {}
        }
        for fault in &mut findings.errors {
            fault.origin.get_or_insert_with(|| entry.definition.origin.clone());
            if fault.code == Code::NotRendered {
                fault.message += &format!("\nto leave it out, add `{}` to `skip`", entry.id);
            }
        }
        application.report = findings.into();
        let Report { errors, warnings, .. } = &mut application.report;
        errors.iter_mut().chain(warnings).for_each(|each| each.application = Some(entry.id.clone()));
        application
    }
}

fn place(object: &mut Node, entry: &Entry<'_>, catalog: &Catalog) {
    let fields = ["spec.destination.namespace", "spec.targetNamespace", "metadata.namespace", "namespace"];
    let destination =
        fields.iter().filter_map(|field| entry.definition.word(field)).find(|it| it.str() == entry.namespace);
    match (catalog.is_namespaced(object), object.word("metadata.namespace")) {
        (true, None)
            if !entry.namespace.is_empty() && object.at("metadata").is_some_and(|it| it.as_map().is_some()) =>
        {
            let at = &entry.definition.origin;
            let namespace =
                destination.map_or_else(|| Node::string(&*entry.namespace, at), |it| it.with_text(it.str()));
            object.section("metadata", at).set("namespace", namespace);
        }
        (false, Some(own)) => {
            _ = object.section("metadata", &own.origin.clone()).as_map_mut().map(|it| it.shift_remove("namespace"))
        }
        _ => {}
    }
}

fn reads(job: &Job<'_>) -> Reads {
    let mut all = job.plan.reads.clone();
    let parts = job.plan.recipe.iter().flat_map(|recipe| &recipe.parts);
    for pair in parts.zip(job.output.iter().flat_map(|output| &output.traces)) {
        match pair {
            (Part::Chart(release), _) => all.extend(&release.chart.reads),
            (Part::Kustomization(own), Trace::Kustomization(reads)) => own.source.space.add_reads(reads, &mut all),
            _ => {}
        }
    }
    all
}
