//! The objects that a cluster is known to have, of the kinds that other applications come from or depend on.

use std::fmt;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::gitops::shared::{Doubts, Fingerprint, Nodes, opened, visible};
use crate::schema::Crd;
use crate::schema::kubernetes::group_of;
use manifestry_value::{Node, Text};

const SOURCES: &str = "source.toolkit.fluxcd.io";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Application,
    Set,
    Kustomization,
    Release,
    Source,
    /// A ConfigMap or Secret.
    Data,
    Crd,
}

/// It may hold a secret, and is never shown.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub role: Role,
    pub kind: Text,
    pub namespace: Text,
    pub name: Text,
}

pub struct Notable {
    pub id: Id,
    /// For an `ExternalArtifact`, its generator.
    pub object: Node,
    /// What its secret values take over from the application that rendered it.
    pub doubts: Doubts,
    /// Whether stand-ins have replaced ciphertext in it.
    pub is_opened: bool,
    digest: OnceLock<[u8; 32]>,
    crd: OnceLock<Arc<Crd>>,
}

/// Of two equal objects the higher counts, or else the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Given,
    FromRoot,
    /// A ConfigMap or Secret from a chart. It yields to any other, so that most charts need not run to find one.
    FromChart,
    FromController,
}

#[derive(Default)]
pub struct Known(HashMap<Id, (Arc<Notable>, Rank)>);

impl Id {
    pub fn new(role: Role, kind: &str, namespace: &str, name: &str) -> Self {
        Self { role, kind: kind.into(), namespace: namespace.into(), name: name.into() }
    }
}

impl Role {
    fn of(object: &Node) -> Option<Self> {
        Some(match (group_of(object.text_at("apiVersion")?), object.text_at("kind")?) {
            ("", "ConfigMap" | "Secret") => Self::Data,
            ("argoproj.io", "Application") => Self::Application,
            ("argoproj.io", "ApplicationSet") => Self::Set,
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Self::Kustomization,
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Self::Release,
            (SOURCES, _) | ("source.extensions.fluxcd.io", "ArtifactGenerator") => Self::Source,
            ("apiextensions.k8s.io", "CustomResourceDefinition") => Self::Crd,
            _ => return None,
        })
    }

    pub fn is_followed(self) -> bool {
        matches!(self, Self::Application | Self::Set | Self::Kustomization | Self::Release)
    }
}

impl Notable {
    /// Those among the objects of an application whose destination is `namespace`.
    pub fn among(objects: &[Node], namespace: &str, doubts: Doubts) -> Vec<Arc<Self>> {
        let mut all = Vec::new();
        for (object, role) in objects.iter().filter_map(|object| Some((object, Role::of(object)?))) {
            let own = object.word("metadata.namespace").map_or(namespace, Nodes::str);
            let (kind, namespace) = (object.str_at("kind"), if role == Role::Crd { "" } else { own });
            let doubts = if doubts != Doubts::default() && object.holds_secret() { doubts } else { Doubts::default() };
            let opened = opened(object).filter(|_| role != Role::Data);
            let mut add = |kind: &str, name: &str| {
                let (id, is_opened) = (Id::new(role, kind, namespace, name), opened.is_some());
                let (object, (digest, crd)) = (opened.as_ref().unwrap_or(object).clone(), Default::default());
                all.push(Arc::new(Self { id, object, doubts, is_opened, digest, crd }));
            };
            match kind {
                "ArtifactGenerator" => {
                    object.list_at("spec.artifacts").iter().for_each(|it| add("ExternalArtifact", it.str_at("name")));
                }
                _ => object.word("metadata.name").into_iter().for_each(|name| add(kind, name.str())),
            }
        }
        all
    }

    /// Of all but its labels, annotations and status.
    pub fn digest(&self) -> [u8; 32] {
        *self.digest.get_or_init(|| {
            let mut all = Fingerprint::default();
            all.add(&*self.id.kind).add(&*self.id.namespace).add(&*self.id.name);
            for (key, value) in self.object.entries().filter(|(key, _)| !matches!(key.as_str(), "metadata" | "status"))
            {
                all.add(key.as_str()).add_tree(value);
            }
            all.finish()
        })
    }

    pub fn crd(&self) -> &Arc<Crd> {
        self.crd.get_or_init(|| Arc::new(Crd::new(&self.object)))
    }
}

/// `Kind/name`
impl fmt::Display for Notable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.id.kind, self.object.at("metadata.name").map(visible).unwrap_or_default())
    }
}

impl Known {
    pub fn add(&mut self, notable: &Arc<Notable>, rank: Rank) {
        let own = self.0.entry(notable.id.clone()).or_insert_with(|| (notable.clone(), rank));
        if own.1 < rank {
            *own = (notable.clone(), rank);
        }
    }

    pub fn get(&self, id: &Id) -> Option<&Arc<Notable>> {
        self.0.get(id).map(|(notable, _)| notable)
    }

    pub fn rank(&self, id: &Id) -> Option<Rank> {
        self.0.get(id).map(|(_, rank)| *rank)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let is_in_other = |(id, (own, rank)): (&Id, &(Arc<Notable>, Rank))| {
            other.0.get(id).is_some_and(|other| Arc::ptr_eq(own, &other.0) && *rank == other.1)
        };
        self.0.len() == other.0.len() && self.0.iter().all(is_in_other)
    }

    /// By name.
    pub fn crds(&self) -> Vec<Arc<Notable>> {
        let mut crds = Vec::from_iter(self.0.values().filter(|it| it.0.id.role == Role::Crd).map(|it| it.0.clone()));
        crds.sort_by(|one, other| one.id.cmp(&other.id));
        crds
    }
}
