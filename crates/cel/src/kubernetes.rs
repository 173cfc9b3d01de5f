//! Expressions as an API server runs them, for CRDs' rules and admission policies.

use std::sync::Arc;

use jiff::Timestamp;

use super::datum::{Entries, Form};
use super::{Datum, Evaluator, Expression, Names, Outcome, Stop, Work, failed};
use manifestry_value::{Code, Fault, Node, Origin, Text, Value};

/// What the libraries need to know of Kubernetes, which the layer above has.
#[derive(Debug)]
pub struct Host {
    pub quantity: fn(&str) -> Option<f64>,
    /// The test of a format such as `dns1123Label`.
    pub format: fn(&str) -> Option<FormatTest>,
}

type FormatTest = fn(&str) -> bool;

/// A compiled expression over named variables.
#[derive(Debug)]
pub struct Program {
    expression: Expression,
    /// Each variable that it names, by its place, with the fields that follow.
    pub mentions: Vec<(usize, Vec<Text>)>,
    /// What compiling it took.
    pub cost: usize,
}

/// What a schema makes of a scalar.
pub enum Scalar {
    Double,
    Bytes(Vec<u8>),
    Timestamp(Timestamp),
    /// In nanoseconds.
    Duration(i64),
}

impl Program {
    /// A variable's name may have a dot, as `variables.replicas` does.
    pub fn compile(text: &str, origin: &Origin, variables: &[&str], host: &'static Host) -> Result<Self, Fault> {
        let mut names = Names::kubernetes(variables, host);
        let expression = Expression::bare(text, origin, &mut names)?;
        // Lowering notes only the plain names.
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c));
        let dotted =
            words.filter(|word| word.contains('.')).map(|word| Vec::from_iter(word.split('.').take(2)).join("."));
        let places = Vec::from_iter(dotted.filter_map(|name| names.place_of(&name)));
        names.mentions.extend(places.into_iter().map(|place| (place, Vec::new())));
        Ok(Self { expression, cost: names.work.spent(), mentions: names.mentions })
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.mentions.iter().any(|(place, _)| *place == variable)
    }

    /// A variable with no value is one whose own expression failed. The outer error is a limit of ours; the inner one
    /// says why the server too would get no value, and is `NotFound` if that is for such a variable.
    pub fn run(&self, variables: &mut Vec<Option<Datum>>, work: &mut Work) -> Result<Result<Datum, Fault>, Fault> {
        work.last_read = 0;
        let mut evaluator = Evaluator::new(variables, work, &self.expression.origin);
        let outcome = evaluator.evaluate(&self.expression.root);
        match outcome {
            // Whatever reads a variable that was computed from the object reads that part of it.
            Ok(datum) if datum.place == 0 => Ok(Ok(Datum { place: evaluator.meter.work.last_read, ..datum })),
            Ok(datum) => Ok(Ok(datum)),
            Err(Stop::Fault(fault)) if fault.code == Code::LimitExceeded => Err(fault.or_at(&self.expression.origin)),
            Err(Stop::Fault(fault)) => Ok(Err(Fault { secret: evaluator.meter.saw_secret, ..*fault })),
            Err(Stop::Reported) => Ok(Err(Fault::new(Code::NotFound, "it reads a variable that has no value"))),
        }
    }

    /// Whether it holds, and whether a secret decided that.
    pub fn test(
        &self,
        variables: &mut Vec<Option<Datum>>,
        work: &mut Work,
    ) -> Result<Result<(bool, bool), Fault>, Fault> {
        Ok(self.run(variables, work)?.and_then(|datum| match datum.form {
            Form::Bool(holds) => Ok((holds, datum.secret)),
            _ => Err(Fault::new(Code::ExpressionFailed, format!("it gives {}, not a boolean", datum.described()))),
        }))
    }

    /// Its text, unless the server would fall back to the plain message, or it was made from a secret.
    pub fn message(&self, variables: &mut Vec<Option<Datum>>, work: &mut Work) -> Result<Option<String>, Fault> {
        const LONGEST: usize = 5 << 10;
        Ok(match self.run(variables, work)? {
            Ok(Datum { form: Form::String(text), secret: false, .. }) if text.len() <= LONGEST => {
                Some(text.trim().to_owned()).filter(|text| !text.is_empty() && !text.contains('\n'))
            }
            _ => None,
        })
    }
}

impl Datum {
    /// A tree as the server decodes its JSON.
    pub fn typed(node: &Node) -> Self {
        match &node.value {
            Value::Scalar(scalar) => {
                let form = match Form::of_scalar(scalar) {
                    // It is written out as an integer.
                    Form::Double(_) if let Some(whole) = node.as_i64() => Form::Int(whole),
                    form => form,
                };
                Self::from(form).secret_if(scalar.secret)
            }
            Value::List(items) => Self::items(items.iter().map(Self::typed).collect(), false),
            Value::Map(entries) => {
                Self::fields(entries.iter().map(|(key, it)| (key.text.clone(), key.secret, Self::typed(it))))
            }
        }
    }

    /// The same with its nodes numbered from 1, parents first, so that [`Work::last_read`] can name one.
    pub fn placed(root: &Node) -> Self {
        fn number(node: &Node, count: &mut u32) -> Datum {
            *count += 1;
            let place = *count;
            let datum = match &node.value {
                Value::Scalar(_) => Datum::typed(node),
                Value::List(items) => Datum::items(items.iter().map(|it| number(it, count)).collect(), false),
                Value::Map(entries) => {
                    Datum::fields(entries.iter().map(|(key, it)| (key.text.clone(), key.secret, number(it, count))))
                }
            };
            Datum { place, ..datum }
        }
        number(root, &mut 0)
    }

    /// The scalar `node`, with the type that its schema gives it.
    pub fn retyped(node: &Node, scalar: Scalar) -> Self {
        let typed = Self::typed(node);
        let form = match (scalar, &typed.form) {
            (Scalar::Double, Form::Int(whole)) => Form::Double(*whole as f64),
            (Scalar::Double, _) => return typed,
            (Scalar::Bytes(bytes), _) => Form::Bytes(bytes.into()),
            (Scalar::Timestamp(timestamp), _) => Form::Timestamp(timestamp),
            (Scalar::Duration(duration), _) => Form::Duration(duration),
        };
        Self::from(form).secret_if(typed.secret)
    }

    /// `is_unordered`: it equals a list of the same items in any order.
    pub fn items(items: Vec<Datum>, is_unordered: bool) -> Self {
        let mut list = Self::from(Form::List(Arc::new(items)));
        list.is_unordered = is_unordered;
        list
    }

    /// Each with its name, and whether that is secret.
    pub fn fields(fields: impl IntoIterator<Item = (Text, bool, Datum)>) -> Self {
        let entry = |(name, secret, value): (Text, _, _)| (name.clone(), (Self::string(name).secret_if(secret), value));
        Form::Map(Arc::new(fields.into_iter().map(entry).collect::<Entries>())).into()
    }

    pub fn record<const N: usize>(fields: [(&str, Datum); N]) -> Self {
        Self::fields(fields.map(|(name, value)| (name.into(), false, value)))
    }

    pub fn optional(value: Option<Datum>) -> Self {
        let (secret, height) = value.as_ref().map_or((false, 0), |it| (it.secret, it.height.saturating_add(1)));
        let place = value.as_ref().map_or(0, |it| it.place);
        Self { form: Form::Optional(value.map(Arc::new)), secret, height, is_unordered: false, place }
    }

    /// What an optional holds.
    pub(super) fn unwrapped(&self) -> Outcome<Option<Datum>> {
        match &self.form {
            Form::Optional(value) => Ok(value.as_deref().cloned().map(|value| value.secret_if(self.secret))),
            _ => Err(failed(format!("an optional is needed here, not {}", self.described()))),
        }
    }
}
