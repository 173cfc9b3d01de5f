//! What happened to a value on its way to the output, kept so that it can be explained.

use std::sync::Arc;

use super::{Fault, Node, Origin, Position, Text};

#[derive(Debug, Clone, Default)]
pub struct Trail {
    /// What stood in this place before, lowest layer first.
    pub overrode: Vec<Node>,
    /// The expressions, parameters and references that carried it here, first step first.
    pub via: Vec<Origin>,
    /// It is a schema's `default`, or part of one.
    pub defaulted: bool,
    /// In a kustomization: no file wrote it here with this type or these quotes, so what replaces it does not take them.
    pub is_loose: bool,
    /// In a kustomization: the values of one object that have the same link change together.
    pub link: Option<Position>,
    pub retyped: Vec<Retyped>,
    /// If it is the text of a list or map, where the scalars of that were written.
    pub parts: Option<Arc<[Position]>>,
    /// The users' values that a chart spoilt or lost here.
    pub altered: Vec<Alteration>,
    /// If it is YAML that a template printed: that text, and its tree, whose nodes have origins of their own.
    pub embedded: Option<Arc<(Text, Node)>>,
}

/// A value that did not arrive as it was written. A patch that replaces the node takes this away with it.
#[derive(Debug, Clone)]
pub struct Alteration {
    pub fault: Fault,
    pub counts: Counts,
}

/// In which fields an [`Alteration`] is an error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Counts {
    Always,
    /// `yes` may arrive as the boolean `true`, and not as the string.
    InString,
    /// A typed field gives `"1.10"` its text back, or wants the number.
    Untyped,
}

impl Trail {
    /// A trail for [`Node::along`].
    pub fn through(via: Vec<Origin>) -> Arc<Self> {
        Arc::new(Self { via, ..Self::default() })
    }
}

/// One conversion, by type names such as "a number".
#[derive(Debug, Clone)]
pub struct Retyped {
    pub from: &'static str,
    pub to: &'static str,
    /// The value before, as [`Node::shown`] gave it.
    pub written: String,
}

impl Retyped {
    /// `from` and `to` without their articles.
    pub fn type_names(&self) -> (String, String) {
        let bare = |name: &str| name.rsplit(' ').next().unwrap_or(name).to_owned();
        (bare(self.from), bare(self.to))
    }
}

impl Node {
    pub fn trail(&self) -> Option<&Trail> {
        self.trail.as_deref()
    }

    pub fn trail_mut(&mut self) -> &mut Trail {
        Arc::make_mut(self.trail.get_or_insert_default())
    }

    /// Where each scalar in it was written, or the expression that computed it.
    pub fn each_position(&self, visit: &mut impl FnMut(Position)) {
        self.for_each(&mut |node| {
            if node.as_scalar().is_some() {
                let parts = node.trail().and_then(|trail| trail.parts.as_deref()).unwrap_or_default();
                parts.iter().copied().chain([node.origin.position()]).for_each(&mut *visit);
            }
        });
    }

    pub fn is_default(&self) -> bool {
        self.trail().is_some_and(|trail| trail.defaulted)
    }

    /// Notes that what is written at `origin` passed this value along.
    #[must_use]
    pub fn via(mut self, origin: &Origin) -> Self {
        self.trail_mut().via.push(origin.clone());
        self
    }

    /// Adds the steps of `way`, a trail that holds only `via`. Values with no history of their own share it.
    #[must_use]
    pub fn along(mut self, way: &Arc<Trail>) -> Self {
        match self.trail {
            None => self.trail = Some(way.clone()),
            Some(_) => self.trail_mut().via.extend_from_slice(&way.via),
        }
        self
    }

    /// Puts `new` in this place, which remembers what it held.
    pub fn override_with(&mut self, new: Node) {
        let mut old = std::mem::replace(self, new);
        let mut history = match old.trail {
            Some(_) => std::mem::take(&mut old.trail_mut().overrode),
            None => Vec::new(),
        };
        history.push(old);
        let trail = self.trail_mut();
        history.append(&mut trail.overrode);
        trail.overrode = history;
    }
}
