//! Where data decides what runs, takes the most expensive path: both branches, and no early way out.
//!
//! What may or may not have run is *uncertain*. Its counts are upper bounds, and a variable that it
//! sets holds data afterwards. Each variable has a *ceiling*, a second one that is never below it,
//! so that a length which depends on data can still bound a cost or a loop.

use std::collections::BTreeSet;

use complexity_syntax::Diagnostic;

use super::data::{Data, data_in, mark_data};
use super::live::{Vars, keep_control, mark_live};
use super::sizes::forget_unset;
use crate::program::{
    Expr, Kind, Label, Op, Program, Role, Site, Stmt, Var, Variable, each_body, escapes, flatten,
};

/// Each round makes more values data, so this many are needed only by a long chain of tests.
const MAX_ROUNDS: usize = 16;

struct WorstPath<'a> {
    sites: &'a mut [Site],
    variables: &'a [Variable],
    /// The blocks that are uncertain because data decides when they are left.
    opened: BTreeSet<Label>,
    has_changed: bool,
}

pub(super) fn take_worst_paths(body: &mut Vec<Stmt>, program: &mut Program) {
    let mut worst_path = WorstPath {
        sites: &mut program.sites,
        variables: &program.variables,
        opened: BTreeSet::new(),
        has_changed: false,
    };
    for round in 0.. {
        mark_live(body);
        mark_data(body);
        worst_path.has_changed = false;
        if round < MAX_ROUNDS {
            each_body(body, &mut |body| worst_path.open_blocks(body));
        }
        // The marks are stale after a change, so branches wait for a round of their own.
        if round < MAX_ROUNDS && !worst_path.has_changed {
            each_body(body, &mut |body| worst_path.open_branches(body));
        }
        if !worst_path.has_changed {
            break;
        }
    }
    each_body(body, &mut |body| worst_path.bound_costs(body));
    let count = worst_path.variables.len();
    let from_outside =
        |var: &Var| program.variables[*var].is_given || program.variables[*var].is_undeclared;
    let starts = (0..count)
        .filter(from_outside)
        .map(|var| Kind::Assign(var + count, Expr::Var(var)).into());
    body.splice(0..0, starts.collect::<Vec<Stmt>>());
    if keep_control(body).last().is_some_and(|&var| var >= count) {
        program.variables.resize(2 * count, Variable::default());
    }
    drop_unknown_costs(body, program);
}

impl WorstPath<'_> {
    /// Replaces each `if` on data, that no jump leaves, by both its branches.
    fn open_branches(&mut self, body: &mut Vec<Stmt>) {
        let mut kept = Vec::new();
        for mut stmt in std::mem::take(body) {
            if let Kind::If(test, then, otherwise) = &mut stmt.kind
                && let Some(diagnostic) = data_in(test, &stmt.data)
                && escapes(then).is_empty()
                && escapes(otherwise).is_empty()
            {
                self.make_uncertain(then, &(&stmt.live | &reads(otherwise)), &diagnostic);
                self.make_uncertain(otherwise, &stmt.live, &diagnostic);
                kept.append(then);
                kept.append(otherwise);
                continue;
            }
            kept.push(stmt);
        }
        *body = kept;
    }

    /// Removes the jumps out of each block that data decides. The rest of the block is then uncertain.
    fn open_blocks(&mut self, body: &mut [Stmt]) {
        for stmt in body {
            let Kind::Block(label, inner) = &mut stmt.kind else {
                continue;
            };
            let first = inner
                .iter()
                .enumerate()
                .find_map(|(at, stmt)| Some((at, self.jump_on_data(stmt, *label)?)));
            if let Some((at, diagnostic)) = first
                && escapes(&inner[at..]).iter().all(|other| other == label)
            {
                let mut rest = inner.split_off(at);
                each_body(&mut rest, &mut |body| {
                    body.iter_mut()
                        .for_each(|stmt| self.close_way_out(stmt, *label))
                });
                self.make_uncertain(&mut rest, &stmt.live, &diagnostic);
                inner.append(&mut rest);
                self.opened.insert(*label);
            }
        }
    }

    /// Keeps an `if` on data from jumping to `label`, unless it can wait for a ceiling instead.
    fn close_way_out(&self, stmt: &mut Stmt, label: Label) {
        let has_ceiling = self.ceiling_test(stmt).is_some();
        if let Kind::If(test, then, otherwise) = &mut stmt.kind
            && data_in(test, &stmt.data).is_some()
            && !has_ceiling
        {
            for branch in [then, otherwise] {
                each_body(branch, &mut |body| {
                    body.retain(|stmt| !matches!(stmt.kind, Kind::Jump(target) if target == label))
                });
            }
        }
    }

    /// `counter < ceiling`, if `stmt` leaves a loop unless `counter < data`.
    fn ceiling_test(&self, stmt: &Stmt) -> Option<Expr> {
        let Kind::If(Expr::Binary(Op::Less, counter, end, span), then, otherwise) = &stmt.kind
        else {
            return None;
        };
        let only_leaves = then.is_empty()
            && matches!(
                otherwise[..],
                [Stmt {
                    kind: Kind::Jump(_),
                    ..
                }]
            );
        let is_on_data =
            data_in(counter, &stmt.data).is_none() && data_in(end, &stmt.data).is_some();
        let ceiling = self
            .ceiling(end, &stmt.data)
            .filter(|_| only_leaves && is_on_data)?;
        Some(Expr::binary(Op::Less, *counter.clone(), ceiling, span))
    }

    /// The test on data, inside `stmt`, that a jump to `label` depends on.
    fn jump_on_data(&self, stmt: &Stmt, label: Label) -> Option<Diagnostic> {
        let inside = |body: &[Stmt]| body.iter().find_map(|stmt| self.jump_on_data(stmt, label));
        match &stmt.kind {
            Kind::If(..) if self.opened.contains(&label) && self.ceiling_test(stmt).is_some() => {
                None
            }
            Kind::If(test, then, otherwise) => data_in(test, &stmt.data)
                .filter(|_| escapes(then).contains(&label) || escapes(otherwise).contains(&label))
                .or_else(|| inside(then))
                .or_else(|| inside(otherwise)),
            Kind::Loop(repeated) => inside(&repeated.body),
            Kind::Block(_, body) => inside(body),
            _ => None,
        }
    }

    /// The variables that are `needed` after `body` may or may not have been set by it.
    fn make_uncertain(&mut self, body: &mut Vec<Stmt>, needed: &Vars, diagnostic: &Diagnostic) {
        self.has_changed = true;
        each_body(body, &mut |body| {
            for stmt in body {
                match &mut stmt.kind {
                    Kind::Count(site) | Kind::Spend(site, _) => {
                        _ = self.sites[*site]
                            .diagnostic
                            .get_or_insert_with(|| diagnostic.clone())
                    }
                    Kind::Assign(var, value)
                        if needed.contains(var) && !is_uncertain(*var, value) =>
                    {
                        *value = Expr::choose(
                            Expr::Opaque(diagnostic.clone()),
                            Expr::Var(*var),
                            value.clone(),
                        );
                    }
                    _ => {}
                }
            }
        });
    }

    /// Sets each variable's ceiling beside it, and puts ceilings in the costs that depend on data.
    fn bound_costs(&mut self, body: &mut Vec<Stmt>) {
        let mut kept = Vec::new();
        for mut stmt in std::mem::take(body) {
            let ceiling_test = self.ceiling_test(&stmt);
            match &mut stmt.kind {
                Kind::If(test, _, leave)
                    if let Some(bounded) = ceiling_test
                        && !escapes(leave).is_disjoint(&self.opened) =>
                {
                    *test = bounded
                }
                Kind::Assign(var, value) => {
                    let unknown = || data_in(value, &stmt.data).map_or(value.clone(), Expr::Opaque);
                    let ceiling = self.ceiling(value, &stmt.data).unwrap_or_else(unknown);
                    kept.push(Kind::Assign(*var + self.variables.len(), ceiling).into());
                }
                Kind::Spend(site, steps) if let Some(diagnostic) = data_in(steps, &stmt.data) => {
                    *steps = self
                        .ceiling(steps, &stmt.data)
                        .unwrap_or(Expr::Opaque(diagnostic.clone()));
                    self.sites[*site].diagnostic.get_or_insert(diagnostic);
                }
                _ => {}
            }
            kept.push(stmt);
        }
        *body = kept;
    }

    /// An expression that is never below `expr`, and reads ceilings in place of data.
    fn ceiling(&self, expr: &Expr, data: &Data) -> Option<Expr> {
        if data_in(expr, data).is_none() {
            return Some(expr.clone());
        }
        let ceiling = |part: &Expr| self.ceiling(part, data);
        let is_exact = |part: &Expr| data_in(part, data).is_none();
        match expr {
            Expr::Var(var) => Some(Expr::Var(var + self.variables.len())),
            Expr::Choose(parts) if is_exact(&parts[0]) => Some(Expr::choose(
                parts[0].clone(),
                ceiling(&parts[1])?,
                ceiling(&parts[2])?,
            )),
            Expr::Choose(parts) => Some(Expr::binary(
                Op::Max,
                ceiling(&parts[1])?,
                ceiling(&parts[2])?,
                &(0..0),
            )),
            // Of two bounds, one that is sure to be known is worth more than the lower.
            Expr::Binary(Op::Min, a, b, _) if is_exact(a) || is_exact(b) => {
                Some(if is_exact(a) { *a.clone() } else { *b.clone() })
            }
            Expr::Binary(Op::Min, a, b, _) => ceiling(b).or_else(|| ceiling(a)),
            Expr::Binary(op, a, b, span) => {
                let rises = match op {
                    Op::Add | Op::Max => true,
                    Op::Sub => is_exact(b),
                    Op::Mul => self.is_natural(a) && self.is_natural(b),
                    Op::FloorDiv | Op::Log => matches!(**b, Expr::Number(1..)),
                    _ => false,
                };
                Some(Expr::binary(
                    *op,
                    ceiling(a).filter(|_| rises)?,
                    ceiling(b)?,
                    span,
                ))
            }
            Expr::Number(_) | Expr::Opaque(_) => None,
        }
    }

    /// Whether the form of `expr` shows that it is never negative.
    fn is_natural(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Number(number) => *number >= 0,
            Expr::Var(var) => self
                .variables
                .get(*var)
                .is_some_and(|variable| variable.is_length),
            Expr::Binary(Op::Max, a, b, _) => self.is_natural(a) || self.is_natural(b),
            Expr::Binary(Op::Add | Op::Mul, a, b, _) => self.is_natural(a) && self.is_natural(b),
            Expr::Binary(Op::Log, of, ..) => {
                matches!(&**of, Expr::Binary(Op::Add, a, b, _) if self.is_natural(a) && matches!(**b, Expr::Number(1..)))
            }
            Expr::Binary(..) | Expr::Choose(_) | Expr::Opaque(_) => false,
        }
    }
}

fn is_uncertain(var: Var, value: &Expr) -> bool {
    matches!(value, Expr::Choose(parts) if matches!(parts[0], Expr::Opaque(_)) && parts[1] == Expr::Var(var))
}

fn reads(body: &[Stmt]) -> Vars {
    let reads = flatten(body).into_iter().flat_map(|kind| match kind {
        Kind::If(read, ..) | Kind::Spend(_, read) | Kind::Assign(_, read) => read.reads(),
        _ => Vars::new(),
    });
    reads.collect()
}

/// A cost with no ceiling leaves the time unknown, but not the counts.
fn drop_unknown_costs(body: &mut Vec<Stmt>, program: &mut Program) {
    forget_unset(body, program);
    mark_live(body);
    mark_data(body);
    let mut unknown = Vec::new();
    each_body(body, &mut |body| {
        for stmt in body {
            if let Kind::Spend(site, steps) = &stmt.kind {
                unknown.extend(data_in(steps, &stmt.data).map(|diagnostic| (*site, diagnostic)));
            }
        }
    });
    let is_unknown = |site| unknown.iter().any(|(other, _)| *other == site);
    each_body(body, &mut |body| {
        body.retain(|stmt| !matches!(stmt.kind, Kind::Spend(site, _) if is_unknown(site)))
    });
    unknown.sort_by_key(|(site, _)| *site);
    for (site, diagnostic) in unknown {
        program.sites[site].role = Role::Control;
        let span = &program.sites[site].span;
        let reason = match diagnostic.span == *span {
            true => diagnostic.reason,
            false => format!("the cost of this is not known: {}", diagnostic.reason),
        };
        program
            .uncosted
            .get_or_insert(Diagnostic::new(span, reason));
    }
}
