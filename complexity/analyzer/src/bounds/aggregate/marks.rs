//! Finds the blocks that run at most once for each key, such as a vertex.
//!
//! A cell is *blank* if it passes the tests that lead to a block, and *marked* if it surely fails one.
//! If the block marks a cell that it found blank, and nothing in a region around it can make a cell
//! blank, it runs once for each key in one run of that region.

use complexity_syntax::Span;

use super::flow::{BlockId, Change, Effect, Expr, Fact, Flow, Id, Reading, Region, Start, Test};
use super::inputs::Inputs;
use super::ranges::{Piece, Ranges};
use super::sources::Sources;
use crate::library::Kind;
use crate::machine::code::Arithmetic;

/// Why a block runs only once for each key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Marks,
    /// A counter that only falls is at one value only once.
    CountsDown,
    /// Items leave a heap in the order of their distances.
    Settles,
}

/// One way for a run to get to a block. The counts of all the ways add up.
#[derive(Clone, Copy)]
pub(super) enum Way {
    /// Once for each key, each time that this block runs.
    Once(BlockId),
    /// As often as this block runs, with this key if that is known.
    Untested(BlockId, Option<Id>),
}

pub(super) struct Once {
    pub block: BlockId,
    pub span: Span,
    pub reason: Reason,
    pub cell: Address,
    pub ways: Vec<Way>,
    /// The reads that find the cell blank, each with the tests that say so.
    pub blanks: Vec<Blank>,
}

#[derive(Clone)]
pub(super) struct Blank {
    pub read: Id,
    pub tests: Vec<(Test, bool)>,
}

/// A cell such as `seen[r][c]`.
#[derive(Clone)]
pub(super) struct Address {
    /// From the whole table to the row that holds the cell.
    pub tables: Vec<Id>,
    pub keys: Vec<Id>,
}

/// Keys are the same if they are worked out in the same way from the same values.
#[derive(PartialEq)]
enum Token {
    Offset(i64),
    Computed(Arithmetic),
    Value(Id, Vec<i64>),
}

pub(super) struct Marks<'a> {
    pub sources: &'a Sources<'a>,
    pub flow: &'a Flow,
    inputs: &'a Inputs<'a>,
    ranges: &'a Ranges<'a>,
}

impl Address {
    pub fn of(flow: &Flow, table: Id, key: Id) -> Address {
        let (mut tables, mut keys) = (vec![table], vec![key]);
        while let Expr::Read(Reading::Cell, outer, key) = *flow.expr(tables[0]) {
            tables.insert(0, outer);
            keys.insert(0, key);
        }
        Address { tables, keys }
    }

    pub fn row(&self) -> Id {
        self.tables[self.tables.len() - 1]
    }
}

impl Blank {
    /// Whether a cell that holds `piece` surely fails one of the tests.
    pub fn excludes(&self, piece: Piece, ranges: &Ranges) -> bool {
        let fails =
            |&(test, holds): &(Test, bool)| ranges.outcome(test, self.read, piece) == Some(!holds);
        self.tests.iter().any(fails)
    }
}

pub(super) fn find(inputs: &Inputs, ranges: &Ranges, heap_order: Option<usize>) -> Vec<Once> {
    let marks = Marks {
        sources: inputs.sources,
        flow: inputs.sources.flow,
        inputs,
        ranges,
    };
    let stores = marks
        .flow
        .effects
        .iter()
        .filter_map(|effect| marks.marking(effect));
    let tests = (0..marks.flow.blocks.len()).filter_map(|block| {
        let found = marks.adding(block).or_else(|| marks.counting_down(block));
        found.or_else(|| marks.settling(block, heap_order))
    });
    stores.chain(tests).collect()
}

impl Marks<'_> {
    fn spell(
        &self,
        id: Id,
        path: &[i64],
        swap: &dyn Fn(Id) -> Option<Id>,
        tokens: &mut Vec<Token>,
    ) {
        let (id, path) = self.sources.projected(id, path);
        if let Some(other) = swap(id) {
            return self.spell(other, &path, &|_| None, tokens);
        }
        let expr = self.flow.expr(id);
        match *expr {
            Expr::Offset(_, offset) => tokens.push(Token::Offset(offset)),
            Expr::Computed(arithmetic, _) => tokens.push(Token::Computed(arithmetic)),
            Expr::Tuple(_) => {}
            _ => return tokens.push(Token::Value(id, path)),
        }
        for operand in expr.operands() {
            self.spell(operand, &[], swap, tokens);
        }
    }

    fn tokens(&self, cell: &Address, swap: &dyn Fn(Id) -> Option<Id>) -> Vec<Token> {
        let mut tokens = Vec::new();
        for &id in cell.tables[..1].iter().chain(&cell.keys) {
            self.spell(id, &[], swap, &mut tokens);
        }
        tokens
    }

    /// Whether `table[key]` is `cell`, once some of the values in that are swapped for others.
    fn is_at(&self, table: Id, key: Id, cell: &Address, swap: &dyn Fn(Id) -> Option<Id>) -> bool {
        self.tokens(&Address::of(self.flow, table, key), &|_| None) == self.tokens(cell, swap)
    }

    fn marking(&self, effect: &Effect) -> Option<Once> {
        let flow = self.flow;
        let (Change::Set { key, .. } | Change::Add(key) | Change::Remove(key)) = effect.change
        else {
            return None;
        };
        let mut once = Once {
            block: effect.block,
            span: effect.span.clone(),
            reason: Reason::Marks,
            cell: Address::of(flow, effect.table, key),
            ways: Vec::new(),
            blanks: Vec::new(),
        };
        if let Some((way, blank)) = self.found_blank(effect, &once.cell, effect.block, &|_| None) {
            (once.ways, once.blanks) = (vec![way], vec![blank]);
            return Some(once);
        }
        // A function may mark its argument, which its callers have found blank.
        let block = &flow.blocks[effect.block];
        let region = &flow.regions[block.region.filter(|_| block.is_early)?];
        for &caller in flow.blocks[region.head]
            .from
            .iter()
            .filter(|_| region.is_recursion)
        {
            let swap = |id: Id| self.argument(id, region, caller);
            let found = self.found_blank(effect, &once.cell, caller, &swap);
            let (way, blank) = found.unzip();
            let key = swap(key).filter(|_| once.cell.keys.len() == 1);
            once.ways.push(way.unwrap_or(Way::Untested(caller, key)));
            once.blanks.extend(blank);
        }
        (!once.blanks.is_empty()).then_some(once)
    }

    fn argument(&self, parameter: Id, region: &Region, caller: BlockId) -> Option<Id> {
        let value = &self.flow.values[parameter];
        let is_parameter = value.block == region.head && matches!(value.expr, Expr::Phi(_));
        self.flow
            .input_from(parameter, caller)
            .filter(|_| is_parameter)
    }

    /// The regions around `block` in which `cell` stays the same cell, from the outermost in.
    pub fn holding(&self, cell: &Address, block: BlockId) -> impl Iterator<Item = &Region> {
        self.flow.around(block).filter(move |region| {
            let outer = cell.tables[..cell.tables.len() - 1].iter();
            let mut effects = outer.flat_map(|&table| self.sources.effects(table));
            self.sources.is_stable(cell.tables[0], region)
                && !effects.any(|each| region.contains(each.block))
        })
    }

    pub fn effects_in(&self, table: Id, region: &Region) -> Vec<&Effect> {
        let mut effects = self.sources.effects(table);
        effects.retain(|each| region.contains(each.block));
        effects
    }

    /// A test that leads to `block`, and that finds blank the cell that `mark` then marks.
    fn found_blank(
        &self,
        mark: &Effect,
        cell: &Address,
        block: BlockId,
        swap: &dyn Fn(Id) -> Option<Id>,
    ) -> Option<(Way, Blank)> {
        let flow = self.flow;
        flow.blocks[block].recent.iter().find_map(|&read| {
            let Expr::Read(reading, table, key) = *flow.expr(read) else {
                return None;
            };
            let is_set = matches!(mark.change, Change::Set { .. });
            let is_changed = reading == Reading::Has || reading == Reading::Cell && is_set;
            if !is_changed || !self.is_at(table, key, cell, swap) {
                return None;
            }
            self.holding(cell, block).find_map(|region| {
                let is_about = |&(test, _): &(Test, bool)| match test {
                    Test::Truth(only) => only == read,
                    Test::Less(a, b) | Test::Equal(a, b) => [(a, b), (b, a)]
                        .iter()
                        .any(|&(it, other)| it == read && self.sources.is_stable(other, region)),
                };
                let tests = Vec::from_iter(flow.blocks[block].outcomes().filter(is_about));
                let blank = Blank { read, tests };
                let is_once = !blank.tests.is_empty() && self.only_marks(&blank, cell, region);
                is_once.then_some((Way::Once(region.entry), blank))
            })
        })
    }

    fn only_marks(&self, blank: &Blank, cell: &Address, region: &Region) -> bool {
        let effects = self.effects_in(cell.row(), region);
        let all_mark = |ranges: &Ranges| effects.iter().all(|each| self.marks(each, blank, ranges));
        if all_mark(self.ranges) {
            return true;
        }
        // What is stored may come from a cell that is marked, as in `dist[v] = dist[u] + 1`.
        let is_marked = |&id: &Id| self.reads_mark(id, blank, cell, region);
        let marked = Vec::from_iter((0..self.flow.values.len()).filter(is_marked));
        let keeps = |id: Id, piece| !marked.contains(&id) || blank.excludes(piece, self.ranges);
        let given = |source: &_| self.inputs.piece(source);
        !marked.is_empty() && all_mark(&Ranges::new(self.sources, &given, &keeps))
    }

    /// Whether every cell that `effect` changes is marked afterwards.
    pub fn marks(&self, effect: &Effect, blank: &Blank, ranges: &Ranges) -> bool {
        if let Expr::Read(Reading::Has, ..) = self.flow.expr(blank.read) {
            let has_keys = self.sources.is_always(effect.table, Kind::is_unique);
            let piece = match effect.change {
                Change::Reorder => return true,
                Change::Add(_) | Change::Start(_) => Piece::AtLeast(1),
                _ if !has_keys => return false,
                Change::Set { .. } | Change::Default { .. } => Piece::AtLeast(1),
                _ => Piece::Exactly(0),
            };
            return blank.excludes(piece, ranges);
        }
        let Some(value) = effect.change.value() else {
            return false;
        };
        let block = &self.flow.blocks[effect.block];
        let differs = |&(test, holds): &(Test, bool)| {
            let Test::Equal(a, b) = test else {
                return false;
            };
            let other = if a == blank.read { b } else { a };
            let mut orders = [Test::Equal(value, other), Test::Equal(other, value)].into_iter();
            if holds {
                orders.any(|test| block.knows(test, false))
            } else {
                other == value
            }
        };
        let pieces = ranges.of(value);
        blank.tests.iter().any(differs)
            || !pieces.is_empty() && pieces.iter().all(|&piece| blank.excludes(piece, ranges))
    }

    /// Whether `read` is of a cell that has been marked, here or before its key was handed over.
    fn reads_mark(&self, read: Id, blank: &Blank, marked: &Address, region: &Region) -> bool {
        let (flow, here) = (self.flow, self.flow.values[read].block);
        let Expr::Read(Reading::Cell, table, key) = *flow.expr(read) else {
            return false;
        };
        if !region.contains(here) || !self.sources.may_be_same(table, marked.row()) {
            return false;
        }
        let cell = Address::of(flow, table, key);
        let stays = |at: usize| {
            let later = flow.effects[at..]
                .iter()
                .filter(|each| each.block < region.head);
            let mut later = later.filter(|each| self.sources.may_be_same(each.table, table));
            later.all(|each| self.marks(each, blank, self.ranges))
        };
        let is_marked = |block: BlockId, swap: &dyn Fn(Id) -> Option<Id>, until: BlockId| {
            flow.blocks[block].facts.iter().any(|fact| match *fact {
                Fact::Done(at) if let Change::Set { key, .. } = flow.effects[at].change => {
                    let effect = &flow.effects[at];
                    effect.block < until && self.is_at(effect.table, key, &cell, swap) && stays(at)
                }
                _ => false,
            })
        };
        if is_marked(here, &|_| None, here) {
            return true;
        }
        let item = self.sources.projected(key, &[]).0;
        match *flow.expr(item) {
            Expr::Taken(list) | Expr::Read(_, list, _) => {
                // An item that is left from an earlier run of the region may have lost its mark.
                let made = |id: Id| flow.blocks[flow.values[id].block].region;
                let is_new = made(list) == flow.blocks[region.entry].region
                    || region.contains(flow.values[list].block);
                let is_made = |place| matches!(place, super::sources::Place::Made(_));
                let puts = self.sources.effects(list).into_iter();
                let mut puts = puts.filter_map(|each| Some((each.block, each.change.value()?)));
                is_new
                    && self.sources.places(list).into_iter().all(is_made)
                    && puts.all(|(block, value)| {
                        is_marked(block, &|id| (id == item).then_some(value), usize::MAX)
                    })
            }
            Expr::Phi(_) => flow.around(here).any(|it| {
                let mut callers = flow.blocks[it.head].from.iter();
                it.head == flow.values[item].block
                    && callers
                        .all(|&from| is_marked(from, &|id| self.argument(id, it, from), usize::MAX))
            }),
            _ => false,
        }
    }

    /// The branch on which a set says that a key was new.
    fn adding(&self, block: BlockId) -> Option<Once> {
        let flow = self.flow;
        let Start::Branch(Test::Truth(added), true, _) = flow.blocks[block].start else {
            return None;
        };
        let Expr::Read(Reading::Added, table, key) = *flow.expr(added) else {
            return None;
        };
        let is_fresh = flow.blocks[block].from == [flow.values[added].block];
        if !is_fresh || !self.sources.is_always(table, Kind::is_unique) {
            return None;
        }
        let cell = Address::of(flow, table, key);
        let adds = |each: &&Effect| matches!(each.change, Change::Add(_));
        let only_adds = |region: &&Region| self.effects_in(table, region).iter().all(adds);
        let region = self.holding(&cell, block).find(only_adds)?;
        Some(Once {
            block,
            span: self.effects_in(table, region).first()?.span.clone(),
            reason: Reason::Marks,
            ways: vec![Way::Once(region.entry)],
            blanks: Vec::new(),
            cell,
        })
    }

    /// The branch on which a counter that has just been moved was at a constant.
    fn counting_down(&self, block: BlockId) -> Option<Once> {
        let flow = self.flow;
        let Start::Branch(Test::Equal(read, constant), true, _) = flow.blocks[block].start else {
            return None;
        };
        let is_recent = flow.blocks[block].recent.contains(&read);
        flow.constant(constant).filter(|_| is_recent)?;
        let falls = |effect: &Effect| match effect.change {
            Change::Set { value, old, .. } => old.and_then(|old| flow.gap(old, value)) > Some(0),
            _ => false,
        };
        let (effect, key) = flow.blocks[block]
            .facts
            .iter()
            .find_map(|fact| match *fact {
                Fact::Done(at) if let Change::Set { key, old, .. } = flow.effects[at].change => {
                    (old == Some(read)).then_some((&flow.effects[at], key))
                }
                _ => None,
            })?;
        let cell = Address::of(flow, effect.table, key);
        let only_falls =
            |region: &&Region| self.effects_in(effect.table, region).into_iter().all(falls);
        let region = self.holding(&cell, block).find(only_falls)?;
        Some(Once {
            block,
            span: effect.span.clone(),
            reason: Reason::CountsDown,
            ways: vec![Way::Once(region.entry)],
            blanks: Vec::new(),
            cell,
        })
    }
}
