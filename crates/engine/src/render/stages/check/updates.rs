//! What a cluster that runs the record before would say of this one, and which objects come and go.

use foldhash::HashMap;

use super::immutable::{self, Refusal, is_rewritten};
use super::outline::Outline;
use crate::model::{Digest, Superseded};
use crate::render::object::{self, Identity};
use crate::render::{Manifests, deletion};
use crate::schema::crd::Patterns;
use crate::schema::kubernetes::rules::{Step, updates_of};
use crate::schema::{Catalog, ObjectType};
use manifestry_value::{Budget, Code, Fault, Findings, Node};

/// The manifests of an application's record before.
pub trait Previous {
    fn yaml(&self) -> &str;
    /// Parsing them costs about as much as a render, and few changes need it.
    fn objects(&self) -> &[Node];
    /// Whether they are the objects of a live release that is being taken over, and no record of ours.
    fn is_live(&self) -> bool;
    fn superseded(&self) -> Vec<Superseded>;
}

/// How a render's objects follow from those of the record before.
///
/// An object that leaves is no hazard yet, since another application of the same write may take it over.
#[derive(Debug, Clone, Default)]
pub struct Transition {
    /// As the record before had them.
    pub departed: Vec<(Identity, Node)>,
    /// A Secret comes with its tree, whose origins say which of its values a user gave.
    pub arrived: Vec<(Identity, Option<Node>)>,
    /// For the new record to keep.
    pub superseded: Vec<Superseded>,
    /// The types of the objects that arrive.
    pub(crate) catalog: Catalog,
}

/// Compares one application's objects with earlier ones.
pub(crate) struct Comparison<'a> {
    pub catalog: &'a Catalog,
    /// The application's document.
    pub application: &'a Node,
    /// Where an object that names no namespace is taken to be.
    pub namespace: &'a str,
    /// Whether the application names that namespace as its target.
    pub is_targeted: bool,
}

impl Comparison<'_> {
    /// For an application with no record before.
    pub fn first(&self, objects: &[Node]) -> Transition {
        let arrived = object::unlisted(objects).iter().map(|object| self.arrival(object)).collect();
        Transition { arrived, catalog: self.catalog.clone(), ..Transition::default() }
    }

    pub fn with(&self, previous: &dyn Previous, manifests: &Manifests, findings: &mut Findings) -> Transition {
        let mut superseded = previous.superseded();
        if let Some(count) = count_if_plainly_allowed(previous.yaml(), manifests, self.catalog) {
            return Transition { superseded, ..self.first(&manifests.objects()[count..]) };
        }
        let before = object::unlisted(previous.objects());
        let mut single = HashMap::<_, Vec<usize>>::default();
        for (index, object) in before.iter().enumerate().rev() {
            single.entry(self.identity(object)).or_default().push(index);
        }
        let (mut arrived, mut work) = (Vec::new(), Default::default());
        for new in &object::unlisted(manifests.objects()) {
            match single.get_mut(&self.identity(new)).and_then(Vec::pop).map(|index| &before[index]) {
                Some(old) if object::metadata(new, "name").is_none() || old.same_as(new) => {}
                Some(old) => {
                    findings.turn_to(Some(object::label(new)));
                    self.moved(old, new).filter(|_| !previous.is_live()).into_iter().for_each(|it| findings.hazard(it));
                    check_update((old, new), self.catalog, (self.identity(new), &mut superseded), &mut work, findings);
                }
                None => arrived.push(self.arrival(new)),
            }
        }
        findings.turn_to(None);
        let mut gone = Vec::from_iter(single.into_values().flatten());
        gone.sort_unstable();
        let departed = Vec::from_iter(gone.into_iter().map(|at| (self.identity(&before[at]), before[at].clone())));
        superseded.retain(|it| departed.iter().all(|(object, _)| object.digest() != it.object));
        Transition { departed, arrived, superseded, catalog: self.catalog.clone() }
    }

    fn identity(&self, object: &Node) -> Identity {
        Identity::of(object, self.namespace, self.catalog)
    }

    fn arrival(&self, object: &Node) -> (Identity, Option<Node>) {
        (self.identity(object), object::is_secret(object).then(|| object.clone()))
    }

    /// `old` and `new` have one identity, so a namespace that only `new` names is the application's.
    fn moved(&self, old: &Node, new: &Node) -> Option<Fault> {
        let namespace = object::metadata(new, "namespace").filter(|_| object::metadata(old, "namespace").is_none())?;
        let is_implied = namespace.is_default() || namespace.origin.source.is_in_chart();
        let message = format!(
            "it named no namespace, and now gets `{}`. Whoever applied it may have put it elsewhere, and would then \
             get a second one; write the namespace that it runs in as the application's `targetNamespace`",
            self.namespace
        );
        (is_implied && !self.is_targeted && self.catalog.is_namespaced(new))
            .then(|| Fault::new(Code::Moved, message).at(&self.application.origin).path("metadata.namespace"))
    }
}

/// Reports the changes that the cluster would refuse, and notes the values that they replace in `superseded`.
pub(crate) fn check_update(
    (old, new): (&Node, &Node),
    catalog: &Catalog,
    (identity, superseded): (Identity, &mut Vec<Superseded>),
    work: &mut (Patterns, Budget),
    findings: &mut Findings,
) {
    let is_replaced = deletion::is_replaced(new) || deletion::removes_itself(old);
    let loss = deletion::lost_with(old);
    if is_replaced && loss.is_none() {
        return;
    }
    for Refusal { fault, field, digests: [before, after] } in immutable::refusals(old, new, catalog.type_of(new), work)
    {
        let (object, problem) = (identity.digest(), &fault.message);
        let field = Digest::of(field);
        if let Some(lost) = loss.filter(|_| is_replaced) {
            let message = format!("{problem}, and the object is marked to be replaced, which deletes {lost}");
            findings.hazard(Fault { code: Code::DataLoss, message, ..fault });
        } else if superseded.contains(&Superseded { object, field, value: after }) {
            superseded.retain(|it| (it.object, it.field) != (object, field));
            let message = format!(
                "{problem}, but this is its value from before an accepted change. A cluster that refused that change \
                 still has this value, and needs nothing more"
            );
            findings.warn(Fault { code: Code::ImmutableField, message, ..fault });
        } else {
            // A plan could test its guesses against the digest of a secret.
            if !fault.secret && (!object::is_secret(new) || fault.path.as_deref() == Some("type")) {
                superseded.push(Superseded { object, field, value: before });
            }
            let advice =
                if loss.is_some() { "Keep the field as it is" } else { "Keep the field, or rename the object" };
            let message = format!(
                "{problem}, so a cluster that has the value before will refuse this object, and apply the others. {advice}"
            );
            findings.hazard(Fault { code: Code::ImmutableField, message, ..fault });
        }
    }
}

/// How many objects there were before, if the texts alone show that each is still in its place, and unchanged wherever
/// a rule looks.
fn count_if_plainly_allowed(previous: &str, manifests: &Manifests, catalog: &Catalog) -> Option<usize> {
    const IDENTITY: [&[Step]; 2] =
        [&[Step::Fields("apiVersion|kind")], &[Step::Fields("metadata"), Step::Fields("name|generateName|namespace")]];
    let mut now = Outline::of_each(manifests.yaml()).zip(manifests.objects());
    let is_allowed = Outline::of_each(previous).all(|old| {
        let Some((new, object)) = now.next() else { return false };
        old == new
            || !IDENTITY.iter().any(|steps| is_rewritten(old, new, steps))
                && match catalog.type_of(object) {
                    ObjectType::BuiltIn(root) => {
                        !updates_of(root.name, root.release.minor).any(|rule| is_rewritten(old, new, &rule.path.steps))
                    }
                    ObjectType::Custom(version) => !version.has_rules(),
                    _ => object.get("items").is_none(),
                }
    });
    is_allowed.then(|| manifests.objects().len() - now.count())
}
