//! Values as YAML, JSON and TOML, byte for byte as Helm's libraries write them.
//!
//! Charts hash this text and embed it in strings, so another spelling of the same data would restart pods. No library
//! writes those bytes, or keeps the spans of what it writes.

mod json;
mod toml;
mod yaml;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Context, Field, Key, Object, Result, Text, Value};

pub(super) use json::{JsonStyle, to_json};
pub(super) use toml::to_toml;
pub(super) use yaml::to_pretty_yaml;
pub use yaml::{to_yaml, tree};

type Entries = Vec<(Key, Value)>;

/// The public fields of a struct, each under the key that `name` gives it.
fn fields(cx: &mut Context<'_>, object: &Object, name: impl Fn(&Field) -> Key) -> Result<Entries> {
    let public = object.record.fields.iter().filter(|field| field.is_public());
    public.map(|field| Ok((name(field), cx.marked(field.value.clone(), object.mark)?))).collect()
}

/// What stands for a struct that is not written as its fields.
fn stand_in(cx: &mut Context<'_>, object: &Object) -> Result<Option<Value>> {
    object.record.encoded.clone().map(|value| cx.marked(value, object.mark)).transpose()
}

fn in_base64(cx: &mut Context<'_>, bytes: &Text) -> Text {
    Text::from_bytes(BASE64_STANDARD.encode(bytes.bytes()).into(), bytes.mark(&mut cx.marks))
}
