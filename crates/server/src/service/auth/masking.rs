//! What a caller may not see, beyond the secrets that the engine has already masked.

use std::collections::HashMap;
use std::sync::Arc;

use crate::service::{Caller, Error, Format, Result, Scope};
use manifestry_engine::model::{
    Details, Diagnostic, DocumentKey, Location, Name, Permission, Record, RecordInput, Report, Revision, Secrecy,
};
use manifestry_engine::render::{ExplainedField, Input};
use manifestry_value::{Extent, MASK, Node, Owner, Source};

/// Stands for a value from a namespace that the caller cannot read.
const HIDDEN: &str = "(hidden)";

/// All that is secret in a revision's text. `gained` is what it does not say itself.
pub fn secrecy_of(revision: &Revision, gained: Secrecy) -> Secrecy {
    if revision.sensitive { Secrecy::all() } else { gained }
}

/// The tree of a stored text with its secrets masked, if it has any.
pub fn masked_tree(source: &Arc<Source>, secrecy: &Secrecy) -> Result<Option<Node>> {
    if secrecy.is_empty() {
        return Ok(None);
    }
    let mut root = parse(source)?;
    secrecy.replace(&mut root, |_, secret| Node::string(MASK, &secret.origin)).map_err(Report::from)?;
    Ok(Some(root))
}

fn parse(source: &Arc<Source>) -> Result<Node> {
    manifestry_value::parse(source, &mut Extent::default()).map_err(Error::unreadable)
}

/// `hidden` is what the caller may not see.
pub fn document_text(text: String, hidden: &Secrecy, format: Format) -> Result<String> {
    if hidden.is_empty() && format == Format::Yaml {
        return Ok(text);
    }
    let source = Source::of(text);
    let root = masked_tree(&source, hidden)?.map_or_else(|| parse(&source), Ok)?;
    Ok(match format {
        Format::Yaml => root.to_yaml_as_written().map_err(Report::from)?,
        Format::Json => root.to_json_as_written(),
    })
}

/// A parsed revision with more of its values secret. The errors of one that does not parse may quote those.
pub fn with_secrecy(parsed: Result<Arc<Input>, Report>, secrecy: &Secrecy) -> Result<Arc<Input>, Report> {
    match parsed {
        parsed if secrecy.is_empty() => parsed,
        Ok(input) => input.with_secrecy(secrecy).map(Arc::new),
        Err(mut report) => {
            let quoting = report.errors.iter_mut().chain(&mut report.warnings);
            for (message, source) in quoting.filter_map(|it| Some((&mut it.message, it.source.as_mut()?))) {
                *message =
                    format!("{} cannot be read here; it holds secrets, so the reason is not shown", source.document);
                (source.text, source.text_column) = (None, None);
            }
            Err(report)
        }
    }
}

pub fn application_name(key: &DocumentKey) -> String {
    format!("{}/{}", key.namespace.as_ref().map_or("", Name::as_str), key.name)
}

/// Says which application each diagnostic is about. Of one that the caller cannot read, only codes are left.
pub fn about_application(caller: &Caller, key: &DocumentKey, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let name = application_name(key);
    let mut shown = diagnostics(caller, found);
    if !caller.may_on(Permission::Read, key) {
        let message = format!("{name} would no longer render; a reader of its namespace can see why");
        shown = shown.into_iter().map(|diagnostic| Diagnostic::new(diagnostic.code, &message)).collect();
        shown.dedup();
    }
    shown.iter_mut().for_each(|diagnostic| diagnostic.application = Some(name.clone()));
    shown
}

pub fn diagnostics(caller: &Caller, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    for diagnostic in &mut found {
        let Some(source) = &mut diagnostic.source else { continue };
        // What is in an object belongs to the caller's own manifests. Any other value may never get there.
        if hide_line(caller, source) && diagnostic.object.is_none() {
            diagnostic.message = format!("the cause is in {}; a reader of its namespace can see it", source.document);
            diagnostic.path = None;
        }
    }
    found
}

/// `details` are those stored with `record`.
pub fn details(caller: &Caller, record: &Record, mut details: Details) -> Details {
    let owners = owners(record);
    let warned = details
        .warnings
        .iter_mut()
        .chain(&mut details.accepted)
        .chain(&mut details.faults)
        .filter_map(|warning| warning.source.as_mut());
    for source in warned.chain(details.conversions.iter_mut().map(|conversion| &mut conversion.source)) {
        source.owner = owners.get(&source.document).cloned().unwrap_or_default();
    }
    for conversion in details.conversions.iter_mut().filter(|conversion| conversion.object.is_none()) {
        if hide_line(caller, &mut conversion.source) {
            (conversion.path, conversion.value) = (HIDDEN.into(), HIDDEN.into());
        }
    }
    Details {
        warnings: diagnostics(caller, details.warnings),
        accepted: diagnostics(caller, details.accepted),
        faults: diagnostics(caller, details.faults),
        ..details
    }
}

/// A stored location has only its document's name. Whose that is, the record's inputs say.
fn owners(record: &Record) -> HashMap<String, Owner> {
    let stored = record.inputs.iter().filter_map(RecordInput::stored);
    let stored = stored.map(|(key, _)| (key.to_string(), Owner::Namespace(key.namespace.map(|it| it.as_str().into()))));
    stored.chain(record.body().map(|_| (Location::UNNAMED.into(), Owner::Render))).collect()
}

pub fn error(caller: &Caller, mut error: Error) -> Error {
    if let Error::Rejected(rejection) = &mut error {
        for found in [&mut rejection.report.errors, &mut rejection.report.warnings] {
            *found = diagnostics(caller, std::mem::take(found));
        }
    }
    error
}

/// The value itself is part of the caller's own manifests. What it overrode is not.
pub fn explained(caller: &Caller, field: &mut ExplainedField) {
    for source in field.via.iter_mut().chain([&mut field.source]) {
        hide_line(caller, source);
    }
    for overridden in &mut field.overrode {
        if hide_line(caller, &mut overridden.source) {
            overridden.value = HIDDEN.into();
        }
    }
}

/// Drops a source line unless the caller is known to be allowed it, and says whether it did.
fn hide_line(caller: &Caller, source: &mut Location) -> bool {
    let may_read = |scope| caller.may(Permission::Read, scope);
    let allowed = match &source.owner {
        Owner::Render => true,
        Owner::Namespace(None) => may_read(Scope::Anywhere),
        Owner::Namespace(Some(namespace)) => {
            Name::parse(namespace).is_ok_and(|namespace| caller.may(Permission::Read, Scope::Namespace(&namespace)))
        }
        Owner::Unknown => may_read(Scope::Everywhere),
    };
    if !allowed {
        (source.text, source.text_column) = (None, None);
    }
    !allowed
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::service::Requester;
    use manifestry_engine::model::Checkpoint;
    use manifestry_value::{Code, Fault, Origin};

    fn seen_by(namespace: &str, found: &[Diagnostic]) -> String {
        let grants = json!([{"namespaces": [namespace], "permissions": ["read"]}]);
        let grants = serde_json::from_value::<Vec<_>>(grants).unwrap().into();
        json!(diagnostics(&Caller::new(Requester::new("reader".into()), grants, Checkpoint::EMPTY), found.to_vec()))
            .to_string()
    }

    #[test]
    fn a_stored_text_that_no_longer_parses_stays_in_its_namespace() {
        let text = "kind: Component\nspec:\n  theirs: !unknown 1\n";
        let errors = Input::from_revision(text, Some(&"platform".parse().unwrap()), 1).unwrap_err().errors;
        assert!(seen_by("platform", &errors).contains("theirs"));
        assert!(!seen_by("team", &errors).contains("theirs"));
    }

    #[test]
    fn a_line_of_no_known_owner_is_hidden_whatever_its_file_is_called() {
        for file in ["theirs.yaml", "Component/team/web"] {
            let source = Source::new("line: 1", Some(file.into()), 0);
            source.declare_open();
            let errors = [Fault::new(Code::Syntax, "about the line").at(&Origin::start_of(&source)).into()];
            assert!(seen_by("*", &errors).contains("line: 1"));
            assert!(!["line: 1", "about the line"].iter().any(|part| seen_by("team", &errors).contains(part)));
        }
    }
}
