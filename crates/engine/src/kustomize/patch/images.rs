//! `images`: new names, tags and digests.
//!
//! Each entry applies to the `image` of all `containers` and `initContainers`, and then again to the configured
//! fields. An object is searched once, and only the entries that name one of its images are run on it.

use foldhash::HashMap;
use indexmap::IndexSet;
use manifestry_value::go::image::Image;
use manifestry_value::{Budget, Code, Fault, Key, Node, Text, did_you_mean};

use super::pattern::Pattern;
use super::values::{overwrite_in_style, raw_text};
use super::wants_advice;
use crate::kustomize::objects::{Create, FieldSpec, Id, Set, generated, with_changes};
use crate::kustomize::{Context, Fields};

const FIELDS: [&str; 5] = ["name", "newName", "newTag", "digest", "tagSuffix"];
const TAG_AND_DIGEST: &str = "(:[-.\\w{}]*)?(@sha256:[-.\\w{}]*)?$";

struct Entry {
    name: Node,
    /// kustomize stops at a bad one only when it meets an image.
    pattern: Result<Pattern, Fault>,
    /// As in `FIELDS`, from `newName` on.
    new: [Option<Node>; 4],
}

/// Finds the entries for an image without trying them all.
#[derive(Default)]
struct Entries {
    all: Vec<Entry>,
    by_name: HashMap<Text, Vec<usize>>,
    /// For each length of a name, the places of its dots.
    dots: HashMap<usize, IndexSet<Vec<usize>>>,
    compiled: Vec<usize>,
}

/// `written` is read as strictly as `holder`.
pub fn images(
    cx: &mut Context<'_>,
    holder: &Fields<'_>,
    written: &[Node],
    specs: &[FieldSpec],
    set: &mut Set,
) -> Result<(), Fault> {
    if written.is_empty() {
        return Ok(());
    }
    let mut entries = Entries::default();
    written.iter().try_for_each(|entry| entries.add(holder, entry, &mut cx.budget))?;
    let (mut is_used, mut seen) = (vec![false; written.len()], IndexSet::new());
    let slots = set.iter().filter(|(_, it)| it.id().kind != "CustomResourceDefinition").map(|(slot, _)| slot);
    for slot in Vec::from_iter(slots) {
        set.edit(slot, |resource| {
            let (id, mut next) = (resource.id().clone(), 0);
            let mut images = Vec::new();
            each_image(&mut resource.node, &id, specs, &mut |image| {
                images.push(image.clone());
                Ok(None)
            })?;
            seen.extend(
                images.iter().filter(|it| !it.holds_secret()).map(|it| Text::from(Image::parse(raw_text(it)).name)),
            );
            while let Some(number) = entries.first_for(&images, next, &mut cx.budget)? {
                (is_used[number], next) = (true, number + 1);
                cx.budget.spend(images.len())?;
                images.clear();
                each_image(&mut resource.node, &id, specs, &mut |image| {
                    let changed = entries.all[number].change(cx, image)?;
                    images.push(changed.as_ref().unwrap_or(image).clone());
                    Ok(changed)
                })?;
            }
            Ok(())
        })?;
    }
    for (entry, _) in entries.all.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        warn_of_no_match(cx, &entry.name, &seen);
    }
    Ok(())
}

type Change<'a> = dyn FnMut(&Node) -> Result<Option<Node>, Fault> + 'a;

fn each_image(object: &mut Node, id: &Id, specs: &[FieldSpec], change: &mut Change<'_>) -> Result<(), Fault> {
    let mut change = |image: &Node| match image.as_scalar() {
        Some(_) => change(image),
        None => Err(misfit("an image is a string", image)),
    };
    if let Some(changed) = in_containers(None, object, &mut change)? {
        *object = changed;
    }
    let origin = object.origin.clone();
    specs.iter().try_for_each(|spec| {
        spec.visit(object, id, Create::Nothing, &origin, &mut |image| {
            change(image).map(|changed| changed.into_iter().for_each(|changed| *image = changed))
        })
    })
}

fn in_containers(key: Option<&Key>, node: &Node, change: &mut Change<'_>) -> Result<Option<Node>, Fault> {
    if node.as_scalar().is_some() {
        return Ok(None);
    }
    let below = with_changes(node, |key, child| in_containers(key, child, change))?;
    if node.as_list().is_none() || !key.is_some_and(|key| matches!(key.as_str(), "containers" | "initContainers")) {
        return Ok(below);
    }
    let here = with_changes(below.as_ref().unwrap_or(node), |_, container| match container.as_map() {
        None if !container.is_null() => Err(misfit("a container is a map", container)),
        _ => with_changes(
            container,
            |key, it| if key.is_some_and(|key| key.text == "image") { change(it) } else { Ok(None) },
        ),
    })?;
    Ok(here.or(below))
}

fn misfit(rule: &str, node: &Node) -> Fault {
    Fault::new(Code::TypeMismatch, format!("to `images`, {rule}, and this is {}", node.type_name())).about(node)
}

/// What a name may be in `image`: all of it, or what is left without its digest, its tag or both.
fn names_in(image: &str) -> impl Iterator<Item = &str> {
    fn before<'a>(text: &'a str, sign: &str) -> Option<&'a str> {
        text.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || "_.{}-".contains(it)).strip_suffix(sign)
    }
    [Some(image), before(image, "@sha256:")].into_iter().flatten().flat_map(|it| [Some(it), before(it, ":")]).flatten()
}

impl Entries {
    fn add(&mut self, holder: &Fields<'_>, entry: &Node, budget: &mut Budget) -> Result<(), Fault> {
        let fields = holder.item(entry, &FIELDS)?;
        let name = fields.string("name")?.unwrap_or_else(|| Node::string("", &entry.origin));
        let text = raw_text(&name);
        let pattern = match Pattern::simple(text) {
            Some(pattern) => {
                self.by_name.entry(text.into()).or_default().push(self.all.len());
                let dots = text.chars().enumerate().filter(|(_, char)| *char == '.').map(|(at, _)| at);
                self.dots.entry(text.chars().count()).or_default().insert(dots.collect());
                Ok(pattern)
            }
            None => {
                self.compiled.push(self.all.len());
                Pattern::compile(&format!("^{text}{TAG_AND_DIGEST}"), &name, budget)
            }
        };
        let new = [
            fields.string("newName")?,
            fields.string("newTag")?,
            fields.string("digest")?,
            fields.string("tagSuffix")?,
        ];
        self.all.push(Entry { name, pattern, new });
        Ok(())
    }

    /// The first entry, from `start` on, that matches one of `images`.
    fn first_for(&self, images: &[Node], start: usize, budget: &mut Budget) -> Result<Option<usize>, Fault> {
        let mut first = None;
        for image in images.iter().map(raw_text) {
            let mut candidates = self.compiled.clone();
            for name in names_in(image) {
                for dots in self.dots.get(&name.chars().count()).into_iter().flatten() {
                    let masked =
                        name.chars().enumerate().map(|(at, it)| if dots.binary_search(&at).is_ok() { '.' } else { it });
                    budget.spend(name.len() / 16)?;
                    candidates.extend(self.by_name.get(&Text::from_iter(masked)).into_iter().flatten());
                }
            }
            budget.spend(candidates.len() / 16)?;
            for number in candidates {
                if number >= start
                    && first.is_none_or(|first| number < first)
                    && self.all[number].matches(image, budget)?
                {
                    first = Some(number);
                }
            }
        }
        Ok(first)
    }
}

impl Entry {
    fn matches(&self, image: &str, budget: &mut Budget) -> Result<bool, Fault> {
        match self.pattern.as_ref().map_err(Fault::clone)? {
            whole @ Pattern::Compiled(_) => whole.matches(image, budget),
            simple => names_in(image).try_fold(false, |found, name| Ok(found || simple.matches(name, budget)?)),
        }
    }

    fn change(&self, cx: &mut Context<'_>, image: &Node) -> Result<Option<Node>, Fault> {
        let old = raw_text(image);
        if !self.matches(old, &mut cx.budget)? {
            return Ok(None);
        }
        let (name, tag, digest) = split(old);
        let [new_name, new_tag, new_digest, suffix] = self.new.each_ref().map(|it| it.as_ref().map_or("", raw_text));
        let (tag, digest) = match (new_tag, new_digest, suffix) {
            ("", "", "") => (tag.to_owned(), digest),
            ("", "", _) => ([tag, suffix].concat(), ""),
            _ => (new_tag.to_owned(), new_digest),
        };
        let signed = |sign: &'static str, part: &str| if part.is_empty() { "" } else { sign };
        let name = if new_name.is_empty() { name } else { new_name };
        let text = [name, signed(":", &tag), &tag, signed("@", digest), digest].concat();
        // The tag is what people look for, so its line is the origin.
        let mut lines = [1, 2, 3, 0].into_iter().filter_map(|at| self.new[at].as_ref());
        let origin = &lines.next().unwrap_or(&self.name).origin;
        if text == old && image.origin.position() == origin.position() {
            return Ok(None);
        }
        let new = generated(text.into(), origin, self.new.iter().flatten().any(Node::holds_secret));
        let new = lines.fold(new, |new, line| new.via(&line.origin));
        cx.grow(&new).map_err(|fault| fault.at(origin))?;
        let mut place = image.clone();
        overwrite_in_style(cx, &mut place, new)?;
        Ok(Some(place))
    }
}

/// The name, tag and digest. Unlike a container runtime, kustomize cuts at the first sign that follows the host.
fn split(image: &str) -> (&str, &str, &str) {
    let host = image.find('/').unwrap_or(0);
    let (named, digest) = image[host..].split_once('@').unwrap_or((&image[host..], ""));
    let (path, tag) = named.split_once(':').unwrap_or((named, ""));
    (&image[..host + path.len()], tag, digest)
}

fn warn_of_no_match(cx: &mut Context<'_>, name: &Node, seen: &IndexSet<Text>) {
    if cx.is_component {
        return;
    }
    let wanted = Image::parse(raw_text(name)).name;
    let last = |name: &str| Text::from(name.rsplit('/').next().unwrap_or(name));
    // Most often the registry is left out, or is another.
    let seen = seen.iter().take(if wants_advice(cx) { usize::MAX } else { 0 });
    let advice = match seen.clone().find(|other| last(other) == last(wanted)) {
        Some(other) => format!("; did you mean `{other}`?"),
        None => did_you_mean(wanted, seen.map(Text::as_str)),
    };
    cx.warn(Fault::new(Code::NoMatch, format!("no container has the image {}{advice}", name.shown())).about(name));
}
