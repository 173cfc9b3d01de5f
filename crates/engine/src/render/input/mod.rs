//! Documents made ready to render: a component's schema and expressions are compiled once, when it is read.

pub mod custom_kinds;
pub mod defaults;
mod kustomizations;
pub mod library;
pub mod live;
pub mod reader;

use std::sync::Arc;

use super::stages::policy::{Binding, Policies, Policy};
use crate::chart::Files;
use crate::model::{
    Digest, Document, DocumentKey, FileList, Instance, Kind, Name, Reference, Report, Repository, Secrecy, Spec,
    identify, parse_document, read_tree,
};
use crate::schema::Crd;
use manifestry_value::{Code, Extent, Failed, Fault, Findings, Owner, Source, Version};

use super::stages::charts::Cluster;
use super::stages::component::Compiled;
use super::{Fetched, Kustomization, Package};

#[derive(Debug, Clone)]
pub struct Input {
    pub document: Document,
    prepared: Prepared,
}

#[derive(Debug, Clone)]
enum Prepared {
    Component(Arc<Compiled>),
    Chart(Arc<Package>),
    Kustomization(Kustomization),
    Application(Arc<Cluster>),
    Crd(Arc<Crd>),
    Policy(Arc<Policy>),
    Binding(Arc<Binding>),
    /// With the digest of its text.
    SensitiveSet(Digest),
    GeneratedValues(Arc<super::State>),
    Nothing,
}

impl Input {
    pub(super) fn prepare(document: Document, findings: &mut Findings) -> Result<Self, Failed> {
        findings.turn_to(None);
        if document.key.kind == Kind::GeneratedValues {
            // Only what was understood is stored, and in the form in which a render stores it.
            let state = findings.check(super::State::from_saved(&document.root))?;
            return Ok(Self::of_generated_values(&state.to_text(&document.key), state, &document.key));
        }
        let prepared = match &document.spec {
            Spec::Component(component) => {
                Prepared::Component(Arc::new(Compiled::new(component, &document.root, findings)?))
            }
            Spec::Crd(_) => Prepared::Crd(Arc::new(Crd::new(&document.root))),
            Spec::Policy if document.key.kind == Kind::Policy => {
                Prepared::Policy(Arc::new(Policy::read(&document.root, findings)?))
            }
            Spec::Policy => Prepared::Binding(Arc::new(Binding::read(&document.root, findings)?)),
            Spec::Application(_) => return findings.check(Self::of_application(document)),
            Spec::ParameterSet { sensitive: true, .. } => Prepared::SensitiveSet(Digest::of(document.text())),
            _ => Prepared::Nothing,
        };
        Ok(Self { document, prepared })
    }

    pub(super) fn of_application(document: Document) -> Result<Self, Fault> {
        let cluster = document.as_application().map(Cluster::of).transpose()?;
        Ok(Self { document, prepared: cluster.map_or(Prepared::Nothing, |it| Prepared::Application(Arc::new(it))) })
    }

    /// See [`Package::load`].
    pub(super) fn of_chart(
        files: Files,
        folder: &str,
        fetched: Option<Fetched>,
        namespace: impl FnOnce(Option<Name>) -> Name,
    ) -> Result<Self, Fault> {
        let (document, package) = Package::load(files, folder, fetched, namespace)?;
        Ok(Self { document, prepared: Prepared::Chart(Arc::new(package)) })
    }

    pub(super) fn of_kustomization(kustomization: Kustomization, key: DocumentKey) -> Self {
        Self { document: kustomization.document(key), prepared: Prepared::Kustomization(kustomization) }
    }

    pub fn from_stored_kustomization(list: FileList, files: Files, key: &DocumentKey, revision: u32) -> Self {
        let input = Self::of_kustomization(Kustomization::stored(list, files), key.clone());
        input.document.assign_revision(revision);
        input
    }

    /// If it is a kustomization, the same for a plan that may not see its secrets. `sent` is the request's own.
    pub fn with_stand_ins_for_files(&self, sent: Option<&Input>) -> Option<Self> {
        let swapped = self.kustomization()?.with_stand_ins(sent.and_then(Input::kustomization));
        Some(Self { document: self.document.clone(), prepared: Prepared::Kustomization(swapped) })
    }

    /// Reads a stored revision. `namespace` is the one that it is stored in.
    pub fn from_revision(text: &str, namespace: Option<&Name>, revision: u32) -> Result<Self, Report> {
        Self::from_source(Source::of(text), namespace, revision, &Secrecy::default())
    }

    /// The same text at the same place of its file, read again as another revision.
    pub fn renumbered(&self, revision: u32) -> Result<Self, Report> {
        if let Some(Package { files, fetched, .. }) = self.package() {
            return Self::from_stored_chart(files.clone(), &self.document.key, revision, fetched.clone());
        }
        if let Some(kustomization) = self.kustomization() {
            let input = Self::of_kustomization(kustomization.clone(), self.document.key.clone());
            input.document.assign_revision(revision);
            return Ok(input);
        }
        if self.generated_values().is_some() {
            let input = Self::from_generated_values(self.document.text(), &self.document.key);
            return input.inspect(|input| input.document.assign_revision(revision));
        }
        self.read_again(revision, &Secrecy::default())
    }

    /// The same document with these values secret, as those of a sensitive set are. It renders the same bytes.
    pub fn with_secrecy(&self, secrecy: &Secrecy) -> Result<Self, Report> {
        self.read_again(self.document.revision(), secrecy)
    }

    fn read_again(&self, revision: u32, secrecy: &Secrecy) -> Result<Self, Report> {
        let (old, key) = (self.document.source(), &self.document.key);
        let source = Source::new(old.text(), old.file().cloned(), old.lines_before());
        if secrecy.is_whole(&self.document.root) {
            identify(&source, key, true);
        }
        Self::from_source(source, key.namespace.as_ref(), revision, secrecy)
    }

    fn from_source(
        source: Arc<Source>,
        namespace: Option<&Name>,
        revision: u32,
        secrecy: &Secrecy,
    ) -> Result<Self, Report> {
        source.assign_revision(revision);
        source.assign_owner(Owner::Namespace(namespace.map(|namespace| namespace.as_str().into())));
        let namespace = namespace.cloned().unwrap_or_else(Name::default_namespace);
        reported(|findings| {
            findings.is_recorded = true;
            let mut root = findings.check(parse_document(&source, &mut Extent::default()))?;
            if !secrecy.is_empty() {
                secrecy.mark(&mut root);
            }
            let other_kind = || Fault::new(Code::InvalidDocument, "this revision is no document of a known kind");
            let document = Document::read(root, &namespace, findings)?.ok_or_else(|| findings.fail(other_kind()))?;
            Self::prepare(document, findings)
        })
    }

    pub(super) fn compiled(&self) -> Option<&Compiled> {
        if let Prepared::Component(compiled) = &self.prepared { Some(compiled) } else { None }
    }

    pub fn package(&self) -> Option<&Package> {
        if let Prepared::Chart(package) = &self.prepared { Some(package) } else { None }
    }

    pub fn kustomization(&self) -> Option<&Kustomization> {
        if let Prepared::Kustomization(kustomization) = &self.prepared { Some(kustomization) } else { None }
    }

    /// Those of a chart or kustomization.
    pub fn files(&self) -> Option<&Files> {
        self.package().map(|it| &it.files).or(self.kustomization().map(|it| &it.snapshot().files))
    }

    pub(super) fn cluster(&self) -> Option<&Cluster> {
        if let Prepared::Application(cluster) = &self.prepared { Some(cluster) } else { None }
    }

    pub(super) fn secret_digest(&self) -> Option<Digest> {
        if let Prepared::SensitiveSet(digest) = self.prepared { Some(digest) } else { None }
    }

    /// None, unless it is an application.
    pub fn instances(&self) -> &[Instance] {
        self.document.as_application().map_or(&[], |spec| &spec.instances)
    }

    pub fn is_fetched(&self) -> bool {
        self.package().is_some_and(|package| package.fetched.is_some())
    }

    /// Whether it is a kustomization with a secret, or a chart from someone's folder with a closed file, other than
    /// those that Helm itself puts there.
    pub fn may_have_secret_files(&self) -> bool {
        let has_one = |it: &Package| it.files.iter().any(|(path, _)| FileList::may_be_stray(path));
        self.repository().is_none() && self.package().is_some_and(has_one)
            || self.kustomization().is_some_and(|it| it.list().may_hold_secret())
    }

    /// That of a chart which has just been fetched. A stored chart's is in its revision.
    pub fn repository(&self) -> Option<&Repository> {
        self.package()?.fetched.as_ref()?.repository.as_ref()
    }

    /// Of a component's versions in one input, an instance with no pin follows the one that ranks highest.
    pub fn precedence(&self) -> (bool, Option<&Version>) {
        (!self.is_fetched(), self.document.version())
    }

    pub fn binding(&self) -> Option<&Binding> {
        if let Prepared::Binding(binding) = &self.prepared { Some(binding) } else { None }
    }

    pub(super) fn crd(&self) -> Option<&Arc<Crd>> {
        if let Prepared::Crd(crd) = &self.prepared { Some(crd) } else { None }
    }

    /// What a component's schema says of its values, and whether there are more than `most`.
    pub fn declared_values(&self, most: usize) -> (Vec<super::Declared<'_>>, bool) {
        self.compiled().and_then(|it| it.known.schema.as_ref()).map(|schema| schema.outline(most)).unwrap_or_default()
    }

    /// A component's lowest layer of values.
    pub fn base_values(&self) -> Option<&manifestry_value::Node> {
        self.compiled().map(|compiled| &compiled.base)
    }

    /// An application's references, each with the version that it asks for.
    pub fn references(&self) -> impl Iterator<Item = (&Reference, Option<&crate::model::VersionPin>)> {
        let of_instances = self.instances().iter().flat_map(|instance| {
            let sources = instance.references().skip(1).map(|it| (it, None));
            std::iter::once((&instance.component, instance.version.as_ref())).chain(sources)
        });
        of_instances.chain(self.prerendered().and_then(|it| Some((it.secrets.as_ref()?, None))))
    }

    pub fn prerendered(&self) -> Option<&crate::model::Prerendered> {
        self.document.as_application()?.prerendered.as_deref()
    }

    pub fn from_stored_chart(
        files: Files,
        key: &DocumentKey,
        revision: u32,
        fetched: Option<Fetched>,
    ) -> Result<Self, Report> {
        let input =
            Self::of_chart(files, "", fetched, |_| key.namespace.clone().unwrap_or_else(Name::default_namespace))?;
        input.document.assign_revision(revision);
        Ok(input)
    }

    pub fn from_generated_values(text: &str, key: &DocumentKey) -> Result<Self, Report> {
        let unreadable = || Fault::new(Code::InvalidDocument, format!("this version of Manifestry cannot read {key}"));
        Ok(Self::of_generated_values(text, super::State::parse(text).ok_or_else(unreadable)?, key))
    }

    fn of_generated_values(text: &str, state: super::State, key: &DocumentKey) -> Self {
        let prepared = Prepared::GeneratedValues(Arc::new(state));
        let root = manifestry_value::Node::empty_map(&manifestry_value::Origin::start_of(&Source::of(text)));
        let spec = Spec::ParameterSet { values: root.clone(), sensitive: true };
        Self { document: Document { key: key.clone(), labels: Default::default(), spec, root }, prepared }
    }

    pub fn generated_values(&self) -> Option<&super::State> {
        if let Prepared::GeneratedValues(state) = &self.prepared { Some(state) } else { None }
    }
}

impl Policies {
    pub fn among<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Self {
        let (mut policies, mut bindings, mut config_maps) = (Vec::new(), Vec::new(), Vec::new());
        for Input { document, prepared } in inputs {
            match prepared {
                Prepared::Policy(policy) => policies.push((document.clone(), policy.clone())),
                Prepared::Binding(binding) => bindings.push((document.clone(), binding.clone())),
                _ if document.key.kind == Kind::ConfigMap => config_maps.push(document),
                _ => {}
            }
        }
        Policies::new(policies, bindings, config_maps.into_iter())
    }
}

/// The application that a direct render of `component` stands for. `body` is one instance, and may be empty.
/// `is_recorded`: the body is a record's, which newer checks must not refuse.
pub fn direct(component: &DocumentKey, body: &[u8], is_recorded: bool) -> Result<Input, Report> {
    reported(|findings| {
        findings.is_recorded = is_recorded;
        let body = read_tree(body, None, findings)?;
        let application = Document::direct(component, body, findings)?;
        findings.check(Input::of_application(application))
    })
}

fn reported<T>(work: impl FnOnce(&mut Findings) -> Result<T, Failed>) -> Result<T, Report> {
    let mut findings = Findings::default();
    work(&mut findings).map_err(|Failed| findings.into())
}
