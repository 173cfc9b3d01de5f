//! `configMapGenerator` and `secretGenerator`.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::absorb::{Behavior, absorb};
use super::sources::{self, Datum};
use crate::kustomize::objects::{Resource, Set, generated};
use crate::kustomize::{Context, Fields, dialect, text_of, tracking};
use manifestry_value::{Code, Fault, Key, Map, Node, Origin, Style, Text};

const FIELDS: [&str; 9] = ["type", "name", "namespace", "behavior", "literals", "files", "envs", "env", "options"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generator {
    ConfigMap,
    Secret,
}

#[derive(Default)]
pub(super) struct Options {
    labels: Vec<(Key, Node)>,
    annotations: Vec<(Key, Node)>,
    has_no_hash: bool,
    immutable: Option<Origin>,
}

impl Options {
    pub fn read(owner: &Fields<'_>, key: &str) -> Result<Self, Fault> {
        let fields = owner.within(key, &["labels", "annotations", "disableNameSuffixHash", "immutable"])?;
        let is_immutable = fields.flag("immutable")?;
        Ok(Self {
            labels: fields.pairs("labels")?,
            annotations: fields.pairs("annotations")?,
            has_no_hash: fields.flag("disableNameSuffixHash")?,
            immutable: fields.get("immutable").filter(|_| is_immutable).map(|flag| flag.origin.clone()),
        })
    }

    /// Its own pairs win, and it cannot take back a flag.
    fn over(self, shared: &Self) -> Self {
        Self {
            labels: [&shared.labels[..], &self.labels].concat(),
            annotations: [&shared.annotations[..], &self.annotations].concat(),
            has_no_hash: self.has_no_hash || shared.has_no_hash,
            immutable: self.immutable.or_else(|| shared.immutable.clone()),
        }
    }
}

impl Generator {
    pub(super) fn as_field(
        self,
        cx: &mut Context<'_>,
        entry: &Node,
        shared: &Options,
        by: Option<&Node>,
        set: &mut Set,
    ) -> Result<(), Fault> {
        let fields = Fields::strict(entry, &FIELDS[usize::from(self == Self::ConfigMap)..])?;
        let envs = Vec::from_iter(fields.strings("envs")?.into_iter().chain(fields.string("env")?));
        let names = [fields.string("name")?, fields.string("namespace")?];
        let options = Options::read(&fields, "options")?.over(shared);
        let mut resource = self.make(cx, &fields, names, &envs, options, &entry.origin)?;
        tracking::note_generator(by, &mut resource);
        absorb(cx, resource, Behavior::of(&fields.text("behavior")?), set)
    }

    pub fn as_plugin(self, cx: &mut Context<'_>, config: &Node, by: Option<&Node>, set: &mut Set) -> Result<(), Fault> {
        let fields = Fields::lenient(config)?;
        let metadata = fields.within("metadata", &[])?;
        let name = |key: &str| Ok::<_, Fault>(fields.string(key)?.or(metadata.string(key)?));
        let (names, options) = ([name("name")?, name("namespace")?], Options::read(&fields, "options")?);
        let mut resource = self.make(cx, &fields, names, &fields.strings("envs")?, options, &config.origin)?;
        tracking::note_generator(by, &mut resource);
        absorb(cx, resource, Behavior::of(&fields.text("behavior")?), set)
    }

    fn make(
        self,
        cx: &mut Context<'_>,
        fields: &Fields<'_>,
        [name, namespace]: [Option<Node>; 2],
        envs: &[Node],
        options: Options,
        at: &Origin,
    ) -> Result<Resource, Fault> {
        let is_secret = self == Self::Secret;
        let name = name.ok_or_else(|| Fault::new(Code::MissingField, "this generator needs a `name`").at(at))?;
        let string = |node: Node| generated(text_of(&node), &node.origin, node.holds_secret());
        let word = |text: &'static str| generated(Text::new_static(text), at, false);
        let (mut data, mut binary) = (Vec::new(), Vec::new());
        for Datum { key, bytes, origin, is_secret: is_from_secret } in sources::read(cx, fields, envs, is_secret)? {
            let (section, text) = match str::from_utf8(&bytes) {
                Ok(text) if !is_secret => (&mut data, text.into()),
                _ => (if is_secret { &mut data } else { &mut binary }, in_base64(&bytes)),
            };
            section.push((key, generated(text, &origin, is_secret || is_from_secret)));
        }
        let map = |fields: Vec<(&'static str, Option<Node>)>| {
            let present = fields.into_iter().filter_map(|(key, value)| Some((Key::new(key, at), value?)));
            Node::map(present.collect(), at)
        };
        let metadata = map(vec![
            ("name", Some(string(name))),
            ("namespace", namespace.map(string)),
            ("labels", strings(options.labels, at)),
            ("annotations", strings(options.annotations, at)),
        ]);
        let object = map(vec![
            ("apiVersion", Some(word("v1"))),
            ("kind", Some(word(if is_secret { "Secret" } else { "ConfigMap" }))),
            ("metadata", Some(metadata)),
            (
                "type",
                if is_secret { Some(fields.string("type")?.map_or_else(|| word("Opaque"), string)) } else { None },
            ),
            ("data", strings(data, at).or_else(|| is_secret.then(|| Node::empty_map(at)))),
            ("binaryData", strings(binary, at)),
            ("immutable", options.immutable.map(|origin| Node::scalar("true", Style::Plain, &origin))),
        ]);
        cx.grow(&object)?;
        let mut resource = Resource::new(object);
        (resource.is_generated, resource.needs_hash) = (true, !options.has_no_hash);
        Ok(resource)
    }
}

/// Nothing for no pairs. Of two with one key the later wins.
pub(super) fn strings(pairs: Vec<(Key, Node)>, at: &Origin) -> Option<Node> {
    let mut map = Map::with_capacity_and_hasher(pairs.len(), Default::default());
    for (key, mut value) in pairs {
        dialect::check_bare_key(&key, &mut value);
        match map.get_mut(&key) {
            Some(earlier) => earlier.override_with(value),
            None => drop(map.insert(key, value)),
        }
    }
    (!map.is_empty()).then(|| Node::map(map, at))
}

/// In lines of 70 columns, unless it is shorter than one.
fn in_base64(bytes: &[u8]) -> Text {
    const WIDTH: usize = 70;
    let encoded = BASE64_STANDARD.encode(bytes);
    if encoded.len() < WIDTH {
        return encoded.into();
    }
    let lines = (0..encoded.len()).step_by(WIDTH).map(|start| &encoded[start..encoded.len().min(start + WIDTH)]);
    String::from_iter(lines.flat_map(|line| [line, "\n"])).into()
}
