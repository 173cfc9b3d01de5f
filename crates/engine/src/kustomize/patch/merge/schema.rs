//! Which lists merge, and by which keys: those of Kubernetes 1.21, or those of a kustomization's `openapi` file.
//!
//! `scripts/generate/merge_keys.py` writes `keys.txt`. Its first part has a line for each type, counted from 0. There
//! `spec=7` is a field of type 7, and `ports[port,protocol]` a merged list with its keys, whose items may have a type
//! too. The second part gives each kind's type. It is read when the first patch is merged.

use std::sync::LazyLock;

use foldhash::HashMap;
use manifestry_value::{Code, Fault, Node, Text};

use crate::kustomize::{Context, Fields};

const BUILT_IN_VERSION: &str = "v1.21.2";

static BUILT_IN: LazyLock<Table> = LazyLock::new(|| Table::read(include_str!("keys.txt")));

#[derive(Default)]
struct Table {
    types: Vec<Type>,
    kinds: HashMap<(Text, Text), usize>,
}

#[derive(Default)]
struct Type {
    fields: HashMap<Text, usize>,
    items: Option<usize>,
    /// Set for a list that merges. A list of scalars has no keys.
    keys: Option<Vec<Text>>,
}

impl Table {
    fn read(text: &str) -> Self {
        let (types, kinds) = text.split_once("\n\n").unwrap_or_default();
        let mut table = Self::default();
        table.types.resize_with(types.lines().count(), Type::default);
        for (number, line) in types.lines().enumerate() {
            for word in line.split(' ') {
                let (field, mut inner) = word.split_once('=').map_or((word, None), |(it, to)| (it, to.parse().ok()));
                let (name, keys) = field.split_once('[').unwrap_or((field, ""));
                if !keys.is_empty() {
                    let keys = keys.split([',', ']']).filter(|key| !key.is_empty()).map(Text::from).collect();
                    let items = inner.replace(table.types.len());
                    table.types.push(Type { items, keys: Some(keys), ..Type::default() });
                }
                table.types[number].fields.extend(inner.map(|inner| (name.into(), inner)));
            }
        }
        table.kinds.extend(kinds.lines().filter_map(|line| {
            let mut words = line.split(' ');
            Some(((words.next()?.into(), words.next()?.into()), words.next()?.parse().ok()?))
        }));
        table
    }
}

/// What a kustomization's `openapi` field chose.
#[derive(Debug, Default)]
pub struct Schema {
    definitions: Option<Node>,
    kinds: HashMap<(Text, Text), Text>,
    /// A file of schemas takes the place of Kubernetes' own, unless kustomize had read those by then.
    pub keeps_built_in: bool,
}

impl Schema {
    pub fn read(cx: &mut Context<'_>, field: &Node) -> Result<Option<Self>, Fault> {
        let fields = Fields::lenient(field)?;
        let refuse = |message: &str, at: &Node| Err(Fault::new(Code::InvalidValue, message).about(at));
        match (fields.string("path")?, fields.string("version")?) {
            (Some(_), Some(version)) => refuse("`openapi` takes a `path` or a `version`, and not both", &version),
            (Some(path), None) => Ok(Some(Self::of(cx.documents(&path)?.first()))),
            (None, Some(version)) => match version.text() {
                None | Some("") => Ok(None),
                Some(BUILT_IN_VERSION) => Ok(Some(Self { keeps_built_in: true, ..Self::default() })),
                _ => refuse(&format!("the only built-in version of the schemas is {BUILT_IN_VERSION}"), &version),
            },
            (None, None) => Ok(None),
        }
    }

    fn of(file: Option<&Node>) -> Self {
        let definitions = file.and_then(|file| file.get("definitions"));
        let mut kinds = HashMap::default();
        for (name, schema) in definitions.iter().flat_map(|it| it.entries()) {
            for kind in schema.get("x-kubernetes-group-version-kind").map_or(&[][..], Node::items) {
                let text = |key| kind.text_at(key).unwrap_or_default();
                let api_version = format!("{}/{}", text("group"), text("version"));
                kinds.insert((api_version.trim_start_matches('/').into(), text("kind").into()), name.text.clone());
            }
        }
        Self { definitions: definitions.cloned(), kinds, keeps_built_in: false }
    }

    fn resolve<'a>(&'a self, mut schema: &'a Node) -> Option<Shape<'a>> {
        // References may go in a circle.
        for _ in 0..16 {
            let Some(reference) = schema.text_at("$ref") else { return Some(Shape::Custom(self, schema)) };
            schema = self.definitions.as_ref()?.get(reference.strip_prefix("#/definitions/")?)?;
        }
        None
    }
}

/// The type of one place in an object.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    BuiltIn(usize),
    Custom(&'a Schema, &'a Node),
}

impl<'a> Shape<'a> {
    /// For an object, also one that stands inside another.
    pub fn of_object(object: &Node, schema: Option<&'a Schema>) -> Option<Self> {
        let kind = (object.text_at("apiVersion")?.into(), object.text_at("kind")?.into());
        let custom = || Some(Self::Custom(schema?, schema?.definitions.as_ref()?.get(schema?.kinds.get(&kind)?)?));
        let built_in = || BUILT_IN.kinds.get(&kind).copied().map(Self::BuiltIn);
        custom().or_else(|| schema.is_none_or(|schema| schema.keeps_built_in).then(built_in)?)
    }

    pub fn field(self, name: &str) -> Option<Self> {
        match self {
            Self::BuiltIn(number) => BUILT_IN.types[number].fields.get(name).copied().map(Self::BuiltIn),
            Self::Custom(schema, node) => {
                let others = || node.get("additionalProperties").filter(|others| others.as_map().is_some());
                schema.resolve(node.get("properties").and_then(|fields| fields.get(name)).or_else(others)?)
            }
        }
    }

    pub fn item(self) -> Option<Self> {
        match self {
            Self::BuiltIn(number) => BUILT_IN.types[number].items.map(Self::BuiltIn),
            Self::Custom(schema, node) if node.text_at("type") == Some("array") => schema.resolve(node.get("items")?),
            Self::Custom(..) => None,
        }
    }

    /// Nothing if a patch replaces the list whole.
    pub fn keys(self) -> Option<Vec<&'a str>> {
        match self {
            Self::BuiltIn(number) => Some(BUILT_IN.types[number].keys.as_ref()?.iter().map(Text::as_str).collect()),
            Self::Custom(_, node) => {
                node.text_at("x-kubernetes-patch-strategy")?.split(',').find(|strategy| *strategy == "merge")?;
                Some(match node.get("x-kubernetes-list-map-keys") {
                    Some(keys) => keys.items().iter().filter_map(Node::text).collect(),
                    None => node.text_at("x-kubernetes-patch-merge-key").into_iter().collect(),
                })
            }
        }
    }
}
