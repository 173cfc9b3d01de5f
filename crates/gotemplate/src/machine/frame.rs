//! The text that the running template was parsed from, which gives its output and its errors their place.

use std::ops::Range;
use std::sync::Arc;

use super::Machine;
use crate::error::Caller;
use crate::sites::File;
use crate::{Cause, Error, Mark, Site, Text};
use manifestry_value::{Origin, Owner, Source};

const INLINE: &str = "(text given to tpl)";

#[derive(Clone, Copy)]
pub(super) enum Frame<'f> {
    File(&'f File),
    /// Given to `tpl`.
    Inline(&'f Text),
}

impl Frame<'_> {
    pub fn excerpt(self, range: Range<u32>) -> String {
        let bytes = match self {
            Self::File(file) => file.source.text().as_bytes(),
            Self::Inline(text) => text.bytes(),
        };
        String::from_utf8_lossy(&bytes[range.start as usize..range.end as usize]).into_owned()
    }

    /// The mark and site of what the action at `at` prints.
    pub fn action(self, at: u32) -> (Mark, Site) {
        match self {
            Self::File(file) => (Mark::NONE, Site::of_action(file.start + at)),
            Self::Inline(text) => {
                let piece = text.pieces(at as usize..at as usize + 1).next();
                piece.map_or_else(Default::default, |piece| {
                    (piece.mark.raw_if(false), piece.site.position().map_or(Site::NONE, Site::of_action))
                })
            }
        }
    }

    fn origin(self, at: u32) -> Origin {
        match self {
            Self::File(file) => Origin::at_offset(&file.source, at as usize),
            Self::Inline(text) => {
                let name: Option<Arc<str>> = Some(INLINE.into());
                match text.holds_secret() {
                    true => Origin::start_of(&Source::new("", name, 0)),
                    false => Origin::at_offset(&Source::open(text.to_str(), name), at as usize),
                }
            }
        }
    }
}

impl Machine<'_, '_> {
    /// Gives the error its place, unless it has one.
    #[cold]
    pub(super) fn locate(&self, mut error: Error, frame: Frame<'_>, at: u32) -> Error {
        if error.0.origin.is_some() {
            return error;
        }
        error.0.origin = Some(frame.origin(at));
        if let Frame::Inline(text) = frame {
            // Messages quote the template's own words.
            if text.holds_secret() && !error.is_limit() {
                error.0.message = "a text given to `tpl` failed; it holds a secret, so the reason is not shown".into();
                error.0.missing = None;
            }
            if let Some(origin) = &error.0.origin {
                origin.source.assign_owner(self.owner_of(text));
            }
            let written = self.cx.marks.causes([frame.action(at).0]).into_iter().find_map(|cause| match cause {
                Cause::Written(_, node) => Some(node.origin.clone()),
                _ => None,
            });
            error.0.callers.extend(written.map(|origin| Caller { how: "the text is written at".into(), origin }));
        }
        error
    }

    /// Whose lines a text that is made of values shows. With several owners it is nobody's to see.
    fn owner_of(&self, text: &Text) -> Owner {
        let causes = self.cx.marks.causes(text.pieces(0..text.len()).map(|piece| piece.mark));
        let owners = causes.into_iter().filter_map(|cause| match cause {
            Cause::Written(_, node) => Some(node.origin.source.owner()),
            Cause::Key(origin) => Some(origin.source.owner()),
            _ => None,
        });
        owners.reduce(|one, other| if one == other { one } else { Owner::Unknown }).unwrap_or(Owner::Render)
    }

    /// For an error out of a call at `at`: its place, or if it happened further in, one more link of the chain.
    #[cold]
    pub(super) fn called_from(&self, mut error: Error, frame: Frame<'_>, at: u32, name: Option<&Text>) -> Error {
        if error.0.origin.is_none() {
            return self.locate(error, frame, at);
        }
        let name = name.filter(|_| !matches!(frame, Frame::Inline(text) if text.holds_secret()));
        let how = name.map_or_else(|| "called at".to_owned(), |name| format!("in `{}`, called at", name.masked()));
        let mut origin = frame.origin(at);
        if matches!(frame, Frame::Inline(_)) {
            // Only its position is shown, and thousands of links would each hold a copy of the text.
            origin.source = Source::new("", Some(INLINE.into()), 0);
        }
        error.0.callers.push(Caller { how, origin });
        error
    }
}
