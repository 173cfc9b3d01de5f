//! Choosing between values. The one that is chosen keeps its marks.

use super::Param::{Any, Bool};
use super::{Args, Function};
use crate::Value;

pub(super) static FUNCTIONS: &[Function] = &[
    Function::moves("default", &[Any], |_, args| {
        Ok(args.all().get(1).filter(|given| given.is_true()).unwrap_or(args.any(0)).clone())
    })
    .variadic(Any),
    Function::moves("coalesce", &[], |_, args| Ok(first_true(args).cloned().unwrap_or(Value::NIL))).variadic(Any),
    Function::moves("ternary", &[Any, Any, Bool], |cx, args| {
        cx.chosen_by(args.any(usize::from(!args.any(2).is_true())).clone(), &args.all()[2..])
    }),
    Function::inspects("empty", &[Any], |_, args| Ok((!args.any(0).is_true()).into())),
    Function::inspects("all", &[], |_, args| Ok(args.all().iter().all(Value::is_true).into())).variadic(Any),
    Function::inspects("any", &[], |_, args| Ok(first_true(args).is_some().into())).variadic(Any),
];

fn first_true(args: Args<'_>) -> Option<&Value> {
    args.all().iter().find(|value| value.is_true())
}
