//! What went into a field's value, and which revision wrote each of those.

use std::collections::HashMap;

use serde_json::Value;

use manifestry_engine::chart::Glob;
use manifestry_engine::model::{DocumentKey, Kind, Location};
use manifestry_engine::render::{Credit, Credits, ExplainedField, Outline};
use manifestry_value::MASK;

/// A document, its revision, and in a chart or kustomization a file.
pub(super) type TextName = (String, u32, Option<String>);

pub(super) struct Texts {
    /// Those that some fields have origins in.
    pub outlined: HashMap<TextName, (DocumentKey, Outline, Credits)>,
    /// For each revision of a chart, the files that its templates can print.
    pub files: HashMap<(String, u32), Vec<(String, Credit)>>,
}

#[derive(Clone, Copy)]
pub(super) struct Ingredient<'a> {
    pub key: &'a DocumentKey,
    /// Within a chart or kustomization.
    pub file: Option<&'a str>,
    pub line: u32,
    pub credit: Credit,
}

/// What stands at an origin.
struct Part<'a> {
    ingredient: Ingredient<'a>,
    location: &'a Location,
    outline: &'a Outline,
    number: usize,
}

pub(super) fn name_of(location: &Location) -> Option<TextName> {
    Some((location.document.clone(), location.revision?, location.file.clone()))
}

impl Texts {
    /// The source first. What only passed a value along is left out, and what went into a computed one is not.
    ///
    /// There are none if one of them is unknown, since no name is better than the wrong one.
    pub fn ingredients<'a>(&'a self, field: &'a ExplainedField) -> Vec<Ingredient<'a>> {
        if field.source.is_in_repository() {
            return Vec::from_iter(field.via.last().and_then(|stored| self.at(stored)).map(|part| part.ingredient));
        }
        let Some(source) = self.at(&field.source) else { return Vec::new() };
        let written = source.outline.written(source.number);
        let is_in_component = source.ingredient.key.kind == Kind::Component && field.source.file.is_none();
        let is_expression = is_in_component && written.is_some_and(|text| text.contains("${{"));
        let is_printed = field.via.iter().any(|step| step.file.is_some());
        // A secret is masked by now, so its credit cannot depend on whether a template changed it.
        let (is_as_written, blames_template) = match &field.value {
            Value::String(text) if text == MASK => (false, false),
            Value::String(text) => (written == Some(text), true),
            other => (written == Some(&other.to_string()), false),
        };
        let is_computed = is_expression || is_printed && !is_as_written;
        let steps = field.via.iter().filter(|_| is_computed).filter_map(|step| self.at(step));

        let mut found = Vec::new();
        for part in [source].into_iter().chain(steps) {
            if found.is_empty() || blames_template || !part.outline.is_template() {
                found.push(part.ingredient);
            }
            match self.files_used(&part) {
                Some(files) if files.is_empty() => return Vec::new(),
                files => found.extend(files.into_iter().flatten()),
            }
        }
        found
    }

    fn at<'a>(&'a self, location: &'a Location) -> Option<Part<'a>> {
        let (key, outline, credits) = self.outlined.get(&name_of(location)?)?;
        let (number, file, line) =
            (outline.part_at(location.line, location.column)?, location.file.as_deref(), location.line);
        Some(Part {
            ingredient: Ingredient { key, file, line, credit: credits.of(number)? },
            location,
            outline,
            number,
        })
    }

    /// A file's text has no origin, so the files are those that the template's line names. Nothing if it uses none.
    fn files_used<'a>(&'a self, part: &Part<'a>) -> Option<Vec<Ingredient<'a>>> {
        let patterns = part.outline.files_used(part.number)?;
        let patterns = Vec::from_iter(patterns.iter().filter_map(|pattern| Glob::of_files(pattern)));
        let (chart, _) = part.ingredient.file?.split_once("templates/")?;
        let files = self.files.get(&(part.location.document.clone(), part.location.revision?)).into_iter().flatten();
        let is_named =
            |path: &str| path.strip_prefix(chart).is_some_and(|own| patterns.iter().any(|it| it.matches(own)));
        let file = |(path, credit): &'a (String, Credit)| Ingredient {
            file: Some(path),
            line: 1,
            credit: *credit,
            ..part.ingredient
        };
        Some(files.filter(|(path, _)| is_named(path)).map(file).collect())
    }
}
