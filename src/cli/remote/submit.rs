//! Sends local files to a server's `/v1/apply`, for `apply` and `diff`.

use std::path::PathBuf;

use serde::Serialize;
use ureq::http::{Method, Uri};

use super::client::{Client, Problem, Query, ServerArgs};
use super::{AcceptArgs, ClaimArgs, qualified, repository};
use crate::cli::diagnostics::DiagnosticsArgs;
use crate::cli::input::{Gathered, PathArgs};
use crate::cli::report::WarningArgs;
use crate::cli::repository::{self as checkout, Checkout};
use crate::cli::{Failure, files, progress};
use manifestry_engine::chart::archive;
use manifestry_engine::model::bundle::{self, Label};
use manifestry_engine::model::{Diagnostic, Name};
use manifestry_engine::render::Kustomization;
use manifestry_server::service::{self, AppliedDocument, AppliedRender, ApplyResult};
use manifestry_value::limits::{MAX_INPUT_BYTES, input_too_large};
use manifestry_value::{Code, Version, stream};

#[derive(clap::Args)]
pub(in crate::cli) struct SubmitArgs {
    #[command(flatten)]
    pub paths: PathArgs,
    /// The namespace of the documents that name none [default: default]
    #[arg(long, short, value_parser = Name::parse_namespace)]
    pub namespace: Option<Name>,
    #[command(flatten)]
    claims: ClaimArgs,
    #[command(flatten)]
    pub accepted: AcceptArgs,
    /// Take over the live release whose objects are in this file, as `helm get manifest` prints them; may be repeated
    #[arg(long, value_name = "FILE")]
    live: Vec<PathBuf>,
    /// Store the change even if it breaks applications, and hold those on their current records
    #[arg(long)]
    force: bool,
    /// Whose the documents become, such as the repository's name
    #[arg(long, value_parser = Name::parse)]
    owner: Option<Name>,
    /// Delete the owner's documents and versions that the input lacks
    #[arg(long)]
    prune: bool,
    /// Take the documents that another owner has
    #[arg(long)]
    adopt: bool,
    /// The same as --accept mass-delete
    #[arg(long)]
    allow_mass_delete: bool,
    /// Exit 1 whenever a hold keeps any of these documents from an application, even if they were stored before
    #[arg(long)]
    fail_on_held: bool,
    /// Record a change that fails a check or is a hazard as history only, instead of refusing it
    #[arg(long)]
    record_faults: bool,
    /// Fail if a record is history only, although it is stored
    #[arg(long)]
    fail_on_faults: bool,
    #[command(flatten)]
    pub warnings: WarningArgs,
    #[command(flatten)]
    pub diagnostics: DiagnosticsArgs,
    #[command(flatten)]
    server: ServerArgs,
}

/// What the server did or would do, or why not: the fields of a success and of a problem together.
#[derive(Default, Serialize)]
pub(in crate::cli) struct Outcome {
    pub documents: Vec<AppliedDocument>,
    pub renders: Vec<AppliedRender>,
    pub held: Vec<String>,
    pub blocked: Vec<String>,
    /// Those of a dry run that are not accepted.
    pub hazards: Vec<Diagnostic>,
    /// Why the records that are history only are so.
    pub faults: Vec<Diagnostic>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// Then the user wrote no documents, and is told only of applications.
    #[serde(skip)]
    pub is_of_repository: bool,
}

impl Outcome {
    fn warned(mut self, first: Vec<Diagnostic>) -> Self {
        self.warnings.splice(..0, first);
        self
    }
}

impl From<Problem> for Outcome {
    fn from(Problem { errors, warnings, renders }: Problem) -> Self {
        Outcome { errors, renders, warnings, ..Outcome::default() }
    }
}

impl SubmitArgs {
    pub fn client(&self) -> Result<Client<'_>, Failure> {
        self.server.client(&self.diagnostics)
    }

    /// Only bad usage is an `Err`.
    pub fn send(&self, dry_run: bool) -> Result<Outcome, Failure> {
        match checkout::find(&self.paths)? {
            Some(checkout) => self.send_repository(&checkout, dry_run),
            None => self.send_documents(dry_run),
        }
    }

    fn send_documents(&self, dry_run: bool) -> Result<Outcome, Failure> {
        if self.owner.is_none() && (self.prune || self.adopt) {
            return Err(Failure::Usage("--prune and --adopt need --owner".into()));
        } else if self.allow_mass_delete && !self.prune {
            return Err(Failure::Usage("--allow-mass-delete needs --prune".into()));
        }
        let query = self.claims.query().with("namespace", &self.namespace).with("owner", &self.owner);
        let query = query.flag("recordFaults", self.record_faults);
        let client = self.client()?;
        let url = self.url(&client, query, self.prune, dry_run)?;

        // What is wrong with the documents is the server's to say, since it may be of another version.
        let mut gathered = self.paths.gather(self.namespace.as_ref())?;
        if self.prune {
            gathered.report.errors.extend(empty_pipes(&gathered));
        }
        let live = self.live.iter().map(|path| files::read(path)).collect::<Result<Vec<_>, _>>()?;
        let doing = format!("rendering what {} documents affect", gathered.loaded.inputs.len());
        Ok(post(&client, &url, pack(&gathered, &live), &doing).warned(gathered.report.warnings))
    }

    fn send_repository(&self, checkout: &Checkout, dry_run: bool) -> Result<Outcome, Failure> {
        if self.namespace.is_some() || !self.live.is_empty() {
            return Err(Failure::Usage("--namespace and --live do not apply to a repository".into()));
        }
        let client = self.client()?;
        let repository::Request { body, report, owner, is_complete, claims, accepted } =
            repository::request(checkout, &client)?;
        let owner = self.owner.clone().or(owner);
        let query = self.claims.query_or(claims).with("owner", &owner).flag("recordFaults", true);
        let query = accepted.iter().fold(query, |query, it| query.with("accept", &Some(it)));
        // An application that failed may have defined others, and those have not gone.
        let url = self.url(&client, query, owner.is_some() && is_complete, dry_run)?;
        let body = if report.failed() { Err(report.errors) } else { Ok(body) };
        let outcome = post(&client, &url, body, "recording the applications").warned(report.warnings);
        Ok(Outcome { is_of_repository: true, ..outcome })
    }

    fn url(&self, client: &Client<'_>, query: Query, prune: bool, dry_run: bool) -> Result<Uri, Failure> {
        let query = self.accepted.add_to(query).flag("dryRun", dry_run).flag("force", self.force);
        let query = query.flag("prune", prune).flag("adopt", self.adopt);
        client.url("/v1/apply", &query.flag("allowMassDelete", prune && self.allow_mass_delete))
    }

    /// Faults are recorded and not refused, so they are errors only for those who ask.
    pub fn print_diagnostics(&self, outcome: &Outcome, dry_run: bool) {
        let (errors, warnings) =
            if self.fail_on_faults { (&outcome.faults[..], &[][..]) } else { (&[][..], &outcome.faults[..]) };
        let errors = outcome.hazards.iter().chain(&outcome.errors).chain(errors).cloned();
        let errors = errors.chain(self.refusal_of_holds(outcome, dry_run)).collect();
        self.warnings.print(&self.diagnostics, &[warnings, &outcome.warnings].concat(), errors);
    }

    pub fn fails_on_faults(&self, outcome: &Outcome) -> bool {
        self.fail_on_faults && !outcome.faults.is_empty()
    }

    /// A pipeline whose change does not reach an application must not be green. A dry run only warns of that.
    pub fn refusal_of_holds(&self, outcome: &Outcome, dry_run: bool) -> Option<Diagnostic> {
        let applications = match (self.fail_on_held, dry_run) {
            (true, _) => &outcome.held,
            (false, false) => &outcome.blocked,
            (false, true) => return None,
        };
        let (names, stored) = (applications.join(", "), if dry_run { "" } else { "the documents are stored, but " });
        let message = format!("{stored}a hold keeps the change from {names}; `manifestry release` ends one");
        (!applications.is_empty()).then(|| Diagnostic::new(Code::Held, message))
    }
}

fn post(client: &Client<'_>, url: &Uri, body: Result<Vec<u8>, Vec<Diagnostic>>, doing: &str) -> Outcome {
    let _spinner = progress::spinner(doing);
    let body = body.map_err(|errors| Problem { errors, ..Problem::default() });
    match body.and_then(|body| client.read(&client.send(&Method::POST, url, &body)?)) {
        Ok(service::Applied { documents, renders, warnings, hazards, faults, held, blocked }) => {
            Outcome { documents, renders, warnings, hazards, faults, held, blocked, ..Outcome::default() }
        }
        Err(problem) => problem.into(),
    }
}

/// A shell does not say that the command in `<(sops -d …)` failed, and its documents would be pruned.
fn empty_pipes(gathered: &Gathered) -> Vec<Diagnostic> {
    let is_file = |name: &str| std::fs::metadata(name).is_ok_and(|it| it.is_file());
    let empty = gathered.files.iter().filter(|file| file.bytes.trim_ascii().is_empty() && !is_file(&file.name));
    let message =
        |name| format!("{name} gave nothing, so its command may have failed; --prune would delete its documents");
    empty.map(|file| Diagnostic::new(Code::InvalidDocument, message(&file.name))).collect()
}

fn pack(
    Gathered { files, folders, kustomizations, fetched, report, .. }: &Gathered,
    live: &[files::File],
) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (mut body, mut errors) = (Vec::new(), report.errors.clone());
    let (archives, texts): (Vec<_>, Vec<_>) = files.iter().partition(|file| archive::is_archive(&file.bytes));
    let own = archives.into_iter().map(|file| (file, None));
    for (file, from) in own.chain(fetched.iter().map(|(file, from)| (file, Some(from)))) {
        let label = Label {
            name: Some(file.name.to_string()),
            fetched_for: from.map(|it| it.namespace.clone()),
            repository: from.and_then(|it| Some(it.repository.as_ref()?.to_string())),
            ..Label::default()
        };
        bundle::append_bytes(&mut body, &label, &file.bytes);
    }
    for folder in folders {
        match archive::pack("chart", folder) {
            Ok(bytes) => bundle::append_bytes(&mut body, &Label::default(), &bytes),
            Err(error) => errors.push(Diagnostic::new(Code::InvalidDocument, format!("cannot pack a chart: {error}"))),
        }
    }
    if !kustomizations.is_empty() {
        let (snapshot, paths) = Kustomization::together(kustomizations);
        match snapshot.pack() {
            Ok(bytes) => bundle::append_bytes(&mut body, &Label { paths, ..Label::default() }, &bytes),
            Err(why) => {
                errors.push(Diagnostic::new(Code::InvalidDocument, format!("cannot pack a kustomization: {why}")))
            }
        }
    }
    for file in texts {
        match stream::decode(&file.bytes, Some(&file.name)) {
            Ok(text) if stream::split(&text).is_empty() => {}
            Ok(text) => bundle::append(&mut body, &file.name, &text),
            Err(fault) => errors.push(fault.into()),
        }
    }
    // Reading stops at the limit, and UTF-16 shrinks: what was cut short must not pass for whole.
    if files.iter().map(|file| file.bytes.len()).sum::<usize>().max(body.len()) > MAX_INPUT_BYTES {
        return Err(vec![input_too_large().into()]);
    }
    if errors.is_empty() && body.is_empty() {
        errors.push(Diagnostic::new(Code::InvalidDocument, "the input holds no documents"));
    }
    for file in live {
        let label = Label { name: Some(file.name.to_string()), is_live: true, ..Label::default() };
        bundle::append_bytes(&mut body, &label, &file.bytes);
    }
    if errors.is_empty() { Ok(body) } else { Err(errors) }
}

pub(super) fn application_name(render: &AppliedRender) -> String {
    qualified(render.namespace.as_ref(), &render.application)
}

/// What a line is about, and what became of it.
pub(super) fn describe(document: &AppliedDocument) -> (String, String) {
    let version = document.version.as_deref().and_then(|it| Version::parse(it).ok()).map(|it| format!(" {it}"));
    let result = match document.result {
        ApplyResult::Created => "created",
        ApplyResult::Updated => "updated",
        ApplyResult::Unchanged => "unchanged",
        ApplyResult::Deleted => "deleted",
    };
    (
        format!("{}{}", document.key, version.unwrap_or_default()),
        match &document.owner {
            Some(owner) if document.result == ApplyResult::Unchanged => format!("given to {owner}"),
            Some(owner) => format!("{result} and given to {owner}"),
            None => result.to_owned(),
        },
    )
}
