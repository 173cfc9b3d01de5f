//! What is dangerous. Each object is followed across the applications of its cluster, since another may take it over.

use indexmap::IndexMap;

use super::deployer::Deployer;
use super::pair::{Pair, Presence, Side, split};
use super::{Review, some_of};
use crate::model::{Acceptance, Diagnostic, Name};
use crate::render::{
    Departure, Identity, Transition, check_handover, check_update, deletion, mass_deletions, object, secret_lines,
};
use manifestry_value::{Code, Fault, Findings, Node};

/// An application's hold on an object.
struct Claim<'a> {
    pair: &'a Pair<'a>,
    side: &'a Side<'a>,
    object: Node,
}

/// By cluster and object. A root's come last.
type Claims<'a> = IndexMap<(&'a str, Identity), Vec<Claim<'a>>>;

/// With the applications for each of which it must be accepted.
type Hazard<'a> = (Diagnostic, Vec<&'a str>);

pub(super) fn add<'a>(review: &mut Review, pairs: &'a [Pair<'a>], acceptances: &[Acceptance]) {
    let (old, new, mut hazards) = (claims(pairs, 0), claims(pairs, 1), Vec::<Hazard<'_>>::new());
    for pair in pairs.iter().filter(|pair| !pair.is_unchanged) {
        let found = pair.sides()[1].into_iter().flat_map(|side| &side.report.hazards);
        hazards.extend(found.map(|it| of(pair, it.clone())));
    }
    for (key, claims) in &new {
        let earlier = old.get(key).map_or(&[][..], Vec::as_slice);
        for claim in claims.iter().filter(|it| !it.pair.is_unchanged && (!it.is_of_root() || claims.len() == 1)) {
            let before = earlier.iter().find(|it| it.pair.name == claim.pair.name).or(earlier.first());
            let found = before.into_iter().flat_map(|before| updated(&key.1, before, claim));
            hazards.extend(found.map(|it| of(claim.pair, it)));
        }
        review.claims.extend(contested(earlier, claims));
    }
    for Claim { pair, side, object } in old.iter().filter(|(key, _)| !new.contains_key(*key)).map(|(_, it)| &it[0]) {
        match pair.latest().unwrap_or(side).deployer.departure(object, pair.goes()) {
            Departure::Hazard(fault) => hazards.push(of(pair, fault)),
            Departure::LeftBehind(fault) => review.warnings.push(of(pair, fault).0),
            Departure::Harmless => {}
        }
    }
    hazards.extend(mass_delete(pairs));

    for (hazard, applications) in hazards {
        let covers = |it: &Acceptance, application: &str| {
            let is_meant = |key: &crate::model::DocumentKey| {
                (key.namespace.as_ref().map_or("", Name::as_str), key.name.as_str()) == split(application)
            };
            it.code == hazard.code && it.application.as_ref().is_none_or(is_meant)
        };
        let is_accepted = applications.iter().all(|name| acceptances.iter().any(|it| covers(it, name)));
        if is_accepted { &mut review.accepted } else { &mut review.hazards }.push(hazard);
    }
}

fn of<'a>(pair: &'a Pair<'a>, hazard: impl Into<Diagnostic>) -> Hazard<'a> {
    (Diagnostic { application: Some(pair.name.clone()), ..hazard.into() }, vec![&pair.name])
}

/// An application that cannot be compared is taken to keep the objects that it is known to have.
fn claims<'a>(pairs: &'a [Pair<'a>], at: usize) -> Claims<'a> {
    let mut claims = Claims::new();
    for pair in pairs.iter().filter(|pair| !matches!(pair.presence[at], Presence::Absent)) {
        let rendered = |at: usize| pair.sides()[at].and_then(|side| Some((side, side.manifests.as_deref()?)));
        let Some((side, manifests)) = rendered(at).or_else(|| rendered(1 - at)) else { continue };
        for object in object::unlisted(manifests.objects()) {
            if object::metadata(&object, "name").is_some() {
                let identity = Identity::of(&object, side.namespace, side.catalog);
                claims.entry((pair.cluster, identity)).or_default().push(Claim { pair, side, object });
            }
        }
    }
    claims.values_mut().for_each(|claims| claims.sort_by_key(Claim::is_of_root));
    claims
}

impl Claim<'_> {
    fn is_of_root(&self) -> bool {
        self.side.deployer == Deployer::OfRoot
    }
}

fn updated(identity: &Identity, old: &Claim<'_>, new: &Claim<'_>) -> Vec<Fault> {
    let (Side { deployer, catalog, manifests, .. }, mut findings) = (new.side, Findings::default());
    let is_replaced = deployer.replaces(&new.object) && deletion::lost_with(&old.object).is_none();
    match deployer {
        _ if is_replaced || old.object.same_as(&new.object) => {}
        Deployer::OfRecords if old.pair.name == new.pair.name => {}
        Deployer::OfRecords => {
            let transition = Transition { catalog: (*catalog).clone(), ..Transition::default() };
            let generated = [old.side.generated, new.side.generated];
            findings.hazards = check_handover(identity, [&old.object, &new.object], &transition, generated);
        }
        _ => {
            findings.turn_to(Some(object::label(&new.object)));
            let history = (identity.clone(), &mut Vec::new());
            check_update((&old.object, &new.object), catalog, history, &mut Default::default(), &mut findings);
        }
    }
    if let Some(manifests) = manifests.as_deref().filter(|_| !findings.hazards.is_empty()) {
        secret_lines(manifests).hide_in(&mut findings);
    }
    findings.hazards
}

/// Our own applications in different namespaces may go to different clusters.
fn contested(earlier: &[Claim<'_>], claims: &[Claim<'_>]) -> Option<Diagnostic> {
    let is_new = |claim: &&Claim<'_>| earlier.iter().all(|it| it.pair.name != claim.pair.name);
    claims.iter().filter(|it| !it.is_of_root()).filter(is_new).find_map(|claim| {
        let name = &claim.pair.name;
        let others = claims.iter().filter(|it| !it.is_of_root()).map(|it| &it.pair.name);
        let others = Vec::from_iter(others.filter(|other| *other != name && split(other).0 == split(name).0));
        let label = object::label(&claim.object);
        let message = format!(
            "{label} now belongs both to {name} and to {}. Each would undo the other's changes, and may prune it",
            some_of(&others, 3)
        );
        let fault = Fault { object: Some(label), ..Fault::new(Code::DuplicateObject, message) };
        // Its line is not shown, since nothing here says what else stands on it.
        let fault = Fault { secret: true, ..fault.at(claim.side.defined_at) };
        (!others.is_empty()).then(|| of(claim.pair, fault).0)
    })
}

fn mass_delete<'a>(pairs: &'a [Pair<'a>]) -> Vec<Hazard<'a>> {
    let existed = || pairs.iter().filter(|pair| !matches!(pair.presence[0], Presence::Absent | Presence::Skipped));
    let all = Vec::from_iter(existed().map(|pair| pair.name.as_str()));
    let deleted = Vec::from_iter(existed().filter(|pair| pair.goes()).map(|pair| pair.name.as_str()));
    let hazard = |(namespace, deleted, of): (Option<&str>, Vec<&'a str>, usize)| {
        let message = format!(
            "this removes {} of the {of} applications{}: {}. A file or folder may be missing",
            deleted.len(),
            namespace.map(|it| format!(" in {it}")).unwrap_or_default(),
            some_of(&deleted, 5)
        );
        (Diagnostic::new(Code::MassDelete, message), deleted)
    };
    mass_deletions(&deleted, &all, |name| split(name).0).into_iter().map(hazard).collect()
}
