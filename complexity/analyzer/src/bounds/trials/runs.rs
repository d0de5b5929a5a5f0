//! Runs the code on a family of input, at sizes that suit its bound.

use complexity_math::{Rate, Term};

use super::evidence::{Flaw, Watch};
use super::linked::Linked;
use super::series::{Sample, Series};
use crate::bounds::control_dependence::ControlDependence;
use crate::bounds::proof::{LARGEST_ITEM, Proof, Size};
use crate::entry::Entry;
use crate::machine::code::{Action, Code, Primitive, Step, Var};
use crate::machine::inputs::{Family, Items, Outside};
use crate::machine::ledger::Metering;
use crate::machine::records::Records;
use crate::machine::shape::Shape;
use crate::machine::{Ending, Machine, Value};

/// The value of the bound at the largest size, unless a constant in the code calls for more.
const USUAL_WORK: f64 = 8192.0;
const MOST_WORK: f64 = 300_000.0;
/// The instructions of one run and of all runs, which take a few tenths of a second.
const RUN_FUEL: u64 = 4_000_000;
const TOTAL_FUEL: u64 = 12_000_000;
/// The base 2 logarithm of the largest size: for numbers alone, and for each depth of collection.
const LARGEST: [u32; 4] = [48, 10, 7, 5];
/// No affordable run gets past a larger constant.
const FURTHEST_CONSTANT: f64 = 65_536.0;

const SIZES_FOR_A_POWER: Scale = [2, 3, 4];

/// On average, where rows are uneven and all the sizes grow together.
const ITEMS_IN_A_ROW: u64 = 4;

/// Three growing sizes.
pub(crate) type Scale = [u64; 3];

/// Which sizes grow from one run to the next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    All,
    /// The others keep one value.
    Only(usize),
}

/// How the sizes of a run are chosen.
#[derive(Clone, Copy)]
pub(crate) struct Input {
    pub family: Family,
    /// A size that is kept well below the others, as a word is beside the text that is searched.
    pub short: Option<usize>,
    /// Whether uneven rows have all their items in the first, and not spread over all.
    pub is_lopsided: bool,
}

pub(crate) struct Trials<'a> {
    code: &'a Code,
    entry: &'a Entry,
    proof: &'a Proof,
    machine: Machine<'a>,
    watch: Watch,
    linked: Linked,
    fuel: u64,
    pub scale: Scale,
    /// Whether the sizes are past every constant at which the code may change its behaviour.
    pub is_past_constants: bool,
}

fn depth(shape: &Shape) -> usize {
    shape.kind().map_or(0, |_| 1 + depth(&shape.item()))
}

impl<'a> Trials<'a> {
    pub fn new(
        code: &'a Code,
        entry: &'a Entry,
        proof: &'a Proof,
        control_dependence: &ControlDependence,
    ) -> Trials<'a> {
        let mut steps = entry.steps(code);
        steps.retain(|step| proof.search.as_ref().is_none_or(|it| it.may_steer(step)));
        let (mut machine, watch) = (
            Machine::new(code),
            Watch::new(code, &steps, control_dependence),
        );
        watch.sites().for_each(|site| machine.watched[site] = true);
        machine.is_heap_order_known = !entry.types.has_ordered_heap;
        let mut trials = Trials {
            code,
            entry,
            proof,
            machine,
            watch,
            linked: Linked::of(code, entry, proof),
            fuel: TOTAL_FUEL,
            scale: [0; 3],
            is_past_constants: true,
        };
        // No run is large enough to show that such a bound is reached. The runs only check it.
        if proof.most.terms().iter().any(Term::has_power) {
            (trials.scale, trials.is_past_constants) = (SIZES_FOR_A_POWER, false);
            return trials;
        }
        let threshold = proof.threshold.min(1 << 56) as u64;
        let past = trials.scale_from(threshold);
        trials.is_past_constants = trials.can_afford(past) || threshold <= 2;
        trials.scale = if trials.is_past_constants {
            past
        } else {
            trials.scale_from(0)
        };
        trials
    }

    /// From now on, a run counts the memory that it holds, and not its steps.
    /// The steps that come `too_late` cannot change that, whatever constants they have.
    pub fn measure_memory(&mut self, metering: Metering<'a>, too_late: &[&Step]) {
        self.watch.forget(too_late);
        self.machine.metering = Some(metering);
    }

    pub fn has_flaw(&self, series: &Series) -> bool {
        self.watch.flaw(series).is_some()
    }

    /// The series if it is evidence, or else one of the same family that is large enough to be.
    pub fn as_evidence(
        &mut self,
        family: Input,
        mut series: Series,
    ) -> Result<(Scale, Series), Flaw> {
        let mut scale = self.scale;
        while let Some(flaw) = self.watch.flaw(&series) {
            // Closer sizes get the first run further, for the same cost of the last.
            let next = match self.is_steep() {
                true => scale.map(|size| size + 2),
                false => [2, 4, 8].map(|times| scale[0] * times),
            };
            let is_near = matches!(flaw, Flaw::ShortOf(constant) if constant <= FURTHEST_CONSTANT);
            if !is_near || !self.can_afford(next) {
                return Err(flaw);
            }
            series = self
                .series(family, next, Direction::All)
                .map_err(|_| flaw)?;
            scale = next;
        }
        Ok((scale, series))
    }

    fn rates(&self) -> impl Iterator<Item = Rate> {
        self.proof
            .most
            .terms()
            .iter()
            .flat_map(Term::rates)
            .map(|(_, rate)| rate)
    }

    pub fn is_steep(&self) -> bool {
        self.rates().any(|rate| !rate.is_polynomial())
            || self.proof.most.terms().iter().any(Term::has_power)
    }

    fn is_only_logged(&self, size: &Size) -> bool {
        let place = self.proof.sizes.iter().position(|other| other == size);
        let mut rates = self.proof.most.terms().iter().flat_map(Term::rates);
        rates.all(|(letter, rate)| {
            Some(letter) != place || rate.is_polynomial() && rate.power == 0.0
        })
    }

    fn work(&self, size: u64) -> f64 {
        self.proof.most.ln_at(|_| size as f64).exp()
    }

    fn largest(&self) -> u32 {
        let makes_room =
            |action: &Action| matches!(action, Action::Apply(_, Primitive::Reserve, _));
        let made = self
            .entry
            .steps(self.code)
            .iter()
            .any(|step| makes_room(&step.action));
        let given = self
            .entry
            .inputs
            .iter()
            .map(|&var| depth(&self.code.variables[var].shape));
        let made = made || !self.linked.whole.is_empty();
        LARGEST[given.fold(made.into(), usize::max).min(LARGEST.len() - 1)]
    }

    pub fn can_afford(&self, scale: Scale) -> bool {
        self.work(scale[2]) <= MOST_WORK && scale[2].ilog2() <= self.largest() + 2
    }

    fn scale_from(&self, least: u64) -> Scale {
        if let Some(search) = &self.proof.search {
            return search.scale;
        }
        if self.is_steep() {
            let top = (6..64)
                .take_while(|&size| self.work(size) <= USUAL_WORK)
                .last()
                .unwrap_or(6);
            // An even step, as some counts differ between odd and even sizes.
            let step = (top / 6 * 2).max(2);
            let first = (top - 2 * step).max(least);
            return [first, first + step, first + 2 * step];
        }
        let top = (5..=self.largest())
            .take_while(|&bits| self.work(1 << bits) <= USUAL_WORK)
            .last()
            .unwrap_or(5);
        let first = least.next_power_of_two().ilog2();
        let bits = if top == LARGEST[0] && first <= top / 4 {
            [top / 4, top / 2, top]
        } else {
            let first = first.max(top - top / 3 * 2);
            let step = (top.saturating_sub(first) / 2).max(1);
            [first, first + step, first + 2 * step]
        };
        bits.map(|bits| 1 << bits)
    }

    pub fn has_cut_strides(&self) -> bool {
        self.proof.working.has_cut_strides
    }

    pub fn is_spent(&self) -> bool {
        self.fuel < RUN_FUEL
    }

    pub fn series(
        &mut self,
        input: Input,
        scale: Scale,
        direction: Direction,
    ) -> Result<Series, Ending> {
        // Space is often the greater of two sizes, which shows only above the other. But rows need items.
        let keeps_least = self.machine.metering.is_some()
            && self.proof.search.is_none()
            && self.entry.uneven.is_empty();
        let mut sample = |at: usize| {
            let value = |size| match (
                [Direction::All, Direction::Only(size)].contains(&direction),
                input.short.map(|short| short == size),
            ) {
                (true, None) => scale[at],
                (false, None) if keeps_least => scale[0],
                (false, None) => scale[1],
                (true, Some(true)) => (scale[at] / 2).max(3),
                (false, Some(true)) => scale[0],
                (true, Some(false)) => scale[at] * 4,
                (false, Some(false)) => scale[2] * 4,
            };
            self.sample(
                input,
                &Vec::from_iter((0..self.proof.sizes.len()).map(value)),
                scale[at],
            )
        };
        Ok(Series([sample(0)?, sample(1)?, sample(2)?]))
    }

    /// What is no size follows the largest size, or `otherwise` if there is none.
    fn sample(&mut self, input: Input, sizes: &[u64], otherwise: u64) -> Result<Sample, Ending> {
        let family = input.family;
        if self.is_spent() {
            return Err(Ending::Failed);
        }
        if let (Some(search), Items::Graph(layout)) = (&self.proof.search, family.items) {
            let sizes = search.graph.scaled(sizes);
            let mut outside = family.outside();
            let inputs;
            (inputs, outside.edges) = search.graph.inputs(layout, &sizes, otherwise);
            return self.run(outside, inputs, &sizes, sizes.iter().sum::<u64>() as usize);
        }
        let shape = |var: Var| &self.code.variables[var].shape;
        let is_number = |var: Var| self.code.is_number(var);
        let named = || self.proof.sizes.iter().zip(sizes);
        let sizes: Vec<_> = named()
            .map(|(size, &value)| {
                if is_number(size.input) {
                    family.number(value)
                } else if self.code.structures.is_tree(size.input) && !self.is_steep() {
                    // A balanced tree then has its last level full.
                    value - 1
                } else if size.depth == LARGEST_ITEM && self.is_only_logged(size) {
                    // Its digits must be many, and it takes no room.
                    value.pow(3)
                } else if size.is_total {
                    value * ITEMS_IN_A_ROW
                } else {
                    value
                }
            })
            .collect();
        let named = || self.proof.sizes.iter().zip(&sizes);
        let size_of = |var: Var, depth: usize| {
            named()
                .find(|(size, _)| (size.input, size.depth) == (var, depth))
                .map(|(_, &value)| value)
        };
        let largest = sizes.iter().copied().max().unwrap_or(otherwise);
        // Where a part starts at the end of another, its own end is that much further on.
        let start = |var: Var| {
            let ends = self.proof.ends.iter().find(|ends| ends.high == Some(var));
            ends.and_then(|ends| size_of(ends.low, 0)).unwrap_or(0)
        };
        // A number may be the last index, and not the length.
        let room = named()
            .filter(|(size, _)| !size.is_total && size.depth != LARGEST_ITEM)
            .map(|(size, value)| start(size.input) + value + u64::from(is_number(size.input)))
            .max()
            .unwrap_or(otherwise);
        let collections: Vec<_> = self
            .entry
            .inputs
            .iter()
            .copied()
            .filter(|&var| shape(var).kind().is_some())
            .collect();
        let lengths = |var: Var| {
            Vec::from_iter(
                (0..depth(shape(var))).map(|depth| size_of(var, depth).unwrap_or(room) as usize),
            )
        };
        let nodes = |var: Var| size_of(var, 0).unwrap_or(room) as usize;
        let searched = collections.first().map(|&first| lengths(first)[0]);
        let searched = searched.or(self.linked.whole.first().map(|&first| nodes(first)));
        let (searched, mut records) = (searched.unwrap_or(1), Records::for_inputs());
        let value = |var: Var| match (
            collections.iter().position(|&other| other == var),
            size_of(var, 0),
        ) {
            (Some(ordinal), _) if self.entry.uneven.contains(&var) => {
                let [rows, total] = [0, 1].map(|depth| lengths(var)[depth]);
                let length = |row: usize| match input.is_lopsided {
                    true => {
                        if row == 0 {
                            total
                        } else {
                            0
                        }
                    }
                    false => (total + row) / rows,
                };
                family.uneven(shape(var), &Vec::from_iter((0..rows).map(length)), ordinal)
            }
            (Some(_), _) if let Some(largest) = size_of(var, LARGEST_ITEM) => {
                family.up_to(shape(var), lengths(var)[0], largest as i64)
            }
            (Some(ordinal), _) => family.collection(
                shape(var),
                &lengths(var),
                ordinal,
                ordinal + 1 == collections.len(),
            ),
            (None, Some(size)) => Value::Whole((start(var) + size) as i64),
            _ if self.proof.ends.iter().any(|ends| ends.low == var) => Value::Whole(0),
            _ => family.key(largest, searched),
        };
        let inputs = self
            .entry
            .inputs
            .iter()
            .map(|&var| (var, value(var)))
            .chain(self.linked.inputs(self.code, family, &mut records, nodes))
            .collect();
        let made: usize = collections
            .iter()
            .map(|&var| match self.entry.uneven.contains(&var) {
                true => lengths(var).iter().sum::<usize>(),
                false => lengths(var).iter().product(),
            })
            .sum();
        self.run(family.outside(), inputs, &sizes, made)
    }

    /// `made` is the work of making the inputs.
    fn run(
        &mut self,
        outside: Outside,
        inputs: Vec<(Var, Value)>,
        sizes: &[u64],
        made: usize,
    ) -> Result<Sample, Ending> {
        let run = self
            .machine
            .run(self.entry.routine, inputs, outside, RUN_FUEL);
        self.fuel = self.fuel.saturating_sub(run.fuel_used + made as u64);
        match run.ending {
            Ending::Finished => Ok(Sample {
                sizes: sizes.iter().map(|&size| size as f64).collect(),
                counts: run.held.clone().unwrap_or(run.counts),
                fewest: run.held.unwrap_or(run.fewest),
                extents: run.extents,
                has_bad_index: run.has_bad_index,
                was_cut_short: run.was_cut_short,
            }),
            other => Err(other),
        }
    }
}
