//! Reading TOML. Each value gets the marks of its text. A date or time stays a string.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::types::{self, Element};
use crate::{Context, Error, IntType, Key, List, Map, Result, Text, Type, Value};

static TABLES: Type = Type::new("[]map[string]interface {}", "slice", Element::Other);

pub(super) fn read(cx: &mut Context<'_>, text: &Text) -> Result<Value> {
    // The library's tree is several times as large as YAML's.
    cx.meter.parse(8 * text.len())?;
    let source = str::from_utf8(text.bytes()).map_err(|_| Error::failed("toml: the text is not UTF-8"))?;
    let table = DeTable::parse(source).map_err(|error| Error::failed(format!("toml: {}", error.message())))?;
    convert(cx, &Spanned::new(0..0, DeValue::Table(table.into_inner())), text, 0)
}

fn convert(cx: &mut Context<'_>, node: &Spanned<DeValue<'_>>, text: &Text, depth: usize) -> Result<Value> {
    cx.meter.visit(depth)?;
    cx.meter.allocate(2 * size_of::<Value>())?;
    let out_of_range = || Error::failed("toml: a number is out of range");
    let mut mark = || text.mark_of(node.span(), &mut cx.marks);
    Ok(match node.get_ref() {
        DeValue::String(string) => Text::new(&**string, mark()).into(),
        DeValue::Boolean(flag) => Value::Bool(*flag, mark()),
        DeValue::Datetime(time) => Text::new(time.to_string(), mark()).into(),
        DeValue::Integer(digits) => {
            let number = i64::from_str_radix(digits.as_str(), digits.radix()).map_err(|_| out_of_range())?;
            Value::Int(number, IntType::Int64, mark())
        }
        DeValue::Float(digits) => {
            let fits = |number: &f64| !number.is_infinite() || digits.as_str().ends_with("inf");
            Value::Float(digits.as_str().parse().ok().filter(fits).ok_or_else(out_of_range)?, mark())
        }
        DeValue::Array(nodes) => {
            let has_headers = nodes
                .first()
                .is_some_and(|first| first.get_ref().is_table() && text.bytes().get(first.span().start) == Some(&b'['));
            let items = nodes.iter().map(|item| convert(cx, item, text, depth + 1)).collect::<Result<_>>()?;
            List::typed(items, if has_headers { &TABLES } else { &types::LIST }).into()
        }
        DeValue::Table(table) => {
            let map = Map::new();
            for (key, item) in table {
                let key = Key::new(&**key.get_ref(), text.mark_of(key.span(), &mut cx.marks));
                map.insert(key, convert(cx, item, text, depth + 1)?);
            }
            cx.meter.allocate(map.size())?;
            map.into()
        }
    })
}
