//! Flux's `${NAME}`, with the forms that it has from Bash. `$NAME` is left alone, and `$$` is one `$`.

use std::ops::Range;

use crate::chart::Glob;

/// What substitution may add to one object. The API server takes none that is as large.
const MAX_GROWTH: usize = 4 << 20;
const MAX_NESTING: usize = 32;
/// Of matching patterns, in one object.
const MAX_WORK: usize = 50_000_000;
const UNCLOSED: &str = "this `${` is not a variable that Flux can read; write `$${` to keep it";

/// A variable in the text.
pub struct Use<'t> {
    pub name: &'t str,
    pub has_default: bool,
    /// Where the outermost `${` around it starts.
    pub at: usize,
    /// What that became.
    pub result: Range<usize>,
}

pub struct Mistake {
    pub at: usize,
    pub message: &'static str,
}

/// `value_of` is given a name, and whether that has a default here.
pub fn substitute<'t>(
    text: &'t str,
    value_of: &dyn Fn(&str, bool) -> String,
) -> Result<(String, Vec<Use<'t>>), Mistake> {
    let (mut reader, mut out) = (Reader { rest: text, value_of, uses: Vec::new(), work: 0 }, String::new());
    while let Some(length) = reader.rest.find('$') {
        out += &reader.rest[..length];
        reader.rest = &reader.rest[length..];
        let (at, start, first) = (text.len() - reader.rest.len(), out.len(), reader.uses.len());
        if reader.eat("${") {
            out += &reader.expression(0).map_err(|message| Mistake { at, message })?;
            reader.uses[first..].iter_mut().for_each(|each| (each.at, each.result) = (at, start..out.len()));
            reader.check_size(out.len().saturating_sub(at)).map_err(|message| Mistake { at, message })?;
        } else if reader.eat("$$") || reader.eat("$") {
            out.push('$');
        }
    }
    Ok((out + reader.rest, reader.uses))
}

struct Reader<'t, 'v> {
    rest: &'t str,
    value_of: &'v dyn Fn(&str, bool) -> String,
    uses: Vec<Use<'t>>,
    work: usize,
}

impl<'t> Reader<'t, '_> {
    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).inspect(|rest| self.rest = rest).is_some()
    }

    fn check_size(&self, growth: usize) -> Result<(), &'static str> {
        let is_within = growth <= MAX_GROWTH && self.work <= MAX_WORK;
        is_within
            .then_some(())
            .ok_or("substitution makes this object larger than the limit of 4 MiB, or is too much work")
    }

    /// From after the `${` to after the `}`.
    fn expression(&mut self, depth: usize) -> Result<String, &'static str> {
        const FORMS: [&str; 19] =
            ["}", ":=", ":-", ":?", ":+", "=", ":", ",,", ",", "^^", "^", "//", "/#", "/%", "/", "##", "#", "%%", "%"];
        let is_length = self.eat("#");
        let name;
        (name, self.rest) =
            self.rest.split_at(self.rest.find(|it: char| !it.is_alphanumeric() && it != '_').ok_or(UNCLOSED)?);
        let form = FORMS.into_iter().find(|form| self.eat(form));
        let form = form
            .filter(|form| !name.is_empty() && depth < MAX_NESTING && (!is_length || *form == "}"))
            .ok_or(UNCLOSED)?;
        let has_default = FORMS[1..6].contains(&form);
        self.uses.push(Use { name, has_default, at: 0, result: 0..0 });
        let value = (self.value_of)(name, has_default);
        self.work += value.len();
        self.check_size(0)?;
        if form == "}" {
            return Ok(if is_length { value.len().to_string() } else { value });
        }
        let replaces = form.starts_with('/');
        let first = self.argument(
            if replaces {
                "/"
            } else if form == ":" {
                ":}"
            } else {
                "}"
            },
            replaces,
            depth,
        )?;
        let second = (self.eat("/") || self.eat(":")).then(|| self.argument("}", replaces, depth)).transpose()?;
        self.eat("}").then_some(()).ok_or(UNCLOSED)?;
        let new = second.as_deref().unwrap_or_default();
        Ok(match form {
            _ if has_default => Some(value).filter(|value| !value.is_empty()).unwrap_or(first),
            ":" => part_of(&value, &first, second.as_deref()).unwrap_or(value),
            ",," => value.to_lowercase(),
            "^^" => value.to_uppercase(),
            "," | "^" => {
                let (start, rest) = value.split_at(value.ceil_char_boundary(1));
                (if form == "," { start.to_lowercase() } else { start.to_uppercase() }) + rest
            }
            "//" => self
                .check_size(value.matches(&first).count().saturating_mul(new.len()))
                .map(|()| value.replace(&first, new))?,
            "/" => value.replacen(&first, new, 1),
            "/#" => value.strip_prefix(&first).zip(second).map_or(value.clone(), |(rest, new)| new + rest),
            "/%" => value.strip_suffix(&first).zip(second).map_or(value.clone(), |(rest, new)| rest.to_owned() + &new),
            _ => {
                self.work = self.work.saturating_add(value.len().saturating_pow(2).saturating_mul(first.len()));
                self.check_size(0).map(|()| trimmed(&value, &first, form).to_owned())?
            }
        })
    }

    /// Up to one of `ends`.
    fn argument(&mut self, ends: &str, has_escapes: bool, depth: usize) -> Result<String, &'static str> {
        let mut text = String::new();
        loop {
            let escape = ["$$", "\\/", "\\\\"].into_iter().find(|escape| has_escapes && self.eat(escape));
            match (escape, self.rest.chars().next()) {
                (Some(escape), _) => text += &escape[1..],
                (None, Some(end)) if ends.contains(end) => return Ok(text),
                (None, Some(_)) if self.eat("${") => text += &self.expression(depth + 1)?,
                (None, Some(char)) => {
                    text.push(char);
                    self.rest = &self.rest[char.len_utf8()..];
                }
                (None, None) => return Err(UNCLOSED),
            }
            self.check_size(text.len())?;
        }
    }
}

/// By bytes, and from the end if `start` is negative. Nothing if either is no number.
fn part_of(value: &str, start: &str, length: Option<&str>) -> Option<String> {
    let start = start.parse::<isize>().ok()?;
    let start =
        if start < 0 { value.len().saturating_add_signed(start) } else { value.len().min(start.unsigned_abs()) };
    let end =
        length.map_or(Some(value.len()), |length| Some(start.saturating_add(length.parse().ok()?).min(value.len())))?;
    Some(String::from_utf8_lossy(&value.as_bytes()[start..end]).into_owned())
}

/// Without the shortest start (`#`) or end (`%`) that matches, or the longest if the sign is doubled.
fn trimmed<'v>(value: &'v str, pattern: &str, form: &str) -> &'v str {
    let Some(glob) = Glob::of_paths(pattern) else { return value };
    let cuts = value.char_indices().map(|(at, _)| at).chain([value.len()]).map(|at| value.split_at(at));
    let pairs = cuts.map(|(start, end)| if form.starts_with('#') { (start, end) } else { (end, start) });
    let mut rests = pairs.filter(|(cut, _)| !cut.is_empty() && glob.matches(cut)).map(|(_, rest)| rest);
    if matches!(form, "#" | "%%") { rests.next() } else { rests.next_back() }.unwrap_or(value)
}
