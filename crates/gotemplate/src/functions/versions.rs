//! Semantic versions, with the methods that Go gives them.

use std::cmp::Ordering;

use super::Param::{Text as Str, Typed};
use super::{Args, Function, Param};
use crate::types::Element;
use crate::{Context, Error, IntType, Mark, Record, Result, Type, Value};
use manifestry_value::{Version, VersionRange};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::computes("semver", &[Str], |_, args| object(&POINTER, &args.text(0).to_str())),
    Function::computes("semverCompare", &[Str, Str], compare),
];

static POINTER: Type = Type::new("*semver.Version", "ptr", Element::Other).with(&METHODS);
/// What a changed version is. It lacks the methods that Go declares on the pointer.
static COPY: Type = Type::new("semver.Version", "struct", Element::Other).with(METHODS.split_at(11).0);
static OTHER: [Param; 1] = [Typed(&POINTER)];

static METHODS: [Function; 18] = [
    Function::computes("Major", &[], |_, args| Ok(unsigned(version(args, 0).major()))),
    Function::computes("Minor", &[], |_, args| Ok(unsigned(version(args, 0).minor()))),
    Function::computes("Patch", &[], |_, args| Ok(unsigned(version(args, 0).patch()))),
    Function::computes("Prerelease", &[], |_, args| Ok(version(args, 0).prerelease().into())),
    Function::computes("Metadata", &[], |_, args| Ok(version(args, 0).metadata().into())),
    Function::computes("String", &[], |_, args| Ok(version(args, 0).to_string().into())),
    Function::computes("IncMajor", &[], |_, args| next(version(args, 0), 0)),
    Function::computes("IncMinor", &[], |_, args| next(version(args, 0), 1)),
    Function::computes("IncPatch", &[], |_, args| next(version(args, 0), 2)),
    Function::computes("SetPrerelease", &[Str], |_, args| {
        let old = version(args, 0);
        changed(numbers(old), &args.text(1).to_str(), old.metadata())
    }),
    Function::computes("SetMetadata", &[Str], |_, args| {
        let old = version(args, 0);
        changed(numbers(old), old.prerelease(), &args.text(1).to_str())
    }),
    Function::computes("Original", &[], |_, args| Ok(version(args, 0).original().into())),
    Function::computes("Compare", &OTHER, |_, args| Ok(Value::int(order(args) as i64))),
    Function::computes("Equal", &OTHER, |_, args| Ok(order(args).is_eq().into())),
    Function::computes("LessThan", &OTHER, |_, args| Ok(order(args).is_lt().into())),
    Function::computes("LessThanEqual", &OTHER, |_, args| Ok(order(args).is_le().into())),
    Function::computes("GreaterThan", &OTHER, |_, args| Ok(order(args).is_gt().into())),
    Function::computes("GreaterThanEqual", &OTHER, |_, args| Ok(order(args).is_ge().into())),
];

fn compare(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let range = VersionRange::parse(&args.text(0).to_str()).map_err(Error::failed)?;
    cx.meter.spend(args.text(0).len() / 4)?;
    Ok(range.allows(&Version::parse(&args.text(1).to_str()).map_err(Error::failed)?).into())
}

fn object(ty: &'static Type, text: &str) -> Result<Value> {
    let version = Version::parse(text).map_err(Error::failed)?;
    let shown = version.to_string();
    let (encoded, state) = (Some(shown.as_str().into()), Some(Box::new(version) as _));
    Ok(Record { shown: Some(shown), encoded, state, ..Record::new(ty, Vec::new()) }.into())
}

fn version(args: Args<'_>, index: usize) -> &Version {
    args.state(index)
}

fn order(args: Args<'_>) -> Ordering {
    version(args, 0).cmp(version(args, 1))
}

fn unsigned(number: u64) -> Value {
    Value::Int(number as i64, IntType::Uint64, Mark::NONE)
}

fn numbers(version: &Version) -> [u64; 3] {
    [version.major(), version.minor(), version.patch()]
}

/// The next release that differs at this place. After a prerelease, the next patch is the one that it leads to.
fn next(old: &Version, place: usize) -> Result<Value> {
    let mut numbers = numbers(old);
    let step = u64::from(place < 2 || old.prerelease().is_empty());
    numbers[place] = numbers[place].checked_add(step).ok_or_else(|| Error::failed("the number is too large"))?;
    numbers[place + 1..].fill(0);
    changed(numbers, "", "")
}

fn changed([major, minor, patch]: [u64; 3], prerelease: &str, metadata: &str) -> Result<Value> {
    if prerelease.contains('+') {
        return Err(Error::failed("a prerelease cannot hold a +"));
    }
    let part = |mark, labels: &str| if labels.is_empty() { String::new() } else { format!("{mark}{labels}") };
    object(&COPY, &format!("{major}.{minor}.{patch}{}{}", part('-', prerelease), part('+', metadata)))
}
