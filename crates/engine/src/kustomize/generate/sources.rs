//! A generator's `envs`, `literals` and `files`.

use std::collections::HashMap;
use std::sync::Arc;

use crate::kustomize::{Context, Fields, text_of};
use crate::tree;
use manifestry_value::{Code, Extent, Fault, Key, Node, Origin};

/// Go's reader of lines stops at a longer one, and kustomize does not notice.
const LONGEST_LINE: usize = 64 << 10;

pub(super) struct Datum {
    pub key: Key,
    pub bytes: Vec<u8>,
    pub origin: Origin,
    pub is_secret: bool,
}

pub(super) fn read(
    cx: &mut Context<'_>,
    fields: &Fields<'_>,
    envs: &[Node],
    is_secret: bool,
) -> Result<Vec<Datum>, Fault> {
    let mut all = Vec::new();
    envs.iter().try_for_each(|path| add_env_file(cx, path, is_secret, &mut all))?;
    for entry in fields.strings("literals")? {
        all.push(literal(&entry)?);
    }
    for entry in fields.strings("files")? {
        all.push(file(cx, &entry, is_secret)?);
    }
    let mut seen = HashMap::new();
    for Datum { key, .. } in &all {
        if let Some(first) = seen.insert(key.as_str(), &key.origin) {
            let message = format!("the key `{}` is repeated; it is first at {first}", key.shown());
            return Err(Fault { secret: is_secret, ..Fault::new(Code::DuplicateKey, message).at(&key.origin) });
        }
    }
    Ok(all)
}

/// Quotes are part of the value.
fn add_env_file(cx: &mut Context<'_>, path: &Node, is_secret: bool, all: &mut Vec<Datum>) -> Result<(), Fault> {
    let (bytes, start) = cx.bytes(path, is_secret)?;
    let lines = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).split(|byte| *byte == b'\n');
    for (line, text) in (1..).zip(lines).take_while(|(_, text)| text.len() < LONGEST_LINE) {
        let origin = Origin { line, ..start.clone() };
        let text = str::from_utf8(text.strip_suffix(b"\r").unwrap_or(text));
        let text = text.map_err(|_| Fault::new(Code::Syntax, "this line is not valid UTF-8").at(&origin))?.trim_start();
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if !name.is_empty() && !name.starts_with('#') {
            cx.extent.add(Extent { nodes: 4, bytes: 0 }).map_err(|fault| fault.at(&origin))?;
            // A line that is no `NAME=value` may be the rest of the value before it.
            let key = Key { secret: is_secret && (!text.contains('=') || value == "="), ..Key::new(name, &origin) };
            let origin = Origin { column: name.chars().count() as u32 + 2, ..origin };
            all.push(Datum { key, bytes: value.into(), origin, is_secret });
        }
    }
    Ok(())
}

/// One pair of quotes is removed.
fn literal(entry: &Node) -> Result<Datum, Fault> {
    let text = text_of(entry);
    let Some((name, value)) = text.split_once('=').filter(|(name, _)| !name.is_empty()) else {
        return Err(Fault::new(Code::InvalidValue, format!("a literal must be `KEY=value`, not {}", entry.shown()))
            .about(entry));
    };
    let value = ['"', '\''].iter().find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(value);
    let (origin, is_secret) = (entry.origin.clone(), entry.holds_secret());
    Ok(Datum { key: Key::new(name, &origin), bytes: value.into(), origin, is_secret })
}

fn file(cx: &mut Context<'_>, entry: &Node, is_secret: bool) -> Result<Datum, Fault> {
    let text = text_of(entry);
    let (name, path) = text.split_once('=').unwrap_or((tree::name(text.trim_end_matches('/')), &text));
    if name.is_empty() || path.is_empty() || path.contains('=') {
        let message = "a file must be `PATH` or `KEY=PATH`, with no other `=`";
        return Err(Fault::new(Code::InvalidValue, message).about(entry));
    }
    let (bytes, origin) = cx.bytes(&Node::string(path, &entry.origin), is_secret)?;
    Ok(Datum { key: Key::new(name, &entry.origin), bytes: Arc::unwrap_or_clone(bytes), origin, is_secret })
}
