//! From the calls that a function makes to itself, to a recurrence in one size.

use std::collections::BTreeSet;

use complexity_math::recurrence::{Argument, Call, Recurrence, Solution};
use complexity_math::{Growth, Rate, Term};

use super::cycle::Cycle;
use crate::bounds::symbolic::estimate::below_both;
use crate::bounds::symbolic::facts::{Facts, with};
use crate::bounds::symbolic::poly::{Poly, Symbol};
use crate::bounds::symbolic::state::{Recursion, State};
use crate::bounds::values::Evaluator;

pub(crate) struct Calls<'a> {
    values: &'a Evaluator<'a>,
    pub cycle: &'a Cycle<'a>,
    /// Every path through one call.
    pub ends: &'a [State],
    /// Stands for the size of a call. It is outside the scope of the cycle.
    size: Symbol,
}

pub(crate) struct Solved {
    /// What each letter of the recurrence stands for. The first is the size.
    pub letters: Vec<Poly>,
    pub solution: Solution,
    /// Whether the two calls share the size between them in a way that the data decides.
    pub is_split: bool,
    pub most: Growth,
    pub least: Growth,
    /// The recurrence of the cheapest case, if it is another.
    pub cheapest: Option<Solution>,
}

/// One path's calls, largest first.
struct Shape {
    calls: Vec<Call>,
    is_split: bool,
}

/// Orders arguments by how large they are for a large size.
fn size_rank(argument: Argument) -> (u8, f64) {
    match argument {
        Argument::Root(power) => (0, power),
        Argument::Share(share) => (1, share),
        Argument::Minus(step) => (2, -f64::from(step)),
        Argument::EachSmaller => (3, 0.0),
    }
}

fn by_size(a: &Argument, b: &Argument) -> std::cmp::Ordering {
    let (a, b) = (size_rank(*a), size_rank(*b));
    a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
}

impl<'a> Calls<'a> {
    pub fn new(
        values: &'a Evaluator<'a>,
        cycle: &'a Cycle<'a>,
        ends: &'a [State],
        size: Symbol,
    ) -> Self {
        Calls {
            values,
            cycle,
            ends,
            size,
        }
    }

    /// The quantities that every call lowers, and that have a floor wherever a call is made.
    pub fn measures(&self) -> Vec<Poly> {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let guards = cycle
            .passes
            .iter()
            .flat_map(|pass| cycle.guards(&pass.state.facts));
        let guards = guards.filter(|guard| {
            guard.is_linear() && guard.symbols().all(|s| symbols.definition(s).is_none())
        });
        let singles = cycle
            .carried
            .iter()
            .map(|each| each.value())
            .chain(guards.map(|guard| guard.direction()));
        let has_floor = |measure: &Poly| {
            cycle
                .passes
                .iter()
                .all(|pass| symbols.least(&pass.state.facts, measure).is_some())
        };
        let never_rises = |measure: &Poly| {
            cycle
                .passes
                .iter()
                .all(|pass| cycle.never_lowers(pass, &-measure))
        };
        let singles: BTreeSet<_> = singles.collect();
        let singles: Vec<_> = singles
            .into_iter()
            .filter(|each| never_rises(each) && has_floor(each))
            .collect();
        let falls = |measure: &Poly| {
            cycle
                .passes
                .iter()
                .all(|pass| cycle.raises(pass, &-measure))
        };
        let found: Vec<_> = singles.iter().filter(|each| falls(each)).cloned().collect();
        if !found.is_empty() {
            return found;
        }
        let pairs = singles
            .iter()
            .enumerate()
            .flat_map(|(index, a)| singles[..index].iter().map(move |b| a + b));
        pairs.filter(falls).collect()
    }

    pub fn solve(&self) -> Option<Solved> {
        let symbols = self.cycle.symbols;
        let solutions = self
            .measures()
            .into_iter()
            .filter_map(|measure| self.solve_in(&measure));
        let price =
            |solved: &Solved| symbols.weight(&solved.most) - symbols.weight(&solved.least) / 1000.0;
        solutions.min_by(|a, b| price(a).total_cmp(&price(b)))
    }

    fn sized(&self, facts: &[Poly], measure: &Poly) -> Facts {
        let lead = &Poly::of(self.size) - measure;
        with(facts, &[-&lead, lead])
    }

    fn solve_in(&self, measure: &Poly) -> Option<Solved> {
        let (cycle, symbols) = (self.cycle, self.cycle.symbols);
        let mut work = Growth::one();
        for end in self.ends {
            work = work.plus(
                &symbols
                    .growth(&self.sized(&end.facts, measure), cycle.scope)
                    .above(&end.most)?,
            );
        }
        // Paths that only small calls take do not change the class.
        let large: Vec<_> = self
            .ends
            .iter()
            .filter(|end| symbols.greatest(&end.facts, measure).is_none())
            .collect();
        let shapes: Vec<_> = large
            .iter()
            .map(|end| self.shape(end, measure, 1))
            .collect::<Option<_>>()?;
        let is_split = shapes.iter().any(|shape| shape.is_split);
        let mut letters = vec![Poly::of(self.size)];
        let work = self.lettered(&work, &mut letters)?;
        let solution = Recurrence::new(0, envelope(&shapes, true)?, work).solve()?;
        let first = cycle.at_first(measure)?;
        let at_first = self.sized(&cycle.given, &first);
        let growth = symbols.growth(&at_first, self.size);
        let most = growth.above(&self.unlettered(&solution.class, &letters))?;
        let cheapest = self.cheapest(&large, measure, &mut letters);
        let least = cheapest.as_ref().map_or(Growth::one(), |each| {
            growth.below(&self.unlettered(&each.class, &letters))
        });
        letters[0] = measure.clone();
        let cheapest = cheapest.filter(|each| each.class != solution.class);
        Some(Solved {
            letters,
            solution,
            is_split,
            most,
            least,
            cheapest,
        })
    }

    fn cheapest(
        &self,
        large: &[&State],
        measure: &Poly,
        letters: &mut Vec<Poly>,
    ) -> Option<Solution> {
        let symbols = self.cycle.symbols;
        let work = large.iter().map(|end| {
            let facts = self.sized(&end.facts, measure);
            // Only the size itself counts: another quantity may be small whatever the size is.
            let class = symbols.growth(&facts, self.cycle.scope).below(&end.least);
            let is_size =
                |(quantity, _): (usize, Rate)| symbols.quantity(quantity) == Poly::of(self.size);
            let terms = class
                .terms()
                .iter()
                .filter(|term| term.rates().all(is_size));
            terms.cloned().chain([Term::default()]).collect::<Growth>()
        });
        let work = self.lettered(&work.reduce(|a, b| below_both(&a, &b))?, letters)?;
        let shapes: Vec<_> = large
            .iter()
            .map(|end| self.shape(end, measure, -1))
            .collect::<Option<_>>()?;
        Recurrence::new(0, envelope(&shapes, false)?, work).solve()
    }

    /// The calls on one path: no smaller than they are if `sign` is 1, and no larger if it is −1.
    fn shape(&self, end: &State, measure: &Poly, sign: i128) -> Option<Shape> {
        let mut calls: Vec<_> = end
            .recursions
            .iter()
            .filter_map(|each| self.call(end, each, measure, sign))
            .collect();
        if sign > 0 && calls.len() < end.recursions.len() {
            return None;
        }
        let is_vague = |call: &Call| matches!(call.argument, Argument::Minus(_));
        let is_open = if sign > 0 {
            calls.iter().any(is_vague)
        } else {
            calls.len() < 2
        };
        if let [a, b] = &end.recursions[..]
            && is_open
            && a.pass.or(b.pass).is_none()
        {
            let both = &self.next(&a.starts[0], measure)? + &self.next(&b.starts[0], measure)?;
            if self
                .cycle
                .symbols
                .greatest(&end.facts, &(&both - measure).scaled(sign))
                .is_some()
            {
                let [uneven, even] = Recurrence::extreme_splits(0, &Growth::one());
                return Some(Shape {
                    calls: if sign > 0 { uneven.calls } else { even.calls },
                    is_split: true,
                });
            }
        }
        calls.sort_by(|a, b| by_size(&b.argument, &a.argument));
        Some(Shape {
            calls,
            is_split: false,
        })
    }

    pub(super) fn next(&self, start: &State, measure: &Poly) -> Option<Poly> {
        self.cycle
            .after(&self.values.values_of(&self.cycle.carried, start), measure)
    }

    fn call(&self, end: &State, recursion: &Recursion, measure: &Poly, sign: i128) -> Option<Call> {
        let symbols = self.cycle.symbols;
        // The facts at the end of the path are about the last pass of a loop, and not about each.
        let facts_at = |start: &State| {
            if recursion.pass.is_some() {
                start.facts.clone()
            } else {
                end.facts.clone()
            }
        };
        let arguments = recursion.starts.iter().map(|start| {
            self.argument(&facts_at(start), measure, &self.next(start, measure)?, sign)
        });
        let arguments: Option<Vec<_>> = arguments.collect();
        let times = recursion
            .times
            .as_ref()
            .filter(|_| sign > 0 || recursion.is_certain)?;
        let limit = |poly: &Poly| {
            symbols
                .greatest(&end.facts, &poly.scaled(sign))
                .map(|limit| limit * sign)
        };
        let extreme = arguments.and_then(|all| {
            let all = all.into_iter();
            if sign > 0 {
                all.max_by(by_size)
            } else {
                all.min_by(by_size)
            }
        });
        let offset = limit(&(times - measure)).filter(|_| recursion.pass.is_some());
        if let Some(count) =
            limit(times).filter(|&count| count > 0 && (sign > 0 || offset.is_none()))
        {
            return Some(Call::new(count as f64, extreme?));
        }
        let (pass, offset) = (Poly::of(recursion.pass?), offset?);
        let is_each_smaller = [measure - &pass, pass.clone()].iter().any(|place| {
            recursion.starts.iter().all(|start| {
                let lead = self
                    .next(start, measure)
                    .map(|next| (&next - place).scaled(sign));
                lead.and_then(|lead| symbols.greatest(&start.facts, &lead))
                    .is_some_and(|lead| {
                        // Counting down, the first call must be on n − 1 itself. Counting up, the last must.
                        lead * sign == if *place == pass { -offset } else { -1 }
                    })
            })
        });
        match extreme {
            _ if is_each_smaller => Some(Call::new(1, Argument::EachSmaller)),
            Some(Argument::Minus(step)) if step == 1 || sign > 0 => {
                Some(Call::in_loop(offset as f64))
            }
            _ => None,
        }
    }

    fn argument(
        &self,
        facts: &[Poly],
        measure: &Poly,
        next: &Poly,
        sign: i128,
    ) -> Option<Argument> {
        let symbols = self.cycle.symbols;
        if self.cycle.is_root_of(next, measure) {
            return Some(Argument::Root(0.5));
        }
        let limits = symbols.limits_in(&self.sized(facts, measure), &next.scaled(sign), |symbol| {
            symbol == self.size
        });
        let arguments = limits.iter().filter_map(|each| {
            let share = sign * each.limit.coefficient_of(self.size);
            let step = -sign * each.limit.offset().div_euclid(each.scale);
            match share {
                _ if share == each.scale => u32::try_from(step)
                    .ok()
                    .filter(|&step| step > 0)
                    .map(Argument::Minus),
                // One side of a split may be left with a single item.
                0 if sign > 0 && symbols.proves(facts, &(measure - next).plus(-1)) => {
                    Some(Argument::Minus(1))
                }
                _ if (1..each.scale).contains(&share) => {
                    Some(Argument::Share(share as f64 / each.scale as f64))
                }
                _ => None,
            }
        });
        if sign > 0 {
            arguments.min_by(by_size)
        } else {
            arguments.max_by(by_size)
        }
    }

    /// The class with the size as letter 0, and each other quantity as a letter of its own.
    fn lettered(&self, class: &Growth, letters: &mut Vec<Poly>) -> Option<Growth> {
        let symbols = self.cycle.symbols;
        let mut letter = |poly: Poly, rate: Rate| {
            let known = letters.iter().position(|other| *other == poly);
            let index = known.unwrap_or_else(|| {
                letters.push(poly);
                letters.len() - 1
            });
            Growth::of(index, rate)
        };
        let mut total = Growth::one();
        for term in class.terms() {
            let mut product = Growth::one();
            for (quantity, rate) in term.rates() {
                let (poly, size) = (symbols.quantity(quantity), Poly::of(self.size));
                let share = poly.coefficient_of(self.size);
                let rest = &poly - &size.scaled(share);
                product = product.times(&match share {
                    _ if rest.mentions(self.size) => return None,
                    _ if share == 0 || poly == size => letter(poly, rate),
                    _ if !rate.is_polynomial() || rate.compare(Rate::one()).is_lt() => return None,
                    // A floor under the size makes what is taken from the rest at most a constant.
                    ..0 => letter(rest.direction(), rate),
                    _ => letter(size, rate).plus(&letter(rest.direction(), rate)),
                });
            }
            total = total.plus(&product);
        }
        Some(total)
    }

    fn unlettered(&self, class: &Growth, letters: &[Poly]) -> Growth {
        let symbols = self.cycle.symbols;
        let product = |term: &Term| {
            term.rates().fold(Growth::one(), |all, (letter, rate)| {
                all.times(&symbols.class(&letters[letter], rate))
            })
        };
        symbols.fastest(class.terms().iter().map(product))
    }
}

/// Calls that are, place by place, at least (or at most) those of every shape.
fn envelope(shapes: &[Shape], is_upper: bool) -> Option<Vec<Call>> {
    let counts = shapes.iter().map(|shape| shape.calls.len());
    let places = if is_upper { counts.max() } else { counts.min() }.filter(|&places| places > 0)?;
    let at_place = |place: usize| {
        let mut calls = shapes
            .iter()
            .filter_map(|shape| shape.calls.get(place).copied());
        let first = calls.next()?;
        calls.try_fold(first, |mut kept, other| {
            let is_beyond = |order: std::cmp::Ordering| {
                if is_upper {
                    order.is_gt()
                } else {
                    order.is_lt()
                }
            };
            let is_mixed = (kept.argument == Argument::EachSmaller)
                != (other.argument == Argument::EachSmaller);
            if kept.times.power != other.times.power || is_mixed {
                return None;
            }
            if is_beyond(by_size(&other.argument, &kept.argument)) {
                kept.argument = other.argument;
            }
            let size = |call: &Call| call.times.constant + call.times.offset;
            if is_beyond(size(&other).total_cmp(&size(&kept))) {
                kept.times = other.times;
            }
            Some(kept)
        })
    };
    (0..places).map(at_place).collect()
}
