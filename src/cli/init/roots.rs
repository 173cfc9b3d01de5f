//! Finds what must have been applied by hand: whatever defines applications, and is not itself reached from another.

use std::collections::{BTreeMap, BTreeSet};

use super::survey::{Mentions, Survey, Tool, at, tool_of};
use manifestry_engine::chart::Glob;
use manifestry_engine::review::some_of;
use manifestry_engine::tree::{is_within, join, name, parent};
use manifestry_value::Node;

/// A chart, a kustomization, a folder of manifests or a file.
pub struct Root<'a> {
    pub path: String,
    pub tool: Tool,
    /// The objects that it has as they are written, and that define applications.
    pub definitions: Vec<&'a Node>,
    /// The paths that those name. One that is only known in part is a pattern.
    targets: Vec<(String, Option<Glob>)>,
    /// The files and folders that it is made of.
    parts: BTreeSet<String>,
}

pub fn find<'a>(survey: &'a Survey, notes: &mut Vec<String>) -> Vec<Root<'a>> {
    let synced = synced_by_flux(survey);
    let paths = BTreeSet::from_iter(candidates(survey).into_iter().chain(synced.iter().cloned()));
    let mut all = Vec::from_iter(paths.into_iter().map(|path| Root::new(survey, path)));
    all.retain(|it| synced.contains(&it.path) || !it.definitions.is_empty() || survey.charts.contains_key(&it.path));
    let [surely, maybe] = [false, true].map(|with_patterns| reach(&all, with_patterns));
    let is_synced = |at: usize| synced.contains(&all[at].path);
    // Of those that lead to each other, a root is one to which no other surely leads.
    let is_led_to = |to: usize| {
        let leads = |from: usize, edges: &[BTreeSet<usize>]| edges[from].contains(&to) && !edges[to].contains(&from);
        let is_first = |from: usize| from < to && surely[from].contains(&to);
        (0..all.len()).any(|from| leads(from, &surely) || leads(from, &maybe) || is_first(from))
    };
    let is_sure = |at: usize| is_synced(at) || (all[at].tool == Tool::Flux && all[at].is_named_by(&all[at], false));
    let has_sure = (0..all.len()).any(is_sure);
    let (mut chosen, mut doubtful) = (BTreeSet::new(), Vec::new());
    for at in (0..all.len()).filter(|at| is_synced(*at) || !is_led_to(*at)) {
        let root = &all[at];
        let has_only_releases =
            !root.definitions.is_empty() && root.definitions.iter().all(|it| it.text_at("kind") == Some("HelmRelease"));
        let rank = if is_sure(at) {
            0
        } else if has_only_releases {
            3
        } else if is_sample(&root.path) || (has_sure && root.tool == Tool::Flux) {
            2
        } else {
            0
        };
        doubtful.push((rank, at));
    }
    let best = doubtful.iter().map(|(rank, _)| *rank).min();
    chosen.extend(doubtful.extract_if(.., |(rank, _)| Some(*rank) == best).map(|(_, at)| at));
    if !doubtful.is_empty() {
        let names = some_of(doubtful.iter().map(|(_, at)| shown(&all[*at].path)), 5);
        notes.push(format!("no root seems to lead to {names}; add a root for any of them that is applied by hand"));
    }
    all.into_iter().enumerate().filter(|(at, _)| chosen.contains(at)).map(|(_, root)| root).collect()
}

pub fn is_sample(path: &str) -> bool {
    path.split('/').any(|it| matches!(it, "docs" | "example" | "examples" | "test" | "tests" | "archive"))
        && !path.contains("clusters/")
}

pub fn shown(path: &str) -> &str {
    if path == "/" { "." } else { &path[1..] }
}

/// The folders that `flux bootstrap` or Flux's operator applies.
fn synced_by_flux(survey: &Survey) -> BTreeSet<String> {
    let is_sync = |path: &&String| name(path) == "gotk-sync.yaml" && name(parent(path)) == "flux-system";
    let bootstrapped = survey.files.keys().filter(is_sync).map(|path| parent(parent(path)).to_owned());
    let operated = survey.objects().filter_map(|(_, object)| locate(survey, sync_of(object)?.text_at("path")?));
    bootstrapped.chain(operated.map(|(top, path)| join(&top, &path))).collect()
}

/// Of a `FluxInstance`, or of the values of the chart that makes one.
pub fn sync_of(object: &Node) -> Option<&Node> {
    let own = at(object, &["spec", "sync"]).filter(|_| object.text_at("kind") == Some("FluxInstance"));
    own.or(at(object, &["spec", "values", "instance", "sync"])).or(at(object, &["instance", "sync"]))
}

/// A source may be made from one folder of the checkout. This gives that folder, and the path within it.
pub fn locate(survey: &Survey, written: &str) -> Option<(String, String)> {
    let path = join("/", written);
    let mut tops = survey.folders.iter().filter_map(|folder| folder.strip_suffix(&path));
    let top = if survey.folders.contains(&path) { "/" } else { tops.next().filter(|_| tops.next().is_none())? };
    Some((top.to_owned(), path[1..].to_owned()))
}

/// Each chart that makes applications, each kustomization that no other uses, and what defines applications outside them.
fn candidates(survey: &Survey) -> BTreeSet<String> {
    let used =
        BTreeSet::from_iter(survey.kustomizations.values().flat_map(|it| it.resources.iter().chain(&it.patches)));
    let charts = survey.charts.iter().filter(|(_, chart)| chart.has_applications).map(|(path, _)| path);
    let overlays = survey.kustomizations.iter().filter(|(path, it)| !it.is_component && !used.contains(path));
    let mut found = BTreeSet::from_iter(charts.chain(overlays.map(|(path, _)| path)).cloned());
    for (path, _) in survey.objects().filter(|(path, object)| tool_of(object).is_some() && !used.contains(path)) {
        let folder = parent(path);
        let mut beneath = survey.files.iter().filter(|(it, _)| is_within(it, folder));
        let is_plain = beneath.all(|(it, file)| parent(it) == folder && !file.has_other_content)
            && !survey.charts.keys().chain(survey.kustomizations.keys()).any(|it| is_within(it, folder));
        found.insert(if is_plain && folder != "/" { folder.to_owned() } else { path.clone() });
    }
    found
}

impl<'a> Root<'a> {
    fn new(survey: &'a Survey, path: String) -> Self {
        let (mut parts, mut patches, mut waiting) = (BTreeSet::new(), Vec::new(), vec![path.clone()]);
        while let Some(part) = waiting.pop() {
            if !parts.insert(part.clone()) || survey.charts.contains_key(&part) {
                continue;
            }
            if let Some(kustomization) = survey.kustomizations.get(&part) {
                waiting.extend(kustomization.resources.iter().cloned());
                patches.extend(kustomization.patches.iter().cloned().chain([join(&part, "kustomization.yaml")]));
            } else if survey.folders.contains(&part) {
                let inside = survey.files.keys().chain(&survey.folders).filter(|it| parent(it) == part);
                waiting.extend(inside.filter(|it| !survey.charts.contains_key(*it)).cloned());
            }
        }
        let files = || parts.iter().filter_map(|it| survey.files.get(it));
        let definitions = Vec::from_iter(files().flat_map(|it| &it.objects).filter(|it| tool_of(it).is_some()));
        let mentions = files().chain(patches.iter().filter_map(|it| survey.files.get(it))).map(|it| &it.mentions);
        let mentions: Vec<&Mentions> = mentions.chain(survey.charts.get(&path).map(|it| &it.mentions)).collect();
        let written = BTreeSet::from_iter(mentions.iter().flat_map(|it| &it.paths));
        let targets = written.into_iter().filter_map(|it| target(survey, it)).collect();
        let usual = if survey.charts.contains_key(&path) { Tool::ArgoCd } else { Tool::Flux };
        let tool = definitions.iter().filter_map(|it| tool_of(it)).find(|it| *it == Tool::ArgoCd).unwrap_or(usual);
        Self { path, tool, definitions, targets, parts }
    }

    fn is_named_by(&self, other: &Root<'_>, with_patterns: bool) -> bool {
        other.targets.iter().any(|(path, pattern)| match pattern {
            None => is_within(&self.path, path),
            Some(pattern) => {
                let mut folders =
                    std::iter::successors(Some(self.path.as_str()), |it| (*it != "/").then(|| parent(it)));
                with_patterns && folders.any(|it| pattern.matches(it))
            }
        })
    }
}

/// What a template or a substitution fills in may be anything.
fn target(survey: &Survey, written: &str) -> Option<(String, Option<Glob>)> {
    let (mut plain, mut rest) = (String::new(), written);
    while let Some(start) = rest.find("{{").or(rest.find("${")) {
        plain.extend([&rest[..start], "*"]);
        rest = rest[start..].split_once('}').map_or("", |(_, after)| after.trim_start_matches('}'));
    }
    let path = join("/", &(plain + rest));
    match path.contains('*') {
        _ if written.starts_with('/') => None,
        true if !path.contains(char::is_alphanumeric) && !written.contains('*') => None,
        true => Some((String::new(), Some(Glob::of_paths(&path.replace("**", "*"))?))),
        // The top of some other repository, as a rule.
        false if path == "/" => None,
        false => locate(survey, &path).map(|(top, path)| (join(&top, &path), None)),
    }
}

/// For each, the others that it leads to in any number of steps.
fn reach(all: &[Root<'_>], with_patterns: bool) -> Vec<BTreeSet<usize>> {
    let places = BTreeMap::from_iter(all.iter().map(|it| &it.path).zip(0..));
    let next = Vec::from_iter(all.iter().map(|from| {
        let named = (0..all.len()).filter(|to| all[*to].is_named_by(from, with_patterns));
        Vec::from_iter(named.chain(from.parts.iter().filter_map(|it| places.get(it).copied())))
    }));
    let from = |start: usize| {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(at) = waiting.pop() {
            waiting.extend(next[at].iter().copied().filter(|to| reached.insert(*to)));
        }
        reached
    };
    (0..all.len()).map(from).collect()
}
