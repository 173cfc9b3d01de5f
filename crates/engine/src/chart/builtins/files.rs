//! `.Files`

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::chart::{Chart, Glob};
use manifestry_gotemplate::types::{self, Element};
use manifestry_gotemplate::{
    Args, Buffer, Context, Function, Key, List, Map, Mark, Param, Result, Text, Type, Value, to_yaml,
};
use manifestry_value::{Node, Origin, Style};

static FILES: Type = Type::new("engine.files", "map", Element::Bytes).with(&[
    Function::moves("Get", &[Param::Text], |cx, args| {
        content(cx, args).and_then(|text| cx.chosen_by(text.into(), &args.all()[1..]))
    }),
    Function::moves("GetBytes", &[Param::Text], |cx, args| {
        content(cx, args).and_then(|text| cx.chosen_by(Value::Bytes(text), &args.all()[1..]))
    }),
    Function::moves("Lines", &[Param::Text], lines),
    Function::moves("Glob", &[Param::Text], glob),
    Function::moves("AsConfig", &[], |cx, args| by_base_name(cx, args.map(0), Text::clone)),
    Function::moves("AsSecrets", &[], |cx, args| {
        by_base_name(cx, args.map(0), |text| BASE64_STANDARD.encode(text.bytes()).into())
    }),
]);

/// In a traced chart, the mark of a file's name says where the file starts.
pub(super) fn object(cx: &mut Context<'_>, chart: &Chart) -> Map {
    let mut starts = chart.file_starts.iter().flatten();
    let entries = chart.files.iter().map(|(name, bytes)| {
        let mark = starts.next().map_or(Mark::NONE, |start| cx.marks.key(&manifestry_value::Key::new("", start)));
        (Key::new(name, mark), Value::Bytes(Text::of_file(bytes.clone())))
    });
    entries.collect::<Map>().retyped(&FILES)
}

/// Each line has a mark of its own, if the file's text is known.
fn content(cx: &mut Context<'_>, args: Args<'_>) -> Result<Text> {
    let (files, name) = (args.map(0), args.text(1).to_str());
    let Some(Value::Bytes(text)) = files.get(&name) else { return Ok("".into()) };
    let start = files.key_mark(&name).and_then(|mark| cx.marks.origin(mark)).filter(|_| !text.is_empty()).cloned();
    let Some(start) = start else { return Ok(text) };
    let (mut marked, by_line) = (Buffer::with_capacity(text.len()), !start.source.text().is_empty());
    for (line, bytes) in (1..).zip(text.bytes().split_inclusive(|byte| by_line && *byte == b'\n')) {
        cx.meter.spend(1)?;
        let node = Node::scalar("", Style::Literal, &Origin { line, ..start.clone() });
        marked.push_marked(bytes, cx.marks.written(&node));
    }
    Ok(marked.finish())
}

/// Whether `node` stands for a line of a file.
pub(in crate::chart) fn is_line_of_file(node: &Node) -> bool {
    node.as_scalar().is_some_and(|scalar| scalar.style == Style::Literal && scalar.text.is_empty())
}

fn lines(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (text, mut start) = (content(cx, args)?, 0);
    let whole = text.bytes().strip_suffix(b"\n").unwrap_or(text.bytes());
    let ends = || memchr::memchr_iter(b'\n', whole).chain((!text.is_empty()).then_some(whole.len()));
    cx.meter.allocate(whole.len() + 160 * ends().count())?;
    let lines = ends().map(|end| text.slice(std::mem::replace(&mut start, end + 1)..end).into());
    cx.chosen_by(List::typed(lines.collect(), &types::STRINGS).into(), &args.all()[1..])
}

fn glob(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (pattern, mut found) = (args.text(1), Vec::new());
    // In Helm a broken pattern matches everything.
    let glob = Glob::of_files(&pattern.to_str());
    for (name, bytes) in args.map(0).entries() {
        cx.meter.spend(1 + pattern.len() * name.text.len() / 256)?;
        if glob.as_ref().is_none_or(|glob| glob.matches(&name.text)) {
            found.push((name, bytes));
        }
    }
    Ok(found.into_iter().collect::<Map>().retyped(&FILES).into())
}

fn by_base_name(cx: &mut Context<'_>, files: &Map, encode: fn(&Text) -> Text) -> Result<Value> {
    let encoded = Map::new();
    for (name, bytes) in files.entries() {
        if let Value::Bytes(text) = bytes {
            cx.meter.allocate(2 * text.len())?;
            encoded.insert(name.text.rsplit('/').next().unwrap_or_default(), encode(&text));
        }
    }
    Ok(to_yaml(cx, &encoded.into())?.into())
}
