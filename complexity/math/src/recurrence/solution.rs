//! Picks the method that solves a recurrence.

use super::equation::{Argument, Call, Recurrence};
use super::{divide, subtract};
use crate::growth::Rate;
use crate::growth::{Growth, letter};

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub recurrence: Recurrence,
    pub class: Growth,
    /// Sentences that name the method and follow it through.
    pub working: Vec<String>,
}

impl Solution {
    /// The class of the calls alone, which is what the base cases cost.
    pub fn leaves(&self) -> Growth {
        let calls_alone = Recurrence {
            work: Growth::zero(),
            ..self.recurrence.clone()
        };
        calls_alone
            .solve()
            .map_or_else(Growth::one, |solution| solution.class)
    }
}

impl Recurrence {
    /// Its class, or `None` if no method here applies.
    pub fn solve(&self) -> Option<Solution> {
        let is_sound = |call: &Call| {
            let shrinks = match call.argument {
                Argument::Share(part) | Argument::Root(part) => 0.0 < part && part < 1.0,
                Argument::Minus(step) => step >= 1,
                Argument::EachSmaller => true,
            };
            shrinks && call.times.constant > 0.0 && call.times.constant.is_finite()
        };
        if !self.calls.iter().all(is_sound) {
            return None;
        }
        let first = self.calls.first()?;
        let method = match first.argument {
            Argument::Share(_) => divide::by_shares,
            Argument::Root(_) => divide::by_roots,
            Argument::EachSmaller if first.times.power == -1.0 => divide::by_average,
            Argument::Minus(_) | Argument::EachSmaller => subtract::by_steps,
        };
        let n = letter(self.size);

        // T is linear in its work, so each term is solved alone, with the other sizes as constants.
        let (leaves, mut working) = method(&self.calls, None, &n)?;
        let mut class = Growth::of(self.size, leaves);
        for (index, term) in self.work.terms().iter().enumerate() {
            let (rate, steps) = method(&self.calls, Some(term.rate(self.size)), &n)?;
            if index == 0 {
                working.clear();
            }
            if term.rates().any(|(size, _)| size != self.size) {
                let factor = Growth::from_iter([term.with(self.size, Rate::one())]).typeset();
                working.push(format!(
                    "The factor {factor} is the same in every call; set it aside."
                ));
            }
            working.extend(steps);
            class = class.plus(&Growth::from_iter([term.with(self.size, rate)]));
        }
        working.push(format!("So T({n}) = Θ({}).", class.typeset()));
        Some(Solution {
            recurrence: self.clone(),
            class,
            working,
        })
    }
}
