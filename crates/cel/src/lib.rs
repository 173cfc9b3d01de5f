//! CEL expressions: parsed by the `cel` crate, checked once, and evaluated here over the value tree.
//!
//! The crate's own evaluator has no bound on work, and its values have no order, text, origin or secrecy.
//!
//! It has two dialects. In a template what is absent is null, and a document's scalar has no type until it is used.
//! Kubernetes' is CEL to the letter, with that server's libraries, over values that [`Datum::typed`] has made.

mod datum;
mod evaluate;
mod flows;
mod functions;
mod kubernetes;
mod lower;
mod macros;
mod meter;
mod names;
mod output;
mod reads;
mod scan;
mod syntax;
mod work;

use std::sync::Arc;

use ::cel::parser::PrattParser;

use manifestry_value::{Code, Fault, Origin, Trail};

pub use datum::Datum;
pub use evaluate::Evaluator;
pub use flows::Flows;
pub use kubernetes::{Host, Program, Scalar};
pub use names::{DeclaredValues, Names};
pub use reads::Reads;
pub use work::{Work, cost};

#[derive(Debug)]
pub struct Expression {
    root: syntax::Expr,
    pub origin: Origin,
    /// The one step that it adds to the trail of whatever it passes along.
    way: Arc<Trail>,
}

/// Why an expression has no value.
#[derive(Debug)]
pub enum Stop {
    Fault(Box<Fault>),
    /// It reads a `let` whose own failure has been reported.
    Reported,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

pub type Outcome<T = Datum> = Result<T, Stop>;

impl Expression {
    /// Reads an expression that is all of `text`.
    pub fn bare(text: &str, origin: &Origin, names: &mut Names<'_>) -> Result<Self, Fault> {
        scan::bare(text, names.limits())
            .and_then(|()| Self::parse(text, origin, names))
            .map_err(|fault| fault.at(origin))
    }

    /// Reads the expression that `text`, which follows a `${{`, starts with. Also gives what follows its `}}`.
    pub fn enclosed<'t>(text: &'t str, origin: &Origin, names: &mut Names<'_>) -> Result<(Self, &'t str), Fault> {
        scan::enclosed(text)
            .and_then(|(inside, rest)| Ok((Self::parse(inside, origin, names)?, rest)))
            .map_err(|fault| fault.at(origin))
    }

    fn parse(text: &str, origin: &Origin, names: &mut Names<'_>) -> Result<Self, Fault> {
        // At each call, the parser copies the receiver and the arguments.
        let copies = 2 * text.matches('(').count();
        names.work.spend(cost::TRAIL + (cost::PARSED_BYTE + copies) * text.len())?;
        let parser = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
        let parsed = parser.parse(text).map_err(|refusal| {
            let problem = refusal.errors.first().map_or("", |error| error.msg.trim_start_matches("Syntax error: "));
            scan::not_cel(text, problem)
        })?;
        let root = lower::lower(&parsed, names).map_err(|fault| scan::advise_brackets(text, fault))?;
        Ok(Self { root, origin: origin.clone(), way: Trail::through(vec![origin.clone()]) })
    }
}

pub fn invalid(message: impl Into<String>) -> Fault {
    Fault::new(Code::InvalidExpression, message)
}

pub fn failed(message: impl Into<String>) -> Stop {
    Fault::new(Code::ExpressionFailed, message).into()
}
