//! The entries of `resources` and `components`: files, folders and remote ones. A base is built once in a run.

use std::collections::BTreeSet;
use std::mem::{replace, take};
use std::sync::Arc;

use super::config::Config;
use super::context::Frame;
use super::files::{Syntax, is_url};
use super::gather::{self, Gathered};
use super::kustomization::Kustomization;
use super::objects::{Resource, resources_of};
use super::transform::Var;
use super::{Context, text_of, tracking};
use crate::tree::{self, Entry, GitAddress, Reads, Remote};
use manifestry_value::{Code, Extent, Fault, Node};

const MAX_NESTING: usize = 100;
/// What entering a kustomization counts for, in objects.
const VISIT: usize = 10;

/// A folder, its checkout, and whether files may be anywhere.
pub type BaseKey = (String, Option<String>, bool);

/// What a base gives, and all that building it did, so that a second use is like the first.
pub struct Base {
    resources: Vec<Resource>,
    config: Option<Arc<Config>>,
    vars: Vec<Var>,
    reads: Reads,
    warnings: Vec<Fault>,
    entered: BTreeSet<String>,
    extent: Extent,
    steps: usize,
    handovers: usize,
}

pub fn add_resource(cx: &mut Context<'_>, entry: &Node, into: &mut Gathered) -> Result<(), Fault> {
    let written = text_of(entry);
    let address = GitAddress::parse(&written);
    let found = if is_url(&written) { None } else { cx.find(entry)?.filter(|it| !it.is_folder || address.is_none()) };
    let resources = match (found, address) {
        (Some(folder), _) if folder.is_folder => return add_base(cx, entry, into),
        (Some(file), _) => {
            cx.allow(&file.path, &entry.origin)?;
            cx.parsed(&file.path, Syntax::Objects).and_then(resources_of)
        }
        (None, None) if !is_url(&written) => Err(cx.missing(entry, "file or folder")),
        (None, None) => cx.documents(entry).and_then(resources_of),
        // An address over HTTP may be either. kustomize asks for a file first.
        (None, Some(_)) if is_url(&written) && names_file(&written) => cx.documents(entry).and_then(resources_of),
        (None, Some(_)) if is_url(&written) && !names_repository(&written) => {
            match cx.documents(entry).and_then(resources_of) {
                Err(_) => return add_base(cx, entry, into),
                resources => resources,
            }
        }
        // Some servers give out files at addresses with a `ref`.
        (None, Some(address)) if is_url(&written) => match cx.reader.fetch(&Remote::Git(address)) {
            Err(fault) if fault.code == Code::NotFound => cx.documents(entry).and_then(resources_of).or(Err(fault)),
            _ => return add_base(cx, entry, into),
        },
        (None, Some(_)) => return add_base(cx, entry, into),
    };
    for mut resource in resources.map_err(|fault| fault.or_at(&entry.origin))? {
        tracking::note_file(cx, entry, &mut resource);
        into.set.push(resource).map_err(|fault| included_at(fault, entry))?;
    }
    Ok(())
}

fn names_file(url: &str) -> bool {
    let location = url.split('?').next().unwrap_or(url);
    [".yaml", ".yml", ".json"].iter().any(|ending| location.ends_with(ending))
}

fn names_repository(url: &str) -> bool {
    let path = url.splitn(4, '/').nth(3).unwrap_or_default();
    ["?ref=", "&ref=", ".git/", ".git?", "//"].iter().any(|sign| path.contains(sign)) || path.ends_with(".git")
}

fn included_at(fault: Fault, entry: &Node) -> Fault {
    Fault { message: format!("{}\nincluded at {}", fault.message, entry.origin), ..fault }
}

/// A component works on what its user has so far, so it runs at each use.
pub fn add_component(cx: &mut Context<'_>, entry: &Node, into: &mut Gathered) -> Result<(), Fault> {
    enter(cx, entry)?;
    run(cx, true, into)?;
    cx.frames.pop();
    Ok(())
}

fn add_base(cx: &mut Context<'_>, entry: &Node, into: &mut Gathered) -> Result<(), Fault> {
    enter(cx, entry)?;
    let base = match shelved(cx) {
        Some(base) => {
            cx.extent.add(base.extent)?;
            cx.budget.spend(base.steps)?;
            cx.hand_over(base.handovers)?;
            base
        }
        None => build(cx)?,
    };
    cx.reader.reads.extend(&base.reads);
    cx.entered.extend(base.entered.iter().cloned());
    base.warnings.iter().for_each(|warning| cx.warn(warning.clone()));
    cx.hand_over(base.resources.len())?;
    into.set.use_scopes(cx.scopes.as_ref())?;
    base.resources.iter().try_for_each(|resource| into.set.push(resource.clone()))?;
    base.config.iter().try_for_each(|config| into.configure(cx, config))?;
    base.vars.iter().try_for_each(|var| into.declare(var.clone()))?;
    cx.frames.pop();
    Ok(())
}

/// Nothing if the base depends on who uses it.
fn key(cx: &Context<'_>) -> Option<BaseKey> {
    let Frame { folder, checkout, whence, .. } = cx.frame();
    (whence.is_none() && !cx.has_openapi).then(|| (folder.clone(), checkout.clone(), cx.options.loads_anywhere))
}

fn shelved(cx: &Context<'_>) -> Option<Arc<Base>> {
    let base = cx.cache.bases.with(key(cx)?, |place| place.clone())?;
    let users = &cx.frames[..cx.frames.len() - 1];
    let is_cycle = base.entered.iter().any(|folder| users.iter().any(|user| tree::is_within(&user.folder, folder)));
    (!is_cycle && !cx.options.overlay.touches(&base.reads)).then_some(base)
}

/// Two threads may build one base at once. To wait would hang on bases that use each other.
fn build(cx: &mut Context<'_>) -> Result<Arc<Base>, Fault> {
    let (extent, steps, handovers, charts_run) = (cx.extent, cx.budget.spent(), cx.handovers, cx.charts_run);
    let outer = (take(&mut cx.reader.reads), take(&mut cx.warnings), take(&mut cx.entered));
    let mut own = Gathered::default();
    let result = run(cx, false, &mut own);
    let reads = replace(&mut cx.reader.reads, outer.0);
    let (warnings, entered) = (replace(&mut cx.warnings, outer.1).list, replace(&mut cx.entered, outer.2));
    result.inspect_err(|_| cx.reader.reads.extend(&reads))?;
    let base = Arc::new(Base {
        resources: own.set.into_resources(),
        config: own.config,
        vars: own.vars.into_values().collect(),
        reads,
        warnings,
        entered,
        extent: Extent { nodes: cx.extent.nodes - extent.nodes, bytes: cx.extent.bytes - extent.bytes },
        steps: cx.budget.spent() - steps,
        handovers: cx.handovers - handovers,
    });
    if let Some(key) = key(cx).filter(|_| cx.charts_run == charts_run && !cx.options.overlay.touches(&base.reads)) {
        cx.cache.bases.with(key, |place| *place = Some(base.clone()));
    }
    Ok(base)
}

fn run(cx: &mut Context<'_>, as_component: bool, into: &mut Gathered) -> Result<(), Fault> {
    cx.entered.insert(cx.frame().folder.clone());
    let kustomization = Kustomization::read(cx)?;
    if kustomization.is_component != as_component {
        let message = match as_component {
            true => "is no Component, so list it under `resources`, or give it `kind: Component`",
            false => "is a Component, so list it under `components`",
        };
        return Err(Fault::new(Code::InvalidDocument, format!("{} {message}", cx.shown(&cx.frame().folder))));
    }
    kustomization.offer_schema(cx)?;
    gather::run(cx, &kustomization, into)
}

fn enter(cx: &mut Context<'_>, entry: &Node) -> Result<(), Fault> {
    let refuse = |code: Code, message: &str| Err(Fault::new(code, message).at(&entry.origin));
    let (written, mut checkout) = (text_of(entry), cx.frame().checkout.clone());
    let found = match GitAddress::parse(&written) {
        Some(address) => {
            let (root, found) = fetch(cx, address).map_err(|fault| fault.or_at(&entry.origin))?;
            checkout = Some(root);
            found
        }
        None if written.is_empty() => return refuse(Code::InvalidPath, "this entry is empty"),
        None if written.starts_with('/') => return refuse(Code::InvalidPath, "the path of a folder must be relative"),
        None => cx.find(entry)?.ok_or_else(|| cx.missing(entry, "folder"))?,
    };
    let name = cx.shown(&found.path);
    if !found.is_folder {
        return refuse(Code::InvalidPath, &format!("{name} is a file, and a folder with a kustomization is needed"));
    }
    // kustomize clones a repository anew for each address, so no other clone is around it.
    let is_fresh = checkout.is_some() && GitAddress::parse(&written).is_some();
    let is_cycle =
        |user: &&Frame| user.folder == found.path || (!is_fresh && tree::is_within(&user.folder, &found.path));
    match cx.frames.iter().find(is_cycle) {
        Some(user) if user.folder == found.path => {
            return refuse(Code::LimitExceeded, &format!("this is a cycle: {name} includes itself"));
        }
        Some(user) => {
            let message =
                format!("{name} holds {}, which leads here; kustomize takes that for a cycle", cx.shown(&user.folder));
            return refuse(Code::LimitExceeded, &message);
        }
        None if cx.frames.len() > MAX_NESTING => {
            return refuse(Code::LimitExceeded, "bases and components nest deeper than the limit of 100 levels");
        }
        None => {}
    }
    let Frame { namespace, whence, .. } = cx.frame();
    let (namespace, whence) = (namespace.clone(), whence.as_ref().map(|whence| whence.join(&written)));
    cx.frames.push(Frame { folder: found.path, checkout, entry: Some(entry.origin.clone()), namespace, whence });
    cx.hand_over(VISIT)
}

/// The root of the repository's checkout, and what the address names in it.
pub fn fetch(cx: &mut Context<'_>, address: GitAddress) -> Result<(String, Entry), Fault> {
    if address.is_local() && cx.frames.last().is_some_and(|user| user.checkout.is_some()) {
        return Err(Fault::new(Code::InvalidPath, "a remote base may not name a repository on this machine"));
    }
    let within = address.path.clone();
    let root = cx.reader.fetch(&Remote::Git(address))?;
    let root = cx.reader.find(&root)?.map_or(root, |resolved| resolved.path);
    match cx.reader.find(&tree::join(&root, &within))? {
        Some(found) if tree::is_within(&found.path, &root) => Ok((root, found)),
        _ => Err(Fault::new(Code::NotFound, format!("the repository has no folder {within}"))),
    }
}
