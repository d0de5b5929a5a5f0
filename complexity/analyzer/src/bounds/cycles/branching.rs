//! Counts the calls of a search from the shape of its tree, where no recurrence in one size does.

use complexity_math::{Growth, Rate};

use super::calls::Calls;
use super::cycle::Pass;
use crate::bounds::symbolic::facts::with;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Recursion, State};
use crate::bounds::symbolic::symbols::WHOLE_PROGRAM;

pub(crate) struct CallTree {
    pub form: TreeForm,
    pub calls: Growth,
    /// The most that one call costs, apart from those that it makes.
    pub work: Growth,
    pub total: Growth,
}

pub(crate) enum TreeForm {
    /// Each call takes another value of the counter, of which `free` are not taken at the start.
    Distinct {
        counter: Poly,
        free: Poly,
    },
    /// Each call moves one of two numbers by 1, at most `steps` times each.
    Lattice {
        numbers: [Poly; 2],
        steps: Poly,
        /// Whether the second never gets ahead of the first.
        is_ballot: bool,
    },
    Full {
        branches: Poly,
        depth: Poly,
    },
}

impl Calls<'_> {
    fn work<'s>(
        &self,
        ends: impl IntoIterator<Item = &'s State>,
        known: &[Poly],
    ) -> Option<Growth> {
        let (symbols, scope) = (self.cycle.symbols, self.cycle.scope);
        ends.into_iter().try_fold(Growth::one(), |all, end| {
            let facts = with(&end.facts, known);
            Some(all.plus(&symbols.growth(&facts, scope).above(&end.most)?))
        })
    }

    /// With k values free, a call makes at most k calls, each with one fewer. That is under e·k! in all.
    pub fn distinct(&self, counter: Poly, free: Poly, depth: &Poly) -> Option<CallTree> {
        let calls = self.cycle.symbols.class(&free, Rate::factorial());
        let work = self.work(self.ends, &[&free - depth])?;
        Some(CallTree {
            total: calls.times(&work),
            form: TreeForm::Distinct { counter, free },
            calls,
            work,
        })
    }

    /// Calls that each move one of two numbers on by 1 are the paths through a square.
    pub fn lattice(&self) -> Option<CallTree> {
        let cycle = self.cycle;
        let moved = |value: Poly| Some(&value - &cycle.at_first(&value)?);
        let numbers = cycle.carried.iter().filter(|each| each.is_number());
        let levels = Vec::from_iter(
            numbers
                .flat_map(|it| [it.value(), -&it.value()])
                .filter_map(moved),
        );
        let pairs = levels
            .iter()
            .flat_map(|a| levels.iter().map(move |b| [a, b]));
        let trees = pairs.filter_map(|pair| self.lattice_in(pair));
        let weight = |tree: &CallTree| cycle.symbols.weight(&tree.total);
        trees.min_by(|a, b| weight(a).total_cmp(&weight(b)))
    }

    fn lattice_in(&self, levels: [&Poly; 2]) -> Option<CallTree> {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let axis = |call: &Recursion| {
            let ([start], None) = (&call.starts[..], call.pass) else {
                return None;
            };
            let steps = levels.map(|level| (&self.next(start, level)? - level).as_constant());
            [[Some(1), Some(0)], [Some(0), Some(1)]]
                .iter()
                .position(|unit| *unit == steps)
        };
        for end in self.ends {
            let axes: Vec<_> = end.recursions.iter().map(axis).collect::<Option<_>>()?;
            matches!(axes[..], [] | [_] | [0, 1] | [1, 0]).then_some(())?;
        }
        let at_calls = |poly: &Poly| {
            let case = |pass: &'_ Pass| cycle.after(&pass.next, poly);
            let values: Vec<_> = cycle.passes.iter().map(case).collect::<Option<_>>()?;
            Some(Vec::from_iter(
                cycle
                    .passes
                    .iter()
                    .map(|pass| &pass.state.facts[..])
                    .zip(values),
            ))
        };
        let [first, second] =
            levels.map(|level| symbols.common_limit(&at_calls(level)?, cycle.scope));
        let steps = first?;
        // In a long and narrow rectangle there are far fewer paths.
        (&steps - &second?)
            .as_constant()
            .filter(|_| steps.as_constant().is_none())?;
        let is_ballot = at_calls(&(levels[1] - levels[0]))?
            .iter()
            .all(|(facts, lead)| symbols.greatest(facts, lead).is_some());
        let share = Rate::power(if is_ballot { -1.5 } else { -0.5 });
        let calls = symbols.class(&steps, Rate::exponential(4.0).times(share));
        let work = self.work(self.ends, &[])?;
        let number = |level: &Poly| {
            let is_it = |value: &Poly| value.symbols().any(|symbol| level.mentions(symbol));
            cycle.carried.iter().map(|each| each.value()).find(is_it)
        };
        Some(CallTree {
            total: calls.times(&work),
            form: TreeForm::Lattice {
                numbers: [number(levels[0])?, number(levels[1])?],
                steps,
                is_ballot,
            },
            calls,
            work,
        })
    }

    /// At most so many calls from each call, down to a depth that is limited too.
    pub fn full(&self, depth: &Poly) -> Option<CallTree> {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let (inner, leaves): (Vec<_>, Vec<_>) =
            self.ends.iter().partition(|end| !end.recursions.is_empty());
        let mut made = Vec::new();
        for end in &inner {
            let mut times = end.recursions.iter().map(|call| call.times.as_ref());
            made.push((
                &end.facts[..],
                times.try_fold(Poly::default(), |sum, it| Some(&sum + it?))?,
            ));
        }
        let branches = symbols.common_limit(&made, WHOLE_PROGRAM)?;
        let deeper = cycle
            .passes
            .iter()
            .map(|pass| (&pass.state.facts[..], depth.plus(1)));
        let depth = symbols.common_limit(&Vec::from_iter(deeper), WHOLE_PROGRAM)?;
        let calls = symbols.power(&branches, &depth)?;
        let (inner_work, leaf_work) = (self.work(inner, &[])?, self.work(leaves, &[])?);
        // Only the calls above the last level make calls, which their own work pays for.
        let above = symbols
            .growth(&cycle.given, WHOLE_PROGRAM)
            .above(&inner_work)?;
        let fewer = symbols.class(&branches, Rate::power(-1.0));
        let is_paid = above.terms().iter().all(|term| {
            let whole = Growth::from_iter([term.clone()]);
            whole.covers(&symbols.linear(&branches))
        });
        let inner_total = if is_paid { above.times(&fewer) } else { above };
        Some(CallTree {
            total: calls.times(&inner_total.plus(&leaf_work)),
            form: TreeForm::Full { branches, depth },
            work: inner_work.plus(&leaf_work),
            calls,
        })
    }
}
