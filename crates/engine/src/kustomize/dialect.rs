//! Files of objects, as kustomize reads them.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::objects::is_string;
use super::text_of;
use manifestry_value::dialect::{self, Dialect, Spelling, Start};
use manifestry_value::limits::MAX_DOCUMENTS;
use manifestry_value::{
    Alteration, Code, Counts, Extent, Fault, Key, Map, Node, Origin, Reading, Scalar, Style, Text, Value,
};

/// The documents in a string that are not null. What they hold is added to `extent`.
pub fn parse(string: &Node, extent: &mut Extent) -> Result<Vec<Node>, Fault> {
    let Some(scalar) = string.as_scalar() else { return Ok(vec![string.clone()]) };
    let follows_source = scalar.style == Style::Literal;
    // A block's origin is its first line with text on it.
    let text = if follows_source { scalar.text.trim_start_matches('\n') } else { &scalar.text };
    let start = Start { origin: string.origin.clone(), follows_source, is_secret: scalar.secret };
    parse_text(text, start, extent).map_err(|fault| match scalar.secret {
        true => Fault::new(fault.code, "this secret text is not valid YAML").about(string),
        false => fault,
    })
}

pub fn parse_text(text: &str, mut start: Start, extent: &mut Extent) -> Result<Vec<Node>, Fault> {
    let (mut documents, mut rest) = (Vec::new(), text.trim_start_matches('\u{feff}'));
    let separator = memchr::memmem::Finder::new("\n---");
    loop {
        let (part, after) = rest.split_at(separator.find(rest.as_bytes()).map_or(rest.len(), |at| at + 1));
        if !part.is_empty() {
            let document = dialect::parse(part, Start { origin: start.origin.clone(), ..start }, &Kustomize, extent)?;
            documents.extend(Some(document).filter(|document| !document.is_null()));
            if documents.len() > MAX_DOCUMENTS {
                let message = "this has more than the limit of 100,000 documents";
                return Err(Fault::new(Code::LimitExceeded, message).at(&start.origin));
            }
        }
        let Some((line, next)) = after.split_once('\n') else { return Ok(documents) };
        let lines = |count: usize| if start.follows_source { count as u32 } else { 0 };
        start.origin.line += lines(memchr::memchr_iter(b'\n', part.as_bytes()).count());
        if line[3..].trim().starts_with(|first| first != '#') {
            let message = "only a comment may follow the `---` between documents";
            return Err(Fault::new(Code::Syntax, message).at(&start.origin));
        }
        start.origin.line += lines(1);
        rest = next;
    }
}

/// Notes that kustomize cannot print `value` under `key`, if the key is no string without quotes.
pub fn check_bare_key(key: &Key, value: &mut Node) {
    if !is_string(&key.text) {
        refuse(value, no_string(key));
    }
}

pub fn no_string(key: &Key) -> Fault {
    let message = format!("kustomize reads the key `{}` as no string, and cannot print it", key.shown());
    let advice = "; quotes help only in an object's own file, and not in its annotations";
    Fault::new(Code::InvalidDocument, message + advice).at(&key.origin)
}

/// The fault counts only if the node reaches the output.
fn refuse(node: &mut Node, fault: Fault) {
    node.trail_mut().altered.push(Alteration { fault, counts: Counts::Always });
}

/// What a scalar was before [`respell`]. Annotations and Helm's values are spared that.
pub fn as_spelled(node: &Node) -> &Node {
    let before = node.trail().filter(|trail| trail.via.is_empty()).and_then(|trail| trail.overrode.last());
    let is_respelled = |before: &&Node| {
        let (text, now) = (text_of(before), text_of(node));
        before.origin.position() == node.origin.position()
            && before.holds_secret() == node.holds_secret()
            && ((before.is_null() && now.is_empty()) || refolded(&text).is_some_and(|text| now == text))
    };
    before.filter(is_respelled).unwrap_or(node)
}

/// kustomize writes each object as YAML and reads it again, which changes a few scalars.
pub fn respell(node: &mut Node, text: impl Into<Text>) {
    let scalar = Scalar { secret: node.holds_secret(), ..Scalar::new(text, Style::Quoted) };
    node.override_with(Node::new(Value::Scalar(scalar), node.origin.clone()));
}

/// A `>` block after that. Its writer decides by the block's first line whether line breaks need doubling.
fn refolded(text: &str) -> Option<String> {
    let is_unusual = |char: char| (char.is_control() && !matches!(char, '\n' | '\t')) || char > '\u{fffd}';
    if text.ends_with(' ') || text.contains(" \n") || text.contains(is_unusual) {
        return None;
    }
    let is_indented = |line: &str| line.starts_with([' ', '\t']);
    let doubles = !is_indented(text.trim_start_matches('\n'));
    let (mut changed, mut rest) = (String::new(), text);
    while let Some((line, after)) = rest.split_once('\n') {
        let next = after.trim_start_matches('\n');
        let stays = is_indented(next) || (next.is_empty() && !after.is_empty());
        changed.push_str(line);
        changed.push_str(match () {
            () if line.is_empty() || is_indented(line) => "\n",
            () if doubles && stays => "\n\n",
            () if doubles || stays || next.is_empty() => "\n",
            () if after.starts_with('\n') => "",
            () => " ",
        });
        rest = after;
    }
    Some(changed + rest).filter(|changed| changed != text)
}

pub(super) struct Kustomize;

impl Dialect for Kustomize {
    fn scalar(&self, node: &mut Node, spelling: Spelling) -> Result<(), Fault> {
        let Value::Scalar(scalar) = &mut node.value else { return Ok(()) };
        let misfit = || Fault::new(Code::Syntax, "this value does not fit its tag");
        match spelling.tag.as_deref() {
            Some("!!binary") => {
                let bytes = BASE64_STANDARD.decode(scalar.text.replace(['\n', '\r'], "")).map_err(|_| misfit())?;
                (scalar.text, scalar.style) = (String::from_utf8_lossy(&bytes).into(), Style::Quoted);
            }
            Some("!!timestamp") => scalar.style = Style::Plain,
            Some(_) if scalar.style == Style::Typed && matches!(scalar.read(), Reading::String(_)) => {
                return Err(misfit());
            }
            None if spelling.is_in_flow && scalar.style == Style::Plain && scalar.text.is_empty() => respell(node, ""),
            // It gets quotes there for its `:`.
            None if spelling.is_in_flow && scalar.text.contains(':') && !is_string(&scalar.text) => {
                scalar.style = Style::Quoted;
            }
            None if spelling.is_folded => refolded(&scalar.text).into_iter().for_each(|text| respell(node, text)),
            _ => {}
        }
        Ok(())
    }

    fn map(&self, mut children: std::vec::Drain<'_, Node>, origin: Origin) -> Result<Node, Fault> {
        let mut map = Map::with_capacity_and_hasher(children.len() / 2, Default::default());
        let (mut merged, mut repeated) = (Vec::new(), None);
        while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
            let Value::Scalar(Scalar { text, style, secret }) = key.value else {
                let message = "a key must be a scalar; quote text that starts with `{` or `[`";
                return Err(Fault::new(Code::Syntax, message).at(&key.origin));
            };
            let key = Key { text, origin: key.origin, secret };
            match style {
                Style::Plain if key.text == "<<" => {
                    merged.extend_from_slice(value.as_list().unwrap_or(std::slice::from_ref(&value)));
                    continue;
                }
                Style::Plain | Style::Typed => check_bare_key(&key, &mut value),
                _ => {}
            }
            let (line, column) = (key.origin.line, key.origin.column);
            if let (index, Some(_)) = map.insert_full(key, value)
                && let Some((first, _)) = map.get_index(index)
            {
                let message = format!("the key `{}` is repeated; it is first at {}", first.shown(), first.origin);
                let fault = Fault::new(Code::DuplicateKey, message).at(&Origin { line, column, ..origin.clone() });
                repeated.get_or_insert(fault);
            }
        }
        for other in &merged {
            if other.as_map().is_none() {
                return Err(Fault::new(Code::Syntax, "`<<` merges only a map or a list of maps").at(&other.origin));
            }
            other.entries().for_each(|(key, value)| _ = map.entry(key.clone()).or_insert_with(|| value.clone()));
        }
        let mut node = Node::new(Value::Map(map.into()), origin);
        repeated.into_iter().for_each(|fault| refuse(&mut node, fault));
        Ok(node)
    }
}
