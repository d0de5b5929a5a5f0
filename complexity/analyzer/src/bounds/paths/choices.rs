//! Shows that a search never makes a choice that a call above it has made.
//!
//! The *choice* is the counter of the loop that makes the calls. Before a call, the code records it
//! somewhere: as a mark, in a list, or on a board. That cell is pinned, and all the calls under this
//! one are followed. If none of them can change the cell, or make a call for the same value of the
//! counter, then each level of the search has one choice fewer than the level above.

use super::assumed::Assumed;
use super::{Explorer, Jumps};
use crate::bounds::cycles::cycle::Cycle;
use crate::bounds::symbolic::contents::Holding;
use crate::bounds::symbolic::facts::{Facts, with};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{Cell, Items, State, SymbolicValue};
use crate::bounds::symbolic::symbols::Scope;
use crate::bounds::values::Followed;
use crate::bounds::values::contents::holdings::Trial;
use crate::library::Operation;
use crate::machine::code::{Action, Primitive, RoutineId, Step, Var, flatten};

/// How many of the cells that are set before a call are tried.
const CELLS_TRIED: usize = 4;

/// A loop that makes calls, and whose counter goes up or down by 1.
#[derive(Clone)]
pub(super) struct Choice {
    site: usize,
    var: Var,
    counter: Poly,
    /// What holds at the start of every pass.
    known: Facts,
}

/// The choice that the calls which are being followed must not make again.
pub(super) struct Taken {
    site: usize,
    var: Var,
    value: Poly,
    /// The variable that has the pinned cell, if each call is given a collection of its own.
    holder: Option<(Var, Holding)>,
    /// False until the invariants of the recursion are known.
    is_checked: bool,
}

impl<'c> Explorer<'c> {
    /// `count` is the number of passes, by which the calls in the loop know it.
    pub(super) fn note_choice(
        &mut self,
        step: &Step,
        head: &State,
        cycle: &Cycle,
        count: Symbol,
        known: &[Poly],
    ) {
        if cycle
            .passes
            .iter()
            .all(|pass| pass.state.recursions.is_empty())
        {
            return;
        }
        let choice = head.variables.iter().find_map(|(&var, value)| {
            let counter = value.whole()?;
            cycle
                .carried
                .iter()
                .find(|each| each.is_tested && each.value() == *counter)?;
            let moves_by = |step: i128| {
                let mut passes = cycle.passes.iter();
                passes.all(|pass| cycle.change(pass, counter) == Some(Poly::constant(step)))
            };
            (moves_by(1) || moves_by(-1)).then(|| Choice {
                site: step.site,
                var,
                counter: counter.clone(),
                known: known.to_vec(),
            })
        });
        self.choices.extend(choice.map(|choice| (count, choice)));
    }

    /// The counter, and how many of its values are free at the first call, if none is taken twice.
    pub(super) fn free_choices(
        &mut self,
        assumed: &Assumed,
        entry: &State,
        head: &State,
        cycle: &Cycle,
    ) -> Option<(Poly, Poly)> {
        if !self.values.contents.notes_holdings
            || self.values.follows_items()
            || self.taken.is_some()
        {
            return None;
        }
        let (running, levels) = (self.running.len(), self.assumed.len());
        let (pass, summaries, forms) =
            (self.values.pass.clone(), self.summaries, self.forms.clone());
        let mut found = None;
        let searches = flatten(&self.code.routines[assumed.routine].body)
            .iter()
            .any(|step| {
                matches!(
                    step.action,
                    Action::Apply(
                        _,
                        Primitive::Library(
                            Operation::Contains | Operation::IndexOf | Operation::CountOf
                        ),
                        _
                    )
                )
            });
        self.values.contents.trial = Some(Trial::default());
        for names_items in [false, true].into_iter().take(1 + usize::from(searches)) {
            if names_items {
                self.name_items(head);
            }
            self.is_probing = true;
            found = self
                .try_choices(assumed, entry, head, cycle.scope, cycle.pass_scope)
                .ok()
                .flatten();
            self.running.truncate(running);
            self.assumed.truncate(levels);
            (self.values.pass, self.taken) = (pass.clone(), None);
            if found.is_some() {
                break;
            }
        }
        (self.values.contents.trial, self.is_probing) = (None, false);
        (self.summaries, self.forms) = (summaries, forms);
        found
    }

    /// A search may record the item that it chose, and not its index.
    fn name_items(&mut self, head: &State) {
        let (objects, Some(trial)) = (&self.values.objects, &mut self.values.contents.trial) else {
            return;
        };
        let is_source = |object: &usize| {
            head.items(*object) == Items::Data
                && !trial.changed.contains_key(object)
                && !objects[*object].is_uncertain
                && !objects[*object].kind.is_unique()
        };
        trial.sources = head.contents.keys().copied().filter(is_source).collect();
        trial.pinned.clear();
    }

    fn try_choices(
        &mut self,
        assumed: &Assumed,
        entry: &State,
        head: &State,
        scope: Scope,
        pass_scope: Scope,
    ) -> Followed<Option<(Poly, Poly)>> {
        let ends = self.any_call(assumed, head.clone(), pass_scope)?;
        let Some((choice, starts)) = self.chosen_starts(&ends) else {
            return Ok(None);
        };
        let [low, high] = [-1, 1].map(|sign| {
            let cases = starts
                .iter()
                .map(|start| (&start.facts[..], choice.counter.scaled(sign)));
            self.symbols.common_limit(&Vec::from_iter(cases), scope)
        });
        let Some((low, high)) = low.map(|low| -&low).zip(high) else {
            return Ok(None);
        };
        let mut merged: Vec<State> = Vec::new();
        for start in starts {
            let is_alike = |other: &&mut State| {
                (&other.variables, &other.contents, &other.events)
                    == (&start.variables, &start.contents, &start.events)
            };
            match merged.iter_mut().find(is_alike) {
                Some(other) => other.facts.retain(|fact| start.facts.contains(fact)),
                None => merged.push(start),
            }
        }
        for start in &merged {
            if !self.is_taken(assumed.routine, &choice, &choice.counter, start, head) {
                return Ok(None);
            }
        }
        let mut free = (&high - &low).plus(1);
        // One choice may have been made before the first call, as a tour's first city is.
        let first = entry.holdings().flat_map(|it| &it.cell.key).find(|key| {
            key.as_constant().is_some() && self.symbols.proves(&entry.facts, &(*key - &low))
        });
        if first.is_some_and(|first| self.is_taken(assumed.routine, &choice, first, entry, entry)) {
            free = free.plus(-1);
        }
        Ok(Some((choice.counter, free)))
    }

    /// The loop that makes all the calls, one at most on each pass, and the states that they start in.
    fn chosen_starts(&self, ends: &[State]) -> Option<(Choice, Vec<State>)> {
        let (mut first, mut starts): (Option<&Choice>, Vec<State>) = (None, Vec::new());
        for end in ends {
            let call = match &end.recursions[..] {
                [] => continue,
                [only] => only,
                _ => return None,
            };
            let choice = self.choices.get(&call.pass?)?;
            let first = *first.get_or_insert(choice);
            let extra = (call.times.as_ref()? - &Poly::of(call.pass?)).as_constant()?;
            if extra > 1 || (first.site, first.var) != (choice.site, choice.var) {
                return None;
            }
            // Each way into the loop has its own symbol for the counter.
            let lead = &first.counter - &choice.counter;
            let known = [choice.known.clone(), vec![-&lead, lead]].concat();
            starts.extend(call.starts.iter().map(|start| State {
                facts: with(&start.facts, &known),
                ..start.clone()
            }));
        }
        Some((first?.clone(), starts))
    }

    /// Whether some cell that `start` holds keeps every call under it from choosing `value`.
    fn is_taken(
        &mut self,
        id: RoutineId,
        choice: &Choice,
        value: &Poly,
        start: &State,
        caller: &State,
    ) -> bool {
        let changed = self
            .values
            .contents
            .trial
            .as_ref()
            .map(|trial| &trial.changed);
        // A mark that is never taken back is made only once, which is a far better bound than this.
        let is_taken_back = |it: &&Holding| {
            it.value.as_constant().is_none()
                || changed
                    .and_then(|all| all.get(&it.cell.table))
                    .is_some_and(|sites| sites.len() > 1)
        };
        let is_passed = |it: &&Holding| start.contents.contains_key(&it.cell.table);
        let cells = start.holdings().filter(is_taken_back).filter(is_passed);
        let cells = Vec::from_iter(cells.take(CELLS_TRIED).cloned());
        let (running, levels, pass) = (
            self.running.len(),
            self.assumed.len(),
            self.values.pass.clone(),
        );
        cells.into_iter().any(|holding| {
            let table = SymbolicValue::Object(holding.cell.table);
            let holder = start
                .variables
                .iter()
                .find(|&(&var, held)| *held == table && caller.get(var) != table);
            self.taken = Some(Taken {
                site: choice.site,
                var: choice.var,
                value: value.clone(),
                holder: holder.map(|(&var, _)| (var, holding.clone())),
                is_checked: false,
            });
            let is_kept = self.keeps(id, holding, start).unwrap_or(false);
            self.running.truncate(running);
            self.assumed.truncate(levels);
            (self.values.pass, self.is_probing) = (pass.clone(), true);
            is_kept
        })
    }

    fn keeps(&mut self, id: RoutineId, holding: Holding, start: &State) -> Followed<bool> {
        if let Some(trial) = &mut self.values.contents.trial {
            trial.pinned = vec![holding];
        }
        let mut start = start.restarted();
        start.forget_reads(&|_| true);
        let (scope, depth) = (self.symbols.scope(), self.symbols.count(""));
        let (head, cycle, assumed) = self.probe_calls(id, &start, scope, depth)?;
        if let (Some(trial), Some(taken)) = (&mut self.values.contents.trial, &mut self.taken) {
            (trial.is_broken, taken.is_checked) = (false, true);
        }
        self.any_call(&assumed, head, cycle.pass_scope)?;
        let trial = self.values.contents.trial.as_ref();
        Ok(trial.is_some_and(|trial| !trial.is_broken) && !self.symbols.is_exhausted())
    }

    /// The pinned cell in the collection that a variable holds in this state.
    fn pinned_in(&self, state: &State) -> Option<Option<Holding>> {
        let (var, Holding { cell, value }) = self.taken.as_ref()?.holder.as_ref()?;
        let holding = |&table: &usize| Holding {
            cell: Cell {
                table,
                ..cell.clone()
            },
            value: value.clone(),
        };
        Some(state.get(*var).objects().first().map(holding))
    }

    pub(super) fn pin_in_call(&mut self, head: &State) {
        let holding = self.pinned_in(head).flatten();
        if let Some(trial) = &mut self.values.contents.trial {
            trial.pinned.extend(holding);
        }
    }

    /// Hands on what is known of the cells to the start of a call, which must have the pinned one.
    pub(super) fn hand_on_holdings(&mut self, caller: &State, start: &mut State) {
        if self.values.contents.trial.is_none() {
            return;
        }
        start.hold(caller.holdings().cloned());
        let is_held = |it: Holding| {
            self.values.pinned().contains(&it) || start.holdings().any(|held| *held == it)
        };
        let is_lost = self
            .pinned_in(start)
            .is_some_and(|it| !it.is_some_and(is_held));
        self.break_trial(is_lost);
    }

    /// Follows the pass for the value that is taken, which must make no call.
    pub(super) fn try_taken_choice(
        &mut self,
        step: &Step,
        body: &'c [Step],
        head: &State,
    ) -> Followed<()> {
        let Some(taken) = self
            .taken
            .as_ref()
            .filter(|it| it.is_checked && it.site == step.site)
        else {
            return Ok(());
        };
        let (mut head, mut exits) = (head.clone(), Jumps::new());
        head.set(taken.var, SymbolicValue::Whole(taken.value.clone()));
        let ends = self.follow(body, vec![head], &mut exits)?;
        let mut all = ends.iter().chain(exits.iter().map(|(_, state)| state));
        self.break_trial(all.any(|state| !state.recursions.is_empty()));
        Ok(())
    }

    fn break_trial(&mut self, is_broken: bool) {
        if let Some(trial) = &mut self.values.contents.trial {
            trial.is_broken |= is_broken;
        }
    }
}
