//! Copies a build's result for one document.
//!
//! Overlays share their bases' trees, and so their sources. But an origin must name one document and revision, and
//! what is secret in a file depends on what the overlay does with it. So each render gets sources of its own.

use std::collections::HashMap;
use std::sync::Arc;

use super::Access;
use super::component::Content;
use super::secrecy::spot;
use crate::model::can_be_secret;
use manifestry_value::{Fault, Key, Node, Origin, Owner, Reading, Source, Style, Value};

pub(super) struct Adoption<'a> {
    content: &'a Content,
    /// Without one, the lines are those of whoever sent the files.
    document: Option<&'a Arc<Source>>,
    /// By the address of the shared source, which `content` keeps alive.
    sources: HashMap<usize, (Arc<Source>, &'a Access), foldhash::fast::RandomState>,
}

impl<'a> Adoption<'a> {
    pub fn new(content: &'a Content, document: Option<&'a Arc<Source>>) -> Self {
        Self { content, document, sources: HashMap::default() }
    }

    pub fn object(&mut self, object: &Node) -> Node {
        let mut copy = self.node(object);
        // A patch on one line gives all of its values one place, but only its data is secret.
        for path in [&["apiVersion"][..], &["kind"], &["metadata", "name"], &["metadata", "namespace"]] {
            let is_secret = path.iter().try_fold(object, |node, key| node.get(key)).is_some_and(Node::holds_secret);
            let own = path.iter().try_fold(&mut copy, |node, key| node.get_mut(key));
            if let Some(Node { value: Value::Scalar(scalar), .. }) = own {
                scalar.secret = is_secret;
            }
        }
        copy
    }

    pub fn fault(&mut self, fault: &Fault) -> Fault {
        Fault { origin: fault.origin.as_ref().map(|at| self.origin(at).0), ..fault.clone() }
    }

    /// A build may have quoted a value before it was known to end in a Secret.
    pub fn warning(&mut self, warning: &Fault) -> Fault {
        let mut copy = self.fault(warning);
        if warning.origin.as_ref().is_some_and(|at| self.origin(at).1) {
            copy.message = "this is about a secret, so only `manifestry kustomize` gives the details".into();
        }
        copy
    }

    fn node(&mut self, node: &Node) -> Node {
        let (origin, mut is_secret) = self.origin(&node.origin);
        let trail = node.trail().map(|trail| {
            let mut copy = trail.clone();
            copy.overrode.iter_mut().for_each(|old| *old = self.node(old));
            copy.altered.iter_mut().for_each(|it| it.fault = self.warning(&it.fault));
            for step in &mut copy.via {
                let (own, is_from_secret) = self.origin(step);
                (*step, is_secret) = (own, is_secret || is_from_secret);
            }
            copy
        });
        let value = match &node.value {
            Value::Scalar(scalar) => {
                let mut scalar = scalar.clone();
                scalar.secret |= is_secret && can_be_secret(node);
                // To kustomize `on` and `no` are strings, and they must not become what kubectl would read.
                if scalar.style == Style::Plain
                    && scalar.text.len() < "true".len()
                    && matches!(scalar.read(), Reading::Bool(_))
                {
                    scalar.style = Style::Quoted;
                }
                Value::Scalar(scalar)
            }
            Value::List(items) => Value::List(Arc::new(items.iter().map(|item| self.node(item)).collect())),
            Value::Map(entries) => {
                let entry = |(key, value): (&Key, &Node)| {
                    (
                        Key { text: key.text.clone(), origin: self.origin(&key.origin).0, secret: key.secret },
                        self.node(value),
                    )
                };
                Value::Map(Arc::new(entries.iter().map(entry).collect()))
            }
        };
        let mut copy = Node::new(value, origin);
        if let Some(trail) = trail {
            *copy.trail_mut() = trail;
        }
        copy
    }

    /// Also says whether a secret was written there.
    fn origin(&mut self, origin: &Origin) -> (Origin, bool) {
        let (content, document) = (self.content, self.document);
        let adopt = || adopt(&origin.source, content, document);
        let (source, access) = self.sources.entry(Arc::as_ptr(&origin.source).addr()).or_insert_with(adopt);
        (Origin { source: source.clone(), line: origin.line, column: origin.column }, access.hides(spot(origin)))
    }
}

fn adopt<'a>(shared: &Source, content: &'a Content, document: Option<&Arc<Source>>) -> (Arc<Source>, &'a Access) {
    let path = shared.file().and_then(|name| content.cut.paths.get(&**name));
    let access = path.and_then(|path| content.access.get(path)).unwrap_or(&Access::Closed);
    let name = path.filter(|_| !content.keeps_names).map(|it| it.as_str().into()).or(shared.file().cloned());
    let (before, concealed) = (shared.lines_before(), access.concealed_lines());
    let source = Source::new(concealed.map_or("", |_| shared.text()), name, before);
    source.conceal(concealed.into_iter().flatten().filter_map(|line| line.checked_sub(before)).collect());
    source.declare_open();
    source.assign_owner(Owner::Render);
    document.into_iter().for_each(|document| source.assign_kustomization(document));
    (source, access)
}
