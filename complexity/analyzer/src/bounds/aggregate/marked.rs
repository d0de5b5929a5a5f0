//! Which cells are known to be marked, and what follows from the order in which they were.
//!
//! A vertex that is marked before it is pushed or passed on is still marked when it is worked on.
//! So what is read from its cell is a mark, and if it is stored as the parent of a vertex that is being
//! marked, then each parent was marked earlier than its child, and a walk up the parents ends.

use complexity_syntax::tree::Language;

use super::flow::{BlockId, Change, Expr, Fact, Id, Reading, Region, Test};
use super::marks::{Address, Blank, Marks, Once, Reason, Way};
use super::sources::Place;
use crate::library::Kind;

/// A loop that goes from a vertex to its parent on each pass.
pub(super) struct Chain {
    pub head: BlockId,
    pub parents: Id,
    /// The block that stores the parents.
    pub store: BlockId,
}

impl Marks<'_> {
    /// Whether `cell` has been marked by the start of `here`, in this pass or before its key was passed on.
    pub fn is_marked(&self, cell: &Address, here: BlockId, blank: &Blank, region: &Region) -> bool {
        let flow = self.flow;
        let stays = |at: usize| {
            let later = flow.effects[at..]
                .iter()
                .filter(|each| each.block < region.head);
            let mut later = later.filter(|each| self.sources.may_be_same(each.table, cell.row()));
            later.all(|each| self.marks(each, blank, self.ranges))
        };
        let is_done = |block: BlockId, swap: &dyn Fn(Id) -> Option<Id>, until: BlockId| {
            flow.blocks[block].facts.iter().any(|fact| {
                let Fact::Done(at) = *fact else {
                    return false;
                };
                let effect = &flow.effects[at];
                let (Change::Set { key, .. } | Change::Add(key) | Change::Start(key)) =
                    effect.change
                else {
                    return false;
                };
                let is_cell = effect.change.key().is_some()
                    || matches!(flow.expr(blank.read), Expr::Read(Reading::Has, ..));
                is_cell
                    && effect.block < until
                    && self.is_at(effect.table, key, cell, swap)
                    && stays(at)
            })
        };
        if is_done(here, &|_| None, here) {
            return true;
        }
        let item = self.sources.projected(cell.keys[0], &[]).0;
        match *flow.expr(item) {
            Expr::Taken(list) | Expr::Read(_, list, _) => {
                // An item that is left from an earlier run of the region may have lost its mark.
                let made = flow.values[list].block;
                let is_new = flow.blocks[made].region == flow.blocks[region.entry].region
                    || region.contains(made);
                let mut places = self.sources.places(list).into_iter();
                let puts = self.sources.effects(list).into_iter();
                let mut puts = puts.filter_map(|each| Some((each.block, each.change.value()?)));
                is_new
                    && places.all(|place| matches!(place, Place::Made(_)))
                    && puts.all(|(block, value)| {
                        is_done(block, &|id| (id == item).then_some(value), usize::MAX)
                    })
            }
            Expr::Phi(_) => flow.around(here).any(|it| {
                let mut callers = flow.blocks[it.head].from.iter();
                it.head == flow.values[item].block
                    && callers
                        .all(|&from| is_done(from, &|id| self.argument(id, it, from), usize::MAX))
            }),
            _ => false,
        }
    }

    pub fn chain(&self, walk: &Region, onces: &[Once]) -> Option<Chain> {
        let flow = self.flow;
        let mut heads = (0..flow.values.len()).filter(|&id| flow.values[id].block == walk.head);
        let (cursor, parents) = heads.find_map(|cursor| {
            let tables =
                walk.again
                    .iter()
                    .map(|&from| match *flow.expr(flow.input_from(cursor, from)?) {
                        Expr::Read(Reading::Cell, table, key) if key == cursor => Some(table),
                        _ => None,
                    });
            Some((cursor, tables.reduce(|a, b| a.filter(|_| a == b))??))
        })?;
        let is_made = matches!(flow.expr(parents), Expr::Literal(..) | Expr::Array(_));
        if walk.is_recursion || !is_made || !self.effects_in(parents, walk).is_empty() {
            return None;
        }
        let effects = self.sources.effects(parents).into_iter();
        let (roots, stores): (Vec<_>, Vec<_>) =
            effects.partition(|each| each.change.value().is_some_and(|it| flow.is_constant(it)));
        let [store] = stores[..] else {
            return None;
        };
        let Change::Set { key, value, .. } = store.change else {
            return None;
        };
        let is_in_order = onces.iter().any(|once| {
            let ([Way::Once(entry)], [blank]) = (&once.ways[..], &once.blanks[..]) else {
                return false;
            };
            let parent = Address::of(flow, once.cell.row(), value);
            let region = flow.regions.iter().find(|it| it.entry == *entry);
            (once.block, once.reason, &once.cell.keys[..]) == (store.block, Reason::Marks, &[key])
                && flow.blocks[*entry].region.is_none()
                && region.is_some_and(|it| self.is_marked(&parent, store.block, blank, it))
        });
        // At a vertex with no parent, the walk must stop, or else fail at an index that is none.
        let (language, is_array) = (
            self.sources.code.language,
            matches!(flow.expr(parents), Expr::Array(_)),
        );
        let stops_at = |end: &Expr| {
            let fails = match end {
                Expr::Null => {
                    language == Language::Python || is_array && language != Language::JavaScript
                }
                Expr::Whole(..0) => {
                    is_array && !matches!(language, Language::Python | Language::JavaScript)
                }
                _ => false,
            };
            fails
                || walk.again.iter().all(|&from| {
                    flow.blocks[from].outcomes().any(|outcome| match outcome {
                        (Test::Equal(it, other), false) => it == cursor && flow.expr(other) == end,
                        (Test::Truth(it), true) => it == cursor && *end == Expr::Null,
                        _ => false,
                    })
                })
        };
        let mut ends = roots
            .iter()
            .filter_map(|each| each.change.value())
            .map(|id| flow.expr(id));
        let is_full = is_array && self.sources.is_always(parents, |kind| kind == Kind::List);
        // C++'s maps give 0 for a key that is missing.
        let missing = if language == Language::Cpp {
            Expr::Whole(0)
        } else {
            Expr::Null
        };
        (is_in_order && ends.all(stops_at) && (is_full || stops_at(&missing))).then_some(Chain {
            head: walk.head,
            parents,
            store: store.block,
        })
    }
}
