//! Notices that what a page shows is not simply current: deleted, held, replaced or erased.

use maud::{Markup, html};

use super::{count, history, more};
use crate::http::pages::links;
use crate::service::{Caller, InputChange, Release, Standing, Waiting};
use manifestry_engine::model::{Byline, DocumentKey, HoldReason, Kind, Record, Revision};
use manifestry_value::Code;

const MOST_WAITING: usize = 40;

/// What holds for the whole document, and so stands on each of its tabs.
pub fn document(caller: &Caller, standing: &Standing) -> Markup {
    let key = standing.key();
    html! {
        @if standing.deleted {
            p.notice.bad {
                strong { "Deleted." } " What you see is its history. The "
                a href=(links::audit("subject", &key.to_string())) { "audit log" } " says who deleted it, and when."
            }
        } @else if standing.is_idle {
            p.notice.warn { strong { "This judges nothing," } " since " (lack(key.kind)) "." }
        } @else if let Some(hold) = &standing.hold {
            section.notice.warn.hold {
                p {
                    strong { "Held" } " on the inputs of "
                    a href=(links::record(key, hold.record)) { "record " (hold.record) }
                    @match hold.reason {
                        HoldReason::Rollback => " by a rollback. ",
                        HoldReason::Force => " because a forced change would have broken it. ",
                    }
                    "Changes to its documents take effect when it is released"
                    @if hold.secrets { ". " } @else { "; sensitive sets stay current. " }
                    @if standing.waiting.is_empty() { "None is waiting." } @else { "These are waiting:" }
                }
                @let steps = Vec::from_iter(standing.waiting.iter().flat_map(steps));
                @for (change, by) in steps.iter().take(MOST_WAITING) {
                    div.waiting {
                        (history::input_change(caller, key, change))
                        @if let Some(by) = by { (history::message(&by.attribution)) (history::byline(&by.attribution, by.at)) }
                    }
                }
                (more(steps.len(), MOST_WAITING))
                @if let Some(release) = &standing.release { (verdict(release, &links::release(key))) }
            }
        }
    }
}

/// Why a policy or a binding judges nothing.
pub fn lack(kind: Kind) -> &'static str {
    if kind == Kind::Policy { "no binding names it" } else { "the policy that it names does not exist" }
}

/// Marks a held application in a list.
pub fn held(key: &DocumentKey) -> Markup {
    html! { a.tag.warn href=(links::release(key)) title="What a release would change" { "held" } }
}

/// Whether a release would go through, with the way to the details.
fn verdict(Release { report, faults, diff, .. }: &Release, link: &str) -> Markup {
    let (doubts, hazards): (Vec<_>, Vec<_>) = report.hazards.iter().partition(|it| it.code == Code::StandIn);
    let is_unsure = !doubts.is_empty() || report.warnings.iter().any(|it| it.code == Code::StandIn && !it.known);
    let changed = diff.as_ref().map_or(0, |diff| diff.manifests.objects.len());
    let (tone, outcome, more) = match report.errors.len() {
        0 if !hazards.is_empty() => {
            ("bad", format!("A release would be refused for {}.", count(hazards.len(), "hazard")), "See why")
        }
        0 if is_unsure => {
            ("warn", "Whether a release would succeed depends on its secrets.".into(), "See what is known")
        }
        0 if !faults.is_empty() => ("warn", "A release would make a record that is history only.".into(), "See why"),
        0 if changed == 0 => ("good", "A release would succeed, and change no object.".into(), "See the details"),
        0 => ("good", format!("A release would succeed, and change {}.", count(changed, "object")), "See the changes"),
        errors => ("bad", format!("A release would fail with {}.", count(errors, "error")), "See why"),
    };
    html! { p.verdict.(tone) { strong { (outcome) } " " a href=(link) { (more) } } }
}

/// One for each write, or the whole change if its writes are not shown.
fn steps(Waiting { change, writes, .. }: &Waiting) -> Vec<(InputChange, Option<&Byline>)> {
    let starts = [change.from].into_iter().chain(writes.iter().map(|write| Some(write.revision)));
    let steps = starts
        .zip(writes)
        .map(|(from, it)| (InputChange { from, to: Some(it.revision), ..change.clone() }, Some(&it.by)));
    steps.chain(writes.is_empty().then(|| (change.clone(), None))).collect()
}

/// `link` leads to the same page of the current revision.
pub fn revision(standing: &Standing, shown: &Revision, link: &str) -> Markup {
    let (last, number) = (&standing.revision, shown.revision);
    let is_offered = standing.versions.iter().any(|version| version.revision == number);
    html! {
        @if shown.erased {
            p.notice.bad { strong { "Erased." } " An administrator removed the text of revision " (number) "." }
        }
        @if number != last.revision {
            p.notice.warn[!is_offered] {
                @if is_offered {
                    "This version is used only by instances that ask for it."
                } @else if standing.withdrawn.contains(&number) {
                    strong { "Withdrawn." } " No instance can choose version " (shown.provides().version.unwrap_or_default()) " any more."
                } @else {
                    strong { "Superseded." } " This is revision " (number) "."
                }
                @if standing.deleted { " The last was " } @else { " The current one is " }
                a href=(link) {
                    @if let Some(version) = last.provides().version { (version) ", " } "revision " (last.revision)
                }
                "."
            }
        }
    }
}

/// `link` makes the address of the same page for another record.
pub fn record(standing: &Standing, shown: &Record, link: impl Fn(u32) -> String) -> Markup {
    html! {
        @if shown.erased {
            p.notice.bad {
                strong { "Erased." } " The manifests of record " (shown.number) " went with a revision that they were made from."
            }
        }
        (history_only(shown))
        @if let Some(last) = standing.record.filter(|last| *last > shown.number) {
            p.notice.warn {
                strong { "Superseded." } " This is record " (shown.number) "."
                @if standing.deleted { " The last was " } @else { " The current one is " }
                a href=(link(last)) { "record " (last) } "."
            }
        }
    }
}

pub fn history_only(record: &Record) -> Markup {
    html! {
        @if record.history_only {
            p.notice.warn {
                strong { "History only." } " Record " (record.number) " has faults, so no route delivers it. "
                @match record.delivered {
                    Some(number) => { "In its place they deliver " a href=(links::record(&record.key, number)) { "record " (number) } "." }
                    None => "There is no record to deliver in its place.",
                }
            }
        }
    }
}

/// A revision's state in a word, for a list.
pub fn tag(standing: &Standing, revision: &Revision) -> Markup {
    let own = standing.waiting.iter().map(|it| &it.change).find(|it| it.key().as_ref() == Some(standing.key()));
    let [is_held, is_waiting] =
        [own.and_then(|it| it.from), own.and_then(|it| it.to)].map(|it| it == Some(revision.revision));
    html! {
        @if revision.erased { span.tag.bad { "erased" } " " }
        @if is_held {
            span.tag.warn { "held on this" }
        } @else if standing.withdrawn.contains(&revision.revision) {
            span.tag.bad { "withdrawn" }
        } @else if revision.revision != standing.revision.revision {
            @if standing.versions.iter().all(|it| it.revision != revision.revision) { span.tag { "superseded" } }
        } @else if standing.deleted {
            span.tag.bad { "deleted" }
        } @else if is_waiting {
            span.tag.warn { "waiting" }
        } @else {
            span.tag.good { "current" }
        }
    }
}
