//! `namespace`.

use super::misfit;
use crate::kustomize::objects::{Create, FieldSpec, Resource, Set, generated, put};
use crate::kustomize::{Context, Fields, text_of};
use manifestry_value::{Code, Fault, Node};

static OWN: FieldSpec = FieldSpec::anywhere("metadata/namespace", true);
static OF_SUBJECT: FieldSpec = FieldSpec::anywhere("namespace", true);

pub struct Namespace {
    name: Node,
    is_only_for_unset: bool,
    /// The field and the value by which a role binding's subjects are chosen.
    subjects: Option<(&'static str, &'static str)>,
}

impl Namespace {
    pub fn new(name: &Node) -> Self {
        let name = generated(text_of(name), &name.origin, name.holds_secret());
        Self { name, is_only_for_unset: false, subjects: Some(("name", "default")) }
    }

    /// The plugin, unless it names no namespace.
    pub fn read(fields: &Fields<'_>) -> Result<Option<Self>, Fault> {
        let subjects = match fields.text("setRoleBindingSubjects")?.as_str() {
            "" | "defaultOnly" => Some(("name", "default")),
            "allServiceAccounts" => Some(("kind", "ServiceAccount")),
            "none" => None,
            _ => {
                let message = "`setRoleBindingSubjects` must be defaultOnly, allServiceAccounts or none";
                return Err(Fault::new(Code::InvalidValue, message));
            }
        };
        let (name, is_only_for_unset) =
            (fields.within("metadata", &[])?.string("namespace")?, fields.flag("unsetOnly")?);
        Ok(name.map(|name| Self { is_only_for_unset, subjects, ..Self::new(&name) }))
    }

    pub fn apply(&self, cx: &mut Context<'_>, specs: &[FieldSpec], set: &mut Set) -> Result<(), Fault> {
        for slot in set.slots() {
            cx.budget.spend(1 + specs.len() / 16)?;
            if !set.get(slot).is_from_chart {
                set.edit(slot, |resource| {
                    resource.remember_id();
                    self.apply_to(cx, specs, resource)
                })?;
                set.check_unique(slot).map_err(|fault| Fault {
                    message: format!("after the `namespace` at {}, {}", self.name.origin, fault.message),
                    ..fault
                })?;
            }
        }
        Ok(())
    }

    pub fn apply_to(&self, cx: &mut Context<'_>, specs: &[FieldSpec], resource: &mut Resource) -> Result<(), Fault> {
        let id = resource.id().clone();
        let mut set = |spec: &FieldSpec, node: &mut Node| {
            spec.visit(node, &id, Create::Scalar, &self.name.origin, &mut |field| match field.as_scalar() {
                None => Err(misfit(field, &spec.path, "text")),
                Some(_) if self.is_only_for_unset && field.text().is_some_and(|text| !text.is_empty()) => Ok(()),
                Some(_) => cx.grow(&self.name).map(|()| put(field, self.name.clone())),
            })
        };
        if !id.is_cluster_wide {
            set(&OWN, &mut resource.node)?;
        }
        let is_binding = |kind: &str| matches!(kind, "RoleBinding" | "ClusterRoleBinding");
        if let Some((key, value)) = self.subjects.filter(|_| is_binding(&id.kind))
            && let Some(subjects) = resource.node.get_mut("subjects").filter(|subjects| !subjects.is_null())
        {
            if subjects.as_list().is_none() {
                return Err(misfit(subjects, "subjects", "a list"));
            }
            let chosen = subjects.as_list_mut().into_iter().flatten().filter(|it| it.text_at(key) == Some(value));
            chosen.into_iter().try_for_each(|subject| set(&OF_SUBJECT, subject))?;
        }
        let applies = |spec: &&FieldSpec| match spec.path.as_str() {
            "metadata/namespace" => false,
            "metadata/name" => id.group.is_empty() && id.version == "v1",
            "subjects/namespace" => !is_binding(&spec.gvk.kind) || !is_binding(&id.kind),
            _ => true,
        };
        specs.iter().filter(applies).try_for_each(|spec| set(spec, &mut resource.node))
    }
}
