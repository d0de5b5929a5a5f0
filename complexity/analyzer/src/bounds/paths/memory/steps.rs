//! The memory that one step takes.

use complexity_math::{Growth, Rate};
use complexity_syntax::tree::Language;

use super::{Marker, Measure, Tracker, peak, total};
use crate::bounds::paths::{Assumed, Explorer, Jumps};
use crate::bounds::space::Holding;
use crate::bounds::symbolic::state::{Items, ObjectId, State, SymbolicValue};
use crate::bounds::values::{Followed, give_up};
use crate::library::{Kind, Operation};
use crate::machine::allocation::{Use, use_of};
use crate::machine::code::{Action, Operand, Primitive, Step, Var};

impl<'c> Explorer<'c> {
    /// One step, and what it takes.
    pub fn step_with_memory(
        &mut self,
        step: &'c Step,
        mut state: State,
        jumps: &mut Jumps,
    ) -> Followed<Vec<State>> {
        let Some(survey) = self.memory.as_ref().map(|tracker| tracker.survey) else {
            return self.step(step, state, jumps);
        };
        let is_kept = match &step.action {
            Action::Set(var, _) | Action::Apply(var, ..) => survey.is_record(*var),
            Action::Call(call) if let Operand::Routine(id) = call.callee => {
                let routine = &self.code.routines[id];
                let mut kept = routine.parameters.iter().chain([&routine.result]);
                let is_made = |&var: &Var| survey.is_bulky(&Operand::Var(var));
                if routine.is_cached && kept.any(is_made) {
                    return give_up(&step.span, "the size of this cache is not supported");
                }
                routine.is_cached && !self.running.contains(&id)
            }
            _ => false,
        };
        if is_kept {
            self.hold(&mut state, total(&step.span), &Growth::one());
        }
        let Action::Apply(var, primitive, operands) = &step.action else {
            return self.step(step, state, jumps);
        };
        let value = |operand: &Operand| operand.var().map(|var| state.get(var));
        let arguments = Vec::from_iter(operands.iter().map(|each| value(each).unwrap_or_default()));
        let mut states = self.step(step, state, jumps)?;
        for state in &mut states {
            let kind = |at: usize| match (arguments.get(at)?, &operands[at]) {
                (SymbolicValue::Object(object), _) => Some(self.values.objects[*object].kind),
                (SymbolicValue::Anything, _) | (_, Operand::Text(_)) => Some(Kind::Deque),
                _ => None,
            };
            let used = use_of(self.code.language, *primitive, [kind(0), kind(1)]);
            match (used, *primitive, arguments.first()) {
                (Use::Changes, Primitive::Append, first) if Some(&state.get(*var)) != first => {
                    self.note_made(step, *var, &arguments, state)
                }
                (Use::Makes, ..) => self.note_made(step, *var, &arguments, state),
                (Use::Changes, _, Some(&SymbolicValue::Object(subject))) => {
                    self.note_changed(step, subject, &arguments[1..], state)
                }
                (Use::Sorts, _, Some(&SymbolicValue::Object(subject))) => {
                    let items = self.symbols.linear(&state.length(subject));
                    self.hold(state, peak(&step.span, Holding::Sort), &items);
                }
                _ if self.code.variables[*var].is_room => {
                    let room = arguments[1]
                        .whole()
                        .cloned()
                        .unwrap_or_else(|| self.values.any_length());
                    let holder = operands[0].var().unwrap_or(*var);
                    self.hold(
                        state,
                        self.owned(step, holder, None),
                        &self.symbols.linear(&room),
                    );
                }
                // What goes into these may outlive every variable.
                (_, Primitive::Store(_), _) => self.note_stored(step, &arguments[1..], state),
                (_, Primitive::Tuple, _) if arguments.contains(&SymbolicValue::Anything) => {
                    self.hold(state, total(&step.span), &Growth::one())
                }
                _ => {}
            }
        }
        Ok(states)
    }

    /// The marker of a collection that stays only as long as something refers to it.
    fn owned(&self, step: &Step, var: Var, object: Option<ObjectId>) -> Marker {
        let is_inside = |each: &&Assumed| object.is_none_or(|made| each.objects <= made);
        Marker {
            owner: Some((var, self.assumed.iter().filter(is_inside).count())),
            ..peak(&step.span, Holding::Items)
        }
    }

    fn note_made(&mut self, step: &Step, var: Var, arguments: &[SymbolicValue], state: &mut State) {
        let (Action::Apply(_, primitive, _), Some(tracker)) = (&step.action, &self.memory) else {
            return;
        };
        let (made, survey, by_totals) = (
            state.get(var),
            tracker.survey,
            tracker.measure == Measure::Totals,
        );
        // Elsewhere a copy shares its rows with the original.
        let has_own_rows = matches!(primitive, Primitive::Make | Primitive::Reserve)
            || matches!(self.code.language, Language::Cpp | Language::Rust);
        let items = match (&made, arguments.first().and_then(SymbolicValue::whole)) {
            (_, Some(number)) if survey.makes_digits(var, *primitive) => {
                self.symbols.class(number, Rate::log(1.0))
            }
            (&SymbolicValue::Object(made), _) if by_totals && !has_own_rows => {
                self.symbols.linear(&state.length(made))
            }
            _ => self.values.bulk(state, &made),
        };
        if by_totals && matches!(primitive, Primitive::Library(Operation::Of(_))) {
            self.note_stored(step, arguments, state);
        }
        let marker = match survey.may_leak(var) || survey.is_in_records(self.code, var) {
            true => total(&step.span),
            false => self.owned(step, var, None),
        };
        self.hold(state, marker, &items);
    }

    /// Charges for good for the values that are put inside something else.
    fn note_stored(&mut self, step: &Step, values: &[SymbolicValue], state: &mut State) {
        for value in values.iter().filter(|value| !value.is_small()) {
            let is_old = |object: &ObjectId| {
                let is_given = |tracker: &Tracker| tracker.given.contains_key(object);
                self.values.objects[*object].is_row || self.memory.as_ref().is_some_and(is_given)
            };
            if !matches!(value, SymbolicValue::Object(object) if is_old(object)) {
                let items = self.values.bulk(state, value);
                self.hold(state, total(&step.span), &items);
            }
        }
    }

    fn note_changed(
        &mut self,
        step: &Step,
        subject: ObjectId,
        rest: &[SymbolicValue],
        state: &mut State,
    ) {
        let (Action::Apply(_, primitive, operands), Some(tracker)) = (&step.action, &self.memory)
        else {
            return;
        };
        let operation = match primitive {
            Primitive::Library(operation) => *operation,
            _ => Operation::Extend,
        };
        let (object, length) = (&self.values.objects[subject], state.length(subject));
        let (kind, given) = (object.kind, tracker.given.get(&subject).cloned());
        let Some(var) = operands[0].var() else {
            return;
        };
        let is_inside_another = object.is_row
            || !object.holders.is_empty()
            || tracker.survey.is_in_records(self.code, var);
        let is_summed = tracker.measure == Measure::Totals || is_inside_another;
        let by_keys =
            tracker.measure == Measure::Keys && kind.is_unique() && operation != Operation::Extend;
        let is_set = operation == Operation::Set && !object.kind.is_map();
        let grows = tracker.survey.lengthens(operation, object.kind)
            || is_set && object.is_literal && self.code.language == Language::JavaScript;
        // An array of a fixed length, such as `int t[1000]`, stands for one that is long enough.
        if is_set
            && !grows
            && (length.as_constant().is_some() || tracker.survey.is_scratch(var))
            && let Some(index) = rest.first().and_then(SymbolicValue::whole)
        {
            let is_flat = !is_inside_another && !matches!(state.items(subject), Items::Rows(..));
            let kind = match is_flat {
                true => Holding::Items,
                false => Holding::FixedRows,
            };
            self.hold(state, peak(&step.span, kind), &self.symbols.linear(index));
        }
        // A key that is only looked up is not kept.
        let stored = match operation {
            Operation::Get if !grows => return,
            _ => rest,
        };
        let stores = stored.iter().any(|value| !value.is_small());
        if by_keys
            && !(is_summed || stores)
            && let Some(key) = stored.first().and_then(SymbolicValue::whole)
        {
            let range = self.symbols.linear(key).plus(&self.symbols.linear(&-key));
            let marker = Marker {
                kind: Holding::Keys,
                ..self.owned(step, var, Some(subject))
            };
            self.hold(state, marker, &range);
        } else if is_summed || given.is_some() && stores {
            if grows {
                self.hold(state, total(&step.span), &Growth::one());
            }
            match (operation, stored) {
                (Operation::Resize | Operation::Refill, _) => {
                    let items = self.values.bulk(state, &SymbolicValue::Object(subject));
                    self.hold(state, total(&step.span), &items);
                }
                (Operation::Extend | Operation::Overwrite | Operation::Catenate, [more]) => {
                    let items = self.values.bulk(state, more);
                    self.hold(state, total(&step.span), &items);
                }
                _ => self.note_stored(step, stored, state),
            }
        } else if grows || stores {
            let items = match given {
                Some(given) => self.symbols.linear(&(&length - &given)),
                None => {
                    // The keys of a map are not among its items.
                    let is_keyed = kind.is_map();
                    self.note_stored(
                        step,
                        &stored[..usize::from(is_keyed).min(stored.len())],
                        state,
                    );
                    self.values.bulk(state, &SymbolicValue::Object(subject))
                }
            };
            self.hold(state, self.owned(step, var, Some(subject)), &items);
        }
    }
}
