//! Works a recurrence out with numbers, and compares the values with the class that was found.
//!
//! The values outgrow floating point, so all of them are natural logarithms.

use std::collections::BTreeMap;

use super::equation::{Argument, Call, Recurrence};
use super::solution::Solution;
use crate::growth::Rate;

/// How far T divided by its class may move between the two sizes. A missing factor of log n (or,
/// for steps, of n, and for roots, of log log n) moves it by at least 4.
const DRIFT: f64 = 2.2;
/// The logarithm of the largest size for calls on shares, which is near the largest `f64`.
const LN_LARGEST: f64 = 680.0;
/// The limit on the values that are worked out.
const MAX_VALUES: usize = 100_000;

impl Solution {
    /// Whether the values keep in step with the class. Any other size is held fixed.
    ///
    /// Takes about a millisecond. A recurrence very near a boundary between classes fails it.
    pub fn is_confirmed(&self) -> bool {
        let Recurrence { size, calls, work } = &self.recurrence;
        let fastest = |class: &crate::Growth| {
            class
                .terms()
                .iter()
                .map(|term| term.rate(*size))
                .max_by(|a, b| a.compare(*b))
        };
        let (work, class) = (fastest(work), fastest(&self.class).unwrap_or(Rate::one()));
        let values = Values { calls, work, class };
        let drift = match calls[0].argument {
            Argument::Minus(_) | Argument::EachSmaller => values.by_steps(),
            // The work of the first call is all that counts, and no large size can hold it.
            _ if work.is_some_and(|work| !work.is_polynomial() && work == class) => return true,
            Argument::Share(_) => values.by_shares(),
            Argument::Root(_) => values.by_roots(),
        };
        drift.is_some_and(|drift| drift.abs() < DRIFT.ln())
    }
}

struct Values<'a> {
    calls: &'a [Call],
    work: Option<Rate>,
    class: Rate,
}

/// The logarithm of a sum, from the logarithms of its two terms.
fn add(a: f64, b: f64) -> f64 {
    match a.max(b) {
        f64::NEG_INFINITY => f64::NEG_INFINITY,
        most => most + (a.min(b) - most).exp().ln_1p(),
    }
}

impl Values<'_> {
    fn work(&self, ln_of: impl Fn(Rate) -> f64) -> f64 {
        self.work.map_or(f64::NEG_INFINITY, ln_of)
    }

    /// A table of every size.
    fn by_steps(&self) -> Option<f64> {
        let step = |call: &Call| {
            if let Argument::Minus(step) = call.argument {
                step as usize
            } else {
                1
            }
        };
        let longest = self.calls.iter().map(step).max()?;
        let offsets = self
            .calls
            .iter()
            .map(|call| call.times.offset.abs() as usize);
        let start = longest
            .checked_add(offsets.max()?)
            .filter(|&start| start < MAX_VALUES)?;
        let last = (1024 * start).min(MAX_VALUES);
        let (mut table, mut total) = (vec![0.0; start + 1], 0.0);
        for size in start + 1..=last {
            let n = size as f64;
            let calls = self.calls.iter().map(|call| {
                let each = if call.argument == Argument::EachSmaller {
                    total
                } else {
                    table[size - step(call)]
                };
                call.times.at(n).ln() + each
            });
            let value = calls.fold(self.work(|work| work.ln_at(n)), add);
            total = add(total, value);
            table.push(value);
        }
        let gap = |size: usize| {
            Some(table.get(size).filter(|_| size > start)? - self.class.ln_at(size as f64))
        };
        Some(gap(last)? - gap(last / 8)?)
    }

    /// A table of sizes that are a fixed ratio apart, read between its entries.
    fn by_shares(&self) -> Option<f64> {
        let fall = |call: &Call| {
            if let Argument::Share(share) = call.argument {
                -share.ln()
            } else {
                0.0
            }
        };
        let step = self.calls.iter().map(fall).reduce(f64::min)?;
        let last = ((LN_LARGEST / step) as usize).min(MAX_VALUES);
        let mut table = vec![0.0];
        for index in 1..=last {
            let calls = self.calls.iter().map(|call| {
                let place = (index as f64 - fall(call) / step).max(0.0);
                let (below, above) = (
                    table[place as usize],
                    table[(place.ceil() as usize).min(index - 1)],
                );
                call.times.constant.ln() + below + (above - below) * place.fract()
            });
            let value = calls.fold(
                self.work(|work| work.ln_at((index as f64 * step).exp())),
                add,
            );
            table.push(value);
        }
        let gap = |index: usize| table[index] - self.class.ln_at((index as f64 * step).exp());
        Some(gap(last) - gap(last / 4))
    }

    fn by_roots(&self) -> Option<f64> {
        let mut known = BTreeMap::new();
        // The two sizes are a whole number of the first call's roots apart.
        let Argument::Root(root) = self.calls[0].argument else {
            return None;
        };
        let levels = (1e12f64.ln() / -root.ln()).floor().min(400.0);
        let mut gap = |levels: f64| {
            let ln_n = root.powf(-levels);
            Some(self.at_root(ln_n, &mut known)? - self.class.ln_at_ln(ln_n))
        };
        Some(gap(levels)? - gap((levels / 4.0).round())?)
    }

    fn at_root(&self, ln_n: f64, known: &mut BTreeMap<i64, f64>) -> Option<f64> {
        let key = (ln_n.ln() * 1e9).round() as i64;
        if key <= 0 || known.contains_key(&key) {
            return Some(known.get(&key).copied().unwrap_or(0.0));
        }
        let mut value = self.work(|work| {
            if work.is_polynomial() {
                work.ln_at_ln(ln_n)
            } else {
                f64::NEG_INFINITY
            }
        });
        for call in self.calls {
            let Argument::Root(root @ ..0.94) = call.argument else {
                return None;
            };
            let times = call.times.constant.ln() + call.times.power * ln_n;
            value = add(value, times + self.at_root(ln_n * root, known)?);
        }
        known.insert(key, value);
        (known.len() < MAX_VALUES).then_some(value)
    }
}
