//! Runs every case in `tests/cases` through `manifestry render -`.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::support::{manifestry, read_independently, yaml_files};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    input: String,
    #[serde(default)]
    args: Vec<String>,
    encoding: Option<String>,
    newline: Option<String>,
    #[serde(default)]
    expect: Map<String, Json>,
    count: Option<usize>,
    #[serde(default)]
    errors: Vec<String>,
    line: Option<u64>,
    #[serde(default)]
    warnings: Vec<String>,
    #[serde(default)]
    mentions: Vec<String>,
    #[serde(default)]
    omits: Vec<String>,
}

macro_rules! require {
    ($holds:expr, $($why:tt)+) => {
        if !$holds {
            return Err(format!($($why)+));
        }
    };
}

impl Case {
    fn bytes(&self) -> Vec<u8> {
        let text = self.input.replace('\n', self.newline.as_deref().unwrap_or("\n"));
        match self.encoding.as_deref() {
            None => text.into_bytes(),
            Some("utf-8-sig") => format!("\u{feff}{text}").into_bytes(),
            Some("utf-16") => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some("latin-1") => text.chars().map(|char| u8::try_from(char).unwrap()).collect(),
            Some(other) => panic!("unknown encoding {other}"),
        }
    }

    fn run(&self) -> Result<(), String> {
        let render = |format| {
            let args = ["render", "-", "--diagnostics", "json", "--format", format];
            manifestry(&args.into_iter().chain(self.args.iter().map(String::as_str)).collect::<Vec<_>>(), &self.bytes())
        };
        let ran = render("json");
        let said = &ran.stderr;
        require!(ran.code == Some(i32::from(!self.errors.is_empty())), "exit {:?}: {said}", ran.code);
        let report: Json = serde_json::from_str(said).unwrap();
        let all = |list: &str, pointer: &str| -> Vec<Json> {
            report[list].as_array().unwrap().iter().filter_map(|each| each.pointer(pointer).cloned()).collect()
        };
        let (mut codes, mut wanted) = (all("errors", "/code"), self.errors.clone());
        codes.sort_by_key(Json::to_string);
        wanted.sort();
        require!(codes.iter().eq(&wanted), "errors: {said}");
        require!(self.line.is_none_or(|line| all("errors", "/source/line").contains(&line.into())), "line: {said}");
        require!(
            self.warnings.iter().all(|code| all("warnings", "/code").iter().any(|own| own == code)),
            "warnings: {said}"
        );
        require!(self.mentions.iter().all(|word| said.contains(word)), "mentions: {said}");
        require!(!self.omits.iter().any(|word| said.contains(word)), "omits: {said}");
        if !self.errors.is_empty() {
            require!(ran.stdout.is_empty(), "output beside a failure");
            return Ok(());
        }
        let objects = serde_json::from_str::<Json>(&ran.stdout).unwrap()["items"].take();
        require!(objects == Json::from(read_independently(&render("yaml").stdout)), "the YAML differs from the JSON");
        require!(self.count.is_none_or(|count| objects.as_array().unwrap().len() == count), "count: {objects}");
        for (pointer, wanted) in &self.expect {
            require!(objects.pointer(pointer) == Some(wanted), "{pointer} is not {wanted} in {objects}");
        }
        Ok(())
    }
}

#[test]
fn every_case_holds() {
    let (mut count, mut failures) = (0, Vec::new());
    for file in yaml_files("tests/cases") {
        let cases: Vec<Case> = yaml_serde::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap();
        count += cases.len();
        failures.extend(
            cases.iter().filter_map(|case| Some(format!("{}: {}: {}", file.display(), case.name, case.run().err()?))),
        );
    }
    assert!(count > 100, "only {count} cases were found");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
