//! The objects of a render, and their bytes.

use std::collections::HashSet;
use std::sync::Arc;

use crate::model::ObjectId;
use manifestry_value::parse;
use manifestry_value::{Extent, Fault, Key, Node, Source, Value, stream};

use crate::render::object;

#[derive(Debug, Clone, Default)]
pub struct Manifests {
    objects: Vec<Node>,
    yaml: String,
}

impl Manifests {
    /// What other objects need comes first, so that one `kubectl apply` succeeds.
    pub(crate) fn new(mut objects: Vec<Node>) -> Result<Self, Fault> {
        objects.sort_by_key(|object| !(object::is(object, "v1", "Namespace") || object::is_crd(object)));
        let mut yaml = String::new();
        for (index, object) in objects.iter().enumerate() {
            yaml.push_str(if index == 0 { "" } else { "---\n" });
            object.write_yaml(&mut yaml).map_err(|fault| fault.at(&object.origin))?;
        }
        Ok(Self { objects, yaml })
    }

    /// Reads a record's bytes back. Origins then point into those bytes, so it serves diffs but not explanations.
    pub fn from_record(yaml: &str, secret_marks: &[u32]) -> Result<Self, Fault> {
        let read = |part: stream::Part<'_>| parse(&Source::of(part.text), &mut Extent::default());
        let mut objects = stream::split(yaml).into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let mut marks = Marks { next: 0, remaining: secret_marks };
        objects.iter_mut().for_each(|object| marks.restore(object));
        Ok(Self { objects, yaml: yaml.to_owned() })
    }

    /// For a record that `again`, a render of its inputs that knows more secrets, does not match field by field.
    /// Makes every text secret that is not plainly open there. With no such render, only keys and names stay open.
    pub fn conceal_beyond(&mut self, again: Option<&Self>) {
        let (mut open, mut closed) = (HashSet::new(), HashSet::new());
        for object in again.into_iter().flat_map(Self::objects) {
            object.for_each(&mut |node| {
                let keys = node.entries().map(|(key, _)| (key.secret, &key.text));
                for (is_secret, text) in keys.chain(node.as_scalar().map(|it| (it.secret, &it.text))) {
                    if is_secret { &mut closed } else { &mut open }.insert(text.clone());
                }
            });
        }
        for object in &mut self.objects {
            let names = [object.get("apiVersion"), object.get("kind"), object::name(object)];
            let names = names.into_iter().chain([object::metadata(object, "namespace")]).flatten();
            let names = Vec::from_iter(names.map(|name| name.origin.position()));
            object.for_each_mut(&mut |node| match &mut node.value {
                Value::Scalar(scalar) if names.contains(&node.origin.position()) => {
                    scalar.secret |= closed.contains(&scalar.text) && !open.contains(&scalar.text);
                }
                Value::Scalar(scalar) => scalar.secret |= closed.contains(&scalar.text) || !open.contains(&scalar.text),
                Value::Map(entries) => {
                    let is_closed = |key: &Key| key.secret || closed.contains(&key.text) && !open.contains(&key.text);
                    let marked =
                        entries.iter().map(|(key, it)| (Key { secret: is_closed(key), ..key.clone() }, it.clone()));
                    *entries = Arc::new(marked.collect());
                }
                Value::List(_) => {}
            });
        }
    }

    pub fn objects(&self) -> &[Node] {
        &self.objects
    }

    /// Multi-document YAML: the bytes that a digest covers.
    pub fn yaml(&self) -> &str {
        &self.yaml
    }

    pub fn into_yaml(self) -> String {
        self.yaml
    }

    /// A `v1` `List`.
    pub fn to_json(&self) -> String {
        Self::list(&self.objects)
    }

    /// The same of any objects.
    pub fn list<'a>(objects: impl IntoIterator<Item = &'a Node>) -> String {
        let items: Vec<String> = objects.into_iter().map(Node::to_json).collect();
        format!("{{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[{}]}}\n", items.join(","))
    }

    /// With the mask for every secret.
    pub fn masked(&self) -> Result<Self, Fault> {
        Self::new(self.objects.iter().map(Node::masked).collect())
    }

    pub fn object_ids(&self) -> Vec<ObjectId> {
        self.objects.iter().map(object::id).collect()
    }

    /// Without the namespace of each object that has none in `recorded`.
    #[must_use]
    pub fn with_namespaces_of(self, recorded: &[ObjectId]) -> Self {
        let mut objects = self.objects.clone();
        let bare =
            HashSet::<_>::from_iter(recorded.iter().filter(|it| it.namespace.is_none()).map(ObjectId::to_string));
        for object in objects.iter_mut().filter(|object| bare.contains(&object::label(object))) {
            let metadata = object.get_mut("metadata").and_then(Node::as_map_mut);
            metadata.into_iter().for_each(|it| it.retain(|key, _| key.as_str() != "namespace"));
        }
        Self::new(objects).unwrap_or(self)
    }

    /// Which keys and scalars are secret, by their rank among all keys and scalars in written order.
    pub fn secret_marks(&self) -> Vec<u32> {
        fn collect(node: &Node, flags: &mut impl FnMut(bool)) {
            match &node.value {
                Value::Scalar(scalar) => flags(scalar.secret),
                Value::List(items) => items.iter().for_each(|item| collect(item, flags)),
                Value::Map(entries) => entries.iter().for_each(|(key, value)| {
                    flags(key.secret);
                    collect(value, flags);
                }),
            }
        }
        let (mut marks, mut ranks) = (Vec::new(), 0..);
        for object in &self.objects {
            collect(object, &mut |secret| marks.extend(ranks.next().filter(|_| secret)));
        }
        marks
    }
}

struct Marks<'a> {
    next: u32,
    remaining: &'a [u32],
}

impl Marks<'_> {
    fn take(&mut self) -> bool {
        let is_marked = self.remaining.first() == Some(&self.next);
        self.remaining = &self.remaining[usize::from(is_marked)..];
        self.next += 1;
        is_marked
    }

    fn restore(&mut self, node: &mut Node) {
        match &mut node.value {
            _ if self.remaining.is_empty() => {}
            Value::Scalar(scalar) => scalar.secret = self.take(),
            Value::List(items) => Arc::make_mut(items).iter_mut().for_each(|item| self.restore(item)),
            Value::Map(entries) => {
                let entries = Arc::make_mut(entries);
                let restored = entries.drain(..).map(|(key, mut value)| {
                    let key = Key { secret: self.take(), ..key };
                    self.restore(&mut value);
                    (key, value)
                });
                *entries = restored.collect();
            }
        }
    }
}
