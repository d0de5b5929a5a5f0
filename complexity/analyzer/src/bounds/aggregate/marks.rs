//! Finds the blocks that run at most once for each key, such as a vertex.
//!
//! A cell is *blank* if it passes the tests that lead to a block, and *marked* if it surely fails one.
//! If the block marks a cell that it found blank, and nothing in a region around it can make a cell
//! blank, it runs once for each key in one run of that region.

use complexity_syntax::Span;
use complexity_syntax::tree::Language;

use super::flow::{BlockId, Change, Effect, Expr, Fact, Flow, Id, Reading, Region, Start, Test};
use super::inputs::Inputs;
use super::marked::Chain;
use super::ranges::{Piece, Ranges};
use super::sources::Sources;
use crate::library::Kind;
use crate::machine::code::Arithmetic;

/// Why a block runs only once for each key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Marks,
    /// It marks one of the keys that a loop has found blank.
    Chooses,
    /// A counter that only falls is at one value only once.
    CountsDown,
    /// Items leave a heap in the order of their distances.
    Settles,
    /// The same, so that each edge in such a row improves a distance at most once.
    Relaxes(Id),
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
    pub ranges: &'a Ranges<'a>,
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

pub(super) fn find(
    inputs: &Inputs,
    ranges: &Ranges,
    heap_order: Option<usize>,
) -> (Vec<Once>, Vec<Chain>) {
    let flow = inputs.sources.flow;
    let marks = Marks {
        sources: inputs.sources,
        flow,
        inputs,
        ranges,
    };
    let effects = flow.effects.iter().filter_map(|effect| {
        let found = marks.marking(effect).or_else(|| marks.choosing(effect));
        found.or_else(|| marks.settling(effect, heap_order))
    });
    let tests = (0..flow.blocks.len())
        .filter_map(|block| marks.adding(block).or_else(|| marks.counting_down(block)));
    let onces = Vec::from_iter(effects.chain(tests));
    let chains = flow
        .regions
        .iter()
        .filter_map(|region| marks.chain(region, &onces))
        .collect();
    (onces, chains)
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
            _ if let Some(parts) = self.sources.parts(id).filter(|it| !it.is_empty()) => {
                return parts
                    .iter()
                    .for_each(|&part| self.spell(part, &[], swap, tokens));
            }
            _ => return tokens.push(Token::Value(id, path)),
        }
        for operand in expr.operands() {
            self.spell(operand, &[], swap, tokens);
        }
    }

    fn tokens(&self, cell: &Address, swap: &dyn Fn(Id) -> Option<Id>) -> Vec<Token> {
        let mut tokens = vec![Token::Value(cell.tables[0], Vec::new())];
        for &id in &cell.keys {
            self.spell(id, &[], swap, &mut tokens);
        }
        tokens
    }

    /// Whether `table[key]` is `cell`, once some of the values in that are swapped for others.
    pub fn is_at(
        &self,
        table: Id,
        key: Id,
        cell: &Address,
        swap: &dyn Fn(Id) -> Option<Id>,
    ) -> bool {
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

    pub fn argument(&self, parameter: Id, region: &Region, caller: BlockId) -> Option<Id> {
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
                let blank = self.blank(read, block, region)?;
                let is_once = self.only_marks(&blank, cell, region)
                    || self.is_passed_on(&blank, block, region);
                is_once.then_some((Way::Once(region.entry), blank))
            })
        })
    }

    /// What the tests that lead to `block` say of `read`, in terms that hold all through `region`.
    fn blank(&self, read: Id, block: BlockId, region: &Region) -> Option<Blank> {
        let is_about = |&(test, _): &(Test, bool)| match test {
            Test::Truth(only) => only == read,
            Test::Less(a, b) | Test::Equal(a, b) => [(a, b), (b, a)]
                .iter()
                .any(|&(it, other)| it == read && self.sources.is_stable(other, region)),
        };
        let tests = Vec::from_iter(self.flow.blocks[block].outcomes().filter(is_about));
        (!tests.is_empty()).then_some(Blank { read, tests })
    }

    /// Whether a mark is taken back only as its key is marked for good in a second table, which has been
    /// found blank too. A search for cycles does that with the vertices on its path.
    fn is_passed_on(&self, blank: &Blank, block: BlockId, region: &Region) -> bool {
        let flow = self.flow;
        let Expr::Read(_, table, key) = *flow.expr(blank.read) else {
            return false;
        };
        flow.blocks[block].recent.iter().any(|&read| {
            let Expr::Read(Reading::Cell | Reading::Has, second, same) = *flow.expr(read) else {
                return false;
            };
            let is_plain = |id: Id| !region.contains(flow.values[id].block);
            let lasts = |it: Blank| self.only_marks(&it, &Address::of(flow, second, same), region);
            let is_made_up = |undoing: &Effect| {
                let (Change::Remove(key) | Change::Set { key, .. }) = undoing.change else {
                    return false;
                };
                let is_cell = matches!(flow.expr(read), Expr::Read(Reading::Cell, ..));
                flow.effects.iter().any(|it| {
                    let is_key =
                        it.change.key() == Some(key) || !is_cell && it.change == Change::Add(key);
                    (it.block, it.table) == (undoing.block, second) && is_key
                })
            };
            same == key
                && [table, second].map(is_plain) == [true; 2]
                && self.blank(read, block, region).is_some_and(lasts)
                && self.effects_in(table, region).iter().all(|it| {
                    self.marks(it, blank, self.ranges) || it.table == table && is_made_up(it)
                })
        })
    }

    /// A mark on a key that an inner loop has chosen among those that are blank, such as the nearest.
    fn choosing(&self, mark: &Effect) -> Option<Once> {
        let (flow, block) = (self.flow, &self.flow.blocks[mark.block]);
        let (Change::Set { key, .. } | Change::Add(key)) = mark.change else {
            return None;
        };
        let (region, cell) = (
            &flow.regions[block.region?],
            Address::of(flow, mark.table, key),
        );
        let is_only_mark = self.effects_in(mark.table, region).len() == 1;
        if region.is_recursion || !is_only_mark || !matches!(flow.expr(key), Expr::Phi(_)) {
            return None;
        }
        let (mut choices, mut done) = (vec![(mark.block, key)], 0);
        let (mut ways, mut blanks) = (Vec::new(), Vec::new());
        while let Some(&(from, choice)) = choices.get(done) {
            done += 1;
            let value = &flow.values[choice];
            let swap = |id: Id| (id == key).then_some(choice);
            if let Some((way, blank)) = self.found_blank(mark, &cell, from, &swap) {
                ways.push(way);
                blanks.push(blank);
            } else if matches!(value.expr, Expr::Phi(_)) && value.block > region.head {
                let new = Vec::from_iter(value.inputs.iter().filter(|it| !choices.contains(it)));
                choices.extend(new);
            } else {
                // No key was chosen. That is tested for, or else is no index of the array.
                let wraps = matches!(
                    self.sources.code.language,
                    Language::Python | Language::JavaScript
                );
                let is_array = self
                    .sources
                    .is_always(mark.table, |kind| kind == Kind::List)
                    && mark.change.key().is_some();
                let is_outside =
                    is_array && !wraps && flow.constant(choice).is_some_and(|it| it < 0);
                let is_tested = block.knows(Test::Equal(key, choice), false)
                    || flow
                        .constant(choice)
                        .is_some_and(|it| flow.least(key, mark.block) > Some(it));
                (flow.is_constant(choice) && (is_outside || is_tested)).then_some(())?;
            }
        }
        (!blanks.is_empty()).then(|| Once {
            block: mark.block,
            span: mark.span.clone(),
            reason: Reason::Chooses,
            cell,
            ways,
            blanks,
        })
    }

    fn only_marks(&self, blank: &Blank, cell: &Address, region: &Region) -> bool {
        let effects = self.effects_in(cell.row(), region);
        let all_mark = |ranges: &Ranges| effects.iter().all(|each| self.marks(each, blank, ranges));
        if all_mark(self.ranges) {
            return true;
        }
        // What is stored may come from a cell that is marked, as in `dist[v] = dist[u] + 1`.
        let is_marked = |&id: &Id| match (self.flow.expr(id), self.flow.values[id].block) {
            (&Expr::Read(Reading::Cell, table, key), here) if region.contains(here) => {
                self.sources.may_be_same(table, cell.row())
                    && self.is_marked(&Address::of(self.flow, table, key), here, blank, region)
            }
            _ => false,
        };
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
