//! Cutting a file's output into documents, and the little that Helm reads in each: its kind, and whether it is a hook.

use std::ops::Range;

use bstr::ByteSlice;

use super::Rendered;
use manifestry_gotemplate::yaml::{self, Fit, Kind, ShapeReader, Yaml, YamlError};
use manifestry_gotemplate::{Buffer, Mark, Text};
use manifestry_value::limits::{MAX_DOCUMENTS, MAX_NODES};
use manifestry_value::{Code, Extent, Fault, Node, Reading};

/// Kinds that Helm installs first, in its order. The others follow by name.
const INSTALL_ORDER: &str = "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList \
    RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment \
    HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService MutatingWebhookConfiguration \
    ValidatingWebhookConfiguration";

/// What a document counts for besides its content, so that there are never more than of our own.
const DOCUMENT: Extent = Extent { nodes: MAX_NODES / MAX_DOCUMENTS, bytes: 0 };

pub struct Document {
    /// Its file, such as `shop/charts/redis/templates/service.yaml`.
    pub path: String,
    pub text: Text,
    kind: manifestry_value::Text,
    /// When Helm would run it; empty unless it is a hook.
    pub hooks: Vec<Hook>,
    /// Empty unless the request keeps them.
    pub objects: Vec<Node>,
    /// A file of `crds/` has none.
    pub(super) parsed: Option<Parsed>,
}

self_cell::self_cell! {
    /// The text that was read, and the tree that borrows from it.
    pub(super) struct Parsed {
        owner: Text,
        #[covariant]
        dependent: Yaml,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    Install,
    Upgrade,
    Delete,
    Rollback,
    Test,
}

impl Hook {
    fn parse(name: &str) -> Option<Self> {
        Some(match name.trim().to_lowercase().as_str() {
            "pre-install" | "post-install" => Self::Install,
            "pre-upgrade" | "post-upgrade" => Self::Upgrade,
            "pre-delete" | "post-delete" => Self::Delete,
            "pre-rollback" | "post-rollback" => Self::Rollback,
            "test" | "test-success" => Self::Test,
            _ => return None,
        })
    }
}

/// Helm cuts at every `---` that starts a line, whatever follows it, and takes the white space around it along.
pub(super) fn split(text: &Text) -> impl Iterator<Item = Part> {
    ranges(text).map(|part| {
        let line_end = text.bytes()[part.end..].find_byte(b'\n').map_or(text.len(), |length| part.end + length + 1);
        let cut = text.pieces(part.end..line_end).find(|piece| piece.mark.is_raw());
        Part { text: text.slice(part), cut_value: cut.map_or(Mark::NONE, |piece| piece.mark) }
    })
}

pub(super) struct Part {
    text: Text,
    /// The mark of a user's string that the cut went through.
    cut_value: Mark,
}

pub(super) fn ranges(text: &Text) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.bytes();
    let after_space = |at: usize| bytes.len() - bytes[at..].trim_start_with(char::is_whitespace).len();
    let first = after_space(0);
    let mut next = Some(if bytes[first..].starts_with(b"---") { after_space(first + 3) } else { first });
    let parts = std::iter::from_fn(move || {
        let at = next?;
        let length = memchr::memmem::find(&bytes[at..], b"\n---");
        next = length.map(|length| after_space(at + length + 4));
        Some(at..length.map_or(bytes.len(), |length| at + bytes[at..at + length].trim_ascii_end().len()))
    });
    parts.filter(|part| !part.is_empty())
}

/// As it is printed, and so as kubectl reads it: the line end is part of a block scalar that comes last.
fn with_line_end(Part { text, cut_value }: &Part) -> Text {
    let mut printed = Buffer::with_capacity(text.len() + 1);
    printed.push_text(text);
    // It stands for the rest of such a string, which the comparison then misses.
    printed.push_marked("\n", *cut_value);
    printed.finish()
}

pub(super) fn sort(documents: &mut [Document]) {
    let rank = |kind: &str| INSTALL_ORDER.split(' ').position(|known| known == kind).unwrap_or(usize::MAX);
    documents.sort_by_cached_key(|document| (rank(&document.kind), document.kind.clone()));
}

impl Rendered {
    /// A file of `crds/`, which Helm prints unread.
    pub(super) fn read_file(
        &self,
        path: String,
        text: Text,
        keeps_objects: bool,
        extent: &mut Extent,
    ) -> Result<Document, Fault> {
        let mut objects = Vec::new();
        for part in split(&text).take_while(|_| keeps_objects) {
            let printed = with_line_end(&part);
            let (tree, _) = self.parse(&path, &printed, None, extent)?;
            objects.extend(self.objects(&path, &tree, &printed, &Default::default(), None));
        }
        Ok(Document { path, text, kind: manifestry_value::Text::default(), hooks: Vec::new(), objects, parsed: None })
    }

    /// Nothing for a hook of a kind that Helm does not know, which it drops.
    pub(super) fn read_document(
        &self,
        path: &str,
        part: Part,
        keeps_objects: bool,
        shapes: Option<&ShapeReader<'_>>,
        extent: &mut Extent,
        warnings: &mut Vec<Fault>,
    ) -> Result<Option<Document>, Fault> {
        let read = if keeps_objects { with_line_end(&part) } else { part.text.clone() };
        let mut fit = None;
        let parsed = Parsed::try_new(read, |read| {
            let (tree, own) = self.parse(path, read, shapes, extent)?;
            fit = own;
            Ok::<_, Fault>(tree)
        })?;
        let (read, tree) = (parsed.borrow_owner(), parsed.borrow_dependent());
        let (kind, hooks) = head(tree).map_err(|error| self.bad_output(path, read, &error, "what Helm cannot read"))?;
        let Some(hooks) = hooks.iter().flat_map(|names| names.split(',')).map(Hook::parse).collect() else {
            warnings.push(self.unknown_hook(path, tree, read));
            return Ok(None);
        };
        let (alterations, found) = self.compare(path, tree, read);
        warnings.extend(found);
        let objects = if keeps_objects { self.objects(path, tree, read, &alterations, fit) } else { Vec::new() };
        Ok(Some(Document { path: path.to_owned(), text: part.text, kind, hooks, objects, parsed: Some(parsed) }))
    }

    fn unknown_hook(&self, path: &str, tree: &Yaml<'_>, text: &Text) -> Fault {
        let metadata = |name: &str| field(field(tree, "metadata")?, name);
        let hook = metadata("annotations").and_then(|all| field(all, "helm.sh/hook"));
        let shown = |node: Option<&Yaml<'_>>| {
            let masked = node.map(|node| text.slice(node.range.clone()).masked()).unwrap_or_default();
            masked.trim_matches(['"', '\'']).to_owned()
        };
        let message = format!(
            "{}/{} in {path} is left out, as Helm leaves it out: its `helm.sh/hook` is `{}`, and Helm knows no such hook",
            shown(field(tree, "kind")),
            shown(metadata("name")),
            shown(hook),
        );
        let origin = hook.and_then(|hook| self.provenance(text, hook.range.clone()).templates.into_iter().next());
        Fault { origin, ..Fault::new(Code::HelmHook, message) }
    }

    pub(super) fn parse<'t>(
        &self,
        path: &str,
        text: &'t Text,
        shapes: Option<&ShapeReader<'_>>,
        extent: &mut Extent,
    ) -> Result<(Yaml<'t>, Option<Fit>), Fault> {
        extent.add(DOCUMENT).map_err(|_| too_much_output(path))?;
        let not_text = |error: std::str::Utf8Error| YamlError {
            fault: Fault::new(Code::Syntax, "this is not UTF-8"),
            at: error.valid_up_to(),
        };
        let string = str::from_utf8(text.bytes()).map_err(not_text);
        let tree = string.and_then(|string| yaml::read_shaped(shapes, (text, string), &self.marks, extent));
        tree.map_err(|error| self.bad_output(path, text, &error, "text that is not YAML"))
    }

    /// Points at the template line that printed the bad text, and shows that text.
    fn bad_output(&self, path: &str, text: &Text, error: &YamlError, what: &str) -> Fault {
        const SHOWN_BEFORE: usize = 2;
        const WIDTH: usize = 160;
        let bytes = text.bytes();
        let at = error.at.min(bytes.trim_ascii_end().len().saturating_sub(1));
        let end = bytes[at..].find_byte(b'\n').map_or(bytes.len(), |length| at + length);
        let mut starts: Vec<usize> =
            memchr::memrchr_iter(b'\n', &bytes[..at]).map(|at| at + 1).chain([0]).take(SHOWN_BEFORE + 1).collect();
        let line = starts[0]..end;
        starts.reverse();
        let mut fault = match text.slice(line.clone()).holds_secret() {
            true => Fault::new(error.fault.code, format!("{path} prints {what}, on a line with a secret")),
            false => error.to_fault(&format!("{path} prints {what}")),
        };
        for start in starts {
            let length = bytes[start..end].find_byte(b'\n').unwrap_or(end - start).min(WIDTH);
            fault.message += &format!("\nprinted: {}", text.slice(start..start + length).masked());
        }
        if let Some((value, _)) = self.provenance(text, line).values.first() {
            fault.message += &format!("\nthe line holds the value from {}", value.origin);
        }
        Fault { origin: self.provenance(text, at..at + 1).templates.into_iter().next(), ..fault }
    }
}

fn too_much_output(path: &str) -> Fault {
    Fault::new(
        Code::LimitExceeded,
        format!("with {path}, the output is past the limit of 100,000 documents or 5,000,000 nodes"),
    )
}

/// The kind, and the names in the hook annotation.
fn head(root: &Yaml<'_>) -> Result<(manifestry_value::Text, Option<manifestry_value::Text>), YamlError> {
    let wrong = |node: &Yaml<'_>, message: String| YamlError {
        fault: Fault::new(Code::TypeMismatch, message),
        at: node.range.start,
    };
    let map = |node: &Yaml<'_>, name: &str| match (&node.kind, node.reading()) {
        (Kind::Map(_), _) | (_, Some(Reading::Null)) => Ok(()),
        _ => Err(wrong(node, format!("{name} must be a map"))),
    };
    let text = |node: &Yaml<'_>, name: &str| {
        node.reading()
            .map(|reading| yaml::as_string(Some(reading)))
            .ok_or_else(|| wrong(node, format!("{name} must be a string")))
    };
    map(root, "a document")?;
    field(root, "apiVersion").map(|node| text(node, "`apiVersion`")).transpose()?;
    let kind = field(root, "kind").map(|node| text(node, "`kind`")).transpose()?.unwrap_or_default();
    let Some(metadata) = field(root, "metadata") else { return Ok((kind, None)) };
    map(metadata, "`metadata`")?;
    field(metadata, "name").map(|node| text(node, "`metadata.name`")).transpose()?;
    let Some(annotations) = field(metadata, "annotations") else { return Ok((kind, None)) };
    map(annotations, "`metadata.annotations`")?;
    let (mut hooks, mut seen) = (None, std::collections::HashSet::new());
    for (key, node) in annotations.entries().rev().filter(|(key, _)| seen.insert(yaml::key_text(key))) {
        let value = text(node, "an annotation")?;
        hooks = hooks.or((key.reading() == Some(Reading::String("helm.sh/hook"))).then_some(value));
    }
    Ok((kind, hooks))
}

/// Go finds a field in any case.
fn field<'y, 'a>(map: &'y Yaml<'a>, name: &str) -> Option<&'y Yaml<'a>> {
    map.entries()
        .rev()
        .find(|(key, _)| matches!(&key.kind, Kind::Scalar(key, _) if key.eq_ignore_ascii_case(name)))
        .map(|(_, value)| value)
}
