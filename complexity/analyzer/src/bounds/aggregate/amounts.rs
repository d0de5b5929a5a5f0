//! How large numbers and collections get, how many values a key has, and what the library costs.

use complexity_math::{Growth, Rate};
use complexity_syntax::tree::Language;

use super::counts::{Bound, Counts, product, sum};
use super::flow::{BlockId, Change, Charge, Effect, Expr, Fact, Id, Reading, Test, Work};
use super::inputs::Form;
use super::ranges::Piece;
use super::sources::{Place, Slot, Source};
use crate::library::{Cost, Kind, cost};
use crate::machine::code::Arithmetic;

const MAX_DEPTH: usize = 16;

pub(super) fn linear(size: usize) -> Growth {
    Growth::of(size, Rate::power(1.0))
}

/// The values that a question about distinct values has come through.
#[derive(Clone, Default)]
struct Trail {
    seen: Vec<(Id, Vec<i64>)>,
    /// From this place in it on, they were handed on unchanged.
    unchanged_since: usize,
}

impl Counts<'_> {
    fn spend(&mut self) -> Option<()> {
        self.effort = self.effort.checked_sub(1)?;
        Some(())
    }

    /// Whether a number is never below some constant at `block`.
    pub fn has_floor(&self, id: Id, block: BlockId) -> bool {
        let is_bounded = |piece: &Piece| matches!(piece, Piece::Exactly(_) | Piece::AtLeast(_));
        self.flow.least(id, block).is_some() || self.ranges.of(id).iter().all(is_bounded)
    }

    pub fn ceiling(&mut self, id: Id, block: BlockId) -> Bound {
        self.ceiling_within(id, block, MAX_DEPTH / 2)
    }

    fn ceiling_within(&mut self, id: Id, block: BlockId, depth: usize) -> Bound {
        use Arithmetic::*;
        self.spend()?;
        let (flow, depth) = (self.flow, depth.checked_sub(1)?);
        let Some(base) = flow.split(id).0 else {
            return Some(Growth::one());
        };
        let own = match flow.expr(base) {
            Expr::Input(var) => self.inputs.numbers.get(var).map(|&size| linear(size)),
            Expr::Read(Reading::Length, list, _) => self.longest_within(*list, depth),
            Expr::Computed(arithmetic, both) if let [a, b] = both[..] => {
                let is_small = flow.constant(b) > Some(0);
                let has_floors = [a, b].map(|each| self.has_floor(each, block));
                let [a, b] = [a, b].map(|each| self.ceiling_within(each, block, depth));
                match arithmetic {
                    Add | Max => sum([a, b]),
                    Min => self.best([a, b]),
                    Subtract if has_floors[1] => a,
                    Multiply if has_floors == [true; 2] => product(a, b),
                    Quotient | FloorDivide if is_small => a,
                    _ => None,
                }
            }
            _ => None,
        };
        let own = own.or_else(|| self.tested_ceiling(base, block, depth));
        Some(own?.plus(&Growth::one()))
    }

    fn tested_ceiling(&mut self, base: Id, block: BlockId, depth: usize) -> Bound {
        let flow = self.flow;
        let limits = flow.blocks[block]
            .outcomes()
            .filter_map(|outcome| match outcome {
                (Test::Less(it, limit), true) | (Test::Less(limit, it), false) => {
                    (flow.split(it).0 == Some(base)).then_some(limit)
                }
                _ => None,
            });
        let limits = Vec::from_iter(limits.map(|limit| self.ceiling_within(limit, block, depth)));
        self.best(limits)
    }

    /// What the effects on `place` add to all its collections together.
    pub fn growth(&mut self, place: Place) -> Bound {
        let (kind, language) = (self.sources.kind(place), self.sources.code.language);
        let is_literal =
            matches!(place, Place::Made(id) if matches!(self.flow.expr(id), Expr::Literal(..)));
        let stretches =
            is_literal && matches!(language, Language::JavaScript | Language::Pseudocode);
        let flow = self.flow;
        let adds = |effect: &&Effect| match effect.change {
            Change::Add(_) => true,
            Change::Set { .. } | Change::Default { .. } => kind.is_map() || stretches,
            _ => false,
        };
        let effects = Vec::from_iter(self.sources.effects_on(place).filter(adds));
        sum(effects.into_iter().map(|effect| {
            let runs = self.runs(effect.block);
            let key = effect.change.key().or(effect.change.value());
            let is_single = match place {
                Place::Made(id) => {
                    flow.blocks[flow.values[id].block].region.is_none() && id == effect.table
                }
                Place::Given(_, depth) => depth == 0,
            };
            let keys = key.filter(|_| is_single && kind.is_unique());
            let keys = keys.and_then(|key| self.distinct(key, effect.block));
            self.best([keys, runs])
        }))
    }

    /// The length that each collection of `place` starts with.
    fn first_length(&mut self, place: Place, depth: usize) -> Bound {
        match place {
            Place::Given(var, 1) if let Some(&Form::Lists(edges)) = self.inputs.forms.get(&var) => {
                Some(linear(edges))
            }
            Place::Given(var, at) if self.inputs.is_list(var, at) => self
                .inputs
                .lengths
                .get(&(var, at))
                .map(|&size| linear(size)),
            Place::Given(var, at) => {
                // Its length is no size, as it is only handed on or written out.
                let is_unknown = self.inputs.parts(var, at) == 0
                    && self.sources.code.variables[var]
                        .declared
                        .kind()
                        .is_some_and(|kind| !kind.is_string());
                (at > 0 || !is_unknown).then(Growth::one)
            }
            Place::Made(id) => match self.flow.expr(id) {
                Expr::Array(length) => {
                    self.ceiling_within(*length, self.flow.values[id].block, depth)
                }
                Expr::Literal(_, items) if items.is_empty() => Some(Growth::zero()),
                _ => Some(Growth::one()),
            },
        }
    }

    pub fn longest(&mut self, list: Id) -> Bound {
        self.longest_within(list, MAX_DEPTH / 2)
    }

    fn longest_within(&mut self, list: Id, depth: usize) -> Bound {
        let places = self.sources.places(list).into_iter();
        let lengths =
            places.map(|place| sum([self.first_length(place, depth), self.growth(place)]));
        Some(sum(lengths)?.plus(&Growth::one()))
    }

    /// The items that are ever in any of the collections that `list` may be.
    pub fn total(&mut self, list: Id) -> Bound {
        sum(self
            .sources
            .places(list)
            .into_iter()
            .map(|place| self.total_in(place)))
    }

    pub fn total_in(&mut self, place: Place) -> Bound {
        self.spend()?;
        let is_lists = matches!(place, Place::Given(var, 1) if matches!(self.inputs.forms.get(&var), Some(Form::Lists(_))));
        let each = self.first_length(place, MAX_DEPTH / 2)?;
        let first = if is_lists || each == Growth::zero() {
            Some(each)
        } else {
            product(self.instances_of(place), Some(each))
        };
        sum([first, self.growth(place)])
    }

    pub fn instances(&mut self, list: Id) -> Bound {
        sum(self
            .sources
            .places(list)
            .into_iter()
            .map(|place| self.instances_of(place)))
    }

    fn instances_of(&mut self, place: Place) -> Bound {
        let flow = self.flow;
        match place {
            Place::Given(_, 0) => Some(Growth::one()),
            Place::Given(var, depth) => self.total_in(Place::Given(var, depth - 1)),
            Place::Made(id) => {
                let copies = flow.effects.iter().filter(|effect| {
                    matches!(effect.change, Change::Fill { value, is_copied: true } if value == id)
                        && effect.table > id
                });
                let copies = Vec::from_iter(copies.map(|effect| self.total(effect.table)));
                sum(copies.into_iter().chain([self.runs(flow.values[id].block)]))
            }
        }
    }

    /// How many different values a key can have at `block`.
    pub fn distinct(&mut self, key: Id, block: BlockId) -> Bound {
        self.distinct_part(key, &[], block, &Trail::default())
    }

    fn distinct_part(&mut self, id: Id, path: &[i64], block: BlockId, trail: &Trail) -> Bound {
        self.spend()?;
        let flow = self.flow;
        let (base, rest) = self.sources.projected(id, path);
        // What is worked out only once has one value.
        if flow.blocks[flow.values[base].block].region.is_none() {
            return Some(Growth::one());
        }
        let named = if path.is_empty() { id } else { base };
        let is_whole = path.is_empty() || rest.is_empty();
        if let Some(known) = is_whole.then(|| self.distinct_here(named, block)).flatten() {
            return Some(known);
        }
        let here = (base, rest);
        if let Some(at) = trail.seen.iter().position(|other| *other == here) {
            return (at >= trail.unchanged_since).then(Growth::zero);
        }
        let mut trail = trail.clone();
        trail.seen.push(here.clone());
        if trail.seen.len() > MAX_DEPTH {
            return None;
        }
        let (value, rest) = (&flow.values[base], &here.1);
        let mut bounds = Vec::new();
        for &(from, input) in &value.inputs {
            bounds.push(self.distinct_part(input, rest, from, &trail));
        }
        match &value.expr {
            Expr::Phi(_) | Expr::Returned => {}

            Expr::Offset(..) | Expr::Computed(..) | Expr::Tuple(_) | Expr::Literal(..) => {
                trail.unchanged_since = trail.seen.len();
                let parts = self
                    .sources
                    .parts(base)
                    .map_or(value.expr.operands(), Vec::from);
                let each = parts
                    .iter()
                    .map(|&part| self.distinct_part(part, &[], block, &trail));
                bounds.push(each.fold((!parts.is_empty()).then(Growth::one), product));
            }
            &Expr::Taken(list) | &Expr::Read(_, list, _) => {
                let slot = match value.expr {
                    Expr::Read(Reading::Has | Reading::Added | Reading::Length, ..) => return None,
                    Expr::Read(Reading::Key, ..) => Slot::Key,
                    _ => Slot::Any,
                };
                for source in self.sources.of(list) {
                    bounds.push(self.distinct_at_first(source, slot, rest));
                }
                for effect in self.sources.effects(list) {
                    let put = if slot == Slot::Key {
                        effect.change.key()
                    } else {
                        effect.change.value()
                    };
                    bounds
                        .extend(put.map(|put| self.distinct_part(put, rest, effect.block, &trail)));
                }
            }
            _ => return None,
        }
        sum(bounds)
    }

    /// The different values at `path` in the items that a collection starts with, apart from its effects.
    fn distinct_at_first(&mut self, list: &Source, slot: Slot, path: &[i64]) -> Bound {
        match list {
            Source::Given(var, outer) => {
                let parts = path.iter().map(|&at| Slot::At(at));
                let whole = outer.iter().copied().chain([slot]).chain(parts);
                match self.inputs.limit(&Source::Given(*var, whole.collect())) {
                    Some(size)
                        if self.inputs.forms.get(var) != Some(&Form::Table)
                            || slot == Slot::Key =>
                    {
                        Some(linear(size))
                    }
                    _ => self.given_items(*var, outer.len()),
                }
            }
            Source::Value(id) if matches!(self.flow.expr(*id), Expr::Tuple(_) | Expr::Text(_)) => {
                self.runs(self.flow.values[*id].block)
            }
            Source::Value(_) => Some(Growth::zero()),
        }
    }

    fn given_items(&mut self, var: usize, depth: usize) -> Bound {
        let own = self.first_length(Place::Given(var, depth), 1);
        match (depth, self.inputs.forms.get(&var)) {
            (0, _) | (1, Some(Form::Lists(_))) => own,
            _ => product(self.given_items(var, depth - 1), own),
        }
    }

    /// By the tests that lead to `block`, or by an array that the value has been an index of.
    fn distinct_here(&mut self, id: Id, block: BlockId) -> Bound {
        let flow = self.flow;
        let base = flow.split(id).0?;
        let has_floor = self.has_floor(id, block);
        let mut bounds = vec![
            has_floor
                .then(|| self.tested_ceiling(base, block, MAX_DEPTH / 2))
                .flatten(),
        ];
        for fact in &flow.blocks[block].facts {
            if let Fact::Indexed(table, key) = *fact
                && flow.gap(key, id).is_some()
                && self.sources.is_always(table, |kind| kind == Kind::List)
            {
                let places = self.sources.places(table).into_iter();
                let room = sum(places.map(|place| self.first_length(place, MAX_DEPTH / 2)));
                // An array of a fixed length, or one that grows, stands for one that is long enough.
                bounds.push(room.filter(|room| !Growth::one().covers(room)));
            }
        }
        self.best(bounds)
    }

    /// What all the runs of one call of the library cost, beyond one step each.
    pub fn cost(&mut self, charge: &Charge) -> Bound {
        let (block, subject) = (charge.block, charge.subject);
        let operation = match charge.work {
            Work::Library(operation) => operation,
            Work::Make | Work::Whole => return self.bulk(block, subject, charge.work),
        };
        let (sources, language) = (self.sources, self.sources.code.language);
        sum(sources.places(subject).into_iter().map(|place| {
            let log = |this: &mut Self| this.longest(subject)?.log();
            match cost(language, operation, sources.kind(place)) {
                Cost::Constant | Cost::Amortised | Cost::Hashed | Cost::Lazy => Some(Growth::one()),
                Cost::Logarithmic => product(self.runs(block), log(self)),
                Cost::Linearithmic => product(self.items_passed(block, subject), log(self)),
                Cost::Linear | Cost::AtMostLinear | Cost::Search | Cost::Shift | Cost::Seek => {
                    self.items_passed(block, subject)
                }
                _ => None,
            }
        }))
    }

    /// The cost of going through `whole` and all that is in it, on each run of `block`.
    fn bulk(&mut self, block: BlockId, whole: Id, work: Work) -> Bound {
        let (flow, sources) = (self.flow, self.sources);
        if work == Work::Make {
            let (mut steps, mut array) = (self.runs(block), Some(whole));
            while let Some(id) = array {
                steps = product(steps, self.first_length(Place::Made(id), MAX_DEPTH / 2));
                array = flow.effects.iter().find_map(|effect| match effect.change {
                    Change::Fill {
                        value,
                        is_copied: true,
                    } if effect.table == id && value < id => Some(value),
                    _ => None,
                });
                array = array.filter(|&it| matches!(flow.expr(it), Expr::Array(_)));
            }
            return steps;
        }
        let mut bounds = vec![self.items_passed(block, whole)];
        let (mut places, mut done) = (Vec::from_iter(sources.places(whole)), 0);
        while let Some(&place) = places.get(done) {
            done += 1;
            let held = sources
                .effects_on(place)
                .filter_map(|each| each.change.value());
            let mut inner = Vec::from_iter(held.flat_map(|value| sources.places(value)));
            match place {
                Place::Given(var, depth) => inner.push(Place::Given(var, depth + 1)),
                Place::Made(id) => inner.extend(
                    flow.expr(id)
                        .operands()
                        .iter()
                        .flat_map(|&it| sources.places(it)),
                ),
            }
            for row in inner {
                let is_long = match row {
                    Place::Given(var, depth) => self.inputs.is_list(var, depth),
                    Place::Made(id) => sources.parts(id).is_none(),
                };
                if !places.contains(&row) && (is_long || matches!(row, Place::Made(_))) {
                    places.push(row);
                    if is_long {
                        bounds.push(product(self.runs(block), self.total_in(row)));
                    }
                }
            }
        }
        sum(bounds)
    }
}
