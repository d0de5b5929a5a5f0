//! What is done to a whole file once it is parsed.

use super::Parsed;
use super::tree::{Binary, Class, Expr, ExprKind, FunctionRole, Stmt, StmtKind};
use super::walk::{each_expr, each_part, each_stmt};
use crate::Diagnostic;

/// The class of methods that were pasted without theirs.
pub(super) const UNNAMED_CLASS: &str = "Self";

/// Joins the parts of each class: its `impl` blocks, and methods that are defined outside it.
pub(super) fn gather_classes(body: Vec<Stmt>) -> Vec<Stmt> {
    let mut gathered: Vec<Stmt> = Vec::new();
    for mut stmt in body {
        if matches!(&stmt.kind, StmtKind::Function(function) if matches!(function.role, FunctionRole::Method | FunctionRole::Constructor))
        {
            let span = stmt.span.clone();
            stmt = Stmt::class(UNNAMED_CLASS.into(), Vec::new(), vec![stmt], span);
        }
        if let StmtKind::Class(part) = &mut stmt.kind
            && let Some(whole) = class_named(&mut gathered, &part.name)
        {
            whole.bases.append(&mut part.bases);
            whole.members.append(&mut part.members);
        } else {
            gathered.push(stmt);
        }
    }
    gathered
}

fn class_named<'a>(body: &'a mut [Stmt], name: &str) -> Option<&'a mut Class> {
    body.iter_mut().find_map(|stmt| match &mut stmt.kind {
        StmtKind::Class(class) if class.name == name => Some(&mut **class),
        _ => None,
    })
}

/// A formula or a recurrence can look like a statement, which would then take one step.
pub(super) fn refuse_formulas(body: &[Stmt]) -> Parsed<()> {
    let mut is_straight = true;
    each_stmt(body, &mut |stmt| {
        is_straight &= !matches!(
            stmt.kind,
            StmtKind::Loop(_) | StmtKind::Function(_) | StmtKind::Goto(_)
        )
    });
    each_expr(body, &mut |expr| {
        is_straight &= !matches!(expr.kind, ExprKind::Closure(_))
    });
    let mut formula = None;
    each_stmt(body, &mut |stmt| {
        if is_straight && matches!(&stmt.kind, StmtKind::Expr(expr) if is_formula(expr)) {
            formula.get_or_insert(&stmt.span);
        }
    });
    formula.map_or(Ok(()), |span| Err(Diagnostic::new(span, NOT_CODE)))
}

/// Outside pseudocode, the statement `i <- 2 * i` would compare `i` with a negative, and leave it as it was.
pub(super) fn refuse_arrows(body: &[Stmt]) -> Parsed<()> {
    let mut arrow = None;
    each_stmt(body, &mut |stmt| {
        if let StmtKind::Expr(Expr {
            kind: ExprKind::Binary(Binary::Less, ..),
            span,
        }) = &stmt.kind
        {
            arrow.get_or_insert(span);
        }
    });
    arrow.map_or(Ok(()), |span| {
        Err(Diagnostic::new(
            span,
            "this compares, and changes nothing; to assign, write `=`",
        ))
    })
}

pub(super) const NOT_CODE: &str = "this is a formula and not code; write a recurrence as `T(n) = 2T(n/2) + n`, alone or with its base cases";

/// Whether it only names a value, as `n * n` does, or defines `T[n]` or `Tn` by itself.
fn is_formula(expr: &Expr) -> bool {
    let any_part = |expr: &Expr, is_sought: &dyn Fn(&Expr) -> bool| {
        let mut is_found = false;
        each_part(expr, &mut |part| is_found |= is_sought(part));
        is_found
    };
    let table = |expr: &Expr| match &expr.kind {
        ExprKind::Index(table, _) => table.as_name().map(String::from),
        _ => expr
            .as_name()
            .filter(|name| name.len() > 1 && name.ends_with('n') && name.starts_with(['T', 'F']))
            .map(String::from),
    };
    match &expr.kind {
        ExprKind::Assign {
            target,
            operator: None,
            value,
        } => {
            any_part(target, &|part| {
                matches!(&part.kind, ExprKind::Name(name) if name == "n" || name == "N")
                    || part.span == target.span && part.as_name().is_some()
            }) && table(target)
                .is_some_and(|name| any_part(value, &|part| table(part).as_ref() == Some(&name)))
        }
        ExprKind::Binary(
            Binary::Less
            | Binary::LessOrEqual
            | Binary::Greater
            | Binary::GreaterOrEqual
            | Binary::Equal,
            left,
            _,
        ) => {
            matches!(left.kind, ExprKind::Call(..))
        }
        ExprKind::Binary(Binary::ShiftLeft | Binary::ShiftRight | Binary::In, ..) => false,
        ExprKind::Binary(..) | ExprKind::Name(_) | ExprKind::Whole(_) => !any_part(expr, &|part| {
            matches!(
                part.kind,
                ExprKind::List(_) | ExprKind::Text(_) | ExprKind::Member(..) | ExprKind::Slice(..)
            )
        }),
        _ => false,
    }
}
