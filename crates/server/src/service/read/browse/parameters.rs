//! What a component can be given: its `parameters`, `values` and `schema`, as one list.

use indexmap::{IndexMap, IndexSet};

use crate::service::auth::masking;
use crate::service::view::only;
use crate::service::{Caller, Error, Result, Service};
use manifestry_engine::model::{Component, Permission, Revision};
use manifestry_engine::render::{Declared, Input};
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
    pub types: Vec<String>,
    pub required: bool,
    /// As written, on one line.
    pub default: Option<String>,
    pub choices: Vec<String>,
    pub description: Option<String>,
    /// Where in the workload it is written.
    pub field_paths: Vec<String>,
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
        whole.iter().rev().filter(|(path, _)| !is_given(path)).for_each(|(path, map)| settings.defaults(path, map));
        // They come last because they win: a schema's default fills only what these leave out.
        input.base_values().into_iter().chain(&component.values).for_each(|values| settings.defaults("", values));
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
        let Declared { path, required, conditional, types, default, defaults, choices, written } = declared;
        let Some(setting) = self.at(path, written.first().map_or(1, |schema| schema.origin.line)) else { return };
        let distinct = |values: Vec<&Node>| Vec::from_iter(IndexSet::<_>::from_iter(values.into_iter().map(one_line)));
        (setting.types, setting.default, setting.choices) = (types, default.map(one_line), distinct(choices));
        setting.required |= required;
        let varies = match defaults.len() {
            0 => None,
            1..=MOST_DEFAULTS => Some(format!("Its default depends on the case: {}.", distinct(defaults).join(" or "))),
            _ => Some("Its default depends on the case.".into()),
        };
        let description = setting.description.as_deref().or(written.iter().find_map(|it| it.text_at("description")));
        let sentences = [conditional.then_some("Only in some of the schema's cases."), varies.as_deref(), description];
        let sentences = Vec::from_iter(sentences.into_iter().flatten());
        setting.description = (!sentences.is_empty()).then(|| sentences.join(" "));
    }

    fn defaults(&mut self, parent: &str, values: &Node) {
        for (key, value) in values.entries() {
            let path = Declared::path_below(parent, key.as_str());
            if value.entries().next().is_some() {
                self.found.entry(path.clone()).and_modify(|whole| whole.default = None);
                self.defaults(&path, value);
            } else if let Some(setting) = self.at(path, key.origin.line).filter(|_| !value.is_null()) {
                setting.default = Some(one_line(value));
            }
        }
    }

    /// Puts each beside the others of its top-level value, wherever they were named.
    fn gather(&mut self) {
        let top = |path: &str| path.split(['.', '[']).next().unwrap_or_default().to_owned();
        let order = IndexSet::<_>::from_iter(self.found.keys().map(|path| top(path)));
        self.found.sort_by_cached_key(|path, _| order.get_index_of(&top(path)));
    }
}

fn one_line(value: &Node) -> String {
    if value.as_scalar().is_some() { value.shown() } else { value.masked().to_json_as_written().trim_end().into() }
}
