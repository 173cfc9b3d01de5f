//! Renders pasted documents and charts' archives, and stores nothing.

use actix_web::web::Data;
use bytes::Bytes;
use maud::{Markup, html};

use super::layout::{Section, View};
use super::parts::listing::Window;
use super::parts::origin::Places;
use super::parts::{self, diagnostics, manifests};
use super::{Visitor, welcome};
use crate::http::extract::body::{Body, Field};
use crate::service::{Caller, Error, PreviewOptions, Result, Service};
use manifestry_engine::model::bundle::{self, Label};
use manifestry_engine::model::{Document, ReadOptions, Report, read_documents};
use manifestry_engine::render::Listing;
use manifestry_value::{Code, Extent, Findings};

const MAX_TEXT_BYTES: usize = 4 << 20;

const HINT: &str = "\
# Paste documents, CRDs and policies.
# A chart alone gets its defaults.
# An application gives it values:

apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata: {name: demo}
spec:
  components:
    - componentName: THE-CHARTS-NAME
      values: {replicaCount: 2}";

struct Pasted {
    documents: String,
    strict: bool,
    has_charts: bool,
    /// The text and the charts, as the engine takes them.
    input: Bytes,
}

impl Pasted {
    fn example() -> Pasted {
        Pasted { documents: welcome::EXAMPLE.into(), strict: false, has_charts: false, input: welcome::EXAMPLE.into() }
    }

    fn from_form(fields: &[Field]) -> Result<Pasted> {
        let named = |name: &'static str| fields.iter().filter(move |field| field.name.as_deref() == Some(name));
        let text = named("documents").next().and_then(|field| str::from_utf8(&field.bytes).ok());
        let text =
            text.ok_or_else(|| Error::Malformed("the form has no field `documents` with text in UTF-8".into()))?;
        // A browser sends each line end of the editor as two bytes.
        let mut documents = text.replace("\r\n", "\n");
        if documents.len() > MAX_TEXT_BYTES {
            return Err(Error::TooLarge("the text is larger than the playground's limit of 4 MiB".into()));
        }
        // It also sends an empty file when none was chosen.
        let is_chosen = |field: &&Field| !field.bytes.is_empty();
        let charts = Vec::from_iter(named("chart").filter(is_chosen));
        let (mut input, has_charts) = (Vec::new(), !charts.is_empty());
        // The example's application would be rendered in place of the chart.
        if has_charts && documents == welcome::EXAMPLE {
            documents.clear();
        }
        for Field { file_name, bytes, .. } in charts {
            let name = file_name.clone().unwrap_or_else(|| "chart".into());
            bundle::append_bytes(&mut input, &Label { name: Some(name), ..Label::default() }, bytes);
        }
        bundle::append_bytes(&mut input, &Label::default(), documents.as_bytes());
        Ok(Pasted { documents, strict: named("strict").next().is_some(), has_charts, input: input.into() })
    }
}

pub async fn show(visitor: Visitor, service: Data<Service>) -> Result<View> {
    view(&visitor, &service, Pasted::example()).await
}

pub async fn render(visitor: Visitor, service: Data<Service>, body: Body) -> Result<View> {
    let fields = body.fields(&visitor).await?;
    view(&visitor, &service, service.offload(&*visitor, move || Pasted::from_form(&fields)).await?).await
}

async fn view(caller: &Caller, service: &Service, pasted: Pasted) -> Result<View> {
    let options = PreviewOptions { strict: pasted.strict, ..PreviewOptions::default() };
    let (listing, report) = service.preview_listing(caller, pasted.input.clone(), options, Window::reach(0)).await?;
    let content = service.lay_out(caller, move || {
        // A kind can be computed, so only the render finds every Secret.
        let withheld = report.warnings.iter().any(|warning| warning.code == Code::ExposedSecret)
            || !holds_no_secret(&pasted.documents);
        html! {
            header.heading.split {
                h1 { "Playground" }
                p.quiet { "Renders only what you give it, and stores nothing." }
            }
            div.playground {
                (editor(&pasted, withheld))
                div {
                    // Going back may put other text into the editor, and only the script can tell.
                    noscript { p.notice { "This is the result of the text that the page came with. Render after each change." } }
                    section #result aria-label="Result" { (result(&listing, &report)) }
                }
            }
        }
    });
    Ok(View::new("Playground", Some(Section::Playground), content.await?))
}

/// With the script, the editor keeps its text and only the result is replaced. Without it, the text comes back here.
fn editor(pasted: &Pasted, withheld: bool) -> Markup {
    html! {
        form.card #playground method="post" action="/playground" enctype="multipart/form-data" {
            div.caption {
                label for="documents" { "Documents" }
                label.check { input type="checkbox" name="strict" checked[pasted.strict]; "Strict" }
                button.primary title="Ctrl+Enter" { "Render" }
            }
            div.upload {
                label for="chart" { "Chart" }
                input #chart type="file" name="chart" accept=".tgz,.gz,application/gzip" multiple;
                button #no-chart type="button" hidden { "Remove" }
            }
            @if pasted.has_charts { p.notice { "The chart is not kept. Choose it again for the next render." } }
            @if withheld { p.notice { "Your text may hold secrets, so it is not sent back. Go back to edit it." } }
            div.editor {
                pre #gutter aria-hidden="true" {}
                // A parser drops one line end after the opening tag, which must not be the text's own.
                textarea #documents name="documents" wrap="off" spellcheck="false" autocapitalize="none"
                    placeholder=(HINT) data-example[pasted.documents == welcome::EXAMPLE] {
                    "\n" @if !withheld { (pasted.documents) }
                }
            }
        }
    }
}

/// Whether all of the text was understood, and none of it is a sensitive set or a Secret.
fn holds_no_secret(text: &str) -> bool {
    let mut findings = Findings::default();
    let documents = read_documents(text.as_bytes(), &ReadOptions::default(), &mut Extent::default(), &mut findings);
    let mut has_secret = documents.iter().any(Document::is_sensitive);
    for document in &documents {
        document.root.for_each(&mut |node| has_secret |= node.text_at("kind") == Some("Secret"));
    }
    !has_secret && findings.errors.is_empty() && findings.warnings.is_empty()
}

fn result(listing: &Listing, report: &Report) -> Markup {
    let lines = &listing.lines;
    let shown = Window::around(0, lines.iter().map(|line| line.len())).range();
    html! {
        @if report.failed() {
            p.notice.bad role="status" { strong { (parts::count(report.errors.len(), "error")) } }
        } @else {
            p.notice.good role="status" {
                strong { "Rendered " (parts::count(manifests::object_starts(lines).len(), "object")) }
                @if shown.end < lines.len() {
                    ". These are the first " (shown.end) " of " (lines.len()) " lines; "
                    code { "manifestry explain" } " prints them all."
                }
            }
        }
        (diagnostics::errors(&report.errors, Places::Pasted))
        (diagnostics::warnings(&report.warnings, Places::Pasted))
        (manifests::listing(listing, shown, &[], Places::Pasted))
        @if !report.failed() { (diagnostics::conversions(&report.conversions, Places::Pasted)) }
    }
}
