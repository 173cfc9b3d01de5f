//! A kustomization's objects, as a controller reads them in kustomize's output.

use std::sync::Arc;

use super::{Run, Trace, chart};
use crate::chart::{Chart, Request};
use crate::gitops::plan::Kustomization;
use crate::gitops::shared::{Nodes, list_of};
use crate::kustomize::{self, Build, Builder, FILE_NAMES, Options};
use crate::tree::{self, Memory};
use manifestry_value::{Code, Failed, Fault, Findings, Node};

impl Run<'_> {
    pub(super) fn kustomization(&mut self, kustomization: &Kustomization<'_>) -> Result<Vec<Node>, Failed> {
        let Kustomization { source, folder, edited, kubernetes, api_versions, options: flags } = kustomization;
        let mut options = Options { loads_anywhere: flags.loads_anywhere, ..Options::default() };
        edited.iter().for_each(|(path, content)| options.overlay.documents(path, vec![content.clone()]));
        if flags.runs_helm {
            options.kube_version = Some(kubernetes.as_ref().unwrap_or(&self.target.cluster.kubernetes.version).plain());
            options.api_versions =
                if api_versions.is_empty() { &self.target.api_versions.list } else { api_versions }.clone();
        }
        let mut helm = |chart: &Chart, request: &Request<'_>, findings: &mut Findings| {
            self.has_used_api_versions |= api_versions.is_empty();
            chart::run(chart, request, &mut self.outside, &mut self.doubts.is_random, findings)
        };
        let mut build =
            source.space.builder.build(folder, &options, if flags.runs_helm { Some(&mut helm) } else { None });
        self.traces.push(Trace::Kustomization(std::mem::take(&mut build.reads)));
        self.printed(build)
    }

    /// `kustomization` gets `objects` as its only resources, and can read nothing else.
    pub(super) fn post_render(&mut self, objects: Vec<Node>, kustomization: &Node) -> Result<Vec<Node>, Failed> {
        const FOLDER: &str = "/postRenderers";
        const OBJECTS: &str = "chart.yaml";
        if objects.is_empty() {
            return Ok(objects);
        }
        let (mut options, mut kustomization) = (Options::default(), kustomization.clone());
        kustomization.set("resources", list_of([OBJECTS], &kustomization.origin));
        options.overlay.documents(&tree::join(FOLDER, FILE_NAMES[0]), vec![kustomization]);
        options.overlay.documents(&tree::join(FOLDER, OBJECTS), objects);
        self.printed(Builder::new(Arc::new(Memory::default())).build(FOLDER, &options, None))
    }

    fn printed(&mut self, build: Build) -> Result<Vec<Node>, Failed> {
        for warning in build.warnings {
            self.findings.turn_to(None);
            self.findings.warn(warning);
        }
        let objects = self.findings.check(build.objects.map_err(Fault::from).map_err(|fault| match fault.code {
            Code::Unsupported => Fault { code: Code::NotRendered, ..fault },
            _ => fault,
        }))?;
        Ok(objects.iter().map(kustomize::as_printed).collect())
    }
}
