//! The review of a change to our own documents. Each changed application is rendered as a server would render it, with
//! the base's render as the record before.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::sync::OnceLock;

use super::Review;
use super::concealment::Passed;
use super::deployer::Deployer;
use super::pair::{Pair, Presence, Side};
use crate::gitops::{self, OneThread, Seeded, Workers};
use crate::model::{Acceptance, GroupKind, Kind, Reference, Report, Superseded, VersionPin, each_value, mark_known};
use crate::render::{self, Context, Input, Library, Loaded, Manifests, Offline, Options, Outcome, Policies, Previous};
use crate::schema::Catalog;
use manifestry_value::Node;

/// The documents on one side.
struct Documents<'a> {
    library: Offline<'a>,
    policies: Policies,
    /// The texts of those that any render may read, without naming them.
    shared: HashSet<&'a str>,
}

/// One application, before and after.
#[derive(Default)]
struct Job {
    inputs: [Option<Input>; 2],
    is_unchanged: bool,
    outcomes: OnceLock<[Option<Outcome>; 2]>,
}

/// `loaded` are the base's documents and the change's.
pub fn of_documents(loaded: [&Loaded; 2], accepted: &[Acceptance], workers: &dyn Workers) -> Review {
    let (sides, mut jobs) = (loaded.map(Documents::new), BTreeMap::<String, Job>::new());
    let mut reports = loaded.map(|it| it.report.clone());
    for (at, loaded) in loaded.into_iter().enumerate() {
        let applications = render::applications(&loaded.inputs, &Options::default());
        let has_component = loaded.inputs.iter().any(|it| it.document.key.kind == Kind::Component);
        let is_unreadable = reports[at].failed();
        reports[at]
            .errors
            .extend(applications.as_ref().err().filter(|_| has_component && !is_unreadable).cloned().map(Into::into));
        for input in applications.unwrap_or_default() {
            let key = &input.document.key;
            let name = format!("{}/{}", key.namespace.as_ref().map_or("", |it| it.as_str()), key.name);
            jobs.entry(name).or_default().inputs[at] = Some(input);
        }
    }
    for job in jobs.values_mut() {
        let [old, new] = [0, 1].map(|at| job.inputs[at].as_ref().map(|input| sides[at].texts(input)));
        job.is_unchanged = old == new && sides[0].shared == sides[1].shared;
    }
    let run =
        |jobs: Vec<&Job>| workers.each(jobs.len(), &|at| _ = jobs[at].outcomes.get_or_init(|| jobs[at].run(&sides)));
    run(jobs.values().filter(|job| !job.is_unchanged).collect());
    // An object that comes or goes may be another application's too.
    if jobs.values().any(Job::moves_objects) {
        run(jobs.values().filter(|job| job.is_unchanged).collect());
    }

    // A document that cannot be read may be the application that seems to be gone.
    let is_partial = [0, 1].map(|at| {
        let mut errors = reports[at].errors.clone();
        mark_known(&mut errors, &reports[1 - at].errors);
        errors.iter().any(|it| !it.known)
    });
    let (nothing, usual) = (Report::default(), Catalog::default());
    let pairs = jobs.iter().map(|(name, job)| {
        let passed = job.passed(&sides);
        let presence = [0, 1].map(|at| match &job.inputs[at] {
            Some(input) => {
                Presence::Present(Box::new(sides[at].side(input, job.outcome(at), &passed, (&nothing, &usual))))
            }
            None if is_partial[at] => Presence::Unknown,
            None => Presence::Absent,
        });
        Pair { name: name.clone(), cluster: "", presence, is_unchanged: job.is_unchanged }
    });
    Review::of(&Vec::from_iter(pairs), reports.each_ref(), accepted)
}

impl<'a> Documents<'a> {
    fn new(loaded: &'a Loaded) -> Self {
        let kinds = [Kind::Crd, Kind::Policy, Kind::PolicyBinding];
        let has_policy = loaded.inputs.iter().any(|it| it.document.key.kind == Kind::Policy);
        let is_shared = |kind| kinds.contains(&kind) || (has_policy && kind == Kind::ConfigMap);
        let shared = loaded.inputs.iter().filter(|it| is_shared(it.document.key.kind)).map(|it| it.document.text());
        Self {
            library: Offline::new(&loaded.inputs),
            policies: Policies::among(&loaded.inputs),
            shared: shared.collect(),
        }
    }

    /// The application, and then what each of its references means.
    fn read_by<'i>(&'i self, application: &'i Input) -> impl Iterator<Item = Option<&'i Input>> {
        let meant = application.references().map(|(reference, pin)| match pin {
            Some(pin) => self.library.version(reference, pin).ok(),
            None => self.library.document(reference),
        });
        [Some(application)].into_iter().chain(meant)
    }

    /// The text of a chart or a kustomization has the digests of its files.
    fn texts<'i>(&'i self, application: &'i Input) -> Vec<Option<&'i str>> {
        self.read_by(application).map(|it| Some(it?.document.text())).collect()
    }

    /// A value that is generated anew differs from the base's, as it would on a server.
    fn render(&self, application: &Input, library: &dyn Library, before: Option<&Outcome>, at: usize) -> Outcome {
        let previous = before.and_then(|it| it.manifests.as_ref()).map(Before);
        let context = Context {
            stored: before.map(|it| &it.kept.state),
            previous: previous.as_ref().map(|it| it as &dyn Previous),
            policies: Some(&self.policies),
            ..Context::default()
        };
        let mut outside =
            Seeded::new(gitops::Options::repeatable(&OneThread), &format!("{} {at}", application.document.key));
        render::application(application, library, &Options::default(), context, &mut outside)
    }

    fn side<'i>(
        &'i self,
        input: &'i Input,
        outcome: Option<&'i Outcome>,
        passed: &Passed,
        (nothing, usual): (&'i Report, &'i Catalog),
    ) -> Side<'i> {
        let mut manifests = outcome.and_then(|it| it.manifests.as_ref()).map(Cow::Borrowed);
        manifests.iter_mut().for_each(|it| passed.conceal_in(it));
        Side {
            manifests,
            report: outcome.map_or(nothing, |it| &it.report),
            labels: input.document.labels.clone(),
            namespace: input.document.release_namespace(),
            catalog: outcome.map_or(usual, |it| &it.transition.catalog),
            charts: self.read_by(input).filter_map(|it| Some(&it?.package()?.chart)).collect(),
            generated: outcome.map_or(&[], |it| &it.kept.fields),
            deployer: Deployer::OfRecords,
            defined_at: &input.document.root.origin,
        }
    }
}

impl Job {
    fn run(&self, [base, head]: &[Documents<'_>; 2]) -> [Option<Outcome>; 2] {
        let old = self.inputs[0].as_ref().filter(|_| !self.is_unchanged);
        let old = old.map(|input| base.render(input, &base.library, None, 0));
        let new = self.inputs[1].as_ref().map(|input| {
            let mut outcome = head.render(input, &head.library, old.as_ref(), 1);
            for (reference, pin) in input.references().filter_map(|(it, pin)| Some((it, pin?))) {
                let [Ok(earlier), Ok(now)] = [base, head].map(|it| it.library.version(reference, pin)) else {
                    continue;
                };
                let is_replaced = earlier.document.text() != now.document.text();
                if is_replaced && pin.exact().is_some() && old.is_some() && outcome.manifests.is_some() {
                    let library = Replacing { library: &head.library, now, earlier };
                    let without = head.render(input, &library, old.as_ref(), 1).manifests;
                    if without.as_ref().map(Manifests::yaml) != outcome.manifests.as_ref().map(Manifests::yaml) {
                        outcome.report.hazards.push(pin.republished(reference.key.name.as_str()).into());
                    }
                }
            }
            outcome
        });
        [old, new]
    }

    fn outcome(&self, at: usize) -> Option<&Outcome> {
        self.outcomes.get()?[at].as_ref()
    }

    fn moves_objects(&self) -> bool {
        let [old, new] =
            [0, 1].map(|at| self.outcome(at).and_then(|it| it.manifests.as_ref()).map(Manifests::object_ids));
        let namespaces = self.inputs.each_ref().map(|it| it.as_ref().map(|it| it.document.release_namespace()));
        old != new || namespaces[0] != namespaces[1]
    }

    fn passed(&self, sides: &[Documents<'_>; 2]) -> Passed {
        let mut passed = Passed::default();
        for (at, side) in sides.iter().enumerate().filter(|_| !self.is_unchanged) {
            let Some((input, outcome)) = self.inputs[at].as_ref().zip(self.outcome(at)) else { continue };
            for input in side.read_by(input).flatten() {
                each_value(&input.document.root, &mut |_, value| passed.add(value, &outcome.secret_sources));
            }
        }
        passed
    }
}

struct Before<'a>(&'a Manifests);

impl Previous for Before<'_> {
    fn yaml(&self) -> &str {
        self.0.yaml()
    }

    fn objects(&self) -> &[Node] {
        self.0.objects()
    }

    fn is_live(&self) -> bool {
        false
    }

    fn superseded(&self) -> Vec<Superseded> {
        Vec::new()
    }
}

/// A library in which one version still has its earlier content.
struct Replacing<'a> {
    library: &'a dyn Library,
    now: &'a Input,
    earlier: &'a Input,
}

impl Library for Replacing<'_> {
    fn document(&self, reference: &Reference) -> Option<&Input> {
        self.library.document(reference)
    }

    fn crd(&self, kind: &GroupKind) -> Option<&Input> {
        self.library.crd(kind)
    }

    fn version(&self, component: &Reference, pin: &VersionPin) -> Result<&Input, String> {
        self.library.version(component, pin).map(|it| if std::ptr::eq(it, self.now) { self.earlier } else { it })
    }
}
