//! The values that kustomize hands to Helm.

use crate::chart::{Chart, read_values};
use crate::kustomize::objects::as_printed;
use crate::kustomize::{Context, Fields, dialect, text_of};
use manifestry_value::dialect::Start;
use manifestry_value::{Code, Fault, Map, Node, Origin, Scalar, Style, Value};

/// `folder` is that of a chart that was not fetched. Its `values.yaml` is the `valuesFile` unless there is another.
pub(super) fn layers(
    cx: &mut Context<'_>,
    fields: &Fields<'_>,
    chart: &Chart,
    folder: Option<&Node>,
) -> Result<Vec<Node>, Fault> {
    let mode = fields.text("valuesMerge")?;
    if !matches!(mode.as_str(), "" | "override" | "merge" | "replace") {
        return Err(Fault::new(Code::InvalidValue, "`valuesMerge` must be override, merge or replace"));
    }
    let inline = fields.map("valuesInline")?.filter(|map| map.children().next().is_some()).map(with_booleans_typed);
    let mut layers = match inline {
        Some(inline) if mode == "replace" => vec![inline],
        Some(inline) => {
            let own = match fields.string("valuesFile")? {
                Some(path) => cx.documents(&path)?,
                None => defaults(cx, chart, folder)?,
            };
            let empty = || Fault::new(Code::InvalidDocument, "the values that `valuesInline` is merged with are empty");
            let own = own.first().ok_or_else(empty)?;
            let merged =
                if mode == "merge" { merge(Some(&inline), Some(own))? } else { merge(Some(own), Some(&inline))? };
            Vec::from_iter(merged.as_ref().map(as_printed))
        }
        None => match fields.string("valuesFile")? {
            Some(path) => file(cx, &path)?,
            None => locate_defaults(cx, folder).map(|()| chart.defaults().to_vec())?,
        },
    };
    for path in fields.strings("additionalValuesFiles")? {
        layers.extend(file(cx, &path)?);
    }
    Ok(layers)
}

fn file(cx: &mut Context<'_>, path: &Node) -> Result<Vec<Node>, Fault> {
    let file = cx.locate(path)?;
    let documents = read_values(&cx.reader.read(&file)?, cx.shown(&file).into())?;
    documents.iter().try_for_each(|document| cx.extent.include(document))?;
    documents.iter().take(1).for_each(|document| cx.reader.tree.adopt(&document.origin.source));
    Ok(documents)
}

/// The load restrictor applies to that file alone.
fn locate_defaults(cx: &mut Context<'_>, folder: Option<&Node>) -> Result<(), Fault> {
    let path = folder.map(|folder| Node::string(format!("{}/values.yaml", text_of(folder)), &folder.origin));
    path.map_or(Ok(()), |path| cx.locate(&path).map(drop))
}

/// A chart's `values.yaml` as kustomize reads it, to which `on` is a string.
fn defaults(cx: &mut Context<'_>, chart: &Chart, folder: Option<&Node>) -> Result<Vec<Node>, Fault> {
    locate_defaults(cx, folder)?;
    let Some(source) = chart.defaults().first().map(|document| &document.origin.source) else { return Ok(Vec::new()) };
    let start = Start { origin: Origin::start_of(source), follows_source: true, is_secret: false };
    dialect::parse_text(source.text(), start, &mut cx.extent)
}

/// A kustomization is YAML 1.1, so its `yes` is a boolean from here on.
fn with_booleans_typed(values: &Node) -> Node {
    let mut values = values.clone();
    values.for_each_mut(&mut |node| {
        if let (Some(_), Value::Scalar(Scalar { style, .. })) = (node.as_bool(), &mut node.value) {
            *style = Style::Typed;
        }
    });
    values
}

/// Unlike Helm's: a null on top is not passed on, so the chart's default stays.
fn merge(below: Option<&Node>, above: Option<&Node>) -> Result<Option<Node>, Fault> {
    let below = below.map(dialect::as_spelled);
    let (below, above) = match (below, above.map(dialect::as_spelled)) {
        (_, Some(above)) if above.is_null() => return Ok(None),
        (Some(below), None) if below.is_null() => return Ok(Some(below.clone()).filter(|it| !text_of(it).is_empty())),
        (below, above) => (below.filter(|below| !below.is_null()), above),
    };
    if let (Some(below), Some(above)) = (below, above)
        && std::mem::discriminant(&below.value) != std::mem::discriminant(&above.value)
    {
        let message =
            format!("kustomize cannot merge {} with {} at {}", above.type_name(), below.type_name(), below.origin);
        return Err(
            Fault::new(Code::TypeMismatch, message + "; use `valuesMerge: replace` or a values file").about(above)
        );
    }
    let Some(top) = above.or(below) else { return Ok(None) };
    if top.as_map().is_none() {
        let mut value = below.unwrap_or(top).clone();
        below.and(above).into_iter().for_each(|above| value.override_with(above.clone()));
        return Ok(Some(value));
    }
    let mut merged = Map::default();
    for (key, _) in [above, below].into_iter().flatten().flat_map(Node::entries) {
        if !merged.contains_key(key) {
            let value = merge(below.and_then(|it| it.get(&key.text)), above.and_then(|it| it.get(&key.text)))?;
            merged.extend(value.map(|value| (key.clone(), value)));
        }
    }
    Ok(Some(Node::map(merged, &top.origin)))
}
