//! What the calls inside a recursion are taken to change and return, until its body bears that out.

use std::collections::{BTreeMap, BTreeSet};

use super::Explorer;
use super::relinked::{NodeEffects, Output};
use crate::bounds::symbolic::facts::learn;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Items, ObjectId, Recursion, State, SymbolicValue};
use crate::bounds::symbolic::symbols::Scope;
use crate::bounds::values::carried::{Carried, Changes, Form};
use crate::bounds::values::{Followed, give_up};
use crate::library::Kind;
use crate::machine::code::{Call, RoutineId, Step, Var};

/// What a call of the routine is taken to do.
#[derive(Clone)]
pub(crate) struct Assumed {
    pub routine: RoutineId,
    /// The objects below this one were there before the first call.
    pub objects: ObjectId,
    pub carried: Vec<Carried>,
    pub effects: Effects,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Effects {
    /// What may differ after the call, apart from its own variables.
    variables: BTreeMap<Var, Form>,
    lengths: BTreeSet<ObjectId>,
    /// The same, only if it returns true, as a search keeps its choices once it has found an answer.
    lengths_on_success: BTreeSet<ObjectId>,
    items: BTreeMap<ObjectId, Items>,
    returns: Option<Returns>,
    /// Whether the length of the collection that it returns is at most, or at least, each of these.
    pub claims: Option<Vec<Claim>>,
    pub nodes: NodeEffects,
}

#[derive(Clone, PartialEq)]
enum Returns {
    Data,
    Collection(Kind, Items),
    Tuple(Vec<Returns>),
    Anything,
}

/// `sign` · (length − a sum of carried numbers, by their positions, − `offset`) ≥ 0.
#[derive(Clone, PartialEq)]
pub(crate) struct Claim {
    sign: i128,
    parts: Vec<(usize, i128)>,
    offset: i128,
}

impl Claim {
    pub fn fact(&self, length: &Poly, values: &[Poly]) -> Poly {
        let rest = self
            .parts
            .iter()
            .fold(length.plus(-self.offset), |rest, &(index, sign)| {
                &rest - &values[index].scaled(sign)
            });
        rest.scaled(self.sign)
    }

    /// Those on the size of a node, which may have all the nodes that the call was given.
    pub fn about_nodes(carried: &[Carried]) -> Vec<Claim> {
        let sizes = (0..carried.len()).filter(|&index| carried[index].nodes().is_some());
        let parts = Vec::from_iter(sizes.map(|index| (index, 1)));
        let together = (parts.len() > 1).then(|| {
            [1, -1].map(|sign| Claim {
                sign,
                parts: parts.clone(),
                offset: 0,
            })
        });
        let mut all = Claim::all(carried.len());
        all.extend(together.into_iter().flatten());
        all
    }

    fn all(carried: usize) -> Vec<Claim> {
        let singles = (0..carried).map(|index| vec![(index, 1)]);
        let pairs = (0..carried).flat_map(|a| {
            (0..carried)
                .filter(move |&b| b != a)
                .map(move |b| vec![(a, 1), (b, -1)])
        });
        let forms = [(1, 0), (1, 1), (-1, 0), (-1, 1)];
        let parts = singles.chain(pairs).chain([Vec::new()]);
        parts
            .flat_map(|parts| {
                forms.map(|(sign, offset)| Claim {
                    sign,
                    parts: parts.clone(),
                    offset,
                })
            })
            .collect()
    }
}

impl Returns {
    fn or(&self, other: &Returns) -> Returns {
        match (self, other) {
            (Returns::Data, Returns::Data) => Returns::Data,
            (Returns::Collection(a, mine), Returns::Collection(b, theirs))
                if a == b || (a.is_string() && b.is_string()) =>
            {
                Returns::Collection(*a, mine.or(theirs))
            }
            (Returns::Tuple(a), Returns::Tuple(b)) if a.len() == b.len() => {
                Returns::Tuple(a.iter().zip(b).map(|(a, b)| a.or(b)).collect())
            }
            _ => Returns::Anything,
        }
    }
}

impl Explorer<'_> {
    pub fn weaken(
        &self,
        effects: &mut Effects,
        assumed: &Assumed,
        entry: &State,
        head: &State,
        ends: &[State],
        scope: Scope,
    ) {
        let (symbols, routine) = (self.symbols, &self.code.routines[assumed.routine]);
        // A path that ends the program is marked with the routine as its result.
        let returning: Vec<_> = ends
            .iter()
            .filter(|end| end.get(routine.result) != SymbolicValue::Routine(assumed.routine))
            .collect();
        for end in &returning {
            let mut changed = Changes::default();
            self.values
                .note_changes(&mut changed, entry, head, end, scope);
            for (var, form) in changed
                .variables
                .into_iter()
                .filter(|(var, _)| self.code.variables[*var].owner != assumed.routine)
            {
                let is_small = matches!(form, Form::Whole | Form::Real | Form::Data | Form::Node)
                    && effects.variables.get(&var) != Some(&Form::Anything);
                effects
                    .variables
                    .insert(var, if is_small { Form::Data } else { Form::Anything });
            }
            let is_restored = |object: &ObjectId| {
                let change = &end.length(*object) - &head.length(*object);
                symbols.proves(&end.facts, &change) && symbols.proves(&end.facts, &-&change)
            };
            let is_success = end.get(routine.result).as_constant() == Some(1);
            let lengths = if is_success {
                &mut effects.lengths_on_success
            } else {
                &mut effects.lengths
            };
            lengths.extend(
                changed
                    .lengths
                    .into_iter()
                    .filter(|object| !is_restored(object)),
            );
            for (object, items) in changed.items {
                let known = effects.items.entry(object).or_insert(Items::None);
                *known = known.or(&items);
            }
        }
        let call = (assumed.routine, &assumed.carried[..]);
        self.weaken_nodes(&mut effects.nodes, call, head, &returning);
        // The first guess at the result comes from the paths that need no guess.
        let is_first = effects.returns.is_none();
        let trusted = || {
            returning
                .iter()
                .filter(|end| !is_first || end.recursions.is_empty())
        };
        let returned = trusted().map(|end| self.returned(end, &end.get(routine.result), scope));
        effects.returns = Some(
            effects
                .returns
                .iter()
                .cloned()
                .chain(returned)
                .reduce(|a, b| a.or(&b))
                .unwrap_or(Returns::Data),
        );
        let is_first = effects.claims.is_none();
        let values: Vec<_> = assumed.carried.iter().map(Carried::value).collect();
        let claims = effects
            .claims
            .get_or_insert_with(|| Claim::all(values.len()));
        for end in returning
            .iter()
            .filter(|end| !is_first || end.recursions.is_empty())
        {
            let length = end
                .get(routine.result)
                .objects()
                .first()
                .map(|&object| end.length(object));
            claims.retain(|claim| {
                length
                    .as_ref()
                    .is_some_and(|length| symbols.proves(&end.facts, &claim.fact(length, &values)))
            });
        }
    }

    fn returned(&self, end: &State, value: &SymbolicValue, scope: Scope) -> Returns {
        match value {
            _ if value.is_small() => Returns::Data,
            SymbolicValue::Object(object) => Returns::Collection(
                self.values.objects[*object].kind,
                self.values.settled(end.items(*object), end, scope),
            ),
            SymbolicValue::Tuple(parts) => Returns::Tuple(
                parts
                    .iter()
                    .map(|part| self.returned(end, part, scope))
                    .collect(),
            ),
            _ => Returns::Anything,
        }
    }

    /// A call inside the recursion: it is noted, and taken to do what is assumed.
    pub fn assume_call(
        &mut self,
        step: &Step,
        call: &Call,
        id: RoutineId,
        arguments: &[SymbolicValue],
        mut state: State,
    ) -> Followed<Vec<State>> {
        let Some(assumed) = self
            .assumed
            .last()
            .filter(|assumed| assumed.routine == id)
            .cloned()
        else {
            return give_up(
                &step.span,
                "two recursions that call each other are not supported",
            );
        };
        let routine = &self.code.routines[id];
        let mut start = state.restarted();
        let outermost = self
            .running
            .iter()
            .rposition(|&running| running == id)
            .unwrap_or(0);
        start
            .variables
            .retain(|var, _| !self.running[outermost..].contains(&self.code.variables[*var].owner));
        for (&parameter, value) in routine.parameters.iter().zip(arguments) {
            start.set(parameter, value.clone());
        }
        self.hand_on_holdings(&state, &mut start);
        let values = self.values.values_of(&assumed.carried, &start);
        let mut nodes =
            self.after_call_on_nodes(&assumed.effects.nodes, (id, arguments), &values, &mut state);
        let mut result = self.after_call(&assumed.effects, &values, &mut state);
        // Until a path has shown what it returns, that is guessed from how the result is used.
        if let (None, Some(kind)) = (
            &assumed.effects.returns,
            self.code.variables[routine.result].shape.kind(),
        ) {
            result = self.result_of(&Returns::Collection(kind, Items::None), &mut state);
        }
        for &(position, var) in &call.written_back {
            let last = if arguments[position].is_small() {
                nodes
                    .remove(&Output::Last(position))
                    .unwrap_or(SymbolicValue::Data)
            } else {
                arguments[position].clone()
            };
            state.set(var, last);
        }
        state.set(call.result, nodes.remove(&Output::Result).unwrap_or(result));
        state.recursions.push(Recursion {
            site: step.site,
            starts: vec![start],
            times: Some(Poly::constant(1)),
            is_certain: true,
            pass: None,
        });
        let success = self.after_success(&assumed.effects, call.result, &state);
        Ok([state].into_iter().chain(success).collect())
    }

    /// The state after a call that returns true, if that may change more than any other call does.
    pub fn after_success(&self, effects: &Effects, result: Var, state: &State) -> Option<State> {
        let mut changed = effects
            .lengths_on_success
            .difference(&effects.lengths)
            .peekable();
        changed.peek()?;
        let mut state = state.clone();
        for object in changed {
            let contents = state.contents.entry(*object);
            contents.and_modify(|contents| contents.length = self.values.any_length());
        }
        state.set(result, SymbolicValue::constant(1));
        Some(state)
    }

    /// Applies the effects of a call whose carried numbers are `values`, and gives its result.
    pub fn after_call(
        &mut self,
        effects: &Effects,
        values: &[Poly],
        state: &mut State,
    ) -> SymbolicValue {
        state.forget_reads(&|_| !self.values.keeps_items);
        state.retain_knowledge(|knowledge| knowledge.outlasts(true));
        for (&var, form) in &effects.variables {
            state.set(
                var,
                if *form == Form::Data {
                    SymbolicValue::Data
                } else {
                    SymbolicValue::Anything
                },
            );
        }
        for (object, contents) in &mut state.contents {
            if effects.lengths.contains(object) {
                contents.length = self.values.any_length();
            }
            contents.marks = None;
            contents.items = contents
                .items
                .or(effects.items.get(object).unwrap_or(&Items::None));
        }
        let result = self.result_of(effects.returns.as_ref().unwrap_or(&Returns::Data), state);
        if let Some(&object) = result.objects().first() {
            let length = state.length(object);
            effects
                .claims
                .iter()
                .flatten()
                .for_each(|claim| learn(&mut state.facts, &claim.fact(&length, values)));
        }
        result
    }

    fn result_of(&mut self, returns: &Returns, state: &mut State) -> SymbolicValue {
        match returns {
            Returns::Data => SymbolicValue::Data,
            Returns::Collection(kind, items) => {
                self.values
                    .make(state, *kind, self.values.any_length(), items.clone())
            }
            Returns::Tuple(parts) => SymbolicValue::Tuple(
                parts
                    .iter()
                    .map(|part| self.result_of(part, state))
                    .collect(),
            ),
            Returns::Anything => SymbolicValue::Anything,
        }
    }
}
