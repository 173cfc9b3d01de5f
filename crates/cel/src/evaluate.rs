//! Walks an expression.

use manifestry_value::{Node, Origin, Text, Trail};

use super::datum::{Entries, Form};
use super::meter::Meter;
use super::syntax::{Element, Expr};
use super::{Datum, Expression, Outcome, Stop, Work, cost, functions};

/// Evaluates the expressions of one scalar, key or directive.
pub struct Evaluator<'a> {
    /// In the places that `Names` gave them; nothing for a `let` that failed.
    pub(super) variables: &'a mut Vec<Option<Datum>>,
    pub(super) meter: Meter<'a>,
    /// Whether any text so far was secret.
    made_secret_text: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: &'a mut Vec<Option<Datum>>, work: &'a mut Work, origin: &'a Origin) -> Self {
        let meter = Meter { work, origin, start: origin.position(), saw_secret: false, inputs: Vec::new() };
        Self { variables, meter, made_secret_text: false }
    }

    /// The result as part of a tree; nothing for null.
    pub fn node(&mut self, expression: &'a Expression) -> Outcome<Option<Node>> {
        self.at(expression, |this, datum| {
            if datum.is_null() {
                return Ok(None);
            }
            let node = this.meter.output(&datum, Some(&expression.way))?;
            Ok(Some(if datum.written().is_none() && datum.count().is_none() { this.with_inputs(node)? } else { node }))
        })
    }

    pub fn condition(&mut self, expression: &'a Expression) -> Outcome<bool> {
        self.at(expression, |this, datum| this.meter.truth(&datum))
    }

    /// A list, a map or null.
    pub fn range(&mut self, expression: &'a Expression) -> Outcome {
        self.at(expression, |this, datum| this.as_range(datum))
    }

    /// Adds `before` and the result's text to `text`.
    pub fn append(&mut self, text: &mut String, before: &str, expression: &'a Expression) -> Outcome<()> {
        self.at(expression, |this, datum| {
            let more = this.meter.text(&datum)?;
            this.made_secret_text |= datum.is_secret();
            this.meter.work.append(text, before)?;
            Ok(this.meter.work.append(text, &more)?)
        })
    }

    /// The string that calls of [`append`](Self::append) and then `after` make.
    pub fn finish_text(&mut self, mut text: String, after: &str, origin: &Origin) -> Outcome<Node> {
        self.meter.work.append(&mut text, after)?;
        let mut node = Node::string(text, origin);
        if self.made_secret_text {
            node.mark_secret();
        }
        self.with_inputs(node)
    }

    fn with_inputs(&mut self, node: Node) -> Outcome<Node> {
        if self.meter.inputs.is_empty() {
            return Ok(node);
        }
        self.meter.work.spend(cost::TRAIL)?;
        Ok(node.along(&Trail::through(std::mem::take(&mut self.meter.inputs))))
    }

    fn at<T>(&mut self, expression: &'a Expression, then: impl FnOnce(&mut Self, Datum) -> Outcome<T>) -> Outcome<T> {
        self.meter.origin = &expression.origin;
        self.evaluate(&expression.root).and_then(|datum| then(self, datum)).map_err(|stop| match stop {
            Stop::Fault(mut fault) => {
                fault.secret |= self.meter.work.blames_secrets && self.meter.saw_secret;
                fault.at(&expression.origin).into()
            }
            Stop::Reported => Stop::Reported,
        })
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Outcome {
        self.meter.work.spend(cost::STEP)?;
        match expr {
            Expr::Literal(datum) => Ok(datum.clone()),
            Expr::Reference(place, keys) => self.reference(*place, keys),
            Expr::Call(function, args) => match &args[..] {
                [only] => self.evaluate(only).and_then(|only| function.call(&mut self.meter, &[only])),
                [first, second] => {
                    let args = [self.evaluate(first)?, self.evaluate(second)?];
                    function.call(&mut self.meter, &args)
                }
                args => {
                    let args: Vec<_> = args.iter().map(|arg| self.evaluate(arg)).collect::<Outcome<_>>()?;
                    function.call(&mut self.meter, &args)
                }
            },
            Expr::Sum(first, terms) => terms.iter().try_fold(self.evaluate(first)?, |left, (operator, term)| {
                let right = self.evaluate(term)?;
                self.meter.apply(|meter| operator.apply(meter, &left, &right))
            }),
            Expr::Logic { decisive, terms } => self.search(*decisive, terms.iter(), Self::test),
            Expr::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let (holds, secret) = self.test(condition)?;
                Ok(self.evaluate(if holds { then } else { otherwise })?.secret_if(secret))
            }
            Expr::First { options, skips_blank } => self.first(options, *skips_blank),
            Expr::Matches(text, pattern) => {
                let text = self.evaluate(text)?;
                self.meter.apply(|meter| pattern.test(meter, &text))
            }
            Expr::List(elements) => self.list(elements),
            Expr::Map(entries) => self.map(entries),
            Expr::Otherwise { parts, unwraps } => {
                let first = self.evaluate(&parts[0])?;
                match first.unwrapped()? {
                    Some(value) => Ok(if *unwraps { value } else { first }),
                    None => Ok(self.evaluate(&parts[1])?.secret_if(first.secret)),
                }
            }
            Expr::Within { parts, wraps } => {
                let first = self.evaluate(&parts[0])?;
                let Some(value) = first.unwrapped()? else { return Ok(first) };
                let result = self.with((None, value), |this| this.evaluate(&parts[1]))?;
                Ok(if *wraps { Datum::optional(Some(result)) } else { result }.secret_if(first.secret))
            }
            Expr::Loop { range, pairs, body } => {
                let range = self.evaluate(range).and_then(|range| self.as_range(range))?;
                Ok(self.repeat(&range, *pairs, body)?.secret_if(range.secret))
            }
        }
    }

    fn reference(&mut self, place: usize, keys: &[Text]) -> Outcome {
        let variable = self.variables.get(place).and_then(Option::as_ref).ok_or(Stop::Reported)?;
        self.meter.work.spend(keys.iter().map(|key| 2 + key.len() / cost::BYTES_PER_UNIT).sum())?;
        // Nearly every reference leads through a document's maps, and that needs no copies on the way.
        let found = variable.written().and_then(|root| {
            keys.iter().try_fold(root, |node, key| {
                node.as_map()?.get_key_value(key.as_str()).filter(|(key, _)| !key.secret).map(|(_, value)| value)
            })
        });
        if let Some(node) = found {
            return Ok(Datum::from(node.clone()).secret_if(variable.secret));
        }
        self.meter.work.note_read(variable);
        keys.iter().try_fold(variable.clone(), |datum, key| {
            functions::INDEX.call(&mut self.meter, &[datum, Datum::string(key.clone())])
        })
    }

    fn first(&mut self, options: &[Expr], skips_blank: bool) -> Outcome {
        for option in options {
            let datum = self.evaluate(option)?;
            let is_blank = match &datum.form {
                Form::String(text) => text.is_empty(),
                _ => datum.written().and_then(Node::text) == Some(""),
            };
            if !(datum.is_null() || skips_blank && is_blank) {
                return Ok(datum);
            }
        }
        Ok(Datum::NULL)
    }

    fn element(&mut self, element: &Element) -> Outcome<Option<Datum>> {
        let value = self.evaluate(&element.value)?;
        match element.optional {
            true if self.meter.work.is_strict() => value.unwrapped(),
            optional => Ok(Some(value).filter(|value| !(optional && value.is_null()))),
        }
    }

    fn list(&mut self, elements: &[Element]) -> Outcome {
        self.meter.work.spend(cost::COLLECTION + cost::ITEM * elements.len())?;
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            items.extend(self.element(element)?);
        }
        Datum::list(items)
    }

    fn map(&mut self, written: &[(Expr, Element)]) -> Outcome {
        self.meter.work.spend(2 * cost::COLLECTION)?;
        let mut entries = Entries::with_capacity_and_hasher(written.len(), Default::default());
        for (key, element) in written {
            let key = self.evaluate(key)?;
            let Some(value) = self.element(element)? else { continue };
            self.add_entry(&mut entries, key, value)?;
        }
        Datum::map(entries)
    }
}
