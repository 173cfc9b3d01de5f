//! What to tell the writer of a value that is spoilt: what became of it, and the spellings to choose from.

use manifestry_gotemplate::yaml::{Kind, Yaml};
use manifestry_gotemplate::{Altered, Change};
use manifestry_value::{Node, Reading};

const BY_PATCH: &str = "set this field with a patch, or have the template use `quote`";

/// `arrived` is in the output of the template `path`. If it `is_secret`, neither text is given.
pub(super) fn for_change(altered: Altered<'_>, arrived: &Yaml<'_>, path: &str, is_secret: bool) -> String {
    let Altered { written, change, .. } = altered;
    let shown = if is_secret { "this value".to_owned() } else { written.shown() };
    let is_string = matches!(written.read(), Some(Reading::String(_)));
    match change {
        Change::Respelled(_) if is_secret && !is_string => {
            format!("this value reaches {path} as other text than was written; quote it to keep its text")
        }
        Change::Respelled(printed) if !is_string => format!(
            "{shown} reaches {path} as {printed}, since Helm reads it as {}; write \"{shown}\" to keep the text, \
            or {printed} if you mean that",
            written.type_name()
        ),
        Change::Misformatted => {
            let advice = match is_string {
                true => "if it is a number, take its quotes off; if it holds `%`, write `%%`",
                false if written.is_null() => "give it a value",
                false => "quote it if the format has `%s`",
            };
            format!(
                "{shown} does not fit a `printf` in the chart, so Go's complaint, which starts with `%!`, \
                reaches {path}; {advice}"
            )
        }
        Change::Respelled(_) | Change::Misread => {
            let became = match (change, &arrived.kind) {
                _ if is_secret => None,
                (Change::Respelled(printed), _) => Some(printed.to_owned()),
                (_, Kind::Scalar(text, _)) => Some(match arrived.reading() {
                    Some(Reading::Bool(flag)) => flag.to_string(),
                    Some(Reading::Number(number)) => number.to_string(),
                    Some(Reading::Null) => "null".to_owned(),
                    _ => Node::string(&**text, &written.origin).shown(),
                }),
                _ => None,
            };
            let cause = "since the chart prints it without escaping it, and YAML reads that text again";
            match became {
                Some(became) => {
                    format!("{shown} reaches {path} as {became}, {cause}; write that if you mean it, or {BY_PATCH}")
                }
                None => format!(
                    "{shown} reaches {path} as other text than was written, {cause}; choose a text that needs no \
                    quotes in YAML, or {BY_PATCH}"
                ),
            }
        }
    }
}
