//! YAML as a Go program reads it, which has its own rules for tags and keys.

use super::Builder;
use crate::{Extent, Fault, Node, Origin};

/// What a scalar's node does not say about how it was written.
pub struct Spelling {
    pub tag: Option<String>,
    /// Under a `>`.
    pub is_folded: bool,
    /// Within `[]` or `{}`.
    pub is_in_flow: bool,
}

pub trait Dialect {
    fn scalar(&self, node: &mut Node, spelling: Spelling) -> Result<(), Fault>;

    /// `children` are keys and values by turns.
    fn map(&self, children: std::vec::Drain<'_, Node>, origin: Origin) -> Result<Node, Fault>;
}

/// Where a text stands.
pub struct Start {
    pub origin: Origin,
    /// Whether its lines are the source's own, from `origin` on. Otherwise all its nodes are at `origin`.
    pub follows_source: bool,
    pub is_secret: bool,
}

/// Reads the first document of `text`, and does not look further. What it holds is added to `extent`.
pub fn parse(text: &str, start: Start, dialect: &dyn Dialect, extent: &mut Extent) -> Result<Node, Fault> {
    let builder = Builder::new(start.origin, start.follows_source, extent);
    Builder { secret: start.is_secret, dialect: Some(dialect), ..builder }.build(text)
}
