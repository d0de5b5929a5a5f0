//! What every run costs at least: the arrays that it makes, the loops that it cannot leave early,
//! and the rows that a search from every vertex must read.

use complexity_math::Growth;

use super::amounts::linear;
use super::counts::Counts;
use super::flow::{BlockId, Change, Expr, Id, Reading, Region, Start, Test, Work};
use super::guards::Guard;
use super::inputs::Form;
use super::marks::{Once, Reason};
use super::sources::{Place, Source};
use crate::bounds::symbolic::estimate::below_both;
use crate::library::Operation;
use crate::machine::code::Arithmetic;

const MAX_DEPTH: usize = 40;

/// A loop that is to run in full for a vertex.
#[derive(Clone, Copy)]
struct Goal<'a> {
    guard: Guard<'a>,
    /// The vertex whose row it goes through, if it does.
    row: Option<Id>,
    /// Marks that say that the loop runs for a vertex at some other time.
    excuse: Option<&'a Once>,
}

impl<'a> Counts<'a> {
    pub fn least(&self) -> Growth {
        let flow = self.flow;
        // From the head of its region to the end of each block. `None` if only small inputs get there.
        let mut least: Vec<Option<Growth>> = Vec::new();
        let cheapest = |least: &[Option<Growth>], blocks: &[BlockId]| {
            let each = blocks.iter().filter_map(|&block| least[block].clone());
            each.reduce(|a, b| below_both(&a, &b))
        };
        for (at, block) in flow.blocks.iter().enumerate() {
            let before = match block.start {
                _ if at <= flow.first => Some(Growth::one()),
                Start::Head => Some(Growth::one()),
                Start::Branch(test, holds, _) if self.is_for_small_sizes(test, holds) => None,
                Start::Exit(id) => {
                    let region = &flow.regions[id];
                    let own = match self.left_at_its_end(region, at) {
                        _ if region.is_recursion => cheapest(&least, &region.ends),
                        Some(guard) => cheapest(&least, &region.again).map(|pass| {
                            pass.times(&self.fewest_passes(guard))
                                .plus(&self.swept(guard))
                        }),
                        None => None,
                    };
                    let first = self.first_pass(region).and_then(|_| {
                        let left = region
                            .ends
                            .iter()
                            .filter(|&&end| !self.is_empty_exit(region, end));
                        cheapest(&least, &Vec::from_iter(left.chain(&region.again).copied()))
                    });
                    let own = own
                        .into_iter()
                        .chain(first)
                        .fold(Growth::one(), |a, b| a.plus(&b));
                    least[region.entry].as_ref().map(|entry| entry.plus(&own))
                }
                _ => cheapest(&least, &block.from),
            };
            let charges = flow
                .charges
                .iter()
                .filter(|each| each.block == at && at >= flow.first);
            let costs = charges.filter_map(|charge| match charge.work {
                Work::Make => Some(self.fewest_cells(charge.subject)),
                Work::Library(Operation::Fill) => Some(self.shortest(charge.subject)),
                _ => None,
            });
            least.push(before.map(|before| costs.fold(before, |all, next| all.plus(&next))));
        }
        cheapest(&least, &flow.ends).unwrap_or(Growth::one())
    }

    /// Such as the true branch of `if len(grid) == 0`.
    fn is_for_small_sizes(&self, test: Test, holds: bool) -> bool {
        let size = match (test, holds) {
            (Test::Truth(size), false) => size,
            (Test::Equal(size, limit) | Test::Less(size, limit), true)
            | (Test::Less(limit, size), false)
                if self.flow.constant(limit).is_some() =>
            {
                size
            }
            _ => return false,
        };
        let is_edges =
            |term: &complexity_math::Term| term.rates().any(|it| self.inputs.sizes[it.0].is_total);
        let floor = self.floor(size);
        floor != Growth::one() && !floor.terms().iter().any(is_edges)
    }

    fn floor(&self, id: Id) -> Growth {
        match self.flow.split(id).0.map(|base| self.flow.expr(base)) {
            Some(Expr::Input(var)) if let Some(&size) = self.inputs.numbers.get(var) => {
                linear(size)
            }
            Some(Expr::Read(Reading::Length, list, _)) => self.shortest(*list),
            Some(Expr::Computed(Arithmetic::Multiply, both)) => {
                let [a, b] = [both[0], both[1]].map(|each| self.floor(each));
                let may_be_zero = |id: Id, floor: &Growth| {
                    *floor == Growth::one() && self.flow.constant(id) <= Some(0)
                };
                if may_be_zero(both[0], &a) || may_be_zero(both[1], &b) {
                    Growth::one()
                } else {
                    a.times(&b)
                }
            }
            _ => Growth::one(),
        }
    }

    fn shortest(&self, list: Id) -> Growth {
        let shrinks = |change| {
            matches!(
                change,
                Change::Take { .. } | Change::Remove(_) | Change::Clear
            )
        };
        let mut sources = self
            .sources
            .of(list)
            .iter()
            .filter_map(|each| self.sources.place(each));
        let first = sources
            .next()
            .filter(|&first| sources.all(|other| other == first));
        match first {
            _ if self
                .sources
                .effects(list)
                .iter()
                .any(|each| shrinks(each.change)) =>
            {
                Growth::one()
            }
            Some(Place::Given(var, depth))
                if let Some(&size) = self.inputs.lengths.get(&(var, depth)) =>
            {
                linear(size)
            }
            Some(Place::Made(id))
                if let Expr::Array(length) = *self.flow.expr(id)
                    && length < id =>
            {
                self.floor(length)
            }
            _ => Growth::one(),
        }
    }

    fn fewest_cells(&self, array: Id) -> Growth {
        let mut effects = self.flow.effects.iter().filter(|each| each.table == array);
        let (own, fill) = (self.shortest(array), effects.next().map(|each| each.change));
        match fill {
            Some(Change::Fill {
                value,
                is_copied: true,
            }) if own != Growth::one() && matches!(self.flow.expr(value), Expr::Array(_)) => {
                own.times(&self.fewest_cells(value))
            }
            _ => own,
        }
    }

    /// The test on a counter that each pass of a loop starts with.
    pub fn head_guard(&self, region: &Region) -> Option<(BlockId, Guard<'a>)> {
        let flow = self.flow;
        let mut next = flow.blocks[region.head].next.iter();
        next.find_map(|&block| Some((block, flow.guard(block)?)))
    }

    /// The guard of the loop, if `exit` is the way out on which it fails.
    fn left_at_its_end(&self, region: &Region, exit: BlockId) -> Option<Guard<'a>> {
        let (pass, guard) = self.head_guard(region)?;
        let end = self.flow.blocks[exit].from[0];
        (end != pass && self.flow.blocks[end].from == [region.head]).then_some(guard)
    }

    fn fewest_passes(&self, guard: Guard) -> Growth {
        let passes = self.floor(guard.high);
        let is_counted = self.flow.constant(guard.low).is_some() && passes != Growth::one();
        if is_counted { passes } else { Growth::zero() }
    }

    /// Whether `end` leaves a loop because the collection that it takes from is empty.
    fn is_empty_exit(&self, region: &Region, end: BlockId) -> bool {
        self.emptied(region, end).is_some()
    }

    fn emptied(&self, region: &Region, end: BlockId) -> Option<Id> {
        let flow = self.flow;
        let list = flow.blocks[end].outcomes().find_map(|outcome| {
            let (id, is_length) = match outcome {
                (Test::Truth(id), false) => (id, true),
                (Test::Less(zero, id), false) | (Test::Equal(id, zero), true)
                    if flow.constant(zero) == Some(0) =>
                {
                    (id, true)
                }
                (Test::Equal(id, null), true) if *flow.expr(null) == Expr::Null => (id, false),
                _ => return None,
            };
            match *flow.expr(id) {
                _ if flow.values[id].block != region.head => None,
                Expr::Read(Reading::Length, list, _) if is_length => Some(list),
                Expr::Taken(list) if !is_length => Some(list),
                _ => None,
            }
        })?;
        (flow.blocks[end].from == [region.head]).then_some(list)
    }

    /// The collection that a loop empties, if an item is put into it just before.
    fn first_pass(&self, region: &Region) -> Option<Id> {
        let list = region
            .ends
            .iter()
            .find_map(|&end| self.emptied(region, end))?;
        let last = self
            .sources
            .effects(list)
            .into_iter()
            .rfind(|each| each.block < region.head)?;
        let is_put = matches!(last.change, Change::Add(_) | Change::Start(_));
        (is_put && last.block == region.entry && last.table == list).then_some(list)
    }

    /// What a loop over all the vertices leads to, in the loops that then run for each of them.
    fn swept(&self, sweep: Guard<'a>) -> Growth {
        let (flow, mut least) = (self.flow, Growth::one());
        let (vertices, stops_early) = (
            self.fewest_passes(sweep),
            flow.ends.iter().any(|&it| flow.blocks[it].region.is_some()),
        );
        let start = self.head_guard(sweep.region).map(|it| it.0);
        let is_whole = flow.stride(sweep.counter).is_some_and(|it| it.1 == 1)
            && matches!(flow.constant(sweep.low), Some(0 | 1))
            && flow.split(sweep.high).1 + 1 - sweep.needed >= flow.constant(sweep.low).unwrap_or(0);
        let Some(start) = start.filter(|_| is_whole && !stops_early) else {
            return least;
        };
        let is_own = |&id: &Id| match *flow.expr(id) {
            Expr::Read(Reading::Key, _, at) => at == sweep.counter,
            Expr::Read(Reading::Item, list, at) if let Expr::Input(var) = *flow.expr(list) => {
                at == sweep.counter && self.inputs.vertex_lists.contains(&var)
            }
            _ => id == sweep.counter,
        };
        let own = Vec::from_iter((0..flow.values.len()).filter(is_own));
        for region in flow
            .regions
            .iter()
            .filter(|it| it.head != sweep.region.head && it.ends.len() == 1)
        {
            let Some((_, guard)) = self
                .head_guard(region)
                .filter(|it| flow.constant(it.1.low) == Some(0))
            else {
                continue;
            };
            let (row, gain) = match self.row_of(guard) {
                Some((key, rows, edges)) if vertices == rows => (Some(key), edges),
                _ => (None, vertices.times(&self.fewest_passes(guard))),
            };
            let excuses = self
                .onces
                .iter()
                .filter(|once| once.reason == Reason::Marks);
            let is_sure = excuses.map(Some).chain([None]).any(|excuse| {
                let goal = Goal { guard, row, excuse };
                own.iter()
                    .any(|&vertex| self.leads_to(start, vertex, goal, 0))
                    && excuse.is_none_or(|once| self.is_excuse(once, goal))
            });
            if is_sure {
                least = least.plus(&gain);
            }
        }
        least
    }

    /// The key of the row that a loop goes through, and how many rows and items their graph has.
    fn row_of(&self, guard: Guard) -> Option<(Id, Growth, Growth)> {
        let row = self.flow.measured(guard.high)?;
        let Expr::Read(Reading::Cell | Reading::Item, table, key) = *self.flow.expr(row) else {
            return None;
        };
        let [Source::Given(var, _)] = Vec::from_iter(self.sources.of(table))[..] else {
            return None;
        };
        let Some(&Form::Lists(edges)) = self.inputs.forms.get(var) else {
            return None;
        };
        let is_kept =
            self.sources.effects(table).is_empty() && self.sources.effects(row).is_empty();
        is_kept.then(|| (key, self.shortest(table), linear(edges)))
    }

    /// Whether the table starts blank, and each mark in it leads to the goal.
    fn is_excuse(&self, once: &Once, goal: Goal) -> bool {
        let (table, goal) = (
            once.cell.row(),
            Goal {
                excuse: None,
                ..goal
            },
        );
        let effects = self.sources.effects(table);
        let is_blank = |value: Id| {
            let mut tests = once
                .blanks
                .iter()
                .flat_map(|blank| blank.tests.iter().map(move |test| (blank.read, test)));
            tests.all(|(read, &(test, holds))| {
                let mut pieces = self.ranges.of(value).iter();
                pieces.all(|&piece| self.ranges.outcome(test, read, piece) == Some(holds))
            })
        };
        let marks_first = |block: BlockId| {
            let mut earlier = effects.iter().filter(|each| each.block < block);
            earlier.any(|each| self.flow.blocks[block].facts.iter().any(|fact| {
                matches!(*fact, super::flow::Fact::Done(at) if std::ptr::eq(&self.flow.effects[at], *each))
                    && each.change.key().is_some_and(|key| self.leads_to(each.block, key, goal, 0))
                    && effects.iter().any(|it| it.block == block && it.change.key() == each.change.key())
            }))
        };
        effects.iter().all(|effect| match effect.change {
            Change::Fill { value, .. } => is_blank(value),
            Change::Set { value, .. } if is_blank(value) => true,
            Change::Set { key, .. } | Change::Add(key) => {
                self.leads_to(effect.block, key, goal, 0) || marks_first(effect.block)
            }
            _ => false,
        })
    }

    /// Whether every run that gets to the end of a block goes on to the goal, for `vertex`.
    fn leads_to(&self, at: BlockId, vertex: Id, goal: Goal, depth: usize) -> bool {
        let (flow, block) = (self.flow, &self.flow.blocks[at]);
        if depth > MAX_DEPTH {
            return false;
        }
        if at == goal.guard.region.entry {
            return goal.row.is_none_or(|key| key == vertex);
        }
        if let (Start::Branch(test, holds, _), Some(once)) = (block.start, goal.excuse)
            && let Test::Truth(read) | Test::Equal(read, _) | Test::Less(read, _) = test
            && *flow.expr(read) != Expr::Null
            && matches!(*flow.expr(read), Expr::Read(_, table, key) if (table, key) == (once.cell.row(), vertex))
            && once
                .blanks
                .iter()
                .any(|blank| match (&blank.tests[..], test) {
                    (&[(Test::Truth(_), theirs)], Test::Truth(_)) => theirs != holds,
                    (&[(Test::Equal(_, a), theirs)], Test::Equal(_, b))
                    | (&[(Test::Less(_, a), theirs)], Test::Less(_, b)) => {
                        a == b && theirs != holds
                    }
                    _ => false,
                })
        {
            return true;
        }
        let pushes = flow.effects.iter().filter(|each| each.block == at);
        for push in pushes
            .filter(|each| [Change::Add(vertex), Change::Start(vertex)].contains(&each.change))
        {
            let is_drained = flow.regions.iter().any(|region| {
                let takes = self
                    .sources
                    .effects(push.table)
                    .into_iter()
                    .filter(|each| each.change.value().is_none());
                let ([end], [take]) = (&region.ends[..], &Vec::from_iter(takes)[..]) else {
                    return false;
                };
                let Change::Take { item, .. } = take.change else {
                    return false;
                };
                let mut taking =
                    (region.head..=region.last).filter(|&it| !self.takes(it).is_empty());
                (region.entry == at || region.contains(at))
                    && self.emptied(region, *end) == Some(push.table)
                    && taking
                        .next()
                        .is_some_and(|it| self.leads_to(it, item, goal, depth + MAX_DEPTH / 3))
            });
            if is_drained {
                return true;
            }
        }
        if let Some(region) = flow
            .regions
            .iter()
            .find(|it| it.is_recursion && flow.blocks[it.head].from.contains(&at))
        {
            let mut parameters =
                (0..flow.values.len()).filter(|&id| flow.values[id].block == region.head);
            return parameters.any(|id| {
                flow.input_from(id, at) == Some(vertex)
                    && self.leads_to(region.head, id, goal, depth + MAX_DEPTH / 3)
            });
        }
        let mut next = Vec::from_iter(
            (at + 1..flow.blocks.len()).filter(|&it| flow.blocks[it].from.contains(&at)),
        );
        next.retain(|&it| flow.blocks[it].start != Start::Head);
        !next.is_empty()
            && next
                .iter()
                .all(|&it| self.leads_to(it, vertex, goal, depth + 1))
    }
}
