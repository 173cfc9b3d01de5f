use super::super::{Struct, Type};
use super::*;

/// The types that a path leads to, or nothing if one of its steps does not exist.
fn follow(from: &'static Type, steps: &[Step]) -> Option<Vec<&'static Type>> {
    let Some((step, rest)) = steps.split_first() else { return Some(vec![from]) };
    match (from, step) {
        (Type::Struct(of) | Type::StructOrAny(of), Step::Fields(names)) => {
            let reached = names.split('|').map(|name| follow(&of.field(name)?.of, rest));
            Some(reached.collect::<Option<Vec<_>>>()?.concat())
        }
        (Type::Map(of), Step::Fields(_) | Step::Values) | (Type::List(of), Step::Items | Step::Item(_)) => {
            follow(of, rest)
        }
        (Type::List(of), Step::ItemsWith(names)) => {
            follow(of, &[Step::Fields(names.trim_start_matches('!'))]).and(follow(of, rest))
        }
        (Type::Map(_), Step::Keys) => follow(&Type::String, rest),
        _ => None,
    }
}

fn names_only_real_fields(rule: &Rule, owner: &'static Type) -> Option<()> {
    let scopes = rule.scope.as_ref().map_or(Some(vec![owner]), |scope| follow(owner, &scope.steps))?;
    for scope in scopes {
        let reach = |path: &RulePath| match path.start {
            Start::Scope => follow(scope, &path.steps),
            Start::Owner => follow(owner, &path.steps),
            Start::Object => Some(Vec::new()),
        };
        rule.conditions.iter().chain(&rule.unless).try_for_each(|condition| reach(&condition.path).map(drop))?;
        for subject in reach(&rule.path)? {
            let has = |name: &&'static str| follow(subject, &[Step::Fields(name)]).map(drop);
            rule.demands.iter().try_for_each(|demand| match demand {
                Demand::OneOf(names) | Demand::AtMostOne(names) => names.iter().try_for_each(has),
                Demand::UniqueBy(keys) => keys.iter().try_for_each(|(name, _)| has(name)),
                Demand::AnyOf(choices) => choices.iter().try_for_each(|one| follow(subject, &one.path.steps).map(drop)),
                Demand::Among(paths) | Demand::Joins(paths) => paths.iter().try_for_each(|path| reach(path).map(drop)),
                Demand::Compare(_, path)
                | Demand::NotAmong(path)
                | Demand::ReplacedBy(path)
                | Demand::Selects(path)
                | Demand::Inside(path)
                | Demand::NotOvercommitted(path) => reach(path).map(drop),
                _ => Some(()),
            })?;
        }
    }
    Some(())
}

#[test]
fn every_rule_parses_and_names_types_and_fields_that_exist() {
    let mut wrong = Vec::new();
    for (name, block) in BLOCKS.iter() {
        let owner = Struct::named(if name.starts_with('@') { "Pod" } else { name }).expect(name);
        let owner = Box::leak(Box::new(Type::Struct(owner)));
        let is_wrong =
            |line: &&'static str| Rule::parse(line).and_then(|rule| names_only_real_fields(&rule, owner)).is_none();
        wrong.extend(
            lines(block).map(|line| releases_of(line).0).filter(is_wrong).map(|line| format!("{name}: {line}")),
        );
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn every_warning_default_and_update_parses_and_names_fields_that_exist() {
    let mut wrong = Vec::new();
    let mut check = |blocks: &Blocks, path: &dyn Fn(&'static str) -> Option<RulePath>| {
        for (name, block) in blocks {
            let owner = Box::leak(Box::new(Type::Struct(Struct::named(name).expect(name))));
            let is_wrong =
                |line: &&'static str| path(releases_of(line).0).and_then(|path| follow(owner, &path.steps)).is_none();
            wrong.extend(lines(block).filter(is_wrong).map(|line| format!("{name}: {line}")));
        }
    };
    check(&notes::WARNINGS, &|line| Some(notes::warning(line)?.0.path));
    check(&notes::DEFAULTS, &|line| Some(Assignment::parse(line)?.path));
    check(&notes::UPDATES, &|line| Some(Update::parse(line)?.path));
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_line_holds_in_the_releases_that_it_starts_with() {
    let held = |line| Vec::from_iter((30..35).filter(|minor| releases_of(line).1.hold(f64::from(*minor))));
    assert_eq!((held("1.33.. a required"), held("..1.31 a required")), (vec![33, 34], vec![30, 31]));
    assert_eq!((held("1.31..1.32 a required"), held(".  any-of a").len()), (vec![31, 32], 5));
}
