// Every page works without this. It makes the playground render in place and point at lines, and supplies the two
// things that only the browser knows: its address's anchor and its scheme.
"use strict";

const form = document.getElementById("playground");
if (form) enhancePlayground();

const signIn = document.getElementById("sign-in");
if (signIn) {
  keepAnchor();
  addEventListener("hashchange", keepAnchor);
}

for (const server of document.querySelectorAll(".welcome .server")) server.textContent = location.origin;

// A redirect inherits the anchor of the address that was asked for.
function keepAnchor() {
  signIn.action = `/sign-in${location.hash}`;
  const link = document.getElementById("continue");
  if (link) link.hash = location.hash;
}

function enhancePlayground() {
  const editor = document.getElementById("documents");
  const chart = document.getElementById("chart");
  const noChart = document.getElementById("no-chart");
  const gutter = document.getElementById("gutter");
  const result = document.getElementById("result");
  const lineHeight = () => parseFloat(getComputedStyle(editor).lineHeight);
  const outdated = notice("This is the result of earlier input. Render again.", "warn");
  let latestRequest = 0;
  // What the result was made from. Going back may put other input into the form.
  let rendered = [editor.defaultValue, form.elements.strict.defaultChecked];

  const input = () => [editor.value, form.elements.strict.checked, ...chart.files];
  const isStale = () => input().length !== rendered.length || input().some((it, index) => it !== rendered[index]);

  function refresh() {
    if (result.classList.toggle("stale", isStale())) result.before(outdated);
    else outdated.remove();
    noChart.hidden = chart.files.length === 0;
    drawGutter();
  }

  // Only the numbers in view are drawn, however long the text is.
  function drawGutter() {
    const first = Math.floor(editor.scrollTop / lineHeight());
    const inView = Math.ceil(editor.clientHeight / lineHeight()) + 1;
    const last = Math.min(editor.value.split("\n").length, first + inView);
    const errors = document.querySelectorAll("#result:not(.stale) .diagnostic.bad [data-line]");
    const faulty = new Set(Array.from(errors, (link) => link.dataset.line));
    gutter.replaceChildren();
    for (let line = first + 1; line <= last; line++) {
      const number = gutter.appendChild(document.createElement(faulty.has(String(line)) ? "mark" : "span"));
      number.textContent = line;
    }
    gutter.style.translate = `0 ${first * lineHeight() - editor.scrollTop}px`;
  }

  function selectLine(line) {
    const lines = editor.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    editor.focus();
    editor.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
    editor.scrollTop = (line - 1) * lineHeight() - editor.clientHeight / 2;
  }

  function notice(textContent, tone = "bad") {
    return Object.assign(document.createElement("p"), { className: `notice ${tone}`, role: "alert", textContent });
  }

  async function fetchResult() {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form) });
    if (response.status === 401) return [notice("You are signed out. Sign in on another tab, and render again.")];
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const answer = page.getElementById("result");
    if (answer) return [...answer.childNodes];
    const cause = page.querySelector("#cause, #refusal")?.textContent ?? `the server answered ${response.status}`;
    return [notice(`Not rendered: ${cause}.`)];
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [request, sent] = [++latestRequest, input()];
    result.ariaBusy = "true";
    // A browser also refuses to send a file that has changed since it was chosen.
    const failure = `The server cannot be reached${chart.files.length ? ", or the chart must be chosen again" : ""}.`;
    const content = await fetchResult().catch(() => [notice(failure)]);
    if (request !== latestRequest) return;
    result.replaceChildren(...content);
    result.ariaBusy = "false";
    rendered = sent;
    refresh();
  });
  chart.addEventListener("change", () => {
    // The example's application would be rendered in place of the chart.
    if (chart.files.length && "example" in editor.dataset && editor.value === editor.defaultValue) editor.value = "";
    refresh();
    form.requestSubmit();
  });
  noChart.addEventListener("click", () => {
    chart.value = "";
    chart.focus();
    refresh();
  });
  function catchUp() {
    refresh();
    if (isStale() && editor.value + chart.value !== "") form.requestSubmit();
  }
  // Some browsers restore a form before this event, and some just after.
  addEventListener("pageshow", () => {
    refresh();
    setTimeout(catchUp);
  });
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  result.addEventListener("click", (event) => {
    const link = event.target.closest("[data-line]");
    if (!link) return;
    event.preventDefault();
    selectLine(Number(link.dataset.line));
  });
  form.addEventListener("input", refresh);
  form.addEventListener("change", refresh);
  editor.addEventListener("scroll", drawGutter);
  new ResizeObserver(drawGutter).observe(editor);
}
