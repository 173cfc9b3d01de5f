//! A write prints the warnings that it brought, and each cause once. Nobody reads hundreds of them.

use indexmap::{IndexMap, IndexSet};

use crate::cli::diagnostics::DiagnosticsArgs;
use manifestry_engine::model::{Diagnostic, Report};
use manifestry_engine::review::some_of;
use manifestry_value::Code;

/// How many applications the warning of one cause names.
const NAMED: usize = 5;

#[derive(clap::Args)]
pub(in crate::cli) struct WarningArgs {
    /// Print every warning, also those that were there before and those that share a cause
    #[arg(long)]
    all_warnings: bool,
}

/// What is printed of a write's warnings.
pub(in crate::cli) struct Summary {
    pub shown: Vec<Diagnostic>,
    /// How many share their cause with one that is shown.
    similar: usize,
    /// How many the write did not bring.
    known: usize,
}

/// What warnings of one code have in common if one fix or one decision settles them all.
#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    /// The advice is the same wherever it comes up.
    Code,
    /// One place in a document, however many objects and applications it reaches.
    Place(&'a str, Option<&'a str>, u32, u32),
    /// The place is only where it showed: a policy's rule, or a kind with no definition, is named in the message.
    Message(&'a str),
    Object(Option<&'a str>, &'a str),
}

impl<'a> Cause<'a> {
    fn of(warning: &'a Diagnostic) -> Self {
        match (warning.code, &warning.source) {
            (Code::GeneratedValue | Code::SkippedDocument | Code::UnportablePin | Code::Held, _) => Cause::Code,
            // Each names another object that is at stake.
            (code, _) if code == Code::LeftBehind || Code::HAZARDS.contains(&code) => {
                Cause::Object(warning.object.as_deref(), &warning.message)
            }
            (Code::PolicyViolation | Code::UnknownType, _) | (_, None) => Cause::Message(&warning.message),
            (_, Some(at)) => Cause::Place(&at.document, at.file.as_deref(), at.line, at.column),
        }
    }
}

impl WarningArgs {
    pub fn summary(&self, warnings: &[Diagnostic]) -> Summary {
        if self.all_warnings {
            return Summary { shown: warnings.to_vec(), similar: 0, known: 0 };
        }
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for warning in warnings.iter().filter(|it| !it.known) {
            groups.entry((warning.code, Cause::of(warning))).or_default().push(warning);
        }
        let brought: usize = groups.values().map(Vec::len).sum();
        Summary {
            shown: groups.values().map(|group| with_count(group, "warnings")).collect(),
            similar: brought - groups.len(),
            known: warnings.len() - brought,
        }
    }

    /// JSON is for programs, and lists all.
    pub fn print(&self, to: &DiagnosticsArgs, warnings: &[Diagnostic], errors: Vec<Diagnostic>) {
        let summary = self.summary(warnings);
        let left_out = summary.left_out();
        let warnings = if to.is_for_people() { summary.shown } else { warnings.to_vec() };
        // Whether the command fails is its own to say.
        _ = to.print(&Report { errors, warnings, ..Report::default() });
        left_out.inspect(|line| to.note(line));
    }
}

impl Summary {
    /// One line of numbers and fixed words, unless all are shown.
    pub fn left_out(&self) -> Option<String> {
        let reasons = [(self.similar, "with the same cause as one above"), (self.known, "from before this change")];
        let reasons = reasons.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}"));
        let (reasons, count) = (Vec::from_iter(reasons).join(", and "), self.similar + self.known);
        let noun = if count == 1 { "warning" } else { "warnings" };
        (count > 0).then(|| format!("left out {count} {noun}: {reasons}; `--all-warnings` prints all"))
    }
}

/// Each error once, however many applications have it.
pub(in crate::cli) fn distinct(errors: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for error in errors {
        groups.entry((error.code, Cause::of(error), &error.message)).or_default().push(error);
    }
    groups.values().map(|group| with_count(group, "errors")).collect()
}

/// The first of a group, with a last line about the others.
fn with_count(group: &[&Diagnostic], noun: &str) -> Diagnostic {
    let mut first = group[0].clone();
    if group.len() > 1 {
        first.message += &format!("\n{} {noun} have this cause", group.len());
    }
    let applications = IndexSet::<_>::from_iter(group.iter().filter_map(|it| it.application.as_deref()));
    if applications.len() > 1 {
        first.message += &format!(", in {}", some_of(applications, NAMED));
    }
    first
}
