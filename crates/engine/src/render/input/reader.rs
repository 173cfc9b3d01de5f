//! Reads the files of one input into documents that are ready to render.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::chart::{Allowance, Files, archive};
use crate::model::bundle::{self, Label};
use crate::model::{Document, DocumentKey, Name, ReadOptions, Report, Repository, read_documents};
use manifestry_value::limits::{MAX_INPUT_BYTES, input_too_large};
use manifestry_value::{Code, Extent, Fault, Findings, Origin};

use super::live::Live;
use crate::render::{Fetched, Input};

/// Of all charts in one input.
const MAX_UNPACKED_BYTES: u64 = 2 * Allowance::MAX_BYTES;

/// The documents that could be read. If the report has errors, some could not.
#[derive(Debug)]
pub struct Loaded {
    pub inputs: Vec<Input>,
    /// The releases that a request takes over.
    pub live: Vec<Live>,
    pub report: Report,
}

/// Reads one file or request.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Loaded {
    let mut reader = Reader::default();
    reader.add(bytes, options);
    reader.finish()
}

/// Reads several files as one input, which shares its limits.
#[derive(Debug, Default)]
pub struct Reader {
    inputs: Vec<Input>,
    live: Vec<Live>,
    /// Where each document is, by its version and repository.
    seen: HashMap<DocumentKey, BTreeMap<Option<String>, Origin>>,
    findings: Findings,
    extent: Extent,
    bytes: usize,
    /// The size of the charts' files.
    unpacked: u64,
}

impl Reader {
    /// Reads a file of documents, or a chart's archive.
    pub fn add(&mut self, bytes: &[u8], options: &ReadOptions) {
        self.add_file(bytes, options, None);
    }

    /// Reads a request, which may be a bundle of files.
    pub fn add_body(&mut self, body: &[u8], namespace: Option<&Name>) {
        for (Label { name, fetched_for, repository, is_live }, bytes) in bundle::files(body) {
            if is_live {
                let live = Live::read(&bytes, name.as_deref().unwrap_or("live").into(), &mut self.extent);
                self.live.extend(self.findings.check(live));
                continue;
            }
            let repository = repository.as_deref().map(Repository::parse).transpose();
            let repository = self.findings.check(repository.map_err(|why| Fault::new(Code::InvalidDocument, why)));
            let Ok(repository) = repository else { continue };
            let fetched = fetched_for.map(|namespace| Fetched { namespace, repository });
            // A stored chart's origins name paths within it, and so do those of a chart that is about to be.
            let (file, earlier) = (name.as_deref().map(Arc::from), self.findings.errors.len());
            let (file, archive) = if archive::is_archive(&bytes) { (None, file) } else { (file, None) };
            self.add_file(&bytes, &ReadOptions { file, namespace: namespace.cloned() }, fetched);
            for (fault, name) in self.findings.errors[earlier..].iter_mut().zip(archive.iter().cycle()) {
                fault.message = format!("{name}: {}", fault.message);
            }
        }
    }

    /// The same as [`add`](Self::add), for a file that may be a chart which was fetched for a pin.
    pub fn add_file(&mut self, bytes: &[u8], options: &ReadOptions, fetched: Option<Fetched>) {
        self.bytes += bytes.len();
        if self.findings.is_past_a_limit() {
            return;
        }
        if self.bytes > MAX_INPUT_BYTES {
            return self.findings.error(input_too_large());
        }
        if archive::is_archive(bytes) {
            let mut allowance = Allowance::default();
            return match archive::unpack(bytes, &mut allowance) {
                Ok(files) => self.add_chart(&files, allowance, options, fetched),
                Err(fault) => self.findings.error(in_chart(fault, options)),
            };
        }
        for document in read_documents(bytes, options, &mut self.extent, &mut self.findings) {
            if self.is_first(&document, None)
                && let Ok(input) = Input::prepare(document, &mut self.findings)
                && input.crd().is_none_or(|crd| crd.validate(&mut self.findings).is_ok())
            {
                self.inputs.push(input);
            }
        }
    }

    /// `allowance` has counted `files` already.
    pub fn add_chart(
        &mut self,
        files: &Files,
        mut allowance: Allowance,
        options: &ReadOptions,
        fetched: Option<Fetched>,
    ) {
        let folder = options.file.as_deref().unwrap_or_default();
        let fetched_for = fetched.as_ref().map(|it| it.namespace.clone());
        let namespace =
            |annotated| fetched_for.or(annotated).or(options.namespace.clone()).unwrap_or_else(Name::default_namespace);
        let input = archive::unpack_subcharts(files, &mut allowance).and_then(|files| {
            self.unpacked += files.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>();
            if self.unpacked > MAX_UNPACKED_BYTES {
                return Err(Fault::new(
                    Code::LimitExceeded,
                    "the charts are larger than the limit of 200 MiB unpacked; send them in parts",
                ));
            }
            Input::of_chart(files, folder, fetched, namespace)
        });
        match input.and_then(|input| input.package().map_or(Ok(()), |it| it.chart.check_complete()).map(|()| input)) {
            Ok(input) if self.is_first(&input.document, input.repository()) => self.inputs.push(input),
            Ok(_) => {}
            Err(fault) => self.findings.error(in_chart(fault, options)),
        }
    }

    /// A document may be in the input once, or a component once for each version of each repository.
    fn is_first(&mut self, document: &Document, repository: Option<&Repository>) -> bool {
        let from = repository.map_or("", Repository::as_str);
        let (version, origin) = (document.version().map(|version| format!("{version} {from}")), &document.root.origin);
        let seen = self.seen.entry(document.key.clone()).or_default();
        let clash = seen.get(&None).or(seen.get(&version)).or(seen.values().next().filter(|_| version.is_none()));
        if let Some(first) = clash {
            let message = format!("{} is in the input twice; the other is at {first}", document.key);
            self.findings.error(Fault::new(Code::InvalidDocument, message).at(origin));
            return false;
        }
        seen.insert(version, origin.clone());
        true
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    pub fn finish(self) -> Loaded {
        Loaded { inputs: self.inputs, live: self.live, report: self.findings.into() }
    }
}

fn in_chart(fault: Fault, options: &ReadOptions) -> Fault {
    match options.file.as_ref().filter(|_| fault.origin.is_none()) {
        Some(file) => Fault { message: format!("{file}: {}", fault.message), ..fault },
        None => fault,
    }
}
