//! One application before and after a change, whatever it was rendered from.

use std::borrow::Cow;

use super::Reason;
use super::deployer::Deployer;
use crate::chart::Chart;
use crate::model::{GeneratedField, Labels, Report};
use crate::render::Manifests;
use crate::schema::Catalog;
use manifestry_value::Origin;

pub(super) struct Pair<'a> {
    /// `CLUSTER/NAME`, or `NAMESPACE/NAME`.
    pub name: String,
    /// Empty if it is not known.
    pub cluster: &'a str,
    /// Before, and after.
    pub presence: [Presence<'a>; 2],
    /// It is sure to be the same on both sides. If it is present, that is only to say which objects it has.
    pub is_unchanged: bool,
}

pub(super) enum Presence<'a> {
    Absent,
    /// What may define it has failed.
    Unknown,
    Skipped,
    Present(Box<Side<'a>>),
}

pub(super) struct Side<'a> {
    /// Nothing if it does not render.
    pub manifests: Option<Cow<'a, Manifests>>,
    pub report: &'a Report,
    pub labels: Labels,
    /// Of the objects that name none.
    pub namespace: &'a str,
    pub catalog: &'a Catalog,
    pub charts: Vec<&'a Chart>,
    pub generated: &'a [GeneratedField],
    pub deployer: Deployer,
    pub defined_at: &'a Origin,
}

impl<'a> Pair<'a> {
    pub fn sides(&self) -> [Option<&Side<'a>>; 2] {
        self.presence.each_ref().map(|it| if let Presence::Present(side) = it { Some(&**side) } else { None })
    }

    /// The new side, or else the old.
    pub fn latest(&self) -> Option<&Side<'a>> {
        self.sides().into_iter().flatten().last()
    }

    pub fn namespace(&self) -> &str {
        self.latest().map_or("", |side| side.namespace)
    }

    pub fn goes(&self) -> bool {
        matches!(self.presence[1], Presence::Absent)
    }

    /// The objects of each side on which it exists.
    pub fn comparable(&self) -> Result<[Option<&Manifests>; 2], Reason> {
        let known = self.presence.each_ref().map(|presence| match presence {
            Presence::Absent => Some(None),
            Presence::Present(side) => side.manifests.as_deref().map(Some),
            Presence::Unknown | Presence::Skipped => None,
        });
        match (known, &self.presence) {
            ([Some(old), Some(new)], _) => Ok([old, new]),
            (_, [_, Presence::Skipped]) => Err(Reason::SkippedNow),
            (_, [Presence::Skipped, _]) => Err(Reason::SkippedBefore),
            ([None, None], _) => Err(Reason::FailsOnBothSides),
            ([None, Some(_)], _) => Err(Reason::FailedBefore),
            ([Some(_), None], _) => Err(Reason::FailsNow),
        }
    }
}

/// The two parts of an application's name.
pub(super) fn split(name: &str) -> (&str, &str) {
    name.split_once('/').unwrap_or(("", name))
}
