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
  plugins: [examplesAsWritten, answersAsWritten],
});
