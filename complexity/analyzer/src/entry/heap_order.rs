//! Reads by which part of its items the one heap of a text gives the least first.

use complexity_syntax::tree::{Binary, Expr, ExprKind, Language, Pattern, StmtKind, Tree, Type};
use complexity_syntax::walk::{each_expr, each_stmt};

use crate::library::{self, Kind};

/// `None` if that does not show, if the greatest comes first, or if heaps differ in it.
pub(super) fn least_first_by(tree: &Tree) -> Option<usize> {
    let is_heap = |ty: &Type| library::kind_named(tree.language, ty.head()) == Some(Kind::Heap);
    let by_type = |ty: &Type| match ty {
        Type::Named { arguments, .. } => {
            let order = arguments.last()?.head();
            (order.ends_with("greater") || order.ends_with("Reverse")).then_some(0)
        }
        _ => None,
    };
    let mut orders = Vec::new();
    if tree.language == Language::Cpp {
        each_stmt(&tree.body, &mut |stmt| {
            if let StmtKind::Declare(variable) = &stmt.kind {
                orders.extend(variable.ty.iter().filter(|ty| is_heap(ty)).map(by_type));
            }
        });
    }
    let is_reversed = |expr: &Expr| match &expr.kind {
        ExprKind::Call(callee, _) => name_of(callee) == Some("Reverse"),
        _ => false,
    };
    each_expr(&tree.body, &mut |expr| match (&expr.kind, tree.language) {
        (ExprKind::New(ty, arguments), Language::Java) if is_heap(ty) => {
            orders.push(
                arguments
                    .last()
                    .and_then(|order| compared_part(&order.value)),
            );
        }
        // In Rust each item says so itself, and all the items of one heap have one type.
        (ExprKind::Call(callee, arguments), Language::Rust) if name_of(callee) == Some("push") => {
            orders.extend(
                arguments
                    .iter()
                    .filter(|item| is_reversed(&item.value))
                    .map(|_| Some(0)),
            );
        }
        _ => {}
    });
    orders.into_iter().reduce(|a, b| a.filter(|_| a == b))?
}

fn name_of(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Name(name) | ExprKind::Member(_, name) => Some(name),
        _ => None,
    }
}

/// Of `(a, b) -> a[1] - b[1]`, of the same with `compare`, or of `comparingInt(a -> a[1])`.
fn compared_part(order: &Expr) -> Option<usize> {
    let function = match &order.kind {
        ExprKind::Closure(function) => function,
        ExprKind::Call(callee, arguments) if name_of(callee)?.starts_with("comparing") => {
            return compared_part(&arguments.first().filter(|_| arguments.len() == 1)?.value);
        }
        _ => return None,
    };
    let [only] = &function.body[..] else {
        return None;
    };
    let (StmtKind::Return(Some(value)) | StmtKind::Expr(value)) = &only.kind else {
        return None;
    };
    let sides = match &value.kind {
        ExprKind::Binary(Binary::Subtract, a, b) => vec![&**a, &**b],
        ExprKind::Call(callee, arguments) if name_of(callee) == Some("compare") => {
            arguments.iter().map(|each| &each.value).collect()
        }
        _ => vec![value],
    };
    let part = |(side, parameter): (&&Expr, &complexity_syntax::tree::Parameter)| match (
        &side.kind,
        &parameter.pattern,
    ) {
        (ExprKind::Index(item, at), Pattern::Name(name)) if let ExprKind::Whole(at) = at.kind => {
            usize::try_from(at)
                .ok()
                .filter(|_| name_of(item) == Some(name))
        }
        _ => None,
    };
    let parts = sides.iter().zip(&function.parameters).map(part);
    parts
        .reduce(|a, b| a.filter(|_| a == b))?
        .filter(|_| sides.len() == function.parameters.len())
}
