//! What a component can be given: its `parameters`, `values` and `schema`, as one list.

use std::hash::Hash;
use std::iter::successors;

use indexmap::{IndexMap, IndexSet};

use super::bounds;
use crate::service::auth::masking;
use crate::service::view::only;
use crate::service::{Caller, Error, Result, Service};
use manifestry_engine::model::{Component, Permission, Revision};
use manifestry_engine::render::{Declared, Input, JsonType};
use manifestry_value::{Node, Path};

const MOST_SETTINGS: usize = 1000;
/// How many are named of a value whose default differs by branch.
const MOST_DEFAULTS: usize = 5;

pub struct Parameters {
    pub revision: Revision,
    pub description: Option<String>,
    pub settings: Vec<Setting>,
    /// Whether the component has more than are listed.
    pub truncated: bool,
}

#[derive(Default)]
pub struct Setting {
    /// Within the values.
    pub path: String,
    /// Where the revision first names it.
    pub line: u32,
    pub takes: Takes,
    /// Its bounds and patterns: first those that always hold, and then each branch's, with the types that it is for.
    pub bounds: Vec<(Option<String>, Vec<String>)>,
    pub required: bool,
    pub deprecated: bool,
    /// As written, on one line.
    pub default: Option<String>,
    /// The optional map around it, without which it is neither required nor gets its default.
    pub only_within: Option<String>,
    /// Patterns that a key on the way to it may match too, each with the default that it then gets.
    pub beaten_by: Vec<(String, String)>,
    pub description: Option<String>,
    /// Where in the workload it is written.
    pub field_paths: Vec<String>,
    /// The nearest listed value that holds it.
    parent: String,
    /// Whether it may be absent where its parent is not.
    is_optional: bool,
    /// Whether it is an item, or a key that the user chooses.
    is_entry: bool,
}

#[derive(Default)]
pub enum Takes {
    #[default]
    Anything,
    /// Nothing declares its type, and its default has this one.
    LikeItsDefault(String),
    /// Any value of these types, and these values besides.
    Types(Vec<String>, Vec<String>),
    /// Only the values, which have these types. There are none if the schema contradicts itself.
    OneOf(Vec<String>, Vec<String>),
}

impl Setting {
    fn set_default(&mut self, value: &Node) {
        self.default = Some(one_line(value));
        self.is_optional &= value.as_map().is_none();
        if matches!(self.takes, Takes::Anything | Takes::LikeItsDefault(_)) && !value.is_null() {
            self.takes = Takes::LikeItsDefault(JsonType::of(value).name());
        }
    }
}

impl Service {
    pub async fn parameters(&self, caller: &Caller, revision: Revision) -> Result<Parameters> {
        caller.require_on(Permission::Read, &revision.key)?;
        if revision.erased {
            return Err(Error::Erased(format!("revision {} of {} has been erased", revision.revision, revision.key)));
        }
        let secrecy = self.secrets_in(caller, &revision).await?;
        let parsed = only(self.view(caller).parse(&[&revision]).await?)?;
        let list = move || {
            let input = masking::with_secrecy(parsed, &secrecy)?;
            let component = input.document.as_component().ok_or_else(|| Error::no_document(&revision.key))?;
            let Settings { found, truncated } = Settings::of(&input, component);
            let (description, settings) = (component.description.clone(), found.into_values().collect());
            Ok(Parameters { revision, description, settings, truncated })
        };
        self.queue.run(caller, list).await?
    }
}

#[derive(Default)]
struct Settings {
    found: IndexMap<String, Setting>,
    truncated: bool,
}

impl Settings {
    fn of(input: &Input, component: &Component) -> Settings {
        let (declared, truncated) = input.declared_values(MOST_SETTINGS);
        let mut settings = Settings { truncated, ..Settings::default() };
        for parameter in &component.parameters {
            let Some(setting) = settings.at(Declared::path_below("", &parameter.name), parameter.origin.line) else {
                break;
            };
            setting.required = parameter.required;
            setting.description.clone_from(&parameter.description);
            setting.field_paths = parameter.field_paths.iter().map(|(path, _)| path.to_string()).collect();
        }
        let whole =
            declared.iter().filter_map(|it| Some((it.path.clone(), it.default.filter(|it| it.as_map().is_some())?)));
        let whole = Vec::from_iter(whole);
        declared.into_iter().for_each(|declared| settings.describe(declared));
        // The default of a whole map goes before those of its fields, and is not used once the values have that map.
        let is_given = |path: &str| {
            let given = |values: &Node| Path::parse(path).is_ok_and(|path| !path.select(values).is_empty());
            input.base_values().is_some_and(given)
        };
        whole
            .iter()
            .rev()
            .filter(|(path, _)| !is_given(path))
            .for_each(|(path, map)| settings.defaults(path, path, map));
        // They come last because they win: a schema's default fills only what these leave out.
        input.base_values().into_iter().chain(&component.values).for_each(|values| settings.defaults("", "", values));
        settings.find_conditions();
        settings.gather();
        settings
    }

    fn at(&mut self, path: String, line: u32) -> Option<&mut Setting> {
        if self.found.len() >= MOST_SETTINGS && !self.found.contains_key(&path) {
            self.truncated = true;
            return None;
        }
        Some(self.found.entry(path.clone()).or_insert(Setting { path, line, ..Setting::default() }))
    }

    fn describe(&mut self, declared: Declared<'_>) {
        let Declared { path, parent, is_named, required, conditional, default, defaults, .. } = declared;
        let Declared { types, choices, beaten_by, written, branches, .. } = declared;
        let schemas = || written.iter().chain(&branches);
        let Some(setting) = self.at(path, schemas().next().map_or(1, |schema| schema.origin.line)) else { return };
        let distinct = |values: Vec<&Node>| unique(values.into_iter().map(one_line));
        setting.required |= required;
        (setting.parent, setting.is_optional, setting.is_entry) = (parent, !setting.required, !is_named);
        setting.deprecated = written.iter().any(|it| it.get("deprecated").and_then(Node::as_bool) == Some(true));
        setting.beaten_by = beaten_by.into_iter().map(|(pattern, other)| (pattern.into(), one_line(other))).collect();

        let (bound, values) = (Vec::from_iter(choices.iter().map(JsonType::of)), distinct(choices.iter().collect()));
        let names = |types: &[JsonType]| unique(types.iter().map(|it| it.name()));
        setting.takes = match types.as_deref() {
            None => Takes::Anything,
            Some([]) => Takes::OneOf(names(&bound), values),
            Some(types) => Takes::Types(names(types), values),
        };
        let bound = types.map(|types| [types, bound].concat());
        let of_branch = |branch: &&Node| {
            let case = branch.text_at("type").map_or("In some cases".into(), |name| format!("As {name}"));
            (Some(case), bounds::in_words(&[*branch], bound.as_deref()))
        };
        let all = [(None, bounds::in_words(&written, bound.as_deref()))].into_iter();
        setting.bounds = unique(all.chain(branches.iter().map(of_branch)).filter(|(_, words)| !words.is_empty()));
        if let Some(default) = default {
            setting.set_default(default);
        }
        let varies = match defaults.len() {
            0 => None,
            1..=MOST_DEFAULTS => Some(format!("Its default depends on the case: {}.", distinct(defaults).join(" or "))),
            _ => Some("Its default depends on the case.".into()),
        };
        let description = setting.description.as_deref().or(schemas().find_map(|it| it.text_at("description")));
        let sentences = [conditional.then_some("Only in some of the schema's cases."), varies.as_deref(), description];
        let sentences = Vec::from_iter(sentences.into_iter().flatten());
        setting.description = (!sentences.is_empty()).then(|| sentences.join(" "));
    }

    /// `values` is the map at `parent`, and `listed` the nearest value around it that has a setting.
    fn defaults(&mut self, parent: &str, listed: &str, values: &Node) {
        for (key, value) in values.entries() {
            let path = Declared::path_below(parent, key.as_str());
            if value.entries().next().is_some() {
                let whole = self.found.get_mut(&path).map(|whole| (whole.default, whole.is_optional) = (None, false));
                self.defaults(&path, if whole.is_some() { &path } else { listed }, value);
            } else if let Some(setting) = self.at(path, key.origin.line).filter(|_| !value.is_null()) {
                setting.set_default(value);
                setting.beaten_by.clear();
                listed.clone_into(&mut setting.parent);
            }
        }
    }

    /// Defaults fill only the maps that are there. An item, or a key that the user chooses, is there if it is given.
    fn find_conditions(&mut self) {
        let condition = |setting: &Setting| {
            let around = successors(self.found.get(&setting.parent), |it| self.found.get(&it.parent));
            around.take_while(|it| !it.is_entry).find(|it| it.is_optional).map(|it| it.path.clone())
        };
        let conditions = Vec::from_iter(self.found.values().map(condition));
        self.found.values_mut().zip(conditions).for_each(|(setting, condition)| setting.only_within = condition);
    }

    /// Puts each beside the others of its top-level value, wherever they were named.
    fn gather(&mut self) {
        let top = |path: &str| path.split(['.', '[']).next().unwrap_or_default().to_owned();
        let order = IndexSet::<_>::from_iter(self.found.keys().map(|path| top(path)));
        self.found.sort_by_cached_key(|path, _| order.get_index_of(&top(path)));
    }
}

fn unique<T: Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<T> {
    IndexSet::<_>::from_iter(items).into_iter().collect()
}

fn one_line(value: &Node) -> String {
    if value.as_scalar().is_some() { value.shown() } else { value.masked().to_json_as_written().trim_end().into() }
}
