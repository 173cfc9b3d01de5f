//! The operations of the served OpenAPI document, and their examples.

use serde_json::{Value, json};

use super::{Answer, Client};

pub struct Spec(pub Value);

pub struct Operation<'s> {
    pub method: String,
    pub path: &'s str,
    pub described: &'s Value,
}

impl Spec {
    /// Every `GET` of the spec, for each of these names in the namespace `team`, and the numbers 1 to 3.
    pub fn readable_urls(&self, names: &[&str]) -> Vec<String> {
        let mut urls =
            Vec::from_iter(self.operations().iter().filter(|it| it.method == "GET").map(|it| it.path.to_owned()));
        let numbers = ["1", "2", "3"];
        for (placeholder, values) in
            [("{namespace}", &["team"][..]), ("{name}", names), ("{number}", &numbers), ("{revision}", &numbers)]
        {
            urls = urls.iter().flat_map(|url| values.iter().map(|value| url.replace(placeholder, value))).collect();
            urls.dedup();
        }
        urls.retain(|url| url.starts_with("/v1/"));
        urls.iter().flat_map(|url| [url.clone(), format!("{url}?format=json")]).collect()
    }

    pub fn of(client: &Client) -> Spec {
        Spec(client.json("/openapi.json"))
    }

    /// In the order of the document, but with the deletions last, as its introduction advises.
    pub fn operations(&self) -> Vec<Operation<'_>> {
        let mut operations = Vec::new();
        for (path, methods) in self.0["paths"].as_object().unwrap() {
            for (method, described) in methods.as_object().unwrap() {
                operations.push(Operation { method: method.to_uppercase(), path, described });
            }
        }
        operations.sort_by_key(|operation| operation.method == "DELETE");
        operations
    }

    /// Fails unless the operation lists the answer's status and media type, and the body fits their schema.
    #[track_caller]
    pub fn check(&self, operation: &Operation<'_>, answer: &Answer) {
        let mut response = &operation.described["responses"][answer.status.to_string()];
        assert!(response.is_object(), "{} answered {}, which is not in the spec", answer.request, answer.status);
        if let Some(shared) = response["$ref"].as_str() {
            response = self.0.pointer(&shared[1..]).unwrap();
        }
        if answer.body.is_empty() {
            return assert!(response.get("content").is_none(), "{} has no body", answer.request);
        }
        let media_type = answer.header("content-type");
        let content = response["content"].as_object().into_iter().flatten();
        let (_, content) =
            content.into_iter().find(|(listed, _)| media_type.starts_with(*listed)).expect(&answer.request);
        if media_type.contains("json") {
            assert_eq!(self.violations(&content["schema"], &answer.json()), [""; 0], "{}", answer.request);
        }
    }

    pub fn violations(&self, schema: &Value, instance: &Value) -> Vec<String> {
        let validator =
            jsonschema::draft202012::new(&json!({"allOf": [schema], "components": self.0["components"]})).unwrap();
        validator.iter_errors(instance).map(|error| format!("{}: {error}", error.instance_path())).collect()
    }
}

impl Operation<'_> {
    pub fn id(&self) -> &str {
        self.described["operationId"].as_str().unwrap()
    }

    /// Sends what "Try it out" would, with the example of `media_type` if there is a choice.
    pub fn try_out(&self, client: &Client, media_type: &str) -> Answer {
        let mut url = self.path.to_owned();
        for parameter in self.described["parameters"].as_array().unwrap().iter().filter(|it| it["required"] == true) {
            url = url.replace(&format!("{{{}}}", parameter["name"].as_str().unwrap()), &text(&parameter["example"]));
        }
        let content = self.described["requestBody"]["content"].as_object();
        let content = content.and_then(|content| content.get(media_type).or(content.values().next()));
        let body = content.map(|content| text(&content["example"])).unwrap_or_default();
        client.with_header("Accept", media_type).send(&self.method, &url, body.as_bytes())
    }
}

fn text(example: &Value) -> String {
    assert!(!example.is_null(), "an example is missing");
    example.as_str().map_or(example.to_string(), String::from)
}
