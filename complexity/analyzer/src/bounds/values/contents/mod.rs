//! Follows the items in collections, for code whose time depends on what it has stored there.
//!
//! - `holdings`: a cell keeps its value, so a search does not make the same choice twice.
//! - `tables`: what is true of every item of a table, and what the items add up to.
//! - `swaps`: a swap of neighbours that are out of order, and the items that stop a scan for a pivot.
//! - `largest`: no item of an input is above its largest.
//!
//! The last three keep their numbers in `ghosts`: variables that the code does not have, and that loops
//! carry like any other.

mod ghosts;
pub(crate) mod holdings;
mod largest;
mod swaps;
pub(crate) mod tables;

use std::collections::BTreeMap;

use complexity_syntax::Span;

pub(crate) use self::ghosts::with_ghosts;
use self::holdings::Trial;
use self::tables::{Claims, Tables};
use super::{Evaluator, Followed, Method, Outcomes, Results};
use crate::bounds::symbolic::contents::Knowledge;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Event, ObjectId, State, SymbolicValue};
use crate::library::{Effect, Kind, Operation, grows_in_place, on_kind};
use crate::machine::code::{Arithmetic, Operand, Primitive, Step, Test, Var};
use crate::machine::shape::Shape;

#[derive(Default)]
pub(crate) struct ContentsTracker {
    /// Whether the code has a recursion, which is what holdings are for.
    pub notes_holdings: bool,
    pub trial: Option<Trial>,
    pub tables: Tables,
    /// For the symbol of each pivot, the list that it was read from and the site of that read.
    pivots: BTreeMap<Poly, (ObjectId, usize)>,
    /// The input whose largest item is a size.
    limited: Option<ObjectId>,
}

pub(crate) enum NextMethod {
    /// The last try relied on a claim that failed, so it proves nothing.
    Required(Method),
    /// One that follows more, and may find a lower bound.
    Finer(Method),
    /// One with another size, in case the last try proved nothing.
    Wider(Method),
}

/// One operation, with the values of its operands.
pub(crate) struct Applied<'a> {
    pub step: &'a Step,
    pub primitive: Primitive,
    pub operands: &'a [Operand],
    pub arguments: &'a [SymbolicValue],
    /// False while a loop is probed, when its invariants are not known yet.
    pub is_final: bool,
}

impl Applied<'_> {
    fn object(&self, position: usize) -> Option<ObjectId> {
        match self.arguments.get(position)? {
            SymbolicValue::Object(object) => Some(*object),
            _ => None,
        }
    }

    fn whole(&self, position: usize) -> Option<&Poly> {
        self.arguments.get(position)?.whole()
    }

    fn reads_item(&self) -> bool {
        matches!(
            self.primitive,
            Primitive::Item | Primitive::Library(Operation::Get)
        )
    }
}

impl State {
    pub fn knowledge(&self) -> impl Iterator<Item = &Knowledge> {
        self.events.iter().filter_map(|event| match event {
            Event::Contents(knowledge) => Some(knowledge),
            _ => None,
        })
    }

    pub fn retain_knowledge(&mut self, mut keep: impl FnMut(&Knowledge) -> bool) {
        self.events
            .retain(|event| !matches!(event, Event::Contents(knowledge) if !keep(knowledge)));
    }
}

impl Evaluator<'_> {
    pub fn follows_items(&self) -> bool {
        matches!(self.method, Method::Contents(_))
    }

    pub fn next_method(&self) -> Option<NextMethod> {
        let (Method::Contents(claims), tables) = (self.method, &self.contents.tables) else {
            return None;
        };
        let mut next = claims.after(tables);
        if next != claims {
            return Some(NextMethod::Required(Method::Contents(next)));
        }
        if claims.has_links(tables) && !claims.follows_newest {
            next.follows_newest = true;
            return Some(NextMethod::Finer(Method::Contents(next)));
        }
        // The claims that failed without a limit on the items may hold with one.
        let wider = Method::Contents(Claims::with_limit());
        (self.may_limit_items() && !claims.limits_items).then_some(NextMethod::Wider(wider))
    }

    /// As [`Evaluator::apply`], and keeps what is known of the items up to date.
    pub fn apply_to_contents(&mut self, applied: &Applied, state: State) -> Followed<Results> {
        if self.follows_items() {
            self.apply_with_ghosts(applied, state)
        } else if self.contents.notes_holdings {
            self.apply_with_holdings(applied, state)
        } else {
            self.apply_plainly(applied, state)
        }
    }

    fn apply_plainly(&mut self, applied: &Applied, state: State) -> Followed<Results> {
        let span = &applied.step.span;
        self.apply(applied.primitive, applied.arguments, state, span)
    }

    fn apply_with_ghosts(&mut self, applied: &Applied, mut state: State) -> Followed<Results> {
        if let (Primitive::Number(Arithmetic::Truncate), [item @ SymbolicValue::Cell(cell)]) =
            (applied.primitive, applied.arguments)
            && self.holds_wholes(cell.table, &state)
        {
            return Ok(vec![(state, item.clone())]);
        }
        let (mut states, mut completed) = (Vec::new(), None);
        match self.change_by(applied) {
            Some((operation, subject)) => {
                completed = self.note_swap(applied, operation, subject, &mut state);
                self.forget_limit(subject, &mut state);
                states.extend(self.note_store(applied, operation, subject, state));
            }
            None => states.push(state),
        }
        let mut results = Vec::new();
        for state in states {
            for (mut state, value) in self.apply_plainly(applied, state)? {
                state.events.extend(completed.clone().map(Event::Contents));
                self.note_table(applied, &value, &mut state);
                let value = self.as_pivot(applied, value, &mut state);
                let value = self.within_limit(applied, value, &mut state);
                results.extend(self.read_table(applied, value, state));
            }
        }
        Ok(results)
    }

    /// As [`Evaluator::test`], with what is known of the items.
    pub fn test_contents(&mut self, test: &Test, state: State, span: &Span) -> Outcomes {
        if let Some(test) = self.with_letter_as_number(test, &state) {
            return self.test(&test, state, span);
        }
        let scan = self.scan_in(test, &state);
        let outcomes = self.test(test, state, span);
        match scan {
            Some(scan) => self.after_scan(&scan, outcomes),
            None => outcomes,
        }
    }

    /// The operation and its subject, if this changes a collection.
    fn change_by(&self, applied: &Applied) -> Option<(Operation, ObjectId)> {
        use Operation::*;
        let subject = applied.object(0)?;
        let kind = self.objects[subject].kind;
        let operation = match applied.primitive {
            Primitive::Library(operation) => on_kind(operation, kind),
            Primitive::Append if grows_in_place(self.code.language, kind) => Extend,
            Primitive::Restore => Overwrite,
            _ => return None,
        };
        let moves_items = matches!(operation, Set | Fill | Reverse | Rearrange | Sort | Heapify);
        (moves_items || operation.effect(kind) != Effect::Keeps).then_some((operation, subject))
    }

    /// Whether a change to `subject` may be one to `table`, or to a row of it, by another name.
    fn may_alias(&self, subject: ObjectId, table: ObjectId) -> bool {
        let [changed, other] = [subject, table].map(|object| &self.objects[object]);
        let is_vague = |object: ObjectId| {
            let mut around = self.holders(object).into_iter().chain([object]);
            around.any(|it| self.objects[it].is_uncertain || self.objects[it].cut_from.is_some())
        };
        let may_hold = |a: Kind, b: Kind| a == b || changed.is_row;
        self.holders(subject).contains(&table)
            || changed.is_row && !other.holders.is_empty()
            || other.is_row && !changed.holders.is_empty()
            || may_hold(changed.kind, other.kind) && (is_vague(subject) || is_vague(table))
    }

    fn holds_wholes(&self, list: ObjectId, state: &State) -> bool {
        state.variables.iter().any(|(&var, value)| {
            *value == SymbolicValue::Object(list)
                && self.code.variables[var].shape.item() == Shape::Whole
        })
    }

    /// The value of a ghost variable, if it is being followed.
    fn ghost_value(&self, state: &State, ghost: Option<Var>) -> Option<Poly> {
        state.get(ghost?).whole().cloned()
    }
}
