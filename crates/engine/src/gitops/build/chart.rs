//! A chart, as `helm template` renders it.

use std::sync::Arc;

use super::metadata::{self, hook_events, is_install, is_test};
use super::{Run, Seeded, Trace};
use crate::chart::{self, Chart, Rendered, Request};
use crate::gitops::ChartUse;
use crate::gitops::plan::{Hooks, Layer, Release};
use manifestry_value::{Code, Failed, Fault, Findings, Node};

impl Run<'_> {
    pub(super) fn chart(&mut self, release: &Release) -> Result<Vec<Node>, Failed> {
        let rendered = self.render(release);
        let unread = rendered.as_ref().map(|it| it.unread_files.clone()).unwrap_or_default();
        self.traces.push(Trace::Chart { chart: release.chart.clone(), unread });
        let Rendered { crds, documents, .. } = rendered?;
        let [crds, mut objects] =
            [crds, documents].map(|all| Vec::from_iter(all.into_iter().flat_map(|it| it.objects)));
        if let Some(post) = &release.post_render {
            let (mut own, others): (Vec<_>, _) =
                objects.into_iter().partition(|it| post.has_hooks || hook_events(it).next().is_none());
            for kustomization in &post.kustomizations {
                own = self.post_render(own, kustomization)?;
            }
            post.metadata.iter().for_each(|common| metadata::add(&mut own, common));
            objects = [own, others].concat();
        }
        objects.retain(|object| match release.hooks {
            Hooks::All => true,
            Hooks::AllButTests => !hook_events(object).any(is_test),
            Hooks::Only { installs, tests } => {
                hook_events(object).next().is_none()
                    || hook_events(object).any(|it| (installs && is_install(it)) || (tests && is_test(it)))
            }
        });
        Ok([crds, objects].concat())
    }

    fn render(&mut self, release: &Release) -> Result<Rendered, Failed> {
        let read = |layers: &[Layer]| {
            layers.iter().map(Layer::documents).collect::<Result<Vec<_>, _>>().map(|all| all.concat())
        };
        let (mut chart, values) = (release.chart.chart.clone(), self.findings.check(read(release.layers()))?);
        if !release.defaults.is_empty() {
            Arc::make_mut(&mut chart).replace_defaults(self.findings.check(read(&release.defaults))?);
        }
        let (address, name, namespace) = (release.address.clone(), release.name.clone(), release.namespace.clone());
        self.charts.push(ChartUse { chart: chart.clone(), address, release: name.clone(), values: values.clone() });
        let is_told = release.mentions().asks_for_api_versions() && release.api_versions.is_empty();
        self.has_used_api_versions |= is_told;
        let mut request = Request {
            release: chart::Release { name, namespace, is_upgrade: false },
            kubernetes: release.kubernetes.as_ref().unwrap_or(&self.target.cluster.kubernetes.version).clone(),
            api_versions: if is_told { &self.target.api_versions.list } else { &release.api_versions },
            layers: &values,
            settings: release.settings(),
            checks_schema: release.checks_schema,
            has_crds: release.has_crds,
            keeps_objects: true,
            keeps_values: false,
            fills_defaults: false,
            shapes: None,
        };
        let mut findings = Findings::default();
        let mut rendered = run(&chart, &request, &mut self.outside, &mut self.doubts.is_random, &mut findings);
        // A schema may refuse a stand-in where it would take the real value.
        let is_excused =
            |fault: &Fault| fault.secret && matches!(fault.code, Code::SchemaViolation | Code::TypeMismatch);
        if rendered.is_err()
            && self.doubts.has_stand_in
            && request.checks_schema
            && findings.errors.iter().all(is_excused)
        {
            (request.checks_schema, findings) = (false, Findings::default());
            rendered = run(&chart, &request, &mut self.outside, &mut self.doubts.is_random, &mut findings);
        }
        self.findings.absorb(findings);
        rendered
    }
}

/// Sets `is_random` if time or randomness reaches an object. Many charts make a password that they then do not use.
pub(super) fn run(
    chart: &Chart,
    request: &Request<'_>,
    outside: &mut Seeded,
    is_random: &mut bool,
    findings: &mut Findings,
) -> Result<Rendered, Failed> {
    let rendered = chart.render(request, outside, findings)?;
    let reaches = || rendered.reaches(&Vec::from_iter(&rendered.documents), "");
    *is_random |= outside.is_used() && !reaches().is_ok_and(|reaches| reaches.is_empty());
    Ok(rendered)
}
