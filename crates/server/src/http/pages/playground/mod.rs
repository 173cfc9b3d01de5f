//! Renders pasted documents with chosen charts and kustomizations, and stores nothing.

mod pasted;

use actix_web::web::Data;
use maud::{Markup, html};

use self::pasted::Pasted;
use super::layout::{Section, View};
use super::parts::listing::Window;
use super::parts::origin::Places;
use super::parts::{self, diagnostics, manifests};
use super::{Visitor, welcome};
use crate::http::extract::body::Body;
use crate::service::{Caller, PreviewListing, PreviewOptions, Result, Service};
use manifestry_engine::model::{Document, ReadOptions, read_documents};
use manifestry_value::{Code, Extent, Findings};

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

pub async fn show(visitor: Visitor, service: Data<Service>) -> Result<View> {
    view(&visitor, &service, Pasted::example()).await
}

pub async fn render(visitor: Visitor, service: Data<Service>, body: Body) -> Result<View> {
    let fields = body.fields(&visitor).await?;
    view(&visitor, &service, service.offload(&*visitor, move || Pasted::from_form(&fields)).await?).await
}

async fn view(caller: &Caller, service: &Service, pasted: Pasted) -> Result<View> {
    let options = PreviewOptions { strict: pasted.strict, ..PreviewOptions::default() };
    let preview = service.preview_listing(caller, pasted.input.clone(), options, Window::reach(pasted.row)).await?;
    let content = service.lay_out(caller, move || {
        // A kind can be computed, so only the render finds every Secret.
        let withheld = preview.report.warnings.iter().any(|warning| warning.code == Code::ExposedSecret)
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
                    section #result aria-label="Result" { (result(&preview, pasted.row)) }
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
                label for="chart" { "Chart " span.quiet { "archive" } }
                input #chart type="file" name="chart" accept=".tgz,.gz,application/gzip" multiple;
                button #no-chart type="button" hidden { "Remove" }
            }
            div.upload {
                label for="folder" title="Choose a folder that has its bases too" { "Kustomization " span.quiet { "folder" } }
                input #folder type="file" name="folder" webkitdirectory;
                button #no-folder type="button" hidden { "Remove" }
            }
            div.upload {
                label for="path" { "Path " span.quiet { "of an overlay" } }
                input #path name="path" value=(pasted.path) placeholder="Only if there are several" autocapitalize="none" spellcheck="false";
            }
            @if pasted.has_files { p.notice { "What you chose is not kept. Choose it again for the next render." } }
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

fn result(PreviewListing { listing, objects, report }: &PreviewListing, row: usize) -> Markup {
    /// A result of no more lines is taken in without a list of its objects.
    const FEW_LINES: usize = 100;
    let lines = &listing.lines;
    let shown = Window::around(row, lines.iter().map(|line| line.len())).range();
    let is_partial = report.warnings.iter().any(|warning| warning.code == Code::SkippedDocument);
    // Nothing is kept between requests, so another part takes another render.
    let open =
        |index: usize, label: Markup| html! { button form="playground" name="row" value=(index + 1) { (label) } };
    let pager = html! {
        @if shown.len() < lines.len() {
            nav.pager aria-label="Parts" {
                span.quiet { "Lines " (shown.start + 1) "–" (shown.end) " of " (lines.len()) }
                @if shown.start > 0 { (open(shown.start - 1, html! { "← Previous" })) }
                @if shown.end < lines.len() { (open(shown.end, html! { "Next →" })) }
            }
        }
    };
    let count = parts::count(objects.len(), "object");
    html! {
        @if report.failed() {
            p.notice.bad role="status" { strong { (parts::count(report.errors.len(), "error")) } }
        } @else if is_partial {
            p.notice.warn role="status" { strong { "Not all of your input was used." } " The rest gives " (count) "." }
        } @else {
            p.notice.good role="status" { strong { "Rendered " (count) } }
        }
        (diagnostics::errors(&report.errors, Places::Pasted))
        (diagnostics::warnings(&report.warnings, Places::Pasted))
        @if lines.len() > FEW_LINES && objects.len() > 1 {
            div.card { (manifests::outline(objects, lines, &shown, open)) }
        }
        (pager) (manifests::listing(listing, shown.clone(), objects, Places::Pasted)) (pager)
        @if !report.failed() { (diagnostics::conversions(&report.conversions, Places::Pasted)) }
    }
}
