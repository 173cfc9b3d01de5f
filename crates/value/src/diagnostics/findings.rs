//! Everything that one piece of work has to report.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use crate::{Cause, Code, Fault, Origin, Retyped};

/// A stage failed, and has said why in its [`Findings`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Failed;

/// A conversion that changed what kubectl would have read.
#[derive(Debug, Clone)]
pub struct Converted {
    pub change: Retyped,
    pub origin: Origin,
    pub object: Option<String>,
    pub path: String,
    pub secret: bool,
}

/// Decides which errors are only warnings.
pub trait Suppression: fmt::Debug + Send + Sync {
    /// The warning to give in place of `error`, if any.
    fn warning_for(&self, error: &Fault) -> Option<Fault>;
}

#[derive(Debug, Default)]
pub struct Findings {
    pub errors: Vec<Fault>,
    pub warnings: Vec<Fault>,
    /// Valid changes that cannot be undone. A write is refused unless it accepts them.
    pub hazards: Vec<Fault>,
    pub conversions: Vec<Converted>,
    /// Conversions and doubts are errors.
    pub strict: bool,
    suppression: Option<Arc<dyn Suppression>>,
    /// The errors that it made warnings of.
    pub suppressed: Vec<Cause>,
    /// The inputs are those of a record, so a check that came after it may only warn.
    pub is_recorded: bool,
    /// Every error counts here, also one that is not listed.
    failures: usize,
    past_a_limit: bool,
    subject: Option<String>,
    faulty_fields: HashSet<String>,
    warned_fields: HashSet<(Code, String)>,
}

impl Findings {
    /// How many errors, and how many warnings, are listed before the rest are only mentioned.
    const MOST: usize = 1000;

    /// What follows is about a new tree: the rendered object `object` (`Deployment/web`), or something else.
    pub fn turn_to(&mut self, object: Option<String>) {
        self.subject = object;
        self.faulty_fields.clear();
        self.warned_fields.clear();
    }

    /// Only the first error for a path is kept.
    pub fn error(&mut self, fault: Fault) {
        let fault = self.about_subject(fault);
        if let Some(warning) = self.suppression.as_ref().and_then(|it| it.warning_for(&fault)) {
            self.suppressed.push(fault.cause());
            // A template that broke off has left no objects worth checking.
            self.failures += usize::from(matches!(fault.code, Code::ExpressionFailed | Code::TemplateFailed));
            return self.warn(warning);
        }
        self.failures += 1;
        self.past_a_limit |= fault.code == Code::LimitExceeded;
        if self.errors.len() <= Self::MOST && fault.path.clone().is_none_or(|path| self.faulty_fields.insert(path)) {
            push(&mut self.errors, fault, &self.subject, "errors");
        }
    }

    pub fn warn(&mut self, fault: Fault) {
        if self.warnings.len() <= Self::MOST
            && fault.path.clone().is_none_or(|path| self.warned_fields.insert((fault.code, path)))
        {
            push(&mut self.warnings, fault, &self.subject, "warnings");
        }
    }

    /// All are listed, since each must be accepted.
    pub fn hazard(&mut self, fault: Fault) {
        self.hazards.push(self.about_subject(fault));
    }

    fn about_subject(&self, fault: Fault) -> Fault {
        Fault { object: fault.object.or_else(|| self.subject.clone()), ..fault }
    }

    /// A warning, or in strict mode an error.
    pub fn doubt(&mut self, fault: Fault) {
        if self.strict { self.error(fault) } else { self.warn(fault) }
    }

    /// An error of a check that the first engine did not have. A record made without it must still render.
    pub fn newer_error(&mut self, fault: Fault) {
        if self.is_recorded { self.warn(fault) } else { self.error(fault) }
    }

    pub fn converted(&mut self, conversion: Converted) {
        self.conversions.push(Converted { object: self.subject.clone(), ..conversion });
    }

    /// Empty findings for a trial, which [`absorb`](Self::absorb) can make part of these.
    pub fn trial(&self) -> Self {
        Self { strict: self.strict, is_recorded: self.is_recorded, ..Self::suppressing(self.suppression.clone()) }
    }

    pub fn suppressing(suppression: Option<Arc<dyn Suppression>>) -> Self {
        Self { suppression, ..Self::default() }
    }

    pub fn suppresses(&self) -> bool {
        self.suppression.is_some()
    }

    pub fn absorb(&mut self, trial: Self) {
        for error in trial.errors {
            self.turn_to(None);
            self.error(error);
        }
        for warning in trial.warnings {
            self.turn_to(None);
            self.warn(warning);
        }
        self.hazards.extend(trial.hazards);
        self.suppressed.extend(trial.suppressed);
        self.conversions.extend(trial.conversions);
    }

    pub fn fail(&mut self, fault: Fault) -> Failed {
        self.error(fault);
        Failed
    }

    /// Reports the fault, if there is one.
    pub fn check<T>(&mut self, result: Result<T, Fault>) -> Result<T, Failed> {
        result.map_err(|fault| self.fail(fault))
    }

    /// Runs `work` to its end, and fails if it reported any error on the way.
    pub fn stage<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Failed>) -> Result<T, Failed> {
        let before = self.failures;
        let result = work(self)?;
        if self.failures == before { Ok(result) } else { Err(Failed) }
    }

    /// Whether the work should stop altogether: it would only run into the same limit again.
    pub fn is_past_a_limit(&self) -> bool {
        self.past_a_limit || self.is_full()
    }

    /// Whether further errors would go unlisted, so that looking for them is wasted work.
    pub fn is_full(&self) -> bool {
        self.errors.len() > Self::MOST
    }

    /// The same for warnings.
    pub fn has_all_warnings(&self) -> bool {
        self.warnings.len() > Self::MOST
    }
}

fn push(list: &mut Vec<Fault>, fault: Fault, subject: &Option<String>, what: &str) {
    list.push(if list.len() < Findings::MOST {
        Fault { object: fault.object.clone().or_else(|| subject.clone()), ..fault }
    } else {
        Fault::new(Code::LimitExceeded, format!("only the first {} {what} are listed", Findings::MOST))
    });
}
