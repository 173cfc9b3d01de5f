//! From the parser's tree to ours, refusing every name and call that could never work.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr as Cel, LiteralValue, operators};

use manifestry_value::{Fault, Text};

use super::datum::{Form, TYPE_NAMES};
use super::functions::arithmetic::Arithmetic;
use super::functions::{self, Function, pattern};
use super::syntax::{Body, Element, Expr};
use super::{Names, invalid};

pub(super) fn lower(parsed: &IdedExpr, names: &mut Names<'_>) -> Result<Expr, Fault> {
    Lowering { names, depth: 0 }.expr(parsed)
}

struct Lowering<'a, 'k> {
    names: &'a mut Names<'k>,
    depth: usize,
}

impl Lowering<'_, '_> {
    fn expr(&mut self, parsed: &IdedExpr) -> Result<Expr, Fault> {
        if self.depth > self.names.limits().levels {
            return Err(self.names.limits().too_deep());
        }
        if let Some((name, keys)) = as_reference(parsed, self.names.work.is_strict()) {
            return self.reference(name, keys);
        }
        self.depth += 1;
        let lowered = self.compound(&parsed.expr);
        self.depth -= 1;
        lowered
    }

    fn each<'p>(&mut self, parsed: impl IntoIterator<Item = &'p IdedExpr>) -> Result<Vec<Expr>, Fault> {
        parsed.into_iter().map(|each| self.expr(each)).collect()
    }

    fn reference(&mut self, name: &str, keys: Vec<Text>) -> Result<Expr, Fault> {
        if self.names.work.is_strict()
            && self.names.place_of(name).is_none()
            && let Some(place) = keys.first().and_then(|key| self.names.place_of(&format!("{name}.{key}")))
        {
            return Ok(Expr::Reference(place, keys[1..].to_vec()));
        }
        if let Some(place) = self.names.place_of(name) {
            self.names.mention(place, &keys)?;
            return Ok(Expr::Reference(place, keys));
        }
        let whole = || [name].into_iter().chain(keys.iter().map(Text::as_str));
        match TYPE_NAMES.iter().find(|known| known.split('.').eq(whole())) {
            Some(known) => Ok(Expr::Literal(Form::Type(known).into())),
            None => Err(self.names.unknown(name)),
        }
    }

    fn compound(&mut self, parsed: &Cel) -> Result<Expr, Fault> {
        match parsed {
            Cel::Literal(literal) => Ok(Expr::Literal(literal_form(literal).into())),
            Cel::Select(select) => {
                let key = Text::from(&select.field);
                let operand =
                    match as_reference(&select.operand, self.names.work.is_strict()).zip(select.test.then_some(&key)) {
                        // `has(values.a.b)` mentions `values.a.b`, and not all of `values.a`.
                        Some(((name, keys), key)) => {
                            match self.reference(name, [&keys[..], std::slice::from_ref(key)].concat())? {
                                Expr::Reference(place, mut longer) => match longer.pop() {
                                    Some(_) => Expr::Reference(place, longer),
                                    // It is one of `variables`, which are all there.
                                    None => return Ok(Expr::Literal(true.into())),
                                },
                                other => other,
                            }
                        }
                        None => self.expr(&select.operand)?,
                    };
                let function = if select.test { &functions::HAS } else { &functions::INDEX };
                Ok(Expr::Call(function, vec![operand, Expr::Literal(Form::String(key).into())]))
            }
            Cel::Call(call) => self.call(call),
            Cel::List(list) => {
                let elements = list.elements.iter().enumerate().map(|(index, element)| {
                    Ok(Element { value: self.expr(element)?, optional: list.optional_indices.contains(&index) })
                });
                elements.collect::<Result<_, _>>().map(Expr::List)
            }
            Cel::Map(map) => {
                let entries = map.entries.iter().map(|entry| {
                    let EntryExpr::MapEntry(entry) = &entry.expr else { return Err(no_messages()) };
                    Ok((self.expr(&entry.key)?, Element { value: self.expr(&entry.value)?, optional: entry.optional }))
                });
                entries.collect::<Result<_, _>>().map(Expr::Map)
            }
            Cel::Comprehension(comprehension) => {
                let range = Box::new(self.expr(&comprehension.iter_range)?);
                self.names.locals.push(Text::from(&comprehension.iter_var));
                let body = self.body(comprehension);
                self.names.locals.pop();
                Ok(Expr::Loop { range, pairs: false, body: Box::new(body?) })
            }
            Cel::Struct(_) | Cel::Ident(_) | Cel::Unspecified => Err(no_messages()),
        }
    }

    fn call(&mut self, call: &CallExpr) -> Result<Expr, Fault> {
        let name = call.func_name.as_str();
        let (target, args) = (call.target.as_deref(), &call.args[..]);
        if let (Some(operator), [left, right]) = (Arithmetic::named(name), args) {
            return self.sum(left, operator, right);
        }
        if let ("matches", Some(text), [pattern]) | ("matches", None, [text, pattern]) = (name, target, args)
            && let Some(pattern) = as_string(pattern)
        {
            let pattern = pattern::compile(pattern, &mut self.names.work)?.map_err(invalid)?;
            return Ok(Expr::Matches(Box::new(self.expr(text)?), pattern));
        }
        if let Some(lowered) = target.and_then(|target| self.binding_call(name, target, args).transpose()) {
            return lowered;
        }
        let is_strict = self.names.work.is_strict();
        match (name, target, args) {
            (operators::LOGICAL_OR | operators::LOGICAL_AND, _, terms) => {
                Ok(Expr::Logic { decisive: name == operators::LOGICAL_OR, terms: self.each(terms)? })
            }
            (operators::CONDITIONAL, _, [condition, then, otherwise]) => {
                Ok(Expr::Conditional(Box::new([self.expr(condition)?, self.expr(then)?, self.expr(otherwise)?])))
            }
            ("or" | "orValue", Some(first), [second]) if is_strict => Ok(Expr::Otherwise {
                parts: Box::new([self.expr(first)?, self.expr(second)?]),
                unwraps: name == "orValue",
            }),
            ("coalesce", None, options @ [_, ..]) if !is_strict => {
                Ok(Expr::First { options: self.each(options)?, skips_blank: true })
            }
            ("or" | "orValue", Some(first), [second]) => {
                Ok(Expr::First { options: self.each([first, second])?, skips_blank: false })
            }
            (_, Some(IdedExpr { expr: Cel::Ident(space), .. }), args)
                if functions::is_namespace(space, is_strict) && self.names.place_of(space).is_none() =>
            {
                Ok(Expr::Call(
                    Function::find(&format!("{space}.{name}"), false, args.len(), is_strict)?,
                    self.each(args)?,
                ))
            }
            (_, target, args) => {
                let function = Function::find(name, target.is_some(), args.len(), is_strict)?;
                Ok(Expr::Call(function, self.each(target.into_iter().chain(args))?))
            }
        }
    }

    /// The macros that the parser leaves as calls. Nothing if this is none of them.
    fn binding_call(&mut self, name: &str, target: &IdedExpr, args: &[IdedExpr]) -> Result<Option<Expr>, Fault> {
        let count = match (name, args.len()) {
            ("all" | "exists" | "existsOne" | "exists_one", 3)
            | ("transformList" | "transformMap" | "transformMapEntry", 3 | 4) => 2,
            ("optMap" | "optFlatMap" | "sortBy", 2) if self.names.work.is_strict() => 1,
            _ => return Ok(None),
        };
        let variable = |it: &IdedExpr| if let Cel::Ident(name) = &it.expr { Some(Text::from(name)) } else { None };
        let variables =
            args[..count].iter().map(variable).collect::<Option<Vec<_>>>().filter(|it| count == 1 || it[0] != it[1]);
        let variables = variables.ok_or_else(|| invalid(format!("`{name}` starts with the names of its variables")))?;
        let (range, outer) = (self.expr(target)?, self.names.locals.len());
        self.names.locals.extend(variables);
        let parts = self.each(&args[count..]);
        self.names.locals.truncate(outer);

        let mut parts = parts?;
        let (Some(item), test) = (parts.pop(), parts.pop()) else { return Ok(None) };
        let body = match name {
            "optMap" | "optFlatMap" => {
                return Ok(Some(Expr::Within { parts: Box::new([range, item]), wraps: name == "optMap" }));
            }
            "sortBy" => {
                // Each item goes with its key, so that the list is evaluated only once.
                let own = Expr::Reference(self.names.count(), Vec::new());
                let item = Expr::List([item, own].map(|value| Element { value, optional: false }).into());
                let keyed =
                    Expr::Loop { range: Box::new(range), pairs: false, body: Box::new(Body::Collect { test, item }) };
                return Ok(Some(Expr::Call(&functions::kubernetes::SORT_BY_KEYS, vec![keyed])));
            }
            "all" | "exists" => Body::Search { decisive: name == "exists", test: item },
            "existsOne" | "exists_one" => Body::ExistsOne(item),
            "transformList" => Body::Collect { test, item },
            _ => Body::Entries { test, item, merges: name == "transformMapEntry" },
        };
        Ok(Some(Expr::Loop { range: Box::new(range), pairs: true, body: Box::new(body) }))
    }

    fn sum<'p>(&mut self, mut first: &'p IdedExpr, last: Arithmetic, term: &'p IdedExpr) -> Result<Expr, Fault> {
        let mut terms = vec![(last, term)];
        while let Some((name, [left, right])) = as_call(first)
            && let Some(operator) = Arithmetic::named(name)
        {
            terms.push((operator, right));
            first = left;
        }
        let first = Box::new(self.expr(first)?);
        let terms = terms.into_iter().rev().map(|(operator, term)| Ok((operator, self.expr(term)?)));
        Ok(Expr::Sum(first, terms.collect::<Result<_, Fault>>()?))
    }

    /// The parser turns each macro into a fold, which would copy its list at every step. This turns it back.
    fn body(&mut self, fold: &ComprehensionExpr) -> Result<Body, Fault> {
        let unknown = || invalid("this macro is not supported");
        let appended = |step| match as_call(step) {
            Some((operators::ADD, [_, IdedExpr { expr: Cel::List(list), .. }])) => list.elements.first(),
            _ => None,
        };
        match (&fold.accu_init.expr, as_call(&fold.loop_step).ok_or_else(unknown)?) {
            (_, (operators::LOGICAL_OR, [_, test])) => Ok(Body::Search { decisive: true, test: self.expr(test)? }),
            (_, (operators::LOGICAL_AND, [_, test])) => Ok(Body::Search { decisive: false, test: self.expr(test)? }),
            (Cel::Literal(_), (operators::CONDITIONAL, [test, ..])) => Ok(Body::ExistsOne(self.expr(test)?)),
            (_, (operators::CONDITIONAL, [test, step, _])) => Ok(Body::Collect {
                test: Some(self.expr(test)?),
                item: self.expr(appended(step).ok_or_else(unknown)?)?,
            }),
            _ => Ok(Body::Collect { test: None, item: self.expr(appended(&fold.loop_step).ok_or_else(unknown)?)? }),
        }
    }
}

/// `a.b["c"].?d` as its name and its keys. Where optionals are values of their own, it stops at a `?`.
fn as_reference(mut parsed: &IdedExpr, is_strict: bool) -> Option<(&str, Vec<Text>)> {
    let mut keys = Vec::new();
    loop {
        let (operand, key) = match &parsed.expr {
            Cel::Ident(name) => {
                keys.reverse();
                return Some((name, keys));
            }
            Cel::Select(select) if !select.test => (&*select.operand, select.field.as_str()),
            _ => match as_call(parsed)? {
                (operators::INDEX, [operand, key]) => (operand, as_string(key)?),
                (operators::OPT_INDEX | operators::OPT_SELECT, [operand, key]) if !is_strict => {
                    (operand, as_string(key)?)
                }
                _ => return None,
            },
        };
        keys.push(key.into());
        parsed = operand;
    }
}

fn as_call(parsed: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    if let Cel::Call(call) = &parsed.expr { Some((&call.func_name, &call.args)) } else { None }
}

fn as_string(parsed: &IdedExpr) -> Option<&str> {
    if let Cel::Literal(LiteralValue::String(text)) = &parsed.expr { Some(text.inner()) } else { None }
}

fn literal_form(literal: &LiteralValue) -> Form {
    match literal {
        LiteralValue::Null => Form::Null,
        LiteralValue::Boolean(flag) => Form::Bool(*flag.inner()),
        LiteralValue::Int(int) => Form::Int(*int.inner()),
        LiteralValue::UInt(uint) => Form::Uint(*uint.inner()),
        LiteralValue::Double(double) => Form::Double(*double.inner()),
        LiteralValue::String(text) => Form::String(text.inner().into()),
        LiteralValue::Bytes(bytes) => Form::Bytes(bytes.inner().into()),
    }
}

fn no_messages() -> Fault {
    invalid("there are no message types here; write a map, such as `{'name': 'x'}`")
}
