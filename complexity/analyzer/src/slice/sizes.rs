//! Decides which of the variables that are read before they are set are sizes.

use complexity_syntax::{Diagnostic, Span};

use super::data::Data;
use super::live::{Vars, mark_live};
use crate::program::{
    Expr, Kind, Loop, Op, Program, Size, Stmt, Var, assigned, escapes, flatten, is_size_name,
    with_sources,
};

const LETTERS: [&str; 3] = ["n", "m", "p"];

fn first_loop(program: &Program) -> Span {
    let site = program.sites.iter().find(|site| site.role.takes_time());
    site.map_or(0..0, |site| site.span.clone())
}

/// A collection that a fragment only adds to, and neither declares nor goes through, starts empty.
pub(super) fn start_empty(body: &mut Vec<Stmt>, program: &mut Program) {
    let bounds = with_sources(body, loop_bounds(body));
    for var in &mark_live(body) & &assigned(body) {
        let variable = &program.variables[var];
        if variable.is_length
            && variable.is_undeclared
            && !bounds.is_empty()
            && !bounds.contains(&var)
            && only_grows(body, var)
        {
            program
                .remarks
                .insert(format!("At the start, {} is 0.", variable.name));
            body.insert(0, Kind::Assign(var, Expr::Number(0)).into());
        }
    }
}

fn only_grows(body: &[Stmt], var: Var) -> bool {
    let sources = with_sources(body, [var]);
    flatten(body).into_iter().all(|kind| match kind {
        Kind::Assign(target, value) if sources.contains(target) => {
            let mut is_sum = true;
            let mut reads = 0;
            value.visit(&mut |part| {
                is_sum &= matches!(
                    part,
                    Expr::Number(0..) | Expr::Var(_) | Expr::Binary(Op::Add, ..)
                );
                reads += usize::from(*part == Expr::Var(var));
            });
            is_sum && reads <= 1
        }
        _ => true,
    }) && flatten(body).iter().any(
        |kind| matches!(kind, Kind::Assign(target, Expr::Binary(..)) if sources.contains(target)),
    )
}

/// What the ways out of all the loops read.
fn loop_bounds(body: &[Stmt]) -> Vars {
    let mut bounds = Vars::new();
    for kind in flatten(body) {
        if let Kind::Loop(Loop { body: pass, .. }) = kind {
            add_bounds(pass, &assigned(pass), &escapes(pass), &mut bounds);
        }
    }
    bounds
}

/// The values from outside that are no sizes, since no loop runs up to them: a key, or a flag.
pub(super) fn non_sizes(body: &mut Vec<Stmt>, program: &Program) -> Data {
    let mut bounds = loop_bounds(body);
    for kind in flatten(body) {
        if let Kind::Spend(_, steps) = kind {
            bounds.extend(steps.reads());
        }
    }
    let bounds = with_sources(body, bounds);
    let is_no_size = |&var: &Var| {
        let variable = &program.variables[var];
        let is_from_outside = variable.is_given || variable.is_undeclared;
        is_from_outside
            && (variable.is_flag || !bounds.contains(&var) && !is_size_name(&variable.name))
    };
    let diagnostic = |var: Var| {
        let reason = format!(
            "a test here depends on `{}`, which is neither a size nor a counter",
            program.variables[var].name
        );
        (var, Diagnostic::new(&first_loop(program), reason))
    };
    mark_live(body)
        .into_iter()
        .filter(is_no_size)
        .map(diagnostic)
        .collect()
}

/// Adds what the ways out of a loop read: its own test, and the others that read what it `changes`.
fn add_bounds(pass: &[Stmt], changes: &Vars, exits: &Vars, bounds: &mut Vars) {
    for kind in flatten(pass) {
        let Kind::If(test, then, otherwise) = kind else {
            continue;
        };
        let leaves = |branch: &[Stmt]| !escapes(branch).is_disjoint(exits);
        let (read, is_own_test) = (test.reads(), then.is_empty() && leaves(otherwise));
        // `a && b` may be lowered as a branch that sets the value of the whole.
        let sets_test = !assigned(then).is_empty() || !assigned(otherwise).is_empty();
        if is_own_test
            || (leaves(then) || leaves(otherwise) || sets_test)
                && !read.is_disjoint(changes)
                && !test.is_opaque()
        {
            bounds.extend(read);
        }
    }
}

/// A variable of the code's own that some path does not set is data, and not a size.
pub(super) fn forget_unset(body: &mut Vec<Stmt>, program: &Program) {
    for var in mark_live(body) {
        let variable = &program.variables[var];
        if !variable.is_given && !variable.is_undeclared {
            let reason = match &variable.name[..] {
                "" => "a value that is used here is not known".into(),
                name if variable.is_length => format!("{name} is not known"),
                name => format!("`{name}` has no starting value; set it before the loop"),
            };
            body.insert(
                0,
                Kind::Assign(var, Expr::opaque(&first_loop(program), reason)).into(),
            );
        }
    }
}

/// Gives each of the `free` variables a letter, or stops the program if they cannot all be sizes.
pub(super) fn name_sizes(body: &mut Vec<Stmt>, free: Vars, program: &mut Program) {
    let name = |var: Var| &program.variables[var].name;
    let changed = assigned(body);
    let is_counter = |&&var: &&Var| {
        changed.contains(&var) && !program.variables[var].is_given && !is_size_name(name(var))
    };
    let complaint = match free.iter().find(is_counter).filter(|_| free.len() > 1) {
        Some(&var) => Some(format!(
            "`{}` has no starting value; set it before the loop",
            name(var)
        )),
        None => (free.len() > LETTERS.len()).then(|| {
            format!(
                "the time depends on {} sizes, and the limit is {}",
                free.len(),
                LETTERS.len()
            )
        }),
    };
    if let Some(complaint) = complaint {
        let cause = flatten(body)
            .into_iter()
            .find(|kind| matches!(kind, Kind::Stop(_)))
            .cloned();
        let stop = cause.unwrap_or(Kind::Stop(Diagnostic::new(&first_loop(program), complaint)));
        return body.insert(0, stop.into());
    }
    let mut left: Vec<Var> = free.into_iter().collect();
    let letters = &LETTERS[..left.len()];
    let take_namesake = |letter: &&str| {
        let at = left
            .iter()
            .position(|&var| name(var).eq_ignore_ascii_case(letter));
        at.map(|at| left.remove(at))
    };
    let named: Vec<_> = letters.iter().map(take_namesake).collect();
    let size = |(&letter, var): (&&'static str, Option<Var>)| Size {
        var: var.unwrap_or_else(|| left.remove(0)),
        letter,
    };
    program.sizes = letters.iter().zip(named).map(size).collect();
}
