//! Constant propagation: which function, record or tuple each variable is sure to hold.

use std::collections::BTreeMap;

use super::{Inliner, Origin};
use crate::machine::code::{Label, Operand, RoutineId, Test, Var};

/// What a variable is sure to hold.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Known {
    Null,
    /// A function, and the frame whose variables it sees.
    Routine(RoutineId, usize),
    /// The record that was made into this variable.
    Record(Var),
    /// Whatever this variable held at the start.
    Input(Var),
    Tuple(Vec<Var>),
}

/// A variable that is not listed holds its first value, and one with `None` holds anything.
pub(super) type Facts = BTreeMap<Var, Option<Known>>;

impl Inliner<'_> {
    pub(super) fn known(&self, operand: &Operand) -> Option<Known> {
        match *operand {
            Operand::Null => Some(Known::Null),
            Operand::Routine(id) => Some(Known::Routine(id, *self.stack.last()?)),
            Operand::Var(var) => self.known_in(self.facts.as_ref()?, var),
            Operand::Whole(_) | Operand::Real(_) | Operand::Text(_) => None,
        }
    }

    pub(super) fn known_in(&self, facts: &Facts, var: Var) -> Option<Known> {
        let is_input = self.flat.locals[var].origin != Origin::Code;
        facts
            .get(&var)
            .cloned()
            .unwrap_or(is_input.then_some(Known::Input(var)))
    }

    pub(super) fn learn(&mut self, var: Var, known: Option<Known>) {
        let is_input = self.flat.locals[var].origin != Origin::Code;
        match &mut self.facts {
            Some(facts) if known.is_some() || is_input => drop(facts.insert(var, known)),
            Some(facts) => drop(facts.remove(&var)),
            None => {}
        }
    }

    /// What holds in both.
    fn join(&self, mut facts: Facts, other: &Facts) -> Facts {
        let vars: Vec<Var> = facts.keys().chain(other.keys()).copied().collect();
        for var in vars {
            if self.known_in(&facts, var) != self.known_in(other, var) {
                facts.insert(var, None);
            }
        }
        facts
    }

    pub(super) fn arrive(&mut self, label: Label, facts: Option<Facts>) {
        let facts = match (facts, self.at_label.remove(&label)) {
            (Some(facts), Some(other)) => Some(self.join(facts, &other)),
            (facts, other) => facts.or(other),
        };
        self.at_label.extend(facts.map(|facts| (label, facts)));
    }

    pub(super) fn decided(&self, test: &Test) -> Option<bool> {
        match test {
            Test::Equal(Operand::Text(a), Operand::Text(b)) => Some(a == b),
            Test::IsNull(value) => match self.known(value)? {
                Known::Input(_) => None,
                known => Some(known == Known::Null),
            },
            _ => None,
        }
    }
}
