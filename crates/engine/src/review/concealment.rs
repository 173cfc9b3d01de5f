//! A plain value that reaches a Secret is a secret wherever else it stands: in the application's other objects, and in
//! the Application, HelmRelease or ConfigMap that hands it down.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::gitops::{Application, Walk};
use crate::render::{Manifests, SecretSources, object, replace_word};
use manifestry_value::{MASK, Node, Position, Text, Value};

/// A shorter text stands in many others by chance. It is masked only where it stands alone, or is known by its origin.
const TELLING: usize = 8;

/// Values that reach a Secret.
#[derive(Default, Clone)]
pub(super) struct Passed {
    positions: HashSet<Position>,
    texts: HashSet<Text>,
}

impl Passed {
    pub fn add(&mut self, value: &Node, sources: &SecretSources) {
        if sources.has(value, false) {
            self.positions.insert(value.origin.position());
            self.texts.extend(value.text().map(Text::from));
        }
    }

    /// In the objects of the application that has the Secret.
    pub fn conceal_in(&self, manifests: &mut Cow<'_, Manifests>) {
        self.edit(manifests, |_| true, &mut |node| {
            let mut is_secret = node.text().is_some_and(|text| {
                self.texts.iter().any(|secret| secret.len() >= TELLING && text.contains(secret.as_str()))
            });
            node.each_position(&mut |position| is_secret |= self.positions.contains(&position));
            is_secret |= node.trail().iter().flat_map(|it| &it.via).any(|it| self.positions.contains(&it.position()));
            if is_secret {
                node.mark_secret();
            }
        });
    }

    /// Values often come as one long text, of which the other lines are worth reading.
    fn conceal_in_carriers(&self, manifests: &mut Cow<'_, Manifests>, is_carrier: impl Fn(&Node) -> bool) {
        self.edit(manifests, is_carrier, &mut |node| {
            let Value::Scalar(scalar) = &mut node.value else { return };
            let lines = self.texts.iter().flat_map(|secret| secret.lines()).map(str::trim);
            let without = |text: String, line: &str| match line.len() >= TELLING {
                true => text.replace(line, MASK),
                false => replace_word(&text, line, MASK),
            };
            let masked = lines.fold(scalar.text.to_string(), without);
            // A text may spell the value with escapes.
            let may_be_escaped =
                self.texts.iter().any(|it| it.contains(['\\', '"', '\'']) && !scalar.text.contains(it.as_str()));
            match scalar.text.contains('\n') {
                true if may_be_escaped && !self.texts.iter().any(|it| it.contains('\n')) => scalar.secret = true,
                true => scalar.text = masked.into(),
                false => scalar.secret |= masked != scalar.text,
            }
        });
    }

    /// Visits the scalars of the chosen objects, but for those that say which object it is.
    fn edit(
        &self,
        manifests: &mut Cow<'_, Manifests>,
        is_chosen: impl Fn(&Node) -> bool,
        visit: &mut impl FnMut(&mut Node),
    ) {
        if self.texts.is_empty() {
            return;
        }
        let mut objects = manifests.objects().to_vec();
        for object in objects.iter_mut().filter(|it| is_chosen(it)) {
            let named = [object.get("apiVersion"), object.get("kind"), object::name(object)];
            let named = named.into_iter().chain([object::metadata(object, "namespace")]).flatten();
            let named =
                Vec::from_iter(named.filter_map(|it| Some((it.origin.position(), it.as_scalar()?.text.clone()))));
            object.for_each_mut(&mut |node| {
                if node.as_scalar().is_some_and(|it| !named.contains(&(node.origin.position(), it.text.clone()))) {
                    visit(node);
                }
            });
        }
        if let Ok(edited) = Manifests::new(objects) {
            *manifests = Cow::Owned(edited);
        }
    }
}

/// The manifests of each application of a walk, in its order, as they may be shown once they are masked.
pub fn concealed(walk: &Walk) -> Vec<Option<Cow<'_, Manifests>>> {
    let [manifests] = concealed_in([walk]);
    manifests
}

/// What is secret in one of the walks is so in all.
pub(super) fn concealed_in<const N: usize>(walks: [&Walk; N]) -> [Vec<Option<Cow<'_, Manifests>>>; N] {
    let mut passed = HashMap::<String, Passed>::new();
    for application in walks.iter().flat_map(|walk| &walk.applications).filter(|it| !it.charts.is_empty()) {
        let objects = application.manifests.as_ref().map_or(&[][..], Manifests::objects);
        let (sources, own) =
            (SecretSources::of(objects, &Default::default()), passed.entry(application.id()).or_default());
        let layers = application.charts.iter().flat_map(|chart| &chart.values);
        layers.for_each(|layer| layer.for_each(&mut |value| own.add(value, &sources)));
    }
    passed.retain(|_, it| !it.texts.is_empty());
    walks.map(|walk| {
        let mut all = Vec::from_iter(walk.applications.iter().map(|it| it.manifests.as_ref().map(Cow::Borrowed)));
        let places = HashMap::<_, _>::from_iter(walk.applications.iter().map(Application::id).zip(0_usize..));
        for (at, application) in walk.applications.iter().enumerate() {
            let Some(passed) = passed.get(&application.id()) else { continue };
            all[at].iter_mut().for_each(|own| passed.conceal_in(own));
            let mut child = application;
            for _ in 0..places.len() {
                let Some(&parent) = child.parent.as_ref().and_then(|id| places.get(id)) else { break };
                all[parent].iter_mut().for_each(|it| passed.conceal_in_carriers(it, |object| defines(object, child)));
                child = &walk.applications[parent];
            }
            let has_values = |object: &Node| is_source_of_values(object, application);
            let of_cluster = all.iter_mut().zip(&walk.applications).filter(|(_, it)| it.cluster == application.cluster);
            for manifests in of_cluster.filter_map(|(it, _)| it.as_mut()) {
                if manifests.objects().iter().any(|it| has_values(it) || is_definition(it, application)) {
                    passed.conceal_in_carriers(manifests, |it| has_values(it) || is_definition(it, application));
                }
            }
        }
        all
    })
}

/// A set does not say which applications it made.
fn defines(object: &Node, application: &Application) -> bool {
    is_definition(object, application) || object.text_at("kind") == Some("ApplicationSet")
}

fn is_definition(object: &Node, application: &Application) -> bool {
    let definition = &application.definition;
    object.text_at("kind") == definition.text_at("kind") && name(object) == name(definition)
}

fn is_source_of_values(object: &Node, application: &Application) -> bool {
    let sources = application.definition.get("spec").and_then(|it| it.get("valuesFrom")).map_or(&[][..], Node::items);
    object.text_at("kind") == Some("ConfigMap") && sources.iter().any(|it| it.text_at("name") == name(object))
}

fn name(object: &Node) -> Option<&str> {
    object::name(object)?.text()
}
