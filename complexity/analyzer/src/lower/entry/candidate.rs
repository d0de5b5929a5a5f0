//! The functions whose time may be the one that is wanted, and what can be seen of them unlowered.

use std::collections::BTreeSet;

use complexity_syntax::tree::{
    self, Class, ExprKind, Function, FunctionRole, Pattern, Stmt, StmtKind, Tree,
};
use complexity_syntax::walk::{each_expr, each_stmt};

use crate::lower::class::{all_in, functions_of};

/// A function that is inside no other.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub function: &'a Function,
    pub class: Option<&'a Class>,
}

impl Candidate<'_> {
    pub fn place(&self) -> usize {
        self.function.span.start
    }
}

pub(super) fn candidates(tree: &Tree) -> Vec<Candidate<'_>> {
    let all = functions_in(&tree.body);
    let inner: BTreeSet<usize> = all
        .iter()
        .flat_map(|outer| functions_in(&outer.body))
        .map(|one| one.span.start)
        .collect();
    let classes = all_in(&tree.body);
    let owner = |function: &Function| {
        classes
            .iter()
            .copied()
            .find(|class| functions_of(class).any(|own| std::ptr::eq(own, function)))
    };
    all.into_iter()
        .filter(|function| {
            !inner.contains(&function.span.start) && function.role != FunctionRole::Implicit
        })
        .map(|function| Candidate {
            function,
            class: owner(function),
        })
        .collect()
}

/// Every function and closure, in the order of the text, but for closures that are arguments.
pub(super) fn functions_in(body: &[Stmt]) -> Vec<&Function> {
    let mut all = Vec::new();
    each_stmt(body, &mut |stmt| {
        let value = match &stmt.kind {
            StmtKind::Function(function) => return all.push(&**function),
            StmtKind::Declare(declaration) => declaration.value.as_ref(),
            StmtKind::Expr(tree::Expr {
                kind: ExprKind::Assign { value, .. },
                ..
            }) => Some(&**value),
            StmtKind::Expr(value) => Some(value),
            _ => None,
        };
        if let Some(ExprKind::Closure(function)) = value.map(|value| &value.kind) {
            all.push(function);
        }
    });
    all
}

pub(super) fn names_in(body: &[Stmt]) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    each_expr(body, &mut |expr| {
        if let ExprKind::Name(name) | ExprKind::Member(_, name) = &expr.kind {
            names.insert(&name[..]);
        }
    });
    names
}

/// The name that a statement declares or assigns, and its value.
pub(super) fn defined_by(stmt: &Stmt) -> Option<(&str, Option<&tree::Expr>)> {
    match &stmt.kind {
        StmtKind::Declare(declaration) if let Pattern::Name(name) = &declaration.pattern => {
            Some((name, declaration.value.as_ref()))
        }
        StmtKind::Expr(tree::Expr {
            kind: ExprKind::Assign { target, value, .. },
            ..
        }) if let ExprKind::Name(name) = &target.kind => Some((name, Some(value))),
        _ => None,
    }
}
