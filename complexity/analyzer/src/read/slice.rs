//! Keeps only what steers the loops, and finds the sizes.
//!
//! A *control* variable is one that a test depends on. A *data* variable is one whose value is not
//! a function of the sizes. An `if` on data that guards only work is replaced by both its branches,
//! whose counts become upper bounds.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::{
    Doubt, Expr, Kind, Label, Program, Role, Site, Size, Stmt, Var, assigned, flatten,
};

const LETTERS: [&str; 3] = ["n", "m", "p"];

type Vars = BTreeSet<Var>;

pub(super) fn slice(program: &mut Program, spoiled: &BTreeMap<Var, Doubt>) {
    let mut body = std::mem::take(&mut program.body);
    let steering = control(&body, true);
    let is_size_name =
        |var: &Var| LETTERS[..2].contains(&&program.variables[*var].to_lowercase()[..]);
    let mut data = spoiled.clone();
    let span = program
        .sites
        .iter()
        .find(|site| site.role == Role::Loop)
        .map_or(0..0, |site| site.span.clone());
    for var in mark_live(&mut body, Vars::new(), &mut BTreeMap::new())
        .into_iter()
        .filter(|var| !steering.contains(var) && !is_size_name(var))
    {
        let reason = format!(
            "a test here depends on `{}`, which is neither a size nor a counter",
            program.variables[var]
        );
        data.entry(var).or_insert_with(|| Doubt::new(&span, reason));
    }
    let unknowable = data.clone();
    loop {
        let before = data.len();
        body = without_data_tests(body, &mut data, &unknowable, &mut program.sites);
        if data.len() == before {
            break;
        }
    }
    let control = control(&body, false);
    keep_control(&mut body, &control);
    let free = mark_live(&mut body, Vars::new(), &mut BTreeMap::new());

    let changed = assigned(&body);
    let name = |var: Var| &program.variables[var];
    let unset = free
        .iter()
        .find(|&var| free.len() > 1 && changed.contains(var) && !is_size_name(var));
    let lost = |var: Var| {
        flatten(&body).into_iter().find_map(|kind| match kind {
            Kind::Assign(other, Expr::Opaque(doubt)) if *other == var => Some(doubt.reason.clone()),
            _ => None,
        })
    };
    let complaint = match unset {
        Some(&var) => lost(var).or_else(|| {
            Some(format!(
                "`{}` has no starting value; set it before the loop",
                name(var)
            ))
        }),
        None if free.len() > LETTERS.len() => Some(format!(
            "the loops depend on {} sizes, and the limit is {}",
            free.len(),
            LETTERS.len()
        )),
        None => None,
    };
    match complaint {
        Some(complaint) => {
            let cause = flatten(&body)
                .into_iter()
                .find(|kind| matches!(kind, Kind::Stop(_)))
                .cloned();
            body.insert(
                0,
                cause
                    .unwrap_or(Kind::Stop(Doubt::new(&span, complaint)))
                    .into(),
            );
        }
        None => {
            let mut left: Vec<Var> = free.into_iter().collect();
            let letters = &LETTERS[..left.len()];
            let named: Vec<_> = letters
                .iter()
                .map(|letter| {
                    left.iter()
                        .position(|&var| name(var).eq_ignore_ascii_case(letter))
                        .map(|at| left.remove(at))
                })
                .collect();
            let size = |(&letter, var): (&&'static str, Option<Var>)| Size {
                var: var.unwrap_or_else(|| left.remove(0)),
                letter,
            };
            program.sizes = letters.iter().zip(named).map(size).collect();
        }
    }
    assign_roles(&body, &control, &mut program.sites);
    program.body = body;
}

fn is_only_work(body: &[Stmt]) -> bool {
    flatten(body)
        .into_iter()
        .all(|kind| !matches!(kind, Kind::Loop(_) | Kind::Jump(_) | Kind::Stop(_)))
}

/// The variables that tests depend on. With `loops_only`, leaves out tests that guard only work.
fn control(body: &[Stmt], loops_only: bool) -> Vars {
    let mut sources: BTreeMap<Var, Vars> = BTreeMap::new();
    let mut pending = Vec::new();
    for kind in flatten(body) {
        match kind {
            Kind::Assign(var, value) => sources.entry(*var).or_default().extend(value.reads()),
            Kind::If(test, then, otherwise)
                if !(loops_only && is_only_work(then) && is_only_work(otherwise)) =>
            {
                pending.extend(test.reads())
            }
            _ => {}
        }
    }
    let mut control = Vars::new();
    while let Some(var) = pending.pop() {
        control.insert(var);
        pending.extend(sources.remove(&var).into_iter().flatten());
    }
    control
}

/// Why `expr` depends on data, if it does.
fn data_in(expr: &Expr, data: &BTreeMap<Var, Doubt>) -> Option<Doubt> {
    let mut found = None;
    expr.visit(&mut |part| match part {
        Expr::Opaque(doubt) => found = found.or(Some(doubt)),
        Expr::Var(var) => found = found.or(data.get(var)),
        _ => {}
    });
    found.cloned()
}

/// Adds to `data` as it goes. The `unknowable` variables are data wherever they are read.
fn without_data_tests(
    body: Vec<Stmt>,
    data: &mut BTreeMap<Var, Doubt>,
    unknowable: &BTreeMap<Var, Doubt>,
    sites: &mut [Site],
) -> Vec<Stmt> {
    let mut kept = Vec::new();
    let hide = |expr: &mut Expr| {
        if let Some(doubt) = expr.reads().iter().find_map(|var| unknowable.get(var)) {
            *expr = Expr::Opaque(doubt.clone());
        }
    };
    for mut stmt in body {
        let mut inner = |body: &mut Vec<Stmt>| {
            *body = without_data_tests(std::mem::take(body), data, unknowable, sites)
        };
        match &mut stmt.kind {
            Kind::Assign(var, value) => {
                hide(value);
                if let Some(doubt) = data_in(value, data) {
                    data.entry(*var).or_insert(doubt);
                }
            }
            Kind::If(test, then, otherwise) => {
                hide(test);
                inner(then);
                inner(otherwise);
                if let Some(doubt) =
                    data_in(test, data).filter(|_| is_only_work(then) && is_only_work(otherwise))
                {
                    for kind in flatten(then).into_iter().chain(flatten(otherwise)) {
                        match *kind {
                            Kind::Count(site) => {
                                sites[site].doubt = Some(doubt.clone());
                                kept.push(Kind::Count(site).into());
                            }
                            Kind::Assign(var, _) => {
                                data.entry(var).or_insert_with(|| doubt.clone());
                                kept.push(Kind::Assign(var, Expr::Opaque(doubt.clone())).into());
                            }
                            _ => {}
                        }
                    }
                    continue;
                }
            }
            Kind::Loop(repeated) => inner(&mut repeated.body),
            Kind::Block(_, body) => inner(body),
            _ => {}
        }
        kept.push(stmt);
    }
    kept
}

/// Also clears what was marked live, which may now be too much.
fn keep_control(body: &mut Vec<Stmt>, control: &Vars) {
    body.retain_mut(|stmt| {
        stmt.live.clear();
        match &mut stmt.kind {
            Kind::Assign(var, _) => return control.contains(var),
            Kind::If(_, then, otherwise) => [then, otherwise]
                .into_iter()
                .for_each(|branch| keep_control(branch, control)),
            Kind::Loop(repeated) => keep_control(&mut repeated.body, control),
            Kind::Block(_, body) => keep_control(body, control),
            _ => {}
        }
        true
    });
}

/// Fills in what is live after each statement, and gives what is live before them all.
fn mark_live(body: &mut [Stmt], mut live: Vars, at_label: &mut BTreeMap<Label, Vars>) -> Vars {
    for stmt in body.iter_mut().rev() {
        stmt.live = live.clone();
        match &mut stmt.kind {
            Kind::Assign(var, value) if live.remove(var) => live.extend(value.reads()),
            Kind::If(test, then, otherwise) => {
                live = &mark_live(then, live.clone(), at_label)
                    | &mark_live(otherwise, live, at_label);
                live.extend(test.reads());
            }
            Kind::Loop(repeated) => {
                // Starting from the last answer keeps nested loops from taking exponential time.
                live = repeated
                    .body
                    .last()
                    .map(|last| last.live.clone())
                    .unwrap_or_default();
                loop {
                    let at_top = &mark_live(&mut repeated.body, live.clone(), at_label) | &live;
                    if std::mem::replace(&mut live, at_top) == live {
                        break;
                    }
                }
                repeated.carried = assigned(&repeated.body)
                    .intersection(&live)
                    .copied()
                    .collect();
            }
            Kind::Block(label, body) => {
                at_label.insert(*label, live.clone());
                live = mark_live(body, live, at_label);
            }
            Kind::Jump(label) => live = at_label[label].clone(),
            _ => {}
        }
    }
    live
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
            if flatten(&repeated.body).iter().all(is_idle) {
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
