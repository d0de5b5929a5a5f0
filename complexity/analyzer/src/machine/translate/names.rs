//! What each name means at the place where it is used.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::tree::{
    Expr, ExprKind, Function, Language, LoopForm, Pattern, StmtKind, Tree,
};
use complexity_syntax::walk::{each_expr, each_stmt};

use super::{Scope, Translator};
use crate::machine::code::{RoutineId, TOP, Var};

/// How the whole text uses each name, whatever its scope.
#[derive(Default)]
pub(super) struct NameUsage<'t> {
    assignments: BTreeMap<&'t str, usize>,
    reads: BTreeMap<&'t str, isize>,
    parameters: BTreeSet<&'t str>,
    /// How many declarations of each name give it a closure.
    closures: BTreeMap<&'t str, usize>,
    /// The fields that are declared, or assigned to.
    pub fields: BTreeSet<&'t str>,
    /// The variables that are asked for a next item.
    pub stepped: BTreeSet<&'t str>,
}

impl<'t> NameUsage<'t> {
    pub fn of(tree: &'t Tree) -> NameUsage<'t> {
        let mut name_usage = NameUsage::default();
        each_stmt(&tree.body, &mut |stmt| match &stmt.kind {
            StmtKind::Declare(declaration) => {
                name_usage.bind(&declaration.pattern);
                if let (
                    Pattern::Name(name),
                    Some(Expr {
                        kind: ExprKind::Closure(_),
                        ..
                    }),
                ) = (&declaration.pattern, &declaration.value)
                {
                    *name_usage.closures.entry(name).or_default() += 1;
                }
            }
            StmtKind::Loop(repeated) if let LoopForm::Each { item, .. } = &repeated.form => {
                (0..2).for_each(|_| name_usage.bind(&item.pattern));
            }
            StmtKind::Function(function) => name_usage.take_parameters(function),
            StmtKind::Class(class) => {
                for member in &class.members {
                    if let StmtKind::Declare(field) = &member.kind
                        && let Pattern::Name(name) = &field.pattern
                    {
                        name_usage.fields.insert(name);
                    }
                }
            }
            _ => {}
        });
        each_expr(&tree.body, &mut |expr| match &expr.kind {
            ExprKind::Name(name) => *name_usage.reads.entry(name).or_default() += 1,
            ExprKind::Call(callee, arguments) => {
                let (subject, name) = match (&callee.kind, arguments.first()) {
                    (ExprKind::Member(owner, name), _) => (&**owner, name),
                    (ExprKind::Name(name), Some(first)) => (&first.value, name),
                    _ => return,
                };
                if let (ExprKind::Name(variable), "next" | "peek") = (&subject.kind, &name[..]) {
                    name_usage.stepped.insert(variable);
                }
            }
            ExprKind::Closure(function) => name_usage.take_parameters(function),
            ExprKind::Assign { target, .. } | ExprKind::Step { target, .. } => {
                name_usage.assign(target, tree.language)
            }
            _ => {}
        });
        name_usage
    }

    fn take_parameters(&mut self, function: &'t Function) {
        for parameter in &function.parameters {
            if let Pattern::Name(name) = &parameter.pattern {
                self.parameters.insert(name);
            }
        }
    }

    fn bind(&mut self, pattern: &'t Pattern) {
        match pattern {
            Pattern::Name(name) => *self.assignments.entry(name).or_default() += 1,
            Pattern::Items(parts) => parts.iter().for_each(|part| self.bind(part)),
            _ => {}
        }
    }

    fn assign(&mut self, target: &'t Expr, language: Language) {
        match &target.kind {
            ExprKind::Name(name) => {
                *self.assignments.entry(name).or_default() += 1;
                *self.reads.entry(name).or_default() -= 1;
            }
            // JavaScript's `a.length = 0` empties an array.
            ExprKind::Member(owner, name)
                if language != Language::JavaScript
                    || name != "length"
                    || matches!(owner.kind, ExprKind::This) =>
            {
                self.fields.insert(name);
            }
            ExprKind::Tuple(targets) | ExprKind::List(targets) => {
                targets.iter().for_each(|each| self.assign(each, language))
            }
            _ => {}
        }
    }

    /// Whether it is assigned to in one place at most.
    pub fn is_assigned_once(&self, name: &str) -> bool {
        self.assignments.get(name).is_none_or(|&count| count <= 1)
    }

    /// The same, with a parameter counting as one such place.
    pub fn is_set_once(&self, name: &str) -> bool {
        self.assignments.get(name).copied().unwrap_or(0)
            + usize::from(self.parameters.contains(name))
            <= 1
    }

    /// Whether it is only ever declared as a closure.
    pub fn is_only_closure(&self, name: &str) -> bool {
        self.closures.get(name) == self.assignments.get(name) && !self.parameters.contains(name)
    }

    pub fn is_read_once(&self, name: &str) -> bool {
        self.reads.get(name) == Some(&1)
    }
}

impl<'t> Translator<'t> {
    pub(super) fn find(&self, name: &str) -> Option<Var> {
        let mut scopes = self.scopes.iter().rev();
        scopes.find_map(|scope| scope.variables.get(name).copied())
    }

    fn declare_in(&mut self, scope: usize, name: &str) -> Var {
        let owner = if scope == 0 { TOP } else { self.frame.routine };
        let var = self.variable(name, owner);
        self.scopes[scope].variables.insert(name.into(), var);
        var
    }

    pub(super) fn declare(&mut self, name: &str) -> Var {
        self.declare_in(self.scopes.len() - 1, name)
    }

    /// The variable that a name stands for, which is global if nothing declares it.
    pub(super) fn named(&mut self, name: &str) -> Var {
        self.find(name).unwrap_or_else(|| {
            let var = self.declare_in(0, name);
            self.code.variables[var].is_undeclared = true;
            var
        })
    }

    /// The variable that an assignment to this name sets.
    pub(super) fn assigned(&mut self, name: &str) -> Var {
        match self.language {
            Language::Python => self.in_routine(name),
            Language::Pseudocode => self.find(name).unwrap_or_else(|| self.in_routine(name)),
            _ => self.named(name),
        }
    }

    pub(super) fn in_routine(&mut self, name: &str) -> Var {
        let known = self.scopes[self.frame.scope].variables.get(name).copied();
        known.unwrap_or_else(|| self.declare_in(self.frame.scope, name))
    }

    pub(super) fn routines_named(&self, name: &str) -> Vec<RoutineId> {
        let is_same = |other: &str| {
            other == name
                || (self.language == Language::Pseudocode && other.eq_ignore_ascii_case(name))
        };
        let in_scope = |scope: &Scope| -> Vec<_> {
            let named = scope.routines.iter().filter(|(other, _)| is_same(other));
            named.map(|&(_, id)| id).collect()
        };
        let mut found = self.scopes.iter().rev().map(in_scope);
        found.find(|all| !all.is_empty()).unwrap_or_default()
    }

    /// The variable or the field that `expr` names, if it has been met.
    pub(super) fn variable_of(&self, expr: &Expr) -> Option<Var> {
        match &expr.kind {
            ExprKind::Name(name) => self.find(name),
            ExprKind::This => self.receiver,
            ExprKind::Member(owner, name) => self.static_field(owner, name).or_else(|| {
                let is_record =
                    self.class_of(owner).is_some() || matches!(owner.kind, ExprKind::This);
                self.fields.get(name).copied().filter(|_| is_record)
            }),
            _ => None,
        }
    }
}
