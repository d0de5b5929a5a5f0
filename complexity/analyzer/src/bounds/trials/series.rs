//! Three runs at growing sizes, and what they say of a class.
//!
//! They never give a class, only bear out one that is proved. Each site's count is judged by its
//! increments, which leaves out most of what grows more slowly.

use complexity_math::{Growth, Rate, Term};

use crate::bounds::symbolic::estimate::alone;
use crate::machine::Extent;

/// A count keeps pace with a class if its slope against the class keeps this share.
const KEPT_SLOPE: f64 = 0.8;
/// And gains no more than this factor, which would be a jump and not growth.
const JUMP: f64 = 6.0;
/// And if that slope accounts for this share of the count.
const EXPLAINED: f64 = 0.45;
/// And if it gains this share of the power of the size that the class gains, whatever the first run was.
const KEPT_POWER: f64 = 0.7;
/// An exponential settles sooner, and must be told from one that is smaller by a root.
const KEPT_RATIO: f64 = 0.9;
/// A count that rises in stairs may be this far from its class.
const STAIR: f64 = 3.0;

#[derive(Clone)]
pub(crate) struct Sample {
    pub sizes: Vec<f64>,
    /// For each site.
    pub counts: Vec<u64>,
    /// The same, with sorts and heaps as fast as they may be. Only these can reach a bound.
    pub fewest: Vec<u64>,
    pub extents: Vec<[Extent; 2]>,
    pub has_bad_index: bool,
    pub was_cut_short: bool,
}

#[derive(Clone)]
pub(crate) struct Series(pub [Sample; 3]);

fn without_logs(rate: Rate) -> Rate {
    Rate {
        log: 0.0.into(),
        log_log: 0.0.into(),
        ..rate
    }
}

fn steep_part(rate: Rate) -> Rate {
    Rate {
        power: 0.0.into(),
        ..without_logs(rate)
    }
}

impl Series {
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        (0..self.0[2].counts.len()).filter(|&site| self.0[2].counts[site] > 0)
    }

    fn counts(&self, site: usize) -> [f64; 3] {
        self.0.each_ref().map(|sample| sample.counts[site] as f64)
    }

    pub fn totals(&self) -> [f64; 3] {
        self.0
            .each_ref()
            .map(|sample| 1.0 + sample.counts.iter().sum::<u64>() as f64)
    }

    fn values(&self, term: &Term, part: fn(Rate) -> Rate) -> [f64; 3] {
        let value = |sample: &Sample| {
            term.rates()
                .map(|(size, rate)| part(rate).ln_at(sample.sizes[size]))
                .sum::<f64>()
                .exp()
        };
        self.0.each_ref().map(value)
    }

    /// Each count over the value of the class.
    fn shares(&self, counts: [f64; 3], class: &Growth) -> [f64; 3] {
        let value = |at: usize| {
            class
                .terms()
                .iter()
                .map(|term| alone(term).ln_at(|size| self.0[at].sizes[size]).exp())
                .sum::<f64>()
        };
        [0, 1, 2].map(|at| counts[at] / value(at))
    }

    /// Whether some count grows as fast as `term`.
    pub fn keeps_pace_with(&self, term: &Term) -> bool {
        *term == Term::default() || self.sites().any(|site| self.reaches(site, term))
    }

    /// Whether the count at `site` grows as fast as `term`.
    pub fn reaches(&self, site: usize, term: &Term) -> bool {
        let (counts, whole, main) = (
            self.0.each_ref().map(|sample| sample.fewest[site] as f64),
            self.values(term, |rate| rate),
            self.values(term, without_logs),
        );
        let is_varied = |size: usize| self.0[0].sizes[size] != self.0[2].sizes[size];
        if term
            .rates()
            .any(|(size, rate)| is_varied(size) && !rate.is_polynomial())
        {
            // At sizes this small, what is added to the size, as in (n + 3)·n!, hides its factor.
            let steep = self.values(term, steep_part);
            let [x, y] = [whole, counts].map(|all| [0, 1, 2].map(|at| all[at] / steep[at]));
            let [early, late] = [0, 1].map(|at| (y[at + 1] - y[at]) / (x[at + 1] - x[at]));
            let is_linear = x[2] - x[1] > 1.0
                && (KEPT_RATIO * early..=early / KEPT_RATIO).contains(&late)
                && late * x[2] >= EXPLAINED * y[2];
            return counts[0] > 0.0
                && (is_linear || counts[2] / counts[1] >= KEPT_RATIO * whole[2] / whole[1]);
        }
        let logs = [0, 1, 2].map(|at| whole[at] / main[at]);
        let (x, y) = match logs[2] > logs[0] * (1.0 + 1e-9) {
            true => (logs, [0, 1, 2].map(|at| counts[at] / main[at])),
            false => (whole, counts),
        };
        let [early, late] = [0, 1].map(|at| (y[at + 1] - y[at]) / (x[at + 1] - x[at]));
        early > 0.0
            && counts[2] / counts[1] >= (main[2] / main[1]).powf(KEPT_POWER)
            && (KEPT_SLOPE * early..=JUMP * early).contains(&late)
            && late * x[2] >= EXPLAINED * y[2]
    }

    /// Whether the whole run falls behind `class`, by more than stairs and overheads explain.
    pub fn falls_short_of(&self, class: &Growth) -> bool {
        let is_short = |counts: [f64; 3]| {
            let shares = self.shares(counts, class);
            counts[2] <= counts[0] || shares[2] * STAIR < shares[0].min(shares[1] * 1.5)
        };
        *class != Growth::one() && self.sites().all(|site| is_short(self.counts(site)))
    }

    /// Whether the whole run pulls away from `class`.
    pub fn outgrows(&self, class: &Growth) -> bool {
        let [first, second, third] = self.shares(self.totals(), class);
        // Calls on a share such as 2n/3 rise in stairs that are out of step with the sizes.
        let has_stairs = class
            .terms()
            .iter()
            .flat_map(Term::rates)
            .any(|(_, rate)| (rate.power.value * 2.0).fract() != 0.0);
        (!has_stairs || third > STAIR * first)
            && third > 1.25 * second
            && second > first
            && third - second > KEPT_SLOPE * (second - first)
    }

    /// Whether every count settles at or below some multiple of `class`.
    pub fn stays_within(&self, class: &Growth) -> bool {
        self.sites().all(|site| {
            let [first, second, third] = self.shares(self.counts(site), class);
            third <= 1.1 * second || third - second <= EXPLAINED * (second - first)
        })
    }
}
