//! What a change does, from the renders before and after it: what would fail, what is dangerous, what a chart's upgrade
//! does to values, and how images and objects differ.
//!
//! ```text
//! repository, documents ─▶ a Pair of Sides for each application ─▶ hazards, upgrades, images, edits ─▶ Review
//! ```

mod concealment;
mod deployer;
mod documents;
mod edits;
mod hazards;
mod images;
mod lines;
mod pair;
mod recorded;
mod renaming;
mod repository;
mod sections;
mod upgrades;

use serde::Serialize;

pub use concealment::concealed;
pub use documents::of_documents;
pub use images::ImageChange;
pub use recorded::{RecordedChange, Summary};
pub use repository::of_repository;
pub use sections::{Place, Section, SharedEdit, without_word};
pub use upgrades::{Unread, Upgrade};

use self::pair::{Pair, Presence};
use crate::model::{Acceptance, Diagnostic, Report, mark_known, mark_known_warnings};
use crate::render::{self, ChangeKind, FieldChange, Manifests, ObjectChange};

/// It holds no secret.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// Those that the change brings.
    pub errors: Vec<Diagnostic>,
    /// Those that the base has too, in the applications that were rendered.
    pub known_errors: Vec<Diagnostic>,
    /// Those that are not accepted.
    pub hazards: Vec<Diagnostic>,
    pub accepted: Vec<Diagnostic>,
    /// The objects that a second application now claims.
    pub claims: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    pub upgrades: Vec<Upgrade>,
    pub images: Vec<ImageChange>,
    pub applications: Vec<ApplicationChange>,
    pub not_compared: Vec<NotCompared>,
    /// What `applications` holds, with each change that several objects share given once.
    pub changes: Vec<Section>,
}

#[derive(Debug, Serialize)]
pub struct ApplicationChange {
    pub application: String,
    pub change: ChangeKind,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<FieldChange>,
    pub objects: Vec<ObjectChange>,
}

/// An application that has no objects to compare on one side.
#[derive(Debug, Serialize)]
pub struct NotCompared {
    pub application: String,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// It, or the application that defines it, no longer renders.
    FailsNow,
    FailedBefore,
    FailsOnBothSides,
    SkippedNow,
    SkippedBefore,
}

impl Review {
    /// `reports` are what each side has to say of no application.
    fn of(pairs: &[Pair<'_>], reports: [&Report; 2], accepted: &[Acceptance]) -> Self {
        let mut review = Self::default();
        review.add_faults(None, reports);
        let (nothing, mut edits) = (Report::default(), Vec::new());
        for pair in pairs.iter().filter(|pair| !pair.is_unchanged) {
            review.add_faults(Some(&pair.name), pair.sides().map(|side| side.map_or(&nothing, |it| it.report)));
            match pair.comparable() {
                Ok(manifests) => edits.extend(review.add_changes(pair, manifests)),
                Err(reason) => review.not_compared.push(NotCompared { application: pair.name.clone(), reason }),
            }
        }
        hazards::add(&mut review, pairs, accepted);
        review.upgrades = upgrades::among(pairs);
        review.images = images::among(pairs);
        review.changes = sections::of(edits);
        review
    }

    fn add_faults(&mut self, application: Option<&String>, [old, new]: [&Report; 2]) {
        let named = |it: &Diagnostic| Diagnostic {
            application: application.or(it.application.as_ref()).cloned(),
            ..it.clone()
        };
        let [mut errors, mut warnings] = [&new.errors, &new.warnings].map(|all| Vec::from_iter(all.iter().map(named)));
        mark_known(&mut errors, &old.errors);
        mark_known_warnings(&mut warnings, &old.warnings);
        for error in errors {
            if error.known { &mut self.known_errors } else { &mut self.errors }.push(error);
        }
        self.warnings.extend(warnings);
    }

    fn add_changes(&mut self, pair: &Pair<'_>, manifests: [Option<&Manifests>; 2]) -> Vec<edits::Edit> {
        let nothing = Manifests::default();
        let [old, new] = manifests.map(|it| it.unwrap_or(&nothing));
        let (change, labels) = match &pair.presence {
            [Presence::Present(old), Presence::Present(new)] => {
                (ChangeKind::Changed, render::label_changes(&old.labels, &new.labels))
            }
            [Presence::Present(_), _] => (ChangeKind::Removed, Vec::new()),
            _ => (ChangeKind::Added, Vec::new()),
        };
        let objects = if old.yaml() == new.yaml() { Vec::new() } else { render::diff(old, new).objects };
        if change == ChangeKind::Changed && objects.is_empty() && labels.is_empty() {
            return Vec::new();
        }
        let changed = ApplicationChange { application: pair.name.clone(), change, labels, objects };
        let edits = edits::of(&changed, pair.namespace(), new);
        self.applications.push(changed);
        edits
    }

    /// Whether the change brings an error, or a hazard that is not accepted.
    pub fn fails(&self) -> bool {
        !self.errors.is_empty() || !self.hazards.is_empty()
    }

    pub fn differs(&self) -> bool {
        !self.applications.is_empty() || self.not_compared.iter().any(|it| it.reason != Reason::FailsOnBothSides)
    }
}

/// `a, b and 3 more`
pub fn some_of(names: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let mut names = names.into_iter();
    let named = Vec::from_iter(names.by_ref().take(most).map(|it| it.as_ref().to_owned())).join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
