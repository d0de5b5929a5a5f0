//! Loops. One that stands for a call of the library, such as `sum(a)`, becomes a cost again.

use std::collections::BTreeMap;

use super::live_ranges::Position;
use super::{Meaning, SiteKey, Slot, Writer};
use crate::library::Cost;
use crate::machine::code::{Mark, Step};
use crate::program::{
    Expr, Kind, Label, Loop, Op, Role, SiteId, Stmt, assigned, each_body, escapes, flatten,
};

/// Stands for the site of a loop, until it is known whether the loop stays one.
const UNDECIDED: SiteId = SiteId::MAX;

/// A loop whose counter moves by a fixed step toward a fixed end, with no other way out.
struct Counted {
    counter: Slot,
    end: Expr,
    step: i128,
    exit: Label,
    /// The slots to which every pass adds one same amount.
    increments: BTreeMap<Slot, Expr>,
}

impl Counted {
    fn of(body: &[Stmt]) -> Option<Counted> {
        let (first, rest) = body.split_first()?;
        let Kind::If(Expr::Binary(Op::Less, low, high, _), then, leave) = &first.kind else {
            return None;
        };
        let (
            [],
            [
                Stmt {
                    kind: Kind::Jump(exit),
                    ..
                },
            ],
            true,
        ) = (&then[..], &leave[..], escapes(rest).is_empty())
        else {
            return None;
        };
        let (changed, all) = (assigned(rest), flatten(rest));
        let is_steady = |expr: &Expr| !expr.is_opaque() && expr.reads().is_disjoint(&changed);
        let is_set_once = |slot| {
            all.iter()
                .filter(|kind| matches!(kind, Kind::Assign(target, _) if *target == slot))
                .count()
                == 1
        };
        let increment = |stmt: &Stmt| match &stmt.kind {
            Kind::Assign(slot, Expr::Binary(Op::Add, old, more, _))
                if **old == Expr::Var(*slot) && is_steady(more) && is_set_once(*slot) =>
            {
                Some((*slot, (**more).clone()))
            }
            _ => None,
        };
        let increments: BTreeMap<Slot, Expr> = rest.iter().filter_map(increment).collect();
        let moves = |counter: &Expr, end: &Expr, sign: i128| match counter {
            Expr::Var(slot) if let Some(&Expr::Number(step)) = increments.get(slot) => {
                (step.signum() == sign && end.reads().is_disjoint(&changed))
                    .then(|| (*slot, end.clone(), step))
            }
            _ => None,
        };
        let (counter, end, step) = moves(low, high, 1).or_else(|| moves(high, low, -1))?;
        Some(Counted {
            counter,
            end,
            step,
            exit: *exit,
            increments,
        })
    }
}

/// Whether some test in `body` reads what `body` assigns.
fn steers_itself(body: &[Stmt]) -> bool {
    let changed = assigned(body);
    flatten(body)
        .iter()
        .any(|kind| matches!(kind, Kind::If(test, ..) if !test.reads().is_disjoint(&changed)))
}

impl Writer<'_> {
    pub(super) fn repeat(&mut self, step: &Step, inner: &[Step]) {
        let (start, may_end, external) =
            (self.position, self.may_end.len(), self.external_calls.len());
        let site = match step.mark {
            Mark::Library => UNDECIDED,
            _ => self.site(SiteKey::Loop, Role::Loop),
        };
        self.loops.push((site, start));
        let mut body = self.gathered(inner);
        self.loops.pop();
        self.span = step.span.clone();
        let counted =
            Counted::of(&body).and_then(|counted| Some((self.passes(&counted)?, counted)));
        // Such a loop runs none of the text's own code.
        let is_plain = |kind: &&Kind| matches!(kind, Kind::Assign(..) | Kind::Count(UNDECIDED));
        let is_library = site == UNDECIDED
            && flatten(body.get(1..).unwrap_or_default())
                .iter()
                .all(is_plain);
        let has_choice = body
            .iter()
            .any(|stmt| matches!(stmt.kind, Kind::Assign(_, Expr::Choose(_))));
        match &counted {
            Some((passes, counted)) if is_library && !has_choice => {
                self.charge(passes.clone(), Cost::Linear.described());
                self.sum_up(body, counted, passes);
            }
            _ => {
                let site = if is_library && counted.is_some() {
                    self.cite(Cost::Linear.described());
                    self.site(SiteKey::Library, Role::Library)
                } else {
                    self.site(SiteKey::Loop, Role::Loop)
                };
                // A loop that does nothing toward its own end leaves that to the code that it calls.
                let external = self
                    .external_calls
                    .get(external)
                    .filter(|_| !steers_itself(&body));
                self.program.sites[site].may_end = self.may_end.get(may_end).or(external).cloned();
                each_body(&mut body, &mut |body| {
                    for stmt in body
                        .iter_mut()
                        .filter(|stmt| matches!(stmt.kind, Kind::Count(UNDECIDED)))
                    {
                        stmt.kind = Kind::Count(site);
                    }
                });
                let repeated = Stmt::from(Kind::Loop(Loop {
                    site,
                    body,
                    carried: Vec::new(),
                }));
                match &counted {
                    // What is added after the loop must be reached by its way out.
                    Some((_, counted)) => self.emit(Kind::Block(counted.exit, vec![repeated])),
                    None => self.emit_all([repeated]),
                }
            }
        }
        if let Some((passes, counted)) = counted {
            self.close_lengths(&counted, &passes, start);
            self.emit(Kind::Jump(counted.exit));
        }
    }

    /// How many passes there are, if the counter is one that the text does not set.
    fn passes(&self, counted: &Counted) -> Option<Expr> {
        let Some(&Meaning::Number(var)) = self.meanings.get(&counted.counter) else {
            return None;
        };
        let (at, start) = (self.at(), self.translations[var].start.clone()?);
        let (reach, stride) = match counted.step {
            step @ 1.. => (at.op(Op::Sub, counted.end.clone(), start), step),
            step => (at.op(Op::Sub, start, counted.end.clone()), -step),
        };
        let rounded_up = at.op(Op::Add, reach, Expr::Number(stride - 1));
        Some(at.natural(at.op(Op::FloorDiv, rounded_up, Expr::Number(stride))))
    }

    /// Does at once what all the passes of a loop of assignments do.
    fn sum_up(&mut self, body: Vec<Stmt>, counted: &Counted, passes: &Expr) {
        let (at, changed) = (self.at(), assigned(&body));
        for stmt in body {
            let Kind::Assign(slot, value) = stmt.kind else {
                continue;
            };
            let is_row = self.rows.values().any(|&row| row == slot);
            let value = match counted.increments.get(&slot) {
                Some(each) => at.op(
                    Op::Add,
                    Expr::Var(slot),
                    at.op(Op::Mul, passes.clone(), each.clone()),
                ),
                None if is_row
                    && value
                        .reads()
                        .iter()
                        .all(|read| *read == slot || !changed.contains(read)) =>
                {
                    value
                }
                None => self.opaque("what this gives depends on the data"),
            };
            self.assign(slot, value);
        }
    }

    /// Gives each new list that the loop has filled its length as one formula. Only so can it be a row.
    fn close_lengths(&mut self, counted: &Counted, passes: &Expr, start: Position) {
        for (slot, each) in &counted.increments {
            let Some(&Meaning::Length(var)) = self.meanings.get(slot) else {
                continue;
            };
            let (live_range, end) = (&self.live_ranges[var], self.position);
            let is_filled_here = self.flat.locals[var].is_filled
                && self
                    .loops
                    .last()
                    .is_none_or(|&(_, outer)| outer < live_range.sets[0])
                && self
                    .live_ranges
                    .resizes(var, self.sorts)
                    .all(|at| start < at && at <= end);
            if is_filled_here {
                self.translations[var].length_slot = None;
                self.give_length(var, self.at().op(Op::Mul, passes.clone(), each.clone()));
            }
        }
    }
}
