//! One pass over an expression's tokens before the parser sees it: where it ends, and that it is safe to parse.
//!
//! The parser recurses on `?:` without a bound, copies a chain of calls at each link, and may slice a stray
//! character in half. None of those gets past here.

use cel::parser::pratt_parser::{Lexer, TokenKind};

use manifestry_value::{Code, Fault};

use super::invalid;

#[derive(Clone, Copy)]
pub(super) struct Limits {
    bytes: usize,
    pub levels: usize,
}

pub(super) const TEMPLATES: Limits = Limits { bytes: 4096, levels: 32 };
/// Others wrote these for a server that takes more.
pub(super) const KUBERNETES: Limits = Limits { bytes: 100_000, levels: 64 };
/// Room for the spaces around an expression, and its `}}`.
const MARGIN: usize = 256;

pub(super) fn bare(text: &str, limits: Limits) -> Result<(), Fault> {
    scan(text, false, limits).map(drop)
}

/// The text before the closing `}}`, and the text after it.
pub(super) fn enclosed(text: &str) -> Result<(&str, &str), Fault> {
    let end = scan(text, true, TEMPLATES)?;
    Ok((&text[..end], &text[end + 2..]))
}

pub(super) fn is_identifier(text: &str) -> bool {
    let token = Lexer::new(text).lex();
    token.kind == TokenKind::TokIdent && token.end == text.len() && !text.starts_with('`')
}

impl Limits {
    pub fn too_deep(self) -> Fault {
        self.passed(format!("nests deeper than the limit of {} levels", self.levels))
    }

    fn too_long(self) -> Fault {
        self.passed(format!("is longer than the limit of {} KiB", self.bytes >> 10))
    }

    fn passed(self, how: String) -> Fault {
        let advice = if self.bytes == TEMPLATES.bytes { "; move parts to a `let`" } else { "" };
        Fault::new(Code::LimitExceeded, format!("this expression {how}{advice}"))
    }
}

/// `values.log-level` reads as a subtraction, of which one side is then unknown.
pub(super) fn advise_brackets(text: &str, fault: Fault) -> Fault {
    let words = text.split(|char: char| !char.is_ascii_alphanumeric() && !"._-".contains(char));
    let advice = words
        .filter_map(|word| {
            let (before, after) = word.split_once('-').filter(|(_, after)| after.starts_with(char::is_alphabetic))?;
            let (map, start) = before.rsplit_once('.').filter(|(map, _)| map.starts_with(char::is_alphabetic))?;
            Some(format!("; a key with a `-` needs brackets, as in `{map}['{start}-{}']`", after.split('.').next()?))
        })
        .next()
        .filter(|_| fault.code == Code::InvalidExpression);
    Fault { message: fault.message + &advice.unwrap_or_default(), ..fault }
}

pub(super) fn not_cel(text: &str, problem: &str) -> Fault {
    let advice = match text.trim_start() {
        text if text.starts_with("${{") => "; a directive takes its expression without `${{ }}`",
        text if text.contains(" | ") => "; CEL has no pipes, so write `f(x)` or `x.f()`",
        _ => "",
    };
    invalid(format!("this is not valid CEL: {}{advice}", &problem[..problem.floor_char_boundary(200)]))
}

/// What nests within one pair of brackets without brackets of its own.
#[derive(Default, Clone, Copy)]
struct Runs {
    /// Of `.name`, `[index]` and prefix operators on the current operand.
    links: usize,
    conditionals: usize,
}

fn scan(text: &str, is_enclosed: bool, limits: Limits) -> Result<usize, Fault> {
    use TokenKind::*;
    let window = &text[..text.floor_char_boundary(limits.bytes + MARGIN)];
    let is_cut = window.len() < text.len();
    let mut lexer = Lexer::new(window);
    let (mut groups, mut depth, mut braces) = ([Runs::default(); KUBERNETES.levels + 1], 0, 0_usize);
    let mut previous = TokEnd;
    let end = loop {
        let token = lexer.lex();
        let runs = &mut groups[depth];
        match token.kind {
            TokWhitespace | TokComment => continue,
            TokEnd | TokError if is_cut && token.end == window.len() => return Err(limits.too_long()),
            TokEnd if is_enclosed => return Err(unclosed()),
            TokEnd => break token.end,
            TokError => return Err(not_cel(window, lexer.get_error().map_or("", |error| &error.message))),
            TokRightBrace if is_enclosed && braces == 0 && window[token.end..].starts_with('}') => break token.start,
            TokLeftParen | TokLeftBracket | TokLeftBrace => {
                runs.links += usize::from(token.kind == TokLeftBracket);
                braces += usize::from(token.kind == TokLeftBrace);
                depth += 1;
                *groups[..=limits.levels].get_mut(depth).ok_or_else(|| limits.too_deep())? = Runs::default();
            }
            TokRightParen | TokRightBracket | TokRightBrace => {
                braces = braces.saturating_sub(usize::from(token.kind == TokRightBrace));
                depth = depth.saturating_sub(1);
            }
            TokDot | TokExclamation => runs.links += 1,
            TokMinus if matches!(previous, TokMinus | TokExclamation) => runs.links += 1,
            TokQuestion if matches!(previous, TokDot | TokLeftBracket) => {}
            TokQuestion => *runs = Runs { links: 0, conditionals: runs.conditionals + 1 },
            TokComma => *runs = Runs::default(),
            TokIdent | TokReservedWord => {}
            _ => runs.links = 0,
        }
        if groups[depth].links.max(groups[depth].conditionals) > limits.levels {
            return Err(limits.too_deep());
        }
        previous = token.kind;
    };
    if window[..end].trim().len() > limits.bytes { Err(limits.too_long()) } else { Ok(end) }
}

fn unclosed() -> Fault {
    invalid("this `${{` has no `}}` to close it; for the text itself, write `$${{`")
}
