//! A render's files laid end to end, so that four bytes name any place in them.

use std::sync::Arc;

use super::{Buffer, Error, Mark, Result, Site, Text};
use manifestry_value::{Origin, Source};

pub(super) struct File {
    pub source: Arc<Source>,
    /// The position of its first byte.
    pub start: u32,
}

#[derive(Default)]
pub struct Sites(Vec<File>);

impl Sites {
    /// Gives the file's number.
    pub(super) fn add(&mut self, source: &Arc<Source>) -> Result<usize> {
        const MAX_BYTES: usize = 256 << 20;
        let start = self.0.last().map_or(0, |last| last.start as usize + last.source.text().len() + 1);
        if start + source.text().len() > MAX_BYTES {
            return Err(Error::limit("with each use of a subchart counted, the files pass the limit of 256 MiB"));
        }
        self.0.push(File { source: source.clone(), start: start as u32 });
        Ok(self.0.len() - 1)
    }

    pub(super) fn file(&self, number: usize) -> &File {
        &self.0[number]
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.iter().map(|file| &file.source)
    }

    /// The text of a file that is output as it is.
    pub fn literal(&mut self, source: &Arc<Source>) -> Result<Text> {
        let (number, mut text) = (self.add(source)?, Buffer::default());
        text.push_at(source.text().as_bytes(), Mark::NONE, Site::of_literal(self.0[number].start));
        Ok(text.finish())
    }

    pub fn origin(&self, site: Site) -> Option<Origin> {
        let position = site.position()?;
        let file = &self.0[self.0.partition_point(|file| file.start <= position).checked_sub(1)?];
        Some(Origin::at_offset(&file.source, (position - file.start) as usize))
    }
}
