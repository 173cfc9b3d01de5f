//! A text as the parts that can each have a credit: the nodes of a tree, or the lines of a template.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use sha2::{Digest as _, Sha256};

use super::lines::Lines;
use super::tree::Tree;
use crate::chart::read_values;
use crate::model::Digest;
use manifestry_value::{Extent, Node, Origin, Source, parse, stream};

/// Of a text that is not YAML. No file of variables is longer.
const MOST_LINES: u32 = 100_000;

pub struct Outline {
    form: Form,
    starts: Vec<Start>,
    /// The parts by where they start. Of those that start together, the last is the one that an origin means.
    in_order: Vec<usize>,
}

enum Form {
    Tree(Tree),
    Lines(Lines),
    /// A chart's other files, which a template prints as they are.
    Whole(Print),
}

/// A part's line and column, and its rank among those that start there.
pub(super) type Start = (u32, u32, u8);

/// It stands for a part's content, and is never stored.
pub(super) type Print = [u8; 32];

impl Outline {
    /// `path` is that of a file within a chart. Without one, the text is a document.
    pub fn of(path: Option<&str>, bytes: &[u8]) -> Outline {
        let text = String::from_utf8_lossy(bytes);
        let roots = match path {
            None => parse(&Source::of(&*text), &mut Extent::default()).ok().map(|root| vec![root]),
            Some(path) if holds_values(path) => read_values(bytes, path.into()).ok(),
            Some(_) => None,
        };
        let mut starts = Vec::new();
        let form = match roots {
            Some(roots) => Form::Tree(Tree::of(&roots, &mut starts)),
            None if path.is_some_and(Outline::is_one_part) => {
                starts.push((1, 1, 0));
                Form::Whole(print_of([bytes]))
            }
            None => Form::Lines(Lines::of(&Source::of(text), &mut starts)),
        };
        Outline::new(form, starts)
    }

    /// A kustomization may read one file as objects, as a generator's lines, or as one value, which starts at its
    /// first character. So the first part is the whole text, and the others are its documents or else its lines.
    pub fn in_kustomization(path: Option<&str>, bytes: &[u8]) -> Outline {
        let name = path.unwrap_or_default();
        if name.split('/').any(|step| step == "templates") && memchr::memmem::find(bytes, b"{{").is_some() {
            return Outline::of(path, bytes);
        }
        let source = Source::of(String::from_utf8_lossy(bytes));
        let (start, mut extent) = (Origin::start_of(&source), Extent::default());
        let texts = stream::split(source.text().trim_start_matches('\u{feff}'));
        let document = |part: &stream::Part<'_>| {
            let tree = parse(&Source::new(part.text, None, part.lines_before), &mut extent).ok();
            tree.filter(|it| it.text().is_none())
        };
        let line = |line: u32| {
            let origin = Origin { line, column: if line == 1 { 2 } else { 1 }, ..start.clone() };
            Some(Node::string(source.line(line)?, &origin))
        };
        let documents: Option<Vec<Node>> = texts.iter().map(document).collect();
        let parts = documents.unwrap_or_else(|| (1..=MOST_LINES).map_while(line).collect());
        let roots = [Node::string(Digest::of(bytes).to_string(), &start), Node::list(parts, &start)];
        let mut starts = Vec::new();
        Outline::new(Form::Tree(Tree::with_patches(&roots, &mut starts)), starts)
    }

    fn new(form: Form, starts: Vec<Start>) -> Outline {
        let mut in_order = Vec::from_iter(0..starts.len());
        // An alias starts where its anchor does, and comes later.
        in_order.sort_by_key(|part| (starts[*part], Reverse(*part)));
        Outline { form, starts, in_order }
    }

    /// The part that starts at this place, or else the last one before it.
    pub fn part_at(&self, line: u32, column: u32) -> Option<usize> {
        let before = self.in_order.partition_point(|part| self.starts[*part] <= (line, column, u8::MAX));
        self.in_order.get(before.saturating_sub(1)).copied()
    }

    /// The text of a part that is a scalar or a key.
    pub fn written(&self, part: usize) -> Option<&str> {
        if let Form::Tree(tree) = &self.form { tree.text(part) } else { None }
    }

    pub fn is_template(&self) -> bool {
        matches!(self.form, Form::Lines(_))
    }

    /// Whether this file of a chart is neither values nor a template.
    pub fn is_one_part(path: &str) -> bool {
        !holds_values(path) && !path.split('/').any(|step| matches!(step, "templates" | "crds"))
    }

    /// If a template's part uses `.Files`, the names and patterns that it asks for in quotes.
    pub fn files_used(&self, part: usize) -> Option<&[String]> {
        if let Form::Lines(lines) = &self.form { lines.files.get(&part).map(Vec::as_slice) } else { None }
    }

    pub(super) fn line(&self, part: usize) -> u32 {
        self.starts[part].0
    }

    /// For each part, the one of `old` that it repeats.
    pub(super) fn same_parts(&self, old: &Outline) -> Vec<Option<usize>> {
        match (&old.form, &self.form) {
            (Form::Tree(old), Form::Tree(new)) => new.same_parts(old),
            (Form::Lines(old), Form::Lines(new)) => new.same_parts(old),
            (Form::Whole(old), Form::Whole(new)) if old == new => vec![Some(0)],
            _ => vec![None; self.starts.len()],
        }
    }
}

fn holds_values(path: &str) -> bool {
    match Vec::from_iter(path.split('/')).rchunks(3).next().unwrap_or_default() {
        [name] | ["charts", _, name] => matches!(*name, "values.yaml" | "Chart.yaml" | "requirements.yaml"),
        _ => false,
    }
}

pub(super) fn print_of<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Print {
    let mut hasher = Sha256::new();
    for piece in pieces {
        hasher.update((piece.len() as u64).to_le_bytes());
        hasher.update(piece);
    }
    hasher.finalize().into()
}

/// Which old item each new one stands for, both by their places in a list.
pub(super) struct Pairing {
    pub is_taken: Vec<bool>,
    pub pairs: Vec<Option<usize>>,
}

impl Pairing {
    pub fn new(old: usize, new: usize) -> Pairing {
        Pairing { is_taken: vec![false; old], pairs: vec![None; new] }
    }

    pub fn join(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.pairs[new].is_none() {
            (self.is_taken[old], self.pairs[new]) = (true, Some(old));
        }
    }

    /// The old and the new items that have no partner yet.
    pub fn single(&self) -> (Vec<usize>, Vec<usize>) {
        let old = (0..self.is_taken.len()).filter(|at| !self.is_taken[*at]);
        (old.collect(), (0..self.pairs.len()).filter(|at| self.pairs[*at].is_none()).collect())
    }

    /// Joins, in order, the single items that have equal keys.
    pub fn join_by<K: Eq + Hash>(&mut self, old: impl Fn(usize) -> Option<K>, new: impl Fn(usize) -> Option<K>) {
        let ((before, after), mut waiting) = (self.single(), HashMap::<K, VecDeque<usize>>::new());
        for (key, at) in before.into_iter().filter_map(|at| Some((old(at)?, at))) {
            waiting.entry(key).or_default().push_back(at);
        }
        for at in after {
            if let Some(partner) = new(at).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(partner, at);
            }
        }
    }
}
