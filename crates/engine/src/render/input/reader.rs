//! Reads the files of one input into documents that are ready to render.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::chart::{Allowance, Files, archive};
use crate::model::bundle::{self, Label};
use crate::model::{Document, DocumentKey, Name, ReadOptions, Report, Repository, read_documents};
use manifestry_value::limits::{MAX_INPUT_BYTES, input_too_large};
use manifestry_value::{Code, Extent, Fault, Findings, Origin};

use super::kustomizations;
use super::live::Live;
use crate::render::stages::kustomization::Work;
use crate::render::{Fetched, Input, Kustomization, Snapshot};

/// Of all archives in one input.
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
    /// The size of the archives' files.
    unpacked: u64,
    work: Work,
    /// For a kustomization at the top of an archive, where no folder names it.
    component: Option<Name>,
}

impl Reader {
    /// For an input that is meant to be the document of this name.
    pub fn for_component(name: Name) -> Self {
        Self { component: Some(name), ..Self::default() }
    }

    /// Reads a file of documents, or the archive of a chart or kustomization.
    pub fn add(&mut self, bytes: &[u8], options: &ReadOptions) {
        self.add_file(bytes, options, None);
    }

    /// Reads a request, which may be a bundle of files.
    pub fn add_body(&mut self, body: &[u8], namespace: Option<&Name>) {
        for (Label { name, fetched_for, repository, is_live, paths }, bytes) in bundle::files(body) {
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
            let options = ReadOptions { file, namespace: namespace.cloned() };
            self.add_part(&bytes, &options, fetched, (archive.as_deref(), &paths));
            for (fault, name) in self.findings.errors[earlier..].iter_mut().zip(archive.iter().cycle()) {
                fault.message = format!("{name}: {}", fault.message);
            }
        }
    }

    /// The same as [`add`](Self::add), for a file that may be a chart which was fetched for a pin.
    pub fn add_file(&mut self, bytes: &[u8], options: &ReadOptions, fetched: Option<Fetched>) {
        self.add_part(bytes, options, fetched, (options.file.as_deref(), &[]));
    }

    /// If it is an archive of kustomizations, `name` is its own, and `paths` may choose among them.
    fn add_part(
        &mut self,
        bytes: &[u8],
        options: &ReadOptions,
        fetched: Option<Fetched>,
        (name, paths): (Option<&str>, &[String]),
    ) {
        self.bytes += bytes.len();
        if self.findings.is_past_a_limit() {
            return;
        }
        if self.bytes > MAX_INPUT_BYTES {
            return self.findings.error(input_too_large());
        }
        if archive::is_archive(bytes) && fetched.is_none() && Snapshot::is_in(bytes, !paths.is_empty()) {
            let stem = name.and_then(|it| it.rsplit('/').next()?.split('.').next());
            let otherwise = self.component.as_ref().map(Name::as_str).or(stem).map(String::from);
            let added = Snapshot::unpack(bytes).and_then(|(snapshot, size)| {
                self.count_unpacked(size)?;
                kustomizations::build_each(&snapshot, paths, self.work, &mut |kustomization| {
                    self.add_kustomization(kustomization, otherwise.as_deref(), options.namespace.as_ref());
                    !self.findings.is_past_a_limit()
                })
            });
            return added
                .map(|work| self.work = work)
                .unwrap_or_else(|fault| self.findings.error(in_archive(fault, options)));
        }
        if archive::is_archive(bytes) {
            let mut allowance = Allowance::default();
            return match archive::unpack(bytes, &mut allowance) {
                Ok(files) => self.add_chart(&files, allowance, options, fetched),
                Err(fault) => self.findings.error(in_archive(fault, options)),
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
            self.count_unpacked(files.iter().map(|(_, bytes)| bytes.len() as u64).sum())?;
            Input::of_chart(files, folder, fetched, namespace)
        });
        match input.and_then(|input| input.package().map_or(Ok(()), |it| it.chart.check_complete()).map(|()| input)) {
            Ok(input) if self.is_first(&input.document, input.repository()) => self.inputs.push(input),
            Ok(_) => {}
            Err(fault) => self.findings.error(in_archive(fault, options)),
        }
    }

    /// `otherwise` is its name if it has no folder, and `namespace` its namespace if it names none.
    pub fn add_kustomization(
        &mut self,
        kustomization: Kustomization,
        otherwise: Option<&str>,
        namespace: Option<&Name>,
    ) {
        self.findings.turn_to(None);
        let key = kustomization.failure().map_or_else(|| kustomization.key(otherwise, namespace), Err);
        let Ok(key) = self.findings.check(key) else { return };
        let (input, errors) = (Input::of_kustomization(kustomization, key), self.findings.errors.len());
        if self.is_first(&input.document, None) {
            self.inputs.push(input);
        } else if let Some(clash) = self.findings.errors.get_mut(errors) {
            clash.message += "; name one of them with the annotation `manifestry/name`";
            // The document's own text is only a list of files.
            clash.secret = true;
        }
    }

    fn count_unpacked(&mut self, bytes: u64) -> Result<(), Fault> {
        self.unpacked += bytes;
        let message = "the archives are larger than the limit of 200 MiB unpacked; send them in parts";
        if self.unpacked > MAX_UNPACKED_BYTES { Err(Fault::new(Code::LimitExceeded, message)) } else { Ok(()) }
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

fn in_archive(fault: Fault, options: &ReadOptions) -> Fault {
    match options.file.as_ref().filter(|_| fault.origin.is_none()) {
        Some(file) => Fault { message: format!("{file}: {}", fault.message), ..fault },
        None => fault,
    }
}
