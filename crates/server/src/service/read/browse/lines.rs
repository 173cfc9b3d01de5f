//! Documents and manifests line by line, for people to look at. Secrets are masked whatever the caller may do.

use std::ops::Range;

use crate::service::auth::masking;
use crate::service::read::files::Shown;
use crate::service::read::records;
use crate::service::rendering::Content;
use crate::service::view::only;
use crate::service::{Caller, Error, Result, Service, Which};
use manifestry_engine::model::{DocumentKey, Permission, Report};
use manifestry_engine::render::Listing;
use manifestry_value::{Node, Path, Source};

pub struct DocumentLines {
    pub lines: Vec<DocumentLine>,
    pub is_masked: bool,
}

pub struct DocumentLine {
    /// Its place in the stored text. A masked document is written anew, so there several lines may share one or have none.
    pub number: Option<u32>,
    pub text: String,
}

impl Service {
    /// Revision `number`, even of a deleted document.
    pub async fn document_lines(&self, caller: &Caller, key: &DocumentKey, number: u32) -> Result<DocumentLines> {
        caller.require_on(Permission::Read, key)?;
        let _permit = self.admit(caller).await?;
        let (revision, text) = self.stored_text(caller, key, Some(number)).await?;
        let secrecy = self.secrets_in(caller, &revision).await?;
        let split = move || {
            let source = Source::of(text.unpack_text()?);
            let masked = masking::masked_tree(&source, &secrecy)?;
            let lines = masked.as_ref().map_or_else(|| Ok(plain_lines(&source)), lines_of_tree)?;
            Ok(DocumentLines { lines, is_masked: masked.is_some() })
        };
        self.queue.run(caller, split).await?
    }

    /// One file of a chart or kustomization. What is not UTF-8 in it shows as U+FFFD.
    pub async fn file_lines(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        number: u32,
        path: &str,
    ) -> Result<DocumentLines> {
        let shown = self.shown_file(caller, (key, number), path, false).await?;
        let split = move || match shown {
            Shown::Bytes(bytes) => {
                Ok(DocumentLines { lines: plain_lines(&Source::of(String::from_utf8_lossy(&bytes))), is_masked: false })
            }
            Shown::Masked(documents) => {
                let mut lines = Vec::new();
                for document in &documents {
                    lines.extend((!lines.is_empty()).then(|| DocumentLine { number: None, text: "---".into() }));
                    lines.extend(lines_of_tree(document)?);
                }
                Ok(DocumentLines { lines, is_masked: true })
            }
        };
        self.queue.run(caller, split).await?
    }

    /// The record's number, and the index of a field's line in its listing, unless it has no such object.
    pub async fn field_line(
        &self,
        caller: &Caller,
        (key, which): (&DocumentKey, Which),
        object: String,
        path: &str,
    ) -> Result<(u32, Option<usize>)> {
        caller.require_on(Permission::Read, key)?;
        let path = Path::parse(path).map_err(|fault| Error::Malformed(format!("in `path`, {fault}")))?;
        let _permit = self.admit(caller).await?;
        let (number, content) = self.masked_content(caller, key, which).await?;
        self.queue.run(caller, move || Ok((number, Listing::line_of(&content.tree()?, &object, &path)))).await?
    }

    async fn masked_content(&self, caller: &Caller, key: &DocumentKey, which: Which) -> Result<(u32, Content)> {
        let record = records::find_intact(&mut *self.db_for(caller).await?, key, which).await?;
        let content = only(self.view(caller).masked_contents(&[&record]).await?)?;
        Ok((record.number, content.ok_or_else(|| records::erased(key, record.number))?))
    }

    /// Always the recorded manifests, with the origins that a render of the same inputs finds.
    ///
    /// Only the `traced` lines get origins. The flag is false, and none does, if the inputs now render to other bytes.
    pub async fn record_listing(
        &self,
        caller: &Caller,
        key: &DocumentKey,
        which: Which,
        traced: Range<usize>,
    ) -> Result<(Listing, bool)> {
        let _permit = self.admit(caller).await?;
        match self.explain_lines(caller, key, which, traced).await {
            Ok((listing, true)) => return Ok((listing, true)),
            Ok(_) | Err(Error::Rejected(_)) => {}
            Err(error) => return Err(error),
        }
        let (_, content) = self.masked_content(caller, key, which).await?;
        self.queue.run(caller, move || Ok((Listing::of(&content.tree()?, 0..0), false))).await?
    }
}

fn plain_lines(source: &Source) -> Vec<DocumentLine> {
    let line = |number| Some(DocumentLine { number: Some(number), text: source.line(number)?.into() });
    let mut lines = Vec::from_iter((1..).map_while(line));
    lines.pop_if(|last| last.text.is_empty());
    lines
}

fn lines_of_tree(root: &Node) -> Result<Vec<DocumentLine>> {
    // Both ways of writing a tree break its lines alike. One tells where each value goes, the other keeps its text.
    let (mut laid_out, mut values) = (String::new(), Vec::new());
    root.write_yaml_with(&mut laid_out, |node, offset| values.push((offset, node.origin.line_in_input())))
        .map_err(Report::from)?;
    let (mut values, mut end) = (values.into_iter().peekable(), 0);
    let line = |(laid_out, text): (&str, &str)| {
        end += laid_out.len() + 1;
        DocumentLine { number: values.next_if(|(offset, _)| *offset < end).map(|(_, line)| line), text: text.into() }
    };
    Ok(laid_out.lines().zip(root.to_yaml_as_written().map_err(Report::from)?.lines()).map(line).collect())
}
