//! The two functions that Argo CD adds to Go's templates.

use manifestry_gotemplate::{Args, Context, Error, Function, Param, Result, Value};

pub static FUNCTIONS: &[Function] = &[
    Function::computes("normalize", &[Param::Text], |_, args| Ok(normalized(&args.text(0).to_str()).into())),
    Function::computes("slugify", &[Param::Any], slugify).variadic(Param::Any),
];

/// As a name in DNS.
pub fn normalized(name: &str) -> String {
    let fit = |char: char| if matches!(char, 'a'..='z' | '0'..='9' | '.') { char } else { '-' };
    String::from_iter(name.to_lowercase().chars().map(fit).take(253)).trim_matches(['-', '.']).to_owned()
}

/// `slugify [LENGTH [BETWEEN_WORDS]] NAME`
fn slugify(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (most, between_words, name) = match args.all() {
        [Value::Text(name)] => (50, true, name),
        [Value::Int(most, ..), Value::Text(name)] => (*most, true, name),
        [Value::Int(most, ..), Value::Bool(flag, _), Value::Text(name)] => (*most, *flag, name),
        _ => return Err(Error::safe("`slugify` takes a string, which may follow a length and a boolean")),
    };
    let name = normalized(&name.to_str());
    let slug = Vec::from_iter(name.split(['-', '.']).filter(|word| !word.is_empty())).join("-");
    let most = usize::try_from(most).ok().filter(|most| (1..slug.len()).contains(most));
    let end = most.map_or(slug.len(), |most| slug[..=most].rfind('-').filter(|_| between_words).unwrap_or(most));
    Ok(slug[..end].into())
}
