//! Reads a text without the parser, if another application's text had the same shape.
//!
//! The applications of one chart print nearly the same YAML, in which `name: shop-redis` becomes `name: cart-redis`.
//! Changing a word within a scalar never changes the tree around it. So the parser reads one text of a shape, and the
//! others get its tree with their own words. Whatever differs in any other way goes to the parser.
//!
//! In a shape, each word that came from an application's values or was generated is an `x`. A text gets none of its
//! words from the shape, and only those origins that are the chart's own.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use foldhash::fast::RandomState;

use super::skeleton::{Edit, Skeleton, words};
use super::{Yaml, YamlError, read};
use crate::data::MarkTable;
use crate::{Buffer, Mark, Marks, Site, Sites, Text};
use manifestry_value::{Extent, Node, Source};

/// When it is reached, all is forgotten.
const MAX_BYTES: usize = 48 << 20;
const LONGEST_TEXT: usize = 1 << 20;
/// What a node takes in a skeleton and in a traced tree, at most.
const NODE_BYTES: usize = 320;
const ENTRY_BYTES: usize = 64;

/// What the renders of one job have printed, on any thread.
#[derive(Default)]
pub struct Shapes {
    known: RwLock<Known>,
    hasher: RandomState,
}

#[derive(Default)]
struct Known {
    /// By the addresses of their parts.
    layouts: HashMap<Vec<usize>, Arc<Layout>, RandomState>,
    /// By the hash of a layout and of a text's sites.
    shapes: HashMap<u64, Seen, RandomState>,
    bytes: usize,
}

/// The files and defaults that give sites and marks their meaning. They are held, so that their addresses stay theirs.
struct Layout {
    _files: Vec<Arc<Source>>,
    _defaults: Arc<MarkTable>,
}

#[derive(Clone)]
enum Seen {
    /// Learning a shape costs a second parse, which a text that never comes again would not repay.
    Once,
    Shapeless,
    Shape(Arc<Shape>),
}

struct Shape {
    layout: Arc<Layout>,
    text: String,
    spans: Vec<Span>,
    skeleton: Skeleton,
    traced: OnceLock<Node>,
}

struct Span {
    range: Range<usize>,
    site: Site,
    /// Nothing unless it is the chart's own.
    mark: Option<Mark>,
}

/// The shapes, as one render uses them.
#[derive(Clone)]
pub struct ShapeReader<'a> {
    shapes: &'a Shapes,
    layout: Arc<Layout>,
}

/// How a text compares with its shape.
pub struct Fit {
    shape: Arc<Shape>,
    /// In order.
    differences: Vec<Difference>,
}

/// A span of a text that is not as in its shape.
struct Difference {
    range: Range<usize>,
    /// Only its words differ, as with the release's name.
    has_its_origins: bool,
}

impl Shapes {
    pub fn reader(&self, sites: &Sites, marks: &Marks) -> ShapeReader<'_> {
        let files = sites.sources().map(|source| Arc::as_ptr(source).addr());
        let addresses = Vec::from_iter(files.chain([Arc::as_ptr(marks.base()).addr()]));
        let layout = self.read().layouts.get(&addresses).cloned();
        let layout = layout.unwrap_or_else(|| {
            let layout = Layout { _files: sites.sources().cloned().collect(), _defaults: marks.base().clone() };
            let mut known = self.write();
            known.make_room(ENTRY_BYTES + 2 * size_of_val(&addresses[..]) + marks.base().size());
            known.layouts.entry(addresses).or_insert(layout.into()).clone()
        });
        ShapeReader { shapes: self, layout }
    }

    fn read(&self) -> RwLockReadGuard<'_, Known> {
        self.known.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Known> {
        self.known.write().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, key: u64, seen: Seen) {
        let bytes = if let Seen::Shape(shape) = &seen { shape.size() } else { 0 };
        let mut known = self.write();
        known.make_room(ENTRY_BYTES + bytes);
        known.shapes.insert(key, seen);
    }
}

impl Known {
    fn make_room(&mut self, bytes: usize) {
        if self.bytes + bytes > MAX_BYTES {
            *self = Self::default();
        }
        self.bytes += bytes;
    }
}

/// As [`read`]. `string` is all of `text`.
pub fn read_shaped<'t>(
    reader: Option<&ShapeReader<'_>>,
    (text, string): (&Text, &'t str),
    marks: &Marks,
    extent: &mut Extent,
) -> Result<(Yaml<'t>, Option<Fit>), YamlError> {
    let shape = reader.filter(|_| text.len() <= LONGEST_TEXT).and_then(|reader| reader.shape_of(text, marks));
    let filled = shape.and_then(|shape| {
        let (edits, differences) = shape.compare(text, marks)?;
        Some((shape.skeleton.fill(string, &edits, extent)?, Some(Fit { shape, differences })))
    });
    filled.map_or_else(|| Ok((read(string, extent)?, None)), Ok)
}

impl ShapeReader<'_> {
    fn shape_of(&self, text: &Text, marks: &Marks) -> Option<Arc<Shape>> {
        let mut hasher = self.shapes.hasher.build_hasher();
        Arc::as_ptr(&self.layout).hash(&mut hasher);
        text.pieces(0..text.len()).for_each(|piece| piece.site.hash(&mut hasher));
        let key = hasher.finish();
        let seen = self.shapes.read().shapes.get(&key).cloned();
        match seen {
            None => self.shapes.note(key, Seen::Once),
            Some(Seen::Once) => {
                let shape = Shape::of(text, marks, &self.layout).map(Arc::new);
                self.shapes.note(key, shape.clone().map_or(Seen::Shapeless, Seen::Shape));
                return shape;
            }
            Some(Seen::Shape(shape)) if Arc::ptr_eq(&shape.layout, &self.layout) => return Some(shape),
            Some(Seen::Shape(_) | Seen::Shapeless) => {}
        }
        None
    }
}

impl Shape {
    fn of(text: &Text, marks: &Marks, layout: &Arc<Layout>) -> Option<Self> {
        let (mut blank, mut spans) = (Vec::with_capacity(text.len()), Vec::new());
        for piece in text.pieces(0..text.len()) {
            let (bytes, start, mut copied) = (&text.bytes()[piece.range], blank.len(), 0);
            let mark = marks.is_charts_own(piece.mark).then_some(piece.mark);
            for word in words(bytes).take_while(|_| mark.is_none()) {
                blank.extend(&bytes[std::mem::replace(&mut copied, word.end)..word.start]);
                blank.push(b'x');
            }
            blank.extend(&bytes[copied..]);
            // Even its punctuation says something of a secret.
            if (piece.mark.is_secret() || piece.mark.is_generated())
                && blank[start..].iter().any(|it| !b"x\"' \n".contains(it))
            {
                return None;
            }
            spans.push(Span { range: start..blank.len(), site: piece.site, mark });
        }
        let text = String::from_utf8(blank).ok()?;
        let shape =
            Self { layout: layout.clone(), skeleton: Skeleton::of(&text)?, text, spans, traced: OnceLock::new() };
        (shape.size() <= MAX_BYTES / 4).then_some(shape)
    }

    fn size(&self) -> usize {
        3 * self.text.len() + size_of_val(&self.spans[..]) + NODE_BYTES * self.skeleton.nodes()
    }

    /// The words that `text` has in place of its own, and the spans that differ. Nothing if more than words differ.
    fn compare(&self, text: &Text, marks: &Marks) -> Option<(Vec<Edit>, Vec<Difference>)> {
        let (mut edits, mut differences, mut pieces) = (Vec::new(), Vec::new(), text.pieces(0..text.len()));
        for span in &self.spans {
            let piece = pieces.next().filter(|piece| piece.site == span.site)?;
            let (old, new) = (&self.text.as_bytes()[span.range.clone()], &text.bytes()[piece.range.clone()]);
            let has_its_origins = span.mark == Some(piece.mark) && marks.is_charts_own(piece.mark);
            if old != new {
                Edit::find(old, new, span.range.start, &mut edits)?;
            } else if has_its_origins {
                continue;
            }
            differences.push(Difference { range: piece.range, has_its_origins });
        }
        pieces.next().is_none().then_some((edits, differences))
    }
}

impl Fit {
    /// Whether these bytes of the text come from the same places as the shape's.
    pub fn has_same_origins(&self, range: Range<usize>) -> bool {
        self.within(range).all(|each| each.has_its_origins)
    }

    /// Whether they are the same bytes too.
    pub fn is_same(&self, range: Range<usize>) -> bool {
        self.within(range).next().is_none()
    }

    fn within(&self, range: Range<usize>) -> impl Iterator<Item = &Difference> {
        let first = self.differences.partition_point(|each| each.range.end <= range.start);
        self.differences[first..].iter().take_while(move |each| each.range.start < range.end)
    }

    /// What `trace` makes of the shape's own text. It runs once for each shape, and never in a render in which one of
    /// the shape's defaults has replaced a value, since the tree would then remember that value for everyone.
    pub fn traced(&self, marks: &Marks, trace: impl FnOnce(&Yaml<'_>, &Text) -> Node) -> Option<&Node> {
        let Shape { text, spans, skeleton, traced, .. } = &*self.shape;
        if traced.get().is_none() && spans.iter().filter_map(|span| span.mark).all(|mark| marks.is_charts_own(mark)) {
            let mut spanned = Buffer::with_capacity(text.len());
            for span in spans {
                spanned.push_at(&text.as_bytes()[span.range.clone()], span.mark.unwrap_or_default(), span.site);
            }
            traced.set(trace(&skeleton.fill(text, &[], &mut Extent::default())?, &spanned.finish())).ok();
        }
        traced.get()
    }
}
