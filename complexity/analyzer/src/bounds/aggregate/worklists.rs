//! Finds the arrays that are used as queues or stacks, and treats them as such from then on.
//!
//! Each write is at a variable that then rises by 1. Each item is taken at another that rises by 1,
//! or at the same one as it falls by 1, after a test that shows that there is an item.

use std::collections::BTreeSet;

use super::flow::{Assignment, BlockId, Change, Effect, Expr, Flow, Id, Reading, Test};
use crate::library::Kind;
use crate::machine::code::Var;

/// A variable that says where in an array the next item goes, or comes from.
struct End {
    var: Var,
    /// What it is set to at first, and in which blocks.
    first: i64,
    starts: BTreeSet<BlockId>,
}

pub(super) fn find(flow: &mut Flow) {
    let is_set = |effect: &&Effect| matches!(effect.change, Change::Set { .. });
    for array in BTreeSet::from_iter(flow.effects.iter().filter(is_set).map(|each| each.table)) {
        let Some((takes, start)) = flow.takes_from(array) else {
            continue;
        };
        let list = flow.define(Expr::Literal(Kind::Deque, Vec::new()), start);
        flow.values[list].name = flow.values[array].name;
        for effect in flow.effects.iter_mut().filter(|each| each.table == array) {
            if let Change::Set { value, .. } = effect.change {
                (effect.table, effect.change) = (list, Change::Add(value));
            }
        }
        for value in &mut flow.values {
            if let Expr::Read(Reading::Cell, table, _) = &mut value.expr
                && *table == array
            {
                *table = list;
            }
        }
        for item in takes {
            let block = flow.values[item].block;
            flow.values[item].expr = Expr::Taken(list);
            let span = flow.around(block).last().map(|region| region.span.clone());
            flow.effects.push(Effect {
                block,
                span: span.unwrap_or_default(),
                table: list,
                change: Change::Take {
                    item,
                    is_sure: true,
                    is_first: false,
                },
            });
        }
    }
}

impl Flow {
    fn moves(&self, var: Var, by: i64) -> impl Iterator<Item = &Assignment> {
        let all = self.assignments.iter();
        all.filter(move |each| each.var == var && self.gap(each.new, each.old) == Some(by))
    }

    /// The variable that moves with each of `keys`, and how far each key is from its old value.
    fn moving_with(&self, keys: &[(BlockId, Id)], by: i64) -> Option<(Var, i64)> {
        let vars = BTreeSet::from_iter(self.assignments.iter().map(|each| each.var));
        vars.into_iter().find_map(|var| {
            let pairs = self.moves(var, by).zip(keys);
            let gaps = pairs
                .map(|(it, &(block, key))| self.gap(key, it.old).filter(|_| it.block == block));
            let gap = gaps.reduce(|a, b| a.filter(|_| a == b))??;
            (self.moves(var, by).count() == keys.len()).then_some((var, gap))
        })
    }

    /// `None` if anything but these steps and one first value is assigned to the variable.
    fn end(&self, var: Var, steps: &[i64]) -> Option<End> {
        let is_step = |each: &Assignment| {
            self.gap(each.new, each.old)
                .is_some_and(|by| steps.contains(&by))
        };
        let starts = || {
            self.assignments
                .iter()
                .filter(|each| each.var == var && !is_step(each))
        };
        let first = starts()
            .map(|each| self.constant(each.new))
            .reduce(|a, b| a.filter(|_| a == b))??;
        let starts = starts().map(|each| each.block).collect();
        Some(End { var, first, starts })
    }

    /// The reads that take the items of `array`, and the block in which it starts empty.
    fn takes_from(&self, array: Id) -> Option<(Vec<Id>, BlockId)> {
        let is_handed_on = self
            .effects
            .iter()
            .any(|each| each.change.value() == Some(array))
            || self
                .values
                .iter()
                .any(|value| value.inputs.iter().any(|it| it.1 == array));
        if is_handed_on
            || !matches!(
                self.expr(array),
                Expr::Array(_) | Expr::Input(_) | Expr::Literal(..)
            )
        {
            return None;
        }
        let effects = self.effects.iter().filter(|each| each.table == array);
        let effects = effects
            .filter(|each| each.block != self.values[array].block || each.change.key().is_some());
        let writes = effects.map(|each| Some((each.block, each.change.key()?)));
        let (back, written) = self.moving_with(&writes.collect::<Option<Vec<_>>>()?, 1)?;
        // The reads at a variable that the head of their loop tests.
        let reads = self
            .values
            .iter()
            .enumerate()
            .filter_map(|(id, value)| match value.expr {
                Expr::Read(Reading::Cell, table, key) if table == array => {
                    let position = self.split(key).0?;
                    let moves_here =
                        |it: &Assignment| it.block == value.block && it.old == position;
                    self.assignments
                        .iter()
                        .any(moves_here)
                        .then_some((id, (value.block, key)))
                }
                _ => None,
            });
        let (takes, keys): (Vec<_>, Vec<_>) = reads.unzip();
        let (front, back) = match self.moving_with(&keys, -1) {
            Some((var, read)) if var == back && read == written - 1 => {
                (None, self.end(back, &[1, -1])?)
            }
            _ => {
                let (var, read) = self.moving_with(&keys, 1)?;
                let (front, back) = (self.end(var, &[1])?, self.end(back, &[1])?);
                let is_level =
                    front.first + read == back.first + written && front.starts == back.starts;
                (Some(is_level.then_some(front)?), back)
            }
        };
        let start = *back.starts.first()?;
        let all_have_items = keys
            .iter()
            .all(|&(block, key)| self.has_item(block, key, front.as_ref(), &back));
        all_have_items.then_some((takes, start))
    }

    /// Whether the tests that lead to `block` show that an item has been written at `key`.
    fn has_item(&self, block: BlockId, key: Id, front: Option<&End>, back: &End) -> bool {
        let Some(position) = self.split(key).0 else {
            return false;
        };
        let Some(front) = front else {
            let differs = self.blocks[block].outcomes().any(|outcome| match outcome {
                (Test::Equal(it, first), false) => {
                    it == position && self.constant(first) == Some(back.first)
                }
                (Test::Truth(it), true) => it == position && back.first == 0,
                _ => false,
            });
            return differs || self.least(position, block) > Some(back.first);
        };
        // How far the back is at least ahead of the front, if the two are compared.
        let lead = |low: Id, high: Id| {
            let ((low, below), (high, above)) = (self.split(low), self.split(high));
            let high = &self.values[high?];
            let is_back =
                high.expr == Expr::Phi(back.var) && high.block == self.values[position].block;
            (low == Some(position) && is_back).then_some(below - above)
        };
        let empty = back.first - front.first;
        self.blocks[block].outcomes().any(|outcome| match outcome {
            (Test::Less(low, high), true) => lead(low, high) >= Some(empty),
            (Test::Less(high, low), false) => lead(low, high) > Some(empty),
            (Test::Equal(a, b), false) => lead(a, b).or(lead(b, a)) == Some(empty),
            _ => false,
        })
    }
}
