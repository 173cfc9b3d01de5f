//! Writing a replacement's value at each place that a target's path leads to.

use std::mem::discriminant;

use manifestry_value::{Alteration, Code, Counts, Fault, Key, Node, Origin, Scalar, Style, Text, Value};

use super::path::{FieldPath, Step};
use super::reprint::is_at_bracket;
use super::{Options, embedded};
use crate::kustomize::Context;
use crate::kustomize::objects::{Resolved, child_mut, is_loose, read};
use crate::kustomize::patch::by_json::text_of;
use crate::kustomize::patch::pattern::Pattern;
use crate::kustomize::patch::values::{
    copied, has_own_quotes, misfit_of, needs_quotes, overwrite, pay_for, raw_text, way_of,
};

pub struct Writer<'w, 'c> {
    cx: &'w mut Context<'c>,
    path: &'w FieldPath,
    value: &'w Node,
    options: &'w Options,
    /// The walk is within a string's YAML or JSON.
    is_embedded: bool,
    /// There, a scalar got a text that does not fit its type.
    has_misfit: bool,
    /// Where the lists and maps above the walk were written.
    way: Vec<Origin>,
    /// Why the last way that ended found nothing.
    dead_end: Option<(Node, usize)>,
}

impl<'w, 'c> Writer<'w, 'c> {
    pub(super) fn new(cx: &'w mut Context<'c>, path: &'w FieldPath, value: &'w Node, options: &'w Options) -> Self {
        Self { cx, path, value, options, is_embedded: false, has_misfit: false, way: Vec::new(), dead_end: None }
    }

    pub fn write(mut self, object: &mut Node) -> Result<(), Fault> {
        let reached = self.path.follow(object);
        let depth = reached.depth;
        let found = match reached.node.as_scalar().is_some() && depth < self.path.steps.len() {
            true => match reached.positions.into_iter().try_fold(object, child_mut) {
                Some(string) => self.in_string(string, depth, true)?,
                None => 0,
            },
            false => self.walk(object, 0)?,
        };
        match self.dead_end.filter(|_| found == 0) {
            None => Ok(()),
            Some((node, depth)) => {
                let mut fault = self.path.missing(&node, depth);
                if !self.options.creates && fault.code == Code::NoMatch && !fault.message.ends_with('?') {
                    fault.message += "; `options: {create: true}` would add it";
                }
                Err(fault)
            }
        }
    }

    fn origin(&self) -> &'w Origin {
        &self.path.written.origin
    }

    /// Takes the steps from `depth` on, and counts the places that they lead to.
    fn walk(&mut self, node: &mut Node, depth: usize) -> Result<usize, Fault> {
        let path = self.path;
        let Some(step) = path.steps.get(depth).map(|step| Step::of(step)) else { return self.set(node).map(|()| 1) };
        self.cx.budget.spend(1 + node.items().len() / 4)?;
        self.way.truncate(depth);
        self.way.push(node.origin.clone());
        let (creates, length) = (self.options.creates, node.items().len());
        let chosen = match (step, &node.value) {
            _ if node.is_null() => Vec::new(),
            (Step::Key(key), Value::Map(_)) if !key.is_empty() => return self.in_field(node, key, depth),
            (Step::Index(index), Value::List(_)) if index < length || creates && index == length => {
                let new = (index == length).then(|| self.blank(depth + 1));
                node.as_list_mut().into_iter().for_each(|items| items.extend(new.clone()));
                vec![index]
            }
            (Step::Every, Value::List(_)) => (0..length).collect(),
            (Step::Matching(key, text), Value::List(_)) => return self.in_matching(node, key, text, depth),
            _ => return Err(path.missing(node, depth)),
        };
        self.in_items(node, &chosen, depth, depth + 1)
    }

    fn in_items(&mut self, list: &mut Node, chosen: &[usize], depth: usize, next: usize) -> Result<usize, Fault> {
        if chosen.is_empty() {
            self.dead_end = Some((list.clone(), depth));
        }
        chosen.iter().map(|index| child_mut(list, *index).map_or(Ok(0), |item| self.walk(item, next))).sum()
    }

    fn in_field(&mut self, map: &mut Node, key: &str, depth: usize) -> Result<usize, Fault> {
        if map.get(key).is_none() {
            if !self.options.creates {
                self.dead_end = Some((map.clone(), depth));
                return Ok(0);
            }
            let entry = (Key::new(key, self.origin()), self.blank(depth + 1));
            self.cx.budget.spend(4)?;
            map.as_map_mut().into_iter().for_each(|entries| entries.extend([entry.clone()]));
        }
        match map.get_mut(key) {
            Some(field) if field.as_scalar().is_some() && depth + 1 < self.path.steps.len() => {
                self.in_string(field, depth + 1, false)
            }
            field => field.map_or(Ok(0), |field| self.walk(field, depth + 1)),
        }
    }

    fn in_matching(&mut self, list: &mut Node, key: &str, text: &str, depth: usize) -> Result<usize, Fault> {
        let budget = &mut self.cx.budget;
        let pattern = Pattern::simple(text).map_or_else(|| Pattern::compile(text, &self.path.written, budget), Ok)?;
        let mut chosen = Vec::new();
        for (index, item) in list.items().iter().enumerate() {
            // The pattern sees the value as it is printed, with its quotes.
            let Some(value) = (if key.is_empty() { Some(item) } else { item.get(key) }) else { continue };
            let printed = if has_own_quotes(value) { &format!("\"{}\"", raw_text(value)) } else { raw_text(value) };
            chosen.extend(pattern.is_found_in(printed, budget)?.then_some(index));
        }
        if chosen.is_empty() && self.options.creates {
            if !pattern.is_found_in(text, budget)? {
                let why = format!("no item fits `{}`, and one cannot be made from a pattern", self.path.steps[depth]);
                return Err(self.path.fault(Code::NoMatch, &why));
            }
            let mut item = loose(text, self.origin());
            if !key.is_empty() {
                item = Node::map([(Key::new(key, self.origin()), item)].into_iter().collect(), self.origin());
            }
            chosen.push(list.items().len());
            list.as_list_mut().into_iter().for_each(|items| items.push(item.clone()));
        }
        // A scalar ends the path.
        self.in_items(list, &chosen, depth, if key.is_empty() { self.path.steps.len() } else { depth + 1 })
    }

    /// What `create` makes for the steps from `depth` on.
    fn blank(&self, depth: usize) -> Node {
        match (self.path.steps.get(depth).map(|step| Step::of(step)), &self.value.value) {
            (None, Value::Scalar(_)) => loose("", self.origin()),
            (Some(Step::Index(_) | Step::Matching(..)), _) | (None, Value::List(_)) => {
                Node::list(Vec::new(), self.origin())
            }
            _ => Node::empty_map(self.origin()),
        }
    }

    /// The path goes on in the YAML or JSON that `string` holds. kustomize keeps the result only if `is_direct`.
    fn in_string(&mut self, string: &mut Node, depth: usize, is_direct: bool) -> Result<usize, Fault> {
        let path = self.path;
        let mut document = embedded::read(self.cx, string).map_err(|fault| match fault.code {
            Code::LimitExceeded => fault,
            _ => path.missing(string, depth),
        })?;
        if document.is_null() && self.options.creates {
            return Ok(self.ignored("it leads through a null"));
        }
        if document.as_scalar().is_some() {
            return Err(path.missing(string, depth));
        }
        let was_embedded = std::mem::replace(&mut self.is_embedded, true);
        let found = self.walk(&mut document, depth)?;
        self.is_embedded = was_embedded;
        match () {
            () if found == 0 => Ok(0),
            () if !is_direct => Ok(self.ignored("it leads into a string by way of a `*`, a pattern or another string")),
            () if self.has_misfit && embedded::is_json(string) => Ok(self.ignored("the JSON has another type there")),
            () => {
                let text = embedded::write(&document, string)?;
                let secret = self.value.holds_secret();
                let new = self.derived(Scalar { text: text.into(), style: Style::Quoted, secret });
                self.cx.grow(&new)?;
                overwrite(self.cx, string, new).map(|()| found)
            }
        }
    }

    fn ignored(&mut self, why: &str) -> usize {
        let message = format!("kustomize writes nothing at `{}`, since {why}", raw_text(&self.path.written));
        self.cx.warn(Fault::new(Code::LostValue, message).about(&self.path.written));
        1
    }

    /// A scalar that comes from the source's line, by way of the path's.
    fn derived(&self, scalar: Scalar) -> Node {
        Node::new(Value::Scalar(scalar), self.value.origin.clone()).along(&way_of(self.value, self.origin()))
    }

    fn set(&mut self, place: &mut Node) -> Result<(), Fault> {
        let delimiter = if self.is_embedded { "" } else { self.options.delimiter.as_str() };
        let Some(old) = place.as_scalar() else {
            if !delimiter.is_empty() {
                return Err(self
                    .path
                    .fault(Code::TypeMismatch, &format!("a `delimiter` cannot split {}", place.type_name())));
            }
            pay_for(self.cx, self.value, self.path.steps.len())?;
            return self.put(place, copied(self.value, self.origin()));
        };
        // A scalar takes only the text, and a list or map has none.
        let mut text = self.value.as_scalar().map(text_of).unwrap_or_default();
        if !delimiter.is_empty() {
            text = splice(&text_of(old), delimiter, self.options.index, &text);
        }
        let mut new = self.derived(Scalar { text, style: Style::Plain, secret: self.value.holds_secret() });
        pay_for(self.cx, &new, self.path.steps.len())?;
        let history = place.trail().map_or(&[][..], |trail| &trail.overrode);
        let typed = history.iter().chain([&*place]).rfind(|it| misfit_of(it).is_none()).unwrap_or(place);
        if !self.keep_type(typed, &mut new) {
            let (needed, given) = (typed.type_name(), new.shown());
            let why = format!(
                "the field keeps its type, {needed} from {}, and {given} is none; quote that value",
                typed.origin
            );
            let fault = self.path.fault(Code::InvalidValue, &why);
            new.trail_mut().altered.push(Alteration { fault, counts: Counts::Always });
        }
        if self.is_embedded {
            // It is printed again with the quotes and comments of this line.
            new.origin = place.origin.clone();
        }
        self.put(place, new)
    }

    fn put(&mut self, place: &mut Node, new: Node) -> Result<(), Fault> {
        if place.origin.position() == self.origin().position() && place.trail().is_none_or(|it| it.overrode.is_empty())
        {
            // What `create` has just made is no history.
            *place = new;
            return Ok(());
        }
        overwrite(self.cx, place, new)
    }

    /// Gives `new`, which is plain, the type of `old`, and says whether its text fits that.
    fn keep_type(&mut self, old: &Node, new: &mut Node) -> bool {
        let (Some(before), Value::Scalar(after)) = (old.as_scalar(), &mut new.value) else { return true };
        let (had, has) = (read(before), read(after));
        let is_annotation =
            !self.is_embedded && self.path.steps.starts_with(&["metadata".into(), "annotations".into()]);
        let stays_loose = match (&had, &has) {
            _ if before.is_quoted() => {
                after.style = before.style;
                is_loose(old)
            }
            _ if before.style == Style::Typed && before.text.starts_with('!') => {
                after.style = Style::Typed;
                after.text = format!("{} {}", before.text.split(' ').next().unwrap_or_default(), after.text).into();
                false
            }
            _ if is_loose(old) => {
                // Between brackets, nothing is written as `''`.
                if after.text.is_empty() && self.way.iter().any(is_at_bracket) {
                    after.style = Style::Quoted;
                }
                true
            }
            (Resolved::String, _) if !needs_quotes(&after.text) => false,
            _ if is_annotation || matches!(had, Resolved::String) => {
                after.style = Style::Quoted;
                true
            }
            (Resolved::Float(_), Resolved::Integer(_)) => false,
            _ if discriminant(&had) == discriminant(&has) => false,
            _ if self.is_embedded => {
                (after.text, after.style) = (embedded::with_tag(&had, &after.text), Style::Typed);
                self.has_misfit = true;
                false
            }
            _ => return false,
        };
        new.trail_mut().is_loose = stays_loose;
        true
    }
}

/// A scalar whose type follows from its text, whatever that becomes.
fn loose(text: &str, origin: &Origin) -> Node {
    let mut node = Node::scalar(text, Style::Plain, origin);
    node.trail_mut().is_loose = true;
    node
}

/// An index before the first part puts `part` in front, and one after the last puts it behind.
fn splice(text: &str, delimiter: &str, index: i64, part: &str) -> Text {
    let Ok(index) = usize::try_from(index) else { return [part, delimiter, text].concat().into() };
    let mut parts = text.split(delimiter);
    let start = parts.by_ref().take(index).map(|it| it.len() + delimiter.len()).sum();
    match parts.next() {
        Some(old) => [&text[..start], part, &text[start + old.len()..]].concat().into(),
        None => [text, delimiter, part].concat().into(),
    }
}
