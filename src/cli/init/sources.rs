//! Which URLs stand for the checkout, or for one folder of it.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::roots::{locate, shown, sync_of};
use super::survey::{Mentions, Survey, at};
use crate::cli::git::without_login;
use manifestry_engine::gitops::address;
use manifestry_engine::tree::join;
use manifestry_value::Node;

#[derive(Default)]
pub struct Sources {
    pub urls: Vec<String>,
    /// By URL.
    pub mirrors: BTreeMap<String, String>,
}

/// A URL is the checkout's if it is a remote's, or if most paths that are asked of it are here.
pub fn find(survey: &Survey, remotes: &[String], notes: &mut Vec<String>) -> Sources {
    let (mut sources, mut asked) = (Sources::default(), IndexMap::<&str, Vec<&str>>::new());
    for (_, object) in survey.objects() {
        let own =
            [at(object, &["spec", "source"]), at(object, &["spec", "template", "spec", "source"]), sync_of(object)];
        let listed = [at(object, &["spec", "sources"]), at(object, &["spec", "template", "spec", "sources"])];
        let generators =
            at(object, &["spec", "generators"]).into_iter().flat_map(Node::items).filter_map(|it| it.get("git"));
        for source in
            own.into_iter().flatten().chain(listed.into_iter().flatten().flat_map(Node::items)).chain(generators)
        {
            let first =
                || ["directories", "files"].iter().find_map(|it| source.get(it)?.items().first()?.text_at("path"));
            if let Some((url, path)) =
                source.text_at("repoURL").or(source.text_at("url")).zip(source.text_at("path").or_else(first))
            {
                asked.entry(url).or_default().push(path);
            }
        }
        if let Some((source, path)) =
            at(object, &["spec", "sourceRef"]).zip(at(object, &["spec", "path"]).and_then(Node::text))
        {
            let is_meant = |it: &&Node| {
                it.text_at("kind") == source.text_at("kind")
                    && at(it, &["metadata", "name"]).and_then(Node::text) == source.text_at("name")
            };
            let url =
                survey.objects().map(|(_, it)| it).filter(is_meant).find_map(|it| at(it, &["spec", "url"])?.text());
            url.into_iter().for_each(|url| asked.entry(url).or_default().push(path));
        }
    }
    for Mentions { paths, urls } in survey.charts.values().filter(|it| it.has_applications).map(|it| &it.mentions) {
        // A template does not say which path goes with which URL.
        let is_sole = |url: &&String| urls.iter().filter(|it| !it.contains("{{")).all(|it| address(it) == address(url));
        let here = || paths.iter().filter(|it| is_here(survey, it)).map(String::as_str);
        urls.iter().filter(is_sole).for_each(|url| asked.entry(url).or_default().extend(here()));
    }
    let mut urls = IndexMap::<_, _>::from_iter(
        remotes.iter().filter(|it| it.contains([':', '@'])).map(|it| (address(it), it.clone())),
    );
    for (url, paths) in asked.iter().filter(|(url, _)| !url.contains('{')) {
        let tops = Vec::from_iter(paths.iter().filter_map(|it| Some(locate(survey, it)?.0)));
        if url.starts_with("oci://") && 2 * tops.len() > paths.len() && paths.iter().any(|it| join("/", it) != "/") {
            notes.push(format!(
                "{} seems to be made from {}, so that is its mirror",
                without_login(url),
                shown(&tops[0])
            ));
            sources.mirrors.insert(without_login(url), shown(&tops[0]).to_owned());
        } else if 2 * paths.iter().filter(|it| is_here(survey, it)).count() > paths.len()
            && !urls.contains_key(&address(url))
        {
            notes.push(format!("{} is taken for this repository, since its paths are here", without_login(url)));
            urls.insert(address(url), without_login(url));
        }
    }
    sources.urls = urls.into_values().collect();
    if sources.urls.is_empty() && !asked.is_empty() && sources.mirrors.is_empty() {
        notes
            .push("could not tell this repository's URL; give it under `urls`, or it is fetched like any other".into());
    }
    sources
}

/// Whether the folder is here, as far as its path is written out.
fn is_here(survey: &Survey, written: &str) -> bool {
    let known = match written.find(['*', '{', '$']) {
        Some(end) => written[..end].rsplit_once('/').unwrap_or_default().0,
        None => written,
    };
    let path = join("/", known);
    path != "/" && survey.folders.contains(&path)
}
