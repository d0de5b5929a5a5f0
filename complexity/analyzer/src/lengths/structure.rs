//! Turns the jumps that [`Code`](crate::machine::code::Code) has for tests back into `if` and `else`.
//!
//! A *guard* is `if test {} else { jump }`: what follows it runs only if its test holds.

use crate::program::{Expr, Kind, Label, Stmt, Var, escapes};

/// More guards in a row than this are left as jumps, since each would be a level of nesting.
const MAX_GUARDS: usize = 48;

fn as_guard(stmt: &Stmt) -> Option<(&Expr, Label)> {
    match &stmt.kind {
        Kind::If(test, then, otherwise) if then.is_empty() => match otherwise[..] {
            [
                Stmt {
                    kind: Kind::Jump(label),
                    ..
                },
            ] => Some((test, label)),
            _ => None,
        },
        _ => None,
    }
}

fn guard(test: Expr, label: Label) -> Stmt {
    Kind::If(test, Vec::new(), vec![Kind::Jump(label).into()]).into()
}

fn leaves(body: &[Stmt], label: Label) -> bool {
    escapes(body).contains(&label)
}

fn ends_with_jump(body: &[Stmt], label: Label) -> bool {
    matches!(body.last(), Some(Stmt { kind: Kind::Jump(target), .. }) if *target == label)
}

/// Adds a statement, as part of the one before it where the two are one test or one choice.
///
/// `is_temporary` says which variables the text does not name.
pub(super) fn push(body: &mut Vec<Stmt>, stmt: Stmt, is_temporary: &impl Fn(Var) -> bool) {
    let only_assignment = |branch: &[Stmt]| match branch {
        [
            Stmt {
                kind: Kind::Assign(var, value),
                ..
            },
        ] if is_temporary(*var) && !value.reads().contains(var) => Some((*var, value.clone())),
        _ => None,
    };
    let last = &body[body.len().saturating_sub(1)..];
    if let Some((second, label)) = as_guard(&stmt)
        && let Some((first, _)) = last
            .first()
            .and_then(as_guard)
            .filter(|found| found.1 == label)
    {
        let both = Expr::choose(first.clone(), second.clone(), Expr::Number(0));
        body.pop();
        return body.push(guard(both, label));
    }
    if let Kind::If(test, then, otherwise) = &stmt.kind
        && let Some((var, chosen)) = only_assignment(then)
        && let Some((other, default)) = only_assignment(if otherwise.is_empty() {
            last
        } else {
            otherwise
        })
        && other == var
        && !test.reads().contains(&var)
    {
        body.truncate(body.len() - usize::from(otherwise.is_empty()));
        return body.push(Kind::Assign(var, Expr::choose(test.clone(), chosen, default)).into());
    }
    if !matches!(
        body.last(),
        Some(Stmt {
            kind: Kind::Jump(_),
            ..
        })
    ) {
        body.push(stmt);
    }
}

/// What stands for a block.
pub(super) fn block(label: Label, mut body: Vec<Stmt>) -> Vec<Stmt> {
    if ends_with_jump(&body, label) {
        body.pop();
    }
    let is_own = |stmt: &Stmt| as_guard(stmt).is_some_and(|(_, target)| target == label);
    let guards: Vec<usize> = (0..body.len()).filter(|&at| is_own(&body[at])).collect();
    for &at in guards.iter().rev().filter(|_| guards.len() <= MAX_GUARDS) {
        let rest = body.split_off(at + 1);
        let Some(Stmt {
            kind: Kind::If(test, ..),
            ..
        }) = body.pop()
        else {
            continue;
        };
        body.push(match &rest[..] {
            [only] if let Some((second, target)) = as_guard(only) => {
                guard(Expr::choose(test, second.clone(), Expr::Number(1)), target)
            }
            _ => Kind::If(test, rest, Vec::new()).into(),
        });
    }
    if leaves(&body, label) {
        vec![Kind::Block(label, body).into()]
    } else {
        body
    }
}

/// What stands for `first`, which jumps to `other` where `second` is to run in place of its rest.
///
/// `flag` makes a variable, for a test that has more to it than one expression.
pub(super) fn branches(
    (end, other): (Label, Label),
    mut first: Vec<Stmt>,
    second: Vec<Stmt>,
    flag: impl FnOnce() -> Var,
) -> Vec<Stmt> {
    if ends_with_jump(&first, end) {
        first.pop();
    }
    let Some(last) = first
        .iter()
        .rposition(|stmt| leaves(std::slice::from_ref(stmt), other))
    else {
        return first;
    };
    let then = first.split_off(last + 1);
    if ends_with_jump(&first, other) {
        return [block(other, first), second].concat();
    }
    let test = match as_guard(&first[last]).map(|(test, _)| test.clone()) {
        Some(test) if !leaves(&first[..last], other) => {
            first.pop();
            test
        }
        _ => {
            let flag = flag();
            let set = |value| Stmt::from(Kind::Assign(flag, Expr::Number(value)));
            first.push(set(1));
            first = [vec![set(0)], block(other, first)].concat();
            Expr::Var(flag)
        }
    };
    first.push(Kind::If(test, then, second).into());
    first
}
