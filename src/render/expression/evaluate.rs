//! Walks an expression.

use std::sync::Arc;

use crate::value::{Code, Node, Origin, Text, Trail};

use super::datum::{Entries, Form};
use super::meter::{Meter, needed};
use super::syntax::{Body, Element, Expr};
use super::{Datum, Expression, Outcome, Stop, Work, cost, failed, functions};

/// Evaluates the expressions of one scalar, key or directive.
pub struct Evaluator<'a> {
    /// In the places that `Names` gave them; nothing for a `let` that failed.
    variables: &'a mut Vec<Option<Datum>>,
    meter: Meter<'a>,
    /// Whether any text so far was secret.
    made_secret_text: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: &'a mut Vec<Option<Datum>>, work: &'a mut Work, origin: &'a Origin) -> Self {
        let meter = Meter { work, origin, saw_secret: false, inputs: Vec::new() };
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
            Stop::Fault(fault) => fault.at(&expression.origin).into(),
            Stop::Reported => Stop::Reported,
        })
    }

    fn evaluate(&mut self, expr: &Expr) -> Outcome {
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
            Expr::Loop { range, body } => {
                let range = self.evaluate(range).and_then(|range| self.as_range(range))?;
                Ok(self.repeat(&range, body)?.secret_if(range.secret))
            }
        }
    }

    fn reference(&mut self, place: usize, keys: &[Text]) -> Outcome {
        let variable = self.variables.get(place).and_then(Option::as_ref).ok_or(Stop::Reported)?;
        self.meter.work.spend(keys.iter().map(|key| 2 + key.len() / cost::BYTES_PER_UNIT).sum())?;
        // Nearly every reference leads through a document's maps, and that needs no copies on the way.
        if let Some(node) = variable.written().and_then(|root| keys.iter().try_fold(root, |node, key| node.get(key))) {
            return Ok(Datum::from(node.clone()).secret_if(variable.secret));
        }
        keys.iter().try_fold(variable.clone(), |datum, key| {
            functions::INDEX.call(&mut self.meter, &[datum, Datum::string(key.clone())])
        })
    }

    /// Whether it holds, and whether that is a secret.
    fn test(&mut self, expr: &Expr) -> Outcome<(bool, bool)> {
        let datum = self.evaluate(expr)?;
        Ok((self.meter.truth(&datum)?, datum.is_secret()))
    }

    /// One decisive answer settles it, even if others fail, so the order of the terms does not matter.
    fn search<T>(
        &mut self,
        decisive: bool,
        terms: impl Iterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Outcome<(bool, bool)>,
    ) -> Outcome {
        let (mut failure, mut any_secret) = (None, false);
        for term in terms {
            match test(self, term) {
                Ok((holds, secret)) if holds == decisive => {
                    return Ok(Datum::from(decisive).secret_if(any_secret || secret));
                }
                Ok((_, secret)) => any_secret |= secret,
                Err(Stop::Fault(fault)) if fault.code == Code::LimitExceeded => return Err(Stop::Fault(fault)),
                Err(stop) => {
                    self.meter.work.spend(cost::FAILURE)?;
                    any_secret |= self.meter.saw_secret;
                    failure.get_or_insert(stop);
                }
            }
        }
        failure.map_or(Ok(Datum::from(!decisive).secret_if(any_secret)), Err)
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
        Ok(Some(self.evaluate(&element.value)?).filter(|value| !(element.optional && value.is_null())))
    }

    fn list(&mut self, elements: &[Element]) -> Outcome {
        self.meter.work.spend(cost::COLLECTION + cost::ITEM * elements.len())?;
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            items.extend(self.element(element)?);
        }
        Ok(Datum::list(items))
    }

    fn map(&mut self, written: &[(Expr, Element)]) -> Outcome {
        self.meter.work.spend(2 * cost::COLLECTION + 2 * cost::ENTRY * written.len())?;
        let mut entries = Entries::with_capacity_and_hasher(written.len(), Default::default());
        for (key, element) in written {
            let key = self.evaluate(key)?;
            let Some(value) = self.element(element)? else { continue };
            if let Some((first, _)) = entries.insert(self.meter.key(&key)?, (key.clone(), value)) {
                return Err(failed(format!(
                    "this map has {} as a key twice",
                    key.secret_if(first.is_secret()).described()
                )));
            }
        }
        Ok(Form::Map(Arc::new(entries)).into())
    }

    fn repeat(&mut self, range: &Datum, body: &Body) -> Outcome {
        let mut any_secret = false;
        let mut passes = |this: &mut Self, test| {
            let (holds, secret) = this.test(test)?;
            any_secret |= secret;
            Ok(holds)
        };
        let result = match body {
            Body::Search { decisive, test } => {
                self.search(*decisive, range.elements(), |this, element| this.with(element, |this| this.test(test)))?
            }
            Body::ExistsOne(test) => {
                let mut count = 0;
                for element in range.elements() {
                    count += usize::from(self.with(element, |this| passes(this, test))?);
                }
                Datum::from(count == 1)
            }
            Body::Collect { test, item } => {
                self.meter.work.spend(cost::COLLECTION)?;
                let mut items = Vec::new();
                for element in range.elements() {
                    items.extend(self.with(element, |this| {
                        if !test.as_ref().map_or(Ok(true), |test| passes(this, test))? {
                            return Ok(None);
                        }
                        this.meter.work.spend(cost::ITEM)?;
                        this.evaluate(item).map(Some)
                    })?);
                }
                items.shrink_to_fit();
                Datum::list(items)
            }
        };
        Ok(result.secret_if(any_secret))
    }

    fn with<T>(&mut self, variable: Datum, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.meter.work.spend(cost::STEP)?;
        self.variables.push(Some(variable));
        let result = work(self);
        self.variables.pop();
        result
    }

    fn as_range(&mut self, datum: Datum) -> Outcome {
        match self.meter.peek(&datum)? {
            Form::Null | Form::Written(_) | Form::List(_) | Form::Map(_) => Ok(datum),
            _ => Err(needed("a list or a map", &datum)),
        }
    }
}
