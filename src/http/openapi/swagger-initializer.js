// Swagger UI parses a YAML example and writes it again, which fails on several documents and makes 1.10 into 1.1.
const examplesAsWritten = () => ({
  afterLoad({ fn }) {
    const generate = fn.getSampleSchema;
    fn.getSampleSchema = (schema, mediaType, config, example) =>
      /yaml/.test(mediaType) && typeof example === "string" ? example : generate(schema, mediaType, config, example);
  },
});

window.onload = () => {
  window.ui = SwaggerUIBundle({
    url: "../openapi.json",
    dom_id: "#swagger-ui",
    deepLinking: true,
    tryItOutEnabled: true,
    // Otherwise the page would send the document's address to swagger.io.
    validatorUrl: "none",
    plugins: [examplesAsWritten],
  });
};
