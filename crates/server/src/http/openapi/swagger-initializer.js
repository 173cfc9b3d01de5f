// Swagger UI parses a YAML example and writes it again, which fails on several documents and makes 1.10 into 1.1.
const examplesAsWritten = () => ({
  afterLoad({ fn }) {
    const generate = fn.getSampleSchema;
    fn.getSampleSchema = (schema, mediaType, config, example) =>
      /yaml/.test(mediaType) && typeof example === "string" ? example : generate(schema, mediaType, config, example);
  },
});

// It does the same to a JSON answer.
const answersAsWritten = () => ({
  wrapComponents: {
    responseBody: (Original, { React, getComponent }) => (props) => {
      const text = /json/.test(props.contentType) && indent(props.content);
      const options = { language: "json", downloadable: true, fileName: "response.json", canCopy: true };
      if (!text) return React.createElement(Original, props);
      const code = React.createElement(getComponent("HighlightCode", true), options, text);
      return React.createElement("div", null, React.createElement("h5", null, "Response body"), code);
    },
  },
});

// It keeps one body for all media types, and so would send an earlier text in place of a file, or the reverse.
const isText = (mediaType) => /json|yaml/.test(mediaType);
const bodiesAsShown = () => ({
  statePlugins: {
    oas3: {
      wrapActions: {
        setRequestContentType: (set, { oas3Actions, oas3Selectors }) => ({ value, pathMethod }) => {
          const isKept = isText(value) && isText(oas3Selectors.requestContentType(...pathMethod));
          if (!isKept) oas3Actions.setRequestBodyValue({ value: undefined, pathMethod });
          return set({ value, pathMethod });
        },
      },
    },
  },
  // For a file that is not chosen yet, it would send the word "string".
  afterLoad({ fn }) {
    const generate = fn.getSampleSchema;
    fn.getSampleSchema = (schema, ...rest) => {
      const { format, items } = schema?.toJS?.() ?? schema ?? {};
      return format === "binary" ? "" : items?.format === "binary" ? [""] : generate(schema, ...rest);
    };
  },
});

function indent(json) {
  const keepDigits = (_, value, context) => (typeof value === "number" ? JSON.rawJSON(context.source) : value);
  try {
    return JSON.stringify(JSON.parse(json, keepDigits), null, 2);
  } catch {
    // It is not JSON, or this browser cannot keep a number's text.
    return typeof json === "string" ? json : null;
  }
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const followScheme = () => document.documentElement.classList.toggle("dark-mode", prefersDark.matches);
prefersDark.addEventListener("change", followScheme);
followScheme();

const navigationBar = document.getElementById("top").appendChild(document.createElement("nav"));
navigationBar.append(Object.assign(document.createElement("a"), { href: "../", textContent: "← Back to Manifestry" }));

window.ui = SwaggerUIBundle({
  url: "../openapi.json",
  dom_id: "#swagger-ui",
  deepLinking: true,
  tryItOutEnabled: true,
  // Otherwise the page would send the document's address to swagger.io.
  validatorUrl: "none",
  // The server then leaves Basic out of a 401, for which the browser would bring up a password box.
  requestInterceptor(request) {
    request.headers["X-Requested-With"] = "fetch";
    return request;
  },
  showMutatedRequest: false,
  plugins: [examplesAsWritten, answersAsWritten, bodiesAsShown],
});
