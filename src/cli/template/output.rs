//! Prints or writes the documents, byte for byte as Helm does.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use bstr::ByteSlice;

use super::{Args, explain};
use crate::cli::{Failure, files, print};
use manifestry_engine::chart::{Document, Glob, Rendered};
use manifestry_value::{Code, Fault, did_you_mean};

/// CRDs, the rest, then hooks.
fn in_order<'a>(rendered: &'a Rendered, args: &Args) -> Vec<&'a Document> {
    let (hooks, others): (Vec<_>, Vec<_>) =
        rendered.documents.iter().filter(|each| args.keeps(each)).partition(|each| !each.hooks.is_empty());
    rendered.crds.iter().filter(|_| args.include_crds).chain(others).chain(hooks).collect()
}

/// The documents to print, in their order.
pub(super) fn select<'a>(rendered: &'a Rendered, args: &Args) -> Result<Vec<&'a Document>, Fault> {
    let all = in_order(rendered, args);
    if args.show_only.is_empty() {
        return Ok(all);
    }
    let within_chart = |document: &'a Document| document.path.split_once('/').map_or("", |(_, path)| path);
    let mut shown = Vec::new();
    for pattern in &args.show_only {
        let (glob, before) = (Glob::of_paths(pattern), shown.len());
        shown.extend(all.iter().filter(|each| glob.as_ref().is_some_and(|glob| glob.matches(within_chart(each)))));
        if shown.len() == before {
            let nearest = did_you_mean(pattern, all.iter().map(|each| within_chart(each)));
            return Err(Fault::new(
                Code::NotFound,
                format!("no template that matches `{pattern}` printed anything{nearest}"),
            ));
        }
    }
    Ok(shown)
}

pub(super) fn write(rendered: &Rendered, documents: &[&Document], args: &Args) -> Result<(), Failure> {
    let add = |out: &mut Vec<u8>, document: &Document| {
        let text = if args.explain {
            Cow::Owned(explain::annotated(rendered, document))
        } else {
            Cow::Borrowed(document.text.bytes())
        };
        [b"---\n# Source: ", document.path.as_bytes(), b"\n", &text, b"\n"]
            .iter()
            .for_each(|part| out.extend_from_slice(part));
    };
    let trim = |out: &mut Vec<u8>| {
        out.truncate(out.trim_end_with(char::is_whitespace).len());
        out.push(b'\n');
    };
    let mut out = Vec::with_capacity(documents.iter().map(|each| each.text.len() + each.path.len() + 16).sum());
    if let Some(folder) = &args.output_dir {
        let folder = if args.in_release_folder { folder.join(args.release_name()) } else { folder.clone() };
        let mut written = HashSet::new();
        for document in documents {
            let (path, mut text) = (folder.join(&document.path), Vec::new());
            add(&mut text, document);
            append(&path, &text, written.insert(&document.path))?;
            writeln!(out, "wrote {}", path.display()).ok();
        }
        out.push(b'\n');
    } else if args.show_only.is_empty() {
        let (others, hooks) = documents.split_at(documents.partition_point(|each| each.hooks.is_empty()));
        others.iter().for_each(|document| add(&mut out, document));
        trim(&mut out);
        hooks.iter().for_each(|document| add(&mut out, document));
    } else {
        // Helm cuts its whole output up again, which leaves the white space at its very end.
        let last = in_order(rendered, args).pop();
        for document in documents {
            let is_last = last.is_some_and(|last| std::ptr::eq(last, *document));
            add(&mut out, document);
            if !is_last || document.hooks.is_empty() {
                trim(&mut out);
            }
            out.extend(is_last.then_some(b'\n'));
        }
    }
    print(&out)
}

/// A file is emptied before its first document.
fn append(path: &Path, text: &[u8], is_first: bool) -> Result<(), Failure> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    let file = made
        .and_then(|()| if is_first { files::create_private(path) } else { File::options().append(true).open(path) });
    file.and_then(|mut file| file.write_all(text))
        .map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}
