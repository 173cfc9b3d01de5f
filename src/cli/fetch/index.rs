//! A repository's `index.yaml`. Public ones have tens of megabytes, past the limits of our tree, so the few fields
//! that matter are picked from the parser's events.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{Event, Parser};

use manifestry_value::limits::MAX_DEPTH;
use manifestry_value::{Text, stream};

#[derive(Default)]
pub(super) struct Index {
    pub charts: HashMap<String, Vec<Entry>>,
}

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub version: Text,
    /// The first of its `urls`.
    pub url: Text,
    pub digest: Text,
}

/// An open collection, and for a map the key whose value comes next.
enum Level<'a> {
    List,
    BeforeKey,
    At(Cow<'a, str>),
}

impl Index {
    /// It may be JSON too.
    pub fn parse(bytes: &[u8]) -> Result<Index, String> {
        let text = stream::decode(bytes, None).map_err(|fault| fault.message)?;
        let (mut index, mut has_entries) = (Index::default(), false);
        let (mut path, mut anchors, mut entry) = (Vec::new(), HashMap::new(), Entry::default());
        for next in Parser::new_from_str(&text) {
            let (event, _) = next.map_err(|error| format!("line {}: {}", error.marker().line(), error.info()))?;
            let value = match event {
                Event::MappingStart { .. } | Event::SequenceStart { .. } if path.len() == MAX_DEPTH => {
                    return Err("it nests too deeply".into());
                }
                Event::MappingStart { .. } | Event::SequenceStart { .. } => {
                    path.push(if matches!(event, Event::MappingStart { .. }) { Level::BeforeKey } else { Level::List });
                    continue;
                }
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                    path.pop();
                    if let [Level::At(top), Level::At(name), Level::List] = &path[..]
                        && top == "entries"
                    {
                        index.charts.entry(name.to_string()).or_default().push(std::mem::take(&mut entry));
                    }
                    Text::default()
                }
                Event::Scalar { value, .. } if matches!(path.last(), Some(Level::BeforeKey)) => {
                    has_entries |= path.len() == 1 && value == "entries";
                    path.pop();
                    path.push(Level::At(value));
                    continue;
                }
                Event::Scalar { value, anchor_id: 0, .. } => value.into(),
                Event::Scalar { value, anchor_id, .. } => anchors.entry(anchor_id).or_insert(Text::from(value)).clone(),
                Event::Alias { anchor_id, .. } => anchors.get(&anchor_id).cloned().unwrap_or_default(),
                _ => continue,
            };
            if let [Level::At(top), Level::At(_), Level::List, Level::At(field), rest @ ..] = &path[..]
                && top == "entries"
            {
                match (&**field, rest) {
                    ("version", []) => entry.version = value,
                    ("digest", []) => entry.digest = value,
                    ("urls", [Level::List]) if entry.url.is_empty() => entry.url = value,
                    _ => {}
                }
            }
            match path.last_mut() {
                Some(level @ Level::At(_)) => *level = Level::BeforeKey,
                Some(level @ Level::BeforeKey) => *level = Level::At("".into()),
                _ => {}
            }
        }
        if has_entries { Ok(index) } else { Err("it has no `entries`".into()) }
    }
}
