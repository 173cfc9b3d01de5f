//! `manifestry diff`. With `--base` it reviews the work tree against a commit, and needs no server.

mod annotations;
mod commit;
mod markdown;
mod sides;
mod text;
mod wording;

use super::diagnostics::DiagnosticsArgs;
use super::input::PathArgs;
#[cfg(feature = "server")]
use super::remote;
use super::report::{AcceptArgs, WarningArgs, distinct};
use super::{Failure, print};
use manifestry_engine::model::{Name, Report};

/// As with `kubectl diff`, 1 says that something differs, so every failure is above it.
const DIFFERENT: u8 = 1;
const FAILED: u8 = 2;

#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if nothing differs, 1 if something does, and 2 if the change or the request would fail."
)]
#[cfg_attr(not(feature = "server"), command(mut_arg("base", |it| it.required(true))))]
#[cfg_attr(feature = "server", command(mut_arg("base", |it| it.conflicts_with_all(
    ["application", "record", "at", "from", "against", "owner", "force", "live", "fail_on_held"]
))))]
pub(super) struct Args {
    /// With no server: review the work tree against the commit at which it left REF
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// How to print the changes
    #[arg(long, short = 'o', value_enum, default_value = "text", requires_if("github", "base"))]
    format: Format,
    #[cfg(feature = "server")]
    #[command(flatten)]
    remote: remote::diff::Args,
    #[cfg(not(feature = "server"))]
    #[command(flatten)]
    local: LocalArgs,
}

#[cfg(not(feature = "server"))]
#[derive(clap::Args)]
struct LocalArgs {
    #[command(flatten)]
    paths: PathArgs,
    /// The namespace of the documents that name none [default: default]
    #[arg(long, short, value_parser = Name::parse_namespace)]
    namespace: Option<Name>,
    #[command(flatten)]
    accepted: AcceptArgs,
    #[command(flatten)]
    warnings: WarningArgs,
    #[command(flatten)]
    diagnostics: DiagnosticsArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A diff, coloured on a terminal
    Text,
    /// A comment for a pull request, printed even if the change would fail
    Markdown,
    /// The review, or the server's answer
    Json,
    /// With --base: annotations for GitHub Actions
    Github,
}

/// The flags that a review shares with a dry run.
struct Request<'a> {
    paths: &'a PathArgs,
    namespace: Option<&'a Name>,
    accepted: &'a AcceptArgs,
    warnings: &'a WarningArgs,
    diagnostics: &'a DiagnosticsArgs,
}

pub(super) fn run(args: &Args) -> Result<(), Failure> {
    let differs = match (&args.base, args.format) {
        #[cfg(feature = "server")]
        (None, Format::Markdown) => remote::diff::run(&args.remote, remote::diff::Format::Markdown),
        #[cfg(feature = "server")]
        (None, Format::Json) => remote::diff::run(&args.remote, remote::diff::Format::Json),
        #[cfg(feature = "server")]
        (None, _) => remote::diff::run(&args.remote, remote::diff::Format::Text),
        (base, format) => review(&args.request(), base.as_deref().unwrap_or_default(), format),
    };
    match differs {
        Ok(false) => Ok(()),
        Ok(true) => Err(Failure::Exit(DIFFERENT)),
        // These would exit 1.
        Err(Failure::Other(message)) => Err(Failure::Usage(message)),
        Err(Failure::Documents) => Err(Failure::Exit(FAILED)),
        Err(failure) => Err(failure),
    }
}

impl Args {
    fn request(&self) -> Request<'_> {
        #[cfg(feature = "server")]
        let flags = &self.remote.submit;
        #[cfg(not(feature = "server"))]
        let flags = &self.local;
        let (paths, accepted, warnings, diagnostics) =
            (&flags.paths, &flags.accepted, &flags.warnings, &flags.diagnostics);
        Request { paths, namespace: flags.namespace.as_ref(), accepted, warnings, diagnostics }
    }
}

/// Says whether anything differs.
fn review(request: &Request<'_>, reference: &str, format: Format) -> Result<bool, Failure> {
    let (base, review) = sides::review(request, reference)?;
    let summary = request.warnings.summary(&review.warnings);
    let told = wording::Told::new(&review, summary.shown.clone(), summary.left_out());
    // A review is the command's output. Where that goes to a file, the log should still say why the command failed.
    let failures = [&review.errors[..], &review.hazards].concat();
    if !request.diagnostics.is_for_people() {
        _ = request.diagnostics.print(&Report {
            errors: failures,
            warnings: review.warnings.clone(),
            ..Report::default()
        });
    } else if matches!(format, Format::Markdown | Format::Json) {
        _ = request.diagnostics.print(&Report { errors: distinct(&failures), ..Report::default() });
    }
    match format {
        Format::Text => text::print(&told)?,
        Format::Markdown => print(markdown::comment(&told).as_bytes())?,
        Format::Github => print(annotations::of(&told).as_bytes())?,
        Format::Json => {
            let mut whole = serde_json::json!(review);
            whole["base"] = base.into();
            print(format!("{whole:#}\n").as_bytes())?;
        }
    }
    if review.fails() { Err(Failure::Documents) } else { Ok(review.differs()) }
}
