//! A repository's `index.yaml`. Public ones have tens of megabytes, past the limits of our tree, so the few fields
//! that matter are picked from the parser's events.

use std::borrow::Cow;
use std::collections::HashMap;

use granit_parser::{Event, Parser};

use manifestry_value::Text;
use manifestry_value::limits::MAX_DEPTH;

const BREAKS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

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
    /// It may be JSON too. Characters that YAML forbids are replaced, since one chart's description must not hide all.
    pub fn parse(bytes: &[u8]) -> Result<Index, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = without_surrogates(if text.contains(is_forbidden) {
            text.replace(is_forbidden, "\u{fffd}").into()
        } else {
            text
        });
        if !text.contains(BREAKS) {
            return Index::read(&text);
        }
        // To Helm these end a line, and it writes an index accordingly. Other tools do not.
        Index::read(&text.replace(BREAKS, "\n")).or_else(|_| Index::read(&text))
    }

    fn read(text: &str) -> Result<Index, String> {
        let (mut index, mut has_entries) = (Index::default(), false);
        let (mut path, mut anchors, mut entry) = (Vec::new(), HashMap::new(), Entry::default());
        for next in Parser::new_from_str(text) {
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

fn is_forbidden(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}') || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// JSON writes an emoji as two escapes, and a text that was cut short may keep only one of them.
fn without_surrogates(mut text: Cow<'_, str>) -> Cow<'_, str> {
    let is_surrogate = |digits: &str| matches!(u16::from_str_radix(digits, 16), Ok(0xd800..=0xdfff));
    let escapes = text.match_indices("\\u").map(|(at, _)| at + 2..at + 6);
    for digits in Vec::from_iter(escapes.filter(|digits| text.get(digits.clone()).is_some_and(is_surrogate))) {
        text.to_mut().replace_range(digits, "fffd");
    }
    text
}

#[test]
fn an_odd_character_in_one_description_spoils_nothing() {
    let odd: [&[u8]; 10] = [
        b"\x1b[0m",
        b"\0",
        b"\x7f",
        b"caf\xe9",
        "\u{92}\u{feff}\u{ffff}".as_bytes(),
        "a\u{2028}b".as_bytes(),
        "a\u{85}b".as_bytes(),
        br"\ud83d\ude00",
        br"\ud83d",
        br"\uDE00 \/",
    ];
    let forms = [
        ("entries:\n  web:\n  - description: a ", "\n    version: 1.0.0\n"),
        ("entries:\n  web:\n  - description: \"", "\"\n    version: 1.0.0\n"),
        (r#"{"entries": {"web": [{"description": ""#, r#"", "version": "1.0.0"}]}}"#),
    ];
    let mut indexes =
        Vec::from_iter(forms.iter().flat_map(|(a, b)| odd.map(|odd| [a.as_bytes(), odd, b.as_bytes()].concat())));
    indexes.push("entries:\n  web:\n  - description: |\n      a\u{2028}    version: 1.0.0\n".into());
    for bytes in indexes {
        let version = Index::parse(&bytes).map(|index| index.charts["web"][0].version.clone());
        assert_eq!(version, Ok("1.0.0".into()), "{}", bytes.escape_ascii());
    }
}
