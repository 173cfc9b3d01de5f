//! Which fields each transformer works on: kustomize's defaults, and what `configurations` and `crds` add.

mod crds;
mod defaults;

use std::sync::{Arc, LazyLock};

use super::objects::{FieldSpec, Gvk, rank};
use super::{Context, Fields};
use manifestry_value::{Budget, Code, Fault, Node};

static DEFAULT: LazyLock<Arc<Config>> = LazyLock::new(|| Arc::new(defaults::config().sorted()));

/// As a file of `configurations` calls each of [`Config::lists`], and the references.
#[rustfmt::skip]
const SECTIONS: [&str; 11] = [
    "namePrefix", "nameSuffix", "namespace", "commonLabels", "labels", "templateLabels", "commonAnnotations",
    "varReference", "images", "replicas", "nameReference",
];

#[derive(Debug, Clone, Default)]
pub struct Config {
    pub name_prefix: Vec<FieldSpec>,
    pub name_suffix: Vec<FieldSpec>,
    pub namespace: Vec<FieldSpec>,
    pub common_labels: Vec<FieldSpec>,
    pub labels: Vec<FieldSpec>,
    pub template_labels: Vec<FieldSpec>,
    pub common_annotations: Vec<FieldSpec>,
    pub var_reference: Vec<FieldSpec>,
    pub images: Vec<FieldSpec>,
    pub replicas: Vec<FieldSpec>,
    pub references: Vec<Reference>,
}

/// The fields that hold the name of an object of one kind.
#[derive(Debug, Clone)]
pub struct Reference {
    pub target: Gvk,
    pub fields: Vec<FieldSpec>,
}

impl Config {
    /// The defaults with its `configurations`, and then what its `crds` say.
    pub fn of_kustomization(cx: &mut Context<'_>, fields: &Fields<'_>) -> Result<Vec<Arc<Self>>, Fault> {
        let mut all = vec![DEFAULT.clone()];
        let mut join = |key: &str, read: fn(&Node, &mut Budget) -> Result<Self, Fault>| {
            let mut joined = None;
            for path in fields.strings(key)? {
                let own = read(&cx.settings(&path)?, &mut cx.budget).map(Self::sorted);
                let own = own.and_then(|own| joined.unwrap_or_else(Self::default).with(own, &mut cx.budget));
                joined = Some(own.map_err(|fault| fault.or_at(&path.origin))?);
            }
            Ok::<_, Fault>(joined)
        };
        let (configured, of_crds) = (join("configurations", Self::read)?, join("crds", crds::read)?);
        if let (Some(configured), Some(list)) = (configured, fields.get("configurations")) {
            let merged = Self::clone(&DEFAULT).with(configured, &mut cx.budget);
            all[0] = Arc::new(merged.map_err(|fault| fault.or_at(&list.origin))?);
        }
        all.extend(of_crds.map(Arc::new));
        Ok(all)
    }

    pub fn merged(own: Option<&Arc<Self>>, more: &Arc<Self>, budget: &mut Budget) -> Result<Arc<Self>, Fault> {
        if Arc::ptr_eq(more, &DEFAULT) && own.is_none_or(|own| Arc::ptr_eq(own, more)) {
            return Ok(more.clone());
        }
        own.map(|own| Self::clone(own)).unwrap_or_default().with(Self::clone(more), budget).map(Arc::new)
    }

    fn read(file: &Node, _: &mut Budget) -> Result<Self, Fault> {
        let (fields, mut config) = (Fields::strict(file, &SECTIONS)?, Self::default());
        for (list, section) in config.lists().into_iter().zip(SECTIONS) {
            *list = FieldSpec::read_all(&fields, section)?;
        }
        for entry in fields.list("nameReference")? {
            let entry = fields.item(entry, &["group", "version", "kind", "fieldSpecs"])?;
            config
                .references
                .push(Reference { target: entry.gvk()?, fields: FieldSpec::read_all(&entry, "fieldSpecs")? });
        }
        Ok(config)
    }

    fn lists(&mut self) -> [&mut Vec<FieldSpec>; 10] {
        [
            &mut self.name_prefix,
            &mut self.name_suffix,
            &mut self.namespace,
            &mut self.common_labels,
            &mut self.labels,
            &mut self.template_labels,
            &mut self.common_annotations,
            &mut self.var_reference,
            &mut self.images,
            &mut self.replicas,
        ]
    }

    fn with(mut self, mut more: Self, budget: &mut Budget) -> Result<Self, Fault> {
        for (own, more) in self.lists().into_iter().zip(more.lists()) {
            add_specs(own, more, budget)?;
        }
        for reference in more.references {
            budget.spend(1 + self.references.len() / 16)?;
            match self.references.iter_mut().find(|own| own.target == reference.target) {
                Some(own) => add_specs(&mut own.fields, &reference.fields, budget)?,
                None => self.references.push(reference),
            }
        }
        Ok(self.sorted())
    }

    /// The order shows: of two specs with one path, a narrower one that comes first keeps the wider one out.
    fn sorted(mut self) -> Self {
        self.lists().into_iter().for_each(|list| list.sort_by_cached_key(|spec| rank(&spec.gvk)));
        self.references.sort_by_cached_key(|reference| rank(&reference.target));
        self
    }
}

/// A spec is left out if it covers one that is there, as kustomize does it.
pub fn add_specs(own: &mut Vec<FieldSpec>, more: &[FieldSpec], budget: &mut Budget) -> Result<(), Fault> {
    for spec in more {
        budget.spend(1 + own.len() / 16)?;
        match own
            .iter()
            .find(|known| known.path.len() == spec.path.len() && spec.gvk.covers(&known.gvk) && known.path == spec.path)
        {
            Some(known) if known.create != spec.create => {
                let message = format!("two field specs for `{}` differ in `create`", spec.path);
                return Err(Fault::new(Code::PathConflict, message));
            }
            Some(_) => {}
            None => own.push(spec.clone()),
        }
    }
    Ok(())
}
