//! Where each value may come from, through variables, calls and collections: a points-to analysis.

use std::collections::{BTreeMap, BTreeSet};

use super::flow::{Change, Effect, Expr, Flow, Id, Reading, Region, Test, Work};
use crate::library::Kind;
use crate::machine::code::{Arithmetic, Code, Var};
use crate::machine::shape::Shape;

/// Nothing deeper inside an input is followed.
const MAX_DEPTH: usize = 4;

/// A step into a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Any,
    At(i64),
    Key,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Value(Id),
    /// An input, or something inside it.
    Given(Var, Vec<Slot>),
}

/// All the collections that one step makes, or all those at one depth of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Made(Id),
    Given(Var, usize),
}

pub(super) struct Sources<'a> {
    pub code: &'a Code,
    pub flow: &'a Flow,
    of: Vec<BTreeSet<Source>>,
    /// The effects that may be on each place.
    effects: BTreeMap<Place, BTreeSet<usize>>,
}

impl<'a> Sources<'a> {
    pub fn new(code: &'a Code, flow: &'a Flow) -> Sources<'a> {
        let mut sources = Sources {
            code,
            flow,
            of: vec![BTreeSet::new(); flow.values.len()],
            effects: BTreeMap::new(),
        };
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for id in 0..flow.values.len() {
                for source in sources.step_back(id) {
                    has_grown |= sources.of[id].insert(source);
                }
            }
            for (at, effect) in flow.effects.iter().enumerate() {
                for place in sources.places(effect.table) {
                    has_grown |= sources.effects.entry(place).or_default().insert(at);
                }
            }
        }
        sources
    }

    pub fn of(&self, id: Id) -> &BTreeSet<Source> {
        &self.of[id]
    }

    fn step_back(&self, id: Id) -> Vec<Source> {
        let value = &self.flow.values[id];
        let mut found = match value.expr {
            Expr::Input(var) => vec![Source::Given(var, Vec::new())],
            Expr::Phi(_) | Expr::Returned => Vec::new(),
            Expr::Part(whole, at) => self.inside(whole, Slot::At(at)),
            Expr::Read(Reading::Cell, table, key) => match *self.flow.expr(key) {
                Expr::Whole(at @ 0..) => self.inside(table, Slot::At(at)),
                _ => self.inside(table, Slot::Any),
            },
            Expr::Read(Reading::Key, map, _) => self.inside(map, Slot::Key),
            Expr::Read(Reading::Item | Reading::First | Reading::Last, table, _)
            | Expr::Taken(table) => self.inside(table, Slot::Any),
            _ => vec![Source::Value(id)],
        };
        found.extend(
            value
                .inputs
                .iter()
                .flat_map(|input| self.of[input.1].clone()),
        );
        found
    }

    /// What may be at `slot` of a collection.
    pub fn inside(&self, table: Id, slot: Slot) -> Vec<Source> {
        let (mut found, mut values) = (Vec::new(), Vec::new());
        for source in &self.of[table] {
            let Some(place) = self.place(source) else {
                continue;
            };
            let is_in_order =
                |each: &Effect| matches!(each.change, Change::Start(_) | Change::Set { .. });
            let is_in_order = self.effects_on(place).all(is_in_order);
            match source {
                Source::Given(var, path) if path.len() < MAX_DEPTH => {
                    found.push(Source::Given(*var, [&path[..], &[slot]].concat()));
                }
                Source::Given(..) => {}
                Source::Value(id) => match (self.flow.expr(*id), slot) {
                    (Expr::Tuple(parts) | Expr::Literal(_, parts), Slot::At(at)) if is_in_order => {
                        values.extend(parts.get(at as usize));
                    }
                    (Expr::Tuple(parts) | Expr::Literal(_, parts), _) => values.extend(parts),
                    _ => {}
                },
            }
            values.extend(self.effects_on(place).filter_map(|each| match each.change {
                Change::Start(_) => None,
                change if slot == Slot::Key => change.key(),
                change => change.value(),
            }));
        }
        found.extend(values.iter().flat_map(|&id: &Id| self.of[id].clone()));
        found
    }

    pub fn place(&self, source: &Source) -> Option<Place> {
        match source {
            Source::Given(var, path) => Some(Place::Given(*var, path.len())),
            Source::Value(id) => match self.flow.expr(*id) {
                Expr::Literal(..) | Expr::Array(_) | Expr::Tuple(_) => Some(Place::Made(*id)),
                _ => None,
            },
        }
    }

    /// What a value may be, if it is used as a collection.
    pub fn places(&self, id: Id) -> BTreeSet<Place> {
        self.of[id]
            .iter()
            .filter_map(|each| self.place(each))
            .collect()
    }

    pub fn effects_on(&self, place: Place) -> impl Iterator<Item = &'a Effect> {
        let effects = &self.flow.effects;
        let known = self.effects.get(&place).into_iter().flatten();
        known.map(move |&at| &effects[at])
    }

    /// Those that may be on the collection `table`, in the order of the code.
    pub fn effects(&self, table: Id) -> Vec<&'a Effect> {
        let places = self.places(table);
        let known = places.iter().filter_map(|place| self.effects.get(place));
        let all = BTreeSet::from_iter(known.flatten());
        all.into_iter().map(|&at| &self.flow.effects[at]).collect()
    }

    pub fn may_be_same(&self, a: Id, b: Id) -> bool {
        !self.places(a).is_disjoint(&self.places(b))
    }

    /// The shape that the text gives to what is at one depth of an input.
    pub fn declared(&self, var: Var, depth: usize) -> Shape {
        (0..depth).fold(self.code.variables[var].shape.clone(), |shape, _| {
            shape.item()
        })
    }

    pub fn kind(&self, place: Place) -> Kind {
        match place {
            Place::Made(id) if let Expr::Literal(kind, _) = self.flow.expr(id) => *kind,
            Place::Made(_) => Kind::List,
            Place::Given(var, depth) => self.declared(var, depth).kind().unwrap_or(Kind::List),
        }
    }

    pub fn is_always(&self, table: Id, wanted: impl Fn(Kind) -> bool) -> bool {
        self.places(table)
            .iter()
            .all(|&place| wanted(self.kind(place)))
    }

    /// The parts of a tuple, or of a literal that never changes.
    pub fn parts(&self, id: Id) -> Option<&'a [Id]> {
        let is_start = |each: &Effect| matches!(each.change, Change::Start(_));
        match self.flow.expr(id) {
            Expr::Tuple(parts) => Some(parts),
            Expr::Literal(_, parts) if self.effects_on(Place::Made(id)).all(is_start) => {
                Some(parts)
            }
            _ => None,
        }
    }

    /// A value as a part of a part of another, as far back as that goes.
    pub fn projected(&self, mut id: Id, path: &[i64]) -> (Id, Vec<i64>) {
        let mut path = path.to_vec();
        loop {
            let part = || self.parts(id)?.get(*path.first()? as usize);
            match *self.flow.expr(id) {
                Expr::Part(whole, at) => {
                    id = whole;
                    path.insert(0, at);
                }
                Expr::Read(Reading::Cell, whole, key)
                    if let Expr::Whole(at @ 0..) = *self.flow.expr(key)
                        && self.never_changes(whole) =>
                {
                    id = whole;
                    path.insert(0, at);
                }
                _ if let Some(&part) = part() => {
                    id = part;
                    path.remove(0);
                }
                _ => return (id, path),
            }
        }
    }

    fn never_changes(&self, table: Id) -> bool {
        let is_start = |each: &&Effect| matches!(each.change, Change::Start(_));
        self.effects(table).iter().all(is_start)
    }

    /// Whether a value is the same in all the passes or calls that follow one entry of `region`.
    pub fn is_stable(&self, id: Id, region: &Region) -> bool {
        let value = &self.flow.values[id];
        match &value.expr {
            _ if !region.contains(value.block) => true,
            &Expr::Read(Reading::Cell | Reading::Length, table, key) => {
                // A row that is made on its first use stays the same from then on.
                let changes = |each: &&Effect| {
                    region.contains(each.block) && !matches!(each.change, Change::Default { .. })
                };
                self.is_stable(table, region)
                    && self.is_stable(key, region)
                    && !self.effects(table).iter().any(changes)
            }
            expr => {
                let operands = expr.operands();
                !operands.is_empty() && operands.iter().all(|&each| self.is_stable(each, region))
            }
        }
    }

    /// Whether every collection is known, and no step hides a cost that grows.
    pub fn is_all_followed(&self) -> bool {
        let flow = self.flow;
        let is_collection = |id: Id| {
            self.of[id].iter().all(|source| match source {
                Source::Value(id) if flow.is_constant(*id) => true,
                Source::Given(_, path) => path.len() < MAX_DEPTH,
                other => self.place(other).is_some(),
            })
        };
        let may_be_long = |id: Id| {
            self.of[id].iter().any(|source| match *source {
                Source::Value(id) => self.place(source).is_some() && self.parts(id).is_none(),
                Source::Given(..) => false,
            })
        };
        let is_followed = |(id, value): (Id, &super::flow::Value)| match value.expr {
            Expr::Read(Reading::Item, table, _) => {
                is_collection(table) && self.is_always(table, |kind| !kind.is_map())
            }
            Expr::Read(Reading::Added, table, key) => {
                !may_be_long(key) || self.is_always(table, |kind| !kind.is_unique())
            }
            Expr::Read(_, table, key) => is_collection(table) && !may_be_long(key),
            Expr::Part(whole, _) => is_collection(whole) && self.never_changes(whole),
            Expr::Offset(..) | Expr::Computed(..) => {
                let is_made = |&each: &Id| {
                    self.places(each)
                        .iter()
                        .any(|place| matches!(place, Place::Made(_)))
                };
                !value.expr.operands().iter().any(is_made) && !self.is_growing_text(id)
            }
            _ => true,
        };
        let compares_collections = |block: &super::flow::Block| match block.start {
            super::flow::Start::Branch(Test::Equal(a, b) | Test::Less(a, b), ..) => {
                (may_be_long(a) || may_be_long(b)) && !flow.is_constant(b)
            }
            _ => false,
        };
        let mut charges = flow.charges.iter().filter(|each| each.work != Work::Whole);
        flow.values.iter().enumerate().all(is_followed)
            && flow
                .effects
                .iter()
                .all(|each| is_collection(each.table) && !self.places(each.table).is_empty())
            && charges.all(|each| is_collection(each.subject))
            && !flow.blocks.iter().any(compares_collections)
    }

    /// Whether it joins strings, of which one may be an earlier result of its own.
    fn is_growing_text(&self, id: Id) -> bool {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![id]);
        while let Some(next) = waiting.pop() {
            let expr = self.flow.expr(next);
            if !matches!(expr, Expr::Offset(..) | Expr::Computed(Arithmetic::Add, _)) {
                continue;
            }
            for source in expr.operands().into_iter().flat_map(|each| &self.of[each]) {
                if let Source::Value(from) = *source
                    && seen.insert(from)
                {
                    waiting.push(from);
                }
            }
        }
        seen.contains(&id)
            && seen
                .iter()
                .any(|&each| matches!(self.flow.expr(each), Expr::Text(_)))
    }
}
