// Every page works without this. It makes the playground render in place and point at lines.
"use strict";

const form = document.getElementById("playground");
if (form) enhancePlayground();

function enhancePlayground() {
  const editor = document.getElementById("documents");
  const gutter = document.getElementById("gutter");
  const result = document.getElementById("result");
  const lineHeight = () => parseFloat(getComputedStyle(editor).lineHeight);
  let latestRequest = 0;

  // Only the numbers in view are drawn, however long the text is.
  function drawGutter() {
    const first = Math.floor(editor.scrollTop / lineHeight());
    const inView = Math.ceil(editor.clientHeight / lineHeight()) + 1;
    const last = Math.min(editor.value.split("\n").length, first + inView);
    const faulty = new Set(Array.from(result.querySelectorAll(".diagnostic.bad [data-line]"), (a) => a.dataset.line));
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

  function notice(text) {
    return Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: text });
  }

  async function fetchResult() {
    const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    if (response.status === 401) return [notice("You are signed out. Sign in on another tab, and render again.")];
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const answer = page.querySelector("#result, #failure");
    return answer ? [...answer.childNodes] : [notice(`The server answered ${response.status}.`)];
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const request = ++latestRequest;
    result.ariaBusy = "true";
    const content = await fetchResult().catch(() => [notice("The server cannot be reached.")]);
    if (request !== latestRequest) return;
    result.replaceChildren(...content);
    result.ariaBusy = "false";
    drawGutter();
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
  editor.addEventListener("input", drawGutter);
  editor.addEventListener("scroll", drawGutter);
  new ResizeObserver(drawGutter).observe(editor);
}
