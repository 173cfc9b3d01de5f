//! What a reader may see of each of a kustomization's files.
//!
//! A value is secret if it is written as a Secret's (`written`), or if the build put it into one (`reached`). Neither
//! alone would do: a patch may delete a Secret, and a replacement or a chart may fill one from anywhere. A file with a
//! secret that cannot be told from the rest is closed.

mod reached;
mod written;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use self::reached::Reached;
use self::written::Written;
use super::cut::Cut;
use crate::kustomize::{FILE_NAMES, may_hold_secret};
use crate::model::{FileList, can_be_secret, lines_of};
use crate::tree::{self, Reads};
use manifestry_value::{MASK, Node, Origin, Style};

/// A line and column of a file.
pub(super) type Spot = (u32, u32);

pub(super) fn spot(origin: &Origin) -> Spot {
    (origin.line_in_input(), origin.column)
}

pub enum Access {
    Open,
    Masked(Masked),
    /// It may hold a secret.
    Closed,
    /// All that an object has from it is secret.
    Secret,
}

/// A YAML file with some secret values.
pub struct Masked {
    documents: Vec<Node>,
    /// Where they start, which may be within a block.
    secrets: BTreeSet<Spot>,
    lines: BTreeSet<u32>,
}

impl Access {
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open)
    }

    /// The documents of a masked file, with the mask for each secret. They have no comments, which could repeat one.
    pub fn masked_documents(&self) -> Option<Vec<Node>> {
        let Self::Masked(Masked { documents, secrets, .. }) = self else { return None };
        let mut documents = documents.clone();
        let mask = &mut |node: &mut Node| {
            if node.text().is_some() && (node.holds_secret() || secrets.range(span(node)).next().is_some()) {
                *node = Node::string(MASK, &node.origin);
            }
        };
        documents.iter_mut().for_each(|document| document.for_each_mut(mask));
        Some(documents)
    }

    pub(super) fn hides(&self, spot: Spot) -> bool {
        matches!(self, Self::Secret) || matches!(self, Self::Masked(masked) if masked.secrets.contains(&spot))
    }

    /// The lines that may not be shown, or nothing if none may.
    pub(super) fn concealed_lines(&self) -> Option<&BTreeSet<u32>> {
        static NONE: BTreeSet<u32> = BTreeSet::new();
        match self {
            Self::Open => Some(&NONE),
            Self::Masked(masked) => Some(&masked.lines),
            Self::Closed | Self::Secret => None,
        }
    }
}

/// By the paths of the revision. `parse` takes a path of the tree.
pub(super) fn find(
    cut: &Cut,
    reads: &Reads,
    objects: &[Node],
    parse: &mut dyn FnMut(&str) -> Option<Vec<Node>>,
) -> BTreeMap<String, Access> {
    let secret = HashSet::<_>::from_iter(reads.secret.iter().map(|it| cut.own(it)));
    let (reached, nothing) = (Reached::in_secrets(objects, cut), Reached::default());
    let charts = HashSet::<_>::from_iter(cut.list.files.keys().filter_map(|it| it.strip_suffix("Chart.yaml")));
    let is_named = |path: &str| FILE_NAMES.contains(&tree::name(path));
    let linked = HashSet::<_>::from_iter(cut.list.links.iter().filter(|(path, _)| is_named(path)).map(|it| &**it.1));
    let in_tree = BTreeMap::from_iter(reads.files.iter().map(|path| (cut.own(path), path)));

    let (mut access, mut parsed) = (BTreeMap::new(), Vec::new());
    for (path, bytes) in cut.snapshot.files.iter() {
        let reached = reached.get(path).unwrap_or(&nothing);
        let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
        let in_chart = starts.map(|at| path.split_at(at)).find(|(folder, _)| charts.contains(folder)).map(|it| it.1);
        let is_template = in_chart.is_some_and(|it| it.split('/').any(|step| step == "templates"));
        let mut documents = || {
            let documents = parse(in_tree.get(path)?)?;
            // Of two equal keys a kustomization may have, the tree has only the last.
            let is_partial = |it: &Node| it.trail().is_some_and(|trail| !trail.altered.is_empty());
            documents.iter().all(|it| it.text().is_none() && !is_partial(it)).then_some(documents)
        };
        let open_if = |is_open| if is_open { Access::Open } else { Access::Closed };
        let own = if secret.contains(path) {
            Access::Secret
        } else if in_chart.is_some() && (is_template || reached.is_empty()) {
            open_if(reached.is_empty() && !in_chart.is_some_and(FileList::may_be_stray))
        } else if let Some(documents) = documents() {
            let written = Written::of(&documents, is_named(path) || linked.contains(path));
            parsed.push((path, documents, written, reached));
            continue;
        } else if reached.is_empty() {
            open_if(!may_hold_secret(&String::from_utf8_lossy(bytes)))
        } else {
            Access::Secret
        };
        access.insert(path.to_owned(), own);
    }

    let doubtful = HashSet::from_iter(parsed.iter().flat_map(|(_, _, written, _)| written.doubtful.iter().copied()));
    let open = reached::in_the_open(objects, cut, &doubtful);
    for (path, documents, Written { mut certain, doubtful }, reached) in parsed {
        certain.extend(doubtful.into_iter().filter(|spot| !open.contains(&(path, *spot))));
        access.insert(path.to_owned(), mask(documents, certain, reached));
    }
    access
}

/// `secrets` are those that are written as such.
fn mask(documents: Vec<Node>, mut secrets: BTreeSet<Spot>, reached: &Reached) -> Access {
    if secrets.is_empty() && reached.is_empty() {
        return Access::Open;
    }
    let (mut lines, mut unplaced) = (BTreeSet::new(), BTreeSet::from_iter(reached.origins.union(&secrets).copied()));
    let mut steps = reached.steps.clone();
    for document in &documents {
        document.for_each(&mut |node| {
            let starts = node.entries().map(|(key, _)| &key.origin).chain([&node.origin]);
            starts.for_each(|start| _ = steps.remove(&spot(start)));
            let Some(text) = node.as_scalar().map(|it| it.text.as_str()) else { return };
            let own = || reached.origins.range(span(node)).chain(reached.steps.range(span(node)));
            secrets.extend(own().filter(|spot| can_be_secret(node) && !reached.is_a_name(**spot, text)));
            if secrets.range(span(node)).next().is_some() {
                let before = node.origin.source.lines_before();
                lines.extend(lines_of(node).map(|line| line.saturating_add(before)));
            }
            for spots in [&mut unplaced, &mut steps] {
                Vec::from_iter(spots.range(span(node)).copied()).iter().for_each(|spot| _ = spots.remove(spot));
            }
        });
    }
    match (unplaced.is_empty() && steps.is_empty(), secrets.is_empty()) {
        (false, _) => Access::Secret,
        (true, true) => Access::Open,
        (true, false) => Access::Masked(Masked { documents, secrets, lines }),
    }
}

/// The spots that a scalar, or anything parsed from its text, can have.
fn span(scalar: &Node) -> std::ops::RangeInclusive<Spot> {
    let start = spot(&scalar.origin);
    match scalar.as_scalar().filter(|it| it.style == Style::Literal) {
        Some(_) => start..=(lines_of(scalar).end().saturating_add(scalar.origin.source.lines_before()), u32::MAX),
        None => start..=start,
    }
}
