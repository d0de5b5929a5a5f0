//! Keeps only what steers the loops and the costs, and finds the sizes.
//!
//! A *control* variable is one that a test or a cost depends on. *Data* is a value that is not a
//! function of the sizes. Where data decides what runs, the most expensive path is counted, and the counts
//! there become upper bounds.

mod data;
mod live;
mod sizes;
mod worst_path;

use self::live::{Vars, keep_control, mark_live};
use crate::program::{Expr, Kind, Program, Role, Site, Stmt, each_body, flatten};

pub(crate) fn slice(program: &mut Program) {
    let mut body = std::mem::take(&mut program.body);
    keep_control(&mut body);
    hide_rough(&mut body, program);
    sizes::start_empty(&mut body, program);
    let mut unknowable = sizes::non_sizes(&mut body, program);
    let untrusted = program
        .variables
        .iter()
        .enumerate()
        .filter_map(|(var, variable)| Some((var, variable.untrusted.clone()?)));
    unknowable.extend(untrusted);
    replace_in(&mut body, |kind| {
        kind.expr_mut().into_iter().for_each(|expr| {
            for var in expr.reads() {
                if let Some(diagnostic) = unknowable.get(&var) {
                    expr.substitute(var, &Expr::Opaque(diagnostic.clone()));
                }
            }
        })
    });
    sizes::forget_unset(&mut body, program);
    worst_path::take_worst_paths(&mut body, program);
    // The first time may leave branches empty, whose tests then go.
    keep_control(&mut body);
    let control = keep_control(&mut body);
    let free = mark_live(&mut body);
    sizes::name_sizes(&mut body, free, program);
    assign_roles(&body, &control, &mut program.sites);
    program.body = body;
}

fn replace_in(body: &mut Vec<Stmt>, mut change: impl FnMut(&mut Kind)) {
    each_body(body, &mut |body| {
        body.iter_mut().for_each(|stmt| change(&mut stmt.kind))
    });
}

/// No test can be decided by a value that is right only to within a factor.
fn hide_rough(body: &mut Vec<Stmt>, program: &Program) {
    let mut rough = Vars::from_iter(program.rough);
    loop {
        let before = rough.len();
        for kind in flatten(body) {
            if let Kind::Assign(var, value) = kind
                && !value.reads().is_disjoint(&rough)
            {
                rough.insert(*var);
            }
        }
        if rough.len() == before {
            break;
        }
    }
    replace_in(body, |kind| {
        if let Kind::If(test, ..) = kind
            && !test.reads().is_disjoint(&rough)
        {
            let reason = "this depends on a length that is known only roughly, such as a `sizeof` or that of a printed number";
            *test = Expr::opaque(&test.span().unwrap_or(0..0), reason);
        }
    });
}

fn assign_roles(body: &[Stmt], control: &Vars, sites: &mut [Site]) {
    for site in sites.iter_mut() {
        if let Role::Sets(var) = site.role {
            site.role = if control.contains(&var) {
                Role::Control
            } else {
                Role::Work
            };
        }
    }
    // A loop that only moves its counters stands for the work if there is none anywhere else.
    for idle in [None, Some(Role::Control)] {
        for kind in flatten(body) {
            let Kind::Loop(repeated) = kind else { continue };
            let is_idle = |kind: &&Kind| !matches!(kind, Kind::Count(site) if *site != repeated.site && Some(sites[*site].role) != idle);
            if sites[repeated.site].role.is_loop() && flatten(&repeated.body).iter().all(is_idle) {
                sites[repeated.site].role = Role::EmptyLoop;
            }
        }
        if sites
            .iter()
            .any(|site| site.is_in_loop && matches!(site.role, Role::Work | Role::EmptyLoop))
        {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::program::Role;
    use crate::stages::sliced;

    #[rstest]
    #[case::work("for (i = 0; i < n; i++) s += i;", Role::Work, false)]
    #[case::control("for (i = 0; i < n; i++) { c++; n -= 1; }", Role::Control, false)]
    #[case::under_a_test_on_data("for (i = 0; i < n; i++) if (a[i] > 0) s += i;", Role::Work, true)]
    #[case::after_a_way_out_on_data(
        "for (i = 0; i < n; i++) { if (a[i]) break; s++; }",
        Role::Work,
        true
    )]
    fn the_last_statement_gets_its_role(
        #[case] text: &str,
        #[case] role: Role,
        #[case] is_only_a_bound: bool,
    ) {
        let last = sliced(text).sites.pop().unwrap();
        assert_eq!(
            (last.role, last.diagnostic.is_some()),
            (role, is_only_a_bound)
        );
    }

    #[test]
    fn a_parameter_that_no_loop_runs_up_to_is_no_size() {
        let program = sliced(
            "def f(key, k, a):\n for i in range(k):\n  for x in a:\n   if x == key:\n    c += 1",
        );
        let names: Vec<_> = program
            .sizes
            .iter()
            .map(|size| &program.variables[size.var].name)
            .collect();
        assert_eq!(names, ["k", "the length of a"]);
    }
}
