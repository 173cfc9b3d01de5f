//! From the documents to the objects, with their secrets put back and their origins in the repository's files.

use std::sync::Arc;

use super::{PLACEHOLDER, unescaped};
use crate::model::{Finding, Prerendered, Provenance, Spec, identify};
use crate::render::input::library::{self, Library};
use crate::render::stages::run::App;
use manifestry_value::{Code, Failed, Fault, Findings, Key, Node, Origin, Source, Value};

/// As many as any render lists.
const MOST_ERRORS: usize = 1000;

struct Unpacker<'a> {
    provenance: &'a Provenance,
    /// One for each of its files. They have no text, since the repository's is not stored.
    files: Vec<Arc<Source>>,
    secrets: Option<&'a Node>,
    fields: std::slice::Iter<'a, Vec<usize>>,
}

/// Reports what the client found. The faults that it gives are the reasons never to deliver the objects.
pub(in crate::render) fn unpack(
    prerendered: &Prerendered,
    app: App<'_>,
    library: &dyn Library,
    findings: &mut Findings,
) -> Result<(Vec<Node>, Vec<Fault>), Failed> {
    let Prerendered { secrets, errors, history_only, objects, provenance, .. } = prerendered;
    findings.turn_to(None);
    let set = findings.check(secrets.as_ref().map(|it| library::find(it, app, library)).transpose())?;
    let secrets = set.flatten().and_then(|set| match &set.document.spec {
        Spec::ParameterSet { values, .. } => Some(values),
        _ => None,
    });
    // The files are the application's to show, but are in none of its revisions.
    let whole = Source::of("");
    identify(&whole, &app.document.key, false);
    let files = Vec::from_iter(provenance.files.iter().map(|file| Source::new("", Some(file.as_str().into()), 0)));
    files.iter().for_each(|file| file.assign_chart(&whole));

    let mut unpacker = Unpacker { provenance, files, secrets, fields: provenance.fields.iter() };
    let objects = findings.check(objects.iter().map(|object| unpacker.node(object)).collect())?;
    // No stand-in can have caused these, so no suppression applies.
    let spots = provenance.errors.iter().copied().chain(std::iter::repeat(None));
    findings.errors.extend(errors.iter().zip(spots).take(MOST_ERRORS).map(|(it, spot)| unpacker.fault(it, spot)));
    for (warning, spot) in &provenance.warnings {
        findings.turn_to(None);
        findings.warn(unpacker.fault(warning, *spot));
    }
    Ok((objects, history_only.iter().take(MOST_ERRORS).map(|it| unpacker.fault(it, None)).collect()))
}

impl Unpacker<'_> {
    /// The last step of each field's `via` is its place in the stored documents, by which it gets its credit.
    fn node(&mut self, node: &Node) -> Result<Node, Fault> {
        if Prerendered::is_field(node) {
            let mut field = self.secret(node.text(), &node.origin)?.unwrap_or_else(|| node.clone());
            let spots = self.fields.next().into_iter().flatten().take(Provenance::MOST_STEPS);
            let mut steps = spots.filter_map(|spot| self.origin(*spot));
            if let Some(written) = steps.next() {
                let stored = std::mem::replace(&mut field.origin, written);
                field.trail_mut().via.extend(steps.chain([stored]));
            }
            return Ok(field);
        }
        let mut entries = Vec::new();
        for (key, value) in node.entries() {
            let (secret, value) = (self.secret(Some(key.as_str()), &key.origin)?, self.node(value)?);
            let text = secret.as_ref().map_or(key.as_str(), |it| it.text().unwrap_or_default());
            entries.push((Key { secret: key.secret || secret.is_some(), ..Key::new(text, &value.origin) }, value));
        }
        let value = match &node.value {
            Value::List(items) => {
                Value::List(Arc::new(items.iter().map(|it| self.node(it)).collect::<Result<_, _>>()?))
            }
            _ => Value::Map(Arc::new(entries.into_iter().collect())),
        };
        let whole = Node::new(value, node.origin.clone());
        let origin = whole.children().next().map_or(&node.origin, |first| &first.origin).clone();
        Ok(Node::new(whole.value, origin))
    }

    /// What `text` stands for, if it is a placeholder.
    fn secret(&self, text: Option<&str>, at: &Origin) -> Result<Option<Node>, Fault> {
        let Some(name) = text.and_then(|text| text.strip_prefix(PLACEHOLDER)) else { return Ok(None) };
        let stored = self.secrets.and_then(|secrets| secrets.get(name)).filter(|it| it.as_scalar().is_some());
        let message = "this is a placeholder, and the set that `secrets` names has no value for it; apply both again";
        let mut secret = unescaped(stored.ok_or_else(|| Fault::new(Code::NotFound, message).at(at))?);
        secret.mark_secret();
        Ok(Some(secret))
    }

    fn origin(&self, spot: usize) -> Option<Origin> {
        let (file, line, column) = *self.provenance.spots.get(spot)?;
        Some(Origin { source: self.files.get(file)?.clone(), line, column })
    }

    fn fault(&self, Finding { code, message, object, path }: &Finding, spot: Option<usize>) -> Fault {
        let origin = spot.and_then(|spot| self.origin(spot));
        Fault { origin, object: object.clone(), path: path.clone(), ..Fault::new(*code, message) }
    }
}
