//! `.Files`

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::chart::{Files, Glob};
use manifestry_gotemplate::types::{self, Element};
use manifestry_gotemplate::{Args, Context, Function, List, Map, Param, Result, Text, Type, Value, to_yaml};

static FILES: Type = Type::new("engine.files", "map", Element::Bytes).with(&[
    Function::moves("Get", &[Param::Text], |cx, args| cx.chosen_by(content(args).into(), &args.all()[1..])),
    Function::moves("GetBytes", &[Param::Text], |cx, args| cx.chosen_by(Value::Bytes(content(args)), &args.all()[1..])),
    Function::moves("Lines", &[Param::Text], lines),
    Function::moves("Glob", &[Param::Text], glob),
    Function::moves("AsConfig", &[], |cx, args| by_base_name(cx, args.map(0), Text::clone)),
    Function::moves("AsSecrets", &[], |cx, args| {
        by_base_name(cx, args.map(0), |text| BASE64_STANDARD.encode(text.bytes()).into())
    }),
]);

pub(super) fn object(files: &Files) -> Map {
    files
        .iter()
        .map(|(name, bytes)| (name, Value::Bytes(Text::of_file(bytes.clone()))))
        .collect::<Map>()
        .retyped(&FILES)
}

fn content(args: Args<'_>) -> Text {
    if let Some(Value::Bytes(text)) = args.map(0).get(&args.text(1).to_str()) { text } else { "".into() }
}

fn lines(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (text, mut start) = (content(args), 0);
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
