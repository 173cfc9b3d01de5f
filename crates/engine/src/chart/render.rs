//! One render of a chart, in Helm's steps and order.

use std::collections::HashSet;

use super::builtins::{self, Scope, VALUES};
use super::values::{self, Choice, Member, Reader, Reads, ignored};
use super::{Chart, KubeVersion, Release, Rendered, Setting, load, schema, typing};
use crate::schema::kubernetes;
use manifestry_gotemplate::yaml::Shapes;
use manifestry_gotemplate::{Context, Error, Machine, Map, Outside, Program, Sites, TemplateFile, Text, Value};
use manifestry_value::{Code, Failed, Fault, Findings, Node, Path, Step, Version, VersionRange, did_you_mean};

pub struct Request<'a> {
    pub release: Release,
    pub kubernetes: KubeVersion,
    /// Besides Helm's own.
    pub api_versions: &'a [String],
    /// Maps of values, the last on top.
    pub layers: &'a [Node],
    /// On top of those.
    pub settings: &'a [Setting],
    pub checks_schema: bool,
    /// Whether the files in `crds/` are output.
    pub has_crds: bool,
    /// Whether each document's objects are kept, besides its text.
    pub keeps_objects: bool,
    /// Unlike Helm: the layers take the schema's types, and their numbers print as they were written. What is still
    /// spoilt or lost is no warning, but is left for the caller to refuse, on its node or in `lost_values`.
    pub keeps_values: bool,
    /// Unlike Helm: the schema's defaults are filled in.
    pub fills_defaults: bool,
    /// If it is one of many renders, what the others have printed.
    pub shapes: Option<&'a Shapes>,
}

/// A file under `templates/`, in one use of its chart.
struct Unit<'a> {
    name: String,
    file: &'a TemplateFile,
    scope: &'a Scope<'a>,
}

impl Chart {
    pub fn render(
        &self,
        request: &Request<'_>,
        outside: &mut dyn Outside,
        findings: &mut Findings,
    ) -> Result<Rendered, Failed> {
        self.render_with(true, request, outside, findings)
    }

    /// For tests, which hold that reuse changes nothing but the time.
    pub fn render_without_reuse(
        &self,
        request: &Request<'_>,
        outside: &mut dyn Outside,
        findings: &mut Findings,
    ) -> Result<Rendered, Failed> {
        self.render_with(false, request, outside, findings)
    }

    fn render_with(
        &self,
        reuses: bool,
        request: &Request<'_>,
        outside: &mut dyn Outside,
        findings: &mut Findings,
    ) -> Result<Rendered, Failed> {
        findings.check(self.check_fit(request))?;
        let rehearse = |cx: &mut Context<'_>| drop(self.render_in(cx, reuses, None, request, &mut Findings::default()));
        let mut cx = Context::new(outside);
        cx.rehearse = Some(&rehearse);
        self.render_in(&mut cx, reuses, request.shapes.filter(|_| reuses), request, findings)
    }

    fn render_in<'c>(
        &self,
        cx: &mut Context<'c>,
        reuses: bool,
        shapes: Option<&'c Shapes>,
        request: &Request<'_>,
        findings: &mut Findings,
    ) -> Result<Rendered, Failed> {
        let plainly = |error: Error| error.into_fault("");
        let converted = reuses.then(|| {
            let (converted, marks) = self.conversion.of(self);
            cx.marks = marks;
            cx.reuse_calls();
            converted
        });
        cx.keeps_spelling = request.keeps_values;
        let mut layers = request.layers.to_vec();
        layers.iter_mut().filter(|_| request.keeps_values).for_each(|layer| values::meet_defaults(self, layer));
        // Where nothing may be converted, the schema refuses what would be.
        if request.keeps_values && !findings.strict {
            layers.iter_mut().try_for_each(|layer| typing::give_types(self, layer, findings))?;
        }
        let given = values::layered(cx, &layers, true);
        findings.check(request.settings.iter().try_for_each(|setting| setting.apply(cx, &given)).map_err(plainly))?;
        cx.marks.close_users();
        let reads = Reads::watch(&given, &cx.marks);
        let (root, Choice { disabled, ignored: mut lost, warnings }) =
            findings.check(Member::choose(cx, self, converted, &given).map_err(plainly))?;
        warnings.into_iter().for_each(|warning| findings.warn(warning));
        let values = findings.check(values::coalesced(cx, &root, &given, Reader::Any).map_err(plainly))?;
        lost.extend(ignored::beaten_globals(&root, &given, &values, &mut cx.marks));
        lost.extend(ignored::encrypted_defaults(&root, &values, &mut cx.marks));
        if request.fills_defaults {
            typing::fill_defaults(cx, &root, &values, findings)?;
        }
        let mut validation = schema::Validation::default();
        if request.checks_schema {
            validation.add(&mut cx.marks, &root, &values, "");
        }

        let capabilities = builtins::capabilities(&request.kubernetes, request.api_versions);
        let shared = Map::from_iter([("Release", request.release.to_map().into()), ("Capabilities", capabilities)]);
        let (mut scopes, mut watched_files) = (Vec::new(), Vec::new());
        let ran = builtins::add_scopes(cx, &root, None, values.clone(), &shared, &mut scopes).and_then(|dot| {
            if let Some(Value::Map(files)) = dot.peek("Files").filter(|_| self.file_starts.is_some()) {
                let names = self.files.iter().map(|(name, _)| name).filter(|name| !name.starts_with("crds/"));
                watched_files.extend(names.filter_map(|name| Some((name, files.watch(name)?))));
            }
            run(cx, &scopes, shapes)
        });
        // Its errors come first, but its work last, since another thread may still be compiling a schema.
        validation.check(findings)?;
        let has_stand_ins = findings.suppresses();
        let (outputs, mut sites) = findings.check(ran.map_err(|error| {
            let advice = error.missing().and_then(|(map, key)| name_missing(&values, map, key)).unwrap_or_default();
            Fault { secret: has_stand_ins && error.is_by_secret(), ..error.into_fault(&advice) }
        }))?;
        let crds = findings.check(crds(if request.has_crds { &scopes } else { &[] }, &mut sites).map_err(plainly))?;

        reads.report(&root, &disabled, &cx.marks, findings);
        lost.extend(ignored::dropped(&given, &mut cx.marks));
        let tested = HashSet::from_iter(cx.truths.taken_for_true());
        let switches =
            if tested.is_empty() { Vec::new() } else { ignored::false_strings(&given, &tested, &mut cx.marks) };
        let rendered = Rendered::new(crds, outputs, cx, sites, request, findings);
        let mut rendered = findings.check(rendered)?;
        rendered.steps = cx.meter.steps();
        if self.file_starts.is_some() {
            rendered.trace_embedded_values();
            let unread = watched_files.into_iter().filter(|(_, is_read)| !is_read.get());
            rendered.unread_files = unread.map(|(name, _)| name.to_owned()).collect();
        }
        if !switches.is_empty() {
            // People write `"false"` to get the word past an `if` that would leave out the boolean.
            let printed = rendered.printed_values();
            lost.extend(switches.into_iter().filter(|(mark, _)| !printed.contains(mark)).map(|(_, fault)| fault));
        }
        match request.keeps_values {
            true => rendered.lost_values = lost,
            false => lost.into_iter().for_each(|fault| findings.warn(fault)),
        }
        Ok(rendered)
    }

    pub fn check_complete(&self) -> Result<(), Fault> {
        self.missing_dependencies().next().map_or(Ok(()), |missing| {
            let message = format!(
                "the dependency `{}` is not in charts/; --dependency-update fetches it, as does applying the chart's folder",
                missing.name
            );
            Err(Fault::new(Code::NotFound, message).at(&missing.origin))
        })
    }

    fn check_fit(&self, request: &Request<'_>) -> Result<(), Fault> {
        let (metadata, name) = (&self.metadata, &request.release.name);
        let place = |name: &str| &load::metadata::field(&metadata.written, name).unwrap_or(&metadata.written).origin;
        if metadata.is_library {
            return Err(
                Fault::new(Code::InvalidDocument, "a library chart renders nothing by itself").at(place("type"))
            );
        }
        self.check_complete()?;
        let is_label = |label: &str| {
            let is_inner = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
            !label.is_empty() && label.bytes().all(is_inner) && !label.starts_with('-') && !label.ends_with('-')
        };
        if name.len() > 53 || !name.split('.').all(is_label) {
            let message = format!(
                "{name:?} cannot name a release: use up to 53 lower-case letters, digits, `-` and `.`, with a letter or digit at each end"
            );
            return Err(Fault::new(Code::InvalidValue, message));
        }
        let (wanted, kubernetes) = (metadata.text("kubeVersion"), request.kubernetes.plain());
        let fits = |text: &str| Some(VersionRange::parse(&wanted).ok()?.allows(&Version::parse(text).ok()?));
        if !wanted.is_empty() && fits(&kubernetes) != Some(true) {
            let mut message = format!("the chart needs Kubernetes `{wanted}`, and this render is for {kubernetes}");
            let fitting = (0..100u32).filter(|minor| fits(&format!("1.{minor}.0")) == Some(true));
            if let Some(minor) = fitting.min_by_key(|minor| minor.abs_diff(request.kubernetes.major_and_minor().1)) {
                message += &format!(
                    "; for a cluster of 1.{minor}, {}. By default an application is for {}, and `template` for {}",
                    kubernetes::how_to_choose(format!("1.{minor}")),
                    kubernetes::Release::usual(),
                    KubeVersion::default().plain(),
                );
            }
            return Err(Fault::new(Code::Unsupported, message).at(place("kubeVersion")));
        }
        Ok(())
    }
}

/// Runs every file that is output, and gives each one's name and text.
fn run<'c>(
    cx: &mut Context<'c>,
    scopes: &[Scope<'_>],
    shapes: Option<&'c Shapes>,
) -> Result<(Vec<(String, Text)>, Sites), Error> {
    let is_partial = |name: &str| name.rsplit('/').next().is_some_and(|base| base.starts_with('_'));
    let mut units = Vec::new();
    for scope in scopes {
        let chart = scope.member.chart;
        let own = chart.templates.iter().filter(|(name, _)| !chart.metadata.is_library || is_partial(name));
        units.extend(own.map(|(name, file)| Unit { name: format!("{}/{name}", scope.path), file, scope }));
    }
    // Of two versions of one subchart, the one that Chart.yaml asks for comes last, and its files must win.
    units.reverse();
    // The deepest go first, so a parent's definitions win. The order shows, since templates change their values.
    units.sort_by_cached_key(|unit| std::cmp::Reverse((unit.name.matches('/').count(), unit.name.clone())));
    units.dedup_by(|one, other| one.name == other.name);

    let mut program = Program::default();
    units.iter().try_for_each(|unit| program.add(&unit.name, unit.file))?;
    cx.shapes = shapes.map(|shapes| shapes.reader(program.sites(), &cx.marks));
    let (mut machine, mut outputs) = (Machine::new(&program, cx), Vec::new());
    for Unit { name, scope, .. } in units.iter().filter(|unit| !is_partial(&unit.name)) {
        let template = Map::from_iter([("Name", name.clone()), ("BasePath", format!("{}/templates", scope.path))]);
        let text = machine.render(name, &scope.dot, template.retyped(&VALUES))?;
        // Notes are no manifests, but charts check their values there.
        outputs.extend((!name.ends_with("NOTES.txt")).then(|| (name.clone(), text)));
    }
    Ok((outputs, program.into_sites()))
}

fn crds(scopes: &[Scope<'_>], sites: &mut Sites) -> Result<Vec<(String, Text)>, Error> {
    let is_manifest = |name: &str| {
        name.rsplit_once('.')
            .is_some_and(|(_, own)| ["yaml", "yml", "json"].iter().any(|known| own.eq_ignore_ascii_case(known)))
    };
    let mut found = Vec::new();
    for Scope { member, path, .. } in scopes {
        let mut files: Vec<_> =
            member.chart.files.iter().filter(|(name, _)| name.starts_with("crds/") && is_manifest(name)).collect();
        // As a walk of the folder meets them.
        files.sort_by(|(one, _), (other, _)| one.split('/').cmp(other.split('/')));
        for (name, bytes) in files {
            let source = load::source(bytes, load::within(&member.chart.folder, name).into());
            member.chart.document.iter().for_each(|document| source.assign_chart(document));
            found.push((format!("{path}/{name}"), sites.literal(&source)?));
        }
    }
    Ok(found)
}

/// For a nil pointer: the value to set, if `map` is among the values.
fn name_missing(values: &Map, map: &Map, key: &str) -> Option<String> {
    const MOST_SEARCHED: usize = 100_000;
    let mut waiting = std::collections::VecDeque::from([(values.clone(), Vec::new())]);
    for _ in 0..MOST_SEARCHED {
        let (next, steps) = waiting.pop_front()?;
        let entries = next.peek_entries().into_iter().filter(|(key, _)| !key.mark.is_secret());
        if next.is_same(map) {
            let names: Vec<_> = entries.map(|(key, _)| key.text).filter(|name| name != key).collect();
            let nearest = did_you_mean(key, names.iter().map(|name| name.as_str()));
            let path = Path { steps: [steps, vec![Step::Key(key.into())]].concat() };
            return Some(format!(
                "; the value `{path}` is missing{}",
                if nearest.ends_with('?') { &nearest } else { "" }
            ));
        }
        let room = if steps.len() < 32 { MOST_SEARCHED.saturating_sub(waiting.len()) } else { 0 };
        let maps = entries
            .filter_map(|(key, value)| Some((value.as_map()?.clone(), [&steps[..], &[Step::Key(key.text)]].concat())));
        waiting.extend(maps.take(room));
    }
    None
}
