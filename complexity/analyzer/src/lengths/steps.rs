//! The walk over the steps.

use std::collections::BTreeSet;

use complexity_syntax::Diagnostic;

use super::{SiteKey, Slot, Writer, structure};
use crate::machine::code::{Action, Arithmetic, Mark, Operand, Primitive, Step, Var};
use crate::program::{self, Kind, Role, Stmt, Variable, assigned};

impl Writer<'_> {
    /// The statements for `steps`.
    pub(super) fn gathered(&mut self, steps: &[Step]) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.out);
        steps.iter().for_each(|step| self.step(step));
        std::mem::replace(&mut self.out, outer)
    }

    /// The same for steps that are not to be counted.
    fn uncounted(&mut self, steps: &[Step]) -> Vec<Stmt> {
        let (sites, costs) = (self.program.sites.len(), self.program.costs.len());
        let (first_unshown, has_cheaper_case) =
            (self.first_unshown.clone(), self.program.has_cheaper_case);
        let body = self.gathered(steps);
        self.program.sites.truncate(sites);
        self.program.costs.truncate(costs);
        self.sites.retain(|_, site| *site < sites);
        (self.first_unshown, self.program.has_cheaper_case) = (first_unshown, has_cheaper_case);
        body
    }

    fn forget(&mut self, slots: BTreeSet<Slot>, reason: &str) {
        slots
            .into_iter()
            .for_each(|slot| self.assign(slot, self.opaque(reason)));
    }

    pub(super) fn step(&mut self, step: &Step) {
        self.position += 1;
        self.span = step.span.clone();
        match &step.action {
            Action::Set(var, value) => self.copy(*var, value),
            Action::Apply(var, primitive, operands) => {
                self.apply(*var, *primitive, operands);
                if let Some(subject) = self.sorts.copied(step) {
                    self.copy(*var, subject);
                }
            }
            Action::Block(label, inner) => self.block(step, *label, inner),
            Action::Loop(inner) => self.repeat(step, inner),
            Action::Jump(label) => self.emit(Kind::Jump(*label)),
            Action::JumpIf(test, outcome, label) => {
                let test = self.test(test);
                let goes_on = if *outcome { test.negated() } else { test };
                self.emit(Kind::If(
                    goes_on,
                    Vec::new(),
                    vec![Kind::Jump(*label).into()],
                ));
            }
            Action::Stop(reason) => self.stop(reason),
            Action::Call(_) | Action::Exit => unreachable!("inlining leaves no call and no exit"),
        }
    }

    fn block(&mut self, step: &Step, label: program::Label, inner: &[Step]) {
        match (step.mark, inner) {
            (Mark::Setup, _) => {
                for stmt in self.uncounted(inner) {
                    self.span = step.span.clone();
                    match stmt.kind {
                        Kind::Assign(..) | Kind::Stop(_) => self.out.push(stmt),
                        _ => self.forget(
                            assigned(&[stmt]),
                            "a global that this reads is set in a way that is not supported",
                        ),
                    }
                }
            }
            (Mark::Callback, _) => {
                let body = self.uncounted(inner);
                self.span = step.span.clone();
                if program::takes_time(&body) {
                    self.stop("the function that is passed here is more than one step, and how often it runs is not known");
                }
                let changed = assigned(&body)
                    .into_iter()
                    .filter(|slot| !self.rows.values().any(|row| row == slot));
                self.forget(
                    changed.collect(),
                    "the function that is passed here changes this",
                );
            }
            (
                Mark::Branches,
                [
                    Step {
                        action: Action::Block(other, first),
                        ..
                    },
                    second @ ..,
                ],
            ) => {
                self.position += 1;
                let (first, second) = (self.gathered(first), self.gathered(second));
                let flag = || self.add_slot(Variable::default());
                let body = structure::branches((label, *other), first, second, flag);
                self.emit_all(structure::block(label, body));
            }
            (mark, _) => {
                if let (Mark::Pass, Some(&(site, _))) = (mark, self.loops.last()) {
                    self.emit(Kind::Count(site));
                }
                let body = self.gathered(inner);
                self.emit_all(structure::block(label, body));
                self.span = step.span.clone();
                self.count_statement(step, inner);
            }
        }
    }

    fn count_statement(&mut self, step: &Step, inner: &[Step]) {
        let role = match (step.mark, inner.last().map(|last| &last.action)) {
            _ if matches!(
                self.out.last(),
                Some(Stmt {
                    kind: Kind::Jump(_),
                    ..
                })
            ) =>
            {
                return;
            }
            (Mark::Assignment, Some(&Action::Set(var, _))) => Role::Sets(self.number_slot(var)),
            (Mark::Assignment | Mark::Work, _) => Role::Work,
            _ => return,
        };
        let site = self.site(SiteKey::Statement(step.site), role);
        self.emit(Kind::Count(site));
    }

    fn apply(&mut self, result: Var, primitive: Primitive, operands: &[Operand]) {
        let first = operands.first().unwrap_or(&Operand::Null);
        match primitive {
            Primitive::Append if self.sorts.appends_in_place(first, &operands[1]) => {
                self.extend(first, &operands[1])
            }
            Primitive::Append => self.arithmetic(result, Arithmetic::Add, operands),
            Primitive::Number(arithmetic) => self.arithmetic(result, arithmetic, operands),
            Primitive::Library(operation) => self.operation(result, operation, operands),
            Primitive::Make | Primitive::Reserve => {
                self.array(result, operands, primitive == Primitive::Make)
            }
            Primitive::Tuple => self.tuple(result, operands),
            Primitive::Item | Primitive::Part => self.read_item(result, first),
            Primitive::Items if self.sorts.is_walked_live(first) => {}
            Primitive::Items => {
                let length = self.length(first);
                self.give_length(result, length);
            }
            Primitive::View => {
                let length = self.stretch(first, &operands[1], &operands[2]);
                self.give_length(result, length);
            }
            Primitive::Store(_) | Primitive::Keep | Primitive::Restore | Primitive::Filtered(_) => {
            }
            Primitive::MayEnd => {
                if let Operand::Text(reason) = first {
                    self.may_end.push(Diagnostic::new(&self.span, &reason[..]));
                }
            }
            Primitive::Positive => self.require_positive(first),
            Primitive::External | Primitive::Uncosted | Primitive::Read => {
                self.external(result, primitive, operands)
            }
            Primitive::Random => self.give_data(result, "this is a random number"),
            Primitive::Load(_) => {
                self.give_data(
                    result,
                    "this is a field of the data, so the count depends on more than its size",
                );
            }
            Primitive::Unfollowed => match first {
                Operand::Text(reason) => self.give_data(result, reason),
                _ => self.give_data(result, "this is not supported"),
            },
            Primitive::New
            | Primitive::Data
            | Primitive::Unset
            | Primitive::Callback
            | Primitive::Steps
            | Primitive::RequireWhole
            | Primitive::WholeLog
            | Primitive::WholeRoot => {
                self.give_data(result, "what this gives depends on the data");
            }
        }
    }
}
