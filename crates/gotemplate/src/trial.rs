//! One template with no chart around it, for tests and the fuzzer. `.Secret VALUE` gives the value as a secret.

use jiff::Timestamp;

use super::types::Element;
use super::{
    Context, Function, Machine, Map, Mark, Outside, Param, Program, Result, TemplateFile, Text, Type, Value, yaml,
};
use manifestry_value::{Extent, Source};

const DATA: &str = include_str!("../../../tests/functions/chart/data.yaml");

static DOT: Type = Type::new("map[string]interface {}", "map", Element::Any).with(&[Function::moves(
    "Secret",
    &[Param::Any],
    |cx, args| cx.marked(args.any(1).clone(), Mark::NONE.secret_if(true)),
)]);

struct Frozen;

impl Outside for Frozen {
    fn now(&mut self) -> Timestamp {
        Timestamp::constant(1_700_000_000, 0)
    }

    fn random(&mut self, bytes: &mut [u8]) -> std::result::Result<(), String> {
        bytes.fill(7);
        Ok(())
    }
}

pub fn function_names() -> Vec<&'static str> {
    super::functions::names().collect()
}

/// What a user may see of the template's text, or of its failure. It finds the data of the recorded cases at `.`.
pub fn run(template: &str) -> std::result::Result<String, String> {
    render(template).map(|text| text.masked()).map_err(|error| error.into_fault("").message)
}

fn render(template: &str) -> Result<Text> {
    let (file, mut program, mut outside) = (TemplateFile::new(Source::of(template), None), Program::default(), Frozen);
    program.add("trial", &file)?;
    let mut cx = Context::new(&mut outside);
    let data = yaml::read(DATA, &mut Extent::default()).expect("the data is YAML");
    let Value::Map(dot) = yaml::from_text(&mut cx, &data, &DATA.into())? else { panic!("the data is a map") };
    Machine::new(&program, &mut cx).render("trial", &dot.retyped(&DOT), Map::new())
}
