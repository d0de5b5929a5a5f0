//! Which variables matter, and where.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::{Kind, Label, Stmt, Var, assigned, each_body, flatten, with_sources};

pub(super) type Vars = BTreeSet<Var>;

/// Drops the assignments that no test or cost depends on, and gives the variables that are left.
pub(super) fn keep_control(body: &mut Vec<Stmt>) -> Vars {
    let reads = flatten(body).into_iter().flat_map(|kind| match kind {
        Kind::If(read, ..) | Kind::Spend(_, read) => read.reads(),
        _ => Vars::new(),
    });
    let control = with_sources(body, reads);
    each_body(body, &mut |body| {
        body.retain(|stmt| match &stmt.kind {
            Kind::Assign(var, _) => control.contains(var),
            Kind::If(_, then, otherwise) => !then.is_empty() || !otherwise.is_empty(),
            _ => true,
        })
    });
    control
}

/// Marks what is live after each statement, and gives the variables that are read before they are set.
pub(super) fn mark_live(body: &mut Vec<Stmt>) -> Vars {
    each_body(body, &mut |body| {
        body.iter_mut().for_each(|stmt| stmt.live.clear())
    });
    mark(body, Vars::new(), &mut BTreeMap::new())
}

/// Gives what is live before `body`, from what is `live` after it.
fn mark(body: &mut [Stmt], mut live: Vars, at_label: &mut BTreeMap<Label, Vars>) -> Vars {
    for stmt in body.iter_mut().rev() {
        stmt.live = live.clone();
        match &mut stmt.kind {
            Kind::Assign(var, value) if live.remove(var) => live.extend(value.reads()),
            Kind::Spend(_, steps) => live.extend(steps.reads()),
            Kind::If(test, then, otherwise) => {
                live = &mark(then, live.clone(), at_label) | &mark(otherwise, live, at_label);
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
                    let at_top = &mark(&mut repeated.body, live.clone(), at_label) | &live;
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
                live = mark(body, live, at_label);
            }
            Kind::Jump(label) => live = at_label[label].clone(),
            _ => {}
        }
    }
    live
}
