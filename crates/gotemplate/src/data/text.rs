//! Go's strings, which are bytes, with the origin of each stretch of them.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;
use smol_str::SmolStr;

use super::{Mark, Marks};
use manifestry_value::MASK;

/// The place in a program's files that printed some text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Site(u32);

impl Site {
    pub const NONE: Self = Self(0);
    /// The text is the file's own, so each later byte has a later site.
    const LITERAL: u32 = 1 << 31;

    pub fn of_action(position: u32) -> Self {
        Self(position + 1)
    }

    pub fn of_literal(position: u32) -> Self {
        Self((position + 1) | Self::LITERAL)
    }

    pub fn position(self) -> Option<u32> {
        (self.0 & !Self::LITERAL).checked_sub(1)
    }

    pub fn is_literal(self) -> bool {
        self.0 & Self::LITERAL != 0
    }

    pub(crate) fn bits(self) -> u64 {
        self.0.into()
    }

    /// The site of the byte that many further on in the same span.
    #[must_use]
    pub fn after(self, bytes: usize) -> Self {
        if self.is_literal() { Self(self.0 + bytes as u32) } else { self }
    }
}

#[derive(Debug, Clone, Copy)]
struct Span {
    end: u32,
    mark: Mark,
    site: Site,
}

/// A stretch of a text with one mark and one site.
#[derive(PartialEq)]
pub struct Piece {
    pub range: Range<usize>,
    pub mark: Mark,
    pub site: Site,
}

/// A text being built. Functions that move text copy it with [`push_slice`](Self::push_slice), which keeps its spans.
#[derive(Debug, Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    spans: Vec<Span>,
}

#[derive(Debug, Clone)]
pub struct Text(Stored);

#[derive(Debug, Clone)]
enum Stored {
    /// Values and literals are shared with the trees that hold them.
    Whole(SmolStr, Mark),
    /// And a file with its chart.
    File(Arc<Vec<u8>>),
    Spanned(Rc<Buffer>),
}

impl Buffer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), spans: Vec::with_capacity(bytes.min(4096) / 16) }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The memory that it fills.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.spans.len() * size_of::<Span>()
    }

    /// Adds what a function writes itself, such as a quote.
    pub fn push(&mut self, bytes: impl AsRef<[u8]>) {
        self.push_at(bytes.as_ref(), Mark::NONE, Site::NONE);
    }

    pub fn push_spaces(&mut self, count: usize) {
        const SPACES: &[u8] = &[b' '; 64];
        (0..count).step_by(SPACES.len()).for_each(|done| self.push(&SPACES[..SPACES.len().min(count - done)]));
    }

    pub fn push_marked(&mut self, bytes: impl AsRef<[u8]>, mark: Mark) {
        self.push_at(bytes.as_ref(), mark, Site::NONE);
    }

    pub fn push_at(&mut self, bytes: &[u8], mark: Mark, site: Site) {
        if bytes.is_empty() {
            return;
        }
        self.bytes.extend_from_slice(bytes);
        self.end_span(self.bytes.len() as u32, mark, site);
    }

    fn end_span(&mut self, end: u32, mark: Mark, site: Site) {
        match self.spans.last_mut() {
            Some(last) if last.mark == mark && last.site == site && !site.is_literal() => last.end = end,
            _ => self.spans.push(Span { end, mark, site }),
        }
    }

    pub fn push_text(&mut self, text: &Text) {
        match &text.0 {
            Stored::Spanned(buffer) => self.append(buffer),
            _ => self.push_slice(text, 0..text.len()),
        }
    }

    pub fn push_slice(&mut self, text: &Text, range: Range<usize>) {
        let bytes = text.bytes();
        self.bytes.reserve(range.len());
        text.pieces(range).for_each(|piece| self.push_at(&bytes[piece.range], piece.mark, piece.site));
    }

    /// Adds `bytes` in place of `range` of `text`, as an escape stands for a character.
    pub fn push_instead(&mut self, bytes: impl AsRef<[u8]>, text: &Text, range: Range<usize>) {
        let secret = text.pieces(range.clone()).any(|piece| piece.mark.is_secret());
        let (mark, site) = text.pieces(range).next().map(|piece| (piece.mark, piece.site)).unwrap_or_default();
        self.push_at(
            bytes.as_ref(),
            mark.secret_if(secret).raw_if(false),
            site.position().map_or(site, Site::of_action),
        );
    }

    /// Adds `text` as the action at `site` prints it: what no other action printed first is that one's.
    pub fn push_printed(&mut self, text: &Text, site: Site) {
        let bytes = text.bytes();
        let (start, mut own_start) = (self.len() as u32, 0);
        self.bytes.extend_from_slice(bytes);
        let single = [Span { end: bytes.len() as u32, mark: text.whole_mark(), site: Site::NONE }];
        let spans = if let Stored::Spanned(buffer) = &text.0 { &buffer.spans[..] } else { &single };
        self.spans.reserve(spans.len());
        for span in spans.iter().filter(|span| std::mem::replace(&mut own_start, span.end) < span.end) {
            self.end_span(start + span.end, span.mark, if span.site == Site::NONE { site } else { span.site });
        }
    }

    /// A copy of all from `start` on.
    pub(crate) fn tail(&self, start: usize) -> Self {
        // Only a span that is not literal can reach back before `start`, so no site moves.
        let first = self.spans.partition_point(|span| span.end as usize <= start);
        let spans = self.spans[first..].iter().map(|span| Span { end: span.end - start as u32, ..*span });
        Self { bytes: self.bytes[start..].to_vec(), spans: spans.collect() }
    }

    pub(crate) fn append(&mut self, more: &Self) {
        let Some((first, rest)) = more.spans.split_first() else { return };
        let (start, (head, tail)) = (self.len() as u32, more.bytes.split_at(first.end as usize));
        self.bytes.reserve(more.len());
        self.spans.reserve(more.spans.len());
        self.push_at(head, first.mark, first.site);
        self.bytes.extend_from_slice(tail);
        self.spans.extend(rest.iter().map(|span| Span { end: start + span.end, ..*span }));
    }

    /// Joins `mark` to all from `start` on.
    pub fn mark_from(&mut self, start: usize, mark: Mark, marks: &mut Marks) {
        for span in self.spans.iter_mut().rev().take_while(|span| span.end as usize > start) {
            span.mark = marks.join(span.mark, mark);
        }
    }

    pub fn finish(self) -> Text {
        Text(Stored::Spanned(Rc::new(self)))
    }
}

impl Text {
    pub fn new(text: impl Into<SmolStr>, mark: Mark) -> Self {
        Self(Stored::Whole(text.into(), mark))
    }

    pub fn from_bytes(bytes: Vec<u8>, mark: Mark) -> Self {
        let span = (!bytes.is_empty()).then_some(Span { end: bytes.len() as u32, mark, site: Site::NONE });
        Buffer { bytes, spans: Vec::from_iter(span) }.finish()
    }

    pub fn of_file(bytes: Arc<Vec<u8>>) -> Self {
        Self(Stored::File(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.0 {
            Stored::File(bytes) => bytes,
            Stored::Whole(text, _) => text.as_bytes(),
            Stored::Spanned(buffer) => &buffer.bytes,
        }
    }

    /// With U+FFFD for bytes that are not UTF-8.
    pub fn to_str(&self) -> Cow<'_, str> {
        match &self.0 {
            Stored::Whole(text, _) => Cow::Borrowed(text),
            _ => self.bytes().to_str_lossy(),
        }
    }

    pub fn to_smol_str(&self) -> SmolStr {
        if let Stored::Whole(text, _) = &self.0 { text.clone() } else { self.to_str().into() }
    }

    pub fn len(&self) -> usize {
        self.bytes().len()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes().is_empty()
    }

    /// The memory that it fills, or nothing if another value holds it too.
    pub fn own_size(&self) -> usize {
        match &self.0 {
            Stored::Whole(text, _) => text.len(),
            Stored::Spanned(buffer) if Rc::strong_count(buffer) == 1 => size_of::<Buffer>() + buffer.size(),
            Stored::File(_) | Stored::Spanned(_) => 0,
        }
    }

    #[must_use]
    pub fn slice(&self, range: Range<usize>) -> Self {
        match &self.0 {
            _ if range.len() == self.len() => self.clone(),
            Stored::Whole(text, mark) if let Some(part) = text.get(range.clone()) => Self::new(part, *mark),
            _ => {
                let mut part = Buffer::default();
                part.push_slice(self, range);
                part.finish()
            }
        }
    }

    fn whole_mark(&self) -> Mark {
        if let Stored::Whole(_, mark) = &self.0 { *mark } else { Mark::NONE }
    }

    /// Whether nothing can tell the two apart, not even their origins.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
            && self.mark_if_empty() == other.mark_if_empty()
            && self.pieces(0..self.len()).eq(other.pieces(0..other.len()))
    }

    /// The spans within `range`, cut to it.
    pub fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = Piece> {
        let single = |mark: Mark| (Some(Span { end: self.len() as u32, mark, site: Site::NONE }), &[][..], 0);
        let (whole, spans, mut start) = match &self.0 {
            Stored::Whole(_, mark) => single(*mark),
            Stored::File(_) => single(Mark::NONE),
            Stored::Spanned(buffer) => {
                let first = buffer.spans.partition_point(|span| span.end as usize <= range.start);
                (None, &buffer.spans[first..], first.checked_sub(1).map_or(0, |last| buffer.spans[last].end as usize))
            }
        };
        whole.into_iter().chain(spans.iter().copied()).map_while(move |span| {
            let (from, to) = (start.max(range.start), (span.end as usize).min(range.end));
            let site = span.site.after(from - start);
            start = span.end as usize;
            (from < to).then_some(Piece { range: from..to, mark: span.mark, site })
        })
    }

    /// The mark of what is computed from all of it.
    pub fn mark(&self, marks: &mut Marks) -> Mark {
        self.mark_of(0..self.len(), marks)
    }

    /// An empty value has no span, so what stands for it, such as `""`, takes this.
    pub fn mark_if_empty(&self) -> Mark {
        if self.is_empty() { self.whole_mark() } else { Mark::NONE }
    }

    pub fn mark_of(&self, range: Range<usize>, marks: &mut Marks) -> Mark {
        if let Stored::Whole(_, mark) = &self.0 {
            return mark.raw_if(false);
        }
        let (mut all, mut last) = (Mark::NONE, Mark::NONE);
        for mark in self.pieces(range).map(|piece| piece.mark.raw_if(false)).filter(|mark| *mark != Mark::NONE) {
            if std::mem::replace(&mut last, mark) != mark {
                all = marks.join(all, mark);
            }
        }
        all
    }

    /// The same text, with `mark` joined to every span's.
    #[must_use]
    pub fn marked(&self, mark: Mark, marks: &mut Marks) -> Self {
        let mut joined = |own: Mark| marks.join(own, mark).raw_if(own.is_raw());
        match &self.0 {
            _ if mark == Mark::NONE => self.clone(),
            Stored::Whole(text, own) => Self::new(text.clone(), joined(*own)),
            _ if self.is_empty() => Self::new("", mark),
            Stored::File(bytes) => Self::from_bytes(bytes.to_vec(), mark),
            Stored::Spanned(buffer) => {
                let spans = buffer.spans.iter().map(|span| Span { mark: joined(span.mark), ..*span });
                Buffer { bytes: buffer.bytes.clone(), spans: spans.collect() }.finish()
            }
        }
    }

    pub fn holds_generated(&self) -> bool {
        self.pieces(0..self.len()).any(|piece| piece.mark.is_generated())
    }

    pub fn holds_secret(&self) -> bool {
        match &self.0 {
            Stored::Whole(_, mark) => mark.is_secret(),
            Stored::File(_) => false,
            Stored::Spanned(buffer) => buffer.spans.iter().any(|span| span.mark.is_secret()),
        }
    }

    /// As a message may show it.
    pub fn masked(&self) -> String {
        let (mut shown, mut hiding) = (Vec::new(), false);
        for piece in self.pieces(0..self.len()) {
            match (piece.mark.is_secret(), std::mem::replace(&mut hiding, piece.mark.is_secret())) {
                (true, true) => {}
                (true, false) => shown.extend_from_slice(MASK.as_bytes()),
                (false, _) => shown.extend_from_slice(&self.bytes()[piece.range]),
            }
        }
        String::from_utf8_lossy(&shown).into_owned()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::new(text, Mark::NONE)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::new(text, Mark::NONE)
    }
}
