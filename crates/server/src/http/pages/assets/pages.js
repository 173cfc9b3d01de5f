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
  const pickers = ["chart", "folder"].map((id) => document.getElementById(id));
  const path = document.getElementById("path");
  const gutter = document.getElementById("gutter");
  const result = document.getElementById("result");
  const lineHeight = () => parseFloat(getComputedStyle(editor).lineHeight);
  const outdated = notice("This is the result of earlier input. Render again.", "warn");
  let latestRequest = 0;
  // What the result was made from. Going back may put other input into the form.
  let rendered = [editor.defaultValue, form.elements.strict.defaultChecked, path.defaultValue];

  const files = () => pickers.flatMap((picker) => [...picker.files]);
  const input = () => [editor.value, form.elements.strict.checked, path.value, ...files()];
  const isStale = (now = input()) => now.length !== rendered.length || now.some((it, index) => it !== rendered[index]);

  function refresh() {
    if (result.classList.toggle("stale", isStale())) result.before(outdated);
    else outdated.remove();
    for (const picker of pickers) picker.nextElementSibling.hidden = picker.files.length === 0;
    path.parentElement.hidden = files().length === 0 && path.value === "";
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

  // The button has just been replaced, with the rest of the result.
  function showRow(button) {
    const line = button.closest(".outline") && document.getElementById(`L${button.value}`);
    const target = line ?? result.querySelector(".pager");
    if (!target) return;
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  function notice(textContent, tone = "bad") {
    return Object.assign(document.createElement("p"), { className: `notice ${tone}`, role: "alert", textContent });
  }

  async function fetchResult(submitter) {
    const body = new FormData(form, submitter);
    // Git's own folder is large, and holds logins.
    body.delete("folder");
    for (const file of form.elements.folder.files) {
      if (!file.webkitRelativePath.includes("/.git/")) body.append("folder", file, file.webkitRelativePath);
    }
    const response = await fetch(form.action, { method: "POST", body });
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
    const failure = `The server cannot be reached${files().length ? ", or the files must be chosen again" : ""}.`;
    const content = await fetchResult(event.submitter).catch(() => [notice(failure)]);
    if (request !== latestRequest) return;
    result.replaceChildren(...content);
    result.ariaBusy = "false";
    rendered = sent;
    refresh();
    if (event.submitter?.name === "row") showRow(event.submitter);
  });
  for (const picker of pickers) {
    picker.addEventListener("change", () => {
      // The example's application would be rendered in place of the files.
      if (picker.files.length && "example" in editor.dataset && editor.value === editor.defaultValue) editor.value = "";
      refresh();
      form.requestSubmit();
    });
    picker.nextElementSibling.addEventListener("click", () => {
      picker.value = "";
      if (files().length === 0) path.value = "";
      picker.focus();
      refresh();
    });
  }
  function catchUp() {
    refresh();
    if (isStale() && (editor.value !== "" || files().length)) form.requestSubmit();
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
