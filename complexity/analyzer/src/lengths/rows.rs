//! One slot stands for the lengths of all the rows of a sort. It can be trusted only if every row
//! that is ever stored has the same length.

use std::collections::BTreeMap;

use super::{ONE, PIECE, Slot, Writer, is_fixed};
use crate::program::{Expr, Kind, Stmt, Variable, each_body, flatten};

/// How many assignments are followed back to find the length of a row.
const MAX_HOPS: usize = 12;

/// All that a program ever puts in each slot.
struct Stores<'a> {
    values: BTreeMap<Slot, Vec<Expr>>,
    variables: &'a [Variable],
    rows: Vec<Slot>,
}

impl Writer<'_> {
    pub(super) fn settle_rows(&self, body: &mut Vec<Stmt>) {
        let mut stores = Stores {
            values: BTreeMap::new(),
            variables: &self.program.variables,
            rows: self.rows.values().copied().collect(),
        };
        for kind in flatten(body) {
            if let Kind::Assign(slot, value) = kind {
                stores.values.entry(*slot).or_default().push(value.clone());
            }
        }
        let uneven = Expr::opaque(
            &(0..0),
            "the items of this are not known to have one length",
        );
        for (&sort, &row) in &self.rows {
            let (sort, values) = (self.sorts.get(sort), stores.values.entry(row).or_default());
            values.extend(sort.has_letters.then_some(ONE));
            values.extend(sort.is_stray.then(|| uneven.clone()));
        }
        let settle = |&row: &Slot| {
            (
                row,
                stores
                    .constant(row, &mut Vec::new())
                    .unwrap_or(uneven.clone()),
            )
        };
        let settled: BTreeMap<Slot, Expr> = stores.rows.iter().map(settle).collect();
        each_body(body, &mut |body| {
            body.retain(
                |stmt| !matches!(&stmt.kind, Kind::Assign(slot, _) if settled.contains_key(slot)),
            );
            for expr in body.iter_mut().filter_map(|stmt| stmt.kind.expr_mut()) {
                for (&row, length) in expr
                    .reads()
                    .iter()
                    .filter_map(|slot| settled.get_key_value(slot))
                {
                    expr.substitute(row, length);
                }
            }
        });
    }
}

impl Stores<'_> {
    /// The one value that `slot` ever has, in terms of slots that are never assigned.
    ///
    /// `path` holds the slots whose values are being found.
    fn constant(&self, slot: Slot, path: &mut Vec<Slot>) -> Option<Expr> {
        let variable = &self.variables[slot];
        if slot == PIECE {
            return Some(Expr::Var(slot));
        }
        if variable.untrusted.is_some() || path.len() > MAX_HOPS || path.contains(&slot) {
            return None;
        }
        let mut found = (variable.is_given || variable.is_undeclared).then_some(Expr::Var(slot));
        path.push(slot);
        for store in self.values.get(&slot).into_iter().flatten() {
            if self.is_copy_of(store, slot, MAX_HOPS) {
                continue;
            }
            let mut store = Some(store.clone()).filter(|store| !store.is_opaque())?;
            for read in store.reads() {
                store.substitute(read, &self.constant(read, path)?);
            }
            found = Some(match found {
                Some(other) if other.is_same(&store) => store,
                // Short rows of different lengths are all alike for what they cost.
                Some(other)
                    if is_fixed(&other) && is_fixed(&store) && self.rows.contains(&slot) =>
                {
                    Expr::Var(PIECE)
                }
                Some(_) => return None,
                None => store,
            });
        }
        path.pop();
        found
    }

    /// Whether `store` only ever gives back a value of `slot`, as when two rows are swapped.
    fn is_copy_of(&self, store: &Expr, slot: Slot, hops: usize) -> bool {
        let Expr::Var(source) = *store else {
            return false;
        };
        let only = self.values.get(&source).map(Vec::as_slice);
        source == slot
            || matches!(only, Some([only]) if hops > 0 && self.is_copy_of(only, slot, hops - 1))
    }
}
