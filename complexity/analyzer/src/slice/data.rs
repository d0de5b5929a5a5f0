//! Finds where each variable holds data: a value that is not a function of the sizes.

use std::collections::BTreeMap;

use complexity_syntax::Diagnostic;

use crate::program::{Expr, Kind, Label, Stmt, Var, each_body};

/// The variables that hold data, each with where that came from.
pub(super) type Data = BTreeMap<Var, Diagnostic>;

/// Why `expr` depends on data, if it does.
pub(super) fn data_in(expr: &Expr, data: &Data) -> Option<Diagnostic> {
    let mut found = None;
    expr.visit(&mut |part| match part {
        Expr::Opaque(diagnostic) => found = found.or(Some(diagnostic)),
        Expr::Var(var) => found = found.or(data.get(var)),
        _ => {}
    });
    found.cloned()
}

/// Fills in each statement's `data`.
pub(super) fn mark_data(body: &mut Vec<Stmt>) {
    each_body(body, &mut |body| {
        body.iter_mut().for_each(|stmt| stmt.data.clear())
    });
    mark(body, Data::new(), &mut BTreeMap::new());
}

fn merge(into: &mut Data, from: Data) {
    for (var, diagnostic) in from {
        into.entry(var).or_insert(diagnostic);
    }
}

/// Gives what holds data after `body`, from what does before it.
fn mark(body: &mut [Stmt], mut data: Data, at_label: &mut BTreeMap<Label, Data>) -> Data {
    for stmt in body {
        if let Some(expr) = stmt.kind.expr_mut() {
            let read = expr
                .reads()
                .into_iter()
                .filter_map(|var| Some((var, data.get(&var)?.clone())));
            merge(&mut stmt.data, read.collect());
        }
        match &mut stmt.kind {
            Kind::Assign(var, value) => match data_in(value, &data) {
                Some(diagnostic) => drop(data.insert(*var, diagnostic)),
                None => drop(data.remove(var)),
            },
            Kind::If(_, then, otherwise) => {
                let after_then = mark(then, data.clone(), at_label);
                data = mark(otherwise, data, at_label);
                merge(&mut data, after_then);
            }
            Kind::Loop(repeated) => {
                // Starting from the last answer keeps nested loops from taking exponential time.
                merge(&mut stmt.data, std::mem::take(&mut data));
                loop {
                    let known = stmt.data.len();
                    let after = mark(&mut repeated.body, stmt.data.clone(), at_label);
                    merge(&mut stmt.data, after);
                    if stmt.data.len() == known {
                        break;
                    }
                }
            }
            Kind::Block(label, inner) => {
                data = mark(inner, data, at_label);
                merge(&mut data, at_label.remove(label).unwrap_or_default());
            }
            Kind::Jump(label) => merge(
                at_label.entry(*label).or_default(),
                std::mem::take(&mut data),
            ),
            Kind::Count(_) | Kind::Spend(..) | Kind::Stop(_) => {}
        }
    }
    data
}
