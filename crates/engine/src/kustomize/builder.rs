//! The way in. A builder lives for a run, and keeps what its builds share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use super::bases::{Base, BaseKey};
use super::files::{Parsed, Syntax};
use super::options::Overlaid;
use super::{Context, Options, finish};
use crate::chart::{Chart, Rendered, Request};
use crate::tree::{Reads, Tree};
use manifestry_value::{Code, Failed, Fault, Findings, Node, Origin};

/// Renders a chart of `helmCharts`. The caller does that, since a chart may ask for the time or for randomness.
pub type RunChart<'a> = dyn FnMut(&Chart, &Request<'_>, &mut Findings) -> Result<Rendered, Failed> + 'a;

/// Any number of threads may share one. Its tree must not change meanwhile.
pub struct Builder<'t> {
    tree: Arc<dyn Tree + 't>,
    cache: Cache,
}

#[derive(Debug)]
pub struct Build {
    /// In kustomize's order, with their scalars as they were written.
    pub objects: Result<Vec<Node>, Failure>,
    pub warnings: Vec<Fault>,
    pub reads: Reads,
    /// What it took, also if it failed. A build that reaches any limit has taken about as many as the limit on nodes.
    pub work: usize,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub fault: Fault,
    /// The entries that led to the kustomization at fault, outermost first.
    pub chain: Vec<Origin>,
}

#[derive(Default)]
pub(super) struct Cache {
    pub files: Shelf<(String, Syntax), Parsed>,
    pub charts: Shelf<String, (Arc<Chart>, Reads)>,
    pub bases: Shelf<BaseKey, Arc<Base>>,
}

/// Values that are made at most once, each under a lock of its own.
pub(super) struct Shelf<K, V>(Mutex<HashMap<K, Arc<Mutex<Option<V>>>>>);

impl<'t> Builder<'t> {
    pub fn new(tree: Arc<dyn Tree + 't>) -> Self {
        Self { tree, cache: Cache::default() }
    }

    /// `folder` is a path or a [`GitAddress`](crate::tree::GitAddress). Without `helm`, a kustomization that has charts is refused.
    pub fn build(&self, folder: &str, options: &Options, helm: Option<&mut RunChart<'_>>) -> Build {
        let tree = Overlaid { overlay: &options.overlay, tree: &*self.tree };
        let mut cx = Context::new(&tree, &self.cache, options, helm.map(|run| run as &mut RunChart<'_>));
        let objects = finish::build(&mut cx, folder).map_err(|fault| {
            let mut chain = Vec::from_iter(cx.frames.iter().filter_map(|frame| frame.entry.clone()));
            let origin = fault.origin.or_else(|| chain.pop());
            Failure { fault: Fault { origin, ..fault }, chain }
        });
        Build { objects, work: cx.work(), warnings: cx.warnings.list, reads: cx.reader.reads }
    }

    /// Frees the bases that have been built. Their files stay parsed.
    pub fn forget_bases(&mut self) {
        self.cache.bases = Shelf::default();
    }

    /// The path and the content of the kustomization in `folder`, if it has one.
    pub fn kustomization(&self, folder: &str, reads: &mut Reads) -> Result<Option<(String, Node)>, Fault> {
        self.reading(reads, |cx| {
            let Some((_, path)) = cx.find_kustomization(folder)? else { return Ok(None) };
            cx.parsed(&path, Syntax::Settings).map(|mut documents| documents.pop().map(|only| (path, only)))
        })
    }

    /// The documents of any file, read as kustomize reads objects.
    pub fn documents(&self, path: &str, reads: &mut Reads) -> Result<Vec<Node>, Fault> {
        self.reading(reads, |cx| match cx.reader.find(path)? {
            Some(file) if !file.is_folder => cx.parsed(&file.path, Syntax::Objects),
            _ => Err(Fault::new(Code::NotFound, format!("there is no file {}", self.tree.shown(path)))),
        })
    }

    fn reading<T>(&self, reads: &mut Reads, read: impl FnOnce(&mut Context<'_>) -> T) -> T {
        let options = Options::default();
        let mut cx = Context::new(&*self.tree, &self.cache, &options, None);
        let result = read(&mut cx);
        reads.extend(&cx.reader.reads);
        result
    }
}

impl From<Failure> for Fault {
    fn from(Failure { mut fault, chain }: Failure) -> Self {
        const LISTED: usize = 12;
        fault.message.extend(chain.iter().rev().take(LISTED).map(|entry| format!("\nincluded at {entry}")));
        if chain.len() > LISTED {
            fault.message += &format!("\n… and {} more", chain.len() - LISTED);
        }
        fault
    }
}

impl<K, V> Default for Shelf<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Shelf<K, V> {
    /// Other threads that want the same wait for `make`, so it must not use this shelf.
    pub fn get_or_make(&self, key: K, make: impl FnOnce() -> Result<V, Fault>) -> Result<V, Fault> {
        self.with(key, |place| match place {
            Some(value) => Ok(value.clone()),
            None => Ok(place.insert(make()?).clone()),
        })
    }

    pub fn with<T>(&self, key: K, work: impl FnOnce(&mut Option<V>) -> T) -> T {
        let place = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        work(&mut place.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
