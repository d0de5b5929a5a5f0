//! Starts a run: of the whole script, or of one function among the globals that it can see.

use std::collections::BTreeSet;

use complexity_syntax::Span;
use complexity_syntax::tree::{ExprKind, FunctionRole, StmtKind};
use complexity_syntax::walk::{each_expr, each_stmt};

use super::Chooser;
use super::candidate::{Candidate, defined_by, functions_in, names_in};
use crate::lower::Lowerer;
use crate::lower::inline::{Callable, Passed};
use crate::lower::object::Origin;
use crate::lower::scope::{GLOBAL, Meaning};
use crate::lower::value::Value;
use crate::program::{Expr, Kind, Role, assigned};

impl<'a> Chooser<'a> {
    pub(super) fn run_script(&self, lowerer: &mut Lowerer<'a>) {
        lowerer.statements(&self.tree.body);
        if let Some(main) = self
            .main
            .filter(|main| !lowerer.reached.contains(&main.place()))
        {
            let (callable, span) = (lowerer.callable(main), &main.function.span);
            let arguments = vec![Value::Input(None); main.function.parameters.len()];
            lowerer.inline(callable, Some(Passed::all(arguments, span)), span);
        }
        if let Some(first) = self.tree.body.first() {
            lowerer.ensure_work(&first.span);
        }
    }

    pub(super) fn run_function(&self, lowerer: &mut Lowerer<'a>, entry: Candidate<'a>) {
        self.set_globals(lowerer, entry);
        let (callable, span) = (lowerer.callable(entry), &entry.function.span);
        let result = lowerer.inline(callable, None, span);
        if let Value::Function(_) = result {
            lowerer.stop(span, "this returns a function, whose runs are not followed");
        }
        for inner in functions_in(&entry.function.body) {
            let mut has_work = false;
            each_stmt(&inner.body, &mut |stmt| {
                has_work |= matches!(stmt.kind, StmtKind::Loop(_))
            });
            each_expr(&inner.body, &mut |expr| {
                has_work |= matches!(expr.kind, ExprKind::Call(..))
            });
            if has_work && !lowerer.reached.contains(&inner.span.start) {
                lowerer.stop(
                    &inner.span,
                    "nothing here calls this function; paste it alone, or with its caller",
                );
            }
        }
        lowerer.hand_on(result, span);
        lowerer.ensure_work(span);
    }

    /// Gives the globals their first values, at no cost. Those that other code may change come from outside.
    fn set_globals(&self, lowerer: &mut Lowerer<'a>, entry: Candidate<'a>) {
        let own_names: BTreeSet<&str> = self
            .others
            .iter()
            .map(|other| &other.function.name[..])
            .collect();
        let mut changed = BTreeSet::new();
        for other in self
            .others
            .iter()
            .chain(&self.main)
            .filter(|other| other.place() != entry.place())
        {
            changed.extend(names_in(&other.function.body));
        }
        lowerer.hoist(&self.tree.body);
        let (body, ()) = lowerer.rehearse(|lowerer| {
            for stmt in &self.tree.body {
                let names = names_in(std::slice::from_ref(stmt));
                let is_definition = match (defined_by(stmt), &stmt.kind) {
                    (Some((_, value)), _) => {
                        names.is_disjoint(&own_names)
                            || value.is_some_and(|value| matches!(value.kind, ExprKind::Closure(_)))
                    }
                    (None, kind) => matches!(
                        kind,
                        StmtKind::Function(_) | StmtKind::Class(_) | StmtKind::Import { .. }
                    ),
                };
                match is_definition {
                    true => _ = lowerer.uncounted(stmt),
                    false => changed.extend(names),
                }
            }
        });
        lowerer.reached.clear();
        lowerer.first_unshown = None;
        for stmt in body {
            match stmt.kind {
                Kind::Assign(..) | Kind::Stop(_) => lowerer.out.push(stmt),
                _ => {
                    let unknown = Expr::opaque(
                        &entry.function.span,
                        "a global that this reads is set in a way that is not followed",
                    );
                    assigned(&[stmt])
                        .into_iter()
                        .for_each(|var| lowerer.set(var, unknown.clone()));
                }
            }
        }
        let mut constants = BTreeSet::new();
        each_stmt(&self.tree.body, &mut |stmt| {
            if let (Some((name, Some(value))), kind) = (defined_by(stmt), &stmt.kind) {
                let is_declared_so =
                    matches!(kind, StmtKind::Declare(declaration) if declaration.is_constant);
                let is_named_so = name.len() > 1 && !name.contains(char::is_lowercase);
                constants.extend(
                    (matches!(value.kind, ExprKind::Whole(_)) && (is_declared_so || is_named_so))
                        .then_some(name),
                );
            }
        });
        changed
            .difference(&constants)
            .for_each(|name| lowerer.make_given(name, &entry));
    }
}

impl<'a> Lowerer<'a> {
    fn callable(&mut self, candidate: Candidate<'a>) -> Callable<'a> {
        let Candidate { function, class } = candidate;
        let receiver = class.and_then(|class| match function.role {
            FunctionRole::Plain => None,
            FunctionRole::Constructor => self.blank_instance(class, &function.span),
            FunctionRole::Method | FunctionRole::Implicit => {
                Some(self.given_instance(class, &function.span))
            }
        });
        Callable {
            function,
            scope: GLOBAL,
            class,
            receiver,
        }
    }

    /// Forgets the value of a global, but not its kind, unless it is a list that is written out.
    fn make_given(&mut self, name: &'a str, entry: &Candidate) {
        let Some(Meaning::Slot(old)) = self.meaning(name, &entry.function.span) else {
            return;
        };
        let (number, like) = (self.slots[old].number, self.slots[old].object);
        if self.table_length(like, name).is_some()
            || self.program.variables[number].untrusted.is_some()
        {
            return;
        }
        let slot = self.declare(name, Origin::Given, &self.objects[like].span.clone());
        (self.slots[slot].is_whole, self.slots[slot].copies) =
            (self.slots[old].is_whole, self.slots[old].copies);
        self.program.variables[self.slots[slot].number].is_undeclared = true;
        self.resemble(self.slots[slot].object, like);
    }

    /// Code that is all one expression has no statement to count, so it stands as one.
    fn ensure_work(&mut self, span: &Span) {
        let sites = &self.program.sites;
        if sites.iter().all(|site| site.role == Role::Library) {
            let span = sites.first().map_or(span, |site| &site.span).clone();
            let site = self.site(&span, None::<&()>, Role::Work);
            self.out.insert(0, Kind::Count(site).into());
        }
    }
}
